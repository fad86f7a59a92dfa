//! A rectangle of free and blocked cells.

pub use crate::problem::drawing::Cell;

#[derive(Debug, Clone, Default)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    /// Row by row: 1 for a blocked cell and 0 for a free one.
    pub(super) walls: Vec<u8>,
}

impl Grid {
    pub fn is_free(&self, cell: Cell) -> bool {
        self.walls[self.index(cell)] == 0
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(|row| (0..self.cols).map(move |col| Cell { row, col }))
    }

    /// Where a change of row and column leads, if that is a free cell of the grid.
    pub fn landing(&self, from: Cell, (rows, cols): (isize, isize)) -> Option<Cell> {
        let row = from.row.checked_add_signed(rows)?;
        let col = from.col.checked_add_signed(cols)?;
        Some(Cell { row, col }).filter(|&to| row < self.rows && col < self.cols && self.is_free(to))
    }

    /// `from`, and the free cells that repeating a change leads to.
    pub fn run(&self, from: Cell, change: (isize, isize)) -> impl Iterator<Item = Cell> {
        std::iter::successors(Some(from), move |&cell| self.landing(cell, change))
    }

    pub(super) fn index(&self, cell: Cell) -> usize {
        cell.row * self.cols + cell.col
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.walls.chunks_exact(self.cols)
    }

    /// Gives the grid a size, and its rows to be filled in.
    pub(super) fn reshape(&mut self, rows: usize, cols: usize) -> impl Iterator<Item = &mut [u8]> {
        (self.rows, self.cols) = (rows, cols);
        self.walls.resize(rows * cols, 0);
        self.walls.chunks_exact_mut(cols)
    }
}

/// A row in groups of eight cells, each with a bit set for every free cell, lowest bit first.
pub(super) fn free_bits(line: &[u8]) -> impl Iterator<Item = u8> {
    /// Multiplying by this gathers the lowest bit of each byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let (groups, rest) = line.as_chunks();
    let last = rest.iter().rfold(0, |bits, wall| bits << 1 | wall ^ 1);
    groups
        .iter()
        .map(|&group| !(u64::from_le_bytes(group).wrapping_mul(GATHER) >> 56) as u8)
        .chain((!rest.is_empty()).then_some(last))
}
