//! Expressions in bounds and requirements, and their evaluation.

use super::model::{Field, FieldId, Span};
use super::value::{Int, Value};

/// Types were checked when it was parsed, so everything is an integer here: truth is 1 or 0, and
/// a symbol or a word is its index.
#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Number(Int),
    Field(FieldId),
    Binary(Op, Box<Expr>, Box<Expr>),
    /// `list[i]` or `grid[row][col]`, counted from zero.
    Item(FieldId, Vec<Expr>),
    /// A cell's row, counted from zero.
    RowOf(FieldId),
    /// A cell's column, counted from zero.
    ColOf(FieldId),
    Fold(Fold, FieldId),
    /// How many items of a row or a grid are among these values.
    Count(FieldId, Vec<Int>),
    /// An index into the description's totals.
    Total(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    /// Rounds so that the remainder is never negative.
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    /// The absolute difference.
    Distance,
    Less,
    AtMost,
    Equal,
    Unequal,
    And,
    Or,
}

/// One number from all the items of a row or a grid.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Len,
    Sum,
    Min,
    Max,
}

/// Where an expression finds the current values.
pub trait Lookup {
    fn value(&self, field: FieldId) -> Option<&Value>;
    fn total(&self, index: usize) -> Option<Int>;
}

/// Knows no field, so only constants evaluate.
struct Nothing;

impl Lookup for Nothing {
    fn value(&self, _: FieldId) -> Option<&Value> {
        None
    }

    fn total(&self, _: usize) -> Option<Int> {
        None
    }
}

impl Op {
    pub fn of(self, left: Expr, right: Expr) -> Expr {
        if let (Expr::Number(left), Expr::Number(right)) = (&left, &right)
            && let Some(folded) = self.apply(*left, *right)
        {
            return Expr::Number(folded);
        }
        Expr::Binary(self, Box::new(left), Box::new(right))
    }

    fn apply(self, left: Int, right: Int) -> Option<Int> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => left.checked_div_euclid(right),
            Self::Remainder => left.checked_rem_euclid(right),
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Distance => left.checked_sub(right)?.checked_abs(),
            Self::Less => Some((left < right).into()),
            Self::AtMost => Some((left <= right).into()),
            Self::Equal => Some((left == right).into()),
            Self::Unequal => Some((left != right).into()),
            Self::And => Some((left != 0 && right != 0).into()),
            Self::Or => Some((left != 0 || right != 0).into()),
        }
    }
}

impl Expr {
    /// `None` for an overflow, a division by zero or an index that is out of range.
    pub fn eval(&self, lookup: &impl Lookup) -> Option<Int> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Field(field) => lookup.value(*field)?.atom(),
            Self::Binary(op, left, right) => match (op, left.eval(lookup)?) {
                (Op::And, 0) => Some(0),
                (Op::Or, 1) => Some(1),
                (_, left) => op.apply(left, right.eval(lookup)?),
            },
            Self::Item(field, indices) => {
                let value = lookup.value(*field)?;
                Some(value.items()?.get(Self::position(value, indices, lookup)?))
            }
            Self::RowOf(field) | Self::ColOf(field) => match (self, lookup.value(*field)?) {
                (Self::RowOf(_), Value::Cell(index, _)) | (_, Value::Cell(_, index)) => {
                    Some(*index as Int)
                }
                _ => None,
            },
            Self::Fold(fold, field) => {
                let items = lookup.value(*field)?.items()?;
                match fold {
                    Fold::Len => Some(items.len() as Int),
                    Fold::Sum => Some(items.iter().sum()),
                    Fold::Min => items.iter().min(),
                    Fold::Max => items.iter().max(),
                }
            }
            Self::Count(field, values) => Some(lookup.value(*field)?.items()?.count(values) as Int),
            Self::Total(index) => lookup.total(*index),
        }
    }

    /// Where `indices` point among the items of `value`.
    pub fn position(value: &Value, indices: &[Self], lookup: &impl Lookup) -> Option<usize> {
        match indices {
            [index] => value.position(&[index.eval(lookup)?]),
            [row, col] => value.position(&[row.eval(lookup)?, col.eval(lookup)?]),
            _ => None,
        }
    }

    pub fn holds(&self, lookup: &impl Lookup) -> bool {
        self.eval(lookup) == Some(1)
    }

    pub fn constant(&self) -> Option<Int> {
        self.eval(&Nothing)
    }

    /// Calls `visit` on this expression and on every one inside it.
    pub fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        match self {
            Self::Binary(_, left, right) => {
                left.walk(visit);
                right.walk(visit);
            }
            Self::Item(_, indices) => indices.iter().for_each(|index| index.walk(visit)),
            _ => {}
        }
    }

    /// The field that this node itself reads.
    pub fn field(&self) -> Option<FieldId> {
        match self {
            Self::Field(field)
            | Self::Item(field, _)
            | Self::RowOf(field)
            | Self::ColOf(field)
            | Self::Fold(_, field)
            | Self::Count(field, _) => Some(*field),
            Self::Number(_) | Self::Binary(..) | Self::Total(_) => None,
        }
    }

    pub fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.walk(&mut |node| fields.extend(node.field()));
        fields
    }

    pub fn mentions(&self, field: FieldId) -> bool {
        let mut found = false;
        self.walk(&mut |node| found |= node.field() == Some(field));
        found
    }

    /// A range that holds its value in every input, as far as 64 bits reach.
    pub fn span(&self, fields: &[Field]) -> Span {
        let of_items = |field: &FieldId| {
            fields[field.0]
                .kind
                .domain()
                .map_or(Span::WIDEST, |domain| domain.span())
        };
        let span = match self {
            Self::Number(number) => Span::new(*number, *number),
            Self::Field(field)
            | Self::Item(field, _)
            | Self::Fold(Fold::Min | Fold::Max, field) => of_items(field),
            Self::RowOf(_) | Self::ColOf(_) | Self::Fold(Fold::Len, _) | Self::Count(..) => {
                Span::new(0, super::MAX_VALUES as Int)
            }
            Self::Binary(op, left, right) => {
                span_of(*op, left.span(fields), right.span(fields)).unwrap_or(Span::WIDEST)
            }
            Self::Fold(Fold::Sum, _) | Self::Total(_) => Span::WIDEST,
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
