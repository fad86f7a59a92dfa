//! The results of `test` and `check`, for the terminal and as JSON.

mod checked;
pub(super) mod columns;
mod failure;
pub mod json;
pub(super) mod scores;
pub mod stress;
mod table;
pub mod testdata;
pub(super) mod words;

pub use checked::checked;
pub use failure::evidence;
pub use table::table;
