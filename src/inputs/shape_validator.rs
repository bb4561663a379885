//! The input validator that a problem's shapes give its package.

use anyhow::Result;

use super::Shapes;
use crate::problem::GroupId;
use crate::shape::validator::{self, PythonGroup, PythonShape};

/// It accepts what [`Shapes`] does, if that is spaced as the judge would write it.
pub struct ShapeValidator {
    whole: Option<PythonShape>,
    group_ids: Vec<GroupId>,
    /// In the order of `group_ids`.
    groups: Vec<PythonGroup>,
    needs_a_group: bool,
}

impl ShapeValidator {
    /// `None` without a shape. It is an error if a shape has a part that it could not check exactly.
    pub fn of(shapes: &Shapes) -> Result<Option<Self>> {
        let in_python = |group| {
            let text = shapes.text(group);
            PythonShape::of(shapes.shape(group), &text.text)
                .map_err(|error| text.error_at(error.line, error.column, &error.message))
        };
        let whole = shapes.describes(None).then(|| in_python(None)).transpose()?;
        let group_ids: Vec<_> = shapes.narrowed_groups().collect();
        let mut groups = Vec::new();
        for &id in &group_ids {
            groups.push(PythonGroup {
                // A package splits its arguments at spaces, which a name may have.
                argument: format!("shape_group={}", groups.len() + 1),
                name: shapes.problem().group(id).name.clone(),
                shape: in_python(Some(id))?,
                is_narrowing: !shapes.has_own_input(Some(id)),
            });
        }
        let needs_a_group = !shapes.alternatives().is_empty();
        Ok((whole.is_some() || !groups.is_empty()).then_some(Self {
            whole,
            group_ids,
            groups,
            needs_a_group,
        }))
    }

    /// The files of its folder, by name. It starts at `main.py`.
    pub fn files(&self) -> Vec<(String, Vec<u8>)> {
        validator::files(self.whole.as_ref(), &self.groups, self.needs_a_group)
    }

    /// What it must be given for a case in `groups`. It passes over any other argument.
    pub fn arguments(&self, groups: &[GroupId]) -> Vec<String> {
        let own = self.group_ids.iter().zip(&self.groups).filter(|(id, _)| groups.contains(id));
        own.map(|(_, group)| group.argument.clone()).collect()
    }
}
