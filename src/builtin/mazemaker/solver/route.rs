//! Every cell's distance in a maze, and a shortest route to the farthest.

use std::mem;

use super::Puzzle;
use crate::builtin::grid::Cell;
use crate::builtin::tree::Tree;

pub struct Survey {
    /// The cells that can be reached, nearest first.
    pub distances: Vec<(Cell, u32)>,
    /// The cells from the start to a farthest cell, or else the free cells that cannot be reached.
    pub route: Result<Vec<Cell>, Vec<Cell>>,
}

impl Puzzle {
    pub fn survey(&self) -> Survey {
        let grid = &self.grid;
        let moves =
            |cell| (self.moves.iter()).filter_map(move |&change| grid.landing(cell, change));
        let mut seen = vec![false; grid.rows * grid.cols];
        let is_new = |cell| !mem::replace(&mut seen[grid.index(cell)], true);
        let tree = Tree::grow(self.start, moves, is_new);
        let distances = tree.distances();
        let is_missed = |&cell: &Cell| grid.is_free(cell) && !seen[grid.index(cell)];
        let missed: Vec<_> = grid.cells().filter(is_missed).collect();
        let route = (distances.last())
            .filter(|_| missed.is_empty())
            .and_then(|&(farthest, _)| tree.route_to(|cell| cell == farthest))
            .ok_or(missed);
        Survey { distances, route }
    }
}
