//! The built-in problem Robot, Baekjoon 1726.

mod families;
mod picture;
mod probes;
pub(super) mod solver;

use include_dir::{Dir, include_dir};

use super::probes::Fields;
use crate::exec::Function;
use crate::problem::drawing::Drawing;
use crate::problem::{Builtin, Rules};
use crate::spec::rng::Rng;
use crate::spec::{Format, Instance};

pub struct Robot;

impl Builtin for Robot {
    fn names(&self) -> &'static [&'static str] {
        &["robot", "boj1726", "jungol1006"]
    }

    fn problem_file(&self) -> &'static str {
        include_str!("problem.toml")
    }

    fn statement(&self) -> &'static str {
        include_str!("statement.md")
    }

    fn accepted(&self) -> &'static str {
        include_str!("accepted.cpp")
    }

    fn cases(&self) -> &'static Dir<'static> {
        static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases/robot");
        &CASES
    }

    fn fast(&self) -> Function {
        solver::solve
    }

    fn naive(&self) -> Function {
        disprove_brute::robot::solve
    }

    fn picture(&self, input: &[u8]) -> Option<Drawing> {
        Some(picture::draw(&solver::Puzzle::parse(input).ok()?))
    }

    fn draw(&self, rows: usize, cols: usize, rng: &mut Rng) -> (Vec<u8>, String) {
        families::draw(rows, cols, rng)
    }

    fn rules(&self, format: &Format, instance: &Instance) -> Option<Box<dyn Rules>> {
        Some(Box::new(probes::Robot::of(&Fields { format, instance })?))
    }
}
