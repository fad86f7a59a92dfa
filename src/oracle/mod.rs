//! Whether an input is valid, and what its answer is.
//!
//! Every input takes the same path here: it is cleaned, read against the description, laid out as a
//! judge would, shown to the validators, and only then answered. Nothing else can make a
//! [`TestCase`], and the judge takes nothing else.

mod answers;
mod corpus;
mod dialogue;
mod generator;
mod jury;
mod jury_program;
mod output;
mod replay;
mod size_limit;
mod stored;
mod test_case;

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use crate::base::text::escape_line;
use crate::base::{Blob, Error, Events, Result};
use crate::compare::{Mode, Rule};
use crate::exec::Start;
use crate::problem::Problem;
use crate::problem::cases::{self, Case};
use crate::spec::Instance;
pub use answers::Authority;
pub use dialogue::Player;
pub use generator::generator_seed;
pub use jury::Jury;
pub use jury_program::{JuryProgram, Reply, is_sampled, with_input};
pub use output::Comparison;
use size_limit::SizeLimit;
pub use stored::Verified;
pub use test_case::{Admission, Invalid, TestCase};

pub struct Oracle {
    pub problem: Problem,
    pub jury: Jury,
    pub events: Events,
    pub authority: Authority,
    size_limit: SizeLimit,
    /// What has been learnt from a package's tests.
    corpus: OnceLock<Result<corpus::Corpus>>,
    /// The processor time that a reference program has taken so far.
    reference_micros: AtomicU64,
}

/// How much an input's whitespace may differ from a judge's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// Line ends, encodings and spacing are put right.
    Lenient,
    /// Any difference makes the input invalid.
    Strict,
}

impl Layout {
    pub fn strict_if(is_strict: bool) -> Self {
        if is_strict {
            Self::Strict
        } else {
            Self::Lenient
        }
    }
}

impl Oracle {
    pub fn new(problem: Problem, jury: Jury, events: Events) -> Self {
        Self {
            problem,
            jury,
            events,
            authority: Authority::Shared,
            size_limit: SizeLimit::default(),
            corpus: OnceLock::new(),
            reference_micros: AtomicU64::new(0),
        }
    }

    /// Validates `input`, and has the jury answer it.
    pub fn case(&self, input: &Blob) -> Result<Admission> {
        match self.read(input, Layout::Lenient)? {
            Ok(case) => self.complete(case),
            Err(invalid) => Ok(Admission::Invalid(invalid)),
        }
    }

    /// As [`Self::case`], for an instance that the problem's description has drawn or read.
    /// An edited instance must be read back first, since edits do not keep the constraints.
    pub fn drawn(&self, instance: Instance) -> Result<Admission> {
        let input = self.problem.described()?.render(&instance);
        self.complete(TestCase::new(input.into(), Some(instance)))
    }

    /// Validates an input that comes with its answer, or has none. No solver runs.
    pub fn with_answer(
        &self,
        input: &Blob,
        answer: Option<Blob>,
        layout: Layout,
    ) -> Result<Result<TestCase, Invalid>> {
        self.stated(input, answer, layout, None)
    }

    /// `case` with another right answer in place of the jury's.
    pub fn restated(&self, case: TestCase, answer: Blob) -> Result<Result<TestCase, Invalid>> {
        let invalid = self.forbids(&answer)?;
        Ok(invalid.map_or(Ok(case.stated(Some(answer), None)), Err))
    }

    /// Why the problem does not allow `input`, if it does not. A solver runs only if the problem
    /// rules out an answer.
    pub fn validate(&self, input: &Blob, layout: Layout) -> Result<Option<Invalid>> {
        let case = match self.with_answer(input, None, layout)? {
            Ok(case) => case,
            Err(invalid) => return Ok(Some(invalid)),
        };
        match (&self.problem.never_answer, self.jury.quickest()) {
            (Some(_), Ok(solver)) => {
                let reply = solver.answer(case.input(), JuryProgram::PATIENCE, Start::Cold)?;
                self.forbids(&reply.required()?)
            }
            _ => Ok(None),
        }
    }

    /// Whether `answer` is the one that no valid input has.
    pub fn forbids(&self, answer: &Blob) -> Result<Option<Invalid>> {
        let Some(never) = &self.problem.never_answer else {
            return Ok(None);
        };
        let is_never = answer.len() < never.len() as u64 + 64
            && Rule::default().accepts(never.as_bytes(), &answer.bytes()?);
        Ok(is_never.then(|| {
            Invalid::because(format!(
                "its answer would be {}, which the problem promises never happens",
                escape_line(never)
            ))
        }))
    }

    /// `input` in a judge's layout, which makes two spellings of one input equal.
    pub fn laid_out(&self, input: &Blob) -> Result<Blob> {
        let case = self.read(input, Layout::Lenient)?;
        Ok(case.map_or_else(|_| input.clone(), |case| case.input))
    }

    fn stated(
        &self,
        input: &Blob,
        answer: Option<Blob>,
        layout: Layout,
        stored: Option<&Case>,
    ) -> Result<Result<TestCase, Invalid>> {
        let case = match self.read(input, layout)? {
            Ok(case) => case.stated(answer, stored),
            Err(invalid) => return Ok(Err(invalid)),
        };
        let invalid = match (self.objection(&case, Start::Cold)?, case.answer()) {
            (None, Some(answer)) => self.forbids(answer)?,
            (invalid, _) => invalid,
        };
        Ok(invalid.map_or(Ok(case), Err))
    }

    /// Cleans `input`, checks it against the description and lays it out.
    fn read(&self, input: &Blob, layout: Layout) -> Result<Result<TestCase, Invalid>> {
        let Some(format) = &self.problem.format else {
            let is_exact = layout == Layout::Strict || self.problem.rule.mode == Mode::Exact;
            let input = if is_exact {
                input.clone()
            } else {
                cleaned(input)?
            };
            return Ok(Ok(TestCase::new(input, None)));
        };
        let bytes = input.bytes()?;
        let read = format.read(&bytes).and_then(|instance| {
            if layout == Layout::Strict {
                format.check_layout(&bytes, &instance)?;
            }
            let input = format.render(&instance).into();
            Ok(TestCase::new(input, Some(instance)))
        });
        Ok(read.map_err(Invalid::from))
    }

    /// The validators come before the solvers, which may hang or crash on an invalid input.
    fn complete(&self, case: TestCase) -> Result<Admission> {
        match self.objection(&case, Start::Warm)? {
            Some(invalid) => Ok(Admission::Invalid(invalid)),
            None => self.answered(case),
        }
    }

    /// Has the jury answer an input that the description and the validators allow.
    fn answered(&self, mut case: TestCase) -> Result<Admission> {
        case.answer = match self.ask_solvers(&case)? {
            Ok(answer) => answer,
            Err(error) => return Ok(Admission::Unknown(Some(with_input(&error, &case.input)))),
        };
        case.is_peer_answer = self.authority == Authority::Peer;
        Ok(match (&case.answer, &self.problem.never_answer) {
            (Some(answer), _) => match self.forbids(answer)? {
                Some(invalid) => Admission::Invalid(invalid),
                None => Admission::Valid(case),
            },
            (None, Some(_)) => Admission::Unknown(None),
            (None, None) => Admission::Valid(case),
        })
    }

    /// Whether every input that [`Self::case`] admits is valid, because a validator or a complete
    /// description holds all of the statement's rules.
    pub fn knows_all_rules(&self) -> bool {
        let problem = &self.problem;
        let lacks_one = problem
            .package
            .as_ref()
            .is_some_and(|it| it.lacks_validator);
        (!self.jury.validators.is_empty() && !lacks_one)
            || (problem.format.is_some() && problem.unread.is_empty() && !problem.is_guessed)
    }

    /// Whether the description may allow invalid inputs. A reference that fails on one of its inputs
    /// then says more about the input than about the reference.
    pub fn may_draw_invalid(&self) -> bool {
        self.problem.format.is_some() && self.jury.generator.is_none() && !self.knows_all_rules()
    }

    pub fn nothing_generates(&self) -> Error {
        if self.problem.package.is_some() {
            return Error::Input("no new input can be known to be valid, as the package has no validator or one that cannot be run here; pass --gen".into());
        }
        Error::Input(
            "nothing makes inputs: describe `input` in a problem file, or pass --gen".into(),
        )
    }

    pub fn can_generate(&self) -> bool {
        self.problem.format.is_some() || self.jury.generator.is_some() || self.can_vary()
    }
}

/// Cleans until nothing changes, so that the bytes that are judged and saved are judged again as
/// they are. One pass turns `\r\r\n` into `\r\n`.
fn cleaned(input: &Blob) -> Result<Blob> {
    let mut input = input.clone();
    loop {
        let cleaner = cases::clean(&input)?;
        if cleaner.len() == input.len() {
            return Ok(cleaner);
        }
        input = cleaner;
    }
}
