//! Edits chosen by dice, for when orderly ones have stalled.

use super::{Axis, Cut, Manner};
use crate::format::dice::Dice;
use crate::format::model::FieldId;
use crate::format::{Format, Instance, Int};

impl Format {
    /// `instance` with one or two narrow bands cut, and perhaps some values changed.
    pub fn jostled(&self, instance: &Instance, dice: &mut Dice) -> Option<Instance> {
        let (axes, fields) = (
            self.cuttable(instance)?,
            self.plain_fields().collect::<Vec<_>>(),
        );
        let narrow = |axis: Axis, dice: &mut Dice| {
            let count = dice
                .pick(&[1, 1, 1, 2, 2, 3, 4, 6])
                .min(axis.len - axis.least);
            cut_of(axis, count, dice)
        };
        let mut cuts = vec![narrow(dice.pick(&axes), dice)];
        let other = dice.pick(&axes);
        if other.place != cuts[0].place && dice.flip() {
            cuts.push(narrow(other, dice));
        }
        let mut edited = self.cut(instance, &cuts)?;
        if !fields.is_empty() {
            for _ in 0..dice.pick(&[0, 1, 1, 2]) {
                self.nudge(&mut edited, dice.pick(&fields), dice);
            }
            if dice.percent(20) {
                self.saturate(&mut edited, dice.pick(&fields), dice);
            }
        }
        self.resized(&edited, &[])
    }

    /// `instance` with a wide band cut, and most fields at one end of their range.
    pub fn concentrated(&self, instance: &Instance, dice: &mut Dice) -> Option<Instance> {
        let axis = dice.pick(&self.cuttable(instance)?);
        let count = ((axis.len - axis.least) >> dice.between(0, 4)).max(1);
        let mut edited = self.cut(instance, &[cut_of(axis, count, dice)])?;
        for field in self.plain_fields() {
            if dice.percent(70) {
                self.saturate(&mut edited, field, dice);
            }
        }
        self.resized(&edited, &[])
    }

    /// `instance` with one to three values moved by one. There must be a plain field.
    pub fn nudged(&self, mut instance: Instance, dice: &mut Dice) -> Instance {
        let fields: Vec<_> = self.plain_fields().collect();
        for _ in 0..dice.between(1, 3) {
            self.nudge(&mut instance, dice.pick(&fields), dice);
        }
        instance
    }

    /// Moves one of the field's values by one.
    fn nudge(&self, instance: &mut Instance, field: FieldId, dice: &mut Dice) {
        let (mut atoms, spans) = (instance.atoms(field), self.spans(instance, field));
        let at = dice.below(atoms.len());
        if let Some(atom) = atoms.get_mut(at) {
            let (span, step): (_, Int) = (spans[at % spans.len()], dice.pick(&[-1, 1]));
            *atom = span.nearest(if span.contains(*atom + step) {
                *atom + step
            } else {
                *atom - step
            });
            instance.set_atoms(field, &atoms);
        }
    }

    /// Nothing, if no axis can be shorter.
    fn cuttable(&self, instance: &Instance) -> Option<Vec<Axis>> {
        let mut axes = self.axes(instance);
        axes.retain(|axis| axis.len > axis.least);
        Some(axes).filter(|axes| !axes.is_empty())
    }

    /// Sets a field's values, or a graph's weights, to one end of their range: usually the upper.
    fn saturate(&self, instance: &mut Instance, field: FieldId, dice: &mut Dice) {
        let spans = self.spans(instance, field);
        let (span, mut atoms) = (spans[spans.len() - 1], instance.atoms(field));
        let end = if dice.percent(70) {
            span.high
        } else {
            span.low
        };
        atoms
            .iter_mut()
            .skip(spans.len() - 1)
            .step_by(spans.len())
            .for_each(|atom| *atom = end);
        instance.set_atoms(field, &atoms);
    }
}

fn cut_of(axis: Axis, count: usize, dice: &mut Dice) -> Cut {
    Cut {
        place: axis.place,
        start: dice.between(0, axis.len - count),
        count,
        manner: dice.pick(&[Manner::Follow, Manner::Drop]),
    }
}
