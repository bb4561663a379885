//! Graders and multi-pass problems.
