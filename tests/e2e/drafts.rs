//! `judge shape`, and the shapes that it drafts.
