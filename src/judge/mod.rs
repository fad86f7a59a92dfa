//! Solutions × test cases: the one place where a verdict is decided.

mod confirm;
mod dialogue;
mod judgement;
mod matrix;
mod solution;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;

use crate::base::{Error, Events, Result, interrupt, workers};
use crate::exec::{self, Builder, Built, Call, Limits, Role, Source, Start, timing};
use crate::exec::{Ending, MAX_STACK, Run, lost_a_thread, stack_ceiling};
use crate::oracle::{Authority, Jury, JuryProgram, Oracle, TestCase};
use crate::problem::Problem;
pub use crate::problem::Verdict;
pub use judgement::Judgement;
pub use solution::Solution;

/// What the command line says about running solutions. A limit given here is exact.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<ByteSize>,
    pub output_limit: Option<ByteSize>,
    pub programs: exec::Options,
}

pub struct Judge {
    pub oracle: Oracle,
    settings: Settings,
    builder: Arc<Builder>,
}

impl Judge {
    /// Builds nothing yet: each of the jury's programs is built when it is first needed.
    pub fn new(problem: Problem, settings: Settings, events: Events) -> Result<Self> {
        if let Some(warning) = problem.rule.warning() {
            events.notice(warning);
        }
        if problem.needs_interactor && problem.interactor.is_none() {
            return Err(Error::Input("the problem is interactive, so a solution cannot be judged by its output; name an `interactor` that plays the judge's side".into()));
        }
        if problem.has_several_answers && problem.checker.is_none() && problem.interactor.is_none()
        {
            events.notice("several answers are right and there is no `checker`, so an answer that differs is not called wrong");
        }
        let builder = Arc::new(Builder::new(settings.programs.clone(), events.clone())?);
        let jury = Jury::new(&problem, &builder);
        Ok(Self {
            oracle: Oracle::new(problem, jury, events),
            settings,
            builder,
        })
    }

    pub fn problem(&self) -> &Problem {
        &self.oracle.problem
    }

    pub fn events(&self) -> &Events {
        &self.oracle.events
    }

    /// Whether the command line sets the time limit, in place of the problem's.
    pub fn has_time_limit_flag(&self) -> bool {
        self.settings.time_limit.is_some()
    }

    pub fn builder(&self) -> &Builder {
        &self.builder
    }

    /// Builds a solution. One that cannot be built gets the same verdict on every case.
    pub fn build(&self, source: &Source) -> Result<Solution> {
        let signature = self.problem().method.as_ref().map(|it| &it.signature);
        let built = self.builder.build(source, Role::Solution, signature)?;
        Ok(Solution {
            source: Some(source.clone()),
            ..self.solution(source.to_string(), built)
        })
    }

    /// Builds the solution at `path` as if the file held `text`.
    pub fn build_edited(&self, path: &std::path::Path, text: &str) -> Result<Solution> {
        let signature = self.problem().method.as_ref().map(|it| &it.signature);
        let built = self.builder.build_edited(path, text, signature)?;
        Ok(self.solution(path.display().to_string(), built))
    }

    pub fn build_all(&self, sources: &[Source]) -> Result<Vec<Solution>> {
        workers::map(sources, |source| self.build(source))
    }

    /// Builds solutions and the whole jury, for work that makes new cases.
    pub fn build_with_jury(&self, sources: &[Source]) -> Result<Vec<Solution>> {
        let (solutions, jury) =
            rayon::join(|| self.build_all(sources), || self.oracle.jury.build());
        jury.and(solutions)
    }

    /// Where nothing gives the right answers, has the first of several solutions stand in as the
    /// reference. An output that differs from its own is then a disagreement, not a wrong answer.
    pub fn compare_with_one_of(&mut self, solutions: &[Solution]) {
        if self.oracle.has_dialogue() {
            return;
        }
        let mut ready = solutions
            .iter()
            .filter_map(|solution| match &solution.built {
                Built::Ready(program) if !program.is_adapted() => Some((solution, program)),
                _ => None,
            });
        if let (None, Some((peer, program)), Some(_)) = (
            self.oracle.jury.quickest().ok(),
            ready.next(),
            solutions.get(1),
        ) {
            self.oracle.jury.reference = Some(JuryProgram::ready(&peer.title(), program.clone()));
            self.oracle.authority = Authority::Peer;
        }
    }

    /// `built`, under the problem's limits.
    pub fn solution(&self, name: String, built: Built) -> Solution {
        let problem = self.problem();
        let (time, memory) = (problem.time_limit, problem.memory_limit);
        let (time, memory) = match (&built, problem.builtin()) {
            (Built::Ready(program), Some(_)) => program.with_allowance(time, memory),
            _ => (time, memory),
        };
        let mut limits = Limits::new(
            self.settings.time_limit.unwrap_or(time),
            self.settings.memory_limit.unwrap_or(memory),
        );
        limits.output =
            (self.settings.output_limit.or(problem.output_limit)).unwrap_or(limits.output);
        if let Some(most) = stack_ceiling().filter(|most| *most < limits.memory.min(MAX_STACK)) {
            self.events().notice(format!("`ulimit -Hs` holds the stack to {most}, so deep recursion that a judge allows may crash here"));
        }
        Solution {
            name,
            source: None,
            limits,
            leeway: timing::LEEWAY,
            built,
            starts_cold: self.oracle.has_dialogue(),
        }
    }

    /// Runs `solution` on `case` and judges the run. Only a cold start's failure may be reported:
    /// see [`Self::screen`].
    pub fn judge(&self, solution: &Solution, case: &TestCase, start: Start) -> Result<Judgement> {
        interrupt::check()?;
        let program = match solution.program() {
            Ok(program) => program,
            Err(judgement) => return Ok(*judgement),
        };
        if self.oracle.has_dialogue() {
            return self.judge_dialogue(program, solution.limits, case);
        }
        let call = Call {
            input: &solution.input(self.problem(), case)?,
            args: &[],
            limits: solution.limits,
            start,
        };
        let run = timing::timed(program, call, solution.leeway)?;
        // Ctrl-C may have reached the program too, and its death is then no verdict.
        interrupt::check()?;
        let judgement = Judgement::of_run(program, solution.limits, &run);
        let (Verdict::Unchecked, Some(expected)) = (judgement.verdict, case.expected()) else {
            return Ok(judgement);
        };
        let comparison = self.oracle.compare(case, expected, &run.stdout)?;
        // A program that works in a second thread, for a deeper stack, exits with 0 when that crashes.
        // A package's judge goes by the exit code alone, and its solutions are filed accordingly.
        if !comparison.is_accepted && lost_a_thread(&run.stderr) && self.problem().package.is_none()
        {
            let crashed = Run {
                ending: Ending::Exited(1),
                ..run
            };
            return Ok(Judgement::of_run(program, solution.limits, &crashed));
        }
        Ok(judgement.compared(comparison, case))
    }
}
