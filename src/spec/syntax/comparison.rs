//! Parsing comparisons and `in`, between numbers, symbols, words, strings, cells and tuples.

use super::domain::alphabet;
use super::expression::{Is, Term};
use super::{Mistake, Parser, Result};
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
            return Ok(self.term(start, Is::Truth(found)));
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

    pub(super) fn compare(&self, op: Op, left: Term<'a>, right: Term<'a>) -> Result<Expr> {
        let is_like = |first: &FieldId, second: &FieldId| {
            self.domain_of(*first).is_like(self.domain_of(*second))
        };
        let is_row = |id: &FieldId| matches!(self.format[*id].kind, Kind::Row(_));
        let order = |id: &FieldId, other| Expr::Compare(*id, Box::new(other));
        let (left, right) = match (&left.is, &right.is) {
            (Is::Member(member, id), Is::Text(_) | Is::Number(_)) => {
                (member.clone(), self.value_of(*id, &right)?)
            }
            (Is::Text(_), Is::Member(member, id)) => (self.value_of(*id, &left)?, member.clone()),
            (Is::Member(first, id), Is::Member(second, other)) if is_like(id, other) => {
                (first.clone(), second.clone())
            }
            (Is::Items(id), Is::Items(other)) if is_like(id, other) => {
                (order(id, Expr::Field(*other)), Expr::ZERO)
            }
            (Is::Items(id), Is::Text(text)) if is_row(id) => {
                (order(id, self.string(*id, text, &right)?), Expr::ZERO)
            }
            (Is::Text(text), Is::Items(id)) if is_row(id) => {
                (Expr::ZERO, order(id, self.string(*id, text, &left)?))
            }
            (Is::Cell(first), Is::Cell(second)) => {
                let parts = |id| {
                    [Expr::RowOf(id), Expr::ColOf(id)].map(|part| Term {
                        is: Is::Number(part),
                        at: left.at.clone(),
                    })
                };
                return self.compare_tuples(op, &parts(*first), &parts(*second));
            }
            (Is::Tuple(first), Is::Tuple(second)) if first.len() == second.len() => {
                return self.compare_tuples(op, first, second);
            }
            _ => {
                let digits = |term: &Term<'_>| {
                    if let Is::Real(_, digits) = term.is {
                        digits
                    } else {
                        0
                    }
                };
                let most = digits(&left).max(digits(&right));
                let aligned = |term: Term<'_>| {
                    let factor = Int::pow(10, most - digits(&term));
                    let number = if let Is::Real(real, _) = term.is {
                        real
                    } else {
                        term.number()?
                    };
                    Ok(if factor == 1 {
                        number
                    } else {
                        Op::Multiply.of(number, Expr::Number(factor))
                    })
                };
                (aligned(left)?, aligned(right)?)
            }
        };
        Ok(op.of(left, right))
    }

    /// The first pair that differs decides.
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
        let tests: Vec<_> = match (&item.is, &choices.is) {
            (_, Is::Items(id)) => {
                let count = self.count_in(*id, &item)?;
                return Ok(if is_negated {
                    count.negated()
                } else {
                    Op::AtMost.of(Expr::ONE, count)
                });
            }
            (Is::Member(member, id), Is::Text(_)) => {
                let values = self.values_of(self.domain_of(*id), &choices)?.into_iter();
                values
                    .map(|value| op.of(member.clone(), Expr::Number(value)))
                    .collect()
            }
            (_, Is::Tuple(choices)) => choices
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

    /// How many items of the row or grid `id` are `wanted`.
    pub(super) fn count_in(&self, id: FieldId, wanted: &Term<'_>) -> Result<Expr> {
        match (self.domain_of(id), &wanted.is) {
            (Domain::Int { .. }, Is::Number(item)) if item.constant().is_none() => {
                Ok(Expr::Occurrences(id, Box::new(item.clone())))
            }
            (domain, Is::Member(item, other)) if domain == self.domain_of(*other) => {
                Ok(Expr::Occurrences(id, Box::new(item.clone())))
            }
            (Domain::Real { digits, .. }, Is::Real(item, others)) if digits == others => {
                Ok(Expr::Occurrences(id, Box::new(item.clone())))
            }
            (domain, _) => Ok(Expr::Count(id, self.values_of(domain, wanted)?)),
        }
    }

    fn value_of(&self, id: FieldId, term: &Term<'_>) -> Result<Expr> {
        match self.values_of(self.domain_of(id), term)?[..] {
            [value] => Ok(Expr::Number(value)),
            _ => Err(Mistake::new(term.at.clone(), "expected one symbol")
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
        match (domain, &term.is) {
            (Domain::Symbol(_), Is::Text(text)) if *text != " " => {
                let symbols = alphabet(text, &term.at)?.into_iter();
                symbols
                    .map(|symbol| constant(domain, &char::from(symbol).to_string(), term))
                    .collect()
            }
            (Domain::Symbol(_) | Domain::Word(_), Is::Text(word)) => {
                Ok(vec![constant(domain, word, term)?])
            }
            (Domain::Int { width, .. }, Is::Number(Expr::Number(number))) => {
                Ok(vec![constant(domain, &format!("{number:0width$}"), term)?])
            }
            (Domain::Int { .. } | Domain::Real { .. }, _) => Err(term.is_not("a constant integer")),
            _ => Err(term.is_not("text").help("put symbols and words in quotes")),
        }
    }
}

/// The value of `domain` that `token`, a part of `term`, spells.
fn constant(domain: &Domain, token: &str, term: &Term<'_>) -> Result<Int> {
    let value = domain
        .parse(token.as_bytes())
        .filter(|value| domain.span().contains(*value));
    value.ok_or_else(|| {
        Mistake::new(term.at.clone(), format!("`{token}` cannot occur here"))
            .help(format!("expected {}", domain.describe(domain.span())))
    })
}
