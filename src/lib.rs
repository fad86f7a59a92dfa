//! A stress tester and judge harness. The product is the `disprove` command; see the README.

mod audit;
mod base;
mod cases;
mod cli;
mod compare;
mod export;
mod format;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod infer;
mod judge;
mod problem;
mod process;
mod program;
mod regress;
mod report;
mod shrink;
mod solvers;
mod stress;
mod testdata;
mod trials;

pub use cli::run;
