//! Where a hunt's inputs come from: a shape or a generator.

use anyhow::{Result, anyhow, bail};

use super::shape::{MAX_INPUT_BYTES, Sample, Shape, ShapeError};
use crate::build::{Builder, Program};
use crate::config::ShapeText;
use crate::engine::{Bench, jury_program};
use crate::limits::Limits;
use crate::problem::{Data, Problem};
use crate::{files, text};

const LARGEST_SIZE: u64 = 100;
const TRIES_PER_SIZE_WHEN_GROWING: u64 = 3;
const TRIES_PER_SIZE_WHEN_SHRINKING: u64 = 40;

pub enum Inputs {
    Shape(Shape, ShapeText),
    Generator { program: Program, limits: Limits, name: String },
}

pub struct Input {
    pub data: Data,
    origin: Origin,
}

enum Origin {
    Choices(Sample),
    Size(u64),
}

impl Input {
    fn of_sample(sample: Sample) -> Self {
        Self { data: Data::of(&sample.text), origin: Origin::Choices(sample) }
    }

    fn length(&self) -> u64 {
        self.data.open().map_or(0, |opened| opened.length)
    }
}

fn located(error: &ShapeError, text: &ShapeText) -> anyhow::Error {
    let (line, column) =
        (text.line + error.line - 1, error.column + if error.line == 1 { text.column - 1 } else { 0 });
    let quoted = text.text.lines().nth(error.line - 1).unwrap_or_default();
    let indent =
        text::width(&quoted.chars().take(error.column - 1).collect::<String>().replace('\t', "    "));
    anyhow!(
        "{}:{line}:{column}: {}\n  {quoted}\n  {}^",
        files::shown(&text.file),
        error.message,
        " ".repeat(indent)
    )
}

/// Small and positive, so that any language's `int` holds it.
fn generator_seed(seed: u64, index: u64) -> u64 {
    fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ index).u64(1..1 << 31)
}

impl Inputs {
    pub fn of(problem: &Problem, builder: &Builder) -> Result<Self> {
        if let Some(source) = &problem.generator {
            let program = jury_program(builder, problem, "generator", source)
                .map_err(|failure| anyhow!(failure.message))?;
            let limits = Limits { output: MAX_INPUT_BYTES, ..problem.jury_limits };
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

    /// Input number `index` of a hunt: small ones first, or with `largest` only the largest.
    pub fn make(&self, bench: &mut Bench, seed: u64, index: u64, largest: bool) -> Result<Input> {
        match self {
            Self::Shape(shape, text) => {
                let sample = if largest { shape.largest(seed, index) } else { shape.sample(seed, index) };
                sample.map(Input::of_sample).map_err(|error| located(&error, text))
            }
            Self::Generator { .. } => {
                let (seed, grown) = (generator_seed(seed, index), 1 + index / TRIES_PER_SIZE_WHEN_GROWING);
                let size = if largest {
                    LARGEST_SIZE
                } else if grown <= LARGEST_SIZE {
                    grown
                } else {
                    1 + seed % LARGEST_SIZE
                };
                self.generate(bench, seed, size)
            }
        }
    }

    fn generate(&self, bench: &mut Bench, seed: u64, size: u64) -> Result<Input> {
        let Self::Generator { program, limits, name } = self else { bail!("only a generator takes a size") };
        let (outcome, mut output) =
            bench.capture(program, *limits, &[seed.to_string(), size.to_string()], &Data::of(""))?;
        if let Some((_, reason)) = outcome.failure(limits, program.out_of_memory_signs()) {
            bail!(
                "the generator {name} failed for SEED {seed} and SIZE {size}: {reason}\n{}",
                program.names.restore(outcome.stderr.trim_end())
            );
        }
        Ok(Input { data: Data::of(output.slice(0, MAX_INPUT_BYTES)?), origin: Origin::Size(size) })
    }

    /// Offers smaller inputs to `still_fails`, until it returns `None` or there are no more.
    pub fn shrink(
        &self,
        bench: &mut Bench,
        seed: u64,
        found: Input,
        mut still_fails: impl FnMut(&mut Bench, &Data) -> Option<bool>,
    ) {
        let mut shortest = found.length();
        match (self, found.origin) {
            (Self::Shape(shape, _), Origin::Choices(sample)) => {
                drop(shape.shrink(sample, |text| still_fails(bench, &Data::of(text))))
            }
            (_, Origin::Size(largest)) => {
                // The shortest failure of the smallest size that has one.
                for size in 1..=largest {
                    let before = shortest;
                    for attempt in 0..TRIES_PER_SIZE_WHEN_SHRINKING {
                        let Ok(input) =
                            self.generate(bench, generator_seed(!seed, size << 32 | attempt), size)
                        else {
                            return;
                        };
                        match if input.length() < shortest {
                            still_fails(bench, &input.data)
                        } else {
                            Some(false)
                        } {
                            Some(true) => shortest = input.length(),
                            Some(false) => {}
                            None => return,
                        }
                    }
                    if shortest < before {
                        return;
                    }
                }
            }
            (Self::Generator { .. }, Origin::Choices(_)) => {}
        }
    }
}
