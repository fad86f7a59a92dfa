//! The input description, and all that follows from it: reading, writing, generating and editing.
//!
//! The reader is the one authority on what is valid. Whatever the generator or the editor makes is
//! written out and read back before anyone uses it.

mod boards;
mod coverage;
pub mod edit;
pub mod expr;
pub mod generate;
mod graphs;
pub mod guess;
pub mod model;
mod read;
mod render;
mod repair;
pub mod rng;
mod scanner;
mod scope;
mod spelling;
mod strict;
mod syntax;
#[cfg(test)]
mod tests;
pub mod value;

use std::ops::Index;

pub use boards::Board;
pub use coverage::Bound;
use model::{Field, FieldId, Item, Total};
pub use read::Flaw;
pub use scanner::normalised;
pub use syntax::Mistake;
pub use value::{Instance, Int};

/// The most numbers, symbols and edges in one input.
pub const MAX_VALUES: usize = 50_000_000;

#[derive(Debug, Clone, Default)]
pub struct Format {
    pub fields: Vec<Field>,
    pub body: Vec<Item>,
    pub totals: Vec<Total>,
}

impl Format {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = FieldId> + use<> {
        (0..self.fields.len()).map(FieldId)
    }

    /// The last field of this name.
    pub fn named(&self, name: &str) -> Option<FieldId> {
        self.ids().rfind(|id| self[*id].name == name)
    }
}

impl Index<FieldId> for Format {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self.fields[id.0]
    }
}
