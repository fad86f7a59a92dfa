//! A description's fields and an input's values in the plain form that a guided search works with.

use super::draw::Scale;
use super::edit::visit;
use super::expr::Expr;
use super::model::{Block, Domain, Field, Format, Kind, Length, Role};
use super::value::{FieldId, Instance, Int, Span, Value};

/// A field, as far as a guide needs to know it.
#[derive(Debug, Clone)]
pub struct Outline {
    pub field: FieldId,
    pub name: String,
    pub class: Class,
    pub path: Vec<Block>,
    /// Holds its numbers, items or weights in every input.
    pub span: Span,
    /// The most items, cells, edges or rounds that one value has.
    pub most_items: Int,
    /// The integer that gives its number of items or rounds.
    pub counted_by: Option<FieldId>,
    /// The size or the list that its upper bound uses, as `n` in `int(1, n)`. Its values are then
    /// probably indices.
    pub bounded_by: Option<FieldId>,
    /// A string's alphabet.
    pub symbols: Vec<u8>,
}

/// What a field's atoms are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Number,
    Size(Role),
    Items,
    Parents,
    /// The cells, row by row.
    Table,
    /// A row and a column.
    Cell,
    /// Each edge is two vertices from 0 and its weights: `width` atoms, which are at least 3.
    Edges {
        width: usize,
    },
    /// The number of rounds.
    Repeat,
    /// The line that an `either` takes.
    Branch,
    Fixed,
}

impl Class {
    pub fn is_length(self) -> bool {
        self == Self::Size(Role::Length)
    }
}

impl Outline {
    /// Whether its atoms can change without changing a size.
    pub fn holds_values(&self) -> bool {
        !matches!(self.class, Class::Size(_) | Class::Repeat | Class::Fixed)
    }

    /// Whether it is a number that comes once in each round of a repeat.
    pub fn is_column(&self) -> bool {
        self.class == Class::Number && !self.path.is_empty()
    }

    /// Whether the input does not state its number of items or rounds.
    pub fn has_own_length(&self) -> bool {
        matches!(self.class, Class::Items | Class::Repeat) && self.counted_by.is_none()
    }
}

impl Format {
    /// For each field, the atoms of each of its values, as a guide would give them.
    pub fn columns(&self, instance: &Instance) -> Vec<Vec<Vec<Int>>> {
        let atoms = |value: &Value| {
            let mut atoms = Vec::new();
            visit(value, &mut |atom| atoms.push(atom));
            atoms
        };
        let column = |id| instance.column(id).iter().map(atoms).collect();
        self.ids().map(column).collect()
    }

    /// Whether it is the size of something that the input does not list, as `n` is when an array starts
    /// as zeros and queries give indices up to `n`. To a solution that is a size like any other.
    fn is_implicit_size(&self, id: FieldId) -> bool {
        let own = &self[id];
        let is_position = |field: &Field| {
            let is_many = field.path.len() > own.path.len() || matches!(field.kind, Kind::Row(_));
            is_many
                && matches!(field.kind.domain(), Some(Domain::Int { high, .. }) if high.mentions(id))
        };
        own.role == Role::Plain
            && matches!(&own.kind, Kind::Scalar(domain) if domain.span().high <= Scale::Full.room())
            && self.fields[id.0..].iter().any(is_position)
    }

    pub fn outline(&self, id: FieldId) -> Outline {
        let field = &self[id];
        let most = |count: &Expr| count.span(&self.fields).high.clamp(0, Scale::Full.room());
        let size_in = |expr: &Expr| {
            expr.fields()
                .into_iter()
                .find(|id| self[*id].decides_a_size() || self.is_implicit_size(*id))
        };
        let (counted_by, most_items) = match (&field.kind, field.kind.length()) {
            (_, Some(Length::Exact(count))) => (size_in(count), most(count)),
            (_, Some(Length::Free(_, high))) => (None, most(high)),
            (Kind::Graph(graph), _) => (size_in(&graph.edges), most(&graph.edges)),
            (Kind::Grid(grid), _) => (
                None,
                (most(&grid.rows) * most(&grid.cols)).min(Scale::Full.room()),
            ),
            _ => (None, 1),
        };
        let domain = field.kind.domain();
        Outline {
            field: id,
            name: field.name.clone(),
            class: match &field.kind {
                Kind::Scalar(_) if self.is_implicit_size(id) => Class::Size(Role::Length),
                Kind::Scalar(_) if field.role == Role::Plain => Class::Number,
                Kind::Scalar(_) => Class::Size(field.role),
                Kind::Row(row) if row.parents.is_some() => Class::Parents,
                Kind::Row(_) => Class::Items,
                Kind::Grid(_) => Class::Table,
                Kind::Cell(_) => Class::Cell,
                Kind::Graph(graph) => Class::Edges {
                    width: graph.width(),
                },
                Kind::Repeat(_) => Class::Repeat,
                Kind::Either => Class::Branch,
                Kind::Literal(_) | Kind::Counter(_) => Class::Fixed,
            },
            path: field.path.clone(),
            span: match field.kind {
                Kind::Either => Span::new(0, self.openers(id).count() as Int - 1),
                _ => domain.map_or(Span::new(0, 0), Domain::span),
            },
            most_items,
            counted_by: counted_by.filter(|size| matches!(self[*size].kind, Kind::Scalar(_))),
            bounded_by: match domain {
                Some(Domain::Int { high, .. }) => size_in(high),
                _ => None,
            },
            symbols: match domain {
                Some(Domain::Symbol(symbols)) => symbols.clone(),
                _ => Vec::new(),
            },
        }
    }
}
