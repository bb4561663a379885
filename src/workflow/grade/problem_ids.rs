//! Finds the ids of problems in the names that students give their files and folders.
//!
//! `hw1` is in `2023_kim_HW_01최종`, and is not in `hw10` or `show1`.

use std::collections::BTreeSet;
use std::ops::Range;

use super::name_words::{VERSION_WORDS, is_number, name_words};
use crate::problem::ProblemFolder;

/// A letter or a number after one of these is no id. Most are what editors call a new file.
const WORDS_BEFORE_NO_ID: &[&str] =
    &["untitled", "application", "source", "week", "이름없음", "없음", "소스"];
/// Nor is one before a word that starts with one of these: a week, a class, a year, or the language C.
const WORDS_AFTER_NO_ID: &[&str] = &["주차", "분반", "반", "학년", "학기", "언어", "프로그래밍"];
const SEPARATORS: [char; 4] = ['_', '-', ' ', '.'];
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
}

pub struct ProblemIds {
    known: Vec<KnownId>,
    pub graded: usize,
}

/// `two_sum` is `TwoSum` and `twosum`, but `1_2` is not `12`.
fn joined(words: &[String]) -> String {
    words.iter().map(|word| if is_number(word) { format!("{word}.") } else { word.clone() }).collect()
}

/// Whether the word at this place may be the whole of an id, or the number in one.
fn may_stand_alone(words: &[String], at: usize) -> bool {
    let follows = |list: &[&str]| at > 0 && list.contains(&words[at - 1].as_str());
    let is_before_no_id =
        words.get(at + 1).is_some_and(|next| WORDS_AFTER_NO_ID.iter().any(|it| next.starts_with(it)));
    let is_short = words[at].len() < DIGITS_OF_LONG_ID;
    !(is_short && (follows(VERSION_WORDS) || follows(WORDS_BEFORE_NO_ID) || is_before_no_id))
}

/// Where `words` spell `id`.
fn places(words: &[String], id: &[String]) -> Vec<Range<usize>> {
    let id = joined(id);
    let starts = (0..words.len()).filter(|start| id.starts_with(&words[*start]));
    let ranges = starts.flat_map(|start| (start + 1..=words.len()).map(move |end| start..end));
    ranges
        .filter(|it| joined(&words[it.clone()]) == id && (it.len() > 1 || may_stand_alone(words, it.start)))
        .collect()
}

/// Without the number of a browser's second download, as in `hw1 (2)`, and without the letter of C++.
fn words_of_file(name: &str) -> Vec<String> {
    let parts = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
    let name =
        parts.filter(|(_, number)| number.len() <= 2 && is_number(number)).map_or(name, |(first, _)| first);
    name_words(&name.replace("++", "pp"))
}

/// What in `words` is `id` but for its numbers.
fn lookalike_in(words: &[String], id: &[String]) -> Option<String> {
    let is_bare = id.len() == 1;
    if !id.iter().any(|word| is_number(word))
        || (is_bare && id[0].len() < DIGITS_OF_LONG_ID && words.len() > 1)
    {
        return None;
    }
    let is_alike = |(own, word): (&String, &String)| {
        own == word || (is_number(own) && is_number(word) && (!is_bare || own.len() == word.len()))
    };
    words.windows(id.len()).find(|run| id.iter().zip(*run).all(is_alike)).map(<[String]>::concat)
}

impl KnownId {
    fn new(folder: &ProblemFolder, problem: NamedProblem) -> Self {
        let whole = name_words(&folder.name().to_lowercase());
        let is_titled = folder.name().contains(' ') && whole.first().is_some_and(|first| is_number(first));
        let number = is_titled.then(|| whole[..1].to_vec());
        let parent = name_words(folder.id.rsplit_once('/').map_or("", |(parent, _)| parent));
        Self { problem, spellings: [whole].into_iter().chain(number).collect(), parent }
    }

    fn shortest(&self) -> &[String] {
        &self.spellings[self.spellings.len() - 1]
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
        let own = words_of_file(name);
        let mut found: Vec<(&KnownId, Range<usize>)> = Vec::new();
        for known in &self.known {
            found.extend(known.spellings.iter().flat_map(|id| places(&own, id)).map(|place| (known, place)));
        }
        if found.is_empty() {
            let lookalikes =
                self.known[..self.graded].iter().filter_map(|known| lookalike_in(&own, known.shortest()));
            return lookalikes.map(NamedProblem::Unknown).collect();
        }
        let path = name_words(path);
        let rank = |known: &KnownId, place: &Range<usize>| {
            let is_graded = matches!(known.problem, NamedProblem::Graded(_));
            (place.len(), !places(&path, &known.parent).is_empty(), is_graded)
        };
        // `hw1_bonus` holds `hw1`, and means only itself.
        let is_beaten = |(known, place): &(&KnownId, Range<usize>)| {
            let mut around = found.iter().filter(|(_, it)| it.start <= place.start && place.end <= it.end);
            around.any(|(other, its_place)| rank(other, its_place) > rank(known, place))
        };
        // `week2/a` is not for `week3/a`.
        let in_its_folder = |known: &KnownId| match lookalike_in(&path, &known.parent) {
            Some(other) if places(&path, &known.parent).is_empty() && known.parent.len() > 1 => {
                NamedProblem::Unknown(format!("{other}/{}", known.shortest().concat()))
            }
            _ => known.problem.clone(),
        };
        found.iter().filter(|it| !is_beaten(it)).map(|(known, _)| in_its_folder(known)).collect()
    }

    /// The problems whose ids end in a number that `name` has, as `2번` and `hw1_2` have that of `hw2`.
    /// That is too little to go by, but enough for doubt.
    pub fn numbered_by(&self, name: &str) -> BTreeSet<NamedProblem> {
        let own = words_of_file(name);
        let ids: Vec<_> = self.known.iter().flat_map(|known| places(&own, known.shortest())).collect();
        let is_free = |at: &usize| {
            is_number(&own[*at]) && may_stand_alone(&own, *at) && ids.iter().all(|id| !id.contains(at))
        };
        let numbers: Vec<_> = (0..own.len()).filter(is_free).map(|at| &own[at]).collect();
        let has_number =
            |known: &&KnownId| known.shortest().last().is_some_and(|last| numbers.contains(&last));
        self.known.iter().filter(has_number).map(|known| known.problem.clone()).collect()
    }

    /// Whether `name` is an id and no more.
    pub fn is_id(&self, name: &str) -> bool {
        let name = joined(&name_words(name));
        self.known.iter().flat_map(|known| &known.spellings).any(|id| joined(id) == name)
    }

    /// The same, for an id that no student would be called, as one may be `Max`, `A` or `2`.
    pub fn is_unmistakable_id(&self, name: &str) -> bool {
        name.len() > 2 && name.contains(|c: char| c.is_ascii_digit()) && self.is_id(name)
    }

    /// The longest id that has separators around it, between what stands before and after it.
    pub fn split_at_id<'a>(&self, name: &'a str) -> Option<[&'a str; 3]> {
        let separators = || name.match_indices(SEPARATORS).map(|(at, _)| at);
        let starts = [0].into_iter().chain(separators().map(|at| at + 1));
        let ranges = starts.flat_map(|start| separators().chain([name.len()]).map(move |end| start..end));
        let is_trimmed = |id: &str| id.trim_matches(SEPARATORS) == id;
        let ids = ranges
            .filter(|it| !it.is_empty() && is_trimmed(&name[it.clone()]) && self.is_id(&name[it.clone()]));
        let id = ids.max_by_key(Range::len)?;
        Some(
            [&name[..id.start], &name[id.clone()], &name[id.end..]].map(|part| part.trim_matches(SEPARATORS)),
        )
    }

    /// The student in `ann_hw1_final` or `2023_hw1_ann`. The name of a folder or zip is the student's own unless
    /// its id is unmistakable.
    pub fn student_beside_id(&self, name: &str, holds_files: bool) -> Option<String> {
        let [before, id, after] = self.split_at_id(name)?;
        let is_version =
            |word: &String| VERSION_WORDS.contains(&word.as_str()) || (is_number(word) && word.len() <= 2);
        let after = after.split(SEPARATORS).filter(|piece| !name_words(piece).iter().all(is_version));
        let pieces: Vec<_> = [before].into_iter().filter(|it| !it.is_empty()).chain(after).collect();
        (!pieces.is_empty() && (!holds_files || self.is_unmistakable_id(id))).then(|| pieces.join("_"))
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
            (&["1", "2", "3"], "3주차_2분반_1번", "1"),
            (&["1", "2"], "Untitled-2", ""),
            (&["a", "b", "c"], "C언어_A반_b", "b"),
            (&["a", "b", "c"], "C++", ""),
            (&["week3/sum"], "week2/sum", "week2/sum?"),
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
