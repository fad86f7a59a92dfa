//! Ctrl-C as a flag, so that work stops at a point where nothing is half done.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use signal_hook::consts::signal;
use signal_hook::flag;

use super::{Context, Error, Result};

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on the first signal raises the flag, and a second one ends the process at once.
pub fn catch() -> Result<()> {
    // A second pair of handlers would take the flag that the first has just raised for a second signal.
    static CAUGHT: OnceLock<Result<()>> = OnceLock::new();
    CAUGHT.get_or_init(register).clone()
}

fn register() -> Result<()> {
    let endings = [
        signal::SIGINT,
        signal::SIGTERM,
        #[cfg(unix)]
        signal::SIGHUP,
    ];
    for signal in endings {
        flag::register_conditional_default(signal, Arc::clone(&RAISED))
            .and_then(|_| flag::register(signal, Arc::clone(&RAISED)))
            .or_judge(|| "cannot catch Ctrl-C")?;
    }
    Ok(())
}

/// Does `finish` even after Ctrl-C, so that what has been found is not lost. Another Ctrl-C stops it.
pub fn despite<T>(finish: impl FnOnce() -> T) -> T {
    let was_raised = RAISED.swap(false, Ordering::Relaxed);
    let result = finish();
    RAISED.fetch_or(was_raised, Ordering::Relaxed);
    result
}

/// Long loops and waits call this at least every few tens of milliseconds.
pub fn check() -> Result<()> {
    if RAISED.load(Ordering::Relaxed) {
        return Err(Error::Interrupted);
    }
    Ok(())
}
