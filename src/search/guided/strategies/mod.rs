//! The guided strategies, one to a file.

pub mod answers;
pub mod attacks;
pub mod boundaries;
pub mod branches;
mod remainders;
pub mod repeats;
pub mod sizes;
pub mod slowest;
pub mod values;
