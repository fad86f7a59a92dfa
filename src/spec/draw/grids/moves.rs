//! Lists of moves, and grids that they can cover, for inputs that state how a piece may move.
//!
//! Moves that are drawn without regard to the grid leave it at once, and reach next to nothing.

use super::mask::{JUMPS, Mask, Move, Place, STEPS};
use super::patterns::Pattern;
use crate::spec::rng::Rng;

/// What the description allows of a list of moves.
#[derive(Debug, Clone, Copy)]
pub struct MoveLimits {
    pub count: usize,
    /// The greatest change of row or column, in both directions.
    pub reach: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Steps,
    King,
    Knight,
    OneWay,
    Short,
    Long,
    /// Along each row and back to the start of the next: the longest route there is.
    Raster,
    /// Each move leads to a cell of its own, so each is needed.
    Star,
    /// One route that uses each move once.
    Chain,
}

/// A grid, a start on it and the moves.
pub struct Tour {
    pub mask: Mask,
    pub start: Place,
    pub moves: Vec<Move>,
    pub name: &'static str,
}

impl Tour {
    /// The grid must have a cell.
    pub fn any(rows: usize, cols: usize, limits: MoveLimits, rng: &mut Rng) -> Self {
        use Family::*;
        let family = rng.weighted(&[
            (4, Steps),
            (1, King),
            (1, Knight),
            (1, OneWay),
            (5, Short),
            (3, Long),
            (2, Raster),
            (2, Star),
            (2, Chain),
        ]);
        let most = (rows * cols).max(2).min(limits.count);
        let (any, few) = (rng.between(1, most), rng.between(2, 5));
        let count = rng.pick(&[most, any, few]);
        let pattern = match family {
            Raster => Pattern::Open,
            Star | Chain => Pattern::Blocked,
            _ if family == Steps || rng.flip() => Pattern::any(rows * cols, None, rng),
            _ => rng.pick(&[Pattern::Open, Pattern::Sparse]),
        };
        let mut mask = pattern.draw(rows, cols, rng);
        let start = match matches!(family, OneWay | Raster) || rng.percent(30) {
            true => (0, 0),
            false => mask.any_place(rng),
        };
        mask.set(start, false);
        let scattered = |reach: usize, rng: &mut Rng| {
            let one = |_| {
                (
                    change(reach.min(rows - 1), rng),
                    change(reach.min(cols - 1), rng),
                )
            };
            (0..count).map(one).collect()
        };
        let (moves, name) = match family {
            Steps => (STEPS.to_vec(), pattern.name()),
            King => (
                [STEPS, [(1, 1), (1, -1), (-1, 1), (-1, -1)]].concat(),
                "king",
            ),
            Knight => (JUMPS.to_vec(), "knight"),
            OneWay => (vec![(0, 1), (1, 0)], "one-way"),
            Short => (scattered(rng.between(1, 3), rng), "short-moves"),
            Long => (scattered(limits.reach, rng), "long-moves"),
            Raster if rng.flip() => (vec![(0, 1), (1, 1 - cols as isize)], "raster"),
            Raster => (vec![(1, 0), (1 - rows as isize, 1)], "raster"),
            Star => (
                stepping_stones(&mut mask, start, count.max(any), false, rng),
                "star",
            ),
            Chain => (
                stepping_stones(&mut mask, start, count.max(any), true, rng),
                "chain",
            ),
        };
        let mut tour = Self {
            mask,
            start,
            moves,
            name,
        };
        if rng.percent(94) {
            tour.wall_off_unreached(rng);
        }
        tour.pad(most, limits.reach, rng);
        tour.mirrored(rng.flip(), rng.flip())
    }

    /// Leaves free only the cells that the moves reach, and now and then one that they do not.
    fn wall_off_unreached(&mut self, rng: &mut Rng) {
        let mask = &mut self.mask;
        let reached = mask.reach(self.start, &self.moves);
        mask.walls.fill(true);
        reached.iter().for_each(|place| mask.set(*place, false));
        if rng.percent(14) {
            let is_unreached = |place: &Place| {
                let mut back = self.moves.iter().map(|(down, right)| (-down, -right));
                mask.is_wall(*place) && back.all(|step| mask.free_after(*place, step).is_none())
            };
            if let Some(place) = (0..8)
                .map(|_| often_at_an_edge(mask, rng))
                .find(is_unreached)
            {
                mask.set(place, false);
            }
        }
    }

    /// Adds moves that should change nothing: repeated, zero, and as long as is allowed.
    fn pad(&mut self, most: usize, reach: usize, rng: &mut Rng) {
        let moves = &mut self.moves;
        rng.shuffle(moves);
        let (useful, few) = (moves.len(), moves.len() + rng.between(1, 3));
        let len = rng.pick(&[useful, useful, useful, few, most]).max(1);
        while moves.len() < len {
            let (far, any) = (rng.pick(&[-1, 1]) * reach as isize, change(reach, rng));
            // The last move is neither repeated nor displaced, so that the end of a full list matters.
            let repeated = moves.get(rng.below(moves.len().saturating_sub(1)));
            let repeated = repeated.copied().unwrap_or_default();
            let idle = rng.pick(&[(0, 0), repeated, repeated, (far, any), (any, far)]);
            moves.insert(rng.below(moves.len()), idle);
        }
    }

    fn mirrored(self, up_down: bool, left_right: bool) -> Self {
        let sign = |is_on| if is_on { -1 } else { 1 };
        let turned = |(down, right): &Move| (down * sign(up_down), right * sign(left_right));
        Self {
            mask: self.mask.mirrored(up_down, left_right),
            start: self.mask.mirror_image(self.start, up_down, left_right),
            moves: self.moves.iter().map(turned).collect(),
            name: self.name,
        }
    }
}

fn change(reach: usize, rng: &mut Rng) -> isize {
    rng.between(0, 2 * reach) as isize - reach as isize
}

/// The edges make the longest moves, and are where bounds go wrong.
fn often_at_an_edge(mask: &Mask, rng: &mut Rng) -> Place {
    let mut coordinate = |len: usize| match rng.percent(25) {
        true => rng.pick(&[0, len - 1]),
        false => rng.below(len),
    };
    (coordinate(mask.rows), coordinate(mask.cols))
}

/// Frees up to `count` cells, each one new move from the start or, in a chain, from the cell before.
fn stepping_stones(
    mask: &mut Mask,
    start: Place,
    count: usize,
    is_chain: bool,
    rng: &mut Rng,
) -> Vec<Move> {
    let (mut moves, mut from) = (Vec::new(), start);
    for _ in 0..4 * count {
        let to = often_at_an_edge(mask, rng);
        let step = (
            to.0 as isize - from.0 as isize,
            to.1 as isize - from.1 as isize,
        );
        if moves.len() < count && mask.is_wall(to) && !moves.contains(&step) {
            mask.set(to, false);
            moves.push(step);
            from = if is_chain { to } else { start };
        }
    }
    moves
}
