//! `disprove solve`.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::flags::{self, JuryFlags, ProblemFlag, RunFlags};
use super::{Status, console};
use crate::base::{Blob, Error, Result};
use crate::exec::Start;
use crate::oracle::{Invalid, Jury, Layout, Oracle};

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
        let oracle = RunFlags::default().cold().judge(problem)?.oracle;
        let solver = match &oracle.jury.reference {
            Some(reference) if self.brute => reference,
            None if self.brute => return Err(Jury::nobody_answers()),
            _ => oracle.jury.quickest()?,
        };
        let (input, name) = flags::read_input(self.file.as_deref())?;
        let refuse = |invalid: Invalid| Error::Input(invalid.in_file(&name));
        let input = self.checked(&oracle, input)?.map_err(refuse)?;
        let answer = solver.answer(&input, PATIENCE, Start::Cold)?.required()?;
        if let Some(invalid) = oracle.forbids(&answer)? {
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
    fn checked(&self, oracle: &Oracle, input: Blob) -> Result<Result<Blob, Invalid>> {
        let problem = &oracle.problem;
        // A built-in's fast solver takes any ASCII spacing, which saves writing the input out again.
        let has_programs = !problem.validators.is_empty() || problem.reference.is_some();
        if problem.builtin().is_some() && !has_programs && !self.brute {
            let bytes = input.bytes()?;
            if bytes.is_ascii() {
                let read = problem.described()?.read(&bytes);
                return Ok(read.map(|_| input.clone()).map_err(Invalid::from));
            }
        }
        let case = oracle.with_answer(&input, None, Layout::Lenient)?;
        Ok(case.map(|case| case.input().clone()))
    }
}
