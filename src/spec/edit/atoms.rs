//! Each field's numbers and symbols as one flat sequence, for edits that keep an input's shape.

use crate::spec::expr::{Expr, Lookup};
use crate::spec::model::{Domain, FieldId, Kind, Role, Span};
use crate::spec::value::Value;
use crate::spec::{Format, Instance, Int};

pub(super) fn visit(value: &Value, each: &mut impl FnMut(Int)) {
    match value {
        Value::Atom(atom) => each(*atom),
        Value::Row(_) | Value::Table(_) => value
            .items()
            .into_iter()
            .flat_map(|items| items.iter())
            .for_each(each),
        Value::Cell(row, col) => [*row as Int, *col as Int].into_iter().for_each(each),
        Value::Edges(edges) => edges
            .iter()
            .flat_map(|edge| [edge.from as Int, edge.to as Int, edge.weight])
            .for_each(each),
    }
}

impl Instance {
    /// All the field's values in order. A cell is two atoms, and an edge three.
    pub fn atoms(&self, field: FieldId) -> Vec<Int> {
        let mut atoms = Vec::new();
        self.column(field)
            .iter()
            .for_each(|value| visit(value, &mut |atom| atoms.push(atom)));
        atoms
    }

    /// The reverse of [`Self::atoms`]. Each must lie in its one of [`Format::spans`].
    pub fn set_atoms(&mut self, field: FieldId, atoms: &[Int]) {
        let mut atoms = atoms.iter().copied();
        let mut next = || atoms.next().expect("as many atoms as the field has");
        for value in &mut self.columns[field.0] {
            match value {
                Value::Atom(atom) => *atom = next(),
                Value::Cell(row, col) => (*row, *col) = (next() as usize, next() as usize),
                Value::Edges(edges) => edges.iter_mut().for_each(|edge| {
                    (edge.from, edge.to, edge.weight) = (next() as usize, next() as usize, next())
                }),
                Value::Row(_) | Value::Table(_) => value
                    .items_mut()
                    .into_iter()
                    .for_each(|items| (0..items.len()).for_each(|at| items.set(at, next()))),
            }
        }
    }
}

/// Knows the fields that have a single value.
struct Single<'a>(&'a Instance);

impl Lookup for Single<'_> {
    fn value(&self, field: FieldId) -> Option<&Value> {
        Some(self.0.column(field))
            .filter(|column| column.len() == 1)
            .map(|column| &column[0])
    }

    fn total(&self, _: usize) -> Option<Int> {
        None
    }
}

impl Format {
    /// The fields whose atoms can change without changing the input's shape.
    pub fn plain_fields(&self) -> impl Iterator<Item = FieldId> {
        self.ids().filter(|id| {
            self[*id].role == Role::Plain
                && !matches!(
                    self[*id].kind,
                    Kind::Literal(_) | Kind::Repeat { .. } | Kind::Either
                )
        })
    }

    /// Ranges that hold the field's atoms: atom `i` lies in the range `i` modulo their number.
    pub fn spans(&self, instance: &Instance, field: FieldId) -> Vec<Span> {
        let below = |count: Int| Span::new(0, (count - 1).max(0));
        let most = |size: &Expr| {
            size.eval(&Single(instance))
                .unwrap_or_else(|| size.span(&self.fields).high)
        };
        let values = self[field]
            .kind
            .domain()
            .map_or(Span::new(0, 0), |domain| match domain {
                // Only sizes are sure to stay as they are while atoms change.
                Domain::Int { high, span, .. }
                    if high.fields().iter().all(|id| self[*id].role != Role::Plain) =>
                {
                    Span::new(span.low, most(high).max(span.low))
                }
                _ => domain.span(),
            });
        match &self[field].kind {
            Kind::Cell(cell) => match &self[cell.grid].kind {
                Kind::Grid(grid) => vec![below(most(&grid.rows)), below(most(&grid.cols))],
                _ => unreachable!("a cell lies on a grid"),
            },
            Kind::Graph(graph) => vec![
                below(most(&graph.vertices)),
                below(most(&graph.vertices)),
                values,
            ],
            _ => vec![values],
        }
    }
}
