//! A full Polygon package, described by `problem.xml`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use roxmltree::{Document, Node};

use super::{Case, Draft, SolutionKind, solutions};
use crate::config::{ProblemKeys, ScratchName, Workspace};
use crate::data::Data;
use crate::files;
use crate::limits::{MAX_CASES, MAX_SETTINGS_BYTES};
use crate::source::Source;
use crate::verdict::{CRASHED, Expectation, PASSED, SLOW, Verdict, WRONG};

const DESCRIPTOR: &str = "problem.xml";

pub fn is_package(dir: &Path) -> bool {
    dir.join(DESCRIPTOR).is_file()
}

fn all<'a, 'x>(node: Node<'a, 'x>, path: &str) -> Vec<Node<'a, 'x>> {
    path.split('/').fold(vec![node], |nodes, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    })
}

fn text<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    all(node, name)
        .first()
        .and_then(Node::text)
        .map(str::trim)
        .with_context(|| format!("<{name}> is missing"))
}

pub fn read(problem: &mut Draft, workspace: &Workspace) -> Result<()> {
    let path = problem.dir.join(DESCRIPTOR);
    // It has a line for each test.
    let xml = files::read_text(&path, 16 * MAX_SETTINGS_BYTES)?;
    let document = Document::parse(&xml).with_context(|| files::shown(&path))?;
    read_document(problem, workspace, document.root_element()).with_context(|| files::shown(&path))
}

fn read_document(problem: &mut Draft, workspace: &Workspace, root: Node) -> Result<()> {
    let testsets = all(root, "judging/testset");
    let testset = *testsets
        .iter()
        .find(|set| set.attribute("name") == Some("tests"))
        .or(testsets.first())
        .context("there is no <testset> under <judging>")?;
    let judging = testset.parent().unwrap_or(root);
    let names = all(root, "names/name");
    let name = names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
    let named_file = |attribute| {
        let name = judging.attribute(attribute).filter(|name| !["", "stdin", "stdout"].contains(name));
        name.map(|name| ScratchName::try_from(name.to_owned())).transpose().map_err(|error| anyhow!(error))
    };
    let package = ProblemKeys {
        title: name.and_then(|name| name.attribute("value")).map(str::to_owned),
        time_limit: Some(
            format!("{} ms", text(testset, "time-limit")?).parse().map_err(|error: String| anyhow!(error))?,
        ),
        memory_limit: Some(
            format!("{} bytes", text(testset, "memory-limit")?)
                .parse()
                .map_err(|error: String| anyhow!(error))?,
        ),
        input_file: named_file("input-file")?,
        output_file: named_file("output-file")?,
        ..ProblemKeys::default()
    };
    problem.keys = problem.keys.clone().over(&package);
    Arc::make_mut(&mut problem.extras).header_dirs.insert(0, problem.dir.join("files"));
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        problem.unsupported = Some("multi-pass problems cannot be judged here".into());
    }
    let assets = all(root, "files/resources/file/assets/asset");
    if assets.iter().any(|asset| asset.attribute("name") == Some("solution")) {
        problem.unsupported =
            Some("problems that link a grader into the solution cannot be judged here".into());
    }

    let asset = |name: &str| {
        all(root, &format!("assets/{name}")).first().map(|node| source(problem, workspace, *node)).transpose()
    };
    let (checker, interactor) = (asset("checker")?, asset("interactor")?);
    (problem.checkers, problem.interactor) = (checker.into_iter().collect(), interactor);
    read_tests(problem, testset)?;
    for node in all(root, "assets/solutions/solution") {
        let Some(expectation) = expectation(node.attribute("tag").unwrap_or_default()) else { continue };
        let source = source(problem, workspace, node)?;
        let mut solution = solutions::at(
            problem,
            workspace,
            source.path.clone(),
            &problem.dir.join("solutions"),
            expectation,
        );
        solution.program = SolutionKind::Source(source);
        problem.solutions.push(solution);
    }
    Ok(())
}

fn inside(dir: &Path, path: &str) -> Result<PathBuf> {
    if !files::stays_inside(path) {
        bail!("`{path}` is not a path inside the package");
    }
    Ok(dir.join(path))
}

fn source(problem: &Draft, workspace: &Workspace, parent: Node) -> Result<Source> {
    let node = *all(parent, "source")
        .first()
        .with_context(|| format!("<{}> has no <source>", parent.tag_name().name()))?;
    let mut source =
        problem.source(inside(&problem.dir, node.attribute("path").unwrap_or_default())?, workspace);
    let language = match node.attribute("type").unwrap_or_default() {
        "python.2" | "python.pypy2" => Some("python2"),
        kind if kind.starts_with("python.pypy") => Some("pypy"),
        kind if kind.starts_with("cpp.") => Some("cpp"),
        _ => None,
    };
    source.language =
        language.and_then(|name| workspace.languages.named(name).ok().cloned()).or(source.language);
    Ok(source)
}

/// Fills the one `%d` or `%02d` of a path pattern.
fn numbered(pattern: &str, number: usize) -> Result<String> {
    let parts = pattern.split_once('%').and_then(|(before, rest)| Some((before, rest.split_once('d')?)));
    let (before, (width, after)) = parts.with_context(|| format!("`{pattern}` is not a path pattern"))?;
    Ok(format!("{before}{number:0width$}{after}", width = usize::from(width.parse::<u8>().unwrap_or(0))))
}

fn read_tests(problem: &mut Draft, testset: Node) -> Result<()> {
    let tests = all(testset, "tests/test");
    let count: usize = text(testset, "test-count")?.parse().context("<test-count> is not a number")?;
    if count > MAX_CASES {
        bail!("there are more than the limit of {MAX_CASES} cases");
    }
    let (inputs, answers) = (text(testset, "input-path-pattern")?, text(testset, "answer-path-pattern")?);
    let mut unanswered = Vec::new();
    for number in 1..=count {
        let (input, answer) = (
            inside(&problem.dir, &numbered(inputs, number)?)?,
            inside(&problem.dir, &numbered(answers, number)?)?,
        );
        if !input.exists() {
            bail!(
                "{} is missing, so this is not a full package; download that, or run its doall script",
                files::shown(&input)
            );
        }
        let answer = if answer.exists() {
            Some(answer)
        } else {
            unanswered.push(answer);
            None
        };
        let group = tests
            .get(number - 1)
            .and_then(|test| test.attribute("group"))
            .map(|group| format!("group {group}"));
        let is_linked = answer.as_ref().is_some_and(|path| path.is_symlink());
        problem.cases.push(Case {
            group,
            is_linked,
            ..Case::new(files::name(&input), Data::File(input), answer.map(Data::File))
        });
    }
    if problem.interactor.is_some() && !problem.checkers.is_empty() && !unanswered.is_empty() {
        bail!(
            "{} is missing, and the checker needs it; download the full package",
            files::shown(&unanswered[0])
        );
    }
    problem.note_paths("these answers are missing, so their tests are run but not checked", &unanswered);
    if tests.iter().any(|test| test.has_attribute("points")) {
        problem.notes.push("the tests carry points: they pass or fail, and no score is computed".into());
    }
    Ok(())
}

/// `None` for a solution that is not to be run.
fn expectation(tag: &str) -> Option<Expectation> {
    let rule = |label, required: &[&[Verdict]]| Expectation::rule(label, required, &[], false);
    Some(match tag {
        "main" | "accepted" => Expectation::Accepted,
        "wrong-answer" => rule("WA", &[WRONG]),
        "presentation-error" => rule("PE", &[&[Verdict::Presentation]]),
        "time-limit-exceeded" => rule("TLE", &[SLOW]),
        "memory-limit-exceeded" => rule("MLE", &[&[Verdict::MemoryLimit]]),
        "time-limit-exceeded-or-accepted" => rule("AC|TLE", &[PASSED, SLOW]),
        "time-limit-exceeded-or-memory-limit-exceeded" => rule("TLE|MLE", &[SLOW, &[Verdict::MemoryLimit]]),
        "rejected" => rule("WA|TLE|RE", &[WRONG, SLOW, CRASHED]),
        "do-not-run" => return None,
        _ => Expectation::Anything,
    })
}
