//! `disprove shrink`.

use std::path::PathBuf;

use super::Status;
use super::findings::{Hunt, Ledger};
use super::flags::{self, ProblemFlag};
use crate::base::{Error, Result};
use crate::commands::suite;
use crate::search::stress::Hit;
use crate::search::trials::Trials;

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
    hunt: Hunt,
}

impl Shrink {
    pub fn run(&self) -> Result<Status> {
        let named = self.hunt.solutions.sources();
        if named.is_empty() {
            return Err(Error::Input(
                "which solution? Name a source file, an executable or a --command".into(),
            ));
        }
        let problem = self.hunt.problem()?.ok_or_else(ProblemFlag::missing)?;
        let (input, name) = flags::read_input(Some(&self.input))?;
        let mut ledger = Ledger::default();
        self.hunt.running.parallel(|| {
            let judge = self.hunt.running.judge(problem)?;
            let sources = suite::sources(&named, &judge)?;
            let (trials, solutions) = (Trials::new(&judge), judge.convene(&sources)?);
            let mut hits = Vec::new();
            for solution in &solutions {
                hits.push((
                    solution,
                    if solution.refusal().is_some() {
                        None
                    } else {
                        Hit::given(&trials, solution, &input, &name)?
                    },
                ));
            }
            self.hunt.settle(
                &trials,
                &sources,
                hits,
                None,
                (self.seed, true),
                &mut ledger,
            )
        })?;
        self.hunt.close(&ledger, self.seed)
    }
}
