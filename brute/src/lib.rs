//! Naive reference solvers for disprove's built-in problems: judge-format bytes in, bytes out.
//!
//! Each is Dijkstra over the explicit state graph, written from the statement. Nothing here is
//! shared with the fast solvers, not even the parser or a move table. The repetition is intended:
//! their agreement is evidence only while the two are independent.

mod dijkstra;
mod input;
pub mod mazemaker;
pub mod monkey;
pub mod robot;
