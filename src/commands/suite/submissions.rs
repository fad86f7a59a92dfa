//! Finding the solutions in folders, and what the folder that holds one says it must do.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::text::{counted, escape_line};
use crate::base::{Context, Error, Result};
use crate::exec::Source;
use crate::judge::Judge;
use crate::judge::Verdict::{self, *};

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

    /// That of the innermost folder which has one, among the `depth` folders above `file`.
    fn above(file: &Path, depth: usize) -> Option<&'static Self> {
        file.ancestors().skip(1).take(depth).find_map(|folder| {
            let name = folder
                .file_name()?
                .to_str()?
                .to_lowercase()
                .replace(['-', ' '], "_");
            // People also file right solutions by their algorithm.
            let is_topic = name == "brute_force" && !folder.with_file_name("accepted").is_dir();
            EXPECTATIONS
                .iter()
                .find(|known| known.folder == name && !is_topic)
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
pub fn entries(sources: &[Source], judge: &Judge) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for source in sources {
        match source {
            Source::File(folder) if folder.is_dir() => {
                entries.extend(sources_below(folder, judge)?.into_iter().map(|path| Entry {
                    expectation: Expectation::above(
                        &path,
                        path.iter().count() - folder.iter().count(),
                    ),
                    source: Source::File(path),
                }));
            }
            Source::File(path) => entries.push(Entry {
                source: source.clone(),
                expectation: Expectation::above(path, 1),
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

/// As [`entries`], for a caller that has no use for expectations.
pub fn sources(named: &[Source], judge: &Judge) -> Result<Vec<Source>> {
    let entries = entries(named, judge)?;
    Ok(entries.into_iter().map(|entry| entry.source).collect())
}

fn sources_below(folder: &Path, judge: &Judge) -> Result<Vec<PathBuf>> {
    /// What lies beside solutions without being one.
    const COMPANIONS: [&str; 12] = [
        "h", "hpp", "in", "out", "ans", "md", "yaml", "toml", "json", "class", "pyc", "o",
    ];
    let is_source = |path: &Path| judge.builder().is_source(path);
    let is_companion = |path: &Path| {
        path.extension()
            .is_some_and(|it| COMPANIONS.iter().any(|known| it == *known))
    };
    let (mut found, mut unknown) = (Vec::new(), Vec::new());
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
            Ok(entry) if entry.file_type().is_file() && !is_companion(entry.path()) => {
                unknown.push(entry.path().display().to_string())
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
    if !unknown.is_empty() {
        unknown.sort();
        let count = counted(unknown.len(), "file");
        if unknown.len() > 5 {
            unknown.splice(5.., ["…".into()]);
        }
        judge.events().notice(format!(
            "left out {count} in no known language: {}",
            escape_line(unknown.join(", "))
        ));
    }
    found.sort_by(|a, b| {
        natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then_with(|| a.cmp(b))
    });
    Ok(found)
}
