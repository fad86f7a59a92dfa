//! Trusting a warm run only as far as a cold one agrees, and noticing programs that disagree with themselves.

use super::{Judge, Judgement, Solution, Verdict};
use crate::base::text::escape_line;
use crate::base::{Blob, Result};
use crate::compare::identical;
use crate::exec::Start;

/// How often a run is repeated to tell a warm start's fault from the program's own.
const REPEATS: usize = 6;

/// A cold run's judgement.
#[derive(Debug, Clone)]
pub struct Confirmed {
    pub judgement: Judgement,
    /// Whether other runs on the same input ended differently.
    pub is_erratic: bool,
}

/// Which passing cases run cold as well: a few early ones of each size, and then ever fewer.
pub fn is_sampled(nth: u64) -> bool {
    matches!(nth, 2 | 20 | 40 | 256) || nth % 2048 == 1024
}

impl Judge {
    /// Judges warm where that is possible. A failure, and with `sample` any run, is settled by a cold run.
    pub fn screen(
        &self,
        solution: &Solution,
        input: &Blob,
        answer: Option<&Blob>,
        sample: bool,
    ) -> Result<Confirmed> {
        let was_warm = solution.is_warm();
        let first = self.judge(solution, input, answer, Start::Warm)?;
        if was_warm && (sample || first.verdict.is_failure()) {
            return self.confirm(solution, input, answer, &first);
        }
        Ok(Confirmed {
            judgement: first,
            is_erratic: false,
        })
    }

    /// Repeats cold the run that gave `earlier`. If they differ, finds out why and says so.
    pub fn confirm(
        &self,
        solution: &Solution,
        input: &Blob,
        answer: Option<&Blob>,
        earlier: &Judgement,
    ) -> Result<Confirmed> {
        let mut cold = self.judge(solution, input, answer, Start::Cold)?;
        if agree(&cold, earlier)? {
            return Ok(Confirmed {
                judgement: cold,
                is_erratic: false,
            });
        }
        // A run near a limit falls on either side of it, and that is nobody's fault.
        if [&cold, earlier]
            .iter()
            .any(|run| matches!(run.verdict, Verdict::TimeLimit | Verdict::MemoryLimit))
        {
            return Ok(Confirmed {
                judgement: cold,
                is_erratic: false,
            });
        }
        let mut is_erratic = !solution.is_warm();
        for _ in 0..REPEATS {
            if is_erratic && cold.verdict.is_failure() {
                break;
            }
            let again = self.judge(solution, input, answer, Start::Cold)?;
            is_erratic = is_erratic
                || !agree(&again, &cold)?
                || !agree(&self.judge(solution, input, answer, Start::Warm)?, earlier)?;
            if again.verdict.is_failure() {
                cold = again;
            }
        }
        let name = escape_line(&solution.name);
        if is_erratic {
            self.events.notice(format!("{name} is non-deterministic: runs on one input differ. Look for uninitialised memory, an index out of bounds, or randomness"));
        } else if let Some(program) = solution.program() {
            program.stay_cold(&name);
        }
        Ok(Confirmed {
            judgement: cold,
            is_erratic,
        })
    }
}

/// Accepted outputs may differ, and a crashed run's output is cut at no fixed place.
fn agree(one: &Judgement, other: &Judgement) -> Result<bool> {
    Ok(one.verdict == other.verdict
        && (one.verdict != Verdict::WrongAnswer || identical(&one.stdout, &other.stdout)?))
}
