//! The one interface through which anything is run: a built program, a function or a test's fake.

use std::panic;
use std::path::Path;
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::interaction::Connection;
use super::{Call, Crash, Ending, Run, Usage};
use crate::base::{Error, Result};

/// Something that turns an input into an output, from any number of threads at once.
pub trait Executor: Send + Sync {
    /// A crash or an exceeded limit is a [`Run`]. An error means that it could not be run at all.
    fn run(&self, call: Call<'_>) -> Result<Run>;

    /// One side of an interaction: a cold run that talks through pipes.
    fn run_connected(&self, _call: Call<'_>, _connection: Connection<'_>) -> Result<Run> {
        Err(Error::Input(
            "a built-in solver cannot take part in an interaction".into(),
        ))
    }

    /// A cold run with `folder` as its working folder, for a program whose files are wanted.
    fn run_in(&self, _folder: &Path, call: Call<'_>) -> Result<Run> {
        self.run(call)
    }

    /// Explains a run that ended with a signal or an exit code other than 0.
    fn crash(&self, run: &Run) -> Crash {
        Crash::of(run)
    }

    /// Whether a run is only a function call, and so far cheaper than starting a process.
    fn is_in_process(&self) -> bool {
        false
    }

    /// Whether a warm call may really start warm.
    fn is_warm(&self) -> bool {
        false
    }

    /// Whether it runs in an interpreter or a virtual machine, which is slow to start.
    fn has_runtime(&self) -> bool {
        false
    }

    /// Makes every later run cold, because a warm one differed, and says so. `title` is escaped.
    fn stay_cold(&self, _title: &str) {}

    /// Whether it runs through an adapter, which reads a method's arguments in place of the input.
    fn is_adapted(&self) -> bool {
        false
    }

    /// These limits with the extra time and memory that a judge gives its language.
    fn with_allowance(&self, time: Duration, memory: ByteSize) -> (Duration, ByteSize) {
        (time, memory)
    }

    /// What in its source may explain any failure, such as a line that opens `input.txt`.
    fn hint(&self) -> Option<&str> {
        None
    }
}

/// A solver inside this process: judge-format bytes in, bytes out.
pub type Function = fn(&[u8]) -> Result<Vec<u8>, String>;

/// An error or a panic is exit code 1. No limit applies.
impl Executor for Function {
    fn run(&self, call: Call<'_>) -> Result<Run> {
        let (input, started) = (call.input.bytes()?, Instant::now());
        let result =
            panic::catch_unwind(|| self(&input)).unwrap_or_else(|_| Err("panicked".into()));
        let (code, stdout, stderr) = match result {
            Ok(output) => (0, output, Vec::new()),
            Err(cause) => (1, Vec::new(), cause.into_bytes()),
        };
        let time = started.elapsed();
        Ok(Run {
            ending: Ending::Exited(code),
            usage: Usage {
                cpu: time,
                wall: time,
                ..Usage::default()
            },
            stdout: stdout.into(),
            stderr,
        })
    }

    fn is_in_process(&self) -> bool {
        true
    }
}
