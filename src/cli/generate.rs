//! `disprove gen`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use super::flags::{JuryFlags, ProblemFlag, RunFlags};
use super::{Status, console};
use crate::base::{Result, units};
use crate::commands::generate::{Earlier, MAX_COUNT, Set};
use crate::commands::suite;
use crate::exec::Source;
use crate::report::results::testdata as report;
use crate::search::trials::{Authority, Trials};

/// Write judge data that wrong solutions cannot pass
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  disprove gen -p monkey --out data --kill wrong.cpp")]
pub struct Generate {
    #[command(flatten)]
    problem: ProblemFlag,
    /// The folder to write to; an earlier set in it is replaced, and other files stay
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The most cases to write, before any that --kill adds
    #[arg(short = 'n', long, value_name = "N", default_value_t = 40, value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_COUNT as u64))]
    count: usize,
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Add cases until each of these wrong or slow solutions fails; a folder stands for its sources
    #[arg(long, value_name = "SOLUTION", num_args = 1..)]
    kill: Vec<PathBuf>,
    /// How long to search for a case that breaks one of them
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = units::duration)]
    time: Duration,
    /// Where a problem file's samples are, named sample* [default: the problem's own folder]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jury: JuryFlags,
    #[command(flatten)]
    running: RunFlags,
}

impl Generate {
    pub fn run(&self) -> Result<Status> {
        let problem = self
            .jury
            .problem(&self.problem)?
            .ok_or_else(ProblemFlag::missing)?;
        if problem.format.is_none() && problem.generator.is_none() {
            return Err(Trials::nothing_generates());
        }
        Earlier::in_folder(&self.out)?;
        let stored = if problem.builtin().is_some() {
            Vec::new()
        } else {
            problem.cases(self.cases.as_deref())?
        };
        self.running.parallel(|| {
            let judge = self.running.judge(problem)?;
            let named: Vec<_> = self.kill.iter().cloned().map(Source::File).collect();
            let solutions = judge.convene(&suite::sources(&named, &judge)?)?;
            let trials = Trials::with(&judge, Authority::Model);
            let mut set = Set::generate(&trials, &stored, self.seed, self.count)?;
            set.kill(&trials, &solutions, self.time)?;
            set.verify(&trials)?;
            let manifest = set.manifest(&judge.problem)?;
            set.store(&manifest, &self.out)?;
            if self.json {
                console::print_json(report::json(&set, &manifest, &self.out))?;
            } else {
                console::print(&report::text(&set, &manifest, &self.out)?)?;
            }
            Ok(Status::Passed.and(set.kills.iter().all(|kill| kill.by.is_some())))
        })
    }
}
