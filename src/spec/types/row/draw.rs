//! Drawing a row's length and items, at random or from a guide's suggestion.

use super::brackets;
use crate::spec::draw::{self, Drawer};
use crate::spec::expr::{Expr, Fold};
use crate::spec::model::{Kind, Length, Role, Row};
use crate::spec::value::{FieldId, Int, Span, Value};

impl Row {
    pub(super) fn draw_items(
        &self,
        drawer: &mut Drawer<'_>,
        id: FieldId,
    ) -> draw::Result<Vec<Int>> {
        let len = self.draw_len(drawer, id)?;
        if len == 0 {
            return Ok(Vec::new());
        }
        let mut span = drawer.span(id, &self.domain)?;
        for (term, budget) in drawer.budgets(id) {
            if let Expr::Fold(Fold::Sum, _) = term {
                span.high = span.nearest(budget.high / len as Int);
            }
        }
        let mut items = match self.parents {
            Some(parents) => parents.draw(drawer, len),
            None if self.distinct && span.count() < len as Int => {
                return Err(drawer.unmet(id, "enough different values"));
            }
            None => match self.echo(drawer, id, len, span) {
                Some(items) => items,
                None => drawer.sequence(id, &self.domain, len, span, self.distinct),
            },
        };
        if self.domain.has_space() {
            // The space is the alphabet's last symbol, which most spreads would seldom pick.
            let chance = drawer.rng.pick(&[0, 10, 20, 40]);
            items
                .iter_mut()
                .filter(|_| drawer.rng.percent(chance))
                .for_each(|item| *item = span.high);
        }
        Ok(items)
    }

    pub(super) fn fit_items(&self, drawer: &mut Drawer<'_>, id: FieldId) -> Option<Vec<Int>> {
        let (mut lengths, span) = (self.lengths(drawer, id), drawer.scope.span(&self.domain));
        if lengths.count() > 1 {
            lengths = drawer.roomy(id, Role::Length, lengths);
        }
        let mut items = match self.parents {
            Some(parents) => parents.fit(drawer, id, lengths.low as usize)?,
            None => drawer.guided_items(id, span, lengths)?,
        };
        if self.distinct {
            spread_out(&mut items, span)?;
        }
        Some(items)
    }

    /// The value with `items` sorted or balanced, if the options ask for that.
    pub(super) fn arranged(&self, mut items: Vec<Int>) -> Value {
        if self.sorted {
            items.sort_unstable();
        }
        if self.balanced {
            items.truncate(items.len() & !1);
            brackets::balance(&mut items);
        }
        Value::Row(items.into_iter().collect())
    }

    /// The lengths that the generator may choose from.
    fn lengths(&self, drawer: &Drawer<'_>, id: FieldId) -> Span {
        let mut lengths = drawer.scope.lengths(&self.length);
        if let Length::Free(..) = self.length {
            lengths = drawer.allowed_lengths(id, lengths);
            if self.distinct {
                lengths.high = lengths.high.min(drawer.scope.span(&self.domain).count());
            }
        }
        if self.balanced {
            lengths = Span::new(
                lengths.low + lengths.low % 2,
                lengths.high - lengths.high % 2,
            );
        }
        lengths
    }

    fn draw_len(&self, drawer: &mut Drawer<'_>, id: FieldId) -> draw::Result<usize> {
        let lengths = self.lengths(drawer, id);
        let len = match lengths.count() {
            ..1 => return Err(drawer.unmet(id, "a length that is allowed")),
            1 => lengths.low,
            _ => drawer.size(id, Role::Length, lengths),
        };
        drawer.claim(id, len)?;
        Ok((if self.balanced { len + len % 2 } else { len }) as usize)
    }

    /// Sometimes copies a part of an earlier row, perhaps reversed, shuffled or changed in one item.
    /// Independent random rows would rarely be substrings or anagrams of one another.
    fn echo(
        &self,
        drawer: &mut Drawer<'_>,
        id: FieldId,
        len: usize,
        span: Span,
    ) -> Option<Vec<Int>> {
        let format = drawer.scope.format;
        let is_like = |other: &FieldId| matches!(&format[*other].kind, Kind::Row(earlier) if earlier.domain.is_like(&self.domain));
        let source = (0..=id.0)
            .rev()
            .map(FieldId)
            .filter(is_like)
            .find_map(|other| drawer.scope.value(other)?.items());
        let source = source.filter(|items| items.len() > 0 && !self.distinct)?;
        if matches!(drawer.scale, draw::Scale::Least | draw::Scale::Most) || !drawer.rng.percent(25)
        {
            return None;
        }
        let spare = source.len().saturating_sub(len);
        let any = drawer.rng.between(0, spare);
        let start = drawer.rng.pick(&[0, spare, any]);
        let mut items: Vec<_> = (start..start + len)
            .map(|at| span.nearest(source.get(at % source.len())))
            .collect();
        match drawer.rng.below(6) {
            0 => items.reverse(),
            1 => drawer.rng.shuffle(&mut items),
            2 => {
                items[drawer.rng.below(len)] =
                    span.nearest(source.get(drawer.rng.below(source.len())))
            }
            _ => {}
        }
        drawer.note(Some("echo"));
        Some(items)
    }
}

/// Makes the items differ while they keep their order, if `span` has that many values.
fn spread_out(items: &mut [Int], span: Span) -> Option<()> {
    let mut order: Vec<_> = (0..items.len()).collect();
    order.sort_by_key(|at| items[*at]);
    let mut least = span.low;
    for (after, at) in (0..items.len() as Int).rev().zip(order) {
        items[at] = items[at].max(least).min(span.high - after);
        least = items[at] + 1;
    }
    (span.count() >= items.len() as Int).then_some(())
}
