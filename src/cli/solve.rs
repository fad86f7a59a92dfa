//! `disprove solve`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::flags::{self, JuryFlags, ProblemFlag, RunFlags};
use super::{Status, console};
use crate::base::{Blob, Error, Result};
use crate::exec::Start;
use crate::judge::{Invalid, Judge, Jury};

/// Somebody asked for this very answer, and can press Ctrl-C.
const PATIENCE: Duration = Duration::from_secs(60);

/// Print the answer for an input
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  disprove solve -p monkey cases/monkey/sample-1.in")]
pub struct Solve {
    /// The input [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemFlag,
    /// Use the naive reference, not the fast solver
    #[arg(long)]
    brute: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jury: JuryFlags,
}

impl Solve {
    pub fn run(&self) -> Result<Status> {
        let mut problem = self.problem.require()?;
        self.jury.apply(&mut problem);
        let judge = RunFlags {
            cold: true,
            ..RunFlags::default()
        }
        .judge(problem)?;
        let solver = if self.brute {
            judge
                .jury
                .reference
                .as_ref()
                .ok_or_else(Jury::nobody_answers)?
        } else {
            judge.jury.quickest()?
        };
        let (input, name) = flags::read_input(self.file.as_deref())?;
        let refuse = |invalid: Invalid| Error::Input(invalid.in_file(&name));
        let input = self.checked(&judge, input)?.map_err(refuse)?;
        let answer = solver.answer(&input, PATIENCE, Start::Cold)?.required()?;
        if let Some(invalid) = judge.forbids(&answer)? {
            return Err(refuse(invalid));
        }
        if self.json {
            console::print_json(json!({ "answer": String::from_utf8_lossy(&answer.bytes()?) }))?;
        } else {
            console::print_raw(&answer.bytes()?)?;
        }
        Ok(Status::Passed)
    }

    /// A valid input, laid out so that the solver can read it.
    fn checked(&self, judge: &Judge, input: Blob) -> Result<Result<Blob, Invalid>> {
        let problem = &judge.problem;
        // A built-in's fast solver takes any ASCII spacing, which saves writing the input out again.
        let has_programs = !problem.validators.is_empty() || problem.reference.is_some();
        if problem.builtin().is_some() && !has_programs && !self.brute {
            let bytes = input.bytes()?;
            if bytes.is_ascii() {
                let read = problem.described()?.read(&bytes);
                return Ok(read.map(|_| input.clone()).map_err(Invalid::from));
            }
        }
        Ok(judge.read(&input)?.map(|admitted| admitted.input))
    }
}
