//! Finds the cheapest description of the values that an outline has read.
//!
//! A property is kept when the bits that it saves, which measure how unlikely it is to hold by
//! accident, exceed its price. Prices are low where a hunt loses little by a needless property.

mod blocks;
mod fitter;
mod graphs;
mod integers;
mod lines;
mod lists;
mod queries;
mod words;

pub use fitter::Fitter;
