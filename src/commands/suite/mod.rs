//! Stored cases at work: judging solutions on them, checking them, and adding imported ones.

mod check;
mod filling;
mod import;
mod run;
mod submissions;
mod suites;
mod table;

pub use check::{Checked, Finding, Outcome, check};
pub use import::{Fate, Imported, import};
pub use run::{OnInvalid, SuiteOptions};
pub use submissions::{Unit, must_fail, sources, submissions};
pub use suites::{Suite, suites};
pub use table::{Build, Cell, Evidence, Row, Standing, Table};
