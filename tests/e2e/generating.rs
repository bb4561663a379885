//! `judge gen`.
