//! Parsing expressions and checking their types.

use std::ops::Range;

use super::tokens::Sort;
use super::{Mistake, Parser, Result};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Domain, FieldId, Kind};
use crate::spec::spelling::decimal;
use crate::spec::value::Int;

/// An expression with its type and its place in the text.
#[derive(Debug, Clone)]
pub struct Term<'a> {
    pub is: Is<'a>,
    pub at: Range<usize>,
}

#[derive(Debug, Clone)]
pub enum Is<'a> {
    Number(Expr),
    Truth(Expr),
    /// A symbol or a word of this field's domain.
    Member(Expr, FieldId),
    Text(&'a str),
    Cell(FieldId),
    /// A row or a grid.
    Items(FieldId),
}

impl Term<'_> {
    pub fn number(self) -> Result<Expr> {
        match self.is {
            Is::Number(number) => Ok(number),
            Is::Cell(_) => Err(self.is_not("a number").help("add `.row` or `.col`")),
            Is::Items(_) => Err(self
                .is_not("a number")
                .help("index it, or use len, sum, min, max or count")),
            _ => Err(self.is_not("a number")),
        }
    }

    pub fn truth(self) -> Result<Expr> {
        match self.is {
            Is::Truth(truth) => Ok(truth),
            _ => Err(self
                .is_not("a condition")
                .help("compare it, as in `n <= 10`")),
        }
    }

    pub fn is_not(&self, expected: &str) -> Mistake {
        let found = match self.is {
            Is::Number(_) => "a number",
            Is::Truth(_) => "a condition",
            Is::Member(..) => "a symbol or a word",
            Is::Text(_) => "text",
            Is::Cell(_) => "a cell",
            Is::Items(_) => "a list, a string or a grid",
        };
        Mistake::new(
            self.at.clone(),
            format!("expected {expected}, found {found}"),
        )
    }
}

impl<'a> Parser<'a> {
    /// A number that only depends on fields with one value here.
    pub(super) fn bound(&mut self) -> Result<Expr> {
        let term = self.expression()?;
        let at = term.at.clone();
        let bound = term.number()?;
        match bound.fields().into_iter().find(|id| !self.is_visible(*id)) {
            Some(id) => Err(Mistake::new(
                at,
                format!(
                    "`{}` belongs to a block that has ended",
                    self.format[id].name
                ),
            )
            .help("use it inside that block, or use its `sum`")),
            None if bound.fields().is_empty()
                && self.format.totals.is_empty()
                && bound.constant().is_none() =>
            {
                Err(Mistake::new(at, "this overflows or divides by zero"))
            }
            None => Ok(bound),
        }
    }

    pub(super) fn expression(&mut self) -> Result<Term<'a>> {
        self.nested(|parser| parser.logic("or", Op::Or, Self::conjunction))
    }

    fn conjunction(&mut self) -> Result<Term<'a>> {
        self.logic("and", Op::And, Self::negation)
    }

    fn logic(
        &mut self,
        word: &str,
        op: Op,
        operand: fn(&mut Self) -> Result<Term<'a>>,
    ) -> Result<Term<'a>> {
        let mut left = operand(self)?;
        while self.tokens.eat(word) {
            let start = left.at.start;
            let joined = op.of(left.truth()?, operand(self)?.truth()?);
            left = self.term(start, Is::Truth(joined));
        }
        Ok(left)
    }

    pub(super) fn negation(&mut self) -> Result<Term<'a>> {
        let start = self.tokens.position();
        if !self.tokens.eat("not") {
            return self.comparison();
        }
        let negated = Op::Equal.of(self.nested(Self::negation)?.truth()?, Expr::Number(0));
        Ok(self.term(start, Is::Truth(negated)))
    }

    /// Comparisons chain, as in `1 <= l <= r`.
    fn comparison(&mut self) -> Result<Term<'a>> {
        let mut left = self.sum()?;
        let start = left.at.start;
        let mut all: Option<Expr> = None;
        loop {
            let (op, flipped) = match self.tokens.peek().text {
                "<" => (Op::Less, false),
                "<=" => (Op::AtMost, false),
                ">" => (Op::Less, true),
                ">=" => (Op::AtMost, true),
                "==" => (Op::Equal, false),
                "!=" => (Op::Unequal, false),
                "=" => {
                    return Err(self
                        .tokens
                        .unexpected("a comparison")
                        .help("equality is `==`"));
                }
                _ => return Ok(all.map_or(left, |all| self.term(start, Is::Truth(all)))),
            };
            self.tokens.take();
            let right = self.sum()?;
            let (first, second) = if flipped {
                (right.clone(), left)
            } else {
                (left, right.clone())
            };
            let link = self.compare(op, first, second)?;
            all = Some(all.map_or(link.clone(), |all| Op::And.of(all, link)));
            left = right;
        }
    }

    fn compare(&self, op: Op, left: Term<'a>, right: Term<'a>) -> Result<Expr> {
        let is_equality = matches!(op, Op::Equal | Op::Unequal);
        match (&left.is, &right.is) {
            (Is::Text(_), Is::Member(..)) if is_equality => self.compare(op, right, left),
            (Is::Member(member, id), Is::Text(_) | Is::Number(_)) if is_equality => {
                match self.values_of(self.domain_of(*id), &right)?[..] {
                    [value] => Ok(op.of(member.clone(), Expr::Number(value))),
                    _ => Err(Mistake::new(right.at, "expected one symbol")),
                }
            }
            (Is::Member(first, id), Is::Member(second, other))
                if is_equality && self.domain_of(*id) == self.domain_of(*other) =>
            {
                Ok(op.of(first.clone(), second.clone()))
            }
            (Is::Cell(first), Is::Cell(second)) if is_equality => {
                let join = if op == Op::Equal { Op::And } else { Op::Or };
                Ok(join.of(
                    op.of(Expr::RowOf(*first), Expr::RowOf(*second)),
                    op.of(Expr::ColOf(*first), Expr::ColOf(*second)),
                ))
            }
            _ => Ok(op.of(left.number()?, right.number()?)),
        }
    }

    pub(super) fn domain_of(&self, id: FieldId) -> &Domain {
        self.format[id]
            .kind
            .domain()
            .expect("members and items have a domain")
    }

    /// The values that a constant stands for in `domain`: an integer, a word, or any number of symbols.
    pub(super) fn values_of(&self, domain: &Domain, term: &Term<'_>) -> Result<Vec<Int>> {
        let unknown = |what: &str| {
            Mistake::new(term.at.clone(), format!("`{what}` cannot occur here"))
                .help(format!("expected {}", domain.describe(domain.span())))
        };
        let parse = |token: &str| {
            domain
                .parse(token.as_bytes())
                .filter(|value| domain.span().contains(*value))
                .ok_or_else(|| unknown(token))
        };
        match (domain, &term.is) {
            (Domain::Symbol(_), Is::Text(text)) => super::types::alphabet(text, &term.at)?
                .iter()
                .map(|symbol| parse(&char::from(*symbol).to_string()))
                .collect(),
            (Domain::Word(_), Is::Text(word)) => Ok(vec![parse(word)?]),
            (Domain::Int { .. }, Is::Number(Expr::Number(number))) => {
                Ok(vec![parse(&number.to_string())?])
            }
            (Domain::Int { .. } | Domain::Real { .. }, _) => Err(term.is_not("a constant integer")),
            _ => Err(term.is_not("text").help("put symbols and words in quotes")),
        }
    }

    fn sum(&mut self) -> Result<Term<'a>> {
        self.arithmetic(&[("+", Op::Add), ("-", Op::Subtract)], Self::product)
    }

    fn product(&mut self) -> Result<Term<'a>> {
        self.arithmetic(
            &[
                ("*", Op::Multiply),
                ("/", Op::Divide),
                ("//", Op::Divide),
                ("%", Op::Remainder),
            ],
            Self::power,
        )
    }

    fn arithmetic(
        &mut self,
        signs: &[(&str, Op)],
        operand: fn(&mut Self) -> Result<Term<'a>>,
    ) -> Result<Term<'a>> {
        let mut left = operand(self)?;
        while let Some((_, op)) = signs.iter().find(|(sign, _)| self.tokens.eat(sign)) {
            let start = left.at.start;
            let result = op.of(left.number()?, operand(self)?.number()?);
            left = self.term(start, Is::Number(result));
        }
        Ok(left)
    }

    fn power(&mut self) -> Result<Term<'a>> {
        let start = self.tokens.position();
        let (op, left) = if self.tokens.eat("-") {
            (Op::Subtract, Expr::Number(0))
        } else {
            let base = self.primary()?;
            if !self.tokens.eat("^") && !self.tokens.eat("**") {
                return Ok(base);
            }
            (Op::Power, base.number()?)
        };
        let result = op.of(left, self.nested(Self::power)?.number()?);
        Ok(self.term(start, Is::Number(result)))
    }

    fn primary(&mut self) -> Result<Term<'a>> {
        let token = self.tokens.peek().clone();
        let is = match token.sort {
            Sort::Number => {
                let whole = scaled(self.tokens.take().text, 0);
                Is::Number(Expr::Number(whole.ok_or_else(|| {
                    Mistake::new(
                        token.at.clone(),
                        "expected a whole number of at most 38 digits",
                    )
                    .help("for fractions, use `real(low, high)`")
                })?))
            }
            Sort::Text => Is::Text(self.tokens.take().unquoted()),
            Sort::Name if self.tokens.peek_second().text == "(" => Is::Number(self.function()?),
            Sort::Name => self.reference()?,
            _ if self.tokens.eat("(") => {
                let inner = self.expression()?;
                self.tokens.expect(")")?;
                inner.is
            }
            _ => return Err(self.tokens.unexpected("a number or a field's name")),
        };
        Ok(self.term(token.at.start, is))
    }

    /// A field, with any indices or a coordinate after it.
    fn reference(&mut self) -> Result<Is<'a>> {
        let name = self.tokens.take();
        let Some(id) = self.find(name.text) else {
            let known: Vec<_> = self
                .named_fields()
                .map(|id| self.format[id].name.as_str())
                .collect();
            return Err(Mistake::new(
                name.at,
                format!("no earlier field is called `{}`", name.text),
            )
            .suggest(name.text, &known));
        };
        let (expr, domain) = match self.format[id].kind.clone() {
            Kind::Scalar(domain) => (Expr::Field(id), Some(domain)),
            Kind::Row(row) if self.tokens.peek().text == "[" => (
                Expr::Item(id, vec![self.index()?.number()?]),
                Some(row.domain),
            ),
            Kind::Grid(grid) if self.tokens.peek().text == "[" => {
                let indices = match self.index()? {
                    Term {
                        is: Is::Cell(cell), ..
                    } => vec![Expr::RowOf(cell), Expr::ColOf(cell)],
                    row => vec![row.number()?, self.index()?.number()?],
                };
                (Expr::Item(id, indices), Some(grid.domain))
            }
            Kind::Row(_) | Kind::Grid(_) => return Ok(Is::Items(id)),
            Kind::Cell(cell) if self.tokens.eat(".") => {
                let coordinate = match () {
                    () if self.tokens.eat("row") => Expr::RowOf(id),
                    () if self.tokens.eat("col") => Expr::ColOf(id),
                    () => return Err(self.tokens.unexpected("`row` or `col`")),
                };
                return Ok(Is::Number(Op::Add.of(coordinate, Expr::Number(cell.base))));
            }
            Kind::Cell(_) => return Ok(Is::Cell(id)),
            _ => (Expr::Field(id), None),
        };
        match domain {
            Some(Domain::Int { .. }) => Ok(Is::Number(expr)),
            Some(Domain::Word(_) | Domain::Symbol(_)) => Ok(Is::Member(expr, id)),
            _ => Err(Mistake::new(
                name.at,
                "reals, trees and graphs cannot be used in expressions",
            )
            .help("name a `validator` for this condition")),
        }
    }

    fn index(&mut self) -> Result<Term<'a>> {
        self.tokens.expect("[")?;
        let index = self.expression()?;
        self.tokens.expect("]")?;
        Ok(index)
    }

    fn term(&self, start: usize, is: Is<'a>) -> Term<'a> {
        Term {
            is,
            at: self.tokens.since(start),
        }
    }
}

/// A number token times ten to the power of `digits`, if that is a whole number.
pub fn scaled(token: &str, digits: u32) -> Option<Int> {
    let token = token.replace('_', "");
    let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((&token, "0"));
    let digits = digits
        .checked_add_signed(exponent.parse().ok()?)
        .filter(|digits| *digits <= 38)?;
    decimal(mantissa.as_bytes(), digits)
}
