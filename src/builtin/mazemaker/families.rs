//! MazeMaker move sets, and mazes that they can cover.

use crate::builtin::families::Made;
use crate::spec::generate::mask::{Mask, Move, Place, STEPS};
use crate::spec::generate::patterns::Pattern;
use crate::spec::rng::Rng;

const MAX_MOVES: usize = 50;
const MAX_CHANGE: isize = 50;

#[derive(Clone, Copy)]
enum Family {
    Walk,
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

pub fn draw(rows: usize, cols: usize, rng: &mut Rng) -> Made {
    use Family::*;
    let family = rng.weighted(&[
        (4, Walk),
        (1, King),
        (1, Knight),
        (1, OneWay),
        (5, Short),
        (3, Long),
        (2, Raster),
        (2, Star),
        (2, Chain),
    ]);
    let most = (rows * cols).clamp(2, MAX_MOVES);
    let (any, few) = (rng.between(1, most), rng.between(2, 5));
    let count = rng.pick(&[most, any, few]);
    let pattern = if matches!(family, Walk) || rng.flip() {
        Pattern::any(rows * cols, rng)
    } else {
        rng.pick(&[Pattern::Open, Pattern::Sparse])
    };
    let mut mask = pattern.draw(rows, cols, rng);
    let mut start = if rng.percent(30) {
        (0, 0)
    } else {
        mask.any_place(rng)
    };
    let around = |reach: isize| {
        (-reach..=reach).flat_map(move |down| (-reach..=reach).map(move |right| (down, right)))
    };
    let (mut moves, name): (Vec<Move>, _) = match family {
        Walk => (STEPS.to_vec(), pattern.name()),
        King => (around(1).filter(|step| *step != (0, 0)).collect(), "king"),
        Knight => (
            around(2)
                .filter(|(down, right)| (down * right).abs() == 2)
                .collect(),
            "knight",
        ),
        OneWay => {
            start = (0, 0);
            (vec![(0, 1), (1, 0)], "one-way")
        }
        Short => {
            let reach = rng.between(1, 3);
            (
                (0..count)
                    .map(|_| (change(reach.min(rows), rng), change(reach.min(cols), rng)))
                    .collect(),
                "short-moves",
            )
        }
        Long => (
            (0..count)
                .map(|_| (change(rows - 1, rng), change(cols - 1, rng)))
                .collect(),
            "long-moves",
        ),
        Raster => {
            (mask, start) = (Pattern::Open.draw(rows, cols, rng), (0, 0));
            let by_rows = vec![(0, 1), (1, 1 - cols as isize)];
            (
                if rng.flip() {
                    by_rows
                } else {
                    vec![(1, 0), (1 - rows as isize, 1)]
                },
                "raster",
            )
        }
        Star | Chain => {
            mask = Pattern::Blocked.draw(rows, cols, rng);
            let is_chain = matches!(family, Chain);
            (
                stepping_stones(&mut mask, start, count.max(any), is_chain, rng),
                if is_chain { "chain" } else { "star" },
            )
        }
    };
    mask.set(start, false);
    let ending = settle(&mut mask, start, &moves, rng);
    pad(&mut moves, most, rng);

    let (up_down, left_right) = (rng.flip(), rng.flip());
    let mask = mask.mirrored(up_down, left_right);
    let start = (
        if up_down { rows - 1 - start.0 } else { start.0 },
        if left_right {
            cols - 1 - start.1
        } else {
            start.1
        },
    );
    let list = |part: fn(&Move) -> isize, is_mirrored: bool| {
        moves
            .iter()
            .map(|step| (if is_mirrored { -part(step) } else { part(step) }).to_string())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut input = format!("{rows} {cols}\n").into_bytes();
    for row in mask.walls.chunks(cols) {
        input.extend(
            row.iter()
                .map(|is_wall| if *is_wall { b'X' } else { b'.' })
                .chain([b'\n']),
        );
    }
    input.extend(
        format!(
            "{} {}\n{}\n{}\n{}\n",
            start.0,
            start.1,
            moves.len(),
            list(|step| step.0, up_down),
            list(|step| step.1, left_right)
        )
        .bytes(),
    );
    (input, format!("{name}{ending}"))
}

fn change(reach: usize, rng: &mut Rng) -> isize {
    rng.between(0, 2 * reach) as isize - reach as isize
}

/// Frees up to `count` cells, each one new move from the start or from the cell before.
fn stepping_stones(
    mask: &mut Mask,
    start: Place,
    count: usize,
    is_chain: bool,
    rng: &mut Rng,
) -> Vec<Move> {
    let (mut moves, mut from) = (Vec::new(), start);
    mask.set(start, false);
    for _ in 0..4 * count {
        // The borders make the longest moves.
        let mut coordinate = |len: usize| {
            if rng.percent(20) {
                rng.pick(&[0, len - 1])
            } else {
                rng.below(len)
            }
        };
        let to = (coordinate(mask.rows), coordinate(mask.cols));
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

/// Mostly walls off what cannot be reached, or nearly every answer would be -1.
fn settle(mask: &mut Mask, start: Place, moves: &[Move], rng: &mut Rng) -> &'static str {
    if rng.percent(6) {
        return "";
    }
    let reached = mask.reach(start, moves);
    mask.walls.fill(true);
    reached.iter().for_each(|place| mask.set(*place, false));
    let is_lost = |place: &Place| {
        mask.is_wall(*place)
            && moves
                .iter()
                .all(|(down, right)| mask.free_after(*place, (-down, -right)).is_none())
    };
    let border = [mask.last(), (0, 0), (0, mask.cols - 1), (mask.rows - 1, 0)];
    let lost = (0..8)
        .map(|_| {
            if rng.flip() {
                rng.pick(&border)
            } else {
                mask.any_place(rng)
            }
        })
        .find(is_lost);
    match lost.filter(|_| rng.percent(14)) {
        Some(place) => {
            mask.set(place, false);
            "-one-unreachable"
        }
        None => "",
    }
}

/// Adds moves that change nothing: repeated, zero, and too long to land.
fn pad(moves: &mut Vec<Move>, most: usize, rng: &mut Rng) {
    rng.shuffle(moves);
    let (useful, few) = (moves.len(), moves.len() + rng.between(1, 3));
    let len = rng
        .pick(&[useful, useful, useful, few, most])
        .clamp(useful.max(1), MAX_MOVES);
    while moves.len() < len {
        let (far, any) = (
            rng.pick(&[-MAX_CHANGE, MAX_CHANGE]),
            change(MAX_CHANGE as usize, rng),
        );
        let repeated = if useful == 0 {
            (0, 0)
        } else {
            moves[rng.below(moves.len() - 1)]
        };
        let idle = rng.pick(&[(0, 0), repeated, repeated, (far, any), (any, far)]);
        // Never last, so that the last move of a full list is one that matters.
        moves.insert(rng.below(moves.len()), idle);
    }
}
