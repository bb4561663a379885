//! All that is settled about one case of one solution before it runs.

use std::borrow::Cow;
use std::ops::Deref;
use std::path::PathBuf;

use anyhow::Result;

use super::jury::{BuiltJury, JuryProgram};
use super::prepared::PreparedSolution;
use super::result::{OutputKept, Reason};
use crate::check::checker::{JuryCall, Ruling};
use crate::check::{Award, Dialogue, Difference, Mark, NextPass};
use crate::config::{Comparison, Layout};
use crate::data::{Data, DataReader};
use crate::encoding::Cleaning;
use crate::exec::{Job, Outcome};
use crate::limits::{Limits, output_limit};
use crate::problem::{Case, PassesPerCase};
use crate::verdict::Verdict;

/// Other work on the machine is taken to raise a run's CPU time by at most this factor.
const MOST_SLOWDOWN: u32 = 2;

#[derive(Clone)]
pub struct CaseContext<'a> {
    pub solution: &'a PreparedSolution,
    pub limits: Limits,
    checking: CheckContext<'a>,
}

/// The part that it takes to check an output, which needs no solution.
#[derive(Clone)]
pub struct CheckContext<'a> {
    pub jury: &'a BuiltJury,
    /// After the first pass, its input is that of the pass at hand.
    pub case: Cow<'a, Case>,
    pub comparison: Comparison,
    /// What is done to the input and the answer before a program gets them.
    pub cleaning: Cleaning<'a>,
    /// From 1.
    pub pass: usize,
    /// What the jury left in its feedback folder in the pass before.
    pub feedback: Vec<(PathBuf, Data)>,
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
    pub mark: Option<Mark>,
    pub award: Option<Award>,
    pub next_pass: Option<NextPass>,
}

impl Decision {
    pub fn plain(verdict: Verdict) -> Self {
        Self { verdict, reason: None, difference: None, mark: None, award: None, next_pass: None }
    }

    /// Where two programs have their say on an output that the first accepted, the lesser award counts.
    pub fn then(self, later: Self) -> Self {
        let rank = |award: Award| (award.verdict() == Verdict::Accepted, award.number());
        let is_less = |award: Award| later.award.is_none_or(|other| rank(award) < rank(other));
        if later.verdict.earns_points() && self.award.is_some_and(is_less) {
            return self;
        }
        let next_pass = later.next_pass.or(self.next_pass).filter(|_| later.verdict.earns_points());
        Self { next_pass, ..later }
    }
}

impl From<Ruling> for Decision {
    fn from(Ruling { verdict, message, mark, award, next_pass, .. }: Ruling) -> Self {
        let reason = (!message.is_empty()).then_some(Reason::Jury(message));
        Self { verdict, reason, difference: None, mark, award, next_pass }
    }
}

impl<'a> CheckContext<'a> {
    pub fn new(jury: &'a BuiltJury, case: &'a Case) -> Self {
        let settings = &jury.problem.settings;
        let comparison = settings
            .comparison
            .applied_to(case.options.as_ref().map(|options| options.comparison).unwrap_or_default());
        let of_files = if comparison.layout == Layout::Exact {
            Cleaning::Off
        } else {
            Cleaning::Files(&jury.problem.encoding)
        };
        let cleaning = case.input.cleaning(of_files);
        Self { jury, case: Cow::Borrowed(case), comparison, cleaning, pass: 1, feedback: Vec::new() }
    }

    pub fn input(&self) -> Result<DataReader> {
        self.case.input.open()
    }

    pub fn answer(&self) -> Result<Option<DataReader>> {
        self.case.answer.as_ref().map(Data::open).transpose()
    }

    pub fn jury_call<'c>(&'c self, jury: &'c JuryProgram) -> JuryCall<'c> {
        let problem = &self.jury.problem;
        JuryCall {
            program: &jury.program,
            path: &jury.path,
            protocol: problem.settings.protocol,
            limits: problem.jury.limits,
            arguments: self.case.options.as_ref().map_or(&[], |options| &options.checker_arguments),
            options: self.case.options.as_ref().map_or(&[], |options| &options.checker_options),
            cleaning: self.cleaning,
            scale: self.case.scale(),
            is_scored: problem.scoring.is_some(),
            may_ask_for_pass: matches!(problem.jury.passes, PassesPerCase::UpTo(most) if self.pass < most),
            feedback: &self.feedback,
        }
    }
}

impl<'a> Deref for CaseContext<'a> {
    type Target = CheckContext<'a>;

    fn deref(&self) -> &Self::Target {
        &self.checking
    }
}

impl<'a> CaseContext<'a> {
    pub fn new(solution: &'a PreparedSolution, case: &'a Case, answer: Option<&DataReader>) -> Self {
        let stated = solution.limits;
        let output = output_limit(stated.output, answer.map_or(0, |answer| answer.length));
        let limits = Limits { output, disk: stated.disk + output, ..stated };
        let mut checking = CheckContext::new(&solution.jury, case);
        if !solution.converts_by_guess {
            checking.cleaning = Cleaning::Unicode;
        }
        Self { solution, limits, checking }
    }

    /// `placed_bytes` are already in the scratch folder, and do not count against the program.
    pub fn job(&self, placed_bytes: u64) -> Job {
        let arguments = self.case.options.as_ref().map_or(&[][..], |options| &options.solution_arguments);
        let mut limits = Limits { disk: self.limits.disk + placed_bytes, ..self.limits };
        if self.solution.problem.settings.run.confirms_time_limits {
            limits.cpu *= MOST_SLOWDOWN;
        }
        let job = self.solution.program.job(limits, arguments);
        if self.solution.output_kept == OutputKept::Whole { job.keeping_long_stderr() } else { job }
    }

    /// What one pass hands to the next arrives byte for byte, so only the answer is cleaned.
    pub fn for_next_pass(self, NextPass { input, feedback }: NextPass) -> Result<Self> {
        let answer = self.answer()?.map(|mut answer| answer.slice(0, answer.length)).transpose()?;
        let answer = answer.map(|bytes| Data::of(self.cleaning.apply(bytes)));
        let case = Cow::Owned(Case { input, answer, ..self.checking.case.into_owned() });
        let pass = self.checking.pass + 1;
        Ok(Self {
            checking: CheckContext { case, cleaning: Cleaning::Off, pass, feedback, ..self.checking },
            ..self
        })
    }

    pub fn in_pass(self, pass: usize) -> Self {
        Self { checking: CheckContext { pass, ..self.checking }, ..self }
    }

    /// The verdict that the run earned before its output is looked at, if any.
    pub fn run_failure(&self, outcome: &Outcome) -> Option<Decision> {
        let (verdict, how) = self.solution.program.failure(outcome, &self.limits)?;
        Some(Decision { reason: Some(Reason::Run(how)), ..Decision::plain(verdict) })
    }
}
