//! Why a command could not finish. A failing solution is never an error: it gets a verdict.

use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// Bad usage, or a file of the user's that cannot be used.
    #[error("{0}")]
    Input(String),
    /// The jury's side or the machine failed, so no verdict can be trusted.
    #[error("{0}")]
    Judge(String),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// The same error as `subject: cause`.
    pub fn about(self, subject: impl Display) -> Self {
        match self {
            Self::Input(cause) => Self::Input(format!("{subject}: {cause}")),
            Self::Judge(cause) => Self::Judge(format!("{subject}: {cause}")),
            Self::Interrupted => self,
        }
    }
}

/// Converts another error to an [`Error`] with the message `what: cause`. The method says whose fault it
/// is.
pub trait Context<T> {
    fn or_input<D: Display>(self, what: impl FnOnce() -> D) -> Result<T>;
    fn or_judge<D: Display>(self, what: impl FnOnce() -> D) -> Result<T>;
}

impl<T, E: Display> Context<T> for Result<T, E> {
    fn or_input<D: Display>(self, what: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|cause| Error::Input(format!("{}: {cause}", what())))
    }

    fn or_judge<D: Display>(self, what: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|cause| Error::Judge(format!("{}: {cause}", what())))
    }
}
