//! Brings one case up to date. Nothing of it is written until its input is valid and answered.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::outcome::{CaseFault, Change, ChangeKind, Mode};
use super::pending::{self, PendingFile};
use super::programs::Programs;
use super::record::{Digest, Entry, FileState, Provenance, Record};
use super::shape_inputs::{DrawnInput, ShapeInput};
use super::wanted::{MadeBy, WantedCase};
use crate::data::Data;
use crate::encoding::{CaseEncoding, Cleaning};
use crate::files;
use crate::inputs::{Inputs, Placement, cleaned, has_answers, require_no_doubt};
use crate::judge::CaseRunner;
use crate::problem::Case;

/// A case whose files change this many times while it is being made is given up.
const MOST_ATTEMPTS: usize = 3;

pub struct CaseUpdater<'a> {
    pub mode: Mode,
    pub inputs: &'a Inputs<'a>,
    pub programs: &'a Programs<'a>,
    pub record: &'a Record,
}

/// One of the case's two files, as it is now.
struct StoredFile<'a> {
    path: &'a Path,
    state: FileState,
}

/// A text that differs from the one in its file.
struct NewText {
    bytes: Vec<u8>,
    entry: Entry,
}

impl StoredFile<'_> {
    fn is_missing(&self) -> bool {
        matches!(self.state, FileState::Missing)
    }

    fn digest(&self) -> Result<Option<Digest>> {
        Ok(match &self.state {
            FileState::Missing => None,
            FileState::Generated(entry) => Some(entry.version.digest.clone()),
            FileState::Edited | FileState::Users => Some(Digest::of(&Data::File(self.path.to_owned()))?),
        })
    }

    fn written(&self) -> Change {
        if self.is_missing() { ChangeKind::Created.of(self.path) } else { ChangeKind::Replaced.of(self.path) }
    }
}

impl CaseUpdater<'_> {
    /// A case that is edited meanwhile is taken up again, as if the edit had come first.
    pub fn update(
        &self,
        runner: &mut CaseRunner,
        wanted: &WantedCase,
        from_shape: Option<&ShapeInput>,
    ) -> Result<Vec<Change>, CaseFault> {
        for _ in 0..MOST_ATTEMPTS {
            if let Some(changes) = self.attempt(runner, wanted, from_shape)? {
                return Ok(changes);
            }
        }
        Err(anyhow!(
            "{} or its answer keeps changing, so both are left as they are",
            files::shown(&wanted.input)
        )
        .into())
    }

    /// `None` if nothing was written, because a file of the case has changed meanwhile.
    fn attempt(
        &self,
        runner: &mut CaseRunner,
        wanted: &WantedCase,
        from_shape: Option<&ShapeInput>,
    ) -> Result<Option<Vec<Change>>, CaseFault> {
        if matches!(from_shape, Some(ShapeInput::NoneLeft)) {
            return Ok(Some(vec![ChangeKind::NoInputLeft.of(&wanted.input)]));
        }
        let Some(answer_path) = &wanted.answer else { return Err(CaseFault::NoPlaceForAnswer) };
        let input = self.file(&wanted.input)?;
        let answer = self.file(answer_path)?;
        if self.mode == Mode::Compare && input.is_missing() {
            return Ok(Some(vec![input.written()]));
        }
        let stored_digest = input.digest()?;
        let mut changes = Vec::new();
        // An edited input that is no longer asked for is the user's like any other.
        if matches!(input.state, FileState::Edited) && !matches!(wanted.made_by, MadeBy::Given) {
            changes.push(ChangeKind::KeptAsEdited.of(input.path));
        }
        if matches!(answer.state, FileState::Edited) {
            changes.push(ChangeKind::KeptAsEdited.of(answer.path));
        }
        let mut new_input = self.new_input(runner, wanted, &input, from_shape)?;
        if let Some(obstacle) = self.obstacle(&input, &answer).filter(|_| new_input.is_some()) {
            if matches!(obstacle.state, FileState::Users) {
                changes.push(ChangeKind::KeptAsUsers.of(obstacle.path));
            }
            new_input = None;
        }
        let input_digest = match &new_input {
            Some(_) if self.mode == Mode::Compare => return Ok(Some(vec![input.written()])),
            Some(new) => Some(new.entry.version.digest.clone()),
            None => stored_digest.clone(),
        };
        let Some(input_digest) = input_digest else { return Ok(Some(changes)) };

        let problem = self.inputs.problem;
        let case = match &new_input {
            Some(new) => self.case_with(wanted, new.bytes.clone()),
            None => wanted.with_input(cleaned(problem, &Data::File(wanted.input.clone()))?),
        };
        let answer_provenance = self.provenance_of_new_answer(&case, &input, input_digest, &answer)?;
        if new_input.is_none() && answer_provenance.is_none() {
            return Ok(Some(changes));
        }
        let saved =
            new_input.as_ref().map_or_else(|| Data::File(wanted.input.clone()), |new| Data::of(&new.bytes));
        require_no_doubt(problem, &saved)?;
        if self.mode == Mode::Write {
            self.validate(runner, wanted, &case, input.state.may_be_written())?;
        }
        let new_answer = match answer_provenance {
            Some(provenance) => {
                let output = match (&new_input, from_shape) {
                    (Some(_), Some(ShapeInput::New(DrawnInput { output: Some(known), .. }, _))) => {
                        known.clone()?
                    }
                    _ => self.programs.output(runner, &case)?,
                };
                self.if_new(&answer, self.programs.as_answer(output)?, provenance)?
            }
            None => None,
        };
        if case.input.path().is_some() {
            // An input that is too large to hold has only now been cleaned, for the reference.
            require_no_doubt(problem, &saved)?;
        }
        changes.extend(new_input.iter().map(|_| input.written()));
        changes.extend(new_answer.iter().map(|_| answer.written()));
        let is_done = self.mode == Mode::Compare
            || self.write(&input, stored_digest, new_input, &answer, new_answer)?;
        Ok(is_done.then_some(changes))
    }

    /// What the reference prints on an input that the shape has made for that case. Only the one that is chosen is validated.
    pub fn output_on(
        &self,
        runner: &mut CaseRunner,
        wanted: &WantedCase,
        text: &[u8],
    ) -> Result<Vec<u8>, CaseFault> {
        self.programs.output(runner, &self.case_with(wanted, self.as_stored(text.to_vec())))
    }

    fn case_with(&self, wanted: &WantedCase, stored: Vec<u8>) -> Case {
        wanted.with_input(Data::of(self.inputs.problem.cleaning().apply(stored)))
    }

    fn file<'p>(&self, path: &'p Path) -> Result<StoredFile<'p>> {
        Ok(StoredFile { path, state: self.record.state_of(path)? })
    }

    /// The file that a new input would overwrite or falsify. A package's answer is for the test that it lists.
    fn obstacle<'s, 'p>(
        &self,
        input: &'s StoredFile<'p>,
        answer: &'s StoredFile<'p>,
    ) -> Option<&'s StoredFile<'p>> {
        let is_listed = !self.inputs.problem.authoring.recipes.is_empty();
        if is_listed && input.is_missing() {
            return None;
        }
        [input, answer].into_iter().find(|file| !file.state.may_be_written())
    }

    fn new_input(
        &self,
        runner: &mut CaseRunner,
        wanted: &WantedCase,
        input: &StoredFile,
        from_shape: Option<&ShapeInput>,
    ) -> Result<Option<NewText>> {
        match (&wanted.made_by, from_shape) {
            (_, Some(ShapeInput::New(new, provenance))) => {
                self.if_new(input, new.text.clone(), provenance.clone())
            }
            (_, Some(ShapeInput::Stored(entry))) => self.note_provenance(input, entry.clone()).map(|()| None),
            (MadeBy::Command(command), None) => {
                let provenance =
                    Provenance { program: Some(self.programs.command_digest(command)?), input: None };
                if input.state.provenance() == Some(&provenance) || matches!(input.state, FileState::Edited) {
                    return Ok(None);
                }
                self.if_new(input, self.programs.run(runner, command)?, provenance)
            }
            _ => Ok(None),
        }
    }

    /// `None` if the reference need not be run.
    fn provenance_of_new_answer(
        &self,
        case: &Case,
        input: &StoredFile,
        input_digest: Digest,
        answer: &StoredFile,
    ) -> Result<Option<Provenance>> {
        if !answer.state.may_be_written() || !has_answers(self.inputs.problem) {
            return Ok(None);
        }
        // The settings may have the reference read the file otherwise than its digest does.
        let as_read = match &case.input {
            Data::Bytes(text) => Some(Digest::from(blake3::hash(text))).filter(|it| *it != input_digest),
            Data::File(_) => None,
        };
        let as_read = Vec::from_iter(as_read.map(|digest| digest.as_str().to_owned()));
        let program = self.programs.answer_digest(case)?.map(|digest| digest.and(&as_read));
        let provenance = Provenance { program, input: Some(self.record.version(input.path, input_digest)) };
        let is_needed = match &answer.state {
            FileState::Missing => self.mode == Mode::Write,
            // An answer that is still for this input stays, even if the reference has become unclear.
            FileState::Generated(entry) if provenance.program.is_none() => {
                entry.provenance.input != provenance.input
            }
            FileState::Generated(entry) => entry.provenance != provenance,
            FileState::Edited | FileState::Users => false,
        };
        Ok(is_needed.then_some(provenance))
    }

    /// `is_generated` is false where the user has written or edited the input.
    fn validate(
        &self,
        runner: &mut CaseRunner,
        wanted: &WantedCase,
        case: &Case,
        is_generated: bool,
    ) -> Result<(), CaseFault> {
        let command = match &wanted.made_by {
            MadeBy::Command(command) => Some(&command.text),
            _ => None,
        };
        let placement = Placement::In(&wanted.groups);
        let validity = match wanted.made_by {
            MadeBy::Shape { .. } if is_generated => self.inputs.check_fitting(runner, case, placement)?,
            _ => self.inputs.check(runner, case, placement)?,
        };
        let invalid =
            |violation| CaseFault::Invalid { violation: Box::new(violation), command: command.cloned() };
        validity.violation().map(invalid).map_or(Ok(()), Err)
    }

    /// If the file has that text already, the record only learns what else makes it.
    fn if_new(&self, file: &StoredFile, text: Vec<u8>, provenance: Provenance) -> Result<Option<NewText>> {
        let bytes = self.as_stored(text);
        let digest = Digest::of(&Data::of(&bytes))?;
        let is_same = file.digest()?.as_ref() == Some(&digest);
        let entry = Entry { version: self.record.version(file.path, digest), provenance };
        if !is_same {
            return Ok(Some(NewText { bytes, entry }));
        }
        self.note_provenance(file, entry).map(|()| None)
    }

    /// For a file that stays as it is.
    fn note_provenance(&self, file: &StoredFile, entry: Entry) -> Result<()> {
        let is_news = file.state.provenance().is_some_and(|known| *known != entry.provenance);
        if is_news && self.mode == Mode::Write { self.record.add(entry) } else { Ok(()) }
    }

    /// With the line ends of every system. Programs print UTF-8, which a byte order mark keeps from
    /// being read in another encoding that the problem states.
    fn as_stored(&self, text: Vec<u8>) -> Vec<u8> {
        let Cleaning::Files(encoding) = self.inputs.problem.cleaning() else { return text };
        let text = Cleaning::LineEnds.apply(text);
        match (encoding.stated, str::from_utf8(&text)) {
            (CaseEncoding::Stated(stated), Ok(meant)) if stated.decode(&text).0 != meant => {
                format!("\u{feff}{}", meant.trim_start_matches('\u{feff}')).into_bytes()
            }
            _ => text,
        }
    }

    /// Wherever this is cut off, no answer lies beside an input that it is not for. Returns false, and writes
    /// nothing, if a file is no longer as it was found: the input with `input_digest`.
    fn write(
        &self,
        input: &StoredFile,
        input_digest: Option<Digest>,
        new_input: Option<NewText>,
        answer: &StoredFile,
        new_answer: Option<NewText>,
    ) -> Result<bool> {
        let stage = |file: &StoredFile, new: &Option<NewText>| {
            new.as_ref().map(|new| PendingFile::new(file.path, &new.bytes)).transpose()
        };
        let (pending_input, pending_answer) = (stage(input, &new_input)?, stage(answer, &new_answer)?);
        let digest_now = |file: &StoredFile| self.file(file.path)?.digest();
        if digest_now(input)? != input_digest
            || (answer.state.may_be_written() && digest_now(answer)? != answer.digest()?)
        {
            return Ok(false);
        }
        new_input.into_iter().chain(new_answer).try_for_each(|new| self.record.add(new.entry))?;
        if pending_answer.is_some() && !answer.is_missing() {
            pending::remove(answer.path)?;
        }
        match pending_input {
            Some(pending) if input.is_missing() => pending.create()?,
            Some(pending) => pending.replace()?,
            None => {}
        }
        pending_answer.map(PendingFile::create).transpose()?;
        Ok(true)
    }
}
