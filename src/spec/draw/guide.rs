//! Letting a search, or an earlier field, suggest the values that are drawn. Each type fits a suggestion to its own rules.

use std::collections::VecDeque;

use super::Drawer;
use crate::spec::model::Role;
use crate::spec::rng::Rng;
use crate::spec::value::{FieldId, Int, Span};

pub trait Guide {
    /// The atoms of a field's next value, however many and whatever they are. Nothing leaves it to chance.
    fn atoms(&mut self, request: &Request, rng: &mut Rng) -> Option<Vec<Int>>;
}

/// What a field's next value has to be like.
#[derive(Debug, Clone, Copy)]
pub struct Request {
    pub field: FieldId,
    /// How many values the field has had.
    pub occurrence: usize,
    /// Of the number, the items or the weights.
    pub span: Span,
    /// How many items, cells or edges it may have.
    pub lengths: Span,
    /// Of a graph or a tree.
    pub vertices: usize,
    /// The innermost repeat's round, from 0, and its number of rounds.
    pub round: usize,
    pub rounds: usize,
    /// The rounds of all the repeats around it, multiplied.
    pub copies: Int,
}

impl Drawer<'_> {
    pub fn is_guided(&self, field: FieldId) -> bool {
        (self.guide.is_some() || self.planned.contains_key(&field)) && !self.is_retry
    }

    /// Suggests `atoms` for the next value of `field` that has no plan yet.
    pub(super) fn plan(&mut self, field: FieldId, atoms: Vec<Int>) {
        self.planned.entry(field).or_default().push_back(atoms);
    }

    /// The guide's atoms for a value of one of these lengths, as it gives them.
    pub fn ask(
        &mut self,
        field: FieldId,
        span: Span,
        lengths: Span,
        vertices: usize,
    ) -> Option<Vec<Int>> {
        if !self.is_guided(field)
            || span.is_empty()
            || lengths.is_empty()
            || lengths.low > self.room
        {
            return None;
        }
        if let Some(atoms) = self.planned.get_mut(&field).and_then(VecDeque::pop_front) {
            return Some(atoms);
        }
        // While a repeat is under way, its value is the number of its current round.
        let done = |repeat: FieldId| {
            self.scope
                .value(repeat)
                .and_then(|it| it.atom())
                .unwrap_or(1)
                - 1
        };
        let rounds = self
            .rounds_left
            .iter()
            .map(|(repeat, left)| (done(*repeat), done(*repeat) + left));
        let (round, all) = rounds.clone().next_back().unwrap_or((0, 1));
        let request = Request {
            field,
            occurrence: self.scope.values_so_far(field),
            span,
            lengths,
            vertices,
            round: round as usize,
            rounds: all as usize,
            copies: rounds.map(|(_, all)| all).fold(1, Int::saturating_mul),
        };
        self.guide.as_mut()?.atoms(&request, self.rng)
    }

    /// The guide's number. It is asked for one in `span`, and may give another.
    pub fn guided_number(&mut self, id: FieldId, span: Span) -> Option<Int> {
        self.ask(id, span, Span::new(1, 1), 0)?.first().copied()
    }

    /// The guide's size, which is in `span` and leaves room for the rest of the input.
    pub fn guided_size(&mut self, id: FieldId, role: Role, span: Span) -> Option<Int> {
        let span = self.is_guided(id).then(|| self.roomy(id, role, span))?;
        Some(span.nearest(self.guided_number(id, span)?))
    }

    /// The guide's items, moved into `span`, and cut or repeated to one of `lengths`.
    pub fn guided_items(&mut self, id: FieldId, span: Span, lengths: Span) -> Option<Vec<Int>> {
        let atoms = self.ask(id, span, lengths, 0)?;
        let len = lengths.nearest(atoms.len() as Int) as usize;
        let items: Vec<_> = atoms
            .iter()
            .map(|atom| span.nearest(*atom))
            .cycle()
            .take(len)
            .collect();
        (items.len() == len && self.claim(id, len as Int).is_ok()).then_some(items)
    }
}
