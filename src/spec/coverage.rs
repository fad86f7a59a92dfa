//! Which of a description's bounds an input touches.

use std::collections::BTreeSet;

use super::expr::Expr;
use super::model::{Domain, Format, Kind, Length};
use super::scope::{Cursor, Scope, Step};
use super::solve::{RangeConstraint, Unknown};
use super::value::{FieldId, Instance, Int, Span, Value};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum End {
    Low,
    High,
}

/// One end of one range.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bound {
    field: FieldId,
    aspect: Aspect,
    end: End,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Aspect {
    Value,
    Length,
    Row,
    Col,
    /// The limit that this check of a repeat puts on a sum.
    Sum(usize),
}

fn is_total(node: &Expr) -> bool {
    matches!(node, Expr::Total(_))
}

impl Format {
    /// Both ends of every range of numbers, lengths and positions, and the limit of every sum.
    pub fn bounds(&self) -> Vec<Bound> {
        let mut bounds = Vec::new();
        for field in self.ids() {
            let aspects: &[Aspect] = match (&self[field].kind, self[field].kind.domain()) {
                (Kind::Cell(_), _) => &[Aspect::Row, Aspect::Col],
                (kind, _) if matches!(kind.length(), Some(Length::Free(..))) => &[Aspect::Length],
                (_, Some(Domain::Int { .. } | Domain::Real { .. })) => &[Aspect::Value],
                _ => &[],
            };
            bounds.extend(aspects.iter().flat_map(|aspect| {
                [End::Low, End::High].map(|end| Bound {
                    field,
                    aspect: *aspect,
                    end,
                })
            }));
            let empty = Scope::new(self);
            let limits = self[field].checks.iter().enumerate().filter(|(_, check)| {
                RangeConstraint::of(&check.condition, is_total, empty.context()).is_some_and(
                    |constraint| {
                        !constraint.is_excluded && Span::WIDEST.contains(constraint.wanted.high)
                    },
                )
            });
            bounds.extend(limits.map(|(check, _)| Bound {
                field,
                aspect: Aspect::Sum(check),
                end: End::High,
            }));
        }
        bounds
    }

    /// Those of [`Self::bounds`] that `instance` touches.
    pub fn reached(&self, instance: &Instance) -> BTreeSet<Bound> {
        let mut tracker = Tracker {
            scope: Scope::new(self),
            reached: BTreeSet::new(),
        };
        Cursor::new(instance).walk(&self.body, &mut |step| tracker.follow(step));
        self.bounds()
            .into_iter()
            .filter(|bound| tracker.reached.contains(bound))
            .collect()
    }

    /// Such as `k at its upper bound, 30`.
    pub fn describe_bound(&self, bound: Bound) -> String {
        let field = &self[bound.field];
        let (name, is_low) = (&field.name, bound.end == End::Low);
        let (side, place) = if is_low {
            ("lower", "first")
        } else {
            ("upper", "last")
        };
        match (bound.aspect, field.kind.domain()) {
            (Aspect::Row, _) => format!("{name} in the {place} row"),
            (Aspect::Col, _) => format!("{name} in the {place} column"),
            (Aspect::Sum(check), _) => format!("the limit of {}", field.checks[check].text),
            (Aspect::Value, Some(domain)) => {
                let constant = match domain {
                    Domain::Int { low, high, .. } => if is_low { low } else { high }.constant(),
                    _ if is_low => Some(domain.span().low),
                    _ => Some(domain.span().high),
                };
                format!(
                    "{name} at its {side} bound{}",
                    constant.map_or_else(String::new, |value| format!(", {}", domain.spell(value)))
                )
            }
            _ => format!("the length of {name} at its {side} bound"),
        }
    }
}

/// Walks through an input and records each bound that a value reaches.
struct Tracker<'a> {
    scope: Scope<'a>,
    reached: BTreeSet<Bound>,
}

impl Tracker<'_> {
    fn follow(&mut self, step: Step<'_>) {
        match step {
            Step::Field(id, value) => self.field(id, value),
            Step::BeginRepeat(id) => self.scope.begin_repeat(id),
            Step::BeginRound(id, round) => self.scope.set_round(id, round),
            Step::EndRound(id) => self.scope.end_round(id),
            Step::EndRepeat(id) => {
                let allowed = self.scope.lengths(&self.scope.format.repeat(id).rounds);
                self.touch(
                    id,
                    Aspect::Length,
                    allowed,
                    self.scope.eval(&Expr::Field(id)),
                );
                self.sums(id);
            }
        }
    }

    fn field(&mut self, id: FieldId, value: &Value) {
        let kind = &self.scope.format[id].kind;
        let span = kind
            .domain()
            .map_or(Span::WIDEST, |domain| self.scope.span(domain));
        match (kind, value) {
            (Kind::Cell(cell), Value::Cell(row, col)) => {
                let table = self.scope.table(cell.grid);
                for (aspect, at, len) in [
                    (Aspect::Row, row, table.rows),
                    (Aspect::Col, col, table.cols),
                ] {
                    self.touch(id, aspect, Span::new(0, len as Int - 1), [*at as Int]);
                }
            }
            (_, Value::Atom(atom)) => {
                // A requirement such as `k <= n` may rule out the end of the range. A value counts as
                // the bound if none beyond it is allowed.
                let unknown = Unknown::scalar(&self.scope, id);
                let stops = |step: Int| {
                    let beyond = [
                        atom + step,
                        atom + 2 * step,
                        if step < 0 { span.low } else { span.high },
                    ];
                    !span.contains(atom + step)
                        || !beyond.into_iter().any(|value| unknown.allows(value))
                };
                let ends = Span::new(
                    if stops(-1) { *atom } else { span.low },
                    if stops(1) { *atom } else { span.high },
                );
                self.touch(id, Aspect::Value, ends, [*atom]);
            }
            (_, Value::Edges(edges)) => {
                let weights = (0..edges.rows).map(|row| edges.at(row, edges.cols - 1));
                self.touch(id, Aspect::Value, span, weights);
            }
            (Kind::Row(row), Value::Row(items)) => {
                let lengths = self.scope.lengths(&row.length);
                self.touch(id, Aspect::Length, lengths, [items.len() as Int]);
                self.touch(id, Aspect::Value, span, items.iter());
                // A parent must be lower than its child, so the vertex just before the child counts as
                // the upper bound.
                let is_highest = |(parent, highest): (Int, Int)| parent == highest;
                if row.parents.is_some_and(|parents| !parents.any_order)
                    && items.iter().zip(span.low..).any(is_highest)
                {
                    self.touch(id, Aspect::Value, span, [span.high]);
                }
            }
            (_, Value::Table(table)) => self.touch(id, Aspect::Value, span, table.cells.iter()),
            _ => {}
        }
        self.scope.push(id, value.clone());
        self.sums(id);
    }

    fn sums(&mut self, id: FieldId) {
        for (index, check) in self.scope.format[id].checks.iter().enumerate() {
            if let Some(RangeConstraint {
                quantity: Expr::Total(total),
                wanted,
                ..
            }) = RangeConstraint::of(&check.condition, is_total, self.scope.context())
            {
                self.touch(id, Aspect::Sum(index), wanted, self.scope.total(*total));
            }
        }
    }

    fn touch(
        &mut self,
        field: FieldId,
        aspect: Aspect,
        span: Span,
        values: impl IntoIterator<Item = Int>,
    ) {
        let (mut low, mut high) = (false, false);
        for value in values {
            low |= value == span.low;
            high |= value == span.high;
        }
        let ends = [low.then_some(End::Low), high.then_some(End::High)];
        let bound = |end| Bound { field, aspect, end };
        self.reached.extend(ends.into_iter().flatten().map(bound));
    }
}
