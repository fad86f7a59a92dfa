//! `disprove shrink`.

use std::path::PathBuf;

use super::Status;
use super::flags::{self, ProblemFlag};
use super::search::{SearchFlags, Totals};
use crate::base::{Error, Result};
use crate::commands::stress::{self, FailureOptions};

/// Shrink a failing input that you already have
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  disprove shrink a.cpp -p monkey --input big.in")]
pub struct Shrink {
    /// The failing input, which is left as it is; - is standard input
    #[arg(long, value_name = "FILE")]
    input: PathBuf,
    /// Picks the outputs of --gen from which the structure is inferred
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    search: SearchFlags,
}

impl Shrink {
    pub fn run(&self) -> Result<Status> {
        let named = self.search.solutions.sources();
        if named.is_empty() {
            return Err(Error::Input(
                "which solution? Name a source file, an executable or a --command".into(),
            ));
        }
        let problem = self.search.problem()?.ok_or_else(ProblemFlag::missing)?;
        let (input, name) = flags::read_input(Some(&self.input))?;
        let mut totals = Totals::default();
        let options = FailureOptions {
            folder: &problem.case_folder(self.search.cases.as_deref()),
            seed: self.seed,
            shrinks: true,
            shrink_time: self.search.shrink_time,
        };
        self.search.running.parallel(|| {
            let mut judge = self.search.running.prepared_judge(problem)?;
            let findings = stress::shrink(&mut judge, &named, (&input, &name), options)?;
            self.search.report(&judge, &findings, &mut totals)
        })?;
        self.search.close(&totals, self.seed)
    }
}
