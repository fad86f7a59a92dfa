//! Giving a stored input to a solution as a judge would have it, in bounded memory.

use std::sync::{Mutex, PoisonError};

use bytesize::ByteSize;

use crate::base::{Blob, Result, interrupt};
use crate::compare::Mode;
use crate::judge::{Invalid, Judge};
use crate::problem::cases::{self, Case};

/// A parsed input takes several times its size, so a larger one goes to solutions unparsed.
const MAX_PARSED: ByteSize = ByteSize::mib(4);

/// Large inputs are parsed one at a time, so that memory does not follow `-j`.
static LARGE: Mutex<()> = Mutex::new(());

/// The case's input in a judge's layout, or why the problem does not allow it.
pub fn admitted(judge: &Judge, case: &Case) -> Result<Result<Blob, Invalid>> {
    interrupt::check()?;
    if let Some(answer) = &case.answer
        && let Some(invalid) = judge.forbids(&answer.open()?)?
    {
        return Ok(Err(invalid));
    }
    let stored = case.input.open()?;
    let is_described = judge.problem.format.is_some();
    if is_described && stored.len() > MAX_PARSED.as_u64() {
        judge.events.notice(format!(
            "inputs over {MAX_PARSED} are not validated before a run; `disprove check` validates them"
        ));
        return cases::clean(&stored).map(Ok);
    }
    let _turn = (is_described && stored.len() > Blob::MAX_IN_MEMORY)
        .then(|| LARGE.lock().unwrap_or_else(PoisonError::into_inner));
    Ok(judge
        .read(&undescribed_cleaned(judge, stored)?)?
        .map(|admitted| admitted.input))
}

/// Cleans an input that no description will lay out, unless the rule wants its very bytes.
pub fn undescribed_cleaned(judge: &Judge, stored: Blob) -> Result<Blob> {
    if judge.problem.format.is_some() || judge.problem.rule.mode == Mode::Exact {
        return Ok(stored);
    }
    cases::clean(&stored)
}
