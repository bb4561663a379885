//! Makes one file of a program.
