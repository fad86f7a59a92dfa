//! The verdict on an interactive or a multi-pass problem, and the transcript that explains it.

use std::time::Duration;

use super::{Judge, Judgement, Solution, Verdict};
use crate::base::{Error, Result};
use crate::exec::interaction::Transcript;
use crate::exec::{Ending, Executor, Limits, Resource};
use crate::oracle::{Player, TestCase};

impl Judge {
    pub(super) fn judge_dialogue(
        &self,
        program: &dyn Executor,
        limits: Limits,
        case: &TestCase,
    ) -> Result<Judgement> {
        let player = Player {
            program,
            limits,
            is_recorded: false,
        };
        let dialogue = self.oracle.converse(player, case)?;
        let run = &dialogue.run;
        let mut judgement = Judgement::of_run(program, limits, run);
        if run.ending == Ending::Exceeded(Resource::Wall) && self.oracle.jury.interactor.is_some() {
            judgement.detail += "; if it waits for a reply, flush the output after each line";
        }
        Ok(match dialogue.ruling {
            Some(ruling) if judgement.verdict != Verdict::NotJudged => Judgement {
                signature: None,
                ..judgement
            }
            .compared(ruling, case),
            _ => judgement,
        })
    }

    /// Repeats a failed run with its traffic recorded. Nothing if there is no interactor, or if the
    /// solution passes this time.
    pub fn transcript(
        &self,
        solution: &Solution,
        case: &TestCase,
        verdict: Verdict,
    ) -> Result<Option<Transcript>> {
        /// Only the start of a transcript is kept, so a timeout need not be waited out.
        const ENOUGH: Duration = Duration::from_millis(500);
        let (Some(_), Ok(program)) = (&self.oracle.jury.interactor, solution.program()) else {
            return Ok(None);
        };
        let limits = match verdict {
            Verdict::TimeLimit => solution.with_time_limit(ENOUGH).limits,
            _ => solution.limits,
        };
        let player = Player {
            program,
            limits,
            is_recorded: true,
        };
        match self.oracle.converse(player, case) {
            Ok(dialogue) if dialogue.ruling.as_ref().is_some_and(|it| it.is_accepted) => Ok(None),
            Ok(dialogue) => Ok(dialogue.transcript),
            // The verdict stands without its transcript.
            Err(Error::Judge(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
