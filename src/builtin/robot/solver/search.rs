//! Robot's breadth-first search, over half as many states as there are poses.
//!
//! A turn offers both ways along the other axis at one price, and doubling back never pays. So
//! between the first turn and the last, a state is a cell and an axis rather than a cell and a
//! facing. The straight runs before the first turn and after the last are counted apart.

use std::mem;

use super::tiles::{Frontier, Tiles};
use super::{MAX_GO, Puzzle};
use crate::builtin::grid::Cell;

pub fn fewest_commands(puzzle: &Puzzle, tiles: &mut Tiles) -> Option<u32> {
    let Puzzle { grid, start, goal } = puzzle;
    let last_run_from = |cell: Cell| cell.distance(goal.cell).div_ceil(MAX_GO) as u32;
    tiles.lay_out(grid);
    for cell in grid.run(goal.cell, goal.facing.left().left().ahead()) {
        tiles.watch(cell);
    }
    if start.facing == goal.facing && tiles.is_watched(start.cell) {
        return Some(last_run_from(start.cell));
    }

    let mut first_run = grid.run(start.cell, start.facing.ahead()).peekable();
    let mut frontiers = Frontier::pair();
    let [mut frontier, mut next] = frontiers.each_mut();
    let mut best = u32::MAX;
    let mut level = 1;
    while level < best {
        let in_range = |cell: &Cell| cell.distance(start.cell) <= (level as usize - 1) * MAX_GO;
        while let Some(first_turn) = first_run.next_if(in_range) {
            tiles.add(first_turn, start.facing.left(), frontier);
            if start.facing.axis() != goal.facing.axis() && tiles.is_watched(first_turn) {
                best = best.min(level + last_run_from(first_turn));
            }
        }
        if frontier.is_empty() && first_run.peek().is_none() {
            break;
        }
        level += 1;
        tiles.advance(frontier, next, goal.facing.left(), |last_turn| {
            best = best.min(level + last_run_from(last_turn));
        });
        mem::swap(&mut frontier, &mut next);
    }
    (best < u32::MAX).then_some(best)
}
