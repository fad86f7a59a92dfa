//! What Linux offers: orphans come back to us, `/proc` shows running programs, and Landlock and
//! seccomp confine them. `generic.rs` has the same items for other systems.
#![allow(unsafe_code)]

mod landlock;
mod seccomp;
mod tree;

use std::fs::{self, File};
use std::io::{self, PipeWriter};
use std::os::fd::AsRawFd;
use std::path::PathBuf;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{self, Pid, Signal};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use crate::exec::os::launch::Confinement;

pub use self::landlock::Rules;
pub use seccomp::ForkGate;
pub use tree::ProcessTree;

pub const ADOPTS_ORPHANS: bool = true;
pub const MAXRSS_UNIT: u64 = 1024;

/// Whether the program that `supervisor` runs is alive, and has closed its end of `pipe`.
pub fn has_closed(supervisor: u32, pipe: &PipeWriter) -> bool {
    let look = || -> io::Result<bool> {
        let name = fs::read_link(format!("/proc/self/fd/{}", pipe.as_raw_fd()))?;
        let children =
            fs::read_to_string(format!("/proc/{supervisor}/task/{supervisor}/children"))?;
        // A process that is ending has no open files at all.
        let mut is_alive = false;
        for child in children.split_whitespace() {
            for file in fs::read_dir(format!("/proc/{child}/fd"))? {
                if fs::read_link(file?.path())? == name {
                    return Ok(false);
                }
                is_alive = true;
            }
        }
        Ok(is_alive)
    };
    look().unwrap_or(false)
}

/// Lets go of `pipe` while it is still borrowed: its descriptor then leads to `/dev/null`.
pub fn release(pipe: &PipeWriter) -> io::Result<()> {
    let null = File::options().write(true).open("/dev/null")?;
    // SAFETY: both descriptors are open, and that of `pipe` stays open for its owner to close.
    match unsafe { libc::dup3(null.as_raw_fd(), pipe.as_raw_fd(), libc::O_CLOEXEC) } {
        -1 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// What this kernel cannot stop a confined program from doing.
pub fn confinement_gaps() -> Vec<&'static str> {
    gaps_of(self::landlock::version(), seccomp::is_available())
}

fn gaps_of(landlock: i64, has_seccomp: bool) -> Vec<&'static str> {
    let gaps = [
        (
            landlock < 1,
            "reading and writing your files (that needs Landlock, in Linux 5.13)",
        ),
        (
            landlock < 6,
            "signalling your other processes (that needs Landlock in Linux 6.12)",
        ),
        (!has_seccomp, "using the network (that needs seccomp)"),
    ];
    gaps.into_iter()
        .filter_map(|(is_open, gap)| is_open.then_some(gap))
        .collect()
}

/// This path names the running program even if an upgrade has replaced its file.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Landlock lets a program reopen such a file as `/dev/stdin`, since no path leads to it.
pub fn stream_file() -> io::Result<File> {
    Ok(memfd_create("stream", MemfdFlags::CLOEXEC)?.into())
}

/// Makes this process the parent of any descendant that loses its own.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

pub fn die_with_parent() -> io::Result<()> {
    Ok(process::set_parent_process_death_signal(Some(
        Signal::KILL,
    ))?)
}

/// Gives the child's id to the parent, and nothing to the child.
///
/// # Safety
/// The process must have one thread, and the child must end in `exec` or `_exit`.
pub unsafe fn fork(token: u64) -> io::Result<Option<Pid>> {
    let flags = libc::c_long::from(libc::SIGCHLD);
    // SAFETY: a plain fork. With these flags the kernel ignores the argument that holds the token.
    match unsafe { libc::syscall(libc::SYS_clone, flags, 0_usize, token, 0_usize, 0_usize) } {
        -1 => Err(io::Error::last_os_error()),
        pid => Ok(Pid::from_raw(pid as i32)),
    }
}

/// Puts this process under `confinement` for good. Doing so once spares each run the cost.
pub fn impose(confinement: Confinement, token: u64) -> io::Result<Option<ForkGate>> {
    if confinement == Confinement::None {
        return Ok(None);
    }
    thread::set_no_new_privs(true)?;
    // Root keeps only the capability to ignore file modes, to reach a toolchain in another user's
    // home. Landlock still applies to it.
    let kept = thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    thread::set_capabilities(None, sets)?;
    if !seccomp::is_available() {
        return Ok(None);
    }
    seccomp::refuse_dangerous()?;
    // Without a gate, as on an old kernel, processes are still counted by the monitor.
    Ok((confinement == Confinement::Gated)
        .then(|| ForkGate::install(token).ok())
        .flatten())
}

#[cfg(test)]
mod tests {
    use super::gaps_of;

    #[test]
    fn older_kernels_admit_what_they_cannot_enforce() {
        assert!(gaps_of(6, true).is_empty());
        assert!(matches!(gaps_of(4, true)[..], [gap] if gap.starts_with("signalling")));
        assert_eq!(gaps_of(-1, false).len(), 3);
    }
}
