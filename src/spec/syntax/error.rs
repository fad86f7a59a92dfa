//! An error in a description, with a suggestion of what was meant.

use std::ops::Range;

use crate::base::text::closest;

/// Words of the description language, each with what a user might type for it.
const SYNONYMS: [(&str, &[&str]); 9] = [
    ("int", &["long", "ll", "number", "range"]),
    ("real", &["float", "double", "decimal"]),
    ("word", &["choice", "enum", "oneof", "one_of"]),
    ("string", &["char", "text"]),
    ("list", &["array", "vector", "vec", "seq", "sequence"]),
    ("grid", &["matrix", "board", "table"]),
    ("distinct", &["unique"]),
    ("acyclic", &["dag", "forest"]),
    ("len", &["size", "length"]),
];

/// What is wrong with a description, and where in its text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ParseError {
    pub at: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

pub type Result<T> = std::result::Result<T, ParseError>;

impl ParseError {
    pub fn new(at: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
            help: None,
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// Suggests the nearest of the `known` words, or lists them.
    pub fn suggest(self, word: &str, known: &[&str]) -> Self {
        let synonym = SYNONYMS
            .iter()
            .find(|(ours, others)| known.contains(ours) && others.contains(&word));
        // `closest` misses a single typo in a short word, such as `itn` for `int`.
        let typo = || {
            known
                .iter()
                .copied()
                .find(|known| word.len() > 2 && strsim::damerau_levenshtein(word, known) == 1)
        };
        match synonym
            .map(|(ours, _)| *ours)
            .or_else(typo)
            .or_else(|| closest(word, known.iter().copied()))
        {
            Some(likely) => self.help(format!("did you mean `{likely}`?")),
            None if known.is_empty() => self,
            None => self.help(format!("the choices are {}", known.join(", "))),
        }
    }
}
