//! Changing a row, a grid or a graph's weights so that it meets requirements that a random value rarely
//! would.
//!
//! Constraints on a sum, a count, a minimum or a maximum are met here, and rules on single items in
//! `items`.

mod items;

use super::expr::{Expr, Fold};
use super::model::{Kind, Row};
use super::rng::Rng;
use super::scope::Scope;
use super::solve::RangeConstraint;
use super::value::{Atoms, FieldId, Int, Span, Value};

/// Meeting one requirement may break another, so they are gone through this many times.
const PASSES: usize = 3;

/// Repairs the latest value of `id` as far as it can. The caller still checks the result.
pub fn repair(scope: &mut Scope<'_>, id: FieldId, rng: &mut Rng) {
    let field = &scope.format[id];
    if field.checks.is_empty() || scope.cells(id).is_none() {
        return;
    }
    // Sums over rounds already include the value as it was drawn. Take it out, and add it again once
    // repaired.
    scope.add_to_totals(id, -1);
    // Positions that one requirement has set, and that the next must leave alone.
    let mut pinned = Vec::new();
    for _ in 0..PASSES {
        if scope.broken_check(id).is_none() {
            break;
        }
        let mut others = Vec::new();
        for check in &field.checks {
            let is_quantity =
                |node: &Expr| node.field() == Some(id) && !matches!(field.kind, Kind::Graph(_));
            match RangeConstraint::of(&check.condition, is_quantity, scope.context()) {
                Some(constraint) => {
                    meet(scope, id, &constraint, &mut pinned, rng);
                    sort_if_sorted(scope, id);
                }
                None => others.push(&check.condition),
            }
        }
        if others
            .iter()
            .any(|condition| !scope.context().holds(condition))
        {
            items::repair(scope, id, &others, rng);
            sort_if_sorted(scope, id);
        }
    }
    scope.add_to_totals(id, 1);
}

fn sort_if_sorted(scope: &mut Scope<'_>, id: FieldId) {
    if let Kind::Row(Row { sorted: true, .. }) = scope.format[id].kind
        && let Some(Value::Row(items)) = scope.latest_mut(id)
    {
        let mut sorted: Vec<_> = items.iter().collect();
        sorted.sort_unstable();
        *items = sorted.into_iter().collect();
    }
}

fn meet(
    scope: &mut Scope<'_>,
    id: FieldId,
    constraint: &RangeConstraint<'_>,
    pinned: &mut Vec<usize>,
    rng: &mut Rng,
) -> Option<()> {
    let span = Some(scope.span(scope.format[id].kind.domain()?)).filter(|span| !span.is_empty())?;
    let now = scope.eval(constraint.quantity)?;
    let target = match constraint.is_excluded {
        true if now != constraint.wanted.low => now,
        true if matches!(constraint.quantity, Expr::Item(..)) && now > span.low => now - 1,
        true => now + if now > 0 && rng.flip() { -1 } else { 1 },
        false => constraint.wanted.nearest(now),
    };
    let (position, counted) = match constraint.quantity {
        Expr::Item(_, indices) => (scope.context().position(id, indices), None),
        Expr::Count(_, values) => (None, Some(values.clone())),
        Expr::Occurrences(_, item) => (None, Some(vec![scope.eval(item)?])),
        _ => (None, None),
    };
    let items = scope.latest_mut(id)?.cells_mut()?;
    let mut repairer = Repairer {
        items,
        span,
        pinned,
        rng,
    };
    match (constraint.quantity, position, counted) {
        (_, Some(position), _) => repairer.pin(position, target),
        (_, _, Some(values)) => repairer.recount(&values, now, target),
        (Expr::Fold(Fold::Sum, _), ..) => repairer.shift_sum(target - now),
        (Expr::Fold(fold @ (Fold::Min | Fold::Max), _), ..) if now != target => {
            repairer.move_extreme(*fold, target)
        }
        _ => {}
    }
    Some(())
}

struct Repairer<'a> {
    items: &'a mut Atoms,
    span: Span,
    pinned: &'a mut Vec<usize>,
    rng: &'a mut Rng,
}

impl Repairer<'_> {
    fn pin(&mut self, position: usize, value: Int) {
        self.items.set(position, self.span.nearest(value));
        self.pinned.push(position);
    }

    /// The positions that may change, in a random order.
    fn unpinned(&mut self, is_wanted: impl Fn(Int) -> bool) -> Vec<usize> {
        let mut unpinned: Vec<_> = (0..self.items.len())
            .filter(|at| is_wanted(self.items.get(*at)) && !self.pinned.contains(at))
            .collect();
        self.rng.shuffle(&mut unpinned);
        unpinned
    }

    /// Changes items until `target` of them are among `values`. At the start, `now` are.
    fn recount(&mut self, values: &[Int], now: Int, target: Int) {
        const FEW: Int = 8;
        let simplest = self.span.nearest(0);
        if target > now {
            let mut unpinned = self.unpinned(|item| !values.contains(&item));
            // A rare symbol is often a maze's start or exit. Prefer free cells for it, and at times the
            // first or last ones, since opposite corners give the longest routes.
            match self.rng.below(4) {
                0 if target <= FEW => unpinned.sort_unstable(),
                1 if target <= FEW => unpinned.sort_unstable_by(|a, b| b.cmp(a)),
                _ => {}
            }
            unpinned.sort_by_key(|at| self.items.get(*at) != simplest);
            for at in unpinned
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
                .unpinned(|item| values.contains(&item))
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

    /// Spreads `change` over the items in proportion to how far each can move. A second pass places the remainder.
    fn shift_sum(&mut self, mut change: Int) {
        if change == 0 {
            return;
        }
        let unpinned = self.unpinned(|_| true);
        let end = if change > 0 {
            self.span.high
        } else {
            self.span.low
        };
        let room: Int = unpinned.iter().map(|at| end - self.items.get(*at)).sum();
        let whole = change;
        for is_last_pass in [false, true] {
            for at in &unpinned {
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
        for at in self.unpinned(|item| !allowed.contains(item)) {
            self.items.set(at, self.rng.within(allowed));
        }
        if let Some(at) = self.unpinned(|_| true).first() {
            self.pin(*at, target);
        }
    }
}
