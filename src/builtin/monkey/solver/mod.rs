//! Monkey: the fewest steps and knight's jumps from corner to corner, with a budget of jumps.

mod route;
mod search;

use std::cell::RefCell;

use crate::builtin::grid::{Cell, Grid};
use crate::builtin::reader::{Parse, Reader, answer};
pub use route::Move;
use search::Search;

const MAX_SIDE: usize = 200;
const MAX_JUMPS: i32 = 30;

const STEPS: [(isize, isize); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
#[rustfmt::skip]
const JUMPS: [(isize, isize); 8] =
    [(1, 2), (2, 1), (2, -1), (-1, 2), (1, -2), (-2, 1), (-1, -2), (-2, -1)];

#[derive(Debug, Default)]
pub struct Puzzle {
    pub jumps: u8,
    pub grid: Grid,
}

impl Puzzle {
    pub fn goal(&self) -> Cell {
        Cell {
            row: self.grid.rows - 1,
            col: self.grid.cols - 1,
        }
    }
}

impl Parse for Puzzle {
    fn read(&mut self, input: &[u8]) -> Result<(), String> {
        let mut reader = Reader::new(input);
        self.jumps = reader.int("the number of jumps", 0..=MAX_JUMPS)? as u8;
        let cols = reader.size("the width", MAX_SIDE)?;
        let rows = reader.size("the height", MAX_SIDE)?;
        reader.spaced_grid(&mut self.grid, rows, cols)?;
        if !self.grid.is_free(Cell::default()) || !self.grid.is_free(self.goal()) {
            return Err("the start or the goal is blocked".into());
        }
        reader.finish()
    }
}

pub fn solve(input: &[u8]) -> Result<Vec<u8>, String> {
    thread_local!(static BUFFERS: RefCell<(Puzzle, Search)> = RefCell::default());
    BUFFERS.with_borrow_mut(|(puzzle, search)| {
        puzzle.read(input)?;
        Ok(answer(search.fewest_moves(puzzle)))
    })
}
