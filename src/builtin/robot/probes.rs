//! The robot's rules, each of which can be changed.

use crate::builtin::probes::{Asked, Fields, Rules, Searched, Work, search};
use crate::spec::generate::mask::{Mask, Place, STEPS};

/// A cell, and an index into [`STEPS`], which runs clockwise.
type Pose = (Place, usize);

/// The statement's facings 1 to 4, as such indices.
const FACINGS: [usize; 4] = [0, 2, 1, 3];

pub struct Robot {
    floor: Mask,
    start: Pose,
    goal: Pose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    None,
    WithoutGo {
        facing: usize,
        far: isize,
    },
    WithoutTurn {
        facing: usize,
        quarters: usize,
    },
    TurnsRoundAtOnce,
    /// A wall this many cells ahead does not stop a longer go.
    Overlooks(isize),
    /// A go ends at a pose that was reached before.
    StopsAtVisited {
        is_turning_first: bool,
    },
    /// Each cell is entered with one facing only.
    EntersOnce {
        is_turning_first: bool,
    },
    IgnoresGoalFacing,
    /// The facings 1 to 4 run clockwise.
    Clockwise,
}

impl Robot {
    pub(super) fn of(fields: &Fields<'_>) -> Option<Self> {
        let pose = |place, facing| {
            Some((
                fields.place(place)?,
                *FACINGS.get(fields.number(facing)?.checked_sub(1)?)?,
            ))
        };
        Some(Self {
            floor: fields.mask("floor")?,
            start: pose("start", "facing")?,
            goal: pose("goal", "goal_facing")?,
        })
    }

    fn search(&self, change: Change) -> Searched {
        let floor = &self.floor;
        let read = |(place, facing): Pose| {
            (
                place,
                if change == Change::Clockwise {
                    FACINGS[facing]
                } else {
                    facing
                },
            )
        };
        let (start, goal) = (read(self.start), read(self.goal));
        let cell = |(row, col): Place| row * floor.cols + col;
        let entered = vec![std::cell::Cell::new(false); floor.walls.len()];
        let is_goal =
            |pose: Pose| pose == goal || (change == Change::IgnoresGoalFacing && pose.0 == goal.0);
        let is_turning_first = matches!(
            change,
            Change::StopsAtVisited {
                is_turning_first: true
            } | Change::EntersOnce {
                is_turning_first: true
            }
        );
        search(
            start,
            4 * floor.walls.len(),
            |(place, facing)| 4 * cell(place) + facing,
            is_goal,
            |(place, facing), offer| {
                for is_turn in [is_turning_first, !is_turning_first] {
                    for quarters in (1..4).filter(|quarters| {
                        is_turn
                            && (*quarters != 2 || change == Change::TurnsRoundAtOnce)
                            && change
                                != Change::WithoutTurn {
                                    facing,
                                    quarters: *quarters,
                                }
                    }) {
                        offer((place, (facing + quarters) % 4));
                    }
                    for far in (1..=3).filter(|_| !is_turn) {
                        let Some(next) =
                            floor.free_after(place, (far * STEPS[facing].0, far * STEPS[facing].1))
                        else {
                            if change == Change::Overlooks(far) {
                                continue;
                            } else {
                                break;
                            }
                        };
                        let is_barred = change == Change::WithoutGo { facing, far }
                            || (matches!(change, Change::EntersOnce { .. })
                                && entered[cell(next)].replace(true));
                        if !is_barred
                            && !offer((next, facing))
                            && matches!(change, Change::StopsAtVisited { .. })
                        {
                            break;
                        }
                    }
                }
            },
        )
    }
}

impl Rules for Robot {
    fn work(&self) -> Work {
        self.search(Change::None).work
    }

    fn probes(&self, is_asked: Asked<'_>) -> Vec<bool> {
        let goes =
            (0..4).flat_map(|facing| (1..=3).map(move |far| Change::WithoutGo { facing, far }));
        let turns = (0..4)
            .flat_map(|facing| [1, 3].map(|quarters| Change::WithoutTurn { facing, quarters }));
        let forgetful = [false, true].into_iter().flat_map(|is_turning_first| {
            [
                Change::StopsAtVisited { is_turning_first },
                Change::EntersOnce { is_turning_first },
            ]
        });
        let others = [
            Change::TurnsRoundAtOnce,
            Change::Overlooks(1),
            Change::Overlooks(2),
            Change::Clockwise,
        ];
        let answer = self.search(Change::None).goal;
        let mut probes: Vec<_> = goes
            .chain(turns)
            .chain(forgetful)
            .chain(others)
            .enumerate()
            .map(|(number, change)| is_asked(number) && self.search(change).goal != answer)
            .collect();
        if (0..probes.len()).any(is_asked) && !is_asked(probes.len()) {
            return probes;
        }
        // The first arrival on the goal cell needs no turn, one or two; and it may not be the best arrival.
        let spare = answer
            .zip(self.search(Change::IgnoresGoalFacing).goal)
            .map(|(with, without)| with - without);
        probes.extend([0, 1, 2].map(|turns| spare == Some(turns)));
        let earliest = (0..4).map(|facing| {
            Self {
                goal: (self.goal.0, facing),
                floor: self.floor.clone(),
                ..*self
            }
            .search(Change::None)
            .goal
            .map(|commands| (commands, facing))
        });
        let turns_to_goal = |facing: usize| [0, 1, 2, 1][(4 + self.goal.1 - facing) % 4];
        let arrivals: Vec<_> = earliest.flatten().collect();
        let first = arrivals.iter().map(|(commands, _)| *commands).min();
        probes.push(
            arrivals
                .iter()
                .filter(|(commands, _)| Some(*commands) == first)
                .all(|(commands, facing)| Some(commands + turns_to_goal(*facing)) != answer),
        );
        probes.extend((0..4).map(|quarters| {
            self.start.0 == self.goal.0 && (self.start.1 + quarters) % 4 == self.goal.1
        }));
        probes
    }
}
