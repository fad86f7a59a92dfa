//! TopCoder SRM 453.5: the farthest free cell under a given set of moves.

use crate::dijkstra::{answer, distances};
use crate::input::{Board, Words};

/// The most moves that any free cell needs, or -1 if one cannot be reached.
///
/// # Errors
/// Says what is wrong with a malformed input.
pub fn solve(input: &[u8]) -> Result<Vec<u8>, String> {
    let mut words = Words::new(input)?;
    let rows = words.number("rows", 1..=50)?;
    let cols = words.number("cols", 1..=50)?;
    let mut free = Vec::new();
    for _ in 0..rows {
        let line = words.word("a row of the maze")?;
        if line.len() != cols as usize {
            return Err(format!("the row {line:?} does not have {cols} cells"));
        }
        free.extend(line.bytes().map(|symbol| symbol == b'.'));
    }
    let board = Board { rows, cols, free };
    let start = (
        words.number("the start row", 0..=rows - 1)?,
        words.number("the start column", 0..=cols - 1)?,
    );
    let count = words.number("the number of moves", 1..=50)?;
    let mut changes = Vec::new();
    for _ in 0..2 * count {
        changes.push(words.number("a move", -50..=50)?);
    }
    let (downs, rights) = changes.split_at(count as usize);

    let best = distances(
        board.free.len(),
        start,
        |(row, col)| board.index(row, col),
        |(row, col), edges| {
            for (down, right) in downs.iter().zip(rights) {
                if board.is_free(row + down, col + right) {
                    edges.push(((row + down, col + right), 1));
                }
            }
        },
    );
    let mut farthest = 0;
    for (&free, distance) in board.free.iter().zip(best) {
        match distance {
            Some(distance) => farthest = farthest.max(distance),
            None if free => return Ok(answer(None)),
            None => {}
        }
    }
    Ok(answer(Some(farthest)))
}
