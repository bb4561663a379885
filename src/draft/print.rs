//! Writes a model as the text of a shape.

use super::formula::{Formula, Term, Variable};
use super::model::{self, Allowed, Bounds, Count, GraphKind, Item, Letters, Order, Part, Repeat};
use super::names::Names;

const INDENT: &str = "  ";

pub fn shape(parts: &[Part]) -> String {
    let mut printer = Printer { names: Names::of(parts), text: String::new() };
    printer.block(parts, 0);
    printer.text
}

struct Printer {
    names: Names,
    text: String,
}

impl Printer {
    fn write(&mut self, depth: usize, line: &str) {
        self.text += &format!("{}{line}\n", INDENT.repeat(depth));
    }

    fn block(&mut self, parts: &[Part], depth: usize) {
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Line(items) if items.is_empty() => self.write(depth, "\"\""),
                Part::Line(items) => {
                    let mut used = Vec::new();
                    model::walk(&parts[index..], &mut Vec::new(), &mut |part, _| {
                        used.extend(part.variables())
                    });
                    self.write(depth, &self.items(items, &used));
                }
                Part::Differ(pairs) => {
                    let unequal = |(a, b): &(Variable, Formula)| {
                        format!("{} != {}", self.names.get(*a), self.formula(*b))
                    };
                    let conditions: Vec<String> = pairs.iter().map(unequal).collect();
                    self.write(depth, &format!("require {}", conditions.join(" or ")));
                }
                Part::Equal(count, value) => {
                    self.write(depth, &format!("require {} == {value}", self.formula(*count)))
                }
                Part::Either(blocks) => {
                    for (index, block) in blocks.iter().enumerate() {
                        self.write(depth, if index == 0 { "either" } else { "or" });
                        self.block(block, depth + 1);
                    }
                }
                Part::Repeat(repeat) => {
                    self.write(depth, &self.head(repeat));
                    self.block(&repeat.body, depth + 1);
                }
            }
        }
    }

    fn head(&self, repeat: &Repeat) -> String {
        let count = self.count(repeat.count);
        if model::variables_in(&repeat.body).contains(&Variable::Round) {
            format!("for {} in 1..{count}", self.names.get(Variable::Round))
        } else if repeat.is_distinct {
            format!("repeat {count} distinct")
        } else {
            format!("repeat {count}")
        }
    }

    /// Only the integers in `used` are given their names.
    fn items(&self, items: &[Item], used: &[Variable]) -> String {
        let named = |item: &Item| match item {
            Item::Integer(variable, _) if used.contains(variable) => {
                format!("{} = {}", self.names.get(*variable), self.item(item))
            }
            _ => self.item(item),
        };
        items.iter().map(named).collect::<Vec<_>>().join(", ")
    }

    fn item(&self, item: &Item) -> String {
        match item {
            Item::Integer(_, bounds) => self.range_or_value(bounds),
            Item::Number { seen, digits: 0 } => self.range_or_value(&Bounds::as_seen(*seen)),
            Item::Number { seen, digits } => {
                format!("real({}..{}, {digits})", decimal(seen.least, *digits), decimal(seen.most, *digits))
            }
            Item::List { count, bounds, order } => self.list(*count, bounds, *order),
            Item::Choice(words) => match &words[..] {
                [word] if word.parse::<i64>().is_ok_and(|value| value.to_string() == *word) => word.clone(),
                [word] => quoted(word),
                _ => format!(
                    "choice({})",
                    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", ")
                ),
            },
            Item::Word { length, letters } => format!("word({}, {})", self.count(*length), alphabet(letters)),
            Item::Brackets { pairs } => format!("brackets({})", self.count(*pairs)),
            Item::Joined { separator, items } => {
                format!("join({}, {})", quoted(separator), self.items(items, &[]))
            }
            Item::Grid { height, width, letters } => {
                format!("grid({}, {}, {})", self.count(*height), self.count(*width), alphabet(letters))
            }
            Item::Graph { vertices, edges, kind } => {
                graph(self.names.get(*vertices), &self.formula(*edges), *kind)
            }
        }
    }

    fn list(&self, count: Count, bounds: &Bounds, order: Order) -> String {
        let function = match (order, count.formula()) {
            (Order::Permutation, _) => return format!("perm({})", self.count(count)),
            (Order::Parents, Some(count)) => {
                return format!("parents({})", self.formula(count.term.plus(count.offset + 1)));
            }
            (Order::Sorted, _) => "sorted",
            (Order::Distinct, _) => "distinct",
            (Order::Any | Order::Parents, _) => "ints",
        };
        format!("{function}({}, {})", self.count(count), self.range(bounds))
    }

    fn count(&self, count: Count) -> String {
        match count {
            Count::Exactly(formula) => self.formula(formula),
            Count::Unstated(bounds) => self.range_or_value(&bounds),
        }
    }

    fn range_or_value(&self, bounds: &Bounds) -> String {
        if bounds.low == bounds.high { self.formula(bounds.low) } else { self.range(bounds) }
    }

    fn range(&self, bounds: &Bounds) -> String {
        let low = self.formula(bounds.low);
        let high = self.formula(bounds.high);
        match bounds.cap {
            Some(cap) => format!("{low}..min({high}, {})", self.formula(cap)),
            None => format!("{low}..{high}"),
        }
    }

    fn formula(&self, formula: Formula) -> String {
        let name = |variable| self.names.get(variable);
        let term = match formula.term {
            Term::Zero => return number(formula.offset),
            Term::Plain(a) => name(a).to_owned(),
            Term::Times(factor, a) => format!("{factor}*{}", name(a)),
            Term::Product(a, b) => format!("{}*{}", name(a), name(b)),
            Term::Sum(a, b) => format!("{}+{}", name(a), name(b)),
            Term::Difference(a, b) => format!("{}-{}", name(a), name(b)),
            Term::PowerOfTwo(a) => format!("2^{}", name(a)),
            Term::Pairs(a) => format!("{0}*({0}-1)/2", name(a)),
        };
        if formula.offset == 0 { term } else { format!("{term}{:+}", formula.offset) }
    }
}

fn graph(vertices: &str, edges: &str, kind: GraphKind) -> String {
    match kind {
        GraphKind::Tree => format!("tree({vertices})"),
        GraphKind::Acyclic => format!("dag({vertices}, {edges})"),
        GraphKind::General(Allowed { directed, disconnected, loops, multi }) => {
            let words =
                [(directed, "directed"), (disconnected, "disconnected"), (loops, "loops"), (multi, "multi")];
            let allowed: String =
                words.iter().filter(|word| word.0).map(|word| format!(", {}", quoted(word.1))).collect();
            format!("graph({vertices}, {edges}{allowed})")
        }
    }
}

/// Round numbers are written as statements write them: 2e5.
fn number(value: i64) -> String {
    let text = value.to_string();
    let digits = text.trim_end_matches('0');
    let zeros = text.len() - digits.len();
    if zeros >= 4 { format!("{digits}e{zeros}") } else { text }
}

fn decimal(units: i64, digits: u32) -> String {
    let sign = if units < 0 { "-" } else { "" };
    let unit = 10u64.pow(digits);
    let size = units.unsigned_abs();
    let text = format!("{sign}{}.{:02$}", size / unit, size % unit, digits as usize);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn alphabet(letters: &Letters) -> String {
    let all = quoted(&ranges(&letters.alphabet));
    if letters.once.is_empty() { all } else { format!("{all}, once = {}", quoted(&ranges(&letters.once))) }
}

/// Sorted letters, with long runs as ranges. A space is not first, as shrinking moves toward the first.
fn ranges(letters: &[char]) -> String {
    let plain: Vec<char> = letters.iter().copied().filter(|letter| !matches!(letter, '-' | ' ')).collect();
    let mut text = String::new();
    for run in plain.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric() && *a as u32 + 1 == *b as u32)
    {
        match run {
            [first, _, _, .., last] => text.extend([*first, '-', *last]),
            _ => text.extend(run),
        }
    }
    text.extend([' ', '-'].iter().filter(|letter| letters.contains(letter)));
    text
}
