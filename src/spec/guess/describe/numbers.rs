//! Choosing the bounds of integers: the constants and the earlier integers that they never pass.

use std::collections::{BTreeMap, BTreeSet};

use crate::spec::Int;
use crate::spec::guess::Bounds;
use crate::spec::guess::layout::Slot;
use crate::spec::guess::sample::{FEW, constant};
use crate::spec::guess::structure::relative_bounds::{End, Observed, RelativeBound};
use crate::spec::guess::structure::table::{Runs, Scope, Table, Usage};
use crate::spec::model::Span;

/// Writes `int(low, high)` for one field after another.
pub struct Ranges<'a> {
    pub table: &'a Table,
    pub bounds: Bounds,
    pub names: BTreeMap<Slot, String>,
    /// The least value that each integer's type allows.
    floors: BTreeMap<Slot, Int>,
    /// The sizes whose indices have been seen to start at zero.
    zero_based: BTreeSet<Slot>,
}

/// The text of an `int(…)` type, and what was learnt while writing it.
pub struct Range {
    pub text: String,
    /// The range of the values that were seen, if a person should check the bounds.
    pub seen: Option<Span>,
    /// The size that it is an index into, if it looks like one.
    pub index_of: Option<Slot>,
}

impl<'a> Ranges<'a> {
    pub fn new(table: &'a Table, bounds: Bounds) -> Self {
        Self {
            table,
            bounds,
            names: BTreeMap::new(),
            floors: BTreeMap::new(),
            zero_based: BTreeSet::new(),
        }
    }

    /// The type of the integer at `slot`. It is fixed to the integer `equal_to`, if given. If `frozen`,
    /// it gets just the range that was seen.
    pub fn scalar(&mut self, slot: Slot, equal_to: Option<Slot>, frozen: bool) -> Range {
        let column = &self.table.columns[&slot];
        let runs = Runs::single(column.values.clone());
        let observed = Observed::new(self.table, column.scope, &runs);
        let slots = self.table.visible(slot, column.scope);
        let seen = observed.span();
        if frozen {
            self.floors.insert(slot, seen.low);
            return Range {
                text: format!("int({}, {})", seen.low, seen.high),
                seen: None,
                index_of: None,
            };
        }
        let follows = |to: &Slot| {
            let offset = constant(
                observed
                    .paired_with(*to)
                    .map(|(value, other)| value - other),
            )?;
            let is_sure =
                seen.low < seen.high && (self.bounds == Bounds::Seen || runs.items.len() > 3);
            is_sure.then_some(RelativeBound { to: *to, offset })
        };
        if let Some(relative) = equal_to
            .map(|to| RelativeBound { to, offset: 0 })
            .or_else(|| slots.iter().find_map(follows))
        {
            self.floors
                .insert(slot, self.floors[&relative.to] + relative.offset);
            return Range {
                text: format!("int({0}, {0})", self.spell(relative)),
                seen: None,
                index_of: None,
            };
        }
        let (mut lows, mut highs) = self.relative_bounds(&observed, &slots);
        match self.bounds {
            // Keep `m >= n - 1`, which a connected graph needs. Any other lower bound is only a habit of
            // the generator.
            Bounds::Seen if column.usage == Usage::Edges => {
                lows.retain(|relative| relative.offset == -1)
            }
            Bounds::Seen => self.add_usual_bounds(slot, &observed, &slots, &mut lows, &mut highs),
            Bounds::Guessed if runs.items.len() <= FEW && column.usage == Usage::Plain => {
                highs.extend(
                    self.likely_index(slot, &observed, &slots)
                        .filter(|_| highs.is_empty()),
                );
            }
            Bounds::Guessed => {}
        }
        let (range, floor) = self.range(&observed, &lows, &highs, column.usage.counts());
        self.floors.insert(slot, floor);
        range
    }

    /// The type of the items of a list, a grid or a graph's weights that starts at `place`.
    pub fn items(&mut self, place: Slot, scope: Scope, runs: &Runs<Int>) -> Range {
        let observed = Observed::new(self.table, scope, runs);
        let (lows, highs) = self.relative_bounds(&observed, &self.table.visible(place, scope));
        self.range(&observed, &lows, &highs, false).0
    }

    fn relative_bounds(
        &self,
        observed: &Observed,
        slots: &[Slot],
    ) -> (Vec<RelativeBound>, Vec<RelativeBound>) {
        let mut highs = observed.relative_bounds(slots, End::High, self.bounds.min_surprisal());
        if highs.is_empty()
            && (self.bounds == Bounds::Seen || observed.table.rounds(observed.scope) > FEW)
        {
            highs.extend(observed.fixed_ceiling(slots));
        }
        (
            observed.relative_bounds(slots, End::Low, self.bounds.min_surprisal()),
            highs,
        )
    }

    /// Adds `k <= n` beside a length, and `a <= b` in a pair, if they held in every sample. Statements
    /// promise these so often that no surprisal is asked of them.
    fn add_usual_bounds(
        &self,
        slot: Slot,
        observed: &Observed,
        slots: &[Slot],
        lows: &mut Vec<RelativeBound>,
        highs: &mut Vec<RelativeBound>,
    ) {
        let is_length = |slot| {
            matches!(
                self.table.usage(slot),
                Usage::Length | Usage::Vertices | Usage::Lines
            )
        };
        let is_parameter = |slot| {
            let column = &self.table.columns[&slot];
            column.usage == Usage::Plain
                && column.values.iter().all(|value| *value >= 0)
                && column.values.iter().any(|value| *value > 1)
        };
        let peers = || {
            slots
                .iter()
                .copied()
                .filter(|other| self.table.columns[other].scope == observed.scope)
        };
        // The first peer of the wanted kind that the values never pass at `end`.
        let first_bound = |is_wanted: &dyn Fn(Slot) -> bool, end: End| {
            let holds = |relative: RelativeBound| match end {
                End::High => relative.offset <= 0,
                End::Low => relative.offset >= 0,
            };
            let is_bound =
                |to: &Slot| is_wanted(*to) && observed.relative_bound(*to, end).is_some_and(holds);
            peers()
                .find(is_bound)
                .map(|to| RelativeBound { to, offset: 0 })
        };
        if highs.is_empty() && is_parameter(slot) {
            highs.extend(first_bound(&is_length, End::High));
        }
        if lows.is_empty() && is_parameter(slot) {
            let before =
                peers().filter(|other| slot.previous() == Some(*other) && is_parameter(*other));
            let relatives = before.filter_map(|other| observed.relative_bound(other, End::Low));
            lows.extend(relatives.filter(|relative| {
                relative.offset >= 0 && observed.surprisal(*relative, End::Low) > 0.0
            }));
        }
        if lows.is_empty() && is_length(slot) {
            lows.extend(first_bound(&is_parameter, End::Low));
        }
    }

    /// With a statement's few samples, numbers on later lines that never exceed a size are taken for
    /// indices.
    fn likely_index(
        &self,
        slot: Slot,
        observed: &Observed,
        slots: &[Slot],
    ) -> Option<RelativeBound> {
        let is_size = |other: &&Slot| {
            let column = &self.table.columns[*other];
            let sizes = matches!(column.usage, Usage::Length | Usage::Vertices)
                || (column.usage == Usage::Plain && column.alone && column.scope != Scope::WHOLE);
            sizes
                && other.node < slot.node
                && !self.table.columns[&slot].alone
                && observed.span().low >= 0
        };
        slots.iter().filter(is_size).find_map(|other| {
            observed
                .relative_bound(*other, End::High)
                .filter(|relative| relative.offset <= 0)
        })
    }

    fn spell(&self, relative: RelativeBound) -> String {
        let name = &self.names[&relative.to];
        match relative.offset {
            0 => name.clone(),
            ..0 => format!("{name} - {}", -relative.offset),
            _ => format!("{name} + {}", relative.offset),
        }
    }

    /// The type with these relative bounds and, where those are not enough, constant ones. Also returns
    /// the least value that it allows.
    fn range(
        &mut self,
        observed: &Observed,
        lows: &[RelativeBound],
        highs: &[RelativeBound],
        counts: bool,
    ) -> (Range, Int) {
        let seen = observed.span();
        let mut highs = highs.to_vec();
        let reaches = |relative: &RelativeBound| {
            let top = observed
                .paired_with(relative.to)
                .map(|(_, other)| other + relative.offset)
                .max()
                .unwrap_or(0);
            4 * seen.high >= 3 * top
                || (self.bounds == Bounds::Guessed && observed.values.len() <= FEW)
        };
        let index_of = highs
            .iter()
            .find(|relative| reaches(relative))
            .map(|relative| relative.to);
        let mut span = match self.bounds {
            Bounds::Seen => seen,
            Bounds::Guessed => widened(observed.values, seen, counts),
        };
        let could_miss =
            index_of.is_some_and(|to| self.table.usage(to).counts() && observed.could_miss(to));
        if counts || could_miss {
            span.low = span.low.min(1);
        }
        if let Some(to) =
            index_of.filter(|to| self.bounds == Bounds::Guessed && observed.could_miss(*to))
        {
            self.zero_based.extend((seen.low == 0).then_some(to));
            for relative in highs
                .iter_mut()
                .filter(|relative| relative.to == to && relative.offset < 0)
            {
                (span.low, relative.offset) = if self.zero_based.contains(&to) {
                    (span.low.min(0), -1)
                } else {
                    (span.low, 0)
                };
            }
        }
        let mut lower: Vec<_> = lows.iter().map(|relative| self.spell(*relative)).collect();
        let floor = lows
            .iter()
            .map(|relative| self.floors[&relative.to] + relative.offset)
            .max();
        // In `l r` with `r >= l`, the lowest `r` that was seen is not a bound of its own.
        let is_pair = index_of.is_some() && floor.is_some();
        if floor.is_none_or(|floor| floor < span.low && !is_pair) {
            lower.push(span.low.to_string());
        }
        let mut upper: Vec<_> = highs.iter().map(|relative| self.spell(*relative)).collect();
        upper.extend(index_of.is_none().then(|| spell(span.high)));
        let joined = |function: &str, terms: &[String]| match terms {
            [one] => one.clone(),
            _ => format!("{function}({})", terms.join(", ")),
        };
        let text = format!("int({}, {})", joined("max", &lower), joined("min", &upper));
        (
            Range {
                text,
                seen: Some(seen),
                index_of,
            },
            floor.filter(|_| is_pair).unwrap_or(span.low),
        )
    }
}

/// `1e9` for a long round number.
fn spell(number: Int) -> String {
    let digits = number.to_string();
    match digits.trim_end_matches('0') {
        head if digits.len() - head.len() >= 5 => format!("{head}e{}", digits.len() - head.len()),
        _ => digits,
    }
}

/// The bounds that a statement would probably give for these values: powers of ten, unless an end of
/// `seen` occurs so often that it must be the bound.
pub fn widened(values: &[Int], seen: Span, counts: bool) -> Span {
    let is_hit_often = |end: Int| {
        !counts
            && values.len() > 2 * FEW
            && values.iter().filter(|value| **value == end).count() >= 4
    };
    let round = |size: Int| {
        (1..)
            .map(|power| Int::pow(10, power))
            .find(|round| *round >= size)
            .expect("some power of ten is larger")
    };
    let high = if is_hit_often(seen.high) {
        seen.high
    } else {
        round(seen.high.max(-seen.low).max(if counts { 100 } else { 0 }))
    };
    let low = match seen.low {
        low if is_hit_often(low) => low,
        ..-1 => -round(seen.high.max(-seen.low)),
        low => low.min(1),
    };
    let signed = Span::new(i64::MIN.into(), seen.high.max(i64::MAX.into()));
    Span::new(low, high).within(signed)
}
