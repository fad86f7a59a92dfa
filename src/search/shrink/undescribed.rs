//! Shrinking an input that has no description: by an inferred one, or else by trying more seeds.

use std::ops::ControlFlow::Continue;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::{Space, Task};
use crate::base::{Blob, Result, workers};
use crate::exec::Start;
use crate::oracle::{JuryProgram, generator_seed};
use crate::search::driver::{Budget, Driver, Proposal};
use crate::search::{Counterexample, Origin, Structure};
use crate::spec::guess::{Bounds, infer};

const SAMPLES: u64 = 120;
const SAMPLE_BYTES: u64 = 16 << 20;
const MORE_SEEDS: u64 = 2000;
/// For gathering samples, and again for trying more seeds.
const TIME: Duration = Duration::from_secs(5);

impl Task<'_> {
    pub(super) fn shrink_undescribed(&self, found: &mut Counterexample) -> Result<()> {
        let generator = self.judge.oracle.jury.generator.as_ref();
        let mut samples = vec![found.case.input().clone()];
        if let Some(generator) = generator {
            samples.extend(self.outputs(generator)?);
        }
        let bytes: Vec<_> = samples.iter().map(Blob::bytes).collect::<Result<_>>()?;
        let bytes: Vec<_> = bytes.iter().map(AsRef::as_ref).collect();
        let Some(inferred) = infer(&bytes, Bounds::Seen) else {
            found.shrinking.structure = Structure::Unknown(0);
            return generator.map_or(Ok(()), |it| self.try_more_seeds(it, found));
        };
        let (case, judgement) = (found.case.clone(), found.judgement.clone());
        found.shrinking.structure = Structure::Inferred(Box::new(inferred.clone()));
        self.shrink_within(Space::Inferred(&inferred), found)?;
        // One sample says little about which values are allowed, so a small gain is not worth the risk.
        if generator.is_none() && found.case.input().len() * 10 > case.input().len() * 9 {
            found.replace(case, judgement);
        }
        Ok(())
    }

    /// Looks among the generator's other outputs for shorter ones that fail in the same way.
    fn try_more_seeds(&self, generator: &JuryProgram, found: &mut Counterexample) -> Result<()> {
        let wanted = found.judgement.clone();
        let mut driver = Driver::reproducing(self.judge, self.solution, &wanted);
        driver.limit(Budget {
            count: Some(MORE_SEEDS),
            time: Some(self.time_left(TIME)),
        });
        while !driver.is_done() {
            let (first, bytes) = (driver.proposed(), found.case.input().len());
            driver.try_all(MORE_SEEDS, |nth| {
                let seed = generator_seed(self.seed, first + nth);
                let input = generator.generate(seed, Start::Warm)?;
                if input.len() >= bytes {
                    return Ok(None);
                }
                let origin = Origin::Edited;
                let case = self.judge.oracle.case(&input)?.valid();
                Ok(case.map(|case| Proposal { case, origin }))
            })?;
            found.shrinking.structure = Structure::Unknown(driver.proposed());
            found.shrinking.runs = driver.statistics.tried as usize;
            if let Some(smaller) = driver.take_failure() {
                self.adopt(smaller.case, &smaller.judgement, found)?;
            }
        }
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
