//! Mutating the inputs whose answers are unlike the others': a rare word, zero, the largest.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use super::remainders::Remainders;
use crate::search::guided::Subject;
use crate::search::guided::corpus::{Corpus, Entry, Feature, digits, grade};
use crate::search::guided::draft::Draft;
use crate::search::guided::mutate::Mutation;
use crate::search::guided::recipe::{Kinds, Observation, Planner, Recipe, Token, key};
use crate::search::guided::shape::sequence::Values;
use crate::search::guided::shape::{Shape, Size};
use crate::spec::Int;
use crate::spec::generate::Class;
use crate::spec::rng::Rng;

const FRESH: usize = 20;
/// From each of the two corpora.
const MUTATED: usize = 22;
/// A shape that keeps a rare answer is followed up to this size.
const LARGEST: Int = 3000;

#[derive(Default)]
pub struct RareAnswers {
    /// By the kind of answer and the size of the input.
    kinds: Corpus,
    /// By the exact answer. It leads to where answers vary most, and so to the unlucky one in a thousand.
    values: Corpus,
    /// How often fresh shapes have given each kind of answer.
    counts: BTreeMap<u32, usize>,
    /// The shapes at the start of the batch. After it, those that are followed further.
    trials: Vec<Trial>,
    batches: usize,
    remainders: Remainders,
    /// How many recipes at the end of the batch are those of `remainders`.
    nudged: usize,
    spent_on_shapes: u64,
    spent_on_mutations: u64,
}

/// A shape at one size, in a search for the largest size at which it gives a rare answer.
struct Trial {
    shape: Shape,
    size: Int,
    /// The largest size so far with a rare answer, and the smallest without.
    rare_at: Option<Int>,
    common_at: Option<Int>,
}

impl Trial {
    fn new(shape: Shape, size: Int) -> Self {
        Self {
            shape,
            size,
            rare_at: None,
            common_at: None,
        }
    }

    /// Doubles the size until the answer is common, and then bisects.
    fn next(mut self, is_rare: bool, most: Int) -> Option<Self> {
        *if is_rare {
            &mut self.rare_at
        } else {
            &mut self.common_at
        } = Some(self.size);
        let rare_at = self.rare_at?;
        self.size = (self.common_at).map_or(most.min(2 * rare_at), |it| it.midpoint(rare_at));
        (self.size > rare_at).then_some(self)
    }
}

impl RareAnswers {
    /// Whether fewer than one in `among` fresh shapes have given this kind of answer.
    fn is_rare(&self, kind: u32, among: usize) -> bool {
        among * self.counts.get(&kind).unwrap_or(&0) < self.counts.values().sum()
    }

    fn add_fresh_shapes(&mut self, subject: &Subject, rng: &mut Rng) {
        // Mutation moves towards cheap inputs. Fresh ones may cost far more, and get no more of the time.
        let is_ahead = self.spent_on_shapes > self.spent_on_mutations;
        for _ in 0..if is_ahead { 2 } else { FRESH } {
            let size = rng.pick(&[4, 6, 8, 12, 12, 20, 30]);
            self.trials.push(Trial::new(Shape::any(subject, rng), size));
        }
        // By then the counts tell which answers are rare.
        if self.batches % 16 == 2 {
            for values in Values::structured() {
                let mut shape = Shape::uniform(subject, rng);
                for field in subject.fields(|it| it.class == Class::Items || it.is_column()) {
                    shape.patterns[field.0].sequence = Some(values.clone().into());
                }
                self.trials.push(Trial::new(shape, 12));
            }
        }
    }

    fn keep(&mut self, subject: &Subject, seen: &Observation, draft: &Arc<Draft>) {
        let entry = Entry {
            draft: Arc::clone(draft),
            cost: seen.cost,
            operands: Arc::default(),
        };
        let (first, mut features) = (seen.answer[0], features(seen, draft));
        if self.is_rare(first.kind(), 3) {
            // The smaller the values, the more room there is to add items and keep the answer.
            let atoms = draft.columns.iter().flatten().flatten();
            let largest = atoms.map(|atom| atom.unsigned_abs()).max().unwrap_or(0);
            features.push(Feature {
                key: key(("smallest values", first.kind(), grade(draft.size() as u128))),
                score: -grade(largest),
            });
        }
        self.kinds.offer(entry.clone(), features);
        self.values.offer(
            entry,
            [Feature {
                key: key(first),
                score: 0,
            }],
        );
        self.remainders.offer(subject, seen);
    }
}

impl Planner for RareAnswers {
    fn name(&self) -> &'static str {
        "rare answers"
    }

    fn plan(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
        self.add_fresh_shapes(subject, rng);
        let shaped = |it: &Trial| Recipe::shaped(it.shape.clone(), Size::UpTo(it.size));
        let mut batch: Vec<_> = self.trials.iter().map(shaped).collect();
        for entry in [
            self.kinds.choose(MUTATED, rng),
            self.values.choose(MUTATED, rng),
        ]
        .concat()
        {
            batch.push(Recipe::mutated(&entry.draft, Mutation::several(rng)));
        }
        let nudged = self.remainders.plan(rng);
        self.nudged = nudged.len();
        batch.extend(nudged);
        let mut common = (0..32)
            .filter(|kind| !self.is_rare(*kind, 8))
            .fold(0, |bits, kind| bits | 1 << kind);
        if self.remainders.has_modulus() {
            // The search's own inputs have large remainders, however few of the fresh ones do.
            common |= 1 << Token::Number(Int::MAX).kind();
        }
        batch
            .iter_mut()
            .for_each(|recipe| recipe.common = Kinds(common));
        batch
    }

    fn is_promising(&self) -> bool {
        self.remainders.has_modulus()
    }

    fn observe(&mut self, subject: &Subject, mut batch: Vec<Option<Observation>>, _: &mut Rng) {
        let nudged = batch.split_off(batch.len() - self.nudged);
        self.remainders.observe(subject, &nudged);
        let mut trials = mem::take(&mut self.trials).into_iter();
        for seen in batch {
            let trial = trials.next();
            let Some(seen) = seen.filter(|seen| !seen.answer.is_empty()) else {
                continue;
            };
            if let Some(trial) = trial {
                let kind = seen.answer[0].kind();
                self.spent_on_shapes += seen.cost;
                *self.counts.entry(kind).or_default() += usize::from(trial.rare_at.is_none());
                let next = trial.next(self.is_rare(kind, 3), LARGEST.min(subject.longest));
                let has_room = self.trials.len() < 2 * FRESH;
                self.trials.extend(next.filter(|_| has_room));
            } else {
                self.spent_on_mutations += seen.cost;
            }
            if let Some(draft) = &seen.draft {
                self.keep(subject, &seen, draft);
            }
        }
        self.batches += 1;
    }
}

fn features(seen: &Observation, draft: &Draft) -> Vec<Feature> {
    let kinds: Vec<_> = seen.answer.iter().map(|it| it.kind()).collect();
    let (size, largest) = (
        grade(draft.size() as u128),
        seen.largest().unwrap_or(0) as u128,
    );
    let seen_once = |key| Feature { key, score: 0 };
    let mut features = vec![
        seen_once(key(("kind at a size", kinds[0], size))),
        seen_once(key(("kinds", &kinds[..kinds.len().min(6)]))),
        seen_once(key(("magnitude", digits(largest)))),
        Feature {
            key: key(("largest at a size", size / 4)),
            score: grade(largest),
        },
    ];
    features.extend(
        kinds
            .iter()
            .map(|kind| seen_once(key(("any kind", kind, size / 4)))),
    );
    features
}
