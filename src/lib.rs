//! A stress tester and judge harness. The product is the `disprove` command; see the README.

mod base;
mod builtin;
mod cli;
mod commands;
mod compare;
mod exec;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod judge;
mod oracle;
mod problem;
mod report;
mod search;
mod spec;

pub use cli::run;
