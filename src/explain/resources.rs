//! Hints about time, memory and files.

use crate::build::Program;
use crate::config::ProblemKeys;
use crate::exec::{Outcome, Stop};
use crate::files;
use crate::limits::{Limits, MAX_SOURCE_BYTES};

const NEAR: f64 = 0.8;
const OPENERS: &[&str] = &["open", "fstream", "File", "read_to_string"];
/// With one of these in the source, the file may be opened only on its author's machine.
const CONDITIONS: &[&str] = &["#if", "ONLINE_JUDGE", "LOCAL", "platform", "exists", "Exists", "try", "cfg"];

pub fn too_slow(outcome: &Outcome, interactive: bool) -> String {
    match (outcome.stopped, interactive) {
        (Some(Stop::Wall), true) => "idle: both sides were waiting to read; flush the output after every line",
        (Some(Stop::Wall), false) => "idle: it was waiting, not computing; look for a sleep, a deadlock, or a wait for a key",
        _ if outcome.stopped.is_none() => "busy: it finished, but too late; it is close, so faster input and output may do",
        _ => "busy: it was computing when it was stopped; the method is too slow for this input, or a loop never ends",
    }
    .to_owned()
}

pub fn near_limit(outcome: &Outcome, limits: &Limits) -> Vec<String> {
    let shares = [
        ("time", outcome.cpu.div_duration_f64(limits.cpu)),
        ("memory", outcome.memory as f64 / limits.memory as f64),
    ];
    let near = shares.into_iter().filter(|(_, share)| *share > NEAR);
    near.map(|(what, share)| format!("used {:.0}% of the {what} limit", share * 100.0)).collect()
}

/// A hint if the source always opens a data file that the problem does not provide.
pub fn opened_file(program: &Program, keys: &ProblemKeys) -> Option<String> {
    let provided =
        [&keys.input_file, &keys.output_file].map(|name| name.as_ref().map(|name| name.0.as_str()));
    program.names.originals().take(20).find_map(|path| {
        let source = files::read_text(path, MAX_SOURCE_BYTES).ok().filter(|source| !CONDITIONS.iter().any(|word| source.contains(word)))?;
        let code = source.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, after)| after)).flat_map(str::lines);
        let mut calls = code.filter_map(|line| line.split("//").next()?.split('#').next()).filter(|line| OPENERS.iter().any(|word| line.contains(word)));
        let is_data = |name: &&str| [".txt", ".in", ".inp", ".out"].iter().any(|end| name.ends_with(end)) && !provided.contains(&Some(name));
        let name = calls.find_map(|line| line.split(['"', '\'']).skip(1).step_by(2).find(is_data))?;
        Some(format!("the source opens `{name}`; use stdin and stdout, or set `input_file` and `output_file` if the problem has such files"))
    })
}
