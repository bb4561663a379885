//! Gets an input that a hunt has found ready for `judge add`.
//!
//! A hunt that goes by time cannot be repeated, so the input and its answer are left in the cache. The case's
//! name decides its groups, so the name is chosen for them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::{Builder, Key};
use crate::case_names::is_sample;
use crate::data::Data;
use crate::files;
use crate::import::CaseWriter;
use crate::inputs::{FINDING_PREFIX, Inputs, Placement};
use crate::judge::CaseRunner;
use crate::limits::MAX_CASE_BYTES;
use crate::problem::{Case, GroupId, Problem};

#[derive(Clone)]
pub struct NewCase {
    /// In the cache, as the answer is.
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// As `judge add` takes it. `None` if the format takes no cases, or no name would make this one count.
    pub name: Option<String>,
    /// The same case has been proposed for an earlier solution.
    pub is_repeat: bool,
}

/// Proposes cases whose names differ, so that all of them can be added.
pub struct NewCases<'a> {
    builder: &'a Builder<'a>,
    inputs: &'a Inputs<'a>,
    writer: Option<CaseWriter>,
    /// Each with the stated groups that would hold it.
    proposed: Vec<(NewCase, Vec<GroupId>)>,
}

/// What a new case would have before `stress-N`.
struct NameStart<'a> {
    /// In the path of its files, from the folder that the format keeps new cases in.
    of_files: String,
    /// In its name, which may leave out a folder such as `tests`.
    of_case: String,
    /// The case whose options it would have.
    neighbour: Option<&'a Case>,
}

impl<'a> NewCases<'a> {
    pub fn new(builder: &'a Builder<'a>, inputs: &'a Inputs<'a>) -> Self {
        Self { builder, inputs, writer: CaseWriter::new(inputs.problem).ok(), proposed: Vec::new() }
    }

    /// If there are `groups`, the case is for the first of them that can take it.
    pub fn propose(&mut self, found: &Case, groups: &[GroupId]) -> Result<NewCase> {
        let (input, answer) = self.put_in_cache(found)?;
        let is_it = |(earlier, holders): &&(NewCase, Vec<GroupId>)| {
            earlier.input == input && groups.first().is_none_or(|group| holders.contains(group))
        };
        if let Some((earlier, _)) = self.proposed.iter().find(is_it) {
            return Ok(NewCase { is_repeat: true, ..earlier.clone() });
        }
        let (name, holders) = self.name_for(found, groups)?.unzip();
        self.writer.iter_mut().zip(&name).for_each(|(writer, name)| writer.reserve(name));
        let case = NewCase { input, answer, name, is_repeat: false };
        self.proposed.extend(holders.map(|holders| (case.clone(), holders)));
        Ok(case)
    }

    fn put_in_cache(&self, found: &Case) -> Result<(PathBuf, Option<PathBuf>)> {
        let as_saved = |data: &Data| {
            let encoded = self.writer.as_ref().map_or_else(|| data.clone(), |writer| writer.encoded(data));
            anyhow::Ok(encoded.open()?.slice(0, MAX_CASE_BYTES)?)
        };
        if let Data::Bytes(input) = &found.input {
            self.inputs.problem.encoding.check_derived(input)?;
        }
        let texts: Vec<Vec<u8>> = found.texts().map(as_saved).collect::<Result<_>>()?;
        let names = ["input", "answer"];
        let stored =
            self.builder.cache.obtain(&texts.iter().fold(Key::new("new case"), Key::with), |dir| {
                names
                    .iter()
                    .zip(&texts)
                    .try_for_each(|(name, text)| files::create(&dir.join(name), &text[..]))?;
                anyhow::Ok(Vec::new())
            })?;
        let [input, answer] = names.map(|name| stored.dir.join(name));
        Ok((input, found.answer.as_ref().map(|_| answer)))
    }

    /// The first name under which the input is valid and in the group that it is for, and all its stated groups.
    fn name_for(&self, found: &Case, groups: &[GroupId]) -> Result<Option<(String, Vec<GroupId>)>> {
        let problem = self.inputs.problem;
        let (Some(writer), Some(folder)) = (&self.writer, problem.format.new_cases) else { return Ok(None) };
        let dir = problem.dir.join(folder.path);
        let mut runner = CaseRunner::new(self.builder);
        let mut tried = HashSet::new();
        for group in groups.iter().copied().map(Some).chain(groups.is_empty().then_some(None)) {
            for start in name_starts(problem, group, &dir, folder.name_prefix) {
                let name = writer.next_free(&format!("{}{FINDING_PREFIX}", start.of_files));
                let case_name = format!("{}{}", start.of_case, &name[start.of_files.len()..]);
                let file = Data::File(dir.join(format!("{name}.in")));
                let holders = problem.groups_of_new(&Case::new(case_name, file, None));
                if writer.check_name(&name).is_err() || group.is_some_and(|it| !holders.contains(&it)) {
                    continue;
                }
                let options = start.neighbour.unwrap_or(found).options.clone();
                let arguments = options.as_ref().map(|options| options.validator_arguments.clone());
                let case = Case { options, ..found.clone() };
                if tried.insert((holders.clone(), arguments))
                    && self.inputs.check(&mut runner, &case, Placement::In(&holders))?.violation().is_none()
                {
                    return Ok(Some((name, holders)));
                }
            }
        }
        Ok(None)
    }
}

/// The plainest come first: in the folder of a case that is there, and then with that case's name in front,
/// which a `cases` pattern such as `big-*` may ask for.
fn name_starts<'a>(
    problem: &'a Problem,
    group: Option<GroupId>,
    dir: &Path,
    name_prefix: &str,
) -> Vec<NameStart<'a>> {
    let group = group.map(|group| problem.group(group));
    let of_files = group.map(|group| format!("{}/", group.name)).unwrap_or_default();
    let usual = NameStart { of_case: format!("{name_prefix}{of_files}"), of_files, neighbour: None };
    // Outside a package's own folders, neither the points nor the validators' arguments are those of a group.
    if group.is_none() && !problem.is_package() {
        return vec![usual];
    }
    let members = problem.cases.iter().enumerate().rev();
    let members = members.filter(|(index, _)| group.is_none_or(|group| group.holds(*index)));
    let neighbours: Vec<(&Case, String)> =
        members.filter_map(|(_, case)| Some((case, stem_of_files(case, dir)?))).collect();
    let folder = |name: &str| name[..name.rfind('/').map_or(0, |slash| slash + 1)].to_owned();
    let whole = |name: &str| format!("{name}-");
    let mut starts = Vec::new();
    for start_of in [folder, whole] {
        starts.extend(neighbours.iter().map(|(case, stem)| NameStart {
            of_files: start_of(stem),
            of_case: start_of(&case.name),
            neighbour: Some(case),
        }));
    }
    starts.push(usual);
    starts
}

/// From `dir` on, for a case that is no sample and whose files lie as `judge add` writes them.
fn stem_of_files(case: &Case, dir: &Path) -> Option<String> {
    let input = case.input.path().filter(|input| files::extension(input) == "in")?;
    let stem = input.with_extension("");
    let is_beside = case.answer.as_ref().and_then(Data::path).is_none_or(|it| it.with_extension("") == stem);
    Some(stem.strip_prefix(dir).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
        .filter(|_| is_beside && !is_sample(&case.name))
}
