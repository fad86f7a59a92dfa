//! Parsing comparisons and `in`, between numbers, symbols, words, strings, cells and tuples.

use super::domain::alphabet;
use super::term::{Term, Typed};
use super::{ParseError, Parser, Result};
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Domain, Kind};
use crate::spec::value::{FieldId, Int};

impl<'a> Parser<'a> {
    /// Comparisons chain, as in `1 <= l <= r`.
    pub(super) fn comparison(&mut self) -> Result<Term<'a>> {
        let mut left = self.sum()?;
        let start = left.at.start;
        let is_negated = self.tokens.peek_second().text == "in" && self.tokens.eat("not");
        if self.tokens.eat("in") {
            let choices = self.sum()?;
            let found = self.membership(left, choices, is_negated)?;
            return Ok(self.term(start, Typed::Bool(found)));
        }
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
                _ => return Ok(all.map_or(left, |all| self.term(start, Typed::Bool(all)))),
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

    pub(super) fn compare(&self, op: Op, left: Term<'a>, right: Term<'a>) -> Result<Expr> {
        let is_like = |first: &FieldId, second: &FieldId| {
            self.domain_of(*first).is_like(self.domain_of(*second))
        };
        let is_row = |id: &FieldId| matches!(self.format[*id].kind, Kind::Row(_));
        let order = |id: &FieldId, other| Expr::Compare(*id, Box::new(other));
        let (left, right) = match (&left.typed, &right.typed) {
            (Typed::Member(member, id), Typed::Text(_) | Typed::Number(_)) => {
                (member.clone(), self.value_of(*id, &right)?)
            }
            (Typed::Text(_), Typed::Member(member, id)) => {
                (self.value_of(*id, &left)?, member.clone())
            }
            (Typed::Member(first, id), Typed::Member(second, other)) if is_like(id, other) => {
                (first.clone(), second.clone())
            }
            (Typed::Items(id), Typed::Items(other)) if is_like(id, other) => {
                (order(id, Expr::Field(*other)), Expr::ZERO)
            }
            (Typed::Items(id), Typed::Text(text)) if is_row(id) => {
                (order(id, self.string(*id, text, &right)?), Expr::ZERO)
            }
            (Typed::Text(text), Typed::Items(id)) if is_row(id) => {
                (Expr::ZERO, order(id, self.string(*id, text, &left)?))
            }
            (Typed::Cell(first), Typed::Cell(second)) => {
                let parts = |id| {
                    [Expr::RowOf(id), Expr::ColOf(id)].map(|part| Term {
                        typed: Typed::Number(part),
                        at: left.at.clone(),
                    })
                };
                return self.compare_tuples(op, &parts(*first), &parts(*second));
            }
            (Typed::Tuple(first), Typed::Tuple(second)) if first.len() == second.len() => {
                return self.compare_tuples(op, first, second);
            }
            _ => {
                let ((left, left_digits), (right, right_digits)) =
                    (left.decimal()?, right.decimal()?);
                // The side with fewer decimals is scaled up to match the other.
                let scaled = |number, own: u32, other: u32| match other.saturating_sub(own) {
                    0 => number,
                    more => Op::Multiply.of(number, Expr::Number(Int::pow(10, more))),
                };
                (
                    scaled(left, left_digits, right_digits),
                    scaled(right, right_digits, left_digits),
                )
            }
        };
        Ok(op.of(left, right))
    }

    /// Compares lexicographically.
    fn compare_tuples(&self, op: Op, left: &[Term<'a>], right: &[Term<'a>]) -> Result<Expr> {
        let first = |op| self.compare(op, left[0].clone(), right[0].clone());
        if left.len() == 1 {
            return first(op);
        }
        let rest = self.compare_tuples(op, &left[1..], &right[1..])?;
        Ok(match op {
            Op::Equal => Op::And.of(first(op)?, rest),
            Op::Unequal => Op::Or.of(first(op)?, rest),
            _ => Op::And.of(first(Op::AtMost)?, Op::Or.of(first(Op::Less)?, rest)),
        })
    }

    fn membership(&self, item: Term<'a>, choices: Term<'a>, is_negated: bool) -> Result<Expr> {
        let (op, join) = if is_negated {
            (Op::Unequal, Op::And)
        } else {
            (Op::Equal, Op::Or)
        };
        let tests: Vec<_> = match (&item.typed, &choices.typed) {
            (_, Typed::Items(id)) => {
                let count = self.count_in(*id, &item)?;
                return Ok(if is_negated {
                    count.negated()
                } else {
                    Op::AtMost.of(Expr::ONE, count)
                });
            }
            (Typed::Member(member, id), Typed::Text(_)) => {
                let values = self.values_of(self.domain_of(*id), &choices)?.into_iter();
                values
                    .map(|value| op.of(member.clone(), Expr::Number(value)))
                    .collect()
            }
            (_, Typed::Tuple(choices)) => choices
                .iter()
                .map(|choice| self.compare(op, item.clone(), choice.clone()))
                .collect::<Result<_>>()?,
            _ => return self.compare(op, item, choices),
        };
        Ok(tests
            .into_iter()
            .reduce(|all, test| join.of(all, test))
            .expect("there is a choice"))
    }

    /// An expression for how many items of the row or grid `id` equal `wanted`.
    pub(super) fn count_in(&self, id: FieldId, wanted: &Term<'_>) -> Result<Expr> {
        match (self.domain_of(id), &wanted.typed) {
            (Domain::Int { .. }, Typed::Number(item)) if item.constant().is_none() => {
                Ok(Expr::Occurrences(id, Box::new(item.clone())))
            }
            (domain, Typed::Member(item, other)) if domain == self.domain_of(*other) => {
                Ok(Expr::Occurrences(id, Box::new(item.clone())))
            }
            (Domain::Real { digits, .. }, Typed::Real(item, others)) if digits == others => {
                Ok(Expr::Occurrences(id, Box::new(item.clone())))
            }
            (domain, _) => Ok(Expr::Count(id, self.values_of(domain, wanted)?)),
        }
    }

    fn value_of(&self, id: FieldId, term: &Term<'_>) -> Result<Expr> {
        match self.values_of(self.domain_of(id), term)?[..] {
            [value] => Ok(Expr::Number(value)),
            _ => Err(ParseError::new(term.at.clone(), "expected one symbol")
                .help("for any of several, use `in`")),
        }
    }

    /// `text` as a value of the string `id`.
    fn string(&self, id: FieldId, text: &str, term: &Term<'_>) -> Result<Expr> {
        let symbols = text
            .chars()
            .map(|symbol| constant(self.domain_of(id), &symbol.to_string(), term));
        symbols.collect::<Result<_>>().map(Expr::Text)
    }

    /// The values that a constant stands for in `domain`: an integer, a word, or any number of symbols.
    pub fn values_of(&self, domain: &Domain, term: &Term<'_>) -> Result<Vec<Int>> {
        match (domain, &term.typed) {
            (Domain::Symbol(_), Typed::Text(text)) if *text != " " => {
                let symbols = alphabet(text, &term.at)?.into_iter();
                symbols
                    .map(|symbol| constant(domain, &char::from(symbol).to_string(), term))
                    .collect()
            }
            (Domain::Symbol(_) | Domain::Word(_), Typed::Text(word)) => {
                Ok(vec![constant(domain, word, term)?])
            }
            (Domain::Int { width, .. }, Typed::Number(Expr::Number(number))) => {
                Ok(vec![constant(domain, &format!("{number:0width$}"), term)?])
            }
            (Domain::Int { .. } | Domain::Real { .. }, _) => {
                Err(term.type_error("a constant integer"))
            }
            _ => Err(term
                .type_error("text")
                .help("put symbols and words in quotes")),
        }
    }
}

/// Parses `token` as a value of `domain`. An error points at `term`.
fn constant(domain: &Domain, token: &str, term: &Term<'_>) -> Result<Int> {
    let value = domain
        .parse(token.as_bytes())
        .filter(|value| domain.span().contains(*value));
    value.ok_or_else(|| {
        ParseError::new(term.at.clone(), format!("`{token}` cannot occur here"))
            .help(format!("expected {}", domain.describe(domain.span())))
    })
}
