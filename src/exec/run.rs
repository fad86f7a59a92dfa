//! The limits of a run, and how it ended.

use std::time::Duration;

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};

use crate::base::Blob;

/// The largest stack that a program gets. The JVM accepts no more.
pub const MAX_STACK: ByteSize = ByteSize::gib(1);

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

    /// The limit that `usage` is over, if any.
    pub(super) fn exceeded_by(&self, usage: Usage) -> Option<Resource> {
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

impl Usage {
    /// The more of each resource.
    pub fn max(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }
}

/// How a run ended. An exceeded limit outranks the signal or exit code that came with it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    Exceeded(Resource),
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
