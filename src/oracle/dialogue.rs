//! Problems whose jury talks back: through an interactor, or by giving the input of another pass.
//!
//! Such a problem has no answer to compare an output with. The jury's program rules on the whole
//! dialogue, and its ruling counts only if the solution has not failed by itself first.

use std::fs;
use std::path::Path;

use super::{Comparison, JuryProgram, Oracle, TestCase};
use crate::base::{Blob, Context, Error, Result, interrupt};
use crate::compare::Protocol;
use crate::exec::interaction::{Interaction, Party, Side, Transcript, Wiring, interact};
use crate::exec::{Call, Ending, Executor, Limits, Run, Start, Usage, shared_folder, timing};

/// How many bytes of a transcript are kept.
const TRANSCRIPT: usize = 1 << 16;

/// What became of a program's last pass.
pub struct Dialogue {
    /// Its usage is the most of any pass.
    pub run: Run,
    /// Nothing if the program failed by itself, or a checker lacks the answer that it needs.
    pub ruling: Option<Comparison>,
    pub transcript: Option<Transcript>,
    /// What a testlib interactor wrote for the checker.
    pub report: Blob,
}

/// A program that takes a solution's part.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub program: &'a dyn Executor,
    pub limits: Limits,
    /// Recording slows every exchange, so it is only done to show a failure.
    pub is_recorded: bool,
}

impl Oracle {
    pub fn has_dialogue(&self) -> bool {
        self.jury.interactor.is_some() || self.problem.passes > 1
    }

    /// Runs `player` on `case`, for as many passes as the jury asks for.
    pub fn converse(&self, player: Player<'_>, case: &TestCase) -> Result<Dialogue> {
        let (scratch, mut input) = (shared_folder()?, case.input().clone());
        let mut peak = Usage::default();
        for _ in 0..self.problem.passes {
            let mut dialogue = match &self.jury.interactor {
                Some(interactor) => self.interact(interactor, player, case, &input, scratch.path()),
                None => self.pass(player, case, &input, scratch.path()),
            }?;
            peak = peak.max(dialogue.run.usage);
            dialogue.run.usage = peak;
            let next = Protocol::next_pass(scratch.path());
            match &dialogue.ruling {
                Some(ruling) if ruling.is_accepted && next.exists() => {
                    let failed = || "cannot read nextpass.in";
                    input = fs::read(&next).or_judge(failed)?.into();
                    fs::remove_file(&next).or_judge(failed)?;
                }
                _ => return Ok(dialogue),
            }
        }
        Err(self.too_many_passes())
    }

    pub(super) fn too_many_passes(&self) -> Error {
        let passes = self.problem.passes;
        Error::Judge(format!(
            "the jury wrote nextpass.in after pass {passes}, which is the last that `passes` allows"
        ))
    }

    /// One pass without an interactor: a plain run, and then the checker.
    fn pass(
        &self,
        player: Player<'_>,
        case: &TestCase,
        input: &Blob,
        scratch: &Path,
    ) -> Result<Dialogue> {
        let checker = (self.jury.checker.as_ref())
            .filter(|_| self.problem.checker_protocol == Protocol::Kattis)
            .ok_or_else(|| {
                Error::Input(
                    "`passes` needs a checker or an interactor in the Kattis protocol".into(),
                )
            })?;
        let run = timing::timed(
            player.program,
            player.call(input, player.limits),
            timing::LEEWAY,
        )?;
        interrupt::check()?;
        let files = [input, &answer_or_empty(case), &run.stdout];
        let check = || self.ask_checker(checker, files, scratch, self.flags(case));
        Ok(Dialogue {
            ruling: (run.ending == Ending::Exited(0)).then(check).transpose()?,
            run,
            transcript: None,
            report: "".into(),
        })
    }

    fn interact(
        &self,
        interactor: &JuryProgram,
        player: Player<'_>,
        case: &TestCase,
        input: &Blob,
        scratch: &Path,
    ) -> Result<Dialogue> {
        let (protocol, flags, nothing) = (
            self.problem.checker_protocol,
            self.flags(case),
            Blob::from(""),
        );
        let (files, wiring) = match protocol {
            Protocol::Cms => match self.problem.solution_wiring {
                Wiring::Standard => (Vec::new(), Wiring::Paths),
                named => (Vec::new(), named),
            },
            _ => (
                protocol
                    .prepare(scratch, input, &answer_or_empty(case), &nothing)?
                    .0,
                Wiring::Standard,
            ),
        };
        let report = (protocol == Protocol::Testlib).then(|| files[1].clone());
        let jury = Side {
            program: interactor.executor()?,
            call: Call {
                input,
                args: &self.checker_args(interactor, files, flags),
                limits: JuryProgram::limits(JuryProgram::PATIENCE.max(player.limits.cpu * 2)),
                start: Start::Cold,
            },
            wiring,
        };
        let is_rejection = |ending| !matches!(ending, Ending::Exited(0 | 7 | 42));
        let talk = |limits| {
            let solution = Side {
                program: player.program,
                // The input is the interactor's secret.
                call: player.call(&nothing, limits),
                wiring: self.problem.solution_wiring,
            };
            // A try that is repeated for its timing may have left the next pass's input behind.
            let _ = fs::remove_file(Protocol::next_pass(scratch));
            interact(
                solution,
                jury,
                is_rejection,
                player.is_recorded.then_some(TRANSCRIPT),
            )
        };
        let done = timing::timed_by(player.limits, timing::LEEWAY, talk, |done| &done.solution)?;
        interrupt::check()?;
        let mut ruling = blame(&done, || {
            self.ruling(interactor, scratch, &done.interactor, flags)
        })?;
        let report = match report {
            Some(path) => Blob::drain(
                fs::File::open(path).or_judge(|| format!("{interactor} removed its output"))?,
                "the interactor's output",
            )?,
            None => nothing.clone(),
        };
        if self.checks_reports() && ruling.as_ref().is_some_and(|it| it.is_accepted) {
            let check = |answer| self.compare(case, answer, &report);
            ruling = case.answer().map(check).transpose()?;
        }
        Ok(Dialogue {
            run: done.solution,
            ruling,
            transcript: done.transcript,
            report,
        })
    }

    /// Whether a checker reads what the interactor wrote, as in testlib's protocol.
    fn checks_reports(&self) -> bool {
        self.problem.checker_protocol == Protocol::Testlib && self.jury.checker.is_some()
    }

    /// The answer file for a new input: what the interactor writes for the jury's solver where a
    /// checker reads that, and else an empty one. The inner error is the solver's failure.
    pub(super) fn dialogue_answer(&self, case: &TestCase) -> Result<Result<Option<Blob>>> {
        match self.jury.quickest() {
            _ if !self.checks_reports() => Ok(Ok(Some("".into()))),
            Ok(solver) => Ok(self
                .solver_dialogue(solver, case)?
                .map(|it| Some(it.report))),
            Err(_) => Ok(Ok(None)),
        }
    }

    /// Has one of the jury's solvers take a solution's part. The inner error says how it failed.
    pub fn solver_dialogue(
        &self,
        solver: &JuryProgram,
        case: &TestCase,
    ) -> Result<Result<Dialogue>> {
        let player = Player {
            program: solver.executor()?,
            limits: JuryProgram::limits(JuryProgram::PATIENCE),
            is_recorded: false,
        };
        let dialogue = self.converse(player, case)?;
        Ok(match &dialogue.ruling {
            Some(ruling) if !ruling.is_accepted => Err(Error::Judge(format!(
                "{solver} is rejected: {}",
                ruling.detail
            ))),
            None if dialogue.run.ending != Ending::Exited(0) => {
                Err(solver.failure(&dialogue.run, JuryProgram::PATIENCE)?)
            }
            _ => Ok(dialogue),
        })
    }
}

impl Player<'_> {
    fn call<'a>(&self, input: &'a Blob, limits: Limits) -> Call<'a> {
        Call {
            input,
            args: &[],
            limits,
            start: Start::Cold,
        }
    }
}

fn answer_or_empty(case: &TestCase) -> Blob {
    case.answer().cloned().unwrap_or_else(|| "".into())
}

/// The interactor's ruling, unless the solution's own failure decides.
///
/// When one side ends, the other reads end-of-file and often crashes, so the first to go wrong is blamed.
fn blame(
    done: &Interaction,
    ruling: impl FnOnce() -> Result<Comparison>,
) -> Result<Option<Comparison>> {
    let has_failed = done.solution.ending != Ending::Exited(0);
    if has_failed && done.first == Party::Solution {
        return Ok(None);
    }
    let ruling = ruling()?;
    let is_rejection = !ruling.is_accepted && ruling.score.is_none();
    Ok((is_rejection || !has_failed).then_some(ruling))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::fake::ends;

    #[test]
    fn the_first_side_to_go_wrong_is_blamed() {
        use Party::*;
        let broken = Err(Error::Judge("broken".into()));
        // The solution's exit code, the interactor's ruling, who ends first, and what stands.
        for (code, ruled, first, stands) in [
            (0, Ok(true), Solution, Ok(Some(true))),
            (0, Ok(false), Solution, Ok(Some(false))),
            (1, Ok(false), Solution, Ok(None)),
            (1, Ok(false), Interactor, Ok(Some(false))),
            (1, Ok(true), Interactor, Ok(None)),
            (1, broken.clone(), Solution, Ok(None)),
            (1, broken.clone(), Interactor, broken.clone().map(Some)),
            (0, broken.clone(), Solution, broken.clone().map(Some)),
        ] {
            let done = Interaction {
                solution: ends(Ending::Exited(code), ""),
                interactor: ends(Ending::Exited(0), ""),
                first,
                transcript: None,
            };
            let ruling = || {
                ruled.map(|is_accepted| Comparison {
                    is_accepted,
                    ..Comparison::default()
                })
            };
            let blamed = blame(&done, ruling).map(|it| it.map(|it| it.is_accepted));
            assert_eq!(blamed, stands, "{code}, {first:?}");
        }
    }
}
