//! The inputs worth mutating: for each feature that has been seen, the one that shows it best.

use std::collections::HashMap;
use std::sync::Arc;

use super::draft::Draft;
use crate::spec::Int;
use crate::spec::rng::Rng;

/// Past this many, only known features are improved on.
const MOST_FEATURES: usize = 20_000;

/// Something that a run showed, such as a branch, and how well: a higher score replaces a lower.
#[derive(Debug, Clone, Copy)]
pub struct Feature {
    pub key: u64,
    pub score: i64,
}

#[derive(Default)]
pub struct Corpus {
    /// In the order of their first sight, so that choosing does not depend on a hash map's order.
    records: Vec<Record>,
    places: HashMap<u64, usize>,
}

struct Record {
    score: i64,
    /// How many runs have matched the score, and how often the holder has been mutated for it.
    visits: u64,
    holder: Arc<Entry>,
}

#[derive(Clone)]
pub struct Entry {
    pub draft: Arc<Draft>,
    pub cost: u64,
    /// Unequal operands that its run compared.
    pub operands: Arc<[(Int, Int)]>,
}

impl Corpus {
    pub fn offer(&mut self, entry: Entry, features: impl IntoIterator<Item = Feature>) {
        let entry = Arc::new(entry);
        for Feature { key, score } in features {
            let fresh = || Record {
                score,
                visits: 1,
                holder: Arc::clone(&entry),
            };
            match self.places.get(&key).map(|at| &mut self.records[*at]) {
                Some(record) if score > record.score => *record = fresh(),
                Some(record) if score == record.score => {
                    record.visits += 1;
                    // An equally good input takes over unless it costs more, so the search drifts.
                    if entry.cost <= record.holder.cost + record.holder.cost / 8 {
                        record.holder = Arc::clone(&entry);
                    }
                }
                Some(_) => {}
                None if self.places.len() < MOST_FEATURES => {
                    self.places.insert(key, self.records.len());
                    self.records.push(fresh());
                }
                None => {}
            }
        }
    }

    /// `count` inputs to mutate, or none if it is empty. Rare features and cheap inputs are the likeliest.
    pub fn choose(&mut self, count: usize, rng: &mut Rng) -> Vec<Arc<Entry>> {
        // An input with many rare features would otherwise be chosen for each of them.
        let mut rarest = HashMap::new();
        for (at, record) in self.records.iter().enumerate() {
            let best = rarest
                .entry(Arc::as_ptr(&record.holder))
                .or_insert((record.visits, at));
            *best = (record.visits, at).min(*best);
        }
        let mut rarest: Vec<_> = rarest.into_values().map(|(_, at)| at).collect();
        rarest.sort_unstable();
        let weight = |at: &usize| {
            let Record { visits, holder, .. } = &self.records[*at];
            (
                ((1 << 32) / (visits + 3) / holder.cost.max(200)).max(1) as usize,
                *at,
            )
        };
        let weighted: Vec<_> = rarest.iter().map(weight).collect();
        let chosen = (0..count).filter(|_| !weighted.is_empty()).map(|_| {
            let record = &mut self.records[rng.weighted(&weighted)];
            record.visits += 1;
            Arc::clone(&record.holder)
        });
        chosen.collect()
    }
}

/// The number of binary digits.
pub fn digits(value: u128) -> i64 {
    (u128::BITS - value.leading_zeros()).into()
}

/// A logarithm with four steps to each doubling.
pub fn grade(value: u128) -> i64 {
    let shift = (digits(value) - 3).max(0);
    4 * shift + (value >> shift) as i64
}
