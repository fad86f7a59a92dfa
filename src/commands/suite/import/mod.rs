//! Turning examples that were found in a text into stored cases that can be trusted.

mod arguments;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::inputs;
use crate::base::files::sha256;
use crate::base::text::escape_line;
use crate::base::{Blob, Result, interrupt};
use crate::exec::Start;
use crate::judge::{Judge, JuryProgram, Reply};
use crate::problem::cases::import::{Example, Input};
use crate::problem::cases::{self, Content};

/// What became of one example.
pub struct Adoption {
    pub place: String,
    pub fate: Fate,
    /// Escaped lines on its answer.
    pub warnings: Vec<String>,
}

pub enum Fate {
    /// Where its input is; nowhere in a dry run.
    Saved(Option<PathBuf>),
    /// It is the same as this other example or stored case.
    Duplicate(String),
    /// Why the problem does not allow it. Escaped.
    Invalid(String),
}

/// An input that is already there.
struct Known {
    place: String,
    answer: Option<Answer>,
}

enum Answer {
    Stored(Content),
    New(Blob),
}

/// Saves in `folder` each example that is valid and new. Nothing is saved if the jury's side fails.
pub fn adopt(
    judge: &Judge,
    examples: &[Example],
    folder: &Path,
    is_dry: bool,
) -> Result<Vec<Adoption>> {
    let mut known = stored(judge, folder)?;
    let (mut adoptions, mut fresh) = (Vec::new(), Vec::new());
    for example in examples {
        interrupt::check()?;
        let mut warnings = Vec::new();
        let stated = example.answer.as_deref().map(Blob::from);
        let fate = match valid_input(judge, example)? {
            Err(why) => Fate::Invalid(why),
            Ok(input) => match known.get(&fingerprint(&input)?) {
                Some(twin) => {
                    warnings.extend(conflict(judge, &input, twin, stated.as_ref())?);
                    Fate::Duplicate(twin.place.clone())
                }
                None => {
                    let answer = trusted_answer(judge, &input, stated, &mut warnings)?;
                    match answer
                        .as_ref()
                        .map(|answer| judge.forbids(answer))
                        .transpose()?
                        .flatten()
                    {
                        Some(invalid) => Fate::Invalid(invalid.message),
                        None => {
                            let (place, twin) =
                                (example.place.clone(), answer.clone().map(Answer::New));
                            known.insert(
                                fingerprint(&input)?,
                                Known {
                                    place,
                                    answer: twin,
                                },
                            );
                            fresh.push((adoptions.len(), input, answer));
                            Fate::Saved(None)
                        }
                    }
                }
            },
        };
        if let Fate::Invalid(_) = fate {
            warnings.clear();
        }
        adoptions.push(Adoption {
            place: example.place.clone(),
            fate,
            warnings,
        });
    }
    for (number, (index, input, answer)) in (1..).zip(fresh).filter(|_| !is_dry) {
        interrupt::check()?;
        let path = cases::save(
            folder,
            &format!("imported-{number}"),
            &input,
            answer.as_ref(),
        )?;
        adoptions[index].fate = Fate::Saved(Some(path));
    }
    Ok(adoptions)
}

/// The folder's inputs, but for those too large to have come from a post.
fn stored(judge: &Judge, folder: &Path) -> Result<HashMap<String, Known>> {
    let mut known = HashMap::new();
    for case in if folder.exists() {
        cases::discover(folder)?
    } else {
        Vec::new()
    } {
        interrupt::check()?;
        let input = case.input.open()?;
        if input.len() > cases::import::MAX_BYTES {
            continue;
        }
        let input = match &judge.problem.format {
            Some(format) => format
                .read(&input.bytes()?)
                .map_or(input, |instance| format.render(&instance).into()),
            None => inputs::undescribed_cleaned(judge, input)?,
        };
        let (place, answer) = (case.label(), case.answer.map(Answer::Stored));
        known
            .entry(fingerprint(&input)?)
            .or_insert(Known { place, answer });
    }
    Ok(known)
}

fn fingerprint(input: &Blob) -> Result<String> {
    Ok(sha256(input.bytes()?.trim_ascii_end()))
}

fn valid_input(judge: &Judge, example: &Example) -> Result<Result<Blob, String>> {
    let text = match &example.input {
        Input::Text(text) => text.clone(),
        Input::Arguments(given) => match arguments::laid_out(&judge.problem, given) {
            Ok(text) => text,
            Err(why) => return Ok(Err(escape_line(why))),
        },
    };
    Ok(match judge.read(&text.as_str().into())? {
        Ok(admitted) => Ok(admitted.input),
        Err(invalid) => Err(match (invalid.line, &example.input) {
            (Some(line), Input::Text(_)) => format!("on its line {line}, {}", invalid.message),
            _ => invalid.message,
        }),
    })
}

fn conflict(
    judge: &Judge,
    input: &Blob,
    twin: &Known,
    stated: Option<&Blob>,
) -> Result<Option<String>> {
    let (Some(stated), place) = (stated, escape_line(&twin.place)) else {
        return Ok(None);
    };
    let kept = match &twin.answer {
        Some(Answer::Stored(content)) => content.open()?,
        Some(Answer::New(answer)) => answer.clone(),
        None => {
            return Ok(Some(format!(
                "its answer is not kept, though {place} has none"
            )));
        }
    };
    let judgement = judge.judge_output(input, &kept, stated)?;
    let differs = judgement.verdict.is_failure();
    Ok(differs.then(|| {
        format!(
            "its answer disagrees with the one kept for {place} ({})",
            judgement.detail
        )
    }))
}

/// The stated answer, unless the jury disputes it: a wrong one would fail right solutions.
fn trusted_answer(
    judge: &Judge,
    input: &Blob,
    stated: Option<Blob>,
    warnings: &mut Vec<String>,
) -> Result<Option<Blob>> {
    let mut dispute: Option<(&JuryProgram, String, Blob)> = None;
    // The reference is asked only about what the model disputes, and has the last word.
    for solver in [&judge.jury.model, &judge.jury.reference]
        .into_iter()
        .flatten()
    {
        let answer = match solver.answer(input, JuryProgram::PATIENCE, Start::Cold)? {
            Reply::Overwhelmed(_) => {
                warnings.push(format!("too large for {solver} to answer"));
                continue;
            }
            reply => reply.required()?,
        };
        let Some(stated) = &stated else {
            warnings.push(format!("no answer is stated, so that of {solver} is taken"));
            return Ok(Some(answer));
        };
        let judgement = judge.judge_output(input, &answer, stated)?;
        if !judgement.verdict.is_failure() {
            if let Some((model, ..)) = dispute {
                warnings.push(format!(
                    "{model} disputes the stated answer, but {solver} confirms it"
                ));
            }
            return Ok(Some(stated.clone()));
        }
        dispute = Some((solver, judgement.detail, answer));
    }
    if let Some((solver, detail, answer)) = dispute {
        warnings.push(format!(
            "{solver} disputes the stated answer, so its own is taken; as an output, the stated one gets \"{detail}\""
        ));
        return Ok(Some(answer));
    }
    if stated.is_none() {
        warnings.push("no answer is stated, so the case will be UNCHECKED".into());
    }
    Ok(stated)
}
