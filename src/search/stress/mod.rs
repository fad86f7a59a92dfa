//! The stress loop: saved cases first, then generated ones, until each solution has failed or the budget ends.

mod failure;
mod pace;
#[cfg(test)]
mod tests;
mod unstructured;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::base::{Error, Result, Shard, race};
use crate::judge::{Confirmed, Judge, Solution, is_sampled};
use crate::problem::cases::{Case, Content};
use crate::search::shrink::Specimen;
use crate::search::trials::{Trial, Trials};
pub use failure::{Failure, Structure};
use pace::Pace;

#[derive(Debug, Clone, Copy)]
pub struct Plan<'a> {
    pub saved: &'a [Case],
    pub seed: u64,
    /// How many cases the whole run has, over all its shards.
    pub count: Option<u64>,
    pub time: Option<Duration>,
    pub shard: Shard,
}

/// What a search did, and for each solution the first input that it failed.
#[derive(Debug, Default)]
pub struct Search {
    pub hits: Vec<Option<Hit>>,
    pub replayed: usize,
    pub tried: u64,
    pub time: Duration,
    pub tally: Tally,
}

#[derive(Debug, Clone)]
pub struct Hit {
    /// Confirmed by a cold run.
    pub specimen: Specimen,
    pub origin: Origin,
    pub is_erratic: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    Generated {
        index: u64,
        family: String,
    },
    Saved {
        name: String,
        path: Option<PathBuf>,
    },
    /// The user brought it.
    Given,
}

/// What the generated cases were like.
#[derive(Debug, Default)]
pub struct Tally {
    pub families: BTreeSet<String>,
    pub largest_bytes: u64,
    /// Those that had no answer, and could only show a crash or a timeout.
    pub unchecked: u64,
    /// Large ones that were passed over to leave a slow solution time for the small.
    pub skipped: u64,
}

/// The solutions that failed on one input, by their numbers.
type Fallen = Vec<(usize, Hit)>;

/// Ctrl-C is an error only while nothing has been found. After that it just ends the search.
pub fn search(trials: &Trials<'_>, solutions: &[Solution], plan: Plan<'_>) -> Result<Search> {
    let mut search = Search {
        hits: vec![None; solutions.len()],
        ..Search::default()
    };
    let started = Instant::now();
    let saved: Vec<_> = (0..)
        .zip(plan.saved)
        .filter(|(index, _)| plan.shard.takes(*index))
        .map(|(_, case)| case)
        .collect();
    let replayed = Mutex::new(BTreeSet::new());
    let walked = search.walk(
        solutions,
        saved.len() as u64,
        || true,
        |nth, standing| {
            let case = saved[nth as usize];
            let Some(trial) = trials.stored(case)? else {
                return Ok(Vec::new());
            };
            replayed
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(nth);
            let path = if let Content::File(path) = &case.input {
                Some(path.clone())
            } else {
                None
            };
            try_all(
                trials.judge,
                standing,
                &trial,
                nth == 0,
                &Origin::Saved {
                    name: case.name.clone(),
                    path,
                },
            )
            .map(|(fallen, _)| fallen)
        },
    )?;
    search.replayed = replayed
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner)
        .range(..walked)
        .count();

    if !search.standing(solutions).is_empty() {
        match search.generate(trials, solutions, plan) {
            Err(Error::Interrupted) if search.has_hit() => {}
            result => result?,
        }
    }
    search.time = started.elapsed();
    match &trials.judge.jury.reference {
        Some(reference)
            if search.tried > 0 && search.tally.unchecked >= search.tried && !search.has_hit() =>
        {
            Err(Error::Judge(format!(
                "{reference} finished none of the generated inputs, so no output was checked"
            )))
        }
        _ => Ok(search),
    }
}

/// The progress bar's length.
const STEPS: u64 = 1000;

impl Search {
    fn generate(
        &mut self,
        trials: &Trials<'_>,
        solutions: &[Solution],
        plan: Plan<'_>,
    ) -> Result<()> {
        let (judge, events) = (trials.judge, &trials.judge.events);
        trials.check_generator(plan.seed)?;
        let count = plan.count.map_or(u64::MAX, |count| plan.shard.share(count));
        events.stage(&format!("Searching with seed {}", plan.seed), Some(STEPS));
        let (begun, shown, tally) = (
            Instant::now(),
            AtomicU64::new(0),
            Mutex::new(Tally::default()),
        );
        // A count of cases is a promise to run them all, and a generator's sizes are the user's choice.
        let pace = (plan.count.is_none() && judge.jury.generator.is_none()).then(Pace::default);
        let walked = self.walk(
            solutions,
            count,
            || plan.time.is_none_or(|time| begun.elapsed() < time),
            |nth, standing| {
                let (index, started) = (plan.shard.index(nth), begun.elapsed());
                let by_time = plan.time.map_or(0, |time| {
                    (started.as_millis() * u128::from(STEPS) / time.as_millis().max(1)) as u64
                });
                let progress = by_time.max(nth.saturating_mul(STEPS) / count);
                if let steps @ 1.. =
                    progress.saturating_sub(shown.fetch_max(progress, Ordering::Relaxed))
                {
                    events.advance(steps);
                }
                let trial = trials.at(plan.seed, index)?;
                let is_skipped = pace
                    .as_ref()
                    .is_some_and(|pace| pace.skips(trial.input.len()));
                tally
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .add(&trial, is_skipped);
                if is_skipped {
                    return Ok(Vec::new());
                }
                let (fallen, slowest) = try_all(
                    judge,
                    standing,
                    &trial,
                    is_sampled(nth),
                    &Origin::Generated {
                        index,
                        family: trial.family.clone(),
                    },
                )?;
                pace.iter().for_each(|pace| {
                    pace.note(trial.input.len(), slowest, begun.elapsed() - started)
                });
                Ok(fallen)
            },
        )?;
        self.tally = tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.tried = walked.saturating_sub(self.tally.skipped);
        Ok(())
    }

    fn has_hit(&self) -> bool {
        self.hits.iter().any(Option::is_some)
    }

    fn standing<'s>(&self, solutions: &'s [Solution]) -> Vec<(usize, &'s Solution)> {
        solutions
            .iter()
            .enumerate()
            .filter(|(number, solution)| {
                self.hits[*number].is_none() && solution.refusal().is_none()
            })
            .collect()
    }

    /// Goes through `count` inputs with the solutions that have not failed yet, and gives how many it got through.
    fn walk(
        &mut self,
        solutions: &[Solution],
        count: u64,
        goes_on: impl Fn() -> bool + Sync,
        try_one: impl Fn(u64, &[(usize, &Solution)]) -> Result<Fallen> + Sync,
    ) -> Result<u64> {
        let mut done = 0;
        loop {
            let standing = self.standing(solutions);
            if standing.is_empty() {
                return Ok(done);
            }
            let (passed, fallen) = race::first_or_error(count - done, &goes_on, |nth| {
                Ok(Some(try_one(done + nth, &standing)?).filter(|fallen| !fallen.is_empty()))
            });
            let fallen = match fallen {
                None => return Ok(done + passed),
                Some(Err(Error::Interrupted)) if self.has_hit() => return Ok(done + passed),
                Some(fallen) => fallen?,
            };
            done += passed + 1;
            for (number, hit) in fallen {
                self.hits[number] = Some(hit);
            }
        }
    }
}

impl Tally {
    fn add(&mut self, trial: &Trial, is_skipped: bool) {
        if is_skipped {
            self.skipped += 1;
            return;
        }
        self.largest_bytes = self.largest_bytes.max(trial.input.len());
        self.unchecked += u64::from(trial.answer.is_none());
        if !self.families.contains(&trial.family) {
            self.families.insert(trial.family.clone());
        }
    }
}

/// The solutions that fail `trial`, and the most processor time that any took.
fn try_all(
    judge: &Judge,
    standing: &[(usize, &Solution)],
    trial: &Trial,
    sample: bool,
    origin: &Origin,
) -> Result<(Fallen, Duration)> {
    let (mut fallen, mut slowest) = (Vec::new(), Duration::ZERO);
    for (number, solution) in standing {
        let Confirmed {
            judgement,
            is_erratic,
        } = judge.screen(solution, &trial.input, trial.answer.as_ref(), sample)?;
        slowest = slowest.max(judgement.usage.cpu);
        if judgement.verdict.is_failure() {
            let specimen = Specimen {
                input: trial.input.clone(),
                answer: trial.answer.clone(),
                judgement,
            };
            fallen.push((
                *number,
                Hit {
                    specimen,
                    origin: origin.clone(),
                    is_erratic,
                },
            ));
        }
    }
    Ok((fallen, slowest))
}
