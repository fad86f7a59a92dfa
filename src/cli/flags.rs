//! The flags that several commands share.

use std::fs::File;
use std::io::Read;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::{ByteSize, MIB};
use clap::{Args, ValueEnum};

use super::console;
use super::setup::SetupFlags;
use crate::base::{Blob, Context, Error, Result, interrupt, units};
use crate::builtin;
use crate::commands::package;
use crate::compare::{Mode, Protocol, Tolerance};
use crate::exec::{self, Source};
use crate::judge::{Judge, Settings};
use crate::problem::{self, Invocation, Problem};

const MAX_JOBS: usize = 1024;

#[derive(Debug, Clone, Args)]
pub struct ProblemFlag {
    /// A built-in problem (monkey, robot, mazemaker), a problem file or its folder, or a judge's package [default: the one here]
    #[arg(short, long, value_name = "PROBLEM")]
    pub problem: Option<PathBuf>,
}

impl ProblemFlag {
    /// The problem that was named, or else the one in the current folder, if there is one.
    pub fn find(&self) -> Result<Option<Problem>> {
        let here = Path::new(problem::FILE_NAME);
        match &self.problem {
            Some(name) => builtin::find(name).map(Some),
            None if here.exists() => Problem::load(here).map(Some),
            None if Problem::is_package(Path::new(".")) => Problem::load(Path::new(".")).map(Some),
            None => Ok(None),
        }
    }

    pub fn require(&self) -> Result<Problem> {
        self.find()?.ok_or_else(Self::missing)
    }

    pub fn missing() -> Error {
        Error::Input(format!(
            "which problem? Pass -p with {} or a problem file; there is no ./problem.toml",
            builtin::list()
        ))
    }
}

#[derive(Debug, Clone, Args)]
pub struct SolutionFlags {
    /// Source files or executables
    #[arg(value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// A solution given as a command, split into words as a shell would
    #[arg(long, value_name = "WORDS", value_parser = words)]
    pub command: Vec<Source>,
}

impl SolutionFlags {
    pub fn sources(&self) -> Vec<Source> {
        self.solutions
            .iter()
            .cloned()
            .map(Source::File)
            .chain(self.command.iter().cloned())
            .collect()
    }
}

fn words(text: &str) -> Result<Source, String> {
    crate::base::text::split_command(text)
        .filter(|words| !words.is_empty())
        .map(Source::Command)
        .ok_or_else(|| "expected a command, with its quotes closed".into())
}

fn invocation(text: &str) -> Result<Invocation, String> {
    Invocation::parse(text, Path::new("."))
}

/// Each replaces the problem file's program of that kind.
#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "The jury's programs")]
pub struct JuryFlags {
    /// A generator, which gets the seed as its first argument or in place of {seed}
    #[arg(long = "gen", value_name = "PROG", value_parser = invocation)]
    pub generator: Option<Invocation>,
    /// A trusted solution, which may be slow
    #[arg(long, value_name = "PROG", value_parser = invocation)]
    pub reference: Option<Invocation>,
    /// Reads an input, and exits with 0 or 42 if it is valid
    #[arg(long, value_name = "PROG", value_parser = invocation)]
    pub validator: Option<Invocation>,
}

impl JuryFlags {
    /// The problem that `named` finds, with these programs; or one that they alone make up.
    pub fn problem(&self, named: &ProblemFlag) -> Result<Option<Problem>> {
        let is_any_given = [&self.generator, &self.reference, &self.validator]
            .iter()
            .any(|given| given.is_some());
        let mut problem = named.find()?.or(is_any_given.then(Problem::default));
        problem.iter_mut().for_each(|problem| self.apply(problem));
        Ok(problem)
    }

    pub fn apply(&self, problem: &mut Problem) {
        problem.generator = self.generator.clone().or(problem.generator.take());
        problem.reference = self.reference.clone().or(problem.reference.take());
        if let Some(validator) = &self.validator {
            problem.validators = vec![validator.clone()];
        }
    }
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Comparing")]
pub struct CompareFlags {
    /// What must be the same in the two outputs [default: lines]
    #[arg(long, value_name = "MODE", alias = "mode")]
    pub compare: Option<Mode>,
    /// Take upper and lower case as the same
    #[arg(long)]
    pub ignore_case: bool,
    /// The absolute or relative error allowed in numbers, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = units::tolerance)]
    pub tolerance: Option<f64>,
    /// Allow no error where the answer has a whole number without a point
    #[arg(long)]
    pub exact_integers: bool,
    /// A program that decides whether an output is right
    #[arg(long, value_name = "PROG", value_parser = invocation)]
    pub checker: Option<Invocation>,
    /// How the checker is called [default: testlib]
    #[arg(long, value_name = "PROTOCOL")]
    pub checker_protocol: Option<Protocol>,
}

impl CompareFlags {
    pub fn apply(&self, problem: &mut Problem) {
        problem.change_rules(|rule| {
            rule.mode = self.compare.unwrap_or(rule.mode);
            rule.ignore_case |= self.ignore_case;
            rule.tolerance = self.tolerance.map(Tolerance::either).or(rule.tolerance);
            rule.exact_integers |= self.exact_integers;
        });
        problem.checker = self.checker.clone().or(problem.checker.take());
        problem.checker_protocol = self.checker_protocol.unwrap_or(problem.checker_protocol);
    }
}

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// How many runs at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// Processor time for one run, such as 2s; exact for every language
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    pub time_limit: Option<Duration>,
    /// Resident memory for one run, such as 256MiB; exact for every language
    #[arg(long, value_name = "SIZE", value_parser = units::size)]
    pub memory_limit: Option<ByteSize>,
    /// What one run may print on each stream [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = units::size)]
    pub output_limit: Option<ByteSize>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    pub sanitize: bool,
    /// Let solutions read and write your files and use the network
    #[arg(long)]
    pub no_confine: bool,
    /// Start every run afresh, never from an already loaded copy
    #[arg(long)]
    pub cold: bool,
    #[command(flatten)]
    pub setup: SetupFlags,
    /// The language to use where several share an extension, such as pypy
    #[arg(long, value_name = "LANGUAGE")]
    pub prefer: Vec<String>,
    /// A file that overrides or extends the table of languages
    #[arg(long, value_name = "FILE")]
    pub languages: Option<PathBuf>,
    /// A program that talks to the solution, called as --checker-protocol says
    #[arg(long, value_name = "PROG", value_parser = invocation)]
    pub interactor: Option<Invocation>,
    #[command(flatten)]
    pub comparing: CompareFlags,
}

pub fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    text.parse()
        .ok()
        .filter(|jobs: &NonZeroUsize| jobs.get() <= MAX_JOBS)
        .ok_or_else(|| format!("expected 1..={MAX_JOBS}"))
}

impl RunFlags {
    /// These flags, for a command that runs each program too few times to gain from warm starts.
    pub fn cold(&self) -> Self {
        Self {
            cold: true,
            ..self.clone()
        }
    }

    /// Runs `work` on a pool of `-j` workers, with Ctrl-C caught so that it can stop cleanly.
    pub fn parallel<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        interrupt::catch()?;
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.map_or(0, NonZeroUsize::get))
            .build();
        pool.or_judge(|| "cannot start the workers")?.install(work)
    }

    /// The flags that bear on a verdict, as words of a command line.
    pub fn words(&self) -> Vec<String> {
        fn name(value: impl ValueEnum) -> Option<String> {
            value
                .to_possible_value()
                .map(|value| value.get_name().to_owned())
        }
        let size = |size: ByteSize| {
            if size.as_u64().is_multiple_of(MIB) {
                format!("{}MiB", size.as_u64() / MIB)
            } else {
                format!("{}B", size.as_u64())
            }
        };
        let comparing = &self.comparing;
        let switches = [
            ("--sanitize", self.sanitize),
            ("--no-confine", self.no_confine),
            ("--ignore-case", comparing.ignore_case),
            ("--exact-integers", comparing.exact_integers),
        ];
        let values = [
            (
                "--time-limit",
                self.time_limit
                    .map(|limit| humantime::format_duration(limit).to_string()),
            ),
            ("--memory-limit", self.memory_limit.map(size)),
            ("--output-limit", self.output_limit.map(size)),
            (
                "--languages",
                self.languages
                    .as_ref()
                    .map(|file| file.display().to_string()),
            ),
            ("--compare", comparing.compare.and_then(name)),
            (
                "--tolerance",
                comparing.tolerance.map(|error| format!("{error:e}")),
            ),
            (
                "--checker",
                comparing.checker.as_ref().map(Invocation::to_string),
            ),
            (
                "--interactor",
                self.interactor.as_ref().map(Invocation::to_string),
            ),
            (
                "--checker-protocol",
                comparing.checker_protocol.and_then(name),
            ),
        ];
        let preferred = self
            .prefer
            .iter()
            .map(|language| ("--prefer", Some(language.clone())));
        let with_values = values
            .into_iter()
            .chain(preferred)
            .filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        switches
            .into_iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(flag, _)| flag.to_owned())
            .chain(with_values.flatten())
            .chain(self.setup.words())
            .collect()
    }

    /// A judge for `problem` under these flags, which reports its progress on standard error.
    pub fn judge(&self, mut problem: Problem) -> Result<Judge> {
        self.comparing.apply(&mut problem);
        problem.interactor = self.interactor.clone().or(problem.interactor);
        self.setup.apply(&mut problem.setup);
        let mut prefer = self.prefer.clone();
        // Kattis runs Python with PyPy, and the time limits of its packages count on that.
        let is_kattis = problem.package_format().is_some_and(|it| it.is_kattis());
        if is_kattis && !prefer.iter().any(|it| it == "python") && which::which("pypy3").is_ok() {
            prefer.push("pypy".into());
        }
        let programs = exec::Options {
            sanitize: self.sanitize,
            unconfined: self.no_confine,
            cold: self.cold,
            setup: problem.setup.clone(),
            prefer,
            languages: self.languages.clone(),
        };
        let settings = Settings {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            programs,
        };
        Judge::new(problem, settings, console::events())
    }

    /// As [`Self::judge`], for work that needs all of a package's tests and its time limit.
    pub fn prepared_judge(&self, problem: Problem) -> Result<Judge> {
        let mut judge = self.judge(problem)?;
        package::prepare(&mut judge)?;
        package::settle_time_limit(&mut judge)?;
        Ok(judge)
    }
}

/// Reads a file, or standard input for none or `-`. Gives what errors should call it too.
pub fn read_input(file: Option<&Path>) -> Result<(Blob, String)> {
    const STDIN: &str = "standard input";
    match file.filter(|file| *file != Path::new("-")) {
        Some(file) => Ok((Blob::open(file)?, file.display().to_string())),
        None => Ok((Blob::drain(std::io::stdin().lock(), STDIN)?, STDIN.into())),
    }
}

/// Where a report may be written. With its name forgotten, `--html a.cpp b.cpp` would replace a solution.
pub fn report_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let is_named_so = [".xml", ".html", ".htm", ".csv"]
        .iter()
        .any(|end| text.ends_with(end))
        || path.starts_with("/dev");
    let mut first = [b'<'];
    if !is_named_so && path.is_file() {
        // An empty file has nothing to lose.
        let _ = File::open(&path).and_then(|mut file| file.read_exact(&mut first));
    }
    match first {
        [b'<'] => Ok(path),
        _ => Err("this file exists and is not a report; name another".into()),
    }
}
