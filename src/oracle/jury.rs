//! The jury's programs for one problem.

use std::sync::Arc;

use super::{Invalid, JuryProgram, Oracle, TestCase};
use crate::base::text::escape_line;
use crate::base::{Blob, Error, Result, workers};
use crate::exec::{Builder, Ending, Role, Start, is_slip};
use crate::problem::cases::{Case, CaseFlags};
use crate::problem::package::Recipe;
use crate::problem::{Invocation, Problem};

pub struct Jury {
    /// Trusted, and maybe slow. A built-in's naive solver.
    pub reference: Option<JuryProgram>,
    /// Fast. A built-in's optimised solver.
    pub model: Option<JuryProgram>,
    pub generator: Option<JuryProgram>,
    /// The programs of [`Problem::listed_commands`], each once and without arguments, and any
    /// that answer some of a package's tests in place of the reference.
    pub listed_generators: Vec<JuryProgram>,
    /// A Kattis package's own, until the scoring takes it over.
    pub grader: Option<JuryProgram>,
    pub validators: Vec<JuryProgram>,
    pub checker: Option<JuryProgram>,
    pub interactor: Option<JuryProgram>,
}

impl Jury {
    /// Builds nothing yet: each program is built when it is first needed.
    pub fn new(problem: &Problem, builder: &Arc<Builder>) -> Self {
        let program = |job, role, invocation: &Option<Invocation>| {
            let lazy = |invocation| JuryProgram::lazy(job, role, invocation, builder);
            invocation.as_ref().map(lazy)
        };
        // A reference that the user names replaces both of a built-in's solvers.
        let builtin = problem.builtin().filter(|_| problem.reference.is_none());
        let naive = builtin.map(|it| JuryProgram::ready("the naive solver", Arc::new(it.naive)));
        let fast = builtin.map(|it| JuryProgram::ready("the fast solver", Arc::new(it.fast)));
        let mut listed: Vec<Invocation> = Vec::new();
        let recipes = problem.package.iter().flat_map(|it| &it.recipes);
        for command in (problem.listed_commands()).chain(recipes.filter_map(Recipe::own_solver)) {
            if listed.iter().all(|it| it.source != command.source) {
                listed.push(Invocation {
                    source: command.source.clone(),
                    args: Vec::new(),
                });
            }
        }
        Self {
            listed_generators: (listed.iter())
                .map(|it| JuryProgram::lazy("generator", Role::Helper, it, builder))
                .collect(),
            grader: program(
                "grader",
                Role::Helper,
                &problem.package.as_ref().and_then(|it| it.grader.clone()),
            ),
            reference: program("reference", Role::Solver, &problem.reference).or(naive),
            model: program("model", Role::Solver, &problem.model).or(fast),
            generator: program("generator", Role::Helper, &problem.generator)
                .map(|it| it.seeded(builder)),
            validators: (problem.validators.iter())
                .map(|it| JuryProgram::lazy("validator", Role::Helper, it, builder))
                .collect(),
            checker: program("checker", Role::Helper, &problem.checker),
            interactor: program("interactor", Role::Helper, &problem.interactor),
        }
    }

    /// Builds all its programs in parallel, so that none is built in the middle of timed work.
    pub fn build(&self) -> Result<()> {
        let all = [
            &self.reference,
            &self.model,
            &self.generator,
            &self.checker,
            &self.interactor,
        ];
        let all: Vec<_> = all.into_iter().flatten().chain(&self.validators).collect();
        workers::map(&all, |program| program.executor().map(drop)).map(drop)
    }

    /// The program of one of [`Problem::listed_commands`].
    pub fn listed_generator(&self, command: &Invocation) -> &JuryProgram {
        let is_meant = |it: &&JuryProgram| {
            it.invocation.as_ref().map(|it| &it.source) == Some(&command.source)
        };
        let found = self.listed_generators.iter().find(is_meant);
        found.expect("the jury has the program of every listed command")
    }

    /// What one of [`Problem::listed_commands`] prints. It runs once, so it may take long.
    pub fn run_listed(&self, command: &Invocation) -> Result<Blob> {
        let args: Vec<_> = command.args.iter().map(Into::into).collect();
        let generator = self.listed_generator(command);
        (generator.reply(&"".into(), &args, JuryProgram::LONG_PATIENCE, Start::Cold)?).required()
    }

    /// The model and then the reference, as far as there are any.
    pub fn solvers(&self) -> impl Iterator<Item = &JuryProgram> {
        self.model.iter().chain(&self.reference)
    }

    pub fn quickest(&self) -> Result<&JuryProgram> {
        self.solvers().next().ok_or_else(Self::nobody_answers)
    }

    pub fn nobody_answers() -> Error {
        Error::Input("nothing gives the right answers: name a `reference` in the problem file, or pass --reference".into())
    }
}

impl Oracle {
    /// What the first validator to reject `case` has against it.
    pub(super) fn objection(&self, case: &TestCase, start: Start) -> Result<Option<Invalid>> {
        for (index, validator) in self.jury.validators.iter().enumerate() {
            let mut args = validator.own_args();
            args.extend(self.flags(case).of_validator(index).iter().map(Into::into));
            let run = validator.run(case.input(), &args, JuryProgram::PATIENCE, start)?;
            let accepts = |code| match &validator.invocation {
                Some(invocation) => self.problem.validator_accepts(invocation, code),
                None => code == 0,
            };
            match run.ending {
                Ending::Exited(code) if accepts(code) => {}
                // A failed `assert` is how many validators object.
                ending if ending.is_deliberate() && !is_slip(&run.stderr) => {
                    let stdout = run.stdout.head(1 << 10)?;
                    let said = last_line(&run.stderr).or_else(|| last_line(&stdout));
                    let said = said.map_or_else(String::new, |line| format!(": {line}"));
                    let message = format!("{validator} rejects it{said}");
                    return Ok(Some(Invalid::because(message)));
                }
                _ => return Err(validator.failure(&run, JuryProgram::PATIENCE)?),
            }
        }
        Ok(None)
    }

    /// What a package sets for `case`.
    pub fn flags<'a>(&'a self, case: &'a TestCase) -> &'a CaseFlags {
        // A case from outside the package, such as a saved counterexample, has no flags of its own.
        let has_own = |it: &&Case| it.flags != CaseFlags::default() || self.problem.owns(it);
        case.stored()
            .filter(has_own)
            .map_or(&self.problem.flags, |it| &it.flags)
    }
}

/// Escaped, and cut short.
fn last_line(text: &[u8]) -> Option<String> {
    let line = text.trim_ascii().rsplit(|byte| *byte == b'\n').next()?;
    (!line.is_empty()).then(|| escape_line(&line[..line.len().min(300)]))
}
