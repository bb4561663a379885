//! Where the package, the imports and the types of one Java file are.

use std::ops::Range;
use std::path::Path;

use crate::lang::bundler::{Tokens, is_name_part};
use crate::lang::java::outline::SYNTAX;

pub struct Unit<'a> {
    pub path: &'a Path,
    pub text: &'a str,
    pub tokens: Tokens<'a>,
    pub package: Option<Statement<'a>>,
    pub imports: Vec<Statement<'a>>,
    /// Those at the top level.
    pub types: Vec<Type<'a>>,
    /// The index of the first token after the package and the imports.
    pub body: usize,
}

/// A `package` or an `import`.
pub struct Statement<'a> {
    /// The parts of the dotted name.
    pub name: Vec<&'a str>,
    pub is_static: bool,
    /// With its line end, if that follows at once.
    pub range: Range<usize>,
}

pub struct Type<'a> {
    pub name: &'a str,
    /// The word `public`, and the space after it.
    pub public: Option<Range<usize>>,
    /// Those that another file can import.
    pub members: Vec<Member<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Member<'a> {
    pub name: &'a str,
    pub kind: MemberKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MemberKind {
    Type,
    Method,
    Field,
}

impl<'a> Unit<'a> {
    pub fn of(path: &'a Path, text: &'a str) -> Self {
        let tokens = Tokens::of(SYNTAX, text);
        let mut unit =
            Self { path, text, tokens, package: None, imports: Vec::new(), types: Vec::new(), body: 0 };
        while let keyword @ ("package" | "import" | ";") = unit.tokens.at(unit.body)
            && let Some(end) = unit.tokens.next(unit.body, ";")
        {
            let statement = unit.statement(unit.body, end);
            match keyword {
                "package" => unit.package = Some(statement),
                "import" => unit.imports.push(statement),
                _ => {}
            }
            unit.body = end + 1;
        }
        unit.read_types();
        unit
    }

    pub fn package_name(&self) -> &[&'a str] {
        self.package.as_ref().map_or(&[], |package| &package.name)
    }

    fn statement(&self, first: usize, last: usize) -> Statement<'a> {
        let words = (first + 1..last).map(|index| self.tokens.at(index));
        let mut range = self.tokens.span(first, last);
        if self.text[range.end..].starts_with('\n') {
            range.end += 1;
        }
        Statement {
            name: words.filter(|word| !matches!(*word, "." | "static")).collect(),
            is_static: self.tokens.at(first + 1) == "static",
            range,
        }
    }

    fn read_types(&mut self) {
        let mut depth = 0_usize;
        // The first token of the declaration that is being read.
        let mut start = self.body;
        for index in self.body..self.tokens.count() {
            match self.tokens.at(index) {
                "{" | "(" => depth += 1,
                "}" | ")" => depth = depth.saturating_sub(1),
                name if depth == 0 && self.names_type(index) => {
                    let public = (start..index).find(|&earlier| self.tokens.at(earlier) == "public");
                    let public = public.map(|word| self.with_space_after(word));
                    self.types.push(Type { name, public, members: Vec::new() });
                }
                _ if depth == 1 => {
                    if let Some(member) = self.member(start, index)
                        && let Some(owner) = self.types.last_mut()
                    {
                        owner.members.push(member);
                    }
                }
                _ => {}
            }
            if matches!((self.tokens.at(index), depth), (";" | "}", 0 | 1) | ("{", 1))
                && self.tokens.at(index + 1) != ")"
            {
                start = index + 1;
            }
        }
    }

    fn with_space_after(&self, index: usize) -> Range<usize> {
        let range = self.tokens.span(index, index);
        range.start..range.end + usize::from(self.text[range.end..].starts_with(' '))
    }

    fn names_type(&self, index: usize) -> bool {
        let is_record =
            self.tokens.before(index) == "record" && matches!(self.tokens.at(index + 1), "(" | "<");
        let follows_keyword = matches!(self.tokens.before(index), "class" | "interface" | "enum");
        (is_record || follows_keyword) && self.tokens.at(index).starts_with(is_name_part)
    }

    /// The member that this token names, in a declaration that begins at `start`.
    fn member(&self, start: usize, index: usize) -> Option<Member<'a>> {
        let name = self.tokens.at(index);
        let before = self.tokens.before(index);
        let follows_type =
            matches!(before, ">" | "]" | ",") || (before.starts_with(is_name_part) && before != "new");
        if !follows_type || !name.starts_with(|c: char| is_name_part(c) && !c.is_ascii_digit()) {
            return None;
        }
        let has = |word| (start..index).any(|earlier| self.tokens.at(earlier) == word);
        if has("private") {
            return None;
        }
        if self.names_type(index) {
            return Some(Member { name, kind: MemberKind::Type });
        }
        if !has("static") || has("throws") || has("implements") {
            return None;
        }
        let kind = match self.tokens.at(index + 1) {
            "(" => MemberKind::Method,
            "=" | ";" | "," => MemberKind::Field,
            _ => return None,
        };
        Some(Member { name, kind })
    }
}
