//! What a search went through, for the report of one that finds nothing.

use std::collections::{BTreeSet, HashSet};
use std::hash::BuildHasher;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::Origin;
use super::driver::{Attempt, Proposal};
use crate::base::Result;

/// Distinct inputs are counted up to this many, so that memory does not grow with a search's length.
const MAX_DISTINCT: usize = 1 << 14;

#[derive(Debug, Default)]
pub struct Statistics {
    /// How many saved cases were judged, and how many new ones.
    pub replayed: u64,
    pub tried: u64,
    /// The new ones that had no answer, and could only show a crash or an exceeded limit.
    pub unchecked: u64,
    /// Large inputs that were passed over, to leave a slow solution time for small ones.
    pub skipped: u64,
    /// Inputs that were passed over, since only their answers could tell whether they are valid.
    pub unknown: u64,
    pub families: BTreeSet<String>,
    pub largest_bytes: u64,
    /// Of all the new inputs together.
    pub bytes: u64,
    pub time: Duration,
    /// Whether a run was abandoned because it went on well past the time budget.
    pub was_cut_off: bool,
    hashes: HashSet<u64>,
    extremes: Mutex<Extremes>,
}

#[derive(Debug, Default)]
pub struct Extremes {
    pub largest: Option<Proposal>,
    /// For each solution, the case that took it the most processor time.
    pub slowest: Vec<Option<(Duration, Proposal)>>,
}

/// What the counts need to know of one case.
pub(super) enum Sample {
    Saved,
    New {
        bytes: u64,
        hash: Option<u64>,
        family: Option<String>,
        is_checked: bool,
    },
}

impl Statistics {
    pub(super) fn new(solutions: usize) -> Self {
        let (largest, slowest) = (None, vec![None; solutions]);
        Self {
            extremes: Mutex::new(Extremes { largest, slowest }),
            ..Self::default()
        }
    }

    /// How many of the new inputs were different, unless there were too many to count.
    pub fn distinct(&self) -> Option<u64> {
        (self.hashes.len() < MAX_DISTINCT).then_some(self.hashes.len() as u64)
    }

    pub fn extremes(&self) -> MutexGuard<'_, Extremes> {
        self.extremes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The part of the bookkeeping that needs the whole case, which is done on its worker.
    pub(super) fn sample(&self, attempt: &Attempt) -> Result<Sample> {
        let Attempt { case, origin, .. } = attempt;
        let kept = || Proposal {
            case: case.without_instance(),
            origin: origin.clone(),
        };
        let (bytes, mut extremes) = (case.input().len(), self.extremes());
        if (extremes.largest.as_ref()).is_none_or(|largest| bytes > largest.case.input().len()) {
            extremes.largest = Some(kept());
        }
        for (solution, judgement) in &attempt.judgements {
            let (slowest, cpu) = (&mut extremes.slowest[*solution], judgement.usage.cpu);
            if slowest.as_ref().is_none_or(|(most, _)| cpu > *most) {
                *slowest = Some((cpu, kept()));
            }
        }
        drop(extremes);
        let family = match origin {
            Origin::Saved => return Ok(Sample::Saved),
            Origin::Generated { family, .. } => Some(family),
            Origin::Guided { .. } | Origin::Given | Origin::GivenUntrusted | Origin::Edited => None,
        };
        let hash = match self.distinct() {
            Some(_) => Some(foldhash::fast::FixedState::default().hash_one(case.input().bytes()?)),
            None => None,
        };
        Ok(Sample::New {
            bytes,
            hash,
            family: family.filter(|it| !self.families.contains(*it)).cloned(),
            is_checked: case.expected().is_some(),
        })
    }

    pub(super) fn add(&mut self, sample: Sample) {
        match sample {
            Sample::Saved => self.replayed += 1,
            Sample::New {
                bytes,
                hash,
                family,
                is_checked,
            } => {
                self.tried += 1;
                self.bytes += bytes;
                self.unchecked += u64::from(!is_checked);
                self.largest_bytes = self.largest_bytes.max(bytes);
                self.families.extend(family);
                self.hashes.extend(hash);
            }
        }
    }
}
