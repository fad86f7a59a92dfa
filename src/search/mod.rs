//! Looking for inputs: one [`driver`], and the strategies that it drives.

mod choices;
mod counterexample;
pub mod driver;
pub mod generation;
mod guided;
mod pace;
pub mod shrink;
mod statistics;
pub mod stress;
#[cfg(test)]
mod tests;
mod trust;

pub use counterexample::{Counterexample, Origin, Outcome, Structure};
pub use statistics::Statistics;
pub use trust::Assumption;
