//! The one rule that pairs inputs with answers.
//!
//! A path carries a marker such as `in` or `output`: as its extension, else as a folder, else as a
//! word of its name. Two paths are a pair when they are the same without their markers. A path
//! with no marker is the input of an answer that has its name, as `01` is of `01.a`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Case, Data};
use crate::files::{self, Found};
use crate::limits::MAX_CASE_BYTES;
use crate::text;

const CONTAINERS: &[&str] =
    &["test", "tests", "cases", "testcase", "testcases", "test_cases", "data", "testdata"];
const SAMPLE_WORDS: &[&str] = &["sample", "example", "dummy", "예제"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Input,
    Answer,
}

#[derive(Debug, PartialEq)]
struct Reading {
    role: Option<Role>,
    name: String,
    /// Whether it is a case even without a partner.
    sure: bool,
}

pub struct Paired {
    pub cases: Vec<Case>,
    /// Answers that are run with an empty input.
    pub lone_answers: Vec<PathBuf>,
    /// Files that look like cases but are not run.
    pub strays: Vec<PathBuf>,
}

fn marker(word: &str) -> Option<Role> {
    match word.to_lowercase().as_str() {
        "in" | "inp" | "input" | "inputs" | "입력" => Some(Role::Input),
        "out" | "ou" | "output" | "outputs" | "ans" | "answer" | "answers" | "expected" | "출력" => {
            Some(Role::Answer)
        }
        _ => None,
    }
}

fn is_separator(c: char) -> bool {
    matches!(c, '.' | '_' | '-' | ' ')
}

/// Each run of letters, with its offset.
fn words(name: &str) -> impl DoubleEndedIterator<Item = (usize, &str)> {
    let words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(|word| (word.as_ptr().addr() - name.as_ptr().addr(), word))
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

fn is_container(folder: &str) -> bool {
    CONTAINERS.iter().any(|known| known.eq_ignore_ascii_case(folder))
}

fn is_sample(name: &str) -> bool {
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
fn read_path(path: &str) -> Option<Reading> {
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
            let name = without(file, start, word);
            let sure = numbered || is_number(&name) || (role == Role::Input && name.is_empty());
            (Some(role), name, sure)
        }
        (None, None) => (None, file.to_owned(), false),
    })
}

fn role_at(path: &Path) -> Option<Role> {
    let last_two = format!("{}/{}", files::name(files::parent(path)), files::name(path));
    read_path(&last_two)?.role
}

pub fn looks_like_case(path: &Path) -> bool {
    role_at(path).is_some()
}

/// Judges by its name and its folder's, and by those of the file it links to.
pub fn looks_like_answer(path: &Path) -> bool {
    role_at(path) == Some(Role::Answer) || role_at(&files::real(path)) == Some(Role::Answer)
}

/// Pairs the files found below `dir`. Sources must have been left out.
pub fn pair(dir: &Path, found: &[Found]) -> Result<Paired> {
    #[derive(Default)]
    struct Slot<'a> {
        name: String,
        sure: bool,
        inputs: Vec<&'a Found>,
        answers: Vec<&'a Found>,
        unmarked: Vec<&'a Found>,
    }
    let mut slots: BTreeMap<String, Slot> = BTreeMap::new();
    let mut paired = Paired { cases: Vec::new(), lone_answers: Vec::new(), strays: Vec::new() };
    for file in found.iter().filter(|file| !file.is_dir) {
        if files::extension(&file.path) == "testcases" {
            paired.cases.extend(unpack_testcases(&file.path)?);
        } else if let Some(reading) = read_path(&files::slashed(file.path.strip_prefix(dir)?)) {
            let slot = slots.entry(reading.name.clone()).or_default();
            (slot.name, slot.sure) = (reading.name, slot.sure || reading.sure);
            match reading.role {
                Some(Role::Input) => slot.inputs.push(file),
                Some(Role::Answer) => slot.answers.push(file),
                None => slot.unmarked.push(file),
            }
        }
    }
    // Names that differ only in letter case are one case, if each has only half of it.
    let mut halves: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, _) in slots.iter().filter(|(_, slot)| slot.inputs.is_empty() != slot.answers.is_empty()) {
        halves.entry(name.to_lowercase()).or_default().push(name.clone());
    }
    for names in halves.into_values() {
        if let [first, second] = names.as_slice()
            && slots[first].inputs.is_empty() != slots[second].inputs.is_empty()
            && let (Some(other), Some(slot)) = (slots.remove(second), slots.get_mut(first))
        {
            slot.inputs.extend(other.inputs);
            slot.answers.extend(other.answers);
        }
    }
    let is_only_slot = slots.values().filter(|slot| slot.inputs.len() + slot.answers.len() > 0).count() == 1;
    for mut slot in slots.into_values() {
        // `a.out` is also what compilers call their output.
        slot.answers.retain(|file| !(file.path.ends_with("a.out") && files::is_binary(&file.path)));
        if slot.inputs.is_empty() && !slot.answers.is_empty() {
            // `input/1.txt` pairs with `1.out`, but a program called `a` not with `a.out`.
            slot.inputs = slot.unmarked.into_iter().filter(|file| !files::is_binary(&file.path)).collect();
        }
        let (input, answer) = (the_one(&slot.inputs, "inputs")?, the_one(&slot.answers, "answers")?);
        let lone = input.xor(answer);
        if let Some(file) = lone.filter(|_| !slot.sure && !(is_only_slot && slot.name.is_empty())) {
            paired.strays.push(file.path.clone());
        } else if input.or(answer).is_some() {
            paired.lone_answers.extend(lone.and(answer).map(|file| file.path.clone()));
            let data = |file: &Found| Data::File(file.path.clone());
            let name = if slot.name.is_empty() {
                input.or(answer).map(|file| files::stem(&file.path)).unwrap_or_default()
            } else {
                slot.name
            };
            let case = Case::new(name, input.map_or(Data::of(""), data), answer.map(data));
            paired.cases.push(Case { is_linked: answer.is_some_and(|file| file.is_link), ..case });
        }
    }
    name_and_order(&mut paired.cases);
    Ok(paired)
}

/// Several files in one role are fine as long as they say the same.
fn the_one<'a>(candidates: &[&'a Found], role: &str) -> Result<Option<&'a Found>> {
    let digest = |file: &Found| Data::File(file.path.clone()).digest();
    for pair in candidates.windows(2) {
        if digest(pair[0])? != digest(pair[1])? {
            let (first, second) = (files::shown(&pair[0].path), files::shown(&pair[1].path));
            bail!("{first} and {second} are different {role} for the same case; remove or rename one");
        }
    }
    Ok(candidates.first().copied())
}

/// CompetiTest can keep all cases in one MessagePack file: a list or map of `{input, output}`.
fn unpack_testcases(path: &Path) -> Result<Vec<Case>> {
    use rmpv::Value;
    let entries: Vec<(String, Value)> =
        match rmpv::decode::read_value(&mut &*files::read(path, MAX_CASE_BYTES / 16)?) {
            Ok(Value::Map(entries)) => entries
                .into_iter()
                .map(|(number, case)| (number.to_string().replace('"', ""), case))
                .collect(),
            Ok(Value::Array(cases)) => (1..).map(|number: u32| number.to_string()).zip(cases).collect(),
            _ => bail!("{} is not a CompetiTest case file", files::shown(path)),
        };
    let case = |(number, fields): (String, Value)| {
        let field = |name: &str| fields[name].as_slice().map(Data::of);
        Case::new(
            format!("{}_{number}", files::stem(path)),
            field("input").unwrap_or(Data::of("")),
            field("output"),
        )
    };
    Ok(entries.into_iter().map(case).collect())
}

/// Drops a folder that holds the cases from their names, and puts samples first.
fn name_and_order(cases: &mut [Case]) {
    let folder = |case: &Case| {
        case.name.split_once('/').map(|(folder, _)| folder.to_owned()).filter(|folder| is_container(folder))
    };
    let short = |case: &Case| case.name[folder(case).map_or(0, |folder| folder.len() + 1)..].to_owned();
    // All or none, so that names stay distinct.
    if cases.iter().map(short).collect::<std::collections::BTreeSet<_>>().len() == cases.len() {
        cases.iter_mut().for_each(|case| case.name = short(case));
    }
    for case in cases.iter_mut() {
        case.group = case.name.rsplit_once('/').map(|(folder, _)| folder.to_owned());
    }
    cases.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    cases.sort_by_cached_key(|case| !is_sample(&case.name));
}

/// How sure we are that these files make a folder a problem.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Evidence {
    None,
    /// A lone file or a bare `input.txt`, as people leave anywhere.
    Weak,
    Strong,
}

pub fn evidence(dir: &Path, found: &[Found]) -> Evidence {
    let mut halves: BTreeMap<String, [bool; 2]> = BTreeMap::new();
    let mut evidence = Evidence::None;
    for file in found.iter().filter(|file| !file.is_dir) {
        let Some(reading) =
            file.path.strip_prefix(dir).ok().and_then(|path| read_path(&files::slashed(path)))
        else {
            if files::extension(&file.path) == "testcases" {
                return Evidence::Strong;
            }
            continue;
        };
        if file.path.ends_with("a.out") && files::is_binary(&file.path) {
            continue;
        }
        let seen = halves.entry(reading.name.to_lowercase()).or_default();
        seen[usize::from(reading.role == Some(Role::Answer))] = true;
        if *seen == [true, true] && !reading.name.is_empty() {
            return Evidence::Strong;
        }
        if reading.sure || (reading.role.is_some() && reading.name.is_empty()) {
            evidence = Evidence::Weak;
        }
    }
    evidence
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn paired(paths: &[String]) -> Paired {
        let found = |path: &String| Found { path: Path::new("p").join(path), is_dir: false, is_link: false };
        pair(Path::new("p"), &paths.iter().map(found).collect::<Vec<_>>()).unwrap()
    }

    const NAMINGS: &[(&str, &str, &str)] = &[
        ("#.in", "#.out", "#"),
        ("#.IN", "#.ANS", "#"),
        ("#.in.txt", "#.out.txt", "#"),
        ("test/sample-#.in", "test/sample-#.out", "sample-#"),
        ("tests/#", "tests/#.a", "#"),
        ("in/fan-out#.txt", "out/fan-out#.txt", "fan-out#"),
        ("x#.txt", "out/x#.txt", "x#"),
        ("I.#", "O.#", "#"),
        ("name.in.#a", "name.out.#a", "name.#a"),
        ("name.in#", "name.ou#", "name.#"),
        ("in#.txt", "ans#.txt", "#"),
        ("input/input#.txt", "output/output#.txt", "#"),
        ("test_in/x#", "test_out/x#", "x#"),
        ("testcases/#/input.txt", "testcases/#/output.txt", "#"),
        ("sol_input#.txt", "sol_output#.txt", "sol_#"),
        ("#_input.txt", "#_expected.txt", "#"),
        ("data/secret/all-in#.in", "data/secret/all-in#.ans", "secret/all-in#"),
        ("Big#.in", "big#.out", "Big#"),
    ];

    #[test]
    fn an_ordinary_text_file_is_no_case() {
        let result = paired(
            &["1.in", "1.out", "notes.txt", "Fill in blanks.txt", "output.txt", "README.md"]
                .map(String::from),
        );
        assert_eq!(result.cases.len(), 1);
        assert_eq!(result.strays, [Path::new("p/output.txt"), Path::new("p/Fill in blanks.txt")]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_naming_pairs_each_number_with_itself(numbers in prop::collection::btree_set(0..500u32, 1..6)) {
            for (input, answer, name) in NAMINGS {
                let fill = |pattern: &str, number: &u32| pattern.replace('#', &number.to_string());
                let paths: Vec<_> = numbers.iter().flat_map(|number| [fill(answer, number), fill(input, number)]).collect();
                let cases = paired(&paths).cases;
                prop_assert_eq!(cases.len(), numbers.len(), "{}", input);
                for (case, number) in cases.iter().zip(&numbers) {
                    prop_assert_eq!(&case.name, &fill(name, number));
                    prop_assert!(case.input.path().unwrap().ends_with(fill(input, number)));
                    prop_assert!(case.answer.as_ref().unwrap().path().unwrap().ends_with(fill(answer, number)));
                }
            }
        }

        #[test]
        fn any_name_with_the_usual_extensions_pairs(name in "(in|out|[._ -]|[a-z0-9합İ]){0,5}x") {
            let cases = paired(&[format!("a{name}.in"), format!("a{name}.out")]).cases;
            prop_assert_eq!(&cases[0].name, &format!("a{name}"));
            prop_assert!(cases.len() == 1 && cases[0].answer.is_some());
        }
    }
}
