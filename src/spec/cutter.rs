//! The tools that types cut their values with: which positions go, and where the others end up.

use super::expr::Expr;
use super::model::{Domain, Format, Length};
use super::scope::{Cursor, Scope};
use super::value::{FieldId, Instance, Int};

/// An edit may pad an input, but only a small one and not by much.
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
    pub manner: Manner,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manner {
    /// Numbers bounded by the axis are positions on it and follow their items; vertices merge into their neighbours.
    Follow,
    /// Such numbers keep their values; vertices vanish with their edges where the graph allows.
    Drop,
}

/// The positions that go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Band {
    pub start: usize,
    pub count: usize,
}

impl Band {
    pub fn holds(self, at: usize) -> bool {
        at >= self.start && at - self.start < self.count
    }

    /// Where a position ends up. One inside the band goes to the item after it.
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

    /// What goes when `old` items become the `new` number that `size` gives: the cut's band, or else the last ones.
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
                .filter(|cut| cut.manner == Manner::Follow),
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

    /// The new length of the row or repeat `id`, which had `old` items, and those that go.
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
