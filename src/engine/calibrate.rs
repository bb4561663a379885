//! Derives a package's time limit from its accepted solutions, where it states none.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::{SolutionResult, Submission};
use crate::build::{Cache, Key};
use crate::problem::{Problem, Solution};
use crate::text;
use crate::verdict::Verdict;

/// What the solutions that set the limit may take themselves.
const PROVISIONAL: Duration = Duration::from_secs(30);

#[derive(Default)]
struct Derivation {
    /// The entries that set the limit, and how many of them have not finished.
    setters: Vec<usize>,
    pending: usize,
    slowest: Option<Duration>,
    /// Setters that gave no time, for want of a toolchain or because they failed.
    silent: usize,
}

/// By problem folder.
pub struct Calibration(HashMap<PathBuf, Derivation>);

fn setters(problem: &Problem) -> impl Iterator<Item = &Solution> {
    problem.solutions.iter().filter(|solution| solution.sets_time_limit)
}

/// Changes with any file that the measurement depends on.
fn key(problem: &Problem) -> Key {
    let paths = setters(problem)
        .filter_map(Solution::path)
        .chain(problem.cases.iter().filter_map(|case| case.input.path()));
    paths.fold(Key::new("slowest"), Key::with_state_of)
}

impl Calibration {
    /// Appends to `entries` the runs that are needed but were not asked for.
    pub fn plan(entries: &mut Vec<Submission>, cache: &Cache, debug: bool) -> Self {
        let mut derivations = HashMap::new();
        let problems: Vec<Arc<Problem>> = entries
            .iter()
            .map(|entry| entry.problem.clone())
            .filter(|problem| problem.derived_time.is_some())
            .collect();
        for problem in problems {
            derivations.entry(problem.dir.clone()).or_insert_with(|| {
                let asked = |solution: &Solution| {
                    let is_it = |entry: &Submission| {
                        Arc::ptr_eq(&entry.problem, &problem)
                            && entry.solution.path() == solution.path()
                            && !entry.is_partial
                            && !debug
                    };
                    entries.iter().position(is_it)
                };
                let found: Vec<_> = setters(&problem).map(asked).collect();
                if let Some((slowest, silent)) =
                    cache.recall(&key(&problem)).filter(|_| found.contains(&None))
                {
                    return Derivation { slowest: Some(slowest), silent, ..Derivation::default() };
                }
                let mut add = |solution: &Solution| {
                    entries.push(Submission::whole(&problem, solution.clone()));
                    entries.len() - 1
                };
                let setters: Vec<_> = setters(&problem)
                    .zip(found)
                    .map(|(solution, found)| found.unwrap_or_else(|| add(solution)))
                    .collect();
                Derivation { pending: setters.len(), setters, ..Derivation::default() }
            });
        }
        Self(derivations)
    }

    /// The time limit for an entry, or `None` while that is not known yet.
    pub fn time_for(&self, index: usize, entry: &Submission) -> Option<Duration> {
        match self.0.get(&entry.problem.dir) {
            Some(derivation) if derivation.setters.contains(&index) => Some(PROVISIONAL),
            Some(derivation) if derivation.pending > 0 => None,
            derivation => Some(
                derivation
                    .and_then(|derivation| derivation.limit(&entry.problem))
                    .unwrap_or(entry.problem.keys.time()),
            ),
        }
    }

    pub fn learn(&mut self, index: usize, entry: &Submission, report: &SolutionResult, cache: &Cache) {
        let Some(derivation) =
            self.0.get_mut(&entry.problem.dir).filter(|derivation| derivation.setters.contains(&index))
        else {
            return;
        };
        derivation.pending -= 1;
        if report.is_ok() && report.verdict != Verdict::CompileError {
            derivation.slowest = derivation.slowest.max(Some(report.slowest()));
        } else {
            derivation.silent += 1;
        }
        if let (0, Some(slowest)) = (derivation.pending, derivation.slowest) {
            cache.remember(&key(&entry.problem), &(slowest, derivation.silent));
        }
    }

    pub fn is_settled(&self, entry: &Submission) -> bool {
        self.0.get(&entry.problem.dir).is_none_or(|derivation| derivation.pending == 0)
    }

    /// Says in the report where its time limit came from.
    pub fn annotate(&self, index: usize, entry: &Submission, report: &mut SolutionResult) {
        let Some(derivation) = self.0.get(&entry.problem.dir) else { return };
        match derivation.limit(&entry.problem).zip(derivation.slowest) {
            Some((limit, slowest)) => {
                if let Some(limits) = report
                    .limits
                    .as_mut()
                    .filter(|_| derivation.setters.contains(&index) && report.verdict != Verdict::TimeLimit)
                {
                    limits.cpu = limit;
                }
                report
                    .terms
                    .push(format!("time derived from the slowest accepted run, {}", text::duration(slowest)));
                report.terms.extend((derivation.silent > 0).then(|| {
                    format!("{} of the jury gave no time", text::count(derivation.silent, "solution"))
                }));
            }
            None => report.terms.push(
                "the package states no time limit, and no accepted run gives one; set it with -t".into(),
            ),
        }
    }
}

impl Derivation {
    fn limit(&self, problem: &Problem) -> Option<Duration> {
        Some(problem.derived_time?.limit(self.slowest?))
    }
}
