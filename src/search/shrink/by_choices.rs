//! Shrinking through the generator's random choices: finding a recorded failure, and judging the
//! candidates that [`choices`] makes of it.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::{CLOCK, READABLE, Task};
use crate::base::{Blob, Error, Result, interrupt};
use crate::compare::identical;
use crate::exec::choices::{Kind, Recording, Tape};
use crate::judge::{Judgement, Solution};
use crate::oracle::{JuryProgram, TestCase, generator_seed};
use crate::search::choices::{self, Lowered, Propose, Tester};
use crate::search::driver::{Attempt, Budget, Driver, Proposal, Strategy};
use crate::search::{Counterexample, Origin, Structure};

/// A generator that draws more often than this is not recorded. Each draw takes 32 bytes.
const MAX_DRAWS: usize = 8 << 20;
/// How far to search for a recorded failure, when the one that was found cannot be recorded.
const SEARCH: Budget = Budget {
    count: Some(1000),
    time: Some(Duration::from_secs(4)),
};
/// A replay that takes this many times longer than the original run is stuck in a loop.
const SLOWDOWN: u32 = 3;
const LEAST_PATIENCE: Duration = Duration::from_millis(500);

/// A recorded run of the generator on which the solution fails.
struct Start {
    /// The seed among the generator's arguments, and the tape's.
    seed: u64,
    tape_seed: u32,
    recording: Recording,
    time: Duration,
    failure: Failure,
}

type Failure = (TestCase, Judgement);

impl Task<'_> {
    /// Returns false if the generator's choices cannot be recorded, or none of them show the failure.
    pub(super) fn shrink_choices(
        &self,
        generator: &JuryProgram,
        found: &mut Counterexample,
    ) -> Result<bool> {
        let Some(start) = self.recorded_failure(generator, found)? else {
            return Ok(false);
        };
        found.shrinking.structure = Structure::Choices(Vec::new());
        let has_validator = !self.judge.oracle.jury.validators.is_empty();
        self.in_rounds(found, |solution, time, found| {
            let judging = Judging {
                task: self,
                solution,
                wanted: found.judgement.clone(),
                time,
                deadline: Instant::now() + self.time_left(CLOCK * time),
                reference_time_before: self.judge.oracle.reference_time(),
                progress: Mutex::new(Progress {
                    best: Some(start.failure.clone()),
                    printed: Some(start.failure.clone()),
                    ..Progress::default()
                }),
            };
            let replay = |tape: &Tape| {
                let patience = LEAST_PATIENCE.max(SLOWDOWN * start.time);
                let (recording, time) = generator.replay(start.seed, tape, patience)?;
                judging.progress().time += time;
                Ok(recording)
            };
            match choices::shrink(
                &replay,
                &judging,
                start.recording.clone(),
                start.tape_seed,
                has_validator,
            ) {
                Ok(()) | Err(Error::Interrupted) => {}
                Err(error) => return Err(error),
            }
            let is_cut_short = judging.is_spent();
            let progress = std::mem::take(&mut *judging.progress());
            found.shrinking.runs += progress.runs;
            self.mention(progress.other_failure, found)?;
            if self.adopt_if_smaller(progress.printed, found)? {
                found.shrinking.printed = Some(found.case.clone());
            }
            let holds = progress.lowered.is_empty()
                || self.adopt_if_smaller(progress.best.clone(), found)?;
            if holds {
                found.shrinking.structure = Structure::Choices(progress.lowered);
            }
            found.shrinking.is_cut_short = is_cut_short && found.case.input().len() > READABLE;
            let best = progress.best.map_or(0, |(case, _)| case.input().len());
            Ok(found.case.input().len() <= best)
        })?;
        Ok(true)
    }

    fn adopt_if_smaller(
        &self,
        failure: Option<Failure>,
        found: &mut Counterexample,
    ) -> Result<bool> {
        match failure {
            Some((case, warm))
                if case.input().len() <= found.case.input().len()
                    && !identical(case.input(), found.case.input())? =>
            {
                self.adopt(case, &warm, found)
            }
            _ => Ok(false),
        }
    }

    /// The run that printed `found` if it can be repeated, or else another that fails in the same way.
    fn recorded_failure(
        &self,
        generator: &JuryProgram,
        found: &Counterexample,
    ) -> Result<Option<Start>> {
        let record = |seed, tape: Tape, failure: Failure| -> Result<Option<Start>> {
            let (recording, time) = generator.replay(seed, &tape, 2 * JuryProgram::PATIENCE)?;
            let is_random = |it: &Recording| {
                it.draws
                    .iter()
                    .any(|draw| draw.site.kind() != Kind::Constant)
            };
            Ok(recording.filter(is_random).map(|recording| Start {
                seed,
                tape_seed: tape.seed,
                recording,
                time,
                failure,
            }))
        };
        let failure = || (found.case.clone(), found.judgement.clone());
        let seed = match found.origin {
            Origin::Generated {
                generator_seed: Some(seed),
                ..
            } => seed,
            _ => generator_seed(self.seed, 0),
        };
        let Some(start) = record(seed, generator.blank_tape(seed, MAX_DRAWS), failure())? else {
            return Ok(None);
        };
        if identical(
            &self.judge.oracle.laid_out(&start.recording.output)?,
            found.case.input(),
        )? {
            return Ok(Some(start));
        }

        let mut driver = Driver::reproducing(self.judge, self.solution, &found.judgement);
        let time = SEARCH.time.map(|time| self.time_left(time));
        driver.limit(Budget { time, ..SEARCH });
        let starts = Mutex::new(BTreeMap::new());
        driver.try_all(u64::MAX, |index| {
            let seed = generator_seed(self.seed, index);
            let tape = Tape {
                seed: seed as u32,
                ..generator.blank_tape(seed, MAX_DRAWS)
            };
            let Some(start) = record(seed, tape, failure())? else {
                return Ok(None);
            };
            let proposal = self.proposal(&start.recording.output)?;
            let mut starts = starts.lock().unwrap_or_else(PoisonError::into_inner);
            starts.insert(index, start);
            // Only a run that a worker is still judging can turn out to be the first failure.
            if starts.len() > 16 * rayon::current_num_threads() {
                starts.pop_first();
            }
            Ok(proposal)
        })?;
        let mut starts = starts.into_inner().unwrap_or_else(PoisonError::into_inner);
        let start = starts.remove(&driver.proposed().wrapping_sub(1));
        Ok(start
            .zip(driver.take_failure())
            .map(|(start, found)| Start {
                failure: (found.case, found.judgement),
                ..start
            }))
    }

    pub(super) fn proposal(&self, input: &Blob) -> Result<Option<Proposal>> {
        let (case, origin) = (self.judge.oracle.case(input)?.valid(), Origin::Edited);
        Ok(case
            .filter(|_| input.len() > 0)
            .map(|case| Proposal { case, origin }))
    }
}

/// Judges the candidates of one round.
struct Judging<'a> {
    task: &'a Task<'a>,
    solution: &'a Solution,
    wanted: Judgement,
    /// The processor time that the generator, the reference and the solution may take together.
    time: Duration,
    deadline: Instant,
    reference_time_before: Duration,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// The failure of the last batch, until the shrinker accepts it.
    pending: Option<Failure>,
    best: Option<Failure>,
    lowered: Vec<Lowered>,
    /// The best with no count below its range.
    printed: Option<Failure>,
    other_failure: Option<TestCase>,
    runs: usize,
    time: Duration,
}

impl Judging<'_> {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Tester for Judging<'_> {
    fn first_failure(&self, count: usize, propose: &Propose<'_>) -> Result<Option<usize>> {
        let mut driver = Driver::reproducing(self.task.judge, self.solution, &self.wanted);
        driver.limit(Budget {
            count: None,
            time: Some(self.deadline.saturating_duration_since(Instant::now())),
        });
        driver.step(&mut Candidates {
            judging: self,
            count,
            propose,
            in_range: Mutex::default(),
        })?;
        interrupt::check()?;
        let mut progress = self.progress();
        progress.pending = driver.take_failure().map(|it| (it.case, it.judgement));
        Ok(progress
            .pending
            .as_ref()
            .map(|_| driver.proposed() as usize - 1))
    }

    fn accept(&self, lowered: Vec<Lowered>) {
        let mut progress = self.progress();
        progress.best = progress.pending.take();
        if lowered.is_empty() {
            progress.printed = progress.best.clone();
        }
        progress.lowered = lowered;
        if let Some((case, _)) = &progress.best {
            let bytes = ByteSize::b(case.input().len());
            (self.task.judge.events()).remark(&format!("{bytes} so far, which Ctrl-C keeps"));
        }
    }

    fn is_spent(&self) -> bool {
        let reference = self.task.judge.oracle.reference_time() - self.reference_time_before;
        self.progress().time + reference >= self.time || Instant::now() >= self.deadline
    }
}

/// The strategy of one batch.
struct Candidates<'a> {
    judging: &'a Judging<'a>,
    count: usize,
    propose: &'a Propose<'a>,
    /// The candidates that the generator could have printed.
    in_range: Mutex<Vec<u64>>,
}

impl Strategy for Candidates<'_> {
    /// The case, if it shows another bug.
    type Feedback = Option<TestCase>;

    fn next_batch(&mut self) -> Result<u64> {
        Ok(self.count as u64)
    }

    fn propose(&self, index: u64) -> Result<Option<Proposal>> {
        if self.judging.is_spent() {
            return Ok(None);
        }
        let Some((input, is_in_range)) = (self.propose)(index as usize)? else {
            return Ok(None);
        };
        let mut in_range = self.in_range.lock().unwrap_or_else(PoisonError::into_inner);
        in_range.extend(is_in_range.then_some(index));
        drop(in_range);
        self.judging.task.proposal(&input)
    }

    fn inspect(&self, attempt: &Attempt) -> Result<Option<TestCase>> {
        let (_, judgement) = &attempt.judgements[0];
        self.judging.progress().time += super::cost(judgement);
        // Below the generator's ranges the input may be invalid, and then shows nothing.
        let in_range = self.in_range.lock().unwrap_or_else(PoisonError::into_inner);
        let is_other_bug = in_range.contains(&attempt.index)
            && super::is_other_bug(judgement, &self.judging.wanted);
        Ok(is_other_bug.then(|| attempt.case.clone()))
    }

    fn observe(&mut self, feedback: Vec<Option<TestCase>>) {
        self.judging
            .task
            .judge
            .events()
            .advance(feedback.len() as u64);
        let mut progress = self.judging.progress();
        progress.runs += feedback.len();
        if progress.other_failure.is_none() {
            progress.other_failure = feedback.into_iter().flatten().next();
        }
    }
}
