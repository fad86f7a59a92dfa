//! Which counts may go below the range that the generator gave them.
//!
//! People write `randint(10, 20)` where the statement allows 1. The generator could not have printed
//! such an input, so it is not trusted, and these rules aim to make it valid all the same.

use std::collections::BTreeSet;

use super::axis::{Axis, Loop};
use super::invariants::lone_symbols;
use super::probe::Probe;
use super::sequence::Sequence;
use super::shrinker::Shrinker;
use crate::base::Result;
use crate::exec::choices::{Draw, Kind, Site, Tape};

/// A range that starts this low probably starts where the statement's does: a polygon has 3 corners.
const DELIBERATE: i64 = 3;
/// How many runs with other seeds show whether a range always starts at the same number.
const SAMPLES: u32 = 5;

#[derive(Debug, Clone)]
pub struct Floor {
    pub least: i64,
    /// Where the generator's own range starts.
    pub low: i64,
    /// Whether it only numbers things, as the `n` of a graph that is given by its edges.
    is_index_only: bool,
    /// Draws that the generator's ranges keep at or below the count, such as `k` in `k <= n`.
    dominated: Vec<Site>,
}

impl Shrinker<'_> {
    /// Gives a floor to each count of the best run that has earned one.
    pub fn lower_floors(&mut self) -> Result<()> {
        let mut samples = None;
        for site in self.best.sites_in_order() {
            let positions = self.best.positions(site);
            let (count, draw) = (positions[0], self.best.draws[positions[0]]);
            let is_candidate = matches!(site.kind(), Kind::Integer | Kind::Constant)
                && draw.low > 1
                && !self.floors.contains_key(&site)
                && (self.best.positions(site).iter())
                    .all(|&at| self.best.draws[at].low == draw.low);
            if !is_candidate || self.is_spent() {
                continue;
            }
            let Some(floor) = self.floor_of(count)? else {
                continue;
            };
            if samples.is_none() {
                let runs = self.samples()?;
                self.lone_symbols = lone_symbols(runs.iter().chain([&*self.best]))?;
                samples = Some(runs);
            }
            if site.kind() == Kind::Constant || self.has_fixed_low(count, samples.iter().flatten())
            {
                self.floors.insert(site, floor);
                self.counts.insert(site);
            }
        }
        Ok(())
    }

    fn floor_of(&mut self, count: usize) -> Result<Option<Floor>> {
        let Some(probe) = self.probe(count)? else {
            return Ok(None);
        };
        let (run, lowered, low) = (&*probe.model, &probe.lowered, self.best.draws[count].low);
        let Draw { site, value, .. } = run.draws[probe.position];
        let axis = Axis::learn(run, probe.position, run, lowered);
        let (shortens, is_printed) = (lowered.has_fewer_items(run), is_printed(&probe)?);
        let picks_things = |site: &Site| {
            let positions = run.positions(*site);
            positions.len() > 1 && run.draws[positions[0]].low <= 1
        };
        let is_count = shortens || (is_printed && axis.indices.iter().any(picks_things));

        // A test has several lines, and nothing else depends on how many tests there are.
        let counts_tests = run
            .output
            .head(32)?
            .trim_ascii_start()
            .starts_with(format!("{value}\n").as_bytes())
            && is_printed
            && run.lines > lowered.lines + 1
            && axis.loops.len() == 1
            && axis.indices.is_empty();
        let is_habit = low > DELIBERATE || counts_tests || self.has_validator;

        // An unprinted constant is part of the format, like the 8 of a chessboard, unless it is round.
        // If the output has a copy of it that did not follow, lowering it would make the two disagree.
        let is_copy = |number: &i64| number.abs_diff(low) <= 1;
        let is_size = site.kind() != Kind::Constant
            || is_printed
            || (low >= 20
                && low % 10 == 0
                && axis.loops.iter().any(|it| it.items() as i64 == value)
                && !self.best.header()?.iter().any(is_copy));

        // One vertex leaves a tree with no edges, which statements seldom allow.
        let is_shorter = |it: &Loop| (1..=2).contains(&(value - it.items() as i64));
        let needs_two = !shortens || axis.loops.iter().any(is_shorter);
        let least = 1 + i64::from(needs_two && !self.has_validator);
        Ok(
            (is_count && is_size && is_habit && least < low).then_some(Floor {
                least,
                low,
                is_index_only: !shortens,
                dominated: self.dominated(self.best.draws[count])?,
            }),
        )
    }

    /// The sites that are drawn as often as `count`, from ranges that end before its range starts.
    fn dominated(&self, count: Draw) -> Result<Vec<Site>> {
        let (run, header) = (&self.best, self.best.header()?);
        let is_dominated = |(site, positions): &(&Site, &Vec<usize>)| {
            let draw = run.draws[positions[0]];
            let is_shown = match site.kind() {
                Kind::Integer => positions.len() == run.positions(count.site).len(),
                Kind::Constant => {
                    let copies = header.iter().filter(|&&it| it == draw.value).count();
                    copies > usize::from(draw.value == count.value)
                }
                Kind::Bits | Kind::Rank => false,
            };
            **site != count.site && is_shown && draw.high <= count.low && !self.has_validator
        };
        Ok(run
            .sites
            .iter()
            .filter(is_dominated)
            .map(|it| *it.0)
            .collect())
    }

    /// Other runs of the generator. For a large run there is only its miniature.
    fn samples(&mut self) -> Result<Vec<Sequence>> {
        if self.is_large() {
            return Ok(self.miniature()?.as_deref().cloned().into_iter().collect());
        }
        let mut samples = Vec::new();
        for seed in 1..=SAMPLES {
            let tape = Tape {
                seed,
                max_draws: 50 * self.best.draws.len() + 10_000,
                ..Tape::default()
            };
            samples.extend(self.replay(&tape)?);
        }
        Ok(samples)
    }

    /// Whether the range at `count` starts at a number of its own, unlike `randint(n - 1, 20)`.
    fn has_fixed_low<'s>(&self, count: usize, samples: impl Iterator<Item = &'s Sequence>) -> bool {
        let Draw { site, low, .. } = self.best.draws[count];
        let lows: Vec<_> = samples
            .filter_map(|run| Some(run.draws[*run.positions(site).first()?].low))
            .collect();
        let is_source =
            |draw: &Draw| draw.site.kind() == Kind::Integer && draw.value.abs_diff(low) <= 1;
        lows.iter().all(|&it| it == low)
            && (lows.len() > 1 || !self.best.draws[..count].iter().any(is_source))
    }

    /// The checks of a candidate that need no further run.
    pub fn keeps_floors(&self, run: &Sequence) -> bool {
        self.floors.iter().all(|(&site, floor)| {
            run.positions(site).iter().enumerate().all(|(nth, &at)| {
                let count = run.draws[at];
                let is_within = |other: &Site| {
                    let positions = run.positions(*other);
                    let same_round = positions.get(nth).or(positions.first());
                    // If the ranges never let the two be equal, the statement may say `k < n`.
                    let fits =
                        |draw: Draw| draw.value + i64::from(draw.high < floor.low) <= count.value;
                    // Two counts are independent: there may be more queries than items.
                    self.counts.contains(other) || same_round.is_none_or(|&it| fits(run.draws[it]))
                };
                count.value >= count.low
                    || (count.low == floor.low && floor.dominated.iter().all(is_within))
            })
        })
    }

    /// Whether every count in `run` still counts. Below its ranges a generator may print a number of
    /// edges that it has no room for, or fewer than the tree that it starts with.
    pub fn counts_hold(&self, run: &Sequence) -> Result<bool> {
        let is_checked = |site: &&Site| self.floors.get(site).is_none_or(|it| !it.is_index_only);
        let sites: BTreeSet<_> = self
            .floors
            .keys()
            .chain(&self.lengths)
            .filter(is_checked)
            .collect();
        for &count in sites
            .into_iter()
            .filter_map(|&site| run.positions(site).first())
        {
            let shortens = (self.nudged(run, count, -1)?).is_some_and(|it| it.has_fewer_items(run));
            if !shortens
                && !(self.nudged(run, count, 1)?).is_some_and(|it| run.has_fewer_items(&it))
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether the first number that the probe changed is the draw, or a multiple of it, give or take one.
fn is_printed(probe: &Probe) -> Result<bool> {
    let value = i128::from(probe.model.draws[probe.position].value);
    let before = probe.model.numbers()?.into_iter();
    let mut words = before.zip(probe.lowered.numbers()?);
    let Some((Some(before), Some(after))) = words.find(|(before, after)| before != after) else {
        return Ok(false);
    };
    let (before, step) = (i128::from(before), i128::from(before) - i128::from(after));
    Ok(step > 0 && (before - step * value).abs() <= 1)
}
