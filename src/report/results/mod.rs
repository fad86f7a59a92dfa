//! The results of `test` and `check`, for the terminal and as JSON.

mod checked;
mod columns;
mod failure;
pub mod json;
mod table;
pub(super) mod words;

pub use checked::checked;
pub use failure::evidence;
pub use table::table;
