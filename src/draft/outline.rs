//! The lines and repeats of an input, with nothing said about its values.

use std::rc::Rc;

use super::formula::{Formula, Variable};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Statement {
    Line(Line),
    Repeat(Rounds, Rc<[Statement]>),
}

/// Some single tokens, and then a tail.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line {
    /// Its number among the outline's lines.
    pub id: usize,
    pub singles: usize,
    pub tail: Tail,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tail {
    Nothing,
    /// This many tokens.
    List(Formula),
    /// Any number of integers.
    Integers,
    /// Any number of integers, and then this one.
    IntegersUntil(i64),
    /// Whatever is left, even nothing.
    Text,
    /// A token that names the kind of query, and as many more as that kind has.
    Query,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Rounds {
    Counted(Formula),
    UntilEnd,
    /// Up to and including a line like this row of the table.
    UntilMarker(usize),
}

impl Line {
    pub fn variable(&self, at: usize) -> Variable {
        Variable::Token { line: self.id, at }
    }
}

impl Statement {
    pub fn has_uncounted_list(&self) -> bool {
        match self {
            Self::Line(line) => line.tail == Tail::Integers,
            Self::Repeat(_, body) => body.iter().any(Self::has_uncounted_list),
        }
    }

    pub fn line_count(&self) -> usize {
        match self {
            Self::Line(_) => 1,
            Self::Repeat(_, body) => body.iter().map(Self::line_count).sum(),
        }
    }
}

/// The variables that a statement after these can use.
pub fn scope_after(statements: &[Statement]) -> Vec<Variable> {
    let mut scope = Vec::new();
    for statement in statements {
        if let Statement::Line(line) = statement {
            scope.extend((0..line.singles).map(|at| line.variable(at)));
        }
    }
    scope
}

/// The variables that count rounds of several statements, such as the tests in a file.
pub fn test_counters(statements: &[Statement]) -> Vec<Variable> {
    let mut found = Vec::new();
    for statement in statements {
        if let Statement::Repeat(Rounds::Counted(count), body) = statement
            && body.len() > 1
        {
            found.extend(count.variables());
        }
    }
    found
}

/// The variables that count something.
pub fn counters(statements: &[Statement]) -> Vec<Variable> {
    let mut found = Vec::new();
    for statement in statements {
        match statement {
            Statement::Line(Line { tail: Tail::List(count), .. }) => found.extend(count.variables()),
            Statement::Line(_) => {}
            Statement::Repeat(rounds, body) => {
                if let Rounds::Counted(count) = rounds {
                    found.extend(count.variables());
                }
                found.extend(counters(body));
            }
        }
    }
    found
}
