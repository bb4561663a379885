//! An ordinary problem folder: cases in any naming, perhaps with programs beside them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Draft, pairing, shares, solutions};
use crate::config::{SETTINGS_FILE, Workspace};
use crate::files::{self, Found};
use crate::source;
use crate::verdict::Expectation;

const SOLUTION_FOLDERS: &[&str] = &["solutions", "submissions"];
/// File names of the problem's own programs, beside `checker` and `interactor`.
const GENERATORS: &[&str] = &["generator", "gen"];
const VALIDATORS: &[&str] = &["validator", "validate", "val"];

fn may_be_program(path: &Path, role: &str) -> bool {
    files::stem(path).eq_ignore_ascii_case(role)
        && !["md", "txt", "log", "h", "hpp"].contains(&files::extension(path))
        && !pairing::looks_like_case(path)
}

pub fn read(problem: &mut Draft, workspace: &Workspace) -> Result<()> {
    let (dir, languages) = (problem.dir.clone(), &workspace.languages);
    let holds_solutions = |path: &Path| {
        let name = files::name(path);
        SOLUTION_FOLDERS.contains(&name.as_str()) || Expectation::of_category(&name, false).is_some()
    };
    let found = files::walk(&dir, |path, depth| depth > 1 || !holds_solutions(path))?;
    let (sources, data): (Vec<Found>, Vec<Found>) =
        found.into_iter().partition(|found| found.is_dir || languages.is_source(&found.path));
    let paired = pairing::pair(&dir, &data)?;
    problem.cases = paired.cases;
    problem.note_paths("no input was found, so an empty one is used for", &paired.lone_answers);
    problem.note_paths("not run, as nothing pairs with them", &paired.strays);

    let (mut top, nested): (Vec<Found>, Vec<Found>) =
        sources.into_iter().partition(|found| files::parent(&found.path) == dir);
    top.sort_by(|a, b| crate::text::natural_order(&files::name(&a.path), &files::name(&b.path)));
    let mut take = |stems: &[&str]| -> Vec<PathBuf> {
        let has_role = |found: &mut Found| {
            let is_program = !found.is_dir
                || nested.iter().any(|inner| !inner.is_dir && inner.path.starts_with(&found.path));
            is_program && stems.contains(&files::stem(&found.path).to_lowercase().as_str())
        };
        top.extract_if(.., has_role).map(|found| found.path).collect()
    };
    let (checkers, interactors, generators) = (take(&["checker"]), take(&["interactor"]), take(GENERATORS));
    take(VALIDATORS);
    let own = &mut problem.keys;
    for (role, key, found) in
        [("checker", &mut own.checker, checkers), ("interactor", &mut own.interactor, interactors)]
    {
        if let (None, [first, second, ..]) = (&key, found.as_slice()) {
            bail!(
                "{} and {} are both a {role}; name one with `{role}` in problem.toml",
                files::shown(first),
                files::shown(second)
            );
        }
        *key = key.take().or(found.into_iter().next());
        // To pass over it could accept a wrong answer.
        let is_it = |path: &&PathBuf| *files::parent(path) == dir && may_be_program(path, role);
        if let Some(path) = data.iter().map(|found| &found.path).find(is_it).filter(|_| key.is_none()) {
            bail!(
                "{} is no source in a known language; put the {role}'s source there, or add its language to {SETTINGS_FILE}",
                files::shown(path)
            );
        }
    }
    if own.shape.is_none() {
        own.generator = own.generator.take().or(generators.into_iter().next());
    }
    problem.keys = problem.keys.clone().over(&workspace.defaults);

    let named = [&problem.keys.checker, &problem.keys.interactor, &problem.keys.generator].map(Clone::clone);
    top.retain(|found| !named.iter().flatten().any(|path| path.starts_with(&found.path)));
    let (folders, beside): (Vec<Found>, Vec<Found>) = top.into_iter().partition(|found| found.is_dir);
    let mut programs: Vec<PathBuf> = beside.into_iter().map(|found| found.path).collect();
    let jury: Vec<PathBuf> = named.into_iter().flatten().collect();
    solutions::drop_helpers(&mut programs, &jury, languages);
    if dir.join("Cargo.toml").is_file() && dir.join("src").is_dir() {
        programs.retain(|path| !path.ends_with("build.rs"));
        programs.push(dir.clone());
    }
    let mut passed_over = Vec::new();
    let mut filed = Vec::new();
    for folder in folders.into_iter().map(|found| found.path) {
        let has_sources = nested.iter().any(|inner| !inner.is_dir && inner.path.starts_with(&folder));
        match Expectation::of_category(&files::name(&folder), false) {
            Some(expectation) => {
                filed.extend(solutions::in_category(problem, workspace, &folder, &dir, &expectation)?)
            }
            None if holds_solutions(&folder) => {
                filed.extend(solutions::in_folder(problem, workspace, &folder)?)
            }
            None if folder.join("Cargo.toml").is_file() => programs.push(folder),
            None if folder.ends_with("src") && has_sources => {
                programs.extend((!programs.contains(&dir)).then_some(folder))
            }
            None => passed_over.extend(has_sources.then_some(folder)),
        }
    }
    problem.solutions = programs
        .into_iter()
        .flat_map(source::programs_at)
        .map(|path| solutions::at(problem, workspace, path, &dir, Expectation::Accepted))
        .collect();
    if problem.solutions.is_empty() && filed.is_empty() {
        problem.note_paths("sources in these folders are judged only when named with -s", &passed_over);
    }
    shares::share_out_cases(problem);
    problem.solutions.extend(filed);
    Ok(())
}
