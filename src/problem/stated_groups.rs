//! Finds the cases of the `[[groups]]` in `problem.toml`, and what is missing before a problem can be judged.

use std::path::Path;

use anyhow::{Result, bail};

use super::authoring::StatedGroup;
use super::case::GroupNumbering;
use super::{Case, Problem};
use crate::config::GroupKeys;
use crate::exec::os;
use crate::pattern::Pattern;
use crate::{files, text};

pub fn find(problem: &Problem) -> Vec<StatedGroup> {
    problem.keys.groups().iter().map(|keys| group_of(keys, problem)).collect()
}

/// A case is shown under the stated group of its folder, else the first that has it, else its folder.
pub fn name_groups_of_cases(problem: &mut Problem) {
    if problem.authoring.groups.is_empty() {
        return;
    }
    let mut numbering = GroupNumbering::default();
    for (index, case) in problem.cases.iter_mut().enumerate() {
        let folder = case.group.map(|group| &problem.groups[group].name);
        let holders =
            problem.authoring.groups.iter().filter(|group| group.cases.binary_search(&index).is_ok());
        let stated = holders.map(|group| &group.keys.name).min_by_key(|name| Some(*name) != folder);
        case.group = stated.or(folder).map(|name| numbering.index_of(name));
    }
    problem.groups = numbering.into_groups();
}

fn group_of(keys: &GroupKeys, problem: &Problem) -> StatedGroup {
    let new_cases = problem.format.new_cases;
    let usual_folder = new_cases.map(|folder| problem.dir.join(folder.path).join(&keys.name));
    let prefixes = ["", new_cases.map_or("", |folder| folder.name_prefix)];
    let prefixes = prefixes.map(|prefix| format!("{prefix}{}/", keys.name));
    let is_in_folder = |case: &Case| {
        let is_below = |(input, folder): (&Path, &Path)| input.starts_with(folder);
        prefixes.iter().any(|prefix| case.name.starts_with(prefix))
            || case.input.path().zip(usual_folder.as_deref()).is_some_and(is_below)
    };
    let has_its_folder = keys.cases.is_empty() || keys.generate.is_some();
    let is_member = |case: &Case| {
        (has_its_folder && is_in_folder(case))
            || keys.cases.iter().any(|pattern| covers(pattern, case, &problem.dir))
    };
    let cases = (0..problem.cases.len()).filter(|&index| is_member(&problem.cases[index])).collect();

    // Where its cases are in `tests/NAME`, new ones join them.
    let mut inputs =
        problem.cases.iter().filter(|case| is_in_folder(case)).filter_map(|case| case.input.path());
    let present_folder = inputs.next().map(files::parent).filter(|folder| folder.ends_with(&keys.name));
    let folder = usual_folder.as_deref().map(|usual| present_folder.unwrap_or(usual).to_owned());
    StatedGroup { keys: keys.clone(), cases, folder }
}

/// A pattern may match a case's name, or the path of its input.
fn covers(pattern: &Pattern, case: &Case, dir: &Path) -> bool {
    let relative = case.input.path().and_then(|input| input.strip_prefix(dir).ok());
    pattern.covers(&case.name) || relative.is_some_and(|path| pattern.covers(&files::slashed(path)))
}

impl Problem {
    /// A problem loads before all its cases exist, so that they can be added. This is the error of judging it then.
    pub fn require_all_cases(&self) -> Result<()> {
        let generate = os::join_command(&["judge".into(), "gen".into(), self.id.clone()]);
        self.require_recipes(&generate)?;
        let groups = &self.authoring.groups;
        for StatedGroup { keys, cases, folder } in groups.iter().filter(|group| group.keys.generate.is_some())
        {
            let mut inputs = cases.iter().filter_map(|&index| self.cases[index].input.path());
            let is_generated = |input: &Path| folder.as_ref().is_none_or(|folder| input.starts_with(folder));
            if !inputs.any(is_generated) {
                let name = &keys.name;
                bail!(keys.place.error(&format!("the group `{name}` has no cases yet; run `{generate}`")));
            }
        }
        for StatedGroup { keys, cases, .. } in groups {
            let name = &keys.name;
            let is_idle =
                |pattern: &&Pattern| !self.cases.iter().any(|case| covers(pattern, case, &self.dir));
            if let Some(pattern) = keys.cases.iter().find(is_idle) {
                let pattern = pattern.as_str();
                bail!(keys.place.error(&format!("the group `{name}` has no cases that match `{pattern}`")));
            } else if cases.is_empty() {
                bail!(keys.place.error(&format!(
                    "the group `{name}` has no cases; put some in the folder {name}, match some with `cases`, \
                     or set `generate` and run `{generate}`"
                )));
            }
        }
        match &self.keys.generate {
            Some(stated) if self.cases.is_empty() => {
                Err(stated.place.error(&format!("there are no cases yet; run `{generate}`")))
            }
            _ => Ok(()),
        }
    }

    fn require_recipes(&self, generate: &str) -> Result<()> {
        let recipes = &self.authoring.recipes;
        let missing: Vec<_> = recipes.iter().filter(|recipe| !recipe.input.exists()).collect();
        if let Some(first) = missing.first() {
            let group = first.group.as_ref().map(|name| format!(" of group {name}")).unwrap_or_default();
            bail!(
                "{}{group} is missing, so this is not a full package; make its {} with `{generate}`",
                files::shown(&first.input),
                text::count(missing.len(), "missing test")
            );
        }
        // An interactor can do without answers, but the checker that follows it cannot.
        let needs_answers = self.interactor().is_some() && !self.jury.checkers.is_empty();
        if needs_answers && let Some(recipe) = recipes.iter().find(|recipe| !recipe.answer.exists()) {
            let answer = files::shown(&recipe.answer);
            bail!("{answer} is missing, and the checker needs it; download the full package");
        }
        Ok(())
    }
}
