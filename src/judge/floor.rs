//! Letting one run have the machine to itself, as far as our own runs go.

use std::sync::{PoisonError, RwLock};
use std::thread;

use crate::base::Result;
use crate::process::{Ending, Limits, Resource, Run};
use crate::program::{Call, Program};

static FLOOR: RwLock<()> = RwLock::new(());

pub fn shared<T>(run: impl FnOnce() -> T) -> T {
    let _place = FLOOR.read().unwrap_or_else(PoisonError::into_inner);
    run()
}

/// Waits for the runs under way, and holds back new ones.
pub fn alone<T>(run: impl FnOnce() -> T) -> T {
    let _place = FLOOR.write().unwrap_or_else(PoisonError::into_inner);
    run()
}

/// Runs a solution so that our own load cannot cost it the time limit.
///
/// The first run may go half as far again as the limit, which is more than sharing a core and its
/// caches costs. One that ends in that margin, or that may have waited for a core, is repeated alone.
pub fn timed(program: &Program, call: Call<'_>) -> Result<Run> {
    let limit = call.limits.cpu;
    let lenient = Limits {
        cpu: limit + limit / 2,
        ..call.limits
    };
    let first = shared(|| {
        program.run(Call {
            limits: lenient,
            ..call
        })
    })?;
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
        alone(|| program.run(call))
    } else {
        Ok(first)
    }
}
