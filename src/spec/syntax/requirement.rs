//! Splitting a `require` into conditions, and hanging each on the field that settles it.
//!
//! The reader then reports a broken one on the right line, and the generator can meet it while
//! drawing that field.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Mistake, Parser, Result};
use crate::base::text::escape_line;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Check, Domain, Kind, Trend};
use crate::spec::scope::Scope;
use crate::spec::value::FieldId;

impl Parser<'_> {
    pub fn requirement(&mut self) -> Result<()> {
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

    pub fn attach(
        &mut self,
        Check {
            mut condition,
            text,
        }: Check,
        at: Range<usize>,
    ) -> Result<()> {
        if let Expr::Binary(Op::And, left, right) = condition {
            self.attach(
                Check {
                    condition: *left,
                    text: text.clone(),
                },
                at.clone(),
            )?;
            return self.attach(
                Check {
                    condition: *right,
                    text,
                },
                at,
            );
        }
        self.note_trend(&condition);
        self.look_ahead(&condition);
        // The first round has no previous one to compare with.
        let mut repeats = Vec::new();
        condition.walk(&mut |node| {
            if let Expr::Previous(id) = node {
                repeats.extend(
                    self.format
                        .repeat_of(*id)
                        .filter(|repeat| !repeats.contains(repeat)),
                );
            }
        });
        for repeat in repeats {
            condition = Op::Or.of(Op::Equal.of(Expr::Round(repeat), Expr::ONE), condition);
        }
        match self.anchor(&condition, at.clone())? {
            Some(anchor) => self.format.fields[anchor.0]
                .checks
                .push(Check { condition, text }),
            None if Scope::new(&self.format).context().holds(&condition) => {}
            None => return Err(Mistake::new(at, format!("no input can have {text}"))),
        }
        Ok(())
    }

    /// Marks the fields that `condition` makes rise or fall from round to round.
    fn note_trend(&mut self, condition: &Expr) {
        let Expr::Binary(Op::Less | Op::AtMost, left, right) = condition else {
            return;
        };
        let (trend, fields) = match (&**left, &**right) {
            (Expr::Previous(before), Expr::Field(now)) => (Trend::Rising, [*before, *now]),
            (Expr::Binary(Op::Add, term, _), Expr::Field(now))
                if let Expr::Previous(before) = **term =>
            {
                (Trend::Rising, [before, *now])
            }
            (Expr::Field(now), Expr::Previous(before)) => (Trend::Falling, [*before, *now]),
            _ => return,
        };
        fields
            .into_iter()
            .for_each(|id| self.format.fields[id.0].trend = Some(trend));
    }

    /// Where `condition` bounds an integer by earlier fields of its block, bounds those in turn by the integer's range.
    fn look_ahead(&mut self, condition: &Expr) -> Option<()> {
        let Expr::Binary(op @ (Op::Less | Op::AtMost), left, right) = condition else {
            return None;
        };
        let last = condition.fields().into_iter().max()?;
        let Kind::Scalar(Domain::Int { low, high, .. }) = &self.format[last].kind else {
            return None;
        };
        let implied = match (&**left, &**right) {
            (other, Expr::Field(id)) if *id == last => op.of(other.clone(), high.clone()),
            (Expr::Field(id), other) if *id == last => op.of(low.clone(), other.clone()),
            _ => return None,
        };
        self.leave_room(last, implied)
    }

    /// Has the generator meet `comparison` when it draws the fields before `later`, which needs it.
    pub fn leave_room(&mut self, later: FieldId, comparison: Expr) -> Option<()> {
        let earlier = comparison.fields().into_iter().max()?;
        (earlier < later && self.format[earlier].path == self.format[later].path)
            .then(|| self.format.fields[earlier.0].lookahead.push(comparison))
    }

    /// The fields and blocks that must be complete before `expr` has its value.
    fn needs(&self, expr: &Expr, at: &Range<usize>) -> Result<Vec<FieldId>> {
        let format = &self.format;
        let mut needed = expr.fields();
        // A round's number and a counter mean what they are at this point, so at least in this block.
        let mut is_local = false;
        let mut is_across_either = false;
        expr.walk(&mut |node| match node {
            Expr::Total(index) => {
                needed.push(format.totals[*index].repeat);
                is_across_either |=
                    matches!(format[format.totals[*index].repeat].kind, Kind::Either);
            }
            Expr::Column(id, _) if self.is_visible(*id) => needed.push(*id),
            Expr::Column(id, _) => needed.extend(format.repeat_of(*id)),
            Expr::Round(repeat) if self.path.iter().any(|block| block.owner == *repeat) => {
                is_local = true
            }
            Expr::Round(repeat) => needed.push(FieldId(repeat.0 + 1)),
            Expr::Counter(counter, _) => {
                is_local = true;
                needed.extend(self.last_change(*counter));
            }
            _ => {}
        });
        if is_across_either {
            return Err(Mistake::new(at.clone(), "a sum goes across a repeat")
                .help("use `sum` after the `}` of the repeat that holds it"));
        }
        if is_local {
            let first = format.ids().find(|id| format[*id].path == self.path);
            needed.push(first.ok_or_else(|| {
                Mistake::new(at.clone(), "this comes before the first line of its block")
                    .help("move it after that line")
            })?);
        }
        Ok(needed)
    }

    /// The field or the ended block of the current block that last changed a counter.
    fn last_change(&self, counter: usize) -> Option<FieldId> {
        let changes = |id: &FieldId| {
            let field = &self.format[*id];
            matches!(&field.kind, Kind::Counter(change) if change.counter == counter)
                && field.path.starts_with(&self.path)
        };
        let change = self.format.ids().rfind(changes)?;
        Some(
            self.format[change]
                .path
                .get(self.path.len())
                .map_or(change, |block| block.owner),
        )
    }

    /// The field, or the block, that is the last of those in `expr` to be complete.
    pub(super) fn anchor(&self, expr: &Expr, at: Range<usize>) -> Result<Option<FieldId>> {
        let format = &self.format;
        let needed = self.needs(expr, &at)?;
        // A block is complete after its last field, and after the blocks inside it that end there too.
        let completion = |id: &FieldId| {
            let last = format
                .ids()
                .rfind(|inside| format[*inside].path.iter().any(|block| block.owner == *id));
            (last.unwrap_or(*id), Reverse(format[*id].path.len()))
        };
        let Some(anchor) = needed.iter().copied().max_by_key(completion) else {
            return Ok(None);
        };
        match needed
            .iter()
            .find(|id| !format[anchor].path.starts_with(&format[**id].path))
        {
            Some(apart) => Err(Mistake::new(
                at,
                format!(
                    "`{}` has no single value where `{}` is known",
                    format[*apart].name, format[anchor].name
                ),
            )
            .help("use its `sum`, or name a `validator` for this condition")),
            None => Ok(Some(anchor)),
        }
    }
}
