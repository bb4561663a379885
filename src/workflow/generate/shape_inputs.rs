//! Chooses a problem's inputs from its shape: no repeats, and no kind of answer too often.
//!
//! Each choice depends on the earlier ones, so the cases take turns at it. The first attempt at each is made
//! and answered before its turn, side by side with the others. Nothing here depends on a time or on `-j`.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;

use super::answer_tally::{AnswerKind, AnswerTally};
use super::outcome::CaseFault;
use super::programs::bytes_of;
use super::record::{Digest, Entry, FileState, Provenance};
use super::turns::Turn;
use super::update::CaseUpdater;
use super::wanted::{MadeBy, WantedCase};
use crate::data::Data;
use crate::inputs::{Shapes, cleaned, has_answers};
use crate::judge::CaseRunner;
use crate::problem::GroupId;
use crate::shape::way_of_case;

/// A shape that gives only repeats this often has run out of inputs, or nearly.
const ATTEMPTS_AT_A_NEW_INPUT: u64 = 200;
/// What the attempts at a rarer answer may cost for one case: one each, and one more for each `BYTES_PER_COST`.
const COST_OF_ATTEMPTS: usize = 24;
const BYTES_PER_COST: usize = 4096;
const MOST_COST_OF_ATTEMPT: usize = 4;
/// An answer that stays common may be the only one, so each time that its excess grows by this, the cost halves.
const EXCESS_PER_HALVING: usize = 3;
const MOST_HALVINGS: usize = 3;

#[derive(Clone)]
pub enum ShapeInput {
    /// The file was made from these settings, and stays. This is its line in the record.
    Stored(Entry),
    New(DrawnInput, Provenance),
    /// The shape has no input left that differs from the others.
    NoneLeft,
}

#[derive(Clone)]
pub struct DrawnInput {
    pub text: Vec<u8>,
    digest: Digest,
    /// What came of running the reference on it, if that has been done.
    pub output: Option<Result<Vec<u8>, CaseFault>>,
}

impl DrawnInput {
    fn kind(&self) -> Option<AnswerKind> {
        Some(AnswerKind::of(self.output.as_ref()?.as_ref().ok()?))
    }
}

pub struct ShapeInputs<'a> {
    updater: &'a CaseUpdater<'a>,
    stored: HashMap<&'a Path, Entry>,
    stored_digests: HashSet<Digest>,
    /// If so, nothing is left to choose, and no stored answer need be read.
    are_all_stored: bool,
}

/// What is known of the cases that have had their turn.
#[derive(Default)]
pub struct Chosen {
    digests: HashSet<Digest>,
    tallies: HashMap<CaseClass, AnswerTally>,
    exhausted_groups: HashSet<Option<GroupId>>,
}

/// A group, and whether the inputs are largest: small ones must not be the only ones with some answer.
type CaseClass = (Option<GroupId>, bool);

fn class(group: Option<GroupId>, place: u64) -> CaseClass {
    (group, way_of_case(place).is_some())
}

fn provenance(shapes: &Shapes, group: Option<GroupId>) -> Provenance {
    Provenance { program: Some(Digest::of_parts(shapes.settings_of(group))), input: None }
}

impl<'a> ShapeInputs<'a> {
    pub fn new(updater: &'a CaseUpdater<'a>, cases: &'a [WantedCase]) -> Result<Self> {
        let CaseUpdater { inputs, record, .. } = *updater;
        let mut stored = HashMap::new();
        for case in cases {
            let (MadeBy::Shape { group, .. }, Some(shapes)) = (&case.made_by, &inputs.shapes) else {
                continue;
            };
            let FileState::Generated(entry) = record.state_of(&case.input)? else { continue };
            let provenance = provenance(shapes, *group);
            // Where the record does not say which shape made a file, the one that still reads it did.
            let is_current = match entry.provenance.program {
                Some(_) => entry.provenance == provenance,
                None => match cleaned(inputs.problem, &Data::File(case.input.clone()))? {
                    Data::Bytes(text) => {
                        shapes.shape(*group).read(&text).err().is_none_or(|it| it.is_uncertain)
                    }
                    Data::File(_) => false,
                },
            };
            if is_current {
                stored.insert(case.input.as_path(), Entry { provenance, ..entry });
            }
        }
        let stored_digests = stored.values().map(|entry| entry.version.digest.clone()).collect();
        let from_shape = cases.iter().filter(|case| matches!(case.made_by, MadeBy::Shape { .. }));
        let are_all_stored = stored.len() == from_shape.count();
        Ok(Self { updater, stored, stored_digests, are_all_stored })
    }

    /// Hands the input of a case that the shape makes to `update`. A stored one has its turn after that, when its
    /// answer is the one that a new case would get.
    pub fn with_input<R>(
        &self,
        runner: &mut CaseRunner,
        case: &WantedCase,
        turn: Turn<Chosen>,
        update: impl FnOnce(&mut CaseRunner, Result<ShapeInput>) -> R,
    ) -> R {
        let Some(entry) = self.stored.get(case.input.as_path()) else {
            let input = self.choose(runner, case, turn);
            return update(runner, input);
        };
        let updated = update(runner, Ok(ShapeInput::Stored(entry.clone())));
        if self.are_all_stored {
            return updated;
        }
        let read = |path| bytes_of(&cleaned(self.updater.inputs.problem, &Data::File(path)).ok()?).ok();
        if let (Some(answer), &MadeBy::Shape { group, place, .. }) =
            (case.answer.clone().and_then(read), &case.made_by)
        {
            let kind = AnswerKind::of(&answer);
            turn.take(|chosen| chosen.tallies.entry(class(group, place)).or_default().add(kind));
        }
        updated
    }

    fn choose(&self, runner: &mut CaseRunner, case: &WantedCase, turn: Turn<Chosen>) -> Result<ShapeInput> {
        let CaseUpdater { inputs, record, .. } = *self.updater;
        let (&MadeBy::Shape { group, seed, place }, Some(shapes)) = (&case.made_by, &inputs.shapes) else {
            unreachable!("only a problem with a shape asks for cases from it");
        };
        let is_steered = has_answers(inputs.problem) && record.state_of(&case.input)?.may_be_written();
        let draw = |attempt| {
            let text = shapes.stored(group, seed, place, attempt)?.text;
            anyhow::Ok(DrawnInput { digest: Digest::of(&Data::of(&text))?, text, output: None })
        };
        let mut answer = |candidate: &mut DrawnInput| {
            if is_steered && candidate.output.is_none() {
                candidate.output = Some(self.updater.output_on(runner, case, &candidate.text));
            }
        };
        // A group earns its points alone, so it has its smallest input even if another group has that too.
        let may_repeat = place == 0 && inputs.problem.scoring.is_some();
        let mut first = draw(0)?;
        if may_repeat || !self.stored_digests.contains(&first.digest) {
            answer(&mut first);
        }
        turn.take(|chosen| {
            let attempts = if chosen.exhausted_groups.contains(&group) { 0 } else { ATTEMPTS_AT_A_NEW_INPUT };
            let is_new = |it: &Digest| {
                may_repeat || !(self.stored_digests.contains(it) || chosen.digests.contains(it))
            };
            let candidates = [Ok(first)].into_iter().chain((1..attempts).map(draw));
            let new = candidates.filter(|it| it.as_ref().map_or(true, |it| is_new(&it.digest)));
            let tally = chosen.tallies.entry(class(group, place)).or_default();
            let candidate = match rarest(new, answer, tally)? {
                Some(candidate) => candidate,
                None => {
                    chosen.exhausted_groups.insert(group);
                    if place > 0 {
                        return Ok(ShapeInput::NoneLeft);
                    }
                    // A group needs a case, even if other groups have had all of its inputs.
                    draw(0)?
                }
            };
            candidate.kind().into_iter().for_each(|kind| tally.add(kind));
            chosen.digests.insert(candidate.digest.clone());
            Ok(ShapeInput::New(candidate, provenance(shapes, group)))
        })
    }
}

/// The first whose answer is welcome, or else the one whose answer is least common. One that the reference
/// fails on is taken at once, so that the fault is reported.
fn rarest(
    candidates: impl Iterator<Item = Result<DrawnInput>>,
    mut answer: impl FnMut(&mut DrawnInput),
    tally: &AnswerTally,
) -> Result<Option<DrawnInput>> {
    let mut best: Option<(usize, DrawnInput)> = None;
    let mut cost = 0;
    for candidate in candidates {
        let mut candidate = candidate?;
        answer(&mut candidate);
        let excess = candidate.kind().map_or(0, |kind| tally.excess(kind));
        cost += (1 + candidate.text.len() / BYTES_PER_COST).min(MOST_COST_OF_ATTEMPT);
        let (least, rarest) = best.filter(|(least, _)| *least <= excess).unwrap_or((excess, candidate));
        best = Some((least, rarest));
        if least == 0 || cost > COST_OF_ATTEMPTS >> (least / EXCESS_PER_HALVING).min(MOST_HALVINGS) {
            break;
        }
    }
    Ok(best.map(|(_, candidate)| candidate))
}
