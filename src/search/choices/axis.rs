//! What a draw counts, and how to delete some of those things from the choices.

use std::collections::BTreeSet;
use std::ops::Range;

use super::sequence::Sequence;
use crate::exec::choices::{Draw, Kind, Site};

/// A draw such as `n`, with the loops that run `n` times and the draws that pick one of `n` things.
#[derive(Debug, Clone)]
pub struct Axis {
    /// The position of the draw that counts.
    pub count: usize,
    /// How many things it counts.
    pub len: usize,
    pub loops: Vec<Loop>,
    pub indices: BTreeSet<Site>,
}

#[derive(Debug, Clone)]
pub struct Loop {
    /// The position at which each round starts, and then the position after the last.
    bounds: Vec<usize>,
    shape: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// A round for each thing.
    List,
    /// This many rounds for each thing, which is a row or a column of a grid.
    Grid(usize),
    /// The thing is both a row and a column of a square with this side.
    Square(usize),
}

/// Which of the ways to delete a band is meant. The choices do not tell, so each is tried.
#[derive(Debug, Clone, Copy)]
pub struct Manner {
    takes_columns: bool,
    renumbers: bool,
}

impl Loop {
    fn rounds(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn items(&self) -> usize {
        match self.shape {
            Shape::List => self.rounds(),
            Shape::Grid(each) => self.rounds() / each,
            Shape::Square(side) => side,
        }
    }

    fn is_in_band(&self, round: usize, band: &Range<usize>, manner: Manner) -> bool {
        let items = self.items();
        let has = |item: usize| band.contains(&(items - 1 - item));
        match self.shape {
            Shape::List => has(round),
            Shape::Grid(_) if manner.takes_columns => has(round % items),
            Shape::Grid(each) => has(round / each),
            Shape::Square(side) => has(round / side) || has(round % side),
        }
    }
}

impl Axis {
    /// Learns it from `probe`, which is `model` with that site's draw lower by one. The model is
    /// `run` itself or, if that is too slow to repeat, a miniature of it.
    pub fn learn(run: &Sequence, count: usize, model: &Sequence, probe: &Sequence) -> Self {
        let value = run.draws[count].value.max(0) as usize;
        let lost = |site: Site| {
            let lost = (model.positions(site).len()).saturating_sub(probe.positions(site).len());
            if lost <= 1 || model.size == run.size {
                return lost;
            }
            // A row of the miniature is not as long as a row of the run.
            let rounds = run.positions_in(site, &run.scope(count)).len();
            let mut items = [value, value.saturating_sub(1), value + 1].into_iter();
            let items = items.find(|&items| items > 0 && rounds.is_multiple_of(items));
            items.map_or(1, |items| rounds / items)
        };
        let is_narrowed = |site: Site| {
            let mut pairs = model.positions(site).iter().zip(probe.positions(site));
            pairs.any(|(&before, &after)| probe.draws[after].high < model.draws[before].high)
        };
        Self::new(run, count, lost, is_narrowed)
    }

    /// `lost` is how many draws a site loses when the count falls by one.
    fn new(
        run: &Sequence,
        count: usize,
        lost: impl Fn(Site) -> usize,
        is_narrowed: impl Fn(Site) -> bool,
    ) -> Self {
        let (value, scope) = (run.draws[count].value.max(0) as usize, run.scope(count));
        let mut sites: Vec<_> = (run.sites.keys())
            .filter(|site| site.kind() != Kind::Constant)
            .map(|&site| (site, run.positions_in(site, &scope)))
            .filter(|(_, positions)| !positions.is_empty())
            .collect();
        sites.sort_by_key(|(_, positions)| positions[0]);

        // Sites whose draws interleave are in one loop, and the first of them starts each round.
        let (mut loops, mut end) = (Vec::new(), 0);
        for &(leader, starts) in &sites {
            if starts[0] < end || lost(leader) == 0 {
                continue;
            }
            end = starts[starts.len() - 1] + 1;
            for (_, positions) in &sites {
                if (starts[0]..end).contains(&positions[0]) {
                    end = end.max(positions[positions.len() - 1] + 1);
                }
            }
            let (rounds, each) = (starts.len(), lost(leader));
            let shape = if value > 1 && value.checked_mul(value) == Some(rounds) {
                Shape::Square(value)
            } else if rounds % each == 0 && each > 1 && (rounds / each).abs_diff(value) <= 1 {
                Shape::Grid(each)
            } else {
                Shape::List
            };
            let bounds = starts.iter().copied().chain([end]).collect();
            loops.push(Loop { bounds, shape });
        }

        let items = loops.iter().map(Loop::items).max().unwrap_or(value);
        let len = if value.abs_diff(items) <= 2 {
            value
        } else {
            items
        };
        // A tree's parents are drawn from a range that grows with the round.
        let grows = |positions: &[usize]| {
            let (first, last) = (
                run.draws[positions[0]],
                run.draws[positions[positions.len() - 1]],
            );
            first.high < last.high && last.high.abs_diff(len as i64) <= 2
        };
        let indices = (sites.iter())
            .filter(|(site, positions)| is_narrowed(*site) || grows(positions))
            .map(|(site, _)| *site)
            .collect();
        Self {
            count,
            len,
            loops,
            indices,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.loops.is_empty() && self.indices.is_empty()
    }

    pub fn manners(&self) -> Vec<Manner> {
        let has_grid = (self.loops.iter()).any(|it| matches!(it.shape, Shape::Grid(_)));
        let mut manners = Vec::new();
        for renumbers in [true, false]
            .into_iter()
            .skip(self.indices.is_empty().into())
        {
            for takes_columns in [false, true].into_iter().take(1 + usize::from(has_grid)) {
                manners.push(Manner {
                    takes_columns,
                    renumbers,
                });
            }
        }
        manners
    }

    /// The choices without the things in `band`. Things are numbered from the last, which lines up
    /// a loop over `n` vertices with a loop over their `n - 1` parents.
    pub fn cut(&self, run: &Sequence, band: &Range<usize>, manner: Manner) -> Vec<Draw> {
        let mut draws = run.draws.clone();
        draws[self.count].value -= band.len() as i64;
        let (first, after) = ((self.len - band.end) as i64, (self.len - band.start) as i64);
        for &site in self.indices.iter().filter(|_| manner.renumbers) {
            let positions = run.positions_in(site, &run.scope(self.count));
            let lowest = positions.iter().map(|&at| draws[at].low).min();
            // In `r = randint(l, n)` the things are still numbered from 0 or 1.
            let origin = lowest.unwrap_or(0).clamp(0, 1);
            for &at in positions {
                let value = &mut draws[at].value;
                if *value >= origin + after {
                    *value -= after - first;
                } else if *value >= origin + first {
                    *value = origin + (first - 1).max(0);
                }
            }
        }
        let mut is_kept = vec![true; draws.len()];
        for each in &self.loops {
            for round in (0..each.rounds()).filter(|&it| each.is_in_band(it, band, manner)) {
                is_kept[each.bounds[round]..each.bounds[round + 1]].fill(false);
            }
        }
        let mut is_kept = is_kept.into_iter();
        draws.retain(|draw| is_kept.next() == Some(true) || draw.site.kind() == Kind::Constant);
        draws
    }
}
