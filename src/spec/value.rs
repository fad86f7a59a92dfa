//! One input, parsed: its values, and the integers and ranges that they are made of.

/// Wide enough for signed and unsigned 64-bit values, and for their sums.
pub type Int = i128;

/// Fields are numbered in the order of the description.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FieldId(pub usize);

/// An inclusive range, which is empty if `low > high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    pub low: Int,
    pub high: Int,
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

    /// `value`, clamped to the range. Unlike `Ord::clamp`, it does not panic on an empty one.
    pub fn nearest(self, value: Int) -> Int {
        value.min(self.high).max(self.low)
    }

    /// The intersection.
    pub fn within(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }
}

/// An input as columns: for each field, its values in the order that they occur.
/// A field inside a repeat has one for each round.
#[derive(Debug, Clone, PartialEq)]
pub struct Instance {
    pub(super) columns: Vec<Vec<Value>>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// A single number, word or symbol; also a repeat's number of rounds and an `either`'s branch.
    Atom(Int),
    Row(Atoms),
    Table(Table),
    /// Row and column, from zero.
    Cell(usize, usize),
    /// A row for each edge: its two vertices, from zero, then its weights, or one zero if it has none.
    Edges(Table),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Table {
    pub rows: usize,
    pub cols: usize,
    pub cells: Atoms,
}

/// A sequence of integers that takes a byte for each while they fit, as symbols always do.
#[derive(Debug, Clone)]
pub enum Atoms {
    Narrow(Vec<u8>),
    Wide(Vec<Int>),
}

impl Instance {
    pub fn column(&self, field: FieldId) -> &[Value] {
        &self.columns[field.0]
    }
}

impl Value {
    pub fn atom(&self) -> Option<Int> {
        match self {
            Self::Atom(atom) => Some(*atom),
            _ => None,
        }
    }

    /// The items of a row, or the cells of a table.
    pub fn items(&self) -> Option<&Atoms> {
        match self {
            Self::Row(items) | Self::Table(Table { cells: items, .. }) => Some(items),
            _ => None,
        }
    }

    /// Like [`Self::items`], but also the numbers of a graph's edges.
    pub(super) fn cells(&self) -> Option<&Atoms> {
        match self {
            Self::Edges(table) => Some(&table.cells),
            _ => self.items(),
        }
    }

    pub(super) fn cells_mut(&mut self) -> Option<&mut Atoms> {
        match self {
            Self::Row(cells)
            | Self::Table(Table { cells, .. })
            | Self::Edges(Table { cells, .. }) => Some(cells),
            Self::Atom(_) | Self::Cell(..) => None,
        }
    }

    /// The flat index of `[i]` or `[row][col]`, or `None` if it is out of range. A single index into a
    /// table counts its cells row by row.
    pub fn position(&self, indices: &[Int]) -> Option<usize> {
        let below =
            |index: Int, len: usize| usize::try_from(index).ok().filter(|index| *index < len);
        match (self, indices) {
            (_, &[index]) => below(index, self.cells()?.len()),
            (Self::Table(table) | Self::Edges(table), &[row, col]) => {
                Some(below(row, table.rows)? * table.cols + below(col, table.cols)?)
            }
            _ => None,
        }
    }
}

impl Table {
    pub fn at(&self, row: usize, col: usize) -> Int {
        self.cells.get(row * self.cols + col)
    }

    /// The two vertices of each edge, where this is a graph.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        (0..self.rows).map(|row| (self.at(row, 0) as usize, self.at(row, 1) as usize))
    }
}

impl Atoms {
    pub fn with_capacity(capacity: usize) -> Self {
        Self::Narrow(Vec::with_capacity(capacity))
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(items) => items.len(),
            Self::Wide(items) => items.len(),
        }
    }

    pub fn get(&self, index: usize) -> Int {
        match self {
            Self::Narrow(items) => items[index].into(),
            Self::Wide(items) => items[index],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Int> + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn set(&mut self, index: usize, value: Int) {
        match (&mut *self, u8::try_from(value)) {
            (Self::Narrow(items), Ok(byte)) => items[index] = byte,
            _ => self.widened()[index] = value,
        }
    }

    pub fn push(&mut self, value: Int) {
        match (&mut *self, u8::try_from(value)) {
            (Self::Narrow(items), Ok(byte)) => items.push(byte),
            _ => self.widened().push(value),
        }
    }

    /// How many items are among `values`, which holds none twice.
    pub fn count(&self, values: &[Int]) -> usize {
        let count_one = |value: Int| match (self, u8::try_from(value)) {
            (Self::Narrow(items), Ok(byte)) => memchr::memchr_iter(byte, items).count(),
            _ => self.iter().filter(|item| *item == value).count(),
        };
        values.iter().copied().map(count_one).sum()
    }

    fn widened(&mut self) -> &mut Vec<Int> {
        if let Self::Narrow(_) = self {
            *self = Self::Wide(self.iter().collect());
        }
        match self {
            Self::Wide(items) => items,
            Self::Narrow(_) => unreachable!("it was widened just above"),
        }
    }
}

impl PartialEq for Atoms {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl FromIterator<Int> for Atoms {
    fn from_iter<I: IntoIterator<Item = Int>>(values: I) -> Self {
        let values = values.into_iter();
        let mut atoms = Self::with_capacity(values.size_hint().0);
        values.for_each(|value| atoms.push(value));
        atoms
    }
}
