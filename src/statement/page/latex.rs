//! A statement as the LaTeX of an ICPC package. Markdown and text go by way of HTML.
//!
//! Unlike a `Page`, it keeps everything that a reader would see. Text is escaped, and formulas stay TeX.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use regex_lite::{Captures, Regex};

use super::html::{self, MOST_OPEN_ELEMENTS};
use super::outline::heading;
use super::tex::{self, ProsePiece};
use super::{Markup, is_among};
use crate::files;
use crate::limits::MAX_PAGE_BYTES;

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
/// The format's own fonts have no Hangul, and LaTeX leaves out a letter that its font lacks.
const FALLBACK_FONTS: [&str; 4] = ["NanumGothic", "Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo"];

/// Takes the path of a picture as the statement gives it, and returns its name in the package.
pub type NamePicture<'a> = &'a mut dyn FnMut(&str) -> String;

pub struct LatexStatement {
    pub title: String,
    pub latex: String,
    /// The same as a web page, unless it was written in LaTeX.
    pub html: Option<String>,
}

impl LatexStatement {
    /// Without a `stated_title` it has its own, or else the `problem_name`.
    pub fn read(
        path: &Path,
        stated_title: Option<&str>,
        problem_name: &str,
        name_picture: NamePicture,
    ) -> Result<Self> {
        let (text, markup) = Markup::decode(&files::read(path, MAX_PAGE_BYTES)?, path)?;
        let html = match markup {
            Markup::Latex => None,
            Markup::Html => Some(text.clone()),
            Markup::Markdown => Some(html::of_markdown(&text)),
            Markup::Text => Some(html_of_text(&text)),
        };
        let (own_title, body) = match &html {
            Some(html) => LatexWriter::convert(html, markup, stated_title, name_picture)?,
            None => own_latex(&text, name_picture)?,
        };
        let title = stated_title.or(own_title.as_deref()).unwrap_or(problem_name);
        let title = title.replace(char::is_control, " ").split_whitespace().collect::<Vec<_>>().join(" ");
        let mut latex = format!("%% plainproblemname: {title}\n");
        if !(title.is_ascii() && body.is_ascii()) {
            latex += &font_fallback();
        }
        if !body.contains("\\problemname") {
            writeln!(latex, "\\problemname{{{}}}\n", escaped(&title))?;
        }
        writeln!(latex, "{}", body.trim())?;
        // A comment may be a setter's note, which contestants must not get.
        let html = html.map(|html| {
            format!(
                "<!DOCTYPE html>\n<meta charset=\"utf-8\">\n{}",
                regex(r"(?s)<!--.*?-->").replace_all(&html, "")
            )
        });
        Ok(Self { title, latex, html })
    }
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is fixed")
}

fn font_fallback() -> String {
    let chosen = FALLBACK_FONTS.iter().rev().fold(String::new(), |others, font| {
        format!("\\IfFontExistsTF{{{font}}}{{\\usefallback{{{font}}}}}{{{others}}}")
    });
    format!(
        r##"\ifplastex\else
\def\usefallback#1{{\directlua{{luaotfload.add_fallback("statement", {{"#1:mode=node;"}})}}%
  \setmainfont{{Latin Modern Roman}}[RawFeature={{fallback=statement}}]%
  \setsansfont{{Latin Modern Sans}}[RawFeature={{fallback=statement}}]%
  \setmonofont{{Latin Modern Mono}}[RawFeature={{fallback=statement}}]}}
{chosen}
\fi
"##
    )
}

/// Its title, and its text with the pictures renamed.
fn own_latex(text: &str, name_picture: NamePicture) -> Result<(Option<String>, String)> {
    let comment_or = |pattern: &str| regex(&format!(r"\\\\|\\%|%.*|{pattern}"));
    let foreign = comment_or(r"(\\(?:documentclass|usepackage|input|include)\b|\\begin\{problem\})");
    if let Some(command) = foreign.captures_iter(text).find_map(|found| found.get(1)) {
        bail!("it has {}, and a package takes only the body of a document, in one file", command.as_str());
    }
    let picture =
        comment_or(r"(\\includegraphics\s*(?:\[[^\]]*\])?|\\illustration\s*\{[^}]*\})\s*\{([^}]*)\}");
    let body = picture.replace_all(text, |found: &Captures| match found.get(1) {
        Some(command) => format!("{}{{{}}}", command.as_str(), name_picture(&found[2])),
        None => found[0].to_owned(),
    });
    let title = regex(r"%% *plainproblemname:(.*)").captures(text);
    let title = title.or_else(|| regex(r"\\problemname\{(.*)\}").captures(text));
    Ok((
        title.map(|found| regex(r"\\([#$%&_{}])").replace_all(&found[1], "$1").into_owned()),
        body.into_owned(),
    ))
}

fn html_of_text(text: &str) -> String {
    let mut html = String::from("<p>");
    for line in text.lines() {
        let shown = line.replace('&', "&amp;").replace('<', "&lt;");
        html += &match line.trim() {
            "" => "\n<p>".to_owned(),
            _ if heading(line).is_some() => format!("</p>\n<h2>{shown}</h2>\n<p>"),
            _ if html.ends_with("<p>") => shown,
            _ => format!("<br>\n{shown}"),
        };
    }
    html
}

fn escaped(text: &str) -> String {
    let mut latex = String::new();
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', letter]),
            '\\' => latex += "\\textbackslash{}",
            '^' => latex += "\\textasciicircum{}",
            '~' => latex += "\\textasciitilde{}",
            '`' => latex += "{`}",
            '"' => latex += "\\textquotedbl{}",
            '\u{a0}' => latex.push('~'),
            _ if letter.is_control() => latex.push(' '),
            // Two of these would be joined into one sign.
            '-' | '<' | '>' | ',' | '\'' if letters.peek() == Some(&letter) => {
                latex.extend([letter, '{', '}']);
            }
            _ => latex.push(letter),
        }
    }
    latex
}

/// A formula of a web page may have what LaTeX takes for something else, or has no sign for in its math fonts.
fn formula(source: &str, is_displayed: bool) -> String {
    let tex =
        regex(r"\\[a-zA-Z]+|\\.|[%#]|\s+|[^\x00-\x7f]+").replace_all(source.trim(), |found: &Captures| {
            match &found[0] {
                "\\lt" => "<".to_owned(),
                "\\gt" => ">".to_owned(),
                sign @ ("%" | "#") => format!("\\{sign}"),
                blank if blank.trim().is_empty() => " ".to_owned(),
                other if other.is_ascii() => other.to_owned(),
                letters => format!("\\text{{{letters}}}"),
            }
        });
    match is_displayed {
        _ if tex.is_empty() => String::new(),
        true if regex(r"^\\begin\{(align|equation|gather|eqnarray)\*?\}").is_match(&tex) => tex.into_owned(),
        true => format!("\\[{tex}\\]"),
        false => format!("\\({tex}\\)"),
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Content {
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
struct Element {
    name: String,
    content: Content,
    /// What is in it so far: LaTeX, unless its `content` is gathered.
    text: String,
    /// The cells of a row, or the most that a row of a table has.
    cells: usize,
    /// The number of the next item, in a list that does not start at 1.
    next_item: Option<i64>,
    /// Where a link leads.
    address: Option<String>,
}

struct LatexWriter<'a> {
    /// The first stands for the document.
    open: Vec<Element>,
    stated_title: Option<&'a str>,
    title: Option<String>,
    /// The text of the heading that is open.
    heading: String,
    /// Markdown's parser has marked the formulas, so a dollar sign that is left is one.
    are_formulas_marked: bool,
    name_picture: NamePicture<'a>,
}

impl<'a> LatexWriter<'a> {
    fn convert(
        html: &str,
        markup: Markup,
        stated_title: Option<&'a str>,
        name_picture: NamePicture<'a>,
    ) -> Result<(Option<String>, String)> {
        let mut writer = LatexWriter {
            open: vec![Element::default()],
            stated_title,
            title: None,
            heading: String::new(),
            are_formulas_marked: markup == Markup::Markdown && !html.contains("$$$"),
            name_picture,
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

    fn inner(&mut self) -> &mut Element {
        self.open.last_mut().expect("the document stays open")
    }

    fn enclosing(&mut self, names: &str) -> Option<&mut Element> {
        self.open.iter_mut().rfind(|element| is_among(names, &element.name))
    }

    fn add_text(&mut self, text: &str) {
        self.heading += text;
        let is_between_rows = is_among("table thead tbody tfoot tr", &self.inner().name);
        let has_dollar_formulas = !self.are_formulas_marked;
        let inner = self.inner();
        match inner.content {
            Content::Unseen | Content::Rendering => {}
            _ if is_between_rows && text.trim().is_empty() => {}
            Content::Verbatim | Content::Formula { .. } => inner.text += text,
            Content::Code => {
                inner.text += &escaped(text).replace("  ", " \\ ");
            }
            Content::Prose => {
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
            let is_near = |element: &&Element| !is_among("ul ol dl table", &element.name);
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
            Content::Unseen | Content::Verbatim | Content::Formula { .. } => outside,
            _ if is_tex || name == "var" => {
                Content::Formula { is_displayed: kind.contains("display") || classes == "display" }
            }
            _ if is_copy || is_among(UNSEEN, &name) || style.replace(' ', "").contains("display:none") => {
                Content::Unseen
            }
            _ if name == "pre" => Content::Verbatim,
            _ if name == "math" => Content::Rendering,
            _ if is_among("code tt kbd samp", &name) => Content::Code,
            _ => outside,
        };
        match (&*name, content) {
            (_, Content::Unseen) => {}
            ("br", Content::Verbatim) => self.inner().text.push('\n'),
            ("br", Content::Prose | Content::Code) => self.inner().text += "\\mbox{}\\newline\n",
            ("img", _) => {
                let file = (self.name_picture)(&attribute("src").context("it has a picture without `src`")?);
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
            self.open.push(Element {
                next_item: attribute("start").and_then(|start| start.parse().ok()),
                address: attribute("href").filter(|address| address.contains("://")).map(String::from),
                name,
                content,
                ..Element::default()
            });
        }
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<()> {
        if name == "math" && self.inner().content == Content::Rendering && self.inner().text.is_empty() {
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

    fn latex_of(&mut self, element: Element) -> String {
        let Element { name, content, text, cells, address, .. } = element;
        let outside = self.inner().content;
        match (content, &*name) {
            (Content::Unseen, _) => String::new(),
            (Content::Verbatim | Content::Formula { .. }, _) if content == outside => match (content, &*name)
            {
                (Content::Verbatim, "div") => text + "\n",
                (Content::Formula { .. }, "sup") => format!("^{{{text}}}"),
                (Content::Formula { .. }, "sub") => format!("_{{{text}}}"),
                _ => text,
            },
            (Content::Formula { is_displayed }, _) => formula(&text, is_displayed),
            // A `verbatim` environment could be ended by its own text, and cannot stand in a table.
            (Content::Verbatim, _) => {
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn converted(name: &str, text: &str, title: Option<&str>) -> Result<LatexStatement> {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join(name), text).unwrap();
        LatexStatement::read(&dir.path().join(name), title, "p", &mut |written| format!("new-{written}"))
    }

    #[test]
    fn text_stays_text_and_formulas_stay_formulas() {
        let katex = "<span class=katex><math><mi>n</mi><annotation encoding='application/x-tex'>n_1</annotation>\
                     </math><span class=katex-html>n1</span></span>";
        for (name, text, ending) in [
            (
                "a.txt",
                "Input\n$5 or $6, <b> & $n_1$\r\nx",
                "$5 or \\$6, <b> \\& \\(n_1\\)\\mbox{}\\newline\n x",
            ),
            ("a.md", "\\$a\\$ `$b$` $c \\lt 5%$", "\\$a\\$ {\\ttfamily{}\\$b\\$} \\(c < 5\\%\\)"),
            ("a.html", "<p>$$$a_i$$$ \\[b\\]<script>c</script>", "\\(a_i\\) \\[b\\]"),
            (
                "a.html",
                "<var>a<sub>i</sub></var> <script type=math/tex>b<c</script>",
                "\\(a_{i}\\) \\(b<c\\)",
            ),
            ("a.html", katex, "{p}\n\n\\(n_1\\)"),
            (
                "a.html",
                "<table><tr><td>a<td>b<tr><td>c</table>",
                "a & b \\\\ \\hline\nc \\\\ \\hline\n\\end{tabular}",
            ),
            (
                "a.tex",
                "5\\% \\includegraphics[a]{b} % \\input{c}",
                "5\\% \\includegraphics[a]{new-b} % \\input{c}",
            ),
        ] {
            let latex = converted(name, text, None).unwrap().latex;
            assert!(latex.trim_end().ends_with(ending), "{latex}");
        }
        assert!(converted("a.html", "<math><mi>n</mi></math>", None).is_err());
    }

    #[test]
    fn a_heading_is_left_out_only_if_it_is_the_title() {
        for (name, text, stated, title, is_kept) in [
            ("a.md", "# Story\nx", None, "Story", false),
            ("a.md", "# Story\nx", Some("Sum"), "Sum", true),
            ("a.md", "# Input\nx", None, "p", true),
            ("a.tex", "\\problemname{A \\& B}\nx", None, "A & B", false),
        ] {
            let statement = converted(name, text, stated).unwrap();
            assert_eq!((&*statement.title, statement.latex.contains("\\section")), (title, is_kept));
            assert_eq!(statement.latex.matches("\\problemname").count(), 1);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, ..crate::seeded() })]

        #[test]
        fn any_html_closes_what_it_opens(html in "(</?(p|b|ul|li|table|tr|td|pre|code|h1|sup|br)>|[a{}%&#~\n]){0,30}") {
            let latex = LatexWriter::convert(&html, Markup::Html, None, &mut str::to_owned).unwrap().1;
            let latex = regex(r"\\[^a-z]").replace_all(&latex, "");
            prop_assert_eq!(latex.matches('{').count(), latex.matches('}').count());
            prop_assert_eq!(latex.matches("\\begin").count(), latex.matches("\\end").count());
            prop_assert!(!latex.contains(['%', '#']));
        }
    }
}
