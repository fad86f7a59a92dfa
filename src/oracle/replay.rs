//! Running the user's generator with its random choices recorded, replayed or seeded by us.

use std::ffi::OsString;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::JuryProgram;
use crate::base::{Blob, Result};
use crate::exec::choices::{Draw, Kind, Recorder, Recording, Site, Tape};
use crate::exec::{Builder, Limits, Source};

/// A generator's second build, which is made when it is first needed.
#[derive(Default)]
pub(super) struct Choices {
    builder: Option<Arc<Builder>>,
    recorder: OnceLock<Result<Option<Recorder>>>,
    /// Whether every run uses the second build, because the generator ignores its seed.
    is_reseeded: AtomicBool,
}

impl Choices {
    pub fn new(builder: &Arc<Builder>) -> Self {
        Self {
            builder: Some(Arc::clone(builder)),
            ..Self::default()
        }
    }
}

impl JuryProgram {
    /// As a generator: makes its second build, unless that is done.
    pub fn build_recorder(&self) -> Result<()> {
        self.recorder().map(drop)
    }

    fn recorder(&self) -> Result<Option<&Recorder>> {
        let build = || {
            let (Some(builder), Some(invocation)) = (&self.choices.builder, &self.invocation)
            else {
                return Ok(None);
            };
            // In `python3 gen.py` the source is the script.
            let script = invocation.args[..self.first_own_arg()].last();
            match script.filter(|it| builder.is_source(it.as_ref())) {
                Some(script) => Recorder::build(builder, &Source::File(script.into())),
                None => Recorder::build(builder, &invocation.source),
            }
        };
        let built = self.choices.recorder.get_or_init(build);
        built.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    /// As a generator: the tape that gives its output for `seed`, with at most `max_draws` recorded.
    pub fn blank_tape(&self, seed: u64, max_draws: usize) -> Tape {
        Tape {
            seed: if self.is_reseeded() { seed as u32 } else { 0 },
            max_draws,
            ..Tape::default()
        }
    }

    /// As a generator: its run on `tape` with the arguments for `seed`, and the processor time that
    /// took. Nothing, if it fails or its choices cannot be intercepted.
    ///
    /// A number among its other arguments is a choice too, as the size in `gen.py {seed} 1000`.
    pub fn replay(
        &self,
        seed: u64,
        tape: &Tape,
        patience: Duration,
    ) -> Result<(Option<Recording>, Duration)> {
        let Some(recorder) = self.recorder()? else {
            return Ok((None, Duration::ZERO));
        };
        let (mut args, mut draws) = (Vec::<OsString>::new(), Vec::new());
        let pairs = self.generator_args(seed).into_iter().zip(self.own_args());
        for (index, (arg, written)) in pairs.enumerate().skip(self.first_own_arg()) {
            let (name, number) = arg.split_at(arg.rfind('=').map_or(0, |at| at + 1));
            let Some(given) = number
                .parse::<i64>()
                .ok()
                .filter(|it| *it > 1 && written == *arg)
            else {
                args.push(arg.into());
                continue;
            };
            let site = Site::new(-1 - index as i64, Kind::Constant);
            let least = tape
                .floors
                .get(&site)
                .map_or(given, |&floor| floor.min(given));
            let chosen = tape.queues.get(&site).and_then(|values| values.first());
            let value = chosen.map_or(given, |&value| value.clamp(least, given));
            args.push(if value == given {
                arg.into()
            } else {
                format!("{name}{value}").into()
            });
            draws.push(Draw {
                site,
                low: given,
                high: given,
                value,
            });
        }
        let limits = Limits {
            wall: patience + Self::PATIENCE,
            ..Self::limits(patience)
        };
        let (mut recording, usage) = recorder.run(&args, tape, limits)?;
        if let Some(recording) = &mut recording {
            recording.draws.splice(..0, draws);
        }
        Ok((recording, usage.cpu))
    }

    /// As a generator: its output when its random choices follow from `seed`, whatever it seeds itself with.
    pub(super) fn reseeded_output(&self, seed: u64) -> Result<Option<Blob>> {
        let tape = Tape {
            seed: seed as u32,
            ..Tape::default()
        };
        let (recording, _) = self.replay(seed, &tape, Self::PATIENCE)?;
        Ok(recording.map(|it| it.output))
    }

    /// Seeds every later run from outside, if that makes the output follow the seed.
    pub(super) fn try_reseeding(&self) -> Result<bool> {
        const SEEDS: u64 = 8;
        let output = |seed| -> Result<_> {
            let output = self.reseeded_output(seed)?;
            output.map(|it| Ok(it.bytes()?.into_owned())).transpose()
        };
        let first = output(1)?;
        if first.is_some() && first == output(1)? {
            for seed in 2..=SEEDS {
                if output(seed)?.is_some_and(|other| Some(other) != first) {
                    self.choices.is_reseeded.store(true, Relaxed);
                    break;
                }
            }
        }
        Ok(self.is_reseeded())
    }

    pub(super) fn is_reseeded(&self) -> bool {
        self.choices.is_reseeded.load(Relaxed)
    }
}
