//! The optimised solvers of the built-in problems: judge-format bytes in, bytes out.
//!
//! Nothing here depends on the rest of the crate, so that the benchmark can include it. Each
//! solver keeps its buffers for the life of its thread, and clears only what a case needs.

mod grid;
pub mod mazemaker;
pub mod monkey;
mod reader;
pub mod robot;
// Cargo builds benchmarks with `cfg(test)` too.
#[cfg(test)]
pub mod shapes;
#[cfg(test)]
pub mod tests;
mod tree;

pub use grid::{Cell, Grid};

/// The line to print: a number of moves, or -1 where there is no way.
fn answer(moves: Option<u32>) -> Vec<u8> {
    let mut digits = itoa::Buffer::new();
    let number = moves.map_or("-1", |moves| digits.format(moves));
    [number.as_bytes(), b"\n"].concat()
}
