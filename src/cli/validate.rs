//! `disprove validate`.

use std::path::PathBuf;

use serde_json::json;

use super::flags::{self, JuryFlags, ProblemFlag, RunFlags};
use super::{Status, console};
use crate::base::text::escape_line;
use crate::base::{Result, interrupt};
use crate::oracle::Layout;

/// Say whether inputs obey the format and the constraints
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  disprove validate -p robot --strict cases/robot/sample-1.in")]
pub struct Validate {
    /// The inputs; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// Also demand exact whitespace: single spaces, LF line ends, a final newline
    #[arg(long)]
    strict: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jury: JuryFlags,
}

impl Validate {
    pub fn run(&self) -> Result<Status> {
        interrupt::catch()?;
        let problem = self
            .jury
            .problem(&self.problem)?
            .ok_or_else(ProblemFlag::missing)?;
        if problem.validators.is_empty() {
            problem.described()?;
        }
        let oracle = RunFlags::default().cold().judge(problem)?.oracle;
        let (mut results, mut status) = (Vec::new(), Status::Passed);
        for file in &self.files {
            interrupt::check()?;
            let (input, name) = flags::read_input(Some(file))?;
            let fault = oracle.validate(&input, Layout::strict_if(self.strict))?;
            status = status.and(fault.is_none());
            if self.json {
                let (line, error) = (
                    fault.as_ref().and_then(|fault| fault.line),
                    fault.as_ref().map(|fault| &fault.message),
                );
                results.push(
                    json!({ "file": name, "valid": fault.is_none(), "line": line, "error": error }),
                );
            } else {
                console::print(
                    &(fault.map_or_else(
                        || format!("{}: valid", escape_line(&name)),
                        |fault| fault.in_file(&name),
                    ) + "\n"),
                )?;
            }
        }
        if self.json {
            console::print_json(json!({ "results": results }))?;
        }
        Ok(status)
    }
}
