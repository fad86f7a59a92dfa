//! Letting one run have the machine to itself, as far as our own runs go.

use std::sync::{PoisonError, RwLock};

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
