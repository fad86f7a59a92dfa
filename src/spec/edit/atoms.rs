//! Each field's numbers and symbols as one flat sequence, for edits that keep an input's shape.

use crate::spec::expr::Expr;
use crate::spec::model::{Domain, Format, Kind, Role};
use crate::spec::scope::Scope;
use crate::spec::value::{FieldId, Instance, Int, Span, Value};

pub(in crate::spec) fn visit(value: &Value, each: &mut impl FnMut(Int)) {
    match value {
        Value::Atom(atom) => each(*atom),
        Value::Cell(row, col) => [*row as Int, *col as Int].into_iter().for_each(each),
        _ => value
            .cells()
            .into_iter()
            .flat_map(|cells| cells.iter())
            .for_each(each),
    }
}

impl Instance {
    /// All the field's values in order. A cell is two atoms, and an edge its two vertices and at least one weight.
    pub fn atoms(&self, field: FieldId) -> Vec<Int> {
        let mut atoms = Vec::new();
        self.column(field)
            .iter()
            .for_each(|value| visit(value, &mut |atom| atoms.push(atom)));
        atoms
    }

    /// The reverse of [`Self::atoms`]. Each atom must lie in its range from [`Format::spans`].
    pub fn set_atoms(&mut self, field: FieldId, atoms: &[Int]) {
        let mut atoms = atoms.iter().copied();
        let mut next = || atoms.next().expect("as many atoms as the field has");
        for value in &mut self.columns[field.0] {
            match value {
                Value::Atom(atom) => *atom = next(),
                Value::Cell(row, col) => (*row, *col) = (next() as usize, next() as usize),
                _ => value
                    .cells_mut()
                    .into_iter()
                    .for_each(|cells| (0..cells.len()).for_each(|at| cells.set(at, next()))),
            }
        }
    }
}

impl Format {
    /// The fields whose atoms can change without changing the input's shape.
    pub fn plain_fields(&self) -> impl Iterator<Item = FieldId> {
        self.ids()
            .filter(|id| self[*id].role == Role::Plain && self[*id].kind.is_named())
    }

    /// Ranges that hold the field's atoms: atom `i` lies in the range `i` modulo their number.
    pub fn spans(&self, instance: &Instance, field: FieldId) -> Vec<Span> {
        let single = |id| match instance.column(id) {
            [Value::Atom(atom)] => Some((id, *atom)),
            _ => None,
        };
        let (scope, known) = (
            Scope::new(self),
            self.ids().filter_map(single).collect::<Vec<_>>(),
        );
        let most = |size: &Expr| {
            let is_fixed = !size.has(|node| matches!(node, Expr::Total(_) | Expr::Round(_)));
            let value = scope.supposing(&known).eval(size).filter(|_| is_fixed);
            value.unwrap_or_else(|| size.span(&self.fields).high)
        };
        let below = |size: &Expr| Span::new(0, (most(size) - 1).max(0));
        let values = |domain: &Domain| match domain {
            // A bound can be evaluated only if it uses nothing but sizes, since other values may be
            // edited too.
            Domain::Int { high, span, .. }
                if high.fields().iter().all(|id| self[*id].role != Role::Plain) =>
            {
                Span::new(span.low, most(high).max(span.low))
            }
            _ => domain.span(),
        };
        let kind = &self[field].kind;
        let at = |position| kind.domain_at(position).map_or(Span::new(0, 0), values);
        match kind {
            Kind::Cell(cell) => self[cell.grid]
                .kind
                .sizes()
                .into_iter()
                .flatten()
                .map(below)
                .collect(),
            Kind::Graph(graph) => [below(&graph.vertices); 2]
                .into_iter()
                .chain((2..graph.width()).map(at))
                .collect(),
            _ => vec![at(0)],
        }
    }
}
