//! Keeping the load of our other runs from costing a program its time limit.
//!
//! Runs normally share the machine. One whose result may be due to that is repeated alone.

use std::sync::{PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use super::{Call, Ending, Executor, Limits, Resource, Run};
use crate::base::Result;

/// How many times the CPU limit a first try usually gets. It is more than sharing a core and its
/// caches costs.
pub const LEEWAY: f64 = 1.5;

static MACHINE: RwLock<()> = RwLock::new(());

fn sharing<T>(work: impl FnOnce() -> T) -> T {
    let _share = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
    work()
}

/// Waits for the runs under way, and holds back new ones until `work` ends.
fn alone<T>(work: impl FnOnce() -> T) -> T {
    let _whole = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
    work()
}

/// Runs a program beside any others.
pub fn shared(program: &dyn Executor, call: Call<'_>) -> Result<Run> {
    sharing(|| program.run(call))
}

/// Runs a solution whose time decides its verdict.
pub fn timed(program: &dyn Executor, call: Call<'_>, leeway: f64) -> Result<Run> {
    let run = |limits| program.run(Call { limits, ..call });
    timed_by(call.limits, leeway, run, |run| run)
}

/// Does `work`, in which `solution` finds the run of a solution whose time decides its verdict.
///
/// The first try gets `leeway` times the CPU limit. One that ends in that margin, or that may have
/// waited for a core, is repeated alone.
pub fn timed_by<T>(
    limits: Limits,
    leeway: f64,
    work: impl Fn(Limits) -> Result<T>,
    solution: impl Fn(&T) -> &Run,
) -> Result<T> {
    let stretched = Limits {
        cpu: limits.cpu.mul_f64(leeway),
        wall: limits.wall.mul_f64(leeway / LEEWAY),
        ..limits
    };
    let first = sharing(|| work(stretched))?;
    let run = solution(&first);
    let is_doubtful = match run.ending {
        Ending::Exceeded(Resource::Cpu) => false,
        // It was stopped early, because an interactor had rejected it.
        Ending::Exceeded(Resource::Wall) if run.usage.wall < limits.wall => false,
        Ending::Exceeded(Resource::Wall) => {
            run.usage.cpu > limits.cpu / 10
                || thread::available_parallelism()
                    .is_ok_and(|cores| rayon::current_num_threads() > cores.get())
        }
        _ => run.usage.cpu > limits.cpu,
    };
    if is_doubtful {
        return alone(|| work(limits));
    }
    Ok(first)
}

/// Runs a program that we cannot go on without. If it was busy when the wall clock ran out, it
/// may only have waited for a core, and is repeated alone.
pub fn patient(program: &dyn Executor, call: Call<'_>) -> Result<Run> {
    let first = shared(program, call)?;
    if first.ending == Ending::Exceeded(Resource::Wall)
        && first.usage.cpu > Duration::from_millis(100)
    {
        return alone(|| program.run(call));
    }
    Ok(first)
}
