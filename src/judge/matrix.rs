//! The one loop that runs solutions on a list of cases.

use std::ops::ControlFlow::{self, Break, Continue};

use super::{Judge, Judgement, Solution};
use crate::base::{Error, Result, workers};
use crate::exec::Start;
use crate::oracle::TestCase;

impl Judge {
    /// Judges the cells below `count` on all workers, and hands each judgement to `record`.
    ///
    /// `cell` gives the solution and the case of a cell, or nothing to leave it out. If `record`
    /// breaks, the work ends, and the result is what it gave for the earliest such cell.
    pub fn matrix<T: Send>(
        &self,
        count: usize,
        start: Start,
        cell: impl Fn(usize) -> Result<Option<(Solution, TestCase)>> + Sync,
        record: impl Fn(usize, Judgement) -> Result<ControlFlow<T>> + Sync,
    ) -> Result<Option<T>> {
        let job = |index: u64| {
            let Some((solution, case)) = cell(index as usize)? else {
                return Ok(Continue(None));
            };
            let judgement = match start {
                Start::Cold => self.judge(&solution, &case, start),
                Start::Warm => self.screen(&solution, &case, false),
            };
            let judgement = judgement.map_err(|error| match (error, case.stored()) {
                (Error::Judge(cause), Some(stored)) => {
                    Error::Judge(format!("{} on {}: {cause}", solution.name, stored.label()))
                }
                (error, _) => error,
            })?;
            Ok(match record(index as usize, judgement)? {
                Continue(()) => Continue(None),
                Break(result) => Break(Some(result)),
            })
        };
        let (mut results, ending) = workers::in_order(count as u64, || true, job);
        ending.map(|()| results.pop().flatten())
    }

    /// The first of `cases` that `solution` does not pass, by its index.
    pub fn first_failure(
        &self,
        solution: &Solution,
        cases: &[&TestCase],
        start: Start,
    ) -> Result<Option<(usize, Judgement)>> {
        self.matrix(
            cases.len(),
            start,
            |index| Ok(Some((solution.clone(), cases[index].clone()))),
            |index, judgement| {
                Ok(match judgement.verdict.is_pass() {
                    true => Continue(()),
                    false => Break((index, judgement)),
                })
            },
        )
    }
}
