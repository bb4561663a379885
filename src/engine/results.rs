//! What one solution got on a whole problem, and whether that is what was expected.

use super::hunt_notes::{HuntFault, HuntNote};
use super::plan::Plan;
use super::submission::Submission;
use crate::build;
use crate::explain::Hint;
use crate::judge::{CaseResult, Diagnosis, LimitsOrigin, NotPrepared, PreparedSolution, Reason, Usage};
use crate::limits::Limits;
use crate::problem::{ScopedRule, Unsupported};
use crate::verdict::{Expectation, Verdict};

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
    pub status: Status,
    pub reason: Option<SolutionReason>,
    pub notes: Vec<Note>,
    /// `None` if it never ran.
    pub limits: Option<(Limits, LimitsOrigin)>,
    /// In the problem's order.
    pub cases: Vec<CaseResult>,
}

#[derive(Clone, Debug)]
pub enum SolutionReason {
    /// The compiler's output, or what else kept it from running.
    NotRun(String),
    Unsupported(Unsupported),
    /// That of the case which could not be judged.
    Case(Reason),
    NoAnswers,
    LabelledWithScore,
    /// It did not get the verdict with this label, which it is filed under.
    NotAsFiled(String),
    /// The package's `submissions.yaml` expects the validator to say this.
    ValidatorDidNotSay(String),
    BreaksStatedRule,
    Hunt(HuntFault),
}

#[derive(Clone, Debug)]
pub enum Note {
    Build(build::Note),
    Hunt(HuntNote),
    /// The checker or interactor that accepted it also accepts junk.
    LaxJury,
}

/// A submission with all that was found out about it.
pub struct Judged {
    pub submission: Submission,
    pub result: SolutionResult,
    /// Made after the result was reported.
    pub diagnosis: Option<Diagnosis>,
}

impl Judged {
    pub fn new(submission: &Submission, result: SolutionResult) -> Self {
        Self { submission: submission.clone(), result, diagnosis: None }
    }

    /// The best hints that there are for one of its cases.
    pub fn hints<'a>(&'a self, case: &'a CaseResult) -> &'a [Hint] {
        let diagnosis = self.diagnosis.as_ref().filter(|diagnosis| diagnosis.case_name == case.name);
        diagnosis.map_or(&case.hints, |diagnosis| &diagnosis.hints)
    }
}

impl SolutionResult {
    pub fn without_cases(verdict: Verdict, status: Status, reason: SolutionReason) -> Self {
        Self { verdict, status, reason: Some(reason), notes: Vec::new(), limits: None, cases: Vec::new() }
    }

    pub fn not_prepared(submission: &Submission, why: NotPrepared) -> Self {
        let (verdict, reason) = match why {
            NotPrepared::Unsupported(reason) => (Verdict::Skipped, SolutionReason::Unsupported(reason)),
            NotPrepared::Build(failure) => (failure.verdict, SolutionReason::NotRun(failure.message)),
        };
        let status = match verdict {
            Verdict::CompileError if submission.solution.expectation.is_met_by(&[verdict]) => {
                Status::AsExpected
            }
            Verdict::CompileError => Status::Failed,
            _ => Status::NotJudged,
        };
        Self::without_cases(verdict, status, reason)
    }

    pub fn of_cases(
        submission: &Submission,
        solution: &PreparedSolution,
        mut cases: Vec<CaseResult>,
    ) -> Self {
        cases.sort_by_key(|case| case.index);
        let verdict = Verdict::overall(cases.iter().map(|case| case.verdict));
        let (status, reason) = assess(submission, verdict, &cases);
        let mut notes: Vec<Note> = solution.program.notes.iter().cloned().map(Note::Build).collect();
        if solution.has_lax_jury() && cases.iter().any(|case| case.verdict == Verdict::Accepted) {
            notes.push(Note::LaxJury);
        }
        Self {
            verdict: if matches!(reason, Some(SolutionReason::LabelledWithScore)) {
                Verdict::Skipped
            } else {
                verdict
            },
            status,
            reason,
            notes,
            limits: Some((solution.limits, solution.limits_origin.clone())),
            cases,
        }
    }

    pub fn is_ok(&self) -> bool {
        self.status == Status::AsExpected
    }

    pub fn first_failure(&self) -> Option<&CaseResult> {
        self.cases.iter().find(|case| case.verdict.is_failure())
    }

    pub fn worst_usage(&self) -> Usage {
        self.cases.iter().map(|case| case.usage).fold(Usage::default(), Usage::max)
    }
}

/// Holds the cases' verdicts against what is expected of the solution.
fn assess(
    submission: &Submission,
    overall: Verdict,
    cases: &[CaseResult],
) -> (Status, Option<SolutionReason>) {
    let expectation = &submission.solution.expectation;
    let verdicts: Vec<Verdict> = cases.iter().map(|case| case.verdict).collect();
    let reason_of = |case: &CaseResult| case.reason.clone().map(SolutionReason::Case);
    if let Some(case) = cases.iter().find(|case| case.verdict == Verdict::JudgeError) {
        return (Status::NotJudged, reason_of(case));
    } else if overall == Verdict::Skipped {
        return (Status::NotJudged, cases.iter().find_map(reason_of));
    } else if overall == Verdict::Ran {
        return (Status::NotJudged, Some(SolutionReason::NoAnswers));
    } else if *expectation == Expectation::PartialScore {
        return (Status::NotJudged, Some(SolutionReason::LabelledWithScore));
    }
    // The failure that it is filed under may be on a case that was left out.
    let may_be_met = submission.is_partial() && verdicts.iter().all(|&verdict| expectation.permits(verdict));
    if !expectation.is_met_by(&verdicts) && !may_be_met {
        let is_filed = *expectation != Expectation::Accepted;
        return (
            Status::Failed,
            is_filed.then(|| SolutionReason::NotAsFiled(expectation.label().to_owned())),
        );
    }
    let rules = if submission.is_partial() { &[][..] } else { &submission.solution.rules };
    match rules.iter().find_map(|rule| how_it_is_broken(rule, cases)) {
        Some(reason) => (Status::Failed, Some(reason)),
        None => (Status::AsExpected, None),
    }
}

fn how_it_is_broken(scoped: &ScopedRule, cases: &[CaseResult]) -> Option<SolutionReason> {
    let is_covered =
        |case: &&CaseResult| scoped.cases.as_ref().is_none_or(|pattern| pattern.covers(&case.name));
    let covered: Vec<&CaseResult> = cases.iter().filter(is_covered).collect();
    let verdicts: Vec<Verdict> = covered.iter().map(|case| case.verdict).collect();
    // Cases that were skipped might have met the rule.
    if verdicts.contains(&Verdict::Skipped) {
        return None;
    }
    if let Some(text) = &scoped.message
        && !covered.iter().any(|case| matches!(&case.reason, Some(Reason::Jury(said)) if said.contains(text)))
    {
        return Some(SolutionReason::ValidatorDidNotSay(text.clone()));
    }
    (!scoped.rule.holds_for(&verdicts)).then_some(SolutionReason::BreaksStatedRule)
}

impl Status {
    pub fn of_run(plan: &Plan, judged: &[Judged]) -> Self {
        let planning = if plan.errors.is_empty() { Self::AsExpected } else { Self::NotJudged };
        judged.iter().map(|judged| judged.result.status).fold(planning, Self::max)
    }
}
