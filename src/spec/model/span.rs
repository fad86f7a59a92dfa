//! Interval arithmetic: the range of an expression, before any input is known.

use super::{Domain, Field, Kind, MAX_VALUES};
use crate::spec::expr::{Expr, Fold, Op};
use crate::spec::value::{Int, Span};

impl Expr {
    /// A range that contains its value in every input, clamped to 64 bits.
    pub fn span(&self, fields: &[Field]) -> Span {
        let sizes = Span::new(0, MAX_VALUES as Int);
        let span = match self {
            Self::Number(number) => Span::new(*number, *number),
            Self::Field(field)
            | Self::Item(field, _)
            | Self::Previous(field)
            | Self::Column(field, _)
            | Self::Fold(Fold::Min | Fold::Max, field) => match &fields[field.0].kind {
                Kind::Graph(_) => Span::WIDEST,
                kind => kind.domain().map_or(Span::WIDEST, Domain::span),
            },
            Self::Round(repeat) => match &fields[repeat.0].kind {
                Kind::Repeat(repeat) => {
                    Span::new(1, repeat.rounds.bounds().1.span(fields).high.max(1))
                }
                _ => sizes,
            },
            Self::RowOf(_)
            | Self::ColOf(_)
            | Self::Fold(Fold::Len, _)
            | Self::Count(..)
            | Self::Occurrences(..) => sizes,
            Self::Binary(op, left, right) => {
                span_of(*op, left.span(fields), right.span(fields)).unwrap_or(Span::WIDEST)
            }
            Self::If(parts) => {
                let (first, second) = (parts[1].span(fields), parts[2].span(fields));
                Span::new(first.low.min(second.low), first.high.max(second.high))
            }
            Self::Prime(_) | Self::Unique(..) => Span::new(0, 1),
            _ => Span::WIDEST,
        };
        Span::new(
            Span::WIDEST.nearest(span.low),
            Span::WIDEST.nearest(span.high),
        )
    }
}

/// Where an operation is monotonic in each operand, its extremes lie at the corners.
fn span_of(op: Op, left: Span, right: Span) -> Option<Span> {
    match op {
        Op::Add | Op::Subtract | Op::Multiply | Op::Min | Op::Max => {}
        Op::Divide if right.low > 0 => {}
        Op::Power if left.low > 0 => {}
        Op::Remainder if right.low > 0 => return Some(Span::new(0, right.high - 1)),
        Op::Less | Op::AtMost | Op::Equal | Op::Unequal | Op::And | Op::Or => {
            return Some(Span::new(0, 1));
        }
        _ => return None,
    }
    let corners = [
        op.apply(left.low, right.low)?,
        op.apply(left.low, right.high)?,
        op.apply(left.high, right.low)?,
        op.apply(left.high, right.high)?,
    ];
    Some(Span::new(*corners.iter().min()?, *corners.iter().max()?))
}
