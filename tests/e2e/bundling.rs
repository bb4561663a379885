//! `judge bundle`.
