//! The mutations that change values and keep every size.

use super::{MOST_ATOMS, Mutator};
use crate::search::guided::arithmetic::{inverse, multiply};
use crate::search::guided::draft::Spot;
use crate::search::guided::shape::sequence::Sequence;
use crate::spec::Int;
use crate::spec::generate::Class;
use crate::spec::model::{FieldId, Span};

impl Mutator<'_> {
    pub(super) fn near_value(&mut self, spot: Spot, span: Span) -> Option<Int> {
        let (own, step) = (
            self.draft.get(spot)?,
            self.rng.pick(&[-3, -2, -1, -1, 1, 1, 2, 3]),
        );
        Some(if span.nearest(own + step) == own {
            own - step
        } else {
            own + step
        })
    }

    pub(super) fn other_value(&mut self, spot: Spot, span: Span) -> Option<Int> {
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

    pub(super) fn complement(&mut self, spot: Spot, span: Span) -> Option<Int> {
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

    pub(super) fn swap_operand(&mut self, pairs: &[(Int, Int)]) -> Option<()> {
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

    pub(super) fn stretch(&mut self) -> Option<()> {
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
}
