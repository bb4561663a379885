//! What the runtimes that report an uncaught exception have in common.

use super::cause::{Cause, CauseKind};
use super::trace::{CrashReport, Location, UserFiles, first_line};

/// A part of the exception's name, a text in its evidence, and the usual cause. The first match counts.
pub type ExceptionCause = (&'static str, &'static str, CauseKind);

pub struct Exception<'a> {
    /// The line with the exception's name and message.
    pub headline: &'a str,
    pub trace: &'a str,
    pub location: Option<Location>,
    /// The text that tells apart the causes of exceptions with one name.
    pub evidence: String,
}

impl<'a> Exception<'a> {
    /// Reads a trace that starts with the headline and goes on from the innermost frame outward.
    pub fn innermost_first(trace: &'a str, files: &UserFiles) -> Self {
        let location = files.first_in(trace);
        let code = location.as_ref().map_or("", |location| &location.code);
        let evidence = format!("{trace}{code}");
        Self { headline: first_line(trace), trace, location, evidence }
    }

    pub fn explain(self, causes: &[ExceptionCause], files: &UserFiles) -> CrashReport {
        let thrown = self.headline.split(':').next().unwrap_or_default();
        let row = causes.iter().find(|(name, sign, _)| thrown.contains(name) && self.evidence.contains(sign));
        let kind = row.map_or(CauseKind::OtherException, |(_, _, kind)| *kind);
        let location = match kind.general() {
            CauseKind::StackOverflow => files.commonest_in(self.trace),
            _ => self.location,
        };
        CrashReport { cause: Cause::with_detail(kind, self.headline), location }
    }
}
