//! Uncaught exceptions on the JVM.

use crate::lang::cause::CauseKind;
use crate::lang::exception::{Exception, ExceptionCause};
use crate::lang::trace::{CrashReport, UserFiles, after_last};

const CAUSES: &[ExceptionCause] = &[
    ("InputMismatchException", "", CauseKind::ScannerMismatch),
    ("NoSuchElementException", "java.util.Scanner.", CauseKind::EndOfInput),
    ("NoSuchElementException", "java.util.StringTokenizer.", CauseKind::TooFewWords),
    ("NoSuchElementException", "", CauseKind::EmptyCollection),
    ("ReadAfterEOFException", "", CauseKind::EndOfInput),
    ("NullPointerException", "StringTokenizer.<init>", CauseKind::EndOfInput),
    ("NullPointerException", "readLine()\" is null", CauseKind::EndOfInput),
    ("NullPointerException", "readLine()!!", CauseKind::EndOfInput),
    ("NullPointerException", "Cannot invoke \"String.", CauseKind::NullLine),
    ("NullPointerException", "readLine", CauseKind::NullLine),
    ("NullPointerException", "", CauseKind::NullReference),
    ("NumberFormatException", ": null\n", CauseKind::ParsedNull),
    ("NumberFormatException", "Cannot parse null string", CauseKind::ParsedNull),
    ("NumberFormatException", "", CauseKind::NotANumber),
    ("IndexOutOfBounds", "", CauseKind::BadIndex),
    ("ArithmeticException", "by zero", CauseKind::DivisionByZero),
    ("StackOverflowError", "", CauseKind::DeepRecursion),
    ("AssertionError", "", CauseKind::FailedAssertion),
    ("OutOfMemoryError", "", CauseKind::OutOfMemory),
    ("EmptyStackException", "", CauseKind::EmptyCollection),
    ("NegativeArraySize", "", CauseKind::NegativeArraySize),
    ("ConcurrentModification", "", CauseKind::ChangedWhileIterating),
    ("IllegalArgumentException", "violates its general contract", CauseKind::InconsistentComparator),
    ("FileNotFoundException", "No such file", CauseKind::MissingFile),
    ("FileNotFoundException", "cannot find the", CauseKind::MissingFile),
    ("NoSuchFileException", "", CauseKind::MissingFile),
];

pub fn read(stderr: &str, files: &UserFiles) -> Option<CrashReport> {
    let report = after_last(stderr, "Exception in thread \"")?;
    // A long trace may have lost its middle, but the root cause comes last.
    let trace = match after_last(report, "\nCaused by: ") {
        Some(root_cause) => root_cause,
        None => report.split_once("\" ")?.1,
    };
    let mut exception = Exception::innermost_first(trace, files);
    exception.headline = exception.headline.trim_start_matches("java.lang.").trim_start_matches("java.util.");
    Some(exception.explain(CAUSES, files))
}
