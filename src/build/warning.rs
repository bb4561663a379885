//! The compiler's warnings that predict a wrong verdict.

#[derive(Clone, Debug)]
pub struct Warning(pub String);
