//! Makes one file of a C or C++ program.

mod inline;
mod lines;
#[cfg(test)]
mod tests;

pub use inline::bundle;
