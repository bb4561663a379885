//! The one rule that pairs inputs with answers.
//!
//! A path carries a marker such as `in` or `output`: as its extension, else as a folder, else as a
//! word of its name. Two paths are a pair when they are the same without their markers. A path
//! with no marker is the input of an answer that has its name, as `01` is of `01.a`.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::Case;
use crate::case_names::{Role, is_container, is_sample, outline, read_path};
pub use crate::case_names::{is_case_folder, looks_like_case};
use crate::data::Data;
use crate::files::{self, Found};
use crate::limits::MAX_CASE_BYTES;
use crate::text;

/// Among more files than this, an `.out` beside its `.in` is taken for an answer without being opened.
const MOST_SNIFFED: usize = 500;

pub struct Paired {
    pub cases: Vec<Case>,
    /// Answers that are run with an empty input.
    pub lone_answers: Vec<PathBuf>,
    /// Files that look like cases but are not run.
    pub strays: Vec<PathBuf>,
}

/// `a.out` and `main.out` are also what people call compiled programs.
fn may_be_case(file: &Found) -> bool {
    !(file.is_dir || files::extension(&file.path) == "out" && files::is_compiled(&file.path))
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
    let many: HashSet<&OsStr> =
        found.iter().filter(|_| found.len() > MOST_SNIFFED).map(|file| file.path.as_os_str()).collect();
    let is_one_of_many =
        |file: &Found| !file.is_dir && many.contains(file.path.with_extension("in").as_os_str());
    for file in found.iter().filter(|file| is_one_of_many(file) || may_be_case(file)) {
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
    // Names that differ only as `01` and `1` or `A` and `a` do are one case, if each has only half of it.
    let mut halves: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, _) in slots.iter().filter(|(_, slot)| slot.inputs.is_empty() != slot.answers.is_empty()) {
        halves.entry(outline(name)).or_default().push(name.clone());
    }
    for names in halves.into_values() {
        if let [first, second] = names.as_slice()
            && slots[first].inputs.is_empty() != slots[second].inputs.is_empty()
            && let (Some(other), Some(slot)) = (slots.remove(second), slots.get_mut(first))
        {
            if slot.inputs.is_empty() {
                slot.name = other.name;
            }
            slot.inputs.extend(other.inputs);
            slot.answers.extend(other.answers);
        }
    }
    let is_only_slot = slots.values().filter(|slot| slot.inputs.len() + slot.answers.len() > 0).count() == 1;
    for mut slot in slots.into_values() {
        if slot.inputs.is_empty() && !slot.answers.is_empty() {
            // `input/1.txt` pairs with `1.out`, but a program called `a` not with `a.out`.
            slot.inputs = slot.unmarked.into_iter().filter(|file| !files::is_binary(&file.path)).collect();
        }
        let (input, answer) = (the_one(&slot.inputs, "inputs")?, the_one(&slot.answers, "answers")?);
        let lone = input.xor(answer);
        let is_case = slot.sure || (is_only_slot && slot.name.is_empty());
        if let Some(file) = lone.filter(|_| !is_case) {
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
    for file in found.iter().filter(|file| may_be_case(file)) {
        let Some(reading) =
            file.path.strip_prefix(dir).ok().and_then(|path| read_path(&files::slashed(path)))
        else {
            if files::extension(&file.path) == "testcases" {
                return Evidence::Strong;
            }
            continue;
        };
        let seen = halves.entry(outline(&reading.name)).or_default();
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
        ("00#.in", "#.out", "00#"),
        ("input#.txt", "expected_output#.txt", "#"),
        ("sampleInput#.txt", "sampleOutput#.txt", "sample#"),
        ("예제입력#.txt", "예제출력#.txt", "예제#"),
        ("in/#_in.txt", "out/#_out.txt", "#_in"),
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
