//! `judge export`: a problem as an ICPC package of the legacy version.
//!
//! Each part of the package is written into a hidden folder, or names what stands in its way. That folder gets
//! the package's name only if nothing does.

mod adapters;
mod data;
mod obstacle;
mod package;
mod programs;
mod statement;
mod submissions;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use self::adapters::{InputValidator, OutputValidator};
use self::data::CaseTree;
pub use self::obstacle::{ExportNote, NotBundled, Obstacle};
use self::package::NewPackage;
use super::verify::{self, Verification};
use crate::engine::{Status, StopRule, Workers};
use crate::limits::{KIB, MIB, output_limit};
use crate::problem::Problem;

/// The format's own limit on a solution's source.
const USUAL_CODE_KIB: u64 = 128;

pub struct Export {
    pub verification: Verification,
    pub obstacles: Vec<Obstacle>,
    pub notes: Vec<ExportNote>,
    pub is_written: bool,
}

pub fn run(mut workers: Workers, problem: &Arc<Problem>, destination: &Path) -> Result<Export> {
    if problem.format.name == "ICPC" {
        bail!("it is an ICPC package already");
    }
    package::check_destination(destination)?;
    package::require_outside(destination, &problem.dir)?;
    // Such cases change no score and would be skipped, but the format accepts a solution that passes them.
    if !data::unscored_cases(problem).is_empty() {
        workers.options.stop = StopRule::Never;
    }
    let verification = verify::run(workers, problem);
    let mut package = NewPackage::for_destination(destination)?;
    package.obstacles = obstacle::in_settings(problem, workers.builder.workspace);
    let title = statement::add(&mut package, problem, &verification.judged)?;
    // The other parts rest on programs that build and on cases that exist.
    let is_sound = verification.status() == Status::AsExpected;
    let mut notes = Vec::new();
    if is_sound && !workers.is_cancelled() {
        let tree = CaseTree::of(problem);
        let output_validator = OutputValidator::of(problem);
        let largest_answer = tree.add(&mut package, &output_validator, workers)?;
        match InputValidator::of(problem) {
            Ok(validator) => validator.add(&mut package, &tree, workers)?,
            Err(obstacle) => package.obstacles.push(obstacle),
        }
        output_validator.add(&mut package, &tree, workers)?;
        let largest_source = submissions::add(&mut package, &verification.judged, &tree, workers.builder)?;

        let time = verification.timing.as_ref().map_or(problem.settings.time_limit, |timing| timing.limit);
        let sizes = Sizes { largest_answer, largest_source };
        add_settings(&mut package, problem, &title, &output_validator, time, sizes)?;
        notes.extend((!tree.has_samples()).then_some(ExportNote::NoSamples));
        notes.extend(output_validator.writes_score.then_some(ExportNote::ScoreByValidator));
    }
    let obstacles = std::mem::take(&mut package.obstacles);
    let is_written = is_sound && obstacles.is_empty() && !workers.is_cancelled();
    if is_written {
        package.move_to(destination)?;
    } else {
        notes.clear();
    }
    Ok(Export { verification, obstacles, notes, is_written })
}

struct Sizes {
    largest_answer: u64,
    largest_source: u64,
}

fn add_settings(
    package: &mut NewPackage,
    problem: &Problem,
    title: &str,
    output_validator: &OutputValidator,
    time: Duration,
    sizes: Sizes,
) -> Result<()> {
    let settings = &problem.settings;
    // A JSON string is one of YAML too.
    let mut lines = vec![format!("name: {}", serde_json::to_string(title)?)];
    if let Some(url) = &settings.url {
        let url = serde_json::to_string(url)?;
        lines.extend([format!("source: {url}"), format!("source_url: {url}")]);
    }
    if problem.scoring.is_some() {
        lines.push("type: scoring\ngrading:\n  show_test_data_groups: true".to_owned());
    }
    lines.push(output_validator.setting());
    let output = output_limit(settings.output_limit, sizes.largest_answer);
    // A system that derives the time limit then keeps the margins that `verify` holds the stated one to.
    let margins = problem.authoring.time_margins;
    lines.extend([
        "limits:".to_owned(),
        format!("  memory: {}", settings.memory_limit.div_ceil(MIB)),
        format!("  output: {}", output.div_ceil(MIB)),
        format!("  code: {}", sizes.largest_source.div_ceil(KIB).max(USUAL_CODE_KIB)),
        format!("  validation_memory: {}", problem.jury.limits.memory.div_ceil(MIB)),
        format!("  time_multiplier: {}", margins.accepted_to_limit),
        format!("  time_safety_margin: {}", margins.limit_to_too_slow),
    ]);
    package.add("problem.yaml", lines.join("\n") + "\n")?;
    package.add(".timelimit", format!("{}\n", time.as_secs_f64()))
}
