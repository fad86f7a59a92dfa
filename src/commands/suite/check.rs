//! Whether stored inputs are valid, and the jury's solvers give their stored answers.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Evidence, Table, inputs};
use crate::base::text::counted;
use crate::base::{Blob, Result, interrupt};
use crate::exec::Start;
use crate::judge::{Invalid, Judge, JuryProgram, Reply, Verdict};
use crate::problem::cases::{Case, Content};

/// All that `check` found out about one problem.
pub struct Checked {
    pub problem: String,
    pub folder: String,
    pub findings: Vec<Finding>,
    pub solutions: Option<Table>,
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

/// With `strict`, an input must have a judge's exact whitespace too.
pub fn check(judge: &Judge, cases: &[Case], strict: bool) -> Result<Vec<Finding>> {
    let label = format!(
        "Checking {} of {}",
        counted(cases.len(), "case"),
        judge.problem.name
    );
    judge.events.stage(&label, Some(cases.len() as u64));
    super::in_order(cases.par_iter().enumerate(), |(_, case)| {
        interrupt::check()?;
        let started = Instant::now();
        let (outcome, detail) =
            examine(judge, case, strict).map_err(|error| super::on_case(error, case, None))?;
        judge.events.advance(1);
        Ok(Finding {
            case: case.clone(),
            outcome,
            detail,
            time: started.elapsed(),
        })
    })
}

fn examine(judge: &Judge, case: &Case, strict: bool) -> Result<(Outcome, String)> {
    let invalid = |invalid: Invalid| Ok((Outcome::Invalid, invalid.in_file(case.label())));
    let input = match valid_input(judge, case, strict)? {
        Ok(input) => input,
        Err(flaw) => return invalid(flaw),
    };
    let stored = case.answer.as_ref().map(Content::open).transpose()?;
    // With no stored answer the solvers can still be held to each other.
    let mut standard = stored
        .clone()
        .map(|answer| (answer, "the stored answer".to_owned()));
    let (mut has_answered, mut note) = (false, String::new());
    for solver in [&judge.jury.model, &judge.jury.reference]
        .into_iter()
        .flatten()
    {
        // Large cases are the model's. Waiting long for the reference to fail on each would gain nothing.
        let patience = match has_answered {
            true => judge.problem.time_limit.min(JuryProgram::PATIENCE),
            false => JuryProgram::PATIENCE.max(judge.problem.time_limit),
        };
        let output = match solver.answer(&input, patience, Start::Cold)? {
            Reply::Overwhelmed(_) if has_answered => {
                note = format!("too large for {solver}");
                continue;
            }
            reply => reply.required()?,
        };
        has_answered = true;
        match &standard {
            Some((answer, whose)) => {
                let judgement = judge.judge_output(&input, answer, &output)?;
                if judgement.verdict.is_failure() {
                    if let Some(flaw) = judge.forbids(&output)? {
                        return invalid(flaw);
                    }
                    let detail = format!("{solver} disagrees with {whose}: {}", judgement.detail);
                    return Ok((
                        Outcome::Disputed(Box::new(Evidence::of(judgement)?)),
                        detail,
                    ));
                }
            }
            None => standard = Some((output, solver.to_string())),
        }
    }
    if let Some((answer, _)) = &standard
        && let Some(flaw) = judge.forbids(answer)?
    {
        return invalid(flaw);
    }
    Ok(match (stored, has_answered) {
        (Some(_), true) => (Outcome::Passed, note),
        (None, _) => (Outcome::Unchecked, "it has no stored answer".into()),
        (_, false) => (
            Outcome::Unchecked,
            "the problem has no reference to confirm its answer".into(),
        ),
    })
}

fn valid_input(judge: &Judge, case: &Case, strict: bool) -> Result<Result<Blob, Invalid>> {
    let mut stored = case.input.open()?;
    if !strict {
        stored = inputs::undescribed_cleaned(judge, stored)?;
    }
    let admitted = match judge.read(&stored)? {
        Ok(admitted) => admitted,
        Err(invalid) => return Ok(Err(invalid)),
    };
    if strict
        && let (Some(format), Some(instance)) = (&judge.problem.format, &admitted.instance)
        && let Err(flaw) = format.check_layout(&stored.bytes()?, instance)
    {
        return Ok(Err(flaw.into()));
    }
    Ok(Ok(admitted.input))
}
