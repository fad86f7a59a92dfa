//! The one place that decides when work must stop: after Ctrl-C or SIGTERM, or past a deadline.
//!
//! Long loops and waits call [`check`], so work stops at a point where nothing is half done.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::signal;
use signal_hook::flag;

use super::{Context, Error, Result};

/// `timeout` and CI runners signal both a process and its group, so signals this close count as one.
const ONE_SIGNAL: Duration = Duration::from_millis(500);

static SIGNALLED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// What stops the current thread's work.
#[derive(Clone, Copy)]
enum Stop {
    OnSignal,
    OnSignalOrAt(Instant),
    Never,
}

thread_local! {
    static STOP: Cell<Stop> = const { Cell::new(Stop::OnSignal) };
}

/// Installs the handlers: the first signal makes [`check`] fail, and a second ends the process at once.
pub fn catch() -> Result<()> {
    static CAUGHT: OnceLock<Result<()>> = OnceLock::new();
    CAUGHT.get_or_init(register).clone()
}

fn register() -> Result<()> {
    let is_next_fatal = Arc::new(AtomicBool::new(false));
    let signals = [
        signal::SIGINT,
        signal::SIGTERM,
        #[cfg(unix)]
        signal::SIGHUP,
    ];
    for signal in signals {
        flag::register_conditional_default(signal, Arc::clone(&is_next_fatal))
            .and_then(|_| flag::register(signal, Arc::clone(&SIGNALLED)))
            .or_judge(|| "cannot catch Ctrl-C")?;
    }
    thread::spawn(move || {
        while !is_signalled() {
            thread::sleep(ONE_SIGNAL / 4);
        }
        thread::sleep(ONE_SIGNAL);
        is_next_fatal.store(true, Relaxed);
    });
    Ok(())
}

pub fn is_signalled() -> bool {
    SIGNALLED.load(Relaxed)
}

/// Fails if the work should stop. Call it at least every few tens of milliseconds.
pub fn check() -> Result<()> {
    let stops = match STOP.get() {
        Stop::OnSignal => is_signalled(),
        Stop::OnSignalOrAt(deadline) => is_signalled() || Instant::now() > deadline,
        Stop::Never => false,
    };
    if stops {
        return Err(Error::Interrupted);
    }
    Ok(())
}

/// Runs `finish` on this thread with [`check`] turned off, so that Ctrl-C does not lose what has been
/// found.
pub fn despite<T>(finish: impl FnOnce() -> T) -> T {
    with(Stop::Never, finish)
}

/// Runs `work` on this thread, with [`check`] also failing after `deadline`.
pub fn until<T>(deadline: Option<Instant>, work: impl FnOnce() -> T) -> T {
    with(deadline.map_or(STOP.get(), Stop::OnSignalOrAt), work)
}

fn with<T>(stop: Stop, work: impl FnOnce() -> T) -> T {
    let outer = STOP.replace(stop);
    let result = work();
    STOP.set(outer);
    result
}
