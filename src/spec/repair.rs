//! Changing a row or a grid so that it meets its requirements, where chance alone would not.

use super::expr::{Expr, Fold, Lookup, Op};
use super::model::{FieldId, Kind, Row, Span};
use super::rng::Rng;
use super::scope::Scope;
use super::value::{Atoms, Int, Value};

/// Farther than any sum of 64-bit values reaches, and still safe to subtract from.
const FAR: Int = 1 << 100;

/// A comparison of one figure of a field, such as its sum, with something that does not depend on it.
pub struct Demand<'e> {
    pub figure: &'e Expr,
    /// The values that the figure may take, or with `avoid` may not.
    pub wanted: Span,
    pub avoid: bool,
}

impl<'e> Demand<'e> {
    pub fn of(
        condition: &'e Expr,
        is_figure: impl Fn(&Expr) -> bool,
        lookup: &impl Lookup,
    ) -> Option<Self> {
        let Expr::Binary(op, left, right) = condition else {
            return None;
        };
        let is_left = is_figure(left);
        let (figure, other) = if is_left {
            (left, right)
        } else {
            (right, left)
        };
        let bound = other
            .eval(lookup)
            .filter(|_| is_figure(figure) && !is_figure(other))?
            .clamp(-FAR, FAR);
        let strict = Int::from(*op == Op::Less);
        let wanted = match op {
            Op::Equal | Op::Unequal => Span::new(bound, bound),
            Op::Less | Op::AtMost if is_left => Span::new(-FAR, bound - strict),
            Op::Less | Op::AtMost => Span::new(bound + strict, FAR),
            _ => return None,
        };
        Some(Self {
            figure,
            wanted,
            avoid: *op == Op::Unequal,
        })
    }
}

/// Mends the latest value of `id` as far as it can. The caller still checks the result.
pub fn repair(scope: &mut Scope<'_>, id: FieldId, rng: &mut Rng) {
    let field = &scope.format[id];
    let (Some(domain), Some(_)) = (field.kind.domain(), scope.value(id).and_then(Value::items))
    else {
        return;
    };
    let span = scope.span(domain);
    // Positions that one requirement has set, and that the next must leave alone.
    let mut pinned = Vec::new();
    for _ in 0..3 {
        if span.is_empty() || scope.broken_check(id).is_none() {
            return;
        }
        for check in &field.checks {
            let Some(demand) = Demand::of(&check.condition, |node| node.field() == Some(id), scope)
            else {
                continue;
            };
            let Some(now) = demand.figure.eval(scope) else {
                continue;
            };
            let target = match demand.avoid {
                true if now != demand.wanted.low => now,
                true if matches!(demand.figure, Expr::Item(..)) && now > span.low => now - 1,
                true => now + if now > 0 && rng.flip() { -1 } else { 1 },
                false => demand.wanted.nearest(now),
            };
            let position = match (demand.figure, scope.value(id)) {
                (Expr::Item(_, indices), Some(value)) => Expr::position(value, indices, scope),
                _ => None,
            };
            let Some(items) = scope.latest_mut(id).and_then(Value::items_mut) else {
                return;
            };
            let mut mender = Mender {
                items,
                span,
                pinned: &mut pinned,
                rng,
            };
            match (demand.figure, position) {
                (_, Some(position)) => mender.pin(position, target),
                (Expr::Count(_, values), _) => mender.recount(values, now, target),
                (Expr::Fold(Fold::Sum, _), _) => mender.shift_sum(target - now),
                (Expr::Fold(fold @ (Fold::Min | Fold::Max), _), _) if now != target => {
                    mender.move_extreme(*fold, target)
                }
                _ => {}
            }
            if let Kind::Row(Row { sorted: true, .. }) = field.kind {
                let mut sorted: Vec<_> = items.iter().collect();
                sorted.sort_unstable();
                *items = sorted.into_iter().collect();
            }
        }
    }
}

struct Mender<'a> {
    items: &'a mut Atoms,
    span: Span,
    pinned: &'a mut Vec<usize>,
    rng: &'a mut Rng,
}

impl Mender<'_> {
    fn pin(&mut self, position: usize, value: Int) {
        self.items.set(position, self.span.nearest(value));
        self.pinned.push(position);
    }

    /// The positions that may change, in a random order.
    fn loose(&mut self, is_wanted: impl Fn(Int) -> bool) -> Vec<usize> {
        let mut loose: Vec<_> = (0..self.items.len())
            .filter(|at| is_wanted(self.items.get(*at)) && !self.pinned.contains(at))
            .collect();
        self.rng.shuffle(&mut loose);
        loose
    }

    fn recount(&mut self, values: &[Int], now: Int, target: Int) {
        const FEW: Int = 8;
        let simplest = self.span.nearest(0);
        if target > now {
            let mut loose = self.loose(|item| !values.contains(&item));
            // A start or an exit belongs on a free cell, and the far ends make the longest routes.
            match self.rng.below(4) {
                0 if target <= FEW => loose.sort_unstable(),
                1 if target <= FEW => loose.sort_unstable_by(|a, b| b.cmp(a)),
                _ => {}
            }
            loose.sort_by_key(|at| self.items.get(*at) != simplest);
            for at in loose
                .into_iter()
                .take((target - now).try_into().unwrap_or(usize::MAX))
            {
                self.items.set(at, self.span.nearest(self.rng.pick(values)));
            }
        } else if target < now {
            let nearby =
                (0..=values.len() as Int).flat_map(|step| [simplest + step, simplest - step]);
            let Some(other) = nearby
                .into_iter()
                .find(|value| self.span.contains(*value) && !values.contains(value))
            else {
                return;
            };
            for at in self
                .loose(|item| values.contains(&item))
                .into_iter()
                .take((now - target).try_into().unwrap_or(usize::MAX))
            {
                self.items.set(at, other);
            }
        }
        if target <= FEW && self.items.count(values) as Int == target {
            self.pinned
                .extend((0..self.items.len()).filter(|at| values.contains(&self.items.get(*at))));
        }
    }

    /// Each item takes its part of `change` by the room that it has, and then what is left goes wherever it fits.
    fn shift_sum(&mut self, mut change: Int) {
        if change == 0 {
            return;
        }
        let loose = self.loose(|_| true);
        let end = if change > 0 {
            self.span.high
        } else {
            self.span.low
        };
        let room: Int = loose.iter().map(|at| end - self.items.get(*at)).sum();
        let whole = change;
        for is_last_pass in [false, true] {
            for at in &loose {
                let (item, own) = (self.items.get(*at), end - self.items.get(*at));
                let part = if is_last_pass {
                    change
                } else {
                    own.checked_mul(whole)
                        .and_then(|product| product.checked_div(room))
                        .unwrap_or(0)
                };
                let moved = self.span.nearest(item + part);
                change -= moved - item;
                self.items.set(*at, moved);
            }
        }
    }

    fn move_extreme(&mut self, fold: Fold, target: Int) {
        let target = self.span.nearest(target);
        let allowed = if fold == Fold::Min {
            Span::new(target, self.span.high)
        } else {
            Span::new(self.span.low, target)
        };
        for at in self.loose(|item| !allowed.contains(item)) {
            self.items.set(at, self.rng.within(allowed));
        }
        if let Some(at) = self.loose(|_| true).first() {
            self.pin(*at, target);
        }
    }
}
