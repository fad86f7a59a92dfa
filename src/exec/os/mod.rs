//! All that is particular to an operating system: system calls, `unsafe`, and file permissions.
//!
//! The files in this folder are portable. They rest on `sys`, which each system implements:
//!
//! | Item | Job |
//! |---|---|
//! | `Supervisor` | Starts a program under limits, waits for it with its usage, and kills its process tree |
//! | `ProcessTree` | Measures the processes of a running program, for the `Monitor` |
//! | `Server`, `WARM_STARTS` | Warm starts, which a system may do without |
//! | `stream_file`, `reset_flags`, `release`, `PIPE_PATHS` | The files and pipes behind the standard streams |
//! | The rest | Links, permissions, signals' names, inherited limits, and what cannot be confined |

mod launch;
mod monitor;
mod scratch;
mod slot;
mod streams;

#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod sys;

pub(super) use launch::{Access, Job, Launch, Pipes};
pub(super) use monitor::MAX_STRETCH;
pub use scratch::shared_folder;
pub(super) use scratch::shared_folder_of;
pub(super) use slot::Slot;
pub(super) use sys::{
    PIPE_PATHS, Server, WARM_STARTS, address_space_cap, confinement_gaps, create_private_folder,
    is_executable, make_executable, release,
};
pub use sys::{create_executable, serve_if_helper, signal_name, stack_ceiling, symlink};
