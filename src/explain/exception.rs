//! Uncaught exceptions of the JVM, Python, Node, Go and .NET.

use super::crash::{ASSERTION, BAD_INDEX, Crash, DIVISION, MISSING_FILE, PAST_THE_END, Places, with_detail};
use crate::config::Family;

const RECURSION: &str = "stack overflow: the recursion is too deep or never ends";
const NOT_A_NUMBER: &str = "text that is not a number of this type was parsed";
const NULL: &str = "a null reference was used";
const EMPTY_OR_ENDED: &str = "the program read an empty line, or past the end of the input";
const TOO_MUCH: &str = "the program holds more data than the memory limit allows";

const EMPTY: &str = "an element was taken from an empty collection";
const UNDEFINED_NAME: &str = "a name is used that is not defined there";
const PARSED_NULL: &str = "null was parsed as a number; `readLine` returns it at the end of the input";
const NULL_LINE: &str = "a null reference was used; if it came from `readLine`, the input has ended";

/// A part of the exception's name, a sign in what follows it, and the usual cause. The first match counts.
type Causes = &'static [(&'static str, &'static str, &'static str)];

const JVM: Causes = &[
    ("InputMismatchException", "", "Scanner met a word that is not of the type asked for"),
    ("NoSuchElementException", "java.util.Scanner.", PAST_THE_END),
    ("NoSuchElementException", "java.util.StringTokenizer.", "more words were asked for than the line has"),
    ("NoSuchElementException", "", EMPTY),
    ("ReadAfterEOFException", "", PAST_THE_END),
    ("NullPointerException", "StringTokenizer.<init>", PAST_THE_END),
    ("NullPointerException", "readLine()\" is null", PAST_THE_END),
    ("NullPointerException", "readLine()!!", PAST_THE_END),
    ("NullPointerException", "Cannot invoke \"String.", NULL_LINE),
    ("NullPointerException", "readLine", NULL_LINE),
    ("NullPointerException", "", NULL),
    ("NumberFormatException", ": null\n", PARSED_NULL),
    ("NumberFormatException", "Cannot parse null string", PARSED_NULL),
    ("NumberFormatException", "", NOT_A_NUMBER),
    ("IndexOutOfBounds", "", BAD_INDEX),
    ("ArithmeticException", "by zero", DIVISION),
    ("StackOverflowError", "", RECURSION),
    ("AssertionError", "", ASSERTION),
    ("OutOfMemoryError", "", TOO_MUCH),
    ("EmptyStackException", "", EMPTY),
    ("NegativeArraySize", "", "an array was given a negative size"),
    ("ConcurrentModification", "", "a collection was changed while a loop ran over it"),
    ("IllegalArgumentException", "violates its general contract", "a comparator is not consistent"),
    ("FileNotFoundException", "No such file", MISSING_FILE),
    ("FileNotFoundException", "cannot find the", MISSING_FILE),
    ("NoSuchFileException", "", MISSING_FILE),
];
const PYTHON: Causes = &[
    ("EOFError", "", PAST_THE_END),
    ("ValueError", "with base 10: ''", EMPTY_OR_ENDED),
    ("ValueError", "with base 10: b''", EMPTY_OR_ENDED),
    ("ValueError", "with base 10: '\\n'", EMPTY_OR_ENDED),
    ("ValueError", "invalid literal", NOT_A_NUMBER),
    ("ValueError", "could not convert string", NOT_A_NUMBER),
    ("ValueError", "values to unpack", "a line or a list has more or fewer values than there are names"),
    (
        "ValueError",
        "Exceeds the limit",
        "the integer is too long to convert; call `sys.set_int_max_str_digits(0)`",
    ),
    ("ValueError", "empty", EMPTY),
    ("IndexError", "empty", EMPTY),
    ("IndexError", "", BAD_INDEX),
    ("KeyError", "pop from an empty set", EMPTY),
    ("KeyError", "", "the key is not in the dict or set"),
    ("ZeroDivisionError", "", DIVISION),
    ("RecursionError", "", "stack overflow: the recursion never ends, or needs `sys.setrecursionlimit`"),
    ("AssertionError", "", ASSERTION),
    ("MemoryError", "", TOO_MUCH),
    ("NameError", "", UNDEFINED_NAME),
    ("UnboundLocalError", "", "a local variable is used before it is set; is `global` missing?"),
    ("TypeError", "'NoneType'", "a value is None"),
    ("AttributeError", "'NoneType'", "a value is None"),
    ("ModuleNotFoundError", "", "the module is neither installed nor beside the source"),
    ("FileNotFoundError", "", MISSING_FILE),
];
const NODE: Causes = &[
    ("RangeError", "Maximum call stack", RECURSION),
    ("RangeError", "Division by zero", DIVISION),
    ("TypeError", "of undefined", "a value is undefined, as after a bad index or past the input's last line"),
    ("TypeError", "of null", NULL),
    ("TypeError", "Cannot mix BigInt", "a BigInt and a Number meet in one expression"),
    ("ReferenceError", "is not defined", UNDEFINED_NAME),
    ("AssertionError", "", ASSERTION),
    ("Error", "ENOENT", MISSING_FILE),
];
const GO_AND_DOTNET: Causes = &[
    ("runtime error", "out of range [", BAD_INDEX),
    ("runtime error", "divide by zero", DIVISION),
    ("runtime error", "nil pointer", NULL),
    ("stack overflow", "", RECURSION),
    ("IndexOutOfRange", "", BAD_INDEX),
    ("ArgumentOutOfRange", "Index was out of range", BAD_INDEX),
    ("DivideByZero", "", DIVISION),
    ("NullReference", "", NULL),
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
    // Python's frames come before the exception, and quote code that could hold any sign.
    let (place, signs) = match (family, places.first(trace)) {
        (Family::Python, _) => (places.last(trace), line.to_owned()),
        (_, place) => {
            (place.clone(), format!("{trace}{}", place.map(|place| place.code).unwrap_or_default()))
        }
    };
    let thrown = line.split(':').next().unwrap_or_default();
    let cause = table
        .iter()
        .find(|(name, sign, _)| thrown.contains(name) && signs.contains(sign))
        .map(|(.., cause)| *cause);
    let place = if cause.is_some_and(|cause| cause.starts_with("stack overflow")) {
        places.commonest(trace)
    } else {
        place
    };
    let line = line.trim_start_matches("java.lang.").trim_start_matches("java.util.");
    Crash { cause: Some(with_detail(cause.unwrap_or("an exception was not caught"), line)), location: place }
}
