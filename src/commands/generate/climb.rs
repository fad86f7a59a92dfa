//! Searching for a larger answer than any that was drawn, by small changes to the best input.

use super::features::number;
use crate::base::Result;
use crate::judge::Judge;
use crate::oracle::{Oracle, TestCase};
use crate::search::Origin;
use crate::search::driver::{Attempt, Budget, Driver, Proposal, Strategy};
use crate::search::generation::Inputs;
use crate::spec::rng::Rng;
use crate::spec::{Format, Int};

/// How many changes a round tries. The best of them is kept.
const CHANGES: u64 = 8;
/// How many of them are large ones.
const LEAPS: u64 = 2;
/// The rounds are as many as handle this many bytes, within these limits.
const BYTES: u64 = 24 << 20;
const ROUNDS_IN_PROCESS: u64 = 200;
const ROUNDS: u64 = 25;

/// The strategy of hill climbing on the answer.
struct Climb<'a> {
    oracle: &'a Oracle,
    format: &'a Format,
    seed: u64,
    /// How many changes the earlier rounds have tried.
    tried: u64,
    best: TestCase,
}

pub fn climb(judge: &Judge, inputs: Inputs<'_>, best: TestCase) -> Result<TestCase> {
    let Inputs {
        oracle,
        seed,
        within,
    } = inputs;
    // What a generator makes may obey rules that the description does not state.
    let can_edit = |format: &&Format| {
        format.plain_fields().next().is_some() && oracle.jury.generator.is_none()
    };
    let Some(format) = within.filter(can_edit) else {
        return Ok(best);
    };
    let is_cheap = oracle.jury.quickest()?.is_in_process();
    let rounds = if is_cheap { ROUNDS_IN_PROCESS } else { ROUNDS };
    let mut driver = Driver::new(judge, &[]);
    driver.limit(Budget {
        count: Some(CHANGES * rounds.min(BYTES / CHANGES / best.input().len().max(1))),
        time: None,
    });
    let mut climb = Climb {
        oracle,
        format,
        seed,
        tried: 0,
        best,
    };
    driver.run(&mut climb)?;
    Ok(climb.best)
}

fn height(case: &TestCase) -> Option<Int> {
    case.answer().and_then(number)
}

impl Strategy for Climb<'_> {
    type Feedback = TestCase;

    fn next_batch(&mut self) -> Result<u64> {
        Ok(CHANGES)
    }

    fn propose(&self, index: u64) -> Result<Option<Proposal>> {
        let (format, rng) = (self.format, &mut Rng::new(self.seed, self.tried + index));
        let Some(instance) = self.best.instance().cloned() else {
            return Ok(None);
        };
        // Some answers grow as a size falls, such as the matches of a pattern.
        let changed = if index < LEAPS {
            format
                .randomly_saturated(&instance, rng)
                .unwrap_or(instance)
        } else {
            format.nudged(instance, rng)
        };
        let Ok(changed) = format.read(&format.render(&changed)) else {
            return Ok(None);
        };
        let (case, origin) = (self.oracle.drawn(changed)?.valid(), Origin::Edited);
        Ok(case.map(|case| Proposal { case, origin }))
    }

    fn inspect(&self, attempt: &Attempt) -> Result<TestCase> {
        Ok(attempt.case.clone())
    }

    fn observe(&mut self, changed: Vec<TestCase>) {
        self.tried += CHANGES;
        let highest = changed.into_iter().max_by_key(height);
        if let Some(higher) = highest.filter(|it| height(it) > height(&self.best)) {
            self.best = higher;
        }
    }
}
