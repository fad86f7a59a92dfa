//! Drawings of the built-in problems, each with an optimal route.

use super::drawing::{Drawing, Leg, Role};
use crate::base::text::counted;
use crate::solvers::robot::{Command, Facing, Pose};
use crate::solvers::{Cell, Grid, mazemaker, monkey, robot};

pub fn monkey(puzzle: &monkey::Puzzle) -> Drawing {
    let (start, goal) = (Cell::default(), puzzle.goal());
    let mut drawing = floor(&puzzle.grid, 0);
    drawing.headline = match puzzle.route() {
        Ok(moves) => {
            let mut from = start;
            for (number, &monkey::Move { to, is_jump }) in (1..).zip(&moves) {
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

pub fn robot(puzzle: &robot::Puzzle) -> Drawing {
    let robot::Puzzle { grid, start, goal } = puzzle;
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

pub fn mazemaker(puzzle: &mazemaker::Puzzle) -> Drawing {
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

fn floor(grid: &Grid, base: usize) -> Drawing {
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
fn mark_route_end(drawing: &mut Drawing, goal: Cell) {
    let square = drawing.at(goal);
    if matches!(square.role, Role::Route | Role::Jump) {
        (square.role, square.glyph) = (Role::Goal, 'G');
        let sample = square.clone();
        drawing.explain(sample, "goal");
    }
}

fn explain_walls(mut drawing: Drawing) -> Drawing {
    drawing.explain(Role::Wall.symbol('#'), "blocked");
    drawing
}
