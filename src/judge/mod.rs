//! The one place where a verdict is decided, and the jury's programs that it rests on.

mod confirm;
mod fault;
mod jury;
mod jury_program;
mod solution;
mod verdict;

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use rayon::prelude::*;

use crate::base::text::escape_line;
use crate::base::{Blob, Context, Error, Events, Result, interrupt};
use crate::compare::Ruling;
use crate::exec::{self, Builder, Built, Call, Executor, Function, Role, Source, Start, timing};
use crate::exec::{Limits, MAX_STACK, Usage, stack_ceiling};
use crate::problem::Problem;
pub use confirm::{Confirmed, is_sampled};
pub use jury::{Invalid, Jury};
pub use jury_program::{JuryProgram, Reply};
pub use solution::Solution;
pub use verdict::{Judgement, Verdict};

/// What the command line says about running solutions. A limit given here is exact.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<ByteSize>,
    pub output_limit: Option<ByteSize>,
    pub programs: exec::Options,
}

pub struct Judge {
    pub problem: Problem,
    pub jury: Jury,
    pub events: Events,
    settings: Settings,
    builder: Arc<Builder>,
}

impl Judge {
    /// Builds nothing yet: each of the jury's programs is built when it is first needed.
    pub fn new(problem: Problem, settings: Settings, events: Events) -> Result<Self> {
        if let Some(warning) = problem.rule.warning() {
            events.notice(warning);
        }
        let builder = Arc::new(Builder::new(settings.programs.clone(), events.clone())?);
        Ok(Self {
            jury: Jury::new(&problem, &builder),
            problem,
            events,
            settings,
            builder,
        })
    }

    pub fn builder(&self) -> &Builder {
        &self.builder
    }

    /// Builds a solution. One that does not compile gets that verdict on every input.
    pub fn enter(&self, source: &Source) -> Result<Solution> {
        let signature = self.problem.method.as_ref().map(|method| &method.signature);
        let engine = self.builder.build(source, Role::Solution, signature)?;
        Ok(self.solution(source.to_string(), engine))
    }

    /// Builds solutions side by side.
    pub fn enter_all(&self, sources: &[Source]) -> Result<Vec<Solution>> {
        let entered: Vec<_> = sources
            .par_iter()
            .map(|source| self.enter(source))
            .collect();
        entered.into_iter().collect()
    }

    /// Builds solutions and the whole jury, for work that needs fresh answers.
    pub fn convene(&self, sources: &[Source]) -> Result<Vec<Solution>> {
        self.jury.quickest()?;
        let (solutions, jury) = rayon::join(|| self.enter_all(sources), || self.jury.prepare());
        jury.and(solutions)
    }

    pub fn enter_function(&self, name: String, function: Function) -> Solution {
        self.solution(name, Built::Ready(Arc::new(function)))
    }

    fn solution(&self, name: String, engine: Built) -> Solution {
        let (time, memory) = (self.problem.time_limit, self.problem.memory_limit);
        let (time, memory) = match (&engine, self.problem.builtin()) {
            (Built::Ready(program), Some(_)) => program.with_allowance(time, memory),
            _ => (time, memory),
        };
        let usual = Limits::new(
            self.settings.time_limit.unwrap_or(time),
            self.settings.memory_limit.unwrap_or(memory),
        );
        if let Some(most) = stack_ceiling().filter(|most| *most < usual.memory.min(MAX_STACK)) {
            self.events.notice(format!("`ulimit -Hs` holds the stack to {most}, so deep recursion that a judge allows may crash here"));
        }
        Solution {
            name,
            limits: Limits {
                output: self.settings.output_limit.unwrap_or(usual.output),
                ..usual
            },
            engine,
        }
    }

    /// Runs `solution` on `input` and judges the run. Only a cold start's failure may be reported:
    /// see [`Self::confirm`].
    pub fn judge(
        &self,
        solution: &Solution,
        input: &Blob,
        answer: Option<&Blob>,
        start: Start,
    ) -> Result<Judgement> {
        interrupt::check()?;
        let run = match &solution.engine {
            Built::Ready(program) => {
                let input = &self.input_for(&**program, input)?;
                timing::timed(
                    &**program,
                    Call {
                        input,
                        args: &[],
                        limits: solution.limits,
                        start,
                    },
                )?
            }
            Built::Unavailable(cause) => {
                return Err(Error::Judge(format!(
                    "cannot build {}: {cause}",
                    solution.name
                )));
            }
            Built::Refused(message) => {
                let detail = message
                    .lines()
                    .find(|line| line.to_lowercase().contains("error"))
                    .unwrap_or("it does not compile");
                return Ok(Judgement {
                    verdict: Verdict::CompileError,
                    detail: escape_line(detail),
                    difference: None,
                    usage: Usage::default(),
                    stdout: "".into(),
                    stderr: message.as_bytes().to_vec(),
                });
            }
        };
        // Ctrl-C may have reached the program too, and its death is then no verdict.
        interrupt::check()?;
        let (verdict, detail) = match (fault::of(solution, &run), answer) {
            (Some(fault), _) => fault,
            (None, None) => (Verdict::Unchecked, Verdict::Unchecked.words().into()),
            (None, Some(answer)) => {
                let judged = self.judge_output(input, answer, &run.stdout)?;
                let crash = fault::of_a_thread(solution, &run);
                let Some(fault) = crash.filter(|_| judged.verdict.is_failure()) else {
                    return Ok(Judgement {
                        usage: run.usage,
                        stderr: run.stderr,
                        ..judged
                    });
                };
                fault
            }
        };
        Ok(Judgement {
            verdict,
            detail,
            difference: None,
            usage: run.usage,
            stdout: run.stdout,
            stderr: run.stderr,
        })
    }

    /// Accepts or rejects an output, by the checker if there is one and else by the comparison rule.
    pub fn judge_output(&self, input: &Blob, expected: &Blob, actual: &Blob) -> Result<Judgement> {
        let (wrong, difference) = match &self.jury.checker {
            Some(checker) => (self.ask(checker, input, expected, actual)?, None),
            None => {
                let difference = self.problem.rule.compare(expected, actual)?;
                (
                    difference
                        .as_ref()
                        .map(|difference| difference.summary.clone()),
                    difference.map(Box::new),
                )
            }
        };
        let verdict = if wrong.is_some() {
            Verdict::WrongAnswer
        } else {
            Verdict::Accepted
        };
        Ok(Judgement {
            verdict,
            detail: wrong.unwrap_or_default(),
            difference,
            usage: Usage::default(),
            stdout: actual.clone(),
            stderr: Vec::new(),
        })
    }

    /// The checker's objection, if it has one.
    fn ask(
        &self,
        checker: &JuryProgram,
        input: &Blob,
        expected: &Blob,
        actual: &Blob,
    ) -> Result<Option<String>> {
        let protocol = self.problem.checker_protocol;
        let scratch = tempfile::tempdir().or_judge(|| "cannot create a folder for the checker")?;
        let (args, stdin): (Vec<OsString>, _) =
            protocol.prepare(scratch.path(), input, expected, actual)?;
        let run = checker.run(&stdin, &args, JuryProgram::PATIENCE, Start::Cold)?;
        match protocol.ruling(scratch.path(), &run, None) {
            Ruling::Accepted => Ok(None),
            Ruling::Rejected(message) => Ok(Some(message)),
            Ruling::Scored {
                passes, message, ..
            } => Ok((!passes).then_some(message)),
            Ruling::Broken(cause) => Err(Error::Judge(format!("{checker} {cause}"))),
        }
    }

    /// An adapter takes the method's arguments in place of the input.
    fn input_for(&self, program: &dyn Executor, input: &Blob) -> Result<Blob> {
        match (&self.problem.method, &self.problem.format) {
            (Some(method), Some(format)) if program.is_adapted() => {
                let instance = format
                    .read(&input.bytes()?)
                    .or_input(|| "the input cannot be passed to the method, for its line")?;
                Ok(method.arguments(format, &instance).into())
            }
            _ => Ok(input.clone()),
        }
    }
}
