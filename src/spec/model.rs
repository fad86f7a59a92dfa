//! A parsed input description: its fields, their types and the order they come in.

use super::expr::Expr;
use super::value::Int;

/// Fields are numbered in the order of the description.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub usize);

#[derive(Debug, Clone)]
pub enum Item {
    Line(Vec<FieldId>),
    /// The field is a [`Kind::Repeat`].
    Repeat(FieldId, Vec<Item>),
    /// One of several lines, each of which opens with a [`Kind::Literal`] of its own.
    Either(FieldId, Vec<Vec<FieldId>>),
}

#[derive(Debug, Clone)]
pub struct Field {
    pub name: String,
    pub kind: Kind,
    pub role: Role,
    /// The blocks around it, outermost first.
    pub path: Vec<Block>,
    /// The conditions that can be decided once this field is known; for a repeat, once it has ended.
    pub checks: Vec<Check>,
}

/// A repeat's body, or one line of an `either`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Block {
    pub owner: FieldId,
    pub branch: usize,
}

/// What an integer means to the fields after it. Ordered by how much it decides the input's size.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Plain,
    Edges,
    /// Counts items, vertices or lines.
    Length,
    /// A grid's rows or columns.
    Side,
    /// Counts blocks that have sizes of their own.
    Tests,
}

#[derive(Debug, Clone)]
pub enum Kind {
    Scalar(Domain),
    Literal(String),
    Row(Row),
    Grid(Grid),
    Cell(Cell),
    Graph(Graph),
    /// Its value is the number of rounds. `last` is the last field inside it.
    Repeat {
        count: Expr,
        last: FieldId,
    },
    /// Its value is the index of the chosen line.
    Either,
}

/// The values of one token or symbol. Each is held as an integer, and the one nearest zero is the simplest.
#[derive(Debug, Clone, PartialEq)]
pub enum Domain {
    /// `span` holds whatever the bounds can evaluate to.
    Int { low: Expr, high: Expr, span: Span },
    /// Held multiplied by ten to the power of `digits`.
    Real { span: Span, digits: u32 },
    /// Held as the index of the word.
    Word(Vec<String>),
    /// Held as the index of the symbol.
    Symbol(Vec<u8>),
}

/// An inclusive range, which is empty if `low > high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub low: Int,
    pub high: Int,
}

/// A list, a string, a permutation or a tree's parents.
#[derive(Debug, Clone)]
pub struct Row {
    pub length: Length,
    pub domain: Domain,
    pub gap: Gap,
    pub distinct: bool,
    pub sorted: bool,
    /// Item `i` is the parent of vertex `i + 1`, so it is at most `i` above the lowest value.
    pub parents: bool,
}

#[derive(Debug, Clone)]
pub enum Length {
    Exact(Expr),
    /// A string whose length the input does not state: any between these two.
    Free(Expr, Expr),
}

/// What stands between neighbouring items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    None,
    Space,
    Newline,
}

#[derive(Debug, Clone)]
pub struct Grid {
    pub rows: Expr,
    pub cols: Expr,
    pub domain: Domain,
    pub gap: Gap,
}

#[derive(Debug, Clone)]
pub struct Cell {
    pub grid: FieldId,
    /// The values it may stand on; any, if empty.
    pub on: Vec<Int>,
    pub base: Int,
}

/// A list of edges. A tree is a connected simple graph with one edge fewer than vertices.
#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Expr,
    pub edges: Expr,
    pub base: Int,
    pub weight: Option<Domain>,
    /// Ignoring the direction of edges.
    pub connected: bool,
    pub simple: bool,
    pub directed: bool,
    pub acyclic: bool,
}

#[derive(Debug, Clone)]
pub struct Check {
    pub condition: Expr,
    /// The requirement in the user's words, or in ours if a type implies it.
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
}

impl Field {
    /// The atom that stands for the number 1: more than that where all its atoms are reals.
    pub fn one(&self) -> Int {
        match (&self.kind, self.kind.domain()) {
            (Kind::Graph(_), _) => 1,
            (_, Some(Domain::Real { digits, .. })) => Int::pow(10, *digits),
            _ => 1,
        }
    }

    /// What each decimal place is worth in atoms, from the units down.
    pub fn units(&self) -> impl Iterator<Item = Int> + use<> {
        std::iter::successors(Some(self.one()), |unit| {
            Some(unit / 10).filter(|unit| *unit > 0)
        })
    }

    /// Whether it counts something, or is a string whose length is its own.
    pub fn decides_a_size(&self) -> bool {
        self.role != Role::Plain
            || matches!(
                self.kind,
                Kind::Row(Row {
                    length: Length::Free(..),
                    ..
                })
            )
    }
}

impl Span {
    /// Every value of a signed or an unsigned 64-bit integer.
    pub const WIDEST: Self = Self::new(i64::MIN as Int, u64::MAX as Int);

    pub const fn new(low: Int, high: Int) -> Self {
        Self { low, high }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, value: Int) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn count(self) -> Int {
        self.high - self.low + 1
    }

    pub fn nearest(self, value: Int) -> Int {
        value.min(self.high).max(self.low)
    }

    pub fn within(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }
}

impl Domain {
    /// Whether the same atom means the same in both.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int { .. }, Self::Int { .. }) => true,
            (Self::Real { digits, .. }, Self::Real { digits: others, .. }) => digits == others,
            _ => self == other,
        }
    }

    /// Every value that it can hold in any input.
    pub fn span(&self) -> Span {
        match self {
            Self::Int { span, .. } | Self::Real { span, .. } => *span,
            Self::Word(words) => Span::new(0, words.len() as Int - 1),
            Self::Symbol(symbols) => Span::new(0, symbols.len() as Int - 1),
        }
    }
}

impl Kind {
    /// The domain of its items, or of a graph's weights.
    pub fn domain(&self) -> Option<&Domain> {
        match self {
            Self::Scalar(domain)
            | Self::Row(Row { domain, .. })
            | Self::Grid(Grid { domain, .. }) => Some(domain),
            Self::Graph(graph) => graph.weight.as_ref(),
            Self::Literal(_) | Self::Cell(_) | Self::Repeat { .. } | Self::Either => None,
        }
    }

    /// Whether it takes whole lines, however many, and so shares none with another field.
    pub fn is_block(&self) -> bool {
        matches!(
            self,
            Self::Grid(_)
                | Self::Graph(_)
                | Self::Row(Row {
                    gap: Gap::Newline,
                    ..
                })
        )
    }
}

impl Cell {
    pub fn may_stand_on(&self, value: Int) -> bool {
        self.on.is_empty() || self.on.contains(&value)
    }
}
