//! Fields that have the same name in several branches of an `either`.
//!
//! After the `either`, such a name stands for all of them: `sum(len(s))` adds up the `s` of every
//! branch. A name resolves to one field, so the expression is parsed once more for each other branch.

use super::{Parser, Result};
use crate::spec::expr::Expr;
use crate::spec::value::FieldId;

impl Parser<'_> {
    /// The `either` that has `first` and `second` in different branches, if there is one.
    pub(super) fn either_between(&self, first: FieldId, second: FieldId) -> Option<FieldId> {
        let mut blocks = self.format[first]
            .path
            .iter()
            .zip(&self.format[second].path);
        let (first, second) = blocks.find(|(first, second)| first != second)?;
        (first.owner == second.owner).then_some(first.owner)
    }

    /// The fields with the name of `id` in the other branches of an `either` that has ended.
    fn namesakes(&self, id: FieldId) -> Vec<FieldId> {
        let has_ended = |either| self.path.iter().all(|block| block.owner != either);
        let is_namesake = |other: &FieldId| {
            self.format[*other].name == self.format[id].name
                && self.either_between(id, *other).is_some_and(has_ended)
        };
        self.named_fields().filter(is_namesake).collect()
    }

    /// Runs `parse` from the token `start` for each other branch that has a namesake of a field in `parsed`.
    /// A branch in which it fails is skipped: it lacks one of the names, or gives it another type.
    pub(super) fn in_other_branches<T>(
        &mut self,
        start: usize,
        parsed: &Expr,
        parse: impl Fn(&mut Self) -> Result<T>,
    ) -> Vec<T> {
        if self.beside.is_some() {
            return Vec::new();
        }
        let mut namesakes = parsed.fields().into_iter().map(|id| self.namesakes(id));
        let namesakes = namesakes.find(|all| !all.is_empty()).unwrap_or_default();
        let (end, locals, loops) = (self.tokens.index(), self.locals.len(), self.loops);
        let mut results = Vec::new();
        for namesake in namesakes {
            self.beside = Some(namesake);
            // A branch may use the name twice, in blocks of its own. Only the last counts.
            if self.find(&self.format[namesake].name) == Some(namesake) {
                self.tokens.seek(start);
                results.extend(parse(self).ok());
                self.locals.truncate(locals);
                self.loops = loops;
            }
        }
        self.beside = None;
        self.tokens.seek(end);
        results
    }
}
