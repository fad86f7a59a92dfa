//! Adding cases until each of the given wrong solutions fails.

use std::time::Duration;

use super::{Entry, Set};
use crate::base::text::escape_line;
use crate::base::{Error, Result, Shard, race};
use crate::exec::Start;
use crate::judge::{JuryProgram, Solution, Verdict};
use crate::search::stress::{self, Origin, Plan};
use crate::search::trials::Trials;

/// What became of one wrong solution.
#[derive(Debug, Clone)]
pub struct Kill {
    pub solution: String,
    /// Its verdict, and the hash of the case that gives it. Nothing if it could not be broken.
    pub by: Option<(Verdict, String)>,
}

impl Set {
    /// Searches for at most `time` for each solution that passes all the cases so far.
    pub fn kill(
        &mut self,
        trials: &Trials<'_>,
        solutions: &[Solution],
        time: Duration,
    ) -> Result<()> {
        for solution in solutions {
            if let Some(message) = solution.refusal() {
                let cause = message
                    .lines()
                    .find(|line| line.contains("error"))
                    .unwrap_or_default();
                return Err(Error::Input(format!(
                    "{} does not compile: {}",
                    escape_line(&solution.name),
                    escape_line(cause)
                )));
            }
        }
        for solution in solutions {
            trials
                .judge
                .events
                .stage(&format!("Trying {}", solution.name), None);
            let fails = |at: u64| {
                let entry = &self.entries[at as usize];
                let verdict = trials
                    .judge
                    .screen(solution, &entry.input, Some(&entry.answer), false)?
                    .judgement
                    .verdict;
                Ok(verdict.is_failure().then(|| (verdict, entry.hash.clone())))
            };
            let by = match race::first(self.entries.len() as u64, || true, fails)?.1 {
                Some(by) => Some(by),
                None => self.hunt(trials, solution, time)?,
            };
            self.kills.push(Kill {
                solution: solution.name.clone(),
                by,
            });
        }
        Ok(())
    }

    /// The case is not shrunk: at its full size it is likelier to catch the solution's relatives too.
    fn hunt(
        &mut self,
        trials: &Trials<'_>,
        solution: &Solution,
        time: Duration,
    ) -> Result<Option<(Verdict, String)>> {
        let plan = Plan {
            saved: &[],
            seed: self.seed,
            count: None,
            time: Some(time),
            shard: Shard::WHOLE,
        };
        let Some(hit) = stress::search(trials, std::slice::from_ref(solution), plan)?
            .hits
            .pop()
            .flatten()
        else {
            return Ok(None);
        };
        let Origin::Generated { index, family } = hit.origin else {
            return Ok(None);
        };
        let answer = match hit.specimen.answer {
            Some(answer) => answer,
            None => match trials
                .judge
                .jury
                .quickest()?
                .answer(&hit.specimen.input, JuryProgram::PATIENCE, Start::Cold)?
                .required()
            {
                Ok(answer) => answer,
                Err(error) => {
                    trials.judge.events.notice(format!(
                        "{} fails an input that has no answer, since {error}",
                        escape_line(&solution.name)
                    ));
                    return Ok(None);
                }
            },
        };
        let entry = Entry::new(
            format!("kill-{family}"),
            family,
            Some(index),
            hit.specimen.input,
            answer,
        )?;
        let by = (hit.specimen.judgement.verdict, entry.hash.clone());
        self.add(entry);
        Ok(Some(by))
    }
}
