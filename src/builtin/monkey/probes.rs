//! The monkey's rules, each of which can be changed.

use crate::builtin::probes::{Asked, Fields, Rules, Searched, Work, search};
use crate::spec::generate::mask::{JUMPS, Mask, Move, Place, STEPS};

/// Changed rules show as well on small boards, where they are cheap to try.
const MAX_STATES: usize = 4000;

pub struct Monkey {
    jumps: usize,
    board: Mask,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    None,
    Without(Move),
    /// A cell counts as visited for any number of jumps from this one on.
    Forgets {
        from: usize,
        jumps_first: bool,
    },
    JumpsOnlyBesideWalls,
    StepsOnlyWhenItCannotJump,
    /// A jump needs the cell beside its start, on its long leg, to be free.
    JumpsCanBeBlocked,
    SpendsEveryJump,
}

impl Monkey {
    pub(super) fn of(fields: &Fields<'_>) -> Option<Self> {
        Some(Self {
            jumps: fields.number("k")?,
            board: fields.mask("board")?,
        })
    }

    fn search(&self, change: Change) -> Searched {
        let (board, budgets) = (&self.board, self.jumps + 1);
        let (told_apart, jumps_first) = match change {
            Change::Forgets { from, jumps_first } => (from, jumps_first),
            _ => (self.jumps, change == Change::StepsOnlyWhenItCannotJump),
        };
        let key = |((row, col), used): (Place, usize)| {
            (row * board.cols + col) * budgets + used.min(told_apart)
        };
        let is_goal = |(place, used)| {
            place == board.last() && (change != Change::SpendsEveryJump || used == self.jumps)
        };
        search(
            ((0, 0), 0),
            board.walls.len() * budgets,
            key,
            is_goal,
            |(place, used), offer| {
                let is_wall = |step: Move| {
                    board
                        .after(place, step)
                        .is_some_and(|next| board.is_wall(next))
                };
                let may_jump = used < self.jumps
                    && (change != Change::JumpsOnlyBesideWalls || STEPS.into_iter().any(is_wall));
                let mut has_jumped = false;
                for is_jump in [jumps_first, !jumps_first] {
                    let moves: &[Move] = match is_jump {
                        true if may_jump => &JUMPS,
                        false if !(has_jumped && change == Change::StepsOnlyWhenItCannotJump) => {
                            &STEPS
                        }
                        _ => &[],
                    };
                    let is_allowed = |step: &&Move| {
                        change != Change::Without(**step)
                            && !(is_jump
                                && change == Change::JumpsCanBeBlocked
                                && is_wall((step.0 / 2, step.1 / 2)))
                    };
                    for next in moves
                        .iter()
                        .filter(is_allowed)
                        .filter_map(|step| board.free_after(place, *step))
                    {
                        offer((next, used + usize::from(is_jump)));
                        has_jumped |= is_jump;
                    }
                }
            },
        )
    }
}

impl Rules for Monkey {
    fn work(&self) -> Work {
        // Each budget adds about as much as the first, and searching them all would take thirty times as long.
        let first = Self {
            jumps: self.jumps.min(1),
            board: self.board.clone(),
        }
        .search(Change::None)
        .work;
        Work {
            states: first.states * (self.jumps + 1),
            longest_queue: first.longest_queue * (self.jumps + 1),
        }
    }

    fn probes(&self, is_asked: Asked<'_>) -> Vec<bool> {
        if self.board.walls.iter().filter(|is_wall| !**is_wall).count() * (self.jumps + 1)
            > MAX_STATES
        {
            return Vec::new();
        }
        let forgetful = [0, 1, 2].into_iter().flat_map(|from| {
            [false, true].map(|jumps_first| Change::Forgets { from, jumps_first })
        });
        let others = [
            Change::JumpsOnlyBesideWalls,
            Change::StepsOnlyWhenItCannotJump,
            Change::JumpsCanBeBlocked,
            Change::SpendsEveryJump,
        ];
        let answer = self.search(Change::None).goal;
        let changes = STEPS
            .into_iter()
            .chain(JUMPS)
            .map(Change::Without)
            .chain(forgetful)
            .chain(others);
        changes
            .enumerate()
            .map(|(number, change)| {
                is_asked(number) && answer.is_some() && self.search(change).goal != answer
            })
            .collect()
    }
}
