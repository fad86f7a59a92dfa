//! Filling the table of solutions × stored cases.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow::Continue;
use std::sync::{Mutex, MutexGuard, PoisonError};

use globset::GlobSet;

use super::{Build, Cell, Row, Table, must_fail, submissions};
use crate::base::text::{counted, escape_line};
use crate::base::{Error, Result, Shard, workers};
use crate::exec::Start;
use crate::judge::{Judge, Solution, Verdict};
use crate::oracle::{Oracle, Verified};
use crate::problem::cases::Case;
use crate::problem::package::Submission;
use crate::problem::scoring::{Outcome, Scoring};

/// How many failures keep their diff and standard error: in all, and for one solution.
const EVIDENCE: usize = 3000;
const EVIDENCE_EACH: usize = 64;
/// How many of a solution's failures are run again for their transcripts.
const TRANSCRIPTS: usize = 3;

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

/// A row whose cells arrive in any order.
struct Filling<'a> {
    submission: &'a Submission,
    solution: Solution,
    /// The index of each case by its name.
    indices: &'a HashMap<&'a str, usize>,
    cells: Vec<Option<Cell>>,
    with_evidence: BTreeSet<usize>,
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
        let indices = (cases.iter().map(|case| case.name.as_str()).zip(0..)).collect();
        let rows = workers::map(&due, |row| {
            let submission = &self.submissions[*row];
            Ok(Mutex::new(Filling {
                submission,
                solution: submissions::build(judge, submission, self.submissions.len() == 1)?,
                indices: &indices,
                cells: vec![None; cases.len()],
                with_evidence: BTreeSet::new(),
            }))
        })?;

        let cells: Vec<_> = (0..cases.len())
            .flat_map(|case| (0..due.len()).map(move |row| (row, case)))
            .filter(|(row, case)| is_due(due[*row], *case))
            .collect();
        let label = format!("Judging {}", counted(cells.len(), "run"));
        judge.events().stage(&label, Some(cells.len() as u64));
        let kept = (EVIDENCE / rows.len().max(1)).clamp(1, EVIDENCE_EACH);
        judge.matrix::<()>(
            cells.len(),
            Start::Cold,
            |index| {
                let (row, case) = (lock(&rows[cells[index].0]), cells[index].1);
                let is_needed = row.needs(&scoring, &cases[case]);
                let solution = row.solution.clone();
                drop(row);
                judge.events().advance(1);
                let open = |case| Ok((solution, judge.oracle.open(case)?));
                verified[case]
                    .as_ref()
                    .filter(|_| is_needed)
                    .map(open)
                    .transpose()
            },
            |index, judgement| {
                let (mut row, case) = (lock(&rows[cells[index].0]), cells[index].1);
                let (verdict, filed) = (judgement.verdict, row.submission.expectation.as_ref());
                let is_expected = filed.is_some_and(|it| it.permits(&cases[case].name, verdict));
                let is_unexpected = verdict.is_failure() && !is_expected;
                row.add(
                    case,
                    Cell::of(judgement, is_unexpected, self.keeps_stderr)?,
                    kept,
                );
                Ok(Continue(()))
            },
        )?;

        let rows = workers::map(&rows, |row| {
            let mut row = lock(row);
            row.excuse_untrusted(&judge.oracle, &cases);
            row.drop_needless(&scoring, &cases);
            row.add_transcripts(judge, &verified)?;
            Ok(row.finish(&scoring, &cases, cases.len() == self.cases.len()))
        })?;
        Ok(Table {
            has_points: scoring.has_points,
            rows,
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

fn lock<'a, 'f>(row: &'a Mutex<Filling<'f>>) -> MutexGuard<'a, Filling<'f>> {
    row.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Filling<'_> {
    fn outcome(&self, case: &str) -> Option<Outcome> {
        let &Cell { verdict, score, .. } = self.cells[*self.indices.get(case)?].as_ref()?;
        Some(Outcome { verdict, score })
    }

    /// A filed solution is spared the cases that its judge would skip after a failure, which saves
    /// most of the timeouts. Anyone else's is run on them all.
    fn needs(&self, scoring: &Scoring, case: &Case) -> bool {
        let can_stop = || {
            scoring
                .root
                .all()
                .iter()
                .any(|group| group.stops_at_failure)
        };
        self.submission.expectation.is_none()
            || self.with_evidence.is_empty()
            || !can_stop()
            || scoring.is_needed(&case.name, &|name| self.outcome(name))
    }

    /// An untrusted case may be invalid, so a failure on it stands only if a trusted case gets the
    /// same verdict.
    fn excuse_untrusted(&mut self, oracle: &Oracle, cases: &[Case]) {
        let judged = self.cells.iter_mut().zip(cases);
        let (doubted, trusted): (Vec<_>, Vec<_>) = judged
            .filter_map(|(cell, case)| Some((cell.as_mut()?, case)))
            .filter(|(cell, _)| cell.verdict.is_failure() && cell.verdict != Verdict::CompileError)
            .partition(|(_, case)| oracle.doubts(case));
        for (cell, case) in doubted {
            if trusted.iter().all(|(it, _)| it.verdict != cell.verdict) {
                cell.detail = format!(
                    "{} on an untrusted case: {}",
                    cell.verdict.words(),
                    cell.detail
                );
                (cell.verdict, cell.is_unexpected) = (Verdict::Unchecked, false);
                (cell.score, cell.evidence) = (None, None);
                oracle.events.notice(format!(
                    "{} fails {}, which may be invalid and does not count; the .untrusted file beside it says why",
                    self.solution.title(),
                    escape_line(case.label())
                ));
            }
        }
    }

    /// Other workers may have run ahead of a failure, and the table must not depend on that.
    fn drop_needless(&mut self, scoring: &Scoring, cases: &[Case]) {
        for (index, case) in cases.iter().enumerate() {
            if self.cells[index].is_some() && !self.needs(scoring, case) {
                self.cells[index] = None;
            }
        }
    }

    /// Evidence stays with the first cases, whichever finished first.
    fn add(&mut self, case: usize, cell: Cell, kept: usize) {
        if cell.verdict.is_failure() {
            self.with_evidence.insert(case);
        }
        let is_spare = cell.verdict == Verdict::Unchecked && case >= kept;
        self.cells[case] = Some(cell);
        let dropped = match is_spare {
            true => Some(case),
            false if self.with_evidence.len() > kept => self.with_evidence.pop_last(),
            false => None,
        };
        if let Some(cell) = dropped.and_then(|case| self.cells[case].as_mut()) {
            cell.evidence = None;
        }
    }

    fn add_transcripts(&mut self, judge: &Judge, verified: &[Option<Verified<'_>>]) -> Result<()> {
        let cells = self.cells.iter_mut().zip(verified);
        let cells = cells.filter_map(|(cell, case)| cell.as_mut().zip(case.as_ref()));
        let shown = cells.filter(|(cell, _)| cell.is_unexpected && judge.oracle.has_dialogue());
        for (cell, case) in shown.take(TRANSCRIPTS) {
            if let Some(evidence) = &mut cell.evidence {
                let case = judge.oracle.open(case)?;
                evidence.transcript = judge.transcript(&self.solution, &case, cell.verdict)?;
            }
        }
        Ok(())
    }

    /// Only with `has_all_cases` can a solution be held to failing somewhere.
    fn finish(&mut self, scoring: &Scoring, cases: &[Case], has_all_cases: bool) -> Row {
        let grade = scoring.grade(&|name| self.outcome(name));
        let judged = cases.iter().zip(&self.cells);
        let verdicts =
            judged.filter_map(|(case, cell)| Some((case.name.as_str(), cell.as_ref()?.verdict)));
        let expectation = self.submission.expectation.clone();
        let filed = expectation.as_ref().filter(|_| has_all_cases);
        Row {
            solution: self.solution.name.clone(),
            unmet: filed.and_then(|filed| filed.unmet(&verdicts.collect::<Vec<_>>(), &grade)),
            expectation,
            grade,
            build: Build::of(&self.solution),
            cells: std::mem::take(&mut self.cells),
        }
    }
}
