//! Adding cases until each of the given wrong solutions fails, in every group.

use std::time::Duration;

use super::{Set, group_formats};
use crate::base::{Error, Result};
use crate::exec::Start;
use crate::judge::{Judge, Judgement, Solution, Verdict};
use crate::search::Outcome;
use crate::search::driver::{Budget, Driver, Proposal};
use crate::search::stress::{SearchOptions, search};
use crate::spec::Format;

/// A solution's verdict, and the hash of the case that gives it.
type Failure = (Verdict, String);

/// What became of one wrong solution.
#[derive(Debug, Clone)]
pub struct Kill {
    pub solution: String,
    /// Nothing if it could not be broken.
    pub by: Option<Failure>,
    /// The groups that it still passes.
    pub wins: Vec<String>,
}

impl Set {
    /// Searches for at most `time` in each group where a solution passes all the cases so far.
    pub fn kill(&mut self, judge: &Judge, solutions: &[Solution], time: Duration) -> Result<()> {
        for solution in solutions {
            (solution.program()).map_err(|judgement| cannot_run(solution, &judgement))?;
        }
        for solution in solutions {
            judge
                .events()
                .stage(&format!("Trying {}", solution.name), None);
            let (mut by, mut wins) = (None, Vec::new());
            for (index, format) in group_formats(&judge.oracle).into_iter().enumerate() {
                let group = judge.problem().groups.get(index).map(|group| &group.name);
                let failure = match self.known_failure(judge, solution, group)? {
                    Some(failure) => Some(failure),
                    None => self.new_failure(judge, solution, format, time)?,
                };
                wins.extend(group.filter(|_| failure.is_none()).cloned());
                by = by.or(failure);
            }
            let solution = solution.name.clone();
            self.kills.push(Kill { solution, by, wins });
        }
        Ok(())
    }

    fn known_failure(
        &self,
        judge: &Judge,
        solution: &Solution,
        group: Option<&String>,
    ) -> Result<Option<Failure>> {
        let entries = self.entries.iter();
        let entries: Vec<_> = entries
            .filter(|it| group.is_none_or(|name| it.groups.contains(name)))
            .collect();
        let cases: Vec<_> = entries.iter().map(|entry| &entry.case).collect();
        match judge.first_failure(solution, &cases, Start::Warm)? {
            Some((_, judgement)) if !judgement.verdict.is_failure() => {
                Err(cannot_run(solution, &judgement))
            }
            failure => {
                Ok(failure.map(|(at, judgement)| (judgement.verdict, entries[at].hash.clone())))
            }
        }
    }

    /// The case is not shrunk: at its full size it is likelier to catch similar solutions too.
    fn new_failure(
        &mut self,
        judge: &Judge,
        solution: &Solution,
        within: Option<&Format>,
        time: Duration,
    ) -> Result<Option<Failure>> {
        let budget = Budget {
            count: None,
            time: Some(time),
        };
        let mut driver = Driver::new(judge, std::slice::from_ref(solution));
        search(
            &mut driver,
            SearchOptions {
                within,
                ..SearchOptions::new(self.seed, budget)
            },
        )?;
        let found = match driver.outcomes.remove(0) {
            Outcome::Passed => return Ok(None),
            Outcome::NotRun(judgement) => return Err(cannot_run(solution, &judgement)),
            Outcome::Failed(found) => found,
        };
        let case = match judge.oracle.insist_on_answer(found.case) {
            Err(Error::Judge(error)) => {
                let name = solution.title();
                judge.events().notice(format!(
                    "{name} fails an input that has no answer, since {error}"
                ));
                return Ok(None);
            }
            case => case?,
        };
        let hash = self.add(
            &judge.oracle,
            "kill",
            Proposal {
                case,
                origin: found.origin,
            },
        )?;
        Ok(Some((found.judgement.verdict, hash)))
    }
}

fn cannot_run(
    solution: &Solution,
    Judgement {
        verdict, detail, ..
    }: &Judgement,
) -> Error {
    match verdict {
        Verdict::CompileError => {
            Error::Input(format!("{} does not compile: {detail}", solution.title()))
        }
        _ => Error::Judge(format!("cannot judge {}: {detail}", solution.title())),
    }
}
