//! One solution on one problem.

use std::sync::Arc;

use crate::problem::{Case, Problem, Solution};

#[derive(Clone)]
pub struct Submission {
    pub problem: Arc<Problem>,
    pub solution: Solution,
    /// Indices of the problem's cases, in the order to run them.
    pub cases: Vec<usize>,
    pub coverage: Coverage,
}

/// What the solution is run on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    AllCases,
    SomeCases,
    /// Its result has one case: the input that it failed on, or the worst use over all inputs.
    GeneratedInputs,
}

impl Submission {
    pub fn on_all_cases(problem: &Arc<Problem>, solution: Solution) -> Self {
        let cases = solution.own_cases.clone().unwrap_or_else(|| (0..problem.cases.len()).collect());
        Self { problem: problem.clone(), solution, cases, coverage: Coverage::AllCases }
    }

    pub fn keep_cases(&mut self, wanted: impl Fn(&Case) -> bool) {
        let before = self.cases.len();
        self.cases.retain(|&index| wanted(&self.problem.cases[index]));
        if self.cases.len() < before {
            self.coverage = Coverage::SomeCases;
        }
    }

    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().map(|&index| &self.problem.cases[index])
    }

    pub fn is_partial(&self) -> bool {
        self.coverage != Coverage::AllCases
    }
}
