//! Filling the table of solutions × stored cases.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use globset::GlobSet;

use super::filling::{Columns, Filling};
use super::{Table, must_fail, submissions};
use crate::base::text::counted;
use crate::base::{Error, Result, Shard, workers};
use crate::judge::Judge;
use crate::oracle::Verified;
use crate::problem::cases::Case;
use crate::problem::package::Submission;

/// How many failures keep their diff and standard error: in all, and for one solution.
const EVIDENCE: usize = 3000;
const EVIDENCE_EACH: usize = 64;

pub struct SuiteOptions<'a> {
    pub submissions: &'a [Submission],
    pub cases: &'a [Case],
    /// The names of the cases to run, if not all. Scores still rest on them all.
    pub only: Option<&'a GlobSet>,
    pub shard: Shard,
    pub on_invalid: OnInvalid,
    /// Whether to keep the standard error of runs that pass.
    pub keeps_stderr: bool,
}

/// What to do about an input that the problem does not allow. No solution is judged on one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnInvalid {
    Refuse,
    Skip,
}

impl<'a> SuiteOptions<'a> {
    /// Every solution on every valid case.
    pub fn new(submissions: &'a [Submission], cases: &'a [Case]) -> Self {
        Self {
            submissions,
            cases,
            only: None,
            shard: Shard::WHOLE,
            on_invalid: OnInvalid::Skip,
            keeps_stderr: false,
        }
    }

    /// Shards split the cases, except that a solution which must fail somewhere stays in one.
    fn takes(&self, submission: usize, case: usize) -> bool {
        let is_whole = self.shard != Shard::WHOLE && must_fail(&self.submissions[submission]);
        self.shard
            .takes(if is_whole { submission } else { case } as u64)
    }

    pub fn run(&self, judge: &Judge) -> Result<Table> {
        let is_chosen = |case: &&Case| self.only.is_none_or(|only| only.is_match(&case.name));
        let cases: Vec<_> = self.cases.iter().filter(is_chosen).cloned().collect();
        let verified = self.verify(judge, &cases)?;
        let scoring = judge.problem().scoring(self.cases)?;
        let is_due = |row, case: usize| verified[case].is_some() && self.takes(row, case);
        let has_work =
            |row: &usize| cases.is_empty() || (0..cases.len()).any(|it| is_due(*row, it));
        let due: Vec<_> = (0..self.submissions.len()).filter(has_work).collect();

        let label = format!("Building {}", counted(due.len(), "solution"));
        judge.events().stage(&label, None);
        let size = |case: &usize| Some(cases[*case].input.path()?.metadata().ok()?.len());
        let columns = Columns {
            judge,
            scoring: &scoring,
            cases: &cases,
            verified: &verified,
            indices: (cases.iter().map(|case| case.name.as_str()).zip(0..)).collect(),
            largest: (0..cases.len()).max_by_key(size),
            kept_evidence: (EVIDENCE / due.len().max(1)).clamp(1, EVIDENCE_EACH),
            keeps_stderr: self.keeps_stderr,
        };
        let rows = workers::map(&due, |row| {
            let submission = &self.submissions[*row];
            let solution = submissions::build(judge, submission, self.submissions.len() == 1)?;
            Ok(Mutex::new(Filling::new(&columns, submission, solution)))
        })?;

        let runs_of = |row: &usize| (0..cases.len()).filter(|it| is_due(*row, *it)).count();
        let runs: usize = due.iter().map(runs_of).sum();
        let label = format!("Judging {}", counted(runs, "run"));
        judge.events().stage(&label, Some(runs as u64));
        workers::map(&jobs(&rows, cases.len()), |(row, range)| {
            for case in range.clone().filter(|case| is_due(due[*row], *case)) {
                judge.events().advance(1);
                // The row is not held during the run, since other workers fill it too.
                let wanted = lock(&rows[*row]).wanted(case);
                if let Some((solution, start)) = wanted {
                    let judgement = columns.run(&solution, case, start)?;
                    lock(&rows[*row]).add(case, judgement)?;
                }
            }
            Ok(())
        })?;

        let has_all_cases = cases.len() == self.cases.len();
        Ok(Table {
            has_points: scoring.has_points,
            rows: workers::map(&rows, |row| lock(row).finish(has_all_cases))?,
            cases: cases.clone(),
        })
    }

    /// Validates the inputs before anything is built, so that a bad one is refused at once.
    fn verify<'c>(&self, judge: &Judge, cases: &'c [Case]) -> Result<Vec<Option<Verified<'c>>>> {
        let numbered: Vec<_> = cases.iter().enumerate().collect();
        workers::map(&numbered, |&(index, case)| {
            if !(0..self.submissions.len()).any(|row| self.takes(row, index)) {
                return Ok(None);
            }
            match judge.oracle.verify(case)? {
                Err(invalid)
                    if self.on_invalid == OnInvalid::Refuse && !case.is_marked_untrusted() =>
                {
                    Err(Error::Input(invalid.in_file(case.label())))
                }
                verified => Ok(verified.ok()),
            }
        })
    }
}

/// The runs, as jobs of one row and some cases. The work is shared out case by case, except that a
/// row which is expected to stop at a failure is one job: a second worker would only spend another
/// timeout on a case that the judge skips. That needs enough rows to keep the workers busy.
fn jobs(rows: &[Mutex<Filling<'_>>], cases: usize) -> Vec<(usize, Range<usize>)> {
    let has_enough_rows = rows.len() >= rayon::current_num_threads();
    let (whole, shared): (Vec<_>, Vec<_>) =
        (0..rows.len()).partition(|row| has_enough_rows && lock(&rows[*row]).will_stop());
    let single = (0..cases).flat_map(|case| shared.iter().map(move |row| (*row, case..case + 1)));
    let whole = whole.iter().map(|row| (*row, 0..cases));
    whole.chain(single).collect()
}

fn lock<'a, 'f>(row: &'a Mutex<Filling<'f>>) -> MutexGuard<'a, Filling<'f>> {
    row.lock().unwrap_or_else(PoisonError::into_inner)
}
