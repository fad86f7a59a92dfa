//! Running a process under limits, measuring it and confining it.
//!
//! Programs are never our own children. Each run borrows a *slot*: a small keeper process, three
//! files for the standard streams and a scratch folder. The keeper forks the program, so that our
//! memory is not counted as the program's, and it outlives us just long enough to clean up.

mod keeper;
mod launch;
mod runner;
mod scratch;
mod slot;
mod spawn;
mod streams;
mod warm;
mod watch;
mod wire;

#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unix.rs")]
mod os;

use std::process::ExitCode;
use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use crate::base::Blob;

pub use launch::{Access, Job, Launch};
pub use runner::Runner;
pub use warm::{Servers, WARM_STARTS};

/// The most processes and threads that a confined program may have at once.
pub const MAX_TASKS: u64 = 128;
/// The JVM takes no more, and every thread reserves a stack of the same size.
pub const MAX_STACK: ByteSize = ByteSize::gib(1);

/// The hard limit on stacks that we inherited, if there is one.
pub fn stack_ceiling() -> Option<ByteSize> {
    rustix::process::getrlimit(rustix::process::Resource::Stack)
        .maximum
        .map(ByteSize)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident memory. The stack may grow to this size too.
    pub memory: ByteSize,
    /// For standard output and standard error, each.
    pub output: ByteSize,
}

impl Limits {
    /// A judge's two limits, with the wall-clock and output limits that go with them.
    pub fn new(cpu: Duration, memory: ByteSize) -> Self {
        Self {
            cpu,
            wall: cpu * 2 + Duration::from_millis(500),
            memory,
            output: ByteSize::mib(64),
        }
    }

    /// The limit that a finished run went over, if any.
    fn exceeded_by(&self, usage: Usage) -> Option<Resource> {
        if usage.memory > self.memory {
            Some(Resource::Memory)
        } else {
            (usage.cpu > self.cpu).then_some(Resource::Cpu)
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: ByteSize,
}

/// How a run ended. An exceeded limit outranks the signal or exit code that came with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Exceeded(Resource),
}

impl Ending {
    /// Whether the program chose to end: by exiting, or by aborting as a failed `assert` does.
    pub fn is_deliberate(self) -> bool {
        matches!(self, Self::Exited(_) | Self::Signalled(libc::SIGABRT))
    }

    fn from_wait_status(status: i32) -> Self {
        if libc::WIFSIGNALED(status) {
            Self::Signalled(libc::WTERMSIG(status))
        } else {
            Self::Exited(libc::WEXITSTATUS(status))
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resource {
    Cpu,
    Wall,
    Memory,
    Output,
    Processes,
}

#[derive(Debug, Clone)]
pub struct Run {
    pub ending: Ending,
    pub usage: Usage,
    pub stdout: Blob,
    /// The last few kilobytes of standard error.
    pub stderr: Vec<u8>,
}

/// If this process was started as one of our own helpers, does that job and gives its exit code.
pub fn serve_if_helper() -> Option<ExitCode> {
    (std::env::args_os().next()? == keeper::NAME).then(keeper::serve)
}
