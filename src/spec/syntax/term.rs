//! A parsed expression with its type, and the errors for one of the wrong type.

use std::ops::Range;

use super::{ParseError, Result};
use crate::spec::expr::Expr;
use crate::spec::value::FieldId;

/// An expression with its type and its place in the text.
#[derive(Debug, Clone)]
pub struct Term<'a> {
    pub typed: Typed<'a>,
    pub at: Range<usize>,
}

#[derive(Debug, Clone)]
pub enum Typed<'a> {
    Number(Expr),
    /// A real, held multiplied by ten to this power. Reals can be compared, but allow no arithmetic.
    Real(Expr, u32),
    Bool(Expr),
    /// The index of a symbol or a word in this field's domain.
    Member(Expr, FieldId),
    Text(&'a str),
    Cell(FieldId),
    /// A row or a grid.
    Items(FieldId),
    Tuple(Vec<Term<'a>>),
}

impl Term<'_> {
    pub fn number(self) -> Result<Expr> {
        match self.typed {
            Typed::Number(number) => Ok(number),
            Typed::Real(Expr::Number(_), _) => Err(self
                .type_error("a whole number")
                .help("for fractions, use `real(low, high)`")),
            Typed::Real(..) => Err(self
                .type_error("a whole number")
                .help("a real can only be compared")),
            Typed::Cell(_) => Err(self.type_error("a number").help("add `.row` or `.col`")),
            Typed::Items(_) => Err(self
                .type_error("a number")
                .help("index it, or use len, sum, min, max or count")),
            _ => Err(self.type_error("a number")),
        }
    }

    /// An integer or a real, with its number of decimals.
    pub fn decimal(self) -> Result<(Expr, u32)> {
        match self.typed {
            Typed::Real(real, digits) => Ok((real, digits)),
            _ => Ok((self.number()?, 0)),
        }
    }

    /// 1 for a tuple, and 2 for a tuple of tuples, as follows `in`.
    pub(super) fn tuple_depth(&self) -> usize {
        match &self.typed {
            Typed::Tuple(terms) => 1 + terms.iter().map(Term::tuple_depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    pub fn condition(self) -> Result<Expr> {
        match self.typed {
            Typed::Bool(truth) => Ok(truth),
            _ => Err(self
                .type_error("a condition")
                .help("compare it, as in `n <= 10`")),
        }
    }

    pub fn type_error(&self, expected: &str) -> ParseError {
        let found = match self.typed {
            Typed::Number(_) => "a number",
            Typed::Real(..) => "a real",
            Typed::Tuple(_) => "several values",
            Typed::Bool(_) => "a condition",
            Typed::Member(..) => "a symbol or a word",
            Typed::Text(_) => "text",
            Typed::Cell(_) => "a cell",
            Typed::Items(_) => "a list, a string or a grid",
        };
        ParseError::new(
            self.at.clone(),
            format!("expected {expected}, found {found}"),
        )
    }
}
