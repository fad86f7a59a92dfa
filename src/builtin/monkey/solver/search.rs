//! Monkey's breadth-first search, with one byte a cell instead of one state a budget.
//!
//! Arriving later with no more jumps left is useless, so a cell only remembers the most jumps that
//! any arrival so far had left. The board is stored by diagonals (`row + col`). Every move crosses
//! an odd number of them, so a level reads every other diagonal and writes those between; and a
//! frontier that spreads from the corner lies along them, where vectors can take it.
//!
//! A thin frontier is expanded cell by cell, and a thick one swept block by block. An open board
//! needs neither: one pass finds a route that heads straight for the goal.

use std::mem;
use std::ops::Range;

use multiversion::multiversion;

use super::{JUMPS, MAX_SIDE, Puzzle, STEPS};
use crate::builtin::grid::Cell;

// A reached cell holds 1 + the jumps left.
const UNREACHED: u8 = 0;
/// The least value when signed and more than any budget when unsigned: with the right kind of
/// maximum, a wall gives nothing to its neighbours and takes nothing from them.
const WALL: u8 = 0x80;

/// A jump crosses up to this many diagonals,
const ACROSS: usize = 3;
/// and moves up to this far along them.
const ALONG: usize = 2;
/// Cells in a block.
const LANES: usize = 32;
/// Places in a diagonal: one for each row, then walls.
const STRIDE: usize = (MAX_SIDE + ALONG).next_multiple_of(LANES);
/// No move changes an index by more than this.
const REACH: usize = ACROSS * STRIDE + ALONG;
/// Diagonals of wall before the board and after it.
const BORDER: usize = ACROSS + 1;
const DIAGONALS: usize = 2 * MAX_SIDE + 2 * BORDER;

/// The levels between two looks at whether a thin frontier has grown thick.
const PATIENCE: u32 = 64;
/// A frontier smaller than this is never worth a sweep.
const MIN_SWEPT: usize = 12;

/// A bit for each block of a diagonal.
type Blocks = u8;

#[derive(Default)]
pub struct Search {
    cells: Vec<u8>,
    frontier: Vec<u32>,
    next: Vec<u32>,
}

/// A frontier as the blocks, on each diagonal, that lie within [`ALONG`] of its cells.
struct Band {
    blocks: [Blocks; DIAGONALS],
    /// Every second one of these diagonals can hold part of it.
    span: Range<usize>,
}

impl Search {
    pub fn fewest_moves(&mut self, puzzle: &Puzzle) -> Option<u32> {
        self.lay_out(puzzle);
        let (start, goal) = (index(Cell::default()), index(puzzle.goal()));
        // A jump gains at most two on a step, so no route can beat one that wastes nothing.
        let (steps, jumps) = (
            puzzle.goal().distance(Cell::default()),
            usize::from(puzzle.jumps),
        );
        if steps >= ACROSS * jumps && straight_routes(&self.cells, puzzle.goal()) >> jumps & 1 == 1
        {
            return Some((steps - 2 * jumps) as u32);
        }
        self.cells[start] = 1 + puzzle.jumps;
        self.frontier.clear();
        self.frontier.push(start as u32);
        let (mut moves, mut next_look) = (0, 0);
        while self.cells[goal] == UNREACHED {
            if self.frontier.is_empty() {
                return None;
            }
            if moves >= next_look && self.frontier.len() >= MIN_SWEPT {
                moves += self.sweep_while_thick(goal);
                // Looking costs a level or two, so the looks grow rarer as the search goes on.
                next_look = moves + PATIENCE.min(moves / 4 + 1);
            } else {
                self.expand();
                moves += 1;
            }
        }
        Some(moves)
    }

    fn lay_out(&mut self, puzzle: &Puzzle) {
        let grid = &puzzle.grid;
        self.cells.clear();
        self.cells
            .resize((grid.rows + grid.cols - 1 + 2 * BORDER) * STRIDE, WALL);
        for (row, line) in grid.lines().enumerate() {
            let diagonals = self.cells[index(Cell { row, col: 0 })..]
                .as_chunks_mut::<STRIDE>()
                .0;
            for (diagonal, wall) in diagonals.iter_mut().zip(line) {
                diagonal[0] = wall * WALL;
            }
        }
    }

    /// Makes every move from each cell of the frontier. The cells that improve are the next one.
    fn expand(&mut self) {
        let (cells, next) = (&mut self.cells[..], &mut self.next);
        next.clear();
        for &cell in &self.frontier {
            let corner = cell as usize - REACH;
            let around = &mut cells[corner..][..=2 * REACH];
            let value = around[REACH];
            let mut offer = |offset: usize, value: u8| {
                if around[offset] < value {
                    around[offset] = value;
                    next.push((corner + offset) as u32);
                }
            };
            STEP_OFFSETS.iter().for_each(|&offset| offer(offset, value));
            if value > 1 {
                JUMP_OFFSETS
                    .iter()
                    .for_each(|&offset| offer(offset, value - 1));
            }
        }
        mem::swap(&mut self.frontier, next);
    }

    /// Sweeps until that stops paying or the goal is reached, and says for how many levels.
    fn sweep_while_thick(&mut self, goal: usize) -> u32 {
        let mut band = Band::around(&self.frontier);
        if self.frontier.len() < band.cost() {
            return 0;
        }
        let mut levels = 0;
        loop {
            let (improved, cost) = sweep(&mut self.cells, &mut band);
            levels += 1;
            if self.cells[goal] != UNREACHED || 3 * improved <= cost {
                break;
            }
        }
        // Cells that are not new do no harm in a frontier.
        self.frontier.clear();
        for diagonal in band.span.step_by(2) {
            let cells =
                starts(diagonal, band.blocks[diagonal]).flat_map(|start| start..start + LANES);
            let reached = cells.filter(|&cell| self.cells[cell] as i8 > 0);
            self.frontier.extend(reached.map(|cell| cell as u32));
        }
        levels
    }
}

impl Band {
    fn around(frontier: &[u32]) -> Self {
        let mut blocks = [0; DIAGONALS];
        let (mut first, mut last) = (DIAGONALS, 0);
        for &cell in frontier {
            let (diagonal, row) = (cell as usize / STRIDE, cell as usize % STRIDE);
            blocks[diagonal] |=
                1 << (row.saturating_sub(ALONG) / LANES) | 1 << ((row + ALONG) / LANES);
            (first, last) = (first.min(diagonal), last.max(diagonal));
        }
        Self {
            blocks,
            span: first..last + 1,
        }
    }

    /// Every second one of these diagonals can be moved to.
    fn targets(&self) -> impl Iterator<Item = usize> + use<> {
        let first = self.span.start - ACROSS;
        let first = if first < BORDER {
            BORDER + first % 2
        } else {
            first
        };
        (first..(self.span.end + ACROSS).min(DIAGONALS - BORDER)).step_by(2)
    }

    fn landings(&self, diagonal: usize) -> Blocks {
        let near = &self.blocks[diagonal - ACROSS..=diagonal + ACROSS];
        near[0] | near[2] | near[4] | near[6]
    }

    /// Of the next sweep, in blocks. Even a diagonal with none takes some time.
    fn cost(&self) -> usize {
        self.targets()
            .map(|diagonal| 1 + self.landings(diagonal).count_ones() as usize)
            .sum()
    }
}

/// Bit `n` says that `goal` can be reached with `n` jumps by moves that all head down and right.
#[multiversion(targets("x86_64+avx2"))]
fn straight_routes(cells: &[u8], goal: Cell) -> u32 {
    // The last four diagonals, each after two places that nothing reaches.
    let mut recent = [[0_u32; ALONG + MAX_SIDE]; ACROSS + 1];
    let [mut new, mut one_back, mut two_back, mut three_back] = recent.each_mut();
    one_back[ALONG] = 1;
    let rows = (goal.row + 1).min(MAX_SIDE);
    for diagonal in &cells.as_chunks::<STRIDE>().0[BORDER + 1..][..goal.row + goal.col] {
        for row in 0..rows {
            let stepped = one_back[row + 2] | one_back[row + 1];
            let jumped = three_back[row + 1] | three_back[row];
            let routes = stepped | jumped << 1;
            new[row + 2] = if diagonal[row] == WALL { 0 } else { routes };
        }
        (new, one_back, two_back, three_back) = (three_back, new, one_back, two_back);
    }
    one_back[ALONG + goal.row]
}

/// Advances `band` by a level. Returns about how many cells that improved, and its cost.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn sweep(cells: &mut [u8], band: &mut Band) -> (usize, usize) {
    let mut counts = [0_u8; LANES];
    let (mut first, mut last, mut cost) = (DIAGONALS, 0, 0);
    let end = cells.len() / STRIDE - BORDER;
    for diagonal in band.targets().take_while(|&diagonal| diagonal < end) {
        let mut changed = 0_u32;
        cost += 1;
        for start in starts(diagonal, band.landings(diagonal)) {
            let differences = improve(
                &mut cells[start - REACH..][..2 * REACH + LANES],
                &mut counts,
            );
            let words: &[[u8; 8]] = differences.as_chunks().0;
            let before = differences[..ALONG] != [0; ALONG];
            let within = words
                .iter()
                .fold(0, |any, &word| any | u64::from_ne_bytes(word))
                != 0;
            let after = differences[LANES - ALONG..] != [0; ALONG];
            let blocks = u32::from(before) | u32::from(within) << 1 | u32::from(after) << 2;
            changed |= blocks << (start % STRIDE / LANES);
            cost += 1;
        }
        band.blocks[diagonal] = (changed >> 1) as Blocks;
        if changed != 0 {
            (first, last) = (first.min(diagonal), diagonal);
        }
    }
    let span = mem::replace(&mut band.span, first..last + 1);
    span.step_by(2)
        .for_each(|diagonal| band.blocks[diagonal] = 0);
    (counts.iter().map(|&count| usize::from(count)).sum(), cost)
}

/// Gives each cell of the block in the middle of `around` the best that its twelve neighbours
/// offer. The result is not zero for those that improved.
#[inline(always)]
fn improve(around: &mut [u8], counts: &mut [u8; LANES]) -> [u8; LANES] {
    let (mut block, mut differences) = ([0; LANES], [0; LANES]);
    for lane in 0..LANES {
        let best = |most: i8, offset: &usize| most.max(around[offset + lane] as i8);
        let offer = STEP_OFFSETS
            .iter()
            .fold(JUMP_OFFSETS.iter().fold(1, best) - 1, best);
        block[lane] = around[REACH + lane].max(offer as u8);
        differences[lane] = block[lane] ^ around[REACH + lane];
        counts[lane] = counts[lane].saturating_add(differences[lane].min(1));
    }
    around[REACH..REACH + LANES].copy_from_slice(&block);
    differences
}

/// The first cell of each of a diagonal's `blocks`.
#[inline(always)]
fn starts(diagonal: usize, mut blocks: Blocks) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let block = std::num::NonZero::new(blocks)?.trailing_zeros() as usize;
        blocks &= blocks - 1;
        Some(diagonal * STRIDE + block * LANES)
    })
}

fn index(Cell { row, col }: Cell) -> usize {
    (BORDER + row + col) * STRIDE + row
}

const STEP_OFFSETS: [usize; 4] = offsets(STEPS);
const JUMP_OFFSETS: [usize; 8] = offsets(JUMPS);

/// Where moves land, counted from [`REACH`] before the cell that they leave.
const fn offsets<const N: usize>(moves: [(isize, isize); N]) -> [usize; N] {
    let mut offsets = [0; N];
    let mut at = 0;
    while at < N {
        let (rows, cols) = moves[at];
        offsets[at] = REACH.wrapping_add_signed((rows + cols) * STRIDE as isize + rows);
        at += 1;
    }
    offsets
}
