//! All that is settled about one case of one solution before it runs.

use anyhow::Result;

use super::prepared::PreparedSolution;
use super::result::{OutputKept, Reason};
use crate::build::Program;
use crate::check::Dialogue;
use crate::check::Difference;
use crate::check::checker::{JuryCall, Ruling};
use crate::config::{Comparison, Layout};
use crate::data::{Data, DataReader};
use crate::encoding::{CaseEncoding, Cleaning};
use crate::exec::{Job, Outcome};
use crate::limits::{KIB, Limits};
use crate::problem::Case;
use crate::verdict::Verdict;

pub struct CaseContext<'a> {
    pub solution: &'a PreparedSolution,
    pub case: &'a Case,
    pub comparison: Comparison,
    pub limits: Limits,
    /// What is done to the input and the answer before a program gets them.
    pub cleaning: Cleaning,
}

/// What a run showed, before it is explained.
pub struct Observation {
    pub outcome: Outcome,
    pub decision: Decision,
    pub output: Option<DataReader>,
    pub dialogue: Option<Dialogue>,
    /// The input was there on stdin, and none of it was read.
    pub ignored_stdin: bool,
}

pub struct Decision {
    pub verdict: Verdict,
    pub reason: Option<Reason>,
    /// Where the output departs from the answer, which is given as it was compared.
    pub difference: Option<(Difference, DataReader)>,
}

impl Decision {
    pub fn plain(verdict: Verdict) -> Self {
        Self { verdict, reason: None, difference: None }
    }
}

impl From<Ruling> for Decision {
    fn from(Ruling { verdict, message }: Ruling) -> Self {
        Self { reason: (!message.is_empty()).then_some(Reason::Jury(message)), ..Self::plain(verdict) }
    }
}

impl<'a> CaseContext<'a> {
    pub fn new(solution: &'a PreparedSolution, case: &'a Case, answer: Option<&DataReader>) -> Self {
        let keys = &solution.problem.keys;
        let comparison =
            keys.comparison(case.options.as_ref().map(|options| options.comparison).unwrap_or_default());
        // A right output may have a blank after every word.
        let twice_the_answer = 2 * answer.map_or(0, |answer| answer.length);
        let stated = solution.limits;
        let output =
            if twice_the_answer > stated.output { twice_the_answer + 4 * KIB } else { stated.output };
        let cleaning = match (comparison.layout, &case.input) {
            (Layout::Exact, _) => Cleaning::Off,
            (_, Data::File(_)) => Cleaning::From(keys.encoding.unwrap_or_default()),
            // What the judge holds in memory was generated or has been decoded, and is not a case file.
            (_, Data::Bytes(_)) => Cleaning::From(CaseEncoding::Bytes),
        };
        Self {
            solution,
            case,
            comparison,
            limits: Limits { output, disk: stated.disk + output, ..stated },
            cleaning,
        }
    }

    pub fn input(&self) -> Result<DataReader> {
        self.case.input.open()
    }

    /// `placed_bytes` are already in the scratch folder, and do not count against the program.
    pub fn job(&self, placed_bytes: u64) -> Job {
        let arguments = self.case.options.as_ref().map_or(&[][..], |options| &options.solution_arguments);
        let job = self
            .solution
            .program
            .job(Limits { disk: self.limits.disk + placed_bytes, ..self.limits }, arguments);
        if self.solution.output_kept == OutputKept::Whole { job.keeping_long_stderr() } else { job }
    }

    pub fn jury_call(&self, program: &'a Program) -> JuryCall<'a> {
        let problem = &self.solution.problem;
        JuryCall {
            program,
            protocol: problem.protocol(),
            limits: problem.jury.limits,
            arguments: self.case.options.as_ref().map_or(&[], |options| &options.checker_arguments),
            cleaning: self.cleaning,
        }
    }

    /// The verdict that the run earned before its output is looked at, if any.
    pub fn run_failure(&self, outcome: &Outcome) -> Option<Decision> {
        let (verdict, how) = self.solution.program.failure(outcome, &self.limits)?;
        Some(Decision { reason: Some(Reason::Run(how)), ..Decision::plain(verdict) })
    }
}
