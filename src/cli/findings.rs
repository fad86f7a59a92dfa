//! What `stress` and `shrink` share: their flags, and saving and printing what they find.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::flags::{JuryFlags, ProblemFlag, RunFlags, SolutionFlags, report_path};
use super::{Status, console};
use crate::base::{Result, files, interrupt};
use crate::exec::Source;
use crate::judge::Solution;
use crate::problem::{Origin, Problem};
use crate::report::results::stress::{Findings, Outcome};
use crate::search::stress::{Hit, Search};
use crate::search::trials::Trials;

#[derive(Debug, clap::Args)]
pub struct Hunt {
    #[command(flatten)]
    pub solutions: SolutionFlags,
    #[command(flatten)]
    pub problem: ProblemFlag,
    /// Where cases are read and saved [default: the problem's own folder]
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// Only inputs that meet this condition, such as 'w <= 8 and h <= 8'
    #[arg(long = "where", value_name = "EXPR")]
    condition: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the findings as one web page
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    html: Option<PathBuf>,
    #[command(flatten)]
    pub jury: JuryFlags,
    #[command(flatten)]
    pub running: RunFlags,
}

/// What has been found so far, over one problem or several.
#[derive(Default)]
pub struct Ledger {
    tried: u64,
    seconds: f64,
    failures: Vec<Value>,
    has_failed: bool,
    /// Where the first failure was saved.
    pub first_saved: Option<PathBuf>,
}

impl Hunt {
    pub fn problem(&self) -> Result<Option<Problem>> {
        self.jury
            .problem(&self.problem)?
            .map(|problem| self.restricted(problem))
            .transpose()
    }

    pub fn restricted(&self, mut problem: Problem) -> Result<Problem> {
        if let Some(condition) = &self.condition {
            problem.restrict(condition)?;
        }
        Ok(problem)
    }

    /// Shrinks, saves and prints each solution's hit. `sources` are theirs, in the same order.
    pub fn settle(
        &self,
        trials: &Trials<'_>,
        sources: &[Source],
        hits: Vec<(&Solution, Option<Hit>)>,
        search: Option<&Search>,
        (seed, shrinks): (u64, bool),
        ledger: &mut Ledger,
    ) -> Result<()> {
        let problem = &trials.judge.problem;
        let folder = problem.case_folder(self.cases.as_deref());
        let mut outcomes = Vec::new();
        for (number, (solution, hit)) in hits.into_iter().enumerate() {
            let mut failure = hit
                .map(|hit| hit.conclude(trials, solution, seed, shrinks))
                .transpose()?;
            if let Some(failure) = &mut failure {
                // The counterexample is worth showing even where it cannot be kept.
                if let Err(error) = failure.save(&folder) {
                    trials
                        .judge
                        .events
                        .notice(format!("the case is not saved: {error}"));
                }
                ledger.first_saved = ledger.first_saved.take().or(failure.saved.clone());
            }
            outcomes.push(Outcome {
                solution,
                failure,
                replay: self.replay(problem, sources.get(number)),
            });
        }
        let findings = Findings {
            problem,
            seed,
            search,
            outcomes,
        };
        ledger.has_failed |= findings.outcomes.iter().any(Outcome::has_failed);
        ledger.tried += search.map_or(0, |search| search.tried);
        ledger.seconds += search.map_or(0.0, |search| search.time.as_secs_f64());
        if self.json {
            ledger.failures.extend(findings.failures_json()?);
        } else {
            console::print(&findings.text(console::screen().0)?)?;
        }
        // Of several problems, the page shows the first that has a failure.
        match &self.html {
            Some(path)
                if !ledger.has_failed || findings.outcomes.iter().any(Outcome::has_failed) =>
            {
                files::replace(path, findings.html()?.as_bytes())
            }
            _ => Ok(()),
        }
    }

    pub fn close(&self, ledger: &Ledger, seed: u64) -> Result<Status> {
        if self.json {
            let seconds = (ledger.seconds * 1e6).round() / 1e6;
            console::print_json(
                json!({ "seed": seed, "tried": ledger.tried, "seconds": seconds, "failures": ledger.failures }),
            )?;
        }
        interrupt::check()?;
        Ok(Status::Passed.and(!ledger.has_failed))
    }

    /// The command that judges `source` on the saved cases; without a source, the jury's own solvers.
    fn replay(&self, problem: &Problem, source: Option<&Source>) -> String {
        let folder = problem
            .case_folder(self.cases.as_deref())
            .display()
            .to_string();
        let mut words = vec!["disprove".to_owned()];
        words.extend(match source {
            Some(Source::File(path)) => vec!["test".into(), path.display().to_string()],
            Some(Source::Command(command)) => {
                vec!["test".into(), "--command".into(), quoted(command)]
            }
            None => vec!["check".into(), folder.clone()],
        });
        match (&self.problem.problem, &problem.origin) {
            (Some(name), _) => words.extend(["-p".into(), name.display().to_string()]),
            (None, Origin::Builtin(builtin)) => words.extend(["-p".into(), builtin.name().into()]),
            (None, _) => {}
        }
        if source.is_some() {
            if self.cases.is_some() || problem.origin == Origin::Flags {
                words.extend(["--cases".into(), folder]);
            }
            words.extend(self.running.words());
        }
        quoted(&words)
    }
}

/// As a shell reads it back.
fn quoted(words: &[String]) -> String {
    shlex::Quoter::new()
        .allow_nul(true)
        .join(words.iter().map(String::as_str))
        .unwrap_or_default()
}
