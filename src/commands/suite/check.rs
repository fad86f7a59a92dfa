//! Whether stored inputs are valid, and the jury's solvers give their stored answers.

use std::time::{Duration, Instant};

use super::{Evidence, Table};
use crate::base::text::{counted, escape_line};
use crate::base::{Error, Result, workers};
use crate::exec::Start;
use crate::judge::Verdict;
use crate::oracle::{Invalid, JuryProgram, Layout, Oracle, Reply, TestCase};
use crate::problem::cases::Case;

/// All that `check` found out about one problem.
pub struct Checked {
    pub problem: String,
    pub folder: String,
    pub findings: Vec<Finding>,
    pub solutions: Option<Table>,
    /// What is wrong with a package as a whole, and what may be. Each is one escaped line.
    pub faults: Vec<String>,
    pub warnings: Vec<String>,
}

pub struct Finding {
    pub case: Case,
    pub outcome: Outcome,
    /// One escaped line: what is wrong, or what could not be checked.
    pub detail: String,
    pub time: Duration,
}

pub enum Outcome {
    Passed,
    /// Nothing is wrong, but no stored answer was confirmed.
    Unchecked,
    Invalid,
    /// A solver gives another answer.
    Disputed(Box<Evidence>),
}

impl Outcome {
    /// A verdict's code, or `INVALID`.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Passed => Verdict::Accepted.code(),
            Self::Unchecked => Verdict::Unchecked.code(),
            Self::Invalid => "INVALID",
            Self::Disputed(_) => Verdict::WrongAnswer.code(),
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Invalid | Self::Disputed(_))
    }
}

impl Checked {
    pub fn has_failure(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.outcome.is_failure())
            || !self.faults.is_empty()
            || self.solutions.as_ref().is_some_and(Table::has_failure)
    }

    /// Whether there was work, and none of it compared an output with an answer.
    pub fn is_unchecked(&self) -> bool {
        !self.findings.is_empty()
            && self
                .findings
                .iter()
                .all(|finding| matches!(finding.outcome, Outcome::Unchecked))
            && self.solutions.as_ref().is_none_or(Table::is_unchecked)
    }
}

pub fn check(oracle: &Oracle, cases: &[Case], layout: Layout) -> Result<Vec<Finding>> {
    let (count, name) = (counted(cases.len(), "case"), &oracle.problem.name);
    let label = format!("Checking {count} of {name}");
    oracle.events.stage(&label, Some(cases.len() as u64));
    workers::map(cases, |case| {
        let started = Instant::now();
        let (outcome, detail) = examine(oracle, case, layout).map_err(|error| match error {
            Error::Judge(cause) => Error::Judge(format!("{}: {cause}", case.label())),
            error => error,
        })?;
        oracle.events.advance(1);
        Ok(Finding {
            case: case.clone(),
            outcome,
            detail,
            time: started.elapsed(),
        })
    })
}

fn examine(oracle: &Oracle, stored: &Case, layout: Layout) -> Result<(Outcome, String)> {
    let invalid = |invalid: Invalid| Ok((Outcome::Invalid, invalid.in_file(stored.label())));
    let case = match oracle.stored(stored, layout)? {
        Ok(case) => case.without_instance(),
        Err(flaw) => return invalid(flaw),
    };
    if oracle.has_dialogue() {
        return examine_dialogue(oracle, &case);
    }
    // With no stored answer the solvers can still be held to each other.
    let mut standard = case
        .answer()
        .cloned()
        .map(|answer| (answer, "the stored answer".to_owned()));
    let (mut has_answered, mut note) = (false, String::new());
    for solver in oracle.jury.solvers() {
        // Large cases are the model's. Waiting long for the reference to fail on each would gain nothing.
        let patience = match has_answered {
            true => oracle.problem.time_limit.min(JuryProgram::PATIENCE),
            false => JuryProgram::PATIENCE.max(oracle.problem.time_limit),
        };
        let output = match solver.answer(case.input(), patience, Start::Cold)? {
            Reply::TooLarge(_) if has_answered => {
                note = format!("too large for {solver}");
                continue;
            }
            reply => reply.required()?,
        };
        has_answered = true;
        match &standard {
            Some((answer, whose)) => {
                let comparison = oracle.compare(&case, answer, &output)?;
                if !comparison.is_accepted {
                    if let Some(flaw) = oracle.forbids(&output)? {
                        return invalid(flaw);
                    }
                    let detail = format!("{solver} disagrees with {whose}: {}", comparison.detail);
                    return Ok((
                        Outcome::Disputed(Box::new(Evidence::of_output(
                            comparison.difference,
                            &output,
                        )?)),
                        detail,
                    ));
                }
            }
            None => standard = Some((output, solver.to_string())),
        }
    }
    if let Some((answer, _)) = &standard
        && let Some(flaw) = oracle.forbids(answer)?
    {
        return invalid(flaw);
    }
    Ok(match (case.answer(), has_answered) {
        (Some(_), true) => (Outcome::Passed, note),
        (None, _) => (Outcome::Unchecked, "it has no stored answer".into()),
        (_, false) => (
            Outcome::Unchecked,
            "the problem has no reference to confirm its answer".into(),
        ),
    })
}

/// There is no answer to confirm, so the jury's quickest solver must be accepted.
fn examine_dialogue(oracle: &Oracle, case: &TestCase) -> Result<(Outcome, String)> {
    let Ok(solver) = oracle.jury.quickest() else {
        return Ok((
            Outcome::Unchecked,
            "the problem has no reference to try on it".into(),
        ));
    };
    Ok(match oracle.solver_dialogue(solver, case)? {
        Ok(_) => (Outcome::Passed, String::new()),
        Err(failure) => (
            Outcome::Disputed(Box::default()),
            escape_line(failure.to_string()),
        ),
    })
}
