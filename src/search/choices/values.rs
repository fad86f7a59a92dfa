//! Passes that move choices towards 0, or towards the end of their range that is nearest to it.

use std::collections::BTreeMap;

use super::cuts::bands;
use super::shrinker::Shrinker;
use crate::base::Result;
use crate::exec::choices::{Draw, Kind, Site};

/// With more values than this left, single ones are not worth a search each.
const FEW: usize = 24;

impl Shrinker<'_> {
    pub fn simplify_values(&mut self) -> Result<()> {
        self.compress(&self.best.sites_in_order())?;
        for site in self.best.sites_in_order() {
            self.clear(site)?;
            self.compress(&[site])?;
        }
        if self.unsettled(|_| true).len() > FEW {
            return Ok(());
        }
        let mut equal = BTreeMap::<_, Vec<_>>::new();
        for at in self.unsettled(|draw| draw.site.kind() == Kind::Integer) {
            equal.entry(self.best.draws[at].value).or_default().push(at);
        }
        let sites = self.best.sites_in_order().into_iter();
        let together = sites.map(|site| self.unsettled(|draw| draw.site == site));
        let groups: Vec<_> = (equal.into_values().chain(together))
            .filter(|group| group.len() > 1)
            .collect();
        let singles: Vec<_> = self
            .unsettled(|_| true)
            .into_iter()
            .map(|at| vec![at])
            .collect();
        let draws = self.best.draws.len();
        for group in groups.iter().chain(&singles) {
            // Once the number of draws changes, the positions mean other draws.
            if self.best.draws.len() == draws {
                self.slide(group)?;
            }
        }
        Ok(())
    }

    /// The positions of the wanted draws that are not yet at their simplest.
    fn unsettled(&self, is_wanted: impl Fn(&Draw) -> bool) -> Vec<usize> {
        let draws = self.best.draws.iter().enumerate();
        let unsettled =
            draws.filter(|(_, draw)| is_wanted(draw) && draw.value != self.simplest(**draw));
        unsettled.map(|(at, _)| at).collect()
    }

    /// Makes all of a site's draws the simplest, or else half of them, a quarter, and so on.
    fn clear(&mut self, site: Site) -> Result<()> {
        let (mut width, mut from) = (usize::MAX, 0);
        loop {
            let positions = self.unsettled(|draw| draw.site == site);
            width = width.min(positions.len());
            if width == 0 || width * FEW < positions.len() || self.is_spent() {
                return Ok(());
            }
            let bands = bands(positions.len(), width, from);
            let winner = self.attempt(bands.len(), |it, number| {
                let mut draws = it.best.draws.clone();
                for &at in &positions[bands[number].clone()] {
                    draws[at].value = it.simplest(draws[at]);
                }
                it.tape(&draws)
            })?;
            match winner {
                Some(number) => from = bands[number].start,
                None => (width, from) = (width / 2, 0),
            }
        }
    }

    /// Replaces the values at these sites by the smallest that compare in the same way.
    fn compress(&mut self, sites: &[Site]) -> Result<()> {
        let is_wanted = |draw: &Draw| {
            let is_value = sites.len() == 1 || !self.counts.contains(&draw.site);
            sites.contains(&draw.site) && is_value && draw.site.kind() != Kind::Bits
        };
        let mut draws = self.best.draws.clone();
        let mut values: Vec<_> = (draws.iter().filter(|it| is_wanted(it)))
            .map(|it| it.value)
            .collect();
        values.sort_unstable();
        values.dedup();
        let rank = |value: i64| values.partition_point(|&it| it < value) as i64;
        for draw in draws.iter_mut().filter(|it| is_wanted(it)) {
            draw.value = match draw.value {
                ..0 => (rank(draw.value) - rank(0)).max(draw.value),
                value => (self.simplest(*draw).min(1) + rank(value) - rank(0)).min(value),
            };
        }
        if draws != self.best.draws {
            self.attempt(1, |it, _| it.tape(&draws))?;
        }
        Ok(())
    }

    /// Moves these draws towards their simplest values, all by the same amount, as far as bisection can.
    fn slide(&mut self, group: &[usize]) -> Result<()> {
        let start = self.best.draws.clone();
        let distance = |&at: &usize| start[at].value.abs_diff(self.simplest(start[at]));
        let whole = group.iter().map(distance).min().unwrap_or(0);
        let moved = |it: &Self, left: u64| {
            let mut draws = start.clone();
            for &at in group {
                let value = &mut draws[at].value;
                *value = match *value > it.simplest(start[at]) {
                    true => value.saturating_sub_unsigned(whole - left),
                    false => value.saturating_add_unsigned(whole - left),
                };
            }
            it.tape(&draws)
        };
        // Small values are tried in turn, since a bug may need an odd one or a multiple of 3.
        let near = whole.min(4);
        if self
            .attempt(near as usize, |it, left| moved(it, left as u64))?
            .is_some()
        {
            return Ok(());
        }
        // Nearby fractions and raw outputs mostly give the same input.
        let first = start[group[0]];
        let precision = match first.site.kind() {
            Kind::Bits => first.high.abs_diff(first.low) >> 6,
            _ => 0,
        };
        let (mut low, mut high) = (near, whole);
        while high - low > precision && self.best.draws.len() == start.len() && !self.is_spent() {
            // The number of digits is settled first.
            let middle = match high / low.max(1) {
                16.. if precision == 0 => low.max(1) * (high / low.max(1)).isqrt(),
                _ => low + (high - low) / 2,
            };
            match self.attempt(1, |it, _| moved(it, middle))? {
                Some(_) => high = middle,
                None => low = middle + 1,
            }
        }
        Ok(())
    }
}
