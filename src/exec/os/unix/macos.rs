//! Finding and measuring a supervisor's descendants on macOS, with libproc.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::ffi::{c_int, c_void};
use std::mem;
use std::time::Duration;

use bytesize::ByteSize;
use rustix::process::Pid;

use crate::exec::os::monitor::Sample;

/// More processes than any program is allowed.
const MAX_LISTED: usize = 2048;

type Listing = unsafe extern "C" fn(libc::pid_t, *mut c_void, c_int) -> c_int;

pub struct ProcessTree {
    supervisor: i32,
    /// As of the last sample.
    resident: ByteSize,
}

impl ProcessTree {
    pub fn of(supervisor: u32) -> Self {
        Self {
            supervisor: supervisor as i32,
            resident: ByteSize(0),
        }
    }

    /// Descendants, and the members of the groups that they lead: launchd adopts an orphan, which stays in its group.
    pub fn members(&mut self) -> Vec<Pid> {
        let mut found = BTreeSet::new();
        let mut pending = list(libc::proc_listchildpids, self.supervisor);
        while let Some(pid) = pending.pop() {
            if found.insert(pid) {
                pending.extend(list(libc::proc_listchildpids, pid));
                pending.extend(list(libc::proc_listpgrppids, pid));
            }
        }
        found.into_iter().filter_map(Pid::from_raw).collect()
    }

    pub fn sample(&mut self) -> Sample {
        let mut sample = Sample::default();
        for task in self.members().into_iter().filter_map(task_of) {
            sample.cpu += duration_of(task.pti_total_user + task.pti_total_system);
            sample.resident += ByteSize(task.pti_resident_size);
            sample.processes += 1;
            sample.tasks += task.pti_threadnum as u64;
        }
        self.resident = sample.resident;
        sample
    }

    /// macOS does not apportion shared pages, so this is the plain sum.
    pub fn proportional_memory(&self) -> ByteSize {
        self.resident
    }

    /// Time spent waiting for a core is not measured.
    pub fn queued(&self) -> Duration {
        Duration::ZERO
    }
}

fn list(listing: Listing, pid: i32) -> Vec<i32> {
    let mut pids = vec![0; MAX_LISTED];
    let size = size_of_val(&pids[..]) as c_int;
    // SAFETY: the call writes at most `size` bytes of process ids.
    unsafe { listing(pid, pids.as_mut_ptr().cast(), size) };
    pids.retain(|&pid| pid > 0);
    pids
}

/// Nothing for a process that has ended.
fn task_of(pid: Pid) -> Option<libc::proc_taskinfo> {
    let (pid, size) = (
        pid.as_raw_nonzero().get(),
        size_of::<libc::proc_taskinfo>() as c_int,
    );
    // SAFETY: the structure is plain integers, and the call writes at most `size` bytes.
    unsafe {
        let mut task: libc::proc_taskinfo = mem::zeroed();
        let written =
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        (written == size).then_some(task)
    }
}

/// A tick of the Mach clock is a nanosecond on Intel processors, but about 42 on Apple's.
#[allow(
    deprecated,
    reason = "libc points to the mach2 crate, for the same call"
)]
fn duration_of(ticks: u64) -> Duration {
    let mut tick = libc::mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the pointer is valid for the call.
    unsafe { libc::mach_timebase_info(&mut tick) };
    Duration::from_nanos(ticks) * tick.numer / tick.denom
}
