//! Turning a statement into a problem file before a search.

use std::path::{Path, PathBuf};

use crate::base::text::{counted, escape_line};
use crate::base::{Blob, Error, Events, Result};
use crate::problem::statement::{self, Outcome};
use crate::problem::{FILE_NAME, Origin, Problem};
use crate::spec::statement::Statement;

/// Writes the problem file of the statement in `source`, which errors call `name`, and gives its path.
/// That is `wanted` or, if another problem's file is there, one in the folder `spare`.
pub fn prepare(
    (source, name): (&Blob, &str),
    wanted: &Path,
    spare: &Path,
    events: &Events,
) -> Result<PathBuf> {
    let read = statement::read(source, name)?;
    for path in [wanted.to_owned(), spare.join(FILE_NAME)] {
        let outcome = statement::write(&read, &path)?;
        if outcome != Outcome::Foreign {
            announce(&read, name, &path, outcome, events);
            return Ok(path);
        }
    }
    Err(Error::Input(format!(
        "{} and {} are of other problems, and were left as they are; name a new folder with -p",
        wanted.display(),
        spare.join(FILE_NAME).display()
    )))
}

/// Gives a problem file that has no description the one of a statement saved beside it, if there is one.
pub fn complete(problem: &Problem, events: &Events) -> Result<()> {
    if let (Origin::File(path), None, None) = (&problem.origin, &problem.format, &problem.generator)
        && let Some((page, read)) = statement::beside(problem, path)
    {
        let outcome = statement::write(&read, path)?;
        announce(&read, &page.display().to_string(), path, outcome, events);
    }
    Ok(())
}

fn announce(read: &Statement, name: &str, path: &Path, outcome: Outcome, events: &Events) {
    let (name, file) = (escape_line(name), escape_line(path.display().to_string()));
    let unread = match read.unread.len() {
        0 => String::new(),
        count => format!(", and lists {} as `unread`", counted(count, "sentence")),
    };
    events.notice(match outcome {
        Outcome::Kept | Outcome::Foreign => {
            format!("{file} is already there for {name}, and is used as it is")
        }
        Outcome::Created | Outcome::Completed => format!("{file} holds what {name} says{unread}"),
    });
}
