//! Finding real inputs that break the programs which the cases let through.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::base::{Blob, Result, Shard, interrupt};
use crate::exec::Start;
use crate::judge::{Judge, Solution, Verdict};
use crate::search::stress::{self, Hit, Plan};
use crate::search::trials::Trials;

/// A survivor that passes this many generated inputs is let go, however much time is left.
const INPUTS: u64 = 3000;
/// The part of the time that goes to the search. Shrinking has the rest.
const SEARCH_SHARE: f64 = 0.6;

/// A valid input that some survivor fails on.
pub struct Witness {
    pub input: Blob,
    /// Nothing if the input is too large for the reference, and shows a crash or a timeout.
    pub answer: Option<Blob>,
    pub saved: Option<PathBuf>,
}

/// The index of a witness, and a solution's verdict on it.
pub(super) type Proof = (usize, Verdict);

pub(super) struct Witnesses<'a> {
    judge: &'a Judge,
    seed: u64,
    pub found: Vec<Witness>,
}

impl<'a> Witnesses<'a> {
    pub fn new(judge: &'a Judge, seed: u64) -> Self {
        Self {
            judge,
            seed,
            found: Vec::new(),
        }
    }

    /// Why there can be no search, if there cannot.
    pub fn obstacle(&self) -> Option<&'static str> {
        if self.judge.problem.format.is_none() && self.judge.jury.generator.is_none() {
            return Some("nothing makes inputs; describe `input` in a problem file, or pass --gen");
        }
        self.judge
            .jury
            .quickest()
            .is_err()
            .then_some("nothing gives the right answers; pass --reference")
    }

    /// Stresses the survivors together, and gives for each a witness against it, if there is one.
    pub fn against(
        &mut self,
        survivors: &[Solution],
        time: Duration,
    ) -> Result<Vec<Option<Proof>>> {
        if survivors.is_empty() || self.obstacle().is_some() {
            return Ok(vec![None; survivors.len()]);
        }
        let deadline = Instant::now() + time;
        let plan = Plan {
            saved: &[],
            seed: self.seed,
            count: Some(INPUTS),
            time: Some(time.mul_f64(SEARCH_SHARE)),
            shard: Shard::WHOLE,
        };
        let mut trials = Trials::new(self.judge);
        let hits = stress::search(&trials, survivors, plan)?.hits;
        interrupt::check()?;
        let mut waiting = hits.iter().flatten().count() as u32;
        let mut proofs = vec![None; survivors.len()];
        for ((survivor, hit), proof) in survivors.iter().zip(hits).zip(&mut proofs) {
            let Some(hit) = hit else { continue };
            trials.deadline = Some(
                Instant::now()
                    + deadline.saturating_duration_since(Instant::now()) / waiting.min(3),
            );
            waiting -= 1;
            // One input often serves several, which spares shrinking and leaves fewer cases to add.
            *proof = match self.known_against(survivor)? {
                Some(known) => Some(known),
                None => Some(self.add(&trials, survivor, hit, Instant::now() < deadline)?),
            };
        }
        // Shrinking may have reached a corner that the search never drew.
        for (survivor, proof) in survivors
            .iter()
            .zip(&mut proofs)
            .filter(|(_, proof)| proof.is_none())
        {
            *proof = self.known_against(survivor)?;
        }
        Ok(proofs)
    }

    /// The first of the witnesses so far that `solution` fails on.
    pub fn known_against(&self, solution: &Solution) -> Result<Option<Proof>> {
        for (index, witness) in self.found.iter().enumerate() {
            let verdict = self
                .judge
                .judge(
                    solution,
                    &witness.input,
                    witness.answer.as_ref(),
                    Start::Cold,
                )?
                .verdict;
            if verdict.is_failure() {
                return Ok(Some((index, verdict)));
            }
        }
        Ok(None)
    }

    fn add(
        &mut self,
        trials: &Trials<'_>,
        survivor: &Solution,
        hit: Hit,
        has_time: bool,
    ) -> Result<Proof> {
        // Without a description, a shrunk input is only a guess at a valid one.
        let shrinks = has_time && self.judge.problem.format.is_some();
        let specimen = hit.conclude(trials, survivor, self.seed, shrinks)?.specimen;
        self.found.push(Witness {
            input: specimen.input,
            answer: specimen.answer,
            saved: None,
        });
        Ok((self.found.len() - 1, specimen.judgement.verdict))
    }
}
