//! Cases on disk as test cases.

use std::sync::{Mutex, PoisonError};

use bytesize::ByteSize;

use super::{Admission, Authority, Invalid, Layout, Oracle, TestCase, cleaned};
use crate::base::text::escape_line;
use crate::base::{Blob, Error, Result};
use crate::compare::identical;
use crate::problem::cases::{Case, Content};

/// A parsed input takes several times its size, so a larger one goes to solutions unparsed.
const MAX_PARSED: ByteSize = ByteSize::mib(4);

/// Large inputs are parsed one at a time, so that memory does not grow with `-j`.
static LARGE: Mutex<()> = Mutex::new(());

/// A stored case that has been validated. It holds no data, so there can be any number of them.
pub struct Verified<'a> {
    case: &'a Case,
    /// Whether the file is in a judge's layout already.
    is_laid_out: bool,
}

impl Oracle {
    /// Whether `case` was saved as untrusted, and the problem cannot tell if it is valid.
    pub fn doubts(&self, case: &Case) -> bool {
        case.is_marked_untrusted() && !self.knows_all_rules()
    }

    /// Validates a stored case, and takes its stored answer on trust.
    pub fn stored(&self, case: &Case, layout: Layout) -> Result<Result<TestCase, Invalid>> {
        self.stated(&case.input.open()?, answer_of(case)?, layout, Some(case))
    }

    /// As [`Self::stored`], in bounded memory and for a case that is opened later, maybe many times.
    pub fn verify<'a>(&self, case: &'a Case) -> Result<Result<Verified<'a>, Invalid>> {
        let file = case.input.open()?;
        let verified = match self.bounded(case, &file)? {
            Ok(admitted) => Ok(Verified {
                case,
                is_laid_out: identical(&admitted.input, &file)?,
            }),
            Err(invalid) => Err(invalid),
        };
        Ok(verified)
    }

    pub fn open(&self, &Verified { case, is_laid_out }: &Verified<'_>) -> Result<TestCase> {
        let file = case.input.open()?;
        if is_laid_out {
            return Ok(TestCase::new(file, None).stated(answer_of(case)?, Some(case)));
        }
        self.bounded(case, &file)?
            .map_err(|invalid| Error::Input(invalid.in_file(case.label())))
    }

    fn bounded(&self, case: &Case, file: &Blob) -> Result<Result<TestCase, Invalid>> {
        // A judge runs its own tests whatever the validators say, and `check` is the one to ask them.
        if self.problem.owns(case) {
            let is_kattis = self
                .problem
                .package_format()
                .is_some_and(|it| it.is_kattis());
            let input = if is_kattis {
                file.clone()
            } else {
                cleaned(file)?
            };
            return Ok(Ok(
                TestCase::new(input, None).stated(answer_of(case)?, Some(case))
            ));
        }
        let is_described = self.problem.format.is_some();
        if is_described && file.len() > MAX_PARSED.as_u64() {
            self.events.notice(format!(
                "inputs over {MAX_PARSED} are not validated before a run; `disprove check` validates them"
            ));
            let case = TestCase::new(cleaned(file)?, None).stated(answer_of(case)?, Some(case));
            let invalid = case.answer().map_or(Ok(None), |it| self.forbids(it))?;
            return Ok(invalid.map_or(Ok(case), Err));
        }
        let _turn = (is_described && file.len() > Blob::MAX_IN_MEMORY)
            .then(|| LARGE.lock().unwrap_or_else(PoisonError::into_inner));
        let admitted = self.stored(case, Layout::Lenient)?;
        Ok(admitted.map(|case| case.without_instance()))
    }

    /// A saved case for a search to replay, or nothing if it cannot be trusted.
    ///
    /// The jury answers it afresh, so that neither a stale answer nor another problem's case in the
    /// same folder can condemn a solution.
    pub fn replayed(&self, case: &Case) -> Result<Option<TestCase>> {
        if self.doubts(case) {
            return Ok(None);
        }
        let label = escape_line(case.label());
        let skip = |cause: String| {
            self.events
                .notice(format!("skipping a saved case: {cause}"));
            Ok(None)
        };
        let fresh = match self.stated(&case.input.open()?, None, Layout::Lenient, Some(case))? {
            Ok(fresh) => fresh,
            Err(_) if self.problem.is_restricted => return Ok(None),
            Err(invalid) => return skip(invalid.in_file(case.label())),
        };
        let stated = fresh.clone().stated(answer_of(case)?, Some(case));
        let has_no_solver = self.authority == Authority::Peer || self.has_dialogue();
        if has_no_solver && stated.answer.is_some() {
            return Ok(Some(stated));
        }
        let fresh = match self.answered(fresh)? {
            Admission::Valid(fresh) => fresh,
            Admission::Invalid(_) => {
                return skip(format!(
                    "{label}: its answer is one that the problem rules out"
                ));
            }
            Admission::Unknown(Some(error)) => return skip(format!("{label}: {error}")),
            // Only the stored answer can tell whether it is valid.
            Admission::Unknown(None) => {
                let stated = self.stored(case, Layout::Lenient)?.ok();
                return Ok(stated.filter(|case| case.answer.is_some()));
            }
        };
        let (Some(answer), Some(kept)) = (fresh.answer(), stated.answer()) else {
            return Ok(Some(if fresh.answer.is_some() {
                fresh
            } else {
                stated
            }));
        };
        let kept = self.problem.rule.as_saved(kept)?;
        if !self.compare(&fresh, answer, &kept)?.is_accepted {
            if self.problem.builtin().is_none() {
                let other_cause = match self.jury.checker {
                    Some(_) => "",
                    None => ", or several answers are right and a `checker` is needed",
                };
                return skip(format!(
                    "{label}: its stored answer is not the jury's, so one of the two is wrong{other_cause}"
                ));
            }
            self.events.notice(format!(
                "{label}: its stored answer is wrong; using the solver's"
            ));
        }
        Ok(Some(fresh))
    }
}

fn answer_of(case: &Case) -> Result<Option<Blob>> {
    case.answer.as_ref().map(Content::open).transpose()
}
