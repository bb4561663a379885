//! Reads a path as a role and a case's name.

use std::path::Path;

use crate::files;

const CONTAINERS: &[&str] =
    &["test", "tests", "cases", "testcase", "testcases", "test_cases", "data", "testdata"];
const SAMPLE_WORDS: &[&str] = &["sample", "example", "dummy", "예제"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Input,
    Answer,
}

#[derive(Debug, PartialEq)]
pub struct Reading {
    pub role: Option<Role>,
    pub name: String,
    /// Whether it is a case even without a partner.
    pub sure: bool,
}

fn marker(word: &str) -> Option<Role> {
    match word.to_lowercase().as_str() {
        "in" | "inp" | "input" | "inputs" | "입력" => Some(Role::Input),
        "out" | "ou" | "output" | "outputs" | "ans" | "answer" | "answers" | "expected" | "출력" | "정답" => {
            Some(Role::Answer)
        }
        _ => None,
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, '.' | '_' | '-' | ' ')
}

/// Each run of letters, with its offset. `sampleInput`, `testoutput` and `예제입력` are two words each.
fn words(name: &str) -> std::vec::IntoIter<(usize, &str)> {
    let mut words: Vec<(usize, &str)> = Vec::new();
    let mut previous = ' ';
    for (offset, c) in name.char_indices() {
        let is_new = !previous.is_alphabetic()
            || (previous.is_lowercase() && c.is_uppercase())
            || ["input", "output", "입력", "출력"].iter().any(|word| name[offset..].starts_with(word));
        previous = c;
        match words.last_mut() {
            _ if !c.is_alphabetic() => {}
            Some((start, word)) if !is_new => *word = &name[*start..offset + c.len_utf8()],
            _ => words.push((offset, &name[offset..offset + c.len_utf8()])),
        }
    }
    words.into_iter()
}

/// What is left of a name without its markers, letter case, separators and leading zeros.
pub fn outline(name: &str) -> String {
    let letters = words(name).filter(|(_, word)| marker(word).is_none());
    let digits = name.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty());
    let digits =
        digits.map(|number| (number.as_ptr().addr() - name.as_ptr().addr(), number.trim_start_matches('0')));
    let mut parts: Vec<_> = letters.chain(digits).collect();
    parts.sort();
    parts.iter().map(|(_, part)| part.to_lowercase() + " ").collect()
}

/// `name` without the word at `start` and one separator beside it.
fn without(name: &str, start: usize, word: &str) -> String {
    let (before, after) = (&name[..start], &name[start + word.len()..]);
    if before.is_empty() {
        after.trim_start_matches(is_separator).to_owned()
    } else if after.is_empty() || after.starts_with(is_separator) {
        format!("{}{after}", before.strip_suffix(is_separator).unwrap_or(before))
    } else {
        format!("{before}{after}")
    }
}

/// The marker that ends a folder's name, as in `in` and `test_out`, and the rest of the name.
fn folder_marker(folder: &str) -> Option<(Role, String)> {
    let (start, word) =
        words(folder).next_back().filter(|(start, word)| start + word.len() == folder.len())?;
    let rest = without(folder, start, word);
    let is_plain = rest.is_empty() || is_container(&rest) || is_sample(&rest) || marker(&rest).is_some();
    Some((marker(word).filter(|_| is_plain)?, if marker(&rest).is_some() { String::new() } else { rest }))
}

pub fn is_container(folder: &str) -> bool {
    CONTAINERS.iter().any(|known| known.eq_ignore_ascii_case(folder))
}

pub fn is_sample(name: &str) -> bool {
    words(name)
        .any(|(_, word)| SAMPLE_WORDS.iter().any(|known| word.to_lowercase().trim_end_matches('s') == *known))
}

/// Whether a folder of this name holds the cases of the folder above it.
pub fn is_case_folder(name: &str) -> bool {
    let lower = name.to_lowercase();
    is_container(name)
        || folder_marker(name).is_some()
        || lower == "secret"
        || SAMPLE_WORDS.contains(&lower.trim_end_matches('s'))
}

/// `None` for what cannot be a case's file.
pub fn read_path(path: &str) -> Option<Reading> {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let mut folder_role = None;
    let mut parts = Vec::new();
    for folder in folders.split('/') {
        let marked = folder_marker(folder);
        folder_role = marked.as_ref().map(|(role, _)| *role).or(folder_role);
        parts.push(marked.map_or(folder.to_owned(), |(_, rest)| rest));
    }
    let is_text =
        file.len() > 4 && file.get(file.len() - 4..).is_some_and(|end| end.eq_ignore_ascii_case(".txt"));
    let file = if is_text { &file[..file.len() - 4] } else { file };
    let (role, name, sure) = read_file_name(file, is_text, folder_role)?;
    parts.push(name);
    parts.retain(|part| !part.is_empty());
    Some(Reading { role, name: parts.join("/"), sure })
}

fn read_file_name(
    file: &str,
    is_text: bool,
    folder_role: Option<Role>,
) -> Option<(Option<Role>, String, bool)> {
    let (stem, extension) = file.rsplit_once('.').unwrap_or((file, ""));
    if let Some(role) = marker(extension) {
        return Some((Some(role), stem.to_owned(), true));
    }
    if matches!(extension, "a" | "sol" | "ok" | "exp") {
        return Some((Some(Role::Answer), stem.to_owned(), false));
    }
    let is_number =
        |text: &str| text.trim_start_matches(is_separator).starts_with(|c: char| c.is_ascii_digit());
    let is_data = is_text
        || extension.is_empty()
        || extension.contains(|c: char| c.is_ascii_digit())
        || extension == "dat";
    if !is_data {
        return None;
    }
    if let ("I" | "O", true) = (stem, is_number(extension)) {
        return Some((
            Some(if stem == "I" { Role::Input } else { Role::Answer }),
            extension.to_owned(),
            true,
        ));
    }
    let marked = words(file).rev().find_map(|(start, word)| Some((marker(word)?, start, word)));
    let numbered = marked.is_some_and(|(_, start, word)| is_number(&file[start + word.len()..]));
    Some(match (folder_role, marked) {
        (Some(role), Some((_, 0, word))) if numbered || word == file => {
            (Some(role), without(file, 0, word), true)
        }
        (Some(role), _) => (Some(role), file.to_owned(), role == Role::Input || is_number(file)),
        (None, Some((role, start, word))) => {
            let mut name = without(file, start, word);
            // `expected_output` is one marker.
            if let Some((start, word)) = words(&name).find(|(_, word)| word.eq_ignore_ascii_case("expected"))
                && role == Role::Answer
            {
                name = without(&name, start, word);
            }
            let sure = numbered || is_number(&name) || (role == Role::Input && name.is_empty());
            (Some(role), name, sure)
        }
        (None, None) => (None, file.to_owned(), false),
    })
}

/// Judges by the end of the path, which is as deep as `out/group/1/x.txt` lies in its problem.
fn role_at(path: &Path) -> Option<Role> {
    if files::extension(path) == "testcases" {
        return Some(Role::Answer);
    }
    let tail: Vec<String> = path.ancestors().take(4).map(files::name).collect();
    read_path(&tail.into_iter().rev().collect::<Vec<_>>().join("/"))?.role
}

pub fn looks_like_case(path: &Path) -> bool {
    role_at(path).is_some()
}

/// Judges by its name and its folders', and by those of the file it links to.
pub fn looks_like_answer(path: &Path) -> bool {
    role_at(path) == Some(Role::Answer) || role_at(&files::real(path)) == Some(Role::Answer)
}
