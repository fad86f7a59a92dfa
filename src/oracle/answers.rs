//! Getting an input's answer from the right solver, and confirming it before it is reported or saved.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::size_limit::InputSize;
use super::{JuryProgram, Oracle, Reply, TestCase, with_input};
use crate::base::{Blob, Error, Result};
use crate::exec::Start;

/// How long a reference gets before its input counts as too large for it.
const SLOW: Duration = Duration::from_secs(1);
/// How long it gets where no smaller input would help.
const STUCK: Duration = Duration::from_secs(5);

/// Who answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Authority {
    /// The reference wherever it finishes in good time, and the model on larger inputs.
    Shared,
    /// The model alone, if there is one, so that no answer depends on how fast the machine is.
    Model,
    /// The reference alone, for when the model is what is being tested.
    Reference,
    /// There is no jury, and one of the solutions stands in as the reference.
    Peer,
}

/// An answer; nothing if no solver can give one; or how a solver crashed or hung.
type Answer = Result<Option<Blob>>;

impl Oracle {
    pub(super) fn ask_solvers(&self, case: &TestCase) -> Result<Answer> {
        if self.has_dialogue() {
            return self.dialogue_answer(case);
        }
        let ask = |solver: &JuryProgram| {
            let reply = solver.answer(case.input(), JuryProgram::PATIENCE, Start::Warm)?;
            Ok(reply.required().map(Some))
        };
        match (&self.jury.reference, self.model()) {
            (None, None) => Ok(Ok(None)),
            (None, Some(model)) => ask(model),
            // A built-in's fast solver is checked against the naive one before a failure is reported.
            (Some(reference), Some(model))
                if self.authority == Authority::Model || reference.is_in_process() =>
            {
                ask(model)
            }
            (Some(reference), None) if reference.is_in_process() => ask(reference),
            (Some(reference), model) => match (self.ask_reference(reference, case)?, model) {
                (Ok(None), Some(model)) => ask(model),
                // A peer's crash is found when the peer itself is judged.
                (Err(_), _) if self.authority == Authority::Peer => Ok(Ok(None)),
                (answer, _) => Ok(answer),
            },
        }
    }

    fn model(&self) -> Option<&JuryProgram> {
        let model = self.jury.model.as_ref();
        model.filter(|_| self.authority != Authority::Reference)
    }

    /// Asks a reference that may be slow, and learns which sizes are too large for it.
    fn ask_reference(&self, reference: &JuryProgram, case: &TestCase) -> Result<Answer> {
        let (size, has_model) = (self.size_of(case)?, self.model().is_some());
        if !self.size_limit.allows(size) {
            return Ok(Ok(None));
        }
        // With neither a description nor a model, the generator decides the size and we cannot lower it.
        let must_finish = size.is_tiny() || (case.instance.is_none() && !has_model);
        // An input that may be invalid is not worth a long wait.
        let patience = match must_finish && !self.may_draw_invalid() {
            true => STUCK,
            false => SLOW,
        };
        let (answer, time) = match reference.answer(case.input(), patience, Start::Warm)? {
            Reply::Given(answer, time) => {
                if !must_finish && time > SLOW / 4 {
                    let percent = if has_model { 100 } else { 150 };
                    self.size_limit.lower(size, percent);
                }
                (Ok(Some(answer)), time)
            }
            Reply::TooLarge(_) if !must_finish => {
                self.size_limit.lower(size, 70);
                (Ok(None), patience)
            }
            Reply::TooLarge(error) => (Err(error), patience),
            Reply::Crashed(error) => (Err(error), Duration::ZERO),
        };
        self.reference_micros
            .fetch_add(time.as_micros() as u64, Relaxed);
        Ok(answer)
    }

    fn size_of(&self, case: &TestCase) -> Result<InputSize> {
        let by_bytes = InputSize::of_bytes(case.input.len());
        Ok(match (&self.problem.format, case.instance()) {
            (Some(format), Some(instance)) => InputSize::of(format, instance),
            (Some(format), None) => format
                .read(&case.input.bytes()?)
                .map_or(by_bytes, |instance| InputSize::of(format, &instance)),
            (None, _) => by_bytes,
        })
    }

    /// The processor time that a reference program has taken so far.
    pub fn reference_time(&self) -> Duration {
        Duration::from_micros(self.reference_micros.load(Relaxed))
    }

    /// `case` with an answer, for which the quickest solver gets more time than in a search.
    pub fn insist_on_answer(&self, mut case: TestCase) -> Result<TestCase> {
        if case.answer.is_none() {
            let solver = self.jury.quickest()?;
            case.answer = match self.has_dialogue() {
                true => self.dialogue_answer(&case)??,
                false => Some(
                    solver
                        .answer(case.input(), JuryProgram::PATIENCE, Start::Cold)?
                        .required()?,
                ),
            };
        }
        Ok(case)
    }

    /// Has the reference, started cold, confirm the answer of `case`. Returns false if there is no
    /// reference or the input is too large for it. A disagreement is an error: we cannot judge.
    pub fn confirm(&self, case: &TestCase, patience: Duration) -> Result<bool> {
        if let Some(reference) = &self.jury.reference
            && self.repeats(reference, case, patience)?
        {
            return Ok(true);
        }
        self.repeat_model(case).map(|()| false)
    }

    /// As [`Self::confirm`], for many cases: sizes that the reference did not finish are not tried again.
    pub fn cross_check(&self, case: &TestCase) -> Result<bool> {
        let size = self.size_of(case)?;
        if !self.size_limit.allows(size) {
            return self.repeat_model(case).map(|()| false);
        }
        let is_confirmed = self.confirm(case, 2 * SLOW)?;
        if !is_confirmed {
            self.size_limit.lower(size, 100);
        }
        Ok(is_confirmed)
    }

    /// An answer that came from a warm run is not reported or saved until a cold run repeats it.
    fn repeat_model(&self, case: &TestCase) -> Result<()> {
        match self.model().filter(|model| !model.is_in_process()) {
            Some(model) => self.repeats(model, case, JuryProgram::PATIENCE).map(drop),
            None => Ok(()),
        }
    }

    /// Whether `solver`, started cold, finishes. It is an error if it then disputes the answer.
    fn repeats(&self, solver: &JuryProgram, case: &TestCase, patience: Duration) -> Result<bool> {
        let Some(answer) = case.answer() else {
            return Ok(false);
        };
        // The interactor may need more of the answer file than a new input has. Its rejections
        // count only where it accepts the jury's own solver.
        if self.has_dialogue() {
            let dialogue = self.solver_dialogue(solver, case)?;
            return dialogue
                .map(|_| true)
                .map_err(|error| with_input(&error, case.input()));
        }
        let repeated = match solver.answer(case.input(), patience, Start::Cold)? {
            Reply::Given(repeated, _) => repeated,
            Reply::TooLarge(_) => return Ok(false),
            Reply::Crashed(error) => return Err(with_input(&error, case.input())),
        };
        let comparison = self.compare(case, &repeated, answer)?;
        if comparison.is_accepted {
            return Ok(true);
        }
        let other = match &self.jury.model {
            Some(model) if !std::ptr::eq(model, solver) => model.to_string(),
            _ => "its own earlier run".into(),
        };
        let error = format!("{solver} disagrees with {other}: {}", comparison.detail);
        Err(with_input(&Error::Judge(error), case.input()))
    }
}
