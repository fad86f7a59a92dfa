//! `disprove stress`.

use std::path::PathBuf;
use std::time::Duration;

use rand::TryRng;
use rand::rngs::SysRng;

use super::findings::{Hunt, Ledger};
use super::flags::ProblemFlag;
use super::{Status, watch};
use crate::base::{Context, Error, Result, Shard, units};
use crate::builtin;
use crate::commands::suite;
use crate::exec::Source;
use crate::judge::{Judge, Solution};
use crate::problem::Problem;
use crate::problem::cases::{Case, Content};
use crate::search::stress::{self, Plan};
use crate::search::trials::{Authority, Trials};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Search for an input that breaks a solution, then shrink it, show it and save it
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  disprove stress a.cpp -p monkey\n  disprove stress a.cpp --gen gen.py --reference brute.cpp\n\nWithout a solution, tests the fast solver against the reference; without a problem too, on every built-in one."
)]
pub struct Stress {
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
    hunt: Hunt,
}

impl Stress {
    pub fn run(&self) -> Result<Status> {
        let mut last_failure = None;
        if !self.watch {
            return self.round(&mut last_failure);
        }
        let paths = watch::files_of(
            &self.hunt.solutions.sources(),
            self.hunt.problem()?.as_ref(),
        );
        watch::watch(&paths, || self.round(&mut last_failure))
    }

    fn round(&self, last_failure: &mut Option<PathBuf>) -> Result<Status> {
        let problems = match self.hunt.problem()? {
            Some(problem) => vec![problem],
            None if self.hunt.solutions.sources().is_empty() => builtin::ALL
                .into_iter()
                .map(|builtin| self.hunt.restricted(Problem::of(builtin)))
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
        let (mut ledger, is_tour) = (Ledger::default(), problems.len() > 1);
        self.hunt.running.parallel(|| {
            for problem in problems {
                if problem.format.is_none() && problem.generator.is_none() {
                    return Err(Trials::nothing_generates());
                }
                let saved = self.saved(&problem, is_tour, last_failure.as_ref())?;
                let judge = self.hunt.running.judge(problem)?;
                let sources = suite::sources(&self.hunt.solutions.sources(), &judge)?;
                let (trials, solutions) = Self::contestants(&judge, &sources)?;
                let plan = Plan {
                    saved: &saved,
                    seed,
                    count: self.count,
                    time,
                    shard: self.shard.unwrap_or(Shard::WHOLE),
                };
                let search = stress::search(&trials, &solutions, plan)?;
                let hits = solutions.iter().zip(search.hits.clone()).collect();
                self.hunt.settle(
                    &trials,
                    &sources,
                    hits,
                    Some(&search),
                    (seed, !self.no_shrink),
                    &mut ledger,
                )?;
            }
            Ok(())
        })?;
        *last_failure = ledger.first_saved.clone();
        self.hunt.close(&ledger, seed)
    }

    /// The cases to replay, with the one at `first` before the others.
    fn saved(
        &self,
        problem: &Problem,
        is_tour: bool,
        first: Option<&PathBuf>,
    ) -> Result<Vec<Case>> {
        let mut saved = problem.cases(self.hunt.cases.as_deref())?;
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

    /// The solutions that were named, or else the problem's own fast one.
    fn contestants<'j>(
        judge: &'j Judge,
        sources: &[Source],
    ) -> Result<(Trials<'j>, Vec<Solution>)> {
        let problem = &judge.problem;
        if !sources.is_empty() {
            return Ok((Trials::new(judge), judge.convene(sources)?));
        }
        let solutions = match (problem.builtin(), &problem.model) {
            (Some(builtin), _) => vec![judge.enter_function(format!("the fast {} solver", builtin.name()), builtin.fast())],
            (None, Some(model)) if problem.reference.is_some() => judge.convene(&[model.as_solution()])?,
            (None, _) => return Err(Error::Input("which solution? Name one; without one, the problem needs a `model` and a `reference` to compare".into())),
        };
        Ok((Trials::with(judge, Authority::Reference), solutions))
    }
}
