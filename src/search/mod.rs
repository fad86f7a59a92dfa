//! Looking for inputs: one [`driver`], and the strategies that it drives.

mod counterexample;
pub mod driver;
pub mod generation;
mod pace;
pub mod shrink;
mod statistics;
pub mod stress;
#[cfg(test)]
mod tests;

pub use counterexample::{Counterexample, Origin, Outcome, Structure};
pub use statistics::Statistics;
