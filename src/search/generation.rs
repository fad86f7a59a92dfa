//! The strategy of plain generation: inputs drawn from the description, or printed by a generator.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::Origin;
use super::driver::{Attempt, Proposal, Strategy};
use super::pace::Pace;
use crate::base::{Error, Result, Shard};
use crate::exec::Start;
use crate::oracle::{Admission, JuryProgram, Oracle, TestCase, generator_seed, with_input};
use crate::spec::Format;
use crate::spec::generate::Scale;
use crate::spec::rng::Rng;

/// How many inputs in a row may be rejected before the problem is taken to allow none.
const TRIES: u64 = 200;
/// The inputs have reached the largest sizes after this many, so no pause comes sooner.
const FIRST_INPUTS: u64 = 48;
/// Batches grow with the search, since workers wait for each other at the end of one.
const BATCH: std::ops::RangeInclusive<u64> = 256..=4096;

/// The inputs of one seed. Each depends only on the seed and its index.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub oracle: &'a Oracle,
    pub seed: u64,
    /// A description that is narrower than the problem's, such as a subtask's.
    pub within: Option<&'a Format>,
}

/// What became of one index.
pub enum Generated {
    Valid(Proposal),
    /// The generator's input is outside the narrower description, or no variation of a test was valid.
    Outside,
    /// It may be invalid, and the reference gave no answer that could tell.
    Unknown,
}

impl Generated {
    pub fn valid(self) -> Option<Proposal> {
        match self {
            Self::Valid(proposal) => Some(proposal),
            Self::Outside | Self::Unknown => None,
        }
    }
}

impl Inputs<'_> {
    /// Small inputs come first, and then all sizes take turns.
    pub fn at(&self, index: u64) -> Result<Generated> {
        self.at_scale(index, |rng| Scale::at(index, rng))
    }

    /// `scale` chooses the size, unless the problem has a generator.
    pub fn at_scale(&self, index: u64, scale: impl FnOnce(&mut Rng) -> Scale) -> Result<Generated> {
        match &self.oracle.jury.generator {
            Some(generator) => self.printed(generator, index),
            None => {
                let rng = &mut Rng::new(self.seed, index);
                match self.oracle.problem.format.is_none() && self.oracle.can_vary() {
                    true => self.varied(index, scale(rng), rng),
                    false => self.drawn(index, scale(rng), rng),
                }
            }
        }
    }

    fn drawn(&self, index: u64, mut scale: Scale, rng: &mut Rng) -> Result<Generated> {
        let problem = &self.oracle.problem;
        let format = self.within.map_or_else(|| problem.described(), Ok)?;
        let mut obstacle = String::new();
        for attempt in 1..=TRIES {
            let drawn = format
                .draw(scale, rng)
                .map_err(|unmet| Error::Input(unmet.to_string()))?;
            match self.oracle.drawn(drawn.instance)? {
                Admission::Valid(case) => return Ok(proposal(case, index, drawn.family, None)),
                Admission::Invalid(invalid) => obstacle = invalid.message,
                Admission::Unknown(_) if self.oracle.may_draw_invalid() => {
                    return Ok(Generated::Unknown);
                }
                Admission::Unknown(error) => return error.map_or(Ok(Generated::Unknown), Err),
            }
            // A small input is likelier to meet an unstated constraint by chance, and cheaper to reject.
            if attempt >= 8 {
                let early = rng.between(1, if attempt < 12 { 43 } else { 33 });
                scale = Scale::at(early as u64, rng);
            }
        }
        Err(Error::Input(format!(
            "{TRIES} generated inputs in a row were invalid, the last because {obstacle}. State more of the constraints in `input`, or name a `generator`"
        )))
    }

    /// Many variations of a package's tests are invalid, so an index may well have none.
    fn varied(&self, index: u64, scale: Scale, rng: &mut Rng) -> Result<Generated> {
        const VARIATIONS: usize = 8;
        for _ in 0..VARIATIONS {
            let Some((input, family)) = self.oracle.variation(scale, rng)? else {
                continue;
            };
            match self.oracle.case(&input)? {
                Admission::Valid(case) => return Ok(proposal(case, index, family.into(), None)),
                Admission::Invalid(_) => {}
                Admission::Unknown(error) => return error.map_or(Ok(Generated::Unknown), Err),
            }
        }
        Ok(Generated::Outside)
    }

    /// An input that a validator or `--where` rejects is replaced by another seed's. One that breaks
    /// the description is the generator's fault.
    fn printed(&self, generator: &JuryProgram, index: u64) -> Result<Generated> {
        let (problem, mut obstacle) = (&self.oracle.problem, String::new());
        for attempt in 0..TRIES {
            let seed = generator_seed(self.seed.wrapping_add(attempt * 7919), index);
            let output = generator.generate(seed, Start::Warm)?;
            let blame = |cause| Error::Judge(format!("with the seed {seed}, {generator} {cause}"));
            if output.len() == 0 && problem.format.is_none() {
                return Err(blame("printed nothing".into()));
            }
            match self.oracle.case(&output)? {
                Admission::Valid(case) => {
                    let input = case.input();
                    return Ok(match self.within {
                        Some(format) if format.read(&input.bytes()?).is_err() => Generated::Outside,
                        _ => proposal(case, index, "generator".into(), Some(seed)),
                    });
                }
                Admission::Invalid(invalid) => match invalid.line {
                    Some(line) if !problem.is_restricted => {
                        let flaw = invalid.message;
                        let cause = format!("broke the description in line {line}: {flaw}");
                        return Err(with_input(&blame(cause), &output));
                    }
                    _ => obstacle = invalid.message,
                },
                Admission::Unknown(error) => return error.map_or(Ok(Generated::Unknown), Err),
            }
        }
        Err(Error::Judge(format!(
            "{generator} gave {TRIES} invalid inputs in a row, the last because {obstacle}"
        )))
    }

    /// Checks the jury's programs before their word is taken: the generator should follow its seed,
    /// and the reference must print something. Otherwise a solution that prints nothing would pass.
    pub fn check_jury(&self) -> Result<()> {
        const PROBES: u64 = 100;
        self.oracle.check_generator(self.seed)?;
        let solver = self.oracle.jury.solvers().last();
        let Some(solver) = solver.filter(|solver| !solver.is_in_process()) else {
            return Ok(());
        };
        let mut silent = 0;
        for index in 0..PROBES {
            match self.at(index)?.valid() {
                Some(Proposal { case, .. }) if self.oracle.expects_nothing(&case)? => silent += 1,
                Some(Proposal { case, .. }) if case.expected().is_some() => return Ok(()),
                _ if silent == 0 => return Ok(()),
                _ => {}
            }
        }
        Err(Error::Judge(format!(
            "{solver} printed nothing on {silent} inputs, so no output can be checked. If it writes its answer to a file, name that with --output-file"
        )))
    }
}

fn proposal(case: TestCase, index: u64, family: String, generator_seed: Option<u64>) -> Generated {
    let origin = Origin::Generated {
        index,
        family,
        generator_seed,
    };
    Generated::Valid(Proposal { case, origin })
}

/// Goes through a shard's inputs in order, without end.
pub struct Generation<'a> {
    inputs: Inputs<'a>,
    shard: Shard,
    /// This batch's places among the shard's inputs.
    batch: std::ops::Range<u64>,
    pace: Option<Pace>,
    /// When the rest of the batch is left for the next one.
    pub pause: Option<Instant>,
    /// The place at which the next batch starts.
    resume: AtomicU64,
    /// How many inputs were passed over for their size, and how many for their unknown validity.
    pub skipped: AtomicU64,
    pub unknown: AtomicU64,
}

impl<'a> Generation<'a> {
    /// With `is_timed`, large inputs are rationed when they are slow. A generator's never are, since
    /// their sizes are the user's choice.
    pub fn new(inputs: Inputs<'a>, shard: Shard, is_timed: bool) -> Self {
        Self {
            inputs,
            shard,
            batch: 0..0,
            pause: None,
            resume: AtomicU64::new(0),
            pace: (is_timed && inputs.oracle.jury.generator.is_none()).then(Pace::default),
            skipped: AtomicU64::new(0),
            unknown: AtomicU64::new(0),
        }
    }
}

impl Strategy for Generation<'_> {
    type Feedback = ();

    fn next_batch(&mut self) -> Result<u64> {
        let start = *self.resume.get_mut();
        self.batch = start..start + start.clamp(*BATCH.start(), *BATCH.end());
        *self.resume.get_mut() = self.batch.end;
        Ok(self.batch.end - start)
    }

    fn propose(&self, index: u64) -> Result<Option<Proposal>> {
        let place = self.batch.start + index;
        if place >= FIRST_INPUTS && self.pause.is_some_and(|pause| Instant::now() > pause) {
            self.resume.fetch_min(place, Relaxed);
            return Ok(None);
        }
        let is_skipped = |case: &TestCase| {
            (self.pace.as_ref()).is_some_and(|pace| pace.skips(case.input().len()))
        };
        let count = match self.inputs.at(self.shard.index(place))? {
            Generated::Valid(proposal) if is_skipped(&proposal.case) => &self.skipped,
            Generated::Valid(proposal) => return Ok(Some(proposal)),
            Generated::Unknown => &self.unknown,
            Generated::Outside => return Ok(None),
        };
        count.fetch_add(1, Relaxed);
        Ok(None)
    }

    fn inspect(&self, attempt: &Attempt) -> Result<()> {
        if let Some(pace) = &self.pace {
            let times = attempt.judgements.iter().map(|(_, run)| run.usage.cpu);
            let slowest = times.max().unwrap_or_default();
            pace.note(attempt.case.input().len(), slowest, attempt.wall);
        }
        Ok(())
    }
}
