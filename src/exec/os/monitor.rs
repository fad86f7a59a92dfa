//! Checking a running program every few milliseconds, to stop it soon after it passes a limit.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::launch::Launch;
use super::scratch;
use super::sys::ProcessTree;
use crate::exec::run::{Limits, Resource, Usage};

pub const TICK: Duration = Duration::from_millis(10);

/// However busy the machine is, a run ends after this many times its wall-clock limit.
pub const MAX_STRETCH: u32 = 10;

/// All of a program's processes at one moment.
#[derive(Debug, Default)]
pub struct Sample {
    pub cpu: Duration,
    /// Counts a page once for each process that shares it.
    pub resident: ByteSize,
    pub processes: u64,
    pub tasks: u64,
}

pub struct Monitor<'a> {
    pub launch: &'a Launch,
    pub limits: Limits,
    pub started: Instant,
    pub outputs: [&'a File; 2],
    pub scratch: &'a Path,
    /// The most that was seen so far.
    pub seen: Usage,
}

impl Monitor<'_> {
    /// The limit that it has passed, if any. `cpu` turns the CPU time of the living processes into that of this run.
    pub fn check(
        &mut self,
        tree: &mut ProcessTree,
        cpu: impl FnOnce(Duration) -> Duration,
    ) -> Option<Resource> {
        let sample = tree.sample();
        if sample.tasks > self.launch.max_tasks() {
            return Some(Resource::Processes);
        }
        self.seen.cpu = self.seen.cpu.max(cpu(sample.cpu));
        if sample.processes == 1 {
            self.seen.memory = self.seen.memory.max(sample.resident);
        } else if sample.resident > self.limits.memory {
            self.seen.memory = self.seen.memory.max(tree.proportional_memory());
        }
        if self.wrote_too_much() {
            return Some(Resource::Output);
        }
        self.limits
            .exceeded_by(self.seen)
            .or_else(|| self.is_late(tree).then_some(Resource::Wall))
    }

    fn wrote_too_much(&self) -> bool {
        let limit = self.limits.output.0;
        let is_over = |file: &File| file.metadata().is_ok_and(|found| found.len() > limit);
        self.outputs.into_iter().any(is_over)
            || scratch::holds_more_than(self.scratch, self.launch.input_file.as_deref(), limit)
    }

    /// Time spent waiting for a free core is the machine's fault, and is not held against a program.
    fn is_late(&self, tree: &ProcessTree) -> bool {
        let (elapsed, limit) = (self.started.elapsed(), self.limits.wall);
        elapsed > limit
            && (elapsed / MAX_STRETCH > limit || elapsed.saturating_sub(tree.queued()) > limit)
    }
}
