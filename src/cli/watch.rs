//! Running a command again whenever one of its files is saved.

use std::path::{self, Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode};
use notify::{Event, EventKind, RecursiveMode, Watcher};

use super::{Status, console};
use crate::base::{Context, Error, Result, files, interrupt};
use crate::exec::Source;
use crate::problem::{Origin, Problem};

/// An editor's save is several events, which count as one if they come this close together.
const QUIET: Duration = Duration::from_millis(80);
/// Files beside a source that it may include.
const HEADERS: [&str; 3] = ["h", "hpp", "hh"];

/// The files that a run of `sources` on `problem` rests on.
pub fn files_of(sources: &[Source], problem: Option<&Problem>) -> Vec<PathBuf> {
    let jury = problem.iter().flat_map(|problem| {
        [
            &problem.reference,
            &problem.model,
            &problem.generator,
            &problem.interactor,
            &problem.checker,
        ]
        .into_iter()
        .flatten()
        .chain(&problem.validators)
    });
    let sources = sources
        .iter()
        .chain(jury.map(|invocation| &invocation.source));
    let mut found: Vec<PathBuf> = sources
        .flat_map(|source| match source {
            Source::File(path) => vec![path.clone()],
            Source::Command(words) => words
                .iter()
                .map(PathBuf::from)
                .filter(|word| word.is_file())
                .collect(),
        })
        .collect();
    if let Some(Origin::File(path)) = problem.map(|problem| &problem.origin) {
        found.push(path.clone());
    }
    found
}

/// Calls `round` now and after every change to `paths`, until Ctrl-C. A round's error is shown, and is not the end.
pub fn watch(paths: &[PathBuf], mut round: impl FnMut() -> Result<Status>) -> Result<Status> {
    interrupt::catch()?;
    let (sender, changes) = mpsc::channel();
    let mut watcher =
        notify::recommended_watcher(sender).or_judge(|| "cannot watch for changes")?;
    let mut watched = Vec::new();
    for path in paths {
        let whole = dunce::canonicalize(path)
            .or_else(|_| path::absolute(path))
            .or_input(|| path.display())?;
        // Editors save by renaming a new file over the old one, so the folder is what lasts.
        let (folder, mode) = if whole.is_dir() {
            (whole.as_path(), RecursiveMode::Recursive)
        } else {
            (files::parent(&whole), RecursiveMode::NonRecursive)
        };
        watcher
            .watch(folder, mode)
            .or_input(|| format!("cannot watch {}", path.display()))?;
        watched.push(whole);
    }
    loop {
        match round() {
            Err(Error::Interrupted) => return Err(Error::Interrupted),
            Err(error) => console::error(&error),
            Ok(_) => {}
        }
        console::status("Watching for changes; Ctrl-C stops.");
        wait(&changes, &watched)?;
    }
}

fn wait(changes: &Receiver<notify::Result<Event>>, watched: &[PathBuf]) -> Result<()> {
    let matters = |path: &Path| {
        watched.iter().any(|ours| path.starts_with(ours))
            || HEADERS.iter().any(|header| {
                path.extension()
                    .is_some_and(|extension| extension == *header)
            })
    };
    let mut has_changed = false;
    loop {
        interrupt::check()?;
        match changes.recv_timeout(QUIET) {
            Ok(Ok(event)) => {
                let is_write = !event.kind.is_access()
                    || event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write));
                has_changed |= is_write && event.paths.iter().any(|path| matters(path));
            }
            Ok(Err(error)) => return Err(error).or_judge(|| "cannot watch for changes"),
            Err(_) if has_changed => return Ok(()),
            Err(_) => {}
        }
    }
}
