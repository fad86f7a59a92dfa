//! Seeking a count that is 0 modulo a small modulus, which a solution may take for "impossible".
//!
//! Once a count has far passed the modulus, a small change to the input gives a remainder that is as
//! good as random. So the search keeps the inputs whose neighbours' answers scatter most widely.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::search::guided::Subject;
use crate::search::guided::arithmetic::is_prime;
use crate::search::guided::constants::Constants;
use crate::search::guided::draft::Draft;
use crate::search::guided::mutate::Mutation;
use crate::search::guided::recipe::{Observation, Recipe};
use crate::spec::Int;
use crate::spec::rng::Rng;

/// With such a modulus, a search has time to meet every remainder.
const SMALL_MODULI: RangeInclusive<Int> = 50..=70_000;
/// The search ends after this many inputs for each remainder.
const TRIES: Int = 12;
const PARENTS: usize = 12;
/// How many of them stay for the next batch.
const SURVIVORS: usize = 6;
const CHILDREN: usize = 32;

#[derive(Default)]
pub struct Remainders {
    greatest_answer: Int,
    /// The one among the programs' constants that the answers come close to, but never reach.
    modulus: Option<Int>,
    tried: Int,
    parents: Vec<Arc<Draft>>,
    /// Inputs with high remainders that have been seen since the last batch.
    candidates: Vec<Arc<Draft>>,
}

impl Remainders {
    /// Whether the answers are remainders that are still worth searching.
    pub fn has_modulus(&self) -> bool {
        self.modulus.is_some()
    }

    /// Looks at any input that has been answered.
    pub fn offer(&mut self, subject: &Subject, seen: &Observation) {
        let answer = answer(seen);
        self.greatest_answer = self.greatest_answer.max(answer);
        // A program may reduce by subtracting, so any prime in it may be the modulus.
        let Constants {
            numbers, moduli, ..
        } = &subject.constants;
        self.modulus = (numbers.iter().copied())
            .filter(|it| SMALL_MODULI.contains(it) && self.tried < TRIES * it)
            .filter(|it| (it / 2..*it).contains(&self.greatest_answer))
            .find(|it| moduli.contains(it) || is_prime(*it));
        if self.modulus.is_some_and(|modulus| answer > modulus / 4) {
            self.candidates.extend(seen.draft.clone());
        }
    }

    /// The neighbours of each parent in turn. None without a modulus.
    pub fn plan(&mut self, rng: &mut Rng) -> Vec<Recipe> {
        rng.shuffle(&mut self.candidates);
        self.parents.append(&mut self.candidates);
        self.parents
            .truncate(if self.has_modulus() { PARENTS } else { 0 });
        let parents = self.parents.iter().flat_map(|parent| [parent; CHILDREN]);
        let nudged = |parent| Recipe::mutated(parent, vec![Mutation::Nudge; rng.between(2, 4)]);
        parents.map(nudged).collect()
    }

    /// Gets what became of the recipes of [`Self::plan`].
    pub fn observe(&mut self, subject: &Subject, batch: &[Option<Observation>]) {
        self.tried += batch.len() as Int;
        let modulus = self.modulus.unwrap_or(1);
        let fitness = |children: &[Option<Observation>]| {
            let seen = || children.iter().flatten();
            let parts = seen().map(|it| answer(it).clamp(0, modulus) * CHILDREN as Int / modulus);
            let cost = seen().map(|it| it.cost).min().unwrap_or(0).max(1000);
            ((HashSet::<Int>::from_iter(parts).len() as u64).pow(2) << 20) / cost
        };
        let mut ranked: Vec<_> = self.parents.drain(..).zip(batch.chunks(CHILDREN)).collect();
        ranked.sort_by_cached_key(|(_, children)| Reverse(fitness(children)));
        for (parent, children) in ranked.into_iter().take(SURVIVORS) {
            self.parents.push(parent);
            // A few children compete too, so that the search can move towards larger counts.
            for child in children.iter().flatten().take(2) {
                self.offer(subject, child);
            }
        }
    }
}

fn answer(seen: &Observation) -> Int {
    seen.answer.first().and_then(|it| it.number()).unwrap_or(0)
}
