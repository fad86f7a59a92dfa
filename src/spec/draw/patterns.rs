//! The families of grids. The winding ones join the top-left corner to the bottom-right one.

use super::mask::{Mask, Move, Place, STEPS};
use crate::spec::rng::Rng;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Open,
    Blocked,
    Sparse,
    Dense,
    Maze,
    /// A maze with some walls knocked through, so that routes compete.
    Loops,
    Snake,
    /// A snake along the diagonals, which turns at every cell.
    Zigzag,
    Spiral,
    Islands,
    Chequers,
}

impl Pattern {
    /// On a small grid chance makes every shape, but only design makes a long route on a large one.
    pub fn any(cells: usize, rng: &mut Rng) -> Self {
        use Pattern::*;
        let (random, winding) = if cells < 1000 { (8, 2) } else { (4, 4) };
        rng.weighted(&[
            (2, Open),
            (1, Blocked),
            (random + 1, Sparse),
            (random - 1, Dense),
            (2, Maze),
            (2, Loops),
            (winding + 1, Snake),
            (winding, Zigzag),
            (1, Spiral),
            (2, Islands),
            (1, Chequers),
        ])
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Blocked => "blocked",
            Self::Sparse => "sparse",
            Self::Dense => "dense",
            Self::Maze => "maze",
            Self::Loops => "loops",
            Self::Snake => "snake",
            Self::Zigzag => "zigzag",
            Self::Spiral => "spiral",
            Self::Islands => "islands",
            Self::Chequers => "chequers",
        }
    }

    pub fn draw(self, rows: usize, cols: usize, rng: &mut Rng) -> Mask {
        // Drawn on its side half the time, so that no direction of travel is favoured.
        if rng.flip() {
            self.upright(cols, rows, rng).transposed()
        } else {
            self.upright(rows, cols, rng)
        }
    }

    fn upright(self, rows: usize, cols: usize, rng: &mut Rng) -> Mask {
        let mut mask = Mask::from_fn(rows, cols, |_| {
            matches!(
                self,
                Self::Blocked | Self::Maze | Self::Loops | Self::Spiral
            )
        });
        if rows == 0 || cols == 0 {
            return mask;
        }
        match self {
            Self::Open | Self::Blocked => {}
            Self::Sparse => mask.sprinkle(rng.between(30, 330), true, rng),
            Self::Dense => mask.sprinkle(rng.between(330, 700), true, rng),
            Self::Maze => maze(&mut mask, rng),
            Self::Loops => {
                maze(&mut mask, rng);
                mask.sprinkle(rng.between(10, 250), false, rng);
            }
            Self::Snake => mask = snake(rows, cols, rng.pick(&[1, 1, 1, 2])),
            Self::Zigzag => mask = zigzag(rows, cols),
            Self::Spiral => spiral(&mut mask, rng.pick(&[1, 1, 2])),
            Self::Islands => {
                let (tall, wide) = (2 + rng.below(rows.min(12)), 2 + rng.below(cols.min(12)));
                mask = Mask::from_fn(rows, cols, |(row, col)| {
                    row % tall == tall - 1 || col % wide == wide - 1
                });
                mask.sprinkle(rng.pick(&[0, 0, 30, 150]), false, rng);
            }
            Self::Chequers => {
                let (period, slope) = (rng.between(2, 3), rng.between(1, 2));
                mask = Mask::from_fn(rows, cols, |(row, col)| (row + slope * col) % period == 1);
            }
        }
        mask
    }
}

/// A depth-first maze on the even cells.
fn maze(mask: &mut Mask, rng: &mut Rng) {
    let mut trail = vec![(0, 0)];
    mask.set((0, 0), false);
    while let Some(&place) = trail.last() {
        let mut steps = STEPS;
        rng.shuffle(&mut steps);
        let onward = |step: Move| {
            Some((
                mask.after(place, step)?,
                mask.after(place, (2 * step.0, 2 * step.1))
                    .filter(|next| mask.is_wall(*next))?,
            ))
        };
        match steps.into_iter().find_map(onward) {
            Some((between, next)) => {
                mask.set(between, false);
                mask.set(next, false);
                trail.push(next);
            }
            None => drop(trail.pop()),
        }
    }
    let (row, col) = mask.last();
    mask.set((row, col), false);
    mask.set((row, col - col % 2), false);
}

/// Corridors along the rows, with walls `thick` cells thick.
fn snake(rows: usize, cols: usize, thick: usize) -> Mask {
    let period = thick + 1;
    // The last corridor must run rightward to end in the corner; a straight drop takes up what is left.
    let last = (rows - 1) / period / 2 * 2 * period;
    Mask::from_fn(rows, cols, |(row, col)| {
        let gap = if row > last || (row / period).is_multiple_of(2) {
            cols - 1
        } else {
            0
        };
        (row > last || row % period != 0) && col != gap
    })
}

/// Every third anti-diagonal is a wall, open at alternate ends.
fn zigzag(rows: usize, cols: usize) -> Mask {
    Mask::from_fn(rows, cols, |(row, col)| {
        let diagonal = row + col;
        let is_gap = if (diagonal / 3).is_multiple_of(2) {
            row == 0 || col == cols - 1
        } else {
            col == 0 || row == rows - 1
        };
        diagonal % 3 == 2 && !is_gap
    })
}

fn spiral(mask: &mut Mask, thick: isize) {
    let mut place: Place = (0, 0);
    mask.set(place, false);
    for (turn, step) in STEPS.into_iter().cycle().enumerate() {
        let from = place;
        let is_clear = |mask: &Mask, place| {
            (1..=thick + 1).all(|far| {
                mask.free_after(place, (far * step.0, far * step.1))
                    .is_none()
            })
        };
        while let Some(next) = mask.after(place, step).filter(|_| is_clear(mask, place)) {
            mask.set(next, false);
            place = next;
        }
        if turn > 0 && from.0.abs_diff(place.0) + from.1.abs_diff(place.1) <= thick as usize {
            return;
        }
    }
}
