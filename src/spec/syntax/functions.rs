//! The functions of the expression language.

use super::expression::{Is, Term};
use super::{Mistake, Parser, Result};
use crate::spec::expr::{Expr, Fold, Op};
use crate::spec::model::{Domain, FieldId, Total};

const FUNCTIONS: [&str; 6] = ["min", "max", "abs", "len", "sum", "count"];

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Result<Expr> {
        let name = self.tokens.take();
        if !FUNCTIONS.contains(&name.text) {
            return Err(
                Mistake::new(name.at, format!("there is no function `{}`", name.text))
                    .suggest(name.text, &FUNCTIONS),
            );
        }
        self.tokens.expect("(")?;
        let first = self.expression()?;
        let result = match (name.text, &first.is) {
            ("len", Is::Items(id)) => Expr::Fold(Fold::Len, *id),
            ("count", &Is::Items(id)) => {
                self.tokens.expect(",")?;
                let wanted = self.expression()?;
                Expr::Count(id, self.values_of(self.domain_of(id), &wanted)?)
            }
            ("len" | "count", _) => return Err(first.is_not("a list, a string or a grid")),
            ("min", Is::Items(id)) => self.fold(Fold::Min, *id, &first)?,
            ("max", Is::Items(id)) => self.fold(Fold::Max, *id, &first)?,
            ("sum", Is::Items(id)) => {
                let sum = self.fold(Fold::Sum, *id, &first)?;
                if self.is_visible(*id) {
                    sum
                } else {
                    self.total(sum, &first)?
                }
            }
            ("sum", _) => self.total(first.clone().number()?, &first)?,
            ("abs", _) => Op::Distance.of(first.number()?, Expr::Number(0)),
            _ => {
                let op = if name.text == "min" { Op::Min } else { Op::Max };
                self.tokens.expect(",")?;
                let mut result = op.of(first.number()?, self.expression()?.number()?);
                while self.tokens.eat(",") {
                    result = op.of(result, self.expression()?.number()?);
                }
                result
            }
        };
        self.tokens.expect(")")?;
        Ok(result)
    }

    fn fold(&self, fold: Fold, id: FieldId, term: &Term<'_>) -> Result<Expr> {
        match self.domain_of(id) {
            Domain::Int { .. } => Ok(Expr::Fold(fold, id)),
            _ => Err(Mistake::new(term.at.clone(), "its items are not integers")
                .help("`count` and `len` work on any items")),
        }
    }

    /// The sum of `term` over all the rounds of a block that has ended.
    fn total(&mut self, term: Expr, written: &Term<'_>) -> Result<Expr> {
        let after = self
            .anchor(&term, written.at.clone())?
            .filter(|id| !self.is_visible(*id) && term.mentions(*id));
        let Some(after) = after else {
            return Err(Mistake::new(
                written.at.clone(),
                "there is only one of these here, so nothing to add up",
            )
            .help("use `sum` after the `}` of the repeat that holds it"));
        };
        let path = &self.format[after].path;
        let shared = path
            .iter()
            .zip(&self.path)
            .take_while(|(theirs, ours)| theirs == ours)
            .count();
        self.format.totals.push(Total {
            term,
            after,
            repeat: path[shared].owner,
        });
        Ok(Expr::Total(self.format.totals.len() - 1))
    }
}
