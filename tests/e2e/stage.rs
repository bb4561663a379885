//! Tables of cases for `tests/fixtures/actor.rs`, which plays every part and is compiled once.

use crate::harness::{Run, Workspace};

pub const ACTOR: &str = include_str!("../fixtures/actor.rs");

/// The solution's script, the jury's script, the verdict, and a part of the message or hints.
pub type Scene<'a> = (&'a str, &'a str, &'a str, &'a str);

/// The problem `p`, with the actor as its solution and in each of `roles`.
pub fn problem(settings: &str, roles: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/p/problem.toml", settings).write("solutions/p.rs", ACTOR);
    roles.iter().for_each(|role| _ = workspace.write(&format!("problems/p/{role}.rs"), ACTOR));
    workspace
}

/// Judges each scene `repeats` times, as cases whose answer is `42`.
#[track_caller]
pub fn play(workspace: &Workspace, scenes: &[Scene], repeats: usize) -> Run {
    let all = || scenes.iter().flat_map(|scene| std::iter::repeat_n(scene, repeats));
    for (number, (solution, jury, ..)) in (1..).zip(all()) {
        workspace.case(&format!("problems/p/{number}"), format!("{solution}\n{jury}\n"), "42\n");
    }
    let run = workspace.json(&["--all-cases", "-j", "4"]);
    let cases = run.result()["cases"].as_array().cloned().unwrap_or_default();
    assert_eq!(cases.len(), all().count(), "{run:#?}");
    let is_off = |(case, (_, _, verdict, words)): &(&serde_json::Value, &Scene)| {
        case["verdict"] != *verdict || !format!("{}{}", case["message"], case["hints"]).contains(words)
    };
    let off: Vec<_> =
        cases.iter().zip(all()).filter(is_off).map(|(case, scene)| format!("{scene:?}: {case}")).collect();
    assert!(off.is_empty(), "{} of {} are off:\n{}", off.len(), cases.len(), off.join("\n"));
    run
}
