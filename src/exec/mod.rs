//! Turning a source file, an executable or a command into something that can be run.

mod build;
pub mod choices;
mod crash;
mod executor;
#[cfg(test)]
pub mod fake;
pub mod interaction;
pub mod os;
mod run;
mod runner;
mod setup;
pub mod timing;
mod warm;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::Blob;

pub use build::Unit;
pub use build::{
    Builder, Parameter, Scalar, Signature, Syntax, Trace, Tracer, Type, included_header,
    local_files,
};
pub use crash::{Crash, CrashKind, is_slip, lost_a_thread};
pub use executor::{Executor, Function};
pub use os::{serve_if_helper, shared_folder, stack_ceiling};
pub use run::{Ending, Limits, MAX_STACK, Resource, Run, Usage};
pub use setup::{CompileFlags, Dialect, ProgramSetup, Setup};

/// A program as the user named it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// A source file, an executable, or a folder that is one program.
    File(PathBuf),
    /// The words of `--command`.
    Command(Vec<String>),
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::Command(words) => words.join(" ").fmt(f),
        }
    }
}

/// Whose program it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Confined, and subject to `--sanitize` and `--input-file`.
    Solution,
    /// The user's own reference or model: limited, but not confined. It runs in an empty folder, where
    /// a line left over from local testing finds no `input.txt` to read and no `output.txt` to spoil.
    Solver,
    /// The user's own generator, validator or checker: likewise, but run in the current folder.
    Helper,
}

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub sanitize: bool,
    pub unconfined: bool,
    /// Never start warm, and build nothing that only warm starts need.
    pub cold: bool,
    pub setup: Setup,
    /// Languages to prefer where several take the same extension, such as `pypy`.
    pub prefer: Vec<String>,
    /// A file that overrides or extends the table of languages.
    pub languages: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Cold,
    /// From an already loaded copy where that is possible, else cold.
    Warm,
}

#[derive(Debug, Clone, Copy)]
pub struct Call<'a> {
    pub input: &'a Blob,
    pub args: &'a [OsString],
    pub limits: Limits,
    pub start: Start,
}

#[derive(Clone)]
pub enum Built {
    Ready(Arc<dyn Executor>),
    /// The compiler refused the source, saying this.
    Refused(String),
    /// This machine lacks what it takes to build or run it, as this escaped line says.
    Unavailable(String),
}

/// Compiles one of our own regular expressions.
fn pattern(pattern: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(pattern).expect("a valid pattern")
}
