//! A parsed input description: its fields, their types and the order they come in.
//!
//! This is data only. What each type does is in `types/`.

use std::ops::Index;

use super::expr::{Expr, Fold, Op};
use super::value::Int;
pub use super::value::{FieldId, Span};

/// The most numbers, symbols and edges in one input.
pub const MAX_VALUES: usize = 50_000_000;

#[derive(Debug, Clone, Default)]
pub struct Format {
    pub fields: Vec<Field>,
    pub body: Vec<Item>,
    pub totals: Vec<Total>,
    pub keys: Vec<Key>,
    /// For each counter, the field that is its `let`.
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
    /// Comparisons that leave a later field a value to take, as `u < n` does for `u < v`. Only the generator uses them.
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
    /// It changes a counter, and has no text in the input.
    Counter(Assignment),
    /// Its value is the number of rounds.
    Repeat(Repeat),
    /// Its value is the index of the chosen branch.
    Either,
}

/// The values of one token or symbol. Each is held as an integer, and the one nearest zero is the simplest.
#[derive(Debug, Clone, PartialEq)]
pub enum Domain {
    /// `span` holds whatever the bounds can evaluate to. A `width` above zero is a fixed number of digits.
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
    pub gap: Gap,
    pub distinct: bool,
    pub sorted: bool,
    /// The alphabet is pairs of brackets, which must match.
    pub balanced: bool,
    /// A line of text whose spaces at the start and the end are part of it.
    pub outer_spaces: bool,
    pub parents: Option<Parents>,
}

/// How a row of integers is a rooted tree.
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
    /// The input does not state it: any between these two.
    Free(Expr, Expr),
}

/// What stands between neighbouring items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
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

/// The values that `unique` remembers from each round of a repeat.
#[derive(Debug, Clone)]
pub struct Key {
    pub parts: Vec<Expr>,
    /// The last field that it needs. A round in which this has no value adds nothing.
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

    /// The repeat that the field `id` is.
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

    /// Whether it counts something, or is a row whose length is its own.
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

    /// The numbers whose product is the fewest items, edges or rounds that it has.
    pub fn sizes(&self) -> [Option<&Expr>; 2] {
        match self {
            Self::Row(Row { length, .. }) | Self::Repeat(Repeat { rounds: length, .. }) => {
                [Some(length.bounds().0), None]
            }
            Self::Grid(grid) => [Some(&grid.rows), Some(&grid.cols)],
            Self::Graph(graph) => [Some(&graph.edges), None],
            _ => [None, None],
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

impl Graph {
    /// The columns of its table of edges.
    pub fn width(&self) -> usize {
        2 + self.weights.len().max(1)
    }

    pub fn is_simple(&self) -> bool {
        self.no_loops && self.no_repeats
    }
}

impl Expr {
    /// A range that holds its value in every input, as far as 64 bits reach.
    pub fn span(&self, fields: &[Field]) -> Span {
        let sizes = Span::new(0, MAX_VALUES as Int);
        let span = match self {
            Self::Number(number) => Span::new(*number, *number),
            Self::Field(field)
            | Self::Item(field, _)
            | Self::Previous(field)
            | Self::Column(field, _)
            | Self::Fold(Fold::Min | Fold::Max, field) => match &fields[field.0].kind {
                Kind::Graph(_) => Span::WIDEST,
                kind => kind.domain().map_or(Span::WIDEST, Domain::span),
            },
            Self::Round(repeat) => match &fields[repeat.0].kind {
                Kind::Repeat(repeat) => {
                    Span::new(1, repeat.rounds.bounds().1.span(fields).high.max(1))
                }
                _ => sizes,
            },
            Self::RowOf(_)
            | Self::ColOf(_)
            | Self::Fold(Fold::Len, _)
            | Self::Count(..)
            | Self::Occurrences(..) => sizes,
            Self::Binary(op, left, right) => {
                span_of(*op, left.span(fields), right.span(fields)).unwrap_or(Span::WIDEST)
            }
            Self::If(parts) => {
                let (first, second) = (parts[1].span(fields), parts[2].span(fields));
                Span::new(first.low.min(second.low), first.high.max(second.high))
            }
            Self::Prime(_) | Self::Unique(..) => Span::new(0, 1),
            _ => Span::WIDEST,
        };
        Span::new(
            Span::WIDEST.nearest(span.low),
            Span::WIDEST.nearest(span.high),
        )
    }
}

/// Where an operation is monotonic in each operand, its extremes lie at the corners.
fn span_of(op: Op, left: Span, right: Span) -> Option<Span> {
    match op {
        Op::Add | Op::Subtract | Op::Multiply | Op::Min | Op::Max => {}
        Op::Divide if right.low > 0 => {}
        Op::Power if left.low > 0 => {}
        Op::Remainder if right.low > 0 => return Some(Span::new(0, right.high - 1)),
        Op::Less | Op::AtMost | Op::Equal | Op::Unequal | Op::And | Op::Or => {
            return Some(Span::new(0, 1));
        }
        _ => return None,
    }
    let corners = [
        op.apply(left.low, right.low)?,
        op.apply(left.low, right.high)?,
        op.apply(left.high, right.low)?,
        op.apply(left.high, right.high)?,
    ];
    Some(Span::new(*corners.iter().min()?, *corners.iter().max()?))
}
