//! A shortest route for the monkey.

use super::{JUMPS, Puzzle, STEPS};
use crate::builtin::grid::Cell;
use crate::builtin::tree::Tree;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move {
    pub to: Cell,
    pub is_jump: bool,
}

impl Puzzle {
    /// The moves of a shortest route, or else every cell that can be reached.
    pub fn route(&self) -> Result<Vec<Move>, Vec<Cell>> {
        let grid = &self.grid;
        let moves = |(cell, left): (Cell, u8)| {
            let steps = STEPS.map(|change| Some((grid.landing(cell, change)?, left)));
            let jumps = JUMPS.map(|change| grid.landing(cell, change).zip(left.checked_sub(1)));
            steps.into_iter().chain(jumps).flatten()
        };
        let mut most_left = vec![None; grid.rows * grid.cols];
        let improves = |(cell, left)| {
            let most = &mut most_left[grid.index(cell)];
            Some(left) > std::mem::replace(most, Some(left).max(*most))
        };
        let tree = Tree::grow((Cell::default(), self.jumps), moves, improves);
        let Some(states) = tree.route_to(|(cell, _)| cell == self.goal()) else {
            let reached = |&cell: &Cell| most_left[grid.index(cell)].is_some();
            return Err(grid.cells().filter(reached).collect());
        };
        let between = |&[(_, before), (to, after)]: &[(Cell, u8); 2]| Move {
            to,
            is_jump: after < before,
        };
        Ok(states.array_windows().map(between).collect())
    }
}
