//! The jury's side of a problem: which inputs are valid, and what their answers are.

use std::fmt::Display;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Judge, JuryProgram, Reply};
use crate::base::text::escape_line;
use crate::base::{Blob, Error, Result};
use crate::compare::Rule;
use crate::exec::Ending;
use crate::exec::{Builder, Role, Start, is_slip};
use crate::problem::{Invocation, Problem};
use crate::spec::{Flaw, Instance};

pub struct Jury {
    /// Trusted, and maybe slow. A built-in's naive solver.
    pub reference: Option<JuryProgram>,
    /// Fast. A built-in's optimised solver.
    pub model: Option<JuryProgram>,
    pub generator: Option<JuryProgram>,
    pub validator: Option<JuryProgram>,
    pub checker: Option<JuryProgram>,
}

/// Why an input is not one that the problem allows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invalid {
    pub line: Option<usize>,
    /// Escaped.
    pub message: String,
}

/// A valid input.
#[derive(Debug, Clone)]
pub struct Admitted {
    /// In a judge's layout if the problem has a description, and else as it was given.
    pub input: Blob,
    pub instance: Option<Instance>,
}

impl Jury {
    pub(super) fn new(problem: &Problem, builder: &Arc<Builder>) -> Self {
        let hire = |office, role, invocation: &Option<Invocation>| {
            invocation
                .as_ref()
                .map(|invocation| JuryProgram::program(office, role, invocation, builder))
        };
        // A reference that the user names replaces both of a built-in's solvers.
        let builtin = problem.builtin().filter(|_| problem.reference.is_none());
        Self {
            reference: hire("reference", Role::Solver, &problem.reference)
                .or(builtin
                    .map(|builtin| JuryProgram::function("the naive solver", builtin.naive()))),
            model:
                hire("model", Role::Solver, &problem.model)
                    .or(builtin
                        .map(|builtin| JuryProgram::function("the fast solver", builtin.fast()))),
            generator: hire("generator", Role::Helper, &problem.generator),
            validator: hire(
                "validator",
                Role::Helper,
                &problem.validators.first().cloned(),
            ),
            checker: hire("checker", Role::Helper, &problem.checker),
        }
    }

    /// Builds all its programs side by side, so that none is built in the middle of timed work.
    pub fn prepare(&self) -> Result<()> {
        let all = [
            &self.reference,
            &self.model,
            &self.generator,
            &self.validator,
            &self.checker,
        ];
        let built: Vec<_> = all
            .par_iter()
            .filter_map(|official| official.as_ref())
            .map(|official| official.built().map(drop))
            .collect();
        built.into_iter().collect()
    }

    /// The model, or else the reference.
    pub fn quickest(&self) -> Result<&JuryProgram> {
        self.model
            .as_ref()
            .or(self.reference.as_ref())
            .ok_or_else(Self::nobody_answers)
    }

    pub fn nobody_answers() -> Error {
        Error::Input("nothing gives the right answers: name a `reference` in the problem file, or pass --reference".into())
    }

    /// The external validator's objection, if there is one. It accepts with 0 (testlib) or 42 (Kattis).
    pub fn objection(&self, input: &Blob, start: Start) -> Result<Option<Invalid>> {
        let Some(validator) = &self.validator else {
            return Ok(None);
        };
        let run = validator.run(input, &[], JuryProgram::PATIENCE, start)?;
        match run.ending {
            Ending::Exited(0 | 42) => Ok(None),
            // A failed `assert` is how many validators object.
            ending if ending.is_deliberate() && !is_slip(&run.stderr) => {
                let stdout = run.stdout.head(1 << 10)?;
                let said = [run.stderr.as_slice(), &stdout]
                    .into_iter()
                    .find_map(|text| {
                        text.trim_ascii()
                            .rsplit(|byte| *byte == b'\n')
                            .next()
                            .filter(|line| !line.is_empty())
                    });
                let said = said.map_or_else(String::new, |line| {
                    format!(": {}", escape_line(&line[..line.len().min(300)]))
                });
                Ok(Some(Invalid {
                    line: None,
                    message: format!("{validator} rejects it{said}"),
                }))
            }
            _ => Err(validator.failure(&run, JuryProgram::PATIENCE)?),
        }
    }
}

impl Judge {
    /// Checks an input against the description and the validator, but not yet against `never_answer`.
    pub fn read(&self, input: &Blob) -> Result<Result<Admitted, Invalid>> {
        let admitted = match &self.problem.format {
            Some(format) => match format.read(&input.bytes()?) {
                Ok(instance) => Admitted {
                    input: format.render(&instance).into(),
                    instance: Some(instance),
                },
                Err(flaw) => return Ok(Err(flaw.into())),
            },
            None => Admitted {
                input: input.clone(),
                instance: None,
            },
        };
        Ok(self
            .jury
            .objection(&admitted.input, Start::Cold)?
            .map_or(Ok(admitted), Err))
    }

    /// Checks an input against everything that the problem demands.
    pub fn admit(&self, input: &Blob) -> Result<Result<Admitted, Invalid>> {
        let read = self.read(input)?;
        let (Ok(admitted), Some(_), Ok(solver)) =
            (&read, &self.problem.never_answer, self.jury.quickest())
        else {
            return Ok(read);
        };
        match solver.answer(&admitted.input, JuryProgram::PATIENCE, Start::Cold)? {
            Reply::Given(answer, _) => Ok(self.forbids(&answer)?.map_or(read, Err)),
            Reply::Overwhelmed(error) | Reply::Crashed(error) => Err(error),
        }
    }

    /// Whether `answer` is the one that no valid input has.
    pub fn forbids(&self, answer: &Blob) -> Result<Option<Invalid>> {
        let Some(never) = &self.problem.never_answer else {
            return Ok(None);
        };
        let is_never = answer.len() < never.len() as u64 + 64
            && Rule::default().accepts(never.as_bytes(), &answer.bytes()?);
        Ok(is_never.then(|| Invalid {
            line: None,
            message: format!(
                "its answer would be {}, which the problem promises never happens",
                escape_line(never)
            ),
        }))
    }
}

impl Invalid {
    /// `file:line: cause`.
    pub fn in_file(&self, name: impl Display) -> String {
        let line = self
            .line
            .map_or_else(String::new, |line| format!(":{line}"));
        format!("{}{line}: {}", escape_line(name.to_string()), self.message)
    }
}

impl From<Flaw> for Invalid {
    fn from(flaw: Flaw) -> Self {
        Self {
            line: Some(flaw.line),
            message: flaw.message,
        }
    }
}
