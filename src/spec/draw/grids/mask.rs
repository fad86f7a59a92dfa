//! A grid of walls and free cells, and walking on it.

use std::collections::VecDeque;

use crate::spec::rng::Rng;

/// Row and column, from zero.
pub type Place = (usize, usize);
/// The changes of row and column.
pub type Move = (isize, isize);

pub const STEPS: [Move; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
/// A knight's.
#[rustfmt::skip]
pub const JUMPS: [Move; 8] = [(1, 2), (2, 1), (2, -1), (-1, 2), (1, -2), (-2, 1), (-1, -2), (-2, -1)];

#[derive(Debug, Clone)]
pub struct Mask {
    pub rows: usize,
    pub cols: usize,
    /// Row by row.
    pub walls: Vec<bool>,
}

impl Mask {
    pub fn from_fn(rows: usize, cols: usize, mut is_wall: impl FnMut(Place) -> bool) -> Self {
        let walls = (0..rows)
            .flat_map(|row| (0..cols).map(move |col| (row, col)))
            .map(&mut is_wall)
            .collect();
        Self { rows, cols, walls }
    }

    pub fn is_wall(&self, (row, col): Place) -> bool {
        self.walls[row * self.cols + col]
    }

    pub fn set(&mut self, (row, col): Place, is_wall: bool) {
        self.walls[row * self.cols + col] = is_wall;
    }

    pub fn last(&self) -> Place {
        (self.rows - 1, self.cols - 1)
    }

    pub fn any_place(&self, rng: &mut Rng) -> Place {
        (rng.below(self.rows), rng.below(self.cols))
    }

    /// Where a move lands, if that is inside.
    pub fn after(&self, (row, col): Place, (down, right): Move) -> Option<Place> {
        let (row, col) = (
            row.checked_add_signed(down)?,
            col.checked_add_signed(right)?,
        );
        (row < self.rows && col < self.cols).then_some((row, col))
    }

    pub fn free_after(&self, from: Place, step: Move) -> Option<Place> {
        self.after(from, step).filter(|place| !self.is_wall(*place))
    }

    /// The free cells that `moves` reach from `start`, nearest first.
    pub fn reach(&self, start: Place, moves: &[Move]) -> Vec<Place> {
        let mut closed = self.clone();
        closed.set(start, true);
        let (mut found, mut queue) = (Vec::new(), VecDeque::from([start]));
        while let Some(place) = queue.pop_front() {
            found.push(place);
            for step in moves {
                if let Some(next) = closed.free_after(place, *step) {
                    closed.set(next, true);
                    queue.push_back(next);
                }
            }
        }
        found
    }

    pub fn transposed(&self) -> Self {
        Self::from_fn(self.cols, self.rows, |(row, col)| self.is_wall((col, row)))
    }

    pub fn mirror_image(&self, (row, col): Place, up_down: bool, left_right: bool) -> Place {
        let mirror = |at: usize, len: usize, is_on: bool| if is_on { len - 1 - at } else { at };
        (
            mirror(row, self.rows, up_down),
            mirror(col, self.cols, left_right),
        )
    }

    pub fn mirrored(&self, up_down: bool, left_right: bool) -> Self {
        Self::from_fn(self.rows, self.cols, |place| {
            self.is_wall(self.mirror_image(place, up_down, left_right))
        })
    }

    /// Makes each cell `is_wall` with a chance in thousandths.
    pub fn sprinkle(&mut self, chance: usize, is_wall: bool, rng: &mut Rng) {
        for wall in &mut self.walls {
            if rng.below(1000) < chance {
                *wall = is_wall;
            }
        }
    }
}
