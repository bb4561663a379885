//! A contest kept in one folder: `a.cpp` goes with `a_1.in`, and `b.cpp` with `b_1.in`.

use std::path::Path;

use super::Draft;
use crate::files;

/// `a` begins `a`, `a_1`, `a1` and `a/1`, but not `ab`; `100` does not begin `1000`.
fn begins(name: &str, start: &str) -> bool {
    let joined: fn(char) -> bool =
        if start.ends_with(char::is_numeric) { char::is_alphanumeric } else { char::is_alphabetic };
    name.strip_prefix(start).is_some_and(|rest| !rest.starts_with(joined))
}

/// The letter or long number that a name starts with, as sites label their problems.
fn label(name: &str) -> Option<&str> {
    let digits = name.find(|c: char| !c.is_ascii_digit()).unwrap_or(name.len());
    let label = match digits {
        0 => name.get(..1).filter(|first| first.starts_with(|c: char| c.is_ascii_alphabetic()))?,
        1..=3 => return None,
        _ => &name[..digits],
    };
    begins(name, label).then_some(label)
}

/// The longest of `stems` that `name` begins with.
fn owner<'a>(name: &str, stems: impl IntoIterator<Item = &'a String>) -> Option<&'a String> {
    // `1.cpp` and `2.cpp` beside `1.in` and `2.in` are two attempts, not two problems.
    let is_attempt = |stem: &str| stem == name && stem.len() < 3 && stem.parse::<u8>().is_ok();
    stems.into_iter().filter(|stem| begins(name, stem) && !is_attempt(stem)).max_by_key(|stem| stem.len())
}

pub fn share_out_cases(problem: &mut Draft) {
    if problem.solutions.len() < 2 {
        return;
    }
    let stems: Vec<String> = problem
        .solutions
        .iter()
        .map(|solution| files::stem(Path::new(&solution.name)).to_lowercase())
        .collect();
    let names: Vec<String> = problem.cases.iter().map(|case| case.name.to_lowercase()).collect();
    let owners: Vec<_> = names.iter().map(|name| owner(name, &stems)).collect();
    let Some(first) = owners.iter().flatten().next() else { return };
    let has_several = owners.iter().flatten().any(|other| other != first);
    // Only among several problems can a case belong to one that has no source yet.
    let unowned: Vec<usize> = (0..names.len()).filter(|&index| owners[index].is_none()).collect();
    if unowned.iter().any(|&index| !has_several || label(&names[index]).is_none()) {
        return;
    }
    for (solution, stem) in problem.solutions.iter_mut().zip(&stems) {
        // `a_slow.cpp` goes with `a.cpp`, and so does `brute.cpp` if there is no other problem.
        let meant =
            owner(stem, owners.iter().flatten().copied()).or(owners.contains(&Some(stem)).then_some(stem));
        let is_other = label(stem).zip(label(first)).is_some_and(|(own, other)| own != other);
        if has_several || is_other {
            let is_own = |index: &usize| meant.is_some() && owners[*index] == meant;
            solution.own_cases = Some((0..names.len()).filter(is_own).collect());
        }
    }
    if has_several {
        problem.notes.push("each source is judged on the cases that bear its name".into());
    }
    let unowned = unowned.iter().filter_map(|&index| problem.cases[index].input.path());
    problem
        .note_paths("not run, as no source has their name", &unowned.map(Path::to_owned).collect::<Vec<_>>());
}
