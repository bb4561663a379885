//! Notes on a plan.

use super::Worded;
use crate::engine::PlanNote;
use crate::text;

impl Worded for PlanNote {
    fn words(&self) -> String {
        match self {
            Self::Discovery(note) => note.words(),
            Self::Problem { id, note } => format!("{id}: {}", note.words()),
            Self::SolutionWithoutCases(solution) => {
                format!("{solution} is not judged, as no case bears its name")
            }
            Self::ContainmentGaps(gaps) => gaps.join("; "),
            Self::NeverJudged(solutions) => {
                format!("not judged before, so run once without --failed: {}", text::some_of(solutions))
            }
            Self::NothingFailed => "nothing failed last time".into(),
        }
    }
}
