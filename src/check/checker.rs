//! The protocols of checkers and interactors: what they are given, and what their exit means.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::marks::{Award, ICPC_MULTIPLIER, ICPC_SCORE, Mark};
use crate::build::Program;
use crate::config::Protocol;
use crate::data::{Data, DataReader};
use crate::encoding::Cleaning;
use crate::exec::{Exit, Job, Outcome, Runner, os};
use crate::limits::{KIB, Limits};
use crate::problem::ScoreScale;
use crate::verdict::Verdict;
use crate::{files, text};

pub const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;
/// The names of the stock messages of CMS, and what they stand for.
const CMS_TEXTS: [(&str, &str); 3] = [
    ("translate:success", "the output is correct"),
    ("translate:wrong", "the output is not correct"),
    ("translate:partial", "the output is partly correct"),
];

const LONGEST_MESSAGE: u64 = 4 * KIB;
const NEXT_INPUT: &str = "nextpass.in";

#[derive(Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    pub mark: Option<Mark>,
    /// What the mark is worth.
    pub award: Option<Award>,
    /// It accepted this pass, and wants another.
    pub next_pass: Option<NextPass>,
    /// It printed a score of nothing, which its protocol does not read.
    pub printed_zero: bool,
}

impl Ruling {
    fn plain(verdict: Verdict) -> Self {
        Self {
            verdict,
            message: String::new(),
            mark: None,
            award: None,
            next_pass: None,
            printed_zero: false,
        }
    }

    fn fault(role: &str, fault: &str, message: &str) -> Self {
        Self {
            message: format!("the {role} {fault}\n{message}").trim().to_owned(),
            ..Self::plain(Verdict::JudgeError)
        }
    }
}

/// One call of a checker or an interactor.
pub struct JuryCall<'a> {
    pub program: &'a Program,
    /// That of its source.
    pub path: &'a Path,
    pub protocol: Protocol,
    pub limits: Limits,
    /// These come after the arguments that the ICPC protocol prescribes.
    pub arguments: &'a [String],
    /// These come last, and only a checker gets them.
    pub options: &'a [String],
    /// What is done to the input and the answer first.
    pub cleaning: Cleaning<'a>,
    pub scale: ScoreScale,
    /// A problem without scores has no use for a `score.txt`.
    pub is_scored: bool,
    pub may_ask_for_pass: bool,
    /// What it left in the feedback folder in the pass before.
    pub feedback: &'a [(PathBuf, Data)],
}

impl JuryCall<'_> {
    pub fn write_files(
        &self,
        runner: &mut Runner,
        input: &mut DataReader,
        answer: &mut DataReader,
    ) -> Result<CheckerFiles> {
        let dir = runner.fresh_scratch()?;
        let written = input
            .save_as(&dir.join("input"), self.cleaning)
            .and_then(|()| answer.save_as(&dir.join("answer"), self.cleaning))
            .and_then(|()| fs::create_dir(dir.join("feedback")));
        written.with_context(|| format!("cannot write to {}", dir.display()))?;
        let mut bytes = 2 * (input.length + answer.length);
        for (name, content) in self.feedback {
            let path = dir.join("feedback").join(name);
            let mut content = content.open()?;
            bytes += content.length;
            let written =
                fs::create_dir_all(files::parent(&path)).and_then(|()| content.save_as(&path, Cleaning::Off));
            written.with_context(|| format!("cannot write to {}", dir.display()))?;
        }
        Ok(CheckerFiles { dir, bytes })
    }

    /// A testlib interactor is called like a checker, but writes the output file itself.
    pub fn job(&self, files: &CheckerFiles) -> Job {
        self.job_with(files, &[])
    }

    fn job_with(&self, files: &CheckerFiles, options: &[String]) -> Job {
        let [input, answer, output] = ["input", "answer", "output"].map(|name| files.path(name));
        let mut arguments = match self.protocol {
            Protocol::Testlib => vec![input, output, answer],
            Protocol::Cms => vec![input, answer, output],
            Protocol::Boj => vec![input, answer, output, "0".into()],
            Protocol::Icpc => {
                [&[input, answer, files.path("feedback") + std::path::MAIN_SEPARATOR_STR], self.arguments]
                    .concat()
            }
        };
        arguments.extend_from_slice(options);
        self.program.job(Limits { disk: self.limits.disk + files.bytes, ..self.limits }, &arguments)
    }

    pub fn check(
        &self,
        runner: &mut Runner,
        input: &mut DataReader,
        answer: &mut DataReader,
        output: &mut DataReader,
    ) -> Result<Ruling> {
        let files = self.write_files(runner, input, answer)?;
        let (ruling, has_thrown) = self.ask(runner, files, output, Cleaning::Off)?;
        // Baekjoon's checkers may reject by throwing. One that also throws on the answer is broken.
        if has_thrown && self.protocol == Protocol::Boj {
            let files = self.write_files(runner, input, answer)?;
            if let (second, true) = self.ask(runner, files, answer, self.cleaning)? {
                return Ok(Ruling::fault("checker", "crashed, even on the answer itself", &second.message));
            }
        }
        Ok(ruling)
    }

    /// What an interactor makes of a solution that says `recording`, whatever it is told.
    pub fn interact_with_recording(
        &self,
        runner: &mut Runner,
        input: &mut DataReader,
        answer: &mut DataReader,
        recording: &mut DataReader,
    ) -> Result<Ruling> {
        let files = self.write_files(runner, input, answer)?;
        let path = files.dir.join("recording");
        recording.save_as(&path, Cleaning::Off)?;
        let stdout = runner.spool(LONGEST_MESSAGE)?;
        let outcome = runner.run(&self.job(&files), &File::open(path)?, &stdout)?;
        Ok(self.ruling("interactor", &outcome, &files))
    }

    /// Also tells whether the checker died of an exception other than a failed assertion.
    fn ask(
        &self,
        runner: &mut Runner,
        mut files: CheckerFiles,
        output: &mut DataReader,
        cleaning: Cleaning,
    ) -> Result<(Ruling, bool)> {
        output
            .save_as(&files.dir.join("output"), cleaning)
            .context("cannot write the output for the checker")?;
        files.bytes += output.length;
        let stdin = if self.protocol == Protocol::Icpc {
            File::open(files.dir.join("output"))?
        } else {
            runner.spool(0)?
        };
        let stdout = runner.spool(LONGEST_MESSAGE)?;
        let mut outcome = runner.run(&self.job_with(&files, self.options), &stdin, &stdout)?;
        let stdout =
            String::from_utf8_lossy(&DataReader::file(stdout)?.slice(0, LONGEST_MESSAGE)?).into_owned();
        if outcome.stderr.trim().is_empty() && self.protocol != Protocol::Cms {
            outcome.stderr.clone_from(&stdout);
        }
        let ruling = self.ruling_with_stdout("checker", &outcome, &files, &stdout);
        let has_thrown = ruling.verdict == Verdict::WrongAnswer
            && self.program.family().died_of_exception(&outcome.stderr)
            && !outcome.stderr.contains("AssertionError");
        Ok((ruling, has_thrown))
    }

    /// What an interactor's end means.
    pub fn ruling(&self, role: &str, outcome: &Outcome, files: &CheckerFiles) -> Ruling {
        self.ruling_with_stdout(role, outcome, files, "")
    }

    fn ruling_with_stdout(
        &self,
        role: &str,
        outcome: &Outcome,
        files: &CheckerFiles,
        stdout: &str,
    ) -> Ruling {
        let message = self.message(outcome, files);
        let ruling = match outcome.broken_limit(&self.limits) {
            Some((_, reason)) => Err(format!("broke a limit ({reason})")),
            None => {
                self.meaning(outcome, stdout).and_then(|(verdict, mark)| self.complete(verdict, mark, files))
            }
        };
        match ruling {
            Ok(ruling) if !ruling.verdict.earns_points() && message.is_empty() => {
                Ruling { message: format!("the {role} rejected it, and gave no reason"), ..ruling }
            }
            Ok(ruling) => {
                let printed_zero =
                    ruling.mark.is_none() && (reads_as_zero(stdout) || reads_as_zero(&message));
                Ruling { message, printed_zero, ..ruling }
            }
            Err(fault) => Ruling::fault(role, &fault, &message),
        }
    }

    fn message(&self, outcome: &Outcome, files: &CheckerFiles) -> String {
        let mut printed = self.program.names.restore(outcome.stderr.trim()).replace(&files.path(""), "");
        if self.protocol == Protocol::Cms
            && let Some((name, text)) =
                CMS_TEXTS.iter().find(|(name, _)| printed.lines().next() == Some(name))
        {
            printed.replace_range(..name.len(), text);
        }
        let feedback: Vec<_> = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
            .into_iter()
            .filter_map(|name| files.feedback(name).filter(|text| !text.is_empty()))
            .collect();
        let message = if feedback.is_empty() { printed } else { feedback.join("\n") };
        text::without_middle(&message, LONGEST_MESSAGE as usize)
    }

    /// Adds what the feedback folder holds, and what the mark is worth. `Err` says how the program is at fault.
    fn complete(&self, verdict: Verdict, mark: Option<Mark>, files: &CheckerFiles) -> Result<Ruling, String> {
        let is_accepted = verdict == Verdict::Accepted;
        if let Some(next) =
            files.next_pass().map_err(|error| format!("left unreadable feedback ({error:#})"))?
        {
            return match (is_accepted, self.may_ask_for_pass) {
                (true, true) => Ok(Ruling { next_pass: Some(next), ..Ruling::plain(verdict) }),
                (true, false) => Err("asked for another pass, beyond those that the problem allows".into()),
                (false, _) => Err("rejected the output, but asked for another pass".into()),
            };
        }
        let in_file = |fault: String| format!("{} {fault}", files::shown(self.path));
        let score = files.feedback(ICPC_SCORE).filter(|_| self.is_scored);
        let mark = mark.or(Mark::of_icpc(score, files.feedback(ICPC_MULTIPLIER)).map_err(in_file)?);
        match mark {
            Some(mark) if !is_accepted && self.is_scored && !mark.is_zero() => {
                Err(in_file("rejected the output, but gave a score".into()))
            }
            _ if !is_accepted => Ok(Ruling::plain(verdict)),
            // Only ICPC's validators tell an accepted output that earns nothing from a wrong one.
            Some(mark) if mark.is_zero() && self.protocol != Protocol::Icpc => {
                Ok(Ruling::plain(Verdict::WrongAnswer))
            }
            _ => {
                let award = Award::of(mark, self.scale).map_err(in_file)?;
                Ok(Ruling { mark, award: mark.and(Some(award)), ..Ruling::plain(award.verdict()) })
            }
        }
    }

    /// The verdict, and the mark that came with it. `Err` says how the program is at fault.
    fn meaning(&self, outcome: &Outcome, stdout: &str) -> Result<(Verdict, Option<Mark>), String> {
        let mark = match (self.protocol, outcome.exit) {
            (Protocol::Testlib, Exit::Code(code)) => Mark::of_testlib(&outcome.stderr, code),
            (Protocol::Cms, Exit::Code(0)) => Some(Mark::of_cms(stdout)),
            _ => None,
        };
        let Some(mark) = mark else { return Ok((self.meaning_of_exit(outcome)?, None)) };
        mark.map(|mark| (Verdict::Accepted, Some(mark)))
            .map_err(|fault| format!("{} {fault}", files::shown(self.path)))
    }

    fn meaning_of_exit(&self, outcome: &Outcome) -> Result<Verdict, String> {
        let exit = outcome.exit;
        match (self.protocol, exit) {
            (Protocol::Icpc, Exit::Code(ICPC_ACCEPTED)) => Ok(Verdict::Accepted),
            (Protocol::Icpc, Exit::Code(ICPC_REJECTED)) => Ok(Verdict::WrongAnswer),
            (Protocol::Icpc, Exit::Code(_)) => Err(format!("ended with {}, not 42 or 43", exit.describe())),
            (_, Exit::Code(0)) if sounds_like_rejection(&outcome.stderr) => {
                Err("rejected in words but ended with exit code 0, which accepts; it must exit with 1".into())
            }
            (Protocol::Testlib | Protocol::Boj, Exit::Code(0)) => Ok(Verdict::Accepted),
            (Protocol::Testlib, Exit::Code(_))
                if self.program.family().died_of_exception(&outcome.stderr) =>
            {
                Err("crashed".into())
            }
            (Protocol::Testlib, Exit::Code(1)) => Ok(Verdict::WrongAnswer),
            (Protocol::Testlib, Exit::Code(2 | 4 | 8)) => Ok(Verdict::Presentation),
            (_, Exit::Code(ICPC_ACCEPTED | ICPC_REJECTED)) => {
                Err(format!("ended with {}; is its `protocol` \"icpc\"?", exit.describe()))
            }
            (Protocol::Testlib | Protocol::Cms, Exit::Code(_)) => {
                Err(format!("failed with {}", exit.describe()))
            }
            (Protocol::Boj, Exit::Code(_)) => Ok(Verdict::WrongAnswer),
            (Protocol::Boj, Exit::Signal(signal)) if os::is_abort(signal) => Ok(Verdict::WrongAnswer),
            (_, Exit::Signal(_)) => Err(format!("crashed with {}", exit.describe())),
        }
    }
}

/// Checkers written for other systems print their verdict and always exit with 0.
fn sounds_like_rejection(message: &str) -> bool {
    let line = message.trim_start().lines().next().unwrap_or_default().trim_end().to_lowercase();
    ["wa", "wrong", "incorrect"].contains(&line.as_str())
        || ["wa:", "wrong answer"].iter().any(|start| line.starts_with(start))
}

fn reads_as_zero(text: &str) -> bool {
    let line = text.trim_start().lines().next().unwrap_or_default().trim_end();
    line.parse() == Ok(0.0) || line.eq_ignore_ascii_case("false") || line == "translate:wrong"
}

#[derive(Debug)]
pub struct NextPass {
    pub input: Data,
    /// The other files of the feedback folder, by their paths in it. They last from pass to pass.
    pub feedback: Vec<(PathBuf, Data)>,
}

/// The files of a call, in the scratch folder of the program that is called.
pub struct CheckerFiles {
    dir: PathBuf,
    bytes: u64,
}

impl CheckerFiles {
    fn path(&self, name: &str) -> String {
        self.dir.join(name).to_string_lossy().into_owned()
    }

    /// What a testlib interactor left for the checker.
    pub fn interactor_output(&self) -> Option<DataReader> {
        DataReader::written_by_program(&self.dir.join("output"))
    }

    fn feedback(&self, name: &str) -> Option<String> {
        let bytes = DataReader::written_by_program(&self.dir.join("feedback").join(name))?
            .slice(0, LONGEST_MESSAGE)
            .ok()?;
        Some(String::from_utf8_lossy(&bytes).trim().to_owned())
    }

    fn next_pass(&self) -> Result<Option<NextPass>> {
        let folder = self.dir.join("feedback");
        let Some(mut input) = DataReader::written_by_program(&folder.join(NEXT_INPUT)) else {
            return Ok(None);
        };
        let mut feedback = Vec::new();
        for path in files::all_below(&folder)?.iter().filter(|path| **path != folder.join(NEXT_INPUT)) {
            if let Some(mut file) = DataReader::written_by_program(path) {
                feedback.push((path.strip_prefix(&folder)?.to_owned(), Data::of(file.slice(0, u64::MAX)?)));
            }
        }
        Ok(Some(NextPass { input: Data::of(input.slice(0, u64::MAX)?), feedback }))
    }
}
