//! What the overview and the students' pages share. Maud escapes every text that goes into one.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::report::scores::Cell;
use crate::text::escape;
use crate::verdict::Verdict;

/// A page runs nothing and loads nothing, so it can be sent alone and read offline.
pub fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (escape(title)) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body { h1 { (escape(title)) } (body) }
        }
    };
    page.into_string() + "\n"
}

/// The style that gives a verdict its colour.
pub fn class_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "passed",
        Verdict::Partial => "partial",
        Verdict::JudgeError => "blank",
        Verdict::Ran | Verdict::Skipped => "dim",
        _ => "failed",
    }
}

pub fn score_cell(cell: &Cell) -> Markup {
    html! { td class={ "score " (class_of(cell.verdict)) } { (cell.text) } }
}
