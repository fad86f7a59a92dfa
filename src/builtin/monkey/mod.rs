//! The built-in problem Monkey, Baekjoon 1600.

mod picture;
pub(super) mod solver;

use include_dir::include_dir;

use super::reader::Parse;
use crate::problem::Builtin;

pub static PROBLEM: Builtin = Builtin {
    names: &["monkey", "boj1600"],
    problem_file: include_str!("problem.toml"),
    statement: include_str!("statement.md"),
    accepted: include_str!("accepted.cpp"),
    cases: include_dir!("$CARGO_MANIFEST_DIR/cases/monkey"),
    fast: solver::solve,
    naive: disprove_brute::monkey::solve,
    picture: |input| Some(picture::draw(&solver::Puzzle::parse(input).ok()?)),
};
