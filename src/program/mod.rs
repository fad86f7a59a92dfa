//! Turning a source file, an executable or a command into something that can be run.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use bytesize::ByteSize;

use crate::base::{Blob, Events, Result};
use crate::process::{Limits, Run};

/// A program as the user named it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    /// A source file or an executable.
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
    /// The user's own reference, model, generator, validator or checker: limited, but not confined.
    Jury,
}

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub sanitize: bool,
    pub unconfined: bool,
    /// Never start warm, and build nothing that only warm starts need.
    pub cold: bool,
    /// Also supply a solution's input under this name in its working folder.
    pub input_file: Option<String>,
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

/// The languages, the build cache and the options that all programs of one command share.
pub struct Toolbox {}

pub enum Built {
    Ready(Program),
    /// The compiler refused the source, saying this.
    Refused(String),
}

impl Toolbox {
    pub fn new(_options: Options, _events: Events) -> Result<Self> {
        todo!()
    }

    /// Whether `path` has the extension of a known language.
    pub fn is_source(&self, _path: &Path) -> bool {
        todo!()
    }

    /// Builds `source`, or takes it from the cache. With `method`, a class without `main` gets an adapter.
    pub fn build(
        &self,
        _source: &Source,
        _role: Role,
        _method: Option<&Signature>,
    ) -> Result<Built> {
        todo!()
    }
}

/// Ready to run, from any number of threads at once.
pub struct Program {}

impl Program {
    pub fn run(&self, _call: Call<'_>) -> Result<Run> {
        todo!()
    }

    /// Whether a warm call may really start warm.
    pub fn is_warm(&self) -> bool {
        todo!()
    }

    /// Makes every later run cold.
    pub fn stay_cold(&self) {
        todo!()
    }

    /// Whether it runs through an adapter, which reads the method's arguments in place of the input.
    pub fn is_adapted(&self) -> bool {
        todo!()
    }

    /// A built-in problem's limits with the judge's extra time and memory for this language.
    pub fn with_allowance(&self, _time: Duration, _memory: ByteSize) -> (Duration, ByteSize) {
        todo!()
    }

    /// Why a run that crashed or exited with an error did so, in words.
    pub fn crash_cause(&self, _run: &Run) -> String {
        todo!()
    }

    /// Whether a run that crashed did so because its runtime refused it more memory.
    pub fn ran_out_of_memory(&self, _run: &Run) -> bool {
        todo!()
    }

    /// What in the source may explain any failure, such as a line that opens `input.txt`.
    pub fn hint(&self) -> Option<&str> {
        todo!()
    }
}

/// A TopCoder method: `int MazeMaker.longestPath(String[] maze, int start.row, int[] move_row)`.
///
/// Each parameter is named for the field of the input description that supplies it. An adapter
/// reads one value a line; an array is its length and then its items; strings are unquoted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Signature {
    pub class: String,
    pub method: String,
    pub returns: Type,
    pub parameters: Vec<Parameter>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Parameter {
    pub field: String,
    pub kind: Type,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    One(Scalar),
    Array(Scalar),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    Int,
    Long,
    Double,
    String,
}

impl FromStr for Signature {
    type Err = String;

    fn from_str(_text: &str) -> Result<Self, String> {
        todo!()
    }
}
