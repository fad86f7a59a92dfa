//! One of the jury's programs. Its failure is never the contestant's.

use std::ffi::OsString;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytesize::ByteSize;

use super::is_sampled;
use crate::base::text::{escape_block, escape_line};
use crate::base::{Blob, Error, Result, interrupt};
use crate::compare::identical;
use crate::exec::{Builder, Built, Call, CrashKind, Executor, Function, Role, Start, timing};
use crate::exec::{Ending, Limits, Resource, Run};
use crate::problem::Invocation;

pub struct JuryProgram {
    /// Such as `the reference brute.py`. Escaped.
    title: String,
    engine: Engine,
    /// How many answers were asked for warm, and how many of those a cold run has repeated.
    warm_answers: AtomicU64,
    agreements: AtomicU64,
}

enum Engine {
    Function(Function),
    Program {
        invocation: Invocation,
        role: Role,
        builder: Arc<Builder>,
        built: OnceLock<Result<Arc<dyn Executor>>>,
    },
}

/// What became of asking for an output.
#[derive(Debug, Clone)]
pub enum Reply {
    /// With the processor time that it took.
    Given(Blob, Duration),
    /// It ran out of time or memory, as a naive program does on a large input.
    Overwhelmed(Error),
    Crashed(Error),
}

impl JuryProgram {
    /// How long one of the jury's programs may take when there is no way on without it.
    pub const PATIENCE: Duration = Duration::from_secs(10);

    pub(super) fn function(title: &str, function: Function) -> Self {
        Self::new(title.into(), Engine::Function(function))
    }

    fn new(title: String, engine: Engine) -> Self {
        Self {
            title,
            engine,
            warm_answers: AtomicU64::new(0),
            agreements: AtomicU64::new(0),
        }
    }

    pub(super) fn program(
        office: &str,
        role: Role,
        invocation: &Invocation,
        builder: &Arc<Builder>,
    ) -> Self {
        let engine = Engine::Program {
            invocation: invocation.clone(),
            role,
            builder: Arc::clone(builder),
            built: OnceLock::new(),
        };
        Self::new(
            format!("the {office} {}", escape_line(invocation.to_string())),
            engine,
        )
    }

    pub fn is_in_process(&self) -> bool {
        matches!(self.engine, Engine::Function(_))
    }

    /// Builds it, unless that is done. Nothing for an in-process one.
    pub(super) fn built(&self) -> Result<Option<&dyn Executor>> {
        let Engine::Program {
            invocation,
            role,
            builder,
            built,
        } = &self.engine
        else {
            return Ok(None);
        };
        let build = || match builder.build(&invocation.source, *role, None)? {
            Built::Ready(program) => Ok(program),
            Built::Unavailable(cause) => Err(Error::Judge(format!("cannot build {self}: {cause}"))),
            Built::Refused(message) => Err(Error::Judge(format!(
                "{self} does not compile:\n{}",
                escape_block(message.trim_end())
            ))),
        };
        built
            .get_or_init(build)
            .as_ref()
            .map(|program| Some(&**program))
            .map_err(Error::clone)
    }

    /// Runs it with its own arguments and then `extra`.
    pub(super) fn run(
        &self,
        input: &Blob,
        extra: &[OsString],
        patience: Duration,
        start: Start,
    ) -> Result<Run> {
        self.run_with(
            input,
            &[self.own_args(), extra.to_vec()].concat(),
            patience,
            start,
        )
    }

    fn own_args(&self) -> Vec<OsString> {
        match &self.engine {
            Engine::Program { invocation, .. } => {
                invocation.args.iter().map(OsString::from).collect()
            }
            Engine::Function(_) => Vec::new(),
        }
    }

    fn run_with(
        &self,
        input: &Blob,
        args: &[OsString],
        patience: Duration,
        start: Start,
    ) -> Result<Run> {
        let program = match &self.engine {
            Engine::Function(function) => function,
            _ => self.built()?.expect("a program was built"),
        };
        let limits = Limits {
            output: ByteSize::b(Blob::MAX_FILE),
            wall: patience + patience / 2,
            ..Limits::new(patience, ByteSize::gib(2))
        };
        let call = Call {
            input,
            args,
            limits,
            start,
        };
        let run = if patience >= Self::PATIENCE {
            timing::patient(program, call)?
        } else {
            timing::shared(program, call)?
        };
        interrupt::check()?;
        Ok(run)
    }

    /// Its output for `input`. The first warm answers, and a sample of the rest, are repeated cold.
    pub fn answer(&self, input: &Blob, patience: Duration, start: Start) -> Result<Reply> {
        const FIRST: u64 = 3;
        let is_warm = start == Start::Warm && self.built()?.is_some_and(Executor::is_warm);
        let reply = self.reply(input, &self.own_args(), patience, start)?;
        let (true, Reply::Given(warm, _)) = (is_warm, &reply) else {
            return Ok(reply);
        };
        let nth = self.warm_answers.fetch_add(1, Ordering::Relaxed);
        if self.agreements.load(Ordering::Relaxed) >= FIRST && !is_sampled(nth) {
            return Ok(reply);
        }
        let cold = self.reply(input, &self.own_args(), patience, Start::Cold)?;
        match &cold {
            Reply::Overwhelmed(_) => return Ok(reply),
            Reply::Given(cold, _) if identical(cold, warm)? => {
                self.agreements.fetch_add(1, Ordering::Relaxed);
            }
            Reply::Given(..) | Reply::Crashed(_) => self.stay_cold(),
        }
        Ok(cold)
    }

    /// As a generator: its output for `seed`, which replaces `{seed}` or else is the first argument.
    pub fn generate(&self, seed: u64, start: Start) -> Result<Blob> {
        const PLACE: &str = "{seed}";
        let own = self.own_args();
        let has_place = own.iter().any(|arg| arg.to_string_lossy().contains(PLACE));
        let mut args: Vec<OsString> = own
            .iter()
            .map(|arg| {
                arg.to_string_lossy()
                    .replace(PLACE, &seed.to_string())
                    .into()
            })
            .collect();
        if !has_place {
            // An interpreter's script comes before the script's own arguments.
            let is_command = matches!(&self.engine, Engine::Program { invocation, .. } if matches!(invocation.source, crate::exec::Source::Command(_)));
            let script = args
                .iter()
                .position(|arg| std::path::Path::new(arg).is_file());
            args.insert(
                if is_command {
                    script.map_or(args.len(), |script| script + 1)
                } else {
                    0
                },
                seed.to_string().into(),
            );
        }
        self.reply(&"".into(), &args, Self::PATIENCE, start)?
            .required()
            .map_err(|error| Error::Judge(format!("with the seed {seed}, {error}")))
    }

    fn reply(
        &self,
        input: &Blob,
        args: &[OsString],
        patience: Duration,
        start: Start,
    ) -> Result<Reply> {
        let run = self.run_with(input, args, patience, start)?;
        let program = self.built()?;
        Ok(match run.ending {
            Ending::Exited(0) => Reply::Given(run.stdout, run.usage.cpu),
            Ending::Exceeded(Resource::Cpu | Resource::Wall | Resource::Memory) => {
                Reply::Overwhelmed(self.failure(&run, patience)?)
            }
            // Only a cold run's failure counts.
            _ if start == Start::Warm && program.is_some_and(Executor::is_warm) => {
                let cold = self.reply(input, args, patience, Start::Cold)?;
                if matches!(cold, Reply::Given(..)) {
                    self.stay_cold();
                }
                cold
            }
            _ if program
                .is_some_and(|program| program.crash(&run).kind == CrashKind::OutOfMemory) =>
            {
                Reply::Overwhelmed(self.failure(&run, patience)?)
            }
            _ => Reply::Crashed(self.failure(&run, patience)?),
        })
    }

    pub fn stay_cold(&self) {
        if let Ok(Some(program)) = self.built() {
            program.stay_cold(&self.title);
        }
    }

    /// Names it and says how `run` failed, with the end of its standard error.
    pub(super) fn failure(&self, run: &Run, patience: Duration) -> Result<Error> {
        let cause = match (run.ending, self.built()?) {
            (Ending::Exceeded(Resource::Cpu | Resource::Wall), _) => {
                format!("did not finish in {patience:?}")
            }
            (Ending::Exceeded(Resource::Memory), _) => "used more than 2 GiB of memory".into(),
            (Ending::Exceeded(Resource::Output), _) => "printed more than 1 GiB".into(),
            (Ending::Exceeded(Resource::Processes), _) => "started too many processes".into(),
            (_, Some(program)) => format!("failed: {}", program.crash(run).cause),
            (_, None) => "failed".into(),
        };
        let said = escape_block(run.stderr.trim_ascii_end());
        let last: Vec<_> = said.lines().rev().take(6).collect();
        Ok(Error::Judge(
            last.iter()
                .rev()
                .fold(format!("{self} {cause}"), |text, line| {
                    format!("{text}\n  {line}")
                }),
        ))
    }
}

impl Reply {
    /// The output, for a caller that cannot go on without it.
    pub fn required(self) -> Result<Blob> {
        match self {
            Self::Given(output, _) => Ok(output),
            Self::Overwhelmed(error) | Self::Crashed(error) => Err(error),
        }
    }
}

impl fmt::Display for JuryProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title)
    }
}
