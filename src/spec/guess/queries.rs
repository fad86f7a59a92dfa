//! Recognising a block of lines as queries of several kinds.

use super::layout::{MAX_KINDS, Shape, Slot};
use super::relative_bounds::signature;
use super::sample::{Token, constant, few, integers};
use super::structure::{Piece, Recogniser, Step, column};
use super::table::{Runs, Scope};
use super::words::vocabulary;

/// Keeps the slots of one kind of query apart from those of the next.
const SLOTS_A_KIND: usize = 64;

impl<'a> Recogniser<'a, '_> {
    /// For each first token of a block, the rounds that have it.
    fn kinds(&self, start: Slot) -> Option<Vec<(Token<'a>, Vec<usize>)>> {
        let lines = &self.taken[start.node];
        let keys = few(lines.iter().map(|line| line[0]), MAX_KINDS)?;
        let rounds = |key: Token| {
            (0..lines.len())
                .filter(|round| lines[*round][0] == key)
                .collect()
        };
        Some(keys.into_iter().map(|key| (key, rounds(key))).collect())
    }

    /// Whether lines of one width are queries of several kinds, as `1 i x` and `2 l r` are.
    pub fn has_kinds(&mut self, start: Slot, scope: Scope) -> bool {
        let lines = &self.taken[start.node];
        let Some(kinds) = self.kinds(start).filter(|kinds| kinds.len() > 1) else {
            return false;
        };
        let Some(keys) = integers(&column(lines, 0)) else {
            return vocabulary(&column(lines, 0)).is_some();
        };
        if keys.iter().any(|key| !(0..=6).contains(key)) {
            return false;
        }
        let [is_index, _] = signature(&self.table, start, scope, &Runs::single(keys), None);
        if is_index.is_some() || kinds.iter().any(|(_, rounds)| rounds.len() < 10) {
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

    pub fn either(&mut self, start: Slot, scope: Scope) -> Option<Step<'a>> {
        let mut branches = Vec::new();
        for (index, (key, rounds)) in self.kinds(start)?.into_iter().enumerate() {
            let lines: Vec<_> = rounds
                .iter()
                .map(|round| &self.taken[start.node][*round][1..])
                .collect();
            let width = Some(lines[0].len()).filter(|width| *width < SLOTS_A_KIND)?;
            let first = Slot {
                position: index * SLOTS_A_KIND + 1,
                ..start
            };
            let kind = self.table.open(scope, rounds, None);
            let mut branch = self.line(first, Shape::Tuple(width), &lines, kind)?;
            if let Step::Line(_, pieces) = &mut branch {
                pieces.insert(0, (first, Piece::Literal(key)));
            }
            branches.push(branch);
        }
        Some(Step::Either(branches))
    }
}
