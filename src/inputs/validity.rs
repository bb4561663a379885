//! Whether an input is valid: it fits the shape and `where`, and every validator accepts it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};

use super::shapes::Shapes;
use crate::build::{Builder, Program};
use crate::config::ShapeText;
use crate::data::{Data, SMALL_FILE};
use crate::exec::{Exit, Outcome, os};
use crate::explain::crash::Crash;
use crate::judge::{CaseRunner, build_jury_program};
use crate::limits::Limits;
use crate::problem::{Case, CaseOptions, GroupId, Problem, ValidatorProtocol};
use crate::shape::{MAX_INPUT_BYTES, Misfit, Sample};
use crate::source::ProvidedFiles;
use crate::verdict::Verdict;
use crate::{case_names, files, text};

/// What the names of the cases that a hunt saves begin with.
pub const FINDING_PREFIX: &str = "stress-";
/// The same for those that `gen` makes.
pub const GENERATED_PREFIX: &str = "gen-";
/// Of what a validator prints, only about this many bytes are shown.
const LONGEST_MESSAGE: usize = 1000;

/// The rules for one problem's inputs.
pub struct Inputs<'a> {
    pub(super) builder: &'a Builder<'a>,
    pub problem: &'a Problem,
    /// `None` if neither the problem nor any group has an `input`.
    pub shapes: Option<Shapes<'a>>,
    /// In the order of the problem's validators.
    validators: SharedResult<Vec<Program>>,
    /// One for each set of arguments that a package's groups give the validators, if they differ.
    options_of_groups: Vec<&'a Arc<CaseOptions>>,
}

/// Which groups' rules an input is held against.
#[derive(Clone, Copy)]
pub enum Placement<'a> {
    /// It is a case of these groups, with validator arguments of its own.
    In(&'a [GroupId]),
    /// It is no case, and any group may take it.
    Anywhere,
}

#[derive(Clone, Debug)]
pub enum Validity {
    Valid,
    /// It counts as valid, but there is something to warn of.
    Doubtful(Violation),
    Invalid(Violation),
}

/// What speaks against an input.
#[derive(Clone, Debug)]
pub enum Violation {
    Misfit {
        misfit: Misfit,
        scope: MisfitScope,
    },
    TooLargeForShape,
    /// The problem has no validator, and only groups that it is not in have a shape.
    Unchecked,
    Refused {
        validator: PathBuf,
        /// How the validator ended.
        ending: String,
        said: String,
    },
    /// Only the file as it is saved is refused, and not its cleaned text.
    AsSaved(Box<Violation>),
    /// The user has said that it, or an input like it, is not allowed.
    RuledOut,
}

/// Whose shape an input does not fit.
#[derive(Clone, Debug)]
pub enum MisfitScope {
    Problem,
    /// The input fits the problem, but not the shape of the group with this name.
    Group(String),
    /// It fits no group. The misfit is that of the last one, which has this name.
    EveryGroup(String),
    /// The own `input` of the group with this name has made it, and the problem's `input` or `where` refuses it.
    WiderGroup {
        name: String,
        allowing: Box<ShapeText>,
        refusing: Box<ShapeText>,
    },
}

/// A case that a hunt saved, and that the problem's rules have come to exclude.
#[derive(Clone, Debug)]
pub struct InvalidFinding {
    pub path: PathBuf,
    pub violation: Violation,
}

impl Violation {
    /// False if the shape could read the input in too many ways to try them all.
    pub fn is_certain(&self) -> bool {
        !matches!(self, Self::Misfit { misfit, .. } if misfit.is_uncertain)
    }
}

impl Validity {
    /// `None` if the input counts as valid.
    pub fn violation(self) -> Option<Violation> {
        match self {
            Self::Invalid(violation) => Some(violation),
            Self::Valid | Self::Doubtful(_) => None,
        }
    }
}

impl<'a> Inputs<'a> {
    /// Fails on a mistake in the shape or in a `where`. The validators are built when first needed.
    pub fn of(builder: &'a Builder<'a>, problem: &'a Problem) -> Result<Self> {
        let secret = problem.cases.iter().filter(|case| !case_names::is_sample(&case.name));
        let mut seen = HashSet::new();
        let mut options_of_groups: Vec<_> = secret.filter_map(|case| case.options.as_ref()).collect();
        options_of_groups.retain(|&options| seen.insert(&options.validator_arguments));
        if options_of_groups.len() == 1 {
            options_of_groups.clear();
        }
        let shapes = Shapes::of(problem)?;
        Ok(Self { builder, problem, shapes, validators: SharedResult::default(), options_of_groups })
    }

    pub fn has_validators(&self) -> bool {
        !self.problem.authoring.validators.is_empty()
    }

    pub fn validators(&self) -> Result<&Vec<Program>> {
        let sources = self.problem.authoring.validators.iter().map(|validator| &validator.source);
        let build = |source| {
            let program = build_jury_program(self.builder, self.problem, "validator", source);
            program.map_err(|failure| anyhow!(failure.message))
        };
        self.validators.get(|| sources.map(build).collect())
    }

    pub fn check(&self, runner: &mut CaseRunner, case: &Case, placement: Placement) -> Result<Validity> {
        self.check_and_read(runner, case, cleaned(self.problem, &case.input)?, placement, |_, _| {})
    }

    /// For the problem's case of that index.
    pub fn check_stored(&self, runner: &mut CaseRunner, index: usize) -> Result<Validity> {
        self.check(runner, &self.problem.cases[index], Placement::In(&self.problem.groups_of(index)))
    }

    /// As [`Self::check`], for a caller that has the [`cleaned`] input. `on_fit` gets that as the problem's shape
    /// reads it, and then as that of each of its groups does.
    pub fn check_and_read(
        &self,
        runner: &mut CaseRunner,
        case: &Case,
        clean: Data,
        placement: Placement,
        on_fit: impl FnMut(Option<GroupId>, &Sample),
    ) -> Result<Validity> {
        let validity = self.apply_rules(runner, case, clean, placement, on_fit)?;
        // What a validator says of the file as it is saved rests on no guess.
        if matches!(&validity, Validity::Invalid(violation) if !matches!(violation, Violation::AsSaved(_))) {
            require_no_doubt(self.problem, &case.input)?;
        }
        // A hunt only drops what is refused, but a file would be called invalid.
        if matches!(&validity, Validity::Invalid(Violation::Refused { .. })) && case.input.path().is_some() {
            self.validators()?.iter().try_for_each(|program| program.check_conversion())?;
        }
        Ok(validity)
    }

    fn apply_rules(
        &self,
        runner: &mut CaseRunner,
        case: &Case,
        clean: Data,
        placement: Placement,
        on_fit: impl FnMut(Option<GroupId>, &Sample),
    ) -> Result<Validity> {
        let clean = Case { input: clean, ..case.clone() };
        let groups = match placement {
            Placement::In(groups) => groups,
            Placement::Anywhere => &[],
        };
        let by_shapes = match (&self.shapes, &clean.input) {
            (None, _) => Validity::Valid,
            (Some(shapes), Data::Bytes(text)) if !shapes.applies_to(groups) => {
                let authoring = &self.problem.authoring;
                let is_checked = self.has_validators()
                    || !authoring.unrunnable_validators.is_empty()
                    || (matches!(placement, Placement::Anywhere) && shapes.fits_a_group(text));
                if is_checked { Validity::Valid } else { Validity::Doubtful(Violation::Unchecked) }
            }
            (Some(shapes), Data::Bytes(text)) => {
                shapes.misfit(groups, text, on_fit).map_or(Validity::Valid, Validity::Invalid)
            }
            (Some(_), Data::File(_)) => Validity::Doubtful(Violation::TooLargeForShape),
        };
        if matches!(&by_shapes, Validity::Invalid(violation) if violation.is_certain()) {
            return Ok(by_shapes);
        }
        if let Some(refusal) = self.refusal(runner, &clean, placement)? {
            return Ok(Validity::Invalid(refusal));
        }
        if self.has_validators()
            && matches!(by_shapes, Validity::Valid)
            && is_changed_by_cleaning(&case.input, &clean.input)?
            && let Some(refusal) = self.refusal(runner, case, placement)?
        {
            // A contest system takes a package's files as they are, where the judge cleans them.
            let validity = if self.problem.is_package() { Validity::Invalid } else { Validity::Doubtful };
            return Ok(validity(Violation::AsSaved(Box::new(refusal))));
        }
        Ok(by_shapes)
    }

    /// For an input which [`Shapes`] has made: every rule but the shape that it came from.
    pub fn check_fitting(
        &self,
        runner: &mut CaseRunner,
        case: &Case,
        placement: Placement,
    ) -> Result<Validity> {
        if let (Some(shapes), Data::Bytes(text)) = (&self.shapes, &case.input) {
            let groups = match placement {
                Placement::In(groups) => groups,
                Placement::Anywhere => &Vec::from_iter(shapes.narrowed_groups()),
            };
            if let Some(misfit) = shapes.misfit_of_drawn(groups, text) {
                return Ok(Validity::Invalid(misfit));
            }
        }
        Ok(self.refusal(runner, case, placement)?.map_or(Validity::Valid, Validity::Invalid))
    }

    /// That of the first validator to refuse the case's input, which it gets byte for byte. One that breaks
    /// down has said nothing of the input, and that is an error.
    pub fn refusal(
        &self,
        runner: &mut CaseRunner,
        case: &Case,
        placement: Placement,
    ) -> Result<Option<Violation>> {
        let limits = self.problem.jury.limits;
        let refusal = self.refusal_with_own_arguments(runner, case, limits)?;
        if refusal.is_some() && matches!(placement, Placement::Anywhere) {
            let own = case.options.as_ref();
            let others =
                self.options_of_groups.iter().filter(|other| own.is_none_or(|own| !Arc::ptr_eq(own, other)));
            for options in others {
                let in_group = Case { options: Some(Arc::clone(options)), ..case.clone() };
                if self.refusal_with_own_arguments(runner, &in_group, limits)?.is_none() {
                    return Ok(None);
                }
            }
        }
        Ok(refusal)
    }

    /// Whether each of them accepts the input within that time. One that breaks down has not.
    pub fn validators_accept(&self, runner: &mut CaseRunner, case: &Case, time: Duration) -> bool {
        let limits = self.problem.jury.limits.with_cpu(time);
        matches!(self.refusal_with_own_arguments(runner, case, limits), Ok(None))
    }

    fn refusal_with_own_arguments(
        &self,
        runner: &mut CaseRunner,
        case: &Case,
        limits: Limits,
    ) -> Result<Option<Violation>> {
        for (validator, program) in self.problem.authoring.validators.iter().zip(self.validators()?) {
            let mut folders = Vec::new();
            if validator.protocol == ValidatorProtocol::Icpc {
                let of_case = case.options.as_ref().and_then(|options| options.files.as_deref());
                folders.extend(validator.source.own_files());
                folders.extend(of_case.map(ProvidedFiles::verbatim));
            }
            let arguments = validator.arguments_for(case);
            let (outcome, mut stdout) = runner.capture(program, limits, &arguments, &case.input, &folders)?;
            let is_accepted = matches!(outcome.exit, Exit::Code(code) if validator.accepts_with(code));
            if is_accepted && outcome.broken_limit(&limits).is_none() {
                continue;
            }
            let printed = String::from_utf8_lossy(&stdout.slice(0, LONGEST_MESSAGE as u64)?).into_owned();
            let said = program.names.restore(format!("{printed}{}", outcome.stderr).trim());
            let said = text::without_middle(&said, LONGEST_MESSAGE);
            let validator = validator.source.path.clone();
            if let Some(how) = breakdown(program, &outcome, &limits) {
                let validator = files::shown(&validator);
                let failure =
                    format!("the validator {validator} failed, and so did not check the input: {how}");
                bail!("{}", format!("{failure}\n{said}").trim_end());
            }
            return Ok(Some(Violation::Refused { validator, ending: outcome.exit.describe(), said }));
        }
        Ok(None)
    }
}

/// How a validator ended, if that is no way of refusing an input. An exit code, an abort and most exceptions
/// are, since many validators are made of assertions.
fn breakdown(program: &Program, outcome: &Outcome, limits: &Limits) -> Option<String> {
    let (verdict, how) = program.failure(outcome, limits)?;
    let is_broken = verdict != Verdict::RuntimeError
        || outcome.stopped.is_some()
        || outcome.was_refused()
        || matches!(outcome.exit, Exit::Signal(signal) if !os::is_abort(signal))
        || Crash::read(program, outcome, limits).is_never_a_check();
    is_broken.then_some(how)
}

impl InvalidFinding {
    /// For the problem's case of that index. Rules that cannot be applied exclude nothing: the commands
    /// that depend on them report why.
    pub fn of(builder: &Builder, problem: &Problem, index: usize) -> Option<Self> {
        let case = &problem.cases[index];
        let path = case.input.path().filter(|_| is_finding(case))?;
        let validity = Inputs::of(builder, problem).ok()?.check(
            &mut CaseRunner::new(builder),
            case,
            Placement::Anywhere,
        );
        Some(Self { path: path.to_owned(), violation: validity.ok()?.violation()? })
    }
}

/// Whether a hunt saved it, as far as its name tells.
pub fn is_finding(case: &Case) -> bool {
    name_in_folder(case).contains(FINDING_PREFIX)
}

/// The same for `gen`.
pub(super) fn is_generated(case: &Case) -> bool {
    name_in_folder(case).starts_with(GENERATED_PREFIX)
}

fn name_in_folder(case: &Case) -> &str {
    case.name.rsplit('/').next().unwrap_or_default()
}

/// An input as programs get it. One that is too large for a shape stays in its file.
pub fn cleaned(problem: &Problem, input: &Data) -> Result<Data> {
    let mut reader = input.open()?;
    if reader.length > MAX_INPUT_BYTES {
        return Ok(input.clone());
    }
    Ok(Data::of(input.cleaning(problem.cleaning()).apply(reader.slice(0, MAX_INPUT_BYTES)?)))
}

/// Fails if the input, which has been cleaned before, rests on a doubtful guess of its encoding.
pub fn require_no_doubt(problem: &Problem, input: &Data) -> Result<()> {
    // A large input is not read again without cause.
    if !problem.encoding.has_doubt() && input.open()?.length > SMALL_FILE {
        return Ok(());
    }
    let guess = input.guess(input.cleaning(problem.cleaning()))?;
    input.doubt(guess).map_or(Ok(()), |doubt| Err(doubt.into()))
}

fn is_changed_by_cleaning(saved: &Data, clean: &Data) -> Result<bool> {
    let (Data::File(_), Data::Bytes(clean)) = (saved, clean) else { return Ok(false) };
    Ok(saved.open()?.slice(0, MAX_INPUT_BYTES)? != **clean)
}

/// Made once, by the first thread to ask. All of them get its error, if it has one.
pub struct SharedResult<T>(OnceLock<Result<T, String>>);

impl<T> Default for SharedResult<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> SharedResult<T> {
    pub fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let made = self.0.get_or_init(|| make().map_err(|error| format!("{error:#}")));
        made.as_ref().map_err(|message| anyhow!("{message}"))
    }
}
