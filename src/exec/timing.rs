//! Keeping the load of our other runs from costing a program its time limit.
//!
//! Runs normally share the machine. One whose result may be due to that is repeated alone.

use std::sync::{PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use super::{Call, Ending, Executor, Limits, Resource, Run};
use crate::base::Result;

static MACHINE: RwLock<()> = RwLock::new(());

/// Runs a program beside any others.
pub fn shared(program: &dyn Executor, call: Call<'_>) -> Result<Run> {
    let _share = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
    program.run(call)
}

/// Waits for the runs under way, and holds back new ones until this one ends.
fn alone(program: &dyn Executor, call: Call<'_>) -> Result<Run> {
    let _whole = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
    program.run(call)
}

/// Runs a solution whose time decides its verdict.
///
/// The first run may go half as far again as the limit, which is more than sharing a core and its
/// caches costs. One that ends in that margin, or that may have waited for a core, is repeated alone.
pub fn timed(program: &dyn Executor, call: Call<'_>) -> Result<Run> {
    let limit = call.limits.cpu;
    let limits = Limits {
        cpu: limit + limit / 2,
        ..call.limits
    };
    let first = shared(program, Call { limits, ..call })?;
    let is_doubtful = match first.ending {
        Ending::Exceeded(Resource::Cpu) => false,
        Ending::Exceeded(Resource::Wall) => {
            first.usage.cpu > limit / 10
                || thread::available_parallelism()
                    .is_ok_and(|cores| rayon::current_num_threads() > cores.get())
        }
        _ => first.usage.cpu > limit,
    };
    if is_doubtful {
        return alone(program, call);
    }
    Ok(first)
}

/// Runs a program that we cannot go on without. If it was at work when the wall clock ran out, it
/// may only have waited for a core, and is repeated alone.
pub fn patient(program: &dyn Executor, call: Call<'_>) -> Result<Run> {
    let first = shared(program, call)?;
    if first.ending == Ending::Exceeded(Resource::Wall)
        && first.usage.cpu > Duration::from_millis(100)
    {
        return alone(program, call);
    }
    Ok(first)
}
