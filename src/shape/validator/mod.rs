//! Turns shapes into an input validator in Python, for contest systems, which do not have the judge.
//!
//! The modules in `python` are the same for every problem. They define steps that read a text as `read`
//! does, but forgive no spacing. `steps` writes a shape as such steps, `formulas` its expressions, and
//! `lets` the checks that involve a number which no text states.

mod formulas;
mod lets;
mod steps;

use super::{Shape, ShapeError};
use formulas::quoted;

const MODULES: [(&str, &str); 6] = [
    ("arithmetic", include_str!("python/arithmetic.py")),
    ("blocks", include_str!("python/blocks.py")),
    ("conditions", include_str!("python/conditions.py")),
    ("items", include_str!("python/items.py")),
    ("reading", include_str!("python/reading.py")),
    ("validity", include_str!("python/validity.py")),
];

/// A shape as an expression in Python.
pub struct PythonShape(String);

impl PythonShape {
    /// `text` is what `shape` was parsed from, whose lines the validator quotes. It is an error if the
    /// validator could not check the shape exactly.
    pub fn of(shape: &Shape, text: &str) -> Result<Self, ShapeError> {
        steps::of(&shape.resolved, text).map(Self)
    }
}

pub struct PythonGroup {
    /// What the validator is given for a case of the group.
    pub argument: String,
    pub name: String,
    pub shape: PythonShape,
    /// Whether `shape` stands for the problem's as well, as it only narrows that.
    pub is_narrowing: bool,
}

/// The files of a validator's folder. With `needs_a_group`, an input must fit one of `groups`.
pub fn files(
    whole: Option<&PythonShape>,
    groups: &[PythonGroup],
    needs_a_group: bool,
) -> Vec<(String, Vec<u8>)> {
    let mut main = "\"\"\"An input validator that `judge export` made from the problem's shape.\n\n\
         It exits with 42 if its standard input is valid, and else with 43.\n\"\"\"\n\n"
        .to_owned();
    main.extend(MODULES.iter().map(|(name, _)| format!("from {name} import *\n")));
    main += &format!("\nshapes = [{}]\ngroups = {{}}\n", whole.map_or("", |whole| &whole.0));
    for PythonGroup { argument, name, shape, is_narrowing } in groups {
        let before = if *is_narrowing { "" } else { "*shapes, " };
        main += &format!("groups[{}] = {}, [{before}{}]\n", quoted(argument), quoted(name), shape.0);
    }
    let needs_a_group = if needs_a_group { "True" } else { "False" };
    main += &format!("validator = Validator(shapes, groups, needs_a_group={needs_a_group})\n");
    main += "\nif __name__ == \"__main__\":\n    validator.main()\n";
    let sources = MODULES.into_iter().chain([("main", main.as_str())]);
    sources.map(|(name, source)| (format!("{name}.py"), source.into())).collect()
}
