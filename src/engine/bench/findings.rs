//! Turns what a run showed into a result, with evidence and hints if it failed.

use anyhow::Result;

use super::CaseContext;
use crate::check::Difference;
use crate::check::checker::Ruling;
use crate::check::interact::Dialogue;
use crate::data::DataReader;
use crate::engine::{CaseResult, Evidence};
use crate::exec::{Outcome, Stop};
use crate::explain::crash::Crash;
use crate::explain::named_files::{self, Unused};
use crate::explain::{self, Excerpt, Mismatch, wrong_answer};
use crate::verdict::Verdict;

pub struct Findings {
    pub outcome: Outcome,
    pub ruling: Ruling,
    pub output: Option<DataReader>,
    pub difference: Option<Difference>,
    pub dialogue: Option<Dialogue>,
    /// The input was there on stdin, and none of it was read.
    pub ignored_stdin: bool,
}

impl Findings {
    pub fn into_result(
        mut self,
        hearing: &CaseContext,
        mut answer: Option<DataReader>,
        index: usize,
    ) -> Result<CaseResult> {
        let (verdict, program, keys) =
            (self.ruling.verdict, &hearing.trial.program, &hearing.trial.problem.keys);
        let message = Some(self.ruling.message).filter(|message| !message.is_empty());
        let mut result =
            CaseResult::without_run(index, &hearing.case.name, verdict, message).measured(&self.outcome);
        if verdict == Verdict::Accepted {
            result.hints = explain::near_limit(result.cpu, result.memory, &hearing.limits);
        }
        if matches!(verdict, Verdict::Accepted | Verdict::Skipped) {
            return Ok(result);
        }
        self.outcome.stderr = program.names.restore(&self.outcome.stderr);
        let head = |data: &mut DataReader| Excerpt::head(data, hearing.converts());
        let mut evidence = Evidence {
            input: head(&mut hearing.case.input.open()?)?,
            expected: answer.as_mut().filter(|_| self.dialogue.is_none()).map(head).transpose()?,
            got: self.output.as_mut().map(|output| Excerpt::head(output, false)).transpose()?,
            stderr: self.outcome.stderr.clone(),
            ..Evidence::default()
        };
        if let (Some(difference), Some(answer), Some(output)) =
            (self.difference, &mut answer, &mut self.output)
        {
            let mismatch = Mismatch::describe(answer, output, difference)?;
            let hint = match &keys.output_file {
                Some(name) if output.length == 0 => {
                    Some(format!("nothing was written to `{}`, the problem's `output_file`", name.0))
                }
                _ => wrong_answer::hint(answer, output, &mismatch, &hearing.comparison)?,
            };
            result.hints.extend(hint);
            result.message = Some(mismatch.message);
            (evidence.expected, evidence.got, evidence.only_layout) =
                (Some(mismatch.expected), Some(mismatch.got), difference.only_layout);
        }
        match verdict {
            Verdict::TimeLimit => {
                result.was_idle = self.outcome.stopped == Some(Stop::Wall);
                result.hints.push(explain::too_slow(&self.outcome, self.dialogue.is_some()));
            }
            Verdict::RuntimeError | Verdict::MemoryLimit => {
                let crash = Crash::read(program, &self.outcome, &hearing.limits);
                result.hints.extend(crash.hints());
                (evidence.is_unexplained, evidence.crash) =
                    (crash.needs_debug_run(program, &self.outcome), Some(crash));
            }
            Verdict::WrongAnswer => {
                if let Some(crash) = Crash::in_thread(program, &self.outcome, &hearing.limits) {
                    result.hints = crash.hints();
                }
            }
            _ => {}
        }
        if verdict.is_failure()
            && verdict != Verdict::JudgeError
            && self.dialogue.is_none()
            && !result.hints.iter().any(|hint| hint.contains("`input_file`"))
        {
            let is_silent = self.output.as_ref().is_some_and(|output| output.length == 0);
            let unused =
                Unused { stdin: self.ignored_stdin, stdout: is_silent && verdict == Verdict::WrongAnswer };
            if let Some(hint) = named_files::hint(program, keys, &unused) {
                // It says more than that nothing was printed.
                result.hints.retain(|other| other != wrong_answer::NOTHING);
                result.hints.push(hint);
            }
        }
        evidence.dialogue = self.dialogue;
        result.evidence = Some(Box::new(evidence));
        Ok(result)
    }
}
