//! Looks for inputs on which a solution fails.
//!
//! There is one way to try an input, [`Tester::try_input`]: the input is checked, the reference answers it,
//! and the solution is judged on it. The [`Trial`] says that the input is invalid, that the jury could not
//! answer it, that the solution passed and with how much work, or that it failed. No program but a validator
//! sees an invalid input, so no search can end on one. Passes and refusals are remembered; a failure is run
//! again each time it is asked for, which is how one that only happens sometimes is found out.
//!
//! Where nothing confirms the inputs, `likely` has the tester pass over some as if they were invalid.
//!
//! Everything else here is a policy, which only chooses the next input from the trials so far. `hunt` goes
//! through a source's inputs in order, as far as its time allows, `shrink` through smaller versions
//! of a failing one, `growth` through doubling sizes, and `slowest` through mutations of the slowest. Only a stored case that is to be shrunk is first
//! judged against its own answer.

mod fit;
mod growth;
mod hunt;
mod likely;
mod oddity;
mod outcome;
mod shrink;
mod slow_inputs;
mod slowest;
mod trial;

pub use growth::{Growth, GrowthPoint, measure_growth};
pub use hunt::Budget;
pub use likely::{InputFilter, hunt_for_likeliest};
pub use oddity::{Oddity, OddityKind, OdditySubject};
pub use outcome::{SearchEnd, SearchFault, SearchNote, Searched, TrialCounts};
pub use shrink::shrink_case;
pub use slowest::hunt_for_slowest;
pub use trial::{FailedRun, Tester};
