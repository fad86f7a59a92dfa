//! Getting an input's answer from whichever of the jury's solvers should give it.

use std::sync::atomic::Ordering;
use std::time::Duration;

use super::ceiling::Bulk;
use super::{Authority, Trials};
use crate::base::text::escape_block;
use crate::base::{Blob, Error, Result};
use crate::exec::Start;
use crate::judge::{Jury, JuryProgram, Reply};
use crate::spec::Instance;

/// How long a reference gets before its input counts as too large for it.
const SLOW: Duration = Duration::from_secs(1);
/// How long it gets where no smaller input would help.
const STUCK: Duration = Duration::from_secs(5);

#[derive(Debug, Clone)]
pub enum Answer {
    Known(Blob),
    /// Too large for the reference, and there is no model. A crash or a timeout still shows.
    Beyond,
    /// The answer that no valid input has.
    Forbidden,
    /// The solver crashed or hung.
    Failed(Error),
}

impl Trials<'_> {
    /// `instance` is the input under the problem's own description, if there is one.
    pub fn answer(&self, input: &Blob, instance: Option<&Instance>) -> Result<Answer> {
        let Jury {
            reference, model, ..
        } = &self.judge.jury;
        let model = model
            .as_ref()
            .filter(|_| self.authority != Authority::Reference);
        let answer = match (reference, model) {
            // A built-in's fast solver is checked against the naive one before any failure is reported.
            (_, Some(model))
                if self.authority == Authority::Model
                    || reference.as_ref().is_none_or(JuryProgram::is_in_process) =>
            {
                ask(model, input)?
            }
            (Some(reference), None) if reference.is_in_process() => ask(reference, input)?,
            (Some(reference), _) => match (
                self.ask_slow(reference, input, instance, model.is_some())?,
                model,
            ) {
                (Answer::Beyond, Some(model)) => ask(model, input)?,
                (answer, _) => answer,
            },
            (None, _) => return Err(Jury::nobody_answers()),
        };
        match &answer {
            Answer::Known(known) if self.judge.forbids(known)?.is_some() => Ok(Answer::Forbidden),
            _ => Ok(answer),
        }
    }

    pub fn reference_time(&self) -> Duration {
        Duration::from_micros(self.reference_micros.load(Ordering::Relaxed))
    }

    fn bulk(&self, input: &Blob, instance: Option<&Instance>) -> Bulk {
        self.judge
            .problem
            .format
            .as_ref()
            .zip(instance)
            .map_or_else(
                || Bulk::of_bytes(input.len()),
                |(format, instance)| Bulk::of(format, instance),
            )
    }

    fn ask_slow(
        &self,
        reference: &JuryProgram,
        input: &Blob,
        instance: Option<&Instance>,
        has_model: bool,
    ) -> Result<Answer> {
        let bulk = self.bulk(input, instance);
        if !self.ceiling.allows(bulk) {
            return Ok(Answer::Beyond);
        }
        // With neither a description nor a model, the generator decides the size and we cannot lower it.
        let must_finish = bulk.is_tiny() || (instance.is_none() && !has_model);
        let patience = if must_finish { STUCK } else { SLOW };
        let reply = reference.answer(input, patience, Start::Warm)?;
        let taken = match reply {
            Reply::Given(_, time) => time,
            Reply::Overwhelmed(_) => patience,
            Reply::Crashed(_) => Duration::ZERO,
        };
        self.reference_micros
            .fetch_add(taken.as_micros() as u64, Ordering::Relaxed);
        Ok(match reply {
            Reply::Given(answer, time) => {
                if !must_finish && time > SLOW / 4 {
                    self.ceiling.lower(bulk, if has_model { 100 } else { 150 });
                }
                Answer::Known(answer)
            }
            Reply::Overwhelmed(_) if !must_finish => {
                self.ceiling.lower(bulk, 70);
                Answer::Beyond
            }
            Reply::Overwhelmed(error) | Reply::Crashed(error) => Answer::Failed(error),
        })
    }

    /// Has the reference, started cold, confirm `answer`. Gives its title if it did, and nothing if
    /// there is none or the input is too large for it. A disagreement means that we cannot judge.
    pub fn vouch(&self, input: &Blob, answer: &Blob, patience: Duration) -> Result<Option<String>> {
        if let Some(reference) = &self.judge.jury.reference
            && self.repeats(reference, input, answer, patience)?
        {
            return Ok(Some(reference.to_string()));
        }
        self.repeat_model(input, answer).map(|()| None)
    }

    /// As [`Self::vouch`], for many inputs: sizes that the reference did not finish are not tried again.
    pub fn cross_check(
        &self,
        input: &Blob,
        instance: Option<&Instance>,
        answer: &Blob,
    ) -> Result<bool> {
        let bulk = self.bulk(input, instance);
        if !self.ceiling.allows(bulk) {
            return self.repeat_model(input, answer).map(|()| false);
        }
        let is_checked = self.vouch(input, answer, 2 * SLOW)?.is_some();
        if !is_checked {
            self.ceiling.lower(bulk, 100);
        }
        Ok(is_checked)
    }

    /// No answer is reported or saved on a warm run's word alone.
    fn repeat_model(&self, input: &Blob, answer: &Blob) -> Result<()> {
        match &self.judge.jury.model {
            Some(model) if !model.is_in_process() && self.authority != Authority::Reference => self
                .repeats(model, input, answer, JuryProgram::PATIENCE)
                .map(drop),
            _ => Ok(()),
        }
    }

    /// Whether `solver`, started cold, finishes. It is an error if it then disputes `answer`.
    fn repeats(
        &self,
        solver: &JuryProgram,
        input: &Blob,
        answer: &Blob,
        patience: Duration,
    ) -> Result<bool> {
        let trusted = match solver.answer(input, patience, Start::Cold)? {
            Reply::Given(trusted, _) => trusted,
            Reply::Overwhelmed(_) => return Ok(false),
            Reply::Crashed(error) => return Err(with_input(&error, input)),
        };
        let ruling = self.judge.judge_output(input, &trusted, answer)?;
        if !ruling.verdict.is_failure() {
            return Ok(true);
        }
        let other = self
            .judge
            .jury
            .model
            .as_ref()
            .filter(|model| !std::ptr::eq(*model, solver));
        let other = other.map_or_else(|| "its own earlier run".into(), JuryProgram::to_string);
        Err(with_input(
            &Error::Judge(format!(
                "{solver} disagrees with {other}: {}",
                ruling.detail
            )),
            input,
        ))
    }
}

fn ask(solver: &JuryProgram, input: &Blob) -> Result<Answer> {
    Ok(solver
        .answer(input, JuryProgram::PATIENCE, Start::Warm)?
        .required()
        .map_or_else(Answer::Failed, Answer::Known))
}

/// Adds the input on which the jury failed, or its start.
pub fn with_input(error: &Error, input: &Blob) -> Error {
    const SHOWN: usize = 600;
    let head = input.head(SHOWN).map(escape_block).unwrap_or_default();
    let which = if input.len() > SHOWN as u64 {
        format!("an input of {} bytes that starts", input.len())
    } else {
        "this input".into()
    };
    Error::Judge(format!("{error}\non {which}:\n{}", head.trim_end()))
}
