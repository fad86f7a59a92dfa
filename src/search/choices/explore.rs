//! Passes that look for another failure among smaller runs, where editing this one is slow or stuck.

use super::shrinker::Shrinker;
use crate::base::Result;
use crate::exec::choices::{Draw, Kind, Tape};
use crate::spec::rng::Rng;

/// The caps on counts that a large run is tried with, and how many times each.
const CAPS: [(i64, usize); 6] = [(3, 6), (8, 12), (30, 8), (150, 4), (1000, 2), (10_000, 1)];
/// How many random runs that fail to be a smaller failure end the search.
const PATIENCE: usize = 120;

/// How one site's values are chosen in a random run.
#[derive(Clone, Copy)]
enum Style {
    Kept,
    Fresh,
    Highest,
    Lowest,
    Tiny,
    Extremes,
}

impl Shrinker<'_> {
    /// Draws everything afresh with all counts capped. Most bugs show on such a run, which costs
    /// far less than one edit of a large one.
    pub fn cap_counts(&mut self) -> Result<()> {
        for site in self.best.sites_in_order() {
            self.axis(self.best.positions(site)[0])?;
        }
        let counts = || (self.best.draws.iter()).filter(|draw| self.counts.contains(&draw.site));
        let highest = counts().map(|draw| draw.value).max().unwrap_or(0);
        let lowest = counts().map(|draw| self.least(*draw)).max().unwrap_or(0);
        let caps: Vec<_> = (CAPS.iter())
            .filter(|(cap, _)| (lowest / 4..highest / 4).contains(cap))
            .flat_map(|&(cap, times)| std::iter::repeat_n(cap, times))
            .collect();
        let is_size =
            |draw: &Draw| self.counts.contains(&draw.site) || draw.site.kind() == Kind::Constant;
        let sizes: Vec<_> = self.best.draws.iter().copied().filter(is_size).collect();
        self.attempt(caps.len(), |it, number| {
            let mut sizes = sizes.clone();
            for draw in sizes
                .iter_mut()
                .filter(|draw| it.counts.contains(&draw.site))
            {
                draw.value = draw.value.min(caps[number]);
            }
            Tape {
                seed: number as u32 + 1,
                ..it.tape(&sizes)
            }
        })?;
        Ok(())
    }

    /// Tries random runs with lower counts. `round` keeps one call from repeating another.
    pub fn explore(&mut self, round: u64) -> Result<bool> {
        let is_lowerable =
            |draw: &Draw| self.counts.contains(&draw.site) && draw.value > self.least(*draw).max(0);
        let counts: Vec<_> = (0..self.best.draws.len())
            .filter(|&at| is_lowerable(&self.best.draws[at]))
            .collect();
        let tries = match counts.len() {
            _ if self.is_large() => 0,
            0 if self.best.size.bytes <= 2 * self.best.size.words => 0,
            0 => PATIENCE / 6,
            _ => PATIENCE,
        };
        let winner = self.attempt(tries, |it, number| {
            it.random_tape(&counts, &mut Rng::new(round, number as u64))
        })?;
        Ok(winner.is_some())
    }

    fn random_tape(&self, counts: &[usize], rng: &mut Rng) -> Tape {
        use Style::*;
        let styles = [
            (3, Kept),
            (7, Fresh),
            (2, Highest),
            (1, Lowest),
            (3, Tiny),
            (2, Extremes),
        ];
        let (mut draws, mut fresh) = (self.best.draws.clone(), Vec::new());
        let shared = rng.flip().then(|| rng.weighted(&styles));
        for (&site, positions) in &self.best.sites {
            if self.counts.contains(&site) || site.kind() == Kind::Constant {
                continue;
            }
            let style = match site.kind() {
                Kind::Rank => Fresh,
                _ => shared.unwrap_or_else(|| rng.weighted(&styles)),
            };
            for &at in positions {
                let (draw, simplest) = (draws[at], self.simplest(draws[at]));
                // Giving way by a little keeps values apart, and ends loops that wait for a new one.
                let slack = rng.below(positions.len().min(3)) as i64;
                draws[at].value = match style {
                    Kept | Fresh => draw.value,
                    Highest => draw.high.saturating_sub(slack),
                    Lowest => draw.low.saturating_add(slack),
                    Tiny => simplest
                        .saturating_add(rng.below(6) as i64 - if draw.low < 0 { 2 } else { 0 }),
                    Extremes => rng.pick(&[draw.low, simplest, draw.high, draw.value]),
                };
            }
            fresh.extend(matches!(style, Fresh).then_some(site));
        }
        let lowered = rng.below(counts.len());
        for (nth, &at) in counts.iter().enumerate() {
            if nth == lowered || rng.percent(30) {
                let spare = draws[at].value.abs_diff(self.least(draws[at]).max(0)) as usize;
                let most = rng.between(1, spare);
                draws[at].value -= rng.between(1, most) as i64;
            }
        }
        draws.retain(|draw| !fresh.contains(&draw.site));
        Tape {
            seed: rng.between(1, u32::MAX as usize) as u32,
            ..self.tape(&draws)
        }
    }
}
