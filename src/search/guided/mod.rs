//! Guided search: strategies that read the programs and learn from their runs, for the bugs that
//! random inputs miss. Every input is made through the description and read back, so it is valid.
//!
//! A strategy is a [`recipe::Planner`], which asks for recipes: a [`shape`] or a [`draft`], with some
//! mutations. [`turn`] has the driver run them, and [`schedule`] shares the budget among the strategies.

mod arithmetic;
mod constants;
mod corpus;
mod draft;
mod mutate;
mod numbers;
mod recipe;
mod schedule;
mod shape;
mod strategies;
mod subject;
#[cfg(test)]
mod tests;
mod tracers;
mod turn;

pub use schedule::{search, search_small};
use subject::Subject;
