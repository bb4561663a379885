//! Where a hunt's inputs come from: a generator, the problem's shape, or a draft of one.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::generator::{Generator, LARGEST_SIZE};
use super::shapes::Shapes;
use super::validity::{Inputs, Placement, Validity, cleaned, is_finding, is_generated};
use crate::config::PROBLEM_FILE;
use crate::data::Data;
use crate::draft::{self, Draft, NoDraft};
use crate::judge::CaseRunner;
use crate::problem::{Case, GroupId, Problem};
use crate::shape::{FIRST_WAYS, MAX_INPUT_BYTES, Misfit, Sample, Shape, ShapeError, Way};
use crate::text;

/// A generator's largest inputs differ only by their seed.
const LARGEST_FROM_GENERATOR: u64 = 14;
const GROWING_FROM_GENERATOR: u64 = 3;
const GROWING_FROM_SHAPE: u64 = 8;
/// After a dead end, a hunt's input is drawn like one this much later, where sizes are larger.
const INDICES_PER_ATTEMPT: u64 = 29;
/// How many tiny inputs are tried in the place of one that a draft cannot make.
const STAND_INS_TRIED: u64 = 8;
/// Where a statement has promises that its draft does not keep, a hunt starts with this many varied cases.
const VARIATIONS: u64 = 32;
const UNNAMED_SIZE: &str = "n";

pub struct InputSource<'a> {
    inputs: &'a Inputs<'a>,
    kind: SourceKind<'a>,
    pub doubt: Option<Doubt>,
}

enum SourceKind<'a> {
    Generator(Box<Generator>),
    /// The shapes of these groups take turns.
    Shapes(&'a Shapes<'a>, Vec<Option<GroupId>>),
    Draft(Box<Draft>),
}

/// Why a source may make inputs that the statement forbids.
#[derive(Clone, Debug)]
pub enum Doubt {
    Drafted,
    /// The shape reads the structure of none of the cases. The first has this name, and departs from it so.
    ReadsNoCase(String, Misfit),
}

#[derive(Clone, Copy, PartialEq)]
pub enum InputSizes {
    /// Small ones first.
    Growing,
    Largest,
}

#[derive(Clone)]
pub struct Input<'a> {
    pub text: Arc<[u8]>,
    pub origin: InputOrigin<'a>,
    pub drawing: Drawing,
}

/// How an input came about.
#[derive(Clone, Copy, PartialEq)]
pub enum Drawing {
    Fresh,
    /// The input that was asked for could not be made, and this is a smaller one.
    StandIn,
    /// It is a case with a few of its values changed.
    Varied,
}

/// What it takes to make smaller inputs like this one.
#[derive(Clone)]
pub enum InputOrigin<'a> {
    Shape(&'a Shape, Sample),
    Generator(&'a Generator, u64),
}

impl<'a> Input<'a> {
    pub fn of_sample(shape: &'a Shape, sample: Sample) -> Self {
        Self {
            text: sample.text.as_slice().into(),
            origin: InputOrigin::Shape(shape, sample),
            drawing: Drawing::Fresh,
        }
    }

    pub fn generated(
        generator: &'a Generator,
        runner: &mut CaseRunner,
        seed: u64,
        size: u64,
    ) -> Result<Self> {
        let text = generator.sized(runner, seed, size)?.into();
        Ok(Self { text, origin: InputOrigin::Generator(generator, size), drawing: Drawing::Fresh })
    }

    pub fn length(&self) -> u64 {
        self.text.len() as u64
    }

    /// How many values it has, and then how large each number of its shape gets.
    pub fn extent(&self) -> Vec<u64> {
        match &self.origin {
            InputOrigin::Shape(_, sample) => sample.extent(),
            InputOrigin::Generator(..) => vec![self.length()],
        }
    }

    /// Its largest count, and the name of that.
    pub fn size(&self) -> (u64, &str) {
        match &self.origin {
            InputOrigin::Shape(_, sample) => (sample.size(), sample.size_name().unwrap_or(UNNAMED_SIZE)),
            InputOrigin::Generator(_, size) => (*size, "SIZE"),
        }
    }
}

/// One way in which a shape's input can be largest. It makes an input of any size.
#[derive(Clone)]
pub struct InputWay<'a> {
    shape: &'a Shape,
    way: Way,
}

impl<'a> InputWay<'a> {
    /// With a few changes, which differ for each `seed`.
    pub fn mutated(&self, seed: u64) -> Self {
        Self { way: self.shape.mutated(&self.way, seed), ..*self }
    }

    /// With a single change. Within `level_count` turns, each such change comes once.
    pub fn neighbour(&self, turn: u64) -> Self {
        Self { way: self.shape.neighbour(&self.way, turn), ..*self }
    }

    /// Way number `index` of the same shape.
    pub fn other(&self, seed: u64, index: u64) -> Self {
        Self { way: self.shape.way(seed, index), ..*self }
    }

    /// How many things a mutation can change it to.
    pub fn level_count(&self) -> u64 {
        self.shape.level_count()
    }

    /// `None` at a dead end. It has yet to be checked.
    pub fn input(&self, size: u64) -> Option<Input<'a>> {
        Some(Input::of_sample(self.shape, self.shape.in_way(&self.way, size).ok()?))
    }
}

/// The draft of a problem's shape, from those of its cases that are `known`.
pub fn draft_of(problem: &Problem, known: &[&Case]) -> Result<Draft> {
    let id = &problem.id;
    if known.is_empty() {
        bail!(
            "{id} has no cases to draft a shape from; add one, or describe its inputs with `input` in {PROBLEM_FILE}"
        );
    }
    draft::of_cases(known.iter().map(|case| &case.input), problem.cleaning(), problem.statement()?.as_ref())?.map_err(|why| match why {
        NoDraft::NoShapeFound => {
            anyhow!("no shape was found that reads the cases of {id}; write one as `input` in {PROBLEM_FILE}")
        }
        NoDraft::CasesTooLarge => anyhow!(
            "the cases of {id} are larger than the limit of {} for a draft; add a smaller one, or write a shape \
             as `input` in {PROBLEM_FILE}",
            text::size(draft::MAX_BYTES_OF_CASES)
        ),
    })
}

impl<'a> InputSource<'a> {
    /// The best that the problem has. `known` are the cases that belong with the solution.
    pub fn of(inputs: &'a Inputs<'a>, known: &[&Case]) -> Result<Self> {
        let Inputs { builder, problem, .. } = *inputs;
        match (&problem.jury.generator, &inputs.shapes) {
            (Some(source), _) => Self::new(
                inputs,
                SourceKind::Generator(Box::new(Generator::build(builder, problem, source)?)),
                None,
            ),
            (None, Some(shapes)) => Self::of_shapes(inputs, shapes, None, known),
            (None, None) => Self::of_draft(inputs, draft_of(problem, known)?),
        }
    }

    /// The inputs of `group`, or of the whole problem.
    pub fn of_shapes(
        inputs: &'a Inputs<'a>,
        shapes: &'a Shapes<'a>,
        group: Option<GroupId>,
        known: &[&Case],
    ) -> Result<Self> {
        let parts = shapes.parts_of(group);
        let widest = if shapes.describes(None) { &[None] } else { &parts[..] };
        let doubts = widest.iter().map(|&part| reads_no_case(inputs.problem, shapes.shape(part), known));
        let doubt = doubts.collect::<Result<Vec<_>>>()?.into_iter().reduce(|first, next| next.and(first));
        Self::new(inputs, SourceKind::Shapes(shapes, parts), doubt.flatten())
    }

    pub fn of_draft(inputs: &'a Inputs<'a>, draft: Draft) -> Result<Self> {
        Self::new(inputs, SourceKind::Draft(Box::new(draft)), Some(Doubt::Drafted))
    }

    /// One that reads `case`, so that it can be shrunk: the problem's shape, or else a draft.
    pub fn that_reads(inputs: &'a Inputs<'a>, known: &[&Case], case: &Case) -> Result<Self> {
        let problem = inputs.problem;
        let with_case: Vec<&Case> = [case].into_iter().chain(known.iter().copied()).collect();
        let written = inputs.shapes.iter().map(|shapes| Self::of_shapes(inputs, shapes, None, &with_case));
        let drafts =
            [&with_case[..], &with_case[..1]].into_iter().filter_map(|cases| draft_of(problem, cases).ok());
        for source in written.chain(drafts.map(|draft| Self::of_draft(inputs, draft))) {
            let source = source?;
            if source.read(&case.input)?.is_some() {
                return Ok(source);
            }
        }
        let mut cause = String::new();
        if case.input.open()?.length > draft::MAX_BYTES_OF_CASES {
            cause =
                format!(", which is over the limit of {} for a draft", text::size(draft::MAX_BYTES_OF_CASES));
        }
        bail!(
            "no shape reads {}{cause}, so it cannot be shrunk; describe it with `input` in {PROBLEM_FILE}",
            case.name
        )
    }

    fn new(inputs: &'a Inputs<'a>, kind: SourceKind<'a>, doubt: Option<Doubt>) -> Result<Self> {
        // A validator that does not compile is reported before a hunt begins.
        inputs.validators()?;
        Ok(Self { inputs, kind, doubt })
    }

    /// Whether a written shape, a generator or a validator stands behind each input that passes [`Self::check`].
    pub fn is_confirmed(&self) -> bool {
        // One that cannot be run may hold the very bounds that the others leave out.
        let has_all_validators = self.inputs.problem.authoring.unrunnable_validators.is_empty();
        self.doubt.is_none() || (self.inputs.has_validators() && has_all_validators)
    }

    /// Whether its ways of being large belong to groups, whose largest sizes may differ.
    pub fn has_several_groups(&self) -> bool {
        self.shapes().len() > 1
    }

    pub fn generator(&self) -> Option<&Generator> {
        match &self.kind {
            SourceKind::Generator(generator) => Some(generator),
            SourceKind::Shapes(..) | SourceKind::Draft(_) => None,
        }
    }

    pub fn draft(&self) -> Option<&Draft> {
        match &self.kind {
            SourceKind::Draft(draft) => Some(draft),
            SourceKind::Generator(_) | SourceKind::Shapes(..) => None,
        }
    }

    /// For a case whose input comes from this source.
    pub fn check(&self, runner: &mut CaseRunner, case: &Case) -> Result<Validity> {
        match self.kind {
            SourceKind::Shapes(..) => self.inputs.check_fitting(runner, case, Placement::Anywhere),
            SourceKind::Generator(_) | SourceKind::Draft(_) => {
                self.inputs.check(runner, case, Placement::Anywhere)
            }
        }
    }

    /// `data` as this source could have made it.
    pub fn read(&self, data: &Data) -> Result<Option<Input<'_>>> {
        let Data::Bytes(text) = cleaned(self.inputs.problem, data)? else {
            bail!("a shape reads inputs of at most {}", text::size(MAX_INPUT_BYTES));
        };
        Ok(self.shapes().into_iter().find_map(|shape| Some(Input::of_sample(shape, shape.read(&text).ok()?))))
    }

    fn shapes(&self) -> Vec<&Shape> {
        match &self.kind {
            SourceKind::Generator(_) => Vec::new(),
            SourceKind::Shapes(shapes, groups) => groups.iter().map(|group| shapes.shape(*group)).collect(),
            SourceKind::Draft(draft) => vec![&draft.shape],
        }
    }

    /// False for a draft with a size that no statement bounds.
    pub fn knows_largest(&self) -> bool {
        self.draft().is_none_or(|draft| draft.grown.is_none())
    }

    /// The size of the largest input and its name, if a shape or a statement gives it.
    pub fn largest_size(&self) -> Option<(u64, String)> {
        let sizes = self.shapes().into_iter().filter(|_| self.knows_largest()).map(Shape::largest_size);
        sizes.max().map(|(size, name)| (size, name.unwrap_or_else(|| UNNAMED_SIZE.into())))
    }

    pub fn ways_of_being_largest(&self) -> u64 {
        self.generator().map_or(FIRST_WAYS * self.shapes().len() as u64, |_| LARGEST_FROM_GENERATOR)
    }

    /// That of a hunt's largest input number `index`. A generator has none, nor has a draft that guesses its sizes.
    pub fn way(&self, seed: u64, index: u64) -> Option<InputWay<'_>> {
        let shapes = Some(self.shapes()).filter(|shapes| !shapes.is_empty() && self.knows_largest())?;
        let (shape, index) = (shapes[index as usize % shapes.len()], index / shapes.len() as u64);
        let index = if self.draft().is_some() { random_first(index) } else { index };
        Some(InputWay { shape, way: shape.way(seed, index) })
    }

    /// The first of those, which are few enough to be run at every size.
    pub fn ways_of_growing(&self) -> u64 {
        self.generator().map_or(GROWING_FROM_SHAPE * self.shapes().len() as u64, |_| GROWING_FROM_GENERATOR)
    }

    /// Input number `index` of a hunt, from 0. It has yet to be checked.
    pub fn make(
        &self,
        runner: &mut CaseRunner,
        seed: u64,
        index: u64,
        sizes: InputSizes,
    ) -> Result<Input<'_>> {
        let draw = |shape: &Shape, index, attempt: u64| match sizes {
            InputSizes::Growing => shape.sample(seed, index + attempt * INDICES_PER_ATTEMPT),
            InputSizes::Largest => shape.largest(seed, index + attempt),
        };
        match &self.kind {
            SourceKind::Shapes(shapes, groups) => from_groups(shapes, groups, index, draw),
            SourceKind::Draft(draft) => from_draft(draft, seed, index, sizes),
            SourceKind::Generator(generator) => {
                let seed = Generator::seed(seed, index);
                let size = match sizes {
                    InputSizes::Growing => Generator::size_in_hunt(seed, index),
                    InputSizes::Largest => LARGEST_SIZE,
                };
                Input::generated(generator, runner, seed, size)
            }
        }
    }

    /// The largest input that is within `size`, in one of the ways of growing. It has yet to be checked.
    pub fn at_size(&self, runner: &mut CaseRunner, seed: u64, way: u64, size: u64) -> Result<Input<'_>> {
        let draw = |shape: &Shape, way, attempt: u64| shape.at_size(seed, way + attempt, size);
        match &self.kind {
            SourceKind::Shapes(shapes, groups) => from_groups(shapes, groups, way, draw),
            SourceKind::Draft(draft) => {
                let shape = draft.grown.as_ref().unwrap_or(&draft.shape);
                Ok(Input::of_sample(shape, draw(shape, way, 0).map_err(no_input)?))
            }
            SourceKind::Generator(generator) => {
                Input::generated(generator, runner, Generator::seed(seed, way), size.min(LARGEST_SIZE))
            }
        }
    }
}

/// The groups take turns, and `draw` gets the number of the input within its group.
fn from_groups<'a>(
    shapes: &'a Shapes,
    groups: &[Option<GroupId>],
    index: u64,
    draw: impl Fn(&Shape, u64, u64) -> Result<Sample, ShapeError>,
) -> Result<Input<'a>> {
    let count = groups.len() as u64;
    let group = groups[(index % count) as usize];
    let sample = shapes.draw(group, |shape, attempt| draw(shape, index / count, attempt))?;
    Ok(Input::of_sample(shapes.shape(group), sample))
}

/// Nobody wrote a draft, so what it cannot make is no mistake to report. Something smaller takes its place.
fn from_draft(draft: &Draft, seed: u64, mut index: u64, sizes: InputSizes) -> Result<Input<'_>> {
    let shape = &draft.shape;
    if sizes == InputSizes::Growing && draft.coverage.as_ref().is_some_and(|it| !it.unchecked.is_empty()) {
        match index.checked_sub(VARIATIONS) {
            Some(later) => index = later,
            None => {
                let varied = shape.varied(&draft.small_cases, seed, index);
                if let Some(sample) = varied.or_else(|| draft.small_cases.first().cloned()) {
                    return Ok(Input { drawing: Drawing::Varied, ..Input::of_sample(shape, sample) });
                }
            }
        }
    }
    let made = match sizes {
        InputSizes::Growing => shape.sample(seed, index).map(|sample| (sample, false)),
        InputSizes::Largest => shape.largest_possible(seed, random_first(index)),
    };
    let (sample, is_stand_in) = made.or_else(|error| {
        // Inputs with an odd index have tiny counts.
        let mut tiny = (1..=STAND_INS_TRIED).map(|attempt| 2 * (index + attempt * INDICES_PER_ATTEMPT) + 1);
        let sample =
            tiny.find_map(|index| shape.sample(seed, index).ok()).or_else(|| shape.sample(0, 0).ok());
        sample.map(|sample| (sample, true)).ok_or_else(|| no_input(error))
    })?;
    let drawing = if is_stand_in { Drawing::StandIn } else { Drawing::Fresh };
    Ok(Input { drawing, ..Input::of_sample(shape, sample) })
}

/// A draft's ways start with random values, since rows that are all alike are often not allowed.
fn random_first(way: u64) -> u64 {
    if way < 2 { 1 - way } else { way }
}

fn no_input(error: ShapeError) -> anyhow::Error {
    anyhow!("the draft gives no input: {}", error.message)
}

/// A shape may describe a part of the inputs on purpose, but more often such a one has a mistake.
fn reads_no_case(problem: &Problem, shape: &Shape, known: &[&Case]) -> Result<Option<Doubt>> {
    let mut doubt = None;
    // Cases that the shape itself may have made say nothing for it.
    for case in known.iter().filter(|case| !is_finding(case) && !is_generated(case)) {
        let Data::Bytes(text) = cleaned(problem, &case.input)? else { continue };
        match shape.read(&text) {
            Err(misfit) if !misfit.structure_fits => {
                doubt.get_or_insert_with(|| Doubt::ReadsNoCase(case.name.clone(), misfit));
            }
            _ => return Ok(None),
        }
    }
    Ok(doubt)
}
