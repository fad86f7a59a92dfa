//! A solution that is ready to be judged, and the running of in-process ones.

use std::panic;
use std::sync::Arc;
use std::time::Instant;

use crate::base::{Blob, Result};
use crate::problem::Function;
use crate::process::{Ending, Limits, Run, Usage};
use crate::program::Program;

#[derive(Clone)]
pub struct Solution {
    /// As the user wrote it. Not escaped.
    pub name: String,
    pub limits: Limits,
    pub(super) engine: Engine,
}

#[derive(Clone)]
pub(super) enum Engine {
    Program(Arc<Program>),
    Function(Function),
    /// What the compiler said.
    Refused(Arc<str>),
}

impl Solution {
    /// What the compiler said, if it refused the source. Not escaped.
    pub fn refusal(&self) -> Option<&str> {
        match &self.engine {
            Engine::Refused(message) => Some(message),
            Engine::Program(_) | Engine::Function(_) => None,
        }
    }

    /// What in its source may explain any failure.
    pub fn hint(&self) -> Option<&str> {
        self.program()?.hint()
    }

    pub fn is_warm(&self) -> bool {
        self.program().is_some_and(Program::is_warm)
    }

    pub(super) fn program(&self) -> Option<&Program> {
        match &self.engine {
            Engine::Program(program) => Some(program),
            Engine::Function(_) | Engine::Refused(_) => None,
        }
    }
}

/// Calls an in-process solver as if it were a program: an error or a panic is exit code 1.
pub(super) fn call(function: Function, input: &Blob) -> Result<Run> {
    let (input, started) = (input.bytes()?, Instant::now());
    let result =
        panic::catch_unwind(|| function(&input)).unwrap_or_else(|_| Err("panicked".into()));
    let usage = Usage {
        cpu: started.elapsed(),
        wall: started.elapsed(),
        ..Usage::default()
    };
    let (code, stdout, stderr) = match result {
        Ok(output) => (0, output, Vec::new()),
        Err(cause) => (1, Vec::new(), cause.into_bytes()),
    };
    Ok(Run {
        ending: Ending::Exited(code),
        usage,
        stdout: stdout.into(),
        stderr,
    })
}
