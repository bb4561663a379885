//! `judge gen`.

use anyhow::{Result, bail};

use crate::cli::{Global, ProblemWork};
use crate::engine::Status;

pub fn run(_arguments: &ProblemWork, _global: &Global) -> Result<Status> {
    bail!("nothing to do")
}
