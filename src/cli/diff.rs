//! `disprove diff`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::flags::{self, CompareFlags, ProblemFlag, RunFlags};
use super::{Status, console};
use crate::base::{Blob, Error, Result, interrupt};
use crate::judge::Verdict;
use crate::report::diff;

/// Compare two output files as a judge would
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  disprove diff expected.txt actual.txt --tolerance 1e-6")]
pub struct Diff {
    /// The right answer; - is standard input
    expected: PathBuf,
    /// The output to judge; - is standard input
    actual: PathBuf,
    /// The case's input, for a checker
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    comparing: CompareFlags,
}

impl Diff {
    pub fn run(&self) -> Result<Status> {
        let files = [
            Some(&self.expected),
            Some(&self.actual),
            self.input.as_ref(),
        ];
        if files
            .iter()
            .flatten()
            .filter(|file| **file == Path::new("-"))
            .count()
            > 1
        {
            return Err(Error::Input("only one file can be standard input".into()));
        }
        let running = RunFlags {
            cold: true,
            comparing: self.comparing.clone(),
            ..RunFlags::default()
        };
        let oracle = running
            .judge(self.problem.find()?.unwrap_or_default())?
            .oracle;
        let read = |file: &Path| flags::read_input(Some(file)).map(|(blob, _)| blob);
        let input = match (&self.input, &oracle.jury.checker) {
            (Some(file), _) => read(file)?,
            (None, Some(checker)) => {
                oracle.events.notice(format!(
                    "{checker} gets an empty input; --input supplies one"
                ));
                Blob::from("")
            }
            (None, None) => Blob::from(""),
        };
        let (expected, actual) = (read(&self.expected)?, read(&self.actual)?);
        // Not before: Ctrl-C must end a wait for standard input.
        interrupt::catch()?;
        // Here the output is a saved file too, which PowerShell's `>` writes in UTF-16.
        let actual = oracle.problem.rule.as_saved(&actual)?;
        let comparison = oracle.compare_files(&input, &expected, &actual, &oracle.problem.flags)?;
        let is_same = comparison.is_accepted;
        let verdict = if is_same {
            Verdict::Accepted
        } else {
            Verdict::WrongAnswer
        };
        if self.json {
            console::print_json(json!({ "verdict": verdict, "detail": comparison.detail }))?;
        } else {
            let detail = if comparison.detail.is_empty() {
                "the outputs match"
            } else {
                &comparison.detail
            };
            let shown = comparison
                .difference
                .as_deref()
                .map(diff::text)
                .unwrap_or_default();
            console::print(&format!("{verdict}: {detail}\n{shown}"))?;
        }
        Ok(Status::Passed.and(is_same))
    }
}
