//! Making a failing input as small as it goes, while it stays valid and fails in the same way.
//!
//! Every candidate is smaller than the last in one order ([`Size`](crate::spec::edit::Size)), and
//! the first in a fixed order that fails wins, so the result is the same for any number of workers.

mod below;
mod by_choices;
mod cuts;
mod shrinker;
mod undescribed;
mod values;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::driver::{self, Driver};
use super::generation::Inputs;
use super::{Counterexample, Origin, Structure, guided};
use crate::base::{Error, Result, interrupt};
use crate::judge::{Judge, Judgement, Solution, Verdict};
use crate::oracle::{JuryProgram, TestCase};
use crate::spec::guess::Inferred;
use crate::spec::{Format, Instance};
use shrinker::{Budget, Shrinker};

const RUNS: usize = 1900;
/// An input of more bytes than this many gets a run for each, up to twice as many.
const MAX_RUNS: usize = 2 * RUNS;
const BYTES: u64 = 60 << 20;
/// What the runs may take together. It is processor time, so a busy machine does not change the result.
const TIME: Duration = Duration::from_secs(20);
/// The clock's limit is this many times that, for programs that wait or that we cannot time.
const CLOCK: u32 = 4;
/// The search below the size reached stops sooner, since it usually finds nothing.
const SEARCH_TIME: Duration = Duration::from_secs(7);
/// Runs that the search leaves for tidying up what it finds.
const RESERVE: usize = 60;
/// A grid that stays at this many cells gets further runs. Below that the first search has tried a good
/// part of all inputs, and above it chance does not help.
const STUBBORN_CELLS: RangeInclusive<usize> = 11..=200;
const FURTHER_RUNS: usize = 2500;

/// Before an input of more bytes than this is cut, a small one is sought among this many, for this long.
const LARGE: u64 = 4 << 10;
const SMALL_INPUTS: u64 = 1500;
const SMALL_TIME: Duration = Duration::from_secs(4);
/// A timeout is reported about this long after it is found, unless its limit alone takes most of that.
const TIMEOUT_REPORT: Duration = Duration::from_secs(10);

/// Nobody needs to be told that an input of this many bytes might be smaller still.
const READABLE: u64 = 200;
/// Above this many bytes, a smaller input is worth the risk that a guessed structure makes it invalid.
const WORTH_A_GUESS: u64 = 1000;

/// The shrinking of one solution's failure.
pub struct Task<'a> {
    pub judge: &'a Judge,
    pub solution: &'a Solution,
    /// Picks the generator's further outputs.
    pub seed: u64,
    /// When to stop with the smallest input so far, if sooner than shrinking would by itself.
    pub deadline: Option<Instant>,
}

/// The inputs that shrinking may choose among.
#[derive(Clone, Copy)]
enum Space<'a> {
    Described(&'a Format),
    Inferred(&'a Inferred),
}

impl<'a> Space<'a> {
    pub fn format(self) -> &'a Format {
        match self {
            Self::Described(format) => format,
            Self::Inferred(inferred) => &inferred.format,
        }
    }

    fn admits(self, instance: &Instance) -> bool {
        match self {
            Self::Described(_) => true,
            Self::Inferred(inferred) => inferred.admits(instance),
        }
    }
}

impl Task<'_> {
    /// Shrinks `found`, which a cold run has confirmed, to another that one confirms.
    /// After Ctrl-C it is the smallest so far.
    pub fn run(&self, found: &mut Counterexample) -> Result<()> {
        let label = format!("Shrinking the failure of {}", self.solution.name);
        self.judge.events().stage(&label, None);
        let mut deadline = self.deadline;
        if found.judgement.verdict == Verdict::TimeLimit {
            // The run that is under way at the deadline, and the cold one after it, each take over a limit.
            let time = TIMEOUT_REPORT.saturating_sub(self.solution.limits.cpu * 5 / 2);
            deadline = Some(Instant::now() + self.time_left(time.max(TIMEOUT_REPORT / 4)));
        }
        let ending = interrupt::check().and_then(|()| Self { deadline, ..*self }.shrink(found));
        if interrupt::is_signalled() {
            found.shrinking.is_cut_short = true;
            if found.shrinking.runs == 0 {
                found.shrinking.structure = Structure::NotShrunk;
            }
        }
        match ending {
            Err(Error::Interrupted) => Ok(()),
            ending => ending,
        }
    }

    /// A complete description is the best guide. Failing that, the generator's own code is.
    fn shrink(&self, found: &mut Counterexample) -> Result<()> {
        let oracle = &self.judge.oracle;
        // A short sample is known to be valid, which no smaller input is while a sentence is unread.
        if found.origin == Origin::Saved
            && found.case.input().len() <= READABLE
            && !oracle.problem.unread.is_empty()
            && oracle.may_draw_invalid()
        {
            found.shrinking.structure = Structure::NotShrunk;
            return Ok(());
        }
        let is_described = oracle.problem.format.is_some() && oracle.knows_all_rules();
        let generator = oracle.jury.generator.as_ref().filter(|_| !is_described);
        let Some(generator) = generator else {
            return self.shrink_by_structure(found);
        };
        // Compiling is no part of the time for shrinking.
        let started = Instant::now();
        generator.build_recorder()?;
        let deadline = self
            .deadline
            .and_then(|it| it.checked_add(started.elapsed()));
        Self { deadline, ..*self }.shrink_generated(generator, found)
    }

    fn shrink_generated(&self, generator: &JuryProgram, found: &mut Counterexample) -> Result<()> {
        let oracle = &self.judge.oracle;
        if !self.shrink_choices(generator, found)? {
            return self.shrink_by_structure(found);
        }
        // The choices may not reach a size that the source fixes, nor an input that the user brought.
        let bytes = found.case.input().len();
        let is_given =
            matches!(found.origin, Origin::Given | Origin::GivenUntrusted) && !found.is_shrunk()?;
        let is_large = bytes
            > if oracle.knows_all_rules() {
                READABLE
            } else {
                WORTH_A_GUESS
            };
        if (is_given || is_large) && !found.shrinking.is_cut_short {
            let mut further = found.clone();
            let ending = self.shrink_by_structure(&mut further);
            if is_given || 2 * further.case.input().len() <= bytes {
                *found = further;
            }
            return ending;
        }
        Ok(())
    }

    fn shrink_by_structure(&self, found: &mut Counterexample) -> Result<()> {
        let Some(format) = &self.judge.problem().format else {
            return self.shrink_undescribed(found);
        };
        found.shrinking.structure = Structure::Described;
        self.find_small(found)?;
        self.shrink_within(Space::Described(format), found)
    }

    /// A large input may fail only because its values add up, as in an overflow. Cuts then stall,
    /// although a small input with larger values would fail too.
    fn find_small(&self, found: &mut Counterexample) -> Result<()> {
        let is_quick = matches!(
            found.judgement.verdict,
            Verdict::WrongAnswer | Verdict::Disagrees | Verdict::RuntimeError
        );
        if !is_quick || found.case.input().len() <= LARGE {
            return Ok(());
        }
        let (oracle, wanted) = (&self.judge.oracle, found.judgement.clone());
        let mut driver = Driver::reproducing(self.judge, self.solution, &wanted);
        // Most of the time is left for cutting.
        let time = self.time_left(3 * SMALL_TIME) / 3;
        driver.limit(driver::Budget {
            count: Some(SMALL_INPUTS),
            time: Some(time),
        });
        let inputs = Inputs {
            oracle,
            seed: self.seed,
            within: None,
        };
        guided::search_small(&mut driver, inputs, LARGE as usize / 2)?;
        if let Some(small) = driver.take_failure() {
            self.adopt(small.case, &small.judgement, found)?;
        }
        Ok(())
    }

    /// At most `most`.
    fn time_left(&self, most: Duration) -> Duration {
        let left = |deadline: Instant| deadline.saturating_duration_since(Instant::now());
        self.deadline.map_or(most, left).min(most)
    }

    /// Moves `found` to `case`, if a cold run under the real limits fails there in the same way.
    fn adopt(&self, case: TestCase, warm: &Judgement, found: &mut Counterexample) -> Result<bool> {
        let cold = interrupt::despite(|| self.judge.confirm(self.solution, &case, warm))?;
        found.judgement.is_erratic |= cold.is_erratic;
        let is_same = cold.fails_like(&found.judgement);
        if is_same {
            found.replace(case, cold);
        }
        Ok(is_same)
    }

    /// Notes that `other`, a smaller input, fails in another way, if a cold run agrees.
    fn mention(&self, other: Option<TestCase>, found: &mut Counterexample) -> Result<()> {
        if let Some(other) = other {
            let cold = interrupt::despite(|| self.judge.screen(self.solution, &other, false))?;
            let is_other = cold.verdict.is_failure() && !cold.fails_like(&found.judgement);
            found.shrinking.other_failure =
                is_other.then(|| format!("{}: {}", cold.verdict.words(), cold.detail));
        }
        Ok(())
    }

    /// Calls `round` with the solution to run and the processor time to spend. If it returns false,
    /// because a cold run did not confirm its result, it may be called once more.
    fn in_rounds(
        &self,
        found: &mut Counterexample,
        round: impl Fn(&Solution, Duration, &mut Counterexample) -> Result<bool>,
    ) -> Result<()> {
        let (limit, verdict) = (self.solution.limits.cpu, found.judgement.verdict);
        // Each round has a time limit for one run, and a budget for them all. Every step down costs a
        // slow solution its whole limit, so it first gets a tenth, which shows an endless loop as well.
        // If that result does not hold, a wider limit keeps clear of the edge, where verdicts flicker.
        // Any other failure gets a second round in case warm runs misled the first.
        let rounds = match verdict {
            Verdict::TimeLimit => [
                (
                    (limit / 10).max(Duration::from_millis(50)).min(limit),
                    TIME / 8,
                ),
                (limit + limit / 4, (3 * limit).min(TIME)),
            ],
            Verdict::MemoryLimit | Verdict::OutputLimit => [(limit, TIME / 2); 2],
            _ => [(limit, TIME); 2],
        };
        for (cpu, time) in rounds {
            let (hurried, was_warm) = (self.solution.with_time_limit(cpu), self.solution.is_warm());
            let is_done = round(&hurried, time, found)?
                || (verdict != Verdict::TimeLimit && was_warm == self.solution.is_warm());
            if is_done {
                break;
            }
        }
        Ok(())
    }

    fn shrink_within(&self, space: Space<'_>, found: &mut Counterexample) -> Result<()> {
        let Ok(instance) = space.format().read(&found.case.input().bytes()?) else {
            return Ok(());
        };
        self.in_rounds(found, |solution, time, found| {
            let budget = Budget {
                runs: (found.case.input().len() as usize).clamp(RUNS, MAX_RUNS),
                bytes: BYTES,
                time,
                deadline: Instant::now() + self.time_left(CLOCK * time),
            };
            let mut shrinker =
                Shrinker::new(self.judge, solution, space, found, instance.clone(), budget);
            let before = shrinker.size;
            match shrinker.run() {
                Ok(()) | Err(Error::Interrupted) => {}
                Err(error) => return Err(error),
            }
            let shrinking = &mut found.shrinking;
            shrinking.runs += shrinker.runs;
            shrinking.is_cut_short = !shrinker.is_settled && shrinker.best.input().len() > READABLE;
            self.mention(shrinker.other_failure, found)?;
            Ok(shrinker.size == before || self.adopt(shrinker.best, &shrinker.judgement, found)?)
        })
    }
}

/// What a run takes from the budget. A solution that ran out of time may have been waiting.
fn cost(judgement: &Judgement) -> Duration {
    match judgement.verdict {
        Verdict::TimeLimit => judgement.usage.wall,
        _ => judgement.usage.cpu,
    }
}

/// Whether a candidate shows a second bug. A time limit during shrinking is not the real one.
fn is_other_bug(judgement: &Judgement, wanted: &Judgement) -> bool {
    matches!(
        judgement.verdict,
        Verdict::WrongAnswer | Verdict::RuntimeError
    ) && !judgement.fails_like(wanted)
}

impl Shrinker<'_> {
    fn run(&mut self) -> Result<()> {
        let mut whole = self.budget;
        // However large the input, the search gets its part.
        self.budget.runs = whole.runs - RUNS / 3;
        self.descend(true)?;
        if self.best.input().len() < RUNS as u64 / 4 {
            whole.runs = whole.runs.min(RUNS.max(self.runs + RUNS / 2));
        }
        let until = whole.time.min(self.time_spent() + SEARCH_TIME);
        self.search_below(whole, until)?;
        if STUBBORN_CELLS.contains(&self.size.cells) {
            (self.budget.runs, self.budget.time) = (self.runs + FURTHER_RUNS, until);
            whole.runs = self.runs + 2 * FURTHER_RUNS;
            if self.wander()? {
                self.budget = whole;
                self.descend(false)?;
            }
            self.search_below(whole, until)?;
        }
        Ok(())
    }

    /// Tries smaller inputs that are made afresh, until the solution has taken `until`.
    fn search_below(&mut self, whole: Budget, until: Duration) -> Result<()> {
        self.budget.runs = whole.runs;
        if self.is_out_of_time() {
            return Ok(());
        }
        let (mut pool, mut made_below) = (self.pool(), self.size);
        loop {
            (self.budget.runs, self.budget.time) = (whole.runs - RESERVE, until);
            if !self.search(&mut pool)? {
                return Ok(());
            }
            self.budget = whole;
            self.descend(false)?;
            // A pool that was spread over far larger shapes has too few of those that are left.
            if 5 * (self.size.cells + self.size.elements)
                < 4 * (made_below.cells + made_below.elements)
            {
                (pool, made_below) = (self.pool(), self.size);
            }
        }
    }

    /// Local edits, until none helps.
    fn descend(&mut self, combines: bool) -> Result<()> {
        for round in 0.. {
            let before = self.size;
            self.delete_bands()?;
            if round == 0 {
                self.concentrate()?;
            }
            self.simplify_values()?;
            if self.size == before && combines {
                self.combine(round)?;
            }
            self.is_settled = self.size == before && !self.is_spent();
            if self.size == before || self.is_spent() {
                break;
            }
        }
        Ok(())
    }
}
