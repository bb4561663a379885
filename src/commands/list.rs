//! `judge list`.

use anyhow::Result;
use serde_json::json;

use crate::cli::Global;
use crate::config::ProblemKeys;
use crate::engine::Status;
use crate::limits::KIB;
use crate::problem::{Problem, ProblemFinder, Solution};
use crate::report::{Format, columns, screen};
use crate::{files, text};

pub fn run(targets: &[String], global: &Global) -> Result<Status> {
    let workspace = super::workspace()?;
    let mut survey = ProblemFinder::new(&workspace).discover(targets);
    let load = |target: &crate::problem::Target| {
        Problem::load(&target.folder, &workspace, &ProblemKeys::default())
            .map_err(|error| survey.errors.push(error))
            .ok()
    };
    let problems: Vec<Problem> = survey.targets.iter().filter_map(load).collect();
    survey.notes.extend(
        problems
            .iter()
            .flat_map(|problem| problem.notes.iter().map(|note| format!("{}: {note}", problem.id))),
    );
    let errors: Vec<String> = survey.errors.iter().map(|error| format!("{error:#}")).collect();
    if global.format == Format::Json {
        let errors: Vec<_> = errors.iter().map(|message| json!({"message": message})).collect();
        let problems: Vec<_> = problems.iter().map(as_json).collect();
        screen::print_json(
            &json!({"version": 1, "ok": errors.is_empty(), "problems": problems, "errors": errors, "notes": survey.notes}),
        );
    } else {
        columns(&problems.iter().map(as_row).collect::<Vec<_>>()).iter().for_each(|line| screen::print(line));
    }
    survey.notes.iter().for_each(|note| screen::note(note));
    errors.iter().for_each(|error| screen::error(error));
    Ok(if errors.is_empty() { Status::AsExpected } else { Status::NotJudged })
}

fn as_row(problem: &Problem) -> Vec<String> {
    let time =
        if problem.derived_time.is_some() { "derived".into() } else { text::seconds(problem.keys.time()) };
    let names: Vec<_> = problem.solutions.iter().map(|solution| &solution.name).collect();
    vec![
        problem.id.clone(),
        problem.keys.title.clone().unwrap_or_default(),
        text::count(problem.cases.len(), "case"),
        format!("{time}, {}", text::size(problem.keys.memory())),
        if names.is_empty() { "no solution yet".into() } else { text::some_of(&names) },
    ]
}

fn as_json(problem: &Problem) -> serde_json::Value {
    json!({
        "id": problem.id,
        "path": files::shown(&problem.dir),
        "title": problem.keys.title,
        "url": problem.keys.url,
        "time_limit_ms": problem.derived_time.is_none().then(|| problem.keys.time().as_secs_f64() * 1000.0),
        "memory_limit_kib": problem.keys.memory() / KIB,
        "cases": problem.cases.iter().map(|case| &case.name).collect::<Vec<_>>(),
        "solutions": problem.solutions.iter().map(Solution::shown).collect::<Vec<_>>(),
    })
}
