//! Searching in parallel for the first of many, with the result that one worker would get.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::{Result, interrupt};

/// Tries the indices below `count` and gives the lowest at which `try_one` finds something or fails,
/// or else how many were tried. Workers take indices in order and finish those that they took, so
/// all below the result have been tried. `goes_on` is asked before each index is taken.
pub fn first<T: Send>(
    count: u64,
    goes_on: impl Fn() -> bool + Sync,
    try_one: impl Fn(u64) -> Result<Option<T>> + Sync,
) -> Result<(u64, Option<T>)> {
    let (index, found) = first_or_error(count, goes_on, try_one);
    Ok((index, found.transpose()?))
}

/// As [`first`], for a caller that needs the index of an error too.
pub fn first_or_error<T: Send>(
    count: u64,
    goes_on: impl Fn() -> bool + Sync,
    try_one: impl Fn(u64) -> Result<Option<T>> + Sync,
) -> (u64, Option<Result<T>>) {
    let (next, end) = (AtomicU64::new(0), AtomicU64::new(count));
    let lowest: Mutex<Option<(u64, Result<T>)>> = Mutex::new(None);
    let work = || {
        while goes_on() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= end.load(Ordering::Relaxed) {
                return;
            }
            if let Some(found) = interrupt::check().and_then(|()| try_one(index)).transpose() {
                end.fetch_min(index, Ordering::Relaxed);
                let mut lowest = lowest.lock().unwrap_or_else(PoisonError::into_inner);
                if lowest.as_ref().is_none_or(|(earlier, _)| index < *earlier) {
                    *lowest = Some((index, found));
                }
            }
        }
    };
    rayon::scope(|scope| {
        for _ in 1..count.min(rayon::current_num_threads() as u64) {
            scope.spawn(|_| work());
        }
        work();
    });
    match lowest.into_inner().unwrap_or_else(PoisonError::into_inner) {
        Some((index, found)) => (index, Some(found)),
        None => (next.into_inner().min(count), None),
    }
}
