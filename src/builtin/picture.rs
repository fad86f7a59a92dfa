//! What the pictures of the built-in problems share.

use super::grid::{Cell, Grid};
use crate::problem::drawing::{Drawing, Role};

pub fn floor(grid: &Grid, base: usize) -> Drawing {
    let square = |cell| match grid.is_free(cell) {
        true => Role::Free.symbol('.'),
        false => Role::Wall.symbol('#'),
    };
    Drawing {
        headline: String::new(),
        rows: grid.rows,
        cols: grid.cols,
        base,
        squares: grid.cells().map(square).collect(),
        key: Vec::new(),
        legs: Vec::new(),
        moves: Vec::new(),
    }
}

/// Where numbers are shown the highest is the goal, so the label stays as it is.
pub fn mark_route_end(drawing: &mut Drawing, goal: Cell) {
    let square = drawing.at(goal);
    if matches!(square.role, Role::Route | Role::Jump) {
        (square.role, square.glyph) = (Role::Goal, 'G');
        let sample = square.clone();
        drawing.explain(sample, "goal");
    }
}

pub fn explain_walls(mut drawing: Drawing) -> Drawing {
    drawing.explain(Role::Wall.symbol('#'), "blocked");
    drawing
}
