//! What `verify` finds.

use std::path::PathBuf;

use super::Worded;
use crate::data::Data;
use crate::engine::{SolutionReason, SolutionResult};
use crate::judge::CaseResult;
use crate::problem::Solution;
use crate::shape::{End, Unreached};
use crate::verdict::{Expectation, Verdict};
use crate::workflow::generate::{Change, ChangeKind};
use crate::workflow::verify::{Counterexample, DefectKind, JunkInput, NewCase, Severity, Timing};
use crate::{files, text};

const BYTES_OF_INPUT_READ: u64 = 4096;
const LINES_OF_INPUT_SHOWN: usize = 12;
const COLUMNS_OF_INPUT_SHOWN: usize = 100;
const COLUMNS_OF_ANSWER_SHOWN: usize = 40;

impl Worded for Severity {
    fn words(&self) -> String {
        match self {
            Self::Error => "error".into(),
            Self::Warning => "warning".into(),
        }
    }
}

impl Worded for DefectKind {
    fn words(&self) -> String {
        match self {
            Self::NotChecked(message) | Self::CasesMissing(message) => message.clone(),
            Self::NoCases => "there are no cases".into(),
            Self::NoAnswer => "it has no answer; `judge gen` writes one from the reference".into(),
            Self::Stale(change) => stale(change),
            Self::CommandNotRepeatable { command, input } => format!(
                "the generator gives other bytes for the same arguments: `{command}` now differs from {}; seed it from an argument such as {{seed}}",
                files::shown(input)
            ),
            Self::GeneratorNotRepeatable(name) => format!(
                "the generator {name} gives other bytes for the same arguments, so no hunt can be repeated; seed it from SEED"
            ),
            Self::GeneratorNotRerun(error) => format!("a generator was not shown to repeat its output: {error}"),
            Self::ValidatorsAcceptJunk { validators, junk } => accepted_junk(validators, junk),
            Self::SameAnswers { group, cases, answer } => same_answers(group.as_deref(), *cases, answer),
            Self::NothingChecksInputs => {
                "nothing checks the inputs; describe them with `input` in problem.toml, or add a validator".into()
            }
            Self::ValidatorNotRun(path) => {
                format!("the validator {} was not run, as Checktestdata and VIVA are not supported", files::shown(path))
            }
            Self::InvalidInput(violation) => format!("the input is not valid: {}", violation.words()),
            Self::DoubtfulInput(violation) => format!("the input may not be valid: {}", violation.words()),
            Self::InvalidInputAccepted => "it is listed as an invalid input, but no validator refuses it".into(),
            Self::BoundNotReached { bound, place, group } => unreached(bound, place, group.as_deref()),
            Self::Duplicate(first) => format!("its input is a duplicate of that of {first}"),
            Self::AnswerRejected(result) => format!("the checker does not accept the case's own answer: {}", outcome(result)),
            Self::JunkAccepted => "the checker accepts junk as the output".into(),
            Self::InteractorAcceptsJunk => "the interactor accepts junk and an empty output".into(),
            Self::EmptyOutputAccepted => "the checker accepts an empty output".into(),
            Self::CheckerFailsOnJunk(said) => format!("the checker fails on junk, instead of rejecting it: {said}"),
            Self::NoRightSolution => {
                "no solution is expected to pass, so nothing vouches for the answers, the checker or the limits".into()
            }
            Self::Unexpected { solution, result, counterexample } => {
                format!("{}{}", unexpected(solution, result), counterexample.words())
            }
            Self::RightButSlow { solution, time, limit, margin } => format!(
                "{solution} takes {}, too near its time limit of {}: that should be {margin} times as long as a right solution takes",
                text::duration(*time),
                text::seconds(*limit)
            ),
            Self::SlowButClose { solution, time, limit, margin } => format!(
                "{solution} takes only {}, too near its time limit of {}: a slow solution should take {margin} times that",
                text::duration(*time),
                text::seconds(*limit)
            ),
        }
    }
}

fn stale(change: &Change) -> String {
    let path = files::shown(&change.path);
    match change.kind {
        ChangeKind::Created => format!("the generated cases are stale: {path} is missing; run `judge gen`"),
        ChangeKind::Replaced => {
            format!("{path} is stale: it would now be generated otherwise; run `judge gen`")
        }
        ChangeKind::Removed => format!("{path} is stale: it is no longer asked for; run `judge gen`"),
        _ => change.words(),
    }
}

fn accepted_junk(validators: &[PathBuf], junk: &JunkInput) -> String {
    let names: Vec<String> = validators.iter().map(|path| files::shown(path)).collect();
    let subject = match names.as_slice() {
        [name] => format!("the validator {name} accepts"),
        _ => format!("each validator ({}) accepts", text::some_of(&names)),
    };
    match junk {
        JunkInput::Alone => format!("{subject} junk as the input"),
        JunkInput::After(case) => {
            format!("{subject} junk after the input of {case}; check that nothing is left to read")
        }
    }
}

fn same_answers(group: Option<&str>, cases: usize, answer: &Data) -> String {
    let of_group = group.map(|name| format!(" of the group `{name}`")).unwrap_or_default();
    let output = match start_of(answer).trim() {
        "" => "nothing".into(),
        line if !line.contains('\n') => format!("`{}`", text::clip(line, COLUMNS_OF_ANSWER_SHOWN)),
        _ => "that answer".into(),
    };
    format!("the answers of {cases} cases{of_group} are all the same, so printing {output} passes them")
}

fn unreached(bound: &Unreached, place: &str, group: Option<&str>) -> String {
    let of_group = group.map(|name| format!(" of the group `{name}`")).unwrap_or_default();
    let (side, extreme) = if bound.end == End::Low { ("lower", "least") } else { ("upper", "most") };
    let item = match &bound.name {
        Some(name) => format!("`{name}`"),
        None => format!("the item in column {}", bound.column),
    };
    format!(
        "no case{of_group} reaches the {side} bound {} of {item} ({place}); the {extreme} is {}",
        bound.bound, bound.nearest
    )
}

fn outcome(result: &CaseResult) -> String {
    match &result.reason {
        Some(reason) => format!("{} ({})", result.verdict, reason.words()),
        None => result.verdict.to_string(),
    }
}

fn unexpected(solution: &Solution, result: &SolutionResult) -> String {
    let name = solution.shown();
    let expected = solution.expectation.label();
    let reason = result.reason.as_ref().map(|reason| format!(": {}", reason.words())).unwrap_or_default();
    match result.first_failure() {
        _ if matches!(result.reason, Some(SolutionReason::OtherScore { .. })) => format!("{name}{reason}"),
        None if result.verdict == Verdict::Accepted && solution.expectation == Expectation::Accepted => {
            format!("{name}{reason}")
        }
        None if result.verdict == Verdict::Accepted => {
            format!("{name} passes every case, but is expected to get {expected}")
        }
        None => format!("{name} got {}{reason}", result.verdict),
        Some(case) if case.verdict == Verdict::JudgeError => {
            format!("{name} got {} on {}", outcome(case), case.name)
        }
        Some(case) => format!(
            "{name} is expected to get {expected}, but got {} on {}{reason}",
            outcome(case),
            case.name
        ),
    }
}

impl Worded for Counterexample {
    fn words(&self) -> String {
        match self {
            Self::NotSought => String::new(),
            Self::NotFound => "; a short hunt found no input that it fails on either".into(),
            Self::HuntFailed(fault) => {
                format!("\nthe hunt for an input that would catch it failed: {}", fault.words())
            }
            Self::Found { input, result, group, is_confirmed, new_case } => {
                let for_group =
                    group.as_ref().map(|name| format!(" for the group `{name}`")).unwrap_or_default();
                let doubt = if *is_confirmed { "" } else { ", if the statement allows it" };
                format!(
                    "\nthis input{for_group} would catch it{doubt}, with {}:\n{}\n{}",
                    outcome(result),
                    start_of(input),
                    how_to_keep(new_case)
                )
            }
        }
    }
}

/// The command, if there is one, follows on a line of its own.
fn how_to_keep(new_case: &Result<NewCase, String>) -> String {
    match new_case {
        Ok(NewCase { is_repeat: true, .. }) => "the command above keeps this input too".into(),
        Ok(NewCase { name: Some(_), .. }) => "to keep it as a case, run:".into(),
        Ok(NewCase { input, answer, name: None, .. }) => {
            let answer = answer.as_ref().map(|path| format!(", and its answer in {}", files::shown(path)));
            let (input, answer) = (files::shown(input), answer.unwrap_or_default());
            format!("`judge add` cannot put it where it would count; it is in {input}{answer}")
        }
        Err(error) => format!("it cannot be kept as a case: {error}"),
    }
}

fn start_of(input: &Data) -> String {
    let Ok(mut input) = input.open() else { return String::new() };
    let start = input.slice(0, BYTES_OF_INPUT_READ).unwrap_or_default();
    let start = String::from_utf8_lossy(&start);
    let lines = start.lines().take(LINES_OF_INPUT_SHOWN).map(|line| text::clip(line, COLUMNS_OF_INPUT_SHOWN));
    let shown = lines.collect::<Vec<_>>().join("\n");
    if shown.trim_end() == start.trim_end() && input.length <= BYTES_OF_INPUT_READ {
        return shown;
    }
    format!("{shown}\n… ({} in all)", text::size(input.length))
}

impl Worded for Timing {
    fn words(&self) -> String {
        let now = format!("it is {}", text::seconds(self.limit));
        let up_to =
            |most| format!("{}{}", if self.may_be_more { "at least " } else { "" }, text::duration(most));
        if let Some(late) = self.solutions.iter().find(|slowest| slowest.is_late()) {
            return format!("the time limit that {} would need is not known; {now}", late.solution);
        }
        match (self.least, self.most) {
            (Some(least), Some(most)) if least <= most => {
                format!(
                    "a time limit from {} to {} separates right from slow; {now}",
                    text::duration(least),
                    up_to(most)
                )
            }
            (Some(least), Some(most)) => format!(
                "no time limit is known to separate right from slow: the right need {}, and the slow allow {}; {now}",
                text::duration(least),
                up_to(most)
            ),
            (Some(least), None) => {
                format!("a time limit from {} up suits the right solutions; {now}", text::duration(least))
            }
            (None, Some(most)) => {
                format!("a time limit up to {} stops the slow solutions; {now}", up_to(most))
            }
            (None, None) => format!("no solution bounds the time limit; {now}"),
        }
    }
}
