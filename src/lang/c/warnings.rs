//! The warnings of GCC and clang that predict a wrong verdict.

use crate::lang::diagnostics::{WarningKind, WarningSign};
use crate::lang::rules::Compilation;

/// Both compilers know these in every version. The other kinds are on unless they are turned off.
const FLAGS: &[&str] =
    &["-Wuninitialized", "-Wreturn-type", "-Wformat", "-Warray-bounds", "-Wsequence-point"];

pub const SIGNS: &[WarningSign] = &[
    ("[-Wuninitialized]", WarningKind::Uninitialized),
    ("[-Wreturn-type]", WarningKind::MissingReturn),
    ("[-Wformat=]", WarningKind::WrongFormat),
    ("[-Wformat]", WarningKind::WrongFormat),
    ("[-Wformat-insufficient-args]", WarningKind::WrongFormat),
    ("[-Wformat-extra-args]", WarningKind::WrongFormat),
    ("[-Woverflow]", WarningKind::ConstantOverflow),
    ("[-Winteger-overflow]", WarningKind::ConstantOverflow),
    ("[-Wconstant-conversion]", WarningKind::ConstantOverflow),
    ("of out of range value", WarningKind::ConstantOverflow),
    ("[-Wshift-count-", WarningKind::ShiftTooFar),
    ("[-Wshift-overflow", WarningKind::ConstantOverflow),
    ("[-Wdiv-by-zero]", WarningKind::DivisionByZero),
    ("[-Wdivision-by-zero]", WarningKind::DivisionByZero),
    ("[-Warray-bounds", WarningKind::BadIndex),
    ("[-Waggressive-loop-optimizations]", WarningKind::UndefinedLoop),
    ("[-Wsequence-point]", WarningKind::UnorderedChanges),
    ("[-Wunsequenced]", WarningKind::UnorderedChanges),
    ("[-Wreturn-local-addr]", WarningKind::DanglingAddress),
    ("[-Wreturn-stack-address]", WarningKind::DanglingAddress),
];

pub fn flags(compile: &Compilation) -> &'static [&'static str] {
    let is_known = ["gcc", "g++", "clang"].iter().any(|name| compile.program_name().contains(name))
        || ["Free Software Foundation", "clang"].iter().any(|name| compile.compiler_version.contains(name));
    // One more warning would then be one more error.
    let refuses_warnings = compile.words.iter().any(|word| word == "-Werror");
    if is_known && !refuses_warnings { FLAGS } else { &[] }
}
