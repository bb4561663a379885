//! Draws pieces of inputs and outputs.

use colored::Colorize;

use crate::explain::{self, Excerpt, Line};
use crate::text::{self, clip, clip_start, escape, pad};

const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 2;

/// With `spaces`, blanks are drawn as dots.
fn visible(bytes: &[u8], spaces: bool) -> String {
    if spaces { explain::visible(bytes).replace(' ', "·") } else { explain::visible(bytes) }
}

fn plain_line(line: &Line, spaces: bool, columns: usize) -> String {
    clip(&format!("{}{}", if line.is_cut { "…" } else { "" }, visible(&line.bytes, spaces)), columns)
}

/// The marked line, shifted so that the mark is on screen, and the mark's column.
fn marked_line(line: &Line, mut offset: usize, spaces: bool, columns: usize) -> (String, usize) {
    while offset > 0 && line.bytes.get(offset).is_some_and(|byte| byte & 0xc0 == 0x80) {
        offset -= 1;
    }
    let mut before =
        format!("{}{}", if line.is_cut { "…" } else { "" }, visible(&line.bytes[..offset], spaces));
    if text::width(&before) > columns * 3 / 4 {
        before = clip_start(&before, columns / 2);
    }
    let column = text::width(&before);
    let after = clip(&visible(&line.bytes[offset..], spaces), columns - column);
    (before + &after, column)
}

/// A marked excerpt is shown around its mark, with line numbers if it does not start at line 1.
pub fn draw(excerpt: &Excerpt, spaces: bool, pointer: bool, columns: usize) -> Vec<String> {
    let count = excerpt.lines.len();
    if count == 0 {
        return vec!["(empty)".dimmed().to_string()];
    }
    let (start, end) = excerpt
        .mark
        .map_or((0, count), |(row, _)| (row.saturating_sub(LINES_BEFORE), count.min(row + LINES_AFTER + 1)));
    let digits =
        if excerpt.first + start as u64 > 1 { (excerpt.first + end as u64).to_string().len() } else { 0 };
    let gutter = |row: Option<usize>| match row {
        _ if digits == 0 => String::new(),
        Some(row) => format!("{:>digits$} │ ", excerpt.first + row as u64).dimmed().to_string(),
        None => format!("{:digits$} │ ", "").dimmed().to_string(),
    };
    let columns = columns.saturating_sub(if digits > 0 { digits + 3 } else { 0 }).max(8);
    let mut drawn = Vec::new();
    for (row, line) in excerpt.lines.iter().enumerate().take(end).skip(start) {
        match excerpt.mark.filter(|(marked, _)| *marked == row) {
            None => drawn.push(gutter(Some(row)) + &plain_line(line, spaces, columns)),
            Some((_, offset)) => {
                let (shown, column) = marked_line(line, offset, spaces, columns);
                drawn.push(format!(
                    "{}{}",
                    gutter(Some(row)),
                    if pointer { shown.red() } else { shown.green() }
                ));
                drawn.extend(
                    pointer.then(|| format!("{}{}{}", gutter(None), " ".repeat(column), "^".red().bold())),
                );
            }
        }
    }
    if excerpt.mark.is_some_and(|(row, _)| row >= count) {
        drawn.push(gutter(None) + &"(end)".dimmed().to_string());
    } else if excerpt.has_more || end < count {
        drawn.push(gutter(None) + &"…".dimmed().to_string());
    }
    drawn
}

/// The two side by side with a map of the cells that differ, if the answer is a grid that fits.
pub fn side_by_side(expected: &Excerpt, got: &Excerpt, columns: usize) -> Option<Vec<String>> {
    let rows = |excerpt: &Excerpt| -> Option<Vec<Vec<char>>> {
        let row = |line: &Line| {
            str::from_utf8(line.bytes.trim_ascii_end())
                .ok()
                .filter(|row| !line.is_cut && escape(row) == *row && text::width(row) == row.chars().count())
                .map(|row| row.chars().collect())
        };
        excerpt.lines.iter().map(row).collect()
    };
    let (left, right) = (rows(expected)?, rows(got)?);
    let width = left.first()?.len();
    // Room numbers of three digits each are a list, and so are lines of YES.
    let is_list = left.iter().flatten().all(|c| c.is_alphanumeric()) && width < 5;
    let panel = right.iter().map(Vec::len).chain([width, "expected".len()]).max()?;
    let is_grid = left.len() > 1 && width > 1 && left.iter().all(|row| row.len() == width) && !is_list;
    if !is_grid || right.is_empty() || expected.first != got.first || 3 * (panel + 3) > columns {
        return None;
    }
    let mut drawn =
        vec![format!("{}   {}   differs", pad("expected", panel), pad("got", panel)).dimmed().to_string()];
    let nothing = Vec::new();
    for row in 0..left.len().max(right.len()) {
        let (wanted, found) = (left.get(row).unwrap_or(&nothing), right.get(row).unwrap_or(&nothing));
        let differs = |column: usize| wanted.get(column) != found.get(column);
        let paint = |cells: &[char], colour: &str| {
            let cell = |(column, cell): (usize, &char)| {
                if differs(column) {
                    cell.to_string().color(colour).bold().to_string()
                } else {
                    cell.to_string()
                }
            };
            cells.iter().enumerate().map(cell).collect::<String>() + &" ".repeat(panel - cells.len())
        };
        let map: String = (0..wanted.len().max(found.len()))
            .map(|column| if differs(column) { '^' } else { ' ' })
            .collect();
        let number = if expected.first > 1 && !map.trim().is_empty() {
            format!("  line {}", expected.first + row as u64)
        } else {
            String::new()
        };
        let map = format!("{}{number}", map.trim_end());
        drawn.push(
            format!(
                "{}   {}   {}",
                paint(wanted, "green"),
                paint(found, "red"),
                if map.is_empty() { map.normal() } else { map.red() }
            )
            .trim_end()
            .to_owned(),
        );
    }
    drawn.extend(expected.has_more.then(|| "…".dimmed().to_string()));
    Some(drawn)
}
