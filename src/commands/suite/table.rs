//! The verdicts of some solutions on some cases, and whether each solution did what it should.

use crate::base::{Blob, Result};
use crate::compare::{Difference, Score};
use crate::exec::interaction::Transcript;
use crate::exec::{Built, Limits, Usage};
use crate::judge::{Judgement, Solution, Verdict};
use crate::problem::Expectation;
use crate::problem::cases::Case;
use crate::problem::scoring::Grade;

/// The bytes kept of an output that has no difference to show.
const OUTPUT: usize = 1 << 10;

pub struct Table {
    pub cases: Vec<Case>,
    pub rows: Vec<Row>,
    pub has_points: bool,
}

pub struct Row {
    pub solution: String,
    pub expectation: Option<Expectation>,
    /// How its results as a whole fall short of that.
    pub unmet: Option<String>,
    pub grade: Grade,
    pub build: Build,
    /// One for each case of the table; nothing where another shard has the run, or its judge would skip it.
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
    /// What a checker awarded, where that is not simply all or nothing.
    pub score: Option<Score>,
    /// Whether it is a failure that the solution's filing does not account for.
    pub is_unexpected: bool,
    /// Kept for a solution's first failures and unchecked runs only, so that memory does not follow their number.
    pub evidence: Option<Box<Evidence>>,
}

#[derive(Debug, Clone, Default)]
pub struct Evidence {
    pub difference: Option<Difference>,
    /// The start of an output that has no difference to show: a checker ruled, or nothing did.
    pub output: Option<Vec<u8>>,
    /// The end of standard error.
    pub stderr: Vec<u8>,
    pub transcript: Option<Transcript>,
}

/// Whether a solution did what it should: pass, or fail as its folder says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Met,
    /// It failed on this case in a way that it must not.
    FailedOn(usize),
    /// It does not fail, or does not score, as its filing requires.
    Unmet,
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
    /// With `keeps_stderr`, an accepted run that wrote to standard error has evidence too.
    pub fn of(judgement: Judgement, is_unexpected: bool, keeps_stderr: bool) -> Result<Self> {
        let evidence = match judgement.verdict {
            Verdict::Accepted if keeps_stderr && !judgement.stderr.is_empty() => {
                Some(Box::new(Evidence::of(&judgement)?))
            }
            Verdict::Accepted | Verdict::CompileError => None,
            _ => Some(Box::new(Evidence::of(&judgement)?)),
        };
        Ok(Self {
            verdict: judgement.verdict,
            detail: judgement.detail,
            usage: judgement.usage,
            score: judgement.score,
            is_unexpected,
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
        evidence.transcript.clone_from(&judgement.transcript);
        Ok(evidence)
    }

    pub fn of_output(difference: Option<Box<Difference>>, output: &Blob) -> Result<Self> {
        Ok(Self {
            output: match difference {
                Some(_) => None,
                None => Some(output.head(OUTPUT)?.into_owned()),
            },
            difference: difference.map(|difference| *difference),
            ..Self::default()
        })
    }
}

impl Standing {
    pub fn is_failure(self) -> bool {
        matches!(self, Self::FailedOn(_) | Self::Unmet)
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

    /// The verdict of the whole, unless that rests on cases which were not run.
    pub fn verdict(&self) -> Option<Verdict> {
        let first_failure = || self.failures().next().map(|(_, cell)| cell.verdict);
        self.grade.verdict.or_else(first_failure)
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
        if let Some((index, _)) = self.judged().find(|(_, cell)| cell.is_unexpected) {
            return Standing::FailedOn(index);
        }
        if self.unmet.is_some() {
            return Standing::Unmet;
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
            .map(|(_, cell)| cell.usage)
            .fold(Usage::default(), Usage::max)
    }
}

impl Table {
    /// The columns of its score table, if it has one.
    pub fn groups(&self) -> Vec<&Grade> {
        let first = self.rows.first().filter(|_| self.has_points);
        first.map_or_else(Vec::new, |row| row.grade.columns())
    }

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
