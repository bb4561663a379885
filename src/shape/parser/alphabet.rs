//! Turns the text of an alphabet into its letters.

use std::collections::HashSet;

const MAX_ALPHABET: usize = 1 << 16;

/// The letters in the order written, each once.
pub fn expand_alphabet(text: &str) -> Result<Vec<char>, String> {
    let written: Vec<char> = text.chars().collect();
    let mut rest = written.as_slice();
    let mut letters = Vec::new();
    loop {
        rest = match rest {
            [first, '-', last, ..] if first > last => {
                return Err(format!(
                    "the range {}-{} runs backwards; for a plain `-`, put it first or last",
                    first.escape_debug(),
                    last.escape_debug()
                ));
            }
            [first, '-', last, rest @ ..] => {
                letters.extend(*first..=*last);
                rest
            }
            [letter, rest @ ..] => {
                letters.push(*letter);
                rest
            }
            [] if letters.is_empty() => return Err("the alphabet is empty".to_owned()),
            [] => break,
        };
        if letters.len() > MAX_ALPHABET {
            return Err(format!("an alphabet has at most {MAX_ALPHABET} letters"));
        }
    }
    let mut seen = HashSet::new();
    letters.retain(|letter| seen.insert(*letter));
    Ok(letters)
}
