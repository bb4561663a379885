//! Writes HTML as LaTeX.

use std::fmt::Write;

use anyhow::{Context, Result, bail};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::escape::{escaped, formula};
use super::{NameFile, NamedByStatement, regex};
use crate::statement::page::html::MOST_OPEN_ELEMENTS;
use crate::statement::page::outline::heading;
use crate::statement::page::tex::{self, ProsePiece};
use crate::statement::page::{Markup, is_among};

const UNSEEN: &str = "script style title noscript template nav button select annotation-xml";
const WITHOUT_END_TAG: &str = "br hr img input meta link col wbr";
/// The start of one of these ends the one before it.
const SIBLINGS: [&str; 5] = ["p", "li", "dt dd", "td th", "tr"];
/// Some elements, and what stands before and after their content.
const ELEMENTS: &[(&str, &str, &str)] = &[
    ("p div section article center figure figcaption dt dd hr details", "\n\n", "\n\n"),
    ("h1 h2", "\n\n\\section*{", "}\n\n"),
    ("h3 h4 h5 h6", "\n\n\\subsection*{", "}\n\n"),
    // Unlike `\textbf` and its like, these may span paragraphs.
    ("em i cite", "{\\itshape{}", "}"),
    ("strong b", "{\\bfseries{}", "}"),
    ("code tt kbd samp", "{\\ttfamily{}", "}"),
    ("s del", "\\sout{", "}"),
    ("u", "\\underline{", "}"),
    ("sup", "$^{\\text{", "}}$"),
    ("sub", "$_{\\text{", "}}$"),
    ("ul", "\n\\begin{itemize}\n", "\n\\end{itemize}\n"),
    ("ol", "\n\\begin{enumerate}\n", "\n\\end{enumerate}\n"),
    ("blockquote", "\n\\begin{quote}\n", "\n\\end{quote}\n"),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum ContentKind {
    #[default]
    Prose,
    Code,
    /// Its text is gathered as it is, and set when it ends.
    Verbatim,
    Formula {
        is_displayed: bool,
    },
    /// MathML, of which only the TeX that comes with it is read.
    Rendering,
    Unseen,
}

#[derive(Default)]
struct OpenElement {
    name: String,
    content: ContentKind,
    /// What is in it so far: LaTeX, unless its `content` is gathered.
    text: String,
    /// The cells of a row, or the most that a row of a table has.
    cells: usize,
    /// The number of the next item, in a list that does not start at 1.
    next_item: Option<i64>,
    /// Where a link leads.
    address: Option<String>,
}

pub struct LatexWriter<'a> {
    /// The first stands for the document.
    open: Vec<OpenElement>,
    stated_title: Option<&'a str>,
    title: Option<String>,
    /// The text of the heading that is open.
    heading: String,
    /// Markdown's parser has marked the formulas, so a dollar sign that is left is one.
    are_formulas_marked: bool,
    name_file: NameFile<'a>,
}

impl<'a> LatexWriter<'a> {
    /// The title, if a heading gives it, and the body.
    pub fn convert(
        html: &str,
        markup: Markup,
        stated_title: Option<&'a str>,
        name_file: NameFile<'a>,
    ) -> Result<(Option<String>, String)> {
        let mut writer = LatexWriter {
            open: vec![OpenElement::default()],
            stated_title,
            title: None,
            heading: String::new(),
            are_formulas_marked: markup == Markup::Markdown && !html.contains("$$$"),
            name_file,
        };
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
            match token {
                Token::StartTag(tag) => writer.start(&tag)?,
                Token::EndTag(tag) => writer.end(&String::from_utf8_lossy(&tag.name))?,
                Token::String(text) => writer.add_text(&String::from_utf8_lossy(&text)),
                _ => {}
            }
        }
        writer.close_from(1);
        let body = regex(r"[ \n]*\n *\n[ \n]*").replace_all(&writer.open[0].text, "\n\n").into_owned();
        Ok((writer.title, body))
    }

    fn inner(&mut self) -> &mut OpenElement {
        self.open.last_mut().expect("the document stays open")
    }

    fn enclosing(&mut self, names: &str) -> Option<&mut OpenElement> {
        self.open.iter_mut().rfind(|element| is_among(names, &element.name))
    }

    fn add_text(&mut self, text: &str) {
        self.heading += text;
        let is_between_rows = is_among("table thead tbody tfoot tr", &self.inner().name);
        let has_dollar_formulas = !self.are_formulas_marked;
        let inner = self.inner();
        match inner.content {
            ContentKind::Unseen | ContentKind::Rendering => {}
            _ if is_between_rows && text.trim().is_empty() => {}
            ContentKind::Verbatim | ContentKind::Formula { .. } => inner.text += text,
            ContentKind::Code => {
                inner.text += &escaped(text).replace("  ", " \\ ");
            }
            ContentKind::Prose => {
                for piece in tex::pieces(text, has_dollar_formulas) {
                    inner.text += &match piece {
                        ProsePiece::Text(text) => escaped(text),
                        ProsePiece::Formula { tex, is_displayed } => formula(tex, is_displayed),
                    };
                }
            }
        }
    }

    fn start(&mut self, tag: &StartTag<()>) -> Result<()> {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |key: &str| Some(String::from_utf8_lossy(tag.attributes.get(key.as_bytes())?));
        let [classes, kind, style] = ["class", "type", "style"].map(|key| attribute(key).unwrap_or_default());
        if let Some(names) = SIBLINGS.iter().find(|names| is_among(names, &name)) {
            let is_near = |element: &&OpenElement| !is_among("ul ol dl table", &element.name);
            let mut near = self.open.iter().rev().take_while(is_near);
            if let Some(back) = near.position(|element| is_among(names, &element.name)) {
                self.close_from(self.open.len() - 1 - back);
            }
        }
        let outside = self.inner().content;
        let is_tex =
            kind.starts_with("math/tex") || attribute("encoding").is_some_and(|it| it == "application/x-tex");
        // MathJax 2 keeps the TeX of what it has drawn in a script.
        let is_copy =
            classes.contains("katex-html") || (classes.contains("MathJax") && name != "mjx-container");
        let content = match outside {
            ContentKind::Unseen | ContentKind::Verbatim | ContentKind::Formula { .. } => outside,
            _ if is_tex || name == "var" => {
                ContentKind::Formula { is_displayed: kind.contains("display") || classes == "display" }
            }
            _ if is_copy || is_among(UNSEEN, &name) || style.replace(' ', "").contains("display:none") => {
                ContentKind::Unseen
            }
            _ if name == "pre" => ContentKind::Verbatim,
            _ if name == "math" => ContentKind::Rendering,
            _ if is_among("code tt kbd samp", &name) => ContentKind::Code,
            _ => outside,
        };
        match (&*name, content) {
            (_, ContentKind::Unseen) => {}
            ("br", ContentKind::Verbatim) => self.inner().text.push('\n'),
            ("br", ContentKind::Prose | ContentKind::Code) => self.inner().text += "\\mbox{}\\newline\n",
            ("img", _) => {
                let path = attribute("src").context("it has a picture without `src`")?;
                let file = (self.name_file)(NamedByStatement::Picture(&path)).unwrap_or_default();
                write!(self.inner().text, "\\includegraphics[width=0.5\\textwidth]{{{file}}}")?;
            }
            ("svg" | "iframe" | "video" | "object" | "mjx-container", _) => {
                bail!(
                    "LaTeX has nothing for its <{name}>; use a picture in PNG or JPEG, or a formula in TeX"
                );
            }
            ("h1", _) => self.heading.clear(),
            _ => {}
        }
        if !tag.self_closing && !is_among(WITHOUT_END_TAG, &name) {
            if self.open.len() > MOST_OPEN_ELEMENTS {
                bail!("its elements are nested more than {MOST_OPEN_ELEMENTS} deep");
            }
            let link = attribute("href").filter(|_| name == "a" && content != ContentKind::Unseen);
            let address = link.and_then(|link| match link.contains("://") {
                true => Some(link.into_owned()),
                false => (self.name_file)(NamedByStatement::Link(&link)),
            });
            self.open.push(OpenElement {
                next_item: attribute("start").and_then(|start| start.parse().ok()),
                address,
                name,
                content,
                ..OpenElement::default()
            });
        }
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<()> {
        if name == "math" && self.inner().content == ContentKind::Rendering && self.inner().text.is_empty() {
            bail!("it has a formula only as MathML; write that in TeX");
        }
        if let Some(depth @ 1..) = self.open.iter().rposition(|element| element.name == name) {
            self.close_from(depth);
        }
        Ok(())
    }

    fn close_from(&mut self, depth: usize) {
        while self.open.len() > depth {
            let element = self.open.pop().expect("it is deeper than the document");
            let latex = self.latex_of(element);
            self.inner().text += &latex;
        }
    }

    fn latex_of(&mut self, element: OpenElement) -> String {
        let OpenElement { name, content, text, cells, address, .. } = element;
        let outside = self.inner().content;
        match (content, &*name) {
            (ContentKind::Unseen, _) => String::new(),
            (ContentKind::Verbatim | ContentKind::Formula { .. }, _) if content == outside => {
                match (content, &*name) {
                    (ContentKind::Verbatim, "div") => text + "\n",
                    (ContentKind::Formula { .. }, "sup") => format!("^{{{text}}}"),
                    (ContentKind::Formula { .. }, "sub") => format!("_{{{text}}}"),
                    _ => text,
                }
            }
            (ContentKind::Formula { is_displayed }, _) => formula(&text, is_displayed),
            // A `verbatim` environment could be ended by its own text, and cannot stand in a table.
            (ContentKind::Verbatim, _) => {
                let line = |line: &str| {
                    let shown = escaped(&line.replace('\t', "    ")).replace(' ', "~");
                    format!("\\mbox{{}}{shown}")
                };
                let lines: Vec<_> = text.trim_matches('\n').lines().map(line).collect();
                format!(
                    "\n\\begin{{flushleft}}\\ttfamily\n{}\n\\end{{flushleft}}\n",
                    lines.join("\\newline\n")
                )
            }
            (_, "h1") if self.is_title() => {
                self.title = Some(std::mem::take(&mut self.heading));
                String::new()
            }
            (_, "li") => match self.enclosing("ul ol").map(|list| &mut list.next_item) {
                Some(Some(number)) => {
                    *number += 1;
                    format!("\n\\item[{}.] {}", *number - 1, text.trim())
                }
                Some(None) => format!("\n\\item{{}} {}", text.trim()),
                None => format!("\n\n{text}\n\n"),
            },
            (_, "td" | "th" | "tr" | "table") => self.table_part(&name, text.trim(), cells),
            (_, "ul" | "ol") if !text.trim_start().starts_with("\\item") => text,
            (_, "a") => match address.map(|address| escaped(&address)) {
                Some(address) if address != text => format!("{text} ({address})"),
                _ => text,
            },
            _ => match ELEMENTS.iter().find(|(names, ..)| is_among(names, &name)) {
                Some((_, before, after)) => format!("{before}{text}{after}"),
                None => text,
            },
        }
    }

    /// Whether the heading that has just ended stands first, and is the stated title or else none like `Input`.
    fn is_title(&self) -> bool {
        let is_first = self.title.is_none() && self.open.iter().all(|element| element.text.trim().is_empty());
        let text = self.heading.trim();
        is_first
            && self.stated_title.map_or(!text.is_empty() && heading(text).is_none(), |title| title == text)
    }

    fn table_part(&mut self, name: &str, text: &str, cells: usize) -> String {
        if name == "table" {
            let columns = "l|".repeat(cells.max(1));
            return format!("\n\n\\begin{{tabular}}{{|{columns}}}\\hline\n{text}\n\\end{{tabular}}\n\n");
        }
        let is_in_table = self.enclosing("table").is_some();
        match self.enclosing(if name == "tr" { "table" } else { "tr" }).filter(|_| is_in_table) {
            None => format!("{text} "),
            Some(table) if name == "tr" => {
                table.cells = table.cells.max(cells);
                format!("{text} \\\\ \\hline\n")
            }
            Some(row) => {
                row.cells += 1;
                format!(
                    "{}{}",
                    if row.cells > 1 { " & " } else { "" },
                    text.replace("\\mbox{}\\newline\n", " ")
                )
            }
        }
    }
}
