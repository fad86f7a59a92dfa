//! Drawing the integers that decide how large an input is.

use super::{Drawer, Scale};
use crate::spec::Int;
use crate::spec::model::{FieldId, Kind, Role, Span};

impl Drawer<'_> {
    /// A size from `span`, which is not empty.
    pub(super) fn size(&mut self, id: FieldId, role: Role, span: Span) -> Int {
        let cap = self.scale.cap(span.high);
        let cap = match role {
            Role::Edges if self.scale.is_small() => {
                self.rng.pick(&[cap, cap + cap / 2, 2 * cap, cap * cap / 2])
            }
            Role::Edges => cap.saturating_mul(self.rng.pick(&[1, 2, 4])),
            _ => cap,
        };
        // A lower bound above the cap still leaves a few sizes to choose from.
        let cap = if self.scale.is_small() {
            cap.max(span.low + cap / 3)
        } else {
            cap
        };
        let high = span.nearest(cap.min(self.room_for(id, role)));
        let (any, low) = (
            self.rng.within(Span::new(span.low, high)),
            (span.low + self.rng.magnitude(3)).min(high),
        );
        let near = self
            .rng
            .within(Span::new(span.nearest(high - high / 3), high));
        let one = span.nearest(1);
        match (role, self.scale) {
            (_, Scale::Least) => span.low,
            (Role::Tests, Scale::Most) => one,
            (Role::Tests, Scale::Full) => self.rng.pick(&[one, one, high, low.max(one)]),
            (Role::Tests, _) => self.rng.pick(&[one, one, low.max(one), any, near]),
            (Role::Edges, Scale::Full) => self.rng.pick(&[high, high, any, span.low]),
            (Role::Side, Scale::Full) => {
                self.rng
                    .weighted(&[(14, high), (1, span.low), (1, span.nearest(high - 1))])
            }
            (_, Scale::Full | Scale::Most) => high,
            (_, Scale::UpTo(_)) => self.rng.pick(&[any, any, near]),
            (_, Scale::Part(_)) => self.rng.weighted(&[(6, near), (2, any), (1, low)]),
        }
    }

    /// How large the size may be for this round to keep to its share of the room.
    fn room_for(&mut self, id: FieldId, role: Role) -> Int {
        let share = self
            .rounds_left
            .iter()
            .fold(self.room, |room, (_, left)| room / left)
            .max(1);
        if role != Role::Side {
            return share;
        }
        let other_side = self
            .scope
            .format
            .fields
            .iter()
            .find_map(|field| match &field.kind {
                Kind::Grid(grid) if grid.rows.mentions(id) => Some(&grid.cols),
                Kind::Grid(grid) if grid.cols.mentions(id) => Some(&grid.rows),
                _ => None,
            });
        match other_side {
            Some(other) if other.fields().iter().all(|field| *field < id) => {
                share / other.eval(&self.scope).unwrap_or(1).max(1)
            }
            Some(other) if !other.mentions(id) && self.rng.percent(25) => share,
            _ => share.isqrt(),
        }
    }
}
