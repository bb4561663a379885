//! `judge shape`.

use anyhow::{Result, bail};

use crate::cli::{Global, Shape};
use crate::engine::Status;

pub fn run(_arguments: &Shape, _global: &Global) -> Result<Status> {
    bail!("no shape")
}
