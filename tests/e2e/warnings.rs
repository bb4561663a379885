//! Warnings that predict a wrong verdict.
