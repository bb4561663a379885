//! The protocols of checkers and interactors: what they are given, and what their exit means.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::build::Program;
use crate::config::Protocol;
use crate::data::DataReader;
use crate::encoding::{CaseEncoding, Conversion};
use crate::exec::{Exit, Job, Outcome, Runner, os};
use crate::limits::{KIB, Limits};
use crate::verdict::Verdict;
use crate::{files, text};

const ICPC_ACCEPTED: i32 = 42;
const ICPC_REJECTED: i32 = 43;
const TESTLIB_POINTS: i32 = 7;
const LONGEST_MESSAGE: u64 = 4 * KIB;

#[derive(Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
}

impl Ruling {
    fn fault(role: &str, fault: &str, said: &str) -> Self {
        Self {
            verdict: Verdict::JudgeError,
            message: format!("the {role} {fault}\n{said}").trim().to_owned(),
        }
    }
}

/// One call of a checker or an interactor.
pub struct Call<'a> {
    pub program: &'a Program,
    pub protocol: Protocol,
    pub limits: Limits,
    /// Follow the ICPC protocol's own arguments.
    pub arguments: &'a [String],
    /// Whether the input and answer are cleaned first.
    pub convert: bool,
}

/// The files of a call, in the scratch folder of the program that is called.
pub struct CheckerFiles {
    dir: PathBuf,
    bytes: u64,
}

/// Copies `source` to a new file, cleaned if `convert` is set.
pub fn copy_to(path: &Path, source: &mut DataReader, convert: bool) -> io::Result<()> {
    let mut target = File::create(path)?;
    source.rewind()?;
    match convert
        .then(|| Conversion::for_case(source, CaseEncoding::Unstated))
        .transpose()?
        .filter(Conversion::is_needed)
    {
        Some(repair) => repair.copy(source, &mut target),
        None => source.copy_to(&mut target),
    }
}

/// A file that a program wrote. A link could lead to the answer, so it does not count.
pub fn open_written(path: &Path) -> Option<DataReader> {
    path.symlink_metadata().ok().filter(|meta| meta.is_file())?;
    DataReader::file(File::open(path).ok()?).ok()
}

impl CheckerFiles {
    fn path(&self, name: &str) -> String {
        self.dir.join(name).to_string_lossy().into_owned()
    }

    /// What a testlib interactor left for the checker.
    pub fn interactor_result(&self) -> Option<DataReader> {
        open_written(&self.dir.join("output"))
    }

    fn feedback(&self, name: &str) -> Option<String> {
        let bytes = open_written(&self.dir.join("feedback").join(name))?.slice(0, LONGEST_MESSAGE).ok()?;
        Some(String::from_utf8_lossy(&bytes).trim().to_owned()).filter(|text| !text.is_empty())
    }
}

impl Call<'_> {
    pub fn lay_out(
        &self,
        runner: &mut Runner,
        input: &mut DataReader,
        answer: &mut DataReader,
    ) -> Result<CheckerFiles> {
        let dir = runner.fresh_scratch()?;
        let written = copy_to(&dir.join("input"), input, self.convert)
            .and_then(|()| copy_to(&dir.join("answer"), answer, self.convert))
            .and_then(|()| fs::create_dir(dir.join("feedback")));
        written.with_context(|| format!("cannot write to {}", files::shown(&dir)))?;
        Ok(CheckerFiles { dir, bytes: 2 * (input.length + answer.length) })
    }

    /// A testlib interactor is called like a checker, but writes the output file itself.
    pub fn job(&self, desk: &CheckerFiles) -> Job {
        let [input, answer, output] = ["input", "answer", "output"].map(|name| desk.path(name));
        let arguments = match self.protocol {
            Protocol::Testlib => vec![input, output, answer],
            Protocol::Boj => vec![input, answer, output, "0".into()],
            Protocol::Icpc => {
                [&[input, answer, desk.path("feedback") + std::path::MAIN_SEPARATOR_STR], self.arguments]
                    .concat()
            }
        };
        self.program.job(Limits { disk: self.limits.disk + desk.bytes, ..self.limits }, &arguments)
    }

    pub fn check(
        &self,
        runner: &mut Runner,
        input: &mut DataReader,
        answer: &mut DataReader,
        output: &mut DataReader,
    ) -> Result<Ruling> {
        let desk = self.lay_out(runner, input, answer)?;
        let (ruling, has_thrown) = self.ask(runner, desk, output, false)?;
        // Baekjoon's checkers reject by dying. One that dies of the answer too is broken, not strict.
        if has_thrown && self.protocol == Protocol::Boj {
            let desk = self.lay_out(runner, input, answer)?;
            if let (second, true) = self.ask(runner, desk, answer, self.convert)? {
                return Ok(Ruling::fault("checker", "crashed, even on the answer itself", &second.message));
            }
        }
        Ok(ruling)
    }

    /// Also tells whether the checker died of an exception other than a failed assertion.
    fn ask(
        &self,
        runner: &mut Runner,
        mut desk: CheckerFiles,
        output: &mut DataReader,
        convert: bool,
    ) -> Result<(Ruling, bool)> {
        copy_to(&desk.dir.join("output"), output, convert)
            .context("cannot write the output for the checker")?;
        desk.bytes += output.length;
        let stdin = if self.protocol == Protocol::Icpc {
            File::open(desk.dir.join("output"))?
        } else {
            runner.spool(0)?
        };
        let stdout = runner.spool(LONGEST_MESSAGE)?;
        let mut outcome = runner.run(&self.job(&desk), &stdin, &stdout)?;
        if outcome.stderr.trim().is_empty() {
            outcome.stderr =
                String::from_utf8_lossy(&DataReader::file(stdout)?.slice(0, LONGEST_MESSAGE)?).into_owned();
        }
        let ruling = self.ruling("checker", &outcome, &desk);
        let has_thrown = ruling.verdict == Verdict::WrongAnswer
            && self.program.family().died_of_exception(&outcome.stderr)
            && !outcome.stderr.contains("AssertionError");
        Ok((ruling, has_thrown))
    }

    pub fn ruling(&self, role: &str, outcome: &Outcome, desk: &CheckerFiles) -> Ruling {
        let printed = self.program.names.restore(outcome.stderr.trim()).replace(&desk.path(""), "");
        let feedback: Vec<_> = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
            .into_iter()
            .filter_map(|name| desk.feedback(name))
            .collect();
        let message = text::clip(
            &if feedback.is_empty() { printed } else { feedback.join("\n") },
            LONGEST_MESSAGE as usize,
        );
        let meaning = match outcome.broken_limit(&self.limits) {
            Some((_, reason)) => Err(format!("broke a limit ({reason})")),
            None if desk.dir.join("feedback/nextpass.in").exists() => {
                Err("asked for another pass, which is not supported".into())
            }
            None => self.meaning(outcome),
        };
        match meaning {
            Ok(verdict) if verdict.is_failure() && message.is_empty() => {
                Ruling { verdict, message: format!("the {role} rejected it, and gave no reason") }
            }
            Ok(verdict) => Ruling { verdict, message },
            Err(fault) => Ruling::fault(role, &fault, &message),
        }
    }

    /// `Err` says how the program is at fault.
    fn meaning(&self, outcome: &Outcome) -> Result<Verdict, String> {
        let exit = outcome.exit;
        // testlib's partial results use the exit codes of the others.
        let is_score =
            exit == Exit::Code(TESTLIB_POINTS) || outcome.stderr.starts_with("partially correct (");
        match (self.protocol, exit) {
            (Protocol::Icpc, Exit::Code(ICPC_ACCEPTED)) => Ok(Verdict::Accepted),
            (Protocol::Icpc, Exit::Code(ICPC_REJECTED)) => Ok(Verdict::WrongAnswer),
            (Protocol::Icpc, Exit::Code(_)) => Err(format!("ended with {}, not 42 or 43", exit.describe())),
            (Protocol::Testlib, _) if is_score => Err("gave a score, which is not supported".into()),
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
            (Protocol::Testlib, Exit::Code(_)) => Err(format!("failed with {}", exit.describe())),
            (Protocol::Boj, Exit::Code(_)) => Ok(Verdict::WrongAnswer),
            (Protocol::Boj, Exit::Signal(signal)) if os::is_abort(signal) => Ok(Verdict::WrongAnswer),
            (_, Exit::Signal(_)) => Err(format!("crashed with {}", exit.describe())),
        }
    }
}

/// Checkers written for other systems print their verdict and always exit with 0.
fn sounds_like_rejection(said: &str) -> bool {
    let line = said.trim_start().lines().next().unwrap_or_default().trim_end().to_lowercase();
    ["wa", "wrong", "incorrect"].contains(&line.as_str())
        || ["wa:", "wrong answer"].iter().any(|start| line.starts_with(start))
}
