//! Looking at a running program every few milliseconds, to stop it soon after it passes a limit.

use std::os::fd::BorrowedFd;
use std::path::Path;
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::os::Family;
use super::{Launch, Limits, Resource, Usage, scratch, streams};

pub const TICK: Duration = Duration::from_millis(10);

/// However busy the machine is, a run ends after this many times its wall-clock limit.
const MAX_STRETCH: u32 = 10;

/// All of a keeper's descendants at one moment.
#[derive(Debug, Default)]
pub struct Sample {
    pub cpu: Duration,
    /// Counts a page once for each process that shares it.
    pub resident: ByteSize,
    pub processes: u64,
    pub tasks: u64,
}

pub struct Watch<'a> {
    pub launch: &'a Launch,
    pub limits: Limits,
    pub started: Instant,
    pub outputs: [BorrowedFd<'a>; 2],
    pub scratch: &'a Path,
    /// The most that was seen so far.
    pub seen: Usage,
}

impl Watch<'_> {
    /// `cpu` turns the CPU time of the living processes into that of this run.
    pub fn look(
        &mut self,
        family: &mut Family,
        cpu: impl FnOnce(Duration) -> Duration,
    ) -> Option<Resource> {
        let sample = family.sample();
        if sample.tasks > self.launch.guard().max_tasks() {
            return Some(Resource::Processes);
        }
        self.seen.cpu = self.seen.cpu.max(cpu(sample.cpu));
        if sample.processes == 1 {
            self.seen.memory = self.seen.memory.max(sample.resident);
        } else if sample.resident > self.limits.memory {
            self.seen.memory = self.seen.memory.max(family.proportional_memory());
        }
        if self.wrote_too_much() {
            return Some(Resource::Output);
        }
        self.limits
            .exceeded_by(self.seen)
            .or_else(|| self.is_late(family).then_some(Resource::Wall))
    }

    fn wrote_too_much(&self) -> bool {
        let limit = self.limits.output.0;
        let is_over = |file| streams::length(file).is_ok_and(|len| len > limit);
        self.outputs.into_iter().any(is_over)
            || scratch::holds_more_than(self.scratch, self.launch.input_file.as_deref(), limit)
    }

    /// Time spent waiting for a free core is the machine's fault, and is not held against a program.
    fn is_late(&self, family: &Family) -> bool {
        let (elapsed, limit) = (self.started.elapsed(), self.limits.wall);
        elapsed > limit
            && (elapsed / MAX_STRETCH > limit || elapsed.saturating_sub(family.queued()) > limit)
    }
}
