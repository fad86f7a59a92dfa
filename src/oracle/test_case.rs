//! A valid input with its answer, and what the oracle says of one that is not.

use std::fmt::Display;
use std::sync::Arc;

use crate::base::text::escape_line;
use crate::base::{Blob, Error, Result};
use crate::problem::cases::Case;
use crate::spec::{Instance, ReadError};

/// An input that the problem allows, exactly as solutions get it and as it is saved. Cheap to clone.
#[derive(Debug, Clone)]
pub struct TestCase {
    pub(super) input: Blob,
    pub(super) instance: Option<Arc<Instance>>,
    pub(super) answer: Option<Blob>,
    pub(super) is_peer_answer: bool,
    stored: Option<Arc<Case>>,
}

#[derive(Debug, Clone)]
pub enum Admission {
    Valid(TestCase),
    Invalid(Invalid),
    /// Its validity cannot be told. A solver crashed or hung on it, with this error; or the problem
    /// rules out an answer, and the input is too large for anything to answer it.
    Unknown(Option<Error>),
}

/// Why an input is not one that the problem allows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invalid {
    pub line: Option<usize>,
    /// Within that line.
    pub column: usize,
    /// Escaped.
    pub message: String,
}

impl TestCase {
    pub(super) fn new(input: Blob, instance: Option<Instance>) -> Self {
        Self {
            input,
            instance: instance.map(Arc::new),
            answer: None,
            is_peer_answer: false,
            stored: None,
        }
    }

    pub(super) fn stated(self, answer: Option<Blob>, stored: Option<&Case>) -> Self {
        Self {
            answer,
            stored: stored.cloned().map(Arc::new),
            ..self
        }
    }

    pub fn input(&self) -> &Blob {
        &self.input
    }

    /// The input as the problem's description reads it.
    pub fn instance(&self) -> Option<&Instance> {
        self.instance.as_deref()
    }

    /// The jury's answer. Without one, the case can only show a crash or an exceeded limit.
    pub fn answer(&self) -> Option<&Blob> {
        self.answer.as_ref().filter(|_| !self.is_peer_answer)
    }

    /// What another solution printed, where there is no jury to ask. It may be wrong.
    pub fn peer_answer(&self) -> Option<&Blob> {
        self.answer.as_ref().filter(|_| self.is_peer_answer)
    }

    /// What outputs are compared with: the jury's answer or a peer's.
    pub fn expected(&self) -> Option<&Blob> {
        self.answer.as_ref()
    }

    /// The case on disk that it was read from.
    pub fn stored(&self) -> Option<&Case> {
        self.stored.as_deref()
    }

    /// A copy to keep for long: the instance takes several times the input's memory.
    pub fn without_instance(&self) -> Self {
        Self {
            instance: None,
            ..self.clone()
        }
    }
}

impl Admission {
    /// For a search, which passes over whatever is not known to be valid.
    pub fn valid(self) -> Option<TestCase> {
        match self {
            Self::Valid(case) => Some(case),
            Self::Invalid(_) | Self::Unknown(_) => None,
        }
    }

    /// For an input that the user gave us in the file `name`.
    pub fn required(self, name: &str) -> Result<TestCase> {
        match self {
            Self::Valid(case) => Ok(case),
            Self::Invalid(invalid) => Err(Error::Input(invalid.in_file(name))),
            Self::Unknown(Some(error)) => Err(error),
            Self::Unknown(None) => Err(Error::Judge(format!(
                "{}: the reference does not finish it, so `never_answer` cannot be checked; name a `model`",
                escape_line(name)
            ))),
        }
    }
}

impl Invalid {
    pub(super) fn because(message: String) -> Self {
        Self {
            line: None,
            column: 1,
            message,
        }
    }

    /// `file:line:column: cause`.
    pub fn in_file(&self, name: impl Display) -> String {
        let line = self
            .line
            .map_or_else(String::new, |line| format!(":{line}:{}", self.column));
        format!("{}{line}: {}", escape_line(name.to_string()), self.message)
    }
}

impl From<ReadError> for Invalid {
    fn from(error: ReadError) -> Self {
        Self {
            line: Some(error.line),
            column: error.column,
            message: error.message,
        }
    }
}
