//! Splitting a `require` into conditions, and attaching each to its anchor: the last field or block that
//! it needs.
//!
//! The reader then reports a broken condition on the right line, and the generator can meet it while
//! drawing that field.

use std::cmp::Reverse;
use std::ops::Range;

use super::term::Term;
use super::{ParseError, Parser, Result};
use crate::base::text::escape_line;
use crate::spec::expr::{Expr, Op};
use crate::spec::model::{Block, Check, Domain, Kind, Trend};
use crate::spec::scope::Scope;
use crate::spec::value::FieldId;

impl<'a> Parser<'a> {
    /// Parses what follows `require`. The operands of `and` are attached one by one, so that an error
    /// quotes only the one that fails.
    pub fn requirement(&mut self) -> Result<()> {
        let (start, totals, keys) = (
            self.tokens.index(),
            self.format.totals.len(),
            self.format.keys.len(),
        );
        let mut parts = self.condition_per_branch(Self::negation)?;
        while self.tokens.eat("and") {
            parts.extend(self.condition_per_branch(Self::negation)?);
        }
        // `or` binds more loosely, so what looked like separate conditions is one. Parse it again as such.
        if self.tokens.peek().text == "or" {
            self.tokens.seek(start);
            self.format.totals.truncate(totals);
            self.format.keys.truncate(keys);
            parts = self.condition_per_branch(Self::expression)?;
        }
        for (at, condition) in parts {
            let text = format!("`{}`", escape_line(self.tokens.source(at.clone())));
            self.attach(condition, &text, at)?;
        }
        Ok(())
    }

    /// Parses a condition with `parse`, and again for each branch that has namesakes of its fields.
    fn condition_per_branch(
        &mut self,
        parse: fn(&mut Self) -> Result<Term<'a>>,
    ) -> Result<Vec<(Range<usize>, Expr)>> {
        let condition = |parser: &mut Self| {
            let term = parse(parser)?;
            Ok((term.at.clone(), term.condition()?))
        };
        let start = self.tokens.index();
        let first = condition(self)?;
        let mut all = self.in_other_branches(start, &first.1, condition);
        all.push(first);
        Ok(all)
    }

    /// Adds `condition` to the checks of its anchor. `text` is how errors quote it.
    pub fn attach(&mut self, mut condition: Expr, text: &str, at: Range<usize>) -> Result<()> {
        if let Expr::Binary(Op::And, left, right) = condition {
            self.attach(*left, text, at.clone())?;
            return self.attach(*right, text, at);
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
        let Some(anchor) = self.anchor(&condition, at.clone())? else {
            return match Scope::new(&self.format).context().holds(&condition) {
                true => Ok(()),
                false => Err(ParseError::new(at, format!("no input can have {text}"))),
            };
        };
        let guarded = self.guarded(anchor);
        // A repeat is seldom empty, so the generator does best to meet the condition before it starts.
        if guarded != anchor && self.format.repeat_of(guarded).is_some() {
            self.format.fields[anchor.0]
                .lookahead
                .push(condition.clone());
        }
        let text = text.to_owned();
        self.format.fields[guarded.0]
            .checks
            .push(Check { condition, text });
        Ok(())
    }

    /// The field at which to check a condition of the current block whose anchor is `anchor`.
    ///
    /// `require n > 1` in a branch of an `either`, or in a repeat that may have no round, binds only
    /// the inputs that get there. So it is checked at the block's first field, and not at `n`.
    pub(super) fn guarded(&self, anchor: FieldId) -> FieldId {
        let format = &self.format;
        let may_be_skipped = |block: &Block| match &format[block.owner].kind {
            Kind::Repeat(repeat) => repeat.rounds.bounds().0.span(&format.fields).low < 1,
            _ => true,
        };
        match self.path.strip_prefix(&format[anchor].path[..]) {
            Some(entered) if entered.iter().any(may_be_skipped) => {
                self.first_of_block().unwrap_or(anchor)
            }
            _ => anchor,
        }
    }

    fn first_of_block(&self) -> Option<FieldId> {
        self.format
            .ids()
            .find(|id| self.format[*id].path == self.path)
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

    /// From `u < v` with `v: int(1, n)`, derives `u < n`, so that the generator leaves `v` a value.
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

    /// Asks the generator to meet `comparison` while it draws an earlier field of the same block,
    /// because otherwise `later` would have no valid value.
    pub fn leave_room(&mut self, later: FieldId, comparison: Expr) -> Option<()> {
        let earlier = comparison.fields().into_iter().max()?;
        (earlier < later && self.format[earlier].path == self.format[later].path)
            .then(|| self.format.fields[earlier.0].lookahead.push(comparison))
    }

    /// The fields and blocks that must be complete before `expr` has its value.
    fn needs(&self, expr: &Expr, at: &Range<usize>) -> Result<Vec<FieldId>> {
        let format = &self.format;
        let mut needed = expr.fields();
        // A round's number and a counter change over time, so they must be read inside the current
        // block.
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
            return Err(ParseError::new(at.clone(), "a sum goes across a repeat")
                .help("use `sum` after the `}` of the repeat that holds it"));
        }
        if is_local {
            needed.push(self.first_of_block().ok_or_else(|| {
                ParseError::new(at.clone(), "this comes before the first line of its block")
                    .help("move it after that line")
            })?);
        }
        Ok(needed)
    }

    /// The latest change of `counter` in the current block: the field itself, or the inner block that
    /// holds it.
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
            Some(apart) => Err(ParseError::new(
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
