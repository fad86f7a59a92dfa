//! Searching for a larger answer than any that was drawn, by small changes to the best input.

use rayon::prelude::*;

use super::features::number;
use crate::base::{Result, interrupt};
use crate::exec::Start;
use crate::search::trials::{Answer, Trial, Trials};
use crate::spec::Format;
use crate::spec::rng::Rng;

/// Changes that are tried side by side; the best of them is kept.
const BROOD: u64 = 8;
/// How many of them are large ones.
const LEAPS: u64 = 2;
/// The rounds are as many as handle this many bytes, within these limits.
const BYTES: u64 = 24 << 20;
const ROUNDS_IN_PROCESS: u64 = 200;
const ROUNDS: u64 = 25;

pub fn climb(trials: &Trials<'_>, format: &Format, mut best: Trial, seed: u64) -> Result<Trial> {
    let most = if trials.judge.jury.quickest()?.is_in_process() {
        ROUNDS_IN_PROCESS
    } else {
        ROUNDS
    };
    let height = |trial: &Trial| trial.answer.as_ref().and_then(number);
    // What a generator makes may obey rules that the description does not state.
    let can_edit = format.plain_fields().next().is_some() && trials.judge.jury.generator.is_none();
    for round in 0..if can_edit {
        most.min(BYTES / BROOD / best.input.len().max(1))
    } else {
        0
    } {
        interrupt::check()?;
        let changed = |child: u64| {
            let rng = &mut Rng::new(seed, round * BROOD + child);
            let Some(instance) = best.instance.clone() else {
                return Ok(None);
            };
            // Some answers grow as a size falls, such as the matches of a pattern.
            let instance = if child < LEAPS {
                format.concentrated(&instance, rng).unwrap_or(instance)
            } else {
                format.nudged(instance, rng)
            };
            let input = format.render(&instance);
            let (Ok(instance), input) = (format.read(&input), input.into()) else {
                return Ok(None);
            };
            if trials.judge.jury.objection(&input, Start::Warm)?.is_some() {
                return Ok(None);
            }
            let Answer::Known(answer) = trials.answer(&input, Some(&instance))? else {
                return Ok(None);
            };
            Ok(Some(Trial {
                input,
                instance: Some(instance),
                answer: Some(answer),
                family: best.family.clone(),
            }))
        };
        let brood: Vec<_> = (0..BROOD)
            .into_par_iter()
            .map(changed)
            .collect::<Result<_>>()?;
        if let Some(child) = brood
            .into_iter()
            .flatten()
            .max_by_key(height)
            .filter(|child| height(child) > height(&best))
        {
            best = child;
        }
    }
    Ok(best)
}
