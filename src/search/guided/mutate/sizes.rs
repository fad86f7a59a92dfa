//! The mutations that add and remove items.

use super::{MOST_ATOMS, Mutator};
use crate::search::guided::draft::Spot;
use crate::spec::Int;
use crate::spec::generate::Class;
use crate::spec::model::{FieldId, Span};
use crate::spec::rng::Rng;

/// How new items follow from the ones that a sequence has.
#[derive(Clone, Copy)]
enum Rule {
    /// From the item that they stand after.
    Stride(Int),
    TimesGreatest(Int),
    AboveGreatest(Int),
    /// The two greatest, added.
    Sum,
    /// The items again, forwards or backwards.
    Echo(bool),
    Random,
}

impl Rule {
    fn extend(
        self,
        items: &[Int],
        after: usize,
        count: usize,
        span: Span,
        rng: &mut Rng,
    ) -> Vec<Int> {
        let mut sorted = items.to_vec();
        sorted.sort_unstable();
        let (mut second, mut greatest) = (
            sorted[sorted.len().saturating_sub(2)],
            sorted[sorted.len() - 1],
        );
        let next = |made: usize| {
            let item = span.nearest(match self {
                Self::Stride(stride) => items[after] + stride * (made as Int + 1),
                Self::TimesGreatest(ratio) => greatest * ratio,
                Self::AboveGreatest(step) => greatest + step,
                Self::Sum => greatest + second,
                Self::Echo(true) => items[made % items.len()],
                Self::Echo(false) => items[items.len() - 1 - made % items.len()],
                Self::Random => rng.within(Span::new(sorted[0], sorted[sorted.len() - 1])),
            });
            (second, greatest) = (greatest, item);
            item
        };
        (0..count).map(next).collect()
    }
}

impl Mutator<'_> {
    fn rule(&mut self, is_crowd: bool) -> Rule {
        let stride = Rule::Stride(self.rng.pick(&[0, 0, 1, -1, 2, -2, 6, -6]));
        let (ratio, step) = (self.rng.pick(&[2, 2, 3]), self.rng.pick(&[1, 1, 2]));
        let others = [
            Rule::TimesGreatest(ratio),
            Rule::AboveGreatest(step),
            Rule::Sum,
            Rule::Echo(self.rng.flip()),
            Rule::Random,
            Rule::Random,
        ];
        if is_crowd || self.rng.percent(15) {
            stride
        } else {
            self.rng.pick(&others)
        }
    }

    pub(super) fn grow(&mut self, count: usize, is_crowd: bool) -> Option<()> {
        let (field, occurrence) =
            self.any_field(|class| matches!(class, Class::Items | Class::Repeat))?;
        if self.subject.outlines[field.0].class == Class::Repeat {
            return self.grow_rounds(field, occurrence, count, is_crowd);
        }
        let (rule, count) = (
            self.rule(is_crowd),
            count.min(MOST_ATOMS.checked_sub(self.draft.size())?),
        );
        let span = self.draft.span(
            self.subject,
            Spot {
                field,
                occurrence,
                at: 0,
            },
        );
        let items = &mut self.draft.columns[field.0][occurrence];
        let last = items.len().checked_sub(1)?;
        let after = if is_crowd || self.rng.percent(25) {
            self.rng.between(0, last)
        } else {
            last
        };
        let more = rule.extend(items, after, count, span, self.rng);
        items.splice(after + 1..after + 1, more);
        self.draft
            .recount(self.subject, field, occurrence, count as Int);
        Some(())
    }

    /// Copies a round, and continues each column of numbers through the copies.
    fn grow_rounds(
        &mut self,
        repeat: FieldId,
        run: usize,
        count: usize,
        is_crowd: bool,
    ) -> Option<()> {
        let rounds = self.draft.rounds(repeat).swap_remove(run);
        let last = rounds.clone().last()?;
        let round = if is_crowd || self.rng.flip() {
            self.rng.between(rounds.start, last)
        } else {
            last
        };
        let count = self.affordable(count, rounds.len());
        self.draft.replace_rounds(
            self.subject,
            repeat,
            run,
            round + 1..round + 1,
            &vec![round; count],
        );
        for field in self.subject.fields(|it| it.class == Class::Number) {
            let Some(new) = self
                .draft
                .within(self.subject, field, repeat, round + 1..round + 1 + count)
                .filter(|new| !new.is_empty() && new.start > 0)
            else {
                continue;
            };
            let span = self.draft.span(
                self.subject,
                Spot {
                    field,
                    occurrence: 0,
                    at: 0,
                },
            );
            let rule = self.rule(is_crowd);
            let column = &mut self.draft.columns[field.0];
            let more = rule.extend(
                &column[..new.start].concat(),
                new.start - 1,
                new.len(),
                span,
                self.rng,
            );
            column.splice(new, more.into_iter().map(|atom| vec![atom]));
        }
        Some(())
    }

    pub(super) fn delete(&mut self) -> Option<()> {
        let (field, occurrence) =
            self.any_field(|class| matches!(class, Class::Items | Class::Repeat))?;
        let is_repeat = self.subject.outlines[field.0].class == Class::Repeat;
        let all = match is_repeat {
            true => self.draft.rounds(field).swap_remove(occurrence),
            false => 0..self.draft.columns[field.0][occurrence].len(),
        };
        let count = 1 + self.rng.magnitude(all.len().checked_sub(2)? as Int / 2) as usize;
        let start = self.rng.between(all.start, all.end - count);
        if is_repeat {
            self.draft
                .replace_rounds(self.subject, field, occurrence, start..start + count, &[]);
        } else {
            self.draft.columns[field.0][occurrence].drain(start..start + count);
            self.draft
                .recount(self.subject, field, occurrence, -(count as Int));
        }
        Some(())
    }

    pub(super) fn resize(&mut self) -> Option<()> {
        let (field, occurrence) = self.any_field(|class| matches!(class, Class::Size(_)))?;
        let growth = (MOST_ATOMS / self.draft.size().max(1)).clamp(1, 8) as Int;
        let size = &mut self.draft.columns[field.0][occurrence][0];
        let most = (*size).max(1) * growth;
        let special = self.subject.constants.size(most, self.rng);
        *size = self
            .rng
            .pick(&[*size + 1, *size - 1, *size / 2, *size * 2, special])
            .min(most);
        Some(())
    }
}
