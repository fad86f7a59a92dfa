//! `disprove test`.

use std::path::{self, Path, PathBuf};

use globset::{Glob, GlobSet};

use super::flags::{ProblemFlag, RunFlags, SolutionFlags, report_path};
use super::{Status, console, watch};
use crate::base::text::{counted, escape_line};
use crate::base::{Context, Error, Result, Shard, files};
use crate::commands::package;
use crate::commands::suite::{self, OnInvalid, Standing, SuiteOptions, Table, Unit};
use crate::problem::Problem;
use crate::problem::cases::Case;
use crate::report::{csv, html, junit, results};

/// Judge solutions on a folder of cases
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  disprove test a.cpp -p monkey\n  disprove test submissions/ --cases data/ --html report.html",
    mut_arg("solutions", |arg| arg.help("Source files, executables, or folders of source files [default: the problem's own]"))
)]
pub struct Test {
    #[command(flatten)]
    solutions: SolutionFlags,
    #[command(flatten)]
    problem: ProblemFlag,
    /// The folder of cases [default: the problem's own]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Take each folder of sources as one solution
    #[arg(long)]
    per_folder: bool,
    /// Run only the cases whose names match, such as 'sample*'; may be repeated
    #[arg(long, value_name = "GLOB", value_parser = glob)]
    only: Vec<Glob>,
    /// Also show what runs that pass write to standard error
    #[arg(long)]
    stderr: bool,
    /// Do only part I of N of the work
    #[arg(
        long,
        value_name = "I/N",
        default_value = "1/1",
        hide_default_value = true
    )]
    shard: Shard,
    /// Run again whenever a solution or a case is saved, last failure first
    #[arg(long)]
    watch: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    junit: Option<PathBuf>,
    /// Also write the table for a spreadsheet
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    csv: Option<PathBuf>,
    /// Also write the table and every failure as one web page
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    html: Option<PathBuf>,
    #[command(flatten)]
    running: RunFlags,
}

impl Test {
    pub fn run(&self) -> Result<Status> {
        let sources = self.solutions.sources();
        if sources.is_empty() && self.problem()?.submissions.is_empty() {
            return Err(Error::Input(
                "which solution? Name a source file, an executable, a folder or a --command, before any --grader".into(),
            ));
        }
        let mut last_failure = None;
        if !self.watch {
            return self.round(&mut last_failure);
        }
        let mut problem = self.problem()?;
        self.running.comparing.apply(&mut problem);
        let mut paths = watch::files_of(&sources, Some(&problem));
        paths.extend(
            Some(problem.case_folder(self.cases.as_deref())).filter(|folder| folder.is_dir()),
        );
        let is_watched = |report: &&PathBuf| paths.iter().any(|path| is_inside(report, path));
        if let Some(report) = [&self.junit, &self.csv, &self.html]
            .into_iter()
            .flatten()
            .find(is_watched)
        {
            return Err(Error::Input(format!(
                "{}: in a watched folder, where writing it would start another round",
                report.display()
            )));
        }
        watch::watch(&paths, || self.round(&mut last_failure))
    }

    fn problem(&self) -> Result<Problem> {
        Ok(self
            .problem
            .find()?
            .unwrap_or_default()
            .titled_by(self.cases.as_deref()))
    }

    /// Judges everything, unless the case named `last_failure` still fails. Leaves its own first failure there.
    fn round(&self, last_failure: &mut Option<String>) -> Result<Status> {
        let running = self.running.cold();
        running.parallel(|| {
            let mut judge = running.judge(self.problem()?)?;
            package::prepare(&mut judge)?;
            let cases = self.cases(judge.problem())?;
            let unit = if self.per_folder {
                Unit::Folder
            } else {
                Unit::File
            };
            let mut submissions = suite::submissions(&self.solutions.sources(), unit, &judge)?;
            package::recognise(judge.problem(), &mut submissions);
            let mut judged = |only, shard| {
                let options = SuiteOptions {
                    only,
                    shard,
                    on_invalid: OnInvalid::Refuse,
                    keeps_stderr: self.stderr,
                    ..SuiteOptions::new(&submissions, &cases)
                };
                if submissions.is_empty() {
                    return package::judge_own(&mut judge, options);
                }
                package::settle_time_limit(&mut judge)?;
                options.run(&judge)
            };
            // Among several solutions, the one that was just saved may not be the one that failed.
            let suspect = last_failure.as_ref().filter(|_| submissions.len() == 1);
            let suspect =
                suspect.and_then(|name| GlobSet::new(Glob::new(&globset::escape(name))).ok());
            let retried = suspect
                .as_ref()
                .map(|it| judged(Some(it), Shard::WHOLE))
                .transpose()?;
            let retried = retried.filter(|table| first_failure(table).is_some());
            let (only, is_retried) = (self.only(&cases)?, retried.is_some());
            let table = retried.map_or_else(|| judged(only.as_ref(), self.shard), Ok)?;
            *last_failure = first_failure(&table);
            self.report(judge.problem(), &table)?;
            if is_retried && table.cases.len() < cases.len() {
                let rest = counted(cases.len() - table.cases.len(), "other case");
                console::status(&format!(
                    "The last failure still fails; {rest} will run once it passes."
                ));
            }
            if table.is_unchecked() && table.cases.iter().all(|case| case.answer.is_none()) {
                return Err(Error::Input(
                    "no case has an answer, so nothing was checked".into(),
                ));
            }
            Status::of_solutions(table.has_failure(), table.not_judged())
        })
    }

    fn cases(&self, problem: &Problem) -> Result<Vec<Case>> {
        if let Some(folder) = &self.cases {
            folder.metadata().or_input(|| folder.display())?;
        }
        let cases = problem.cases(self.cases.as_deref())?;
        if cases.is_empty() {
            return Err(Error::Input(format!(
                "no cases in {}: a case is NAME.in with NAME.out. Name another folder with --cases, or a problem with -p",
                problem.case_folder(self.cases.as_deref()).display()
            )));
        }
        Ok(cases)
    }

    /// The patterns of `--only`, which must match some case.
    fn only(&self, cases: &[Case]) -> Result<Option<GlobSet>> {
        if self.only.is_empty() {
            return Ok(None);
        }
        let only = GlobSet::new(&self.only).or_input(|| "--only")?;
        if !cases.iter().any(|case| only.is_match(&case.name)) {
            let name = escape_line(&cases[0].name);
            return Err(Error::Input(format!(
                "--only matches no case; their names are like {name}"
            )));
        }
        Ok(Some(only))
    }

    fn report(&self, problem: &Problem, table: &Table) -> Result<()> {
        if self.json {
            console::print_json(results::json::table(table))?;
        } else {
            console::print(&results::table(table, console::screen().0))?;
        }
        if let Some(path) = &self.junit {
            files::replace(path, junit::table(table)?.as_bytes())?;
        }
        if let Some(path) = &self.csv {
            files::replace(path, &csv::table(table)?[..])?;
        }
        if let Some(path) = &self.html {
            files::replace(path, html::table_page(problem, table).as_bytes())?;
        }
        Ok(())
    }
}

/// A pattern for a case's name, or for any of the folders that hold it. An input's extension is dropped.
fn glob(text: &str) -> Result<Glob, globset::Error> {
    let text = text
        .strip_suffix(".in")
        .unwrap_or(text)
        .trim_end_matches('/');
    Glob::new(text)?;
    Glob::new(&format!("{{{text},*/{text},{text}/*,*/{text}/*}}"))
}

fn first_failure(table: &Table) -> Option<String> {
    table.rows.iter().find_map(|row| match row.standing() {
        Standing::FailedOn(case) => Some(table.cases[case].name.clone()),
        _ => None,
    })
}

fn is_inside(file: &Path, folder: &Path) -> bool {
    matches!((path::absolute(file), path::absolute(folder)), (Ok(file), Ok(folder)) if file.starts_with(&folder))
}
