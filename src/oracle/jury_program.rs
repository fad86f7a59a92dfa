//! One of the jury's programs. Its failure is never the contestant's.

use std::ffi::OsString;
use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bytesize::ByteSize;

use super::replay::Choices;
use crate::base::text::{escape_block, escape_line};
use crate::base::{Blob, Error, Result, interrupt};
use crate::compare::identical;
use crate::exec::{Builder, Built, Call, CrashKind, Executor, Role, Source, Start, timing};
use crate::exec::{Ending, Limits, Resource, Run};
use crate::problem::Invocation;

type Build = Box<dyn FnOnce() -> Result<Arc<dyn Executor>> + Send>;

pub struct JuryProgram {
    /// Such as `the reference brute.py`. Escaped.
    title: String,
    /// Nothing for one that came ready to run.
    pub(super) invocation: Option<Invocation>,
    executor: LazyLock<Result<Arc<dyn Executor>>, Build>,
    /// How many answers came from warm runs, and how many of those a cold run has repeated.
    warm_answers: AtomicU64,
    agreements: AtomicU64,
    pub(super) choices: Choices,
}

/// What became of asking for an output.
#[derive(Debug, Clone)]
pub enum Reply {
    /// With the processor time that it took.
    Given(Blob, Duration),
    /// It ran out of time or memory, as a naive program does on a large input.
    TooLarge(Error),
    Crashed(Error),
}

/// Which warm runs are repeated cold as a spot check: a few early ones, and then ever fewer.
pub fn is_sampled(nth: u64) -> bool {
    matches!(nth, 2 | 40) || nth % 2048 == 1024
}

impl JuryProgram {
    /// How long one of the jury's programs may take when there is no way on without it.
    pub const PATIENCE: Duration = Duration::from_secs(10);

    /// How long it may take to make a test's input or answer. That happens once, so it is generous.
    pub const LONG_PATIENCE: Duration = Duration::from_secs(60);

    /// `title` is escaped.
    pub fn ready(title: &str, executor: Arc<dyn Executor>) -> Self {
        Self::new(title.into(), None, Box::new(|| Ok(executor)))
    }

    /// A program that is built when it is first needed. `job` is a word such as `checker`.
    pub fn lazy(job: &str, role: Role, invocation: &Invocation, builder: &Arc<Builder>) -> Self {
        let title = format!("the {job} {}", escape_line(invocation.to_string()));
        let (name, source, builder) = (title.clone(), invocation.source.clone(), builder.clone());
        let build = move || match builder.build(&source, role, None)? {
            Built::Ready(program) => Ok(program),
            Built::Unavailable(cause) => Err(Error::Judge(format!("cannot build {name}: {cause}"))),
            Built::Refused(message) => Err(Error::Judge(format!(
                "{name} does not compile:\n{}",
                escape_block(message.trim_end())
            ))),
        };
        Self::new(title, Some(invocation.clone()), Box::new(build))
    }

    fn new(title: String, invocation: Option<Invocation>, build: Build) -> Self {
        Self {
            title,
            invocation,
            executor: LazyLock::new(build),
            warm_answers: AtomicU64::new(0),
            agreements: AtomicU64::new(0),
            choices: Choices::default(),
        }
    }

    /// Builds it, unless that is done.
    pub fn executor(&self) -> Result<&dyn Executor> {
        self.executor.as_deref().map_err(Error::clone)
    }

    pub fn is_in_process(&self) -> bool {
        self.invocation.is_none() && self.executor().is_ok_and(Executor::is_in_process)
    }

    /// The arguments that the user wrote after its name.
    pub fn own_args(&self) -> Vec<OsString> {
        let args = self.invocation.iter().flat_map(|it| &it.args);
        args.map(OsString::from).collect()
    }

    /// Where the program's own arguments begin. Those before belong to an interpreter, up to its script.
    pub(super) fn first_own_arg(&self) -> usize {
        match &self.invocation {
            Some(Invocation {
                source: Source::Command(_),
                args,
            }) => {
                let script = args.iter().position(|arg| Path::new(arg).is_file());
                script.map_or(args.len(), |script| script + 1)
            }
            _ => 0,
        }
    }

    pub fn limits(patience: Duration) -> Limits {
        Limits {
            output: ByteSize::b(Blob::MAX_FILE),
            wall: patience + patience / 2,
            ..Limits::new(patience, ByteSize::gib(2))
        }
    }

    pub fn run(
        &self,
        input: &Blob,
        args: &[OsString],
        patience: Duration,
        start: Start,
    ) -> Result<Run> {
        let call = Call {
            input,
            args,
            limits: Self::limits(patience),
            start,
        };
        let run = if patience >= Self::PATIENCE {
            timing::patient(self.executor()?, call)?
        } else {
            timing::shared(self.executor()?, call)?
        };
        // Ctrl-C may have reached the program too, and its death is then no failure.
        interrupt::check()?;
        Ok(run)
    }

    /// Runs a generator in `folder`, where it may leave files.
    pub fn run_in(&self, folder: &Path, args: &[String]) -> Result<Reply> {
        let call = Call {
            input: &"".into(),
            args: &args.iter().map(Into::into).collect::<Vec<_>>(),
            limits: Self::limits(Self::LONG_PATIENCE),
            start: Start::Cold,
        };
        let run = self.executor()?.run_in(folder, call)?;
        interrupt::check()?;
        let failure = || self.failure(&run, Self::LONG_PATIENCE);
        Ok(match run.ending {
            Ending::Exited(0) => Reply::Given(run.stdout, run.usage.cpu),
            Ending::Exceeded(_) => Reply::TooLarge(failure()?),
            _ => Reply::Crashed(failure()?),
        })
    }

    /// Its output for `input`. The first warm answers, and a sample of the rest, are repeated cold.
    pub fn answer(&self, input: &Blob, patience: Duration, start: Start) -> Result<Reply> {
        const ALWAYS_REPEATED: u64 = 3;
        let is_warm = start == Start::Warm && self.executor()?.is_warm();
        let reply = self.reply(input, &self.own_args(), patience, start)?;
        let (true, Reply::Given(warm, _)) = (is_warm, &reply) else {
            return Ok(reply);
        };
        let nth = self.warm_answers.fetch_add(1, Relaxed);
        if self.agreements.load(Relaxed) >= ALWAYS_REPEATED && !is_sampled(nth) {
            return Ok(reply);
        }
        let cold = self.reply(input, &self.own_args(), patience, Start::Cold)?;
        match &cold {
            Reply::TooLarge(_) => return Ok(reply),
            Reply::Given(cold, _) if identical(cold, warm)? => {
                self.agreements.fetch_add(1, Relaxed);
            }
            Reply::Given(..) | Reply::Crashed(_) => self.stay_cold()?,
        }
        Ok(cold)
    }

    pub(super) fn reply(
        &self,
        input: &Blob,
        args: &[OsString],
        patience: Duration,
        start: Start,
    ) -> Result<Reply> {
        let (run, program) = (self.run(input, args, patience, start)?, self.executor()?);
        Ok(match run.ending {
            Ending::Exited(0) => Reply::Given(run.stdout, run.usage.cpu),
            Ending::Exceeded(Resource::Cpu | Resource::Wall | Resource::Memory) => {
                Reply::TooLarge(self.failure(&run, patience)?)
            }
            // A crash may be the warm start's fault, so only a cold run's counts.
            _ if start == Start::Warm && program.is_warm() => {
                let cold = self.reply(input, args, patience, Start::Cold)?;
                if matches!(cold, Reply::Given(..)) {
                    self.stay_cold()?;
                }
                cold
            }
            _ if program.crash(&run).kind == CrashKind::OutOfMemory => {
                Reply::TooLarge(self.failure(&run, patience)?)
            }
            _ => Reply::Crashed(self.failure(&run, patience)?),
        })
    }

    pub(super) fn stay_cold(&self) -> Result<()> {
        self.executor().map(|it| it.stay_cold(&self.title))
    }

    /// An error that names it and says how `run` failed, with the end of its standard error.
    pub fn failure(&self, run: &Run, patience: Duration) -> Result<Error> {
        const LINES: usize = 6;
        let cause = match run.ending {
            Ending::Exceeded(Resource::Cpu | Resource::Wall) => {
                format!("did not finish in {patience:?}")
            }
            Ending::Exceeded(Resource::Memory) => "used more than 2 GiB of memory".into(),
            Ending::Exceeded(Resource::Output) => "printed more than 1 GiB".into(),
            Ending::Exceeded(Resource::Processes) => "started too many processes".into(),
            _ => format!("failed: {}", self.executor()?.crash(run).cause),
        };
        let said = escape_block(run.stderr.trim_ascii_end());
        let last = said
            .lines()
            .skip(said.lines().count().saturating_sub(LINES));
        let said: String = last.map(|line| format!("\n  {line}")).collect();
        Ok(Error::Judge(format!("{self} {cause}{said}")))
    }
}

impl Reply {
    /// The output, for a caller that cannot go on without it.
    pub fn required(self) -> Result<Blob> {
        match self {
            Self::Given(output, _) => Ok(output),
            Self::TooLarge(error) | Self::Crashed(error) => Err(error),
        }
    }
}

impl fmt::Display for JuryProgram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title)
    }
}

/// Adds to `error` the input on which the jury failed, or its start.
pub fn with_input(error: &Error, input: &Blob) -> Error {
    const SHOWN: usize = 600;
    let head = input.head(SHOWN).map(escape_block).unwrap_or_default();
    let which = if input.len() > SHOWN as u64 {
        format!("an input of {} bytes that starts", input.len())
    } else {
        "this input".into()
    };
    Error::Judge(format!("{error}\non {which}:\n{}", head.trim_end()))
}
