//! The run of standard includes, macros and pragmas that a source begins with.

use crate::lang::search::regex;

/// Longer runs are cut here, as each include is a place at which a header may exist.
const MOST_DIRECTIVES: usize = 200;
/// The text is passed to another process as an argument.
const MOST_BYTES: usize = 16 * 1024;

/// Any other header, such as one that the user put among the system's, may be edited at any time.
const STANDARD_C_HEADERS: &str = "assert complex ctype errno fcntl fenv float immintrin inttypes limits locale \
    malloc math memory setjmp signal stdarg stdbool stddef stdint stdio stdlib string strings time unistd wchar \
    wctype x86intrin emmintrin nmmintrin smmintrin xmmintrin";
const STANDARD_FOLDERS: &[&str] = &["bits", "ext", "sys", "tr1", "tr2"];
/// These would mean something else in another file.
const PLACE_DEPENDENT: &[&str] =
    &["__LINE__", "__FILE", "__BASE_FILE__", "__COUNTER__", "__INCLUDE_LEVEL__", "__has_include", "_Pragma"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DirectiveKind {
    Include,
    /// `#pragma GCC optimize` or `#pragma GCC target`.
    CodeOptions,
    If,
    EndIf,
    Other,
}

#[derive(Debug)]
pub struct Directive {
    pub kind: DirectiveKind,
    /// On one line, without comments.
    pub text: String,
    pub first_line: usize,
    pub last_line: usize,
}

/// The leading directives of `code`, which has no comments, as far as they can be moved to another file.
/// `is_own` tells whether a header of that name is one of the program's files.
pub fn directives(code: &str, is_own: &dyn Fn(&str) -> bool) -> Vec<Directive> {
    let mut directives = Vec::new();
    let mut bytes = 0;
    let mut lines = code.lines().zip(1..);
    while let Some((line, first_line)) = lines.next() {
        let mut text = line.trim_start().to_owned();
        let mut last_line = first_line;
        while text.ends_with('\\') {
            let Some((next, number)) = lines.next() else { return directives };
            text.pop();
            text += next;
            last_line = number;
        }
        if text.trim().is_empty() {
            continue;
        }
        bytes += text.len();
        let fits = directives.len() < MOST_DIRECTIVES && bytes <= MOST_BYTES;
        let Some((kind, text)) = movable(text.trim(), is_own).filter(|_| fits) else { break };
        directives.push(Directive { kind, text, first_line, last_line });
    }
    directives
}

/// How many of the directives make each run that can stand alone: one that has just included a header,
/// and is outside any `#if`. The longest comes first.
pub fn whole_runs(directives: &[Directive]) -> Vec<usize> {
    let mut lengths = Vec::new();
    let mut depth = 0usize;
    let mut has_new_header = false;
    for (index, directive) in directives.iter().enumerate() {
        match directive.kind {
            DirectiveKind::Include => has_new_header = true,
            DirectiveKind::If => depth += 1,
            DirectiveKind::EndIf if depth == 0 => break,
            DirectiveKind::EndIf => depth -= 1,
            DirectiveKind::CodeOptions | DirectiveKind::Other => {}
        }
        if depth == 0 && has_new_header {
            lengths.push(index + 1);
            has_new_header = false;
        }
    }
    lengths.reverse();
    lengths
}

/// The kind of a directive that means the same in another file, and its usual spelling.
fn movable(line: &str, is_own: &dyn Fn(&str) -> bool) -> Option<(DirectiveKind, String)> {
    let directive = line.strip_prefix('#')?.trim_start();
    let name_length = directive.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let (name, rest) = directive.split_at(name_length.unwrap_or(directive.len()));
    let rest = rest.trim_start();
    // A raw string may go on past the line, and trigraphs and a stray backslash may join two lines.
    let may_go_on = rest.contains("R\"") || rest.contains("??") || rest.ends_with('\\');
    if may_go_on || !line.is_ascii() || PLACE_DEPENDENT.iter().any(|word| rest.contains(word)) {
        return None;
    }
    let kind = match name {
        "include" => {
            let header = regex!(r#"^(?:<([\w+./]+)>|"([\w+./]+)")$"#).captures(rest)?;
            let header = header.get(1).or(header.get(2))?.as_str();
            (is_standard(header) && !is_own(header)).then_some(DirectiveKind::Include)?
        }
        "pragma" if regex!(r#"^GCC\s+(optimize|target)[\s(]*("[^"]*"[\s,]*|\d)+[\s);]*$"#).is_match(rest) => {
            DirectiveKind::CodeOptions
        }
        // GCC ignores those of Microsoft's compiler, and one common misspelling.
        "pragma" if regex!(r"^(comment|warning|GCC\s+optimization)\b").is_match(rest) => DirectiveKind::Other,
        "if" | "ifdef" | "ifndef" => DirectiveKind::If,
        "endif" => DirectiveKind::EndIf,
        "define" | "undef" | "elif" | "else" => DirectiveKind::Other,
        _ => return None,
    };
    Some((kind, format!("#{name} {rest}")))
}

fn is_standard(header: &str) -> bool {
    match header.split_once('/') {
        Some((folder, rest)) => STANDARD_FOLDERS.contains(&folder) && !rest.contains(".."),
        None => match header.strip_suffix(".h") {
            Some(stem) => STANDARD_C_HEADERS.split(' ').any(|name| name == stem),
            None => !header.contains('.'),
        },
    }
}
