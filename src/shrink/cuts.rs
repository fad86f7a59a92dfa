//! Passes that delete: bands of rows, columns, items, vertices and tests.

use super::shrinker::Shrinker;
use crate::base::Result;
use crate::format::dice::Dice;
use crate::format::edit::{Axis, Cut, Manner};
use crate::format::model::{FieldId, Role};
use crate::format::{Format, Instance};

/// On a long axis, only this many places are tried for one width of band.
const PLACES: usize = 24;
/// Combined edits are many, and only pay on an input with at most this many values.
const SMALL: usize = 400;
const COMBINATIONS: usize = 250;
/// An input that no cut takes below this many values may need their sum.
const CROWD: usize = 30;
const CONCENTRATIONS: usize = 40;
/// With more axes than this, a pass over them all would use up the runs.
const MANY_AXES: usize = 16;

impl Shrinker<'_> {
    /// Tries bands of half an axis, then a quarter, and so on. All axes go down together, so that
    /// the runs on narrow bands are made on an input that is already small.
    pub fn delete_bands(&mut self) -> Result<()> {
        if self.format.axes(&self.instance).len() > MANY_AXES {
            self.delete_from(|axis| axis.role == Role::Tests)?;
        }
        self.delete_from(|_| true)
    }

    fn delete_from(&mut self, is_wanted: fn(&Axis) -> bool) -> Result<()> {
        let format = self.format;
        let wanted = |instance: &Instance| {
            format
                .axes(instance)
                .into_iter()
                .filter(is_wanted)
                .collect::<Vec<_>>()
        };
        for halvings in 0..usize::BITS {
            let (mut axes, mut next) = (wanted(&self.instance), 0);
            if axes
                .iter()
                .all(|axis| axis.len.saturating_sub(axis.least) >> halvings == 0)
            {
                break;
            }
            while let Some(axis) = axes.get(next).filter(|_| !self.is_spent()) {
                if self.delete_along(*axis, axis.len.saturating_sub(axis.least) >> halvings)? {
                    axes = wanted(&self.instance);
                }
                next += 1;
            }
        }
        Ok(())
    }

    /// Goes from the end to the start, so that a success does not move what is still to be tried.
    fn delete_along(&mut self, mut axis: Axis, width: usize) -> Result<bool> {
        let (format, before) = (self.format, axis.len);
        let mut end = axis.len;
        while width > 0 && end > 0 && axis.len >= axis.least + width {
            let stride = width.max(axis.len / PLACES);
            let starts: Vec<_> = (0..end.div_ceil(stride))
                .map(|step| (end - step * stride).saturating_sub(width))
                .collect();
            let cut = |number: usize| Cut {
                place: axis.place,
                start: starts[number / 2],
                count: width,
                manner: [Manner::Follow, Manner::Drop][number % 2],
            };
            let Some(number) = self.attempt(2 * starts.len(), |instance, number| {
                format.cut(instance, &[cut(number)])
            })?
            else {
                break;
            };
            end = starts[number / 2];
            match format
                .axes(&self.instance)
                .into_iter()
                .find(|other| other.place == axis.place)
            {
                Some(shorter) => axis = shorter,
                None => return Ok(true),
            }
            end = end.min(axis.len);
        }
        Ok(axis.len != before)
    }

    /// Where single edits stall: two cuts at once, or a cut with values changed to make up for it.
    pub fn combine(&mut self, round: u64) -> Result<bool> {
        let count = if self.size.cells + self.size.elements <= SMALL {
            COMBINATIONS
        } else {
            COMBINATIONS / 4
        };
        let format = self.format;
        let edit = |instance: &Instance, number: usize| {
            jostled(format, instance, &mut Dice::new(round, number as u64))
        };
        Ok(self.attempt(count, edit)?.is_some())
    }

    /// Cuts while whole fields go to their bounds, as the fewer terms of a sum that overflows must.
    pub fn concentrate(&mut self) -> Result<()> {
        let (format, fields) = (self.format, self.format.plain_fields().collect::<Vec<_>>());
        if self.size.cells > 0 || self.size.elements <= CROWD {
            return Ok(());
        }
        for round in 0.. {
            let edit = |instance: &Instance, number: usize| {
                let dice = &mut Dice::new(round, number as u64);
                let axis = dice.pick(
                    Some(cuttable(format, instance))
                        .filter(|axes| !axes.is_empty())?
                        .as_slice(),
                );
                let count = ((axis.len - axis.least) >> dice.between(1, 4)).max(1);
                let mut edited = format.cut(instance, &[cut_of(axis, count, dice)])?;
                for field in &fields {
                    if dice.percent(70) {
                        let is_high = dice.percent(75);
                        saturate(format, &mut edited, *field, is_high);
                    }
                }
                format.resized(&edited, &[])
            };
            if self.attempt(CONCENTRATIONS, edit)?.is_none() {
                break;
            }
            self.delete_bands()?;
        }
        Ok(())
    }
}

/// `instance` with one or two narrow bands cut, and perhaps some values changed.
pub fn jostled(format: &Format, instance: &Instance, dice: &mut Dice) -> Option<Instance> {
    let axes = Some(cuttable(format, instance)).filter(|axes| !axes.is_empty())?;
    let fields: Vec<_> = format.plain_fields().collect();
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
    let mut edited = format.cut(instance, &cuts)?;
    if !fields.is_empty() {
        for _ in 0..dice.pick(&[0, 1, 1, 2]) {
            format.nudge(&mut edited, dice.pick(&fields), dice);
        }
        if dice.percent(20) {
            saturate(format, &mut edited, dice.pick(&fields), dice.percent(75));
        }
    }
    format.resized(&edited, &[])
}

fn cuttable(format: &Format, instance: &Instance) -> Vec<Axis> {
    let mut axes = format.axes(instance);
    axes.retain(|axis| axis.len > axis.least);
    axes
}

fn cut_of(axis: Axis, count: usize, dice: &mut Dice) -> Cut {
    Cut {
        place: axis.place,
        start: dice.between(0, axis.len - count),
        count,
        manner: dice.pick(&[Manner::Follow, Manner::Drop]),
    }
}

/// Sets a field's values, or a graph's weights, to one end of their range.
fn saturate(format: &Format, instance: &mut Instance, field: FieldId, is_high: bool) {
    let spans = format.spans(instance, field);
    let (span, mut atoms) = (spans[spans.len() - 1], instance.atoms(field));
    let values = atoms.iter_mut().skip(spans.len() - 1).step_by(spans.len());
    values.for_each(|atom| *atom = if is_high { span.high } else { span.low });
    instance.set_atoms(field, &atoms);
}
