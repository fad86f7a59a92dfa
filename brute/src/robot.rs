//! Jungol 1006 and Baekjoon 1726: a robot that goes up to three cells or turns.

use crate::dijkstra::{answer, distances};
use crate::input::{Board, Words};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Facing {
    East,
    West,
    South,
    North,
}

type Pose = (i32, i32, Facing);

/// The fewest commands, or -1 where the statement's promise of a route is broken.
///
/// # Errors
/// Says what is wrong with a malformed input.
pub fn solve(input: &[u8]) -> Result<Vec<u8>, String> {
    let mut words = Words::new(input)?;
    let rows = words.number("rows", 1..=100)?;
    let cols = words.number("cols", 1..=100)?;
    let board = words.numbered_board(rows, cols)?;
    let start = pose(&mut words, &board)?;
    let goal = pose(&mut words, &board)?;

    let number = |(row, col, facing): Pose| board.index(row, col) * 4 + facing as usize;
    let best = distances(
        board.free.len() * 4,
        start,
        number,
        |(row, col, facing), edges| {
            let (down, right, turns) = match facing {
                Facing::East => (0, 1, [Facing::North, Facing::South]),
                Facing::West => (0, -1, [Facing::South, Facing::North]),
                Facing::South => (1, 0, [Facing::East, Facing::West]),
                Facing::North => (-1, 0, [Facing::West, Facing::East]),
            };
            for turned in turns {
                edges.push(((row, col, turned), 1));
            }
            for length in 1..=3 {
                if (1..=length)
                    .all(|passed| board.is_free(row + down * passed, col + right * passed))
                {
                    edges.push(((row + down * length, col + right * length, facing), 1));
                }
            }
        },
    );
    Ok(answer(best[number(goal)]))
}

fn pose(words: &mut Words<'_>, board: &Board) -> Result<Pose, String> {
    let row = words.number("a row", 1..=board.rows)? - 1;
    let col = words.number("a column", 1..=board.cols)? - 1;
    let facing = match words.number("a facing", 1..=4)? {
        1 => Facing::East,
        2 => Facing::West,
        3 => Facing::South,
        _ => Facing::North,
    };
    Ok((row, col, facing))
}
