//! What a hunt found, or why it could not go on.

use super::Worded;
use crate::exec::os;
use crate::inputs::{IgnoredSeed, MisfitScope, ReferenceFault, Violation};
use crate::judge::CaseResult;
use crate::search::{Growth, SearchFault, SearchNote, TrialCounts};
use crate::shape::MAX_INPUT_BYTES;
use crate::verdict::Verdict;
use crate::workflow::stress::{Caveat, DraftBasis, HuntNote};
use crate::{files, text};

const SHOWN_INPUT_COLUMNS: usize = 200;

fn command(words: &[&str]) -> String {
    os::join_command(&["judge"].iter().chain(words).map(|word| word.to_string()).collect::<Vec<_>>())
}

/// What a hunt with no failure has tried.
pub fn inputs_tried(counts: &TrialCounts, growth: Option<&Growth>) -> String {
    match growth {
        Some(growth) => text::count(growth.points.len(), "size"),
        None => text::count(counts.passed() as usize, "input"),
    }
}

/// Such as `n = 1,000`.
pub fn size_named(name: &str, size: u64) -> String {
    format!("{name} = {}", text::thousands(size))
}

/// The first line and the last, which is where a traceback names the cause.
fn in_one_line(message: &str) -> String {
    let mut lines = message.lines();
    let ends: Vec<&str> = lines.next().into_iter().chain(lines.next_back()).collect();
    text::clip(&ends.join(" "), SHOWN_INPUT_COLUMNS)
}

/// What it takes to repeat a hunt.
fn with_seed(reference: Option<&str>, seed: u64) -> String {
    let against = reference.map(|name| format!(" against {name}")).unwrap_or_default();
    format!("{against}, with --seed {seed}")
}

impl Worded for HuntNote {
    fn words(&self) -> String {
        match self {
            Self::Search(note) => note.words(),
            Self::Found { input, reference, seed } => {
                format!("found on input {input}{}", with_seed(reference.as_deref(), *seed))
            }
            Self::NoFailure { inputs, repeats, were_largest, up_to, reference, seed } => format!(
                "no failure in {}{}{}{}",
                text::count(*inputs as usize, "input"),
                match up_to {
                    Some((size, name)) => format!(" up to {}", size_named(name, *size)),
                    None if *were_largest => " of the largest size".into(),
                    None => String::new(),
                },
                with_seed(reference.as_deref(), *seed),
                match repeats {
                    0 => String::new(),
                    _ => format!("; {} left out", text::count(*repeats as usize, "repeat")),
                }
            ),
            Self::Caveat(caveat) => caveat.words(),
            Self::IgnoredSeed(IgnoredSeed::SameForAll(name)) => {
                format!(
                    "the generator {name} does not follow its SEED argument: it prints the same input for other seeds"
                )
            }
            Self::IgnoredSeed(IgnoredSeed::DiffersForOne(name)) => {
                format!(
                    "the generator {name} does not follow its SEED argument, so --seed cannot repeat this hunt"
                )
            }
            Self::ReadsNoCase(first, misfit) => format!(
                "the shape reads none of the problem's cases; {first} departs from it at line {}, column {}: {}",
                misfit.line,
                misfit.column,
                misfit.words()
            ),
            Self::ComparedWithin(leeway) => {
                format!("numbers were compared within the allowed error, as {}", leeway.words())
            }
            Self::RuledOut(count) => format!(
                "left out {} like those that you said are not allowed; `judge clean` forgets your answers",
                text::count(*count as usize, "input")
            ),
            Self::Invalid { count, made, first } if count * 2 > *made => format!(
                "most inputs were dropped as not valid, {count} of {made}, so the hunt saw little; narrow the \
                 shape or the generator. Of the first, {}",
                in_one_line(&first.words())
            ),
            Self::Invalid { count, first, .. } => {
                let dropped = format!("dropped {} as not valid", text::count(*count as usize, "input"));
                match **first {
                    // It is a mistake in the settings, however few inputs show it.
                    Violation::Misfit { scope: MisfitScope::WiderGroup { .. }, .. } => {
                        format!("{dropped}. Of the first, {}", first.words())
                    }
                    _ => dropped,
                }
            }
            Self::Unanswered(count) => {
                format!(
                    "dropped {} on which the reference or the checker failed",
                    text::count(*count as usize, "input")
                )
            }
            Self::BeyondReference { count, compared_up_to } => format!(
                "the reference ran out of time or memory, so the answers to {} were not compared{}",
                text::count(*count as usize, "input"),
                match compared_up_to {
                    Some((size, name)) => format!("; the largest that was has {}", size_named(name, *size)),
                    None => String::new(),
                }
            ),
            Self::PassedOver(count) => {
                format!(
                    "passed over {} like those that were slow to try",
                    text::count(*count as usize, "input")
                )
            }
            Self::StandIns(count) => format!(
                "made {} smaller than the draft allows, which passed {} or left no possible value",
                text::count(*count as usize, "input"),
                text::size(MAX_INPUT_BYTES)
            ),
            Self::Saved(path) => format!("saved as {}", files::shown(path)),
            Self::AlreadySaved(path) => format!("already saved as {}", files::shown(path)),
            Self::SavedWithoutAnswer { problem, case } => {
                format!(
                    "it has no answer; `{}` gives it one",
                    command(&["add", problem, case, "--output", "FILE"])
                )
            }
            Self::FoundOnDebugBuild => {
                "found on a build with sanitizers and overflow checks, as --debug makes".into()
            }
            Self::DebugBuildFailed => {
                "the build with sanitizers failed, so the hunt went without it; --debug shows why".into()
            }
        }
    }
}

impl Worded for DraftBasis {
    fn words(&self) -> String {
        let shape = command(&["shape", &self.problem]);
        let Some(coverage) = &self.coverage else {
            return format!(
                "the inputs follow a draft, guessed from the cases alone; `{}` gives it the statement's bounds",
                command(&["add", &self.problem, "--statement"])
            );
        };
        let path = files::shown(&coverage.path);
        let basis = match coverage.used.is_empty() {
            true => format!("guessed from the cases, as no bounds were read in {path}"),
            false => format!("with bounds from {path}"),
        };
        let unchecked = match coverage.unchecked.len() {
            0 => String::new(),
            count => format!(" and {}", text::count(count, "unchecked sentence")),
        };
        format!("the inputs follow a draft, {basis}; `{shape}` shows it{unchecked}")
    }
}

impl Worded for Caveat {
    fn words(&self) -> String {
        match self {
            Self::Drafted(basis) => basis.words(),
            Self::OnlySmallInputs(basis) => {
                format!("{}. It stops at the size of the cases; --growth times larger ones", basis.words())
            }
            Self::AnswersNotCompared { has_checker, drafted } => format!(
                "answers were not compared{}; for that, write a slow but sure brute.* beside the solution, or \
                 name one with --against{}",
                if *has_checker { ", only shown to the checker" } else { "" },
                drafted.as_ref().map(|basis| format!(". Also, {}", basis.words())).unwrap_or_default()
            ),
        }
    }
}

impl Worded for SearchNote {
    fn words(&self) -> String {
        match self {
            Self::Shrunk { from, bytes_before, bytes_after } => {
                format!("shrunk {from} from {} to {}", text::size(*bytes_before), text::size(*bytes_after))
            }
            Self::ShrinkingStopped(after) => format!("shrinking was stopped after {}", text::seconds(*after)),
            Self::FailsOnlySometimes => "the solution does not fail on the same input every time".into(),
            Self::Mutated { times, size: (size, name) } => format!(
                "searched for a slower input with {} at {}",
                text::count(*times as usize, "mutation"),
                size_named(name, *size)
            ),
            Self::ShrinkingFailed(fault) => format!("shrinking was stopped: {}", in_one_line(&fault.words())),
        }
    }
}

impl Worded for ReferenceFault {
    fn words(&self) -> String {
        match self {
            Self::Failed(name, result) => {
                format!("the reference {name} got {}: {}", result.verdict, with_input(result))
            }
            Self::Rejected(name, result) => {
                format!(
                    "the checker does not accept the answer of the reference {name}: {}",
                    with_input(result)
                )
            }
            Self::IsWrong(name, result) => format!(
                "the reference {name} itself got {} on the case {}: {}",
                result.verdict,
                result.name,
                with_input(result)
            ),
        }
    }
}

impl Worded for SearchFault {
    fn words(&self) -> String {
        match self {
            Self::NoInput(message) => message.clone(),
            Self::Reference(fault) => fault.words(),
            Self::InvalidCase(name, violation) => {
                format!("{name} is not a valid input, so it is not shrunk: {}", violation.words())
            }
            Self::AllInvalid(first) => {
                format!(
                    "every input was dropped as not valid, so nothing was tried. Of the first, {}",
                    first.words()
                )
            }
            Self::VoidAnswer => "the reference printed nothing, or no number".into(),
            Self::NotJudged(result) => with_input(result),
            Self::NeedsReference => {
                "its answer to that case is wrong, and only a reference knows the answers to \
                smaller ones; name one with --against"
                    .into()
            }
            Self::OnInput { number, seed, fault } => {
                format!("input {number} of --seed {seed}: {}", fault.words())
            }
            Self::AllUnanswered(fault) => {
                format!("no input could be used; write or correct `input` in problem.toml\n{}", fault.words())
            }
        }
    }
}

/// Its reason, its input and its stderr.
fn with_input(result: &CaseResult) -> String {
    let reason = result.reason.as_ref().map(Worded::words).unwrap_or_default();
    let Some(evidence) = &result.evidence else { return reason };
    let lines =
        evidence.input.lines.iter().map(|line| text::clip(&text::escape(&line.bytes), SHOWN_INPUT_COLUMNS));
    let input: Vec<String> = lines.chain(evidence.input.has_more.then(|| "…".into())).collect();
    let label = if evidence.stderr.trim().is_empty() { "" } else { "its stderr:\n" };
    format!("{reason}\nits input:\n{}\n{label}{}", input.join("\n"), evidence.stderr).trim_end().to_owned()
}

impl Worded for Growth {
    fn words(&self) -> String {
        let Some(last) = self.points.last() else { return "no size was tried".into() };
        let name = &self.size_name;
        let at = |size| size_named(name, size);
        let limit = text::seconds(self.limit);
        let end = match (last.verdict, self.limit_at) {
            (Verdict::TimeLimit, None) => format!("it exceeds {limit} at {} already", at(last.size)),
            (Verdict::MemoryLimit, _) => format!("it runs out of memory at {}", at(last.size)),
            (verdict, _) if verdict.is_failure() && verdict != Verdict::TimeLimit => {
                format!("it gets {verdict} at {}", at(last.size))
            }
            _ if self.fits() == Some(true) => {
                format!(
                    "the largest input, {}, fits: it takes {} of {limit}",
                    at(last.size),
                    text::duration(last.usage.cpu)
                )
            }
            (Verdict::TimeLimit, Some(size)) => format!("it exceeds {limit} near {}", at(two_digits(size))),
            (_, Some(size)) => format!("it would exceed {limit} near {}", at(two_digits(size))),
            (_, None) => format!("it takes {} at {}", text::duration(last.usage.cpu), at(last.size)),
        };
        let largest = match self.largest.as_ref().filter(|_| self.fits() != Some(true)) {
            Some((size, name)) => format!(", and inputs go up to {}", size_named(name, *size)),
            None => String::new(),
        };
        match self.exponent {
            Some(exponent) => format!("{}: {end}{largest}", power_of(name, exponent)),
            None => format!("{end}{largest}"),
        }
    }
}

fn power_of(name: &str, exponent: f64) -> String {
    match (exponent * 2.0).round() as u32 {
        ..=1 => format!("about √{name}"),
        2 => format!("about {name}"),
        4 => format!("about {name}²"),
        6 => format!("about {name}³"),
        8 => format!("about {name}⁴"),
        9.. => format!("steeper than {name}⁴"),
        halves => format!("about {name}^{}.5", halves / 2),
    }
}

/// An estimate does not deserve more.
fn two_digits(number: u64) -> u64 {
    let unit = 10u64.pow(number.max(1).ilog10().saturating_sub(1));
    number.saturating_add(unit / 2) / unit * unit
}
