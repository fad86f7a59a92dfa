//! Passes that delete choices: rounds of loops, together with the count that governs them.

use std::ops::Range;

use super::axis::Axis;
use super::probe::Probe;
use super::shrinker::Shrinker;
use crate::base::Result;
use crate::exec::choices::Kind;

/// On a long axis, only this many places are tried for one width of band.
const PLACES: usize = 16;
/// A site that governed nothing in this many probes is not probed again.
const MAX_IDLE_PROBES: usize = 2;
/// Of a site's draws, such as each test's `n`, only this many are treated in one pass.
const MAX_COUNTS: usize = 12;
const MAX_SINGLE_ROUNDS: usize = 40;

impl Shrinker<'_> {
    /// Deletes bands along every axis, from the outermost inwards.
    pub fn delete_bands(&mut self) -> Result<()> {
        for site in self.best.sites_in_order() {
            if !matches!(site.kind(), Kind::Integer | Kind::Constant) {
                continue;
            }
            for nth in 0..MAX_COUNTS {
                if let Some(&count) = self.best.positions(site).get(nth) {
                    self.delete_along(count)?;
                }
            }
        }
        Ok(())
    }

    /// What the draw at `count` governs, if it may be lowered and governs anything.
    pub fn axis(&mut self, count: usize) -> Result<Option<Axis>> {
        let Some(&draw) = self.best.draws.get(count) else {
            return Ok(None);
        };
        let is_given_up = self.idle_probes.get(&draw.site) >= Some(&MAX_IDLE_PROBES);
        if draw.value <= self.least(draw).max(0) || is_given_up || self.is_spent() {
            return Ok(None);
        }
        let Some(Probe {
            model,
            position,
            lowered,
        }) = self.probe(count)?
        else {
            return Ok(None);
        };
        let axis = Axis::learn(&self.best, count, &model, &lowered);
        let is_header = model.positions(draw.site).len() == 1;
        let is_printed = model.header()?.contains(&model.draws[position].value);
        if is_header && is_printed && lowered.size.words < model.size.words {
            self.lengths.insert(draw.site);
        }
        if axis.is_idle() && !self.counts.contains(&draw.site) {
            *self.idle_probes.entry(draw.site).or_default() += 1;
        }
        if !axis.loops.is_empty() {
            self.counts.insert(draw.site);
        }
        Ok(Some(axis).filter(|axis| !axis.is_idle()))
    }

    /// Tries to delete all that may go, then bands of half the axis, a quarter, and so on.
    fn delete_along(&mut self, count: usize) -> Result<()> {
        let (mut width, mut from) = (usize::MAX, 0);
        while let Some(axis) = self.axis(count)? {
            let draw = self.best.draws[count];
            let spare = (draw.value.abs_diff(self.least(draw).max(0)) as usize).min(axis.len);
            width = width.min(spare);
            let manners = axis.manners();
            loop {
                if width == 0 || self.is_spent() {
                    return Ok(());
                }
                let bands = bands(axis.len, width, from);
                let winner = self.attempt(bands.len() * manners.len(), |it, number| {
                    let (band, manner) = (number / manners.len(), number % manners.len());
                    it.tape(&axis.cut(&it.best, &bands[band], manners[manner]))
                })?;
                if let Some(number) = winner {
                    from = bands[number / manners.len()].start;
                    break;
                }
                (width, from) = ((width - 1).min(width.div_ceil(2)), 0);
            }
        }
        Ok(())
    }

    /// Deletes single rounds and lowers no count, for loops that stop by chance and for draws that
    /// the generator threw away.
    pub fn delete_rounds(&mut self) -> Result<()> {
        let mut done = 0;
        loop {
            let mut rounds: Vec<_> = (self.best.sites.values())
                .flat_map(|positions| positions.windows(2).map(|pair| pair[0]..pair[1]))
                .collect();
            rounds.sort_by_key(|round| round.start);
            let count = rounds.len().min(MAX_SINGLE_ROUNDS).saturating_sub(done);
            let winner = self.attempt(count, |it, number| {
                let mut draws = it.best.draws.clone();
                draws.drain(rounds[done + number].clone());
                it.tape(&draws)
            })?;
            match winner {
                Some(number) => done += number,
                None => return Ok(()),
            }
        }
    }
}

/// Bands of `width` that start at `from` or later, spread over `0..len`.
pub fn bands(len: usize, width: usize, from: usize) -> Vec<Range<usize>> {
    let step = width.max(len.div_ceil(PLACES));
    let starts = (from..len).step_by(step).map(|it| it.min(len - width));
    starts.map(|start| start..start + width).collect()
}
