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
    /// The same error as `subject: cause`, unless the cause starts with that subject already.
    pub fn about(self, subject: impl Display) -> Self {
        let subject = format!("{subject}: ");
        let named = |cause: &str| format!("{subject}{}", cause.trim_start_matches(&subject));
        match self {
            Self::Input(cause) => Self::Input(named(&cause)),
            Self::Judge(cause) => Self::Judge(named(&cause)),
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

#[cfg(test)]
mod tests {
    use super::Error;

    #[test]
    fn a_subject_is_named_once() {
        let error = Error::Input("it is missing".into());
        let named = error.about("1.in").about("1.in").about("cases");
        assert_eq!(named.to_string(), "cases: 1.in: it is missing");
    }
}
