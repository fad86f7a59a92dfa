//! Shrinking an input that has no description: by an inferred one, or else by trying more seeds.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Structure;
use crate::base::{Blob, Result, race};
use crate::exec::Start;
use crate::judge::{JuryProgram, Solution};
use crate::search::shrink::{self, Shrunk, Space, Specimen};
use crate::search::trials::{Answer, Trials, generator_seed};
use crate::spec::guess::{Bounds, infer};

const SAMPLES: u64 = 120;
const SAMPLE_BYTES: u64 = 16 << 20;
const MORE_SEEDS: u64 = 2000;
/// For gathering samples, and again for trying more seeds.
const TIME: Duration = Duration::from_secs(5);

pub fn shrink(
    trials: &Trials<'_>,
    solution: &Solution,
    original: &Specimen,
    seed: u64,
) -> Result<(Shrunk, Structure)> {
    let generator = trials.judge.jury.generator.as_ref();
    let mut samples = vec![original.input.clone()];
    if let Some(generator) = generator {
        samples.extend(outputs(generator, seed)?);
    }
    let bytes = samples
        .iter()
        .map(Blob::bytes)
        .collect::<Result<Vec<_>>>()?;
    if let Some(inferred) = infer(
        &bytes.iter().map(AsRef::as_ref).collect::<Vec<_>>(),
        Bounds::Seen,
    ) {
        let shrunk = shrink::shrink(trials, solution, Space::Inferred(&inferred), original)?;
        // One sample says too little about which values are allowed to risk changing them for so little.
        let is_doubtful =
            generator.is_none() && shrunk.specimen.input.len() * 10 > original.input.len() * 9;
        let shrunk = if is_doubtful {
            Shrunk {
                runs: shrunk.runs,
                ..Shrunk::none(original)
            }
        } else {
            shrunk
        };
        return Ok((shrunk, Structure::Inferred(Box::new(inferred))));
    }
    let mut smallest = Shrunk::none(original);
    let Some(generator) = generator else {
        return Ok((smallest, Structure::Unknown(0)));
    };
    let (started, mut done) = (Instant::now(), 0);
    loop {
        let ran = Mutex::new(Vec::new());
        let smaller = |nth: u64| {
            let input = generator.generate(generator_seed(seed, done + nth), Start::Warm)?;
            if input.len() >= smallest.specimen.input.len()
                || trials.judge.jury.objection(&input, Start::Warm)?.is_some()
            {
                return Ok(None);
            }
            let Answer::Known(answer) = trials.answer(&input, None)? else {
                return Ok(None);
            };
            ran.lock().unwrap_or_else(PoisonError::into_inner).push(nth);
            let judgement = trials
                .judge
                .screen(solution, &input, Some(&answer), false)?
                .judgement;
            Ok(
                (judgement.verdict == original.judgement.verdict).then_some(Specimen {
                    input,
                    answer: Some(answer),
                    judgement,
                }),
            )
        };
        let (last, found) = race::first(MORE_SEEDS - done, || started.elapsed() < TIME, smaller)?;
        smallest.runs += ran
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .filter(|nth| **nth <= last)
            .count();
        done += last + u64::from(found.is_some());
        match found {
            Some(specimen) => smallest.specimen = specimen,
            None => return Ok((smallest, Structure::Unknown(done))),
        }
    }
}

/// The generator's first outputs, in order.
fn outputs(generator: &JuryProgram, seed: u64) -> Result<Vec<Blob>> {
    let (started, bytes, found) = (Instant::now(), AtomicU64::new(0), Mutex::new(Vec::new()));
    let goes_on = || started.elapsed() < TIME && bytes.load(Ordering::Relaxed) < SAMPLE_BYTES;
    race::first::<()>(SAMPLES, goes_on, |index| {
        let output = generator.generate(generator_seed(seed, index), Start::Warm)?;
        bytes.fetch_add(output.len(), Ordering::Relaxed);
        found
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((index, output));
        Ok(None)
    })?;
    let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    found.sort_by_key(|(index, _)| *index);
    Ok(found.into_iter().map(|(_, output)| output).collect())
}
