//! The tools that types are cut with.
//!
//! A cut removes a band of positions along one size, such as items 3 to 5 of `n`. Every field that
//! depends on that size loses the same band, and indices into it are renumbered.

use super::expr::Expr;
use super::model::{Domain, Format, Length};
use super::scope::{Cursor, Scope};
use super::value::{FieldId, Instance, Int};

/// The most items that an edit may add, when a size that depends on a changed value grows.
pub const MAX_PADDING: usize = 10_000;

/// One value of one field: a field inside a repeat has many.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub field: FieldId,
    pub occurrence: usize,
}

/// The removal of `count` positions from `start` on, along the size at `place`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cut {
    pub place: Place,
    pub start: usize,
    pub count: usize,
    pub mode: CutMode,
}

/// What a cut does to the values that refer to positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CutMode {
    /// Numbers bounded by the size are taken for indices and renumbered. Removed vertices merge into
    /// their neighbours.
    Follow,
    /// Such numbers keep their values. Removed vertices take their edges with them, if the graph's
    /// options allow.
    Drop,
}

/// A run of consecutive positions that are removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Band {
    pub start: usize,
    pub count: usize,
}

impl Band {
    pub fn holds(self, at: usize) -> bool {
        at >= self.start && at - self.start < self.count
    }

    /// The position's index after the removal. One inside the band maps to the first item after it.
    pub fn shift(self, at: usize) -> usize {
        at.saturating_sub(self.count).max(at.min(self.start))
    }
}

pub struct Cutter<'a> {
    /// The new input.
    pub scope: Scope<'a>,
    /// The old input.
    pub cursor: Cursor<'a>,
    cuts: &'a [Cut],
    /// For each grid, the rows and the columns that its latest value lost.
    pub bands: Vec<Option<(Band, Band)>>,
}

impl<'a> Cutter<'a> {
    pub fn new(format: &'a Format, old: &'a Instance, cuts: &'a [Cut]) -> Self {
        Self {
            scope: Scope::new(format),
            cursor: Cursor::new(old),
            cuts,
            bands: vec![None; format.fields.len()],
        }
    }

    /// The cut on the latest value of a field that `applies` to.
    pub fn cut_on(&self, applies: impl Fn(FieldId) -> bool) -> Option<Cut> {
        self.cuts.iter().copied().find(|cut| {
            applies(cut.place.field)
                && self.cursor.taken(cut.place.field) == cut.place.occurrence + 1
        })
    }

    /// The band to remove when `size` changes from `old` to `new`: that of the cut on `size`, or else
    /// the last items.
    pub fn band(&self, size: &Expr, old: usize, new: usize) -> Option<Band> {
        let start = self
            .cut_on(|field| size.mentions(field))
            .map_or(new, |cut| cut.start.min(new));
        (new <= old + MAX_PADDING).then_some(Band {
            start,
            count: old.saturating_sub(new),
        })
    }

    /// A function that moves a value into the new range of `domain`. An index follows the item that it pointed to.
    pub fn fitter(&self, domain: &Domain) -> impl Fn(Int) -> Int + use<> {
        let span = self.scope.span(domain);
        let cut = match domain {
            Domain::Int { high, .. } => self
                .cut_on(|field| high.mentions(field))
                .filter(|cut| cut.mode == CutMode::Follow),
            _ => None,
        };
        let base = domain.span().low.clamp(0, 1);
        move |value| match (cut, usize::try_from(value - base)) {
            (Some(Cut { start, count, .. }), Ok(at)) => {
                span.nearest(Band { start, count }.shift(at) as Int + base)
            }
            _ => span.nearest(value),
        }
    }

    /// The new length of the row or repeat `id`, which had `old` items, and the band that it loses.
    pub fn resize(&self, id: FieldId, length: &Length, old: usize) -> Option<(usize, Band)> {
        if let Length::Exact(size) = length {
            let new = self.scope.count(size)?;
            return Some((new, self.band(size, old, new)?));
        }
        let (start, count) = self
            .cut_on(|field| field == id)
            .map_or((old, 0), |cut| (cut.start, cut.count));
        let new = usize::try_from(
            self.scope
                .lengths(length)
                .nearest(old.checked_sub(count)? as Int),
        )
        .ok()?;
        (new <= old + MAX_PADDING).then_some((
            new,
            Band {
                start: start.min(new),
                count: old.saturating_sub(new),
            },
        ))
    }
}
