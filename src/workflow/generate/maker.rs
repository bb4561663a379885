//! Brings one case up to date. Nothing of it is written until its input is valid and answered.

use std::path::Path;

use anyhow::Result;

use super::orders::{Making, Order};
use super::outcome::{Change, Failure, Fate, Mode};
use super::pending::{self, PendingFile};
use super::programs::Programs;
use super::record::{Digest, Entry, FileState, Origin, Record};
use crate::data::Data;
use crate::encoding::{CaseEncoding, Cleaning};
use crate::judge::CaseRunner;
use crate::limits::MAX_CASE_BYTES;
use crate::problem::{Case, Problem};
use crate::workflow::answering::has_answers;
use crate::workflow::group_shapes::GroupShapes;
use crate::workflow::validation;

pub struct Maker<'a> {
    pub mode: Mode,
    pub problem: &'a Problem,
    pub shapes: Option<&'a GroupShapes<'a>>,
    pub programs: &'a Programs<'a>,
    pub record: &'a Record,
}

/// One of the case's two files, as it is now.
struct Slot<'a> {
    path: &'a Path,
    state: FileState,
}

/// A text that differs from the one in its file.
struct NewText {
    bytes: Vec<u8>,
    entry: Entry,
}

impl Slot<'_> {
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
        if self.is_missing() { Fate::Created.of(self.path) } else { Fate::Replaced.of(self.path) }
    }
}

impl Maker<'_> {
    /// `from_shape` is the input, if the order is for one from the shape.
    pub fn make(
        &self,
        runner: &mut CaseRunner,
        order: &Order,
        from_shape: Option<Vec<u8>>,
    ) -> Result<Vec<Change>, Failure> {
        let Some(answer_path) = &order.answer else { return Err(Failure::NoPlaceForAnswer) };
        let input = self.slot(&order.input)?;
        let answer = self.slot(answer_path)?;
        if self.mode == Mode::Compare && input.is_missing() {
            return Ok(vec![input.written()]);
        }
        let mut changes = Vec::new();
        // An edited input that is no longer asked for is the user's like any other.
        if matches!(input.state, FileState::Edited) && !matches!(order.making, Making::Given) {
            changes.push(Fate::KeptAsEdited.of(input.path));
        }
        if matches!(answer.state, FileState::Edited) {
            changes.push(Fate::KeptAsEdited.of(answer.path));
        }
        let mut new_input = self.new_input(runner, order, &input, from_shape)?;
        if let Some(obstacle) = self.obstacle(&input, &answer).filter(|_| new_input.is_some()) {
            if matches!(obstacle.state, FileState::Users) {
                changes.push(Fate::KeptAsUsers.of(obstacle.path));
            }
            new_input = None;
        }
        let input_digest = match &new_input {
            Some(_) if self.mode == Mode::Compare => return Ok(vec![input.written()]),
            Some(new) => Some(new.entry.version.digest.clone()),
            None => input.digest()?,
        };
        let Some(input_digest) = input_digest else { return Ok(changes) };

        let answer_origin = self.origin_of_new_answer(&input, input_digest, &answer);
        if new_input.is_none() && answer_origin.is_none() {
            return Ok(changes);
        }
        let stored = new_input.as_ref().map_or(Data::File(order.input.clone()), |new| Data::of(&new.bytes));
        let cleaned = validation::cleaned(self.problem, &stored)?;
        let case = Case { options: order.options.clone(), ..Case::new("", cleaned, None) };
        if self.mode == Mode::Write {
            self.validate(runner, order, &case)?;
        }
        let new_answer = match answer_origin {
            Some(origin) => self.new_answer(runner, &case, &answer, origin)?,
            None => None,
        };
        changes.extend(new_input.iter().map(|_| input.written()));
        changes.extend(new_answer.iter().map(|_| answer.written()));
        if self.mode == Mode::Write {
            self.write(&input, new_input, &answer, new_answer)?;
        }
        Ok(changes)
    }

    fn slot<'p>(&self, path: &'p Path) -> Result<Slot<'p>> {
        Ok(Slot { path, state: self.record.state_of(path)? })
    }

    /// The file that a new input would overwrite or falsify. A package's answer is for the test that it lists.
    fn obstacle<'s, 'p>(&self, input: &'s Slot<'p>, answer: &'s Slot<'p>) -> Option<&'s Slot<'p>> {
        let is_listed = !self.problem.authoring.recipes.is_empty();
        if is_listed && input.is_missing() {
            return None;
        }
        [input, answer].into_iter().find(|slot| !slot.state.may_be_written())
    }

    fn new_input(
        &self,
        runner: &mut CaseRunner,
        order: &Order,
        input: &Slot,
        from_shape: Option<Vec<u8>>,
    ) -> Result<Option<NewText>> {
        match (&order.making, from_shape) {
            (_, Some(text)) => self.if_new(input, text, Origin::default()),
            (Making::Command(command), None) => {
                let origin = Origin { program: Some(self.programs.command_digest(command)?), input: None };
                if input.state.origin() == Some(&origin) || matches!(input.state, FileState::Edited) {
                    return Ok(None);
                }
                self.if_new(input, self.programs.run(runner, command)?, origin)
            }
            _ => Ok(None),
        }
    }

    /// `None` if the reference need not be run.
    fn origin_of_new_answer(&self, input: &Slot, input_digest: Digest, answer: &Slot) -> Option<Origin> {
        let program = self.programs.reference_digest().ok().cloned();
        let origin = Origin { program, input: Some(self.record.version(input.path, input_digest)) };
        let is_needed = match &answer.state {
            FileState::Missing => self.mode == Mode::Write,
            // An answer that is still for this input stays, even if the reference has become unclear.
            FileState::Generated(entry) if origin.program.is_none() => entry.origin.input != origin.input,
            FileState::Generated(entry) => entry.origin != origin,
            FileState::Edited | FileState::Users => false,
        };
        (is_needed && has_answers(self.problem)).then_some(origin)
    }

    fn validate(&self, runner: &mut CaseRunner, order: &Order, case: &Case) -> Result<(), Failure> {
        let command = match &order.making {
            Making::Command(command) => Some(&command.text),
            _ => None,
        };
        let invalid = |why| Failure::Invalid { why: Box::new(why), command: command.cloned() };
        // What comes from a shape fits it.
        if let (Some(shapes), Data::Bytes(text)) = (self.shapes, &case.input)
            && !matches!(order.making, Making::Shape { .. })
        {
            validation::read_by_shapes(self.problem, shapes, &order.groups, text, |_, _| {})
                .map_err(invalid)?;
        }
        self.programs.validators()?.refusal(runner, case)?.map_or(Ok(()), |why| Err(invalid(why)))
    }

    fn new_answer(
        &self,
        runner: &mut CaseRunner,
        case: &Case,
        answer: &Slot,
        origin: Origin,
    ) -> Result<Option<NewText>, Failure> {
        let output = self.programs.answer(runner, case)?;
        let text = output.open()?.slice(0, MAX_CASE_BYTES).map_err(anyhow::Error::from)?;
        Ok(self.if_new(answer, text, origin)?)
    }

    /// If the file has that text already, the record only learns what else makes it.
    fn if_new(&self, slot: &Slot, text: Vec<u8>, origin: Origin) -> Result<Option<NewText>> {
        let bytes = self.as_stored(text);
        let digest = Digest::of(&Data::of(&bytes))?;
        let is_same = slot.digest()?.as_ref() == Some(&digest);
        let entry = Entry { version: self.record.version(slot.path, digest), origin };
        if !is_same {
            return Ok(Some(NewText { bytes, entry }));
        }
        if self.mode == Mode::Write && slot.state.origin().is_some_and(|known| *known != entry.origin) {
            self.record.add(entry)?;
        }
        Ok(None)
    }

    /// With the line ends of every system. Programs print UTF-8, which a byte order mark keeps from
    /// being read in another encoding that the problem states.
    fn as_stored(&self, text: Vec<u8>) -> Vec<u8> {
        let Cleaning::From(encoding) = self.problem.cleaning() else { return text };
        let text = Cleaning::From(CaseEncoding::Bytes).apply(text);
        match (encoding, str::from_utf8(&text)) {
            (CaseEncoding::Stated(stated), Ok(meant)) if stated.decode(&text).0 != meant => {
                format!("\u{feff}{}", meant.trim_start_matches('\u{feff}')).into_bytes()
            }
            _ => text,
        }
    }

    /// Wherever this is cut off, no answer lies beside an input that it is not for.
    fn write(
        &self,
        input: &Slot,
        new_input: Option<NewText>,
        answer: &Slot,
        new_answer: Option<NewText>,
    ) -> Result<()> {
        let stage = |slot: &Slot, new: NewText| {
            let pending = PendingFile::new(slot.path, &new.bytes)?;
            self.record.add(new.entry).map(|()| pending)
        };
        let pending_input = new_input.map(|new| stage(input, new)).transpose()?;
        let pending_answer = new_answer.map(|new| stage(answer, new)).transpose()?;
        if pending_answer.is_some() && !answer.is_missing() {
            pending::remove(answer.path)?;
        }
        match pending_input {
            Some(pending) if input.is_missing() => pending.create()?,
            Some(pending) => pending.replace()?,
            None => {}
        }
        pending_answer.map_or(Ok(()), PendingFile::create)
    }
}
