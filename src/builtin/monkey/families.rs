//! Monkey boards on which jumps matter, with budgets that just suffice or just fail.

use super::solver;
use crate::builtin::families::{Made, write_spaced};
use crate::spec::generate::mask::{JUMPS, Mask, Move, Place, STEPS};
use crate::spec::generate::patterns::Pattern;
use crate::spec::rng::Rng;

const MAX_JUMPS: usize = 30;

#[derive(Clone, Copy)]
enum Family {
    Pattern,
    /// One winding route of steps and jumps in every direction, through solid wall.
    Trail,
    /// Walls from side to side, each of which costs a jump.
    Bands,
    /// Open ground on which jumps tempt, and then bands that take the whole budget.
    Gauntlet,
    /// The last move must be a jump, so an earlier shortcut is a trap.
    SealedGoal,
}

pub fn draw(rows: usize, cols: usize, rng: &mut Rng) -> Made {
    loop {
        let (mask, family) = board(rows, cols, rng);
        let board = Board::of(&mask);
        let (jumps, budget) = board.budget(rng);
        // Most dense boards have no route, and too many answers of -1 would test little.
        if board
            .fewest_moves(0)
            .or_else(|| board.fewest_moves(MAX_JUMPS))
            .is_some()
            || rng.percent(20)
        {
            return (board.with(jumps), format!("{family}{budget}"));
        }
    }
}

fn board(rows: usize, cols: usize, rng: &mut Rng) -> (Mask, &'static str) {
    let pattern = Pattern::any(rows * cols, rng);
    let (mut mask, family) = match rng.weighted(&[
        (10, Family::Pattern),
        (5, Family::Trail),
        (2, Family::Bands),
        (1, Family::Gauntlet),
        (3, Family::SealedGoal),
    ]) {
        Family::Pattern => (pattern.draw(rows, cols, rng), pattern.name()),
        Family::Trail => (trail(rows, cols, rng), "trail"),
        Family::Bands => (bands(rows, cols, rng), "bands"),
        Family::Gauntlet => {
            let (is_upright, len) = if rng.flip() {
                (true, cols)
            } else {
                (false, rows)
            };
            let depth = 2 * rng.pick(&[len / 4, MAX_JUMPS]).min(MAX_JUMPS);
            let is_band = |at: usize| len - at <= depth && (len - at).is_multiple_of(2);
            (
                Mask::from_fn(rows, cols, |(row, col)| {
                    is_band(if is_upright { col } else { row })
                }),
                "gauntlet",
            )
        }
        Family::SealedGoal => {
            let mut mask = rng
                .pick(&[
                    Pattern::Open,
                    Pattern::Sparse,
                    Pattern::Sparse,
                    Pattern::Loops,
                ])
                .draw(rows, cols, rng);
            // Now and then no jump gets in either, and the whole board is searched in vain.
            let moves = STEPS.iter().chain(&JUMPS).take(rng.pick(&[4, 4, 4, 12]));
            for place in moves
                .filter_map(|step| mask.after(mask.last(), *step))
                .collect::<Vec<_>>()
            {
                mask.set(place, true);
            }
            (mask, "sealed-goal")
        }
    };
    mask.set((0, 0), false);
    mask.set(mask.last(), false);
    (mask, family)
}

/// A depth-first walk to the goal that never comes within a step of itself.
fn trail(rows: usize, cols: usize, rng: &mut Rng) -> Mask {
    let mut mask = Mask::from_fn(rows, cols, |place| place != (0, 0));
    let mut untried = mask.clone();
    let (goal, haste) = (mask.last(), rng.pick(&[0, 0, 20, 60]));
    // The chance of a jump, in thousandths, that spreads the whole budget over a route of the likely length.
    let spread = (1000 * MAX_JUMPS
        / (rows
            + cols
            + if haste == 0 {
                rows * cols / 8
            } else {
                2 * (rows + cols)
            }))
    .min(500);
    let (leaps, is_lonely) = (rng.pick(&[spread, spread, spread / 3, 900]), rng.flip());
    let is_contrary = is_lonely && rng.flip();
    let mut route: Vec<(Place, usize)> = vec![((0, 0), 0)];
    while let Some(&(place, used)) = route.last().filter(|(place, _)| *place != goal) {
        let (mut steps, mut jumps) = (STEPS, JUMPS);
        rng.shuffle(&mut steps);
        rng.shuffle(&mut jumps);
        if rng.percent(haste) {
            steps.sort_by_key(|(down, right)| -(down + right));
            jumps.sort_by_key(|(down, right)| -(down + right));
        }
        // The goal pulls every route one way, so moves away from it need help to be used at all.
        if is_contrary && rng.percent(25) {
            steps.sort_by_key(|(down, right)| down + right);
            jumps.sort_by_key(|(down, right)| down + right);
        }
        let jumps = if used < MAX_JUMPS { &jumps[..] } else { &[] };
        let moves: [&[Move]; 2] = if rng.below(1000) < leaps {
            [jumps, &steps]
        } else {
            [&steps, if rows * cols < 200 { jumps } else { &[] }]
        };
        let touches = |next: Place, moves: &[Move]| {
            moves.iter().any(|step| {
                mask.free_after(next, *step)
                    .is_some_and(|other| other != place)
            })
        };
        // A jump across the last turn of a walk saves two steps, but skips no other kind of move.
        let recent = &route[route.len().saturating_sub(3)..];
        let leaps_early = |next: Place, is_jump: bool| {
            let is_shortcut = |other: Place| {
                other != place
                    && (is_jump
                        || !recent
                            .iter()
                            .any(|(near, spent)| *near == other && *spent == used))
            };
            JUMPS
                .iter()
                .any(|jump| mask.free_after(next, *jump).is_some_and(is_shortcut))
        };
        let fits = |next: Place, is_jump: bool| {
            next == goal
                || (untried.is_wall(next)
                    && !touches(next, &STEPS)
                    && !(is_lonely && leaps_early(next, is_jump)))
        };
        let landings = moves
            .into_iter()
            .flatten()
            .filter_map(|step| Some((mask.after(place, *step)?, !STEPS.contains(step))));
        let beside_goal = STEPS
            .iter()
            .any(|step| mask.after(place, *step) == Some(goal))
            .then_some((goal, false));
        match beside_goal.or(landings
            .into_iter()
            .find(|(next, is_jump)| fits(*next, *is_jump)))
        {
            Some((next, is_jump)) => {
                mask.set(next, false);
                untried.set(next, false);
                route.push((next, used + usize::from(is_jump)));
            }
            None => {
                mask.set(place, true);
                route.pop();
            }
        }
    }
    mask.sprinkle(rng.pick(&[0, 0, 0, 50, 150]), false, rng);
    mask
}

fn bands(rows: usize, cols: usize, rng: &mut Rng) -> Mask {
    let (down, right) = rng.pick(&[(1, 0), (0, 1), (1, 1)]);
    let last = down * (rows - 1) + right * (cols - 1);
    let any = rng.between(1, MAX_JUMPS);
    let count = rng.pick(&[MAX_JUMPS, MAX_JUMPS, MAX_JUMPS + 1, any]);
    // A jump crosses three diagonals, and could clear two bands that lay closer than this.
    let period = (last / (count + 1)).max(2 + down * right);
    let mut mask = Mask::from_fn(rows, cols, |(row, col)| {
        let at = down * row + right * col;
        at % period == period - 1 && at / period < count
    });
    mask.sprinkle(rng.pick(&[0, 0, 100, 250]), true, rng);
    mask
}

/// An input without its first line.
struct Board(Vec<u8>);

impl Board {
    fn of(mask: &Mask) -> Self {
        let mut text = format!("{} {}\n", mask.cols, mask.rows).into_bytes();
        write_spaced(mask, &mut text);
        Self(text)
    }

    fn with(&self, jumps: usize) -> Vec<u8> {
        [format!("{jumps}\n").as_bytes(), &self.0].concat()
    }

    fn fewest_moves(&self, jumps: usize) -> Option<u32> {
        String::from_utf8(solver::solve(&self.with(jumps)).ok()?)
            .ok()?
            .trim()
            .parse()
            .ok()
    }

    /// A budget, and what the family's name should say of it.
    fn budget(&self, rng: &mut Rng) -> (usize, &'static str) {
        let budgets: Vec<_> = (0..MAX_JUMPS).collect();
        // On a large board the answer is nearly always at one end, and each try is a whole search.
        let least = || {
            if self.fewest_moves(0).is_some() {
                0
            } else {
                budgets.partition_point(|jumps| self.fewest_moves(*jumps).is_none())
            }
        };
        let plenty = || {
            let best = self.fewest_moves(MAX_JUMPS);
            if self.fewest_moves(MAX_JUMPS - 1) != best {
                MAX_JUMPS
            } else {
                budgets.partition_point(|jumps| self.fewest_moves(*jumps) != best)
            }
        };
        match rng.below(16) {
            0..5 => (least(), "-just-enough"),
            5 => (least().saturating_sub(1), "-one-short"),
            6..8 => ((least() + rng.between(1, 2)).min(MAX_JUMPS), ""),
            8..10 => (plenty(), ""),
            10 => (plenty().saturating_sub(1), ""),
            11..13 => (rng.between(least(), plenty()), ""),
            13 => (rng.between(0, MAX_JUMPS), ""),
            _ => (MAX_JUMPS, ""),
        }
    }
}
