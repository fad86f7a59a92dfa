//! An input on which a solution fails, from when it is found until it is saved.

use std::path::{Path, PathBuf};

use super::Assumption;
use super::choices::Lowered;
use crate::base::{Error, Result, interrupt};
use crate::compare::identical;
use crate::judge::{Judge, Judgement, Solution, Verdict};
use crate::oracle::{JuryProgram, Oracle, TestCase, with_input};
use crate::problem::Invocation;
use crate::problem::cases::{self, Content};
use crate::spec::guess::Inferred;

/// What a search has shown about one solution.
#[derive(Debug, Clone)]
pub enum Outcome {
    Passed,
    Failed(Box<Counterexample>),
    /// It does not compile, or this machine cannot run it. No input is to blame.
    NotRun(Box<Judgement>),
}

#[derive(Debug, Clone)]
pub struct Counterexample {
    pub case: TestCase,
    pub judgement: Judgement,
    /// The case as it was found, and where it came from.
    pub original: TestCase,
    pub origin: Origin,
    pub shrinking: Shrinking,
    /// Whether the reference, started cold, has confirmed the answer.
    pub is_confirmed: bool,
    /// What must be true for the case to be valid. A trusted case has none.
    pub assumptions: Vec<Assumption>,
    pub saved: Option<PathBuf>,
    /// When the case rests on a guess, the smallest failure that does not is kept too.
    pub original_saved: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    Generated {
        /// Its place in the run of that seed.
        index: u64,
        family: String,
        /// The seed that the user's generator got, if that printed it.
        generator_seed: Option<u64>,
    },
    Guided {
        strategy: &'static str,
        /// Its patterns in words. Empty if it has been mutated.
        shape: String,
    },
    /// A stored case.
    Saved,
    /// The user brought it.
    Given,
    /// The user brought a case that was saved as untrusted.
    GivenUntrusted,
    /// A change to an earlier input.
    Edited,
}

/// How shrinking went.
#[derive(Debug, Clone, Default)]
pub struct Shrinking {
    pub structure: Structure,
    pub runs: usize,
    /// The smallest failure that the generator printed, if that is not the original.
    pub printed: Option<TestCase>,
    /// Whether it stopped while edits to a large input were still to be tried.
    pub is_cut_short: bool,
    /// How a smaller input failed in another way, on one escaped line.
    pub other_failure: Option<String>,
}

/// What shrinking went by.
#[derive(Debug, Clone, Default)]
pub enum Structure {
    #[default]
    NotShrunk,
    Described,
    /// The generator's random choices, of which these fell below their ranges.
    Choices(Vec<Lowered>),
    Inferred(Box<Inferred>),
    /// No description fitted, so the input is the smallest failure among this many more seeds.
    Unknown(u64),
}

impl Origin {
    /// The strategy that made it, if a search did.
    pub fn strategy(&self) -> Option<&'static str> {
        match self {
            Self::Generated { .. } => Some("random"),
            Self::Guided { strategy, .. } => Some(strategy),
            Self::Saved | Self::Given | Self::GivenUntrusted | Self::Edited => None,
        }
    }

    /// What the input is like, if that is known.
    pub fn shape(&self) -> Option<&str> {
        match self {
            Self::Generated {
                family: shape,
                generator_seed: None,
                ..
            }
            | Self::Guided { shape, .. } => Some(shape.as_str()).filter(|shape| !shape.is_empty()),
            _ => None,
        }
    }
}

impl Outcome {
    pub fn before_any_run(solution: &Solution) -> Self {
        solution
            .program()
            .map_or_else(Self::NotRun, |_| Self::Passed)
    }

    /// The outcome of one run on `case`.
    pub fn of(case: &TestCase, origin: &Origin, judgement: Judgement) -> Self {
        match judgement.verdict {
            Verdict::Accepted | Verdict::Unchecked => Self::Passed,
            Verdict::CompileError | Verdict::NotJudged => Self::NotRun(Box::new(judgement)),
            _ => Self::Failed(Box::new(Counterexample {
                case: case.clone(),
                judgement,
                original: case.without_instance(),
                origin: origin.clone(),
                shrinking: Shrinking::default(),
                is_confirmed: false,
                assumptions: Vec::new(),
                saved: None,
                original_saved: None,
            })),
        }
    }

    /// The judgement that ended the search for this solution.
    pub fn judgement(&self) -> Option<&Judgement> {
        match self {
            Self::Passed => None,
            Self::Failed(found) => Some(&found.judgement),
            Self::NotRun(judgement) => Some(judgement),
        }
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        match self {
            Self::Failed(found) => Some(found),
            Self::Passed | Self::NotRun(_) => None,
        }
    }

    pub fn into_counterexample(self) -> Option<Counterexample> {
        match self {
            Self::Failed(found) => Some(*found),
            Self::Passed | Self::NotRun(_) => None,
        }
    }
}

impl Counterexample {
    /// Moves to a smaller case that fails in the same way.
    pub fn replace(&mut self, case: TestCase, mut judgement: Judgement) {
        judgement.is_erratic |= self.judgement.is_erratic;
        (self.case, self.judgement) = (case, judgement);
    }

    pub fn is_shrunk(&self) -> Result<bool> {
        Ok(!identical(self.case.input(), self.original.input())?)
    }

    /// The generator and its arguments that print the original input.
    pub fn generator_command(&self, judge: &Judge) -> Option<Invocation> {
        let Origin::Generated { generator_seed, .. } = self.origin else {
            return None;
        };
        (judge.oracle.jury.generator.as_ref()?).generator_command(generator_seed?)
    }

    /// The last checks before it is reported, which Ctrl-C does not stop: the reference confirms the
    /// answer, and a second cold run shows whether the solution disagrees with itself.
    pub fn confirm(&mut self, judge: &Judge, solution: &Solution) -> Result<()> {
        interrupt::despite(|| {
            // A run that exceeds a limit is too slow to be worth repeating.
            let is_quick = matches!(
                self.judgement.verdict,
                Verdict::WrongAnswer | Verdict::Disagrees | Verdict::RuntimeError
            );
            if is_quick && !self.judgement.is_erratic {
                let again = judge.confirm(solution, &self.case, &self.judgement)?;
                self.judgement.is_erratic = again.is_erratic;
            }
            self.judgement.transcript =
                judge.transcript(solution, &self.case, self.judgement.verdict)?;
            let patience = JuryProgram::PATIENCE / 2;
            self.is_confirmed = judge.oracle.confirm(&self.case, patience)?;
            // Drawn inputs are valid by construction, and are not read back during the search.
            if let Some(format) = &judge.problem().format
                && self.case.stored().is_none()
                && let Err(flaw) = format.read(&self.case.input().bytes()?)
            {
                let cause = format!(
                    "disprove made an input that breaks the description, which is a bug in disprove: {flaw}"
                );
                return Err(with_input(&Error::Judge(cause), self.case.input()));
            }
            self.assumptions = self.doubts(&judge.oracle)?;
            Ok(())
        })
    }

    /// Adds it to the cases in `folder`, unless it is a stored case already.
    pub fn save(&mut self, oracle: &Oracle, folder: &Path) -> Result<()> {
        let save = |prefix, case: &TestCase, assumptions: &[Assumption]| {
            if let Some(Content::File(path)) = case.stored().map(|stored| &stored.input) {
                return Ok(path.clone());
            }
            cases::save_assuming(folder, prefix, case.input(), case.answer(), assumptions)
        };
        let is_guess =
            !self.is_trusted() || matches!(self.shrinking.structure, Structure::Inferred(_));
        if let Some(vouched) = self.vouched_case(oracle)
            && is_guess
            && !identical(vouched.input(), self.case.input())?
        {
            self.original_saved = Some(save("original", vouched, &[])?);
        }
        self.saved = Some(save("found", &self.case, &self.assumptions)?);
        Ok(())
    }
}
