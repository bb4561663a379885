//! Writes a new `problem.toml`, or adds a shape or limits to one and leaves the rest of it as it is.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use toml::Value;
use toml_edit::Document;

use super::destination::ensure_no_contest;
use crate::config::units::{Size, Time, Tolerance};
use crate::config::{Layout, PROBLEM_FILE, Workspace};
use crate::encoding::BYTE_ORDER_MARK;
use crate::limits::{MAX_SETTINGS_BYTES, MIB};
use crate::problem::Problem;
use crate::{encoding, files, text};

#[derive(Default, PartialEq)]
pub struct NewProblemToml {
    pub title: Option<String>,
    pub url: Option<String>,
    pub site: Option<String>,
    pub time: Option<Time>,
    pub memory: Option<Size>,
    pub tolerance: Option<Tolerance>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub compare: Option<Layout>,
    pub interactive: bool,
    pub denies_bonus: bool,
}

impl NewProblemToml {
    /// The usual keys that are not set appear as comments, to be filled in.
    pub fn to_toml(&self) -> String {
        let keys = [
            ("title", self.title.clone(), Some("")),
            ("url", self.url.clone(), None),
            ("time_limit", self.time.map(|time| text::seconds(time.0)), Some("2 s")),
            (
                "memory_limit",
                self.memory.map(|size| format!("{} MB", size.0 as f64 / MIB as f64)),
                Some("256 MB"),
            ),
            ("site", self.site.clone(), Some("boj")),
            (
                "compare",
                self.compare.and_then(|layout| Some(layout.to_possible_value()?.get_name().into())),
                None,
            ),
            ("input_file", self.input_file.clone(), None),
            ("output_file", self.output_file.clone(), None),
        ];
        let line = |(key, value, example): (&str, Option<String>, Option<&str>)| match value {
            Some(value) => Some(format!("{key} = {}\n", Value::from(value))),
            None => example.map(|example| format!("# {key} = \"{example}\"\n")),
        };
        let mut toml: String = keys.into_iter().filter_map(line).collect();
        if let Some(Tolerance(error)) = self.tolerance {
            toml.push_str(&format!("tolerance = {error:e}\n"));
        }
        if self.interactive {
            toml.push_str("interactive = true\n");
        }
        if self.denies_bonus {
            toml.push_str("bonus = false\n");
        }
        toml
    }
}

/// The file at `path` has none of these keys, or does not exist yet.
pub(super) fn add_settings(path: &Path, settings: &NewProblemToml) -> Result<()> {
    let toml = settings.to_toml();
    if path.symlink_metadata().is_err() {
        return files::create(path, toml.as_bytes());
    }
    let lines: String = toml.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect();
    let cannot_write = || format!("cannot write the limits into {}", files::shown(path));
    let edited =
        with_keys(files::read(path, MAX_SETTINGS_BYTES)?, |_| lines.clone()).with_context(cannot_write)?;
    replace(&files::real(path), &edited).with_context(cannot_write)
}

const SHAPE_KEY: &str = "input";

/// Returns the file that now has the shape.
pub fn save_shape(workspace: &Workspace, problem: &Problem, shape: &str) -> Result<PathBuf> {
    let path = problem.dir.join(PROBLEM_FILE);
    if problem.shares_out_cases() {
        bail!(
            "in {} each source has its own cases, and one shape cannot describe them all; \
             give this problem a folder of its own",
            problem.id
        );
    }
    if path.symlink_metadata().is_err() {
        ensure_no_contest(workspace, &problem.dir)?;
        files::create(&path, setting(shape, NonAscii::Literal).as_bytes())?;
        return Ok(path);
    }
    let cannot_write = || format!("cannot write the shape into {}", files::shown(&path));
    let edited = with_keys(files::read(&path, MAX_SETTINGS_BYTES)?, |non_ascii| setting(shape, non_ascii))
        .with_context(cannot_write)?;
    replace(&files::real(&path), &edited).with_context(cannot_write)?;
    Ok(path)
}

/// How letters outside ASCII are written in a TOML string.
#[derive(Clone, Copy, PartialEq)]
enum NonAscii {
    Literal,
    Escaped,
}

fn setting(shape: &str, non_ascii: NonAscii) -> String {
    let mut text = String::new();
    for letter in shape.chars() {
        match letter {
            '\\' => text += "\\\\",
            '"' if text.ends_with("\"\"") => text += "\\\"",
            _ if !letter.is_ascii() && non_ascii == NonAscii::Escaped => {
                text += &format!("\\U{:08X}", letter as u32)
            }
            _ => text.push(letter),
        }
    }
    format!("{SHAPE_KEY} = \"\"\"\n{text}\"\"\"\n")
}

/// The new lines go between the old bytes, so nothing depends on having guessed their encoding right.
fn with_keys(mut bytes: Vec<u8>, lines_of_keys: impl Fn(NonAscii) -> String) -> Result<Vec<u8>> {
    let is_utf16 = bytes.contains(&0);
    if is_utf16 {
        bytes = encoding::decode(&bytes, None).into_bytes();
    }
    let document = Document::parse(encoding::clean_text(&bytes))?;
    let keys = Document::parse(lines_of_keys(NonAscii::Literal))?;
    if let Some((key, _)) = keys.iter().find(|(key, _)| document.contains_key(key)) {
        bail!("it sets `{key}` already");
    }
    let start = if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK.len() } else { 0 };
    let lines = bytes[start..].split_inclusive(|byte| *byte == b'\n').take(lines_before_new_keys(&document));
    let at = start + lines.map(<[u8]>::len).sum::<usize>();

    let non_ascii = if str::from_utf8(&bytes).is_ok() { NonAscii::Literal } else { NonAscii::Escaped };
    let mut added = lines_of_keys(non_ascii);
    if at > start && bytes[at - 1] != b'\n' {
        added.insert(0, '\n');
    }
    if bytes.windows(2).any(|pair| pair == b"\r\n") {
        added = added.replace('\n', "\r\n");
    }
    bytes.splice(at..at, added.into_bytes());

    let edited = Document::parse(encoding::clean_text(&bytes))?;
    let is_lost = |(key, item): &(&str, &toml_edit::Item)| {
        edited.get(key).is_none_or(|own| own.as_str() != item.as_str())
    };
    if let Some((key, _)) = keys.iter().find(is_lost) {
        bail!("its line ends are unusual; add `{key}` by hand");
    }
    Ok(bytes)
}

/// They go last, unless there is a table, to which they would then belong.
fn lines_before_new_keys(document: &Document<String>) -> usize {
    let has_header = |item: &toml_edit::Item| item.is_table() || item.is_array_of_tables();
    if !document.iter().any(|(_, item)| has_header(item)) {
        return usize::MAX;
    }
    let values = document.iter().filter_map(|(_, item)| item.as_value()?.span());
    values.map(|span| document.raw()[..span.end].lines().count()).max().unwrap_or(0)
}

fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let permissions = fs::metadata(path)?.permissions();
    if permissions.readonly() {
        bail!("it is read-only");
    }
    let new = files::write_beside(path, content)?;
    new.as_file().set_permissions(permissions)?;
    new.persist(path).map_err(|error| error.error)?;
    Ok(())
}
