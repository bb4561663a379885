//! The parts of a shape that choices are made for, and what each depends on.

/// An index into `ParsedShape::nodes`. A node comes after all those it depends on.
pub type NodeId = usize;

/// An item, a count or a repeat: anything that choices or a name can be attached to.
pub struct Node {
    /// The line of the innermost repeat around it.
    pub repeat_line: Option<usize>,
    /// The numbers its bounds and counts are computed from, directly or not.
    pub depends_on: Vec<NodeId>,
    /// The part of `depends_on` that comes from its bounds.
    pub bounded_by: Vec<NodeId>,
    /// Whether it is a count, or a count depends on it.
    pub sets_size: bool,
    /// Whether it holds many values each time it is reached.
    pub is_list: bool,
}
