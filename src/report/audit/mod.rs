//! An audit for the terminal, as JSON and as a page.

mod json;
mod page;
mod sections;
mod text;

pub use json::json;
pub use page::page;
pub use text::text;
