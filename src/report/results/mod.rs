//! The results of `test` and `check`, for the terminal and as JSON.

mod checked;
pub(super) mod failure;
pub mod json;
pub(super) mod scores;
mod table;
pub mod testdata;

pub use checked::checked;
pub use table::table;
