//! What a judge's package holds besides the settings that any problem has.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use super::cases::{Case, CaseFlags, Content};
use super::scoring::Scoring;
use super::{Bound, Expectation, Invocation, Requirement};
use crate::base::{Context, Result, files};
use crate::exec::Source;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum PackageFormat {
    #[default]
    Kattis,
    Kattis2025,
    Polygon,
    Cms,
    LibraryChecker,
}

#[derive(Debug, Clone, Default)]
pub struct Package {
    pub format: PackageFormat,
    /// The package's folder, which for a zip is in the cache.
    pub root: PathBuf,
    /// A hash that changes whenever one of its files does.
    pub fingerprint: String,
    /// In the order of judging. The files of `recipes` may not exist yet.
    pub cases: Vec<Case>,
    /// The input of each of `cases`, by its name.
    pub inputs: HashMap<String, Content>,
    pub recipes: Vec<Recipe>,
    pub scoring: Scoring,
    /// The program that grades the groups which have `grader_flags`.
    pub grader: Option<Invocation>,
    /// The flags of the first case in each group, by the group's name.
    pub group_flags: BTreeMap<String, CaseFlags>,
    pub margins: Option<Margins>,
    /// The package's tests of its own validators and checker.
    pub self_tests: Vec<SelfTest>,
    /// What is wrong with the package without stopping a solution from being judged.
    pub faults: Vec<String>,
    /// What its judge's tool verifies and we do not.
    pub unverified: Vec<String>,
    /// Whether a sample's answer is an output that the checker must accept.
    pub has_answers_as_outputs: bool,
    /// Whether the reference is a solution that the package puts above its other accepted ones.
    pub names_main_solution: bool,
    /// Whether it has an input validator that we cannot run, so that no new input can be trusted.
    pub lacks_validator: bool,
}

/// One of the problem's own solutions.
#[derive(Debug, Clone)]
pub struct Submission {
    /// Its path from the working folder.
    pub name: String,
    /// A file, or a folder that is one program. It may be a copy in the cache.
    pub source: Source,
    pub expectation: Option<Expectation>,
    /// Why it cannot be judged, as when it is in Python 2.
    pub obstacle: Option<String>,
}

/// How to make a file of a case that the package leaves out.
#[derive(Debug, Clone)]
pub struct Recipe {
    /// The index of the case.
    pub case: usize,
    pub maker: Maker,
    /// What the package says that the file's SHA-256 is.
    pub sha256: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Maker {
    /// Makes the input.
    Generator(Generation),
    /// Makes the answer: this program, or else the reference.
    Solver(Option<Invocation>),
}

#[derive(Debug, Clone)]
pub struct Generation {
    pub command: Invocation,
    /// Other arguments to try, for as long as it fails.
    pub retries: Vec<Vec<String>>,
    /// If it writes a file of this name, that is the input, and not what it prints.
    pub file: Option<String>,
}

impl Recipe {
    pub fn makes_input(&self) -> bool {
        matches!(self.maker, Maker::Generator(_))
    }

    pub fn generator(&self) -> Option<&Invocation> {
        match &self.maker {
            Maker::Generator(generation) => Some(&generation.command),
            Maker::Solver(_) => None,
        }
    }

    /// The program that answers its case in place of the reference.
    pub fn own_solver(&self) -> Option<&Invocation> {
        match &self.maker {
            Maker::Generator(_) => None,
            Maker::Solver(own) => own.as_ref(),
        }
    }
}

/// How far the time limit must lie from the running times of the filed solutions.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Margins {
    /// The limit is at least this many times the time of a solution that must not exceed it.
    pub accepted: f64,
    /// A solution that must exceed the limit takes at least this many times as long.
    pub too_slow: f64,
    /// If the package states no limit, it is the least multiple of this that has the first margin.
    pub derived_in_steps_of: Option<Duration>,
}

/// A case that a validator or the checker must accept or reject.
#[derive(Debug, Clone)]
pub struct SelfTest {
    pub case: Case,
    /// The output to give the checker. With nothing, the validators get the input.
    pub output: Option<PathBuf>,
    pub must_pass: bool,
}

/// The folder in the cache for files that follow from `identity`, such as a package's generated tests.
/// Making a new one removes those that have gone unused for a week.
pub fn cache_folder(identity: &[u8]) -> Result<PathBuf> {
    const KEPT: Duration = Duration::from_secs(7 * 24 * 60 * 60);
    const NAME: usize = 32;
    let all = files::cache_root().join("packages");
    let folder = all.join(&files::sha256(identity)[..NAME]);
    let failed = || {
        format!(
            "cannot write in {}; DISPROVE_CACHE names another folder",
            all.display()
        )
    };
    if folder.exists() {
        let _ = File::open(&folder).and_then(|folder| folder.set_modified(SystemTime::now()));
    } else {
        for entry in fs::read_dir(&all).into_iter().flatten().flatten() {
            let age = entry
                .metadata()
                .ok()
                .and_then(|it| it.modified().ok()?.elapsed().ok());
            // The user chooses the cache's folder, and may keep other things in it.
            let name = entry.file_name();
            if age > Some(KEPT)
                && name.len() == NAME
                && hex::decode(name.as_encoded_bytes()).is_ok()
            {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        fs::create_dir_all(&folder).or_judge(failed)?;
    }
    std::path::absolute(folder).or_judge(failed)
}

impl Submission {
    /// Whether it can be judged, and the setter holds it to be right.
    pub fn is_accepted(&self) -> bool {
        self.obstacle.is_none()
            && self
                .expectation
                .as_ref()
                .is_some_and(Expectation::is_accepted)
    }

    /// Its requirements that bound the time limit in this way.
    pub fn bounds(&self, bound: Bound) -> impl Iterator<Item = &Requirement> {
        let rules = self.expectation.iter().flat_map(|it| &it.requirements);
        rules.filter(move |rule| rule.bound == Some(bound))
    }
}

impl Margins {
    /// The time limit for the runs from which the real one is derived.
    pub const WHILE_UNKNOWN: Duration = Duration::from_secs(60);

    /// The limit that follows from the slowest run that must pass, unless the package states one.
    pub fn derive(&self, slowest: Duration) -> Option<Duration> {
        let step = self.derived_in_steps_of?;
        let steps = slowest.mul_f64(self.accepted).div_duration_f64(step);
        Some(step.mul_f64(steps.ceil().max(1.0)))
    }
}

impl PackageFormat {
    pub fn is_kattis(self) -> bool {
        matches!(self, Self::Kattis | Self::Kattis2025)
    }
}

impl fmt::Display for PackageFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Kattis => "Kattis (legacy)",
            Self::Kattis2025 => "Kattis (2025-09)",
            Self::Polygon => "Polygon",
            Self::Cms => "CMS",
            Self::LibraryChecker => "Library Checker",
        })
    }
}
