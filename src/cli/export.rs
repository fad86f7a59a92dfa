//! `disprove export`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde_json::json;

use super::flags::{CompareFlags, ProblemFlag, RunFlags};
use super::{Status, console};
use crate::base::text::{counted, escape_line};
use crate::base::{Error, Result, units};
use crate::commands::export::{self, Destination, License, Options, Target};
use crate::problem::Problem;

/// Package cases for a judge
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  disprove gen -p monkey --out data\n  disprove export -p monkey --cases data --to kattis --out monkey.zip"
)]
pub struct Export {
    /// The judge's format
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    /// A new folder, or an archive if it ends in .zip
    #[arg(short, long, value_name = "PATH")]
    out: PathBuf,
    #[command(flatten)]
    problem: ProblemFlag,
    /// The folder of cases [default: the problem's own]
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// The time limit to state in place of the problem's
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    time_limit: Option<std::time::Duration>,
    /// The memory limit to state in place of the problem's
    #[arg(long, value_name = "SIZE", value_parser = units::size)]
    memory_limit: Option<bytesize::ByteSize>,
    /// Leave out the groups' points: a solution passes or fails as a whole
    #[arg(long)]
    pass_fail: bool,
    /// The problem's license, in the Kattis formats [default: permission]
    #[arg(long, value_name = "LICENSE")]
    license: Option<License>,
    /// Who holds the rights, in the Kattis formats
    #[arg(long, value_name = "NAME")]
    rights_owner: Option<String>,
    /// How many cases to check at once [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = super::flags::jobs)]
    jobs: Option<NonZeroUsize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    comparing: CompareFlags,
}

impl Export {
    pub fn run(&self) -> Result<Status> {
        let fallback = self.cases.as_ref().map(|_| Problem::default());
        let mut problem = self
            .problem
            .find()?
            .or(fallback)
            .ok_or_else(ProblemFlag::missing)?;
        problem.time_limit = self.time_limit.unwrap_or(problem.time_limit);
        problem.memory_limit = self.memory_limit.unwrap_or(problem.memory_limit);
        let destination = Destination::new(&self.out)?;
        let cases = problem.cases(self.cases.as_deref())?;
        if cases.is_empty() {
            let folder = problem.case_folder(self.cases.as_deref());
            return Err(Error::Input(format!(
                "{}: no cases found; `disprove gen` writes some",
                folder.display()
            )));
        }
        let options = Options {
            pass_fail: self.pass_fail,
            license: self.license,
            rights_owner: self.rights_owner.clone(),
        };
        let flags = RunFlags {
            jobs: self.jobs,
            cold: true,
            comparing: self.comparing.clone(),
            ..RunFlags::default()
        };
        let done = flags.parallel(|| {
            let done = export::export(
                &flags.prepared_judge(problem)?,
                &cases,
                self.to,
                &destination,
                &options,
            )?;
            done.package.write(&destination).map(|()| done)
        })?;
        let (out, notes) = (self.out.display().to_string(), &done.package.notes);
        if self.json {
            console::print_json(json!({
                "format": self.to.to_string(),
                "out": out,
                "cases": done.cases,
                "samples": done.samples,
                "files": done.package.paths().collect::<Vec<_>>(),
                "notes": notes,
            }))?;
        } else {
            let mut text = format!(
                "Wrote {} for {}: {}, with {}.\n",
                escape_line(out),
                self.to,
                counted(done.cases, "case"),
                counted(done.samples, "sample")
            );
            text.extend(
                notes
                    .iter()
                    .map(|note| format!("note: {}\n", escape_line(note))),
            );
            console::print(&text)?;
        }
        Ok(Status::Passed)
    }
}
