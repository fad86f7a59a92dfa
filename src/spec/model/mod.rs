//! A parsed input description: its fields, the order they come in, and the conditions on them.
//!
//! This is data only. What each type does is in `types/`.

mod kind;
mod span;

use std::ops::Index;

use super::expr::Expr;
use super::value::Int;
pub use super::value::{FieldId, Span};
pub use kind::*;

/// The most numbers, symbols and edges in one input.
pub const MAX_VALUES: usize = 50_000_000;

/// A parsed description. `fields` is flat and in source order; `body` gives the lines and blocks.
#[derive(Debug, Clone, Default)]
pub struct Format {
    pub fields: Vec<Field>,
    pub body: Vec<Item>,
    pub totals: Vec<Total>,
    pub keys: Vec<Key>,
    /// For each counter, the field of the `let` that declares it.
    pub counters: Vec<FieldId>,
}

#[derive(Debug, Clone)]
pub enum Item {
    /// Fields that follow one another on a line. The line may go on with an `inline` repeat.
    Line(Vec<FieldId>),
    /// The field is a [`Kind::Repeat`].
    Repeat(FieldId, Vec<Item>),
    /// One of several branches, each of which but an `else` opens with a [`Kind::Literal`] of its own.
    Either(FieldId, Vec<Vec<Item>>),
}

#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub role: Role,
    /// The blocks around it, outermost first.
    pub path: Vec<Block>,
    /// The conditions that can be decided once this field is known; for a block, once it has ended.
    pub checks: Vec<Check>,
    /// Comparisons that the generator meets early, so that a later field still has a value to take:
    /// `u < n` here, for `u < v` on a later `v: int(1, n)`. The reader ignores them.
    pub lookahead: Vec<Expr>,
    /// Set where a requirement makes the field rise or fall from round to round.
    pub trend: Option<Trend>,
    /// Whether it touches the field before it, with no space between.
    pub joins_previous: bool,
    pub joins_next: bool,
    /// Whether a line feed follows it. A type that takes whole lines writes its own.
    pub ends_line: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trend {
    Rising,
    Falling,
}

/// A repeat's body, or one branch of an `either`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Block {
    pub owner: FieldId,
    pub branch: usize,
}

/// What an integer counts. Later variants matter more to the size of the input, and an integer with
/// several uses takes the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// An ordinary value, which is not the size of anything.
    Plain,
    /// Counts a graph's edges.
    Edges,
    /// Counts items, vertices or lines.
    Length,
    /// A grid's rows or columns.
    Side,
    /// Counts test cases: the rounds of a repeat that has sizes of its own.
    Tests,
}

/// One condition that a valid input meets.
#[derive(Debug, Clone)]
pub struct Check {
    pub condition: Expr,
    /// For messages: the requirement as the user wrote it, or a phrase if a type implies it.
    pub text: String,
}

/// A `sum` across the rounds of a repeat.
#[derive(Debug, Clone)]
pub struct Total {
    pub term: Expr,
    /// The term is added each time this field gets a value.
    pub after: FieldId,
    /// The sum starts from zero each time this repeat begins.
    pub repeat: FieldId,
    /// The index of the total that the term is added to. It is this one's own, unless the sum has
    /// a term in several branches of an `either`.
    pub sum: usize,
}

/// The values that `unique` remembers from each round of a repeat.
#[derive(Debug, Clone)]
pub struct Key {
    pub parts: Vec<Expr>,
    /// The last field that `parts` need. A round that skips this field, as an `either` may, adds no key.
    pub after: FieldId,
    pub repeat: FieldId,
}

impl Format {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = FieldId> + use<> {
        (0..self.fields.len()).map(FieldId)
    }

    /// The last field of this name.
    pub fn named(&self, name: &str) -> Option<FieldId> {
        self.ids().rfind(|id| self[*id].name == name)
    }

    /// The options of the field `id`, which must be a repeat.
    pub fn repeat(&self, id: FieldId) -> &Repeat {
        match &self[id].kind {
            Kind::Repeat(repeat) => repeat,
            _ => unreachable!("a repeat's field is a repeat"),
        }
    }

    /// The repeat that gives `id` exactly one value in each round.
    pub fn repeat_of(&self, id: FieldId) -> Option<FieldId> {
        let owner = self[id].path.last()?.owner;
        matches!(self[owner].kind, Kind::Repeat(_)).then_some(owner)
    }

    /// The words that open the branches of the `either` at `id`. An `else` branch, which comes last, has none.
    pub fn openers(&self, id: FieldId) -> impl Iterator<Item = &Field> {
        let fields = self.fields[id.0..].windows(2);
        let block = move |field: &Field| field.path.get(self[id].path.len()).copied();
        fields
            .filter(move |pair| {
                block(&pair[1]).is_some_and(|new| new.owner == id && block(&pair[0]) != Some(new))
            })
            .map(|pair| &pair[1])
            .filter(|field| matches!(field.kind, Kind::Literal(_)))
    }
}

impl Index<FieldId> for Format {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self.fields[id.0]
    }
}

impl Field {
    /// The atom that stands for the number 1: for reals with two decimals, 100.
    pub fn one(&self) -> Int {
        match (&self.kind, self.kind.domain()) {
            (Kind::Graph(_), _) => 1,
            (_, Some(Domain::Real { digits, .. })) => Int::pow(10, *digits),
            _ => 1,
        }
    }

    /// The atoms for 1, 0.1, 0.01 and so on, down to the field's last decimal.
    pub fn units(&self) -> impl Iterator<Item = Int> + use<> {
        std::iter::successors(Some(self.one()), |unit| {
            Some(unit / 10).filter(|unit| *unit > 0)
        })
    }

    /// Whether it is the size of something, or is a row whose length the input does not state.
    pub fn decides_a_size(&self) -> bool {
        self.role != Role::Plain
            || matches!(&self.kind, Kind::Row(row) if matches!(row.length, Length::Free(..)))
    }
}
