//! The words for the values that the layers below report. Nothing below reads them back.

mod build;
mod crash;
mod problem;

pub trait Worded {
    fn words(&self) -> String;
}

impl Worded for String {
    fn words(&self) -> String {
        self.clone()
    }
}
