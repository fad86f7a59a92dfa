//! Stored cases at work: judging solutions on them, checking them, and adding imported ones.

mod check;
mod import;
mod inputs;
mod run;
mod submissions;
mod suites;
mod table;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::base::{Error, Result};
use crate::problem::cases::Case;
pub use check::{Checked, Finding, Outcome, check};
pub use import::{Adoption, Fate, adopt};
pub use inputs::admitted;
pub use run::{OnInvalid, Plan};
pub use submissions::{Entry, entries, sources};
pub use suites::{Suite, suites};
pub use table::{Build, Cell, Evidence, Row, Standing, Table};

/// Maps items side by side. The error is that of the first item to have one, at any `-j`.
fn in_order<I, T: Send>(
    items: impl IndexedParallelIterator<Item = (usize, I)>,
    work: impl Fn((usize, I)) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let first_error = AtomicUsize::new(usize::MAX);
    let attempt = |item: (usize, I)| {
        let index = item.0;
        (index < first_error.load(Relaxed)).then(|| {
            work(item).inspect_err(|_| {
                first_error.fetch_min(index, Relaxed);
            })
        })
    };
    let results: Vec<_> = items.with_max_len(1).map(attempt).collect();
    results.into_iter().flatten().collect()
}

/// Says where the jury's side failed.
fn on_case(error: Error, case: &Case, solution: Option<&str>) -> Error {
    let Error::Judge(cause) = error else {
        return error;
    };
    let whose = solution.map_or_else(String::new, |name| format!("{name} on "));
    Error::Judge(format!("{whose}{}: {cause}", case.label()))
}
