//! Baekjoon 1600: corner to corner, with at most K knight's jumps.

use crate::dijkstra::{answer, distances};
use crate::input::Words;

/// The fewest moves, or -1.
///
/// # Errors
/// Says what is wrong with a malformed input.
pub fn solve(input: &[u8]) -> Result<Vec<u8>, String> {
    let mut words = Words::new(input)?;
    let budget = words.number("K", 0..=30)?;
    let width = words.number("W", 1..=200)?;
    let height = words.number("H", 1..=200)?;
    let board = words.numbered_board(height, width)?;

    let cells = board.free.len();
    let number =
        |(row, col, jumps): (i32, i32, i32)| jumps as usize * cells + board.index(row, col);
    let best = distances(
        cells * (budget as usize + 1),
        (0, 0, 0),
        number,
        |(row, col, jumps), edges| {
            for down in -2..=2_i32 {
                for right in -2..=2_i32 {
                    let is_step = down.abs() + right.abs() == 1;
                    let is_jump = (down * right).abs() == 2 && jumps < budget;
                    if (is_step || is_jump) && board.is_free(row + down, col + right) {
                        edges.push(((row + down, col + right, jumps + i32::from(is_jump)), 1));
                    }
                }
            }
        },
    );
    let at_goal = (0..=budget).filter_map(|jumps| best[number((height - 1, width - 1, jumps))]);
    Ok(answer(at_goal.min()))
}
