//! Reads the names that people type as words and numbers, without letter case, separators and leading zeros.

use unicode_normalization::UnicodeNormalization;

/// Words that tell one try from another.
pub const VERSION_WORDS: &[&str] = &["v", "ver", "version", "final", "copy", "try", "최종", "수정", "복사본"];

/// macOS writes each Korean syllable as its letters.
pub fn composed(name: &str) -> String {
    name.nfc().collect()
}

pub fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

/// `KimHW_01최종` is `kim`, `hw`, `1` and `최종`.
pub fn name_words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut last = ' ';
    for c in name.nfc() {
        let goes_on = last.is_alphanumeric()
            && (last.is_ascii_digit(), last.is_ascii()) == (c.is_ascii_digit(), c.is_ascii())
            && !(last.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            _ if !c.is_alphanumeric() => {}
            Some(word) if goes_on && word == "0" => *word = c.into(),
            Some(word) if goes_on => word.extend(c.to_lowercase()),
            _ => words.push(c.to_lowercase().collect()),
        }
        last = c;
    }
    words
}

/// The same for `Lee, Ann` and `ann_lee`.
pub fn sorted_words(name: &str) -> Vec<String> {
    let mut words = name_words(name);
    words.sort();
    words
}
