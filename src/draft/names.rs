//! Short names for the variables that a model uses, as a statement would choose them.

use std::collections::HashMap;

use super::formula::Variable;
use super::model::{self, Count, Item, Part};
use super::{growth, sizes};

const SIZES: &[&str] = &["n", "m", "k", "q", "p", "s"];
const RANGE_START: &[&str] = &["l"];
const VALUES: &[&str] = &["a", "b", "c", "d", "e", "f", "g", "x", "y", "z"];

#[derive(Default)]
pub struct Names(HashMap<Variable, String>);

impl Names {
    pub fn of(parts: &[Part]) -> Self {
        let mut used = Vec::new();
        let mut wishes: HashMap<Variable, &[&str]> = HashMap::new();
        let mut wish =
            |count: Count, names| count.variables().for_each(|size| _ = wishes.entry(size).or_insert(names));
        model::walk(parts, &mut Vec::new(), &mut |part, around| {
            used.extend(part.variables());
            match part {
                Part::Repeat(repeat)
                    if around.is_empty()
                        && matches!(repeat.body[..], [_, Part::Line(_) | Part::Repeat(_), ..])
                        && growth::has_own_sizes(repeat) =>
                {
                    wish(repeat.count, &["T"]);
                }
                Part::Repeat(repeat)
                    if matches!(repeat.body[..], [Part::Either(_)]) && !growth::has_own_sizes(repeat) =>
                {
                    wish(repeat.count, &["q"])
                }
                _ => {}
            }
        });
        model::each_item(parts, |item, _| match item {
            Item::Grid { height, width, .. } if height.formula() != width.formula() => {
                wish(*height, &["h"]);
                wish(*width, &["w"]);
            }
            Item::Integer(_, bounds) => wish(Count::Exactly(bounds.low), RANGE_START),
            _ => {}
        });
        used.sort_unstable();
        used.dedup();
        let sizes = sizes::of(parts);
        let mut names = Self::default();
        for variable in used.into_iter().filter(|variable| *variable != Variable::Round) {
            let is_first = variable == Variable::FIRST && !sizes.is_empty();
            let usual = if sizes.contains(&variable) || is_first { SIZES } else { VALUES };
            let wished = wishes
                .get(&variable)
                .copied()
                .filter(|wished| usual == VALUES || *wished != RANGE_START)
                .unwrap_or_default();
            let is_free = |name: &&&str| !names.0.values().any(|taken| taken == **name);
            let name = wished.iter().chain(usual).find(is_free).map(|name| name.to_string());
            names.0.insert(variable, name.unwrap_or_else(|| format!("v{}", names.0.len())));
        }
        names
    }

    pub fn get(&self, variable: Variable) -> &str {
        self.0.get(&variable).map_or("i", String::as_str)
    }
}
