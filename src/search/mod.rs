//! Looking for inputs.

pub mod shrink;
pub mod stress;
pub mod trials;
