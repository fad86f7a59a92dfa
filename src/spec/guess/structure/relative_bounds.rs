//! Which earlier integers bound a later one, as `n` does in `1 <= l <= n`, and whether chance explains
//! that.

use super::table::{Runs, Scope, Table, Usage, owners};
use crate::spec::Int;
use crate::spec::guess::Bounds;
use crate::spec::guess::layout::Slot;
use crate::spec::guess::sample::constant;
use crate::spec::model::Span;

/// A bound that is an earlier integer plus an offset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RelativeBound {
    pub to: Slot,
    pub offset: Int,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Low,
    High,
}

/// All the values of one integer, or of the items of one list, in the rounds of `scope`.
pub struct Observed<'a> {
    pub table: &'a Table,
    pub scope: Scope,
    pub values: &'a [Int],
    rounds: Vec<usize>,
    sorted: Vec<Int>,
}

impl<'a> Observed<'a> {
    pub fn new(table: &'a Table, scope: Scope, runs: &'a Runs<Int>) -> Self {
        let mut sorted = runs.items.clone();
        sorted.sort_unstable();
        Self {
            table,
            scope,
            values: &runs.items,
            rounds: owners(&runs.lengths),
            sorted,
        }
    }

    pub fn span(&self) -> Span {
        Span::new(self.sorted[0], self.sorted[self.sorted.len() - 1])
    }

    /// Each value, paired with the value that `slot` has in the same round.
    pub fn paired_with(&self, slot: Slot) -> impl Iterator<Item = (Int, Int)> {
        let other = self
            .rounds
            .iter()
            .map(move |round| self.table.value(slot, self.scope, *round));
        self.values.iter().copied().zip(other)
    }

    /// The tightest of `to - 1`, `to` and `to + 1` that bounds every value at this end, if one does.
    pub fn relative_bound(&self, to: Slot, end: End) -> Option<RelativeBound> {
        let sign = if end == End::High { 1 } else { -1 };
        let mut most = -1;
        for (value, other) in self.paired_with(to) {
            most = Some(most.max(sign * (value - other))).filter(|most| *most <= 1)?;
        }
        Some(RelativeBound {
            to,
            offset: sign * most,
        })
    }

    /// The surprisal of the bound: how unlikely the values would be to keep to it if they were shuffled
    /// between rounds.
    pub fn surprisal(&self, relative: RelativeBound, end: End) -> f64 {
        let keeping = |bound: Int| match end {
            End::High => self.sorted.partition_point(|value| *value <= bound),
            End::Low => self.sorted.len() - self.sorted.partition_point(|value| *value < bound),
        };
        let step = self.values.len().div_ceil(4096);
        let each = self
            .paired_with(relative.to)
            .step_by(step)
            .map(|(_, other)| keeping(other + relative.offset) as f64 / self.sorted.len() as f64);
        each.map(|chance| -chance.ln()).sum::<f64>() * step as f64
    }

    /// Up to two bounds with a surprisal of at least `needed`, the strongest first. One that a stronger
    /// one implies is left out.
    pub fn relative_bounds(&self, slots: &[Slot], end: End, needed: f64) -> Vec<RelativeBound> {
        let found = slots
            .iter()
            .filter_map(|slot| self.relative_bound(*slot, end));
        let mut found: Vec<_> = found
            .map(|relative| (self.surprisal(relative, end), relative))
            .filter(|(surprisal, _)| *surprisal >= needed)
            .collect();
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        let bound = |relative: RelativeBound| {
            self.paired_with(relative.to)
                .map(move |(_, other)| other + relative.offset)
        };
        let implies = |a: RelativeBound, b: RelativeBound| {
            bound(a)
                .zip(bound(b))
                .all(|(a, b)| if end == End::High { a <= b } else { a >= b })
        };
        let mut kept: Vec<RelativeBound> = Vec::new();
        for (_, relative) in found {
            if kept.len() < 2 && !kept.iter().any(|stronger| implies(*stronger, relative)) {
                kept.push(relative);
            }
        }
        kept
    }

    /// An upper bound by a count that is the same in every sample, if the values come close to it.
    /// Surprisal cannot find this one, since shuffling changes nothing.
    pub fn fixed_ceiling(&self, slots: &[Slot]) -> Option<RelativeBound> {
        let span = self.span();
        let ceilings = slots.iter().filter_map(|slot| {
            let column = &self.table.columns[slot];
            let count = constant(column.values.iter().copied()).filter(|count| *count > 1)?;
            let reached = (count - span.high - Int::from(span.low == 0)) * self.values.len() as Int
                <= 3 * count;
            let fits = column.usage.counts()
                && column.usage != Usage::Tests
                && span.low >= -1
                && span.low < span.high
                && reached;
            self.relative_bound(*slot, End::High)
                .filter(|relative| fits && relative.offset <= 0)
        });
        ceilings.min_by_key(|relative| {
            (
                self.table.repeats(relative.to, self.scope),
                self.table.value(relative.to, self.scope, 0),
            )
        })
    }

    /// Whether there are so few indices below `to` that any given one may be missing by chance.
    pub fn could_miss(&self, to: Slot) -> bool {
        self.paired_with(to)
            .map(|(_, count)| 1.0 / count.max(1) as f64)
            .sum::<f64>()
            < 3.0
    }
}

/// How one column of a kind of query is bounded, for telling kinds apart: the integer that `values` are
/// indices below, and whether they are never less than the column `before` them, as in `l r`.
pub fn signature(
    table: &Table,
    place: Slot,
    scope: Scope,
    values: &Runs<Int>,
    before: Option<&Runs<Int>>,
) -> (Option<Slot>, bool) {
    let (observed, slots) = (
        Observed::new(table, scope, values),
        table.visible(place, scope),
    );
    let ceiling = observed
        .relative_bounds(&slots, End::High, Bounds::Seen.min_surprisal())
        .first()
        .copied()
        .or_else(|| observed.fixed_ceiling(&slots));
    let follows = before.is_some_and(|before| {
        before
            .items
            .iter()
            .zip(&values.items)
            .all(|(before, value)| before <= value)
    });
    (ceiling.map(|relative| relative.to), follows)
}
