//! Turning examples that were found in a text into stored cases that can be trusted.

mod arguments;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::base::files::sha256;
use crate::base::text::escape_line;
use crate::base::{Blob, Result, interrupt};
use crate::exec::Start;
use crate::oracle::{JuryProgram, Layout, Oracle, Reply, TestCase};
use crate::problem::cases::import::{Example, Input};
use crate::problem::cases::{self, Content};

/// What became of one example.
pub struct Imported {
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
pub fn import(
    oracle: &Oracle,
    examples: &[Example],
    folder: &Path,
    is_dry: bool,
) -> Result<Vec<Imported>> {
    let mut known = stored(oracle, folder)?;
    let (mut imported, mut fresh) = (Vec::new(), Vec::new());
    for example in examples {
        interrupt::check()?;
        let mut warnings = Vec::new();
        let stated = example.answer.as_deref().map(Blob::from);
        let fate = match valid_input(oracle, example)? {
            Err(why) => Fate::Invalid(why),
            Ok(case) => match known.get(&fingerprint(case.input())?) {
                Some(twin) => {
                    warnings.extend(conflict(oracle, &case, twin, stated.as_ref())?);
                    Fate::Duplicate(twin.place.clone())
                }
                None => {
                    let answer = trusted_answer(oracle, &case, stated, &mut warnings)?;
                    match answer
                        .as_ref()
                        .map(|answer| oracle.forbids(answer))
                        .transpose()?
                        .flatten()
                    {
                        Some(invalid) => Fate::Invalid(invalid.message),
                        None => {
                            let (place, twin) =
                                (example.place.clone(), answer.clone().map(Answer::New));
                            known.insert(
                                fingerprint(case.input())?,
                                Known {
                                    place,
                                    answer: twin,
                                },
                            );
                            fresh.push((imported.len(), case.input().clone(), answer));
                            Fate::Saved(None)
                        }
                    }
                }
            },
        };
        if let Fate::Invalid(_) = fate {
            warnings.clear();
        }
        imported.push(Imported {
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
        imported[index].fate = Fate::Saved(Some(path));
    }
    Ok(imported)
}

/// The folder's inputs, but for those too large to have come from a post.
fn stored(oracle: &Oracle, folder: &Path) -> Result<HashMap<String, Known>> {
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
        let input = oracle.laid_out(&input)?;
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

fn valid_input(oracle: &Oracle, example: &Example) -> Result<Result<TestCase, String>> {
    let text = match &example.input {
        Input::Text(text) => text.clone(),
        Input::Arguments(given) => match arguments::laid_out(&oracle.problem, given) {
            Ok(text) => text,
            Err(why) => return Ok(Err(escape_line(why))),
        },
    };
    Ok(
        match oracle.with_answer(&text.as_str().into(), None, Layout::Lenient)? {
            Ok(case) => Ok(case),
            Err(invalid) => Err(match (invalid.line, &example.input) {
                (Some(line), Input::Text(_)) => format!("on its line {line}, {}", invalid.message),
                _ => invalid.message,
            }),
        },
    )
}

fn conflict(
    oracle: &Oracle,
    case: &TestCase,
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
    let comparison = oracle.compare(case, &kept, stated)?;
    Ok((!comparison.is_accepted).then(|| {
        format!(
            "its answer disagrees with the one kept for {place} ({})",
            comparison.detail
        )
    }))
}

/// The stated answer, unless the jury disputes it: a wrong one would fail right solutions.
fn trusted_answer(
    oracle: &Oracle,
    case: &TestCase,
    stated: Option<Blob>,
    warnings: &mut Vec<String>,
) -> Result<Option<Blob>> {
    let mut dispute: Option<(&JuryProgram, String, Blob)> = None;
    // The reference is asked only about what the model disputes, and has the last word.
    for solver in oracle.jury.solvers() {
        let answer = match solver.answer(case.input(), JuryProgram::PATIENCE, Start::Cold)? {
            Reply::TooLarge(_) => {
                warnings.push(format!("too large for {solver} to answer"));
                continue;
            }
            reply => reply.required()?,
        };
        let Some(stated) = &stated else {
            warnings.push(format!("no answer is stated, so that of {solver} is taken"));
            return Ok(Some(answer));
        };
        let comparison = oracle.compare(case, &answer, stated)?;
        if comparison.is_accepted {
            if let Some((model, ..)) = dispute {
                warnings.push(format!(
                    "{model} disputes the stated answer, but {solver} confirms it"
                ));
            }
            return Ok(Some(stated.clone()));
        }
        dispute = Some((solver, comparison.detail, answer));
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
