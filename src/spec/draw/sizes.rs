//! Drawing the integers that decide how large an input is.

use super::{Drawer, Scale};
use crate::spec::expr::Expr;
use crate::spec::model::{Domain, Kind, Role};
use crate::spec::solve::bisect;
use crate::spec::value::{FieldId, Int, Span};

impl Drawer<'_> {
    /// A size from `span`, which is not empty.
    pub fn size(&mut self, id: FieldId, role: Role, span: Span) -> Int {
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
        let high = self
            .roomy(id, role, Span::new(span.low, span.nearest(cap)))
            .high;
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

    /// The sizes of `span` that there is room for. The lowest always counts as one.
    pub fn roomy(&mut self, id: FieldId, role: Role, span: Span) -> Span {
        let high = span.nearest(self.room_for(id, role));
        Span::new(
            span.low,
            self.largest_that_fits(id, Span::new(span.low, high)),
        )
    }

    /// This round's share of the room.
    fn share(&self) -> Int {
        self.rounds_left
            .iter()
            .fold(self.room, |room, (_, left)| room / left)
            .max(1)
    }

    /// The largest of `span` at which the fields that it sizes still fit, however they depend on it:
    /// `n` rows of `n` items need far more room than `n` items.
    fn largest_that_fits(&self, id: FieldId, span: Span) -> Int {
        if span.high <= 16 {
            return span.high;
        }
        let limit = (4 * self.share()).min(self.room + self.overdraft * 3 / 4);
        let fits = |size| self.fewest_values(id, size) <= limit;
        if fits(span.high) {
            span.high
        } else {
            bisect(span, fits).high
        }
    }

    /// About how many values the rest of the block needs if `id` is `size` and every later integer is at its lowest.
    fn fewest_values(&self, id: FieldId, size: Int) -> Int {
        let format = self.scope.format;
        let (mut numbers, mut total) = (vec![(id, size)], 0 as Int);
        // For each repeat that is passed, how many rounds it has with those around it.
        let mut rounds: Vec<(FieldId, Int)> = Vec::new();
        if let Kind::Repeat(_) = format[id].kind {
            rounds.push((id, size));
        }
        let later = format.ids().skip(id.0 + 1);
        for later in later.take_while(|later| format[*later].path.starts_with(&format[id].path)) {
            let (field, context) = (&format[later], self.scope.supposing(&numbers));
            // A size that cannot be computed has either overflowed, or depends on a list that is not drawn yet.
            let eval = |size: &Expr| {
                context
                    .eval(size)
                    .unwrap_or(if size.mentions(id) { Int::MAX } else { 1 })
            };
            let own = field
                .kind
                .sizes()
                .into_iter()
                .flatten()
                .fold(1, |product: Int, size| {
                    product.saturating_mul(eval(size).max(0))
                });
            let around = rounds
                .iter()
                .rfind(|(repeat, _)| field.path.iter().any(|block| block.owner == *repeat));
            let values = own.saturating_mul(around.map_or(1, |(_, rounds)| *rounds));
            match &field.kind {
                Kind::Repeat(_) => {
                    rounds.push((later, values));
                    // The middle round stands for all, where sizes depend on the round's number.
                    numbers.push((later, own / 2 + 1));
                    continue;
                }
                Kind::Scalar(Domain::Int { low, span, .. }) => {
                    numbers.push((later, context.eval(low).unwrap_or(span.low)))
                }
                _ => {}
            }
            total = total.saturating_add(values);
        }
        total
    }

    /// How large the size may be for this round to keep to its share of the room.
    fn room_for(&mut self, id: FieldId, role: Role) -> Int {
        let share = self.share();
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
                share / self.scope.eval(other).unwrap_or(1).max(1)
            }
            Some(other) if !other.mentions(id) && self.rng.percent(25) => share,
            _ => share.isqrt(),
        }
    }
}
