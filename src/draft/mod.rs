//! Infers a shape from a problem's cases.
