//! A solution that is ready to be judged.

use super::{Judgement, Verdict};
use crate::base::text::escape_line;
use crate::base::{Blob, Context, Result};
use crate::exec::{Built, Executor, Limits, Source, timing};
use crate::oracle::TestCase;
use crate::problem::Problem;

#[derive(Clone)]
pub struct Solution {
    /// As the user wrote it. Not escaped.
    pub name: String,
    /// Nothing for one that was not built from a file or a command.
    pub source: Option<Source>,
    pub limits: Limits,
    /// How many times its time limit it may run before it is stopped. The verdict goes by the limit.
    pub leeway: f64,
    pub built: Built,
    /// Whether the problem rules out warm starts.
    pub(super) starts_cold: bool,
}

impl Solution {
    /// Its name, escaped.
    pub fn title(&self) -> String {
        escape_line(&self.name)
    }

    /// What runs it, or else the judgement that it gets on every case.
    pub fn program(&self) -> Result<&dyn Executor, Box<Judgement>> {
        let judgement = match &self.built {
            Built::Ready(program) => return Ok(&**program),
            Built::Unavailable(cause) => Judgement::new(Verdict::NotJudged, cause.clone()),
            Built::Refused(message) => {
                let mut lines = message.lines();
                let error = lines.find(|line| line.to_lowercase().contains("error"));
                let detail = escape_line(error.unwrap_or("it does not compile"));
                Judgement {
                    stderr: message.as_bytes().to_vec(),
                    ..Judgement::new(Verdict::CompileError, detail)
                }
            }
        };
        Err(Box::new(judgement))
    }

    /// What in its source may explain any failure.
    pub fn hint(&self) -> Option<&str> {
        self.program().ok()?.hint()
    }

    pub fn is_warm(&self) -> bool {
        !self.starts_cold && self.program().is_ok_and(Executor::is_warm)
    }

    /// Whether it can start warm, and a cold start would load a whole runtime.
    pub fn gains_from_warm_start(&self) -> bool {
        self.is_warm() && self.program().is_ok_and(Executor::has_runtime)
    }

    /// The same solution with another limit on processor time.
    pub fn with_time_limit(&self, cpu: std::time::Duration) -> Self {
        let limits = Limits {
            output: self.limits.output,
            ..Limits::new(cpu, self.limits.memory)
        };
        Self {
            limits,
            leeway: timing::LEEWAY,
            ..self.clone()
        }
    }

    /// What it reads for `case`: the input, or for a TopCoder class the method's arguments.
    pub(super) fn input(&self, problem: &Problem, case: &TestCase) -> Result<Blob> {
        match (&problem.method, &problem.format) {
            (Some(method), Some(format)) if self.program().is_ok_and(Executor::is_adapted) => {
                let instance = format
                    .read(&case.input().bytes()?)
                    .or_input(|| "the input cannot be passed to the method, for its line")?;
                Ok(method.arguments(format, &instance).into())
            }
            _ => Ok(case.input().clone()),
        }
    }
}
