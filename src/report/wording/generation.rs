//! What `gen` did, why an input is invalid, and the progress of `gen` and `verify`.

use super::Worded;
use crate::workflow::generate::{Change, Failure, Fate};
use crate::workflow::{Doing, Invalid, Step};
use crate::{files, text};

const LONGEST_MESSAGE: usize = 1000;

impl Worded for Change {
    fn words(&self) -> String {
        let path = files::shown(&self.path);
        match &self.fate {
            Fate::Created => format!("created {path}"),
            Fate::Replaced => format!("replaced {path}"),
            Fate::Removed => format!("removed {path}"),
            Fate::KeptAsEdited => format!(
                "{path} was edited after it was generated, so it is left as it is; delete it to have it made again"
            ),
            Fate::KeptAsUsers => format!(
                "{path} was not written by `judge gen`, so it is left in place of the case that would be \
                 generated; rename or delete it"
            ),
            Fate::NoInputLeft => format!("{path} is not made, as the shape gives no more different inputs"),
            Fate::Failed(failure) => failure_at(&path, failure),
        }
    }
}

fn failure_at(path: &str, failure: &Failure) -> String {
    match failure {
        Failure::Invalid { why, command: Some(command) } => {
            format!("{path}: the input from `{command}` is not valid: {}", why.words())
        }
        Failure::Invalid { why, command: None } => format!("{path}: the input is not valid: {}", why.words()),
        Failure::NoAnswer(fault) => format!("{path}: {}", fault.words()),
        Failure::Distrusted(fault) => format!("no answers are written, as {}", fault.words()),
        Failure::NoPlaceForAnswer => {
            format!("{path} has no answer, and no file name would pair one with it; add the answer by hand")
        }
        Failure::AnswerFromInteractor => {
            format!(
                "{path} is not made, as answers cannot be taken from an interactor; download the full package"
            )
        }
        Failure::Other(message) => message.clone(),
    }
}

impl Worded for Invalid {
    fn words(&self) -> String {
        match self {
            Self::Misfit { misfit, group } => {
                let in_group =
                    group.as_ref().map(|name| format!(", in the group `{name}`")).unwrap_or_default();
                format!("line {}, column {}: {}{in_group}", misfit.line, misfit.column, misfit.words())
            }
            Self::Refused { validator, ending, said } => {
                let refusal = format!("the validator {} refuses it ({ending})", files::shown(validator));
                match text::without_middle(said, LONGEST_MESSAGE) {
                    said if said.is_empty() => refusal,
                    said if said.contains('\n') => format!("{refusal}:\n{said}"),
                    said => format!("{refusal}: {said}"),
                }
            }
        }
    }
}

impl Worded for Doing<'_> {
    fn words(&self) -> String {
        match self {
            Self::Step { step, done, total } => format!("[{done}/{total}] {}", step.words()),
            Self::Solution(progress) => progress.words(),
        }
    }
}

impl Worded for Step {
    fn words(&self) -> String {
        let words = match self {
            Self::Building => "compiling the problem's programs",
            Self::Generating => "generating cases",
            Self::ComparingGenerated => "comparing the generated files with the settings",
            Self::CheckingInputs => "checking inputs",
            Self::TryingChecker => "trying the checker",
            Self::TimingSlowSolutions => "timing the slow solutions past the limit",
        };
        words.into()
    }
}
