//! MazeMaker's rules, each of which can be changed.

use crate::builtin::probes::{Asked, Fields, Rules, Searched, Work, search};
use crate::spec::generate::mask::{Mask, Move, Place};

pub struct Maze {
    maze: Mask,
    start: Place,
    moves: Vec<Move>,
}

/// What becomes of a move that leaves by a side, and of one that lands on the start.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    None,
    Wraps,
    StartIsUnvisited,
}

impl Maze {
    pub(super) fn of(fields: &Fields<'_>) -> Option<Self> {
        let moves = fields
            .numbers("move_row")?
            .into_iter()
            .zip(fields.numbers("move_col")?)
            .collect();
        Some(Self {
            maze: fields.mask("maze")?,
            start: fields.place("start")?,
            moves,
        })
    }

    fn search(&self, moves: &[Move], change: Change) -> Searched {
        let (maze, cells) = (&self.maze, self.maze.walls.len());
        let cell = |(row, col): Place| row * maze.cols + col;
        let key = |(place, is_first): (Place, bool)| {
            if is_first && change == Change::StartIsUnvisited {
                cells
            } else {
                cell(place)
            }
        };
        search(
            (self.start, true),
            cells + 1,
            key,
            |_| false,
            |(place, _), offer| {
                for &(down, right) in moves {
                    let wrapped = || {
                        cell(place)
                            .checked_add_signed(down * maze.cols as isize + right)
                            .filter(|at| *at < cells && !maze.walls[*at])
                            .map(|at| (at / maze.cols, at % maze.cols))
                    };
                    if let Some(next) = if change == Change::Wraps {
                        wrapped()
                    } else {
                        maze.free_after(place, (down, right))
                    } {
                        offer((next, false));
                    }
                }
            },
        )
    }

    fn answer(&self, moves: impl IntoIterator<Item = Move>, change: Change) -> Option<u32> {
        let searched = self.search(&moves.into_iter().collect::<Vec<_>>(), change);
        let free = self.maze.walls.iter().filter(|is_wall| !**is_wall).count();
        (searched.work.states >= free).then_some(searched.farthest)
    }
}

impl Rules for Maze {
    fn work(&self) -> Work {
        let work = self.search(&self.moves, Change::None).work;
        Work {
            states: work.states * self.moves.len(),
            ..work
        }
    }

    fn probes(&self, _: Asked<'_>) -> Vec<bool> {
        let moves = || self.moves.iter().copied();
        let answer = self.answer(moves(), Change::None);
        let (rows, cols) = (self.maze.rows as isize, self.maze.cols as isize);
        let is_odd =
            |at: usize| self.moves[at] == (0, 0) || self.moves[..at].contains(&self.moves[at]);
        let dropped: [&dyn Fn(Move) -> bool; 10] = [
            &|(down, _)| down < 0,
            &|(down, _)| down > 0,
            &|(_, right)| right < 0,
            &|(_, right)| right > 0,
            &|(down, right)| down != 0 && right != 0,
            &|(down, right)| down.abs().max(right.abs()) > 1,
            &|(down, _)| down.abs() == rows - 1,
            &|(_, right)| right.abs() == cols - 1,
            &|(down, _)| down.abs() >= 49,
            &|(_, right)| right.abs() >= 49,
        ];
        let mut answers: Vec<_> = dropped
            .iter()
            .map(|is_dropped| self.answer(moves().filter(|step| !is_dropped(*step)), Change::None))
            .collect();
        answers.extend([
            self.answer(moves().map(|(down, right)| (right, down)), Change::None),
            self.answer(moves().map(|(down, right)| (-down, -right)), Change::None),
            self.answer(
                moves().flat_map(|(down, right)| [(down, right), (-down, -right)]),
                Change::None,
            ),
            self.answer(moves().take_while(|step| *step != (0, 0)), Change::None),
            self.answer(
                moves().take((0..self.moves.len()).position(is_odd).unwrap_or(usize::MAX)),
                Change::None,
            ),
            self.answer(moves(), Change::Wraps),
            self.answer(moves(), Change::StartIsUnvisited),
        ]);
        let mut probes: Vec<_> = answers.into_iter().map(|other| other != answer).collect();
        let is_reentered = moves()
            .any(|(down, right)| self.maze.free_after(self.start, (-down, -right)).is_some());
        probes.push(answer.is_some() && !is_reentered);
        probes
    }
}
