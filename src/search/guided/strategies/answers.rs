//! Mutating the inputs whose answers are unlike the others': a rare word, zero, the largest.

use std::collections::BTreeMap;
use std::mem;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::search::guided::Subject;
use crate::search::guided::corpus::{Corpus, Entry, Feature, digits, grade};
use crate::search::guided::draft::Draft;
use crate::search::guided::mutate::Mutation;
use crate::search::guided::recipe::{Observation, Planner, Recipe, Token, key};
use crate::search::guided::shape::{Shape, Size};
use crate::spec::Int;
use crate::spec::rng::Rng;

const FRESH: usize = 20;
/// From each of the two corpora.
const MUTATED: usize = 22;
/// A shape that keeps a rare answer is followed up to this size.
const LARGEST: Int = 3000;
/// With such a modulus, a search has time to meet every remainder.
const SMALL_MODULI: RangeInclusive<Int> = 50..=50_000;

#[derive(Default)]
pub struct RareAnswers {
    /// By the kind of answer and the size of the input.
    kinds: Corpus,
    /// By the exact answer. It leads to where answers vary most, and so to the unlucky one in a thousand.
    values: Corpus,
    /// How often random shapes have given each kind of answer.
    counts: BTreeMap<i64, usize>,
    /// The shapes at the start of the batch, and then those that gave a rare answer, each with its next size.
    shapes: Vec<(Shape, Int)>,
    /// How many of the batch's shapes gave a rare answer before.
    followed: usize,
    /// The inputs whose answers are high remainders of a small modulus. Their neighbours' answers are as good
    /// as random, so one of them soon comes out as 0.
    remainders: Corpus,
    greatest_answer: Int,
    is_modular: bool,
    spent_on_shapes: u64,
    spent_on_mutations: u64,
}

impl Planner for RareAnswers {
    fn name(&self) -> &'static str {
        "rare answers"
    }

    fn plan(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
        self.followed = self.shapes.len();
        let fresh = |_| {
            (
                Shape::any(subject, rng),
                rng.pick(&[4, 6, 8, 12, 12, 20, 30]),
            )
        };
        // Mutation moves towards cheap inputs. Fresh ones may cost far more, and get no more of the time.
        let count = if self.spent_on_shapes > self.spent_on_mutations {
            2
        } else {
            FRESH
        };
        self.shapes.extend((0..count).map(fresh));
        let shaped =
            |(shape, size): &(Shape, Int)| Recipe::shaped(shape.clone(), Size::UpTo(*size));
        let varied = match self.is_modular {
            true => self.remainders.choose(5 * MUTATED, rng),
            false => self.values.choose(MUTATED, rng),
        };
        let chosen = [self.kinds.choose(MUTATED, rng), varied].concat();
        let mutated = chosen
            .iter()
            .map(|entry| Recipe::mutated(&entry.draft, Mutation::several(rng)));
        self.shapes.iter().map(shaped).chain(mutated).collect()
    }

    fn is_promising(&self) -> bool {
        self.is_modular
    }

    fn observe(&mut self, subject: &Subject, batch: Vec<Option<Observation>>, rng: &mut Rng) {
        let mut shapes = mem::take(&mut self.shapes).into_iter().enumerate();
        for seen in batch {
            let shape = shapes.next();
            let Some((seen, first)) =
                seen.and_then(|seen| seen.answer.first().copied().map(|first| (seen, first)))
            else {
                continue;
            };
            *if shape.is_some() {
                &mut self.spent_on_shapes
            } else {
                &mut self.spent_on_mutations
            } += seen.cost;
            if let Some((at, (shape, size))) = shape {
                let all: usize = self.counts.values().sum();
                let count = self.counts.entry(kind(&first)).or_default();
                *count += usize::from(at >= self.followed);
                // Small steps, since a rare answer is often possible only up to some size.
                let larger = size
                    + 1
                    + if size < 100 {
                        rng.magnitude(size / 4) + size / 4
                    } else {
                        size
                    };
                if 3 * *count < all
                    && larger <= LARGEST.min(subject.longest)
                    && self.shapes.len() < FRESH
                {
                    self.shapes.push((shape, larger));
                }
            }
            if let Some(draft) = &seen.draft {
                let entry = Entry {
                    draft: Arc::clone(draft),
                    cost: seen.cost,
                    operands: Arc::default(),
                };
                self.kinds.offer(entry.clone(), features(&seen, draft));
                let exact = [Feature {
                    key: key(first),
                    score: 0,
                }];
                let answer = first.number().unwrap_or(0);
                self.greatest_answer = self.greatest_answer.max(answer);
                let mut moduli = subject
                    .constants
                    .moduli
                    .iter()
                    .filter(|it| SMALL_MODULI.contains(*it));
                let modulus = moduli.find(|it| (**it / 2..**it).contains(&self.greatest_answer));
                self.is_modular = modulus.is_some();
                if modulus.is_some_and(|modulus| answer > modulus / 4) {
                    self.remainders.offer(entry.clone(), exact);
                }
                self.values.offer(entry, exact);
            }
        }
    }
}

/// Tells -1, 0, 1 and the signs of other numbers apart, and words well enough to tell Yes from No.
fn kind(token: &Token) -> i64 {
    match *token {
        Token::Number(number) => number.clamp(-2, 2) as i64,
        Token::Word(hash) => 3 + (hash % 23) as i64,
    }
}

fn features(seen: &Observation, draft: &Draft) -> Vec<Feature> {
    let kinds: Vec<_> = seen.answer.iter().map(kind).collect();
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
