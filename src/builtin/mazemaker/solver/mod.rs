//! MazeMaker: how many moves, from a given set, the farthest free cell takes.

mod route;
mod search;

use std::cell::RefCell;

use crate::builtin::grid::{Cell, Grid};
use crate::builtin::reader::{Parse, Reader, answer};
use search::Search;

const MAX_SIDE: usize = 50;
const MAX_MOVES: usize = 50;
const MAX_CHANGE: i32 = 50;

#[derive(Debug, Default)]
pub struct Puzzle {
    pub grid: Grid,
    pub start: Cell,
    /// Changes of row and column.
    pub moves: Vec<(isize, isize)>,
}

impl Parse for Puzzle {
    fn read(&mut self, input: &[u8]) -> Result<(), String> {
        let mut reader = Reader::new(input);
        let rows = reader.size("the number of rows", MAX_SIDE)?;
        let cols = reader.size("the number of columns", MAX_SIDE)?;
        reader.word_grid(&mut self.grid, rows, cols)?;
        self.start = reader.free_cell("the start", &self.grid, 0)?;
        let moves = reader.size("the number of moves", MAX_MOVES)?;
        self.moves.resize(moves, (0, 0));
        for (rows, _) in &mut self.moves {
            *rows = reader.int("a change of row", -MAX_CHANGE..=MAX_CHANGE)? as isize;
        }
        for (_, cols) in &mut self.moves {
            *cols = reader.int("a change of column", -MAX_CHANGE..=MAX_CHANGE)? as isize;
        }
        reader.finish()
    }
}

pub fn solve(input: &[u8]) -> Result<Vec<u8>, String> {
    thread_local!(static BUFFERS: RefCell<(Puzzle, Search)> = RefCell::default());
    BUFFERS.with_borrow_mut(|(puzzle, search)| {
        puzzle.read(input)?;
        Ok(answer(search.longest_distance(puzzle)))
    })
}
