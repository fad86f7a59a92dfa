//! Filling the table of solutions × stored cases.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;
use std::sync::{Mutex, PoisonError};

use super::{Build, Cell, Entry, Row, Table};
use crate::base::text::counted;
use crate::base::{Error, Result, Shard, workers};
use crate::exec::Start;
use crate::judge::Judge;
use crate::problem::cases::Case;

/// How many failures keep their diff and standard error: in all, and for one solution.
const EVIDENCE: usize = 3000;
const EVIDENCE_EACH: usize = 64;

pub struct SuiteOptions<'a> {
    pub entries: &'a [Entry],
    pub cases: &'a [Case],
    pub shard: Shard,
    pub on_invalid: OnInvalid,
}

/// What to do about an input that the problem does not allow. No solution is judged on one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnInvalid {
    Refuse,
    Skip,
}

/// A row whose cells arrive in any order.
struct Filling {
    cells: Vec<Option<Cell>>,
    with_evidence: BTreeSet<usize>,
}

impl SuiteOptions<'_> {
    /// Shards split the cases, except that a solution which must fail somewhere stays in one.
    fn takes(&self, entry: usize, case: usize) -> bool {
        let turn = if self.entries[entry].must_fail() {
            entry
        } else {
            case
        };
        self.shard.takes(turn as u64)
    }

    pub fn run(&self, judge: &Judge) -> Result<Table> {
        let (entries, cases) = (0..self.entries.len(), 0..self.cases.len());
        // The inputs are validated before anything is built, so that a bad one is refused at once.
        let verified = workers::map(&cases.clone().collect::<Vec<_>>(), |&index| {
            let case = &self.cases[index];
            if !entries.clone().any(|entry| self.takes(entry, index)) {
                return Ok(None);
            }
            match judge.oracle.verify(case)? {
                Err(invalid) if self.on_invalid == OnInvalid::Refuse => {
                    Err(Error::Input(invalid.in_file(case.label())))
                }
                verified => Ok(verified.ok()),
            }
        })?;
        let is_due = |entry, case: usize| verified[case].is_some() && self.takes(entry, case);
        let has_work =
            |entry: &usize| cases.is_empty() || cases.clone().any(|it| is_due(*entry, it));
        let entries: Vec<_> = entries.filter(has_work).collect();
        let label = format!("Building {}", counted(entries.len(), "solution"));
        judge.events().stage(&label, None);
        let solutions = workers::map(&entries, |entry| judge.build(&self.entries[*entry].source))?;

        let cells: Vec<_> = (cases.clone())
            .flat_map(|case| (0..entries.len()).map(move |row| (row, case)))
            .filter(|(row, case)| is_due(entries[*row], *case))
            .collect();
        let label = format!("Judging {}", counted(cells.len(), "run"));
        judge.events().stage(&label, Some(cells.len() as u64));
        let empty = |_| Filling {
            cells: vec![None; cases.len()],
            with_evidence: BTreeSet::new(),
        };
        let rows: Vec<_> = solutions.iter().map(empty).map(Mutex::new).collect();
        let kept = (EVIDENCE / rows.len().max(1)).clamp(1, EVIDENCE_EACH);
        judge.matrix::<()>(
            cells.len(),
            Start::Cold,
            |index| {
                let (row, case) = cells[index];
                let open = |case| Ok((solutions[row].clone(), judge.oracle.open(case)?));
                verified[case].as_ref().map(open).transpose()
            },
            |index, judgement| {
                let ((row, case), cell) = (cells[index], Cell::of(judgement)?);
                let mut row = rows[row].lock().unwrap_or_else(PoisonError::into_inner);
                row.add(case, cell, kept);
                judge.events().advance(1);
                Ok(Continue(()))
            },
        )?;

        let rows = entries.iter().zip(solutions).zip(rows);
        let rows = rows.map(|((entry, solution), filled)| Row {
            build: Build::of(&solution),
            solution: solution.name,
            expectation: self.entries[*entry].expectation,
            cells: (filled.into_inner().unwrap_or_else(PoisonError::into_inner)).cells,
        });
        Ok(Table {
            cases: self.cases.to_vec(),
            rows: rows.collect(),
        })
    }
}

impl Filling {
    /// Evidence stays with the first cases, whichever finished first.
    fn add(&mut self, case: usize, cell: Cell, kept: usize) {
        if cell.verdict.is_failure() {
            self.with_evidence.insert(case);
        }
        let is_spare = !cell.verdict.is_failure() && case >= kept;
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
}
