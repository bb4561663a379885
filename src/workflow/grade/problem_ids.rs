//! Finds the ids of problems in the names that students give their files and folders.
//!
//! A name is read as words and numbers, without letter case, separators and leading zeros. So `hw1` is in
//! `2023_kim_HW_01최종`, and is not in `hw10` or `show1`.

use std::collections::BTreeSet;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::problem::ProblemFolder;

/// A number after one of these counts the student's tries, and not the problems.
const VERSION_WORDS: &[&str] = &["v", "ver", "version", "final", "copy", "try", "최종", "수정", "복사본"];
/// A shorter number is too common to be taken for an id that nobody has stated.
const DIGITS_OF_LONG_ID: usize = 3;

/// The problem that a name speaks of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NamedProblem {
    /// By its position among those that are graded.
    Graded(usize),
    /// One of the workspace's that is not graded now.
    Other(String),
    /// It is written like an id, but with another number, as `hw4` is beside `hw1`.
    Unknown(String),
}

struct KnownId {
    problem: NamedProblem,
    /// The last part of the id, and the number that begins that if a title follows.
    spellings: Vec<Vec<String>>,
    /// The folders that the problem lies in.
    parent: Vec<String>,
    name: String,
}

pub struct ProblemIds {
    known: Vec<KnownId>,
    pub graded: usize,
}

fn is_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit())
}

pub fn words(name: &str) -> Vec<String> {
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

/// `two_sum` is `TwoSum` and `twosum`, but `1_2` is not `12`.
fn joined(words: &[String]) -> String {
    words.iter().map(|word| if is_number(word) { format!("{word}.") } else { word.clone() }).collect()
}

/// Where `words` spell `id`.
fn places(words: &[String], id: &[String]) -> Vec<Range<usize>> {
    let id = joined(id);
    let ranges = (0..words.len()).flat_map(|start| (start + 1..=words.len()).map(move |end| start..end));
    let is_version = |start: usize| start > 0 && VERSION_WORDS.contains(&words[start - 1].as_str());
    let may_start = |start: usize| id.starts_with(&words[start]) && !(is_number(&id) && is_version(start));
    ranges.filter(|range| may_start(range.start) && joined(&words[range.clone()]) == id).collect()
}

/// A browser numbers a second download as `hw1 (2)`.
fn without_copy_number(name: &str) -> &str {
    let parts = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    parts.filter(|(_, number)| number.len() <= 2 && is_number(number)).map_or(name, |(first, _)| first)
}

impl KnownId {
    fn new(folder: &ProblemFolder, problem: NamedProblem) -> Self {
        let name: String = folder.name().nfc().collect::<String>().to_lowercase();
        let whole = words(&name);
        let is_titled = name.contains(' ') && whole.first().is_some_and(|first| is_number(first));
        let number = is_titled.then(|| whole[..1].to_vec());
        let parent = words(folder.id.rsplit_once('/').map_or("", |(parent, _)| parent));
        Self { problem, spellings: [whole].into_iter().chain(number).collect(), parent, name }
    }

    /// What in `words` is this id but for its numbers.
    fn lookalike_in(&self, words: &[String]) -> Option<String> {
        let id = self.spellings.last().filter(|id| id.iter().any(|word| is_number(word)))?;
        let is_bare = id.len() == 1;
        if is_bare && id[0].len() < DIGITS_OF_LONG_ID && words.len() > 1 {
            return None;
        }
        let is_alike = |(own, word): (&String, &String)| {
            own == word || (is_number(own) && is_number(word) && (!is_bare || own.len() == word.len()))
        };
        words.windows(id.len()).find(|run| id.iter().zip(*run).all(is_alike)).map(<[String]>::concat)
    }
}

impl ProblemIds {
    /// Of the `others`, only those count that lie beside a graded problem or have the name of one.
    pub fn new(graded: &[ProblemFolder], others: &[ProblemFolder]) -> Self {
        let known =
            graded.iter().enumerate().map(|(at, folder)| KnownId::new(folder, NamedProblem::Graded(at)));
        let is_near = |other: &&ProblemFolder| {
            graded.iter().all(|own| own.dir != other.dir)
                && graded
                    .iter()
                    .any(|own| own.dir.parent() == other.dir.parent() || own.name() == other.name())
        };
        let near =
            others.iter().filter(is_near).map(|it| KnownId::new(it, NamedProblem::Other(it.id.clone())));
        Self { known: known.chain(near).collect(), graded: graded.len() }
    }

    /// The problems in one `name` of `path`. The rest of that tells `week1/a` from `week2/a`.
    pub fn named_by(&self, name: &str, path: &str) -> BTreeSet<NamedProblem> {
        let own = words(without_copy_number(name));
        let mut found: Vec<(&KnownId, Range<usize>)> = Vec::new();
        for known in &self.known {
            found.extend(known.spellings.iter().flat_map(|id| places(&own, id)).map(|place| (known, place)));
        }
        if found.is_empty() {
            let lookalikes = self.known[..self.graded].iter().filter_map(|known| known.lookalike_in(&own));
            return lookalikes.map(NamedProblem::Unknown).collect();
        }
        let path = words(path);
        let rank = |known: &KnownId, place: &Range<usize>| {
            let is_graded = matches!(known.problem, NamedProblem::Graded(_));
            (place.len(), !places(&path, &known.parent).is_empty(), is_graded)
        };
        // `hw1_bonus` holds `hw1`, and means only itself.
        let is_beaten = |(known, place): &(&KnownId, Range<usize>)| {
            let mut around = found.iter().filter(|(_, it)| it.start <= place.start && place.end <= it.end);
            around.any(|(other, its_place)| rank(other, its_place) > rank(known, place))
        };
        found.iter().filter(|it| !is_beaten(it)).map(|(known, _)| known.problem.clone()).collect()
    }

    /// Whether `name` is an id and no more.
    pub fn is_id(&self, name: &str) -> bool {
        let name = joined(&words(name));
        self.known.iter().flat_map(|known| &known.spellings).any(|id| joined(id) == name)
    }

    /// Whether `name` ends in an id that has a hyphen, just as that is written.
    pub fn ends_in_hyphened_id(&self, name: &str) -> bool {
        self.known.iter().any(|known| known.name.contains('-') && name.to_lowercase().ends_with(&known.name))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// An id that starts with `-` is not graded. Unknown ones come back with a `?`.
    fn named(ids: &[&str], path: &str) -> String {
        let folders = |is_graded: bool| -> Vec<_> {
            let ids =
                ids.iter().filter(|id| id.starts_with('-') != is_graded).map(|id| id.trim_start_matches('-'));
            ids.map(|id| ProblemFolder { id: id.into(), dir: format!("problems/{id}").into() }).collect()
        };
        let graded = folders(true);
        let found =
            ProblemIds::new(&graded, &folders(false)).named_by(path.rsplit('/').next().unwrap(), path);
        let shown = found.into_iter().map(|problem| match problem {
            NamedProblem::Graded(at) => graded[at].id.clone(),
            NamedProblem::Other(id) => format!("-{id}"),
            NamedProblem::Unknown(id) => format!("{id}?"),
        });
        shown.collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_name_speaks_of_the_ids_that_it_has_as_whole_words() {
        let homework = ["hw1", "hw2", "-hw3", "hw1_bonus", "two-sum", "과제1", "1039. Swap"];
        let table: &[(&[&str], &str, &str)] = &[
            (&homework, "20231234_kim_hw1", "hw1"),
            (&homework, "HW_01최종 (2)", "hw1"),
            (&homework, "KimHw2", "hw2"),
            (&homework, "hw1_2", "hw1"),
            (&homework, "hw1_hw2", "hw1 hw2"),
            (&homework, "hw1-Bonus", "hw1_bonus"),
            (&homework, "hw3", "-hw3"),
            (&homework, "hw10", "hw10?"),
            (&homework, "show1", ""),
            (&homework, "TwoSum", "two-sum"),
            (&homework, "twosum", "two-sum"),
            (&homework, "\u{1100}\u{116a}\u{110c}\u{1166}1", "과제1"),
            (&homework, "p1039", "1039. Swap"),
            (&homework, "p1040", "1040?"),
            (&["1", "2", "12"], "q2_v1", "2"),
            (&["1", "2", "12"], "main (2)", ""),
            (&["1", "2", "12"], "1_2", "1 2"),
            (&["1"], "3", "3?"),
            (&["1"], "main3", ""),
            (&["a", "b"], "main", ""),
            (&["week1/a", "week2/a"], "a", "week1/a week2/a"),
            (&["week1/a", "week2/a"], "Week2/a", "week2/a"),
            (&["week1/a", "-week2/a", "-week2/b"], "a_b", "week1/a"),
            (&["week1/a", "-week2/a"], "week2_a", "-week2/a"),
        ];
        for (ids, path, expected) in table {
            assert_eq!(named(ids, path), *expected, "{path}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn an_id_is_found_among_any_other_words(before in "[^hH/]{0,8}", after in "[^hH/]{0,8}", number in 1..=12_u8) {
            let found = named(&["hw1", "hw2", "hw12"], &format!("{before}_hw{number}_{after}"));
            let mark = if [1, 2, 12].contains(&number) { "" } else { "?" };
            prop_assert_eq!(found, format!("hw{number}{mark}"));
        }
    }
}
