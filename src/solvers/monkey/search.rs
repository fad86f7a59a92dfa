//! Monkey's breadth-first search, with one byte a cell instead of one state a budget.
//!
//! Arriving later with no more jumps left is useless, so a cell only remembers the most jumps that
//! any arrival so far had left. Every move changes the colour of a chessboard's square, so a level
//! reads the cells of one colour and writes those of the other, and the colours are stored apart.
//! A thin frontier is expanded cell by cell; a thick one by sweeping its rows with vectors.

use std::array;
use std::mem;
use std::ops::Range;

use multiversion::multiversion;

use super::{JUMPS, Puzzle, STEPS};

// A reached cell holds 1 + the jumps left.
const UNREACHED: u8 = 0;
/// The least value when signed and more than any budget when unsigned: with the right kind of
/// maximum, a wall gives nothing to its neighbours and takes nothing from them.
const WALL: u8 = 0x80;

/// Cells that a sweep handles at once.
const LANES: usize = 64;
/// Sweeping this many cells costs about as much as expanding one.
const SWEPT_PER_EXPANDED: usize = 64;
/// A frontier smaller than this is not worth setting up a sweep for.
const MIN_SWEPT_FRONTIER: usize = 16;

#[derive(Default)]
pub struct Search {
    /// Cell `i` of the walled-in grid is `colours[i % 2][i / 2]`.
    colours: [Vec<u8>; 2],
    frontier: Vec<u16>,
    next: Vec<u16>,
}

/// Where the moves from a cell of one colour land in the other colour, as differences of index.
struct Offsets {
    steps: [isize; 4],
    jumps: [isize; 8],
}

/// The cells that a level improved: how many, and the indices that they lie within.
struct Improved {
    count: usize,
    span: Range<usize>,
}

impl Search {
    pub fn fewest_moves(&mut self, puzzle: &Puzzle) -> Option<u32> {
        // Two columns of wall stop a jump, and an odd stride makes an index's parity its colour.
        let stride = (puzzle.grid.cols + 2) | 1;
        // No move changes an index by more than this.
        let reach = stride + 1;
        let margin = reach + LANES;
        self.lay_out(puzzle, stride, margin);
        let offsets = [0, 1].map(|colour| {
            let offset =
                |(rows, cols): (isize, isize)| (colour + rows * stride as isize + cols) >> 1;
            Offsets {
                steps: STEPS.map(offset),
                jumps: JUMPS.map(offset),
            }
        });
        let goal = 2 * margin + puzzle.goal().row * stride + puzzle.goal().col;
        let inside = margin..goal / 2 + 1;

        self.colours[0][margin] = 1 + puzzle.jumps;
        self.frontier.clear();
        self.frontier.push(margin as u16);
        let mut improved = Improved {
            count: 1,
            span: inside.clone(),
        };
        let mut moves = 0;
        while self.colours[goal % 2][goal / 2] == UNREACHED {
            if improved.count == 0 {
                return None;
            }
            let from = moves as usize % 2;
            let [even, odd] = &mut self.colours;
            let (source, target) = if from == 0 { (even, odd) } else { (odd, even) };
            let span = inside.start.max(improved.span.start - reach)
                ..inside.end.min(improved.span.end + reach);
            let thick = improved.count >= MIN_SWEPT_FRONTIER.max(span.len() / SWEPT_PER_EXPANDED);
            self.next.clear();
            if !thick && !self.frontier.is_empty() {
                expand(
                    source,
                    target,
                    &offsets[from],
                    &self.frontier,
                    &mut self.next,
                );
                improved = Improved {
                    count: self.next.len(),
                    span: inside.clone(),
                };
            } else {
                // The last sweep before a return to expanding must say which cells it improved.
                let list = (!thick).then_some(&mut self.next);
                improved = sweep(source, target, &offsets[1 - from], span, list);
            }
            mem::swap(&mut self.frontier, &mut self.next);
            moves += 1;
        }
        Some(moves)
    }

    /// Deals the grid's cells out to the two colours, with `margin` walls before and after each.
    fn lay_out(&mut self, puzzle: &Puzzle, stride: usize, margin: usize) {
        for cells in &mut self.colours {
            cells.clear();
            cells.resize(2 * margin + puzzle.grid.rows * stride / 2 + 1, WALL);
        }
        let [even, odd] = &mut self.colours;
        for (row, line) in puzzle.grid.lines().enumerate() {
            let at = 2 * margin + row * stride;
            let (first, second) = match at % 2 {
                0 => (&mut even[at / 2..], &mut odd[at / 2..]),
                _ => (&mut odd[at / 2..], &mut even[at / 2 + 1..]),
            };
            let (pairs, last) = line.as_chunks();
            for ((first, second), &pair) in first.iter_mut().zip(second).zip(pairs) {
                [*first, *second] = (u16::from_le_bytes(pair) << WALL.ilog2()).to_le_bytes();
            }
            if let [wall] = last {
                first[pairs.len()] = wall * WALL;
            }
        }
    }
}

/// Makes every move from each cell of `frontier`, and lists the cells that this improves.
fn expand(
    source: &[u8],
    target: &mut [u8],
    offsets: &Offsets,
    frontier: &[u16],
    next: &mut Vec<u16>,
) {
    for &cell in frontier {
        let cell = usize::from(cell);
        let mut offer = |offset: isize, value: u8| {
            let landing = cell.wrapping_add_signed(offset);
            if target[landing] < value {
                target[landing] = value;
                next.push(landing as u16);
            }
        };
        let value = source[cell];
        for offset in offsets.steps {
            offer(offset, value);
        }
        if value > 1 {
            for offset in offsets.jumps {
                offer(offset, value - 1);
            }
        }
    }
}

/// Gives each cell of `span` the best that any of its twelve neighbours offers.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn sweep(
    source: &[u8],
    target: &mut [u8],
    offsets: &Offsets,
    span: Range<usize>,
    mut list: Option<&mut Vec<u16>>,
) -> Improved {
    let (start, blocks) = (span.start, span.len().div_ceil(LANES));
    let shifted = |offset: isize| {
        &source[start.wrapping_add_signed(offset)..]
            .as_chunks::<LANES>()
            .0[..blocks]
    };
    let steps: [_; 4] = array::from_fn(|at| shifted(offsets.steps[at]));
    let jumps: [_; 8] = array::from_fn(|at| shifted(offsets.jumps[at]));
    let target = &mut target[start..].as_chunks_mut::<LANES>().0[..blocks];

    let mut counts = [0_u8; LANES];
    let (mut first, mut last) = (blocks, 0);
    for block in 0..blocks {
        let before = target[block];
        let mut after = before;
        let mut differences = 0;
        for lane in 0..LANES {
            let best = |most: i8, cells: &&[[u8; LANES]]| most.max(cells[block][lane] as i8);
            let offer = steps.iter().fold(jumps.iter().fold(1, best) - 1, best);
            after[lane] = before[lane].max(offer as u8);
            counts[lane] = counts[lane].saturating_add(u8::from(after[lane] != before[lane]));
            differences |= after[lane] ^ before[lane];
        }
        target[block] = after;
        if differences != 0 {
            (first, last) = (first.min(block), block);
            if let Some(list) = &mut list {
                let lanes = (0..LANES).filter(|&lane| after[lane] != before[lane]);
                list.extend(lanes.map(|lane| (start + block * LANES + lane) as u16));
            }
        }
    }
    Improved {
        count: counts.iter().map(|&count| usize::from(count)).sum(),
        span: start + first * LANES..start + (last + 1) * LANES,
    }
}
