//! Remembers which cases failed last time. No verdict is ever taken from here.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Plan, SolutionResult, Submission};
use crate::build::{Cache, Key};
use crate::problem::Case;
use crate::verdict::Verdict;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Record {
    /// It failed as a whole, as with a compile error.
    whole: bool,
    cases: BTreeSet<String>,
}

impl Record {
    fn covers(&self, case: &Case) -> bool {
        self.whole || self.cases.contains(&case.name)
    }

    fn has_failure(&self) -> bool {
        self.whole || !self.cases.is_empty()
    }
}

fn key(entry: &Submission) -> Key {
    let key = Key::new("history").with_path(&entry.problem.dir);
    match entry.solution.path() {
        Some(path) => key.with_path(path),
        None => key.with(&entry.solution.name),
    }
}

pub fn record(cache: &Cache, entries: &[Submission], reports: &[SolutionResult]) {
    for (entry, report) in entries.iter().zip(reports) {
        let old: Option<Record> = cache.recall(&key(entry));
        let mut new = old.clone().filter(|_| entry.is_partial).unwrap_or_default();
        let is_open =
            |verdict: Verdict| !report.is_ok() && (verdict.is_failure() || verdict == Verdict::Skipped);
        for case in &report.cases {
            if is_open(case.verdict) {
                new.cases.insert(case.name.clone());
            } else {
                new.cases.remove(&case.name);
            }
        }
        new.whole |= !report.is_ok() && !report.cases.iter().any(|case| is_open(case.verdict));
        if old.as_ref() != Some(&new) {
            cache.remember(&key(entry), &new);
        }
    }
}

pub fn has_failures(cache: &Cache, plan: &Plan) -> bool {
    plan.entries.iter().any(|entry| {
        let record: Record = cache.recall(&key(entry)).unwrap_or_default();
        entry.cases.iter().any(|&index| record.covers(&entry.problem.cases[index]))
    })
}

/// Leaves only what failed, and returns the solutions that have never been judged.
pub fn keep_failed(cache: &Cache, plan: &mut Plan) -> Vec<String> {
    let mut unknown = Vec::new();
    plan.unsolved.clear();
    plan.entries.retain_mut(|entry| {
        let Some(mut record) = cache.recall::<Record>(&key(entry)) else {
            unknown.push(entry.solution.shown());
            return false;
        };
        // A failed case that is gone may be there under another name.
        let names: BTreeSet<&String> = entry.problem.cases.iter().map(|case| &case.name).collect();
        record.whole |= record.cases.iter().any(|name| !names.contains(name));
        entry.keep_cases(|case| record.covers(case));
        !entry.cases.is_empty()
    });
    unknown
}

pub fn put_failed_first(cache: &Cache, plan: &mut Plan) {
    let reorder = |mut entry: Submission| {
        let record: Record = cache.recall(&key(&entry)).unwrap_or_default();
        entry.cases.sort_by_key(|&index| !record.cases.contains(&entry.problem.cases[index].name));
        (record.has_failure(), entry)
    };
    let mut entries: Vec<_> = plan.entries.drain(..).map(reorder).collect();
    entries.sort_by_key(|(failed, _)| !failed);
    plan.entries = entries.into_iter().map(|(_, entry)| entry).collect();
}
