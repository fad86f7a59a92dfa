//! The robot's floor as tiles of 8×8 cells that each fit in a machine word, with a search's state.
//!
//! A level visits only the tiles that hold part of the frontier. Square tiles, unlike rows, keep
//! those few whichever way a corridor runs.

use std::{array, mem};

use super::{Facing, MAX_GO, MAX_SIDE};
use crate::builtin::grid::{Cell, Grid, free_bits};

const SIDE: usize = 8;
const FIRST_COL: u64 = 0x0101_0101_0101_0101;
/// Tiles lie row by row inside a blocked border, just so many that any byte is an index.
const STRIDE: usize = 16;
const TILES: usize = STRIDE * STRIDE;
const _: () = assert!(MAX_SIDE.div_ceil(SIDE) + 2 <= STRIDE);

/// For each axis, a set of a tile's cells: bit `8 * row + col`.
type States = [u64; 2];

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Tile {
    free: u64,
    seen: States,
    /// The frontiers of the even and of the odd levels.
    frontiers: [States; 2],
    /// The cells that the caller wants to hear of when they are expanded.
    watched: u64,
}

/// The tiles that hold a level's frontier, each once.
pub struct Frontier {
    tiles: [u8; TILES],
    len: u8,
    parity: bool,
}

impl Frontier {
    /// For the even and for the odd levels.
    pub fn pair() -> [Self; 2] {
        [false, true].map(|parity| Self {
            tiles: [0; TILES],
            len: 0,
            parity,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}

pub struct Tiles([Tile; TILES]);

impl Default for Tiles {
    fn default() -> Self {
        Self([Tile::default(); TILES])
    }
}

impl Tiles {
    pub fn lay_out(&mut self, grid: &Grid) {
        self.0[..(grid.rows.div_ceil(SIDE) + 2) * STRIDE].fill(Tile::default());
        for (row, line) in grid.lines().enumerate() {
            let tiles = &mut self.0[usize::from(locate(Cell { row, col: 0 }).0)..];
            for (tile, bits) in tiles.iter_mut().zip(free_bits(line)) {
                tile.free |= u64::from(bits) << (row % SIDE * SIDE);
            }
        }
    }

    pub fn watch(&mut self, cell: Cell) {
        let (at, bit) = locate(cell);
        self.tile(at).watched |= bit;
    }

    pub fn is_watched(&self, cell: Cell) -> bool {
        let (at, bit) = locate(cell);
        self.0[usize::from(at)].watched & bit != 0
    }

    /// Adds the state of `cell` on the axis of `way`, unless it has been seen.
    pub fn add(&mut self, cell: Cell, way: Facing, frontier: &mut Frontier) {
        let (at, bit) = locate(cell);
        self.reach(at, only(way, bit), frontier);
    }

    /// Empties `frontier` into `next`, and reports its watched cells on the axis of `way`.
    #[inline(always)]
    pub fn advance(
        &mut self,
        frontier: &mut Frontier,
        next: &mut Frontier,
        way: Facing,
        mut report: impl FnMut(Cell),
    ) {
        for &at in &frontier.tiles[..usize::from(mem::take(&mut frontier.len))] {
            let tile = self.tile(at);
            let states = mem::take(&mut tile.frontiers[usize::from(frontier.parity)]);
            let mut watched = tile.watched & states[way.axis()];
            while watched != 0 {
                report(cell_at(at, watched.trailing_zeros() as usize));
                watched &= watched - 1;
            }
            let [across, down] = states;
            let reached = [
                down | self.go(at, across, Facing::East, Facing::West, next),
                across | self.go(at, down, Facing::South, Facing::North, next),
            ];
            self.reach(at, reached, next);
        }
    }

    /// Where going either way from `cells` ends in their tile. Other tiles are reached at once.
    #[inline(always)]
    fn go(
        &mut self,
        at: u8,
        mut cells: u64,
        way: Facing,
        back: Facing,
        next: &mut Frontier,
    ) -> u64 {
        if cells == 0 {
            return 0;
        }
        let free = self.tile(at).free;
        let within = array::from_fn(|_| {
            let wider = (cells | step(way, cells) | step(back, cells)) & free;
            mem::replace(&mut cells, wider)
        });
        self.cross(at, way, within, next);
        self.cross(at, back, within, next);
        cells
    }

    /// Goes on into the next tile from the cells `within` 0, 1 and 2 of a frontier.
    #[inline(always)]
    fn cross(&mut self, at: u8, way: Facing, within: [u64; MAX_GO], next: &mut Frontier) {
        let (rows, cols) = way.ahead();
        let beyond = at.wrapping_add_signed((rows * STRIDE as isize + cols) as i8);
        let free = self.tile(beyond).free;
        if enter(way, within[MAX_GO - 1]) & free != 0 {
            let onward = |cells, behind| (cells | step(way, cells) | enter(way, behind)) & free;
            self.reach(beyond, only(way, within.into_iter().fold(0, onward)), next);
        }
    }

    #[inline(always)]
    fn reach(&mut self, at: u8, states: States, frontier: &mut Frontier) {
        let tile = self.tile(at);
        let held = &mut tile.frontiers[usize::from(frontier.parity)];
        let was_listed = held[0] | held[1] != 0;
        let fresh = [0, 1].map(|axis| states[axis] & !tile.seen[axis]);
        for axis in 0..2 {
            tile.seen[axis] |= fresh[axis];
            held[axis] |= fresh[axis];
        }
        // Written either way and kept by counting it, since a branch here is hard to predict.
        frontier.tiles[usize::from(frontier.len)] = at;
        frontier.len += u8::from(!was_listed & (fresh[0] | fresh[1] != 0));
    }

    fn tile(&mut self, at: u8) -> &mut Tile {
        &mut self.0[usize::from(at)]
    }
}

/// `cells` on the axis of `way`.
#[inline(always)]
fn only(way: Facing, cells: u64) -> States {
    let mut states = [0; 2];
    states[way.axis()] = cells;
    states
}

/// A cell's tile, and its bit there.
fn locate(Cell { row, col }: Cell) -> (u8, u64) {
    let at = (row / SIDE + 1) * STRIDE + col / SIDE + 1;
    (at as u8, 1 << (row % SIDE * SIDE + col % SIDE))
}

fn cell_at(at: u8, bit: usize) -> Cell {
    Cell {
        row: (usize::from(at) / STRIDE - 1) * SIDE + bit / SIDE,
        col: (usize::from(at) % STRIDE - 1) * SIDE + bit % SIDE,
    }
}

/// Moves `cells` one ahead, keeping those that stay in the tile.
#[inline(always)]
fn step(way: Facing, cells: u64) -> u64 {
    match way {
        Facing::East => cells << 1 & !FIRST_COL,
        Facing::West => (cells & !FIRST_COL) >> 1,
        Facing::South => cells << 8,
        Facing::North => cells >> 8,
    }
}

/// Moves `cells` one ahead, keeping those that enter the next tile.
#[inline(always)]
fn enter(way: Facing, cells: u64) -> u64 {
    match way {
        Facing::East => cells >> 7 & FIRST_COL,
        Facing::West => (cells & FIRST_COL) << 7,
        Facing::South => cells >> 56,
        Facing::North => cells << 56,
    }
}
