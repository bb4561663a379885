//! Reasons for verdicts, the origin of limits, and progress.

use super::{Worded, all_words};
use crate::check::Award;
use crate::engine::{Activity, Judged, Progress, SolutionNote, SolutionReason};
use crate::explain::{FirstDifference, Piece};
use crate::judge::{CaseResult, LimitsOrigin, Reason, TimeOrigin};
use crate::limits::Limits;
use crate::verdict::text_of_score;
use crate::{files, text};

const QUOTED_COLUMNS: usize = 24;
const BAR_COLUMNS: usize = 24;

impl Worded for Reason {
    fn words(&self) -> String {
        match self {
            Self::Differs(difference) => {
                format!(
                    "line {}, column {}: {}",
                    difference.line,
                    difference.column,
                    difference_alone(difference)
                )
            }
            Self::Run(message) | Self::Jury(message) | Self::Fault(message) => message.clone(),
            Self::JuryAcceptsAnything { is_interactor } => format!(
                "the {} accepts junk, so its verdicts mean nothing. It is called by the \
                 \"testlib\" protocol, where exit code 0 accepts and 1 rejects; for one that speaks \"icpc\", \
                 \"cms\" or \"boj\", set `protocol` in problem.toml",
                if *is_interactor { "interactor" } else { "checker" }
            ),
            Self::DoubtfulEncoding { verdict, doubt } => format!("this would be {verdict}, but {doubt}"),
            Self::SkippedAfterFailure => "skipped after the first failure".into(),
            Self::SkippedAfterTimeLimits => "skipped after three TLEs; --all-cases runs it".into(),
            Self::SkippedAsScoreIsSettled => {
                "skipped, as it cannot change the score; --all-cases runs it".into()
            }
        }
    }
}

impl Worded for Award {
    fn words(&self) -> String {
        match *self {
            Self::Share(share) => format!("{}% of its points", text_of_score(share * 100.0)),
            Self::Points { points, full: None } | Self::SomePoints(points) => {
                format!("{} points", text_of_score(points))
            }
            Self::Points { points, full: Some(full) } => {
                format!("{} of {} points", text_of_score(points), text_of_score(full))
            }
        }
    }
}

/// Without its position.
pub fn difference_alone(difference: &FirstDifference) -> String {
    format!("expected {}, got {}", difference.expected.words(), difference.got.words())
}

impl Worded for Piece {
    fn words(&self) -> String {
        match self {
            Self::Word(word) => word.clone(),
            Self::WhiteSpace(bytes) if bytes.is_empty() => "no white space".into(),
            Self::WhiteSpace(bytes) => {
                format!("\"{}\"", text::clip(&text::escape(bytes).replace(' ', "·"), QUOTED_COLUMNS))
            }
            Self::End => "the end of the output".into(),
        }
    }
}

impl Worded for SolutionReason {
    fn words(&self) -> String {
        match self {
            Self::NotRun(message) => message.clone(),
            Self::Unsupported(reason) => reason.words(),
            Self::Case(reason) => reason.words(),
            Self::NoAnswers => "no case has an answer to compare with".into(),
            Self::LabelledWithScore => {
                "it is filed under a partial score, but the problem has no points".into()
            }
            Self::NotAsFiled(label) => format!("it is filed as {label}, but that is not what it got"),
            Self::CheckerDidNotSay(text) => {
                format!("submissions.yaml expects the validator to say `{text}`")
            }
            Self::BreaksStatedRule => "its verdicts are not those that submissions.yaml states".into(),
            Self::OtherScore { group, score, expected } => {
                let [score, least, most] = [*score, *expected.start(), *expected.end()].map(text_of_score);
                let expected = if least == most { least } else { format!("from {least} to {most}") };
                let place = group.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
                format!("it scored {score}{place}, but is expected to score {expected}")
            }
            Self::ScoreIsNotPartial { score, max } => {
                let got = if *score == 0.0 || Some(*score) == *max {
                    format!("it scored {}", text_of_score(*score))
                } else {
                    "its package rejects it as a whole, or counts its score as the best".into()
                };
                format!("it is filed under a partial score, but {got}")
            }
            Self::ShortOfFullScore { score, max } => {
                format!("it scored {} of {}", text_of_score(*score), text_of_score(*max))
            }
            Self::ScoreUnknown => "a score is expected of it, but some cases have no answer".into(),
            Self::NotScored(fault) => fault.clone(),
        }
    }
}

impl Worded for SolutionNote {
    fn words(&self) -> String {
        match self {
            Self::Build(note) => note.words(),
            Self::RunAsOnSite { own, used } => {
                format!("run with {used}, as on the site; --lang {own} runs it with {own}")
            }
            Self::NoGrader { wanted, others } => {
                let others: Vec<_> = others.iter().map(|path| files::name(path)).collect();
                let has = if others.is_empty() {
                    "no grader".into()
                } else {
                    format!("only {}", others.join(" and "))
                };
                format!(
                    "it has no main program, and the problem has {has} to call its functions; write a main, or add {}",
                    files::shown(wanted)
                )
            }
            Self::LaxJury => "the program that accepted its outputs also accepts junk".into(),
        }
    }
}

impl Worded for Progress<'_> {
    fn words(&self) -> String {
        let activity = match self.activity {
            Activity::Compiling(solution) => format!("compiling {}", solution.shown()),
            Activity::Running(solution) => format!("running {}", solution.shown()),
            Activity::Calibrating(solution) => {
                format!("timing {}, to derive the time limit", solution.shown())
            }
            Activity::Diagnosing(solution) => format!("looking into the failure of {}", solution.shown()),
            Activity::Hunting { solution, seed } => format!("trying {solution}, seed {seed}"),
            Activity::Timing { solution, size } => {
                format!("timing {solution} at size {}", text::thousands(size))
            }
            Activity::Shrinking { verdict, bytes } => {
                format!("shrinking a {verdict}, now {}", text::size(bytes))
            }
            Activity::CompilingJury => "compiling the problem's programs".into(),
            Activity::Generating => "generating cases".into(),
            Activity::ComparingGenerated => "comparing the generated files with the settings".into(),
            Activity::CheckingInputs => "checking inputs".into(),
            Activity::TryingChecker => "trying the checker".into(),
            Activity::TimingSlowSolutions => "timing the slow solutions past the limit".into(),
            Activity::MatchingFiles => "matching files to problems".into(),
            Activity::Grading(id) => {
                let done = BAR_COLUMNS * self.done / self.total.max(1);
                let bar = "█".repeat(done) + &"░".repeat(BAR_COLUMNS - done);
                return format!("{bar} {} of {} runs, now {id}", self.done, self.total);
            }
        };
        if self.total == 0 { activity } else { format!("[{}/{}] {activity}", self.done, self.total) }
    }
}

/// All that explains one of a solution's cases.
pub fn hints_on(judged: &Judged, case: &CaseResult) -> Vec<String> {
    let is_first_failure = || judged.result.first_failure().is_some_and(|first| first.index == case.index);
    let mut hints = all_words(judged.hints(case));
    hints.extend(judged.invalid_finding.as_ref().filter(|_| is_first_failure()).map(Worded::words));
    hints.extend(judged.leeways.iter().filter(|_| is_first_failure()).map(Worded::words));
    hints
}

pub fn limits_alone(limits: &Limits) -> String {
    format!("{}, {}", text::seconds(limits.cpu), text::size(limits.memory))
}

pub fn limits_and_origin(limits: &Limits, origin: &LimitsOrigin) -> String {
    let mut remarks = Vec::new();
    match &origin.site {
        Some(site) if origin.has_bonus => remarks.push(format!(
            "the problem's {} and {}, plus the bonus that site {site} gives this language",
            text::seconds(origin.time.time),
            text::size(origin.stated_memory)
        )),
        Some(site) => remarks.push(format!("site {site}")),
        None => {}
    }
    if origin.runtime_memory > 0 {
        remarks.push(format!("{} of the memory is for the runtime", text::size(origin.runtime_memory)));
    }
    if origin.is_raised_for_debug {
        remarks.push("raised for the debug build".into());
    }
    match origin.time.origin {
        TimeOrigin::Stated => {}
        TimeOrigin::Derived { slowest, unmeasured } => {
            remarks.push(format!(
                "the time is derived from the slowest run that must be in time, {}",
                text::duration(slowest)
            ));
            if unmeasured > 0 {
                remarks
                    .push(format!("{} of the jury could not be timed", text::count(unmeasured, "solution")));
            }
        }
        TimeOrigin::NotDerivable => remarks
            .push("the package states no time limit, and no accepted run gives one; set it with -t".into()),
    }
    if remarks.is_empty() {
        limits_alone(limits)
    } else {
        format!("{} ({})", limits_alone(limits), remarks.join("; "))
    }
}
