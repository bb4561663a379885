//! Samples that were copied from a web page, with its markup or its special blanks.

use super::excerpt::Excerpt;
use super::hint::{CaseFile, Hint, Residue};
use crate::text;

const ENTITIES: &[&str] = &["&nbsp;", "&#160;", "&lt;", "&gt;", "&amp;", "&quot;"];

fn entity_in(text: &str) -> Option<&'static str> {
    ENTITIES.iter().copied().find(|entity| text.contains(entity))
}

fn text_of(excerpt: &Excerpt) -> String {
    excerpt.lines.iter().map(|line| String::from_utf8_lossy(&line.bytes) + "\n").collect()
}

/// For a case that failed. What the output holds too is taken to belong to the problem.
pub fn copied_from_page(input: &Excerpt, expected: Option<&Excerpt>, got: Option<&Excerpt>) -> Option<Hint> {
    let input = text_of(input);
    let expected = expected.map(text_of).unwrap_or_default();
    let got = got.map(text_of).unwrap_or_default();
    let is_false_blank = |c: &char| !c.is_ascii() && (c.is_whitespace() || text::is_invisible(*c));
    let in_input = input
        .chars()
        .find(is_false_blank)
        .map(Residue::Character)
        .or_else(|| entity_in(&input).map(Residue::Entity));
    let in_answer = entity_in(&expected).filter(|entity| !got.contains(entity)).map(Residue::Entity);
    let hint = |file, residue| Hint::CopiedFromPage { file, residue };
    in_input
        .map(|residue| hint(CaseFile::Input, residue))
        .or(in_answer.map(|residue| hint(CaseFile::Answer, residue)))
}
