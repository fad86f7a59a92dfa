//! Trusting a warm run only as far as a cold one agrees, and noticing programs that disagree with themselves.

use super::{Judge, Judgement, Solution, Verdict};
use crate::base::Result;
use crate::compare::identical;
use crate::exec::Start;
use crate::oracle::TestCase;

/// How often a run is repeated to tell a warm start's fault from the program's own.
const REPEATS: usize = 6;

impl Judge {
    /// Judges warm where that is possible. A failure, and with `sample` any run, is settled by a cold run.
    pub fn screen(&self, solution: &Solution, case: &TestCase, sample: bool) -> Result<Judgement> {
        let was_warm = solution.is_warm();
        let first = self.judge(solution, case, Start::Warm)?;
        if was_warm && (sample || !first.verdict.is_pass()) {
            return self.confirm(solution, case, &first);
        }
        Ok(first)
    }

    /// Repeats cold the run that gave `earlier`. If they differ, finds out why and says so.
    pub fn confirm(
        &self,
        solution: &Solution,
        case: &TestCase,
        earlier: &Judgement,
    ) -> Result<Judgement> {
        let mut cold = self.judge(solution, case, Start::Cold)?;
        // A run near a limit may fall on either side of it, which does not make the program erratic.
        let is_at_limit =
            |run: &Judgement| matches!(run.verdict, Verdict::TimeLimit | Verdict::MemoryLimit);
        if agree(&cold, earlier)? || is_at_limit(&cold) || is_at_limit(earlier) {
            return Ok(cold);
        }
        let mut is_erratic = !solution.is_warm();
        for _ in 0..REPEATS {
            if is_erratic && cold.verdict.is_failure() {
                break;
            }
            let again = self.judge(solution, case, Start::Cold)?;
            is_erratic = is_erratic
                || !agree(&again, &cold)?
                || !agree(&self.judge(solution, case, Start::Warm)?, earlier)?;
            if again.verdict.is_failure() {
                cold = again;
            }
        }
        let name = solution.title();
        if is_erratic {
            self.events().notice(format!("{name} is non-deterministic: runs on one input differ. Look for uninitialised memory, an index out of bounds, or randomness"));
        } else if let Ok(program) = solution.program() {
            program.stay_cold(&name);
        }
        Ok(Judgement { is_erratic, ..cold })
    }
}

/// Only wrong outputs are compared: accepted ones may differ, and a crash cuts its output anywhere.
fn agree(one: &Judgement, other: &Judgement) -> Result<bool> {
    let is_wrong = matches!(one.verdict, Verdict::WrongAnswer | Verdict::Disagrees);
    Ok(one.verdict == other.verdict && (!is_wrong || identical(&one.stdout, &other.stdout)?))
}
