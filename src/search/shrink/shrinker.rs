//! The smallest failure so far, and the one way in which a candidate may replace it.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::{Space, Specimen};
use crate::base::{Blob, Result, race};
use crate::exec::Start;
use crate::judge::{Solution, Verdict};
use crate::search::trials::{Answer, Trials};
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
    pub trials: &'a Trials<'a>,
    pub format: &'a Format,
    space: Space<'a>,
    solution: &'a Solution,
    pub best: Specimen,
    pub instance: Instance,
    pub size: Size,
    pub budget: Budget,
    /// Runs that one worker would have made. Others may have run a few candidates ahead.
    pub runs: usize,
    /// Whether a whole round of local edits on the best has come to nothing.
    pub is_settled: bool,
    /// By the solution.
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
    pub fn new(
        trials: &'a Trials<'a>,
        solution: &'a Solution,
        space: Space<'a>,
        best: Specimen,
        instance: Instance,
        budget: Budget,
    ) -> Self {
        let format = space.format();
        Self {
            trials,
            format,
            space,
            solution,
            best,
            size: format.size(&instance),
            instance,
            budget,
            runs: 0,
            is_settled: false,
            time_spent: Mutex::default(),
            reference_time_before: trials.reference_time(),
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
            + self.trials.reference_time()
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
            let affordable = (self.budget.bytes / self.best.input.len().max(1) + 1)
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
        // The lowest number that gave each input, and its length. Only a higher number may skip it.
        let claims = Mutex::new(HashMap::<u64, (u64, u64)>::new());
        let try_one = |number: u64| {
            let Some(candidate) =
                edit(&self.instance, number as usize).and_then(|edited| self.candidate(&edited))
            else {
                return Ok(None);
            };
            let mut claimed = claims.lock().unwrap_or_else(PoisonError::into_inner);
            if claimed
                .get(&candidate.hash)
                .is_some_and(|(earlier, _)| *earlier < number)
            {
                return Ok(None);
            }
            claimed.insert(candidate.hash, (number, candidate.input.len()));
            drop(claimed);
            Ok(self
                .failure(&candidate)?
                .map(|specimen| (specimen, candidate)))
        };
        let (last, winner) = race::first(count as u64, || !self.is_out_of_time(), try_one)?;
        let before = self.runs;
        for (hash, (_, bytes)) in claims
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .into_iter()
            .filter(|(_, (number, _))| *number <= last)
        {
            self.seen.insert(hash);
            self.runs += 1;
            self.budget.bytes = self.budget.bytes.saturating_sub(bytes);
        }
        // Making a candidate costs a pass over the input, even if it is never run.
        self.budget.bytes = self
            .budget
            .bytes
            .saturating_sub(last * self.best.input.len() / 4);
        self.trials
            .judge
            .events
            .advance((self.runs - before) as u64);
        let Some((specimen, candidate)) = winner else {
            return Ok(None);
        };
        (self.best, self.instance, self.size) = (specimen, candidate.instance, candidate.size);
        let bytes = ByteSize::b(self.best.input.len());
        self.trials
            .judge
            .events
            .remark(&format!("{bytes} so far, which Ctrl-C keeps"));
        Ok(Some(last as usize))
    }

    /// The candidate as a failure, if the jury takes it and the solution fails it in the same way.
    fn failure(&self, candidate: &Candidate) -> Result<Option<Specimen>> {
        let (judge, input) = (self.trials.judge, &candidate.input);
        if judge.jury.objection(input, Start::Warm)?.is_some() {
            return Ok(None);
        }
        let answer = match self.trials.answer(
            input,
            self.space.is_described().then_some(&candidate.instance),
        )? {
            Answer::Known(answer) => Some(answer),
            Answer::Beyond => None,
            Answer::Forbidden | Answer::Failed(_) => return Ok(None),
        };
        // A warm run that passes the memory limit is repeated cold, which would double the cost.
        let start = match self.best.judgement.verdict {
            Verdict::MemoryLimit => Start::Cold,
            _ => Start::Warm,
        };
        let judgement = judge.judge(self.solution, input, answer.as_ref(), start)?;
        let own = if judgement.verdict == Verdict::TimeLimit {
            judgement.usage.wall
        } else {
            judgement.usage.cpu
        };
        *self
            .time_spent
            .lock()
            .unwrap_or_else(PoisonError::into_inner) += own;
        Ok(
            (judgement.verdict == self.best.judgement.verdict).then(|| Specimen {
                input: input.clone(),
                answer,
                judgement,
            }),
        )
    }
}
