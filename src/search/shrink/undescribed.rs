//! Shrinking an input that has no description: by an inferred one, or else by trying more seeds.

use std::ops::ControlFlow::Continue;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Space, Task};
use crate::base::{Blob, Result, workers};
use crate::exec::Start;
use crate::oracle::{JuryProgram, generator_seed};
use crate::search::driver::{Budget, Driver};
use crate::search::{Counterexample, Structure};
use crate::spec::guess::{Bounds, infer};

const SAMPLES: u64 = 120;
const SAMPLE_BYTES: u64 = 16 << 20;
/// The seeds that are tried for a smaller failure, and after them if no structure is found.
const FIRST_SEEDS: Range<u64> = 0..200;
const MORE_SEEDS: Range<u64> = 200..2000;
/// For gathering samples, and again for trying more seeds.
const TIME: Duration = Duration::from_secs(5);

impl Task<'_> {
    pub(super) fn shrink_undescribed(&self, found: &mut Counterexample) -> Result<()> {
        let generator = self.judge.oracle.jury.generator.as_ref();
        let mut samples = generator.map_or(Ok(Vec::new()), |it| self.outputs(it))?;
        if let Some(generator) = generator {
            self.try_more_seeds(generator, FIRST_SEEDS, found)?;
        }
        samples.insert(0, found.case.input().clone());
        let bytes: Vec<_> = samples.iter().map(Blob::bytes).collect::<Result<_>>()?;
        let bytes: Vec<&[u8]> = bytes.iter().map(AsRef::as_ref).collect();
        // A package's tests show which values may vary, and its validators guard the result.
        let tests = self.judge.oracle.small_tests()?;
        let mut all: Vec<&[u8]> = bytes.clone();
        all.extend(tests.iter().map(Vec::as_slice));
        let alone = || tests.first().and_then(|_| infer(&bytes, Bounds::Seen));
        let Some(inferred) = infer(&all, Bounds::Seen).or_else(alone) else {
            found.shrinking.structure = Structure::Unknown(0);
            return generator.map_or(Ok(()), |it| self.try_more_seeds(it, MORE_SEEDS, found));
        };
        let (case, judgement) = (found.case.clone(), found.judgement.clone());
        found.shrinking.structure = Structure::Inferred(Box::new(inferred.clone()));
        self.shrink_within(Space::Inferred(&inferred), found)?;
        // One sample says little about which values are allowed, so a small gain is not worth the risk.
        if generator.is_none()
            && tests.is_empty()
            && found.case.input().len() * 10 > case.input().len() * 9
        {
            found.replace(case, judgement);
        }
        Ok(())
    }

    /// Looks among the generator's other outputs for shorter ones that fail in the same way.
    fn try_more_seeds(
        &self,
        generator: &JuryProgram,
        seeds: Range<u64>,
        found: &mut Counterexample,
    ) -> Result<()> {
        let wanted = found.judgement.clone();
        let mut driver = Driver::reproducing(self.judge, self.solution, &wanted);
        driver.limit(Budget {
            count: Some(seeds.end - seeds.start),
            time: Some(self.time_left(TIME)),
        });
        while !driver.is_done() {
            let (first, bytes) = (seeds.start + driver.proposed(), found.case.input().len());
            driver.try_all(seeds.end, |nth| {
                let seed = generator_seed(self.seed, first + nth);
                let input = generator.generate(seed, Start::Warm)?;
                if input.len() >= bytes {
                    return Ok(None);
                }
                self.proposal(&input)
            })?;
            found.shrinking.structure = Structure::Unknown(seeds.start + driver.proposed());
            if let Some(smaller) = driver.take_failure()
                && self.adopt(smaller.case, &smaller.judgement, found)?
            {
                found.shrinking.printed = Some(found.case.clone());
            }
        }
        found.shrinking.runs += driver.statistics.tried as usize;
        Ok(())
    }

    /// The generator's first outputs, in order.
    fn outputs(&self, generator: &JuryProgram) -> Result<Vec<Blob>> {
        let (until, bytes) = (Instant::now() + self.time_left(TIME), AtomicU64::new(0));
        let goes_on = || Instant::now() < until && bytes.load(Relaxed) < SAMPLE_BYTES;
        let (outputs, ending) = workers::in_order(SAMPLES, goes_on, |index| {
            let output = generator.generate(generator_seed(self.seed, index), Start::Warm)?;
            bytes.fetch_add(output.len(), Relaxed);
            Ok(Continue(output))
        });
        ending.map(|()| outputs)
    }
}
