//! Columns that are not plain integers: decimals, keywords, words and words made of parts.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::super::formula::{Formula, Term, Variable};
use super::super::model::{Bounds, Count, Item, Letters, Scored, Seen};
use super::super::price;
use super::super::table::Token;
use super::fitter::{Cell, Fitter, unstated_count};

const WORD: f64 = 4.0;
const LISTED_LETTER: f64 = 4.0;
const MAX_CHOICES: usize = 12;
const FEWEST_BITS: usize = 6;
const MAX_DECIMALS: usize = 12;
/// Each class of letters, and how many of it must be seen to stand for all of it.
const CLASSES: [(RangeInclusive<char>, usize); 4] =
    [('a'..='z', 6), ('A'..='Z', 9), ('0'..='9', 7), ('가'..='힣', 40)];
const SEPARATORS: [char; 5] = [':', '/', '-', ',', '.'];
/// A letter that is in this many words, once in each, is so by rule.
const WORDS_FOR_ONCE: usize = 4;

impl Fitter<'_> {
    pub(super) fn text(&self, cells: &[Cell<&str>], scope: &[Variable]) -> Option<Scored<Item>> {
        if let Some(real) = real(cells) {
            return Some(real);
        }
        let lengths = lengths(cells);
        let unstated = unstated_count(lengths.iter().map(|cell| cell.0));
        let longest = lengths.iter().map(|cell| cell.0).max()?;
        let stated = self.stated_count(&lengths, scope).filter(|_| longest > 1);
        let is_stated = stated.is_some();
        let length = Scored::cheapest(stated.into_iter().chain(unstated))?;
        let word = self.word(cells, length)?;
        let choice = choice(cells).filter(|_| !is_stated || longest <= 2);
        let best = Scored::cheapest(choice.into_iter().chain([word]))?;
        if let Item::Word { length: Count::Unstated(_), .. } = best.value
            && let Some(value) = joined(cells).or_else(|| self.with_initial(cells))
        {
            return Some(Scored { value, bits: best.bits });
        }
        Some(best)
    }

    /// Words whose first letter is of a kind of its own, such as `Anna`, `e4` or `+ham`.
    fn with_initial(&self, cells: &[Cell<&str>]) -> Option<Item> {
        let kind = |letter: char| (letter.is_lowercase(), letter.is_uppercase(), letter.is_numeric());
        let mut initials = Vec::new();
        let mut rests = Vec::new();
        for (word, place) in cells {
            let (initial, rest) = word.split_at(word.chars().next()?.len_utf8());
            initials.push((initial, *place));
            rests.push((rest, *place));
        }
        let kinds: BTreeSet<_> = initials.iter().flat_map(|cell| cell.0.chars()).map(kind).collect();
        let is_apart = |rest: &str| {
            !rest.is_empty() && rest.chars().all(|letter| letter != ' ' && !kinds.contains(&kind(letter)))
        };
        if !rests.iter().all(|cell| is_apart(cell.0)) {
            return None;
        }
        let word = |cells: &[Cell<&str>]| {
            Some(self.word(cells, unstated_count(lengths(cells).iter().map(|cell| cell.0))?)?.value)
        };
        Some(Item::Joined { separator: String::new(), items: vec![word(&initials)?, word(&rests)?] })
    }

    /// Integers as rows of digits, if the input states their length or they look binary.
    pub(super) fn digits(&self, cells: &[Cell<&str>], scope: &[Variable]) -> Option<Scored<Item>> {
        if cells.iter().all(|cell| cell.0.len() < 3) || cells.iter().any(|cell| cell.0.starts_with('-')) {
            return None;
        }
        let lengths = lengths(cells);
        let is_bits = cells.iter().all(|cell| cell.0.bytes().all(|digit| digit <= b'1'))
            && cells.iter().any(|cell| cell.0.len() >= FEWEST_BITS && cell.0.matches('1').count() > 1);
        let unstated = if is_bits { unstated_count(lengths.iter().map(|cell| cell.0)) } else { None };
        self.word(cells, self.stated_count(&lengths, scope).or(unstated)?)
    }

    fn word(&self, cells: &[Cell<&str>], length: Scored<Count>) -> Option<Scored<Item>> {
        let letters = || cells.iter().flat_map(|cell| cell.0.chars().take(self.width()));
        let mut alphabet = BTreeSet::new();
        letters().for_each(|letter| _ = alphabet.insert(letter));
        let listed = alphabet.len() as f64;
        let total = letters().count() as f64;
        let bits = WORD + length.bits + LISTED_LETTER * listed + total * listed.max(1.0).log2();
        if total >= 4.0
            && cells.iter().all(|cell| is_balanced(cell.0))
            && let Some(pairs) = halved(length.value)
        {
            return Some(Scored { value: Item::Brackets { pairs }, bits });
        }
        let words: Vec<Vec<&str>> = cells.iter().map(|cell| vec![cell.0]).collect();
        for (class, enough) in CLASSES {
            // The first few letters of a class may well be all that the statement allows.
            let seen = alphabet.range(class.clone()).count();
            let is_its_start = class.clone().take(seen).all(|letter| alphabet.contains(&letter));
            if seen >= if is_its_start { 2 * enough } else { enough } {
                alphabet.extend(class);
            }
        }
        let mut letters = Letters { alphabet: alphabet.into_iter().collect(), once: Vec::new() };
        if cells.len() >= WORDS_FOR_ONCE {
            letters.set_apart_once(&words);
        }
        (total > 0.0).then_some(Scored { value: Item::Word { length: length.value, letters }, bits })
    }
}

impl Letters {
    /// Takes out of the alphabet the letters that are exactly once in each group of words.
    pub(super) fn set_apart_once(&mut self, groups: &[Vec<&str>]) {
        const LARGEST_ALPHABET: usize = 10;
        if self.alphabet.len() > LARGEST_ALPHABET {
            return;
        }
        let is_once_in = |letter: char, words: &[&str]| {
            words.iter().flat_map(|word| word.matches(letter)).take(2).count() == 1
        };
        let is_once =
            |letter: &char| !letter.is_ascii_digit() && groups.iter().all(|words| is_once_in(*letter, words));
        let (once, others): (Vec<char>, Vec<char>) = self.alphabet.iter().copied().partition(is_once);
        if !others.is_empty() {
            self.alphabet = others;
            self.once = once;
        }
    }
}

fn lengths<'a>(cells: &[Cell<'a, &str>]) -> Vec<Cell<'a, i64>> {
    cells.iter().map(|(text, place)| (text.chars().count() as i64, *place)).collect()
}

fn is_balanced(text: &str) -> bool {
    let step = |depth: u32, letter| match letter {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => None,
    };
    text.chars().try_fold(0, step) == Some(0)
}

fn halved(length: Count) -> Option<Count> {
    match length {
        Count::Exactly(Formula { term: Term::Times(2, pairs), offset: 0 }) => {
            Some(Count::Exactly(Formula::of(pairs)))
        }
        Count::Exactly(_) => None,
        Count::Unstated(Bounds { seen, .. }) => Some(Count::Unstated(Bounds::as_seen(Seen {
            least: seen.least / 2,
            most: seen.most / 2,
            ..seen
        }))),
    }
}

/// Keywords, which are told from other words by recurring.
fn choice(cells: &[Cell<&str>]) -> Option<Scored<Item>> {
    let mut words: Vec<&str> = Vec::new();
    for (word, _) in cells {
        if !words.contains(word) {
            words.push(word);
        }
        if words.len() > MAX_CHOICES || word.is_empty() || word.contains(' ') {
            return None;
        }
    }
    let letters: usize = words.iter().map(|word| word.chars().count()).sum();
    if 2 * words.len() > cells.len() + 1 && letters > words.len() || cells.len() == 1 {
        return None;
    }
    let bits = WORD
        + LISTED_LETTER * (letters + words.len()) as f64
        + cells.len() as f64 * (words.len() as f64).log2();
    Some(Scored { value: Item::Choice(words.into_iter().map(str::to_owned).collect()), bits })
}

fn real(cells: &[Cell<&str>]) -> Option<Scored<Item>> {
    let parts: Vec<(&str, &str)> =
        cells.iter().map(|cell| cell.0.split_once('.').unwrap_or((cell.0, ""))).collect();
    let digits =
        parts.iter().map(|part| part.1.len()).max().filter(|most| (1..=MAX_DECIMALS).contains(most))?;
    let mut values = Vec::new();
    for (whole, decimals) in parts {
        if (Token::new(whole).integer.is_none() && whole != "-0")
            || !decimals.bytes().all(|b| b.is_ascii_digit())
        {
            return None;
        }
        values.push(format!("{whole}{decimals:0<digits$}").parse().ok()?);
    }
    let seen = Seen::of(values.into_iter())?;
    let choices = seen.most as f64 - seen.least as f64 + 1.0;
    let bits =
        WORD + price::number(seen.least as f64) + price::number(choices) + seen.count as f64 * choices.log2();
    Some(Scored { value: Item::Number { seen, digits: digits as u32 }, bits })
}

/// Numbers with a sign between them, as in a time or a date, or a number too long for an integer.
fn joined(cells: &[Cell<&str>]) -> Option<Item> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    if cells.iter().all(|cell| is_digits(cell.0) && !cell.0.starts_with('0')) {
        let length = unstated_count(cells.iter().map(|cell| cell.0.len() as i64 - 1))?.value;
        let rest =
            Item::Word { length, letters: Letters { alphabet: ('0'..='9').collect(), once: Vec::new() } };
        return Some(Item::Joined { separator: String::new(), items: vec![number(1, 9), rest] });
    }
    let separator = SEPARATORS.into_iter().find(|separator| cells[0].0.contains(*separator))?;
    let rows: Vec<Vec<&str>> = cells.iter().map(|cell| cell.0.split(separator).collect()).collect();
    if rows[0].len() > 4
        || rows.iter().any(|row| row.len() != rows[0].len() || !row.iter().all(|part| is_digits(part)))
    {
        return None;
    }
    let column = |at: usize| part(&rows.iter().map(|row| row[at]).collect());
    let items = (0..rows[0].len()).map(column).collect::<Option<_>>()?;
    Some(Item::Joined { separator: separator.to_string(), items })
}

/// A shape cannot pad a number with zeros, so padded ones are listed.
fn part(texts: &BTreeSet<&str>) -> Option<Item> {
    let values: Option<Vec<i64>> = texts.iter().map(|text| Token::new(text).integer).collect();
    match values {
        Some(values) => Seen::of(values.into_iter()).map(|seen| number(seen.least, seen.most)),
        None if texts.len() <= 2 * MAX_CHOICES => {
            Some(Item::Choice(texts.iter().map(|text| text.to_string()).collect()))
        }
        None => None,
    }
}

fn number(least: i64, most: i64) -> Item {
    Item::Number { seen: Seen { least, most, count: 0 }, digits: 0 }
}
