//! Expressions as a statement writes them, and their spelling in a description.

use std::fmt::{self, Display};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Var {
    pub base: String,
    pub indices: Vec<Expr>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Expr {
    Int(i128),
    Decimal(String),
    Var(Var),
    Literal(String),
    Negative(Box<Expr>),
    /// The sign is one of `+ - * / % ^`.
    Binary(Box<Expr>, char, Box<Expr>),
    /// Also `abs` for bars, `floor` and `ceil` for their brackets, and `sum` for Σ.
    Call(String, Vec<Expr>),
    Tuple(Vec<Expr>),
    Set(Vec<Expr>),
    /// `1, 2, …, n` or `[1, n]`.
    Range(Box<Expr>, Box<Expr>),
    /// `a_1, …, a_n`, by its first and last items.
    Sequence {
        first: Var,
        last: Var,
        is_joined: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Less,
    AtMost,
    Equal,
    Unequal,
    In,
}

/// `>` and `≥` are stored with their sides swapped.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Comparison {
    pub left: Expr,
    pub op: Op,
    pub right: Expr,
}

impl Var {
    pub fn plain(base: &str) -> Self {
        Self {
            base: base.to_owned(),
            indices: Vec::new(),
        }
    }

    /// Any item of the same list: `a_i` for `a_1`.
    pub fn any_item(&self) -> Self {
        Self {
            base: self.base.clone(),
            indices: vec![Expr::name("i")],
        }
    }
}

impl Expr {
    pub fn name(name: &str) -> Self {
        Self::Var(Var::plain(name))
    }

    pub fn call(function: &str, argument: Self) -> Self {
        Self::Call(function.to_owned(), vec![argument])
    }

    pub fn binary(self, sign: char, right: Self) -> Self {
        Self::Binary(Box::new(self), sign, Box::new(right))
    }

    pub fn compared(self, op: Op, right: Self) -> Comparison {
        Comparison {
            left: self,
            op,
            right,
        }
    }

    /// The expression as a base and a small constant added to it.
    pub fn offset(&self) -> (&Self, i128) {
        match self {
            Self::Binary(base, sign @ ('+' | '-'), added) => match **added {
                Self::Int(added @ 0..1000) => (base, if *sign == '+' { added } else { -added }),
                _ => (self, 0),
            },
            _ => (self, 0),
        }
    }

    pub fn plus(&self, amount: i128) -> Self {
        if let Some(value @ -9999..=9999) = self.constant() {
            return Self::Int(value + amount);
        }
        let (base, added) = self.offset();
        match added + amount {
            0 => base.clone(),
            total => {
                (base.clone()).binary(if total < 0 { '-' } else { '+' }, Self::Int(total.abs()))
            }
        }
    }

    /// The difference, without the terms that cancel: `n + m + 1` minus `n + 2` is `m - 1`.
    pub fn minus(&self, other: &Self) -> Self {
        fn terms(sum: &Expr) -> Vec<&Expr> {
            match sum {
                Expr::Binary(left, '+', right) => [terms(left), terms(right)].concat(),
                Expr::Int(_) => Vec::new(),
                term => vec![term],
            }
        }
        let constant = |sum: &Self| sum.value(&|_| Some(0)).filter(|it| it.abs() < 500);
        let (mut kept, taken) = (terms(self.offset().0), terms(other.offset().0));
        let expected = kept.len().checked_sub(taken.len());
        kept.retain(|term| !taken.contains(term));
        match (constant(self), constant(other)) {
            (Some(own), Some(others)) if expected == Some(kept.len()) => {
                let sum = kept
                    .into_iter()
                    .cloned()
                    .reduce(|sum, it| sum.binary('+', it));
                let sum = sum.unwrap_or(Self::Int(0));
                sum.plus(own - others - constant(&sum).unwrap_or(0))
            }
            _ => self.clone().binary('-', other.clone()),
        }
    }

    /// The value, given those of the variables.
    pub fn value(&self, of: &dyn Fn(&Var) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Int(value) => Some(*value),
            Self::Var(var) => of(var),
            Self::Negative(inner) => inner.value(of)?.checked_neg(),
            Self::Binary(left, sign, right) => {
                let (left, right) = (left.value(of)?, right.value(of)?);
                match sign {
                    '+' => left.checked_add(right),
                    '-' => left.checked_sub(right),
                    '*' => left.checked_mul(right),
                    '/' => left.checked_div_euclid(right),
                    '%' => left.checked_rem_euclid(right),
                    _ => left.checked_pow(right.try_into().ok()?),
                }
            }
            Self::Call(function, arguments) => {
                let values: Vec<_> = arguments
                    .iter()
                    .map(|it| it.value(of))
                    .collect::<Option<_>>()?;
                match function.as_str() {
                    "min" | "floor" => values.into_iter().min(),
                    "max" => values.into_iter().max(),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub fn constant(&self) -> Option<i128> {
        self.value(&|_| None)
    }

    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Negative(inner) => vec![inner],
            Self::Binary(left, _, right) | Self::Range(left, right) => vec![left, right],
            Self::Call(_, parts) | Self::Tuple(parts) | Self::Set(parts) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The variables, without those in indices.
    pub fn vars(&self) -> Vec<&Var> {
        match self {
            Self::Var(var) | Self::Sequence { last: var, .. } => vec![var],
            _ => self.parts().into_iter().flat_map(Self::vars).collect(),
        }
    }

    /// Rebuilds the expression with each of its direct parts changed.
    pub fn map(&self, change: &mut dyn FnMut(&Self) -> Option<Self>) -> Option<Self> {
        let mut all = |parts: &[Self]| parts.iter().map(&mut *change).collect::<Option<Vec<_>>>();
        Some(match self {
            Self::Call(function, parts) => Self::Call(function.clone(), all(parts)?),
            Self::Tuple(parts) => Self::Tuple(all(parts)?),
            Self::Set(parts) => Self::Set(all(parts)?),
            Self::Negative(inner) => Self::Negative(Box::new(change(inner)?)),
            Self::Binary(left, sign, right) => change(left)?.binary(*sign, change(right)?),
            Self::Range(low, high) => Self::Range(Box::new(change(low)?), Box::new(change(high)?)),
            other => other.clone(),
        })
    }

    fn precedence(&self) -> u8 {
        match self {
            Self::Binary(_, '+' | '-', _) => 1,
            Self::Binary(_, '*' | '/' | '%', _) => 2,
            Self::Negative(_) | Self::Int(..0) => 3,
            Self::Binary(..) => 4,
            Self::Call(function, _) if function == "floor" => 1,
            _ => 5,
        }
    }

    /// A constant with at least three zeros at its end, as `2e5`.
    fn scientific(&self) -> Option<String> {
        let digits = self.constant()?.to_string();
        let leading = digits.trim_end_matches('0');
        let zeros = digits.len() - leading.len();
        (zeros > 3 && leading.trim_start_matches('-').len() == 1)
            .then(|| format!("{leading}e{zeros}"))
    }
}

/// A word or an alphabet in the quotes of a description.
pub fn quoted(text: &str) -> String {
    if text.contains('"') {
        format!("'{text}'")
    } else {
        format!("\"{text}\"")
    }
}

pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}

impl Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.base)?;
        self.indices
            .iter()
            .try_for_each(|index| write!(f, "[{index}]"))
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let within = |part: &Self, least: u8| match part.precedence() < least {
            true => format!("({part})"),
            false => part.to_string(),
        };
        if let Some(text) = self.scientific() {
            return f.write_str(&text);
        }
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Decimal(text) => f.write_str(text),
            Self::Var(var) => var.fmt(f),
            Self::Literal(text) => f.write_str(&quoted(text)),
            Self::Negative(inner) => write!(f, "-{}", within(inner, 5)),
            Self::Binary(left, '^', right) => write!(f, "{}^{}", within(left, 5), within(right, 5)),
            Self::Binary(left, sign, right) => {
                let own = self.precedence();
                write!(f, "{} {sign} {}", within(left, own), within(right, own + 1))
            }
            Self::Call(function, parts) if function == "floor" => f.write_str(&listed(parts, "")),
            Self::Call(function, parts) => write!(f, "{function}({})", listed(parts, ", ")),
            Self::Tuple(parts) | Self::Set(parts) => write!(f, "({})", listed(parts, ", ")),
            Self::Range(low, high) => write!(f, "{low}..{high}"),
            Self::Sequence { first, last, .. } => write!(f, "{first}..{last}"),
        }
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sign = match self.op {
            Op::Less => "<",
            Op::AtMost => "<=",
            Op::Equal => "==",
            Op::Unequal => "!=",
            Op::In => {
                let options = self.right.parts().into_iter();
                return f.write_str(&listed(
                    options.map(|it| format!("{} == {it}", self.left)),
                    " or ",
                ));
            }
        };
        write!(f, "{} {sign} {}", self.left, self.right)
    }
}
