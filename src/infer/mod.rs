//! Guessing an input description from sample inputs.

use crate::format::Format;

/// What the description is for, which decides how far it reaches past the samples.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bounds {
    /// For shrinking: counts may fall to 1, and values stay within what was seen.
    Seen,
    /// For a person to finish: round bounds, marked to be checked against the statement.
    Guessed,
}

#[derive(Debug, Clone)]
pub struct Inferred {
    /// What a problem file would hold as its `input`.
    pub text: String,
    pub format: Format,
}

/// A description under which every sample reads, if one is found.
pub fn infer(_samples: &[&[u8]], _bounds: Bounds) -> Option<Inferred> {
    None
}
