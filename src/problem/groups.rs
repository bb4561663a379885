//! Joins the `[[groups]]` of the settings to a problem's cases, and to a package's own groups.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::scoring::{PartialNeed, ScoredGroups, Scoring};
use super::{Case, CaseFolder, ProblemNote, ScoreScale};
use crate::config::{Group, GroupId};
use crate::pattern::Pattern;
use crate::{case_names, files};

/// A problem's cases, with the groups and the scoring that refer to them.
pub struct GroupedCases {
    pub cases: Vec<Case>,
    pub groups: Vec<Group>,
    pub scoring: Option<Scoring>,
    pub note: Option<ProblemNote>,
}

impl GroupedCases {
    /// Stated groups that have points replace the package's own. Others follow them in the list.
    pub fn new(
        mut cases: Vec<Case>,
        stated: Vec<Group>,
        of_package: Option<ScoredGroups>,
        dir: &Path,
        new_cases: Option<CaseFolder>,
    ) -> Self {
        let stated: Vec<Group> =
            stated.into_iter().map(|group| with_its_cases(group, &cases, dir, new_cases)).collect();
        list_under_stated_groups(&mut cases, &stated);
        if stated.iter().any(|group| group.score.is_some()) {
            return Self::scored_by(stated, cases);
        }
        let (groups, scoring) = of_package.map(|own| (own.groups, own.scoring)).unzip();
        let mut groups = groups.unwrap_or_default();
        let first = groups.len();
        for group in stated {
            let needs = group.needs.iter().map(|needed| GroupId::at(first + needed.index())).collect();
            groups.push(Group { needs, ..group });
        }
        Self { cases, groups, scoring, note: None }
    }

    fn scored_by(stated: Vec<Group>, mut cases: Vec<Case>) -> Self {
        let mut ungrouped = Vec::new();
        for (index, case) in cases.iter_mut().enumerate() {
            if matches!(case.scale(), ScoreScale::Points { .. } | ScoreScale::Unstated | ScoreScale::PassFail)
            {
                case.set_scale(ScoreScale::Share);
            }
            if !stated.iter().any(|group| group.holds(index)) && !case_names::is_sample(&case.name) {
                ungrouped.push(case.name.clone());
            }
        }
        let note = (!ungrouped.is_empty()).then_some(ProblemNote::CasesInNoGroup(ungrouped));
        let ScoredGroups { groups, scoring } = ScoredGroups::summed(stated, PartialNeed::Fails, &cases);
        Self { cases, groups, scoring: Some(scoring), note }
    }
}

/// A case is listed under the stated group of its folder, else the first that has it, else its folder.
fn list_under_stated_groups(cases: &mut [Case], stated: &[Group]) {
    for (index, case) in cases.iter_mut().enumerate() {
        let holders = stated.iter().filter(|group| group.holds(index));
        if let Some(group) = holders.min_by_key(|group| Some(&group.name) != case.group_name.as_ref()) {
            case.group_name = Some(group.name.clone());
        }
    }
}

fn with_its_cases(group: Group, cases: &[Case], dir: &Path, new_cases: Option<CaseFolder>) -> Group {
    let membership = Membership::of(&group, dir, new_cases);
    let members = (0..cases.len()).filter(|&index| membership.takes(&cases[index])).collect();

    // Where its cases are in `tests/NAME`, new ones join them.
    let in_folder = cases.iter().filter(|case| membership.is_in_folder(case));
    let first_input = in_folder.filter_map(|case| case.input.path()).next();
    let present_folder = first_input.map(files::parent).filter(|folder| folder.ends_with(&group.name));
    let folder = membership.usual_folder.as_deref().map(|usual| present_folder.unwrap_or(usual).to_owned());
    Group { folder, ..group.with_cases(members) }
}

/// Which cases are in a stated group.
pub(super) struct Membership<'a> {
    group: &'a Group,
    dir: &'a Path,
    usual_folder: Option<PathBuf>,
    /// What the names of the cases in its folder may start with.
    prefixes: [String; 2],
}

impl<'a> Membership<'a> {
    pub(super) fn of(group: &'a Group, dir: &'a Path, new_cases: Option<CaseFolder>) -> Self {
        let usual_folder = new_cases.map(|folder| dir.join(folder.path).join(&group.name));
        let prefixes = ["", new_cases.map_or("", |folder| folder.name_prefix)];
        Self { group, dir, usual_folder, prefixes: prefixes.map(|prefix| format!("{prefix}{}/", group.name)) }
    }

    fn is_in_folder(&self, case: &Case) -> bool {
        let is_below = |(input, folder): (&Path, &Path)| input.starts_with(folder);
        self.prefixes.iter().any(|prefix| case.name.starts_with(prefix))
            || case.input.path().zip(self.usual_folder.as_deref()).is_some_and(is_below)
    }

    pub(super) fn takes(&self, case: &Case) -> bool {
        let Group { patterns, generate, .. } = self.group;
        let has_its_folder = patterns.is_empty() || generate.is_some();
        (has_its_folder && self.is_in_folder(case))
            || patterns.iter().any(|pattern| covers(pattern, case, self.dir))
    }
}

/// A pattern may match a case's name, or the path of its input.
fn covers(pattern: &Pattern, case: &Case, dir: &Path) -> bool {
    let relative = case.input.path().and_then(|input| input.strip_prefix(dir).ok());
    pattern.covers(&case.name) || relative.is_some_and(|path| pattern.covers(&files::slashed(path)))
}

/// Fails on the first stated group that lacks cases. `generate` is the command that makes them.
pub fn require_cases(groups: &[Group], cases: &[Case], dir: &Path, generate: &str) -> Result<()> {
    let stated = || groups.iter().filter_map(|group| Some((group, group.place.as_ref()?)));
    for (group, place) in stated().filter(|(group, _)| group.generate.is_some()) {
        let mut inputs = group.cases.iter().filter_map(|&index| cases[index].input.path());
        let is_generated =
            |input: &Path| group.folder.as_ref().is_none_or(|folder| input.starts_with(folder));
        if !inputs.any(is_generated) {
            let name = &group.name;
            bail!(place.error(&format!("the group `{name}` has no cases yet; run `{generate}`")));
        }
    }
    for (group, place) in stated() {
        let name = &group.name;
        let matches_nothing = |pattern: &&Pattern| !cases.iter().any(|case| covers(pattern, case, dir));
        if let Some(pattern) = group.patterns.iter().find(matches_nothing) {
            let pattern = pattern.as_str();
            bail!(place.error(&format!("the group `{name}` has no cases that match `{pattern}`")));
        } else if group.cases.is_empty() {
            bail!(place.error(&format!(
                "the group `{name}` has no cases; put some in the folder {name}, match some with `cases`, \
                 or set `generate` and run `{generate}`"
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::config::{Flags, Workspace};
    use crate::problem::{Problem, ProblemFolder};

    /// An ICPC package with points, whose `problem.toml` states two groups and ends with `last_line`.
    fn package(last_line: &str) -> Problem {
        let root = tempfile::tempdir().unwrap();
        let dir = root.path();
        fs::create_dir_all(dir.join("data/secret/a")).unwrap();
        for name in ["data/secret/a/1.in", "data/secret/b.in"] {
            fs::write(dir.join(name), "").unwrap();
        }
        fs::write(dir.join("problem.yaml"), "type: scoring").unwrap();
        let groups = "[[groups]]\nname = 'a'\n[[groups]]\nname = 'all'\ncases = 'secret'\nneeds = 'a'\n";
        fs::write(dir.join("problem.toml"), format!("{groups}{last_line}")).unwrap();
        let folder = ProblemFolder { id: "p".into(), dir: dir.to_owned() };
        Problem::load(&folder, &Workspace::find(dir).unwrap(), &Flags::default()).unwrap()
    }

    fn names(problem: &Problem, ids: impl IntoIterator<Item = GroupId>) -> Vec<&str> {
        ids.into_iter().map(|id| problem.group(id).name.as_str()).collect()
    }

    #[test]
    fn groups_without_points_follow_those_of_the_package() {
        let problem = package("");
        assert_eq!(names(&problem, problem.group_ids()), ["secret/a", "secret", "", "a", "all"]);
        assert_eq!(names(&problem, problem.groups_of(1)), ["secret", "", "all"]);
        assert_eq!(names(&problem, problem.groups[4].needs.clone()), ["a"]);
        assert!(problem.groups.iter().all(|group| group.score.is_some() != group.is_stated()));
    }

    #[test]
    fn groups_with_points_replace_those_of_the_package() {
        let problem = package("points = 5");
        assert_eq!(names(&problem, problem.group_ids()), ["a", "all", ""]);
        let root = problem.group(problem.scoring.as_ref().unwrap().root);
        assert_eq!((&root.cases[..], root.score.as_ref().unwrap().full), (&[0, 1][..], Some(5.0)));
    }
}
