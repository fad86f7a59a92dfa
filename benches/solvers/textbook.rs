//! Textbook searches for Robot and MazeMaker: a queue of states and a table of distances.
//!
//! They borrow the fast solvers' reader, so that no gain comes from parsing.

use std::collections::VecDeque;

use crate::builtin::{grid::Cell, mazemaker, reader::Parse, robot};

const UNSEEN: i32 = -1;

pub fn robot(input: &[u8]) -> Result<Vec<u8>, String> {
    const AHEAD: [(isize, isize); 4] = [(0, 1), (0, -1), (1, 0), (-1, 0)];
    const TURNS: [[usize; 2]; 4] = [[2, 3], [2, 3], [0, 1], [0, 1]];
    let robot::Puzzle { grid, start, goal } = robot::Puzzle::parse(input)?;
    let state = |cell: Cell, facing: usize| (cell.row * grid.cols + cell.col) * 4 + facing;
    let mut distances = vec![UNSEEN; grid.rows * grid.cols * 4];
    distances[state(start.cell, start.facing as usize)] = 0;
    let mut queue = VecDeque::from([(start.cell, start.facing as usize)]);
    while let Some((cell, facing)) = queue.pop_front() {
        let distance = distances[state(cell, facing)];
        if (cell, facing) == (goal.cell, goal.facing as usize) {
            return Ok(line(distance));
        }
        let mut visit = |cell, facing| {
            if distances[state(cell, facing)] == UNSEEN {
                distances[state(cell, facing)] = distance + 1;
                queue.push_back((cell, facing));
            }
        };
        let mut at = cell;
        for _ in 0..3 {
            let Some(ahead) = grid.landing(at, AHEAD[facing]) else {
                break;
            };
            at = ahead;
            visit(at, facing);
        }
        for turned in TURNS[facing] {
            visit(cell, turned);
        }
    }
    Ok(line(UNSEEN))
}

pub fn mazemaker(input: &[u8]) -> Result<Vec<u8>, String> {
    let mazemaker::Puzzle { grid, start, moves } = mazemaker::Puzzle::parse(input)?;
    let index = |cell: Cell| cell.row * grid.cols + cell.col;
    let mut distances = vec![UNSEEN; grid.rows * grid.cols];
    distances[index(start)] = 0;
    let mut queue = VecDeque::from([start]);
    let mut farthest = 0;
    while let Some(cell) = queue.pop_front() {
        farthest = distances[index(cell)];
        for &change in &moves {
            if let Some(to) = grid.landing(cell, change)
                && distances[index(to)] == UNSEEN
            {
                distances[index(to)] = farthest + 1;
                queue.push_back(to);
            }
        }
    }
    let is_missed = |cell| grid.is_free(cell) && distances[index(cell)] == UNSEEN;
    let any_missed = grid.cells().any(is_missed);
    Ok(line(if any_missed { UNSEEN } else { farthest }))
}

fn line(answer: i32) -> Vec<u8> {
    format!("{answer}\n").into_bytes()
}
