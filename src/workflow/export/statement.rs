//! The package's statement, with its pictures.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Obstacle;
use super::package::{Package, numbered_file};
use crate::files;
use crate::limits::MAX_PAGE_BYTES;
use crate::problem::Problem;
use crate::statement::LatexStatement;

const FOLDER: &str = "problem_statement";
/// Those that LaTeX reads.
const PICTURE_EXTENSIONS: [&str; 4] = ["png", "jpg", "jpeg", "pdf"];

/// Returns the problem's title.
pub fn add(package: &mut Package, problem: &Problem) -> Result<String> {
    let Some(path) = problem.statement_path() else {
        package.obstacles.push(Obstacle::NoStatement);
        return Ok(String::new());
    };
    let mut pictures = Vec::new();
    let mut name_picture = |written: &str| {
        let Some(picture) = find_picture(written, files::parent(path), &problem.dir) else {
            package.obstacles.push(Obstacle::Picture(written.to_owned()));
            return String::new();
        };
        let name = numbered_file(pictures.len(), 1, &picture).to_lowercase();
        pictures.push((name.clone(), picture));
        name
    };
    let settings = &problem.settings;
    let name = &settings.named_files.problem_name;
    let read = files::require_known_encoding(path, &problem.encoding)
        .and_then(|()| LatexStatement::read(path, settings.title.as_deref(), name, &mut name_picture));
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
    for (name, picture) in pictures {
        package.add(&format!("{FOLDER}/{name}"), files::read(&picture, MAX_PAGE_BYTES)?)?;
    }
    Ok(title)
}

/// LaTeX may leave out the extension. A statement cannot have a file from elsewhere handed over.
fn find_picture(written: &str, beside: &Path, problem_dir: &Path) -> Option<PathBuf> {
    let written = percent_decoded(written).unwrap_or_else(|| written.to_owned());
    let with_extensions = PICTURE_EXTENSIONS.iter().map(|extension| format!("{written}.{extension}"));
    let is_picture = |path: &PathBuf| {
        PICTURE_EXTENSIONS.contains(&files::extension(path).to_lowercase().as_str())
            && path.is_file()
            && [beside, problem_dir].iter().any(|dir| files::real(path).starts_with(files::real(dir)))
    };
    [written.clone()].into_iter().chain(with_extensions).map(|name| beside.join(name)).find(is_picture)
}

/// In HTML, a space in a path is `%20`.
fn percent_decoded(address: &str) -> Option<String> {
    let mut pieces = address.split('%');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(code, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}
