//! Checks that a problem itself is sound, and writes nothing.

mod checker;
mod finding;
mod inputs;
mod session;
mod solutions;
mod timing;

pub use finding::{Fault, Finding, Severity, Witness};
pub use session::{Verification, run};
pub use timing::{Pace, Slowest, Timing};
