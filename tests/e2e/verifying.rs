//! `judge verify`.
