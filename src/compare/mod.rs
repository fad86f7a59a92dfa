//! Deciding whether an output matches an answer, and showing where it does not.

use std::ffi::OsString;
use std::path::Path;

use serde::Deserialize;

use crate::base::{Blob, Result};
use crate::process::Run;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The same tokens on the same lines
    #[default]
    Lines,
    /// The same tokens, wherever the lines break
    Tokens,
    /// The same bytes
    Exact,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rule {
    pub mode: Mode,
    pub ignore_case: bool,
    /// The absolute or relative error allowed in numbers.
    pub tolerance: Option<f64>,
}

/// Where two outputs part. Its size is bounded, whatever theirs.
#[derive(Debug, Clone)]
pub struct Difference {
    /// One escaped line, such as `line 1: expected 4, got 5`.
    pub summary: String,
}

impl Rule {
    pub fn compare(&self, _expected: &Blob, _actual: &Blob) -> Result<Option<Difference>> {
        todo!()
    }
}

/// How a checker takes its files and gives its ruling.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    /// Called with IN OUT ANS; exits with 0 to accept, 1 or 2 to reject
    #[default]
    Testlib,
    /// Called with IN ANS FEEDBACK_DIR and the output on standard input; exits with 42 or 43
    Kattis,
    /// Called with IN ANS OUT; prints a score from 0 to 1
    Cms,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ruling {
    Accepted,
    /// With the checker's message.
    Rejected(String),
    /// The checker itself failed, in this way.
    Broken(String),
}

impl Protocol {
    /// Lays the files out in the empty folder `scratch`, and gives the checker's arguments and standard input.
    pub fn prepare(
        self,
        _scratch: &Path,
        _input: &Blob,
        _expected: &Blob,
        _actual: &Blob,
    ) -> Result<(Vec<OsString>, Blob)> {
        todo!()
    }

    pub fn ruling(self, _scratch: &Path, _run: &Run) -> Ruling {
        todo!()
    }
}
