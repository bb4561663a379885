//! The ways in which a build fails.

use crate::verdict::Verdict;

/// Why there is no program: CE, SKIP for a missing toolchain, or JE.
#[derive(Clone, Debug)]
pub struct BuildFailure {
    pub verdict: Verdict,
    pub message: String,
}

impl From<anyhow::Error> for BuildFailure {
    fn from(error: anyhow::Error) -> Self {
        Self { verdict: Verdict::JudgeError, message: format!("{error:#}") }
    }
}

impl BuildFailure {
    pub(super) fn skip(message: String) -> Self {
        Self { verdict: Verdict::Skipped, message }
    }
}

/// A failure while the build is still deciding whether to try again, and whether to cache it.
pub enum CompileFailure {
    /// The compiler ended by itself with this message.
    Rejected(String),
    /// The compiler was stopped at a limit, which it may stay within another time.
    OverLimit(String),
    Other(BuildFailure),
}

impl CompileFailure {
    /// The message, if the compiler ran and the verdict is CE.
    pub fn compile_error(&self) -> Option<&str> {
        match self {
            Self::Rejected(message) | Self::OverLimit(message) => Some(message),
            Self::Other(_) => None,
        }
    }
}

impl From<CompileFailure> for BuildFailure {
    fn from(failure: CompileFailure) -> Self {
        match failure {
            CompileFailure::Rejected(message) | CompileFailure::OverLimit(message) => {
                Self { verdict: Verdict::CompileError, message }
            }
            CompileFailure::Other(failure) => failure,
        }
    }
}

impl From<BuildFailure> for CompileFailure {
    fn from(failure: BuildFailure) -> Self {
        Self::Other(failure)
    }
}

impl From<anyhow::Error> for CompileFailure {
    fn from(error: anyhow::Error) -> Self {
        Self::Other(error.into())
    }
}
