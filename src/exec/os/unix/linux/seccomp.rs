//! Seccomp: the system calls that Landlock does not cover, and the gate on new processes.

use std::collections::BTreeMap;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};
use std::{io, mem};

use libc::c_long;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch, sock_filter,
};

/// Newer than the `libc` crate's tables, and the same on every architecture.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // The network, and a way to it that seccomp cannot see.
    libc::SYS_socket, libc::SYS_io_uring_setup,
    // Other processes.
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd, libc::SYS_setpriority, libc::SYS_ioprio_set,
    // Changes to files that need no right to write them, or that old Landlocks let through.
    libc::SYS_fchmod, libc::SYS_fchmodat, FCHMODAT2, libc::SYS_fchown, libc::SYS_fchownat,
    libc::SYS_utimensat, libc::SYS_truncate, FILE_SETATTR,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr, SETXATTRAT,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr, REMOVEXATTRAT,
    // Storage that outlasts a run or that no limit counts.
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_msgget, libc::SYS_msgsnd,
    libc::SYS_msgrcv, libc::SYS_msgctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop,
    libc::SYS_semctl, libc::SYS_mq_open, libc::SYS_mq_unlink, libc::SYS_memfd_create,
    libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    // Parts of the kernel that no solution needs.
    libc::SYS_unshare, libc::SYS_setns, libc::SYS_bpf, libc::SYS_perf_event_open,
    libc::SYS_userfaultfd, libc::SYS_syslog, libc::SYS_inotify_add_watch, libc::SYS_fanotify_init,
];

#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const REFUSED_LEGACY: &[c_long] = &[
    libc::SYS_chmod, libc::SYS_chown, libc::SYS_lchown,
    libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_LEGACY: &[c_long] = &[];

#[cfg(target_arch = "x86_64")]
const LEGACY_FORKS: &[c_long] = &[libc::SYS_fork, libc::SYS_vfork];
#[cfg(not(target_arch = "x86_64"))]
const LEGACY_FORKS: &[c_long] = &[];

/// Each with the place of its flags among its arguments.
#[cfg(target_arch = "x86_64")]
const OPENS: &[(c_long, u8)] = &[(libc::SYS_openat, 2), (libc::SYS_open, 1)];
#[cfg(not(target_arch = "x86_64"))]
const OPENS: &[(c_long, u8)] = &[(libc::SYS_openat, 2)];

/// Allowed only with 0, meaning the caller, as their first argument.
const ONLY_ON_ITSELF: [c_long; 5] = [
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

type Calls = BTreeMap<c_long, Vec<SeccompRule>>;

pub fn is_available() -> bool {
    // SAFETY: the call takes no memory and changes nothing.
    architecture().is_ok() && unsafe { libc::prctl(libc::PR_GET_SECCOMP) } >= 0
}

pub fn refuse_dangerous() -> io::Result<()> {
    let filter =
        dangerous().and_then(|calls| compile(calls, SeccompAction::Errno(libc::EPERM as u32)));
    let mut program = absent_calls();
    program.extend(filter.map_err(io::Error::other)?);
    install(&program, 0).map(drop)
}

fn dangerous() -> Result<Calls, BackendError> {
    use SeccompCmpOp::{MaskedEq, Ne};
    let mut calls = always(REFUSED.iter().chain(REFUSED_LEGACY));
    for call in ONLY_ON_ITSELF {
        calls.insert(call, vec![when(0, Ne, 0)?]);
    }
    let new_user = libc::CLONE_NEWUSER as u64;
    calls.insert(
        libc::SYS_clone,
        vec![when(0, MaskedEq(new_user), new_user)?],
    );
    // Either end of a pair of datagram sockets could send to any named socket.
    let datagrams =
        [libc::SOCK_DGRAM, libc::SOCK_RAW].map(|kind| when(1, MaskedEq(0xf), kind as u64));
    calls.insert(
        libc::SYS_socketpair,
        datagrams.into_iter().collect::<Result<_, _>>()?,
    );
    // Before Linux 6.2, Landlock lets `O_TRUNC` empty a file that is not opened for writing.
    for &(call, flags) in OPENS {
        let mask = (libc::O_TRUNC | libc::O_ACCMODE) as u64;
        let modes = [libc::O_RDONLY, libc::O_ACCMODE]
            .map(|mode| when(flags, MaskedEq(mask), (libc::O_TRUNC | mode) as u64));
        calls.insert(call, modes.into_iter().collect::<Result<_, _>>()?);
    }
    // Other modes take space without making the file longer.
    calls.insert(libc::SYS_fallocate, vec![when(1, Ne, 0)?]);
    Ok(calls)
}

/// Makes `clone3` and `openat2`, whose flags a filter cannot read, and the x32 twins of all calls seem absent.
/// seccompiler has no way to match a range of calls.
fn absent_calls() -> BpfProgram {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W};
    const FIRST_X32: u32 = 0x4000_0000;
    let step = |code: u32, k, jt, jf| sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    };
    vec![
        step(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0),
        step(BPF_JMP | BPF_JGE, FIRST_X32, 2, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_openat2 as u32, 1, 0),
        step(BPF_JMP | BPF_JEQ, libc::SYS_clone3 as u32, 0, 1),
        step(BPF_RET, libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32, 0, 0),
    ]
}

/// Holds each new process or thread until the supervisor admits it. Unlike `RLIMIT_NPROC` it binds
/// root, and counts this run alone.
pub struct ForkGate(OwnedFd);

impl ForkGate {
    pub fn install(token: u64) -> io::Result<Self> {
        // Admitting a call came with Linux 5.5. Refusing this later flag shows an older kernel.
        const NEEDS_5_7: libc::c_ulong = libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
        let mut program = Self::filter(token).map_err(io::Error::other)?;
        // seccompiler cannot name this action, so another stood in for it.
        for step in &mut program {
            if (u32::from(step.code), step.k) == (libc::BPF_RET, libc::SECCOMP_RET_TRAP) {
                step.k = libc::SECCOMP_RET_USER_NOTIF;
            }
        }
        let listener = install(&program, libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | NEEDS_5_7)?;
        // SAFETY: the kernel has just opened this descriptor for us.
        Ok(Self(unsafe { OwnedFd::from_raw_fd(listener) }))
    }

    fn filter(token: u64) -> Result<BpfProgram, BackendError> {
        let lacks_token =
            SeccompCondition::new(2, SeccompCmpArgLen::Qword, SeccompCmpOp::Ne, token)?;
        let mut calls = always(LEGACY_FORKS);
        calls.insert(libc::SYS_clone, vec![SeccompRule::new(vec![lacks_token])?]);
        compile(calls, SeccompAction::Trap)
    }

    /// Lets the first waiting call go on. It may have been killed meanwhile, which is harmless.
    pub fn admit_one(&self) {
        // SAFETY: both structures are plain integers, of the types that these requests take.
        unsafe {
            let mut call: libc::seccomp_notif = mem::zeroed();
            if libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &mut call,
            ) == 0
            {
                let mut answer = libc::seccomp_notif_resp {
                    id: call.id,
                    val: 0,
                    error: 0,
                    flags: libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
                };
                libc::ioctl(
                    self.0.as_raw_fd(),
                    libc::SECCOMP_IOCTL_NOTIF_SEND,
                    &mut answer,
                );
            }
        }
    }
}

impl AsFd for ForkGate {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

fn always<'a>(calls: impl IntoIterator<Item = &'a c_long>) -> Calls {
    calls.into_iter().map(|&call| (call, Vec::new())).collect()
}

fn when(argument: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![SeccompCondition::new(
        argument,
        SeccompCmpArgLen::Dword,
        test,
        value,
    )?])
}

fn architecture() -> Result<TargetArch, BackendError> {
    std::env::consts::ARCH.try_into()
}

fn compile(calls: Calls, action: SeccompAction) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(calls, SeccompAction::Allow, action, architecture()?)?.try_into()
}

fn install(program: &[sock_filter], flags: libc::c_ulong) -> io::Result<i32> {
    let program = libc::sock_fprog {
        len: program.len() as u16,
        filter: program.as_ptr().cast_mut().cast(),
    };
    // Some kernels would otherwise slow a filtered program down, and so change its times.
    let flags = flags | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: both `sock_filter` types have the kernel's layout, and the kernel only reads them.
    match unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            flags,
            &program,
        )
    } {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result as i32),
    }
}
