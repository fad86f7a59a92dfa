//! Which cases catch which known wrong solutions.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use super::survivors::SurvivorSearch;
use crate::base::{Error, Result};
use crate::commands::suite::{Build, Row, SuiteOptions, Table};
use crate::judge::Judge;
use crate::problem::cases::Case;
use crate::problem::package::Submission;

pub struct WrongSolutions {
    pub table: Table,
    /// One for each row of the table.
    pub detections: Vec<Detection>,
    /// The indices of a few cases that between them catch every solution that the whole set does.
    pub subset: Vec<usize>,
}

/// Whether the cases catch one wrong solution.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Detection {
    /// It fails the cases with these indices.
    Caught(Vec<usize>),
    /// It passes every case. This is the index of a new input that it fails on, if one was found.
    Survived(Option<usize>),
    /// It does not compile, which says nothing about the cases.
    DoesNotCompile,
}

impl WrongSolutions {
    /// Also returns how much of `time` the search for new inputs took.
    pub(super) fn of(
        judge: &Judge,
        entries: &[Submission],
        cases: &[Case],
        search: &mut SurvivorSearch<'_>,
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
        let mut detections: Vec<_> = table.rows.iter().map(detection).collect();
        for (index, entry) in entries.iter().enumerate() {
            if detections[index] == Detection::Survived(None) {
                survivors.push((index, judge.build(&entry.source)?));
            }
        }
        let started = Instant::now();
        let (indices, solutions): (Vec<_>, Vec<_>) = survivors.into_iter().unzip();
        for (index, new_input) in indices.into_iter().zip(search.against(&solutions, time)?) {
            detections[index] = Detection::Survived(new_input.map(|found| found.0));
        }
        let catchers: Vec<_> = detections.iter().filter_map(Detection::catchers).collect();
        Ok((
            Self {
                subset: cover(&catchers),
                table,
                detections,
            },
            started.elapsed(),
        ))
    }

    pub fn caught(&self) -> usize {
        self.detections
            .iter()
            .filter_map(Detection::catchers)
            .count()
    }
}

impl Detection {
    pub fn catchers(&self) -> Option<&[usize]> {
        match self {
            Self::Caught(cases) => Some(cases),
            Self::Survived(_) | Self::DoesNotCompile => None,
        }
    }
}

fn detection(row: &Row) -> Detection {
    let cases: Vec<_> = row.failures().map(|(case, _)| case).collect();
    match row.build {
        Build::Refused(_) | Build::Unavailable => Detection::DoesNotCompile,
        Build::Ready { .. } if cases.is_empty() => Detection::Survived(None),
        Build::Ready { .. } => Detection::Caught(cases),
    }
}

/// A small hitting set: it has a member of each of the sorted `lists`. Members are chosen greedily, and
/// then those that later choices made needless are dropped.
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
