//! Adds cases to a problem, beside those it has.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Imported, is_portable};
use crate::data::Data;
use crate::problem::{Case, Problem, is_polygon};
use crate::{files, text};

pub struct CaseWriter {
    dir: PathBuf,
    answer_extension: &'static str,
    /// In lower case, as some systems do not tell names apart by case.
    taken: BTreeSet<String>,
}

impl CaseWriter {
    pub fn new(problem: &Problem) -> Result<Self> {
        if is_polygon(&problem.dir) {
            bail!(
                "{} is a Polygon package, whose tests are listed in problem.xml; add cases in Polygon",
                files::shown(&problem.dir)
            );
        }
        let (dir, answer_extension) = if problem.is_package() {
            (problem.dir.join("data/secret"), "ans")
        } else {
            (problem.dir.clone(), "out")
        };
        let name = |case: &Case| {
            case.name
                .strip_prefix("secret/")
                .filter(|_| problem.is_package())
                .unwrap_or(&case.name)
                .to_lowercase()
        };
        Ok(Self { dir, answer_extension, taken: problem.cases.iter().map(name).collect() })
    }

    pub(super) fn in_empty(dir: PathBuf) -> Self {
        Self { dir, answer_extension: "out", taken: BTreeSet::new() }
    }

    fn paths(&self, name: &str) -> [PathBuf; 2] {
        ["in", self.answer_extension].map(|extension| self.dir.join(format!("{name}.{extension}")))
    }

    fn is_free(&self, name: &str) -> bool {
        !self.taken.contains(&name.to_lowercase())
            && self.paths(name).iter().all(|path| path.symlink_metadata().is_err())
    }

    pub fn next_free(&self, prefix: &str) -> String {
        (1..)
            .map(|number| format!("{prefix}{number}"))
            .find(|name| self.is_free(name))
            .expect("the numbers do not end")
    }

    pub fn check_name(&self, name: &str) -> Result<String> {
        let name = name.strip_suffix(".in").unwrap_or(name);
        if !name.split('/').all(|part| is_portable(part) && !files::is_litter(part)) {
            bail!("`{name}` cannot be the name of a case; use a plain file name such as big or secret/07");
        } else if !self.is_free(name) {
            bail!("there is a case `{name}` already, which was left as it is; choose another name");
        }
        Ok(name.to_owned())
    }

    /// Writes both files or neither.
    pub fn write(&mut self, name: &str, input: &Data, answer: Option<&Data>) -> Result<Vec<PathBuf>> {
        let (input, answer, [input_path, answer_path]) =
            (input.open()?, answer.map(Data::open).transpose()?, self.paths(name));
        files::create(&input_path, input)?;
        let written =
            answer.map(|answer| files::create(&answer_path, answer).map(|()| answer_path)).transpose();
        let written = written.inspect_err(|_| drop(std::fs::remove_file(&input_path)))?;
        self.taken.insert(name.to_lowercase());
        Ok([input_path].into_iter().chain(written).collect())
    }

    /// Writes all of the `cases` whose input is not among `existing`, or none.
    pub(super) fn merge(&mut self, existing: &[Case], cases: &[Case], imported: &mut Imported) -> Result<()> {
        let known = existing
            .iter()
            .map(|case| Ok((case.input.digest()?, case)))
            .collect::<Result<HashMap<_, _>>>()?;
        let answer = |case: &Case| case.answer.as_ref().map(Data::digest).transpose();
        let mut differing = Vec::new();
        let add = |case: &Case| {
            let twin = if known.is_empty() { None } else { known.get(&case.input.digest()?) };
            // Only in our own naming is it sure where a missing answer belongs.
            let gap = twin.filter(|twin| twin.answer.is_none()).and_then(|twin| {
                let [input, answer] = self.paths(&twin.name);
                (twin.input.path() == Some(&input) && !answer.exists()).then_some(answer)
            });
            if let Some((path, answer)) = gap.zip(case.answer.as_ref()) {
                files::create(&path, answer.open()?)?;
                imported.created.push(path);
                return Ok(());
            }
            match twin {
                Some(twin) if case.answer.is_some() && answer(twin)? != answer(case)? => {
                    differing.push(twin.name.clone())
                }
                Some(_) => {}
                None => {
                    let name = self
                        .check_name(&case.name)
                        .unwrap_or_else(|_| self.next_free(&format!("{}-", super::slug(&case.name))));
                    imported.created.extend(self.write(&name, &case.input, case.answer.as_ref())?);
                    imported.new_cases += 1;
                }
            }
            anyhow::ensure!(!crate::exec::interrupted(), "interrupted");
            Ok(())
        };
        cases.iter().try_for_each(add).inspect_err(|_| imported.undo(&self.dir))?;
        if !differing.is_empty() {
            let names = text::some_of(&differing);
            imported
                .notes
                .push(format!("the import has other answers for these cases, and yours were kept: {names}"));
        }
        Ok(())
    }
}
