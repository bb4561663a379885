//! What was chosen at one node of a shape.

use std::ops::Range;

/// All that was chosen at one node. It has a row for each time the node was reached.
#[derive(Clone, Default)]
pub struct Column {
    /// A number has one value a row; a block has none.
    pub values: Vec<i64>,
    /// Where each row ends: for a list, in `values`; for a block, in the rows of its body.
    pub ends: Vec<u32>,
    /// For each row, the height of its grid or the vertices of its graph.
    pub heights: Vec<u32>,
}

impl Column {
    pub fn row(&self, row: usize) -> Option<Range<usize>> {
        let end = *self.ends.get(row)?;
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        Some(start as usize..end as usize)
    }

    pub fn last_row(&self) -> &[i64] {
        self.row(self.ends.len().saturating_sub(1)).map_or(&[], |row| &self.values[row])
    }

    /// The limits on size and steps keep the total far below 2^32.
    pub fn end_row(&mut self, len: usize) {
        let start = self.ends.last().copied().unwrap_or(0);
        self.ends.push(start + len as u32);
    }

    pub fn push_row(&mut self, values: Vec<i64>) {
        self.end_row(values.len());
        if self.values.is_empty() {
            self.values = values;
        } else {
            self.values.extend(values);
        }
    }

    /// Forgets every row from `rows` on.
    pub fn truncate(&mut self, rows: usize, is_list: bool) {
        self.ends.truncate(rows);
        self.heights.truncate(rows);
        let list_values = self.ends.last().map_or(0, |end| *end as usize);
        self.values.truncate(if is_list { list_values } else { rows });
    }
}
