//! Drawing the value of one number, row or graph.

use super::numbers::{Order, Spread};
use super::{Drawer, Result, Scale, edges};
use crate::spec::Int;
use crate::spec::expr::{Expr, Fold, Lookup};
use crate::spec::model::{Domain, FieldId, Graph, Kind, Length, Role, Row, Span};
use crate::spec::value::Edge;

impl Drawer<'_> {
    pub(super) fn spread(&mut self, id: FieldId) -> Spread {
        *self.spreads[id.0]
            .get_or_insert_with(|| self.mood.unwrap_or_else(|| Spread::any(self.rng)))
    }

    pub(super) fn scalar(&mut self, id: FieldId, domain: &Domain) -> Result<Int> {
        let field = &self.scope.format[id];
        let whole = self.span(id, domain)?;
        // If the narrowing leaves nothing, any value lets the check name the obstacle.
        let span = Some(self.affordable(id, self.allowed(id, whole)))
            .filter(|span| !span.is_empty())
            .unwrap_or(whole);
        let value = match field.role {
            Role::Plain => self.spread_within(id, domain).draw(span, self.rng),
            role => self.size(id, role, span),
        };
        // A condition such as `n % 2 == 1` holds close by.
        let mut nearby = (0..=16)
            .flat_map(|step| [value - step, value + step])
            .filter(|value| span.contains(*value));
        Ok(nearby
            .find(|value| self.scope.would_meet_checks(id, *value))
            .unwrap_or(value))
    }

    /// An index or a word has no small or high values, so it should not follow the mood.
    fn spread_within(&mut self, id: FieldId, domain: &Domain) -> Spread {
        let is_choice = match domain {
            Domain::Int { low, high, span } => {
                span.count() <= 4 || !matches!((low, high), (Expr::Number(_), Expr::Number(_)))
            }
            Domain::Word(_) => true,
            Domain::Real { .. } | Domain::Symbol(_) => false,
        };
        if is_choice
            && !matches!(self.scale, Scale::Least | Scale::Most)
            && self.spreads[id.0].is_none()
        {
            self.spreads[id.0] = Some(if self.rng.percent(60) {
                Spread::Uniform
            } else {
                Spread::any(self.rng)
            });
        }
        match (self.spread(id), domain) {
            (Spread::Small(reach), Domain::Real { digits, .. }) => {
                Spread::Small(reach * Int::pow(10, *digits))
            }
            // Borders, periods and matches are common only over two or three symbols.
            (Spread::Small(reach), Domain::Symbol(_)) => Spread::Small(reach.isqrt()),
            (spread, _) => spread,
        }
    }

    pub(super) fn sequence(
        &mut self,
        id: FieldId,
        len: usize,
        span: Span,
        distinct: bool,
    ) -> Vec<Int> {
        let domain = self.scope.format[id]
            .kind
            .domain()
            .expect("a sequence has a domain");
        let (spread, order) = (
            self.spread_within(id, domain),
            Order::any(distinct, self.rng),
        );
        let mut items = if distinct {
            spread.distinct(len, span, self.rng)
        } else {
            (0..len).map(|_| spread.draw(span, self.rng)).collect()
        };
        order.arrange(&mut items, self.rng);
        self.note(order.name().or(spread.name()));
        items
    }

    pub(super) fn row(&mut self, id: FieldId, row: &Row) -> Result<Vec<Int>> {
        let mut lengths = self.scope.lengths(&row.length);
        if let Length::Free(..) = row.length {
            lengths = self.allowed_lengths(id, lengths);
        }
        if lengths.is_empty() {
            return Err(self.unmet(id, "a length that is allowed"));
        }
        let len = if lengths.count() == 1 {
            lengths.low
        } else {
            self.size(id, Role::Length, lengths)
        };
        self.claim(id, len)?;
        if len == 0 {
            return Ok(Vec::new());
        }
        let mut span = self.span(id, &row.domain)?;
        for (term, budget) in self.budgets(id) {
            if let Expr::Fold(Fold::Sum, _) = term {
                span.high = span.nearest(budget.high / len);
            }
        }
        if row.parents {
            let tree = edges::Tree::any(self.rng);
            self.note(Some(tree.name()));
            return Ok(tree
                .parents(len as usize + 1, self.rng)
                .into_iter()
                .map(|parent| span.low + parent as Int)
                .collect());
        }
        if row.distinct && span.count() < len {
            return Err(self.unmet(id, "enough different values"));
        }
        let mut items = match self.echo(id, row, len as usize, span) {
            Some(items) => items,
            None => self.sequence(id, len as usize, span, row.distinct),
        };
        if row.sorted {
            items.sort_unstable();
        }
        Ok(items)
    }

    /// Now and then a row is made of an earlier one, as a pattern that occurs or an anagram is.
    fn echo(&mut self, id: FieldId, row: &Row, len: usize, span: Span) -> Option<Vec<Int>> {
        let format = self.scope.format;
        let is_like = |other: &FieldId| matches!(&format[*other].kind, Kind::Row(earlier) if earlier.domain.is_like(&row.domain));
        let source = (0..=id.0)
            .rev()
            .map(FieldId)
            .filter(is_like)
            .find_map(|other| self.scope.value(other)?.items());
        let source = source.filter(|items| items.len() > 0 && !row.distinct)?;
        if matches!(self.scale, Scale::Least | Scale::Most) || !self.rng.percent(25) {
            return None;
        }
        let spare = source.len().saturating_sub(len);
        let any = self.rng.between(0, spare);
        let start = self.rng.pick(&[0, spare, any]);
        let mut items: Vec<_> = (start..start + len)
            .map(|at| span.nearest(source.get(at % source.len())))
            .collect();
        match self.rng.below(6) {
            0 => items.reverse(),
            1 => self.rng.shuffle(&mut items),
            2 => {
                items[self.rng.below(len)] = span.nearest(source.get(self.rng.below(source.len())))
            }
            _ => {}
        }
        self.note(Some("echo"));
        Some(items)
    }

    pub(super) fn graph(&mut self, id: FieldId, graph: &Graph) -> Result<Vec<Edge>> {
        let (vertices, count) = (
            self.count(id, &graph.vertices)?,
            self.count(id, &graph.edges)?,
        );
        self.claim(id, vertices.max(count) as Int)?;
        let (pairs, family) = edges::draw(graph, vertices, count, self.rng)
            .ok_or_else(|| self.unmet(id, "a number of edges that suits the vertices"))?;
        self.note(Some(family));
        let weights = match &graph.weight {
            Some(domain) if count > 0 => self.sequence(id, count, self.span(id, domain)?, false),
            _ => vec![0; count],
        };
        Ok(pairs
            .into_iter()
            .zip(weights)
            .map(|((from, to), weight)| Edge { from, to, weight })
            .collect())
    }
}
