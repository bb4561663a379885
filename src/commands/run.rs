//! `judge run`.

use anyhow::{Context, Result};

use crate::build::{Builder, Cache};
use crate::cli::{Global, Judging, Run};
use crate::config::{ProblemKeys, Workspace};
use crate::engine::{self, Event, Options, Plan, Selection, Status, StopRule, history};
use crate::exec::{Cancel, os};
use crate::limits::MIB;
use crate::report::View;
use crate::text;

pub fn run(arguments: &Run, global: &Global) -> Result<Status> {
    let workspace = super::workspace()?;
    let plan = plan(arguments, &workspace)?;
    judge(plan, arguments, global, &workspace, &Cancel::default())
}

pub fn plan(arguments: &Run, workspace: &Workspace) -> Result<Plan> {
    let command = |line: &String| {
        os::split_command(line)
            .filter(|words| !words.is_empty())
            .with_context(|| format!("`{line}` is not a command; check its quotes"))
    };
    let selection = Selection {
        targets: arguments.targets.clone(),
        solutions: arguments.solution.iter().map(|path| super::existing(path)).collect::<Result<_>>()?,
        command: arguments.command.as_ref().map(command).transpose()?,
        cases: arguments.case.iter().map(|text| crate::pattern::Pattern::or_name(text)).collect(),
        language: arguments.lang.as_ref().map(|name| workspace.languages.named(name).cloned()).transpose()?,
        flags: arguments.judging.keys(),
    };
    let mut plan = Plan::new(&selection, workspace);
    // A watch goes on with everything once nothing fails.
    let is_narrowed =
        arguments.failed && (!arguments.watch || history::has_failures(&Cache::locate()?, &plan));
    if is_narrowed && !plan.entries.is_empty() {
        let (all, unknown) = (plan.entries.len(), history::keep_failed(&Cache::locate()?, &mut plan));
        let gap = format!("not judged before, so run once without --failed: {}", text::some_of(&unknown));
        let is_asked_for = !selection.targets.is_empty() || !selection.solutions.is_empty();
        if unknown.len() == all || (is_asked_for && !unknown.is_empty()) {
            plan.errors.push((None, gap));
        } else {
            plan.notes.extend((!unknown.is_empty()).then_some(gap));
            plan.notes.extend(plan.entries.is_empty().then(|| "nothing failed last time".into()));
        }
    } else if arguments.watch {
        history::put_failed_first(&Cache::locate()?, &mut plan);
    }
    Ok(plan)
}

pub fn judge(
    mut plan: Plan,
    arguments: &Run,
    global: &Global,
    workspace: &Workspace,
    cancel: &Cancel,
) -> Result<Status> {
    let builder = arguments.judging.builder(workspace, &mut plan, cancel)?;
    let stop = match (arguments.fail_fast, arguments.all_cases) {
        (true, _) => StopRule::FirstFailure,
        (_, true) => StopRule::Never,
        _ => StopRule::ThreeTimeLimits,
    };
    let options = Options { jobs: arguments.judging.jobs(workspace), stop, debug: arguments.judging.debug };
    let mut view = arguments.judging.view(workspace, global);
    view.rerun_flags.extend(arguments.lang.iter().flat_map(|name| ["--lang".into(), name.clone()]));
    let mut reporter = global.format.reporter(view, cancel);
    let Some(reports) = engine::run(&plan, &builder, options, &mut *reporter) else {
        return Ok(Status::NotJudged);
    };
    history::record(&builder.cache, &plan.entries, &reports);
    reporter.event(Event::Finished(&plan, &reports));
    builder.finish();
    Ok(Status::of_run(&plan, &reports))
}

impl Judging {
    pub(super) fn keys(&self) -> ProblemKeys {
        let (time_limit, memory_limit) = (self.limits.time_limit, self.limits.memory_limit);
        ProblemKeys {
            time_limit,
            memory_limit,
            compare: self.compare,
            tolerance: self.tolerance,
            ..ProblemKeys::default()
        }
    }

    pub(super) fn jobs(&self, workspace: &Workspace) -> usize {
        // Two runs on one core slow each other down, and that would count as their CPU time.
        self.jobs.or(workspace.jobs).unwrap_or_else(|| num_cpus::get_physical().min(num_cpus::get()))
    }

    pub(super) fn builder<'a>(
        &self,
        workspace: &'a Workspace,
        plan: &mut Plan,
        cancel: &Cancel,
    ) -> Result<Builder<'a>> {
        let builder = Builder::new(workspace, !self.no_sandbox, plan.secrets(), cancel)?;
        if !self.no_sandbox && !plan.entries.is_empty() {
            // Said once on a machine; `judge doctor` repeats it.
            let (gaps, key) = (os::containment_gaps(), crate::build::Key::new("containment gaps"));
            if !gaps.is_empty() && builder.cache.recall::<Vec<String>>(&key).is_none_or(|said| said != gaps) {
                plan.notes.push(gaps.join("; "));
                builder.cache.remember(&key, &gaps);
            }
        }
        Ok(builder)
    }

    pub(super) fn view(&self, workspace: &Workspace, global: &Global) -> View {
        let valued = [
            ("-t", self.limits.time_limit.map(|time| text::seconds(time.0).replace(' ', ""))),
            ("-m", self.limits.memory_limit.map(|size| (size.0 as f64 / MIB as f64).to_string())),
            ("--compare", self.compare.map(|layout| format!("{layout:?}").to_lowercase())),
            ("-e", self.tolerance.map(|tolerance| format!("{:e}", tolerance.0))),
        ];
        let switches = [("--debug", self.debug), ("--no-sandbox", self.no_sandbox)]
            .into_iter()
            .filter(|(_, is_set)| *is_set)
            .map(|(flag, _)| flag.to_owned());
        View {
            verbose: self.verbose,
            is_hunt: false,
            rerun_flags: valued
                .into_iter()
                .filter_map(|(flag, value)| Some([flag.to_owned(), value?]))
                .flatten()
                .chain(switches)
                .collect(),
            rerun_prefix: global
                .directory
                .iter()
                .flat_map(|dir| ["-C".into(), dir.to_string_lossy().into_owned()])
                .collect(),
            problems: workspace.search_root().to_owned(),
        }
    }
}
