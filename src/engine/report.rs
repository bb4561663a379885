//! What judging found: for a case, and for a solution.

use std::time::Duration;

use super::{Plan, Submission};
use crate::build::BuildFailure;
use crate::check::interact::Dialogue;
use crate::exec::Outcome;
use crate::explain::Excerpt;
use crate::explain::crash::Crash;
use crate::limits::Limits;
use crate::verdict::{Expectation, Verdict};

#[derive(Clone, Debug)]
pub struct CaseResult {
    /// Its position among the problem's cases.
    pub index: usize,
    pub name: String,
    pub verdict: Verdict,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    pub message: Option<String>,
    pub hints: Vec<String>,
    /// Kept for a solution's first failure and for outputs that nothing checks.
    pub evidence: Option<Box<Evidence>>,
    /// It was stopped for waiting, not for computing.
    pub was_idle: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    pub input: Excerpt,
    pub expected: Option<Excerpt>,
    pub got: Option<Excerpt>,
    pub only_layout: bool,
    pub stderr: String,
    pub dialogue: Option<Dialogue>,
    pub crash: Option<Crash>,
    /// A debug build could tell more about the crash.
    pub is_unexplained: bool,
}

impl CaseResult {
    pub fn without_run(index: usize, name: &str, verdict: Verdict, message: Option<String>) -> Self {
        let (cpu, wall) = (Duration::ZERO, Duration::ZERO);
        Self {
            index,
            name: name.to_owned(),
            verdict,
            cpu,
            wall,
            memory: 0,
            message,
            hints: Vec::new(),
            evidence: None,
            was_idle: false,
        }
    }

    pub fn measured(self, outcome: &Outcome) -> Self {
        Self { cpu: outcome.cpu, wall: outcome.wall, memory: outcome.memory, ..self }
    }
}

/// In rising order of badness, as the exit statuses are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AsExpected,
    Failed,
    NotJudged,
}

#[derive(Clone, Debug)]
pub struct SolutionResult {
    pub verdict: Verdict,
    pub standing: Status,
    pub message: Option<String>,
    pub notes: Vec<String>,
    pub limits: Option<Limits>,
    /// How the limits came about, where they are not simply the stated ones.
    pub terms: Vec<String>,
    pub cases: Vec<CaseResult>,
}

impl SolutionResult {
    pub fn of_failure(entry: &Submission, failure: BuildFailure) -> Self {
        let standing = match failure.verdict {
            Verdict::CompileError if entry.solution.expectation.is_met_by(&[failure.verdict]) => {
                Status::AsExpected
            }
            Verdict::CompileError => Status::Failed,
            _ => Status::NotJudged,
        };
        Self {
            verdict: failure.verdict,
            standing,
            message: Some(failure.message),
            notes: Vec::new(),
            limits: None,
            terms: Vec::new(),
            cases: Vec::new(),
        }
    }

    pub fn of_cases(entry: &Submission, mut cases: Vec<CaseResult>) -> Self {
        cases.sort_by_key(|case| case.index);
        let verdicts: Vec<Verdict> = cases.iter().map(|case| case.verdict).collect();
        let (verdict, expectation) =
            (Verdict::overall(verdicts.iter().copied()), &entry.solution.expectation);
        let fault = cases.iter().find(|case| case.verdict == Verdict::JudgeError);
        let (verdict, standing, message) = if let Some(case) = fault {
            (verdict, Status::NotJudged, case.message.clone())
        } else if verdict == Verdict::Ran {
            (verdict, Status::NotJudged, Some("no case has an answer to compare with".into()))
        } else if verdict == Verdict::Skipped {
            (verdict, Status::NotJudged, cases.iter().find_map(|case| case.message.clone()))
        } else if *expectation == Expectation::PartialScore {
            (
                Verdict::Skipped,
                Status::NotJudged,
                Some("it is labelled with a partial score, and scores are not computed".into()),
            )
        } else if expectation.is_met_by(&verdicts)
            || (entry.is_partial && verdicts.iter().all(|&verdict| expectation.permits(verdict)))
        {
            let broken = broken_rule(entry, &cases);
            (verdict, if broken.is_some() { Status::Failed } else { Status::AsExpected }, broken)
        } else {
            let is_surprise = *expectation != Expectation::Accepted;
            (
                verdict,
                Status::Failed,
                is_surprise.then(|| {
                    format!("it is filed as {}, which its cases do not bear out", expectation.label())
                }),
            )
        };
        Self { verdict, standing, message, notes: Vec::new(), limits: None, terms: Vec::new(), cases }
    }

    pub fn is_ok(&self) -> bool {
        self.standing == Status::AsExpected
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }

    pub fn slowest(&self) -> Duration {
        self.cases.iter().map(|case| case.cpu).max().unwrap_or_default()
    }
}

fn broken_rule(entry: &Submission, cases: &[CaseResult]) -> Option<String> {
    entry.solution.rules.iter().filter(|_| !entry.is_partial).find_map(|scoped| {
        let covered = cases
            .iter()
            .filter(|case| scoped.cases.as_ref().is_none_or(|pattern| pattern.covers(&case.name)));
        let verdicts: Vec<Verdict> = covered.clone().map(|case| case.verdict).collect();
        let was_said = |text: &String| {
            covered.clone().any(|case| case.message.as_ref().is_some_and(|message| message.contains(text)))
        };
        match &scoped.message {
            // Cases that were skipped might have met the rule.
            _ if verdicts.contains(&Verdict::Skipped) => None,
            Some(text) if !was_said(text) => {
                Some(format!("submissions.yaml expects the validator to say `{text}`"))
            }
            _ => (!scoped.rule.holds_for(&verdicts))
                .then(|| "its verdicts are not those that submissions.yaml states".into()),
        }
    })
}

impl Status {
    pub fn of_run(plan: &Plan, reports: &[SolutionResult]) -> Self {
        let planning = if plan.errors.is_empty() { Self::AsExpected } else { Self::NotJudged };
        reports.iter().map(|report| report.standing).fold(planning, Self::max)
    }
}
