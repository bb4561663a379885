//! Rows for solutions, groups and cases, in columns that fit the screen.

use std::time::Duration;

use colored::Colorize;

use super::screen::{self, paint};
use crate::engine::{CaseResult, Plan, SolutionResult, Submission};
use crate::limits::{Limits, MIB};
use crate::problem::{Case, Problem};
use crate::text::{self, clip, clip_start, escape, pad};
use crate::verdict::{Expectation, Verdict};

const GAP: &str = "  ";
const VERDICT: usize = 4;
const TIME: usize = 7;
const MEMORY: usize = 7;
const LIMITS: usize = "of 0.5 s, 256 MB".len();
/// What the limits must leave for a remark, or for the marks of the cases.
const REMARK: usize = "near a limit".len();
const LONGEST_REMARK: usize = 60;
const HUNT_COUNT: usize = "1000 inputs".len();
/// Below this a name is no longer recognisable.
const SHORTEST_NAME: usize = 10;

/// Lines up rows of plain cells.
pub fn columns(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| text::width(&escape(cell)))
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .filter(|(_, width)| **width > 0)
            .map(|(cell, width)| pad(&escape(cell), *width))
            .collect::<Vec<_>>()
            .join(GAP)
    };
    rows.iter().map(|row| clip(line(row).trim_end(), screen::edge().unwrap_or(usize::MAX))).collect()
}

/// The width of each column; 0 leaves it out.
#[derive(Default)]
pub struct Table {
    id: usize,
    title: usize,
    name: usize,
    count: usize,
    case: usize,
    shows_usage: bool,
    pub shows_limits: bool,
    is_hunt: bool,
    edge: usize,
}

fn title(problem: &Problem) -> &str {
    problem.keys.title.as_deref().unwrap_or_default()
}

fn group_of(case: &Case) -> &str {
    case.group.as_deref().unwrap_or("other cases")
}

fn usage(cpu: Duration, memory: u64) -> String {
    let mebibytes = memory as f64 / MIB as f64;
    let memory = format!("{mebibytes:.*} MB", usize::from(mebibytes < 99.95));
    format!("{:>TIME$}{GAP}{memory:>MEMORY$}", text::duration(cpu))
}

pub fn limits(limits: &Limits) -> String {
    format!("{}, {}", text::seconds(limits.cpu), text::size(limits.memory))
}

fn passed(cases: &[CaseResult]) -> String {
    let count = |verdict| cases.iter().filter(|case| case.verdict == verdict).count();
    format!("{}/{}", count(Verdict::Accepted), cases.len() - count(Verdict::Ran))
}

/// A mark for each case, or for each few if there is no room; then the worst of them shows.
fn strip(cases: &[CaseResult], room: usize) -> String {
    let mark = |few: &[CaseResult]| {
        let has = |verdict| few.iter().any(|case| case.verdict == verdict);
        match () {
            _ if few.iter().any(|case| case.verdict.is_failure()) => '✗',
            _ if has(Verdict::Skipped) => '-',
            _ if has(Verdict::Ran) => '?',
            _ => '·',
        }
    };
    let marks = cases.len().min(room);
    (0..marks).map(|at| mark(&cases[at * cases.len() / marks..(at + 1) * cases.len() / marks])).collect()
}

impl Table {
    pub fn new(plan: &Plan, is_hunt: bool) -> Self {
        let problems = || plan.entries.iter().map(|entry| &entry.problem).chain(&plan.unsolved);
        let widest = |texts: &mut dyn Iterator<Item = &str>| {
            texts.map(|text| text::width(&escape(text))).max().unwrap_or(0)
        };
        let edge = screen::edge().unwrap_or(usize::MAX);
        let mut table =
            Self {
                id: widest(&mut problems().map(|problem| problem.id.as_str())),
                title: widest(&mut problems().map(|problem| title(problem))).min(30),
                name: widest(&mut plan.entries.iter().map(|entry| entry.solution.name.as_str())),
                count: plan
                    .entries
                    .iter()
                    .map(|entry| 2 * entry.cases.len().to_string().len() + 1)
                    .max()
                    .unwrap_or(0),
                case: widest(&mut plan.entries.iter().flat_map(|entry| {
                    entry.cases.iter().map(|&index| entry.problem.cases[index].name.as_str())
                })),
                shows_usage: true,
                shows_limits: true,
                is_hunt,
                edge,
            };
        if is_hunt {
            table.count = HUNT_COUNT;
        }
        let grouped =
            problems().filter(|problem| problem.cases.windows(2).any(|two| two[0].group != two[1].group));
        let group = widest(&mut grouped.flat_map(|problem| problem.cases.iter().map(group_of)));
        table.name += (group + 2 * GAP.len()).saturating_sub(table.lead("", "", "").len());
        table.case = table.case.min(edge.saturating_sub(VERDICT + TIME + MEMORY + 8).max(SHORTEST_NAME));
        // What matters least gives way first.
        table.shows_limits = table.width() + GAP.len() + REMARK <= edge;
        while table.width() > edge {
            let longest = if table.id > table.name { &mut table.id } else { &mut table.name };
            match () {
                _ if *longest > 36 => *longest -= 1,
                _ if table.title > 0 => {
                    table.title = if table.title > SHORTEST_NAME { table.title - 1 } else { 0 }
                }
                _ if *longest > 24 => *longest -= 1,
                _ if table.shows_usage && *longest <= 2 * SHORTEST_NAME => table.shows_usage = false,
                _ if *longest > 2 => *longest -= 1,
                _ => break,
            }
        }
        table
    }

    fn width(&self) -> usize {
        let usage = if self.shows_usage { TIME + GAP.len() + MEMORY } else { 0 };
        let widths = [
            self.id,
            self.title,
            self.name,
            VERDICT,
            self.count,
            usage,
            if self.shows_limits { LIMITS } else { 0 },
        ];
        widths.iter().filter(|width| **width > 0).map(|width| width + GAP.len()).sum::<usize>() - GAP.len()
    }

    /// The columns left for a remark.
    fn room(&self) -> usize {
        self.edge.saturating_sub(self.width() + GAP.len()).min(LONGEST_REMARK)
    }

    fn lead(&self, id: &str, title: &str, name: &str) -> String {
        let cells = [
            (clip_start(&escape(id), self.id), self.id),
            (clip(&escape(title), self.title), self.title),
            (clip_start(&escape(name), self.name), self.name),
        ];
        cells.iter().filter(|(_, width)| *width > 0).map(|(cell, width)| pad(cell, *width) + GAP).collect()
    }

    /// The verdict, the count and what the cases used, then `remark` as far as it fits.
    fn tail(
        &self,
        verdict: Verdict,
        is_calm: bool,
        cases: &[CaseResult],
        shown_limits: Option<&Limits>,
        remark: &str,
    ) -> String {
        let code = pad(verdict.code(), if cases.is_empty() && remark.is_empty() { 0 } else { VERDICT });
        let mut row =
            if is_calm && verdict != Verdict::Accepted { code.dimmed() } else { paint(verdict, &code) }
                .to_string();
        if let Some(first) = cases.first() {
            let count =
                if self.is_hunt { clip_start(&escape(&first.name), self.count) } else { passed(cases) };
            row += &format!("{GAP}{count:>0$}", self.count);
        }
        if !cases.is_empty() && self.shows_usage {
            let (cpu, memory) =
                (cases.iter().map(|case| case.cpu).max(), cases.iter().map(|case| case.memory).max());
            row += &format!("{GAP}{}", usage(cpu.unwrap_or_default(), memory.unwrap_or_default()));
        }
        let remark = if self.room() >= 4 { clip(remark, self.room()) } else { String::new() };
        if self.shows_limits && !cases.is_empty() && (shown_limits.is_some() || !remark.is_empty()) {
            let cell = shown_limits.map(|shown| format!("of {}", limits(shown))).unwrap_or_default();
            row += &format!("{GAP}{}", pad(&cell, if remark.is_empty() { 0 } else { LIMITS }).dimmed());
        }
        if !remark.is_empty() {
            row += &format!("{GAP}{}", if is_calm { remark.dimmed() } else { remark.normal() });
        }
        row
    }

    pub fn solution_row(&self, entry: &Submission, report: &SolutionResult) -> String {
        let expectation = &entry.solution.expectation;
        let unchecked = report.cases.iter().filter(|case| case.verdict == Verdict::Ran).count();
        let remark = match report.is_ok() {
            true if *expectation == Expectation::Anything => "no label".into(),
            true if report.verdict.is_failure() => "as expected".into(),
            true if report.cases.iter().any(|case| !case.hints.is_empty()) => "near a limit".into(),
            true if unchecked > 0 && !self.is_hunt => format!("+{unchecked} RAN"),
            true => String::new(),
            false
                if matches!(expectation, Expectation::Rule { .. }) && report.verdict != Verdict::Skipped =>
            {
                format!("expected {}", expectation.label())
            }
            false if report.cases.len() == 1 => String::new(),
            false => strip(&report.cases, self.room()),
        };
        let lead = self.lead(&entry.problem.id, title(&entry.problem), &entry.solution.name);
        lead + &self.tail(report.verdict, report.is_ok(), &report.cases, report.limits.as_ref(), &remark)
    }

    /// A row for each group of cases, if there are several.
    pub fn group_rows(&self, entry: &Submission, report: &SolutionResult) -> Vec<String> {
        let mut groups: Vec<(&str, Vec<CaseResult>)> = Vec::new();
        for case in &report.cases {
            let name = entry.problem.cases.get(case.index).map_or("", group_of);
            let position = groups.iter().rposition(|(known, _)| *known == name).unwrap_or_else(|| {
                groups.push((name, Vec::new()));
                groups.len() - 1
            });
            groups[position].1.push(case.clone());
        }
        let indent = self.lead("", "", "").len();
        let row = |(name, cases): &(&str, Vec<CaseResult>)| {
            let verdict = Verdict::overall(cases.iter().map(|case| case.verdict));
            let name = clip_start(&escape(name), indent.saturating_sub(2 * GAP.len()));
            format!(
                "{}{}",
                pad(&format!("{GAP}{name}"), indent).dimmed(),
                self.tail(verdict, report.is_ok(), cases, None, "")
            )
        };
        if groups.len() > 1 { groups.iter().map(row).collect() } else { Vec::new() }
    }

    pub fn unsolved_row(&self, problem: &Problem) -> String {
        let lead = self.lead(&problem.id, title(problem), "");
        clip(
            &format!(
                "{}no solution yet",
                &lead[..lead.len() - if self.name > 0 { self.name + GAP.len() } else { 0 }]
            ),
            self.edge,
        )
        .dimmed()
        .to_string()
    }

    pub fn case_row(&self, case: &CaseResult, is_calm: bool) -> String {
        let name = pad(&clip_start(&escape(&case.name), self.case), self.case);
        if case.verdict == Verdict::Skipped {
            return format!("{GAP}{name}{GAP}{}", paint(case.verdict, case.verdict.code()));
        }
        let used = self.case + VERDICT + TIME + MEMORY + 5 * GAP.len();
        let code = pad(case.verdict.code(), VERDICT);
        let mut row =
            format!("{GAP}{name}{GAP}{}", if is_calm { code.dimmed() } else { paint(case.verdict, &code) });
        if used - GAP.len() <= self.edge {
            row += &format!("{GAP}{}", usage(case.cpu, case.memory));
        }
        let remark =
            if case.verdict == Verdict::Accepted { case.hints.first() } else { case.message.as_ref() };
        if let Some(remark) =
            remark.and_then(|remark| remark.lines().next()).filter(|_| self.edge >= used + SHORTEST_NAME)
        {
            let (remark, room) = (escape(remark), (self.edge - used).min(100));
            // What differs tells more than where.
            let is_crowded = text::width(&remark) > room && remark.starts_with("line ");
            let remark = remark.split_once(": ").filter(|_| is_crowded).map_or(&*remark, |(_, what)| what);
            row += &format!("{GAP}{}", clip(remark, room).dimmed());
        }
        row
    }
}
