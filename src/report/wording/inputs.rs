//! What speaks against an input, and how a text departs from a shape.

use super::Worded;
use crate::inputs::{InvalidFinding, MisfitScope, Violation};
use crate::shape::tree::ColumnOrder;
use crate::shape::{Bounds, Departure, Expected, MAX_INPUT_BYTES, Misfit};
use crate::{files, text};

impl Worded for Violation {
    fn words(&self) -> String {
        match self {
            Self::Misfit { misfit, scope } => {
                format!("line {}, column {}: {}{}", misfit.line, misfit.column, misfit.words(), scope.words())
            }
            Self::TooLargeForShape => {
                format!("it is not held against the shape, being over {}", text::size(MAX_INPUT_BYTES))
            }
            Self::Unchecked => {
                "nothing checks it, as only some groups have an `input`; write one at the top level, or add a validator".into()
            }
            Self::Refused { validator, ending, said } => {
                let refusal = format!("the validator {} refuses it ({ending})", files::shown(validator));
                match said {
                    _ if said.is_empty() => refusal,
                    _ if said.contains('\n') => format!("{refusal}:\n{said}"),
                    _ => format!("{refusal}: {said}"),
                }
            }
            Self::RuledOut => {
                "you said that an input like it is not allowed; `judge clean` forgets that".into()
            }
            Self::AsSaved(refusal) => format!(
                "it passes only once it is UTF-8 with no byte order mark, LF line ends and a last newline; \
                 as it is saved, {}",
                refusal.words()
            ),
        }
    }
}

impl Worded for MisfitScope {
    fn words(&self) -> String {
        match self {
            Self::Problem => String::new(),
            Self::Group(name) => format!(", in the group `{name}`"),
            Self::EveryGroup(name) => format!(", in the group `{name}`, and no other group takes it"),
            Self::WiderGroup { name, allowing, refusing } => format!(
                "; the `input` of the group `{name}` ({}) allows that, and the problem's shape ({}) does not",
                allowing.shown_place(1),
                refusing.shown_place(1)
            ),
        }
    }
}

impl Worded for InvalidFinding {
    fn words(&self) -> String {
        format!(
            "this input is no longer valid, so the solution may be right; delete {} and its answer: {}",
            files::shown(&self.path),
            self.violation.words()
        )
    }
}

impl Worded for Misfit {
    fn words(&self) -> String {
        let reason = reason(&self.reason, &text::escape(&self.found));
        if self.is_uncertain {
            return format!("{reason} (a guess: the shape can read this in too many ways to try them all)");
        }
        reason
    }
}

fn reason(departure: &Departure, found: &str) -> String {
    match departure {
        Departure::Unexpected(expected) if found.is_empty() => format!("expected {} here", expected.words()),
        Departure::Unexpected(expected) => format!("expected {}, found `{found}`", expected.words()),
        Departure::InputEnds => "the input ends, and the shape goes on".into(),
        Departure::Length { letters, expected } => {
            format!(
                "expected a length of {}, found {}",
                expected.words(),
                text::count(*letters as usize, "letter")
            )
        }
        Departure::NegativeCount => "the count of what comes here is negative or has no value".into(),
        Departure::OutOfRange(bounds) if bounds.is_single() => {
            format!("expected {}, found {found}", bounds.low)
        }
        Departure::OutOfRange(bounds) => format!("{found} is outside {}", bounds.words()),
        Departure::RealOutOfRange { low, high } => format!("{found} is outside {low}..{high}"),
        Departure::TooManyDigits(most) => {
            format!("{found} has more than {} after the point", text::count(*most as usize, "digit"))
        }
        Departure::NotPlain => format!("{found} has a leading zero or a needless sign"),
        Departure::Count { count, allowed } => {
            format!("the count here is {count}, and the shape has {}", allowed.words())
        }
        Departure::NoValue => "the numbers before this leave the shape no possible value here".into(),
        Departure::Letter(letter) => format!("`{}` is not in the alphabet", shown(*letter)),
        Departure::NotOnce { letter, times } => {
            format!("`{}` must come exactly once, and comes {}", shown(*letter), text::count(*times, "time"))
        }
        Departure::NotAChoice => format!("`{found}` is none of the words to choose from"),
        Departure::NotSorted => format!("{found} is less than the value before it in a sorted list"),
        Departure::RepeatedValue => format!("{found} comes twice in a list of different values"),
        Departure::Unbalanced => "the brackets are not balanced".into(),
        Departure::Loop => "this edge is a loop".into(),
        Departure::RepeatedEdge => "this edge repeats an earlier one".into(),
        Departure::Disconnected => "the edges that end here do not connect all the vertices".into(),
        Departure::Cycle => "the edges that end here have a cycle".into(),
        Departure::RepeatedRound => "this round of a `distinct` repeat is the same as an earlier one".into(),
        Departure::Narrowing => "this does not meet `where`".into(),
        Departure::Require(line) => format!("the `require` on line {line} of the shape does not hold"),
        Departure::Order { line, order: ColumnOrder::Sorted, value } => {
            format!(
                "{value} is less than in the round before, against the `sorted` on line {line} of the shape"
            )
        }
        Departure::Order { line, order: ColumnOrder::Distinct, value } => {
            format!(
                "{value} came in an earlier round too, against the `distinct` on line {line} of the shape"
            )
        }
        Departure::Sum(line) => format!("the `sum` on line {line} of the shape passes its limit"),
    }
}

fn shown(letter: char) -> String {
    text::escape(letter.to_string())
}

impl Worded for Bounds {
    fn words(&self) -> String {
        if self.is_single() { self.low.to_string() } else { format!("{}..{}", self.low, self.high) }
    }
}

impl Worded for Expected {
    fn words(&self) -> String {
        match self {
            Self::Integer => "an integer".into(),
            Self::Decimal => "a decimal".into(),
            Self::Word => "a word".into(),
            Self::Text(word) => format!("`{}`", text::escape(word)),
            Self::Space => "a space".into(),
            Self::EndOfLine => "the end of the line".into(),
            Self::EndOfInput => "the end of the input".into(),
        }
    }
}
