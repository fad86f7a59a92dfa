//! Random edits, for when the systematic ones have stalled.

use super::{Axis, Cut, CutMode};
use crate::spec::model::Format;
use crate::spec::rng::Rng;
use crate::spec::value::{FieldId, Instance, Int};

impl Format {
    /// `instance` with one or two narrow bands cut, and perhaps some values changed.
    pub fn randomly_trimmed(&self, instance: &Instance, rng: &mut Rng) -> Option<Instance> {
        let (axes, fields) = (
            self.cuttable(instance)?,
            self.plain_fields().collect::<Vec<_>>(),
        );
        let narrow = |axis: Axis, rng: &mut Rng| {
            let count = rng
                .pick(&[1, 1, 1, 2, 2, 3, 4, 6])
                .min(axis.len - axis.least);
            cut_of(axis, count, rng)
        };
        let mut cuts = vec![narrow(rng.pick(&axes), rng)];
        let other = rng.pick(&axes);
        if other.place != cuts[0].place && rng.flip() {
            cuts.push(narrow(other, rng));
        }
        let mut edited = self.cut(instance, &cuts)?;
        if !fields.is_empty() {
            for _ in 0..rng.pick(&[0, 1, 1, 2]) {
                self.nudge(&mut edited, rng.pick(&fields), rng);
            }
            if rng.percent(20) {
                self.saturate(&mut edited, rng.pick(&fields), rng);
            }
        }
        self.resized(&edited, &[])
    }

    /// `instance` with a wide band cut, and most fields at one end of their range.
    pub fn randomly_saturated(&self, instance: &Instance, rng: &mut Rng) -> Option<Instance> {
        let axis = rng.pick(&self.cuttable(instance)?);
        let count = ((axis.len - axis.least) >> rng.between(0, 4)).max(1);
        let mut edited = self.cut(instance, &[cut_of(axis, count, rng)])?;
        for field in self.plain_fields() {
            if rng.percent(70) {
                self.saturate(&mut edited, field, rng);
            }
        }
        self.resized(&edited, &[])
    }

    /// `instance` with one to three values moved by one. There must be a plain field.
    pub fn nudged(&self, mut instance: Instance, rng: &mut Rng) -> Instance {
        let fields: Vec<_> = self.plain_fields().collect();
        for _ in 0..rng.between(1, 3) {
            self.nudge(&mut instance, rng.pick(&fields), rng);
        }
        instance
    }

    /// Moves one of the field's values by one.
    fn nudge(&self, instance: &mut Instance, field: FieldId, rng: &mut Rng) {
        let (mut atoms, spans) = (instance.atoms(field), self.spans(instance, field));
        let at = rng.below(atoms.len());
        if let Some(atom) = atoms.get_mut(at) {
            let (span, step): (_, Int) = (spans[at % spans.len()], rng.pick(&[-1, 1]));
            *atom = span.nearest(if span.contains(*atom + step) {
                *atom + step
            } else {
                *atom - step
            });
            instance.set_atoms(field, &atoms);
        }
    }

    /// The axes that can be made shorter, or `None` if there are none.
    fn cuttable(&self, instance: &Instance) -> Option<Vec<Axis>> {
        let mut axes = self.axes(instance);
        axes.retain(|axis| axis.len > axis.least);
        Some(axes).filter(|axes| !axes.is_empty())
    }

    /// Sets a field's values, or a graph's weights, to one end of their range: usually the upper.
    fn saturate(&self, instance: &mut Instance, field: FieldId, rng: &mut Rng) {
        let spans = self.spans(instance, field);
        let (span, mut atoms) = (spans[spans.len() - 1], instance.atoms(field));
        let end = if rng.percent(70) { span.high } else { span.low };
        atoms
            .iter_mut()
            .skip(spans.len() - 1)
            .step_by(spans.len())
            .for_each(|atom| *atom = end);
        instance.set_atoms(field, &atoms);
    }
}

fn cut_of(axis: Axis, count: usize, rng: &mut Rng) -> Cut {
    Cut {
        place: axis.place,
        start: rng.between(0, axis.len - count),
        count,
        mode: rng.pick(&[CutMode::Follow, CutMode::Drop]),
    }
}
