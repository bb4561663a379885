//! Crashes of C, C++ and Rust: sanitizer reports, assertions, uncaught exceptions and panics.

use super::crash::{
    ASSERTION, BAD_INDEX, Crash, DIVISION, MISSING_FILE, NULL_POINTER, Places, STACK_OVERFLOW, with_detail,
};

const EMPTY_CONTAINER: &str = "an element of an empty container was used";

/// In each table the first row whose sign appears gives the cause.
type Causes = &'static [(&'static str, &'static str)];

const PANICS: Causes = &[
    ("index out of bounds", BAD_INDEX),
    ("out of range for", BAD_INDEX),
    ("out of bounds", BAD_INDEX),
    ("divide by zero", DIVISION),
    ("divisor of zero", DIVISION),
    ("assertion", ASSERTION),
    ("with overflow", "integer overflow"),
    ("null pointer", NULL_POINTER),
    ("kind: Empty", "an empty string was parsed as a number; the input may have ended"),
    ("InvalidDigit", "text that is not a number of this type was parsed; is the line trimmed?"),
    ("PosOverflow", "a number in the input is too large for its type"),
    ("kind: NotFound", MISSING_FILE),
    ("on a `None` value", "`unwrap` found no value; if this reads input, the input has ended"),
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

pub(super) fn read(stderr: &str, places: &Places) -> Crash {
    let crash = |cause: String, trace: &str| Crash { cause: Some(cause), place: places.first(trace) };
    if let Some(report) = from_last(stderr, "panicked at ") {
        let message = report.lines().nth(1).unwrap_or_default();
        return crash(with_detail(cause(PANICS, message).unwrap_or("the program panicked"), message), report);
    }
    if let Some(report) =
        from_last(stderr, "Assertion ").filter(|report| first_line(report).contains("failed"))
    {
        let line = first_line(report);
        let condition = &line[line.find("Assertion ").unwrap_or(0)..];
        let is_users = places.first(line).is_some();
        let cause = if is_users { Some(ASSERTION) } else { cause(LIBRARY_CHECKS, condition) };
        return crash(with_detail(cause.unwrap_or(ASSERTION), condition), report);
    }
    if let Some(report) = from_last(stderr, "terminate called after")
        .or_else(|| from_last(stderr, "uncaught exception of type"))
    {
        let detail = report
            .lines()
            .take(2)
            .filter(|line| !line.contains("Sanitizer"))
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ");
        let detail = detail.trim_start_matches("terminate called after throwing an instance of ");
        return crash(
            with_detail(cause(EXCEPTIONS, detail).unwrap_or("an exception was not caught"), detail),
            report,
        );
    }
    let address = from_last(stderr, "ERROR: AddressSanitizer: ");
    let reports = stderr.match_indices("runtime error: ").map(|(start, sign)| {
        (
            from_last(&stderr[..start + sign.len()], sign).map_or(0, |line| start + sign.len() - line.len()),
            start + sign.len(),
        )
    });
    let reports: Vec<(&str, &str)> =
        reports.map(|(line, message)| (&stderr[line..], first_line(&stderr[message..]))).collect();
    let address_cause = address.and_then(|report| cause(ADDRESSES, first_line(report)));
    // The report nearest the end, as long as it is of the kind that the program died of.
    let fatal =
        reports.iter().rev().find_map(|(trace, message)| Some((cause(FATAL, message)?, trace, message)));
    if let Some((cause, trace, message)) =
        fatal.filter(|(cause, ..)| address_cause.is_none_or(|other| other == *cause))
    {
        return crash(if cause == DIVISION { cause.into() } else { with_detail(cause, message) }, trace);
    }
    if let Some(report) = address {
        let kind = first_line(report)
            .rsplit("AddressSanitizer: ")
            .next()
            .and_then(|rest| rest.split(' ').next())
            .unwrap_or_default();
        return match address_cause {
            Some(STACK_OVERFLOW) => {
                Crash { cause: Some(STACK_OVERFLOW.into()), place: places.commonest(report) }
            }
            Some(DIVISION) => crash(DIVISION.into(), report),
            Some(cause) => crash(with_detail(cause, kind), report),
            None if report.contains("points to the zero page") => crash(NULL_POINTER.into(), report),
            None if kind == "ABRT" => crash("the program called `abort`".into(), report),
            None if kind == "SEGV" => {
                crash("invalid memory access: an index far out of range, or a stray pointer".into(), report)
            }
            None => crash(with_detail("invalid use of memory", kind), report),
        };
    }
    // Under --debug, any report ends the run.
    if let Some((trace, message)) = reports.last().filter(|_| stderr.contains("    #0 ")) {
        return crash(with_detail("undefined behaviour", message), trace);
    }
    Crash { cause: stderr.contains("has overflowed its stack").then(|| STACK_OVERFLOW.into()), place: None }
}
