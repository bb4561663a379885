//! Maps positions between a sequence and a copy with a part cut out.

/// A run of positions left out of a sequence.
#[derive(Clone, Copy)]
pub struct Gap {
    pub start: usize,
    pub len: usize,
}

impl Gap {
    pub fn old_position(self, new: usize) -> usize {
        if new < self.start { new } else { new + self.len }
    }

    pub fn new_position(self, old: usize) -> Option<usize> {
        match old.checked_sub(self.start) {
            None => Some(old),
            Some(offset) => (offset >= self.len).then(|| old - self.len),
        }
    }
}
