//! The search for failing inputs: saved cases first, then new ones, until each solution has failed
//! or the budget ends.

use std::time::Instant;

use super::driver::{Budget, Driver, Proposal};
use super::generation::{Generation, Inputs};
use super::{Origin, Outcome, guided};
use crate::base::{Error, Result, Shard};
use crate::compare::identical;
use crate::exec::Start;
use crate::oracle::Authority;
use crate::problem::cases::Case;
use crate::spec::Format;

#[derive(Debug, Clone, Copy)]
pub struct SearchOptions<'a> {
    pub saved: &'a [Case],
    pub seed: u64,
    /// For the new cases. The count is that of the whole run, over all its shards.
    pub budget: Budget,
    pub shard: Shard,
    /// A description that is narrower than the problem's, such as a subtask's.
    pub within: Option<&'a Format>,
}

impl SearchOptions<'_> {
    /// Only new cases, from the whole problem.
    pub fn new(seed: u64, budget: Budget) -> Self {
        Self {
            saved: &[],
            seed,
            budget,
            shard: Shard::WHOLE,
            within: None,
        }
    }
}

/// Leaves what it finds in `driver`. Ctrl-C is an error only while nothing has been found; after
/// that it just ends the search.
pub fn search(driver: &mut Driver<'_>, options: SearchOptions<'_>) -> Result<()> {
    let started = Instant::now();
    let ending = replay(driver, options)
        .and_then(|()| generate(driver, options))
        .and_then(|()| repeat_extremes_cold(driver));
    driver.statistics.time = started.elapsed();
    let mut outcomes = driver.outcomes.iter();
    match ending {
        Ok(()) | Err(Error::Interrupted) if outcomes.any(|it| it.counterexample().is_some()) => {
            Ok(())
        }
        ending => ending.and_then(|()| require_evidence(driver)),
    }
}

fn replay(driver: &mut Driver<'_>, options: SearchOptions<'_>) -> Result<()> {
    let (oracle, shard) = (&driver.judge.oracle, options.shard);
    driver.try_all(shard.share(options.saved.len() as u64), |nth| {
        let case = oracle.replayed(&options.saved[shard.index(nth) as usize])?;
        let origin = Origin::Saved;
        Ok(case.map(|case| Proposal { case, origin }))
    })
}

fn generate(driver: &mut Driver<'_>, options: SearchOptions<'_>) -> Result<()> {
    let SearchOptions { seed, shard, .. } = options;
    let Budget { count, time } = options.budget;
    if driver.is_done() {
        return Ok(());
    }
    let inputs = Inputs {
        oracle: &driver.judge.oracle,
        seed,
        within: options.within,
    };
    inputs.check_jury()?;
    driver.limit(Budget {
        count: count.map(|count| shard.share(count)),
        time,
    });
    driver.show_progress(&format!("Searching with seed {seed}"));
    let mut generation = Generation::new(inputs, shard, count.is_none());
    let ending = guided::search(driver, &mut generation, inputs, shard.index(0));
    driver.statistics.skipped = generation.skipped.into_inner();
    driver.statistics.unknown = generation.unknown.into_inner();
    ending
}

/// A warm start hides what starting costs, which for Java can be most of the time limit. So before a
/// solution is said to have passed, the largest input and its slowest one run cold.
fn repeat_extremes_cold(driver: &mut Driver<'_>) -> Result<()> {
    let warm: Vec<_> = driver.passing().filter(|(_, it)| it.is_warm()).collect();
    for (number, solution) in warm {
        let extremes = driver.statistics.extremes();
        let slowest = extremes.slowest[number].iter().map(|(_, slowest)| slowest);
        let mut proposals: Vec<_> = extremes.largest.iter().chain(slowest).cloned().collect();
        drop(extremes);
        if let [largest, slowest] = &proposals[..]
            && identical(largest.case.input(), slowest.case.input())?
        {
            proposals.pop();
        }
        let cases: Vec<_> = proposals.iter().map(|it| &it.case).collect();
        if let Some((at, failure)) = driver.judge.first_failure(solution, &cases, Start::Cold)? {
            driver.record(
                number,
                Outcome::of(cases[at], &proposals[at].origin, failure),
            );
        }
    }
    Ok(())
}

/// A search that could check nothing has not shown that a solution passes.
fn require_evidence(driver: &Driver<'_>) -> Result<()> {
    let (oracle, statistics) = (&driver.judge.oracle, &driver.statistics);
    let cause = match &oracle.jury.reference {
        _ if driver.passing().next().is_none() => return Ok(()),
        _ if statistics.tried == 0 && statistics.was_cut_off => {
            "no run finished in time; give a longer --time".into()
        }
        Some(reference)
            if statistics.tried == 0 && statistics.unknown > 0 && oracle.may_draw_invalid() =>
        {
            format!(
                "{reference} failed on every generated input. Either it is broken, or `input` lacks a rule of the statement"
            )
        }
        _ if statistics.tried == 0 && statistics.unknown > 0 => {
            "no generated input could be answered, so none is known to respect `never_answer`"
                .into()
        }
        Some(reference)
            if oracle.authority != Authority::Peer
                && statistics.tried > 0
                && statistics.unchecked == statistics.tried =>
        {
            format!("{reference} finished none of the generated inputs, so no output was checked")
        }
        _ => return Ok(()),
    };
    Err(Error::Judge(cause))
}
