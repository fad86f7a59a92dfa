//! Searching for inputs that break the survivors: the faulty programs that pass every case.

use std::time::{Duration, Instant};

use crate::base::{Result, interrupt};
use crate::exec::Start;
use crate::judge::{Judge, Solution, Verdict};
use crate::search::driver::{Budget, Driver};
use crate::search::stress::{SearchOptions, search};
use crate::search::{Counterexample, Outcome, shrink};

/// The search ends after this many generated inputs, however much time is left.
const INPUTS: u64 = 3000;
/// The part of the time that goes to the search. Shrinking has the rest.
const SEARCH_SHARE: f64 = 0.6;

/// The index of a new input, and the failing verdict that a solution gets on it.
pub(super) type Kill = (usize, Verdict);

pub(super) struct SurvivorSearch<'a> {
    judge: &'a Judge,
    seed: u64,
    pub found: Vec<Counterexample>,
}

impl<'a> SurvivorSearch<'a> {
    pub fn new(judge: &'a Judge, seed: u64) -> Self {
        Self {
            judge,
            seed,
            found: Vec::new(),
        }
    }

    /// Why no search is possible, if that is so.
    pub fn obstacle(&self) -> Option<&'static str> {
        if !self.judge.oracle.can_generate() {
            return Some("nothing makes inputs; describe `input` in a problem file, or pass --gen");
        }
        self.judge
            .oracle
            .jury
            .quickest()
            .is_err()
            .then_some("nothing gives the right answers; pass --reference")
    }

    /// Stresses the survivors together. Returns, for each, a new input that it fails on, if one was
    /// found.
    pub fn against(&mut self, survivors: &[Solution], time: Duration) -> Result<Vec<Option<Kill>>> {
        if survivors.is_empty() || self.obstacle().is_some() {
            return Ok(vec![None; survivors.len()]);
        }
        let deadline = Instant::now() + time;
        let budget = Budget {
            count: Some(INPUTS),
            time: Some(time.mul_f64(SEARCH_SHARE)),
        };
        let mut driver = Driver::new(self.judge, survivors);
        search(&mut driver, SearchOptions::new(self.seed, budget))?;
        interrupt::check()?;
        let mut waiting = driver
            .outcomes
            .iter()
            .filter_map(Outcome::counterexample)
            .count() as u32;
        let mut kills = vec![None; survivors.len()];
        for ((survivor, outcome), kill) in survivors.iter().zip(driver.outcomes).zip(&mut kills) {
            let Some(found) = outcome.into_counterexample() else {
                continue;
            };
            let share = deadline.saturating_duration_since(Instant::now()) / waiting.min(3);
            waiting -= 1;
            // One input often breaks several survivors. Reusing it saves shrinking, and leaves fewer
            // cases to add.
            *kill = match self.known_against(survivor)? {
                Some(known) => Some(known),
                None => Some(self.add(survivor, found, share)?),
            };
        }
        // A shrunk input may be a corner case that the search never drew, and break other survivors too.
        for (survivor, kill) in survivors
            .iter()
            .zip(&mut kills)
            .filter(|(_, kill)| kill.is_none())
        {
            *kill = self.known_against(survivor)?;
        }
        Ok(kills)
    }

    /// The first of the inputs found so far that `solution` fails on.
    pub fn known_against(&self, solution: &Solution) -> Result<Option<Kill>> {
        let cases: Vec<_> = self.found.iter().map(|found| &found.case).collect();
        let failure = self.judge.first_failure(solution, &cases, Start::Cold)?;
        Ok(failure.map(|(index, judgement)| (index, judgement.verdict)))
    }

    /// Keeps `found` as a new input, after shrinking it for at most `time`.
    fn add(
        &mut self,
        solution: &Solution,
        mut found: Counterexample,
        time: Duration,
    ) -> Result<Kill> {
        // Without a description, a shrunk input is only a guess at a valid one.
        if !time.is_zero() && self.judge.problem().format.is_some() {
            let task = shrink::Task {
                judge: self.judge,
                solution,
                seed: self.seed,
                deadline: Some(Instant::now() + time),
            };
            task.run(&mut found)?;
        }
        found.confirm(self.judge, solution)?;
        let kill = (self.found.len(), found.judgement.verdict);
        self.found.push(found);
        Ok(kill)
    }
}
