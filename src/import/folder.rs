//! Imports a folder or an archive: cases in any naming, a package, or a contest of either.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::destination::{
    KEPT_DOT_FILES, Staging, existing_problem, load, move_into_place, problem_dir, slug, stop_if_interrupted,
};
use super::{CaseWriter, ImportNote, Imported, NewProblemToml, Zip};
use crate::config::Workspace;
use crate::data::Data;
use crate::files::{self, ShownAs};
use crate::lang::is_header;
use crate::problem::{FileRole, Problem, Unused, format_of, has_marker};

pub fn import(workspace: &Workspace, path: &Path, id: Option<&str>) -> Result<Imported> {
    let name = if path.is_dir() { files::name(path) } else { files::stem(path) };
    // Polygon calls its archives `name-12$linux.zip`.
    let id = id.map_or_else(|| slug(name.split('$').next().unwrap_or_default()), str::to_owned);
    let dir = problem_dir(workspace, &id)?;
    if files::real(&dir).starts_with(files::real(path))
        || files::real(&workspace.problems).starts_with(files::real(path))
    {
        bail!(
            "{} holds the folder it would be imported into; judge it where it is with `judge PATH`",
            files::shown(path)
        );
    }
    let staging = Staging::new(workspace)?;
    let _shown = ShownAs::new(&staging.unpacked_dir(), path);
    unpack_and_import(workspace, &staging, path, &dir, Imported { id, ..Imported::default() })
        .with_context(|| format!("cannot import {}", files::shown(path)))
}

fn unpack_and_import(
    workspace: &Workspace,
    staging: &Staging,
    path: &Path,
    dir: &Path,
    imported: Imported,
) -> Result<Imported> {
    let unpacked = staging.unpacked_dir();
    fs::create_dir(&unpacked)?;
    if path.is_dir() {
        copy_tree(path, &unpacked)?;
    } else {
        let zip = Zip::open(path).context("it is not a zip archive, a folder, a .json, a .prob or a .yml")?;
        zip.unpack(&unpacked)?;
    }
    let top = inside_wrapper_folders(unpacked)?;
    match packages_in(&top)?.as_slice() {
        [] => import_cases(workspace, staging, &top, dir, imported),
        packages => import_packages(workspace, &top, packages, dir, imported),
    }
}

/// The folders that say what format they are in, ours included. They are imported as they are.
fn packages_in(top: &Path) -> Result<Vec<PathBuf>> {
    if has_marker(top) {
        return Ok(vec![top.to_owned()]);
    }
    let entries = files::walk(top, |dir, _| !has_marker(dir))?.into_iter();
    Ok(entries.filter(|entry| entry.is_dir && has_marker(&entry.path)).map(|entry| entry.path).collect())
}

fn is_contest(dir: &Path) -> Result<bool> {
    Ok(!has_marker(dir) && !packages_in(dir)?.is_empty())
}

fn notes_of(problem: &Problem) -> impl Iterator<Item = ImportNote> {
    let notes = problem.notes.iter().cloned().map(ImportNote::Problem);
    notes.chain(problem.unsupported().cloned().map(ImportNote::Unsupported))
}

fn files_to_keep(top: &Path) -> Result<Vec<PathBuf>> {
    let found = files::walk(top, |_, _| true)?;
    let folders = found.iter().filter(|found| found.is_dir).map(|found| &*found.path).chain([top]);
    let dot_files = folders.flat_map(|folder| KEPT_DOT_FILES.iter().map(|name| folder.join(name)));
    // A dangling link is kept, so that a case cannot go missing unnoticed.
    let own = found.iter().filter(|found| !found.is_dir).map(|found| found.path.clone());
    Ok(own.chain(dot_files.filter(|path| path.is_file())).collect())
}

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    for path in files_to_keep(from)? {
        let target = to.join(path.strip_prefix(from)?);
        fs::create_dir_all(files::parent(&target))?;
        std::io::copy(&mut files::open(&path)?, &mut fs::File::create_new(target)?)?;
        stop_if_interrupted()?;
    }
    Ok(())
}

/// Archives often wrap everything in one folder.
fn inside_wrapper_folders(mut dir: PathBuf) -> Result<PathBuf> {
    while let [only] = files::list(&dir)?.as_slice()
        && only.is_dir
        && !matches!(files::name(&only.path).as_str(), "in" | "input")
    {
        dir = only.path.clone();
    }
    Ok(dir)
}

fn import_packages(
    workspace: &Workspace,
    top: &Path,
    packages: &[PathBuf],
    dir: &Path,
    mut imported: Imported,
) -> Result<Imported> {
    let mut inputs = Vec::new();
    for package in packages {
        let is_one_of_several = packages.len() > 1;
        let shown = is_one_of_several.then(|| ShownAs::new(top, dir));
        let loaded = load(workspace, &imported.id, package);
        drop(shown);
        let problem = match loaded {
            // One broken problem does not cost the rest of its contest.
            Err(error) if is_one_of_several => {
                imported.notes.push(ImportNote::CannotBeLoaded { error: format!("{error:#}") });
                continue;
            }
            loaded => loaded?,
        };
        inputs.extend(problem.cases.iter().filter_map(|case| case.input.path().map(Path::to_owned)));
        for note in notes_of(&problem) {
            imported.notes.push(if package == top {
                note
            } else {
                ImportNote::InContest { problem: files::name(package), note: Box::new(note) }
            });
        }
    }
    if !dir.exists() {
        move_into_place(top, dir)?;
        return Ok(Imported { created: vec![dir.to_owned()], new_cases: inputs.len(), ..imported });
    }
    let is_same_kind = |package: &PathBuf| {
        let own = dir.join(package.strip_prefix(top).unwrap_or(package));
        files::list(&own).map_or(true, |entries| entries.is_empty()) || format_of(&own) == format_of(package)
    };
    let would_nest = if has_marker(top) { is_contest(dir)? } else { has_marker(dir) };
    if would_nest || !packages.iter().all(is_same_kind) {
        bail!(
            "{} is a different kind of problem, and was left as it is; choose another --id",
            files::shown(dir)
        );
    }
    let is_new = |input: &&PathBuf| input.strip_prefix(top).is_ok_and(|rest| !dir.join(rest).exists());
    imported.new_cases = inputs.iter().filter(is_new).count();
    add_missing(files_to_keep(top)?, top, dir, &mut imported)?;
    Ok(imported)
}

fn import_cases(
    workspace: &Workspace,
    staging: &Staging,
    top: &Path,
    dir: &Path,
    mut imported: Imported,
) -> Result<Imported> {
    let incoming = load(workspace, &imported.id, top)?;
    if let Some((folder, _)) =
        incoming.files.iter().find(|(_, role)| *role == FileRole::Unused(Unused::OtherProblem))
    {
        bail!("{} has cases and solutions of its own; import one problem at a time", files::shown(folder));
    }
    if incoming.cases.is_empty() {
        bail!("it holds no cases, such as 1.in and 1.out");
    }
    imported.notes.extend(incoming.notes.iter().cloned().map(ImportNote::Problem));
    let statement = incoming.statement_path().filter(|path| path.starts_with(top)).map(Path::to_owned);
    let Some(existing) = existing_problem(workspace, &imported.id, dir)? else {
        CaseWriter::in_empty(staging.problem_dir()).merge(&[], &incoming.cases, &mut imported)?;
        for path in programs(workspace, top, &incoming)?.into_iter().chain(statement) {
            fs::rename(&path, staging.problem_dir().join(files::name(&path)))?;
        }
        staging.finish(&NewProblemToml::default().to_toml(), dir)?;
        return Ok(Imported { created: vec![dir.to_owned()], ..imported });
    };
    // Without their checker or interactor, the new cases would give wrong verdicts.
    let wanted = [
        incoming.jury.checkers.first().filter(|_| existing.jury.checkers.is_empty()),
        incoming.interactor().filter(|_| existing.interactor().is_none()),
    ];
    let mut jury: Vec<_> = wanted.into_iter().flatten().map(|source| source.path.clone()).collect();
    jury.retain(|path| path.starts_with(top));
    if !jury.is_empty() && existing.is_package() {
        bail!("{} is a package, and cannot take another checker; choose another --id", files::shown(dir));
    } else if !jury.is_empty() {
        jury.extend(files::list(top)?.into_iter().map(|found| found.path).filter(|path| is_header(path)));
    }
    CaseWriter::new(&existing)?.merge(&existing.cases, &incoming.cases, &mut imported)?;
    let paths =
        files::all_below(top)?.into_iter().filter(|path| jury.iter().any(|own| path.starts_with(own)));
    let statement = statement.filter(|_| existing.statement_path().is_none());
    add_missing(paths.chain(statement), top, dir, &mut imported)?;
    Ok(imported)
}

/// The checker, solutions and other code that lie beside the cases.
fn programs(workspace: &Workspace, top: &Path, incoming: &Problem) -> Result<Vec<PathBuf>> {
    let jury = incoming.jury.checkers.iter().chain(incoming.interactor()).map(|source| &*source.path);
    let used: Vec<&Path> =
        jury.chain(incoming.solutions.iter().filter_map(|solution| solution.path())).collect();
    let is_code = |path: &PathBuf| {
        let holds_cases = || {
            incoming.cases.iter().any(|case| case.input.path().is_some_and(|input| input.starts_with(path)))
        };
        workspace.languages.is_source(path)
            || is_header(path)
            || (used.iter().any(|program| program.starts_with(path)) && !holds_cases())
    };
    Ok(files::list(top)?.into_iter().map(|found| found.path).filter(is_code).collect())
}

/// Copies those of `paths`, which lie below `top`, that `dir` does not have yet.
fn add_missing(
    paths: impl IntoIterator<Item = PathBuf>,
    top: &Path,
    dir: &Path,
    imported: &mut Imported,
) -> Result<()> {
    let mut differing = Vec::new();
    let add = |path: PathBuf| {
        let target = dir.join(path.strip_prefix(top)?);
        if target.symlink_metadata().is_err() {
            files::create(&target, files::open(&path)?)?;
            imported.created.push(target);
        } else if Data::File(path).digest()? != Data::File(target.clone()).digest()? {
            differing.push(target);
        }
        stop_if_interrupted()
    };
    paths.into_iter().try_for_each(add).inspect_err(|_| imported.undo(dir))?;
    if !differing.is_empty() {
        imported.notes.push(ImportNote::FilesKept(differing));
    }
    Ok(())
}
