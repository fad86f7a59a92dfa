//! Narrowing an integer's range before it is drawn, so that later fields and rounds can still meet the requirements.

use super::Drawer;
use crate::spec::expr::{Expr, Fold};
use crate::spec::model::{Kind, Trend};
use crate::spec::solve::{RangeConstraint, Rule, Unknown, bisect};
use crate::spec::value::{FieldId, Int, Span};

impl<'a> Drawer<'a> {
    /// The part of `span` that the scalar's comparisons allow. Empty if they cannot all hold.
    pub fn allowed(&self, id: FieldId, span: Span) -> Span {
        let mut unknown = Unknown::scalar(&self.scope, id);
        unknown
            .rules
            .extend(self.scope.format[id].lookahead.iter().map(Rule::new));
        self.affordable(id, unknown.narrow(span))
    }

    /// For a field that rises or falls from round to round, the near end of `span`: a step that
    /// leaves the remaining rounds their part of the range.
    pub fn paced(&mut self, id: FieldId, span: Span) -> Span {
        let format = self.scope.format;
        let (Some(trend), Some((_, rounds))) = (format[id].trend, self.rounds_left.last()) else {
            return span;
        };
        let is_peer = |other: &FieldId| {
            format[*other].trend == Some(trend) && format[*other].path == format[id].path
        };
        let peers = format.ids().filter(is_peer);
        let later: Int = peers.map(|peer| rounds - Int::from(peer <= id)).sum();
        let reach = match span.count() - 1 - later {
            spare @ 0.. => spare.min(2 * span.count() / (later + 2) + 1),
            // There are fewer values than rounds, so most rounds must keep the last one.
            _ => Int::from(self.rng.within(Span::new(0, later)) < 2 * span.count()),
        };
        span.within(match trend {
            Trend::Rising => Span::new(span.low, span.low + reach),
            Trend::Falling => Span::new(span.high - reach, span.high),
        })
    }

    /// The part of `span` that leaves the other rounds their share of every bounded sum.
    pub fn affordable(&self, id: FieldId, mut span: Span) -> Span {
        let format = self.scope.format;
        for (term, budget) in self.budgets(id) {
            // The term's later fields are not drawn yet, and can be as low as they like.
            let later = term
                .fields()
                .into_iter()
                .filter(|other| *other > id && matches!(format[*other].kind, Kind::Scalar(_)));
            let later: Vec<_> = later
                .map(|other| (other, Expr::Field(other).span(&format.fields).low))
                .collect();
            let cost = |value: Int| match term {
                Expr::Fold(Fold::Len, _) => Some(value),
                _ => self
                    .scope
                    .supposing(&[&[(id, value)], later.as_slice()].concat())
                    .eval(term),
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

    /// The part of `lengths` that the requirements allow a row whose length the input does not state.
    pub fn allowed_lengths(&self, id: FieldId, lengths: Span) -> Span {
        let demands = Unknown::scalar(&self.scope, id)
            .rules
            .into_iter()
            .filter_map(|rule| {
                RangeConstraint::of(
                    rule.condition,
                    |node| *node == Expr::Fold(Fold::Len, id),
                    self.scope.context(),
                )
            });
        let allowed = demands
            .filter(|demand| !demand.is_excluded)
            .fold(lengths, |lengths, demand| lengths.within(demand.wanted));
        self.affordable(id, allowed)
    }

    /// For each bounded sum whose term uses `id`: the term, and what it may come to in this round.
    pub fn budgets(&self, id: FieldId) -> Vec<(&'a Expr, Span)> {
        let format = self.scope.format;
        let mut budgets = Vec::new();
        for total in format.totals.iter().filter(|total| total.term.mentions(id)) {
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
                    RangeConstraint::of(
                        &check.condition,
                        |node| *node == Expr::Total(total.sum),
                        self.scope.context(),
                    )
                })
                .filter(|demand| !demand.is_excluded)
            {
                let spent = self.scope.total(total.sum).unwrap_or(0);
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
