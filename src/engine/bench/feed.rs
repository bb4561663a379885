//! Gets a case's data to a program, and its output back.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::CaseContext;
use crate::check::checker::{copy_to, open_written};
use crate::data::{Data, DataReader};
use crate::encoding::{self, CaseEncoding, Conversion};
use crate::exec::{Outcome, Runner, Stop, os};
use crate::files;
use crate::limits::{Limits, MIB};

/// A larger input that needs no cleaning is not worth copying.
const COPIED_UP_TO: u64 = MIB;

/// A cleaned copy, if `data` is not clean as it is.
pub fn cleaned(runner: &mut Runner, data: &mut DataReader) -> Result<Option<File>> {
    data.rewind()?;
    let repair = Conversion::for_case(data, CaseEncoding::Unstated)?;
    if !repair.is_needed() {
        return Ok(None);
    }
    let mut copy = runner.spool(data.length)?;
    repair.copy(data, &mut copy).context("cannot write a temporary file")?;
    Ok(Some(copy))
}

pub fn as_stdin(runner: &mut Runner, mut input: DataReader, convert: bool) -> Result<File> {
    let copy = |runner: &mut Runner, bytes: &[u8]| {
        let mut file = runner.spool(bytes.len() as u64)?;
        file.write_all(bytes).context("cannot write a temporary file").map(|()| file)
    };
    let mut file = if input.length <= COPIED_UP_TO {
        let bytes = input.slice(0, COPIED_UP_TO)?;
        copy(runner, &if convert { encoding::clean(&bytes) } else { bytes })?
    } else if let Some(file) = convert.then(|| cleaned(runner, &mut input)).transpose()?.flatten() {
        file
    } else {
        input.into_file().or_else(|mut held| copy(runner, &held.slice(0, u64::MAX)?))?
    };
    os::seal(&file);
    file.rewind()?;
    Ok(file)
}

/// A fresh scratch folder with the files that the case provides, and their size.
pub fn furnish(runner: &mut Runner, hearing: &CaseContext) -> Result<(PathBuf, u64)> {
    let scratch = runner.fresh_scratch()?;
    let mut placed = 0;
    let mut place = |name: &Path, data: &Data, convert| {
        let (path, mut data) = (scratch.join(name), data.open()?);
        placed += 2 * data.length;
        fs::create_dir_all(files::parent(&path))
            .and_then(|()| copy_to(&path, &mut data, convert))
            .with_context(|| format!("cannot write {}", path.display()))
    };
    if let Some(folder) = hearing.case.options.as_ref().and_then(|options| options.files.as_ref()) {
        for path in files::all_below(folder)? {
            place(path.strip_prefix(folder)?, &Data::File(path.clone()), false)?;
        }
    }
    if let Some(name) =
        hearing.trial.problem.keys.input_file.as_ref().filter(|_| hearing.trial.jury.interactor.is_none())
    {
        place(name.0.as_ref(), &hearing.case.input, hearing.converts())?;
    }
    Ok((scratch, placed))
}

/// The output file, moved out of the scratch folder. A missing one is empty.
pub fn collect(
    runner: &mut Runner,
    path: &Path,
    outcome: &mut Outcome,
    limits: &Limits,
) -> Result<DataReader> {
    let mut copy = runner.spool(limits.output)?;
    if let Some(mut written) = open_written(path) {
        if written.length > limits.output {
            outcome.stopped = Some(Stop::Output);
        }
        written.copy_to(&mut copy)?;
        os::undo_text_mode(&copy)?;
    }
    Ok(DataReader::file(copy)?)
}
