//! What to start, where, and what it may touch.

use std::ffi::OsString;
use std::io::{PipeReader, PipeWriter};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::Blob;
use crate::exec::run::Limits;

/// The most processes and threads that a confined program may have at once.
const MAX_TASKS: u64 = 128;

/// The part of a run that stays the same from case to case.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Launch {
    /// The program's absolute path, then its first arguments.
    pub words: Vec<OsString>,
    /// Added to a clean environment if confined, else to ours.
    pub env: Vec<(String, OsString)>,
    /// The working folder. Without one it is an empty scratch folder.
    #[serde(with = "paths")]
    pub folder: Option<PathBuf>,
    /// Also supplies the input under this name in the scratch folder.
    pub input_file: Option<String>,
    /// If the program writes a file of this name in the scratch folder, that is its output.
    pub output_file: Option<String>,
    /// Confines the program to these paths, the system's own and its scratch folder.
    pub access: Option<Access>,
    /// Its processes and threads are counted after they start, and not held at the fork gate. A shell
    /// needs this, since it gives up when a signal interrupts a `fork` that is being held.
    pub is_ungated: bool,
    /// Its standard output is a pipe, where other programs get a file that is open for appending.
    pub needs_output_pipe: bool,
    /// Sends standard error to standard output.
    pub joins_errors: bool,
}

/// Files, and folders with all that is below them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Access {
    #[serde(with = "paths")]
    pub read: Vec<PathBuf>,
    /// Folders that may be listed, though their files may not be read.
    #[serde(with = "paths")]
    pub list: Vec<PathBuf>,
    #[serde(with = "paths")]
    pub write: Vec<PathBuf>,
}

/// The part of a run that changes from case to case.
#[derive(Debug, Clone, Copy)]
pub struct Job<'a> {
    pub input: &'a Blob,
    pub args: &'a [OsString],
    pub limits: Limits,
    pub pipes: Pipes<'a>,
}

impl<'a> Job<'a> {
    pub fn new(input: &'a Blob, limits: Limits) -> Self {
        Self {
            input,
            args: &[],
            limits,
            pipes: Pipes::default(),
        }
    }
}

/// Pipes that take the place of the files behind standard input and output.
#[derive(Debug, Clone, Copy, Default)]
pub struct Pipes<'a> {
    pub input: Option<&'a PipeReader>,
    pub output: Option<&'a PipeWriter>,
    /// The standard streams stay files, and the program opens the pipes as `PIPE_PATHS`.
    pub by_path: bool,
    /// If the program closes `output` and goes on, its reader gets end-of-file without waiting for its end.
    pub may_close_output: bool,
}

/// What a supervisor imposes on everything that it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Confinement {
    None,
    /// Dangerous system calls are refused.
    Filtered,
    /// As `Filtered`, and each new process or thread waits until the supervisor has counted it.
    Gated,
}

impl Launch {
    pub(super) fn confinement(&self) -> Confinement {
        match (&self.access, self.is_ungated) {
            (None, _) => Confinement::None,
            (Some(_), true) => Confinement::Filtered,
            (Some(_), false) => Confinement::Gated,
        }
    }

    /// An unconfined program gets more, since it may use every core of a large machine.
    pub(super) fn max_tasks(&self) -> u64 {
        MAX_TASKS * if self.access.is_some() { 1 } else { 8 }
    }
}

/// Serialises paths as bytes, since serde's own form refuses those that are not UTF-8.
mod paths {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<'a, S: Serializer>(
        paths: impl IntoIterator<Item = &'a PathBuf>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(paths.into_iter().map(|path| path.as_os_str()))
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: Paths>(from: D) -> Result<T, D::Error> {
        let names = Vec::<OsString>::deserialize(from)?;
        Ok(T::of(names.into_iter().map(PathBuf::from).collect()))
    }

    pub trait Paths {
        fn of(paths: Vec<PathBuf>) -> Self;
    }

    impl Paths for Vec<PathBuf> {
        fn of(paths: Vec<PathBuf>) -> Self {
            paths
        }
    }

    impl Paths for Option<PathBuf> {
        fn of(mut paths: Vec<PathBuf>) -> Self {
            paths.pop()
        }
    }
}
