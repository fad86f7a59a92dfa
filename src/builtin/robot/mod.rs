//! The built-in problem Robot, Baekjoon 1726.

mod picture;
pub(super) mod solver;

use include_dir::include_dir;

use super::reader::Parse;
use crate::problem::Builtin;

pub static PROBLEM: Builtin = Builtin {
    names: &["robot", "boj1726", "jungol1006"],
    problem_file: include_str!("problem.toml"),
    statement: include_str!("statement.md"),
    accepted: include_str!("accepted.cpp"),
    cases: include_dir!("$CARGO_MANIFEST_DIR/cases/robot"),
    fast: solver::solve,
    naive: disprove_brute::robot::solve,
    picture: |input| Some(picture::draw(&solver::Puzzle::parse(input).ok()?)),
};
