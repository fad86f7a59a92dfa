//! The programs that the search looks into: the first few solutions, and the jury's solver.

use std::time::Instant;

use super::constants::Constants;
use crate::base::{Error, Result, interrupt, workers};
use crate::exec::{Limits, Role, Source, Trace, Tracer};
use crate::oracle::{JuryProgram, TestCase};
use crate::search::driver::Driver;

/// Each costs a build, and a further run for each input.
const MOST_SOLUTIONS: usize = 3;
/// The jury's solver is left out if it does more work than this on most inputs of a batch.
const COSTLY: u64 = 300_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tracing {
    Nobody,
    Solutions,
    Everybody,
}

pub struct Tracers(Vec<Program>);

struct Program {
    source: Source,
    /// Its index among the driver's solutions. Nothing for the jury's solver.
    solution: Option<usize>,
    limits: Limits,
    build: Build,
}

enum Build {
    NotYet,
    Ready(Tracer),
    Absent,
}

impl Program {
    fn role(&self) -> Role {
        self.solution.map_or(Role::Solver, |_| Role::Solution)
    }

    fn is_asked(&self, tracing: Tracing) -> bool {
        tracing
            >= self
                .solution
                .map_or(Tracing::Everybody, |_| Tracing::Solutions)
    }
}

impl Tracers {
    /// Builds nothing yet.
    pub fn new(driver: &Driver<'_>) -> Self {
        let problem = driver.judge.problem();
        let solutions = driver
            .passing()
            .filter_map(|(index, it)| Some((it.source.clone()?, Some(index), it.limits)));
        let solver = problem.model.iter().chain(&problem.reference).take(1);
        let solver = solver.map(|it| {
            (
                it.source.clone(),
                None,
                JuryProgram::limits(JuryProgram::PATIENCE),
            )
        });
        let program = |(source, solution, limits)| Program {
            source,
            solution,
            limits,
            build: Build::NotYet,
        };
        Self(
            solutions
                .take(MOST_SOLUTIONS)
                .chain(solver)
                .map(program)
                .collect(),
        )
    }

    pub fn constants(&self, driver: &Driver<'_>) -> Result<Constants> {
        let mut constants = Constants::default();
        for program in &self.0 {
            constants.read(
                &driver
                    .judge
                    .builder()
                    .code(&program.source, program.role())?,
            );
        }
        Ok(constants)
    }

    /// How many of the traces are the solutions'. They come first.
    fn solutions(&self) -> usize {
        self.0.iter().filter(|it| it.solution.is_some()).count()
    }

    /// Whether every solution that it looks into has failed.
    pub fn is_outdated(&self, driver: &Driver<'_>) -> bool {
        let is_own = |index| self.0.iter().any(|it| it.solution == Some(index));
        self.solutions() > 0 && !driver.passing().any(|(index, _)| is_own(index))
    }

    /// Makes the instrumented builds that `tracing` needs. One that is not ready by `deadline` is done without.
    pub fn build(
        &mut self,
        driver: &Driver<'_>,
        tracing: Tracing,
        deadline: Option<Instant>,
    ) -> Result<()> {
        let problem = driver.judge.problem();
        // An interactive solution cannot be run on the input alone, nor can a TopCoder class.
        let can_trace = !driver.judge.oracle.has_dialogue() && problem.method.is_none();
        let mut missing: Vec<_> = self
            .0
            .iter_mut()
            .filter(|it| matches!(it.build, Build::NotYet) && it.is_asked(tracing))
            .collect();
        let build = |it: &&mut Program| {
            let build = || driver.judge.builder().tracer(&it.source, it.role());
            match can_trace.then(|| interrupt::until(deadline, build)) {
                Some(Err(Error::Interrupted)) if !interrupt::is_signalled() => Ok(None),
                built => built.unwrap_or(Ok(None)),
            }
        };
        let builds = workers::map(&missing, build)?;
        for (program, tracer) in missing.iter_mut().zip(builds) {
            program.build = tracer.map_or(Build::Absent, Build::Ready);
        }
        Ok(())
    }

    pub fn trace(&self, case: &TestCase, tracing: Tracing) -> Result<Vec<Option<Trace>>> {
        let trace = |program: &Program| match &program.build {
            Build::Ready(tracer) if program.is_asked(tracing) => {
                tracer.trace(case.input(), program.limits)
            }
            _ => Ok(None),
        };
        self.0.iter().map(trace).collect()
    }

    /// Stops tracing a solver that would take most of the time, as a sieve or a brute force does.
    pub fn drop_if_costly<'t>(&mut self, batch: impl Iterator<Item = &'t [Option<Trace>]>) {
        let at = self.solutions();
        let (costly, cheap): (Vec<_>, Vec<_>) = (batch
            .filter_map(|traces| traces.get(at)?.as_ref()))
        .partition(|trace| trace.work > COSTLY);
        if costly.len() > cheap.len() + 2 {
            self.0[at].build = Build::Absent;
        }
    }
}
