//! Random changes to a draft. None has to keep it valid.

use std::sync::Arc;

use super::Subject;
use super::arithmetic::{inverse, multiply};
use super::draft::{Draft, Spot};
use super::shape::sequence::Sequence;
use crate::spec::Int;
use crate::spec::generate::Class;
use crate::spec::model::{FieldId, Span};
use crate::spec::rng::Rng;

/// No change makes a draft much larger than this many atoms.
const MOST_ATOMS: usize = 6000;

#[derive(Debug, Clone)]
pub enum Mutation {
    /// One value moves a little, goes to a bound, or is made from others.
    Value,
    Dangerous,
    /// One value is chosen so that its sum or product with others is a constant, or 0 or ±1 modulo one.
    Complement,
    /// A value that a comparison saw on one side becomes the one on the other side.
    Operands(Arc<[(Int, Int)]>),
    /// A stretch of one field's values is changed as a whole.
    Stretch,
    /// A list or a repeat gets this many more items, which continue from those that it has.
    Grow(usize),
    /// One item gets this many near copies.
    Crowd(usize),
    Delete,
    Resize,
    /// One round comes this many more times, with its values as they are or with one changed.
    Again {
        times: usize,
        is_varied: bool,
    },
    /// Every round of a repeat comes twice in a row.
    Twice {
        is_varied: bool,
    },
    /// One field takes its values from another input.
    Splice(Arc<Draft>),
    Set(Spot, Int),
}

impl Mutation {
    /// One to four of those that suit any input.
    pub fn several(rng: &mut Rng) -> Vec<Self> {
        let one = |rng: &mut Rng| match rng.below(24) {
            0..10 => Self::Value,
            10..14 => Self::Dangerous,
            14 => Self::Complement,
            15..17 => Self::Stretch,
            17..20 => Self::Grow(1 + rng.magnitude(15) as usize),
            20 => Self::Delete,
            21 => Self::Resize,
            22 => Self::Crowd(1 + rng.magnitude(40) as usize),
            _ => Self::Again {
                times: 1,
                is_varied: rng.flip(),
            },
        };
        (0..rng.pick(&[1, 1, 1, 1, 2, 2, 4]))
            .map(|_| one(rng))
            .collect()
    }

    /// A change that does not apply to this input becomes a change of one value.
    pub fn apply(&self, draft: &mut Draft, subject: &Subject, rng: &mut Rng) {
        let mut mutator = Mutator {
            draft,
            subject,
            rng,
        };
        let applied = match self {
            Self::Value => None,
            Self::Dangerous => {
                mutator.set_any(|it, _, span| Some(subject.constants.dangerous(span, it.rng)))
            }
            Self::Complement => mutator.set_any(Mutator::complement),
            Self::Operands(pairs) => mutator.swap_operand(pairs),
            Self::Stretch => mutator.stretch(),
            Self::Grow(count) => mutator.grow(*count, false),
            Self::Crowd(count) => mutator.grow(*count, true),
            Self::Delete => mutator.delete(),
            Self::Resize => mutator.resize(),
            Self::Again { times, is_varied } => mutator.again(*times, *is_varied),
            Self::Twice { is_varied } => mutator.twice(*is_varied),
            Self::Splice(other) => {
                mutator
                    .draft
                    .any_spot(subject, mutator.rng)
                    .map(|Spot { field, .. }| {
                        mutator.draft.columns[field.0].clone_from(&other.columns[field.0])
                    })
            }
            Self::Set(spot, value) => mutator
                .draft
                .get(*spot)
                .map(|_| *mutator.draft.atom(*spot) = *value),
        };
        if applied.is_none() {
            mutator.set_any(Mutator::other_value);
        }
    }
}

struct Mutator<'a> {
    draft: &'a mut Draft,
    subject: &'a Subject<'a>,
    rng: &'a mut Rng,
}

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
    fn set_any(&mut self, choose: impl FnOnce(&mut Self, Spot, Span) -> Option<Int>) -> Option<()> {
        let spot = self.draft.any_spot(self.subject, self.rng)?;
        let span = self.draft.span(self.subject, spot);
        *self.draft.atom(spot) = Span::WIDEST.nearest(choose(self, spot, span)?);
        Some(())
    }

    fn any_atom(&mut self) -> Option<Int> {
        self.draft.get(self.draft.any_spot(self.subject, self.rng)?)
    }

    fn any_field(&mut self, is_wanted: impl Fn(Class) -> bool) -> Option<(FieldId, usize)> {
        let fields = (self.subject)
            .fields(|it| is_wanted(it.class) && !self.draft.columns[it.field.0].is_empty());
        let field = *fields.get(self.rng.below(fields.len()))?;
        Some((field, self.rng.below(self.draft.columns[field.0].len())))
    }

    /// A run of a repeat that has rounds, and those rounds.
    fn any_run(&mut self) -> Option<(FieldId, usize, std::ops::Range<usize>)> {
        let (repeat, run) = self.any_field(|class| class == Class::Repeat)?;
        let rounds = self.draft.rounds(repeat).swap_remove(run);
        (!rounds.is_empty()).then_some((repeat, run, rounds))
    }

    fn other_value(&mut self, spot: Spot, span: Span) -> Option<Int> {
        let (own, first, second) = (self.draft.get(spot)?, self.any_atom()?, self.any_atom()?);
        let sign = self.rng.pick(&[-1, 1]);
        let value = match self.rng.below(16) {
            0..3 => own + sign * self.rng.pick(&[1, 1, 1, 2, 3]),
            3..5 => own + sign * (1 + self.rng.magnitude(own.abs())),
            5 | 6 => self
                .rng
                .pick(&[span.low, span.high, span.high, span.nearest(0)]),
            7 | 8 => self.rng.within(span),
            9 => span.nearest(0) + self.rng.magnitude(span.high - span.nearest(0)),
            10 => self.rng.pick(&[own * 2, own / 2, -own]),
            11 | 12 => first + self.rng.pick(&[0, 0, sign]),
            13 => self.rng.pick(&[
                first + sign * second,
                first.saturating_mul(second),
                first ^ second,
            ]),
            _ => self.part_of_a_sum(spot)?,
        };
        let is_new = span.nearest(value) != own;
        Some(if is_new { value } else { self.rng.within(span) })
    }

    /// The sum of all of some field's values, or of about half of them, as a capacity or a target often is.
    fn part_of_a_sum(&mut self, except: Spot) -> Option<Int> {
        let field = self.draft.any_spot(self.subject, self.rng)?.field;
        let percent = self.rng.pick(&[100, 50, 50, 25]);
        let spots = self
            .draft
            .spots(field)
            .filter(|spot| *spot != except && self.rng.percent(percent));
        Some(spots.filter_map(|spot| self.draft.get(spot)).sum())
    }

    fn complement(&mut self, spot: Spot, span: Span) -> Option<Int> {
        let constants = &self.subject.constants;
        let beside = [
            Spot {
                at: spot.at.wrapping_sub(1),
                ..spot
            },
            Spot {
                field: FieldId(spot.field.0.saturating_sub(1)),
                ..spot
            },
        ];
        let beside = beside.into_iter().find_map(|it| self.draft.get(it));
        let other = match self.rng.below(4) {
            0 => self.part_of_a_sum(spot)?,
            1 => self.any_atom()?,
            _ => beside?,
        };
        let modulus = constants.moduli.get(self.rng.below(constants.moduli.len()));
        let Some(modulus) = modulus
            .copied()
            .filter(|it| *it <= 1 << 64 && self.rng.percent(60))
        else {
            let target = constants.any_up_to(4 * span.high.max(-span.low), self.rng)?;
            let quotient = target.checked_div(other).unwrap_or(target);
            return Some(self.rng.pick(&[
                target - other,
                target - other,
                other + target,
                other - target,
                quotient,
            ]));
        };
        let target = self.rng.pick(&[0, 1, -1]);
        let value = match inverse(other, modulus).filter(|_| target != 0) {
            Some(inverse) if self.rng.percent(70) => multiply(target, inverse, modulus),
            _ => target + self.rng.pick(&[-other, -other, other]),
        };
        Some(span.low + (value - span.low).rem_euclid(modulus))
    }

    fn swap_operand(&mut self, pairs: &[(Int, Int)]) -> Option<()> {
        let (left, right) = *pairs.get(self.rng.below(pairs.len()))?;
        let (from, to) = if self.rng.flip() {
            (left, right)
        } else {
            (right, left)
        };
        let fields = self
            .subject
            .fields(|it| it.holds_values() || matches!(it.class, Class::Size(_)));
        // The program may have added one, or taken a remainder, before it compared.
        let moduli = &self.subject.constants.moduli;
        let is_source = |atom: Int| {
            (atom - from).abs() <= 1 || moduli.iter().take(8).any(|it| *it > 8 && atom % it == from)
        };
        let is_near = |spot: &Spot| self.draft.get(*spot).is_some_and(is_source);
        let near: Vec<_> = (fields.iter())
            .flat_map(|field| self.draft.spots(*field))
            .filter(is_near)
            .collect();
        let change = to - from + self.rng.pick(&[0, 0, 0, -1, 1]);
        let spot = match near.get(self.rng.below(near.len())) {
            Some(spot) if self.rng.percent(80) => *spot,
            _ => self.draft.any_spot(self.subject, self.rng)?,
        };
        let is_size = !self.subject.outlines[spot.field.0].holds_values();
        let atom = self.draft.atom(spot);
        (!is_size || *atom + change < MOST_ATOMS as Int)
            .then(|| *atom = Span::WIDEST.nearest(*atom + change))
    }

    fn stretch(&mut self) -> Option<()> {
        let any = self.draft.any_spot(self.subject, self.rng)?;
        let step = match self.subject.outlines[any.field.0].class {
            Class::Edges { width } => width,
            _ => 1,
        };
        let mut spots: Vec<_> = self
            .draft
            .spots(any.field)
            .skip(any.at % step)
            .step_by(step)
            .collect();
        if self.rng.flip() {
            spots.truncate(self.rng.between(1, spots.len()));
            spots.drain(..self.rng.below(spots.len()));
        }
        let (span, own) = (self.draft.span(self.subject, any), self.draft.get(any)?);
        let mut atoms: Vec<_> = spots
            .iter()
            .filter_map(|spot| self.draft.get(*spot))
            .collect();
        let (greatest, constants) = (*atoms.iter().max()?, &self.subject.constants);
        let shift = self.rng.pick(&[1, -1, span.high - greatest]);
        let factor = self.rng.pick(&[2, 3, span.high / greatest.max(1)]);
        match self.rng.below(9) {
            0 => atoms.fill(own),
            1 => atoms.sort_unstable(),
            2 => atoms.reverse(),
            3 => self.rng.shuffle(&mut atoms),
            4 => atoms.iter_mut().for_each(|atom| *atom += shift),
            5 => atoms
                .iter_mut()
                .for_each(|atom| *atom = atom.saturating_mul(factor)),
            6 => atoms.fill(self.rng.pick(&[span.low, span.high])),
            _ => {
                atoms = Sequence::any(constants, self.rng).make(
                    atoms.len(),
                    span,
                    0,
                    constants,
                    self.rng,
                )
            }
        }
        for (spot, atom) in spots.into_iter().zip(atoms) {
            *self.draft.atom(spot) = span.nearest(atom);
        }
        Some(())
    }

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

    fn grow(&mut self, count: usize, is_crowd: bool) -> Option<()> {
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

    /// How many of `count` more rounds there is room for.
    fn affordable(&self, count: usize, rounds: usize) -> usize {
        let size = self.draft.size();
        count.min(MOST_ATOMS.saturating_sub(size) / size.div_ceil(rounds))
    }

    fn delete(&mut self) -> Option<()> {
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

    fn resize(&mut self) -> Option<()> {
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

    fn again(&mut self, times: usize, is_varied: bool) -> Option<()> {
        let (repeat, run, rounds) = self.any_run()?;
        let round = self.rng.between(rounds.start, rounds.end - 1);
        let to = self.rng.pick(&[round + 1, round + 1, rounds.end]);
        let times = self.affordable(times, rounds.len());
        self.draft
            .replace_rounds(self.subject, repeat, run, to..to, &vec![round; times]);
        if is_varied && times > 0 {
            self.vary(repeat, to + times - 1);
        }
        Some(())
    }

    fn twice(&mut self, is_varied: bool) -> Option<()> {
        let (repeat, run, rounds) = self
            .any_run()
            .filter(|_| self.draft.size() < MOST_ATOMS / 2)?;
        let doubled: Vec<_> = rounds.clone().flat_map(|round| [round; 2]).collect();
        self.draft
            .replace_rounds(self.subject, repeat, run, rounds.clone(), &doubled);
        for copy in (0..rounds.len()).filter(|_| is_varied) {
            self.vary(repeat, rounds.start + 2 * copy + 1);
        }
        Some(())
    }

    /// Changes one value in a round. A size goes down, which leaves the round before with more to clear.
    fn vary(&mut self, repeat: FieldId, round: usize) -> Option<()> {
        let fields = self.subject.fields(|it| {
            let is_size = matches!(it.class, Class::Size(_));
            let is_content = it.holds_values() && it.class != Class::Branch;
            (is_size || is_content) && it.path.iter().any(|block| block.owner == repeat)
        });
        let field = *fields.get(self.rng.below(fields.len()))?;
        let values = self
            .draft
            .within(self.subject, field, repeat, round..round + 1)?;
        let spots: Vec<_> = self
            .draft
            .spots(field)
            .filter(|spot| values.contains(&spot.occurrence))
            .collect();
        let spot = *spots.get(self.rng.below(spots.len()))?;
        let value = match self.subject.outlines[field.0].class {
            Class::Size(_) => self.draft.get(spot)? - self.rng.pick(&[1, 1, 2]),
            _ => self.other_value(spot, self.draft.span(self.subject, spot))?,
        };
        *self.draft.atom(spot) = Span::WIDEST.nearest(value);
        Some(())
    }
}
