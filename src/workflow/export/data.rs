//! The folders of `data/`, which are all that the format has for groups, points and the arguments of validators.
//!
//! Cases that are worth the same and are validated alike share a folder. A group that needs others holds a copy
//! of their cases before its own, each worth all its points, and earns the least of these.

use std::fs::OpenOptions;
use std::io::Write;

use anyhow::{Context, Result};

use super::Obstacle;
use super::adapters::OutputValidator;
use super::package::{NewPackage, cannot_write, numbered};
use crate::case_names::is_sample;
use crate::data::Data;
use crate::encoding::Cleaning;
use crate::engine::Workers;
use crate::inputs::require_no_doubt;
use crate::problem::{Aggregation, Case, GroupId, Member, Problem};
use crate::verdict::{Verdict, text_of_score};

pub struct CaseTree<'a> {
    problem: &'a Problem,
    sample: Folder,
    secret: Folder,
}

#[derive(Default)]
pub struct Folder {
    /// Below `data/`. Until the tree is complete, it is only the folder's own name.
    pub path: String,
    /// Indices of the problem's cases. A folder has either these or folders.
    pub cases: Vec<usize>,
    folders: Vec<Folder>,
    /// The most that it earns.
    pub points: f64,
    /// It earns the mean of its cases or the sum of its folders, and not the least of them.
    adds_up: bool,
    /// Its cases may earn a part of their points. If not, one that would is rejected.
    pub gives_part: bool,
}

impl<'a> CaseTree<'a> {
    pub fn of(problem: &'a Problem) -> Self {
        let (samples, others): (Vec<_>, Vec<_>) =
            (0..problem.cases.len()).partition(|&index| is_sample(&problem.cases[index].name));
        let sample = Folder { path: "sample".into(), cases: samples, ..Folder::default() };
        let mut tree = Self { problem, sample, secret: Folder::default() };
        let mut secret = match &problem.scoring {
            None => tree.folder("secret", &worth(&others, 0.0), false, false),
            Some(scoring) => {
                let root = problem.group(scoring.root);
                let members = root.score.iter().flat_map(|rule| &rule.members);
                let mut groups: Vec<_> = members.filter_map(|member| tree.scored_group(member)).collect();
                groups.push(tree.folder("unscored", &worth(&unscored_cases(problem), 0.0), false, false));
                Folder::of_folders("secret", groups, true)
            }
        };
        secret.name_folders();
        tree.secret = secret;
        tree
    }

    fn scored_group(&self, member: &Member) -> Option<Folder> {
        let &Member::Group(id) = member else { return None };
        let group = self.problem.group(id);
        let rule = group.score.as_ref()?;
        let count = if rule.aggregation == Aggregation::Mean { rule.members.len() } else { 1 };
        let of_case = |member: &Member| match *member {
            Member::Case { index, points, .. } => Some((index, points * rule.factor / count as f64)),
            Member::Group(_) => None,
        };
        let cases: Vec<_> = rule.members.iter().filter_map(of_case).collect();
        let own = self.folder(&group.name, &cases, rule.aggregation != Aggregation::Min, true);
        let mut needed = Vec::new();
        self.add_needs(id, &mut needed);
        if needed.is_empty() {
            return Some(own);
        }
        let copy = |needed: GroupId| {
            let needed = self.problem.group(needed);
            self.folder(&needed.name, &worth(&needed.cases, own.points), false, false)
        };
        let mut folders: Vec<_> = needed.into_iter().map(copy).collect();
        folders.push(own);
        Some(Folder::of_folders(&group.name, folders, false))
    }

    /// Each group comes after those that it needs.
    fn add_needs(&self, group: GroupId, found: &mut Vec<GroupId>) {
        for &needed in &self.problem.group(group).needs {
            if !found.contains(&needed) {
                self.add_needs(needed, found);
                found.push(needed);
            }
        }
    }

    /// A folder for these cases and their points, with one inside it for each run of them if they differ.
    fn folder(&self, name: &str, cases: &[(usize, f64)], adds_up: bool, gives_part: bool) -> Folder {
        let kind = |&(index, points): &(usize, f64)| {
            let case = &self.problem.cases[index];
            let options = case.options.as_ref().map(|it| (&it.validator_arguments, &it.checker_options));
            (points, self.problem.groups_of(index), options, case.scale())
        };
        // Rounding the sums so far, and not each run, keeps the total.
        let mut sum = 0.0;
        let of_run = |run: &[(usize, f64)]| {
            let (first, points) = run[0];
            let before = to_six_decimals(sum);
            sum += points * run.len() as f64;
            let points = to_six_decimals(if adds_up { to_six_decimals(sum) - before } else { points });
            Folder {
                path: self.problem.cases[first].group_name.clone().unwrap_or_default(),
                cases: run.iter().map(|&(index, _)| index).collect(),
                folders: Vec::new(),
                points,
                adds_up,
                gives_part: gives_part && points > 0.0,
            }
        };
        let mut runs: Vec<_> = cases.chunk_by(|one, next| kind(one) == kind(next)).map(of_run).collect();
        match runs.len() {
            1 => Folder { path: name.to_owned(), ..runs.remove(0) },
            _ => Folder::of_folders(name, runs, adds_up),
        }
    }

    pub fn has_samples(&self) -> bool {
        !self.sample.is_empty()
    }

    fn all(&self) -> Vec<&Folder> {
        let mut all = vec![&self.sample, &self.secret];
        let mut next = 0;
        while let Some(&folder) = all.get(next) {
            all.extend(&folder.folders);
            next += 1;
        }
        all.retain(|folder| !folder.is_empty());
        all
    }

    /// The folders that hold cases.
    pub fn leaves(&self) -> Vec<&Folder> {
        self.all().into_iter().filter(|folder| !folder.cases.is_empty()).collect()
    }

    /// The names in the package of a folder's cases, without an extension.
    pub fn files_in(&self, folder: &Folder) -> Vec<(String, &'a Case)> {
        let named = |(position, &index): (usize, &usize)| {
            let case = &self.problem.cases[index];
            let name =
                numbered(position, folder.cases.len(), case.name.rsplit('/').next().unwrap_or_default());
            (format!("data/{}/{name}", folder.path), case)
        };
        folder.cases.iter().enumerate().map(named).collect()
    }

    /// What the format makes of these verdicts of the problem's cases: `None` if it accepts the solution.
    pub fn failure(&self, verdicts: &[Verdict]) -> Option<Verdict> {
        let in_samples = self.sample.failure(verdicts).filter(|_| self.problem.scoring.is_none());
        in_samples.or_else(|| self.secret.failure(verdicts))
    }

    /// Returns the size of the largest answer.
    pub fn add(
        &self,
        package: &mut NewPackage,
        validator: &OutputValidator,
        workers: Workers,
    ) -> Result<u64> {
        if self.secret.is_empty() {
            package.obstacles.push(Obstacle::NoSecretCases);
        }
        let is_scored = self.problem.scoring.is_some();
        if is_scored {
            let range = text_of_score(self.secret.points);
            let settings = format!("on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 {range}\n");
            package.add("data/testdata.yaml", settings)?;
        }
        let mut largest_answer = 0;
        for folder in self.all() {
            let mut settings = if is_scored { folder.scoring_settings() } else { String::new() };
            if !folder.cases.is_empty() {
                settings += &format!("input_validator_flags: {}\n", folder.path);
                if validator.is_custom() {
                    settings += &format!("output_validator_flags: {}\n", folder.path);
                }
            }
            // DOMjudge refuses an empty one.
            if !settings.is_empty() {
                package.add(&format!("data/{}/testdata.yaml", folder.path), settings)?;
            }
            for (name, case) in self.files_in(folder).into_iter().take_while(|_| !workers.is_cancelled()) {
                self.add_text(package, &format!("{name}.in"), &case.input)?;
                let answer = case.answer.clone().unwrap_or_else(|| Data::of(""));
                largest_answer =
                    largest_answer.max(self.add_text(package, &format!("{name}.ans"), &answer)?);
            }
        }
        Ok(largest_answer)
    }

    /// Writes it as the judge's programs get it, and with a last line end unless every byte counts.
    fn add_text(&self, package: &NewPackage, name: &str, text: &Data) -> Result<u64> {
        require_no_doubt(self.problem, text)?;
        let (path, cleaning) = (package.place(name)?, text.cleaning(self.problem.cleaning()));
        text.open()?.save_as(&path, cleaning).with_context(|| cannot_write(name))?;
        let mut saved = Data::File(path.clone()).open()?;
        let last = saved.slice(saved.length.saturating_sub(1), 1)?;
        if !matches!(cleaning, Cleaning::Off) && !matches!(last[..], [] | [b'\n']) {
            let ended = OpenOptions::new().append(true).open(path).and_then(|mut file| file.write_all(b"\n"));
            ended.with_context(|| cannot_write(name))?;
        }
        Ok(saved.length)
    }
}

/// Those of a scored problem that are neither samples nor in a group with points.
pub fn unscored_cases(problem: &Problem) -> Vec<usize> {
    let Some(scoring) = &problem.scoring else { return Vec::new() };
    let root = problem.group(scoring.root);
    (0..problem.cases.len())
        .filter(|&index| !root.holds(index) && !is_sample(&problem.cases[index].name))
        .collect()
}

fn worth(cases: &[usize], points: f64) -> Vec<(usize, f64)> {
    cases.iter().map(|&index| (index, points)).collect()
}

/// The format's grader prints six decimals, and what it prints must not pass the folder's range.
fn to_six_decimals(points: f64) -> f64 {
    (points * 1e6).round() / 1e6
}

impl Folder {
    fn of_folders(name: &str, mut folders: Vec<Self>, adds_up: bool) -> Self {
        folders.retain(|folder| !folder.is_empty());
        let points = folders.iter().map(|folder| folder.points);
        let points = points.reduce(|one, other| if adds_up { one + other } else { one.min(other) });
        let points = to_six_decimals(points.unwrap_or_default());
        Self { path: name.to_owned(), folders, points, adds_up, ..Self::default() }
    }

    fn is_empty(&self) -> bool {
        self.cases.is_empty() && self.folders.is_empty()
    }

    fn name_folders(&mut self) {
        let count = self.folders.len();
        for (index, folder) in self.folders.iter_mut().enumerate() {
            folder.path = format!("{}/{}", self.path, numbered(index, count, &folder.path));
            folder.name_folders();
        }
    }

    fn scoring_settings(&self) -> String {
        let (on_reject, flags) = match (self.adds_up, self.cases.is_empty()) {
            (false, _) => ("break", "min"),
            (true, true) => ("continue", "sum first_error accept_if_any_accepted"),
            (true, false) => ("continue", "avg first_error accept_if_any_accepted"),
        };
        let points = text_of_score(self.points);
        format!("on_reject: {on_reject}\ngrader_flags: {flags}\naccept_score: {points}\nrange: 0 {points}\n")
    }

    fn failure(&self, verdicts: &[Verdict]) -> Option<Verdict> {
        let is_rejected =
            |verdict: &Verdict| verdict.is_failure() && !(*verdict == Verdict::Partial && self.gives_part);
        // A case is skipped only after one that has decided its folder, or one that it needs.
        let ran = self.cases.iter().map(|&index| verdicts[index]).filter(|own| *own != Verdict::Skipped);
        let of_cases = ran.map(|verdict| Some(verdict).filter(is_rejected));
        let members: Vec<_> = of_cases.chain(self.folders.iter().map(|it| it.failure(verdicts))).collect();
        if self.adds_up && members.contains(&None) { None } else { members.into_iter().flatten().next() }
    }
}
