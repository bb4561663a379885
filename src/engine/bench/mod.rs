//! Runs one case and decides its verdict.

mod feed;
mod findings;

use std::fs::File;
use std::io::Seek;

use anyhow::Result;

use self::findings::Findings;
use super::{CaseResult, PreparedSolution};
use crate::build::{Builder, Program};
use crate::check::checker::{Call, Ruling};
use crate::check::compare;
use crate::check::interact::{self, Sides};
use crate::config::{Comparison, Layout, Protocol};
use crate::data::{Data, DataReader};
use crate::exec::{Containment, Outcome, Runner};
use crate::limits::{KIB, Limits};
use crate::problem::Case;
use crate::verdict::Verdict;

/// One worker's runners. The second only ever starts for an interactor.
pub struct CaseRunner {
    runner: Runner,
    second: Runner,
}

/// One case of one trial.
#[derive(Clone, Copy)]
struct CaseContext<'a> {
    trial: &'a PreparedSolution,
    case: &'a Case,
    comparison: Comparison,
    limits: Limits,
}

impl<'a> CaseContext<'a> {
    fn new(trial: &'a PreparedSolution, case: &'a Case, answer_length: u64) -> Self {
        let comparison = trial
            .problem
            .keys
            .comparison(case.options.as_ref().map(|options| options.comparison).unwrap_or_default());
        // A right output may have a blank after every word.
        let output = trial.limits.output.max(if answer_length * 2 > trial.limits.output {
            answer_length * 2 + 4 * KIB
        } else {
            0
        });
        Self {
            trial,
            case,
            comparison,
            limits: Limits { output, disk: trial.limits.disk + output, ..trial.limits },
        }
    }

    fn converts(&self) -> bool {
        self.comparison.layout != Layout::Exact
    }

    fn call(&self, program: &'a Program) -> Call<'a> {
        let problem = &self.trial.problem;
        let arguments = self.case.options.as_ref().map_or(&[][..], |options| &options.checker_arguments);
        Call {
            program,
            protocol: problem.protocol(),
            limits: problem.jury.limits,
            arguments,
            convert: self.converts(),
        }
    }

    fn arguments(&self) -> &[String] {
        self.case.options.as_ref().map_or(&[], |options| &options.solution_arguments)
    }

    fn failure(&self, outcome: &Outcome) -> Option<Ruling> {
        outcome
            .failure(&self.limits, self.trial.program.out_of_memory_signs())
            .map(|(verdict, message)| Ruling { verdict, message })
    }
}

impl CaseRunner {
    pub fn new(builder: &Builder) -> Self {
        let runner = || Runner::new(builder.sandbox.containment(Containment::Program), &builder.cancel);
        Self { runner: runner(), second: runner() }
    }

    /// Whatever goes wrong on the judge's side is a JE for this case.
    pub fn judge(&mut self, trial: &PreparedSolution, case: &Case, index: usize) -> CaseResult {
        let mut hear = || {
            let mut answer = case.answer.as_ref().map(Data::open).transpose()?;
            let hearing = CaseContext::new(trial, case, answer.as_ref().map_or(0, |answer| answer.length));
            let findings = match &trial.jury.interactor {
                Some(interactor) => self.converse(&hearing, interactor, &mut answer)?,
                None => self.run_and_check(&hearing, &mut answer)?,
            };
            findings.into_result(&hearing, answer, index)
        };
        hear().unwrap_or_else(|error: anyhow::Error| {
            CaseResult::without_run(index, &case.name, Verdict::JudgeError, Some(format!("{error:#}")))
        })
    }

    /// Runs a solution for what it prints, with nothing to compare that with.
    pub fn output_of(&mut self, trial: &PreparedSolution, input: &Data) -> Result<(Outcome, DataReader)> {
        self.execute(&CaseContext::new(trial, &Case::new("", input.clone(), None), 0))
            .map(|(outcome, output, _)| (outcome, output))
    }

    /// Runs any program on the standard streams.
    pub fn capture(
        &mut self,
        program: &Program,
        limits: Limits,
        arguments: &[String],
        input: &Data,
    ) -> Result<(Outcome, DataReader)> {
        self.runner.fresh_scratch()?;
        let (stdin, stdout) =
            (feed::as_stdin(&mut self.runner, input.open()?, false)?, self.runner.spool(0)?);
        let outcome = self.runner.run(&program.job(limits, arguments), &stdin, &stdout)?;
        Ok((outcome, DataReader::file(stdout)?))
    }

    /// Also returns the program's stdin, which stands where it stopped reading.
    fn execute(&mut self, hearing: &CaseContext) -> Result<(Outcome, DataReader, File)> {
        let (runner, keys) = (&mut self.runner, &hearing.trial.problem.keys);
        let (scratch, placed) = feed::furnish(runner, hearing)?;
        let input =
            if keys.input_file.is_some() { Data::of("").open()? } else { hearing.case.input.open()? };
        let (stdin, stdout) =
            (feed::as_stdin(runner, input, hearing.converts())?, runner.spool(hearing.limits.output)?);
        let limits = Limits { disk: hearing.limits.disk + placed, ..hearing.limits };
        let mut outcome =
            runner.run(&hearing.trial.program.job(limits, hearing.arguments()), &stdin, &stdout)?;
        let output = match &keys.output_file {
            Some(name) => feed::collect(runner, &scratch.join(&name.0), &mut outcome, &limits)?,
            None => DataReader::file(stdout)?,
        };
        Ok((outcome, output, stdin))
    }

    fn run_and_check(&mut self, hearing: &CaseContext, answer: &mut Option<DataReader>) -> Result<Findings> {
        let (outcome, mut output, mut stdin) = self.execute(hearing)?;
        let mut difference = None;
        let ruling = match (hearing.failure(&outcome), answer) {
            (Some(failure), _) => failure,
            (None, None) => Ruling { verdict: Verdict::Ran, message: String::new() },
            (None, Some(answer)) if !hearing.trial.jury.checkers.is_empty() => {
                self.ask_checkers(hearing, answer, &mut output)?
            }
            (None, Some(answer)) => {
                // The answer as stored comes first: it is quickest, and a wrong guess at its encoding cannot hurt.
                difference = compare(&mut *answer, &mut output, &hearing.comparison)?;
                if difference.is_some()
                    && hearing.converts()
                    && let Some(cleaned) = feed::cleaned(&mut self.runner, answer)?
                {
                    *answer = DataReader::file(cleaned)?;
                    output.rewind()?;
                    difference = compare(&mut *answer, &mut output, &hearing.comparison)?;
                }
                let verdict = match difference {
                    None => Verdict::Accepted,
                    Some(difference) if difference.only_layout && !hearing.comparison.icpc => {
                        Verdict::Presentation
                    }
                    Some(_) => Verdict::WrongAnswer,
                };
                Ruling { verdict, message: String::new() }
            }
        };
        let ignored_stdin =
            ruling.verdict.is_failure() && stdin.stream_position()? == 0 && stdin.metadata()?.len() > 0;
        Ok(Findings { outcome, ruling, output: Some(output), difference, dialogue: None, ignored_stdin })
    }

    /// The first ruling that is not an acceptance, or else the last.
    fn ask_checkers(
        &mut self,
        hearing: &CaseContext,
        answer: &mut DataReader,
        output: &mut DataReader,
    ) -> Result<Ruling> {
        let mut ruling = Ruling { verdict: Verdict::Accepted, message: String::new() };
        for checker in &hearing.trial.jury.checkers {
            ruling = hearing.call(checker).check(
                &mut self.runner,
                &mut hearing.case.input.open()?,
                answer,
                output,
            )?;
            if ruling.verdict != Verdict::Accepted {
                break;
            }
        }
        Ok(ruling)
    }

    fn converse(
        &mut self,
        hearing: &CaseContext,
        interactor: &Program,
        answer: &mut Option<DataReader>,
    ) -> Result<Findings> {
        let (call, mut nothing) = (hearing.call(interactor), Data::of("").open()?);
        let has_answer = answer.is_some();
        let answer = answer.as_mut().unwrap_or(&mut nothing);
        let desk = call.lay_out(&mut self.second, &mut hearing.case.input.open()?, answer)?;
        feed::furnish(&mut self.runner, hearing)?;
        let solution = &hearing.trial.program;
        let sides = Sides {
            solution,
            job: solution.job(hearing.limits, hearing.arguments()),
            interactor: &call,
            desk: &desk,
        };
        let interact::Interaction { outcome, ruling, dialogue } =
            interact::run(&sides, &mut self.runner, &mut self.second)?;
        let mut ruling = ruling
            .or_else(|| hearing.failure(&outcome))
            .ok_or_else(|| anyhow::anyhow!("the dialogue ended without a verdict"))?;
        let (mut output, mut difference) = (None, None);
        // A testlib interactor may leave the real check to a checker, which reads what it wrote.
        if ruling.verdict == Verdict::Accepted && call.protocol == Protocol::Testlib {
            let mut result = desk.interactor_result().map_or_else(|| Data::of("").open(), Ok)?;
            if !hearing.trial.jury.checkers.is_empty() {
                ruling = self.ask_checkers(hearing, answer, &mut result)?;
            } else if has_answer && result.length > 0 && answer.length > 0 {
                if let Some(cleaned) = feed::cleaned(&mut self.runner, answer)? {
                    *answer = DataReader::file(cleaned)?;
                }
                difference = compare(&mut *answer, &mut result, &hearing.comparison)?
                    .filter(|difference| !difference.only_layout);
                if difference.is_some() {
                    (ruling, output) =
                        (Ruling { verdict: Verdict::WrongAnswer, message: String::new() }, Some(result));
                }
            }
        }
        Ok(Findings { outcome, ruling, output, difference, dialogue: Some(dialogue), ignored_stdin: false })
    }
}
