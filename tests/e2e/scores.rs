//! Scored problems.
