//! The jury's solutions under `submissions/`, and the verdicts they are labelled with.

use std::path::Path;

use crate::pattern::Pattern;
use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::{Yaml, plain, words};
use crate::config::Workspace;
use crate::files::{self, Found};
use crate::limits::MAX_SOURCE_BYTES;
use crate::problem::{Draft, ScopedRule, Solution, SolutionKind, solutions};
use crate::verdict::{CRASHED, Expectation, PASSED, Rule, SLOW, Verdict, WRONG};

pub fn read(problem: &mut Draft, workspace: &Workspace, is_legacy: bool) -> Result<()> {
    let root = problem.dir.join("submissions");
    if !root.is_dir() {
        return Ok(());
    }
    let labels = Yaml::read(root.join("submissions.yaml"), &problem.extras.constants)?;
    let mut unlabelled = Vec::new();
    for Found { path: folder, is_dir, .. } in files::list(&root)? {
        let expectation =
            Expectation::of_category(&files::name(&folder), !is_legacy).unwrap_or(Expectation::Anything);
        let found = match is_dir {
            true => solutions::in_category(problem, workspace, &folder, &root, &expectation)?,
            // DOMjudge needs no category folder.
            false if workspace.languages.is_source(&folder) => {
                vec![solutions::at(problem, workspace, folder.clone(), &root, Expectation::Anything)]
            }
            false => continue,
        };
        for mut solution in found {
            if expectation == Expectation::Anything
                && let Some(stated) = solution.path().and_then(stated_in_source)
            {
                solution.sets_time_limit = stated == Expectation::Accepted;
                solution.expectation = stated;
            }
            // Since 2025-09 the limit leaves room for every solution that may not be slow.
            solution.sets_time_limit |= !is_legacy && !solution.expectation.permits(Verdict::TimeLimit);
            apply_labels(&mut solution, &labels.root, workspace)
                .with_context(|| files::shown(&labels.path))?;
            if solution.expectation == Expectation::Anything
                && solution.rules.is_empty()
                && !unlabelled.contains(&folder)
            {
                unlabelled.push(folder.clone());
            }
            problem.solutions.push(solution);
        }
    }
    problem.note_paths("any verdict will do for", &unlabelled);
    Ok(())
}

/// DOMjudge's `@EXPECTED_RESULTS@: CORRECT, TIMELIMIT`.
fn stated_in_source(path: &Path) -> Option<Expectation> {
    let text = files::read_text(path, MAX_SOURCE_BYTES).ok()?;
    let stated = text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?.to_uppercase().replace('_', "-");
    let classes: Vec<&[Verdict]> =
        stated.split(',').filter_map(|name| class(name.split_whitespace().next()?)).collect();
    match classes.as_slice() {
        [] => None,
        [PASSED] => Some(Expectation::Accepted),
        _ => Some(Expectation::rule(&label(&classes.concat()), &classes, &[], false)),
    }
}

fn class(name: &str) -> Option<&'static [Verdict]> {
    Some(match name {
        "AC" | "CORRECT" | "ACCEPTED" => PASSED,
        "WA" | "WRONG-ANSWER" | "NO-OUTPUT" => WRONG,
        "TLE" | "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => SLOW,
        "RTE" | "RUN-ERROR" | "RUN-TIME-ERROR" => CRASHED,
        "OUTPUT-LIMIT" => &[Verdict::OutputLimit],
        "COMPILER-ERROR" => &[Verdict::CompileError],
        _ => return None,
    })
}

fn label(verdicts: &[Verdict]) -> String {
    let heads = [PASSED[0], WRONG[0], SLOW[0], CRASHED[0], Verdict::CompileError];
    let codes: Vec<_> = heads.iter().filter(|head| verdicts.contains(head)).map(|head| head.code()).collect();
    if codes.is_empty() { verdicts.first().map_or("ANY", |only| only.code()).into() } else { codes.join("|") }
}

/// `base` as changed by the `permitted` and `required` keys.
fn rule(keys: &Value, base: Rule) -> Result<Rule> {
    let list = |key: &str, usual: Vec<Verdict>| -> Result<Vec<Verdict>> {
        let Some(names) = keys.get(key) else { return Ok(usual) };
        let class = |name: &String| {
            class(name).with_context(|| format!("`{name}` is not one of AC, WA, TLE and RTE"))
        };
        Ok(words(names).iter().map(class).collect::<Result<Vec<_>>>()?.concat())
    };
    Ok(Rule { permitted: list("permitted", base.permitted)?, required: list("required", base.required)? })
}

fn apply_labels(solution: &mut Solution, labels: &Value, workspace: &Workspace) -> Result<()> {
    let anything = || Rule { permitted: [PASSED, WRONG, SLOW, CRASHED].concat(), required: Vec::new() };
    let mut stated_use = None;
    for (pattern, keys) in labels.as_object().into_iter().flatten() {
        if !Pattern::new(pattern)?.covers(&solution.name) {
            continue;
        }
        let is_own_folder = solution.name.split('/').next() == Some(pattern);
        let has_rule = keys.get("permitted").or(keys.get("required")).is_some();
        if has_rule && (is_own_folder || solution.expectation == Expectation::Anything) {
            let base = match &solution.expectation {
                Expectation::Rule { rule, .. } => rule.clone(),
                Expectation::Accepted => Rule { permitted: PASSED.into(), required: Vec::new() },
                _ => anything(),
            };
            let rule = rule(keys, base)?;
            solution.sets_time_limit = !rule.permitted.contains(&Verdict::TimeLimit);
            let label = label(if rule.required.is_empty() { &rule.permitted } else { &rule.required });
            solution.expectation = Expectation::Rule { label, rule, strict: true };
        }
        let scopes = keys
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, inner)| inner.is_object() && *key != "authors");
        for (cases, keys) in [(None, keys)].into_iter().chain(scopes.map(|(cases, keys)| (Some(cases), keys)))
        {
            let (rule, message) = (rule(keys, anything())?, keys.get("message").map(plain));
            if rule != anything() || message.is_some() {
                solution.rules.push(ScopedRule {
                    cases: cases.map(|cases| Pattern::new(cases)).transpose()?,
                    rule,
                    message,
                });
            }
        }
        stated_use = keys.get("use_for_time_limit").map(plain).or(stated_use);
        if let SolutionKind::Source(source) = &mut solution.program {
            source.entry_point = keys.get("entrypoint").map(plain).or(source.entry_point.take());
            if let Some(name) = keys.get("language") {
                source.language = workspace.languages.named(&plain(name)).ok().cloned();
            }
        }
    }
    match stated_use.as_deref() {
        None | Some("true") => {}
        Some("lower") => solution.sets_time_limit = true,
        Some("false" | "upper") => solution.sets_time_limit = false,
        Some(other) => bail!("use_for_time_limit cannot be `{other}`"),
    }
    Ok(())
}
