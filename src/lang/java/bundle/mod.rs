//! Makes one file of a Java program.

mod join;
mod unit;

pub use join::bundle;
