//! The built-in problem MazeMaker, from TopCoder.

mod picture;
pub(super) mod solver;

use include_dir::include_dir;

use super::reader::Parse;
use crate::problem::Builtin;

pub static PROBLEM: Builtin = Builtin {
    names: &["mazemaker"],
    problem_file: include_str!("problem.toml"),
    statement: include_str!("statement.md"),
    accepted: include_str!("accepted.cpp"),
    cases: include_dir!("$CARGO_MANIFEST_DIR/cases/mazemaker"),
    fast: solver::solve,
    naive: disprove_brute::mazemaker::solve,
    picture: |input| Some(picture::draw(&solver::Puzzle::parse(input).ok()?)),
};
