//! `judge bundle`.

use anyhow::{Result, bail};

use crate::cli::{Bundle, Global};
use crate::engine::Status;

pub fn run(_arguments: &Bundle, _global: &Global) -> Result<Status> {
    bail!("nothing to do")
}
