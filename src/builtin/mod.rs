//! The problems that ship in the binary, a folder each. No other module names one.
//!
//! Their problem files go through the ordinary loader. Each `solver/` uses only `grid`, `reader`
//! and `tree`, so that the benchmark can include it. A solver keeps its buffers for the life of its
//! thread, and clears only what a case needs.

mod grid;
mod mazemaker;
mod monkey;
mod picture;
mod reader;
mod robot;
#[cfg(test)]
mod shapes;
#[cfg(test)]
pub mod tests;
mod tree;

use std::path::Path;

use crate::base::text::closest;
use crate::base::{Error, Result};
use crate::problem::{Builtin, Problem};

pub static ALL: [&Builtin; 3] = [&monkey::PROBLEM, &robot::PROBLEM, &mazemaker::PROBLEM];

/// The built-in with this name or number, in any capitals.
pub fn named(name: &str) -> Option<&'static Builtin> {
    let is_meant = |known: &&str| known.eq_ignore_ascii_case(name);
    ALL.into_iter()
        .find(|builtin| builtin.names.iter().any(is_meant))
}

/// The names of all, for a message.
pub fn list() -> String {
    ALL.map(Builtin::name).join(", ")
}

/// The problem that `-p` names: a built-in, or else whatever [`Problem::load`] takes.
pub fn find(name: &Path) -> Result<Problem> {
    if let Some(builtin) = name.to_str().and_then(named) {
        return Ok(Problem::of(builtin));
    }
    if name.exists() {
        return Problem::load(name);
    }
    let known = ALL.into_iter().flat_map(|it| it.names).copied();
    let help = match closest(&name.to_string_lossy(), known) {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => format!("the built-in ones are {}", list()),
    };
    Err(Error::Input(format!(
        "{}: no such problem or problem file; {help}",
        name.display()
    )))
}
