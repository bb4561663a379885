//! Turns the end of a hunt into a solution's result, and saves what it found.

use super::attempt::Attempt;
use super::hunt::{HuntEnd, HuntResult, Passes};
use super::request::{Goal, Request};
use super::save::save;
use super::wider;
use crate::build::Builder;
use crate::engine::{
    self, Finding, HuntNote, HuntOrigin, Judged, Note, Plan, SolutionReason, SolutionResult, Status,
    Submission, history,
};
use crate::judge::{BuildMode, CaseResult, PreparedSolution};
use crate::verdict::Verdict;
use crate::workflow::inputs::Inputs;
use crate::{explain, text};

/// The circumstances of the hunt on one solution.
pub struct Circumstances<'a> {
    pub request: &'a Request,
    pub builder: &'a Builder<'a>,
    pub submission: &'a Submission,
    pub solution: &'a PreparedSolution,
    /// The name of the reference that outputs were compared with.
    pub reference: Option<&'a str>,
    pub inputs: &'a Inputs,
}

impl Circumstances<'_> {
    /// A finding that cannot be saved is added to the plan's errors.
    pub fn conclude(&self, hunted: HuntResult, plan: &mut Plan) -> Judged {
        let mut notes = hunted.notes;
        let mut judged = match hunted.end {
            HuntEnd::Found { number, attempt } => {
                if let Some(input) = number {
                    notes.insert(0, HuntNote::Found { input, origin: self.origin() });
                }
                self.failed(*attempt, number, &mut notes, plan)
            }
            HuntEnd::Passed(passes) => self.passed(passes, &mut notes),
            HuntEnd::Fault(fault) => {
                let reason = SolutionReason::Hunt(fault);
                Judged::new(
                    self.submission,
                    SolutionResult::without_cases(Verdict::JudgeError, Status::NotJudged, reason),
                )
            }
        };
        if self.inputs.is_drafted() {
            notes.push(HuntNote::Drafted(self.submission.problem.id.clone()));
        }
        judged.result.notes.extend(notes.into_iter().map(Note::Hunt));
        judged
    }

    fn origin(&self) -> HuntOrigin {
        HuntOrigin { reference: self.reference.map(str::to_owned), seed: self.request.seed }
    }

    fn failed(
        &self,
        attempt: Attempt,
        number: Option<u64>,
        notes: &mut Vec<HuntNote>,
        plan: &mut Plan,
    ) -> Judged {
        let Attempt { case, mut result, solution } = attempt;
        let mut submission = self.submission.clone();
        let id = &self.submission.problem.id;
        let mut finding = Finding { input: case.input.clone(), answer: case.answer.clone(), saved: None };
        result.name = number.map_or("finding".into(), |number| format!("input {number}"));
        if solution.program.is_debug && self.request.options.mode == BuildMode::Usual {
            notes.push(HuntNote::FoundOnDebugBuild);
        }
        if self.request.goal != Goal::Growth && (self.request.save || !self.inputs.is_drafted()) {
            match save(self.request, self.builder.workspace, &submission, &case) {
                Ok(saved) => {
                    submission = saved.submission;
                    result.index = Some(submission.cases[0]);
                    result.name = submission.problem.cases[submission.cases[0]].name.clone();
                    finding.saved = Some(saved.path.clone());
                    notes.push(if saved.is_new {
                        HuntNote::Saved(saved.path)
                    } else {
                        HuntNote::AlreadySaved(saved.path)
                    });
                }
                Err(error) => plan.add_error(Some(id), format!("the finding is not saved: {error:#}")),
            }
        }
        if finding.saved.is_some() && case.answer.is_none() && submission.problem.interactor().is_none() {
            notes.push(HuntNote::SavedWithoutAnswer { problem: id.clone(), case: result.name.clone() });
        }
        if wider::is_beyond(self.inputs, &case.input) {
            notes.push(HuntNote::BeyondCases);
        }
        if self.inputs.is_drafted() {
            notes.push(HuntNote::MayBeInvalid { is_saved: finding.saved.is_some() });
        }
        let is_saved = finding.saved.is_some();
        let result = SolutionResult {
            finding: Some(finding),
            ..SolutionResult::of_cases(&submission, &solution, vec![result])
        };
        let diagnosis = engine::diagnose_crash(self.builder, &submission, &result, &case);
        let judged = Judged { submission, result, diagnosis };
        if is_saved {
            history::record(&self.builder.cache, &judged);
        }
        judged
    }

    fn passed(&self, Passes { inputs, worst, were_checked }: Passes, notes: &mut Vec<HuntNote>) -> Judged {
        let goal = &self.request.goal;
        let verdict = if were_checked { Verdict::Accepted } else { Verdict::Ran };
        let name = text::count(inputs as usize, if *goal == Goal::Growth { "size" } else { "input" });
        let mut all_inputs = CaseResult { usage: worst, ..CaseResult::without_run(&name, verdict, None) };
        if *goal != Goal::Growth {
            all_inputs.hints = explain::near_limit(worst.cpu, worst.memory, &self.solution.limits);
            let were_largest = *goal == Goal::LargestInputs;
            notes.insert(0, HuntNote::NoFailure { inputs, were_largest, origin: self.origin() });
        }
        if self.inputs.is_drafted() && matches!(goal, Goal::AnyFailure | Goal::LargestInputs) {
            notes.push(HuntNote::OnlySmallInputs);
        }
        if goal.compares_answers() && !were_checked {
            notes.push(HuntNote::AnswersNotCompared { has_checker: self.solution.has_checker() });
        }
        let of_cases = SolutionResult::of_cases(self.submission, self.solution, vec![all_inputs]);
        Judged::new(self.submission, SolutionResult { status: Status::AsExpected, reason: None, ..of_cases })
    }
}
