//! One workflow for each command. Each returns data and emits progress, and none prints.

pub mod audit;
pub mod export;
pub mod generate;
pub mod listen;
pub mod package;
pub mod statement;
pub mod stress;
pub mod suite;
