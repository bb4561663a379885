//! What a hunt found, or why it could not go on.

use super::Worded;
use crate::engine::{HuntFault, HuntNote, HuntOrigin};
use crate::judge::CaseResult;
use crate::{files, text};

const SHOWN_INPUT_COLUMNS: usize = 200;

impl Worded for HuntNote {
    fn words(&self) -> String {
        match self {
            Self::Found { input, origin } => format!("found on input {input}{}", origin.words()),
            Self::NoFailure { inputs, were_largest, origin } => {
                let size = if *were_largest { " of the largest size" } else { "" };
                format!("no failure in {}{size}{}", text::count(*inputs as usize, "input"), origin.words())
            }
            Self::Saved(path) => format!("saved as {}", files::shown(path)),
            Self::AlreadySaved(path) => format!("already saved as {}", files::shown(path)),
            Self::ShrinkingStopped(after) => format!("shrinking was stopped after {}", text::seconds(*after)),
            Self::FailsOnlySometimes => "the solution does not fail on the same input every time".into(),
            Self::GeneratorIgnoresSeed => {
                "the generator printed the same input every time; it should use its SEED argument".into()
            }
        }
    }
}

impl Worded for HuntOrigin {
    fn words(&self) -> String {
        let against = self.reference.as_ref().map(|name| format!(" against {name}")).unwrap_or_default();
        format!("{against}, with --seed {}", self.seed)
    }
}

impl Worded for HuntFault {
    fn words(&self) -> String {
        match self {
            Self::NoInput(message) => message.clone(),
            Self::ReferenceFailed { name, result } => {
                format!(
                    "the reference {name} got {}: {}{}",
                    result.verdict,
                    reason(result),
                    input_and_stderr(result)
                )
            }
            Self::ReferenceIsWrong { name, result } => {
                format!(
                    "the reference {name} itself got {} on the case {}: {}",
                    result.verdict,
                    result.name,
                    reason(result)
                )
            }
            Self::NotJudged(result) => reason(result),
            Self::OnInput { number, seed, fault } => {
                format!("input {number} of --seed {seed}: {}", fault.words())
            }
            Self::InputsTooLarge { answered, seed, fault } => format!(
                "{}\nno failure in the {} that it did answer, with --seed {seed}; keep the inputs smaller",
                fault.words(),
                text::count(*answered as usize, "input")
            ),
        }
    }
}

fn reason(result: &CaseResult) -> String {
    result.reason.as_ref().map(Worded::words).unwrap_or_default()
}

fn input_and_stderr(result: &CaseResult) -> String {
    let Some(evidence) = &result.evidence else { return String::new() };
    let lines =
        evidence.input.lines.iter().map(|line| text::clip(&text::escape(&line.bytes), SHOWN_INPUT_COLUMNS));
    let input: Vec<String> = lines.chain(evidence.input.has_more.then(|| "…".into())).collect();
    format!("\nits input:\n{}\n{}", input.join("\n"), evidence.stderr).trim_end().to_owned()
}
