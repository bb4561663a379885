//! Crashes of C, C++ and Rust: sanitizer reports, assertions, uncaught exceptions and panics.

use super::crash::{
    ASSERTION, BAD_INDEX, Crash, DIVISION, MISSING_FILE, NULL_POINTER, Places, STACK_OVERFLOW, with_detail,
};

const EMPTY_CONTAINER: &str = "an element of an empty container was used";
const OVERFLOW: &str = "integer overflow";
const NO_VALUE: &str = "`unwrap` found no value";

/// In each table the first row whose sign appears gives the cause.
type Causes = &'static [(&'static str, &'static str)];

const PANICS: Causes = &[
    ("assertion", ASSERTION),
    ("out of range for", BAD_INDEX),
    ("out of bounds", BAD_INDEX),
    ("divide by zero", DIVISION),
    ("divisor of zero", DIVISION),
    ("with overflow", OVERFLOW),
    ("null pointer", NULL_POINTER),
    ("kind: Empty", "an empty string was parsed as a number; the input may have ended"),
    ("InvalidDigit", "text that is not a number of this type was parsed; is the line trimmed?"),
    ("PosOverflow", "a number in the input is too large for its type"),
    ("kind: NotFound", MISSING_FILE),
    ("on a `None` value", NO_VALUE),
];
/// Undefined behaviour that can crash a program, unlike an overflow or a shift.
const FATAL: Causes = &[
    ("out of bounds", BAD_INDEX),
    ("division by zero", DIVISION),
    ("null pointer", NULL_POINTER),
    ("without returning a value", "a function ended without returning a value"),
    ("variable length array", "an array was given a size that is not positive"),
    ("division of", "integer overflow in a division"),
];
/// The rest of what `--debug` stops at.
const UNDEFINED: Causes = &[("integer overflow", OVERFLOW), ("shift", "a shift goes past the type's width")];
const ADDRESSES: Causes = &[
    ("stack-overflow", STACK_OVERFLOW),
    ("-buffer-", BAD_INDEX),
    ("container-overflow", BAD_INDEX),
    ("use-after", "memory was used after it was freed or went out of scope"),
    ("double-free", "memory was freed twice"),
    ("FPE", DIVISION),
];
const LIBRARY_CHECKS: Causes =
    &[("empty()", EMPTY_CONTAINER), ("size()", BAD_INDEX), ("_Nm", BAD_INDEX), ("nullptr", NULL_POINTER)];
const EXCEPTIONS: Causes = &[
    ("stoi", "text that is not a number of this type was parsed"),
    ("stol", "text that is not a number of this type was parsed"),
    ("out_of_range", "an index or key is out of range"),
    ("length_error", "a container was given a negative or huge size"),
    ("bad_array_new_length", "an array was given a negative or huge size"),
    ("bad_alloc", "an allocation was far too large"),
];

fn cause(table: Causes, text: &str) -> Option<&'static str> {
    table.iter().find(|(sign, _)| text.contains(sign)).map(|(_, cause)| *cause)
}

/// The text from the start of the line that holds the last `sign`.
fn from_last<'a>(stderr: &'a str, sign: &str) -> Option<&'a str> {
    Some(&stderr[stderr[..stderr.rfind(sign)?].rfind('\n').map_or(0, |end| end + 1)..])
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

fn crash(cause: impl Into<String>, trace: &str, places: &Places) -> Crash {
    Crash { cause: Some(cause.into()), location: places.first(trace) }
}

pub(super) fn read(stderr: &str, places: &Places) -> Crash {
    let overflowed = || Crash {
        cause: stderr.contains("has overflowed its stack").then(|| STACK_OVERFLOW.into()),
        location: None,
    };
    [panic, assertion, exception, sanitizers]
        .iter()
        .find_map(|read| read(stderr, places))
        .unwrap_or_else(overflowed)
}

/// The first one, since a thread that panics makes `main` panic too.
fn panic(stderr: &str, places: &Places) -> Option<Crash> {
    let report = &stderr[stderr.find(" panicked at ")?..];
    let report = report.find("\nthread '").map_or(report, |next| &report[..next]);
    let message = report.lines().nth(1).unwrap_or_default();
    let place = places.first(report);
    let takes_next =
        |place: &super::crash::Location| [".next()", ".nth("].iter().any(|call| place.code.contains(call));
    let cause = match cause(PANICS, message) {
        Some(NO_VALUE) if place.as_ref().is_some_and(takes_next) => {
            format!("{NO_VALUE}; if this reads input, the line or the input has ended")
        }
        Some(cause @ (NO_VALUE | DIVISION)) => cause.into(),
        cause => with_detail(cause.unwrap_or("the program panicked"), message),
    };
    Some(Crash { cause: Some(cause), location: place })
}

/// The user's own, or one of the checks in the standard library.
fn assertion(stderr: &str, places: &Places) -> Option<Crash> {
    let report = from_last(stderr, "Assertion ").filter(|report| first_line(report).contains("failed"))?;
    let line = first_line(report);
    let condition = &line[line.find("Assertion ")?..];
    let cause = match cause(LIBRARY_CHECKS, condition) {
        _ if places.first(line).is_some() => ASSERTION.into(),
        Some(cause) if line.contains("c++") => cause.into(),
        _ => with_detail(ASSERTION, condition),
    };
    Some(crash(cause, report, places))
}

fn exception(stderr: &str, places: &Places) -> Option<Crash> {
    let report = from_last(stderr, "terminate called after")
        .or_else(|| from_last(stderr, "uncaught exception of type"))?;
    let thrown = first_line(report).rsplit("an instance of ").next()?.trim_matches('\'');
    let what = report.lines().nth(1).and_then(|line| line.trim().strip_prefix("what():"));
    let detail = what.map_or(thrown.to_owned(), |what| format!("{thrown}: {}", what.trim()));
    let cause = cause(EXCEPTIONS, &detail).unwrap_or("an exception was not caught");
    Some(crash(with_detail(cause, detail), report, places))
}

fn sanitizers(stderr: &str, places: &Places) -> Option<Crash> {
    const SIGN: &str = "runtime error: ";
    let address = from_last(stderr, "ERROR: AddressSanitizer: ");
    let address_cause = address.and_then(|report| cause(ADDRESSES, first_line(report)));
    // Each report of undefined behaviour with its message, last first.
    let mut undefined = stderr.rmatch_indices(SIGN).map(|(start, _)| {
        let line = stderr[..start].rfind('\n').map_or(0, |end| end + 1);
        (&stderr[line..], first_line(&stderr[start + SIGN.len()..]))
    });
    let fatal = undefined.clone().find_map(|(trace, message)| Some((cause(FATAL, message)?, trace, message)));
    match (fatal, address) {
        // Only if it is of the kind that the program died of.
        (Some((cause, trace, message)), _) if address_cause.is_none_or(|other| other == cause) => Some(
            crash(if cause == BAD_INDEX { with_detail(cause, message) } else { cause.into() }, trace, places),
        ),
        (_, Some(report)) => Some(bad_address(report, address_cause, places)),
        // Under --debug, any report ends the run.
        _ => undefined.next().filter(|_| stderr.contains("    #0 ")).map(|(trace, message)| {
            let detail = message.trim_start_matches("signed integer overflow: ");
            crash(
                with_detail(cause(UNDEFINED, message).unwrap_or("undefined behaviour"), detail),
                trace,
                places,
            )
        }),
    }
}

fn bad_address(report: &str, cause: Option<&str>, places: &Places) -> Crash {
    let kind = first_line(report).rsplit("AddressSanitizer: ").next().and_then(|rest| rest.split(' ').next());
    let cause = match (cause, kind.unwrap_or_default()) {
        (Some(STACK_OVERFLOW), _) => {
            return Crash { cause: Some(STACK_OVERFLOW.into()), location: places.commonest(report) };
        }
        (Some(DIVISION), _) => DIVISION.into(),
        (Some(cause), kind) => with_detail(cause, kind),
        _ if report.contains("points to the zero page") => NULL_POINTER.into(),
        (_, "ABRT") => "the program called `abort`".into(),
        (_, "SEGV") => "invalid memory access: an index far out of range, or a stray pointer".into(),
        (_, kind) => with_detail("invalid use of memory", kind),
    };
    crash(cause, report, places)
}
