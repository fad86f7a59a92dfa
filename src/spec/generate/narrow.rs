//! Narrowing an integer's range to what the requirements allow, before it is drawn.

use super::Drawer;
use crate::spec::Int;
use crate::spec::expr::{Expr, Fold, Lookup, Op};
use crate::spec::model::{FieldId, Kind, Span};
use crate::spec::repair::Demand;
use crate::spec::scope::Supposing;
use crate::spec::value::Value;

impl Drawer<'_> {
    /// The part of `span` that the field's own comparisons allow. Empty if they cannot all hold.
    pub(super) fn allowed(&self, id: FieldId, mut span: Span) -> Span {
        for check in &self.scope.format[id].checks {
            let eval = |expr: &Expr, value: Int| {
                expr.eval(&Supposing {
                    scope: &self.scope,
                    values: &[(id, Value::Atom(value))],
                })
            };
            span = match &check.condition {
                Expr::Binary(Op::Less | Op::AtMost, ..) => {
                    bisect(span, |value| eval(&check.condition, value) == Some(1))
                }
                Expr::Binary(Op::Equal, left, right) if !has_remainder(&check.condition) => {
                    let at_most = bisect(span, |value| eval(left, value) <= eval(right, value));
                    bisect(at_most, |value| eval(left, value) >= eval(right, value))
                }
                _ => span,
            };
        }
        span
    }

    /// The part of `span` that leaves the other rounds their share of every bounded sum.
    pub(super) fn affordable(&self, id: FieldId, mut span: Span) -> Span {
        let format = self.scope.format;
        for (term, budget) in self.budgets(id) {
            // The term's later fields are not drawn yet, and can be as low as they like.
            let later = term
                .fields()
                .into_iter()
                .filter(|other| *other > id && matches!(format[*other].kind, Kind::Scalar(_)));
            let later: Vec<_> = later
                .map(|other| {
                    (
                        other,
                        Value::Atom(Expr::Field(other).span(&format.fields).low),
                    )
                })
                .collect();
            let cost = |value: Int| match term {
                Expr::Fold(Fold::Len, _) => Some(value),
                _ => term.eval(&Supposing {
                    scope: &self.scope,
                    values: &[&[(id, Value::Atom(value))], later.as_slice()].concat(),
                }),
            };
            span = bisect(span, |value| {
                cost(value).is_some_and(|cost| cost <= budget.high)
            });
            span = bisect(span, |value| {
                cost(value).is_some_and(|cost| cost >= budget.low)
            });
        }
        span
    }

    /// The part of `lengths` that the requirements allow a string whose length the input does not state.
    pub(super) fn allowed_lengths(&self, id: FieldId, lengths: Span) -> Span {
        let checks = self.scope.format[id].checks.iter();
        let demands = checks.filter_map(|check| {
            Demand::of(
                &check.condition,
                |node| *node == Expr::Fold(Fold::Len, id),
                &self.scope,
            )
        });
        let allowed = demands
            .filter(|demand| !demand.avoid)
            .fold(lengths, |lengths, demand| lengths.within(demand.wanted));
        self.affordable(id, allowed)
    }

    /// For each bounded sum whose term uses `id`: the term, and what it may come to in this round.
    pub(super) fn budgets(&self, id: FieldId) -> Vec<(&Expr, Span)> {
        let format = self.scope.format;
        let mut budgets = Vec::new();
        for (index, total) in format
            .totals
            .iter()
            .enumerate()
            .filter(|(_, total)| total.term.mentions(id))
        {
            let Some(depth) = self
                .rounds_left
                .iter()
                .position(|(repeat, _)| *repeat == total.repeat)
            else {
                continue;
            };
            let rounds = self.rounds_left[depth..]
                .iter()
                .fold(1, |product: Int, (_, left)| product.saturating_mul(*left));
            let least = total
                .term
                .span(&format.fields)
                .low
                .max(Int::from(matches!(total.term, Expr::Fold(..))));
            let checks = format.fields.iter().flat_map(|field| &field.checks);
            for demand in checks
                .filter_map(|check| {
                    Demand::of(
                        &check.condition,
                        |node| *node == Expr::Total(index),
                        &self.scope,
                    )
                })
                .filter(|demand| !demand.avoid)
            {
                let spent = self.scope.total(index).unwrap_or(0);
                let left = demand.wanted.high.saturating_sub(spent);
                let high = if self.is_greedy {
                    left.saturating_sub(least.saturating_mul(rounds - 1))
                } else {
                    left / rounds
                };
                budgets.push((
                    &total.term,
                    Span::new(demand.wanted.low.saturating_sub(spent) / rounds, high),
                ));
            }
        }
        budgets
    }
}

fn has_remainder(expr: &Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |node| found |= matches!(node, Expr::Binary(Op::Remainder, ..)));
    found
}

/// Cuts off the end of `span` at which a monotonic condition fails. Any other is left to chance.
fn bisect(span: Span, holds: impl Fn(Int) -> bool) -> Span {
    if span.is_empty() || holds(span.low) == holds(span.high) {
        return span;
    }
    let keeps_low = holds(span.low);
    let (mut low, mut high) = (span.low, span.high);
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        *if holds(middle) == keeps_low {
            &mut low
        } else {
            &mut high
        } = middle;
    }
    if keeps_low {
        Span::new(span.low, low)
    } else {
        Span::new(high, span.high)
    }
}
