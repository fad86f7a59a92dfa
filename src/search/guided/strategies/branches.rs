//! Mutating the inputs that reach new branches, bring a comparison closer or come near an overflow.

use std::sync::Arc;

use crate::exec::Trace;
use crate::search::guided::Subject;
use crate::search::guided::corpus::{Corpus, Entry, Feature, digits, grade};
use crate::search::guided::mutate::Mutation;
use crate::search::guided::recipe::{Observation, Planner, Recipe, key};
use crate::spec::rng::Rng;

const BATCH: usize = 48;
const BY_PLACE: usize = 26;
const BY_PATH: usize = 17;

#[derive(Default)]
pub struct Branches {
    /// By what happened at single places.
    places: Corpus,
    /// By the comparisons that ran and those that found equality, all together, for bugs that need several rare conditions at once.
    paths: Corpus,
    /// Whether a whole batch has run without giving a trace.
    is_blind: bool,
}

impl Planner for Branches {
    fn name(&self) -> &'static str {
        "branches"
    }

    fn plan(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
        if self.is_blind {
            return Vec::new();
        }
        let mut batch = Vec::new();
        let chosen = [
            self.places.choose(BY_PLACE, rng),
            self.paths.choose(BY_PATH, rng),
        ]
        .concat();
        for entry in &chosen {
            let mutations = match rng.below(10) {
                0..4 => vec![Mutation::Operands(Arc::clone(&entry.operands))],
                4 => vec![Mutation::Splice(Arc::clone(
                    &chosen[rng.below(chosen.len())].draft,
                ))],
                _ => Mutation::several(rng),
            };
            batch.push(Recipe::mutated(&entry.draft, mutations).traced());
        }
        batch.resize_with(BATCH, || {
            Recipe::small(subject, &[2, 4, 6, 12, 30], rng).traced()
        });
        batch
    }

    fn observe(&mut self, _: &Subject, batch: Vec<Option<Observation>>, _: &mut Rng) {
        let batch: Vec<_> = batch.into_iter().flatten().collect();
        self.is_blind =
            !batch.is_empty() && batch.iter().all(|seen| seen.traces().next().is_none());
        for seen in batch {
            let Some(draft) = seen.draft.clone() else {
                continue;
            };
            // A comparison that has been equal in this run, as a loop's bound has, needs no help.
            let open = (seen.traces().flat_map(|(_, trace)| &trace.comparisons))
                .filter(|it| it.outcomes[1] == 0 || (it.closest.0 - it.closest.1).abs() > 1);
            let mut operands: Vec<_> = open.flat_map(|it| [it.closest, it.last]).collect();
            operands.retain(|(left, right)| left != right);
            operands.dedup();
            let entry = Entry {
                draft,
                cost: seen.cost,
                operands: operands.into(),
            };
            let compared = seen.traces().flat_map(|(_, trace)| &trace.comparisons);
            let path = compared
                .map(|it| key((it.site, it.outcomes[1] > 0)))
                .fold(0, u64::wrapping_add);
            self.paths.offer(
                entry.clone(),
                [Feature {
                    key: path,
                    score: 0,
                }],
            );
            self.places.offer(entry, seen.traces().flat_map(features));
        }
    }
}

fn features((program, trace): (usize, &Trace)) -> impl Iterator<Item = Feature> {
    // Sites are 32 bits wide, so a key needs no hashing.
    let feature = move |site: u32, kind: i64, score: i64| Feature {
        key: (program as u64) << 48 | (kind as u64) << 32 | u64::from(site),
        score,
    };
    let blocks = trace
        .blocks
        .iter()
        .map(move |block| feature(block.site, digits(block.runs.into()).min(8), 0));
    let comparisons = trace.comparisons.iter().flat_map(move |it| {
        let outcomes = it
            .outcomes
            .iter()
            .fold(0, |bits, count| 2 * bits + i64::from(*count > 0));
        let gap = if it.outcomes[1] > 0 {
            0
        } else {
            it.closest.0.abs_diff(it.closest.1)
        };
        [
            feature(it.site, 16 + outcomes, 0),
            feature(it.site, 32, -digits(gap)),
        ]
    });
    // Only a result in the upper half of its type's digits is on its way to an overflow.
    let operations = (trace.operations.iter())
        .filter(|it| 2 * digits(it.largest.into()) > it.bits.into())
        .map(move |it| feature(it.site, 33, grade(it.largest.into())));
    let work = Feature {
        key: key(program),
        score: digits(trace.work.into()),
    };
    blocks.chain(comparisons).chain(operations).chain([work])
}
