//! Telling which problem each folder of cases belongs to.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::text::counted;
use crate::base::{Context, Error, Events, Result};
use crate::builtin;
use crate::problem::cases::{self, Case, Content};
use crate::problem::{FILE_NAME, Problem};

/// A problem with its stored cases.
pub struct Suite {
    pub problem: Problem,
    pub folder: PathBuf,
    pub cases: Vec<Case>,
}

impl Suite {
    pub fn of(problem: Problem, given: Option<&Path>) -> Result<Self> {
        Ok(Self {
            folder: problem.case_folder(given),
            cases: problem.cases(given)?,
            problem,
        })
    }
}

/// The problems in or below `root`: packages, folders with a problem file, and those named for a built-in.
/// If there are none, `root` belongs to the nearest problem file above it, if any.
/// A package that cannot be read stops no other: its error is added to `errors`.
pub fn suites(root: &Path, events: &Events, errors: &mut Vec<Error>) -> Result<Vec<Suite>> {
    if Problem::is_package(root) {
        return Ok(suite_at(root)?.into_iter().collect());
    }
    let everything = cases::discover(root)?;
    let mut found = Vec::new();
    let mut claimed = Vec::new();
    let by_name = |a: &walkdir::DirEntry, b: &walkdir::DirEntry| {
        natord::compare(
            &a.file_name().to_string_lossy(),
            &b.file_name().to_string_lossy(),
        )
    };
    let mut walk = WalkDir::new(root)
        .follow_links(true)
        .sort_by(by_name)
        .into_iter()
        .filter_entry(|entry| {
            entry.depth() == 0
                || entry.file_type().is_dir()
                    && !entry.file_name().as_encoded_bytes().starts_with(b".")
        });
    // Finding the cases has already reported whatever cannot be read.
    while let Some(entry) = walk.next() {
        let Ok(entry) = entry else { continue };
        match suite_at(entry.path()) {
            Ok(None) => continue,
            Ok(Some(suite)) => found.push(suite),
            Err(error @ Error::Input(_)) if Problem::is_package(entry.path()) => errors.push(error),
            Err(error) => return Err(error),
        }
        claimed.push(entry.into_path());
        walk.skip_current_dir();
    }
    if claimed.is_empty() {
        let file = root
            .ancestors()
            .map(|above| above.join(FILE_NAME))
            .find(|file| file.is_file());
        let problem = file.map(|file| Problem::load(&file)).transpose()?;
        return Ok(vec![Suite {
            problem: problem.unwrap_or_default(),
            folder: root.to_owned(),
            cases: everything,
        }]);
    }
    let is_stray = |case: &&Case| matches!(&case.input, Content::File(path) if !claimed.iter().any(|folder| path.starts_with(folder)));
    let strays: Vec<_> = everything.iter().filter(is_stray).collect();
    if let Some(first) = strays.first() {
        events.notice(format!(
            "left out {} in no problem's folder, such as {}; -p names their problem",
            counted(strays.len(), "case"),
            first.label()
        ));
    }
    Ok(found)
}

fn suite_at(folder: &Path) -> Result<Option<Suite>> {
    if Problem::is_package(folder) {
        return Suite::of(Problem::load(folder)?, None).map(Some);
    }
    let file = folder.join(FILE_NAME);
    if file.is_file() {
        let problem = Problem::load(&file)?;
        let has_folder = problem.case_folder(None).is_dir();
        return Suite::of(problem, (!has_folder).then_some(folder)).map(Some);
    }
    let whole = std::path::absolute(folder).or_input(|| folder.display())?;
    let builtin = whole
        .file_name()
        .and_then(|name| builtin::named(name.to_str()?));
    builtin
        .map(|builtin| Suite::of(Problem::of(builtin), Some(folder)))
        .transpose()
}
