//! The names that are built into the language, and suggestions for a mistyped name.

use super::super::syntax::Rule;

/// An item that is written as a name with arguments in brackets.
#[derive(Clone, Copy)]
pub enum ItemFunction {
    Real,
    Integers(Rule),
    Permutation,
    Word,
    Choice,
    Grid,
    Tree,
    Graph,
    Dag,
    Parents,
    Brackets,
    Join,
    Times,
}

/// Each item's name, its arguments as shown in errors, and its function.
pub const ITEMS: [(&str, &str, ItemFunction); 15] = [
    ("real", "lo..hi, digits", ItemFunction::Real),
    ("ints", "n, lo..hi", ItemFunction::Integers(Rule::Any)),
    ("distinct", "n, lo..hi", ItemFunction::Integers(Rule::Distinct)),
    ("sorted", "n, lo..hi", ItemFunction::Integers(Rule::Sorted)),
    ("perm", "n", ItemFunction::Permutation),
    ("word", "n, \"a-z\"", ItemFunction::Word),
    ("choice", "\"YES\", \"NO\"", ItemFunction::Choice),
    ("grid", "h, w, \".#\"", ItemFunction::Grid),
    ("tree", "n", ItemFunction::Tree),
    ("graph", "n, m", ItemFunction::Graph),
    ("dag", "n, m", ItemFunction::Dag),
    ("parents", "n", ItemFunction::Parents),
    ("brackets", "n", ItemFunction::Brackets),
    ("join", "\":\", item, item", ItemFunction::Join),
    ("times", "n, item", ItemFunction::Times),
];

/// Every name that takes brackets.
pub fn function_names<'a>() -> impl Iterator<Item = &'a str> {
    ITEMS.iter().map(|item| item.0).chain(["min", "max", "abs"])
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let allowed = word.chars().count().div_ceil(3);
    candidates
        .map(|candidate| {
            let lowered = candidate.to_lowercase();
            let distance = strsim::osa_distance(&word, &lowered);
            let is_spelled_out = lowered.len() > 2 && word.starts_with(&lowered);
            (if is_spelled_out { distance.min(allowed) } else { distance }, candidate)
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}
