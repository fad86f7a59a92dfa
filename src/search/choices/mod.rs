//! Shrinking a failure by shrinking the random choices that its generator made.
//!
//! Every candidate is printed by the generator's own code, so whatever that code guarantees still
//! holds: a number is prime, brackets balance, a graph is connected. No output is ever edited.

mod axis;
mod cuts;
mod explore;
mod floors;
mod invariants;
mod probe;
mod sequence;
mod shrinker;
#[cfg(test)]
mod tests;
mod values;

use crate::base::Result;
use crate::exec::choices::Recording;
pub use sequence::Lowered;
use sequence::Sequence;
use shrinker::Shrinker;
pub use shrinker::{Propose, Replay, Tester};

/// Shrinks `original`, a failing run that had a tape with this `seed`. `tester` is told of each
/// smaller failure.
pub fn shrink(
    generator: &Replay<'_>,
    tester: &dyn Tester,
    original: Recording,
    seed: u32,
    has_validator: bool,
) -> Result<()> {
    let original = Sequence::new(original)?;
    Shrinker::new(generator, tester, original, seed, has_validator)?.run()
}

impl Shrinker<'_> {
    fn run(&mut self) -> Result<()> {
        // The smallest failure within the generator's ranges is worth having, since it is trusted.
        // If the ranges allow only large inputs, finding it would take all the time.
        if self.is_large() {
            self.cap_counts()?;
        }
        if !self.is_large() {
            self.descend()?;
        }
        for round in 0.. {
            let floors = self.floors.len();
            self.lower_floors()?;
            if self.is_large() {
                self.cap_counts()?;
            }
            self.descend()?;
            if self.is_spent() || (self.floors.len() == floors && !self.explore(round)?) {
                break;
            }
        }
        Ok(())
    }

    /// Edits the best run until no edit helps.
    fn descend(&mut self) -> Result<()> {
        loop {
            let before = self.best.size;
            self.delete_bands()?;
            if self.best.size.words * 2 < before.words {
                continue;
            }
            self.simplify_values()?;
            if self.best.size == before {
                self.delete_rounds()?;
            }
            if self.best.size == before || self.is_spent() {
                return Ok(());
            }
        }
    }
}
