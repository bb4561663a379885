//! Puts a problem together for the formats that derive no limits and list no validators.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use crate::config::ProblemKeys;
use crate::files;
use crate::problem::authoring::Authoring;
use crate::problem::context::ReadContext;
use crate::problem::file_roles::FileRoles;
use crate::problem::jury::ProvidedJury;
use crate::problem::{Case, Format, Note, Problem, Scoring, Solution, pairing};
use crate::source::Extras;

/// What a reader has found.
#[derive(Default)]
pub struct Parts {
    pub keys: ProblemKeys,
    pub jury: ProvidedJury,
    pub cases: Vec<Case>,
    pub scoring: Option<Scoring>,
    pub solutions: Vec<Solution>,
    pub roles: FileRoles,
    pub notes: Vec<Note>,
    pub extras: Arc<Extras>,
}

impl Parts {
    pub fn new(context: &ReadContext) -> Self {
        Self { extras: Arc::new(context.base_extras()), ..Self::default() }
    }

    /// Takes the cases that the format's own `tool` has written to these folders.
    pub fn read_generated_cases(
        &mut self,
        context: &ReadContext,
        folders: [&str; 2],
        tool: &str,
    ) -> Result<()> {
        let mut found = Vec::new();
        for folder in folders.map(|name| context.dir.join(name)).iter().filter(|folder| folder.is_dir()) {
            found.extend(files::list(folder)?);
        }
        let paired = pairing::pair(context.dir, &found, context.user_keys.encoding.unwrap_or_default())?;
        if paired.cases.is_empty() {
            bail!(
                "{} has no cases in {}/, and its generators are not run here; make them with {tool}",
                files::shown(context.dir),
                folders[0]
            );
        }
        self.notes.extend(Note::about(context.dir, &paired.lone_answers, Note::EmptyInputs));
        self.cases = paired.cases;
        Ok(())
    }

    pub fn into_problem(self, context: &ReadContext, format: Format) -> Result<Problem> {
        let keys = context.user_keys.clone().over(&self.keys);
        let (task, jury) =
            self.jury.resolve(context.dir, &keys, &context.workspace.languages, &self.extras)?;
        Ok(Problem {
            id: context.id.to_owned(),
            dir: context.dir.to_owned(),
            format,
            keys,
            task,
            jury,
            groups: Vec::new(),
            cases: self.cases,
            scoring: self.scoring,
            solutions: self.solutions,
            derived_time: None,
            files: self.roles,
            notes: self.notes,
            extras: self.extras,
            authoring: Authoring::default(),
        })
    }
}

/// A time or size that the file at `origin` states.
pub fn quantity<T: FromStr<Err = String>>(text: &str, origin: &Path) -> Result<T> {
    text.parse().map_err(|error| anyhow!("{}: {error}", files::shown(origin)))
}
