//! Making one file of a program.
