//! The verdict on a run that did not end well, whatever it printed.

use super::{Solution, Verdict};
use crate::base::text::escape_line;
use crate::exec::lost_a_thread;
use crate::exec::{Ending, Limits, Resource, Run};

pub fn of(solution: &Solution, run: &Run) -> Option<(Verdict, String)> {
    let Limits {
        cpu,
        wall,
        memory,
        output,
    } = solution.limits;
    Some(match (run.ending, solution.program()) {
        (Ending::Exited(0), _) => return None,
        (Ending::Exceeded(Resource::Cpu), _) => (
            Verdict::TimeLimit,
            format!("used more than {cpu:?} of processor time"),
        ),
        (Ending::Exceeded(Resource::Wall), _) => (
            Verdict::TimeLimit,
            format!("still not done after {wall:?}, mostly asleep or waiting"),
        ),
        (Ending::Exceeded(Resource::Memory), _) => (
            Verdict::MemoryLimit,
            format!("used more than {memory}, counting its stack"),
        ),
        (Ending::Exceeded(Resource::Output), _) => {
            (Verdict::OutputLimit, format!("printed more than {output}"))
        }
        (Ending::Exceeded(Resource::Processes), _) => (
            Verdict::RuntimeError,
            "started too many processes or threads".into(),
        ),
        (_, Some(program)) if program.crash(run).kind == crate::exec::CrashKind::OutOfMemory => (
            Verdict::MemoryLimit,
            format!("asked for more than {memory}"),
        ),
        (_, Some(program)) => (Verdict::RuntimeError, program.crash(run).cause),
        (_, None) => (Verdict::RuntimeError, escape_line(&run.stderr)),
    })
}

/// A program that works in a thread of its own, for the stack's sake, exits with 0 when that crashes.
pub fn of_a_thread(solution: &Solution, run: &Run) -> Option<(Verdict, String)> {
    lost_a_thread(&run.stderr).then(|| {
        of(
            solution,
            &Run {
                ending: Ending::Exited(1),
                ..run.clone()
            },
        )
    })?
}
