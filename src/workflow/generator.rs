//! A program that prints an input when it is called as `generator SEED SIZE`.

use anyhow::{Result, anyhow, bail};

use crate::build::{Builder, Program};
use crate::data::Data;
use crate::files;
use crate::judge::{CaseRunner, build_jury_program};
use crate::limits::Limits;
use crate::problem::Problem;
use crate::shape::MAX_INPUT_BYTES;
use crate::source::Source;

pub const LARGEST_SIZE: u64 = 100;
/// Up to this size an input is still easy to follow by hand, and quick for a brute force.
const SMALL_SIZE: u64 = 10;
const TRIES_PER_SIZE: u64 = 3;

pub struct Generator {
    program: Program,
    limits: Limits,
    name: String,
}

impl Generator {
    pub fn build(builder: &Builder, problem: &Problem, source: &Source) -> Result<Self> {
        let program = build_jury_program(builder, problem, "generator", source)
            .map_err(|failure| anyhow!(failure.message))?;
        let limits = Limits { output: MAX_INPUT_BYTES, ..problem.jury.limits };
        Ok(Self { program, limits, name: files::shown(&source.path) })
    }

    /// Small and positive, so that any language's `int` holds it.
    pub fn seed(hunt_seed: u64, index: u64) -> u64 {
        fastrand::Rng::with_seed(hunt_seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ index).u64(1..1 << 31)
    }

    /// Each size in turn, and then small and large ones alternately.
    pub fn size_in_hunt(seed: u64, index: u64) -> u64 {
        match 1 + index / TRIES_PER_SIZE {
            grown @ ..=LARGEST_SIZE => grown,
            _ if index.is_multiple_of(2) => 1 + seed % SMALL_SIZE,
            _ => 1 + seed % LARGEST_SIZE,
        }
    }

    /// Every small size, and then ever fewer.
    pub fn sizes_up_to(largest: u64) -> impl Iterator<Item = u64> {
        let next =
            move |&size: &u64| (size < largest).then(|| (size + 1 + size / SMALL_SIZE * 2).min(largest));
        std::iter::successors(Some(1), next)
    }

    pub fn sized(&self, runner: &mut CaseRunner, seed: u64, size: u64) -> Result<Vec<u8>> {
        let Self { program, limits, name } = self;
        let (outcome, mut output) =
            runner.capture(program, *limits, &[seed.to_string(), size.to_string()], &Data::of(""))?;
        if let Some((_, reason)) = outcome.failure(limits, program.out_of_memory_signs()) {
            let stderr = program.names.restore(outcome.stderr.trim_end());
            bail!("the generator {name} failed for SEED {seed} and SIZE {size}: {reason}\n{stderr}");
        }
        if output.length == 0 {
            bail!("the generator {name} printed nothing for SEED {seed} and SIZE {size}");
        }
        Ok(output.slice(0, MAX_INPUT_BYTES)?)
    }
}
