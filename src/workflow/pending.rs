use crate::shape::*;
impl Shape {
    pub fn read(&self, _: &[u8]) -> Result<Sample, ()> {
        Err(())
    }
    pub fn largest_ways(&self) -> u64 {
        14
    }
    pub fn at_size(&self, s: u64, w: u64, _: u64) -> Result<Sample, ShapeError> {
        self.largest(s, w)
    }
}
impl Sample {
    pub fn size(&self) -> u64 {
        1
    }
    pub fn size_name(&self) -> Option<&str> {
        None
    }
}
pub struct Draft {
    pub text: String,
    pub grown_text: String,
}
pub fn of_cases<'a>(
    _: impl Iterator<Item = &'a crate::data::Data>,
    _: crate::encoding::Cleaning,
) -> anyhow::Result<Option<Draft>> {
    Ok(None)
}
