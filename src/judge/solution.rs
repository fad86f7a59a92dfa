//! A solution that is ready to be judged, and the running of in-process ones.

use crate::exec::{Built, Executor, Limits};

#[derive(Clone)]
pub struct Solution {
    /// As the user wrote it. Not escaped.
    pub name: String,
    pub limits: Limits,
    pub(super) engine: Built,
}

impl Solution {
    /// What the compiler said, if it refused the source. Not escaped.
    pub fn refusal(&self) -> Option<&str> {
        match &self.engine {
            Built::Refused(message) => Some(message),
            _ => None,
        }
    }

    /// What in its source may explain any failure.
    pub fn hint(&self) -> Option<&str> {
        self.program()?.hint()
    }

    pub fn is_warm(&self) -> bool {
        self.program().is_some_and(Executor::is_warm)
    }

    pub(super) fn program(&self) -> Option<&dyn Executor> {
        match &self.engine {
            Built::Ready(program) => Some(&**program),
            _ => None,
        }
    }
}
