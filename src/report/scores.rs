//! Tables of scores, such as that of a scored problem's solutions against its groups.

use colored::Colorize;

use super::screen::{self, paint};
use crate::engine::{GroupScore, Judged, Score};
use crate::text::{self, clip_start, escape, pad};
use crate::verdict::{Verdict, text_of_score};

const GAP: &str = "  ";
const LONGEST_HEADING: usize = 16;

pub struct Cell {
    pub text: String,
    /// Gives its colour.
    pub verdict: Verdict,
}

/// A heading, the most that can be scored, and a cell for each row.
pub struct Column {
    pub heading: String,
    pub max: String,
    pub cells: Vec<Cell>,
}

/// Such as `30/100`. `None` if the score is not known.
pub fn fraction(score: &Score) -> Option<String> {
    let total = text_of_score(score.total?);
    Some(score.max.map_or_else(|| format!("{total} points"), |max| format!("{total}/{}", text_of_score(max))))
}

fn cell_of(group: &GroupScore) -> Cell {
    let verdict = group.verdict;
    let text = match (group.score, &group.failed_need) {
        (_, Some(needed)) if !verdict.is_failure() => {
            return Cell { text: format!("needs {}", heading(needed)), verdict: Verdict::Skipped };
        }
        (None | Some(0.0), _) => verdict.code().to_owned(),
        (Some(score), _) if verdict == Verdict::Accepted => text_of_score(score),
        (Some(score), _) => format!("{verdict} {}", text_of_score(score)),
    };
    Cell { text, verdict }
}

fn heading(group: &str) -> String {
    clip_start(&escape(group.strip_prefix("secret/").unwrap_or(group)), LONGEST_HEADING)
}

fn columns(scores: &[&Score]) -> Vec<Column> {
    let out_of = |max: Option<f64>| max.map(|max| format!("of {}", text_of_score(max))).unwrap_or_default();
    let total = |score: &&Score| Cell {
        text: score.total.map_or_else(|| "?".to_owned(), text_of_score),
        verdict: if score.total.is_some() && score.total == score.max {
            Verdict::Accepted
        } else {
            Verdict::Partial
        },
    };
    let cells = scores.iter().map(total).collect();
    let mut columns = vec![Column { heading: "score".into(), max: out_of(scores[0].max), cells }];
    for (index, group) in scores[0].groups.iter().enumerate().filter(|(_, group)| group.is_shown) {
        let cells = scores.iter().map(|score| cell_of(&score.groups[index])).collect();
        columns.push(Column { heading: heading(&group.name), max: out_of(group.max), cells });
    }
    columns
}

impl Column {
    fn width(&self) -> usize {
        let texts = [&self.heading, &self.max].into_iter().chain(self.cells.iter().map(|cell| &cell.text));
        texts.map(|text| text::width(text)).max().unwrap_or(0)
    }

    /// Its texts from the top, each with the gap before it and aligned to the right.
    fn lines(&self) -> Vec<String> {
        let width = self.width();
        let indent = |text: &str| " ".repeat(GAP.len() + width - text::width(text));
        let heads = [&self.heading, &self.max].map(|text| format!("{}{}", indent(text), text.dimmed()));
        let cells = self
            .cells
            .iter()
            .map(|cell| format!("{}{}", indent(&cell.text), paint(cell.verdict, &cell.text)));
        heads.into_iter().chain(cells).collect()
    }
}

/// For the solutions of one problem.
pub fn table(solutions: &[&Judged]) -> Vec<String> {
    let scored =
        solutions.iter().filter_map(|judged| Some((&judged.submission, judged.result.score.as_ref()?)));
    let (submissions, scores): (Vec<_>, Vec<_>) =
        scored.filter(|(submission, _)| !submission.is_partial).unzip();
    let Some(first) = submissions.first() else { return Vec::new() };
    let names = submissions.iter().map(|submission| submission.solution.name.as_str());
    draw(&first.problem.id, names, columns(&scores))
}

/// Columns that do not fit continue in another block. An empty line comes before each.
pub fn draw<'a>(corner: &'a str, names: impl Iterator<Item = &'a str>, columns: Vec<Column>) -> Vec<String> {
    let edge = screen::edge().unwrap_or(usize::MAX);
    let names = [corner, ""].into_iter().chain(names);
    let names: Vec<String> = names.map(|name| clip_start(&escape(name), edge / 2)).collect();
    let name_width = names.iter().map(|name| text::width(name)).max().unwrap_or(0);

    let mut blocks: Vec<Vec<String>> = Vec::new();
    let mut used = 0;
    for column in columns {
        let width = GAP.len() + column.width();
        if blocks.is_empty() || used + width > edge {
            blocks.push(names.iter().map(|name| pad(name, name_width)).collect());
            used = name_width;
        }
        used += width;
        for (line, text) in blocks.last_mut().into_iter().flatten().zip(column.lines()) {
            *line += &text;
        }
    }
    let block = |lines: Vec<String>| [String::new()].into_iter().chain(lines);
    blocks.into_iter().flat_map(block).map(|line| line.trim_end().to_owned()).collect()
}
