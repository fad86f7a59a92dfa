//! Arguments and exit codes. The only layer that prints.

use std::process::ExitCode;

/// Runs the `disprove` command with this process's arguments.
pub fn run() -> ExitCode {
    crate::process::serve_if_helper().unwrap_or(ExitCode::SUCCESS)
}
