//! Puts each local header where it is included.
//!
//! No condition is evaluated, since the site's macros are not ours. A header is left out only where
//! its guard is sure to be defined; elsewhere it is written again, and the guard decides.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::lines::{Guard, Kind, Line, guard_of, lines_of};
use crate::files;
use crate::lang::bundler::{Bundle, Edits, InlinedBytes, Parts, end_line};
use crate::lang::search::regex;

/// A file may include itself to take another branch. Deeper than this, it is taken to have no end.
const MOST_REENTRIES: usize = 2;
/// Users of other compilers keep a copy of this, and every site has its own.
const GCC_HEADER: &str = "bits/stdc++.h";

type Files<'a> = BTreeMap<&'a Path, Vec<Line>>;

struct Inliner<'a> {
    parts: &'a Parts,
    files: &'a Files<'a>,
    /// The lines that define or undefine each macro.
    macros: BTreeMap<&'a str, Vec<&'a Line>>,
    /// The guards that are sure to be defined here: a set for the top, and one for each open branch.
    defined: Vec<BTreeSet<String>>,
    /// The files with `#pragma once`. Each one's index names the macro that replaces it.
    once: Vec<PathBuf>,
    open: Vec<&'a Path>,
    /// The headers that this unit, and those before it, include outside any branch or brace.
    in_this_unit: BTreeSet<&'a Path>,
    in_earlier_units: BTreeSet<&'a Path>,
    inlined: InlinedBytes,
}

pub fn bundle(parts: &Parts) -> Result<Bundle> {
    let files: Files = parts.files.keys().map(|path| (&**path, lines_of(&parts.text(path)))).collect();
    let units: Vec<&Path> =
        [&parts.main].into_iter().chain(&parts.other_units).map(PathBuf::as_path).collect();
    refuse_shared_statics(&units, &files)?;
    let mut inliner = Inliner::new(parts, &files);
    let mut text = inliner.inline(&parts.main)?;
    for pair in units.windows(2) {
        end_line(&mut text);
        // A unit's own macros, such as `#define int long long`, did not reach the next one.
        for line in &files[pair[0]] {
            if let Kind::Define(name) = &line.kind {
                text += &format!("#undef {name}\n");
            }
        }
        inliner.in_earlier_units.append(&mut inliner.in_this_unit);
        text += "\n";
        text += &inliner.inline(pair[1])?;
    }
    Ok(text.into())
}

/// C would make one variable of the two without a word.
fn refuse_shared_statics(units: &[&Path], files: &Files) -> Result<()> {
    let mut owners = BTreeMap::new();
    for &unit in units {
        for name in files[unit].iter().flat_map(Line::static_variables) {
            if let Some(other) = owners.insert(name, unit).filter(|other| *other != unit) {
                let both = [other, unit].map(files::shown).join(" and ");
                bail!("{both} each have a static `{name}`, which one file cannot keep apart; rename one");
            }
        }
    }
    Ok(())
}

impl<'a> Inliner<'a> {
    fn new(parts: &'a Parts, files: &'a Files<'a>) -> Self {
        let mut macros: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for line in files.values().flatten() {
            if let Kind::Define(name) | Kind::Undef(name) = &line.kind {
                macros.entry(name.as_str()).or_default().push(line);
            }
        }
        Self {
            parts,
            files,
            macros,
            defined: vec![BTreeSet::new()],
            once: Vec::new(),
            open: Vec::new(),
            in_this_unit: BTreeSet::new(),
            in_earlier_units: BTreeSet::new(),
            inlined: InlinedBytes::default(),
        }
    }

    /// The line that defines the macro, if no other line touches it.
    fn only_definition(&self, name: &str) -> Option<&'a Line> {
        match self.macros.get(name)?[..] {
            [line] if line.kind != Kind::Undef(name.to_owned()) => Some(line),
            _ => None,
        }
    }

    fn is_defined(&self, guard: &str) -> bool {
        self.defined.iter().any(|branch| branch.contains(guard))
    }

    fn define(&mut self, guard: &str) {
        if let Some(branch) = self.defined.last_mut() {
            branch.insert(guard.to_owned());
        }
    }

    /// The macro that stands in for the file's `#pragma once`, which means nothing in one file.
    fn once_macro(&mut self, path: &Path) -> String {
        let real = files::real(path);
        let index = self.once.iter().position(|known| *known == real).unwrap_or(self.once.len());
        if index == self.once.len() {
            self.once.push(real);
        }
        format!("BUNDLED_ONCE_{index}")
    }

    fn inline(&mut self, path: &'a Path) -> Result<String> {
        let lines = &self.files[path];
        let is_header = !self.open.is_empty();
        self.inlined.add(path, lines.iter().map(|line| line.code.len()).sum(), self.open.len())?;
        let has_once = is_header && lines.iter().any(|line| line.kind == Kind::Once);
        let once = has_once.then(|| self.once_macro(path));
        if once.as_ref().is_some_and(|once| self.is_defined(once)) {
            return Ok(String::new());
        }
        let guard = guard_of(lines).filter(|guard| is_header && self.only_definition(&guard.name).is_some());
        let skipped = guard.as_ref().filter(|guard| self.is_defined(&guard.name));
        let lines = skipped.map_or(&lines[..], |guard| &lines[..guard.first]);
        if is_header && lines.iter().all(|line| line.kind == Kind::Blank) {
            return Ok(String::new());
        }
        if self.open.iter().filter(|open| **open == path).count() > MOST_REENTRIES {
            return Ok(format!("#error {:?} includes itself without end\n", files::name(path)));
        }
        self.open.push(path);
        let mut text = self.inline_lines(path, lines, guard.as_ref(), once.as_deref())?;
        self.open.pop();
        if is_header {
            end_line(&mut text);
            if text.ends_with("\\\n") {
                text.push('\n');
            }
        }
        Ok(match once {
            Some(once) => format!("#ifndef {once}\n{text}#endif\n"),
            None => text,
        })
    }

    fn inline_lines(
        &mut self,
        path: &'a Path,
        lines: &'a [Line],
        guard: Option<&Guard>,
        once: Option<&str>,
    ) -> Result<String> {
        let mut text = String::new();
        for (index, line) in lines.iter().enumerate() {
            let mut edits = Edits::default();
            match (&line.kind, guard, once) {
                // A guard is no branch: if it is defined already, all that it holds was read before.
                (_, Some(guard), _) if index == guard.first => self.define(&guard.name),
                (_, Some(guard), _) if index == guard.last => {}
                (Kind::If(_), ..) => self.defined.push(BTreeSet::new()),
                (Kind::Else, ..) => {
                    self.close_branch();
                    self.defined.push(BTreeSet::new());
                }
                (Kind::Endif, ..) => self.close_branch(),
                (Kind::Once, _, Some(once)) => {
                    self.define(once);
                    edits.replace(line.start()..line.code.trim_end().len(), format!("#define {once}"));
                }
                (Kind::Include, ..) => self.include(path, line, &mut edits)?,
                _ => {}
            }
            self.settle_has_include(path, line, &mut edits);
            text += &edits.apply(&line.written);
        }
        Ok(text)
    }

    fn close_branch(&mut self) {
        if self.defined.len() > 1 {
            self.defined.pop();
        }
    }

    fn include(&mut self, from: &Path, line: &'a Line, edits: &mut Edits) -> Result<()> {
        let Some(operand) = line.operand() else { return Ok(()) };
        let mut name = &line.written[operand.clone()];
        if let Some(definition) = self.only_definition(name) {
            name = definition.operand().map_or(name, |value| &definition.written[value]);
        }
        let Some(header) = self.resolve(from, name) else { return Ok(()) };
        let is_plain = line.is_at_file_scope && self.defined.len() == 1;
        if is_plain {
            self.in_this_unit.insert(header);
        }
        // Units may share a header that has no guard.
        let is_shared = is_plain && self.in_earlier_units.contains(header);
        let text = if is_shared { String::new() } else { self.inline(header)? };
        let ends_line =
            line.written[operand.end..].trim().is_empty() && line.written[..line.start()].trim().is_empty();
        edits.replace(if ends_line { 0..line.written.len() } else { line.start()..operand.end }, text);
        Ok(())
    }

    /// A header that was found when the solution was judged is in the bundle, though not on the site.
    fn settle_has_include(&self, from: &Path, line: &Line, edits: &mut Edits) {
        if !line.code.contains("__has_include") {
            return;
        }
        for test in regex!(r#"__has_include\s*\(\s*("[^"]*"|<[^>]*>)\s*\)"#).captures_iter(&line.code) {
            if let (Some(whole), Some(name)) = (test.get(0), test.get(1))
                && self.resolve(from, &line.written[name.range()]).is_some()
            {
                edits.replace(whole.range(), "1");
            }
        }
    }

    /// `written` has its quotes or angle brackets.
    fn resolve(&self, from: &Path, written: &str) -> Option<&'a Path> {
        let name = written.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])?;
        if name == GCC_HEADER {
            return None;
        }
        let beside = written.starts_with('"').then(|| files::parent(from));
        let libraries = self.parts.search_dirs.iter().map(PathBuf::as_path);
        let mut dirs = beside.into_iter().chain(libraries).chain([files::parent(&self.parts.main)]);
        dirs.find_map(|dir| self.parts.find(dir, name))
    }
}
