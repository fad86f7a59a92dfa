//! Deciding whether an output matches an answer, and showing where it does not.

mod checker;
mod difference;
mod excerpt;
mod matching;
mod number;
mod scanner;
#[cfg(test)]
mod tests;
mod text;

use serde::Deserialize;

use crate::base::{Blob, Result};
pub use checker::{Protocol, Ruling};
pub use difference::Difference;
pub use excerpt::{Excerpt, Line};
use text::Text;
pub use text::from_utf16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The same tokens on the same lines
    #[default]
    Lines,
    /// The same tokens, wherever the lines break
    Tokens,
    /// The same bytes
    Exact,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rule {
    pub mode: Mode,
    pub ignore_case: bool,
    /// The absolute or relative error allowed in numbers.
    pub tolerance: Option<f64>,
}

impl Rule {
    /// Streams both texts, so memory does not follow their size or that of a token.
    pub fn compare(&self, expected: &Blob, actual: &Blob) -> Result<Option<Difference>> {
        if identical(expected, actual)? {
            return Ok(None);
        }
        // Only the answer is a file that an editor saved. No judge takes UTF-16 from a solution.
        let decoded = self.as_saved(expected)?;
        let (expected, actual) = (self.text(&decoded)?, self.text(actual)?);
        matching::first_mismatch(self, expected, actual)?
            .map(|mismatch| Difference::describe(self, expected, actual, &mismatch))
            .transpose()
    }

    /// The text of a file that a person saved, unless this rule wants its very bytes.
    pub fn as_saved(&self, file: &Blob) -> Result<Blob> {
        match self.mode {
            Mode::Exact => Ok(file.clone()),
            Mode::Lines | Mode::Tokens => from_utf16(file),
        }
    }

    /// Whether two short pieces of text match.
    pub fn accepts(&self, expected: &[u8], actual: &[u8]) -> bool {
        let (expected, actual) = (expected.to_vec().into(), actual.to_vec().into());
        let mismatch = matching::first_mismatch(self, Text::whole(&expected), Text::whole(&actual));
        matches!(mismatch, Ok(None))
    }

    fn text<'a>(&self, blob: &'a Blob) -> Result<Text<'a>> {
        match self.mode {
            Mode::Exact => Ok(Text::whole(blob)),
            Mode::Lines | Mode::Tokens => Text::after_mark(blob),
        }
    }
}

/// Whether two blobs hold the same bytes.
pub fn identical(one: &Blob, other: &Blob) -> Result<bool> {
    if let (Blob::Memory(one), Blob::Memory(other)) = (one, other) {
        return Ok(one == other);
    }
    let (one, other) = (Text::whole(one), Text::whole(other));
    Ok(one.len() == other.len()
        && text::common_prefix((one, 0..one.len()), (other, 0..other.len()), false)? == one.len())
}
