//! The verdicts of some solutions on some cases, and whether each solution did what it should.

use super::submissions::Expectation;
use crate::base::{Blob, Result};
use crate::compare::Difference;
use crate::exec::{Built, Limits, Usage};
use crate::judge::{Judgement, Solution, Verdict};
use crate::problem::cases::Case;

/// The bytes kept of an output that has no difference to show.
const OUTPUT: usize = 1 << 10;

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
    /// This machine lacks what it takes, as its cells say.
    Unavailable,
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
    /// This machine cannot run it.
    NotJudged,
}

impl Build {
    pub fn of(solution: &Solution) -> Self {
        match &solution.built {
            Built::Ready(program) => Self::Ready {
                limits: solution.limits,
                hint: program.hint().map(str::to_owned),
            },
            Built::Refused(message) => Self::Refused(message.clone()),
            Built::Unavailable(_) => Self::Unavailable,
        }
    }
}

impl Cell {
    pub fn of(judgement: Judgement) -> Result<Self> {
        let evidence = match judgement.verdict {
            Verdict::Accepted | Verdict::CompileError => None,
            _ => Some(Box::new(Evidence::of(&judgement)?)),
        };
        Ok(Self {
            verdict: judgement.verdict,
            detail: judgement.detail,
            usage: judgement.usage,
            evidence,
        })
    }
}

impl Evidence {
    pub fn of(judgement: &Judgement) -> Result<Self> {
        let mut evidence = Self::of_output(judgement.difference.clone(), &judgement.stdout)?;
        if !matches!(
            judgement.verdict,
            Verdict::WrongAnswer | Verdict::Disagrees | Verdict::Unchecked
        ) {
            evidence.output = None;
        }
        evidence.stderr.clone_from(&judgement.stderr);
        Ok(evidence)
    }

    pub fn of_output(difference: Option<Box<Difference>>, output: &Blob) -> Result<Self> {
        Ok(Self {
            output: match difference {
                Some(_) => None,
                None => Some(output.head(OUTPUT)?.into_owned()),
            },
            difference: difference.map(|difference| *difference),
            stderr: Vec::new(),
        })
    }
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

    /// What this machine lacks to run the solution, if anything.
    pub fn obstacle(&self) -> Option<&str> {
        let mut cells = self.judged().map(|(_, cell)| cell);
        let cell = cells.find(|cell| cell.verdict == Verdict::NotJudged)?;
        Some(&cell.detail)
    }

    pub fn standing(&self) -> Standing {
        if self.obstacle().is_some() {
            return Standing::NotJudged;
        }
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
    /// How many solutions this machine cannot run.
    pub fn not_judged(&self) -> usize {
        self.rows.iter().filter_map(Row::obstacle).count()
    }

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
