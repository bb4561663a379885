//! Splits a shape into lines of tokens.

use std::fmt;

use super::error::{Position, ShapeError};
use super::fraction::Fraction;

#[derive(Clone, PartialEq)]
pub enum Token {
    Number(Fraction),
    Name(String),
    Text(String),
    Symbol(char),
    /// One of `== != < <= > >=`.
    Comparison(&'static str),
    Dots,
    End,
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Token::Number(_) => write!(f, "a number"),
            Token::Name(name) => write!(f, "`{name}`"),
            Token::Text(_) => write!(f, "a string"),
            Token::Symbol(symbol) => write!(f, "`{symbol}`"),
            Token::Comparison(symbol) => write!(f, "`{symbol}`"),
            Token::Dots => write!(f, "`..`"),
            Token::End => write!(f, "the end of the line"),
        }
    }
}

pub struct Line {
    pub indent: String,
    /// At least one token, then `Token::End`.
    pub tokens: Vec<(Token, Position)>,
}

/// The lines that hold more than blanks and a comment.
pub fn lex(text: &str) -> Result<Vec<Line>, ShapeError> {
    let mut lines = Vec::new();
    for (index, text) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        let mut lexer = Lexer { chars: text.chars().collect(), next: 0, line: index + 1 };
        let indent = lexer.take_while(char::is_whitespace);
        let tokens = lexer.tokens()?;
        if tokens.len() > 1 {
            lines.push(Line { indent, tokens });
        }
    }
    Ok(lines)
}

struct Lexer {
    chars: Vec<char>,
    next: usize,
    line: usize,
}

impl Lexer {
    fn position(&self) -> Position {
        Position { line: self.line, column: self.next + 1 }
    }

    fn peek(&self, ahead: usize) -> Option<char> {
        self.chars.get(self.next + ahead).copied()
    }

    fn digit_at(&self, ahead: usize) -> bool {
        self.peek(ahead).is_some_and(|c| c.is_ascii_digit())
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> String {
        let start = self.next;
        while self.peek(0).is_some_and(&wanted) {
            self.next += 1;
        }
        self.chars[start..self.next].iter().collect()
    }

    fn tokens(&mut self) -> Result<Vec<(Token, Position)>, ShapeError> {
        let mut tokens = Vec::new();
        loop {
            let after_last = self.position();
            self.take_while(char::is_whitespace);
            let at = self.position();
            if let Some(symbol) = self.comparison() {
                self.next += symbol.len();
                tokens.push((Token::Comparison(symbol), at));
                continue;
            }
            let token = match self.peek(0) {
                None | Some('#') => {
                    tokens.push((Token::End, after_last));
                    return Ok(tokens);
                }
                Some('0'..='9') => self.number()?,
                Some(quote @ ('"' | '\'')) => self.text(quote)?,
                Some('.') if self.peek(1) == Some('.') => {
                    self.next += 2;
                    Token::Dots
                }
                Some(symbol @ ('+' | '-' | '*' | '/' | '%' | '^' | '(' | ')' | ',' | '=')) => {
                    self.next += 1;
                    Token::Symbol(symbol)
                }
                Some(c) if c.is_alphabetic() || c == '_' => {
                    Token::Name(self.take_while(|c| c.is_alphanumeric() || c == '_'))
                }
                Some('.') => {
                    return Err(at.error("stray `.`: a range is written 1..5, a decimal 0.5"));
                }
                Some(c) => return Err(at.error(format!("unexpected `{}`", c.escape_debug()))),
            };
            tokens.push((token, at));
        }
    }

    fn comparison(&self) -> Option<&'static str> {
        let is_here =
            |symbol: &&str| symbol.chars().enumerate().all(|(ahead, c)| self.peek(ahead) == Some(c));
        ["==", "!=", "<=", ">=", "<", ">"].into_iter().find(is_here)
    }

    fn digits(&mut self) -> String {
        self.take_while(|c| c.is_ascii_digit() || c == '_').replace('_', "")
    }

    fn number(&mut self) -> Result<Token, ShapeError> {
        let at = self.position();
        let whole = self.digits();
        let mut decimals = String::new();
        if self.peek(0) == Some('.') && self.digit_at(1) {
            self.next += 1;
            decimals = self.digits();
        }
        let mut exponent = String::from("0");
        if matches!(self.peek(0), Some('e' | 'E')) {
            let sign = self.peek(1).filter(|c| matches!(c, '+' | '-'));
            let prefix = 1 + usize::from(sign.is_some());
            if self.digit_at(prefix) {
                self.next += prefix;
                exponent = format!("{}{}", sign.unwrap_or('+'), self.digits());
            }
        }
        if self.peek(0).is_some_and(char::is_alphabetic) {
            let message = "a letter follows this number: a product needs a `*`, as in 2*n";
            return Err(at.error(message));
        }
        exact_value(&whole, &decimals, &exponent)
            .map(Token::Number)
            .ok_or_else(|| at.error("this number has too many digits"))
    }

    fn text(&mut self, quote: char) -> Result<Token, ShapeError> {
        let opening = self.position();
        let mut text = String::new();
        loop {
            self.next += 1;
            match (self.peek(0), self.peek(1)) {
                (None, _) => {
                    return Err(opening.error(format!("this string has no closing {quote}")));
                }
                (Some('\\'), Some(escaped @ ('\\' | '"' | '\''))) => {
                    self.next += 1;
                    text.push(escaped);
                }
                (Some(c), _) if c == quote => {
                    self.next += 1;
                    return Ok(Token::Text(text));
                }
                (Some(c), _) => text.push(c),
            }
        }
    }
}

/// Avoids floating point, which would round 999999999999999999 and 0.1.
fn exact_value(whole: &str, decimals: &str, exponent: &str) -> Option<Fraction> {
    let digits = format!("{whole}{decimals}").parse().ok()?;
    let exponent = i128::from(exponent.parse::<i32>().ok()?) - decimals.len() as i128;
    Fraction::whole(digits).times(Fraction::whole(10).power(exponent)?)
}
