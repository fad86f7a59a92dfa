//! A Job Object: a program and every process that it starts, measured and killed as one.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{mem, ptr, thread};

use bytesize::ByteSize;
use windows_sys::Win32::Foundation::{FILETIME, HANDLE, WAIT_OBJECT_0};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetSystemTimes, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION, WaitForSingleObject,
};

use crate::exec::os::monitor::Sample;

/// More processes than any job is allowed.
const MAX_LISTED: usize = 2048;
const MAX_DYING: Duration = Duration::from_secs(20);

#[link(name = "ntdll")]
unsafe extern "system" {
    /// The standard library does not give out the handle of a child's thread, which `ResumeThread` needs.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for the list.
#[repr(C)]
struct ProcessIds {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_LISTED],
}

/// Dropping it kills its processes. So does our own death, since Windows then closes the job.
pub struct ProcessTree {
    job: OwnedHandle,
    main: Child,
    pub started: Instant,
    idle_before: Duration,
}

impl ProcessTree {
    /// Starts `command`, which may have `max_processes` at once.
    pub fn spawn(command: &mut Command, max_processes: u32) -> io::Result<Self> {
        let job = new_job(max_processes)?;
        // Suspended, it cannot start a process before it is in the job. In a group of its own, it
        // does not get the user's Ctrl-C, which would look like a crash.
        let flags = CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP;
        let main = command.creation_flags(flags).spawn()?;
        // After the spawn, which takes long while a virus scanner reads a new executable.
        let (started, idle_before) = (Instant::now(), idle_time());
        let tree = Self {
            job,
            main,
            started,
            idle_before,
        };
        let (job, main) = (tree.job.as_raw_handle(), tree.main.as_raw_handle());
        // SAFETY: `tree` keeps both handles open.
        succeeded(unsafe { AssignProcessToJobObject(job, main) })?;
        // SAFETY: as above.
        match unsafe { NtResumeProcess(main) } {
            0.. => Ok(tree),
            status => Err(io::Error::other(format!("cannot resume it: {status:#x}"))),
        }
    }

    /// The first process's exit code, if it exits within `patience`.
    pub fn wait(&mut self, patience: Duration) -> io::Result<Option<i32>> {
        let milliseconds = u32::try_from(patience.as_millis()).map_err(io::Error::other)?;
        // SAFETY: `self.main` keeps the handle open.
        match unsafe { WaitForSingleObject(self.main.as_raw_handle(), milliseconds) } {
            WAIT_OBJECT_0 => Ok(self.main.wait()?.code()),
            _ => Ok(None),
        }
    }

    /// Returns once every process is gone, so that the files they had open can be removed.
    pub fn kill(&mut self) {
        // SAFETY: `self.job` keeps the handle open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        let _ = self.main.kill();
        let _ = self.main.wait();
        let started = Instant::now();
        while self.accounting().ActiveProcesses > 0 && started.elapsed() < MAX_DYING {
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Of all its processes, living or not.
    pub fn cpu(&self) -> Duration {
        let used = self.accounting();
        Duration::from_nanos((used.TotalUserTime + used.TotalKernelTime) as u64 * 100)
    }

    /// The largest working set of the first process. A job's own peak counts memory that was
    /// allocated and never touched, which judges do not.
    pub fn peak_memory(&self) -> ByteSize {
        ByteSize(memory_of(self.main.as_handle()).PeakWorkingSetSize as u64)
    }

    pub fn sample(&self) -> Sample {
        // SAFETY: `ProcessIds` is integers, laid out as this class of information is.
        let list: ProcessIds = unsafe { self.query(JobObjectBasicProcessIdList) };
        let ids = list.ids.iter().take(list.listed as usize);
        let processes = ids.filter_map(|&id| {
            // SAFETY: the result is null, or a new handle that nothing else owns.
            let handle = unsafe {
                HandleOrNull::from_raw_handle(OpenProcess(
                    PROCESS_QUERY_LIMITED_INFORMATION,
                    0,
                    id as u32,
                ))
            };
            OwnedHandle::try_from(handle).ok()
        });
        let resident =
            processes.map(|process| memory_of(process.as_handle()).WorkingSetSize as u64);
        Sample {
            cpu: self.cpu(),
            resident: ByteSize(resident.sum()),
            processes: list.listed.into(),
            tasks: list.listed.into(),
        }
    }

    /// Without `fork`, processes share little but their libraries, so this is the plain sum.
    pub fn proportional_memory(&self) -> ByteSize {
        self.sample().resident
    }

    /// How long it may have waited for a core. Windows does not say, so this is the time in which it
    /// did not run and no core was idle.
    pub fn queued(&self) -> Duration {
        let idle = idle_time().saturating_sub(self.idle_before);
        self.started.elapsed().saturating_sub(self.cpu() + idle)
    }

    fn accounting(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        // SAFETY: that structure is integers, and is the one for this class of information.
        unsafe { self.query(JobObjectBasicAccountingInformation) }
    }

    /// All zeros if Windows does not answer.
    ///
    /// # Safety
    /// `T` must consist of integers, and have the layout that `class` stands for.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let (job, size) = (self.job.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: any bytes are a valid `T`, and the call writes at most `size` of them.
        unsafe {
            let mut answer: T = mem::zeroed();
            QueryInformationJobObject(job, class, (&raw mut answer).cast(), size, ptr::null_mut());
            answer
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.kill();
    }
}

fn new_job(max_processes: u32) -> io::Result<OwnedHandle> {
    // SAFETY: both arguments may be null. The result is null, or a new handle that nothing else owns.
    let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
    let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // Without the second flag, a crash would wait for somebody to close a dialog.
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
    limits.BasicLimitInformation.ActiveProcessLimit = max_processes;
    let (class, size) = (
        JobObjectExtendedLimitInformation,
        size_of_val(&limits) as u32,
    );
    // SAFETY: the handle is open, and `limits` is the structure of this class and size.
    succeeded(unsafe {
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
    })?;
    Ok(job)
}

/// All zeros if Windows does not answer.
fn memory_of(process: BorrowedHandle<'_>) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the call writes at most `size` bytes of integers.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters
}

/// How long the machine's cores have been idle, in sum.
fn idle_time() -> Duration {
    let mut idle = FILETIME::default();
    // SAFETY: the first pointer is valid for the call, and the others may be null.
    unsafe { GetSystemTimes(&mut idle, ptr::null_mut(), ptr::null_mut()) };
    Duration::from_micros(
        (u64::from(idle.dwHighDateTime) << 32 | u64::from(idle.dwLowDateTime)) / 10,
    )
}

fn succeeded(result: i32) -> io::Result<()> {
    match result {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}
