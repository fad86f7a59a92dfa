//! Passes that delete: bands of rows, columns, items, vertices and tests.

use super::shrinker::Shrinker;
use crate::base::Result;
use crate::format::Instance;
use crate::format::dice::Dice;
use crate::format::edit::{Axis, Cut, Manner};

/// On a long axis, only this many places are tried for one width of band.
const PLACES: usize = 24;
/// Combined edits are many, and only pay on an input with at most this many values.
const SMALL: usize = 400;
const COMBINATIONS: usize = 250;

impl Shrinker<'_> {
    /// Tries bands of half an axis, then a quarter, and so on. All axes go down together, so that
    /// the runs on narrow bands are made on an input that is already small.
    pub fn delete_bands(&mut self) -> Result<()> {
        for halvings in 0..usize::BITS {
            let (mut axes, mut next) = (self.format.axes(&self.instance), 0);
            if axes
                .iter()
                .all(|axis| axis.len.saturating_sub(axis.least) >> halvings == 0)
            {
                break;
            }
            while let Some(axis) = axes.get(next).filter(|_| !self.is_spent()) {
                if self.delete_along(*axis, axis.len.saturating_sub(axis.least) >> halvings)? {
                    axes = self.format.axes(&self.instance);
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

    /// Where single edits stall: two cuts at once, or a cut with one value changed to make up for it.
    pub fn combine(&mut self, round: u64) -> Result<()> {
        let axes: Vec<_> = self
            .format
            .axes(&self.instance)
            .into_iter()
            .filter(|axis| axis.len > axis.least)
            .collect();
        if axes.is_empty() {
            return Ok(());
        }
        let count = if self.size.cells + self.size.elements <= SMALL {
            COMBINATIONS
        } else {
            COMBINATIONS / 4
        };
        let (format, fields) = (self.format, self.format.plain_fields().collect::<Vec<_>>());
        let edit = |instance: &Instance, number: usize| {
            let dice = &mut Dice::new(round, number as u64);
            let mut cuts = vec![any_cut(dice.pick(&axes), dice)];
            let other = dice.pick(&axes);
            if other.place != cuts[0].place && dice.flip() {
                cuts.push(any_cut(other, dice));
            }
            let mut edited = format.cut(instance, &cuts)?;
            for _ in 0..if fields.is_empty() {
                0
            } else {
                dice.pick(&[0, 1, 1, 2])
            } {
                format.nudge(&mut edited, dice.pick(&fields), dice);
            }
            // What is left may have to grow to make up for what went, as the terms of a sum that overflows.
            if !fields.is_empty() && dice.percent(20) {
                let (field, is_high) = (dice.pick(&fields), dice.percent(75));
                let spans = format.spans(&edited, field);
                let (span, mut atoms) = (spans[spans.len() - 1], edited.atoms(field));
                atoms
                    .iter_mut()
                    .skip(spans.len() - 1)
                    .step_by(spans.len())
                    .for_each(|atom| *atom = if is_high { span.high } else { span.low });
                edited.set_atoms(field, &atoms);
            }
            format.resized(&edited, &[])
        };
        self.attempt(count, edit).map(drop)
    }
}

fn any_cut(axis: Axis, dice: &mut Dice) -> Cut {
    let count = dice
        .pick(&[1, 1, 1, 2, 2, 3, 4, 6])
        .min(axis.len - axis.least);
    Cut {
        place: axis.place,
        start: dice.between(0, axis.len - count),
        count,
        manner: dice.pick(&[Manner::Follow, Manner::Drop]),
    }
}
