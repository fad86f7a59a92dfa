//! Going through a finished input in the order that its values occur.

use crate::spec::model::Item;
use crate::spec::value::{FieldId, Instance, Value};

/// Hands out each field's values one after another.
#[derive(Clone)]
pub struct Cursor<'a> {
    instance: &'a Instance,
    taken: Vec<usize>,
}

/// What [`Cursor::walk`] comes to next.
pub enum Step<'a> {
    Field(FieldId, &'a Value),
    BeginRepeat(FieldId),
    /// With the round's number, from one.
    BeginRound(FieldId, usize),
    EndRound(FieldId),
    EndRepeat(FieldId),
}

impl<'a> Cursor<'a> {
    pub fn new(instance: &'a Instance) -> Self {
        Self {
            instance,
            taken: vec![0; instance.columns.len()],
        }
    }

    pub fn next(&mut self, field: FieldId) -> &'a Value {
        self.taken[field.0] += 1;
        &self.instance.columns[field.0][self.taken[field.0] - 1]
    }

    /// The rounds of a repeat, or the branch that an `either` chose.
    pub fn next_count(&mut self, field: FieldId) -> usize {
        self.next(field).atom().expect("a block's value is a count") as usize
    }

    /// Moves past one round of `items`, calling `visit` for each step.
    pub fn walk(&mut self, items: &[Item], visit: &mut impl FnMut(Step<'a>)) {
        for item in items {
            match item {
                Item::Line(fields) => fields
                    .iter()
                    .for_each(|id| visit(Step::Field(*id, self.next(*id)))),
                Item::Either(id, branches) => {
                    let branch = self.next_count(*id);
                    self.walk(&branches[branch], visit);
                }
                Item::Repeat(id, body) => {
                    visit(Step::BeginRepeat(*id));
                    for round in 1..=self.next_count(*id) {
                        visit(Step::BeginRound(*id, round));
                        self.walk(body, visit);
                        visit(Step::EndRound(*id));
                    }
                    visit(Step::EndRepeat(*id));
                }
            }
        }
    }

    /// How many values of `field` have been handed out.
    pub fn taken(&self, field: FieldId) -> usize {
        self.taken[field.0]
    }
}
