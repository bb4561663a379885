//! Imports a folder or an archive: cases in any naming, a package, or a contest of either.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{CaseWriter, Draft, Imported, Sheet, archive, problem_dir, slug};
use crate::config::{PROBLEM_FILE, ProblemKeys, Workspace};
use crate::problem::{self, Place, Problem};
use crate::{files, text};

/// Dot files that are part of a package.
const KEPT_DOT_FILES: &[&str] = &[".timelimit"];

pub fn import(workspace: &Workspace, path: &Path, id: Option<&str>) -> Result<Imported> {
    let name = if path.is_dir() { files::name(path) } else { files::stem(path) };
    // Polygon calls its archives `name-12$linux.zip`.
    let id = id.map_or_else(
        || slug(name.split('$').next().unwrap_or_default()),
        |id| id.trim_end_matches('/').to_owned(),
    );
    let dir = problem_dir(workspace, &id)?;
    if files::real(&dir).starts_with(files::real(path))
        || files::real(&workspace.problems).starts_with(files::real(path))
    {
        bail!(
            "{} holds the folder it would be imported into; judge it where it is with `judge PATH`",
            files::shown(path)
        );
    }
    let draft = Draft::new(workspace)?;
    let unpacked = draft.holder.path().join("unpacked");
    let gather = || {
        fs::create_dir(&unpacked)?;
        if path.is_dir() { copy_tree(path, &unpacked) } else { archive::unpack(path, &unpacked) }?;
        let top = past_wrappers(unpacked.clone())?;
        let imported = Imported { id: id.clone(), ..Imported::default() };
        match packages_in(&top)?.as_slice() {
            [] => import_cases(workspace, &draft, &top, &dir, imported),
            packages => import_packages(workspace, &draft, (&top, packages), &dir, imported),
        }
    };
    // The draft's name means nothing to the user.
    let in_users_terms = |error: anyhow::Error| {
        anyhow::anyhow!(format!("{error:#}").replace(&files::shown(&unpacked), &files::shown(path)))
    };
    gather().map_err(in_users_terms).with_context(|| format!("cannot import {}", files::shown(path)))
}

fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    let found = files::walk(from, |_, _| true)?;
    let folders = found.iter().filter(|found| found.is_dir).map(|found| &*found.path).chain([from]);
    let dot_files = folders.flat_map(|folder| KEPT_DOT_FILES.iter().map(|name| folder.join(name)));
    for path in found.iter().map(|found| found.path.clone()).chain(dot_files).filter(|path| path.is_file()) {
        let target = to.join(path.strip_prefix(from)?);
        fs::create_dir_all(files::parent(&target))?;
        std::io::copy(&mut files::open(&path)?, &mut fs::File::create_new(target)?)?;
        anyhow::ensure!(!crate::exec::interrupted(), "interrupted");
    }
    Ok(())
}

/// Archives often wrap everything in one folder.
fn past_wrappers(mut dir: PathBuf) -> Result<PathBuf> {
    while let [only] = files::list(&dir)?.as_slice()
        && only.is_dir
        && !matches!(files::name(&only.path).as_str(), "in" | "input")
    {
        dir = only.path.clone();
    }
    Ok(dir)
}

/// The folders that are kept as they are: packages, and problems of our own format.
fn packages_in(top: &Path) -> Result<Vec<PathBuf>> {
    let is_whole = |dir: &Path| problem::is_package(dir) || dir.join(PROBLEM_FILE).is_file();
    if is_whole(top) {
        return Ok(vec![top.to_owned()]);
    }
    let found = files::walk(top, |dir, _| !is_whole(dir))?;
    Ok(found
        .into_iter()
        .filter(|found| found.is_dir && is_whole(&found.path))
        .map(|found| found.path)
        .collect())
}

fn load(workspace: &Workspace, id: &str, dir: &Path) -> Result<Problem> {
    Problem::load(&Place { id: id.to_owned(), dir: dir.to_owned() }, workspace, &ProblemKeys::default())
}

fn import_packages(
    workspace: &Workspace,
    draft: &Draft,
    (top, packages): (&Path, &[PathBuf]),
    dir: &Path,
    mut imported: Imported,
) -> Result<Imported> {
    let mut inputs = Vec::new();
    for package in packages {
        let problem = load(workspace, &imported.id, package)?;
        inputs.extend(problem.cases.iter().filter_map(|case| case.input.path().map(Path::to_owned)));
        imported.notes.extend(problem.notes.into_iter().chain(problem.unsupported));
    }
    if !dir.exists() {
        draft.publish(top, dir)?;
        return Ok(Imported { created: vec![dir.to_owned()], new_cases: inputs.len(), ..imported });
    }
    if packages.iter().any(|package| package == top && problem::is_package(top) != problem::is_package(dir)) {
        bail!(
            "{} is a different kind of problem, and was left as it is; choose another --id",
            files::shown(dir)
        );
    }
    let mut differing = Vec::new();
    for path in files::all_below(top)? {
        let target = dir.join(path.strip_prefix(top)?);
        if target.symlink_metadata().is_err() {
            let written = files::open(&path).and_then(|file| files::create(&target, file));
            written.inspect_err(|_| imported.created.iter().for_each(|path| drop(fs::remove_file(path))))?;
            imported.new_cases += usize::from(inputs.contains(&path));
            imported.created.push(target);
        } else if problem::Data::File(path).digest()? != problem::Data::File(target.clone()).digest()? {
            differing.push(files::shown(&target));
        }
    }
    if !differing.is_empty() {
        imported.notes.push(format!(
            "these differ from the import, and yours were kept: {}",
            text::some_of(&differing)
        ));
    }
    Ok(imported)
}

fn import_cases(
    workspace: &Workspace,
    draft: &Draft,
    top: &Path,
    dir: &Path,
    mut imported: Imported,
) -> Result<Imported> {
    let incoming = load(workspace, &imported.id, top)?;
    if incoming.cases.is_empty() {
        bail!("it holds no cases, such as 1.in and 1.out");
    }
    imported.notes.clone_from(&incoming.notes);
    if dir.exists() {
        let existing = load(workspace, &imported.id, dir)?;
        (imported.created, imported.new_cases) =
            CaseWriter::new(&existing)?.merge(&existing.cases, &incoming.cases)?;
        return Ok(imported);
    }
    (_, imported.new_cases) = CaseWriter::in_empty(draft.dir()).merge(&[], &incoming.cases)?;
    // Without its checker, the problem would give wrong verdicts.
    let is_code = |found: &files::Found| {
        workspace.languages.is_source(&found.path) || matches!(files::extension(&found.path), "h" | "hpp")
    };
    let programs = incoming
        .checkers
        .iter()
        .chain(&incoming.interactor)
        .map(|source| source.path.clone())
        .filter(|path| path.starts_with(top));
    for path in files::list(top)?
        .into_iter()
        .filter(is_code)
        .map(|found| found.path)
        .chain(programs.filter(|path| path.is_dir()))
    {
        fs::rename(&path, draft.dir().join(files::name(&path)))?;
    }
    fs::write(draft.dir().join(PROBLEM_FILE), Sheet::default().to_toml())?;
    draft.publish(&draft.dir(), dir)?;
    Ok(Imported { created: vec![dir.to_owned()], ..imported })
}
