//! Climbing on shapes at a reduced size, and trying the best at the real bounds.
//!
//! The best is the one with the most counted work, the largest answer, or the largest result of one
//! operation. Counts miss what a library does in one call, so where timing may decide, some climbs go
//! by processor time at a medium size.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use crate::search::guided::Subject;
use crate::search::guided::corpus::grade;
use crate::search::guided::recipe::{Observation, Planner, Recipe};
use crate::search::guided::shape::{Shape, Size};
use crate::search::guided::tracers::Tracing;
use crate::spec::Int;
use crate::spec::rng::Rng;

/// At about this length, quadratic work stands well clear of `n log n`.
const TRIAL_LENGTH: Int = 800;
const BATCH: usize = 24;
/// After this many batches of trials, the best are tried at full size.
const BATCHES: usize = 5;
/// After this many such rounds, the climb starts afresh.
const ROUNDS: usize = 3;
const TIMED: (Size, usize) = (Size::Reduced(12), 8);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Goal {
    Work { program: usize },
    Time,
    Answer,
    Operation { program: usize, site: u32 },
}

pub struct Slowest {
    /// Shapes to try before random ones.
    seeds: Vec<Shape>,
    best: BTreeMap<Goal, (u128, Shape)>,
    /// The goals that have been tried at full size, each with the grade of its score.
    scaled: BTreeSet<(Goal, i64)>,
    trials: Vec<Shape>,
    batches: usize,
    has_counts: bool,
    has_times: bool,
}

impl Slowest {
    pub fn new(seeds: Vec<Shape>) -> Self {
        Self {
            seeds,
            best: BTreeMap::new(),
            scaled: BTreeSet::new(),
            trials: Vec::new(),
            batches: 0,
            has_counts: false,
            has_times: false,
        }
    }

    fn is_timed(&self) -> bool {
        let round = self.batches / (BATCHES + 1);
        self.has_times && round % if self.has_counts { ROUNDS + 1 } else { 2 } == 1
    }

    fn trial(&mut self, subject: &Subject, rng: &mut Rng) -> Shape {
        let is_for_time = |goal: &Goal| matches!(goal, Goal::Work { .. } | Goal::Time);
        let wants_time = self.is_timed() || rng.percent(60);
        let parents: Vec<_> = (self.best.iter())
            .filter(|(goal, _)| is_for_time(goal) == wants_time)
            .collect();
        match parents.get(rng.below(parents.len())) {
            Some((_, (_, parent))) if rng.percent(60) => parent.varied(subject, rng),
            _ => Shape::any(subject, rng),
        }
    }

    /// The best for time, and for one or two other goals, unless their like has been tried.
    fn scale_up(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
        let mark = |goal: Goal| (goal, grade(self.best[&goal].0));
        let mut goals: Vec<_> = self
            .best
            .keys()
            .copied()
            .filter(|goal| !self.scaled.contains(&mark(*goal)))
            .collect();
        rng.shuffle(&mut goals);
        goals.sort_by_key(|goal| matches!(goal, Goal::Operation { .. }));
        let mut shapes = Vec::new();
        for goal in goals {
            let shape = &self.best[&goal].1;
            if shapes.len() < 3 && !shapes.contains(shape) {
                shapes.push(shape.clone());
            }
            self.scaled
                .extend(shapes.contains(shape).then(|| mark(goal)));
        }
        if shapes.is_empty() {
            shapes.push(Shape::any(subject, rng));
        }
        shapes
            .into_iter()
            .map(|shape| Recipe::shaped(shape, Size::FULL))
            .collect()
    }
}

fn reduction(subject: &Subject) -> Int {
    (subject.longest / TRIAL_LENGTH).max(24)
}

impl Planner for Slowest {
    fn name(&self) -> &'static str {
        "scaled shapes"
    }

    fn plan(&mut self, subject: &Subject, rng: &mut Rng) -> Vec<Recipe> {
        if self.batches % (BATCHES + 1) == BATCHES {
            let batch = self.scale_up(subject, rng);
            if (self.batches + 1).is_multiple_of((BATCHES + 1) * (ROUNDS + 1)) {
                self.best.clear();
            }
            return batch;
        }
        let is_timed = self.is_timed();
        let (size, count) = if is_timed {
            TIMED
        } else {
            (Size::Reduced(reduction(subject)), BATCH)
        };
        self.trials = self.seeds.drain(..self.seeds.len().min(count)).collect();
        while self.trials.len() < count {
            let trial = self.trial(subject, rng);
            self.trials.push(trial);
        }
        let tracing = if is_timed {
            Tracing::Nobody
        } else {
            Tracing::Solutions
        };
        let recipe = |shape: &Shape| Recipe {
            tracing,
            ..Recipe::shaped(shape.clone(), size)
        };
        self.trials.iter().map(recipe).collect()
    }

    fn observe(&mut self, subject: &Subject, batch: Vec<Option<Observation>>, _: &mut Rng) {
        let is_timed = self.is_timed();
        for (shape, seen) in mem::take(&mut self.trials).into_iter().zip(batch) {
            let Some(seen) = seen else {
                continue;
            };
            let mut scores = Vec::new();
            if is_timed {
                scores.extend(seen.time.map(|time| (Goal::Time, time.as_micros())));
            } else {
                scores.extend(
                    seen.largest()
                        .map(|largest| (Goal::Answer, largest as u128)),
                );
            }
            for (program, trace) in seen.traces() {
                self.has_counts = true;
                scores.push((Goal::Work { program }, trace.work.into()));
                // Only a result that would overflow if it grew with the square of the size is followed.
                let growth = reduction(subject).pow(2) as u128;
                let near = (trace.operations.iter()).filter(|it| {
                    (u128::from(it.largest) * growth) >> (it.bits.clamp(1, 64) - 1) > 0
                });
                scores.extend(near.map(|it| {
                    (
                        Goal::Operation {
                            program,
                            site: it.site,
                        },
                        it.largest.into(),
                    )
                }));
            }
            self.has_times |= seen.time.is_some();
            for (goal, score) in scores {
                if self.best.get(&goal).is_none_or(|(best, _)| score > *best) {
                    self.best.insert(goal, (score, shape.clone()));
                }
            }
        }
        self.batches += 1;
    }
}
