//! What plain Unix offers: a process group, resource limits and accounting after the fact.
#![allow(unsafe_code)]

#[cfg(target_os = "macos")]
#[path = "macos.rs"]
mod tree;

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use crate::exec::os::launch::{Access, Confinement};
pub use tree::ProcessTree;

pub const ADOPTS_ORPHANS: bool = false;
pub const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

/// Another process's open files cannot be seen here.
pub fn has_closed(_supervisor: u32, _pipe: &io::PipeWriter) -> bool {
    false
}

pub fn release(_pipe: &io::PipeWriter) -> io::Result<()> {
    Ok(())
}

pub fn confinement_gaps() -> Vec<&'static str> {
    vec!["using your files, the network and other processes"]
}

pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn stream_file() -> io::Result<File> {
    tempfile::tempfile()
}

pub fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

pub fn die_with_parent() -> io::Result<()> {
    Ok(())
}

/// Gives the child's id to the parent, and nothing to the child.
///
/// # Safety
/// The process must have one thread.
pub unsafe fn fork(_token: u64) -> io::Result<Option<Pid>> {
    // SAFETY: the caller's promise.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        pid => Ok(Pid::from_raw(pid)),
    }
}

pub fn impose(_confinement: Confinement, _token: u64) -> io::Result<Option<ForkGate>> {
    Ok(None)
}

pub enum ForkGate {}

impl ForkGate {
    pub fn admit_one(&self) {
        match *self {}
    }
}

impl AsFd for ForkGate {
    fn as_fd(&self) -> BorrowedFd<'_> {
        match *self {}
    }
}

pub enum Rules {}

impl Rules {
    pub fn new(_access: &Access, _scratch: &Path) -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub fn enforce(&self) -> io::Result<()> {
        match *self {}
    }
}

/// Running processes cannot be seen here, so CPU time and memory are judged when a run ends.
#[cfg(not(target_os = "macos"))]
mod tree {
    use std::time::Duration;

    use bytesize::ByteSize;
    use rustix::process::Pid;

    use crate::exec::os::monitor::Sample;

    pub struct ProcessTree;

    impl ProcessTree {
        pub fn of(_keeper: u32) -> Self {
            Self
        }

        pub fn members(&mut self) -> Vec<Pid> {
            Vec::new()
        }

        pub fn sample(&mut self) -> Sample {
            Sample::default()
        }

        pub fn proportional_memory(&self) -> ByteSize {
            ByteSize(0)
        }

        pub fn queued(&self) -> Duration {
            Duration::ZERO
        }
    }
}
