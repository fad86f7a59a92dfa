//! An executor for tests, which starts no process and takes no time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::{Call, Ending, Executor, Resource, Run, Start, Usage};
use crate::base::Result;

/// What a fake program is called with.
pub struct FakeCall {
    pub input: String,
    pub args: Vec<String>,
    /// Whether it really started warm.
    pub is_warm: bool,
}

pub struct Fake {
    behaviour: Box<dyn Fn(&FakeCall) -> Run + Send + Sync>,
    is_warm: AtomicBool,
}

impl FakeCall {
    /// The integers of the input.
    pub fn numbers(&self) -> Vec<i64> {
        let words = self.input.split_whitespace();
        words.filter_map(|word| word.parse().ok()).collect()
    }
}

impl Fake {
    /// A program that can start warm.
    pub fn new(behaviour: impl Fn(&FakeCall) -> Run + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self {
            behaviour: Box::new(behaviour),
            is_warm: AtomicBool::new(true),
        })
    }
}

impl Executor for Fake {
    /// A run that takes more than the limit ends there, as a real one does.
    fn run(&self, call: Call<'_>) -> Result<Run> {
        let mut run = (self.behaviour)(&FakeCall {
            input: String::from_utf8_lossy(&call.input.bytes()?).into(),
            args: (call.args.iter().map(|it| it.display().to_string())).collect(),
            is_warm: call.start == Start::Warm && self.is_warm(),
        });
        if run.usage.cpu > call.limits.cpu {
            (run.ending, run.usage.cpu) = (Ending::Exceeded(Resource::Cpu), call.limits.cpu);
        }
        Ok(run)
    }

    fn is_warm(&self) -> bool {
        self.is_warm.load(Relaxed)
    }

    fn stay_cold(&self, _title: &str) {
        self.is_warm.store(false, Relaxed);
    }
}

/// A run that prints `line` and ends well.
pub fn prints(line: impl ToString) -> Run {
    Run {
        stdout: (line.to_string() + "\n").into_bytes().into(),
        ..ends(Ending::Exited(0), "")
    }
}

pub fn ends(ending: Ending, stderr: &str) -> Run {
    Run {
        ending,
        usage: Usage::default(),
        stdout: "".into(),
        stderr: stderr.into(),
    }
}

/// `run`, after this much processor time.
pub fn after(milliseconds: u64, mut run: Run) -> Run {
    run.usage.cpu = Duration::from_millis(milliseconds);
    run
}
