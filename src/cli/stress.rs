//! `disprove stress`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rand::TryRng;
use rand::rngs::SysRng;

use super::flags::{self, ProblemFlag};
use super::search::{SearchFlags, Totals};
use super::{Status, console, watch};
use crate::base::{Context, Result, Shard, units};
use crate::builtin;
use crate::commands::statement;
use crate::commands::stress::{self, FailureOptions};
use crate::problem::cases::{self, Case, Content};
use crate::problem::{FILE_NAME, Problem};
use crate::search::driver::Budget;
use crate::search::stress::SearchOptions;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Search for an input that breaks a solution, then shrink it, show it and save it
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  disprove stress a.cpp -p monkey\n  disprove stress a.cpp --statement page.html --reference accepted.cpp\n  disprove stress a.cpp --gen gen.py --reference brute.cpp\n\nWithout a solution, tests the fast solver against the reference; without a problem too, on every built-in one."
)]
pub struct Stress {
    /// First write the problem file from this page: HTML, Markdown or copied text; - is standard input
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Repeats an earlier run [default: a random one; 0 with --shard]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many cases to generate
    #[arg(short = 'n', long = "count", value_name = "CASES")]
    count: Option<u64>,
    /// How long to search [default: 10s, unless -n is given]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    time: Option<Duration>,
    /// Report the first failing input as it is
    #[arg(long)]
    no_shrink: bool,
    /// Do only part I of N of the work
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run again whenever a source is saved, last failure first
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Stress {
    pub fn run(&mut self) -> Result<Status> {
        self.read_statement()?;
        let mut last_failure = None;
        if !self.watch {
            return self.round(&mut last_failure);
        }
        let paths = watch::files_of(
            &self.search.solutions.sources(),
            self.search.problem()?.as_ref(),
        );
        watch::watch(&paths, || self.round(&mut last_failure))
    }

    /// Makes the problem the one of `--statement`, or completes it from a page saved beside it.
    fn read_statement(&mut self) -> Result<()> {
        let events = console::events();
        let Some(page) = &self.statement else {
            let problem = self
                .search
                .problem
                .problem
                .as_deref()
                .unwrap_or(Path::new(FILE_NAME));
            // A package is slow to load, and has no problem file to complete.
            if problem.exists()
                && !Problem::is_package(problem)
                && self.search.jury.generator.is_none()
            {
                statement::complete(&self.search.problem.require()?, &events)?;
            }
            return Ok(());
        };
        let (source, name) = flags::read_input(Some(page))?;
        let wanted = match &self.search.problem.problem {
            Some(file) if file.extension().is_some_and(|it| it == "toml") => file.clone(),
            Some(folder) => folder.join(FILE_NAME),
            None => FILE_NAME.into(),
        };
        let stem = page
            .file_stem()
            .filter(|stem| *stem != "-")
            .unwrap_or("statement".as_ref());
        let spare = wanted.with_file_name(format!("{}-problem", stem.display()));
        let path = statement::prepare((&source, &name), &wanted, &spare, &events)?;
        self.search.problem.problem = (path != Path::new(FILE_NAME)).then_some(path);
        Ok(())
    }

    fn round(&self, last_failure: &mut Option<PathBuf>) -> Result<Status> {
        let problems = match self.search.problem()? {
            Some(problem) => vec![problem],
            None if self.search.solutions.sources().is_empty() => builtin::ALL
                .into_iter()
                .map(|builtin| self.search.restricted(Problem::of(builtin)))
                .collect::<Result<_>>()?,
            None => return Err(ProblemFlag::missing()),
        };
        // Shards must agree on the seed without being told.
        let seed = match self.seed.or(self.shard.map(|_| 0)) {
            Some(seed) => seed,
            None => SysRng.try_next_u64().or_judge(|| "cannot pick a seed")? % 1_000_000,
        };
        let time = self
            .time
            .or(self.count.is_none().then_some(DEFAULT_TIME))
            .map(|time| time / problems.len() as u32);
        let (mut totals, is_tour) = (Totals::default(), problems.len() > 1);
        self.search.running.parallel(|| {
            for problem in problems {
                let searching = SearchOptions {
                    saved: &self.saved(&problem, is_tour, last_failure.as_ref())?,
                    shard: self.shard.unwrap_or(Shard::WHOLE),
                    ..SearchOptions::new(
                        seed,
                        Budget {
                            count: self.count,
                            time,
                        },
                    )
                };
                let options = FailureOptions {
                    folder: &problem.case_folder(self.search.cases.as_deref()),
                    seed,
                    shrinks: !self.no_shrink,
                    shrink_time: (self.search.shrink_time).or(time.map(|it| it.max(DEFAULT_TIME))),
                };
                let (mut judge, named) = (
                    self.search.running.prepared_judge(problem)?,
                    self.search.solutions.sources(),
                );
                let findings = stress::stress(&mut judge, &named, searching, options)?;
                self.search.report(&judge, &findings, &mut totals)?;
            }
            Ok(())
        })?;
        *last_failure = totals.first_saved.clone();
        self.search.close(&totals, seed)
    }

    /// The cases to replay, with the one at `first` before the others.
    fn saved(
        &self,
        problem: &Problem,
        is_tour: bool,
        first: Option<&PathBuf>,
    ) -> Result<Vec<Case>> {
        let mut saved = problem.cases(self.search.cases.as_deref())?;
        let folder = problem.case_folder(None);
        if problem.package.is_some() && self.search.cases.is_none() && folder.is_dir() {
            saved.splice(0..0, cases::discover(&folder)?);
        }
        // One folder then holds the cases of all the problems.
        if is_tour {
            let fits = |case: &Case| -> Result<bool> {
                Ok(problem
                    .described()?
                    .read(&case.input.open()?.bytes()?)
                    .is_ok())
            };
            saved.retain(|case| fits(case).unwrap_or(false));
        }
        saved
            .sort_by_key(|case| !matches!(&case.input, Content::File(path) if Some(path) == first));
        Ok(saved)
    }
}
