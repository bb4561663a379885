//! Text and formulas from elsewhere, as LaTeX that shows the same.

use regex_lite::Captures;

use super::regex;

pub fn escaped(text: &str) -> String {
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
pub fn formula(source: &str, is_displayed: bool) -> String {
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
