//! Where a hunt's inputs come from: a shape or a generator.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use crate::build::{Builder, Program};
use crate::config::ShapeText;
use crate::data::Data;
use crate::files;
use crate::judge::{CaseRunner, build_jury_program};
use crate::limits::Limits;
use crate::problem::Problem;
use crate::shape::{MAX_INPUT_BYTES, Sample, Shape, ShapeError};

const LARGEST_SIZE: u64 = 100;
const TRIES_PER_SIZE_WHEN_GROWING: u64 = 3;
const TRIES_PER_SIZE_WHEN_SHRINKING: u64 = 32;
/// Up to this size an input is still easy to follow by hand, and quick for a brute force.
const SMALL_SIZE: u64 = 10;

pub enum Inputs {
    Shape(Shape, ShapeText),
    Generator { program: Program, limits: Limits, name: String },
}

#[derive(Clone)]
pub struct Input {
    pub text: Arc<[u8]>,
    origin: Origin,
}

#[derive(Clone)]
enum Origin {
    Choices(Sample),
    Size(u64),
}

/// Tells a search for a smaller input how each candidate does.
pub trait Oracle {
    fn should_go_on(&mut self) -> bool;
    fn still_fails(&mut self, text: &[u8]) -> bool;
    /// For running the generator.
    fn runner(&mut self) -> &mut CaseRunner;
}

impl Input {
    fn of_sample(sample: Sample) -> Self {
        Self { text: sample.text.as_slice().into(), origin: Origin::Choices(sample) }
    }

    pub fn length(&self) -> u64 {
        self.text.len() as u64
    }
}

fn located(error: &ShapeError, text: &ShapeText) -> anyhow::Error {
    text.error_at(error.line, error.column, &error.message)
}

/// Small and positive, so that any language's `int` holds it.
fn generator_seed(seed: u64, index: u64) -> u64 {
    fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ index).u64(1..1 << 31)
}

impl Inputs {
    pub fn of(problem: &Problem, builder: &Builder) -> Result<Self> {
        if let Some(source) = &problem.jury.generator {
            let program = build_jury_program(builder, problem, "generator", source)
                .map_err(|failure| anyhow!(failure.message))?;
            let limits = Limits { output: MAX_INPUT_BYTES, ..problem.jury.limits };
            return Ok(Self::Generator { program, limits, name: files::shown(&source.path) });
        }
        let Some(text) = &problem.keys.shape else {
            bail!(
                "{} has nothing to make inputs with; describe them with `input` in problem.toml, or use --generator",
                problem.id
            );
        };
        Ok(Self::Shape(Shape::parse(&text.text).map_err(|error| located(&error, text))?, text.clone()))
    }

    pub fn is_generated(&self) -> bool {
        matches!(self, Self::Generator { .. })
    }

    /// Input number `index` of a hunt: small ones first, or with `largest` only the largest.
    pub fn make(&self, runner: &mut CaseRunner, seed: u64, index: u64, largest: bool) -> Result<Input> {
        match self {
            Self::Shape(shape, text) => {
                let sample = if largest { shape.largest(seed, index) } else { shape.sample(seed, index) };
                sample.map(Input::of_sample).map_err(|error| located(&error, text))
            }
            Self::Generator { .. } => {
                let seed = generator_seed(seed, index);
                let size = match 1 + index / TRIES_PER_SIZE_WHEN_GROWING {
                    _ if largest => LARGEST_SIZE,
                    grown @ ..=LARGEST_SIZE => grown,
                    _ if index.is_multiple_of(2) => 1 + seed % SMALL_SIZE,
                    _ => 1 + seed % LARGEST_SIZE,
                };
                self.generate(runner, seed, size)
            }
        }
    }

    fn generate(&self, runner: &mut CaseRunner, seed: u64, size: u64) -> Result<Input> {
        let Self::Generator { program, limits, name } = self else { bail!("only a generator takes a size") };
        let (outcome, mut output) =
            runner.capture(program, *limits, &[seed.to_string(), size.to_string()], &Data::of(""))?;
        if let Some((_, reason)) = outcome.failure(limits, program.out_of_memory_signs()) {
            bail!(
                "the generator {name} failed for SEED {seed} and SIZE {size}: {reason}\n{}",
                program.names.restore(outcome.stderr.trim_end())
            );
        }
        if output.length == 0 {
            bail!("the generator {name} printed nothing for SEED {seed} and SIZE {size}");
        }
        Ok(Input { text: output.slice(0, MAX_INPUT_BYTES)?.into(), origin: Origin::Size(size) })
    }

    /// The smallest input found that still fails.
    pub fn shrink(&self, seed: u64, found: Input, oracle: &mut dyn Oracle) -> Input {
        let largest =
            match (self, &found.origin) {
                (Self::Shape(shape, _), Origin::Choices(sample)) => {
                    return Input::of_sample(shape.shrink(sample.clone(), |text| {
                        oracle.should_go_on().then(|| oracle.still_fails(text))
                    }));
                }
                (_, Origin::Size(size)) => *size,
                (_, Origin::Choices(_)) => return found,
            };
        // The shortest failure of the smallest size that has one. Above the small sizes, most are left out.
        let next = |&size: &u64| (size < largest).then(|| (size + 1 + size / SMALL_SIZE * 2).min(largest));
        let length = found.length();
        let mut best = found;
        let mut seen = HashSet::new();
        for size in std::iter::successors(Some(1), next) {
            for attempt in 0..TRIES_PER_SIZE_WHEN_SHRINKING {
                let Ok(input) =
                    self.generate(oracle.runner(), generator_seed(!seed, size << 32 | attempt), size)
                else {
                    return best;
                };
                let is_promising = input.length() < best.length() && seen.insert(blake3::hash(&input.text));
                if !oracle.should_go_on() {
                    return best;
                } else if is_promising && oracle.still_fails(&input.text) {
                    best = input;
                }
            }
            if best.length() < length {
                break;
            }
        }
        best
    }
}
