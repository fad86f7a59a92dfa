//! The one search loop. It owns the budget, the workers, the order of results and interruption.
//!
//! A [`Strategy`] proposes a batch of cases. The driver judges them in parallel, and gives the
//! strategy their results in index order. A strategy changes only between batches, so one worker and
//! eight try the same inputs and find the same failure.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::statistics::Sample;
use super::{Counterexample, Origin, Outcome, Statistics};
use crate::base::workers::{self, Step};
use crate::base::{Error, Result, interrupt};
use crate::exec::Start;
use crate::judge::{Judge, Judgement, Solution, Verdict};
use crate::oracle::{TestCase, is_sampled};

/// How long a run that is under way may go on after the time is up.
const GRACE: Duration = Duration::from_secs(3);
/// The progress bar's length.
const STEPS: u64 = 1000;

/// A way to choose inputs.
pub trait Strategy: Sync {
    /// What it keeps of one attempt. A whole batch's feedback is in memory at once.
    type Feedback: Send;

    /// Prepares the next batch and gives its length, or 0 if there is nothing more to try.
    fn next_batch(&mut self) -> Result<u64>;

    /// The batch's case at `index`, if it has one. Workers call this at once and in any order.
    fn propose(&self, index: u64) -> Result<Option<Proposal>>;

    /// Looks at a case that has been judged, on the worker that judged it.
    fn inspect(&self, attempt: &Attempt) -> Result<Self::Feedback>;

    /// Learns from a batch. The feedback is in index order.
    fn observe(&mut self, _feedback: Vec<Self::Feedback>) {}
}

#[derive(Debug, Clone)]
pub struct Proposal {
    pub case: TestCase,
    pub origin: Origin,
}

/// A proposal that has been judged.
pub struct Attempt {
    /// Its place in the batch.
    pub index: u64,
    pub case: TestCase,
    pub origin: Origin,
    /// One for each solution that had not failed yet, with that solution's index.
    pub judgements: Vec<(usize, Judgement)>,
    /// What making and judging it took.
    pub wall: Duration,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Budget {
    /// How many proposals to ask for. With only this, no result depends on the clock.
    pub count: Option<u64>,
    pub time: Option<Duration>,
}

pub struct Driver<'a> {
    pub judge: &'a Judge,
    pub solutions: &'a [Solution],
    /// One for each solution.
    pub outcomes: Vec<Outcome>,
    pub statistics: Statistics,
    /// While shrinking: the only failure that counts.
    wanted: Option<&'a Judgement>,
    on_failure: &'a (dyn Fn(&Counterexample) + Sync),
    budget: Budget,
    started: Instant,
    proposed: u64,
    /// How many steps the progress bar shows, if there is one.
    progress: Option<AtomicU64>,
}

/// What a worker hands back for one index.
struct Report<F> {
    index: u64,
    judged: Option<(F, Sample)>,
    failures: Vec<(usize, Outcome)>,
}

impl<'a> Driver<'a> {
    /// Searches until each solution has failed. With no solutions, it only makes and inspects cases.
    pub fn new(judge: &'a Judge, solutions: &'a [Solution]) -> Self {
        Self {
            judge,
            solutions,
            outcomes: solutions.iter().map(Outcome::before_any_run).collect(),
            statistics: Statistics::new(solutions.len()),
            wanted: None,
            on_failure: &|_| {},
            budget: Budget::default(),
            started: Instant::now(),
            proposed: 0,
            progress: None,
        }
    }

    /// Searches until `solution` fails like `wanted`. The failure may be a warm run's, so the caller
    /// must confirm the one that it reports.
    pub fn reproducing(judge: &'a Judge, solution: &'a Solution, wanted: &'a Judgement) -> Self {
        Self {
            wanted: Some(wanted),
            ..Self::new(judge, std::slice::from_ref(solution))
        }
    }

    /// Has each failure passed to `on_failure` as soon as it is found.
    pub fn on_failure(self, on_failure: &'a (dyn Fn(&Counterexample) + Sync)) -> Self {
        Self { on_failure, ..self }
    }

    /// Sets the budget for all the work from now on.
    pub fn limit(&mut self, budget: Budget) {
        (self.budget, self.started, self.proposed) = (budget, Instant::now(), 0);
    }

    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// When the time is up.
    pub fn deadline(&self) -> Option<Instant> {
        self.started.checked_add(self.budget.time?)
    }

    /// Shows from now on how much of the budget is spent.
    pub fn show_progress(&mut self, label: &str) {
        self.judge.events().stage(label, Some(STEPS));
        self.progress = Some(AtomicU64::new(0));
    }

    /// Whether the budget is spent, or no solution is left to break.
    pub fn is_done(&self) -> bool {
        let has_all_failures = !self.outcomes.is_empty() && self.passing().next().is_none();
        has_all_failures || !self.has_time() || self.budget.count == Some(self.proposed)
    }

    /// The solutions that have not failed yet, with their indices.
    pub fn passing(&self) -> impl Iterator<Item = (usize, &'a Solution)> {
        let solutions = self.solutions.iter().enumerate();
        solutions.filter(|(index, _)| matches!(self.outcomes[*index], Outcome::Passed))
    }

    /// Runs batch after batch, until the strategy or the search is done.
    pub fn run(&mut self, strategy: &mut impl Strategy) -> Result<()> {
        while self.step(strategy)? {}
        Ok(())
    }

    /// Runs one batch. Returns false if there was none to run.
    pub fn step(&mut self, strategy: &mut impl Strategy) -> Result<bool> {
        if self.is_done() {
            return Ok(false);
        }
        let left = self.budget.count.map_or(u64::MAX, |it| it - self.proposed);
        let count = strategy.next_batch()?.min(left);
        let (mut done, mut feedback) = (0, Vec::new());
        // A failure ends a round, so that the solution which failed is spared the rest of the batch.
        while done < count && !self.is_done() {
            let (reports, ending) = workers::in_order(
                count - done,
                || self.has_time(),
                |nth| self.attempt(&*strategy, done + nth, self.proposed + nth),
            );
            let end = reports.last().map_or(done, |report| report.index + 1);
            (self.proposed, done) = (self.proposed + (end - done), end);
            for report in reports {
                if let Some((learnt, sample)) = report.judged {
                    self.statistics.add(sample);
                    feedback.push(learnt);
                }
                for (solution, outcome) in report.failures {
                    self.record(solution, outcome);
                }
            }
            match ending {
                Err(Error::Interrupted) if !interrupt::is_signalled() => {
                    self.statistics.was_cut_off = true;
                    break;
                }
                ending => ending?,
            }
        }
        strategy.observe(feedback);
        Ok(count > 0)
    }

    /// Runs one batch of `count` proposals, for a search that learns nothing from them.
    pub fn try_all(
        &mut self,
        count: u64,
        propose: impl Fn(u64) -> Result<Option<Proposal>> + Sync,
    ) -> Result<()> {
        self.step(&mut Listed { count, propose }).map(drop)
    }

    /// How many proposals the search has got through since its budget was set.
    pub fn proposed(&self) -> u64 {
        self.proposed
    }

    /// Takes the first solution's failure, so that the search can go on for another.
    pub fn take_failure(&mut self) -> Option<Counterexample> {
        std::mem::replace(self.outcomes.first_mut()?, Outcome::Passed).into_counterexample()
    }

    pub fn record(&mut self, solution: usize, outcome: Outcome) {
        if let Some(found) = outcome.counterexample() {
            (self.on_failure)(found);
        }
        self.outcomes[solution] = outcome;
    }

    fn has_time(&self) -> bool {
        (self.budget.time).is_none_or(|time| self.started.elapsed() < time)
    }

    /// Makes and judges the batch's case at `index`, which is number `nth` of the whole search.
    fn attempt<S: Strategy>(
        &self,
        strategy: &S,
        index: u64,
        nth: u64,
    ) -> Result<Step<Report<S::Feedback>>> {
        let (started, time) = (Instant::now(), self.budget.time);
        self.advance(nth);
        let deadline = time.and_then(|time| self.started.checked_add(time.saturating_add(GRACE)));
        let mut report = Report {
            index,
            judged: None,
            failures: Vec::new(),
        };
        let judged = interrupt::until(deadline, || {
            let Some(Proposal { case, origin }) = strategy.propose(index)? else {
                return Ok(());
            };
            let mut judgements = Vec::new();
            for (number, solution) in self.passing() {
                let judgement = self.judgement(solution, &case, nth)?;
                if self.counts(&judgement) {
                    let outcome = Outcome::of(&case, &origin, judgement.clone());
                    report.failures.push((number, outcome));
                }
                judgements.push((number, judgement));
            }
            let attempt = Attempt {
                index,
                case,
                origin,
                judgements,
                wall: started.elapsed(),
            };
            let sample = self.statistics.sample(&attempt)?;
            report.judged = Some((strategy.inspect(&attempt)?, sample));
            Ok(())
        });
        match judged {
            // One solution's failure is kept even if the run of the next one is interrupted.
            Ok(()) | Err(Error::Interrupted) if !report.failures.is_empty() => Ok(Break(report)),
            judged => judged.map(|()| Continue(report)),
        }
    }

    fn judgement(&self, solution: &Solution, case: &TestCase, nth: u64) -> Result<Judgement> {
        match self.wanted.map(|wanted| wanted.verdict) {
            None => self.judge.screen(solution, case, is_sampled(nth)),
            // A warm run that passes the memory limit is repeated cold, which would double the cost.
            Some(Verdict::MemoryLimit) => self.judge.judge(solution, case, Start::Cold),
            Some(_) => self.judge.judge(solution, case, Start::Warm),
        }
    }

    /// Whether `judgement` ends the search for its solution.
    fn counts(&self, judgement: &Judgement) -> bool {
        match self.wanted {
            Some(wanted) => judgement.fails_like(wanted),
            None => !judgement.verdict.is_pass(),
        }
    }

    fn advance(&self, nth: u64) {
        let Some(shown) = &self.progress else { return };
        let Budget { count, time } = self.budget;
        let by_count = count.map(|count| nth as f64 / count as f64);
        let by_time = time.map(|time| self.started.elapsed().div_duration_f64(time));
        let share = by_count.into_iter().chain(by_time).fold(0.0, f64::max);
        let reached = (share.min(1.0) * STEPS as f64) as u64;
        if let steps @ 1.. = reached.saturating_sub(shown.fetch_max(reached, Relaxed)) {
            self.judge.events().advance(steps);
        }
    }
}

/// The strategy of [`Driver::try_all`].
struct Listed<F> {
    count: u64,
    propose: F,
}

impl<F: Fn(u64) -> Result<Option<Proposal>> + Sync> Strategy for Listed<F> {
    type Feedback = ();

    fn next_batch(&mut self) -> Result<u64> {
        Ok(std::mem::take(&mut self.count))
    }

    fn propose(&self, index: u64) -> Result<Option<Proposal>> {
        (self.propose)(index)
    }

    fn inspect(&self, _: &Attempt) -> Result<()> {
        Ok(())
    }
}
