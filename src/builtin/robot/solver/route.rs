//! A shortest list of commands for the robot.

use std::mem;

use super::{Facing, MAX_GO, Pose, Puzzle};
use crate::builtin::tree::Tree;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Command {
    Go(usize),
    TurnLeft,
    TurnRight,
}

impl Puzzle {
    /// Each command with the pose that it ends in.
    pub fn route(&self) -> Option<Vec<(Command, Pose)>> {
        let grid = &self.grid;
        let moves = |Pose { cell, facing }| {
            let turns = [facing.left(), facing.right()].map(|facing| Pose { cell, facing });
            let goes = grid.run(cell, facing.ahead()).skip(1).take(MAX_GO);
            goes.map(move |cell| Pose { cell, facing }).chain(turns)
        };
        let mut seen = vec![[false; Facing::ALL.len()]; grid.rows * grid.cols];
        let is_new = |Pose { cell, facing }| {
            !mem::replace(&mut seen[grid.index(cell)][facing as usize], true)
        };
        let poses = Tree::grow(self.start, moves, is_new).route_to(|pose| pose == self.goal)?;
        let between = |&[from, to]: &[Pose; 2]| {
            let cells = from.cell.distance(to.cell);
            match cells {
                0 if to.facing == from.facing.left() => (Command::TurnLeft, to),
                0 => (Command::TurnRight, to),
                _ => (Command::Go(cells), to),
            }
        };
        Some(poses.array_windows().map(between).collect())
    }
}
