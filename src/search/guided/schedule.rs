//! Sharing the budget between plain generation and the guided strategies.
//!
//! Plain generation has a head start, so that an easy bug waits for nothing. After that its share
//! falls from a half to a seventh, and the guided strategy that is furthest behind its own goes next.
//! Spending is measured by the clock, unless the budget is a count: then it is estimated from counts.

use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use super::Subject;
use super::recipe::{Planner, key};
use super::strategies::answers::RareAnswers;
use super::strategies::attacks::{self, Attacks};
use super::strategies::boundaries::Boundaries;
use super::strategies::branches::Branches;
use super::strategies::repeats::Repeats;
use super::strategies::sizes::DangerousSizes;
use super::strategies::slowest::Slowest;
use super::strategies::values::DangerousValues;
use super::tracers::Tracers;
use super::turn::{Player, Turn, estimate};
use crate::base::Result;
use crate::search::driver::Driver;
use crate::search::generation::{Generation, Inputs};
use crate::spec::Format;
use crate::spec::rng::Rng;

const HEAD_START: Duration = Duration::from_millis(1500);
/// A shorter search is all plain, since instrumented builds and large inputs would take most of it.
const SHORTEST_SEARCH: Duration = Duration::from_secs(4);
/// The head start where the budget is a count.
const HEAD_START_INPUTS: u64 = 2048;
/// A turn starts no new input after this long.
const TURN: Duration = Duration::from_millis(300);

/// How many times its share a promising strategy gets.
const PROMISE: u64 = 5;

/// A strategy with its share of the budget.
type Share = (u64, Box<dyn Planner>);

/// Those that need no instrumented build come first.
fn every_strategy(subject: &Subject, rng: &mut Rng) -> Vec<Share> {
    // An input without sizes can only be hard through its values.
    let values_share = if subject.longest == 1 { 8 } else { 2 };
    vec![
        (values_share, Box::new(DangerousValues)),
        (3, Box::new(DangerousSizes)),
        (2, Box::new(Repeats)),
        (8, Box::new(Attacks::default())),
        (4, Box::new(RareAnswers::default())),
        (4, Box::new(Branches::default())),
        (2, Box::new(Boundaries::default())),
        (4, Box::new(Slowest::new(attacks::scalable(subject, rng)))),
    ]
}

/// Those that find large values in small inputs.
fn small_strategies(_: &Subject, _: &mut Rng) -> Vec<Share> {
    vec![
        (1, Box::new(DangerousValues)),
        (2, Box::new(RareAnswers::default())),
        (2, Box::new(Branches::default())),
    ]
}

/// Spends the driver's budget on `plain` and, where inputs may be made up, on the guided strategies.
/// Each shard has guided inputs of its own.
pub fn search(
    driver: &mut Driver<'_>,
    plain: &mut Generation<'_>,
    inputs: Inputs<'_>,
    shard: u64,
) -> Result<()> {
    let has_time = (driver.budget().time).is_none_or(|time| time >= SHORTEST_SEARCH);
    let Some(format) = changeable(inputs).filter(|_| has_time) else {
        return driver.run(plain);
    };
    let is_timed = driver.budget().count.is_none();
    let pause = Instant::now() + HEAD_START;
    while !driver.is_done()
        && if is_timed {
            Instant::now() < pause
        } else {
            driver.proposed() < HEAD_START_INPUTS
        }
    {
        plain.pause = is_timed.then_some(pause);
        driver.step(plain)?;
    }
    let (mut on_guided, mut owed) = (0, 0);
    // The strategies start afresh for the next few solutions when those that they looked into have failed.
    while !driver.is_done() {
        let mut guided = Guided::new(driver, format, key((inputs.seed, shard)), every_strategy)?;
        while !driver.is_done() && !guided.tracers.is_outdated(driver) {
            if owed < TURN.as_micros() as i64
                && let Some(cost) = guided.take_turn(driver, is_timed, usize::MAX)?
            {
                on_guided += cost;
                owed += (cost / (1 + on_guided / HEAD_START.as_micros() as u64).min(6)) as i64;
                continue;
            }
            let (started, inputs, bytes) =
                (Instant::now(), driver.proposed(), driver.statistics.bytes);
            plain.pause = is_timed.then_some(started + TURN);
            driver.step(plain)?;
            owed -= match is_timed {
                true => started.elapsed().as_micros() as u64,
                false => {
                    (driver.proposed() - inputs) * estimate(0, &[])
                        + estimate(driver.statistics.bytes - bytes, &[])
                }
            } as i64;
        }
    }
    Ok(())
}

/// Spends the driver's budget on inputs of at most `most_bytes`. Their order never depends on timing.
pub fn search_small(driver: &mut Driver<'_>, inputs: Inputs<'_>, most_bytes: usize) -> Result<()> {
    if let Some(format) = changeable(inputs) {
        let mut guided = Guided::new(driver, format, inputs.seed, small_strategies)?;
        while !driver.is_done() && guided.take_turn(driver, false, most_bytes)?.is_some() {}
    }
    Ok(())
}

/// The description, unless a generator may keep rules that neither it nor a validator states.
fn changeable<'a>(inputs: Inputs<'a>) -> Option<&'a Format> {
    let jury = &inputs.oracle.jury;
    let format = inputs.within.or(inputs.oracle.problem.format.as_ref());
    format.filter(|_| jury.generator.is_none() || !jury.validators.is_empty())
}

struct Guided<'a> {
    subject: Subject<'a>,
    tracers: Tracers,
    accounts: Vec<Account>,
}

struct Account {
    player: Player,
    share: u64,
    /// In microseconds.
    spent: u64,
}

impl<'a> Guided<'a> {
    fn new(
        driver: &Driver<'_>,
        format: &'a Format,
        seed: u64,
        strategies: fn(&Subject, &mut Rng) -> Vec<Share>,
    ) -> Result<Self> {
        let tracers = Tracers::new(driver);
        let subject = Subject::new(format, tracers.constants(driver)?);
        let account = |(share, planner): Share| {
            let rng = Rng::new(seed, key(planner.name()));
            Account {
                player: Player::new(planner, rng),
                share,
                spent: 0,
            }
        };
        let accounts = strategies(&subject, &mut Rng::new(seed, 0))
            .into_iter()
            .map(account)
            .collect();
        Ok(Self {
            subject,
            tracers,
            accounts,
        })
    }

    /// Gives what the turn cost, or nothing if no strategy has more to try.
    fn take_turn(
        &mut self,
        driver: &mut Driver<'_>,
        is_timed: bool,
        most_bytes: usize,
    ) -> Result<Option<u64>> {
        let accounts = &mut self.accounts;
        let Some(at) =
            (0..accounts.len()).min_by_key(|at| accounts[*at].spent / accounts[*at].share)
        else {
            return Ok(None);
        };
        let Some(tracing) = accounts[at]
            .player
            .prepare(&self.subject, &mut self.tracers)
        else {
            accounts.remove(at);
            return Ok(Some(0));
        };
        self.tracers.build(driver, tracing, driver.deadline())?;
        let started = Instant::now();
        let mut turn = Turn {
            player: &mut accounts[at].player,
            oracle: &driver.judge.oracle,
            subject: &self.subject,
            tracers: &self.tracers,
            most_bytes,
            pause: is_timed.then_some(started + TURN),
            postponed: AtomicUsize::new(0),
            cost: 0,
        };
        driver.step(&mut turn)?;
        let cost = if is_timed {
            started.elapsed().as_micros() as u64
        } else {
            turn.cost
        };
        let discount = if accounts[at].player.is_promising() {
            PROMISE
        } else {
            1
        };
        accounts[at].spent += cost / discount;
        Ok(Some(cost))
    }
}
