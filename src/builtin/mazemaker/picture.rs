//! An input with an optimal route drawn on it.

use super::solver::Puzzle;
use crate::base::text::counted;
use crate::builtin::picture::{explain_walls, floor};
use crate::problem::drawing::{Drawing, Leg, Role};

pub fn draw(puzzle: &Puzzle) -> Drawing {
    let survey = puzzle.survey();
    let mut drawing = floor(&puzzle.grid, 0);
    for (cell, distance) in survey.distances {
        drawing.at(cell).label = distance.to_string();
    }
    drawing.headline = match survey.route {
        Ok(cells) => {
            let mut farthest = puzzle.start;
            for (number, &[from, to]) in (1..).zip(cells.array_windows()) {
                let change = |from: usize, to: usize| to as isize - from as isize;
                let (rows, cols) = (change(from.row, to.row), change(from.col, to.col));
                *drawing.at(to) = Role::Route.square(format!("{number}*"), '*');
                let is_jump = rows.abs() + cols.abs() > 1;
                drawing.legs.push(Leg { from, to, is_jump });
                let words = format!("{number}: by ({rows},{cols}) to {}", drawing.place(to));
                drawing.moves.push(words);
                farthest = to;
            }
            let distance = drawing.legs.len();
            *drawing.at(farthest) = Role::Goal.square(format!("{distance}!"), '!');
            format!(
                "A farthest cell, {}, takes {}.",
                drawing.place(farthest),
                counted(distance, "move")
            )
        }
        Err(missed) => {
            for &cell in &missed {
                *drawing.at(cell) = Role::Missed.symbol('?');
            }
            let first = drawing.place(missed[0]);
            match missed.len() {
                1 => format!("The free cell {first} cannot be reached."),
                count => format!("{count} free cells cannot be reached, such as {first}."),
            }
        }
    };
    *drawing.at(puzzle.start) = Role::Start.symbol('S');
    drawing.explain(Role::Start.symbol('S'), "start");
    drawing.explain(Role::Free.square("N", '.'), "reached");
    drawing.explain(Role::Route.square("N*", '*'), "on the way");
    drawing.explain(Role::Goal.square("N!", '!'), "farthest");
    drawing.explain(Role::Missed.symbol('?'), "unreachable");
    explain_walls(drawing)
}
