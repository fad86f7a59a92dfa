//! Valid inputs with their answers: what `stress`, `shrink` and `gen` try solutions on.

mod answers;
mod ceiling;
mod stored;

use std::sync::atomic::AtomicU64;
use std::time::Instant;

use crate::base::{Blob, Error, Result};
use crate::compare::identical;
use crate::exec::Start;
use crate::judge::{Judge, JuryProgram};
use crate::spec::generate::Scale;
use crate::spec::rng::Rng;
use crate::spec::{Format, Instance};
pub use answers::{Answer, with_input};
use ceiling::Ceiling;

/// How many inputs in a row may be rejected before the problem is taken to allow none.
const TRIES: u64 = 200;

#[derive(Debug, Clone)]
pub struct Trial {
    pub input: Blob,
    /// Under the problem's description, if it has one.
    pub instance: Option<Instance>,
    /// Nothing if the input is too large for the reference and there is no model.
    pub answer: Option<Blob>,
    pub family: String,
}

/// Who answers, where there are both a reference and a model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Authority {
    /// The reference wherever it finishes in good time, and the model beyond.
    Shared,
    /// The model alone, so that no answer depends on how fast the machine is.
    Model,
    /// The reference alone, for when the model is what is being tested.
    Reference,
}

pub struct Trials<'j> {
    pub judge: &'j Judge,
    /// When shrinking must stop, if sooner than it would by itself.
    pub deadline: Option<Instant>,
    authority: Authority,
    ceiling: Ceiling,
    /// What a reference program has taken so far.
    reference_micros: AtomicU64,
}

impl<'j> Trials<'j> {
    pub fn new(judge: &'j Judge) -> Self {
        Self::with(judge, Authority::Shared)
    }

    pub fn with(judge: &'j Judge, authority: Authority) -> Self {
        Self {
            judge,
            deadline: None,
            reference_micros: AtomicU64::new(0),
            authority,
            ceiling: Ceiling::default(),
        }
    }

    pub fn nothing_generates() -> Error {
        Error::Input(
            "nothing makes inputs: describe `input` in a problem file, or pass --gen".into(),
        )
    }

    /// Case number `index` of the run with this seed. It depends on nothing else.
    pub fn at(&self, seed: u64, index: u64) -> Result<Trial> {
        let mut rng = Rng::new(seed, index);
        let scale = Scale::at(index, &mut rng);
        match &self.judge.jury.generator {
            Some(generator) => self.generated(generator, seed, index),
            None => self.drawn(self.judge.problem.described()?, scale, &mut rng),
        }
    }

    /// A valid input under `format`, which is the problem's description or a narrower one.
    pub fn drawn(&self, format: &Format, mut scale: Scale, rng: &mut Rng) -> Result<Trial> {
        let mut obstacle = String::new();
        for attempt in 1..=TRIES {
            let drawn = self
                .judge
                .problem
                .draw(format, scale, rng)
                .map_err(|unmet| Error::Input(unmet.to_string()))?;
            match self.complete(
                format.render(&drawn.instance).into(),
                Some(drawn.instance),
                drawn.family,
            )? {
                Ok(trial) => return Ok(trial),
                Err(cause) => obstacle = cause,
            }
            // What chance must get right is likelier in a small input, and cheaper to miss.
            if attempt >= 8 {
                scale = Scale::at(
                    rng.between(1, if attempt < 12 { 43 } else { 33 }) as u64,
                    rng,
                );
            }
        }
        Err(Error::Input(format!(
            "{TRIES} generated inputs in a row were invalid, the last because {obstacle}. State more of the constraints in `input`, or name a `generator`"
        )))
    }

    /// The trial for an input that fits the description, or why it is invalid all the same.
    fn complete(
        &self,
        input: Blob,
        instance: Option<Instance>,
        family: String,
    ) -> Result<Result<Trial, String>> {
        if let Some(invalid) = self.judge.jury.objection(&input, Start::Warm)? {
            return Ok(Err(invalid.message));
        }
        let answer = match self.answer(&input, instance.as_ref())? {
            Answer::Known(answer) => Some(answer),
            Answer::Beyond => None,
            Answer::Forbidden => return Ok(Err("its answer is the `never_answer`".into())),
            Answer::Failed(error) => return Err(with_input(&error, &input)),
        };
        Ok(Ok(Trial {
            input,
            instance,
            answer,
            family,
        }))
    }

    /// An input that the validator or `--where` rejects is passed over. One that breaks the description is the generator's fault.
    fn generated(&self, generator: &JuryProgram, seed: u64, index: u64) -> Result<Trial> {
        let mut obstacle = String::new();
        for attempt in 0..TRIES {
            let own_seed = generator_seed(seed.wrapping_add(attempt.wrapping_mul(7919)), index);
            let output = generator.generate(own_seed, Start::Warm)?;
            let blame = |cause: String| {
                with_input(
                    &Error::Judge(format!("with the seed {own_seed}, {generator} {cause}")),
                    &output,
                )
            };
            let (input, instance) = match self
                .judge
                .problem
                .format
                .as_ref()
                .map(|format| Ok((format, format.read(&output.bytes()?))))
                .transpose()?
            {
                None if output.len() == 0 => {
                    return Err(Error::Judge(format!(
                        "with the seed {own_seed}, {generator} printed nothing"
                    )));
                }
                None => (output.clone(), None),
                Some((format, Ok(instance))) => (format.render(&instance).into(), Some(instance)),
                Some((_, Err(flaw))) if self.judge.problem.is_restricted => {
                    obstacle = flaw.message;
                    continue;
                }
                Some((_, Err(flaw))) => {
                    return Err(blame(format!("broke the description in line {flaw}")));
                }
            };
            match self.complete(input, instance, "generator".into())? {
                Ok(trial) => return Ok(trial),
                Err(cause) => obstacle = cause,
            }
        }
        Err(Error::Judge(format!(
            "{generator} gave {TRIES} invalid inputs in a row, the last because {obstacle}"
        )))
    }

    /// Warns of a generator whose output does not follow its seed.
    pub fn check_generator(&self, seed: u64) -> Result<()> {
        let Some(generator) = &self.judge.jury.generator else {
            return Ok(());
        };
        let output = |index, start| generator.generate(generator_seed(seed, index), start);
        let first = output(0, Start::Cold)?;
        if !identical(&first, &output(0, Start::Warm)?)? {
            if identical(&first, &output(0, Start::Cold)?)?
                && identical(&first, &output(0, Start::Cold)?)?
            {
                generator.stay_cold();
            } else {
                self.judge.events.notice(format!("{generator} ignores its seed: one seed gave two inputs, so --seed cannot repeat this run"));
            }
            return Ok(());
        }
        for index in 1..20 {
            if !identical(&first, &output(index, Start::Warm)?)? {
                return Ok(());
            }
        }
        self.judge.events.notice(format!("{generator} ignores its seed: 20 seeds gave the same input. The seed is its first argument"));
        Ok(())
    }
}

/// Fits a signed 32-bit integer, as `atoi` needs. The run with seed 0 counts 1, 2, 3.
pub fn generator_seed(seed: u64, index: u64) -> u64 {
    const PRIME: u64 = (1 << 31) - 1;
    (seed % PRIME * 10_000_019 + index % PRIME) % PRIME + 1
}
