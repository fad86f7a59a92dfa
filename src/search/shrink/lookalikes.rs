//! Smaller inputs that put the same rules of a built-in problem to the test as the best one.
//!
//! A mistake about a rarely needed rule, such as one of the eight jumps, shows on too few small inputs
//! for blind drawing to meet one. Asking in process whether a rule still matters costs a hundredth of a
//! run, so a walk that keeps it mattering can go much further than the solution could follow.

use rayon::prelude::*;

use super::shrinker::Shrinker;
use crate::spec::Instance;
use crate::spec::generate::Scale;
use crate::spec::rng::Rng;

/// Below this the pool holds most inputs anyway, and above it the walks are too slow.
const CELLS: std::ops::RangeInclusive<usize> = 13..=200;
/// How many walks each rule gets.
const WALKS: usize = 4;
/// Where those stay large, as many more start from the first of these new inputs that the rule matters on.
const DRAWS: u64 = 3000;
const DRAWN_SIDE: u32 = 10;
/// A walk ends after this many steps that bring it no smaller.
const PATIENCE: usize = 1500;
/// How many of the shapes that a walk went through are kept, from its end.
const KEPT: usize = 3;

impl Shrinker<'_> {
    /// The smallest first.
    pub fn lookalikes(&self) -> Vec<Instance> {
        if !CELLS.contains(&self.size.cells) {
            return Vec::new();
        }
        let rules = self.judge.problem().probes(&self.instance);
        let mut found: Vec<_> = rules
            .into_par_iter()
            .flat_map_iter(|rule| self.hinging_on(rule))
            .collect();
        found.sort_by_cached_key(|instance| self.format.size(instance));
        found
    }

    fn hinging_on(&self, rule: usize) -> Vec<Instance> {
        let (format, problem) = (self.format, self.judge.problem());
        let mut found: Vec<_> = (0..WALKS)
            .flat_map(|number| self.walk(self.instance.clone(), rule, number))
            .collect();
        if found
            .iter()
            .all(|instance| format.size(instance).cells >= *CELLS.start())
        {
            // No walk turns a long, thin grid into a square one.
            let drawn = (0..DRAWS).filter_map(|number| {
                let drawn = problem.draw(
                    format,
                    Scale::UpTo(DRAWN_SIDE),
                    &mut Rng::new(rule as u64, number),
                );
                Some(drawn.ok()?.instance).filter(|instance| problem.hinges_on(instance, rule))
            });
            found.extend(
                drawn
                    .take(WALKS)
                    .enumerate()
                    .flat_map(|(number, start)| self.walk(start, rule, number)),
            );
        }
        found
    }

    fn walk(
        &self,
        mut here: Instance,
        rule: usize,
        number: usize,
    ) -> impl Iterator<Item = Instance> + use<> {
        let (format, problem) = (self.format, self.judge.problem());
        let rng = &mut Rng::new(self.size.cells as u64, number as u64);
        let (mut smaller, mut shape, mut idle) =
            (vec![here.clone()], format.size(&here).shape(), 0);
        // One that has come this far down is about a rule that most inputs need.
        while idle < PATIENCE && shape.0 >= *CELLS.start() {
            idle += 1;
            let next = if rng.percent(30) {
                format.randomly_trimmed(&here, rng)
            } else {
                Some(format.nudged(here.clone(), rng))
            };
            let next = next.filter(|next| problem.hinges_on(next, rule));
            let Some(next) = next.and_then(|next| format.read(&format.render(&next)).ok()) else {
                continue;
            };
            let reached = format.size(&next).shape();
            if reached < shape {
                (shape, idle) = (reached, 0);
                smaller.push(next.clone());
            }
            here = next;
        }
        smaller.into_iter().rev().take(KEPT)
    }
}
