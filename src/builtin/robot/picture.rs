//! An input with an optimal route drawn on it.

use super::solver::{Command, Facing, Pose, Puzzle};
use crate::base::text::counted;
use crate::builtin::picture::{explain_walls, floor, mark_route_end};
use crate::problem::drawing::{Drawing, Leg, Role};

pub fn draw(puzzle: &Puzzle) -> Drawing {
    let Puzzle { grid, start, goal } = puzzle;
    let mut drawing = floor(grid, 1);
    let pose = |pose: &Pose| {
        format!(
            "{} facing {}",
            drawing.place(pose.cell),
            compass(pose.facing).0
        )
    };
    let journey = format!("from {} to {}", pose(start), pose(goal));
    let route = puzzle.route();
    drawing.headline = match &route {
        Some(commands) => format!(
            "A shortest route {journey} has {}.",
            counted(commands.len(), "command")
        ),
        None => format!("No route leads {journey}."),
    };
    let mut from = start.cell;
    for (number, &(command, Pose { cell: to, facing })) in (1..).zip(route.iter().flatten()) {
        let (name, arrow) = compass(facing);
        let words = match command {
            Command::TurnLeft => format!("turn left to face {name}"),
            Command::TurnRight => format!("turn right to face {name}"),
            Command::Go(cells) => {
                let passed = grid.run(from, facing.ahead()).take(cells).skip(1);
                passed.for_each(|cell| *drawing.at(cell) = Role::Route.symbol(arrow));
                *drawing.at(to) = Role::Route.square(format!("{number}{arrow}"), arrow);
                drawing.legs.push(Leg {
                    from,
                    to,
                    is_jump: false,
                });
                format!("go {cells} to {}", drawing.place(to))
            }
        };
        drawing.moves.push(format!("{number}: {words}"));
        from = to;
    }
    if route.is_none() {
        *drawing.at(goal.cell) = Role::Missed.symbol('G');
    }
    let start_square = Role::Start.square(format!("S{}", compass(start.facing).1), 'S');
    *drawing.at(start.cell) = start_square.clone();
    drawing.explain(start_square, "start");
    drawing.explain(Role::Route.square("N>", '>'), "after a go");
    drawing.explain(Role::Missed.symbol('G'), "goal");
    mark_route_end(&mut drawing, goal.cell);
    explain_walls(drawing)
}

fn compass(facing: Facing) -> (&'static str, char) {
    match facing {
        Facing::East => ("east", '>'),
        Facing::West => ("west", '<'),
        Facing::South => ("south", 'v'),
        Facing::North => ("north", '^'),
    }
}
