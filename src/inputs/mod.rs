//! A problem's inputs: which are valid, where new ones come from, and what answers them.
//!
//! [`Inputs`] holds the one definition of a valid input, and every command asks it. An
//! [`InputSource`] makes inputs for a hunt, and a [`Reference`] answers them.

mod generator;
mod leeway;
mod reference;
mod shape_validator;
mod shapes;
mod source;
mod validity;

pub use generator::{Generator, IgnoredSeed, WrittenFiles};
pub use leeway::{UncoveredLeeways, is_mere_difference};
pub use reference::{Reference, ReferenceFault, has_answers};
pub use shape_validator::ShapeValidator;
pub use shapes::Shapes;
pub use source::{Doubt, Drawing, Input, InputOrigin, InputSizes, InputSource, InputWay, draft_of};
pub use validity::{
    FINDING_PREFIX, GENERATED_PREFIX, Inputs, InvalidFinding, MisfitScope, Placement, SharedResult, Validity,
    Violation, cleaned, is_finding, require_no_doubt,
};
