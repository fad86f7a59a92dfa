//! Running numbered jobs in parallel, with the same results as running them in order.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::{Error, Result, interrupt};

/// A job's result. `Break` means that the later jobs are not needed.
pub type Step<T> = ControlFlow<T, T>;

/// Runs the jobs `0..count` until one returns `Break` or an error, or `goes_on` returns false.
///
/// Returns the results in order, up to and including that job's, and the error. Workers take jobs in
/// order and finish those that they took, so no earlier result is missing. The exception is an
/// interrupted job: it is skipped, so that what later jobs have found is not lost.
pub fn in_order<T: Send>(
    count: u64,
    goes_on: impl Fn() -> bool + Sync,
    job: impl Fn(u64) -> Result<Step<T>> + Sync,
) -> (Vec<T>, Result<()>) {
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(count));
    let finished = Mutex::new(Vec::new());
    let work = || {
        let mut own = Vec::new();
        while goes_on() {
            let index = next.fetch_add(1, Relaxed);
            if index >= end.load(Relaxed) {
                break;
            }
            let result = interrupt::check().and_then(|()| job(index));
            if !matches!(result, Ok(Continue(_))) {
                end.fetch_min(index, Relaxed);
            }
            own.push((index, result));
        }
        let mut finished = finished.lock().unwrap_or_else(PoisonError::into_inner);
        finished.append(&mut own);
    };
    rayon::scope(|scope| {
        for _ in 1..count.min(rayon::current_num_threads() as u64) {
            scope.spawn(|_| work());
        }
        work();
    });
    let mut finished = finished
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    finished.sort_unstable_by_key(|(index, _)| *index);
    let (mut results, mut ending) = (Vec::with_capacity(finished.len()), Ok(()));
    for (_, result) in finished {
        match result {
            Ok(Continue(result)) => results.push(result),
            Ok(Break(result)) => {
                results.push(result);
                break;
            }
            Err(Error::Interrupted) => ending = Err(Error::Interrupted),
            Err(error) => return (results, ending.and(Err(error))),
        }
    }
    (results, ending)
}

/// Maps `items` in parallel. The error is that of the first item to have one.
pub fn map<I: Sync, T: Send>(items: &[I], job: impl Fn(&I) -> Result<T> + Sync) -> Result<Vec<T>> {
    let job = |index| job(&items[index as usize]).map(Continue);
    let (results, ending) = in_order(items.len() as u64, || true, job);
    ending.map(|()| results)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    /// Runs two jobs that are under way at the same time.
    fn both(results: [Result<Step<u8>>; 2]) -> (Vec<u8>, Result<()>) {
        let started = Barrier::new(2);
        let job = |index: u64| {
            started.wait();
            results[index as usize].clone()
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build();
        pool.unwrap().install(|| in_order(2, || true, job))
    }

    #[test]
    fn the_lowest_job_that_ends_the_work_wins() {
        let error = Error::Judge("late".into());
        assert_eq!(both([Ok(Break(1)), Err(error.clone())]), (vec![1], Ok(())));
        assert_eq!(
            both([Err(error.clone()), Ok(Break(2))]),
            (vec![], Err(error))
        );
    }

    #[test]
    fn an_interrupted_job_loses_no_later_finding() {
        assert_eq!(
            both([Err(Error::Interrupted), Ok(Break(2))]),
            (vec![2], Err(Error::Interrupted))
        );
    }
}
