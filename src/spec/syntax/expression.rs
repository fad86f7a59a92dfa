//! Parsing the operators of an expression, from the loosest (`or`) to the tightest (`^`).

use super::term::{Term, Typed};
use super::{ParseError, Parser, Result, TokenKind};
use crate::spec::expr::{Expr, Op};
use crate::spec::spelling::decimal;
use crate::spec::value::Int;

const MAX_NODES: usize = 10_000;

impl<'a> Parser<'a> {
    /// Parses an integer expression that uses only fields in scope, such as a bound or a size.
    pub fn bound(&mut self) -> Result<Expr> {
        let term = self.expression()?;
        self.as_bound(term)
    }

    pub fn as_bound(&self, term: Term<'_>) -> Result<Expr> {
        let at = term.at.clone();
        let bound = term.number()?;
        match bound.fields().into_iter().find(|id| !self.is_visible(*id)) {
            Some(id) => Err(ParseError::new(
                at,
                format!(
                    "`{}` belongs to a block that has ended",
                    self.format[id].name
                ),
            )
            .help("use it inside that block, or use its `sum`")),
            None if bound.constant().is_none()
                && !bound.has(|node| !matches!(node, Expr::Number(_) | Expr::Binary(..))) =>
            {
                Err(ParseError::new(at, "this overflows or divides by zero"))
            }
            None => Ok(bound),
        }
    }

    pub fn expression(&mut self) -> Result<Term<'a>> {
        let term = self.nested(|parser| parser.logic("or", Op::Or, Self::conjunction))?;
        // `in` and chained comparisons copy an operand, so nesting them could grow without bound.
        let mut nodes = 0;
        if let Typed::Number(expr)
        | Typed::Bool(expr)
        | Typed::Member(expr, _)
        | Typed::Real(expr, _) = &term.typed
        {
            expr.walk(&mut |_| nodes += 1);
        }
        match nodes > MAX_NODES {
            true => Err(ParseError::new(
                term.at,
                format!("written out, this is past the limit of {MAX_NODES} terms"),
            )),
            false => Ok(term),
        }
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
            let joined = op.of(left.condition()?, operand(self)?.condition()?);
            left = self.term(start, Typed::Bool(joined));
        }
        Ok(left)
    }

    pub(super) fn negation(&mut self) -> Result<Term<'a>> {
        let start = self.tokens.position();
        if !self.tokens.eat("not") {
            return self.comparison();
        }
        let negated = self.nested(Self::negation)?.condition()?.negated();
        Ok(self.term(start, Typed::Bool(negated)))
    }

    pub(super) fn sum(&mut self) -> Result<Term<'a>> {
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
            left = self.term(start, Typed::Number(result));
        }
        Ok(left)
    }

    fn power(&mut self) -> Result<Term<'a>> {
        let start = self.tokens.position();
        if self.tokens.eat("-") {
            let negative = match self.nested(Self::power)? {
                Term {
                    typed: Typed::Real(real, digits),
                    ..
                } => Typed::Real(Op::Subtract.of(Expr::ZERO, real), digits),
                term => Typed::Number(Op::Subtract.of(Expr::ZERO, term.number()?)),
            };
            return Ok(self.term(start, negative));
        }
        let base = self.primary()?;
        if !self.tokens.eat("^") && !self.tokens.eat("**") {
            return Ok(base);
        }
        let result = Op::Power.of(base.number()?, self.nested(Self::power)?.number()?);
        Ok(self.term(start, Typed::Number(result)))
    }

    fn primary(&mut self) -> Result<Term<'a>> {
        let token = self.tokens.peek().clone();
        let typed = match token.kind {
            TokenKind::Number => {
                let text = self.tokens.take().text;
                match (0..=18).find_map(|digits| Some((scaled(text, digits)?, digits))) {
                    Some((whole, 0)) => Typed::Number(Expr::Number(whole)),
                    Some((real, digits)) => Typed::Real(Expr::Number(real), digits),
                    None => {
                        return Err(ParseError::new(
                            token.at,
                            "expected a number of at most 38 digits",
                        ));
                    }
                }
            }
            TokenKind::Text => Typed::Text(self.tokens.take().unquoted()),
            TokenKind::Name if token.text == "if" && self.find("if").is_none() => {
                self.conditional()?
            }
            TokenKind::Name if self.tokens.peek_second().text == "(" => self.function()?,
            TokenKind::Name => self.reference()?,
            _ if self.tokens.eat("(") => match self.terms(")")? {
                mut terms if terms.len() == 1 => terms.remove(0).typed,
                terms => match terms.iter().find(|term| term.tuple_depth() > 1) {
                    Some(deep) => {
                        return Err(ParseError::new(deep.at.clone(), "tuples nest too deeply"));
                    }
                    None => Typed::Tuple(terms),
                },
            },
            _ => return Err(self.tokens.unexpected("a number or a field's name")),
        };
        Ok(self.term(token.at.start, typed))
    }

    /// One or more expressions with commas between them, and then `close`.
    pub(super) fn terms(&mut self, close: &str) -> Result<Vec<Term<'a>>> {
        let mut terms = vec![self.expression()?];
        while self.tokens.eat(",") {
            terms.push(self.expression()?);
        }
        self.tokens.expect(close)?;
        Ok(terms)
    }

    /// `if … then … else …`. Between conditions, the `else` may be left out.
    fn conditional(&mut self) -> Result<Typed<'a>> {
        self.tokens.take();
        let condition = self.expression()?.condition()?;
        self.tokens.expect("then")?;
        let choose = |first, second| Expr::If(Box::new([condition, first, second]));
        let first = self.expression()?;
        if let Typed::Bool(first) = first.typed {
            let second = match self.tokens.eat("else") {
                true => self.expression()?.condition()?,
                false => Expr::ONE,
            };
            return Ok(Typed::Bool(choose(first, second)));
        }
        let first = first.number()?;
        self.tokens.expect("else")?;
        Ok(Typed::Number(choose(first, self.expression()?.number()?)))
    }

    pub(super) fn term(&self, start: usize, typed: Typed<'a>) -> Term<'a> {
        Term {
            typed,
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
