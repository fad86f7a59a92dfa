//! Whether an output is right: by the checker if there is one, and else by the comparison rule.

use std::ffi::OsString;
use std::path::Path;

use super::{JuryProgram, Oracle, TestCase};
use crate::base::{Blob, Error, Result};
use crate::compare::{Difference, Protocol, Ruling, Score};
use crate::exec::{Run, Start, shared_folder};
use crate::problem::cases::CaseFlags;

#[derive(Debug, Clone, Default)]
pub struct Comparison {
    pub is_accepted: bool,
    /// Whether it is accepted only because it may be another right answer, which takes a checker to tell.
    pub is_undecided: bool,
    /// What is wrong, or else the score, on one escaped line.
    pub detail: String,
    /// Where the output parts from the answer, unless a checker ruled.
    pub difference: Option<Box<Difference>>,
    pub score: Option<Score>,
}

impl Oracle {
    /// Compares `actual` with `expected`, as outputs for `case`.
    pub fn compare(&self, case: &TestCase, expected: &Blob, actual: &Blob) -> Result<Comparison> {
        self.compare_files(case.input(), expected, actual, self.flags(case))
    }

    /// As [`Self::compare`], with an input that need not be valid.
    pub fn compare_files(
        &self,
        input: &Blob,
        expected: &Blob,
        actual: &Blob,
        flags: &CaseFlags,
    ) -> Result<Comparison> {
        let Some(checker) = &self.jury.checker else {
            let difference = flags
                .rule
                .as_ref()
                .unwrap_or(&self.problem.rule)
                .compare(expected, actual)?;
            if difference.is_some() && self.problem.has_several_answers {
                return Ok(Comparison {
                    is_accepted: true,
                    is_undecided: true,
                    detail:
                        "differs from the expected answer, but several are right; name a `checker`"
                            .into(),
                    ..Comparison::default()
                });
            }
            return Ok(Comparison {
                is_accepted: difference.is_none(),
                is_undecided: false,
                detail: difference.iter().map(|it| it.summary.as_str()).collect(),
                difference: difference.map(Box::new),
                score: None,
            });
        };
        let scratch = shared_folder()?;
        let comparison =
            self.ask_checker(checker, [input, expected, actual], scratch.path(), flags)?;
        if Protocol::next_pass(scratch.path()).exists() && self.problem.passes == 1 {
            return Err(self.too_many_passes());
        }
        Ok(comparison)
    }

    pub(super) fn ask_checker(
        &self,
        checker: &JuryProgram,
        [input, expected, actual]: [&Blob; 3],
        scratch: &Path,
        flags: &CaseFlags,
    ) -> Result<Comparison> {
        let protocol = self.problem.checker_protocol;
        let (files, stdin) = protocol.prepare(scratch, input, expected, actual)?;
        let args = self.checker_args(checker, files, flags);
        let run = checker.run(&stdin, &args, JuryProgram::PATIENCE, Start::Cold)?;
        self.ruling(checker, scratch, &run, flags)
    }

    /// The arguments of a checker or an interactor. Kattis puts a program's flags after the files.
    pub(super) fn checker_args(
        &self,
        checker: &JuryProgram,
        files: Vec<OsString>,
        flags: &CaseFlags,
    ) -> Vec<OsString> {
        let mut args = checker.own_args();
        let place = match self.problem.checker_protocol {
            Protocol::Kattis => checker.first_own_arg(),
            Protocol::Testlib | Protocol::Cms => args.len(),
        };
        args.splice(place..place, files);
        args.extend(flags.checker.iter().map(Into::into));
        args
    }

    /// What the run of a checker or an interactor says. It is an error if that program failed.
    pub(super) fn ruling(
        &self,
        checker: &JuryProgram,
        scratch: &Path,
        run: &Run,
        flags: &CaseFlags,
    ) -> Result<Comparison> {
        let ruling = (self.problem.checker_protocol).ruling(scratch, run, flags.full_score);
        let (is_accepted, detail, score) = match ruling {
            Ruling::Accepted => (true, String::new(), None),
            Ruling::Rejected(message) => (false, message, None),
            Ruling::Scored {
                passes,
                score,
                message,
            } => (passes, message, Some(score)),
            Ruling::Broken(cause) => return Err(Error::Judge(format!("{checker} {cause}"))),
        };
        Ok(Comparison {
            is_accepted,
            is_undecided: false,
            detail,
            difference: None,
            score,
        })
    }

    /// Whether `case` has an answer of only whitespace, so that printing nothing would pass it.
    pub fn expects_nothing(&self, case: &TestCase) -> Result<bool> {
        match case.expected().filter(|_| !self.has_dialogue()) {
            Some(answer) if answer.len() < 64 && answer.bytes()?.trim_ascii().is_empty() => {
                Ok(self.compare(case, answer, answer)?.is_accepted)
            }
            _ => Ok(false),
        }
    }
}
