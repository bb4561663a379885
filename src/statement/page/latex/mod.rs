//! A statement as the LaTeX of an ICPC package. Markdown and text go by way of HTML.
//!
//! Unlike a `Page`, it keeps everything that a reader would see. Text is escaped, and formulas stay TeX.

mod escape;
mod writer;

use std::fmt::Write;
use std::path::Path;

use anyhow::{Result, bail};
use regex_lite::{Captures, Regex};

use self::escape::escaped;
use self::writer::LatexWriter;
use super::outline::heading;
use super::{Markup, html};
use crate::files;
use crate::limits::MAX_PAGE_BYTES;

/// The format's own fonts have no Hangul, and LaTeX leaves out a letter that its font lacks.
const FALLBACK_FONTS: [&str; 4] = ["NanumGothic", "Noto Sans CJK KR", "Malgun Gothic", "Apple SD Gothic Neo"];

/// A file that a statement names, by the path that it gives.
pub enum NamedByStatement<'a> {
    Picture(&'a str),
    Link(&'a str),
}

/// Returns the file's name in the package, if it goes there.
pub type NameFile<'a> = &'a mut dyn FnMut(NamedByStatement) -> Option<String>;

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
        name_file: NameFile,
    ) -> Result<Self> {
        let (text, markup) = Markup::decode(&files::read(path, MAX_PAGE_BYTES)?, path)?;
        let html = match markup {
            Markup::Latex => None,
            Markup::Html => Some(text.clone()),
            Markup::Markdown => Some(html::of_markdown(&text)),
            Markup::Text => Some(html_of_text(&text)),
        };
        let (own_title, body) = match &html {
            Some(html) => LatexWriter::convert(html, markup, stated_title, name_file)?,
            None => own_latex(&text, name_file)?,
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
fn own_latex(text: &str, name_file: NameFile) -> Result<(Option<String>, String)> {
    let comment_or = |pattern: &str| regex(&format!(r"\\\\|\\%|%.*|{pattern}"));
    let foreign = comment_or(r"(\\(?:documentclass|usepackage|input|include)\b|\\begin\{problem\})");
    if let Some(command) = foreign.captures_iter(text).find_map(|found| found.get(1)) {
        bail!("it has {}, and a package takes only the body of a document, in one file", command.as_str());
    }
    let picture =
        comment_or(r"(\\includegraphics\s*(?:\[[^\]]*\])?|\\illustration\s*\{[^}]*\})\s*\{([^}]*)\}");
    let body = picture.replace_all(text, |found: &Captures| match found.get(1) {
        Some(command) => format!(
            "{}{{{}}}",
            command.as_str(),
            name_file(NamedByStatement::Picture(&found[2])).unwrap_or_default()
        ),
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn converted(name: &str, text: &str, title: Option<&str>) -> Result<LatexStatement> {
        let dir = tempfile::tempdir().unwrap();
        std::fs::write(dir.path().join(name), text).unwrap();
        LatexStatement::read(&dir.path().join(name), title, "p", &mut |named| match named {
            NamedByStatement::Picture(written) => Some(format!("new-{written}")),
            NamedByStatement::Link(_) => None,
        })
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
            let latex = LatexWriter::convert(&html, Markup::Html, None, &mut |_| None).unwrap().1;
            let latex = regex(r"\\[^a-z]").replace_all(&latex, "");
            prop_assert_eq!(latex.matches('{').count(), latex.matches('}').count());
            prop_assert_eq!(latex.matches("\\begin").count(), latex.matches("\\end").count());
            prop_assert!(!latex.contains(['%', '#']));
        }
    }
}
