//! The input description, and all that follows from it: reading, writing, generating and editing.
//!
//! The reader is the authority on what is valid. The generator keeps every constraint by construction,
//! and reads an input back only where it cannot be sure. An edit promises nothing, so its caller must
//! write the result out and read it back.
//!
//! Each group of modules uses only the groups before it:
//!
//! 1. Data: `value`, `rng`, `expr`, `model`, `spelling`, `scanner`.
//! 2. An input under construction, and meeting its requirements: `scope`, `solve`, `repair`.
//! 3. The tools that types are written with: `syntax`, `reader`, `draw`, `cutter`.
//! 4. `types`: how each is declared, read, written, drawn and cut.
//! 5. Passes over a whole description: `parse`, `read`, `render`, `generate`, `edit`, `coverage`.
//! 6. Writing a description: `guess` from sample inputs, and `statement` from prose.

mod coverage;
mod cutter;
mod draw;
pub mod edit;
pub mod expr;
pub mod generate;
pub mod guess;
pub mod model;
mod outline;
mod parse;
mod read;
mod reader;
mod render;
mod repair;
pub mod rng;
mod scanner;
mod scope;
mod solve;
mod spelling;
pub mod statement;
mod strict;
mod syntax;
#[cfg(test)]
pub mod tests;
mod types;
pub mod value;

pub use coverage::Bound;
pub use model::{Format, MAX_VALUES};
pub use reader::ReadError;
pub use scanner::normalised;
pub use syntax::ParseError;
pub use value::{Instance, Int};
