//! The families of grids. The winding ones join the top-left corner to the bottom-right one.

use super::mask::{JUMPS, Mask, Move, Place, STEPS};
use super::trail::trail;
use crate::spec::rng::Rng;

/// A trail through more cells than this takes too long to lay.
const MOST_TRAIL_CELLS: usize = 100_000;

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
    /// One route, with up to this many jumps in it.
    Trail(usize),
    /// A trail that turns back often and that no jump cuts short, so that it needs moves in every direction.
    Tangle(usize),
    /// This many walls from side to side, evenly spaced.
    Bands(usize),
    /// Open ground, and then this many walls close together. An allowance must be saved for them.
    Gauntlet(usize),
    /// The last corner is walled in, so a search covers everything else first.
    Sealed,
}

impl Pattern {
    /// On a small grid chance makes every shape, but only design makes a long route on a large one.
    /// `allowance` is a number in the input that may say how many obstacles a route can pass.
    pub fn any(cells: usize, allowance: Option<usize>, rng: &mut Rng) -> Self {
        use Pattern::*;
        let (weight, obstacles) = match allowance {
            Some(allowance) => (4, allowance + usize::from(rng.percent(15))),
            None => (1, rng.pick(&[0, 0, 1, 2])),
        };
        let trails = if cells > MOST_TRAIL_CELLS {
            0
        } else {
            2 * weight
        };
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
            (trails, Trail(obstacles)),
            (trails * usize::from(obstacles > 0), Tangle(obstacles)),
            (weight, Bands(obstacles)),
            (weight - 1, Gauntlet(obstacles)),
            (2 * weight - 1, Sealed),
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
            Self::Trail(_) => "trail",
            Self::Tangle(_) => "tangle",
            Self::Bands(_) => "bands",
            Self::Gauntlet(_) => "gauntlet",
            Self::Sealed => "sealed",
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
            Self::Trail(jumps) => mask = trail(rows, cols, jumps, false, rng),
            Self::Tangle(jumps) => mask = trail(rows, cols, jumps, true, rng),
            Self::Bands(count) => mask = bands(rows, cols, count, rng),
            Self::Gauntlet(count) => {
                let is_band = |from_end: usize| from_end <= 2 * count && from_end.is_multiple_of(2);
                mask = Mask::from_fn(rows, cols, |(row, _)| row > 0 && is_band(rows - row));
            }
            Self::Sealed => {
                let ground = rng.pick(&[Self::Open, Self::Sparse, Self::Sparse, Self::Loops]);
                mask = ground.upright(rows, cols, rng);
                // Now and then the wall is too thick to jump over.
                for step in STEPS
                    .into_iter()
                    .chain(JUMPS)
                    .take(rng.pick(&[4, 4, 4, 12]))
                {
                    if let Some(place) = mask.after(mask.last(), step) {
                        mask.set(place, true);
                    }
                }
            }
        }
        mask
    }
}

/// Up to `count` walls along the rows or the diagonals.
fn bands(rows: usize, cols: usize, count: usize, rng: &mut Rng) -> Mask {
    let slope = rng.pick(&[0, 0, 1]);
    // A knight crosses three diagonals, and could clear two bands that lay closer than this.
    let period = ((rows - 1 + slope * (cols - 1)) / (count + 1)).max(2 + slope);
    let mut mask = Mask::from_fn(rows, cols, |(row, col)| {
        let at = row + slope * col;
        at % period == period - 1 && at / period < count
    });
    mask.sprinkle(rng.pick(&[0, 0, 100, 250]), true, rng);
    mask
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
