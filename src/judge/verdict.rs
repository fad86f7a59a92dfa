//! What a judge can say of a run.

use crate::base::Blob;
use crate::compare::Difference;
use crate::exec::Usage;
pub use crate::problem::Verdict;

#[derive(Debug, Clone)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The cause in words, on one escaped line. Empty for an accepted run.
    pub detail: String,
    /// Where a wrong answer parts from the right one, unless a checker ruled.
    pub difference: Option<Box<Difference>>,
    pub usage: Usage,
    pub stdout: Blob,
    /// The end of standard error, or what the compiler said. Not escaped.
    pub stderr: Vec<u8>,
}
