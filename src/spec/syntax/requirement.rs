//! Splitting a `require` into conditions, and hanging each on the field that settles it.
//!
//! The reader then reports a broken one on the right line, and the generator can meet it while
//! drawing that field.

use std::ops::Range;

use super::{Mistake, Parser, Result};
use crate::base::text::escape_line;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Check, FieldId, Kind};

impl Parser<'_> {
    pub(super) fn requirement(&mut self) -> Result<()> {
        let start = self.tokens.position();
        let mut parts = Vec::new();
        loop {
            let part = self.negation()?;
            parts.push((part.at.clone(), part.truth()?));
            if !self.tokens.eat("and") {
                break;
            }
        }
        // `or` binds more loosely, so what looked like separate conditions is one.
        if self.tokens.eat("or") {
            let left = parts
                .drain(..)
                .map(|(_, part)| part)
                .reduce(|all, part| Op::And.of(all, part));
            let whole = Op::Or.of(
                left.expect("one part was parsed"),
                self.expression()?.truth()?,
            );
            parts.push((self.tokens.since(start), whole));
        }
        for (at, condition) in parts {
            let text = format!("`{}`", escape_line(self.tokens.source(at.clone())));
            self.attach(Check { condition, text }, at)?;
        }
        Ok(())
    }

    pub(super) fn attach(&mut self, check: Check, at: Range<usize>) -> Result<()> {
        if let Expr::Binary(Op::And, left, right) = check.condition {
            self.attach(
                Check {
                    condition: *left,
                    text: check.text.clone(),
                },
                at.clone(),
            )?;
            return self.attach(
                Check {
                    condition: *right,
                    text: check.text,
                },
                at,
            );
        }
        match self.anchor(&check.condition, at.clone())? {
            Some(anchor) => self.format.fields[anchor.0].checks.push(check),
            None if check.condition.constant() == Some(1) => {}
            None => {
                return Err(Mistake::new(
                    at,
                    format!("no input can have {}", check.text),
                ));
            }
        }
        Ok(())
    }

    /// The field, or the repeat, that is the last of those in `expr` to be complete.
    pub(super) fn anchor(&self, expr: &Expr, at: Range<usize>) -> Result<Option<FieldId>> {
        let mut needed = expr.fields();
        expr.walk(&mut |node| {
            if let Expr::Total(index) = node {
                needed.push(self.format.totals[*index].repeat);
            }
        });
        let completion = |id: &FieldId| match self.format[*id].kind {
            Kind::Repeat { last, .. } => (last, super::MAX_NESTING - self.format[*id].path.len()),
            _ => (*id, 0),
        };
        let Some(anchor) = needed.iter().copied().max_by_key(completion) else {
            return Ok(None);
        };
        if matches!(self.format[anchor].kind, Kind::Either) {
            return Err(Mistake::new(at, "a sum goes across a repeat")
                .help("use `sum` after the `}` of the repeat that holds it"));
        }
        match needed.iter().find(|id| {
            !self.format[anchor]
                .path
                .starts_with(&self.format[**id].path)
        }) {
            Some(apart) => Err(Mistake::new(
                at,
                format!(
                    "`{}` has no single value where `{}` is known",
                    self.format[*apart].name, self.format[anchor].name
                ),
            )
            .help("use its `sum`, or name a `validator` for this condition")),
            None => Ok(Some(anchor)),
        }
    }
}
