//! Trying a solution on a case that was saved earlier.

use super::{Answer, Trial, Trials};
use crate::base::Result;
use crate::base::text::escape_line;
use crate::problem::cases::{self, Case, Content};

impl Trials<'_> {
    /// A saved case as a trial. The jury answers it afresh, so that neither a stale answer nor another
    /// problem's case in the same folder can condemn a solution.
    pub fn stored(&self, case: &Case) -> Result<Option<Trial>> {
        let judge = self.judge;
        let skip = |cause: String| {
            judge
                .events
                .notice(format!("skipping a saved case: {cause}"));
            Ok(None)
        };
        let label = escape_line(case.label());
        let admitted = match judge.read(&cases::clean(&case.input.open()?)?)? {
            Ok(admitted) => admitted,
            Err(_) if judge.problem.is_restricted => return Ok(None),
            Err(invalid) => return skip(invalid.in_file(case.label())),
        };
        let kept = case.answer.as_ref().map(Content::open).transpose()?;
        let answer = match (
            self.answer(&admitted.input, admitted.instance.as_ref())?,
            kept,
        ) {
            (Answer::Known(answer), Some(kept))
                if judge
                    .judge_output(
                        &admitted.input,
                        &answer,
                        &judge.problem.rule.as_saved(&kept)?,
                    )?
                    .verdict
                    .is_failure() =>
            {
                if admitted.instance.is_none() || judge.problem.builtin().is_none() {
                    return skip(format!(
                        "{label}: its stored answer is not the jury's, so one of the two is wrong"
                    ));
                }
                judge.events.notice(format!(
                    "{label}: its stored answer is wrong; using the solver's"
                ));
                Some(answer)
            }
            (Answer::Known(answer), _) => Some(answer),
            (Answer::Beyond, kept) => kept,
            (Answer::Forbidden, _) => {
                return skip(format!(
                    "{label}: its answer is one that the problem rules out"
                ));
            }
            (Answer::Failed(error), _) => return skip(format!("{label}: {error}")),
        };
        Ok(Some(Trial {
            input: admitted.input,
            instance: admitted.instance,
            answer,
            family: String::new(),
        }))
    }
}
