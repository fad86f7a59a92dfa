//! `disprove check`.

use std::ops::RangeFrom;
use std::path::{Path, PathBuf};

use super::flags::report_path;
use super::flags::{JuryFlags, ProblemFlag, RunFlags};
use super::{Status, console};
use crate::base::{Context, Error, Result, Shard, files};
use crate::commands::package;
use crate::commands::suite::{self, Checked, Suite, SuiteOptions, Unit};
use crate::exec::Source;
use crate::oracle::Layout;
use crate::problem::Origin;
use crate::report::{junit, results};

/// Check stored cases or a judge's package: every input is valid, and the jury's solvers give its answer
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  disprove check\n  disprove check -p problem.toml --solutions submissions/ --junit report.xml"
)]
pub struct Check {
    /// One problem's cases, a judge's package, or a folder of problem folders [default: the problem's own, or cases/]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The same as DIR
    #[arg(long, value_name = "DIR", conflicts_with = "folder")]
    cases: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// Also judge the solutions in this folder; those of several problems go in DIR/NAME/
    #[arg(long, value_name = "DIR")]
    solutions: Option<PathBuf>,
    /// Also demand exact whitespace: single spaces, LF line ends, a final newline
    #[arg(long)]
    strict: bool,
    /// Do only part I of N of the work
    #[arg(
        long,
        value_name = "I/N",
        default_value = "1/1",
        hide_default_value = true
    )]
    shard: Shard,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE", value_parser = report_path)]
    junit: Option<PathBuf>,
    #[command(flatten)]
    jury: JuryFlags,
    #[command(flatten)]
    running: RunFlags,
}

impl Check {
    pub fn run(&self) -> Result<Status> {
        let (mut all, mut errors) = (Vec::new(), Vec::new());
        self.running.parallel(|| {
            let suites = self.suites(&mut errors)?;
            let solutions = self.solution_folders(&suites)?;
            let mut turns = 0..;
            for (suite, solutions) in suites.into_iter().zip(solutions) {
                let is_package = suite.problem.package.is_some();
                match self.check(suite, solutions, &mut turns) {
                    Ok(checked) => all.push(checked),
                    // One package of a contest that cannot be judged stops no other.
                    Err(error) if is_package && error != Error::Interrupted => errors.push(error),
                    Err(error) => return Err(error),
                }
            }
            Ok(())
        })?;
        if !all.is_empty() {
            self.report(&all)?;
        }
        if let Some(last) = errors.pop() {
            errors.iter().for_each(console::error);
            return Err(last);
        }
        if self.shard == Shard::WHOLE && all.iter().all(Checked::is_unchecked) {
            return Err(Error::Input("no stored answer could be confirmed".into()));
        }
        let tables = all.iter().flat_map(|checked| &checked.solutions);
        let not_judged = tables.map(|table| table.not_judged()).sum();
        Status::of_solutions(all.iter().any(Checked::has_failure), not_judged)
    }

    /// `turns` numbers the cases of all the problems, for the shards to share out.
    fn check(
        &self,
        Suite {
            problem,
            folder,
            cases,
        }: Suite,
        solutions: Option<PathBuf>,
        turns: &mut RangeFrom<u64>,
    ) -> Result<Checked> {
        if let (Some(package), Origin::Package(path), None) =
            (problem.package.clone(), problem.origin.clone(), &solutions)
            && problem.owns_all(&cases)
        {
            let mut judge = self.running.judge(problem)?;
            package::prepare(&mut judge)?;
            return package::verify(&mut judge, &package, path.display().to_string(), self.shard);
        }
        let mut judge = self.running.cold().judge(problem)?;
        package::prepare(&mut judge)?;
        package::settle_time_limit(&mut judge)?;
        let named = |folder| suite::submissions(&[Source::File(folder)], Unit::File, &judge);
        let named = solutions.map(named).transpose()?;
        let options = SuiteOptions {
            shard: self.shard,
            ..SuiteOptions::new(named.as_deref().unwrap_or_default(), &cases)
        };
        let ours = (cases.iter().zip(turns)).filter(|(_, turn)| self.shard.takes(*turn));
        let ours: Vec<_> = ours.map(|(case, _)| case.clone()).collect();
        Ok(Checked {
            findings: suite::check(&judge.oracle, &ours, Layout::strict_if(self.strict))?,
            solutions: match (&named, judge.problem().submissions.is_empty()) {
                (Some(_), _) => Some(options.run(&judge)?),
                (None, false) => Some(package::judge_own(&mut judge, options)?),
                (None, true) => None,
            },
            faults: Vec::new(),
            warnings: Vec::new(),
            problem: judge.problem().name.clone(),
            folder: folder.display().to_string(),
        })
    }

    fn report(&self, all: &[Checked]) -> Result<()> {
        if self.json {
            console::print_json(results::json::checked(all))?;
        } else {
            console::print(&results::checked(all, console::screen().0))?;
        }
        if let Some(path) = &self.junit {
            files::replace(path, junit::checked(all)?.as_bytes())?;
        }
        Ok(())
    }

    /// The problems to check, each with at least one case. Packages that cannot be read go to `errors`.
    fn suites(&self, errors: &mut Vec<Error>) -> Result<Vec<Suite>> {
        let given = self.folder.as_deref().or(self.cases.as_deref());
        if let Some(folder) = given {
            folder.metadata().or_input(|| folder.display())?;
        }
        let is_named = self.problem.problem.is_some() || given.is_none();
        let events = console::events();
        let mut suites = match is_named.then(|| self.problem.find()).transpose()?.flatten() {
            Some(problem) => {
                let own = given.map(|folder| own_folder(folder, &problem.name));
                vec![Suite::of(problem, own.as_deref())?]
            }
            None => suite::suites(given.unwrap_or(Path::new("cases")), &events, errors)?,
        };
        let advice = "a case is NAME.in with NAME.out";
        let is_empty = suites.iter().all(|suite| suite.cases.is_empty());
        for Suite {
            problem,
            folder,
            cases,
        } in &mut suites
        {
            self.jury.apply(problem);
            let has_jury = problem.origin != Origin::Flags
                || problem.reference.is_some()
                || !problem.validators.is_empty();
            let folder = folder.display();
            if is_empty {
                return Err(Error::Input(format!("no cases in {folder}: {advice}")));
            } else if cases.is_empty() {
                events.notice(format!("no cases in {folder}: {advice}"));
            } else if !has_jury && self.solutions.is_none() {
                return Err(Error::Input(format!(
                    "which problem are the cases in {folder} for? Pass -p, --reference or --solutions"
                )));
            }
        }
        suites.retain(|suite| !suite.cases.is_empty());
        Ok(suites)
    }

    /// For each suite, the folder of its solutions.
    fn solution_folders(&self, suites: &[Suite]) -> Result<Vec<Option<PathBuf>>> {
        let Some(root) = &self.solutions else {
            return Ok(vec![None; suites.len()]);
        };
        if let [suite] = suites {
            return Ok(vec![Some(own_folder(root, &suite.problem.name))]);
        }
        let own =
            |suite: &Suite| Some(root.join(&suite.problem.name)).filter(|folder| folder.is_dir());
        let folders: Vec<_> = suites.iter().map(own).collect();
        if folders.iter().all(Option::is_none) {
            return Err(Error::Input(format!(
                "{}: several problems are checked, and no folder here is named for one. Pass -p, or file them as {}/",
                root.display(),
                root.join(&suites[0].problem.name).display()
            )));
        }
        Ok(folders)
    }
}

/// The folder in `root` that is named for the problem, or else `root` itself.
fn own_folder(root: &Path, name: &str) -> PathBuf {
    Some(root.join(name))
        .filter(|own| own.is_dir())
        .unwrap_or_else(|| root.to_owned())
}
