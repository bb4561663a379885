//! TeX to marked text: a whole document, one formula, or prose with formulas in it.

use std::collections::HashMap;

use super::is_among;
use super::outline::TextBlock;
use super::plain::{CLOSE, CODE, FORMULA, OPEN, THIN_SPACE};

/// What commands stand for. In a formula, any other is its own name, as `\min` is.
const SYMBOLS: &[(&str, &str)] = &[
    ("le leq leqslant leqq", "≤"),
    ("ge geq geqslant geqq", "≥"),
    ("ne neq", "≠"),
    ("lt textless", " < "),
    ("gt textgreater", " > "),
    ("times cdot ast", "×"),
    ("div", "/"),
    ("dots ldots cdots vdots ddots dotsc dotsb textellipsis", "…"),
    ("vert lvert rvert mid textbar", "|"),
    ("lbrace", "{"),
    ("rbrace", "}"),
    ("lbrack", "["),
    ("rbrack", "]"),
    ("lfloor", "⌊"),
    ("rfloor", "⌋"),
    ("lceil", "⌈"),
    ("rceil", "⌉"),
    ("in", " ∈ "),
    ("pm", "±"),
    ("sim textasciitilde", "~"),
    ("ell", "l"),
    ("bmod pmod", " mod "),
    ("textbackslash backslash", "\\"),
    ("textquotesingle prime", "'"),
    ("thinspace", "\u{2009}"),
    ("quad qquad enspace space", " "),
    ("left right big Big bigl bigr Bigl Bigr bigg displaystyle textstyle limits nolimits rm it bf sf", ""),
    ("mathrm mathit mathbf mathsf mathcal mathbb boldsymbol operatorname text textrm textit textbf mbox", ""),
];
/// Commands of which so many arguments are not text.
const SKIPPED: &[(&str, usize)] = &[
    ("includegraphics label ref url href vspace hspace color textcolor input include footnote phantom", 1),
    ("caption problemname usepackage documentclass displaysample cline", 1),
    ("exmpfile epigraph setlength multicolumn", 2),
    ("illustration", 3),
];
/// The headings of Polygon's statements.
const HEADINGS: &[(&str, &str)] = &[
    ("InputFile", "Input"),
    ("OutputFile", "Output"),
    ("Example Examples", "Examples"),
    ("Note Notes Explanation Scoring", "Notes"),
    ("Interaction", "Interaction"),
    ("Constraints", "Constraints"),
];
const DELIMITERS: [(&str, &str); 6] =
    [("$$$$$$", "$$$$$$"), ("$$$", "$$$"), ("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]")];
/// Of a macro's text, and of an argument in square brackets.
const LONGEST_ARGUMENT: usize = 80;

fn look_up<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(names, _)| is_among(names, name)).map(|row| row.1)
}

pub fn document(source: &str) -> Vec<TextBlock> {
    let body = source.split_once("\\begin{document}").map_or(source, |(_, body)| body);
    let mut scanner = TexScanner::run(body, TexMode::Document);
    scanner.end_paragraph();
    scanner.blocks
}

pub fn formula(source: &str) -> String {
    format!("{FORMULA}{}", TexScanner::run(source.trim(), TexMode::Formula).text)
}

/// Text that is not TeX, but may hold formulas, with or without their delimiters.
pub fn prose(text: &str) -> String {
    let marked = |piece| match piece {
        ProsePiece::Text(text) => TexScanner::run(text, TexMode::Prose).text,
        ProsePiece::Formula { tex, .. } => formula(tex),
    };
    pieces(text, true).into_iter().map(marked).collect()
}

pub enum ProsePiece<'a> {
    Text(&'a str),
    Formula { tex: &'a str, is_displayed: bool },
}

/// Sets apart the formulas that have delimiters, which are dollar signs only if it `has_dollar_formulas`.
pub fn pieces(mut rest: &str, has_dollar_formulas: bool) -> Vec<ProsePiece<'_>> {
    let mut pieces = Vec::new();
    let mut delimiters = DELIMITERS.to_vec();
    delimiters.retain(|(open, _)| has_dollar_formulas || !open.starts_with('$'));
    let mut from = 0;
    while let Some(at) = rest[from..].find(['$', '\\']).map(|at| from + at) {
        from = at + 1;
        let Some(index) = delimiters.iter().position(|(open, _)| rest[at..].starts_with(open)) else {
            continue;
        };
        let (open, close) = delimiters[index];
        match rest[at + open.len()..].split_once(close) {
            Some((tex, after)) if open != "$" || is_formula(tex, after) => {
                let is_displayed = matches!(open, "$$$$$$" | "$$" | "\\[");
                pieces.extend([ProsePiece::Text(&rest[..at]), ProsePiece::Formula { tex, is_displayed }]);
                (rest, from) = (after, 0);
            }
            Some(_) => {}
            None => drop(delimiters.remove(index)),
        }
    }
    pieces.push(ProsePiece::Text(rest));
    pieces
}

/// A dollar sign may also be money, or a cell of a grid.
fn is_formula(inside: &str, after: &str) -> bool {
    let has_words = inside.split(' ').any(|word| word.len() > 2 && word.chars().all(char::is_alphabetic));
    let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    let opens_another = inside.ends_with(' ') && after.starts_with(|c: char| c.is_ascii_alphabetic());
    let is_price = is_number(after) || (is_number(inside) && opens_another);
    let is_quoted = inside.starts_with(['\'', '"', '’', '”']);
    inside.contains(['\\', '^', '_']) || !(is_price || is_quoted || has_words && inside.contains(' '))
}

#[derive(Clone, Copy, PartialEq)]
enum TexMode {
    Document,
    Formula,
    /// Only the known symbols, and powers and indices in braces, are TeX.
    Prose,
}

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq)]
enum Braces {
    Group,
    Script,
    Numerator,
    Root,
    Code,
}

struct TexScanner<'a> {
    rest: &'a str,
    mode: TexMode,
    in_formula: bool,
    in_code: bool,
    braces: Vec<Braces>,
    macros: HashMap<&'a str, String>,
    text: String,
    blocks: Vec<TextBlock>,
}

impl<'a> TexScanner<'a> {
    fn run(rest: &'a str, mode: TexMode) -> Self {
        let mut scanner = Self {
            rest,
            mode,
            in_formula: mode == TexMode::Formula,
            in_code: false,
            braces: Vec::new(),
            macros: HashMap::new(),
            text: String::new(),
            blocks: Vec::new(),
        };
        while let Some(c) = scanner.next() {
            scanner.read(c);
        }
        scanner
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, is_taken: impl Fn(char) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(self.rest.find(|c| !is_taken(c)).unwrap_or(self.rest.len()));
        taken
    }

    fn take_through(&mut self, end: &str) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        taken
    }

    fn skip_blanks(&mut self) {
        self.take_while(|c| c == ' ' || c == '\t');
    }

    fn skip_option(&mut self) {
        self.eat("*");
        if self.rest.starts_with('[') && self.rest.bytes().take(LONGEST_ARGUMENT).any(|byte| byte == b']') {
            self.take_through("]");
        }
    }

    /// What the next braces hold, as it is written.
    fn argument(&mut self) -> &'a str {
        self.skip_option();
        let before = self.rest;
        self.skip_blanks();
        self.eat("\n");
        self.skip_blanks();
        if !self.eat("{") {
            self.rest = before;
            return "";
        }
        let (start, mut depth) = (self.rest, 1);
        while let Some(c) = self.next() {
            match c {
                '\\' => drop(self.next()),
                '{' => depth += 1,
                '}' if depth == 1 => return &start[..start.len() - self.rest.len() - 1],
                '}' => depth -= 1,
                _ => {}
            }
        }
        start
    }

    fn read(&mut self, c: char) {
        let is_document = self.mode == TexMode::Document;
        match c {
            '\\' => self.command(),
            '^' | '_' if self.in_formula || self.rest.starts_with('{') => {
                self.text.push(c);
                self.open(Braces::Script);
            }
            '}' if !self.braces.is_empty() => {
                let braces = self.braces.pop();
                self.close(braces.unwrap_or(Braces::Group));
            }
            _ if self.mode == TexMode::Prose => self.text.push(c),
            '{' => self.braces.push(Braces::Group),
            '}' => {}
            '~' => self.text.push(THIN_SPACE),
            '&' => self.text += if self.in_formula { " " } else { "; " },
            '*' if self.in_formula && !self.in_code => self.text.push('×'),
            '<' | '>' if self.in_formula && !self.in_code && !self.rest.starts_with('=') => {
                self.text.extend([' ', c, ' '])
            }
            '$' => {
                self.eat("$");
                self.in_formula = !self.in_formula || !is_document;
            }
            '%' if is_document => {
                self.take_while(|c| c != '\n');
                if !self.is_at_empty_line() {
                    self.eat("\n");
                }
            }
            '\n' if is_document && self.rest.trim_start_matches([' ', '\t']).starts_with('\n') => {
                self.in_formula = false;
                self.end_paragraph();
            }
            '\n' => self.text.push(' '),
            '`' if self.eat("`") => self.text.push('"'),
            '`' => self.text.push('\''),
            _ if self.in_formula || self.in_code => self.text.push(c),
            '\'' if self.eat("'") => self.text.push('"'),
            '<' if self.eat("<") => self.text.push('"'),
            '>' if self.eat(">") => self.text.push('"'),
            '-' if self.eat("--") => self.text.push('—'),
            '-' if self.eat("-") => self.text.push('-'),
            _ => self.text.push(c),
        }
    }

    fn is_at_empty_line(&self) -> bool {
        self.rest
            .strip_prefix('\n')
            .is_some_and(|rest| rest.trim_start_matches([' ', '\t']).starts_with('\n'))
    }

    /// Begins an argument, which without braces is one number, letter or command.
    fn open(&mut self, braces: Braces) {
        match braces {
            Braces::Code => self.text.push(CODE),
            Braces::Root => self.text.push('('),
            _ => self.text.push(OPEN),
        }
        self.in_code |= braces == Braces::Code;
        self.skip_blanks();
        if self.eat("{") {
            return self.braces.push(braces);
        }
        let first = self.next();
        let more = match first {
            Some('\\') => self.take_while(|c| c.is_ascii_alphabetic()),
            Some('0'..='9' | '-') if braces == Braces::Script => self.take_while(|c| c.is_ascii_digit()),
            _ => "",
        };
        self.text.extend(first.filter(|&c| c != '\\'));
        self.text += self.macros.get(more).map(String::as_str).or(look_up(SYMBOLS, more)).unwrap_or(more);
        self.close(braces);
    }

    fn close(&mut self, braces: Braces) {
        match braces {
            Braces::Group => {}
            Braces::Script => self.text.push(CLOSE),
            Braces::Root => self.text.push(')'),
            Braces::Numerator => {
                self.text.extend([CLOSE, '/']);
                self.open(Braces::Script);
            }
            Braces::Code if std::mem::take(&mut self.in_code) => self.text.push(CODE),
            Braces::Code => {}
        }
    }

    fn command(&mut self) {
        let name = self.take_while(|c| c.is_ascii_alphabetic());
        if name.is_empty() {
            return self.escape();
        } else if let Some(text) = self.macros.get(name).map(String::as_str).or(look_up(SYMBOLS, name)) {
            self.text += text;
            // `\rm x` and `\left (` begin at their next character.
            if text.is_empty() {
                self.skip_blanks();
            }
            return;
        }
        let skipped = look_up(SKIPPED, name).unwrap_or(0);
        match name {
            _ if self.mode == TexMode::Prose => self.text.extend(["\\", name]),
            "not" => {
                self.skip_blanks();
                let is_unequal = self.eat("=") || self.eat("{=}");
                self.text += if is_unequal { "≠" } else { " not " };
            }
            "frac" | "dfrac" | "tfrac" => {
                self.text.extend(self.text.ends_with(char::is_alphanumeric).then_some(' '));
                self.open(Braces::Numerator);
            }
            "sqrt" => {
                self.text += " sqrt";
                self.open(Braces::Root);
            }
            "texttt" | "mathtt" | "t" | "tt" | "ttfamily" if self.in_code => {}
            "texttt" | "mathtt" | "t" => self.open(Braces::Code),
            "tt" | "ttfamily" => {
                if let Some(braces @ Braces::Group) = self.braces.last_mut() {
                    (*braces, self.in_code) = (Braces::Code, true);
                    self.text.push(CODE);
                }
            }
            "verb" => {
                let end = self.next().map(String::from).unwrap_or_default();
                let code = self.take_through(&end);
                self.text += &format!("{CODE}{code}{CODE}");
            }
            "begin" => self.begin(),
            "end" => {
                if is_displayed(self.argument()) {
                    self.in_formula = self.mode == TexMode::Formula;
                } else if !self.in_formula {
                    self.end_paragraph();
                }
            }
            _ if skipped > 0 => (0..skipped).for_each(|_| _ = self.argument()),
            _ if self.in_formula => {
                self.text.extend(self.text.ends_with(char::is_alphanumeric).then_some(' '));
                self.text += name;
                self.text.extend(self.rest.starts_with(char::is_alphanumeric).then_some(' '));
            }
            _ => self.structure(name),
        }
    }

    /// A backslash and a character that is no letter.
    fn escape(&mut self) {
        match self.next() {
            Some(',' | ';' | ':' | ' ') => self.text.push(THIN_SPACE),
            Some(c) if self.mode == TexMode::Prose => self.text.extend(['\\', c]),
            Some('(' | '[') => self.in_formula = true,
            Some(')' | ']') => self.in_formula = self.mode == TexMode::Formula,
            Some('\\') => {
                self.skip_option();
                self.end_paragraph();
            }
            Some('!' | '-' | '/' | '\'' | '"' | '`' | '@') | None => {}
            Some(c) => self.text.push(c),
        }
    }

    /// The commands that only a document has.
    fn structure(&mut self, name: &str) {
        match name {
            "item" | "par" | "newline" => {
                self.skip_option();
                self.end_paragraph();
            }
            "section" | "subsection" | "subsubsection" | "paragraph" => {
                let title = formula(self.argument());
                self.push(TextBlock::Title(title));
            }
            "exmp" => {
                for title in ["Sample Input", "Sample Output"] {
                    let data = self.argument();
                    self.push(TextBlock::Title(title.to_owned()));
                    self.push(TextBlock::verbatim(data));
                }
            }
            "newcommand" | "renewcommand" | "providecommand" | "def" => {
                let name =
                    if self.eat("\\") { self.take_while(char::is_alphabetic) } else { self.argument() };
                let text = self.argument();
                if text.len() <= LONGEST_ARGUMENT && !text.contains('#') {
                    self.macros.insert(name.trim_start_matches('\\'), formula(text));
                }
            }
            _ => look_up(HEADINGS, name)
                .into_iter()
                .for_each(|title| self.push(TextBlock::Title(title.into()))),
        }
    }

    fn begin(&mut self) {
        let name = self.argument();
        let end = format!("\\end{{{name}}}");
        if is_displayed(name) {
            self.in_formula = true;
        } else if !self.in_formula {
            self.end_paragraph();
        }
        self.skip_option();
        match name.trim_end_matches('*') {
            "figure" | "wrapfigure" | "tikzpicture" | "comment" => _ = self.take_through(&end),
            "verbatim" | "lstlisting" | "alltt" => {
                let data = self.take_through(&end);
                self.push(TextBlock::verbatim(data));
            }
            "tabular" | "array" | "minipage" => _ = self.argument(),
            "problem" => {
                let [_, _, _, time, memory] = [(); 5].map(|()| self.argument());
                self.push(TextBlock::Text(format!("Time limit: {time}, memory limit: {memory}")));
            }
            _ => {}
        }
    }

    fn push(&mut self, block: TextBlock) {
        self.end_paragraph();
        self.blocks.push(block);
    }

    fn end_paragraph(&mut self) {
        if self.mode != TexMode::Document {
            self.text += "; ";
        } else if !self.text.trim_start().is_empty() {
            self.in_code = false;
            self.blocks.push(TextBlock::Text(std::mem::take(&mut self.text)));
        } else {
            self.text.clear();
        }
    }
}

fn is_displayed(environment: &str) -> bool {
    ["align", "equation", "eqnarray", "gather", "displaymath"].contains(&environment.trim_end_matches('*'))
}
