//! The verdicts of some solutions on some cases, and whether each solution did what it should.

use super::submissions::Expectation;
use crate::compare::Difference;
use crate::exec::{Limits, Usage};
use crate::judge::Verdict;
use crate::problem::cases::Case;

pub struct Table {
    pub cases: Vec<Case>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub solution: String,
    pub expectation: Option<&'static Expectation>,
    pub build: Build,
    /// One for each case of the table; nothing where another shard has the run.
    pub cells: Vec<Option<Cell>>,
}

pub enum Build {
    Ready {
        limits: Limits,
        hint: Option<String>,
    },
    /// With what the compiler said.
    Refused(String),
}

#[derive(Debug, Clone)]
pub struct Cell {
    pub verdict: Verdict,
    /// The cause in words.
    pub detail: String,
    pub usage: Usage,
    /// Kept for a solution's first failures and unchecked runs only, so that memory does not follow their number.
    pub evidence: Option<Box<Evidence>>,
}

#[derive(Debug, Clone)]
pub struct Evidence {
    pub difference: Option<Difference>,
    /// The start of an output that has no difference to show: a checker ruled, or nothing did.
    pub output: Option<Vec<u8>>,
    /// The end of standard error.
    pub stderr: Vec<u8>,
}

/// Whether a solution did what it should: pass, or fail as its folder says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Met,
    /// It failed on this case in a way that it must not.
    FailedOn(usize),
    /// It never failed in the way that its folder requires.
    Survived,
    /// It did not fail, but no output had an answer to be compared with.
    Unchecked,
}

impl Standing {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::FailedOn(_) | Self::Survived)
    }
}

impl Row {
    /// The cells that were judged, each with the index of its case.
    pub fn judged(&self) -> impl Iterator<Item = (usize, &Cell)> {
        self.cells
            .iter()
            .enumerate()
            .filter_map(|(index, cell)| Some((index, cell.as_ref()?)))
    }

    pub fn failures(&self) -> impl Iterator<Item = (usize, &Cell)> {
        self.judged().filter(|(_, cell)| cell.verdict.is_failure())
    }

    /// Whether `cell` is a failure that the solution's folder does not account for.
    pub fn is_unexpected(&self, cell: &Cell) -> bool {
        cell.verdict.is_failure()
            && !self
                .expectation
                .is_some_and(|filed| filed.allows(cell.verdict))
    }

    pub fn standing(&self) -> Standing {
        if let Some((index, _)) = self.judged().find(|(_, cell)| self.is_unexpected(cell)) {
            return Standing::FailedOn(index);
        }
        let required = self.expectation.map_or(&[][..], |filed| filed.required);
        if !required.is_empty()
            && !self
                .judged()
                .any(|(_, cell)| required.contains(&cell.verdict))
        {
            return Standing::Survived;
        }
        if self
            .judged()
            .all(|(_, cell)| cell.verdict == Verdict::Unchecked)
        {
            return Standing::Unchecked;
        }
        Standing::Met
    }

    /// How often each verdict came, in the order that they first did.
    pub fn tally(&self) -> Vec<(Verdict, usize)> {
        let mut tally: Vec<(Verdict, usize)> = Vec::new();
        for (_, cell) in self.judged() {
            match tally
                .iter_mut()
                .find(|(verdict, _)| *verdict == cell.verdict)
            {
                Some((_, count)) => *count += 1,
                None => tally.push((cell.verdict, 1)),
            }
        }
        tally
    }

    /// The most of each resource that any run used.
    pub fn peak(&self) -> Usage {
        self.judged()
            .fold(Usage::default(), |peak, (_, cell)| Usage {
                cpu: peak.cpu.max(cell.usage.cpu),
                wall: peak.wall.max(cell.usage.wall),
                memory: peak.memory.max(cell.usage.memory),
            })
    }
}

impl Table {
    pub fn has_failure(&self) -> bool {
        self.rows.iter().any(|row| row.standing().is_failure())
    }

    /// Whether there were runs, and not one had an answer to be compared with.
    pub fn is_unchecked(&self) -> bool {
        !self.rows.is_empty()
            && self
                .rows
                .iter()
                .all(|row| row.standing() == Standing::Unchecked)
    }
}
