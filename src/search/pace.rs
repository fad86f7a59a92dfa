//! Keeping a slow solution's large cases from taking a whole time budget.
//!
//! One large case can cost an interpreter as much as a thousand small ones, and most bugs show on
//! those. A solution that is never slow is not affected, so its run depends on the seed alone.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// A run that takes more processor time than this makes its case a slow one.
const SLOW: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Pace(Mutex<Spent>);

#[derive(Default)]
struct Spent {
    /// The shortest input that was slow.
    slow_bytes: Option<u64>,
    on_slow: Duration,
    on_quick: Duration,
    largest_bytes: u64,
}

impl Pace {
    /// Whether to pass over an input of this size, since slow ones have had more than half the time.
    /// One much larger than any so far is always run, so that the search still reaches the bounds.
    pub fn skips(&self, bytes: u64) -> bool {
        let mut spent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_skipped = spent.slow_bytes.is_some_and(|slow| bytes >= slow / 2)
            && spent.on_slow > spent.on_quick
            && bytes < spent.largest_bytes + spent.largest_bytes / 10;
        spent.largest_bytes = spent.largest_bytes.max(bytes);
        is_skipped
    }

    /// Notes a case that took `wall` in all, and whose slowest run took `cpu`.
    pub fn note(&self, bytes: u64, cpu: Duration, wall: Duration) {
        /// A small input that is slow says nothing about size.
        const SMALL: u64 = 1000;
        let mut spent = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if cpu > SLOW && bytes > SMALL {
            spent.slow_bytes = Some(spent.slow_bytes.map_or(bytes, |slow| slow.min(bytes)));
            spent.on_slow += wall;
        } else {
            spent.on_quick += wall;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_cases_wait_until_small_ones_have_had_as_much_time() {
        let (pace, second) = (Pace::default(), Duration::from_secs(1));
        assert!(!pace.skips(50_000));
        pace.note(50_000, second, second);
        assert_eq!(
            [100, 30_000, 80_000].map(|bytes| pace.skips(bytes)),
            [false, true, false]
        );
        pace.note(100, Duration::ZERO, second);
        assert!(!pace.skips(30_000));
    }
}
