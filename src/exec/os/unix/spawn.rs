//! A supervisor's `fork`, `exec` and `wait`. A supervisor has one thread, so its child may allocate.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::ffi::{CString, OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, mem, ptr};

use bytesize::ByteSize;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::kernel::{self, Rules};
use crate::exec::os::launch::Launch;
use crate::exec::run::{self, Ending, Limits, MAX_STACK, Usage};

/// Where a warm server finds its socket. The servers' sources name the same number.
pub const SERVER_SOCKET: RawFd = 198;
/// The descriptors that `PIPE_PATHS` name.
pub const PIPE_NUMBERS: [RawFd; 2] = [196, 197];

/// A launch, made ready to start many times.
pub struct Command {
    words: Vec<CString>,
    env: Vec<CString>,
    folder: PathBuf,
    rules: Option<Rules>,
    joins_errors: bool,
}

impl Command {
    pub fn new(launch: &Launch, scratch: &Path) -> io::Result<Self> {
        let mut variables: BTreeMap<OsString, OsString> = match launch.access {
            None => env::vars_os().collect(),
            Some(_) => BTreeMap::from([
                ("PATH".into(), "/usr/local/bin:/usr/bin:/bin".into()),
                ("LANG".into(), "C.UTF-8".into()),
                ("HOME".into(), scratch.into()),
                ("TMPDIR".into(), scratch.into()),
            ]),
        };
        let added = launch.env.iter();
        variables.extend(added.map(|(name, value)| (name.into(), value.clone())));
        let assignments = variables
            .into_iter()
            .map(|(name, value)| [name, value].join(OsStr::new("=")));
        Ok(Self {
            words: c_strings(&launch.words)?,
            env: c_strings(assignments)?,
            joins_errors: launch.joins_errors,
            folder: launch.folder.as_deref().unwrap_or(scratch).to_owned(),
            rules: match &launch.access {
                Some(access) => Rules::new(access, scratch)?,
                None => None,
            },
        })
    }

    /// Returns once the program has replaced the child.
    pub fn start(
        &self,
        args: &[OsString],
        limits: Limits,
        streams: &[File],
        passed: &[(RawFd, OwnedFd)],
        token: u64,
    ) -> io::Result<Pid> {
        let args = c_strings(args)?;
        let argv = pointers(self.words.iter().chain(&args));
        let envp = pointers(&self.env);
        let (mut failure, mut report) = io::pipe()?;
        // SAFETY: this process has one thread, and the child ends in `exec` or `_exit`.
        let Some(child) = (unsafe { kernel::fork(token) })? else {
            let Err(cause) = self.enter(limits, streams, passed).and_then(|()| {
                // SAFETY: both arrays end in null, and the strings that they point to are alive.
                unsafe { libc::execve(argv[0], argv.as_ptr(), envp.as_ptr()) };
                Err::<Infallible, _>(io::Error::last_os_error())
            });
            let _ = report.write_all(cause.to_string().as_bytes());
            // SAFETY: ends the child without running the supervisor's destructors.
            unsafe { libc::_exit(127) }
        };
        drop(report);
        let mut cause = String::new();
        failure.read_to_string(&mut cause)?;
        if cause.is_empty() {
            return Ok(child);
        }
        rustix::process::waitpid(Some(child), rustix::process::WaitOptions::empty())?;
        Err(io::Error::other(cause))
    }

    /// Sets up the child's streams, signals, folder, limits and confinement.
    fn enter(
        &self,
        limits: Limits,
        streams: &[File],
        passed: &[(RawFd, OwnedFd)],
    ) -> io::Result<()> {
        rustix::process::setpgid(None, None)?;
        kernel::die_with_parent()?;
        let streams =
            [0, 1, if self.joins_errors { 1 } else { 2 }].map(|at| streams[at].as_raw_fd());
        let others = passed
            .iter()
            .map(|(number, file)| (*number, file.as_raw_fd()));
        for (number, file) in (0..).zip(streams).chain(others) {
            // SAFETY: the child never uses whatever had that number.
            if unsafe { libc::dup2(file, number) } < 0 {
                return Err(io::Error::last_os_error());
            }
        }
        // An ignored signal would stay ignored in the program.
        for signal in [libc::SIGPIPE, libc::SIGXFSZ, libc::SIGXCPU, libc::SIGQUIT] {
            // SAFETY: restores the default action, and installs no handler.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        env::set_current_dir(&self.folder)?;
        limit(Resource::Core, 0);
        // Runtimes reserve far more address space than they use, so a soft cap is lifted.
        limit(Resource::As, u64::MAX);
        limit(Resource::Data, u64::MAX);
        limit(Resource::Stack, limits.memory.min(MAX_STACK).0);
        // One byte over the limit, so that exceeding it can be told from reaching it.
        limit(Resource::Fsize, limits.output.0.saturating_add(1));
        if passed.iter().any(|(number, _)| *number == SERVER_SOCKET) {
            // So that a server can tell that a case left a process behind.
            kernel::adopt_orphans()?;
        } else {
            // Only a backstop: it counts whole seconds, and each process separately.
            limit(Resource::Cpu, limits.cpu.as_secs().saturating_add(2));
        }
        self.rules.as_ref().map_or(Ok(()), Rules::enforce)
    }
}

/// Some systems refuse some limits. The run is measured all the same.
fn limit(resource: Resource, wanted: u64) {
    let allowed = getrlimit(resource).maximum;
    let value = Some(wanted.min(allowed.unwrap_or(u64::MAX))).filter(|&it| it < i64::MAX as u64);
    // Programs often raise their own stack limit, and some fail if they cannot.
    let maximum = if resource == Resource::Stack {
        allowed
    } else {
        value
    };
    let _ = setrlimit(
        resource,
        Rlimit {
            current: value,
            maximum,
        },
    );
}

fn c_strings(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> io::Result<Vec<CString>> {
    let words = words.into_iter();
    words
        .map(|word| Ok(CString::new(word.as_ref().as_bytes())?))
        .collect()
}

fn pointers<'a>(words: impl IntoIterator<Item = &'a CString>) -> Vec<*const libc::c_char> {
    let words = words.into_iter();
    words
        .map(|word| word.as_ptr())
        .chain([ptr::null()])
        .collect()
}

pub fn ending(wait_status: i32) -> Ending {
    match libc::WIFSIGNALED(wait_status).then(|| libc::WTERMSIG(wait_status)) {
        Some(libc::SIGXFSZ) => Ending::Exceeded(run::Resource::Output),
        Some(signal) => Ending::Signalled(signal),
        None => Ending::Exited(libc::WEXITSTATUS(wait_status)),
    }
}

pub enum Reaped {
    One { pid: Pid, status: i32, usage: Usage },
    AllAlive,
    NoChildren,
}

/// Collects one child that has ended, without waiting.
pub fn reap() -> Reaped {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, and both pointers are valid for the call.
    let (pid, used) = unsafe {
        let mut used: libc::rusage = mem::zeroed();
        (libc::wait4(-1, &mut status, libc::WNOHANG, &mut used), used)
    };
    if pid < 0 {
        return Reaped::NoChildren;
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let usage = Usage {
        cpu: time(used.ru_utime) + time(used.ru_stime),
        wall: Duration::ZERO,
        memory: ByteSize(used.ru_maxrss as u64 * kernel::MAXRSS_UNIT),
    };
    Pid::from_raw(pid).map_or(Reaped::AllAlive, |pid| Reaped::One { pid, status, usage })
}

/// Closes what the user's shell left open, which no program should inherit. Call it first of all.
pub fn close_inherited_files() {
    let entries = fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<RawFd> = entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for number in open.into_iter().filter(|&number| number > 2) {
        // SAFETY: nothing in this process owns a descriptor yet.
        unsafe { libc::close(number) };
    }
}
