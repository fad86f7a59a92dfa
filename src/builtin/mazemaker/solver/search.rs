//! MazeMaker's breadth-first search, with a row of the maze in each machine word.
//!
//! A frontier in few rows is expanded row by row. One in many rows is moved whole, with vectors.

use std::mem;

use multiversion::multiversion;

use super::{MAX_SIDE, Puzzle};
use crate::builtin::grid::free_bits;

/// The most rows, rounded up to whole vectors.
const ROWS: usize = MAX_SIDE.next_multiple_of(8);
/// Moving the whole frontier costs about as much as expanding this many of its rows.
const MIN_SWEPT_ROWS: u32 = 6;

/// Bit `col` of word `row`.
type Cells = [u64; ROWS];

#[derive(Clone, Copy)]
struct Move {
    rows: isize,
    /// The change of column, as a rotation to the left.
    rotation: u32,
    /// The columns from which the move stays inside the maze, so that none rotates around.
    from: u64,
}

impl Move {
    fn apply(self, row: u64) -> u64 {
        (row & self.from).rotate_left(self.rotation)
    }
}

#[derive(Default)]
pub struct Search {
    moves: Vec<Move>,
}

impl Search {
    pub fn longest_distance(&mut self, puzzle: &Puzzle) -> Option<u32> {
        self.keep_useful_moves(puzzle);
        let mut unseen = [0; ROWS];
        for (row, line) in unseen.iter_mut().zip(puzzle.grid.lines()) {
            for (group, bits) in free_bits(line).enumerate() {
                *row |= u64::from(bits) << (8 * group);
            }
        }
        let (mut frontier, mut next) = (&mut [0; ROWS], &mut [0; ROWS]);
        frontier[puzzle.start.row] = 1 << puzzle.start.col;
        unseen[puzzle.start.row] ^= 1 << puzzle.start.col;

        // A bit for each row that holds part of the frontier.
        let mut active = 1_u64 << puzzle.start.row;
        let mut distance = 0;
        loop {
            active = if active.is_power_of_two() || active.count_ones() < MIN_SWEPT_ROWS {
                expand(&self.moves, active, frontier, &mut unseen, next)
            } else {
                sweep(&self.moves, frontier, &mut unseen, next)
            };
            if active == 0 {
                return (unseen == [0; ROWS]).then_some(distance);
            }
            mem::swap(&mut frontier, &mut next);
            distance += 1;
        }
    }

    /// Leaves out the moves that go nowhere or always leave the maze.
    fn keep_useful_moves(&mut self, puzzle: &Puzzle) {
        let grid = &puzzle.grid;
        self.moves.clear();
        for &(rows, cols) in &puzzle.moves {
            let fits = rows.unsigned_abs() < grid.rows && cols.unsigned_abs() < grid.cols;
            if fits && (rows, cols) != (0, 0) {
                self.moves.push(Move {
                    rows,
                    rotation: cols.rem_euclid(64) as u32,
                    from: ((1 << (grid.cols - cols.unsigned_abs())) - 1) << (-cols).max(0),
                });
            }
        }
    }
}

/// Empties the `active` rows of `frontier` into `next`, and returns the rows that gained cells.
fn expand(
    moves: &[Move],
    mut active: u64,
    frontier: &mut Cells,
    unseen: &mut Cells,
    next: &mut Cells,
) -> u64 {
    let mut gained = 0;
    while active != 0 {
        let row = active.trailing_zeros() as usize;
        active &= active - 1;
        let cells = mem::take(&mut frontier[row]);
        for step in moves {
            let landing = row.wrapping_add_signed(step.rows);
            let Some(unseen) = unseen.get_mut(landing) else {
                continue;
            };
            let fresh = step.apply(cells) & *unseen;
            if fresh != 0 {
                *unseen ^= fresh;
                next[landing] |= fresh;
                gained |= 1 << landing;
            }
        }
    }
    gained
}

/// As [`expand`], for every row at once.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn sweep(moves: &[Move], frontier: &mut Cells, unseen: &mut Cells, next: &mut Cells) -> u64 {
    let mut padded = [0; 3 * ROWS];
    padded[ROWS..2 * ROWS].copy_from_slice(frontier);
    frontier.fill(0);
    let mut reached = [0; ROWS];
    for step in moves {
        let sources = &padded[ROWS.wrapping_add_signed(-step.rows)..][..ROWS];
        for row in 0..ROWS {
            reached[row] |= step.apply(sources[row]);
        }
    }
    let mut gained = 0;
    for row in 0..ROWS {
        next[row] = reached[row] & unseen[row];
        unseen[row] ^= next[row];
        gained |= u64::from(next[row] != 0) << row;
    }
    gained
}
