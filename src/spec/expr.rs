//! Expressions in bounds and requirements, as data. `scope::Context` evaluates them.

use super::value::{FieldId, Int};

/// How many `for`s may nest.
pub const MAX_LOOPS: usize = 3;

/// Types were checked when it was parsed, so everything is an integer here: truth is 1 or 0, and
/// a symbol or a word is its index.
#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Number(Int),
    /// A scalar, or the rounds of a repeat that has ended. In `Compare` and `Unique`, also a whole row.
    Field(FieldId),
    Binary(Op, Box<Expr>, Box<Expr>),
    /// A condition, the value if it holds, and the value if not.
    If(Box<[Expr; 3]>),
    Prime(Box<Expr>),
    /// `list[i]` or `grid[row][col]`, counted from zero.
    Item(FieldId, Vec<Expr>),
    /// A cell's row, counted from zero.
    RowOf(FieldId),
    /// A cell's column, counted from zero.
    ColOf(FieldId),
    Fold(Fold, FieldId),
    /// How many items of a row or a grid are among these constants.
    Count(FieldId, Vec<Int>),
    /// How many items of a row or a grid equal a computed value.
    Occurrences(FieldId, Box<Expr>),
    /// -1, 0 or 1, as a row comes before, equals or comes after another row or a `Text`.
    Compare(FieldId, Box<Expr>),
    /// A constant string, for `Compare`.
    Text(Vec<Int>),
    Loop(Box<Loop>),
    /// The variable of the loop at this nesting depth, from zero.
    Variable(usize),
    /// An index into the description's totals.
    Total(usize),
    /// The number of a repeat's current round, from one.
    Round(FieldId),
    /// A scalar's value in the round before the current one.
    Previous(FieldId),
    /// A scalar's value in one round of its repeat, counted from zero.
    Column(FieldId, Box<Expr>),
    /// Whether no earlier round had these values. The index is into the description's keys.
    Unique(usize, Vec<Expr>),
    /// The counter with this index, at these keys.
    Counter(usize, Vec<Expr>),
}

/// `body` for each value of a variable from `low` to `high`, combined into one number.
#[derive(Debug, Clone, PartialEq)]
pub struct Loop {
    /// `And`, `Or`, `Add`, `Min` or `Max`.
    pub combine: Op,
    pub variable: usize,
    pub low: Expr,
    pub high: Expr,
    pub body: Expr,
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
    Gcd,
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

impl Op {
    pub fn of(self, left: Expr, right: Expr) -> Expr {
        if let (Expr::Number(left), Expr::Number(right)) = (&left, &right)
            && let Some(folded) = self.apply(*left, *right)
        {
            return Expr::Number(folded);
        }
        Expr::Binary(self, Box::new(left), Box::new(right))
    }

    /// `None` for an overflow or a division by zero.
    pub fn apply(self, left: Int, right: Int) -> Option<Int> {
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
            Self::Gcd => {
                let (mut left, mut right) = (left.checked_abs()?, right.checked_abs()?);
                while right != 0 {
                    (left, right) = (right, left % right);
                }
                Some(left)
            }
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
    pub const ZERO: Self = Self::Number(0);
    pub const ONE: Self = Self::Number(1);

    pub fn negated(self) -> Self {
        Op::Equal.of(self, Self::ZERO)
    }

    /// A loop that combines `body` over `variable` in `0..count`, excluding `count`.
    pub fn over(combine: Op, variable: usize, count: Self, body: Self) -> Self {
        let (low, high) = (Self::ZERO, Op::Subtract.of(count, Self::ONE));
        Self::Loop(Box::new(Loop {
            combine,
            variable,
            low,
            high,
            body,
        }))
    }

    /// Its value, if it is the same in every input. Constants are folded as they are parsed.
    pub fn constant(&self) -> Option<Int> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// Calls `visit` on this expression and on every one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        let mut inside = |inner: &'a Self| inner.walk(visit);
        match self {
            Self::Binary(_, left, right) => [&**left, right].into_iter().for_each(inside),
            Self::If(parts) => parts.iter().for_each(inside),
            Self::Loop(each) => [&each.low, &each.high, &each.body]
                .into_iter()
                .for_each(inside),
            Self::Item(_, parts) | Self::Unique(_, parts) | Self::Counter(_, parts) => {
                parts.iter().for_each(inside)
            }
            Self::Prime(inner)
            | Self::Occurrences(_, inner)
            | Self::Compare(_, inner)
            | Self::Column(_, inner) => inside(inner),
            _ => {}
        }
    }

    /// Whether this expression, or one inside it, passes `test`.
    pub fn has(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found = found || test(node));
        found
    }

    /// The field whose latest value this node itself reads.
    pub fn field(&self) -> Option<FieldId> {
        match self {
            Self::Field(field)
            | Self::Item(field, _)
            | Self::RowOf(field)
            | Self::ColOf(field)
            | Self::Fold(_, field)
            | Self::Count(field, _)
            | Self::Occurrences(field, _)
            | Self::Compare(field, _) => Some(*field),
            _ => None,
        }
    }

    pub fn fields(&self) -> Vec<FieldId> {
        let mut fields = Vec::new();
        self.walk(&mut |node| fields.extend(node.field()));
        fields
    }

    pub fn mentions(&self, field: FieldId) -> bool {
        self.has(|node| node.field() == Some(field))
    }
}

/// The Miller-Rabin test, which these twelve bases make exact for 64 bits.
pub fn is_prime(number: u64) -> bool {
    const BASES: [u64; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if number < 2 || BASES.iter().any(|base| number.is_multiple_of(*base)) {
        return BASES.contains(&number);
    }
    let times = |a: u64, b: u64| (u128::from(a) * u128::from(b) % u128::from(number)) as u64;
    let twos = (number - 1).trailing_zeros();
    BASES.into_iter().all(|base| {
        let power = (twos..u64::BITS).rev().fold(1, |power, bit| {
            let factor = if (number - 1) >> bit & 1 == 1 {
                base
            } else {
                1
            };
            times(times(power, power), factor)
        });
        let squares = std::iter::successors(Some(power), |power| Some(times(*power, *power)));
        power == 1
            || squares
                .take(twos as usize)
                .any(|square| square == number - 1)
    })
}
