//! Recognising a block of lines as queries of several kinds.

use super::recognise::{Recogniser, column};
use super::relative_bounds::signature;
use super::table::{Runs, Scope};
use super::{Element, Piece};
use crate::spec::guess::layout::{MAX_KINDS, Shape, Slot};
use crate::spec::guess::sample::{Token, constant, distinct_up_to, integers};
use crate::spec::guess::words::vocabulary;

/// Each kind of query gets this many slot positions of its own, so that its integers have their own
/// columns.
const SLOTS_PER_KIND: usize = 64;

impl<'a> Recogniser<'a, '_> {
    /// For each first token of a block, the rounds that have it.
    fn kinds(&self, start: Slot) -> Option<Vec<(Token<'a>, Vec<usize>)>> {
        let lines = &self.node_lines[start.node];
        let keys = distinct_up_to(lines.iter().map(|line| line[0]), MAX_KINDS)?;
        let rounds = |key: Token| {
            (0..lines.len())
                .filter(|round| lines[*round][0] == key)
                .collect()
        };
        Some(keys.into_iter().map(|key| (key, rounds(key))).collect())
    }

    /// Whether lines of one width are queries of several kinds, as `1 i x` and `2 l r` are. They are if
    /// the first token is a keyword, or a small number that changes how the others are bounded.
    pub fn has_kinds(&mut self, start: Slot, scope: Scope) -> bool {
        let lines = &self.node_lines[start.node];
        let Some(kinds) = self.kinds(start).filter(|kinds| kinds.len() > 1) else {
            return false;
        };
        let Some(keys) = integers(&column(lines, 0)) else {
            return vocabulary(&column(lines, 0)).is_some();
        };
        if keys.iter().any(|key| !(0..=6).contains(key)) {
            return false;
        }
        let (index_of, _) = signature(&self.table, start, scope, &Runs::single(keys), None);
        if index_of.is_some() || kinds.iter().any(|(_, rounds)| rounds.len() < 10) {
            return false;
        }
        let signatures = kinds.into_iter().map(|(_, rounds)| {
            let lines: Vec<_> = rounds.iter().map(|round| lines[*round]).collect();
            let kind = self.table.open(scope, rounds, None);
            let columns: Vec<_> = (1..lines[0].len())
                .map(|position| integers(&column(&lines, position)).map(Runs::single))
                .collect();
            let of = |index: usize| {
                let before = index
                    .checked_sub(1)
                    .and_then(|before| columns[before].as_ref());
                Some(signature(
                    &self.table,
                    start,
                    kind,
                    columns[index].as_ref()?,
                    before,
                ))
            };
            (0..columns.len()).map(of).collect::<Vec<_>>()
        });
        constant(signatures).is_none()
    }

    pub fn either(&mut self, start: Slot, scope: Scope) -> Option<Element<'a>> {
        let mut branches = Vec::new();
        for (index, (key, rounds)) in self.kinds(start)?.into_iter().enumerate() {
            let lines: Vec<_> = rounds
                .iter()
                .map(|round| &self.node_lines[start.node][*round][1..])
                .collect();
            let width = Some(lines[0].len()).filter(|width| *width < SLOTS_PER_KIND)?;
            let first = Slot {
                position: index * SLOTS_PER_KIND + 1,
                ..start
            };
            let kind = self.table.open(scope, rounds, None);
            let mut branch = self.line(first, Shape::Tuple(width), &lines, kind)?;
            if let Element::Line(_, pieces) = &mut branch {
                pieces.insert(0, (first, Piece::Literal(key)));
            }
            branches.push(branch);
        }
        Some(Element::Either(branches))
    }
}
