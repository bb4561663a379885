//! The package's statement, with its pictures and the files that it links to.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Obstacle;
use super::package::{NewPackage, numbered_file};
use crate::case_names::is_sample;
use crate::data::Data;
use crate::engine::Judged;
use crate::files;
use crate::limits::MAX_PAGE_BYTES;
use crate::problem::Problem;
use crate::statement::{LatexStatement, NamedByStatement};

const FOLDER: &str = "problem_statement";
const ATTACHMENTS: &str = "attachments";
/// Those that LaTeX reads.
const PICTURE_EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

/// Returns the problem's title.
pub fn add(package: &mut NewPackage, problem: &Problem, solutions: &[Judged]) -> Result<String> {
    let Some(path) = problem.statement_path() else {
        package.obstacles.push(Obstacle::NoStatement);
        return Ok(String::new());
    };
    let find = |written: &str| {
        // In HTML, a space in a path is `%20`.
        let written = percent_encoding::percent_decode_str(written).decode_utf8_lossy();
        own_files(&written, files::parent(path), &problem.dir)
    };
    let mut copies = Vec::new();
    let mut name_file = |named: NamedByStatement| {
        let (folder, file) = match named {
            NamedByStatement::Link(written) => {
                let file = find(written).into_iter().next()?;
                let is_secret = is_secret(&file, problem, solutions);
                package.obstacles.extend(is_secret.then(|| Obstacle::LinkToSecret(file.clone())));
                (ATTACHMENTS, file)
            }
            NamedByStatement::Picture(written) => {
                let picture = find(written).into_iter().find(|file| is_picture(file));
                package.obstacles.extend(picture.is_none().then(|| Obstacle::Picture(written.to_owned())));
                (FOLDER, picture?)
            }
        };
        let name = numbered_file(copies.len(), 1, &file).to_lowercase();
        copies.push((format!("{folder}/{name}"), file));
        Some(name)
    };
    let settings = &problem.settings;
    let name = &settings.named_files.problem_name;
    let read = files::require_known_encoding(path, &problem.encoding)
        .and_then(|()| LatexStatement::read(path, settings.title.as_deref(), name, &mut name_file));
    let LatexStatement { title, latex, html } = match read {
        Ok(statement) => statement,
        Err(error) => {
            package.obstacles.push(Obstacle::Statement(path.to_owned(), format!("{error:#}")));
            return Ok(String::new());
        }
    };
    let language = if latex.contains(|letter| ('가'..='힣').contains(&letter)) { "ko" } else { "en" };
    package.add(&format!("{FOLDER}/problem.{language}.tex"), latex)?;
    // DOMjudge shows no LaTeX.
    if let Some(html) = html {
        package.add(&format!("{FOLDER}/problem.html"), html)?;
    }
    for (name, file) in copies {
        package.add(&name, files::read(&file, MAX_PAGE_BYTES)?)?;
    }
    Ok(title)
}

/// Whether it is of a solution, or of a case that is no sample.
fn is_secret(file: &Path, problem: &Problem, solutions: &[Judged]) -> bool {
    let sources = solutions.iter().filter_map(|judged| judged.submission.solution.source());
    let cases = problem.cases.iter().filter(|case| !is_sample(&case.name));
    let of_cases = cases.flat_map(|case| case.answer.iter().chain([&case.input])).filter_map(Data::path);
    let file = files::real(file);
    sources
        .map(|source| source.path.as_path())
        .chain(of_cases)
        .any(|path| file.starts_with(files::real(path)))
}

fn is_picture(path: &Path) -> bool {
    PICTURE_EXTENSIONS.contains(&files::extension(path).to_lowercase().as_str())
}

/// Those that `written` may mean, as LaTeX leaves out extensions. No file from elsewhere is handed over.
fn own_files(written: &str, beside: &Path, problem_dir: &Path) -> Vec<PathBuf> {
    let with_extensions = PICTURE_EXTENSIONS.iter().map(|extension| format!("{written}.{extension}"));
    let is_own = |path: &PathBuf| {
        path.is_file()
            && [beside, problem_dir].iter().any(|dir| files::real(path).starts_with(files::real(dir)))
    };
    [written.to_owned()]
        .into_iter()
        .chain(with_extensions)
        .map(|name| beside.join(name))
        .filter(is_own)
        .collect()
}
