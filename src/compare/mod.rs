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
pub use checker::{FullScore, Protocol, Ruling, Score};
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
    pub tolerance: Option<Tolerance>,
    /// Whether the tolerance is withheld where the answer has only digits and a sign.
    pub exact_integers: bool,
}

/// The error allowed in numbers. One that is within either bound passes.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    /// The same absolute or relative error.
    pub fn either(error: f64) -> Self {
        Self {
            absolute: error,
            relative: error,
        }
    }
}

impl Rule {
    /// What to tell a user whose tolerance looks like a lost minus sign.
    pub fn warning(&self) -> Option<String> {
        let error = self.tolerance?.relative;
        let power = error.log10().round();
        let likely = if power >= 1.0 { power } else { 6.0 };
        (error >= 1.0).then(|| {
            format!(
                "a tolerance of {error:e} lets nearly any number pass; did you mean 1e-{likely}?"
            )
        })
    }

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
