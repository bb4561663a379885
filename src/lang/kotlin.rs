//! Kotlin, which crashes as Java does because both run on the JVM.

use super::java::Java;
use super::rules::{MainFile, OtherFile, Rules};
use super::syntax::{Form, Syntax};
use super::trace::{CrashReport, UserFiles};

pub struct Kotlin;

impl Rules for Kotlin {
    fn syntax(&self) -> Syntax {
        Syntax(&[
            Form::LineComment("//"),
            Form::NestedBlockComment,
            Form::RawString("\"\"\""),
            Form::String("\""),
            Form::Character,
        ])
    }

    fn is_compiled_with(&self, _main: &MainFile, _other: &OtherFile) -> bool {
        true
    }

    fn read_crash(&self, stderr: &str, files: &UserFiles) -> Option<CrashReport> {
        Java.read_crash(stderr, files)
    }

    fn died_of_exception(&self, stderr: &str) -> bool {
        Java.died_of_exception(stderr)
    }

    fn thread_deaths<'a>(&self, stderr: &'a str) -> Option<&'a str> {
        Java.thread_deaths(stderr)
    }
}
