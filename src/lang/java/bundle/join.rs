//! Joins a program's classes outside any package, and gives the site the class that it starts.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, bail};

use super::unit::{Member, MemberKind, Statement, Type, Unit};
use crate::files;
use crate::lang::bundler::{Bundle, Edits, Parts, Tokens, end_line};
use crate::lang::java::outline::{Outline, SYNTAX};

/// After one of these, a name is that of a variable or a method.
const BEFORE_OTHER_NAMES: &[&str] =
    &[".", "::", "]", "void", "boolean", "byte", "char", "short", "int", "long", "float", "double", "String"];

pub fn bundle(parts: &Parts) -> Result<Bundle> {
    let paths = [&parts.main].into_iter().chain(&parts.other_units);
    let texts: Vec<(&Path, String)> = paths.map(|path| (&**path, parts.text(path))).collect();
    let units = used_units(texts.iter().map(|(path, text)| Unit::of(path, text)).collect());
    refuse_shared_names(&units)?;
    let started = Outline::of(units[0].text).main_class(Some(&files::stem(&parts.main)));
    let started = started.as_deref().and_then(|name| name.rsplit('.').next());
    Ok(match (started, &parts.main_class) {
        (Some(started), Some(wanted)) => with_main_class(&joined(&units), started, wanted),
        _ => joined(&units),
    }
    .into())
}

/// The first unit, and those whose types it leads to.
fn used_units(mut unused: Vec<Unit>) -> Vec<Unit> {
    let mut used = vec![unused.remove(0)];
    let is_named_in = |unit: &Unit, user: &Unit| unit.types.iter().any(|own| user.tokens.contains(own.name));
    let mut next = 0;
    while let Some(user) = used.get(next) {
        let found: Vec<Unit> = unused.extract_if(.., |unit| is_named_in(unit, user)).collect();
        used.extend(found);
        next += 1;
    }
    used
}

fn refuse_shared_names(units: &[Unit]) -> Result<()> {
    let mut owners = BTreeMap::new();
    for unit in units {
        for Type { name, .. } in &unit.types {
            if let Some(other) = owners.insert(name, unit.path).filter(|other| *other != unit.path) {
                let both = [other, unit.path].map(files::shown).join(" and ");
                bail!("{both} each have a class {name}, which one file cannot keep apart; rename one");
            }
        }
    }
    Ok(())
}

fn joined(units: &[Unit]) -> String {
    let main = &units[0];
    let written = |import: &Statement| {
        format!("import {}{};\n", if import.is_static { "static " } else { "" }, import.name.join("."))
    };
    let in_main: BTreeSet<String> = main.imports.iter().map(written).collect();
    let imports = units.iter().flat_map(|unit| &unit.imports).filter(|import| !is_own(import, units));
    let added: BTreeSet<String> = imports.map(written).filter(|import| !in_main.contains(import)).collect();

    let mut edits = without_packages(main, units);
    let head_end = main.imports.last().or(main.package.as_ref()).map_or(0, |last| last.range.end);
    edits.insert(head_end, String::from_iter(added));
    let mut text = edits.apply(main.text);
    if main.package.is_some() {
        text = text.trim_start().to_owned();
    }
    for unit in &units[1..] {
        let mut edits = without_packages(unit, units);
        let imports = unit.imports.iter().map(|import| import.range.clone());
        for range in imports.chain(unit.types.iter().filter_map(|own| own.public.clone())) {
            edits.replace(range, "");
        }
        end_line(&mut text);
        text += &format!("\n{}\n", edits.apply(unit.text).trim());
    }
    text
}

/// The program's own type that a dotted name starts with, and the rest of the name.
fn own_type<'a>(name: &'a [&'a str], units: &'a [Unit<'a>]) -> Option<(&'a Type<'a>, &'a [&'a str])> {
    units.iter().find_map(|unit| {
        let (first, rest) = name.strip_prefix(unit.package_name())?.split_first()?;
        Some((unit.types.iter().find(|own| own.name == *first)?, rest))
    })
}

fn is_own(import: &Statement, units: &[Unit]) -> bool {
    let is_whole_package = |unit: &Unit| import.name.strip_prefix(unit.package_name()) == Some(&["*"]);
    own_type(&import.name, units).is_some() || units.iter().any(is_whole_package)
}

/// Takes away every mention of the program's own packages.
fn without_packages(unit: &Unit, units: &[Unit]) -> Edits {
    let mut edits = Edits::default();
    let own_imports = unit.imports.iter().filter(|import| is_own(import, units));
    for statement in own_imports.chain(&unit.package) {
        edits.replace(statement.range.clone(), "");
    }
    let members = imported_members(unit, units);
    let tokens = &unit.tokens;
    for index in (unit.body..tokens.count()).filter(|&index| !matches!(tokens.before(index), "." | "::")) {
        let start = tokens.span(index, index).start;
        if let Some(type_at) = units.iter().find_map(|other| after_package(tokens, index, other)) {
            edits.replace(start..tokens.span(type_at, type_at).start, "");
        }
        let kind = if tokens.at(index + 1) == "(" { MemberKind::Method } else { MemberKind::Field };
        let is_meant = |member: &Member| {
            member.name == tokens.at(index) && [kind, MemberKind::Type].contains(&member.kind)
        };
        if let Some((owner, _)) = members.iter().find(|(_, member)| is_meant(member)) {
            edits.insert(start, format!("{owner}."));
        }
    }
    edits
}

/// If the full name of one of `unit`'s types starts at this token, the index of its last part.
fn after_package(tokens: &Tokens, index: usize, unit: &Unit) -> Option<usize> {
    let package = &unit.package.as_ref()?.name;
    let type_at = index + 2 * package.len();
    let is_package = package.iter().enumerate().all(|(at, part)| tokens.are(index + 2 * at, &[part, "."]));
    (is_package && unit.types.iter().any(|own| own.name == tokens.at(type_at))).then_some(type_at)
}

/// Nothing can be imported from outside a package, so these are written with their type's name instead.
/// A declaration that hides one of them then does not compile, rather than change its meaning.
fn imported_members<'a>(unit: &'a Unit<'a>, units: &'a [Unit<'a>]) -> Vec<(&'a str, Member<'a>)> {
    let mut members = Vec::new();
    for import in &unit.imports {
        let Some((owner, &[wanted])) = own_type(&import.name, units) else { continue };
        let importable =
            owner.members.iter().filter(|member| import.is_static || member.kind == MemberKind::Type);
        let named = importable.filter(|member| wanted == "*" || wanted == member.name);
        members.extend(named.map(|member| (owner.name, *member)));
    }
    members
}

/// `started` is the class with `main`, as in `Outer$Inner`.
fn with_main_class(text: &str, started: &str, wanted: &str) -> String {
    let unit = Unit::of(Path::new(""), text);
    let tokens = &unit.tokens;
    let places = |name| (unit.body..tokens.count()).filter(move |&index| tokens.at(index) == name);
    let is_top_level = unit.types.iter().any(|own| own.name == started);
    let has_other_meaning = places(started).any(|index| BEFORE_OTHER_NAMES.contains(&tokens.before(index)));
    let keeps_place = started == wanted || (is_top_level && !has_other_meaning);

    let mut edits = Edits::default();
    let losing_public = unit.types.iter().filter(|own| !(keeps_place && own.name == started));
    for range in losing_public.filter_map(|own| own.public.clone()) {
        edits.replace(range, "");
    }
    if started == wanted {
        return edits.apply(text);
    }
    let spare = unused_name(wanted, text);
    for index in places(wanted) {
        edits.replace(tokens.span(index, index), &spare);
    }
    if keeps_place {
        for index in places(started) {
            edits.replace(tokens.span(index, index), wanted);
        }
    } else {
        let path: Vec<&str> =
            started.split('$').map(|part| if part == wanted { &spare } else { part }).collect();
        edits.insert(text.len(), launcher(wanted, &path.join(".")));
    }
    edits.apply(text)
}

fn unused_name(name: &str, text: &str) -> String {
    let tokens = Tokens::of(SYNTAX, text);
    let mut spare = format!("{name}_");
    while tokens.contains(&spare) {
        spare.push('_');
    }
    spare
}

/// A class that only starts another, which cannot be renamed.
fn launcher(name: &str, started: &str) -> String {
    format!(
        "\npublic class {name} {{\n    public static void main(String[] args) throws Throwable {{\n        \
         {started}.main(args);\n    }}\n}}\n"
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const MAIN: &str = "public static void main(String[] a) {}";

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn names_change_in_code_alone(noise in r#"(Sol|Main|package p;|import p\.B;|public |p\.B|[{}'"\\ ]|\PC){0,12}"#) {
            let comment = noise.replace('/', "");
            let string = noise.replace('\\', "\\\\").replace('"', "\\\"");
            let hidden = format!("// {noise}\n/* {comment} */ String s = \" {string}\" + '\"' + \"\"\"\n{string}\n\"\"\";");
            let main = format!("package p;\nimport p.B;\npublic class Sol {{ {hidden} p.B b; Sol() {{}} {MAIN} }}");
            let other = format!("package p;\nimport java.io.*;\npublic class B {{ {hidden} Sol s; }}");
            let mut parts = Parts::of(&[("Sol.java", main), ("B.java", other)]);
            parts.other_units.push(parts.main.with_file_name("B.java"));
            parts.main_class = Some("Main".into());
            let expected = format!(
                "import java.io.*;\npublic class Main {{ {hidden} B b; Main() {{}} {MAIN} }}\n\nclass B {{ {hidden} Main s; }}\n"
            );
            prop_assert_eq!(bundle(&parts).unwrap().text, expected);
        }

        #[test]
        fn any_text_is_read(text in r#"(package |import |static |class |public |void main\(String|[A.*;{}()"]|\PC){0,16}"#) {
            let parts = Parts { main_class: Some("Main".into()), ..Parts::of(&[("A.java", &text)]) };
            prop_assert!(bundle(&parts).is_ok());
        }
    }
}
