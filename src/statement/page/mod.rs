//! Turns a statement's markup into plain text in sections, with its samples and limits.
//!
//! Each markup is read into blocks of marked text, and all else is done alike: `outline` finds the headings,
//! `samples` takes the samples out, and `plain` gives the rest its one spelling.

mod copied;
mod html;
mod latex;
mod limits;
mod markup;
mod outline;
mod plain;
mod samples;
#[cfg(test)]
mod tests;
mod tex;

use std::path::Path;

use anyhow::{Context, Result, bail};

pub use self::latex::{LatexStatement, NamedByStatement};
pub use self::limits::PageLimits;
pub use self::markup::Markup;
use self::outline::{Heading, PagePart, TextBlock};
use self::plain::{is_drawing, plain};
use crate::files;
use crate::limits::MAX_PAGE_BYTES;

/// Constraints are looked for in this much of each section, which is many times what real ones have.
const MAX_BYTES_READ_OF_SECTION: usize = 32 << 10;

/// A statement without its markup, and without the site's menus around it.
#[derive(Debug, Default, PartialEq)]
pub struct Page {
    /// In the order of the page. The samples are not among them.
    pub paragraphs: Vec<Paragraph>,
    /// It was copied as text from a browser, so that `109` may be 10^9 and `ai` may be a_i.
    pub is_flattened: bool,
    /// `None` for one whose beginning or end is in doubt.
    pub samples: Vec<Option<PageSample>>,
    pub limits: PageLimits,
    /// Its samples are dialogues then, and are left out.
    pub is_interactive: bool,
}

/// Each line ends in a line feed.
#[derive(Debug, PartialEq)]
pub struct PageSample {
    pub input: String,
    pub output: String,
}

/// A paragraph, an item of a list, a row of a table or a line of a drawing, on one line.
///
/// Formulas stand once, unmarked, as in `1 ≤ a_i ≤ 2 × 10^5`, with the signs `≤ ≥ < > = ≠ + - × / | ( ) [ ] { } …`
/// and the words `min`, `max` and `sum`. A power or an index is in brackets unless it is one number or one name:
/// `10^18`, `2^(n-1)`, `10^(-6)`, `a_(i+1)`, `a_(i,j)`. A number has no blanks in it, and its commas stay. What is
/// set as code stands between backticks, and quotation marks are `"` and `'`.
#[derive(Debug, PartialEq)]
pub struct Paragraph {
    pub section: Section,
    pub text: String,
    /// A line of a block that draws the input, such as `N M` or `A_1 A_2 … A_N`. Dots downward are `…` too.
    pub is_drawing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    /// Also all of a page that has no headings.
    Story,
    Input,
    Constraints,
    Output,
    /// Subtasks, notes, hints and the explanations of samples.
    Other,
}

const SAYS_INTERACTIVE: &[&str] =
    &["is an interactive", "problem is interactive", "인터랙티브 문제", "インタラクティブ"];

impl Page {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, MAX_PAGE_BYTES)?;
        Ok(Self::of_bytes(&bytes, path).with_context(|| files::shown(path))?.0)
    }

    /// The extension of `path`, if it has one, helps to tell the markup.
    pub fn of_bytes(bytes: &[u8], path: &Path) -> Result<(Self, Markup)> {
        let (text, markup) = Markup::decode(bytes, path)?;
        let blocks = match markup {
            Markup::Latex => tex::document(&text),
            Markup::Html => html::blocks(&text)?,
            Markup::Markdown if text.contains("@{keyword.") => {
                html::markdown(&markup::fill_template(&text, path))?
            }
            Markup::Markdown => html::markdown(&text)?,
            Markup::Text => text.lines().map(|line| TextBlock::Line(line.to_owned())).collect(),
        };
        if limits::has_several_problems(&blocks) {
            bail!("it holds several problems; give the page of one");
        }
        let limits = limits::read(&blocks);
        let mut parts = outline::parts(blocks);
        let mut page =
            Self { limits, samples: samples::take(&mut parts, markup == Markup::Text), ..Self::default() };
        if markup == Markup::Text {
            copied::mend(&mut parts);
        }
        parts.iter().for_each(|part| page.add(part));

        let texts = || page.paragraphs.iter().map(|paragraph| &paragraph.text);
        page.is_flattened = match markup {
            Markup::Latex | Markup::Html => false,
            Markup::Text if !texts().any(|text| text.contains('^')) => true,
            Markup::Text | Markup::Markdown => texts().any(|text| has_flat_power(text)),
        };
        page.is_interactive = parts.iter().any(|part| part.heading == Heading::Interaction)
            || texts().any(|text| SAYS_INTERACTIVE.iter().any(|words| text.contains(words)));
        if page.is_interactive {
            page.samples.clear();
        }
        Ok((page, markup))
    }

    /// The texts of a section's paragraphs as far as they are read, each with whether it is a drawing.
    pub fn section(&self, section: Section) -> impl Iterator<Item = (&str, bool)> {
        let mut room = MAX_BYTES_READ_OF_SECTION;
        self.paragraphs.iter().filter(move |its| its.section == section).map_while(move |its| {
            let text = &its.text[..its.text.floor_char_boundary(room)];
            room = room.saturating_sub(its.text.len());
            (!text.is_empty()).then_some((text, its.is_drawing))
        })
    }

    /// Whether only the brackets of the input's formulas are left, as when Kattis's are copied.
    pub fn lacks_formulas(&self) -> bool {
        let is_emptied = |text: &str| text.contains(" ()") || text.contains(" ( )");
        self.paragraphs.iter().any(|its| its.section == Section::Input && is_emptied(&its.text))
    }

    fn add(&mut self, part: &PagePart) {
        let section = match part.heading {
            Heading::Start => Section::Story,
            Heading::Of(section) => section,
            _ => Section::Other,
        };
        let mut add = |text: String, is_drawing| {
            // A row of empty cells leaves its separators.
            if !text.trim_matches([';', ' ']).is_empty() && !outline::is_copy_button(&text) {
                self.paragraphs.push(Paragraph { section, text, is_drawing });
            }
        };
        let draws = |line: &str| section == Section::Input && is_drawing(&plain(line));
        for block in &part.blocks {
            match block {
                TextBlock::Verbatim { marked, .. }
                    if matches!(section, Section::Input | Section::Constraints) =>
                {
                    let is_drawing = marked.lines().any(draws);
                    marked.lines().for_each(|line| add(plain(line), is_drawing));
                }
                // Code and pictures state no bounds.
                TextBlock::Verbatim { .. } => {}
                _ if block.text().trim().lines().all(draws) => {
                    block.text().lines().for_each(|line| add(plain(line), true))
                }
                _ => add(plain(block.text()), false),
            }
        }
    }
}

/// As in `2 × 105`.
fn has_flat_power(text: &str) -> bool {
    text.split("× 10").skip(1).any(|after| after.starts_with(|c| matches!(c, '1'..='9')))
}

/// Whether `name` is one of the `names`, which blanks part.
fn is_among(names: &str, name: &str) -> bool {
    names.contains(name) && names.split(' ').any(|known| known == name)
}
