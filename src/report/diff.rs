//! A difference between two outputs, for the terminal.

use crate::compare::Difference;

/// Labelled expected and actual output with the differing tokens marked. Styled, escaped and ending in a newline.
pub fn text(_difference: &Difference) -> String {
    todo!()
}
