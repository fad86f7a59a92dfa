//! What a picture shows, whichever way it is rendered.

/// A position, counted from 0.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    pub row: usize,
    pub col: usize,
}

impl Cell {
    /// In steps along rows and columns.
    pub fn distance(self, other: Self) -> usize {
        self.row.abs_diff(other.row) + self.col.abs_diff(other.col)
    }
}

#[derive(Debug, Clone)]
pub struct Drawing {
    pub headline: String,
    pub rows: usize,
    pub cols: usize,
    /// The number of the first row and column.
    pub base: usize,
    /// Row by row.
    pub squares: Vec<Square>,
    /// Sample squares, and what each means.
    pub key: Vec<(Square, String)>,
    pub legs: Vec<Leg>,
    /// The route in words, a move each.
    pub moves: Vec<String>,
}

/// The look of a cell. Its text is safe to print.
#[derive(Debug, Clone)]
pub struct Square {
    pub role: Role,
    /// Shown where there is room.
    pub label: String,
    /// Shown where a cell gets one character at most.
    pub glyph: char,
}

/// Where cells share a character, the last of their roles in this order is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Free,
    Other,
    Wall,
    Landmark,
    Reached,
    Route,
    Jump,
    Missed,
    Goal,
    Start,
}

/// An arrow.
#[derive(Debug, Clone, Copy)]
pub struct Leg {
    pub from: Cell,
    pub to: Cell,
    pub is_jump: bool,
}

impl Role {
    pub fn square(self, label: impl Into<String>, glyph: char) -> Square {
        Square {
            role: self,
            label: label.into(),
            glyph,
        }
    }

    /// A square that looks the same at every size.
    pub fn symbol(self, glyph: char) -> Square {
        self.square(glyph, glyph)
    }

    pub fn is_background(self) -> bool {
        self <= Self::Wall
    }
}

impl Drawing {
    pub fn lines(&self) -> impl Iterator<Item = &[Square]> {
        self.squares.chunks(self.cols)
    }

    pub fn at(&mut self, cell: Cell) -> &mut Square {
        &mut self.squares[cell.row * self.cols + cell.col]
    }

    /// Adds a line to the key, if a square drawn so far has the sample's role.
    pub fn explain(&mut self, sample: Square, meaning: &str) {
        if self.squares.iter().any(|square| square.role == sample.role) {
            self.key.push((sample, meaning.into()));
        }
    }

    /// What a row or column is called.
    pub fn number(&self, index: usize) -> usize {
        self.base + index
    }

    /// `(row,column)`.
    pub fn place(&self, cell: Cell) -> String {
        format!("({},{})", self.number(cell.row), self.number(cell.col))
    }
}
