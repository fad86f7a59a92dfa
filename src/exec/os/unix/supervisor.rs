//! Our handle on a supervisor process. `supervise.rs` is what that process does.

use std::fs::File;
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rand::TryRng;
use rand::rngs::SysRng;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process;

use super::spawn::{PIPE_NUMBERS, SERVER_SOCKET};
use super::wire::{self, Report, Request, Setup};
use super::{kernel, supervise};
use crate::exec::os::launch::{Confinement, Job, Launch};
use crate::exec::run::{Ending, Usage};

/// Dropping it kills the whole process tree of its program, and waits for that.
pub struct Supervisor {
    process: Child,
    control: UnixStream,
    /// Lets a warm server fork without waiting at the fork gate.
    pub(super) token: u64,
    /// If set, the next program is a warm server, and gets this end of our socket to it.
    pub(super) server_socket: Option<UnixStream>,
}

impl Supervisor {
    /// `streams` are the standard input, output and error of every program that it will start.
    pub fn open(confinement: Confinement, streams: [&File; 3], scratch: &Path) -> io::Result<Self> {
        allow_many_files();
        let (control, theirs) = UnixStream::pair()?;
        let token = SysRng.try_next_u64().map_err(io::Error::other)?;
        let process = Command::new(kernel::own_program()?)
            .arg0(supervise::NAME)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let supervisor = Self {
            process,
            control,
            token,
            server_socket: None,
        };
        let setup = Setup {
            scratch: scratch.into(),
            confinement,
            token,
        };
        wire::send(&supervisor.control, &setup)?;
        wire::send_files(&supervisor.control, &streams.map(AsFd::as_fd))?;
        Ok(supervisor)
    }

    pub(super) fn id(&self) -> u32 {
        self.process.id()
    }

    /// Starts a program, whose input is already in place. `is_repeat` says that `launch` is the last one.
    pub fn start(&mut self, launch: &Launch, is_repeat: bool, job: Job<'_>) -> io::Result<()> {
        let server_socket = self.server_socket.take();
        let [input, output] = match job.pipes.by_path {
            true => PIPE_NUMBERS,
            false => [0, 1],
        };
        let passed = [
            (input, job.pipes.input.map(AsFd::as_fd)),
            (output, job.pipes.output.map(AsFd::as_fd)),
            (SERVER_SOCKET, server_socket.as_ref().map(AsFd::as_fd)),
        ];
        let (numbers, files): (Vec<_>, Vec<BorrowedFd<'_>>) = passed
            .into_iter()
            .filter_map(|(number, file)| Some((number, file?)))
            .unzip();
        let request = Request {
            launch: (!is_repeat).then(|| launch.clone()),
            args: job.args.to_vec(),
            limits: job.limits,
            numbers,
        };
        wire::send(&self.control, &request)?;
        if !files.is_empty() {
            wire::send_files(&self.control, &files)?;
        }
        Ok(())
    }

    /// How the program ended, if it does within `patience`. None of its processes is left by then.
    pub fn wait(&mut self, patience: Duration) -> io::Result<Option<(Ending, Usage)>> {
        let timeout = Timespec::try_from(patience).map_err(io::Error::other)?;
        let mut ready = [PollFd::new(&self.control, PollFlags::IN)];
        if let Ok(0) | Err(rustix::io::Errno::INTR) = poll(&mut ready, Some(&timeout)) {
            return Ok(None);
        }
        match wire::receive(&self.control) {
            Ok(Report::Ended(ending, usage)) => Ok(Some((ending, usage))),
            Ok(Report::Failed(cause)) => Err(io::Error::other(cause)),
            Err(cause) => Err(io::Error::other(format!(
                "its supervisor was killed: {cause}"
            ))),
        }
    }

    /// Whether the program has closed `pipe` and goes on running.
    pub fn has_closed(&self, pipe: &io::PipeWriter) -> bool {
        kernel::has_closed(self.id(), pipe)
    }

    /// Returns once the supervisor has killed all that it started, and has exited.
    pub fn close(&mut self) {
        let _ = self.control.shutdown(Shutdown::Both);
        let _ = self.process.wait();
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.close();
    }
}

/// Each slot holds several descriptors, and the usual soft limit is 1024 or less.
fn allow_many_files() {
    const ENOUGH: u64 = 10_000;
    let mut limit = process::getrlimit(process::Resource::Nofile);
    if limit.current.is_some_and(|current| current < ENOUGH) {
        limit.current = Some(limit.maximum.unwrap_or(ENOUGH).min(ENOUGH));
        let _ = process::setrlimit(process::Resource::Nofile, limit);
    }
}
