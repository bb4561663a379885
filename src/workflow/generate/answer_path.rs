//! Where a missing answer belongs, so that it is paired with its input.

use std::path::{Path, PathBuf};

use regex_lite::{Captures, Regex};

use crate::case_names::{CasePart, CasePath};
use crate::files;
use crate::problem::Problem;

/// What marks an input in a path, and what marks its answer in the same place.
const MARKERS: [(&str, &str); 9] = [
    ("inputs", "outputs"),
    ("input", "output"),
    ("Input", "Output"),
    ("INPUT", "OUTPUT"),
    ("inp", "out"),
    ("INP", "OUT"),
    ("in", "out"),
    ("IN", "OUT"),
    ("입력", "출력"),
];

/// The extension that the answers of `.in` files have in this problem.
pub fn usual_extension(problem: &Problem) -> &str {
    let used = problem.cases.iter().find_map(|case| {
        let input = case.input.path().filter(|input| files::extension(input) == "in")?;
        let answer = case.answer.as_ref()?.path()?;
        (input.with_extension("") == answer.with_extension("")).then(|| files::extension(answer))
    });
    let of_format = problem.format.new_cases.map_or("out", |folder| folder.answer_extension);
    used.filter(|extension| ["out", "ans"].contains(extension)).unwrap_or(of_format)
}

pub fn beside(dir: &Path, input: &Path, extension: &str) -> Option<PathBuf> {
    let name = files::slashed(input.strip_prefix(dir).ok()?);
    answer_name(&name, extension).map(|name| dir.join(name))
}

/// The first of several likely names that is read as the answer of that case.
fn answer_name(input: &str, extension: &str) -> Option<String> {
    let case = CasePath::parse(input)?.name;
    let (folder, file) = input.split_at(input.rfind('/').map_or(0, |slash| slash + 1));
    let candidates = [
        format!("{}.{extension}", input.strip_suffix(".in").unwrap_or(input)),
        format!("{folder}{}", with_answer_markers(file)),
        with_answer_markers(input),
        format!("{}{file}", with_answer_markers(folder)),
    ];
    let is_answer = |name: &String| {
        CasePath::parse(name).is_some_and(|path| path.part == Some(CasePart::Answer) && path.name == case)
    };
    let keeps_folders_apart = |name: &String| {
        let is_in_input_folder =
            CasePath::parse(&format!("{folder}1")).is_some_and(|path| path.part.is_some());
        !is_in_input_folder || !name.starts_with(folder)
    };
    candidates.into_iter().find(|name| is_answer(name) && keeps_folders_apart(name))
}

fn with_answer_markers(name: &str) -> String {
    let words = Regex::new("[A-Z]?[a-z]+|[A-Z]+|입력").expect("the pattern is valid");
    let replace = |word: &Captures| {
        let marker = MARKERS.iter().find(|(input, _)| *input == &word[0]);
        marker.map_or(&word[0], |(_, answer)| answer).to_owned()
    };
    words.replace_all(name, replace).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_named_as_its_input_is() {
        for (input, answer) in [
            ("1.in", "1.ans"),
            ("in-order/min.in", "in-order/min.ans"),
            ("input3.txt", "output3.txt"),
            ("sampleInput2.txt", "sampleOutput2.txt"),
            ("input/input0.txt", "output/output0.txt"),
            ("in/7.txt", "out/7.txt"),
            ("in/7.in", "out/7.out"),
            ("1.in.txt", "1.out.txt"),
            ("예제입력1.txt", "예제출력1.txt"),
            ("tests/01", "tests/01.ans"),
        ] {
            assert_eq!(answer_name(input, "ans").as_deref(), Some(answer), "{input}");
        }
    }
}
