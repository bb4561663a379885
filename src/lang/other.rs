//! A language that states no family, and a program given as a command line.

use super::c::C;
use super::java::Java;
use super::rules::Rules;
use super::rust::Rust;
use super::trace::{CrashReport, UserFiles};

pub struct Other;

impl Rules for Other {
    fn is_script(&self, _path: &std::path::Path) -> bool {
        true
    }

    /// Its compiler may take any bytes, as those of C do.
    fn clean_source(&self, bytes: &[u8]) -> Vec<u8> {
        C.clean_source(bytes)
    }

    fn main_extension<'a>(&self, own: &'a str, _usual: &'a str) -> &'a str {
        own
    }

    /// It may be any native program, and Rust's reader knows the reports of C and C++ too.
    fn read_crash(&self, stderr: &str, files: &UserFiles) -> Option<CrashReport> {
        Rust.read_crash(stderr, files)
    }

    fn died_of_exception(&self, stderr: &str) -> bool {
        Java::lacks_main_method(stderr)
    }
}
