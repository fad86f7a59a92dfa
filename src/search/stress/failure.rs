//! From the first failing input to the one that is reported: shrunk, vouched for and saved.

use std::path::{Path, PathBuf};

use super::{Hit, Origin, unstructured};
use crate::base::text::escape_line;
use crate::base::{Blob, Error, Result, interrupt};
use crate::compare::identical;
use crate::exec::Start;
use crate::judge::{JuryProgram, Solution, Verdict};
use crate::problem::cases;
use crate::search::shrink::{self, Shrunk, Space, Specimen};
use crate::search::trials::{Answer, Trials, with_input};
use crate::spec::guess::Inferred;

#[derive(Debug, Clone)]
pub struct Failure {
    pub specimen: Specimen,
    pub original: Specimen,
    pub origin: Origin,
    pub structure: Structure,
    pub shrink_runs: usize,
    pub is_cut_short: bool,
    pub is_erratic: bool,
    /// The title of the reference, if it confirmed the answer.
    pub vouched_by: Option<String>,
    pub saved: Option<PathBuf>,
    /// Kept too when the shrunk input rests on a guess.
    pub original_saved: Option<PathBuf>,
}

/// What shrinking went by.
#[derive(Debug, Clone)]
pub enum Structure {
    NotShrunk,
    Described,
    Inferred(Box<Inferred>),
    /// No description fitted, so the input is the smallest failure among this many more seeds.
    Unknown(u64),
}

impl Hit {
    /// Judges an input that the user brought. Nothing if the solution passes it.
    pub fn given(
        trials: &Trials<'_>,
        solution: &Solution,
        input: &Blob,
        name: &str,
    ) -> Result<Option<Self>> {
        let judge = trials.judge;
        let admitted = judge
            .admit(input)?
            .map_err(|invalid| Error::Input(invalid.in_file(name)))?;
        let input = if admitted.instance.is_some() {
            admitted.input
        } else {
            cases::clean(&admitted.input)?
        };
        let answer = match trials.answer(&input, admitted.instance.as_ref())? {
            Answer::Known(answer) => Some(answer),
            Answer::Failed(error) => return Err(with_input(&error, &input)),
            Answer::Beyond | Answer::Forbidden => None,
        };
        let judgement = judge.judge(solution, &input, answer.as_ref(), Start::Cold)?;
        match judgement.verdict {
            Verdict::Accepted => Ok(None),
            Verdict::Unchecked => Err(Error::Judge(format!(
                "{}: too large for the reference, so the output cannot be checked; name a `model`",
                escape_line(name)
            ))),
            _ => Ok(Some(Self {
                specimen: Specimen {
                    input,
                    answer,
                    judgement,
                },
                origin: Origin::Given,
                is_erratic: false,
            })),
        }
    }

    /// Shrinks it if `shrinks`, and has the reference confirm its answer. `seed` picks the generator's further outputs.
    pub fn conclude(
        self,
        trials: &Trials<'_>,
        solution: &Solution,
        seed: u64,
        shrinks: bool,
    ) -> Result<Failure> {
        let (judge, original) = (trials.judge, self.specimen);
        if shrinks {
            judge
                .events
                .stage(&format!("Shrinking the failure of {}", solution.name), None);
        }
        let shrunk = shrinks.then(|| match &judge.problem.format {
            Some(format) => shrink::shrink(trials, solution, Space::Described(format), &original)
                .map(|shrunk| (shrunk, Structure::Described)),
            None => unstructured::shrink(trials, solution, &original, seed),
        });
        let was_interrupted = shrinks && interrupt::check().is_err();
        let (shrunk, structure) = match shrunk {
            None | Some(Err(Error::Interrupted)) => (Shrunk::none(&original), Structure::NotShrunk),
            Some(Ok((shrunk, _))) if was_interrupted && shrunk.runs == 0 => {
                (shrunk, Structure::NotShrunk)
            }
            Some(shrunk) => shrunk?,
        };
        let Specimen {
            input,
            answer,
            judgement,
        } = &shrunk.specimen;
        // A second cold run is what shows a program that disagrees with itself. A slow one is spared it.
        let is_erratic = self.is_erratic
            || shrunk.is_erratic
            || (matches!(
                judgement.verdict,
                Verdict::WrongAnswer | Verdict::RuntimeError
            ) && interrupt::despite(|| {
                judge.confirm(solution, input, answer.as_ref(), judgement)
            })?
            .is_erratic);
        let vouched_by = match answer {
            Some(answer) => {
                interrupt::despite(|| trials.vouch(input, answer, JuryProgram::PATIENCE / 2))?
            }
            None => None,
        };
        Ok(Failure {
            specimen: shrunk.specimen,
            original,
            origin: self.origin,
            structure,
            shrink_runs: shrunk.runs,
            is_cut_short: shrunk.is_cut_short || was_interrupted,
            is_erratic,
            vouched_by,
            saved: None,
            original_saved: None,
        })
    }
}

impl Failure {
    pub fn is_shrunk(&self) -> Result<bool> {
        Ok(!identical(&self.specimen.input, &self.original.input)?)
    }

    pub fn save(&mut self, folder: &Path) -> Result<()> {
        let save = |prefix, specimen: &Specimen| {
            cases::save(folder, prefix, &specimen.input, specimen.answer.as_ref())
        };
        let stored = if let Origin::Saved { path, .. } = &self.origin {
            path.clone()
        } else {
            None
        };
        let is_shrunk = self.is_shrunk()?;
        if is_shrunk && matches!(self.structure, Structure::Inferred(_)) {
            self.original_saved = Some(
                stored
                    .clone()
                    .map_or_else(|| save("original", &self.original), Ok)?,
            );
        }
        self.saved = Some(
            stored
                .filter(|_| !is_shrunk)
                .map_or_else(|| save("found", &self.specimen), Ok)?,
        );
        Ok(())
    }
}
