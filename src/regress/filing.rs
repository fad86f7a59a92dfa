//! Finding the solutions in folders, and what the folder that holds one says it must do.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::{Context, Error, Result};
use crate::judge::Verdict::{self, *};
use crate::program::Source;

/// What the solutions filed under a folder must do.
#[derive(Debug, PartialEq, Eq)]
pub struct Expectation {
    pub folder: &'static str,
    /// Some case must get one of these. None are listed for solutions that must pass.
    pub required: &'static [Verdict],
    /// Failures that are allowed besides.
    tolerated: &'static [Verdict],
}

const FAILURES: &[Verdict] = &[
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
];

/// As in the Kattis package format, where too much memory is a crash and too much output is wrong.
const EXPECTATIONS: [Expectation; 11] = [
    Expectation::new("accepted", &[], &[]),
    Expectation::new("wrong_answer", &[WrongAnswer, OutputLimit], &[]),
    Expectation::new(
        "time_limit_exceeded",
        &[TimeLimit],
        &[WrongAnswer, OutputLimit],
    ),
    Expectation::new("run_time_error", &[RuntimeError, MemoryLimit], FAILURES),
    Expectation::new("runtime_error", &[RuntimeError, MemoryLimit], FAILURES),
    Expectation::new("memory_limit_exceeded", &[MemoryLimit], FAILURES),
    Expectation::new("output_limit_exceeded", &[OutputLimit], FAILURES),
    Expectation::new("compile_error", &[CompileError], &[]),
    Expectation::new("brute_force", &[TimeLimit, MemoryLimit, RuntimeError], &[]),
    Expectation::new("rejected", FAILURES, &[]),
    Expectation::new("partially_accepted", FAILURES, &[]),
];

impl Expectation {
    const fn new(
        folder: &'static str,
        required: &'static [Verdict],
        tolerated: &'static [Verdict],
    ) -> Self {
        Self {
            folder,
            required,
            tolerated,
        }
    }

    /// That of the innermost folder of `path` which has one.
    fn within(path: &Path) -> Option<&'static Self> {
        path.iter().rev().find_map(|folder| {
            let name = folder.to_str()?.to_lowercase().replace(['-', ' '], "_");
            EXPECTATIONS.iter().find(|known| known.folder == name)
        })
    }

    pub fn allows(&self, verdict: Verdict) -> bool {
        self.required.contains(&verdict) || self.tolerated.contains(&verdict)
    }
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub source: Source,
    pub expectation: Option<&'static Expectation>,
}

impl Entry {
    /// Whether it must fail somewhere, which only a run over all cases can tell.
    pub fn must_fail(&self) -> bool {
        self.expectation
            .is_some_and(|filed| !filed.required.is_empty())
    }
}

/// Each source once, with every folder replaced by the source files below it in natural order.
pub fn entries(sources: &[Source], is_source: impl Fn(&Path) -> bool) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for source in sources {
        match source {
            Source::File(folder) if folder.is_dir() => {
                let above = folder.parent().unwrap_or(folder);
                entries.extend(sources_below(folder, &is_source)?.into_iter().map(|path| {
                    Entry {
                        expectation: path
                            .strip_prefix(above)
                            .ok()
                            .and_then(Path::parent)
                            .and_then(Expectation::within),
                        source: Source::File(path),
                    }
                }));
            }
            Source::File(path) => entries.push(Entry {
                source: source.clone(),
                expectation: path
                    .parent()
                    .and_then(Path::file_name)
                    .map(Path::new)
                    .and_then(Expectation::within),
            }),
            Source::Command(_) => entries.push(Entry {
                source: source.clone(),
                expectation: None,
            }),
        }
    }
    let mut seen = HashSet::new();
    entries.retain(|entry| match &entry.source {
        Source::File(path) => seen.insert(path.clone()),
        Source::Command(_) => true,
    });
    Ok(entries)
}

fn sources_below(folder: &Path, is_source: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .into_iter();
    for entry in walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_source(entry.path()) => {
                found.push(entry.into_path())
            }
            Err(error)
                if error
                    .path()
                    .is_none_or(|path| is_source(path) || !path.is_symlink()) =>
            {
                return Err(error).or_input(|| folder.display());
            }
            _ => {}
        }
    }
    if found.is_empty() {
        return Err(Error::Input(format!(
            "{}: no source file of a known language in this folder",
            folder.display()
        )));
    }
    found.sort_by(|a, b| {
        natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then_with(|| a.cmp(b))
    });
    Ok(found)
}
