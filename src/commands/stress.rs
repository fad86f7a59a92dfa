//! `stress` and `shrink`: finding a failure, then shrinking, confirming and saving it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::{package, suite};
use crate::base::text::escape_line;
use crate::base::{Blob, Error, Result};
use crate::exec::{Built, Source, Start};
use crate::judge::{Judge, Solution, Verdict};
use crate::oracle::{Authority, Jury, Oracle};
use crate::problem::cases::{self, Case, Content};
use crate::search::driver::Driver;
use crate::search::stress::{SearchOptions, search};
use crate::search::{Counterexample, Origin, Outcome, Statistics, shrink};

/// What to do with a failure.
#[derive(Debug, Clone, Copy)]
pub struct FailureOptions<'a> {
    /// Where it is saved.
    pub folder: &'a Path,
    pub seed: u64,
    pub shrinks: bool,
    /// How long shrinking one failure may take, if less than it would by itself.
    pub shrink_time: Option<Duration>,
}

/// One problem's run.
pub struct Findings {
    pub seed: u64,
    /// Nothing for `shrink`.
    pub statistics: Option<Statistics>,
    pub results: Vec<Finding>,
}

pub struct Finding {
    /// Nothing for the problem's own fast solver.
    pub source: Option<Source>,
    pub solution: Solution,
    pub outcome: Outcome,
}

impl Finding {
    pub fn verdict(&self) -> Option<Verdict> {
        self.outcome.judgement().map(|judgement| judgement.verdict)
    }

    pub fn has_failed(&self) -> bool {
        self.verdict().is_some_and(Verdict::is_failure)
    }
}

/// Stresses the solutions in `named`, or if there are none the problem's own fast one.
pub fn stress(
    judge: &mut Judge,
    named: &[Source],
    searching: SearchOptions<'_>,
    options: FailureOptions<'_>,
) -> Result<Findings> {
    if !judge.oracle.can_generate() {
        return Err(judge.oracle.nothing_generates());
    }
    let mut results = build(judge, named)?;
    let solutions: Vec<_> = results.iter().map(|it| it.solution.clone()).collect();
    let drafts = Drafts::new(options.folder, searching.saved);
    let keep_draft = |found: &Counterexample| drafts.keep(&judge.oracle, found);
    let mut driver = Driver::new(judge, &solutions).on_failure(&keep_draft);
    search(&mut driver, searching)?;
    for (result, outcome) in results.iter_mut().zip(driver.outcomes) {
        result.outcome = outcome;
        conclude(judge, result, options)?;
    }
    Ok(Findings {
        seed: options.seed,
        statistics: Some(driver.statistics),
        results,
    })
}

/// Shrinks `input`, from the file `name`, for each of the solutions that fail it.
pub fn shrink(
    judge: &mut Judge,
    named: &[Source],
    (input, name): (&Blob, &str),
    options: FailureOptions<'_>,
) -> Result<Findings> {
    let mut results = build(judge, named)?;
    let case = judge.oracle.case(input)?.required(name)?;
    let origin = match cases::is_marked_untrusted(Path::new(name)) {
        true => Origin::GivenUntrusted,
        false => Origin::Given,
    };
    for result in &mut results {
        let judgement = judge.judge(&result.solution, &case, Start::Cold)?;
        if judgement.verdict == Verdict::Unchecked && case.expected().is_none() {
            judge.oracle.jury.quickest()?;
            return Err(Error::Judge(format!(
                "{}: too large for the reference, so the output cannot be checked; name a `model`",
                escape_line(name)
            )));
        }
        result.outcome = Outcome::of(&case, &origin, judgement);
    }
    for result in &mut results {
        conclude(judge, result, options)?;
    }
    Ok(Findings {
        seed: options.seed,
        statistics: None,
        results,
    })
}

/// Builds the solutions and the jury, and settles who gives the answers.
fn build(judge: &mut Judge, named: &[Source]) -> Result<Vec<Finding>> {
    let mut sources = suite::sources(named, judge)?;
    let problem = judge.problem();
    let package = problem.package.as_ref().filter(|_| named.is_empty());
    let are_peers = package.is_some_and(|package| !package.names_main_solution);
    if package.is_some() {
        sources = package::other_accepted(judge)?;
    }
    let is_reference = |source: &Source| problem.reference.iter().any(|it| it.source == *source);
    if problem.package.is_some() && sources.iter().any(is_reference) {
        judge.events().notice("the package's only accepted solution gives the answers too, so it can only be caught crashing or timing out");
    }
    let solutions = match (problem.builtin(), &problem.model) {
        _ if !sources.is_empty() => judge.build_with_jury(&sources)?,
        (Some(builtin), _) => {
            let name = format!("the fast {} solver", builtin.name());
            vec![judge.solution(name, Built::Ready(Arc::new(builtin.fast)))]
        }
        (None, Some(model)) if problem.reference.is_some() => {
            judge.build_with_jury(&[model.as_solution()])?
        }
        (None, _) => return Err(Error::Input("which solution? Name one; without one, the problem needs a `model` and a `reference` to compare".into())),
    };
    if sources.is_empty() {
        judge.oracle.authority = Authority::Reference;
    }
    if are_peers {
        judge.oracle.authority = Authority::Peer;
    }
    judge.compare_with_one_of(&solutions);
    if judge.oracle.jury.quickest().is_err() && judge.problem().never_answer.is_some() {
        return Err(Jury::nobody_answers());
    }
    let mut sources = sources.into_iter();
    let finding = |solution| Finding {
        source: sources.next(),
        outcome: Outcome::before_any_run(&solution),
        solution,
    };
    Ok(solutions.into_iter().map(finding).collect())
}

/// Shrinks, confirms and saves the solution's counterexample, if it has one.
fn conclude(judge: &Judge, result: &mut Finding, options: FailureOptions<'_>) -> Result<()> {
    let (Outcome::Failed(found), solution) = (&mut result.outcome, &result.solution) else {
        return Ok(());
    };
    if options.shrinks {
        let task = shrink::Task {
            judge,
            solution,
            seed: options.seed,
            deadline: (options.shrink_time).and_then(|time| Instant::now().checked_add(time)),
        };
        task.run(found)?;
    }
    found.confirm(judge, solution)?;
    // The counterexample is worth showing even where it cannot be kept.
    if let Err(error) = found.save(&judge.oracle, options.folder) {
        (judge.events()).notice(format!("the case is not saved: {error}"));
    }
    Ok(())
}

/// Failing inputs that are saved as soon as they are found, so that even a killed process loses none.
/// They have no answers, since none is confirmed yet, and they are removed when the run ends.
struct Drafts<'a> {
    folder: &'a Path,
    /// The folder's earlier cases, which are never removed.
    saved: &'a [Case],
    paths: Mutex<Vec<PathBuf>>,
}

impl<'a> Drafts<'a> {
    fn new(folder: &'a Path, saved: &'a [Case]) -> Self {
        Self {
            folder,
            saved,
            paths: Mutex::default(),
        }
    }

    fn keep(&self, oracle: &Oracle, found: &Counterexample) {
        if found.case.stored().is_some() {
            return;
        }
        // A folder that cannot be written to is reported when the final case is saved.
        if let Ok(assumptions) = found.doubts(oracle)
            && let Ok(path) = cases::save_assuming(
                self.folder,
                "unshrunk",
                found.case.input(),
                None,
                &assumptions,
            )
            && (self.saved.iter()).all(|case| case.input != Content::File(path.clone()))
        {
            let mut paths = self.paths.lock().unwrap_or_else(PoisonError::into_inner);
            paths.push(path);
        }
    }
}

impl Drop for Drafts<'_> {
    fn drop(&mut self) {
        let paths = self.paths.get_mut().unwrap_or_else(PoisonError::into_inner);
        for path in paths {
            // A draft that stays behind is only one more valid input.
            let _ = fs::remove_file(&path);
            cases::remove_mark(path);
        }
    }
}
