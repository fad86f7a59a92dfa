//! One strategy's turn at the driver: its recipes become test cases, and their runs observations.

use std::sync::atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Subject;
use super::draft::Draft;
use super::recipe::{Observation, Planner, Recipe, Token};
use super::tracers::{Tracers, Tracing};
use crate::base::Result;
use crate::exec::Trace;
use crate::oracle::{Oracle, TestCase};
use crate::search::Origin;
use crate::search::driver::{Attempt, Proposal, Strategy};
use crate::spec::rng::Rng;

/// A larger input is not kept for mutating.
const MOST_DRAFT_BYTES: u64 = 16 << 10;
/// How much of an answer is looked at.
const ANSWER_BYTES: usize = 400;
const ANSWER_TOKENS: usize = 16;
/// On inputs with common answers, the solutions may take this many times what making and answering takes.
const SOLUTIONS_SHARE: i64 = 2;

/// A strategy, and the batch that it is part of the way through.
pub struct Player {
    planner: Box<dyn Planner>,
    rng: Rng,
    batch: Vec<Recipe>,
    /// Seeds the making of the batch's recipes.
    seed: u64,
    /// One for each recipe that has been tried.
    observed: Vec<Option<Observation>>,
    /// The microseconds that the solutions may still take on inputs with common answers.
    credit: AtomicI64,
    /// This turn's inputs that the solutions were spared, by index.
    unjudged: Mutex<Vec<(usize, Observation)>>,
}

impl Player {
    pub fn new(planner: Box<dyn Planner>, rng: Rng) -> Self {
        Self {
            planner,
            rng,
            batch: Vec::new(),
            seed: 0,
            observed: Vec::new(),
            credit: AtomicI64::new(0),
            unjudged: Mutex::default(),
        }
    }

    pub fn is_promising(&self) -> bool {
        self.planner.is_promising()
    }

    /// Plans a batch if the last is finished, and gives the tracing that it needs.
    /// Nothing, if the strategy has no more to try.
    pub fn prepare(&mut self, subject: &Subject, tracers: &mut Tracers) -> Option<Tracing> {
        if self.observed.len() == self.batch.len() {
            let observed = std::mem::take(&mut self.observed);
            tracers.drop_if_costly(observed.iter().flatten().map(|seen| &seen.traces[..]));
            if !observed.is_empty() {
                self.planner.observe(subject, observed, &mut self.rng);
            }
            self.batch = self.planner.plan(subject, &mut self.rng);
            self.seed = self.rng.below(1 << 31) as u64;
        }
        self.batch.iter().map(|recipe| recipe.tracing).max()
    }
}

pub struct Turn<'a> {
    pub player: &'a mut Player,
    pub oracle: &'a Oracle,
    pub subject: &'a Subject<'a>,
    pub tracers: &'a Tracers,
    pub most_bytes: usize,
    /// When the rest of the batch is left for a later turn. Without it, nothing depends on timing.
    pub pause: Option<Instant>,
    /// The first index that the pause has put off.
    pub postponed: AtomicUsize,
    /// The estimated cost of what was tried, in microseconds.
    pub cost: u64,
}

impl Turn<'_> {
    fn recipe(&self, index: u64) -> &Recipe {
        &self.player.batch[self.player.observed.len() + index as usize]
    }

    /// What the input and its answer show.
    fn observation(&self, case: &TestCase) -> Result<Observation> {
        let instance = case
            .instance()
            .filter(|_| case.input().len() <= MOST_DRAFT_BYTES);
        Ok(Observation {
            draft: instance.map(|instance| Arc::new(Draft::of(self.subject, instance))),
            answer: first_tokens(case)?,
            ..Observation::default()
        })
    }

    /// Whether the solutions need not run on `case`, which took `micros` to make and answer.
    fn spares(&self, index: u64, case: &TestCase, micros: u64) -> Result<bool> {
        let (common, answer) = (self.recipe(index).common, first_tokens(case)?);
        let credit = self
            .player
            .credit
            .fetch_add(SOLUTIONS_SHARE * micros as i64, Relaxed);
        let is_common = !answer.is_empty() && answer.iter().all(|token| common.holds(*token));
        Ok(self.pause.is_some() && credit < 0 && is_common)
    }
}

fn first_tokens(case: &TestCase) -> Result<Vec<Token>> {
    let Some(answer) = case.expected() else {
        return Ok(Vec::new());
    };
    Ok(Token::all(&answer.head(ANSWER_BYTES)?)
        .take(ANSWER_TOKENS)
        .collect())
}

/// What an input usually takes, in microseconds, going by counts alone.
pub fn estimate(bytes: u64, traces: &[Option<Trace>]) -> u64 {
    let traced = traces.iter().flatten().map(|trace| 300 + trace.work / 200);
    600 + bytes / 10 + traced.sum::<u64>()
}

impl Strategy for Turn<'_> {
    type Feedback = (usize, Observation);

    fn next_batch(&mut self) -> Result<u64> {
        let left = self.player.batch.len() - self.player.observed.len();
        *self.postponed.get_mut() = left;
        Ok(left as u64)
    }

    fn propose(&self, index: u64) -> Result<Option<Proposal>> {
        if index > 0 && self.pause.is_some_and(|pause| Instant::now() > pause) {
            self.postponed.fetch_min(index as usize, Relaxed);
            return Ok(None);
        }
        let (player, format, started) = (&self.player, self.subject.format, Instant::now());
        let rng = &mut Rng::new(player.seed, player.observed.len() as u64 + index);
        let Some((made, shape)) = self.recipe(index).make(self.subject, rng) else {
            return Ok(None);
        };
        let input = format.render(&made);
        let Some(Ok(instance)) = (input.len() <= self.most_bytes).then(|| format.read(&input))
        else {
            return Ok(None);
        };
        let Some(case) = self.oracle.drawn(instance)?.valid() else {
            return Ok(None);
        };
        let cost = started.elapsed().as_micros() as u64;
        if self.spares(index, &case, cost)? {
            let observation = Observation {
                cost,
                ..self.observation(&case)?
            };
            let mut unjudged = player
                .unjudged
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            unjudged.push((index as usize, observation));
            return Ok(None);
        }
        let origin = Origin::Guided {
            strategy: player.planner.name(),
            shape,
        };
        Ok(Some(Proposal { case, origin }))
    }

    fn inspect(&self, attempt: &Attempt) -> Result<Self::Feedback> {
        let (case, started) = (&attempt.case, Instant::now());
        let has_failed = attempt
            .judgements
            .iter()
            .all(|(_, it)| !it.verdict.is_pass());
        let tracing = if has_failed {
            Tracing::Nobody
        } else {
            self.recipe(attempt.index).tracing
        };
        let traces = self.tracers.trace(case, tracing)?;
        let walls = attempt.judgements.iter().map(|(_, it)| it.usage.wall);
        (self.player.credit).fetch_sub(walls.sum::<Duration>().as_micros() as i64, Relaxed);
        let times = attempt.judgements.iter().map(|(_, it)| it.usage.cpu);
        let observation = Observation {
            time: self.pause.and(times.max()),
            cost: match self.pause {
                Some(_) => (attempt.wall + started.elapsed()).as_micros() as u64,
                None => estimate(case.input().len(), &traces),
            },
            traces,
            ..self.observation(case)?
        };
        Ok((attempt.index as usize, observation))
    }

    fn observe(&mut self, feedback: Vec<Self::Feedback>) {
        let mut observed = vec![None; *self.postponed.get_mut()];
        // A recipe that gave no valid input has cost a little too.
        self.cost += 50 * observed.len() as u64;
        let unjudged = std::mem::take(&mut self.player.unjudged).into_inner();
        for (index, observation) in unjudged.into_iter().flatten().chain(feedback) {
            self.cost += observation.cost;
            if let Some(place) = observed.get_mut(index) {
                *place = Some(observation);
            }
        }
        self.player.observed.extend(observed);
    }
}
