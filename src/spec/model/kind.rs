//! The types that a field can have, with their options.

use super::Field;
use crate::spec::expr::Expr;
use crate::spec::value::{FieldId, Int, Span};

/// A field's type.
#[derive(Debug, Clone)]
pub enum Kind {
    Scalar(Domain),
    Literal(String),
    Row(Row),
    Grid(Grid),
    Cell(Cell),
    Graph(Graph),
    /// It changes a counter, and has no text in the input.
    Counter(Assignment),
    /// Its value is the number of rounds.
    Repeat(Repeat),
    /// Its value is the index of the chosen branch.
    Either,
}

/// The possible values of one token or symbol. Every value is held as an integer, called an atom.
/// Shrinking moves atoms towards zero.
#[derive(Debug, Clone, PartialEq)]
pub enum Domain {
    /// `span` contains the values of every input, whatever `low` and `high` evaluate to. A `width` above
    /// zero pads the number with zeros to that many digits.
    Int {
        low: Expr,
        high: Expr,
        span: Span,
        width: usize,
    },
    /// Held multiplied by ten to the power of `digits`.
    Real { span: Span, digits: u32 },
    /// Held as the index of the word.
    Word(Vec<String>),
    /// Held as the index of the symbol.
    Symbol(Vec<u8>),
}

/// A list, a string, a line of text, a permutation or a tree's parents.
#[derive(Debug, Clone)]
pub struct Row {
    pub length: Length,
    pub domain: Domain,
    pub sep: Separator,
    pub distinct: bool,
    pub sorted: bool,
    /// The alphabet is pairs of brackets, which must match.
    pub balanced: bool,
    /// A line of text whose spaces at the start and the end are part of it.
    pub outer_spaces: bool,
    pub parents: Option<Parents>,
}

/// The options of a row that lists each vertex's parent in a rooted tree.
#[derive(Debug, Clone, Copy)]
pub struct Parents {
    pub base: Int,
    /// Whether a parent may have a higher number than its child.
    pub any_order: bool,
    /// What stands for the root's parent. Without it, the root is the first vertex and has no item.
    pub root: Option<Int>,
    /// Whether there may be several roots.
    pub forest: bool,
}

#[derive(Debug, Clone)]
pub enum Length {
    Exact(Expr),
    /// The input does not state the length, which may be any between these two, inclusive.
    Free(Expr, Expr),
}

/// What stands between neighbouring items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    None,
    Space,
    Newline,
    /// A punctuation mark, and whether a space follows it.
    Mark(u8, bool),
}

#[derive(Debug, Clone)]
pub struct Grid {
    pub rows: Expr,
    pub cols: Expr,
    pub domain: Domain,
    pub sep: Separator,
}

#[derive(Debug, Clone)]
pub struct Cell {
    pub grid: FieldId,
    /// The values that the grid may have at this cell. Empty if any is allowed.
    pub on: Vec<Int>,
    pub base: Int,
}

/// A list of edges. A tree is a connected simple graph with one edge fewer than vertices.
#[derive(Debug, Clone)]
pub struct Graph {
    pub vertices: Expr,
    pub edges: Expr,
    pub base: Int,
    /// The values after the two vertices of each edge.
    pub weights: Vec<Domain>,
    /// Ignoring the direction of edges.
    pub connected: bool,
    pub no_loops: bool,
    pub no_repeats: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// Each edge gives its lower vertex first.
    pub ordered: bool,
    pub bipartite: bool,
    pub strongly_connected: bool,
    /// Exactly one edge leaves each vertex.
    pub functional: bool,
    /// A tree whose edges lead away from the first vertex.
    pub rooted: bool,
    /// There is a path from the first vertex to every other, or to the last.
    pub reaches_all: bool,
    pub reaches_last: bool,
    /// Bounds on the number of edge ends at each vertex, in either direction.
    pub min_degree: Option<Expr>,
    pub max_degree: Option<Expr>,
}

/// A `let`, or a change of a counter such as `size += 1`.
#[derive(Debug, Clone)]
pub struct Assignment {
    pub counter: usize,
    /// The keys to set; `None` in a `let`, which sets the counter at every key.
    pub keys: Option<Vec<Expr>>,
    pub value: Expr,
}

#[derive(Debug, Clone)]
pub struct Repeat {
    pub rounds: Length,
    /// What ends it, where the number of rounds is free.
    pub until: Option<Until>,
    /// Whether its rounds share one line.
    pub inline: bool,
    /// The last field inside it.
    pub last: FieldId,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Until {
    EndOfInput,
    EndOfLine,
    /// These words, which are a line of their own unless the repeat is inline.
    Sentinel(Vec<String>),
}

impl Domain {
    pub fn integers(low: Expr, high: Expr, fields: &[Field]) -> Self {
        let span = Span::new(low.span(fields).low, high.span(fields).high);
        Self::Int {
            low,
            high,
            span,
            width: 0,
        }
    }

    /// Whether it is the alphabet of a line of text.
    pub fn has_space(&self) -> bool {
        matches!(self, Self::Symbol(symbols) if symbols.contains(&b' '))
    }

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

impl Length {
    pub fn bounds(&self) -> (&Expr, &Expr) {
        match self {
            Self::Exact(exact) => (exact, exact),
            Self::Free(low, high) => (low, high),
        }
    }
}

impl Kind {
    /// The domain of its items, or of a graph's last weight.
    pub fn domain(&self) -> Option<&Domain> {
        match self {
            Self::Scalar(domain)
            | Self::Row(Row { domain, .. })
            | Self::Grid(Grid { domain, .. }) => Some(domain),
            Self::Graph(graph) => graph.weights.last(),
            _ => None,
        }
    }

    /// The domain of the cell at `position` in its value. The vertices of an edge have none.
    pub fn domain_at(&self, position: usize) -> Option<&Domain> {
        match self {
            Self::Graph(graph) => graph
                .weights
                .get((position % graph.width()).checked_sub(2)?),
            _ => self.domain(),
        }
    }

    /// The length of a row, or the rounds of a repeat.
    pub fn length(&self) -> Option<&Length> {
        match self {
            Self::Row(Row { length, .. }) | Self::Repeat(Repeat { rounds: length, .. }) => {
                Some(length)
            }
            _ => None,
        }
    }

    /// The expressions whose product is its least number of items, edges or rounds.
    pub fn sizes(&self) -> [Option<&Expr>; 2] {
        match self {
            Self::Grid(grid) => [Some(&grid.rows), Some(&grid.cols)],
            Self::Graph(graph) => [Some(&graph.edges), None],
            _ => [self.length().map(|length| length.bounds().0), None],
        }
    }

    /// Whether it has a name and values of its own, unlike a literal, a counter or a block.
    pub fn is_named(&self) -> bool {
        !matches!(
            self,
            Self::Literal(_) | Self::Counter(_) | Self::Repeat(_) | Self::Either
        )
    }

    /// Whether it takes whole lines, however many, and so shares none with another field.
    pub fn is_block(&self) -> bool {
        match self {
            Self::Row(row) => row.sep == Separator::Newline,
            _ => matches!(self, Self::Grid(_) | Self::Graph(_)),
        }
    }
}

impl Cell {
    pub fn may_stand_on(&self, value: Int) -> bool {
        self.on.is_empty() || self.on.contains(&value)
    }
}

impl Graph {
    /// The number of columns in its table of edges: two vertices, then the weights. An unweighted graph
    /// has one column of zeros, so that the last column is never a vertex.
    pub fn width(&self) -> usize {
        2 + self.weights.len().max(1)
    }

    pub fn is_simple(&self) -> bool {
        self.no_loops && self.no_repeats
    }
}
