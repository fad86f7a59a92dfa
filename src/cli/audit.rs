//! `disprove audit`.

use std::path::PathBuf;
use std::time::Duration;

use super::flags::{JuryFlags, ProblemFlag, RunFlags, report_path};
use super::{Status, console};
use crate::base::{Context, Error, Result, files, units};
use crate::commands::audit::{AuditOptions, Original};
use crate::commands::suite::{self, Unit};
use crate::exec::Source;
use crate::judge::Judge;
use crate::oracle::Layout;
use crate::problem::package::Submission;
use crate::problem::{Expectation, Invocation, Origin, Problem};
use crate::report::audit as report;

/// Say how strong a set of cases is
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  disprove audit -p monkey --cases data --wrong wrong/*.cpp\n  disprove audit -p monkey --cases data --mutate accepted.cpp --save"
)]
pub struct Audit {
    #[command(flatten)]
    problem: ProblemFlag,
    /// The folder of cases [default: the problem's own]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Solutions that the cases should catch: source files, executables, or folders of source files
    #[arg(long, value_name = "SOLUTION", num_args = 1..)]
    wrong: Vec<PathBuf>,
    /// A right C, C++, Java or Python solution, to make small faulty variants of
    #[arg(long, value_name = "SOLUTION")]
    mutate: Option<PathBuf>,
    /// How long to spend on mutants, and on finding inputs that break survivors
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = units::duration)]
    time: Duration,
    /// The seed of that search
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Add the inputs that it finds to the cases
    #[arg(long)]
    save: bool,
    /// Also demand exact whitespace of the inputs
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the audit as one web page
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    html: Option<PathBuf>,
    #[command(flatten)]
    jury: JuryFlags,
    #[command(flatten)]
    running: RunFlags,
}

impl Audit {
    pub fn run(&self) -> Result<Status> {
        let problem = self.problem()?;
        let (folder, original) = (
            problem.case_folder(self.cases.as_deref()),
            self.mutate.as_deref().map(Original::read).transpose()?,
        );
        if self.cases.is_some() {
            folder.metadata().or_input(|| folder.display())?;
        }
        let (cases, shown) = (
            problem.cases(self.cases.as_deref())?,
            match &problem.origin {
                Origin::Package(path) if self.cases.is_none() => path.display().to_string(),
                _ => folder.display().to_string(),
            },
        );
        if cases.is_empty() {
            return Err(Error::Input(format!(
                "no cases in {shown}: a case is NAME.in with NAME.out. Name another folder with --cases"
            )));
        }
        self.running.parallel(|| {
            let judge = self.running.prepared_judge(problem)?;
            let wrong = self.wrong(&judge)?;
            let options = AuditOptions {
                cases: &cases,
                layout: Layout::strict_if(self.strict),
                wrong: &wrong,
                original: original.as_ref(),
                time: self.time,
                seed: self.seed,
            };
            let mut audit = options.run(&judge)?;
            if self.save {
                audit.save(&folder)?;
            }
            if self.json {
                console::print_json(report::json(&audit)?)?;
            } else {
                console::print(&report::text(&audit, &shown))?;
            }
            if let Some(path) = &self.html {
                files::replace(
                    path,
                    report::page(judge.problem(), &audit, &shown).as_bytes(),
                )?;
            }
            Ok(Status::Passed.and(!audit.has_failure()))
        })
    }

    fn problem(&self) -> Result<Problem> {
        let mut problem = self.problem.find()?.unwrap_or_default();
        self.jury.apply(&mut problem);
        // The user vouches for the solution to mutate, so it can answer new inputs if nothing else does.
        let can_generate = problem.format.is_some() || problem.generator.is_some();
        if can_generate
            && problem.builtin().is_none()
            && problem.model.is_none()
            && problem.reference.is_none()
        {
            problem.reference = self.mutate.clone().map(|path| Invocation {
                source: Source::File(path),
                args: Vec::new(),
            });
        }
        Ok(problem.titled_by(self.cases.as_deref()))
    }

    /// A whole folder of submissions may be given: those filed as accepted are not meant to be caught.
    fn wrong(&self, judge: &Judge) -> Result<Vec<Submission>> {
        let sources: Vec<_> = self.wrong.iter().cloned().map(Source::File).collect();
        let mut entries = suite::submissions(&sources, Unit::File, judge)?;
        if sources.is_empty() {
            let own = judge
                .problem()
                .submissions
                .iter()
                .filter(|it| it.obstacle.is_none());
            entries.extend(
                own.filter(|it| {
                    it.expectation
                        .as_ref()
                        .is_some_and(Expectation::demands_failure)
                })
                .cloned(),
            );
        }
        entries.retain(|entry| {
            entry.expectation.is_none()
                || suite::must_fail(entry)
                || sources.contains(&entry.source)
        });
        if entries.is_empty() && !sources.is_empty() {
            return Err(Error::Input(
                "every solution under --wrong is filed as an accepted one".into(),
            ));
        }
        Ok(entries)
    }
}
