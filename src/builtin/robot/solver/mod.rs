//! Robot: the fewest commands, each a quarter turn or up to three cells ahead, between two poses.

mod route;
mod search;
mod tiles;

use std::cell::RefCell;

use crate::builtin::grid::{Cell, Grid};
use crate::builtin::reader::{Parse, Reader, answer};
pub use route::Command;
use tiles::Tiles;

const MAX_SIDE: usize = 100;
const MAX_GO: usize = 3;

/// In the order of the statement's numbers, which is not clockwise.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Facing {
    #[default]
    East,
    West,
    South,
    North,
}

impl Facing {
    const ALL: [Self; 4] = [Self::East, Self::West, Self::South, Self::North];

    /// The change of row and column for one cell ahead.
    pub fn ahead(self) -> (isize, isize) {
        match self {
            Self::East => (0, 1),
            Self::West => (0, -1),
            Self::South => (1, 0),
            Self::North => (-1, 0),
        }
    }

    /// 0 along a row and 1 along a column.
    fn axis(self) -> usize {
        usize::from(matches!(self, Self::South | Self::North))
    }

    fn left(self) -> Self {
        match self {
            Self::East => Self::North,
            Self::North => Self::West,
            Self::West => Self::South,
            Self::South => Self::East,
        }
    }

    fn right(self) -> Self {
        self.left().left().left()
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Pose {
    pub cell: Cell,
    pub facing: Facing,
}

#[derive(Debug, Default)]
pub struct Puzzle {
    pub grid: Grid,
    pub start: Pose,
    pub goal: Pose,
}

impl Parse for Puzzle {
    fn read(&mut self, input: &[u8]) -> Result<(), String> {
        let mut reader = Reader::new(input);
        let rows = reader.size("the number of rows", MAX_SIDE)?;
        let cols = reader.size("the number of columns", MAX_SIDE)?;
        reader.spaced_grid(&mut self.grid, rows, cols)?;
        for (pose, name) in [(&mut self.start, "the start"), (&mut self.goal, "the goal")] {
            pose.cell = reader.free_cell(name, &self.grid, 1)?;
            pose.facing = Facing::ALL[reader.size("a facing", Facing::ALL.len())? - 1];
        }
        reader.finish()
    }
}

/// Answers -1 where the goal cannot be reached, which the statement rules out.
pub fn solve(input: &[u8]) -> Result<Vec<u8>, String> {
    thread_local!(static BUFFERS: RefCell<(Puzzle, Tiles)> = RefCell::default());
    BUFFERS.with_borrow_mut(|(puzzle, tiles)| {
        puzzle.read(input)?;
        Ok(answer(search::fewest_commands(puzzle, tiles)))
    })
}
