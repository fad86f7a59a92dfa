//! Which cases catch which known wrong solutions.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::witness::Witnesses;
use crate::base::{Error, Result};
use crate::commands::suite::{Build, Row, SuiteOptions, Table};
use crate::judge::Judge;
use crate::problem::cases::Case;
use crate::problem::package::Submission;

pub struct Catch {
    pub table: Table,
    /// One for each row of the table.
    pub suspects: Vec<Suspect>,
    /// A few of the table's cases, which catch all that the whole set does.
    pub subset: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Suspect {
    /// By these cases of the table.
    Caught(Vec<usize>),
    /// With the index of a witness against it, if one was found.
    Survived(Option<usize>),
    /// It does not compile, which says nothing about the cases.
    Refused,
}

impl Catch {
    /// Gives too how much of `time` the search took.
    pub(super) fn of(
        judge: &Judge,
        entries: &[Submission],
        cases: &[Case],
        witnesses: &mut Witnesses<'_>,
        time: Duration,
    ) -> Result<(Self, Duration)> {
        let table = SuiteOptions::new(entries, cases).run(judge)?;
        if let Some((row, cause)) = table
            .rows
            .iter()
            .find_map(|row| Some((row, row.obstacle()?)))
        {
            return Err(Error::Judge(format!(
                "cannot judge {}: {cause}",
                row.solution
            )));
        }
        let mut survivors = Vec::new();
        let mut suspects: Vec<_> = table.rows.iter().map(suspect).collect();
        for (index, entry) in entries.iter().enumerate() {
            if suspects[index] == Suspect::Survived(None) {
                survivors.push((index, judge.build(&entry.source)?));
            }
        }
        let started = Instant::now();
        let (indices, solutions): (Vec<_>, Vec<_>) = survivors.into_iter().unzip();
        for (index, witness) in indices
            .into_iter()
            .zip(witnesses.against(&solutions, time)?)
        {
            suspects[index] = Suspect::Survived(witness.map(|found| found.0));
        }
        let catchers: Vec<_> = suspects.iter().filter_map(Suspect::catchers).collect();
        Ok((
            Self {
                subset: cover(&catchers),
                table,
                suspects,
            },
            started.elapsed(),
        ))
    }

    pub fn caught(&self) -> usize {
        self.suspects.iter().filter_map(Suspect::catchers).count()
    }
}

impl Suspect {
    pub fn catchers(&self) -> Option<&[usize]> {
        match self {
            Self::Caught(cases) => Some(cases),
            Self::Survived(_) | Self::Refused => None,
        }
    }
}

fn suspect(row: &Row) -> Suspect {
    let cases: Vec<_> = row.failures().map(|(case, _)| case).collect();
    match row.build {
        Build::Refused(_) | Build::Unavailable => Suspect::Refused,
        Build::Ready { .. } if cases.is_empty() => Suspect::Survived(None),
        Build::Ready { .. } => Suspect::Caught(cases),
    }
}

/// A small set with a member of each sorted list: chosen greedily, and then rid of whatever the
/// later choices made needless.
fn cover(lists: &[&[usize]]) -> Vec<usize> {
    let (mut open, mut chosen) = (lists.to_vec(), Vec::new());
    let hits = |lists: &[&[usize]], case: usize| {
        lists
            .iter()
            .filter(|list| list.binary_search(&case).is_ok())
            .count()
    };
    // The shortest list leaves the least choice, so one of its members is taken first.
    while let Some(shortest) = open.iter().min_by_key(|list| list.len()) {
        let best = shortest
            .iter()
            .copied()
            .max_by_key(|case| (hits(&open, *case), Reverse(*case)));
        let best = best.expect("a caught solution has a case");
        open.retain(|list| !list.contains(&best));
        chosen.push(best);
    }
    for case in chosen.clone() {
        if lists.iter().all(|list| {
            chosen
                .iter()
                .any(|other| *other != case && list.contains(other))
        }) {
            chosen.retain(|other| *other != case);
        }
    }
    chosen.sort_unstable();
    chosen
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_subset_has_no_needless_case() {
        // The case that catches the most is not needed.
        assert_eq!(
            super::cover(&[&[0, 1], &[0, 1], &[0, 2], &[0, 2], &[1, 3, 5], &[2, 4, 6]]),
            [1, 2]
        );
        assert!(super::cover(&[]).is_empty());
    }
}
