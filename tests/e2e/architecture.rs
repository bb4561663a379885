//! Imports in `src/` run one way: down the table in docs/architecture.md, and never between two files both ways.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::manual::{captures, project, read};

#[test]
fn imports_run_down_the_architecture_table() {
    let layers = captures(r"(?m)^\| `(\w+)` \|", &read("docs/architecture.md"));
    let depth = |module: &str| layers.iter().position(|layer| layer == module);
    let sources = walkdir::WalkDir::new(project("src")).into_iter().flatten();
    for file in sources.filter(|file| file.path().extension().is_some_and(|extension| extension == "rs")) {
        let module =
            Path::new(file.relative_path().iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        assert!(module == "main" || depth(module).is_some(), "{module} is not in the table");
        let text = fs::read_to_string(file.path()).unwrap();
        let used = captures(r"\bcrate::(\w+|\{[^}]*\})", &text).join(" ");
        for import in captures(r"(\w+)", &used).iter().filter(|word| depth(word).is_some()) {
            assert!(depth(import) >= depth(module), "{} imports {import}", file.path().display());
        }
        let is_os_layer = file.relative_path().starts_with("exec/os");
        assert!(is_os_layer || !text.contains("unsafe {"), "{} has unsafe code", file.path().display());
    }
}

#[test]
fn no_two_files_import_each_other() {
    let sources = Sources::load(&|file| fs::read_to_string(project("src").join(file)).ok());
    assert!(sources.0.len() > 50, "only {} modules were found", sources.0.len());
    let pairs = sources.mutual_imports();
    assert!(pairs.is_empty(), "move what these share to a file below both:\n{}", pairs.join("\n"));
}

#[test]
fn mutual_imports_are_found_through_re_exports_but_not_in_tests() {
    let files = BTreeMap::from([
        ("main.rs", "mod a; mod b; mod c; fn main() { b::run() }"),
        ("a/mod.rs", "mod inner; pub use inner::Inner as Outer; pub const N: u8 = 1;"),
        ("a/inner.rs", "use super::N; use crate::{b::{self}, c::C}; fn f() { dbg!(b::run()); }"),
        ("b.rs", "use crate::a::Outer; pub fn run() {}"),
        ("c.rs", "pub struct C; #[cfg(test)] mod tests { use crate::a::Outer; }"),
    ]);
    let sources = Sources::load(&|file| files.get(file).map(|text| text.to_string()));
    assert_eq!(sources.mutual_imports(), ["a/inner.rs (run) and b.rs (Inner)"]);
}

/// The parts of a path such as `super::job::Job`. A module's own path starts below `crate`.
type Segments = Vec<String>;

/// What one file declares and names, outside its `#[cfg(test)]` items.
#[derive(Default)]
struct Module {
    file: String,
    children: BTreeSet<String>,
    /// Each name that a `use` brings in, with its path. A name may have one for each system.
    imports: Vec<(String, Segments)>,
    /// The paths in its code and its private imports. A re-export alone is not a use.
    used: BTreeSet<Segments>,
}

impl Module {
    fn scan(&mut self, stream: TokenStream) {
        let tokens: Vec<TokenTree> = stream.into_iter().collect();
        let mut rest = tokens.as_slice();
        let mut previous = String::new();
        while let Some(token) = rest.first() {
            let mut length = 1;
            match token {
                TokenTree::Group(group)
                    if previous == "#" && group.to_string().replace(' ', "") == "[cfg(test)]" =>
                {
                    length = rest.iter().position(ends_item).map_or(rest.len(), |end| end + 1);
                }
                // The brackets of `pub(super)` leave `pub` as the previous word.
                TokenTree::Group(_) if previous == "pub" => {
                    rest = &rest[1..];
                    continue;
                }
                TokenTree::Group(group) => self.scan(group.stream()),
                TokenTree::Ident(word) if word == "mod" && is_symbol(rest.get(2), ';') => {
                    self.children.insert(rest[1].to_string());
                    length = 2;
                }
                TokenTree::Ident(word) if word == "use" && !is_symbol(rest.get(1), '<') => {
                    length = rest.iter().position(|token| is_symbol(Some(token), ';')).unwrap();
                    let imports = expand_use(&rest[1..length], &[]);
                    if previous != "pub" {
                        self.used.extend(imports.iter().map(|(_, path)| path.clone()));
                    }
                    self.imports.extend(imports);
                }
                // After a single dot comes a field or a method.
                TokenTree::Ident(_) if previous != "." => {
                    let path = leading_path(rest);
                    length = 3 * path.len() - 2;
                    self.used.insert(path);
                }
                _ => {}
            }
            previous = match token {
                TokenTree::Group(_) => String::new(),
                TokenTree::Punct(_) if previous == "." => "..".to_owned(),
                _ => token.to_string(),
            };
            rest = &rest[length..];
        }
    }
}

fn is_symbol(token: Option<&TokenTree>, symbol: char) -> bool {
    matches!(token, Some(TokenTree::Punct(found)) if found.as_char() == symbol)
}

fn ends_item(token: &TokenTree) -> bool {
    is_symbol(Some(token), ';')
        || matches!(token, TokenTree::Group(body) if body.delimiter() == Delimiter::Brace)
}

/// The `a::b::c` that `tokens` start with.
fn leading_path(mut tokens: &[TokenTree]) -> Segments {
    let mut path = Vec::new();
    while let Some(TokenTree::Ident(segment)) = tokens.first() {
        path.push(segment.to_string());
        if !is_symbol(tokens.get(1), ':') || !is_symbol(tokens.get(2), ':') {
            break;
        }
        tokens = &tokens[3..];
    }
    path
}

/// Each name in a list such as `a::{self, b as c}, d`, with its whole path.
fn expand_use(tokens: &[TokenTree], prefix: &[String]) -> Vec<(String, Segments)> {
    let mut imports = Vec::new();
    for entry in tokens.split(|token| is_symbol(Some(token), ',')) {
        let mut path = [prefix, &leading_path(entry)].concat();
        path.pop_if(|last| last == "self");
        match entry {
            [] => {}
            [.., TokenTree::Group(list)] => {
                let list: Vec<TokenTree> = list.stream().into_iter().collect();
                imports.extend(expand_use(&list, &path));
            }
            [.., TokenTree::Ident(word), alias] if word == "as" => imports.push((alias.to_string(), path)),
            [.., TokenTree::Punct(_)] => {
                path.push("*".to_owned());
                imports.push(("*".to_owned(), path));
            }
            _ => imports.push((path.last().unwrap().clone(), path)),
        }
    }
    imports
}

/// What a path leads to: a module, or an item that the module defines.
struct Target {
    module: Segments,
    item: Option<String>,
}

/// Every module that `main.rs` leads to, on any system.
struct Sources(BTreeMap<Segments, Module>);

impl Sources {
    fn load(read_file: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut modules = BTreeMap::new();
        let mut pending = vec![Segments::new()];
        while let Some(path) = pending.pop() {
            let stem = if path.is_empty() { "main".to_owned() } else { path.join("/") };
            let (text, file) = [format!("{stem}.rs"), format!("{stem}/mod.rs")]
                .into_iter()
                .find_map(|file| Some((read_file(&file)?, file)))
                .unwrap_or_else(|| panic!("the module {stem} has no file"));
            let mut module = Module { file, ..Module::default() };
            module.scan(text.parse().unwrap());
            pending.extend(module.children.iter().map(|child| child_path(&path, child)));
            modules.insert(path, module);
        }
        Self(modules)
    }

    /// Follows `path`, as written in the module `from`. A path into another crate leads nowhere.
    fn resolve(&self, from: &[String], path: &[String]) -> Vec<Target> {
        let module = &self.0[from];
        let first = &path[0];
        // In `use which::which`, the first `which` is a crate and not the imported name.
        let is_imported = module.imports.iter().any(|(name, path)| name == first && path[0] != *first);
        if first == "crate" {
            self.look_up(&[], &path[1..])
        } else if first == "self" {
            self.look_up(from, &path[1..])
        } else if first == "super" || is_imported || module.children.contains(first) {
            self.look_up(from, path)
        } else {
            Vec::new()
        }
    }

    /// Finds `path` among the names of the module `within`, following re-exports.
    fn look_up(&self, within: &[String], path: &[String]) -> Vec<Target> {
        let Some((first, rest)) = path.split_first() else {
            return vec![Target { module: within.to_vec(), item: None }];
        };
        if first == "super" {
            return self.look_up(&within[..within.len().saturating_sub(1)], rest);
        }
        let module = &self.0[within];
        let imports: Vec<_> =
            module.imports.iter().filter(|(name, _)| name == first && name != "*").collect();
        // A function may have the name of its module, as in `pub use run::run`.
        if module.children.contains(first) && (imports.is_empty() || !rest.is_empty()) {
            return self.look_up(&child_path(within, first), rest);
        }
        if imports.is_empty() {
            return vec![Target { module: within.to_vec(), item: Some(first.clone()) }];
        }
        let mut targets = Vec::new();
        for target in imports.iter().flat_map(|(_, import)| self.resolve(within, import)) {
            match target.item {
                Some(_) => targets.push(target),
                None => targets.extend(self.look_up(&target.module, rest)),
            }
        }
        targets
    }

    /// A line for each pair of files, with an item that each takes from the other.
    fn mutual_imports(&self) -> Vec<String> {
        let mut taken = BTreeMap::new();
        for (path, module) in &self.0 {
            for target in module.used.iter().flat_map(|used| self.resolve(path, used)) {
                if let Some(item) = target.item {
                    taken.insert((&module.file, &self.0[&target.module].file), item);
                }
            }
        }
        let mut pairs = Vec::new();
        for (&(first, second), item) in &taken {
            if first < second
                && let Some(other_item) = taken.get(&(second, first))
            {
                pairs.push(format!("{first} ({item}) and {second} ({other_item})"));
            }
        }
        pairs
    }
}

fn child_path(parent: &[String], child: &str) -> Segments {
    [parent, &[child.to_owned()]].concat()
}
