//! Robot's breadth-first search, over tiles of 8×8 cells that each fit in a machine word.
//!
//! A level visits only the tiles that hold part of the frontier. Square tiles, unlike rows, keep
//! those few whichever way a corridor runs.

use std::mem;

use super::super::grid::free_bits;
use super::{Facing, MAX_GO, Pose, Puzzle};

const SIDE: usize = 8;
const FIRST_COL: u64 = 0x0101_0101_0101_0101;

/// For each facing, a set of a tile's cells: bit `8 * row + col`.
type Poses = [u64; 4];

#[derive(Clone, Default)]
struct Tile {
    free: u64,
    seen: Poses,
    /// The frontiers of the even and of the odd levels.
    frontiers: [Poses; 2],
    /// The last level for which the tile was queued.
    queued_for: u32,
}

#[derive(Default)]
pub struct Search {
    /// Row by row, inside a border of blocked tiles.
    tiles: Vec<Tile>,
    active: Vec<usize>,
    next: Vec<usize>,
}

impl Search {
    pub fn fewest_commands(&mut self, puzzle: &Puzzle) -> Option<u32> {
        let stride = puzzle.grid.cols.div_ceil(SIDE) + 1;
        self.lay_out(puzzle, stride);
        let locate = |Pose { cell, facing }| {
            let tile = (cell.row / SIDE + 1) * stride + cell.col / SIDE;
            let bit = 1_u64 << (cell.row % SIDE * SIDE + cell.col % SIDE);
            (tile, facing as usize, bit)
        };
        let (tile, facing, bit) = locate(puzzle.start);
        self.tiles[tile].seen[facing] = bit;
        self.tiles[tile].frontiers[0][facing] = bit;
        self.active.clear();
        self.active.push(tile);

        let (tile, facing, bit) = locate(puzzle.goal);
        let mut commands = 0;
        while self.tiles[tile].seen[facing] & bit == 0 {
            if self.active.is_empty() {
                return None;
            }
            commands += 1;
            self.advance(commands, stride);
        }
        Some(commands)
    }

    fn lay_out(&mut self, puzzle: &Puzzle, stride: usize) {
        let count = (puzzle.grid.rows.div_ceil(SIDE) + 2) * stride;
        self.tiles.clear();
        self.tiles.resize(count, Tile::default());
        for (row, line) in puzzle.grid.lines().enumerate() {
            let tiles = &mut self.tiles[(row / SIDE + 1) * stride..];
            for (tile, bits) in tiles.iter_mut().zip(free_bits(line)) {
                tile.free |= u64::from(bits) << (row % SIDE * SIDE);
            }
        }
    }

    /// Finds the poses that take exactly `level` commands.
    fn advance(&mut self, level: u32, stride: usize) {
        let (tiles, next) = (&mut self.tiles[..], &mut self.next);
        let parity = level as usize % 2;
        next.clear();
        for &at in &self.active {
            let frontier = mem::take(&mut tiles[at].frontiers[1 - parity]);
            let free = tiles[at].free;
            let mut queue = |tile: &mut Tile, at: usize, fresh: u64| {
                if fresh != 0 && tile.queued_for != level {
                    tile.queued_for = level;
                    next.push(at);
                }
            };
            let mut fresh_here = 0;
            for facing in Facing::ALL {
                let (rows, cols) = facing.ahead();
                let beyond = at.wrapping_add_signed(rows * stride as isize + cols);
                let from = frontier[facing as usize];
                let (gone, crossed) = go(facing, from, free, tiles[beyond].free);
                let turned = frontier[facing.left() as usize] | frontier[facing.right() as usize];
                fresh_here |= tiles[at].reach(facing, gone | turned, parity);
                if crossed != 0 {
                    let fresh = tiles[beyond].reach(facing, crossed, parity);
                    queue(&mut tiles[beyond], beyond, fresh);
                }
            }
            queue(&mut tiles[at], at, fresh_here);
        }
        mem::swap(&mut self.active, next);
    }
}

impl Tile {
    /// Adds to a frontier those of `cells` not yet seen with this facing, and returns them.
    fn reach(&mut self, facing: Facing, cells: u64, parity: usize) -> u64 {
        let fresh = cells & !self.seen[facing as usize];
        self.seen[facing as usize] |= fresh;
        self.frontiers[parity][facing as usize] |= fresh;
        fresh
    }
}

/// Where one command to go ahead leads from `cells`: in their own tile, and in the tile beyond.
#[inline(always)]
fn go(facing: Facing, cells: u64, free: u64, free_beyond: u64) -> (u64, u64) {
    let (mut here, mut beyond) = (cells, 0);
    for _ in 0..MAX_GO {
        let (stayed, left) = step(facing, here);
        here |= stayed & free;
        beyond |= (step(facing, beyond).0 | left) & free_beyond;
    }
    (here, beyond)
}

/// Moves `cells` one ahead: those that stay in the tile, and those that enter the next.
#[inline(always)]
fn step(facing: Facing, cells: u64) -> (u64, u64) {
    match facing {
        Facing::East => (cells << 1 & !FIRST_COL, cells >> 7 & FIRST_COL),
        Facing::West => ((cells & !FIRST_COL) >> 1, (cells & FIRST_COL) << 7),
        Facing::South => (cells << 8, cells >> 56),
        Facing::North => (cells >> 8, cells << 56),
    }
}
