//! The protocols of checkers and interactors: what they are given, and what their exit means.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::build::Program;
use crate::config::Protocol;
use crate::data::DataReader;
use crate::encoding::Cleaning;
use crate::exec::{Exit, Job, Outcome, Runner, os};
use crate::limits::{KIB, Limits};
use crate::text;
use crate::verdict::Verdict;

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
    fn fault(role: &str, fault: &str, message: &str) -> Self {
        Self {
            verdict: Verdict::JudgeError,
            message: format!("the {role} {fault}\n{message}").trim().to_owned(),
        }
    }
}

/// One call of a checker or an interactor.
pub struct JuryCall<'a> {
    pub program: &'a Program,
    pub protocol: Protocol,
    pub limits: Limits,
    /// These come after the arguments that the ICPC protocol prescribes.
    pub arguments: &'a [String],
    /// What is done to the input and the answer first.
    pub cleaning: Cleaning,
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
        Some(String::from_utf8_lossy(&bytes).trim().to_owned()).filter(|text| !text.is_empty())
    }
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
        Ok(CheckerFiles { dir, bytes: 2 * (input.length + answer.length) })
    }

    /// A testlib interactor is called like a checker, but writes the output file itself.
    pub fn job(&self, files: &CheckerFiles) -> Job {
        let [input, answer, output] = ["input", "answer", "output"].map(|name| files.path(name));
        let arguments = match self.protocol {
            Protocol::Testlib => vec![input, output, answer],
            Protocol::Cms => vec![input, answer, output],
            Protocol::Boj => vec![input, answer, output, "0".into()],
            Protocol::Icpc => {
                [&[input, answer, files.path("feedback") + std::path::MAIN_SEPARATOR_STR], self.arguments]
                    .concat()
            }
        };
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
        let mut outcome = runner.run(&self.job(&files), &stdin, &stdout)?;
        if outcome.stderr.trim().is_empty() {
            outcome.stderr =
                String::from_utf8_lossy(&DataReader::file(stdout)?.slice(0, LONGEST_MESSAGE)?).into_owned();
        }
        let ruling = self.ruling("checker", &outcome, &files);
        let has_thrown = ruling.verdict == Verdict::WrongAnswer
            && self.program.family().died_of_exception(&outcome.stderr)
            && !outcome.stderr.contains("AssertionError");
        Ok((ruling, has_thrown))
    }

    pub fn ruling(&self, role: &str, outcome: &Outcome, files: &CheckerFiles) -> Ruling {
        let printed = self.program.names.restore(outcome.stderr.trim()).replace(&files.path(""), "");
        let feedback: Vec<_> = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"]
            .into_iter()
            .filter_map(|name| files.feedback(name))
            .collect();
        let message = text::clip(
            &if feedback.is_empty() { printed } else { feedback.join("\n") },
            LONGEST_MESSAGE as usize,
        );
        let meaning = match outcome.broken_limit(&self.limits) {
            Some((_, reason)) => Err(format!("broke a limit ({reason})")),
            None if files.dir.join("feedback/nextpass.in").exists() => {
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
            (Protocol::Cms, _) => Err("gave a score, which is not supported".into()),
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
fn sounds_like_rejection(message: &str) -> bool {
    let line = message.trim_start().lines().next().unwrap_or_default().trim_end().to_lowercase();
    ["wa", "wrong", "incorrect"].contains(&line.as_str())
        || ["wa:", "wrong answer"].iter().any(|start| line.starts_with(start))
}
