//! The smallest failure so far, and the one way in which a candidate may replace it.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::Space;
use crate::base::{Blob, Context, Result};
use crate::judge::{Judge, Judgement, Solution};
use crate::oracle::TestCase;
use crate::search::driver::{self, Attempt, Driver, Proposal, Strategy};
use crate::search::{Counterexample, Origin};
use crate::spec::edit::Size;
use crate::spec::{Format, Instance};

/// What shrinking may still spend. Runs and bytes make it repeatable; time only bounds slow programs.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub runs: usize,
    pub bytes: u64,
    pub time: Duration,
    pub deadline: Instant,
}

pub struct Shrinker<'a> {
    pub judge: &'a Judge,
    pub format: &'a Format,
    space: Space<'a>,
    solution: &'a Solution,
    pub best: TestCase,
    /// How the solution fails the best.
    pub judgement: Judgement,
    /// A smaller case on which it crashes, or answers wrongly, in another way.
    pub other_failure: Option<TestCase>,
    pub instance: Instance,
    pub size: Size,
    pub budget: Budget,
    /// Runs that one worker would have made. Others may have run a few candidates ahead.
    pub runs: usize,
    /// Whether a whole round of local edits on the best has come to nothing.
    pub is_settled: bool,
    /// The processor time that the solution has taken.
    time_spent: Mutex<Duration>,
    reference_time_before: Duration,
    /// Hashes of the inputs that have been tried.
    seen: HashSet<u64>,
}

/// A valid input, as it reads back.
pub struct Candidate {
    pub instance: Instance,
    pub input: Blob,
    pub size: Size,
    pub hash: u64,
}

impl<'a> Shrinker<'a> {
    pub(super) fn new(
        judge: &'a Judge,
        solution: &'a Solution,
        space: Space<'a>,
        found: &Counterexample,
        instance: Instance,
        budget: Budget,
    ) -> Self {
        let format = space.format();
        Self {
            judge,
            format,
            space,
            solution,
            best: found.case.clone(),
            judgement: found.judgement.clone(),
            other_failure: None,
            size: format.size(&instance),
            instance,
            budget,
            runs: 0,
            is_settled: false,
            time_spent: Mutex::default(),
            reference_time_before: judge.oracle.reference_time(),
            seen: HashSet::new(),
        }
    }

    pub fn is_spent(&self) -> bool {
        self.runs >= self.budget.runs || self.budget.bytes == 0 || self.is_out_of_time()
    }

    pub fn is_out_of_time(&self) -> bool {
        self.time_spent() >= self.budget.time || Instant::now() >= self.budget.deadline
    }

    pub fn time_spent(&self) -> Duration {
        *self
            .time_spent
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            + self.judge.oracle.reference_time()
            - self.reference_time_before
    }

    /// `edited`, if it is valid, smaller than the best and new.
    pub fn candidate(&self, edited: &Instance) -> Option<Candidate> {
        if self.format.size(edited) >= self.size {
            return None;
        }
        let input = self.format.render(edited);
        let mut hasher = DefaultHasher::new();
        input.hash(&mut hasher);
        let hash = Some(hasher.finish()).filter(|hash| !self.seen.contains(hash))?;
        let instance = self
            .format
            .read(&input)
            .ok()
            .filter(|instance| self.space.admits(instance))?;
        let size = Some(self.format.size(&instance)).filter(|size| *size < self.size)?;
        Some(Candidate {
            instance,
            input: input.into(),
            size,
            hash,
        })
    }

    /// Tries `edit` with the numbers below `count`, and takes the first result that still fails. Gives its number.
    pub fn attempt(
        &mut self,
        count: usize,
        edit: impl Fn(&Instance, usize) -> Option<Instance> + Sync,
    ) -> Result<Option<usize>> {
        let mut done = 0;
        while done < count && !self.is_spent() {
            let affordable = (self.budget.bytes / self.best.input().len().max(1) + 1)
                .try_into()
                .unwrap_or(usize::MAX);
            let batch = (count - done)
                .min(self.budget.runs - self.runs)
                .min(affordable);
            if let Some(winner) =
                self.batch(batch, |instance, number| edit(instance, done + number))?
            {
                return Ok(Some(done + winner));
            }
            done += batch;
        }
        Ok(None)
    }

    fn batch(
        &mut self,
        count: usize,
        edit: impl Fn(&Instance, usize) -> Option<Instance> + Sync,
    ) -> Result<Option<usize>> {
        let mut driver = Driver::reproducing(self.judge, self.solution, &self.judgement);
        driver.limit(driver::Budget {
            count: None,
            time: Some((self.budget.deadline).saturating_duration_since(Instant::now())),
        });
        let mut edits = Edits {
            shrinker: self,
            count: count as u64,
            edit,
            claims: Mutex::default(),
            other_failure: None,
        };
        driver.step(&mut edits)?;
        let (tried, winner) = (driver.proposed(), driver.take_failure());
        let (claims, other_failure) = (edits.claims, edits.other_failure);
        self.other_failure = self.other_failure.take().or(other_failure);

        let before = self.runs;
        for (hash, (number, bytes)) in claims.into_inner().unwrap_or_else(PoisonError::into_inner) {
            if number < tried {
                self.seen.insert(hash);
                self.runs += 1;
                self.budget.bytes = self.budget.bytes.saturating_sub(bytes);
            }
        }
        // Making a candidate costs a pass over the input, even if it is never run.
        let passes = tried - u64::from(winner.is_some());
        let cost = passes * self.best.input().len() / 4;
        self.budget.bytes = self.budget.bytes.saturating_sub(cost);
        self.judge.events().advance((self.runs - before) as u64);

        let Some(winner) = winner else {
            return Ok(None);
        };
        self.instance = match winner.case.instance() {
            Some(instance) => instance.clone(),
            None => (self.format.read(&winner.case.input().bytes()?))
                .or_judge(|| "a shrunk input no longer fits its structure, in line")?,
        };
        self.size = self.format.size(&self.instance);
        (self.best, self.judgement) = (winner.case.without_instance(), winner.judgement);
        let bytes = ByteSize::b(self.best.input().len());
        let remark = format!("{bytes} so far, which Ctrl-C keeps");
        self.judge.events().remark(&remark);
        Ok(Some(passes as usize))
    }
}

/// The strategy of one batch of edits to the best input.
struct Edits<'a, F> {
    shrinker: &'a Shrinker<'a>,
    count: u64,
    edit: F,
    /// By its hash, the lowest number that gave each input, and the input's length. A higher number
    /// that gives the same input is skipped.
    claims: Mutex<HashMap<u64, (u64, u64)>>,
    other_failure: Option<TestCase>,
}

impl<F: Fn(&Instance, usize) -> Option<Instance> + Sync> Strategy for Edits<'_, F> {
    /// The case, if it shows another bug.
    type Feedback = Option<TestCase>;

    fn next_batch(&mut self) -> Result<u64> {
        Ok(self.count)
    }

    fn propose(&self, number: u64) -> Result<Option<Proposal>> {
        let shrinker = self.shrinker;
        if shrinker.is_out_of_time() {
            return Ok(None);
        }
        let edited = (self.edit)(&shrinker.instance, number as usize);
        let Some(candidate) = edited.and_then(|edited| shrinker.candidate(&edited)) else {
            return Ok(None);
        };
        let mut claims = self.claims.lock().unwrap_or_else(PoisonError::into_inner);
        if (claims.get(&candidate.hash)).is_some_and(|(earlier, _)| *earlier < number) {
            return Ok(None);
        }
        claims.insert(candidate.hash, (number, candidate.input.len()));
        drop(claims);
        let admission = match shrinker.space {
            Space::Described(_) => shrinker.judge.oracle.drawn(candidate.instance)?,
            Space::Inferred(_) => shrinker.judge.oracle.case(&candidate.input)?,
        };
        let origin = Origin::Edited;
        Ok(admission.valid().map(|case| Proposal { case, origin }))
    }

    fn inspect(&self, attempt: &Attempt) -> Result<Option<TestCase>> {
        let (shrinker, (_, judgement)) = (self.shrinker, &attempt.judgements[0]);
        let spent = shrinker.time_spent.lock();
        *spent.unwrap_or_else(PoisonError::into_inner) += super::cost(judgement);
        // An input that may be invalid shows nothing.
        let is_other_bug = shrinker.judge.oracle.knows_all_rules()
            && super::is_other_bug(judgement, &shrinker.judgement);
        Ok(is_other_bug.then(|| attempt.case.without_instance()))
    }

    fn observe(&mut self, others: Vec<Option<TestCase>>) {
        self.other_failure = others.into_iter().flatten().next();
    }
}
