//! Robot floors whose goal can be reached: from the same cell to the farthest one.

use crate::builtin::families::{Made, write_spaced};
use crate::spec::generate::mask::STEPS;
use crate::spec::generate::patterns::Pattern;
use crate::spec::rng::Rng;

pub fn draw(rows: usize, cols: usize, rng: &mut Rng) -> Made {
    let pattern = Pattern::any(rows * cols, rng);
    let mut mask = pattern
        .draw(rows, cols, rng)
        .mirrored(rng.flip(), rng.flip());
    // Of a few regions the largest, since a dense floor has many of one cell.
    let regions: Vec<_> = (0..3)
        .map(|_| mask.any_place(rng))
        .filter(|place| !mask.is_wall(*place))
        .map(|place| mask.reach(place, &STEPS))
        .collect();
    let region = regions.into_iter().max_by_key(Vec::len).unwrap_or_else(|| {
        let place = mask.any_place(rng);
        mask.set(place, false);
        mask.reach(place, &STEPS)
    });
    let (any, far) = (rng.pick(&region), region[region.len() - 1]);
    let (start, goal, ends) = match rng.below(20) {
        0 => (any, any, "-same-cell"),
        1 => (
            region[0],
            rng.pick(&region[..region.len().min(12)]),
            "-near",
        ),
        2..10 => (
            far,
            mask.reach(far, &STEPS).pop().unwrap_or(far),
            "-farthest",
        ),
        10..13 => (region[0], far, ""),
        13..15 => (far, any, ""),
        _ => (region[0], any, ""),
    };
    let mut input = format!("{rows} {cols}\n").into_bytes();
    write_spaced(&mask, &mut input);
    for (row, col) in [start, goal] {
        input.extend(format!("{} {} {}\n", row + 1, col + 1, rng.between(1, 4)).bytes());
    }
    (input, format!("{}{ends}", pattern.name()))
}
