//! One winding route through solid wall, from the top-left corner to the bottom-right one.
//!
//! It is made of steps and a limited number of knight's jumps. It never touches itself, so a solution
//! needs every kind of move that it holds.

use super::mask::{JUMPS, Mask, Move, Place, STEPS};
use crate::spec::rng::Rng;

/// On a grid with fewer cells than this, the route jumps wherever no step is left.
const CRAMPED: usize = 200;

struct Trail {
    mask: Mask,
    /// The cells that the route has never entered are walls here.
    untried: Mask,
    /// Each cell, with the jumps made up to it.
    route: Vec<(Place, usize)>,
    /// Whether the route also stays a jump away from itself.
    avoids_shortcuts: bool,
}

/// A depth-first walk with at most `jumps` jumps. A tangled one allows no shortcut, and often turns back.
pub fn trail(rows: usize, cols: usize, jumps: usize, is_tangled: bool, rng: &mut Rng) -> Mask {
    let mask = Mask::from_fn(rows, cols, |place| place != (0, 0));
    let mut trail = Trail {
        untried: mask.clone(),
        mask,
        route: vec![((0, 0), 0)],
        avoids_shortcuts: is_tangled,
    };
    // In percent. The goal pulls every route one way, so moves away from it need help to be used at all.
    let towards_goal = rng.pick(&[0, 0, 20, 60]);
    let away_from_goal = if is_tangled { 25 } else { 0 };
    let likely_length = match towards_goal {
        0 => rows + cols + rows * cols / 8,
        _ => 3 * (rows + cols),
    };
    // In thousandths. `even` spreads the jumps over the whole route.
    let even = (1000 * jumps / likely_length).min(500);
    let jump_chance = rng.pick(&[even, even, even / 3, 900]);
    let goal = trail.mask.last();
    while let Some(&(place, used)) = trail.route.last().filter(|(place, _)| *place != goal) {
        let mut moves = [&STEPS[..], &JUMPS].concat();
        rng.shuffle(&mut moves);
        if rng.percent(away_from_goal) {
            moves.sort_by_key(|(down, right)| down + right);
        } else if rng.percent(towards_goal) {
            moves.sort_by_key(|(down, right)| -(down + right));
        }
        let jumps_first = rng.below(1000) < jump_chance;
        let may_jump = used < jumps && (jumps_first || rows * cols < CRAMPED);
        moves.retain(|step| may_jump || !is_jump(*step));
        moves.sort_by_key(|step| {
            let is_last_step = !is_jump(*step) && trail.mask.after(place, *step) == Some(goal);
            (!is_last_step, is_jump(*step) != jumps_first)
        });
        if !moves
            .into_iter()
            .any(|step| trail.extend(place, used, step))
        {
            trail.mask.set(place, true);
            trail.route.pop();
        }
    }
    if !is_tangled {
        trail.mask.sprinkle(rng.pick(&[0, 0, 50, 150]), false, rng);
    }
    trail.mask
}

fn is_jump((down, right): Move) -> bool {
    down != 0 && right != 0
}

impl Trail {
    /// Makes the move from the route's end, unless that would bring the route near itself.
    fn extend(&mut self, end: Place, used: usize, step: Move) -> bool {
        let Some(next) = self.mask.after(end, step) else {
            return false;
        };
        let neighbours = |moves: &'static [Move]| {
            let free = moves
                .iter()
                .filter_map(|it| self.mask.free_after(next, *it));
            free.filter(|other| *other != end)
        };
        // A jump across the last turn of a walk saves two steps, but skips no other kind of move.
        let last_turn = &self.route[self.route.len().saturating_sub(3)..];
        let is_shortcut = |other: Place| is_jump(step) || !last_turn.contains(&(other, used));
        let fits = next == self.mask.last()
            || (self.untried.is_wall(next)
                && neighbours(&STEPS).next().is_none()
                && !(self.avoids_shortcuts && neighbours(&JUMPS).any(is_shortcut)));
        if fits {
            self.mask.set(next, false);
            self.untried.set(next, false);
            self.route.push((next, used + usize::from(is_jump(step))));
        }
        fits
    }
}
