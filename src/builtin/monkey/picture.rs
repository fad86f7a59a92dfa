//! An input with an optimal route drawn on it.

use super::solver::{Move, Puzzle};
use crate::base::text::counted;
use crate::builtin::picture::{explain_walls, floor, mark_route_end};
use crate::problem::drawing::{Cell, Drawing, Leg, Role};

pub fn draw(puzzle: &Puzzle) -> Drawing {
    let (start, goal) = (Cell::default(), puzzle.goal());
    let mut drawing = floor(&puzzle.grid, 0);
    drawing.headline = match puzzle.route() {
        Ok(moves) => {
            let mut from = start;
            for (number, &Move { to, is_jump }) in (1..).zip(&moves) {
                let (square, verb) = match is_jump {
                    true => (Role::Jump.square(format!("{number}*"), '*'), "jump"),
                    false => (Role::Route.square(number.to_string(), 'o'), "step"),
                };
                *drawing.at(to) = square;
                drawing.legs.push(Leg { from, to, is_jump });
                let words = format!("{number}: {verb} to {}", drawing.place(to));
                drawing.moves.push(words);
                from = to;
            }
            let jumps = moves.iter().filter(|made| made.is_jump).count();
            let allowed = counted(puzzle.jumps, "jump");
            format!(
                "A shortest route has {} and uses {jumps} of {allowed}.",
                counted(moves.len(), "move")
            )
        }
        Err(reached) => {
            for cell in reached {
                *drawing.at(cell) = Role::Reached.symbol('+');
            }
            *drawing.at(goal) = Role::Missed.symbol('G');
            format!(
                "No route reaches the goal with at most {}.",
                counted(puzzle.jumps, "jump")
            )
        }
    };
    *drawing.at(start) = Role::Start.symbol('S');
    drawing.explain(Role::Start.symbol('S'), "start");
    drawing.explain(Role::Route.square("N", 'o'), "after a step");
    drawing.explain(Role::Jump.square("N*", '*'), "after a jump");
    drawing.explain(Role::Reached.symbol('+'), "reachable");
    drawing.explain(Role::Missed.symbol('G'), "goal");
    mark_route_end(&mut drawing, goal);
    explain_walls(drawing)
}
