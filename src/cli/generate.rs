//! `disprove gen`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;

use super::flags::{JuryFlags, ProblemFlag, RunFlags};
use super::{Status, console};
use crate::base::{Result, units};
use crate::commands::generate::{self, GenerateOptions, MAX_COUNT};
use crate::exec::Source;
use crate::report::results::testdata as report;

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
    /// Where a problem file's samples, named sample*, and hand-written cases are [default: the problem's own folder]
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
        let options = GenerateOptions {
            out: &self.out,
            cases: self.cases.as_deref(),
            count: self.count,
            seed: self.seed,
            kill: &self
                .kill
                .iter()
                .cloned()
                .map(Source::File)
                .collect::<Vec<_>>(),
            time: self.time,
        };
        self.running.parallel(|| {
            let (set, manifest) =
                generate::generate(&mut self.running.prepared_judge(problem)?, options)?;
            if self.json {
                console::print_json(report::json(&set, &manifest, &self.out))?;
            } else {
                console::print(&report::text(&set, &manifest, &self.out)?)?;
            }
            Ok(Status::Passed.and(set.kills.iter().all(|kill| kill.by.is_some())))
        })
    }
}
