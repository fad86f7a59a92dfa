//! What a judge can say of a run.

use std::fmt;

use serde::{Serialize, Serializer};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// It ran within the limits, but there was no answer to compare with.
    Unchecked,
    /// Its output differs from another solution's, and nothing says which is right.
    Disagrees,
    /// This machine lacks a compiler or a module that it needs.
    NotJudged,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        self.spellings().0
    }

    pub fn words(self) -> &'static str {
        self.spellings().1
    }

    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::Unchecked => ("UNCHECKED", "no answer to compare with"),
            Self::Disagrees => ("DISAGREE", "disagreement"),
            Self::NotJudged => ("NOT_JUDGED", "not judged"),
        }
    }

    /// Whether the run showed nothing wrong.
    pub fn is_pass(self) -> bool {
        matches!(self, Self::Accepted | Self::Unchecked)
    }

    pub fn is_failure(self) -> bool {
        !self.is_pass() && self != Self::NotJudged
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}
