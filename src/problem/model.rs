//! A problem, whatever format it was read from: how it is put together, and what can be asked of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::authoring::Authoring;
use super::file_roles::{self, FileRole, FileRoles};
use super::formats::{self, ProblemParts, ReadContext};
use super::groups::{self, GroupedCases, Membership};
use super::jury::takes_grader;
use super::scoring::{self, Scoring};
use super::solution_finder::SolutionFinder;
use super::{Case, Jury, ProblemFormat, ProblemKind, ProblemNote, Solution, Unsupported};
use crate::config::{
    Flags, Generate, GenerateCommand, Group, GroupId, Language, PROBLEM_FILE, Settings, SettingsLayer,
    Workspace, read_problem_toml,
};
use crate::data::Data;
use crate::encoding::{Cleaning, ProblemEncoding};
use crate::exec::os;
use crate::limits::{MAX_CASES, MAX_SOURCE_BYTES};
use crate::source::{Extras, Grader, ProvidedFiles, Source};
use crate::statement::{Page, Statement};
use crate::{files, text};

/// Where a problem is, before it has been read.
#[derive(Clone, Debug, PartialEq)]
pub struct ProblemFolder {
    pub id: String,
    /// Where one folder holds several problems, each in a file, this is that file.
    pub dir: PathBuf,
}

impl ProblemFolder {
    /// The name of its folder or, for a problem in one file, the last part of its id.
    pub fn name(&self) -> String {
        files::name(if self.dir.is_file() { Path::new(&self.id) } else { &self.dir })
    }
}

pub struct Problem {
    pub id: String,
    /// As in [`ProblemFolder`], so no two problems have the same.
    pub dir: PathBuf,
    pub format: ProblemFormat,
    pub settings: Settings,
    pub kind: ProblemKind,
    pub jury: Jury,
    /// Those that a package is scored by, then those of `[[groups]]` in their order, then any that sums these.
    pub groups: Vec<Group>,
    pub cases: Vec<Case>,
    pub encoding: Arc<ProblemEncoding>,
    /// `None` if its cases only pass or fail.
    pub scoring: Option<Scoring>,
    pub solutions: Vec<Solution>,
    /// Set if no time limit is stated, and the format says how to get one.
    pub derived_time: Option<DerivedTime>,
    /// What each file in its folder and its solutions folder is for.
    pub files: FileRoles,
    pub notes: Vec<ProblemNote>,
    /// What is added to a program that the user names.
    pub extras: Arc<Extras>,
    pub authoring: Authoring,
}

/// The slowest run that must be in time, times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct DerivedTime {
    pub multiplier: f64,
    pub resolution: Duration,
}

impl DerivedTime {
    pub fn limit(&self, slowest: Duration) -> Duration {
        let steps = slowest.as_secs_f64() * self.multiplier / self.resolution.as_secs_f64();
        self.resolution * steps.ceil().max(1.0) as u32
    }
}

impl Problem {
    pub fn load(folder: &ProblemFolder, workspace: &Workspace, flags: &Flags) -> Result<Self> {
        let is_one_file = folder.dir.is_file();
        let dir = if is_one_file { formats::one_file::home_of(&folder.dir) } else { &folder.dir };
        let user_settings = flags.layer().over(&own_settings(dir, workspace)?);
        let context = ReadContext { id: &folder.id, dir, workspace, user_settings };
        let parts = if is_one_file {
            formats::one_file::read(&context, &folder.dir)?
        } else {
            formats::read(&context)?
        };
        Self::of_parts(parts, folder, &context, flags)
    }

    /// Adds the user's settings and solutions to what a format's reader has found.
    fn of_parts(
        parts: ProblemParts,
        folder: &ProblemFolder,
        context: &ReadContext,
        flags: &Flags,
    ) -> Result<Self> {
        let ProblemParts { format, extras, mut roles, mut solutions, mut notes, .. } = parts;
        let workspace = context.workspace;
        let mut stated = context.user_settings.clone().over(&parts.settings);
        stated.generator = flags.generator.clone().or(stated.generator);
        let (kind, jury) = parts.jury.resolve(context, &stated, &extras)?;
        let authoring =
            parts.authoring.with_named_validator(stated.validator.as_deref(), &workspace.languages, &extras);
        if parts.cases.len() > MAX_CASES {
            bail!("{} has more than the limit of {MAX_CASES} cases; split it", files::shown(&folder.dir));
        }

        let mut finder = SolutionFinder::new(workspace, &extras, &mut roles).for_problem(&folder.id);
        // A package's own solutions were handed in as they are.
        let mut users = if format.is_package { Vec::new() } else { std::mem::take(&mut solutions) };
        users.extend(finder.in_workspace(folder)?);
        solutions.extend(finder.without_bundles(users, stated.reference.as_deref()));
        let generators = stated.generate_commands().map(|command| command.program.as_path());
        let jury_sources: Vec<&Path> = generators.chain(stated.grader.as_deref()).collect();
        solutions.retain(|solution| solution.path().is_none_or(|path| !jury_sources.contains(&path)));

        let stated_groups = stated.groups.take().unwrap_or_default();
        let GroupedCases { cases, groups, scoring, note } =
            GroupedCases::new(parts.cases, stated_groups, parts.scored, &folder.dir, format.new_cases);
        notes.extend(note);
        let scores = stated.scores.take().unwrap_or_default();
        let texts = cases.iter().flat_map(Case::texts).cloned();
        let encoding = Arc::new(ProblemEncoding::new(stated.encoding.unwrap_or_default(), texts));
        let problem = Self {
            id: folder.id.clone(),
            dir: folder.dir.clone(),
            format,
            settings: stated.resolve(folder.name(), flags.run)?,
            kind,
            jury,
            groups,
            cases,
            encoding,
            scoring,
            solutions,
            derived_time: parts.derived_time,
            files: roles,
            notes: Vec::new(),
            extras,
            authoring,
        };

        if folder.dir.is_file() && !problem.cases.iter().all(Case::is_ascii_in_memory) {
            files::require_known_encoding(&folder.dir, &ProblemEncoding::default())?;
        }

        // These two need the whole problem, and neither depends on the other.
        let solutions = scoring::with_expected_scores(&problem, &scores)?;
        let files = file_roles::inventory(&problem, workspace);
        notes.extend(ProblemNote::for_unused_files(&problem.dir, &files));
        if !problem.jury.checkers.is_empty() && (flags.tolerance.is_some() || flags.compare.is_some()) {
            notes.push(ProblemNote::CheckerOverridesFlags);
        }
        Ok(Self { solutions, files, notes, ..problem })
    }

    /// Stands in for the problem of a source file that belongs to none. It has only limits.
    pub fn for_lone_source(source: &Path, workspace: &Workspace, flags: &Flags) -> Result<Self> {
        let defaults = SettingsLayer { input_file: None, output_file: None, ..workspace.defaults.clone() };
        let header_dirs = vec![workspace.root.clone()];
        Ok(Self {
            id: files::stem(source),
            dir: source.to_owned(),
            format: formats::format_of(source),
            settings: flags.layer().over(&defaults).resolve(files::stem(source), flags.run)?,
            kind: ProblemKind::Batch,
            jury: Jury::none(),
            groups: Vec::new(),
            cases: Vec::new(),
            encoding: Arc::default(),
            scoring: None,
            solutions: Vec::new(),
            derived_time: None,
            files: FileRoles::default(),
            notes: Vec::new(),
            extras: Arc::new(Extras { header_dirs, ..Extras::default() }),
            authoring: Authoring::default(),
        })
    }

    pub fn statement_path(&self) -> Option<&Path> {
        self.files.iter().find_map(|(path, role)| (role == FileRole::Statement).then_some(path))
    }

    /// One that cannot be read is an error only if the `statement` key names it.
    pub fn statement(&self) -> Result<Option<Statement>> {
        let read = self.statement_path().map(Statement::read).transpose();
        if self.settings.statement.is_some() { read } else { Ok(read.unwrap_or(None)) }
    }

    /// Why a draft does without the statement that was found, if it does.
    pub fn note_on_statement(&self) -> Option<ProblemNote> {
        let has_shape =
            self.settings.shape.is_some() || self.groups.iter().any(|group| group.shape.is_some());
        let is_drafted = !has_shape && self.jury.generator.is_none();
        let found = self.statement_path().filter(|_| is_drafted && self.settings.statement.is_none())?;
        Some(ProblemNote::StatementNotUsed { error: format!("{:#}", Page::read(found).err()?) })
    }

    pub fn is_package(&self) -> bool {
        self.format.is_package
    }

    pub fn interactor(&self) -> Option<&Source> {
        match &self.kind {
            ProblemKind::Interactive { interactor } => Some(interactor),
            ProblemKind::Batch | ProblemKind::Unsupported(_) => None,
        }
    }

    pub fn unsupported(&self) -> Option<&Unsupported> {
        match &self.kind {
            ProblemKind::Unsupported(reason) => Some(reason),
            ProblemKind::Batch | ProblemKind::Interactive { .. } => None,
        }
    }

    pub fn group(&self, id: GroupId) -> &Group {
        &self.groups[id.index()]
    }

    pub fn group_ids(&self) -> impl DoubleEndedIterator<Item = GroupId> + use<> {
        (0..self.groups.len()).map(GroupId::at)
    }

    /// All the groups that hold the case of this index.
    pub fn groups_of(&self, case: usize) -> Vec<GroupId> {
        self.group_ids().filter(|&id| self.group(id).holds(case)).collect()
    }

    /// The stated groups that would hold a case with this name and input file.
    pub fn groups_of_new(&self, case: &Case) -> Vec<GroupId> {
        let takes = |group: &Group| Membership::of(group, &self.dir, self.format.new_cases).takes(case);
        self.group_ids().filter(|&id| self.group(id).is_stated() && takes(self.group(id))).collect()
    }

    /// The commands of every `generate` key.
    pub fn generate_commands(&self) -> impl Iterator<Item = &GenerateCommand> {
        let of_groups = self.groups.iter().filter_map(|group| group.generate.as_ref());
        self.settings.generate.iter().chain(of_groups).flat_map(Generate::commands)
    }

    pub fn source(&self, path: PathBuf, workspace: &Workspace) -> Source {
        Source::new(path, &workspace.languages, &self.extras)
    }

    /// Whether it is a contest in one folder, where each source has the cases that bear its name.
    pub fn shares_out_cases(&self) -> bool {
        self.solutions.iter().any(|solution| solution.own_cases.is_some())
    }

    /// What a package puts in the solution's working folder: a jury solution's own files, then its additions.
    pub fn working_files(&self, solution: &Solution) -> Vec<ProvidedFiles> {
        let of_jury =
            solution.source().filter(|source| self.is_package() && source.path.starts_with(&self.dir));
        let own = of_jury.filter(|source| source.path != self.dir).and_then(Source::own_files);
        own.into_iter().chain(self.extras.overlay_for(solution.language())).collect()
    }

    /// The real paths that a solution must not read.
    pub fn secrets(&self) -> impl Iterator<Item = PathBuf> {
        let linked_cases = self.cases.iter().filter(|case| case.is_linked);
        let linked_answers = linked_cases.filter_map(|case| case.answer.as_ref()?.path());
        [self.folder()].into_iter().chain(linked_answers).map(files::real)
    }

    /// The folder that holds its files.
    fn folder(&self) -> &Path {
        if self.dir.is_file() { files::parent(&self.dir) } else { &self.dir }
    }

    /// How its case files are made clean.
    pub fn cleaning(&self) -> Cleaning<'_> {
        if self.settings.comparison.is_exact() { Cleaning::Off } else { Cleaning::Files(&self.encoding) }
    }

    /// A case that is not stored. A package's settings hold for it as they would once it is added.
    pub fn new_case(&self, input: Data) -> Case {
        let prefix = self.format.new_cases.map_or("", |folder| folder.name_prefix);
        let is_beside = |case: &&Case| case.name.strip_prefix(prefix).is_some_and(|rest| !rest.contains('/'));
        let neighbour = self.cases.iter().rfind(is_beside).or(self.cases.last());
        Case { options: neighbour.and_then(|case| case.options.clone()), ..Case::new("", input, None) }
    }

    /// The solution that the `reference` key names.
    pub fn stated_reference(&self) -> Result<Option<&Solution>> {
        let Some(name) = &self.settings.reference else { return Ok(None) };
        let is_it = |solution: &&Solution| {
            solution.name == *name || solution.path().is_some_and(|path| path.ends_with(name))
        };
        let found = self.solutions.iter().find(is_it);
        if found.is_none() {
            let names: Vec<_> = self.solutions.iter().map(|solution| &solution.name).collect();
            bail!(
                "the `reference` {name} is not among the solutions of {}: {}",
                self.id,
                text::some_of(&names)
            );
        }
        Ok(found)
    }

    /// `solutions/<id>_brute.<ext>`, which is not one of its solutions.
    pub fn brute_force_beside(&self) -> Option<&Path> {
        self.files.iter().find_map(|(path, role)| (role == FileRole::Reference).then_some(path))
    }

    pub fn grader_for(&self, language: &Language) -> Option<&Grader> {
        self.jury.graders.iter().find(|grader| takes_grader(language) && language.reads(&grader.path))
    }

    /// The source as it is read beside the problem's cases.
    pub fn with_encoding(&self, source: &Source) -> Source {
        let mut source = source.clone();
        Arc::make_mut(&mut source.extras).encoding = self.encoding.clone();
        source
    }

    /// The source as it is built when it is a solution.
    pub fn with_grader(&self, source: &Source) -> Source {
        let mut source = self.with_encoding(source);
        if let Some(grader) = source.language.as_deref().and_then(|language| self.grader_for(language)) {
            let extras = Arc::make_mut(&mut source.extras);
            extras.header_dirs.insert(0, files::parent(&grader.path).to_owned());
            extras.grader = Some(grader.clone());
        }
        source
    }

    /// Where a grader would go, if the solution has no main program and nothing gives it one.
    pub fn missing_grader(&self, solution: &Solution) -> Option<PathBuf> {
        let path = solution.path().filter(|path| path.is_file())?;
        let language = solution.language().filter(|language| takes_grader(language))?;
        if self.grader_for(language).is_some() || !self.working_files(solution).is_empty() {
            return None;
        }
        let text = files::read_text(path, MAX_SOURCE_BYTES).ok()?;
        let is_only_functions = language.family.rules().is_only_functions(&text);
        is_only_functions.then(|| self.folder().join("grader").with_extension(files::extension(path)))
    }

    /// Fails if cases are still to be made. Loading allows that, so that they can be added, but judging does not.
    pub fn require_all_cases(&self) -> Result<()> {
        let generate = os::join_command(&["judge".into(), "gen".into(), self.id.clone()]);
        self.require_recipes(&generate)?;
        groups::require_cases(&self.groups, &self.cases, &self.dir, &generate)?;
        match &self.settings.generate {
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

fn own_settings(dir: &Path, workspace: &Workspace) -> Result<SettingsLayer> {
    let path = dir.join(PROBLEM_FILE);
    // A dangling link is an error, not a missing file.
    if path.symlink_metadata().is_ok() {
        read_problem_toml(&path, &workspace.sites)
    } else {
        Ok(SettingsLayer::default())
    }
}
