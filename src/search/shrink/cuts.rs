//! Passes that delete: bands of rows, columns, items, vertices and tests.

use super::shrinker::Shrinker;
use crate::base::Result;
use crate::spec::Instance;
use crate::spec::edit::{Axis, Cut, CutMode};
use crate::spec::model::Role;
use crate::spec::rng::Rng;

/// On a long axis, only this many places are tried for one width of band.
const PLACES: usize = 24;
/// Combined edits are many, and only pay on an input with at most this many values.
const SMALL: usize = 400;
const COMBINATIONS: usize = 250;
/// How many steps a walk tries from one input, of which the first that still fails is taken.
const STEPS: usize = 16;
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
                mode: [CutMode::Follow, CutMode::Drop][number % 2],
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
    pub fn combine(&mut self, round: u64) -> Result<()> {
        let count = if self.size.cells + self.size.elements <= SMALL {
            COMBINATIONS
        } else {
            COMBINATIONS / 4
        };
        let format = self.format;
        let edit = |instance: &Instance, number: usize| {
            format.randomly_trimmed(instance, &mut Rng::new(round, number as u64))
        };
        self.attempt(count, edit).map(drop)
    }

    /// A random walk among the failing inputs that are no larger in shape, however simple their values are.
    /// It gets past grids in which every cell is needed as it stands. Returns whether the shape got smaller.
    pub fn wander(&mut self) -> Result<bool> {
        let format = self.format;
        if format.plain_fields().next().is_none() {
            return Ok(false);
        }
        let start = (
            self.best.clone(),
            self.judgement.clone(),
            self.instance.clone(),
            self.size,
        );
        let mut walk = || {
            for round in 0..self.budget.runs.saturating_sub(self.runs) {
                self.size.weight = u128::MAX;
                let step = |instance: &Instance, number: usize| {
                    let rng = &mut Rng::new(round as u64, number as u64);
                    match rng.percent(40) {
                        true => format.randomly_trimmed(instance, rng),
                        false => Some(format.nudged(instance.clone(), rng)),
                    }
                };
                self.attempt(STEPS, step)?;
            }
            Ok(())
        };
        let ending: Result<()> = walk();
        self.size = format.size(&self.instance);
        let is_smaller = self.size.shape() < start.3.shape();
        if !is_smaller {
            (self.best, self.judgement, self.instance, self.size) = start;
        }
        ending.map(|()| is_smaller)
    }

    /// Cuts while whole fields go to their bounds, as the fewer terms of a sum that overflows must.
    pub fn concentrate(&mut self) -> Result<()> {
        let format = self.format;
        if self.size.cells > 0 || self.size.elements <= CROWD {
            return Ok(());
        }
        for round in 0.. {
            let edit = |instance: &Instance, number: usize| {
                format.randomly_saturated(instance, &mut Rng::new(round, number as u64))
            };
            if self.attempt(CONCENTRATIONS, edit)?.is_none() {
                break;
            }
            self.delete_bands()?;
        }
        Ok(())
    }
}
