//! Learning which inputs are too large for a slow reference.

use std::sync::{Mutex, PoisonError};

use crate::spec::model::Role;
use crate::spec::{Format, Instance};

/// The ways in which an input makes a naive program slow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InputSize {
    /// The longest list, or the cells of the largest grid.
    pub longest: usize,
    /// How many of [`Self::MAGNITUDES`] the largest value exceeds.
    magnitude: usize,
    has_many_tests: bool,
}

impl InputSize {
    const MAGNITUDES: [u128; 3] = [26, 1_000, 1_000_000];

    pub fn of(format: &Format, instance: &Instance) -> Self {
        let (tests, others): (Vec<_>, Vec<_>) = format
            .axes(instance)
            .into_iter()
            .partition(|axis| axis.role == Role::Tests);
        let lengths = format
            .ids()
            .flat_map(|id| instance.column(id))
            .filter_map(|value| Some(value.items()?.len()));
        let largest = format
            .plain_fields()
            .flat_map(|id| instance.atoms(id))
            .map(i128::unsigned_abs)
            .max()
            .unwrap_or(0);
        Self {
            longest: others
                .iter()
                .map(|axis| axis.len)
                .chain(lengths)
                .max()
                .unwrap_or(0),
            magnitude: Self::MAGNITUDES.partition_point(|limit| *limit < largest),
            has_many_tests: tests.iter().any(|axis| axis.len > 16),
        }
    }

    /// Of an input that has no description.
    pub fn of_bytes(len: u64) -> Self {
        Self {
            longest: len as usize,
            magnitude: 0,
            has_many_tests: false,
        }
    }

    /// A program that does not finish such an input is not slow, but stuck.
    pub fn is_tiny(self) -> bool {
        self.longest <= 4 && self.magnitude == 0 && !self.has_many_tests
    }

    fn covers(self, other: Self) -> bool {
        self.longest >= other.longest
            && self.magnitude >= other.magnitude
            && self.has_many_tests >= other.has_many_tests
    }
}

/// The sizes that were too large. An input is ruled out if it is at least as large in every way as one.
#[derive(Default)]
pub struct SizeLimit(Mutex<Vec<InputSize>>);

impl SizeLimit {
    pub fn allows(&self, size: InputSize) -> bool {
        size.is_tiny()
            || !self
                .0
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .iter()
                .any(|large| size.covers(*large))
    }

    /// Rules out inputs like `size` from `percent` of its length on.
    pub fn lower(&self, size: InputSize, percent: usize) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // Learning a size costs a timeout, so after the first we blame the length alone, unless it is short.
        let magnitude = if !known.is_empty() && size.longest > 8 {
            0
        } else {
            size.magnitude
        };
        known.push(InputSize {
            longest: size.longest * percent / 100,
            magnitude,
            ..size
        });
    }
}
