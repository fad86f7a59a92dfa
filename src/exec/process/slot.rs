//! Our end of a keeper: one process, its streams and its scratch folder.

use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rand::TryRng;
use rand::rngs::SysRng;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process;

use super::launch::Guard;
use super::scratch::Scratch;
use super::streams::Streams;
use super::wire::{self, Order, Report, Setup};
use super::{Ending, Job, Launch, Limits, Resource, Run, Usage, keeper, os};

pub struct Slot {
    keeper: Child,
    control: UnixStream,
    pub guard: Guard,
    pub pass: u64,
    pub streams: Streams,
    pub scratch: Scratch,
    /// What the keeper was last told to start.
    launch: Option<Launch>,
    /// The keeper is alive. It takes the scratch folder with it.
    is_open: bool,
}

impl Slot {
    /// With `line`, what the keeper starts is a warm server, which talks to us over that socket.
    pub fn open(guard: Guard, line: Option<BorrowedFd<'_>>) -> io::Result<Self> {
        allow_many_files();
        let (control, theirs) = UnixStream::pair()?;
        let pass = SysRng.try_next_u64().map_err(io::Error::other)?;
        let (streams, scratch) = (Streams::new()?, Scratch::new()?);
        let keeper = Command::new(os::own_program()?)
            .arg0(keeper::NAME)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let slot = Self {
            keeper,
            control,
            guard,
            pass,
            streams,
            scratch,
            launch: None,
            is_open: true,
        };
        let scratch = slot.scratch.path().into();
        wire::send(
            &slot.control,
            &Setup {
                scratch,
                guard,
                pass,
            },
        )?;
        let files: Vec<_> = slot.streams.files().into_iter().chain(line).collect();
        wire::send_files(&slot.control, &files)?;
        Ok(slot)
    }

    pub fn keeper(&self) -> u32 {
        self.keeper.id()
    }

    pub fn has_started(&self, launch: &Launch) -> bool {
        self.launch.as_ref() == Some(launch)
    }

    pub fn supply(&mut self, launch: &Launch, job: Job<'_>) -> io::Result<()> {
        if let Some(name) = &launch.input_file {
            self.scratch.put(name, job.input)?;
        }
        self.streams.supply(job.input)
    }

    pub fn start(&mut self, launch: &Launch, job: Job<'_>) -> io::Result<()> {
        let changed = (!self.has_started(launch)).then(|| launch.clone());
        if changed.is_some() {
            self.launch.clone_from(&changed);
        }
        let order = Order {
            launch: changed,
            args: job.args.to_vec(),
            limits: job.limits,
        };
        wire::send(&self.control, &order)
    }

    /// The keeper's report, if it comes within `patience`.
    pub fn report(&self, patience: Duration) -> io::Result<Option<Report>> {
        is_readable(&self.control, patience)?
            .then(|| wire::receive(&self.control))
            .transpose()
    }

    /// Gathers what an ended run printed, and readies the slot for the next.
    pub fn finish(&mut self, ending: Ending, usage: Usage, limits: Limits) -> io::Result<Run> {
        let printed = self.streams.collect(limits.output)?;
        if self.is_open {
            self.scratch.clear()?;
        }
        let exceeded = match ending {
            _ if printed.is_too_much => Some(Resource::Output),
            Ending::Exceeded(resource) => Some(resource),
            Ending::Signalled(libc::SIGXFSZ) => Some(Resource::Output),
            _ => limits.exceeded_by(usage),
        };
        Ok(Run {
            ending: exceeded.map_or(ending, Ending::Exceeded),
            usage,
            stdout: printed.stdout,
            stderr: printed.stderr,
        })
    }

    /// Returns once the keeper has ended all that it started, and itself.
    pub fn close(&mut self) {
        self.is_open = false;
        let _ = self.control.shutdown(Shutdown::Both);
        let _ = self.keeper.wait();
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        self.close();
    }
}

/// A slot holds six descriptors, and the usual soft limit is 1024 or less.
fn allow_many_files() {
    const ENOUGH: u64 = 10_000;
    let mut limit = process::getrlimit(process::Resource::Nofile);
    if limit.current.is_some_and(|current| current < ENOUGH) {
        limit.current = Some(limit.maximum.unwrap_or(ENOUGH).min(ENOUGH));
        let _ = process::setrlimit(process::Resource::Nofile, limit);
    }
}

fn is_readable(socket: impl AsFd, patience: Duration) -> io::Result<bool> {
    let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
    match poll(&mut [PollFd::new(&socket, PollFlags::IN)], Some(&timeout)) {
        Err(rustix::io::Errno::INTR) => Ok(false),
        ready => Ok(ready? > 0),
    }
}
