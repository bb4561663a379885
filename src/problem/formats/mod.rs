//! One reader for each format, and the table of them.

mod cargo_compete;
mod cms;
mod cph;
mod icpc;
mod library_checker;
pub mod one_file;
mod parts;
mod plain;
mod polygon;

use std::path::Path;

use anyhow::Result;

use super::context::ReadContext;
use super::{Format, Problem};

type Reader = fn(&ReadContext) -> Result<Problem>;

/// A folder is in the first format whose marker it has. One without any is in the last.
const FORMATS: &[(Format, Reader)] = &[
    (polygon::FORMAT, polygon::read),
    (icpc::FORMAT, icpc::read),
    (cms::FORMAT, cms::read),
    (library_checker::FORMAT, library_checker::read),
    (plain::FORMAT, plain::read),
];

/// These names are common, so they count only beside a folder that their formats have.
fn is_confirmed(marker: &Path) -> bool {
    let is_common =
        [cms::FORMAT, library_checker::FORMAT].iter().any(|format| marker.ends_with(format.markers[0]));
    !is_common || ["sol", "gen"].iter().any(|folder| marker.with_file_name(folder).is_dir())
}

fn is_present(marker: &Path) -> bool {
    marker.is_file() && is_confirmed(marker)
}

fn marked_format(dir: &Path) -> Option<(Format, Reader)> {
    FORMATS.iter().copied().find(|(format, _)| format.markers.iter().any(|name| is_present(&dir.join(name))))
}

fn format_and_reader(dir: &Path) -> (Format, Reader) {
    marked_format(dir).unwrap_or(FORMATS[FORMATS.len() - 1])
}

pub fn read(context: &ReadContext) -> Result<Problem> {
    let (_, reader) = format_and_reader(context.dir);
    reader(context)
}

pub fn format_of(dir: &Path) -> Format {
    format_and_reader(dir).0
}

/// Whether the folder has a file that says that it is a problem.
pub fn has_marker(dir: &Path) -> bool {
    marked_format(dir).is_some()
}

/// Whether a file of this name says that its folder is a problem.
pub fn is_marker(path: &Path) -> bool {
    let mut markers = FORMATS.iter().flat_map(|(format, _)| format.markers);
    path.file_name().is_some_and(|name| markers.any(|marker| name == *marker)) && is_confirmed(path)
}
