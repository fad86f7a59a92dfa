//! Going through an input in order, applying cuts and fitting every value to its new bounds.

use crate::spec::cutter::{Cut, Cutter};
use crate::spec::model::{Format, Item};
use crate::spec::repair::repair;
use crate::spec::rng::Rng;
use crate::spec::types;
use crate::spec::value::{FieldId, Instance, Int, Value};

impl Format {
    /// The input without the parts that `cuts` name.
    pub fn cut(&self, instance: &Instance, cuts: &[Cut]) -> Option<Instance> {
        let mut cutter = Cutter::new(self, instance, cuts);
        cutter.items(&self.body)?;
        Some(cutter.scope.finish())
    }
}

impl Cutter<'_> {
    fn items(&mut self, items: &[Item]) -> Option<()> {
        items.iter().try_for_each(|item| match item {
            Item::Line(fields) => fields.iter().try_for_each(|id| self.field(*id)),
            Item::Repeat(id, body) => self.repeat(*id, body),
            Item::Either(id, branches) => {
                let branch = self.cursor.next_count(*id);
                self.scope.push(*id, Value::Atom(branch as Int));
                self.items(&branches[branch])
            }
        })
    }

    fn repeat(&mut self, id: FieldId, body: &[Item]) -> Option<()> {
        let old = self.cursor.next_count(id);
        let (new, band) = self.resize(id, &self.scope.format.repeat(id).rounds, old)?;
        self.scope.begin_repeat(id);
        let mut done = 0;
        for round in 0..old {
            if band.holds(round) {
                self.cursor.walk(body, &mut |_| {});
                continue;
            }
            // Rounds beyond the old number are copies of the last.
            let copies = if round + 1 == old {
                new.saturating_sub(old)
            } else {
                0
            };
            for left in (0..=copies).rev() {
                let start = (left > 0).then(|| self.cursor.clone());
                done += 1;
                self.scope.set_round(id, done);
                self.items(body)?;
                self.scope.end_round(id);
                if let Some(start) = start {
                    self.cursor = start;
                }
            }
        }
        (done == new).then_some(())
    }

    fn field(&mut self, id: FieldId) -> Option<()> {
        let (field, old) = (&self.scope.format[id], self.cursor.next(id));
        let new = types::of(&field.kind).cut(self, id, old)?;
        self.scope.push(id, new);
        if !field.checks.is_empty() {
            repair(&mut self.scope, id, &mut Rng::new(0, 0));
        }
        Some(())
    }
}
