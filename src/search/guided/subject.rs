//! What the strategies know before any run: the input's fields and the programs' constants.

use super::constants::Constants;
use crate::spec::generate::{Class, Outline};
use crate::spec::model::FieldId;
use crate::spec::{Format, Int};

pub struct Subject<'a> {
    pub format: &'a Format,
    pub outlines: Vec<Outline>,
    pub constants: Constants,
    /// The most items that any one list, repeat, graph or grid can have.
    pub longest: Int,
}

impl<'a> Subject<'a> {
    pub fn new(format: &'a Format, constants: Constants) -> Self {
        let outlines = Vec::from_iter(format.ids().map(|id| format.outline(id)));
        let longest = outlines.iter().map(|outline| outline.most_items).max();
        Self {
            format,
            outlines,
            constants,
            longest: longest.unwrap_or(1).max(1),
        }
    }

    pub fn fields(&self, is_wanted: impl Fn(&Outline) -> bool) -> Vec<FieldId> {
        let wanted = self.outlines.iter().filter(|outline| is_wanted(outline));
        wanted.map(|outline| outline.field).collect()
    }

    /// Whether the field is a tree or a graph, or the first of two columns of places on one axis.
    pub fn may_be_network(&self, field: FieldId) -> bool {
        match &self.outlines[field.0..] {
            [own, ..] if matches!(own.class, Class::Parents | Class::Edges { .. }) => true,
            [own, next, ..] => {
                [own, next].iter().all(|it| it.class == Class::Number)
                    && !own.path.is_empty()
                    && own.bounded_by.is_some()
                    && (&own.path, own.bounded_by) == (&next.path, next.bounded_by)
            }
            _ => false,
        }
    }
}
