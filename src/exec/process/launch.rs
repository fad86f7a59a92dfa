//! What to start, where, and what it may touch.

use std::ffi::OsString;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Limits;
use crate::base::Blob;

/// The part of a run that stays the same from case to case.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    /// The program's absolute path, then its first arguments.
    pub words: Vec<OsString>,
    /// Added to a clean environment if confined, else to ours.
    pub env: Vec<(String, OsString)>,
    /// The working folder. Without one it is an empty scratch folder.
    #[serde(with = "super::wire::paths")]
    pub folder: Option<PathBuf>,
    /// Also supplies the input under this name in the scratch folder.
    pub input_file: Option<String>,
    /// Confines the program to these paths, the system's own and its scratch folder.
    pub access: Option<Access>,
    /// It is a shell. Shells give up when a signal interrupts a `fork` that is waiting for leave,
    /// so their processes are counted afterwards instead.
    pub is_shell: bool,
    /// Sends standard error to standard output, whose beginning is kept.
    pub joins_errors: bool,
}

/// Files, and folders with all that is below them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    #[serde(with = "super::wire::paths")]
    pub read: Vec<PathBuf>,
    /// Only the names in these may be read.
    #[serde(with = "super::wire::paths")]
    pub list: Vec<PathBuf>,
    #[serde(with = "super::wire::paths")]
    pub write: Vec<PathBuf>,
}

/// The part of a run that changes from case to case.
#[derive(Debug, Clone, Copy)]
pub struct Job<'a> {
    pub input: &'a Blob,
    pub args: &'a [OsString],
    pub limits: Limits,
}

/// What a keeper imposes on itself, and so on everything that it ever starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Guard {
    Open,
    /// Dangerous system calls are refused.
    Filtered,
    /// Besides, each new process or thread waits for the keeper's leave.
    Gated,
}

impl Launch {
    pub(super) fn guard(&self) -> Guard {
        match (&self.access, self.is_shell) {
            (None, _) => Guard::Open,
            (Some(_), true) => Guard::Filtered,
            (Some(_), false) => Guard::Gated,
        }
    }
}

impl Guard {
    /// The jury's programs and unconfined ones may use every core of a large machine.
    pub(super) fn max_tasks(self) -> u64 {
        match self {
            Self::Open => 8 * super::MAX_TASKS,
            Self::Filtered | Self::Gated => super::MAX_TASKS,
        }
    }
}
