//! Filling the table: every solution on every case, side by side.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::{Build, Cell, Entry, Evidence, Row, Table, inputs};
use crate::base::text::counted;
use crate::base::{Error, Result, Shard};
use crate::compare::identical;
use crate::exec::Start;
use crate::judge::{Judge, Judgement, Solution, Verdict};
use crate::problem::cases::{Case, Content};

/// How many failures keep their diff and standard error: in all, and for one solution.
const EVIDENCE: usize = 3000;
const EVIDENCE_EACH: usize = 64;
/// The bytes kept of an output that a checker rejected.
const OUTPUT: usize = 1 << 10;

pub struct Plan<'a> {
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

/// How a case's input gets to the solutions.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Supply {
    AsStored,
    Rewritten,
    Never,
}

/// A row whose cells arrive in any order.
struct Filling {
    cells: Vec<Option<Cell>>,
    with_evidence: BTreeSet<usize>,
}

impl Plan<'_> {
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
        let supplies = self.supplies(judge)?;
        let is_due =
            |entry, case: usize| supplies[case] != Supply::Never && self.takes(entry, case);
        let count = |entry| {
            (0..self.cases.len())
                .filter(|case| is_due(entry, *case))
                .count()
        };
        let entered: Vec<_> = (0..self.entries.len())
            .filter(|entry| count(*entry) > 0)
            .collect();
        let sources: Vec<_> = entered
            .iter()
            .map(|entry| self.entries[*entry].source.clone())
            .collect();
        judge.events.stage(
            &format!("Building {}", counted(sources.len(), "solution")),
            None,
        );
        let solutions = judge.enter_all(&sources)?;

        let runs: usize = entered.iter().map(|entry| count(*entry)).sum();
        judge.events.stage(
            &format!("Judging {}", counted(runs, "run")),
            Some(runs as u64),
        );
        let empty = |_| {
            Mutex::new(Filling {
                cells: vec![None; self.cases.len()],
                with_evidence: BTreeSet::new(),
            })
        };
        let rows: Vec<_> = solutions.iter().map(empty).collect();
        let kept = (EVIDENCE / rows.len().max(1)).clamp(1, EVIDENCE_EACH);
        (0..self.cases.len())
            .flat_map(|case| (0..rows.len()).map(move |row| (row, case)))
            .filter(|(row, case)| is_due(entered[*row], *case))
            .par_bridge()
            .try_for_each(|(row, case)| {
                let cell = cell(judge, &solutions[row], &self.cases[case], supplies[case])?;
                rows[row]
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .add(case, cell, kept);
                judge.events.advance(1);
                Ok(())
            })?;

        let rows = entered
            .iter()
            .zip(solutions)
            .zip(rows)
            .map(|((entry, solution), filled)| Row {
                build: match solution.refusal() {
                    Some(message) => Build::Refused(message.to_owned()),
                    None => Build::Ready {
                        limits: solution.limits,
                        hint: solution.hint().map(str::to_owned),
                    },
                },
                solution: solution.name,
                expectation: self.entries[*entry].expectation,
                cells: filled
                    .into_inner()
                    .unwrap_or_else(PoisonError::into_inner)
                    .cells,
            });
        Ok(Table {
            cases: self.cases.to_vec(),
            rows: rows.collect(),
        })
    }

    /// Validates the inputs before anything is built, so that the first bad one is refused at once.
    fn supplies(&self, judge: &Judge) -> Result<Vec<Supply>> {
        let supply = |(index, case): (usize, &Case)| {
            if !(0..self.entries.len()).any(|entry| self.takes(entry, index)) {
                return Ok(Supply::Never);
            }
            match inputs::admitted(judge, case)? {
                Ok(input) if identical(&input, &case.input.open()?)? => Ok(Supply::AsStored),
                Ok(_) => Ok(Supply::Rewritten),
                Err(_) if self.on_invalid == OnInvalid::Skip => Ok(Supply::Never),
                Err(invalid) => Err(Error::Input(invalid.in_file(case.label()))),
            }
        };
        super::in_order(self.cases.par_iter().enumerate(), supply)
    }
}

fn cell(judge: &Judge, solution: &Solution, case: &Case, supply: Supply) -> Result<Cell> {
    let input = match supply {
        Supply::Rewritten => inputs::admitted(judge, case)?
            .map_err(|invalid| Error::Input(invalid.in_file(case.label())))?,
        Supply::AsStored | Supply::Never => case.input.open()?,
    };
    let answer = case.answer.as_ref().map(Content::open).transpose()?;
    let judgement = judge
        .judge(solution, &input, answer.as_ref(), Start::Cold)
        .map_err(|error| super::on_case(error, case, Some(&solution.name)))?;
    Ok(Cell {
        verdict: judgement.verdict,
        detail: judgement.detail.clone(),
        usage: judgement.usage,
        evidence: match judgement.verdict {
            Verdict::Accepted | Verdict::CompileError => None,
            _ => Some(Box::new(Evidence::of(judgement)?)),
        },
    })
}

impl Evidence {
    pub fn of(judgement: Judgement) -> Result<Self> {
        let is_shown = matches!(judgement.verdict, Verdict::WrongAnswer | Verdict::Unchecked)
            && judgement.difference.is_none();
        Ok(Self {
            output: if is_shown {
                Some(judgement.stdout.head(OUTPUT)?.into_owned())
            } else {
                None
            },
            difference: judgement.difference.map(|difference| *difference),
            stderr: judgement.stderr,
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
