//! What `stress` and `shrink` share: their flags, and printing what they find.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use super::flags::{JuryFlags, ProblemFlag, RunFlags, SolutionFlags, report_path};
use super::{Status, console};
use crate::base::text::join_command;
use crate::base::{Result, files, interrupt, units};
use crate::commands::package;
use crate::commands::stress::{Finding, Findings};
use crate::exec::Source;
use crate::judge::{Judge, Verdict};
use crate::problem::{Origin, Problem};
use crate::report::stress::StressReport;

#[derive(Debug, clap::Args)]
pub struct SearchFlags {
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
    /// How long to shrink one failure [default: as long as --time, and at least 10s]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    pub shrink_time: Option<Duration>,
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

/// What has been reported so far, over one problem or several.
#[derive(Default)]
pub struct Totals {
    tried: u64,
    distinct: Option<u64>,
    seconds: f64,
    failures: Vec<Value>,
    solutions: Vec<Value>,
    has_failed: bool,
    not_judged: usize,
    /// Where the first failure was saved.
    pub first_saved: Option<PathBuf>,
}

impl SearchFlags {
    pub fn problem(&self) -> Result<Option<Problem>> {
        let mut problem = self.jury.problem(&self.problem)?;
        if let Some(problem) = problem.as_mut().filter(|_| self.jury.reference.is_none()) {
            package::choose_reference(problem, &self.solutions.sources());
        }
        problem.map(|problem| self.restricted(problem)).transpose()
    }

    pub fn restricted(&self, mut problem: Problem) -> Result<Problem> {
        if let Some(condition) = &self.condition {
            problem.restrict(condition)?;
        }
        Ok(problem.titled_by(self.cases.as_deref()))
    }

    /// Prints one problem's findings, or with `--json` keeps them for [`Self::close`].
    pub fn report(&self, judge: &Judge, findings: &Findings, totals: &mut Totals) -> Result<()> {
        let results = &findings.results;
        let report = StressReport {
            judge,
            findings,
            replay: &|result| self.replay(judge.problem(), result),
        };
        let has_failed = results.iter().any(Finding::has_failed);
        let is_unjudged = |result: &&Finding| result.verdict() == Some(Verdict::NotJudged);
        let mut saved =
            (results.iter()).filter_map(|it| it.outcome.counterexample()?.saved.clone());
        totals.has_failed |= has_failed;
        totals.not_judged += results.iter().filter(is_unjudged).count();
        totals.first_saved = totals.first_saved.take().or(saved.next());
        if let Some(statistics) = &findings.statistics {
            let earlier = totals.distinct.or((totals.tried == 0).then_some(0));
            totals.distinct = earlier.zip(statistics.distinct()).map(|(a, b)| a + b);
            totals.tried += statistics.tried;
            totals.seconds += statistics.time.as_secs_f64();
        }
        if self.json {
            totals.failures.extend(report.failures_json()?);
            totals.solutions.extend(report.solutions_json());
        } else {
            console::print(&report.text(console::screen().0)?)?;
        }
        // Of several problems, the page shows one that has a failure.
        match &self.html {
            Some(path) if has_failed || !totals.has_failed => {
                files::replace(path, report.html()?.as_bytes())
            }
            _ => Ok(()),
        }
    }

    pub fn close(&self, totals: &Totals, seed: u64) -> Result<Status> {
        if self.json {
            console::print_json(json!({
                "seed": seed,
                "tried": totals.tried,
                "distinct": totals.distinct,
                "seconds": (totals.seconds * 1e6).round() / 1e6,
                "failures": totals.failures,
                "solutions": totals.solutions,
            }))?;
        }
        interrupt::check()?;
        Status::of_solutions(totals.has_failed, totals.not_judged)
    }

    /// The command that judges a solution on the saved cases; without a source, the jury's own solvers.
    fn replay(&self, problem: &Problem, finding: &Finding) -> String {
        let source = finding.source.as_ref();
        let stored = (finding.outcome.counterexample()).and_then(|it| it.case.stored());
        let folder = problem.case_folder(self.cases.as_deref());
        let folder = folder.display().to_string();
        let mut words = vec!["disprove".to_owned()];
        words.extend(match source {
            Some(Source::File(path)) => vec!["test".into(), path.display().to_string()],
            Some(Source::Command(command)) => {
                vec!["test".into(), "--command".into(), join_command(command)]
            }
            None => vec!["check".into(), folder.clone()],
        });
        match (&self.problem.problem, &problem.origin) {
            (Some(name), _) => words.extend(["-p".into(), name.display().to_string()]),
            (None, Origin::Builtin(builtin)) => words.extend(["-p".into(), builtin.name().into()]),
            (None, _) => {}
        }
        if source.is_some() {
            // A package's own test is not saved again, so the folder may not exist.
            if let Some(own) = stored.filter(|case| problem.owns(case)) {
                words.extend(["--only".into(), globset::escape(&own.name)]);
            } else if self.cases.is_some()
                || matches!(problem.origin, Origin::Flags | Origin::Package(_))
            {
                words.extend(["--cases".into(), folder]);
            }
            words.extend(self.running.words());
        }
        join_command(&words)
    }
}
