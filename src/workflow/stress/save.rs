//! Makes a failing input one of the problem's cases.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::request::Request;
use crate::config::Workspace;
use crate::engine::Submission;
use crate::files;
use crate::import::CaseWriter;
use crate::problem::{Case, Problem};

const PREFIX: &str = "stress-";

pub struct Saved {
    /// On the problem as it now is, with that case alone.
    pub submission: Submission,
    pub path: PathBuf,
    pub is_new: bool,
}

pub fn save(request: &Request, workspace: &Workspace, submission: &Submission, case: &Case) -> Result<Saved> {
    let load = || Problem::load(&request.folder, workspace, &request.flags);
    let before = load()?;
    let earlier = saved_earlier(&before, case);
    let is_new = earlier.is_none();
    let path = match earlier {
        Some(path) => path,
        None => {
            let mut writer = CaseWriter::new(&before)?;
            let name = writer.next_free(&name_prefix(submission));
            writer.write(&name, &case.input, case.answer.as_ref())?.remove(0)
        }
    };
    let problem = load()?;
    let index = problem.cases.iter().position(|case| case.input.path() == Some(&path));
    let index = index.with_context(|| format!("{} is not found as a case", files::shown(&path)))?;
    let submission = Submission { problem: Arc::new(problem), cases: vec![index], ..submission.clone() };
    Ok(Saved { submission, path, is_new })
}

/// Where cases go by the names of sources, the new one must too.
fn name_prefix(submission: &Submission) -> String {
    match submission.solution.own_cases.iter().flatten().next() {
        Some(&own) => format!("{}-{PREFIX}", submission.problem.cases[own].name),
        None => PREFIX.to_owned(),
    }
}

fn saved_earlier(problem: &Problem, finding: &Case) -> Option<PathBuf> {
    let digests = |case: &Case| {
        Some((case.input.digest().ok()?, case.answer.as_ref().and_then(|answer| answer.digest().ok())))
    };
    let wanted = digests(finding)?;
    let is_same = |case: &&Case| case.name.contains(PREFIX) && digests(case) == Some(wanted);
    Some(problem.cases.iter().find(is_same)?.input.path()?.to_owned())
}
