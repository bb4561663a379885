//! Uncaught exceptions of the JVM, Python, Node, Go and .NET.

use super::crash::{ASSERTION, BAD_INDEX, Crash, DIVISION, MISSING_FILE, PAST_THE_END, Places, with_detail};
use crate::config::Family;

const RECURSION: &str = "stack overflow: the recursion is too deep or never ends";
const NOT_A_NUMBER: &str = "text that is not a number of this type was parsed";
const NULL: &str = "a null reference was used";
const EMPTY_OR_ENDED: &str = "the program read an empty line, or past the end of the input";
const TOO_MUCH: &str = "the program holds more data than the memory limit allows";

/// A sign in the exception's own line, a sign in its trace, and the usual cause. The first match counts.
type Causes = &'static [(&'static str, &'static str, &'static str)];

const JVM: Causes = &[
    ("InputMismatchException", "", "Scanner met a word that is not of the type asked for"),
    ("NoSuchElementException", "java.util.Scanner.", PAST_THE_END),
    (
        "NoSuchElementException",
        "java.util.StringTokenizer.",
        "the program asked for more words than the line has",
    ),
    ("NoSuchElementException", "", "an element was taken from an empty collection"),
    ("ReadAfterEOFException", "", PAST_THE_END),
    ("NullPointerException", "StringTokenizer.<init>", PAST_THE_END),
    ("readLine()\" is null", "", PAST_THE_END),
    (
        "NumberFormatException: null",
        "",
        "null was parsed as a number; `readLine` returns it at the end of the input",
    ),
    (
        "Cannot parse null string",
        "",
        "null was parsed as a number; `readLine` returns it at the end of the input",
    ),
    ("NumberFormatException", "", NOT_A_NUMBER),
    (
        "NullPointerException",
        "",
        "a null reference was used; if it came from `readLine`, the input has ended",
    ),
    ("IndexOutOfBounds", "", BAD_INDEX),
    ("by zero", "", DIVISION),
    ("StackOverflowError", "", RECURSION),
    ("AssertionError", "", ASSERTION),
    ("OutOfMemoryError", "", TOO_MUCH),
    ("EmptyStackException", "", "an element was taken from an empty stack"),
    ("NegativeArraySize", "", "an array was given a negative size"),
    ("ConcurrentModification", "", "a collection was changed while a loop ran over it"),
    ("violates its general contract", "", "a comparator is not consistent"),
    ("FileNotFoundException", "No such file", MISSING_FILE),
    ("NoSuchFileException", "", MISSING_FILE),
];
const PYTHON: Causes = &[
    ("EOFError", "", PAST_THE_END),
    ("with base 10: ''", "", EMPTY_OR_ENDED),
    ("with base 10: b''", "", EMPTY_OR_ENDED),
    ("invalid literal", "", NOT_A_NUMBER),
    (
        "values to unpack",
        "",
        "there are more or fewer values than names; if this reads input, check the line's format",
    ),
    (
        "Exceeds the limit",
        "",
        "the integer has too many digits to convert; call `sys.set_int_max_str_digits(0)`",
    ),
    ("from empty", "", "an element was taken from an empty collection"),
    ("from an empty", "", "an element was taken from an empty collection"),
    ("IndexError", "", BAD_INDEX),
    ("KeyError", "", "the key is not in the dict or set"),
    ("ZeroDivisionError", "", DIVISION),
    ("RecursionError", "", "stack overflow: the recursion never ends, or needs `sys.setrecursionlimit`"),
    ("AssertionError", "", ASSERTION),
    ("MemoryError", "", TOO_MUCH),
    ("NameError", "", "a name is used that is not defined there"),
    ("UnboundLocalError", "", "a local variable is used before it is set; is `global` missing?"),
    ("'NoneType'", "", "a value is None"),
    ("ModuleNotFoundError", "", "the module is neither installed nor beside the source"),
    ("FileNotFoundError", "", MISSING_FILE),
];
const NODE: Causes = &[
    ("Maximum call stack", "", RECURSION),
    (
        "properties of undefined",
        "",
        "a value is undefined: an index is out of range, or the input has fewer lines than were read",
    ),
    ("properties of null", "", NULL),
    ("Division by zero", "", DIVISION),
    ("ReferenceError", "", "a name is used that is not defined there"),
    ("AssertionError", "", ASSERTION),
    ("Cannot mix BigInt", "", "a BigInt and a Number meet in one expression"),
    ("ENOENT", "", MISSING_FILE),
];
const GO_AND_DOTNET: Causes = &[
    ("out of range", "", BAD_INDEX),
    ("OutOfRange", "", BAD_INDEX),
    ("divide by zero", "", DIVISION),
    ("nil pointer", "", NULL),
    ("NullReference", "", NULL),
    ("stack overflow", "", RECURSION),
    ("StackOverflow", "", RECURSION),
    ("FormatException", "", NOT_A_NUMBER),
    ("FileNotFound", "", MISSING_FILE),
];

/// The line that names the exception, and the trace that goes with it.
fn report(family: Family, stderr: &str) -> Option<(&str, &str)> {
    let from = |start: usize| Some((stderr[start..].lines().next()?, &stderr[start..]));
    let after = |sign: &str| stderr.rfind(sign).map(|start| start + sign.len());
    match family {
        Family::Python => {
            let trace = &stderr[after("Traceback (most recent call last):\n")?..];
            Some((trace.lines().find(|line| !line.starts_with(' '))?, trace))
        }
        Family::Java | Family::Kotlin => {
            let thread = after("Exception in thread \"")?;
            // A long trace may have lost its middle, but the root cause comes last.
            from(
                after("\nCaused by: ")
                    .filter(|&cause| cause > thread)
                    .or_else(|| Some(thread + stderr[thread..].find("\" ")? + 2))?,
            )
        }
        Family::Node => {
            let head = &stderr[..stderr.find("\n    at ")?];
            let line = head
                .lines()
                .rev()
                .find(|line| line.split([':', ' ']).next().is_some_and(|name| name.ends_with("Error")))?;
            from(head.rfind(line)?)
        }
        Family::Go => from(after("panic: ").or_else(|| after("fatal error: "))?),
        _ => from(after("Unhandled Exception:\n")?),
    }
}

pub(super) fn read(family: Family, stderr: &str, places: &Places) -> Crash {
    let Some((line, trace)) = report(family, stderr) else { return Crash::default() };
    let table = match family {
        Family::Java | Family::Kotlin => JVM,
        Family::Python => PYTHON,
        Family::Node => NODE,
        _ => GO_AND_DOTNET,
    };
    let cause = table
        .iter()
        .find(|(sign, frame, _)| line.contains(sign) && trace.contains(frame))
        .map(|(.., cause)| *cause);
    let place = match family {
        Family::Python => places.last(trace),
        _ if cause == Some(RECURSION) => places.commonest(trace),
        _ => places.first(trace),
    };
    Crash { cause: Some(with_detail(cause.unwrap_or("an exception was not caught"), line)), place }
}
