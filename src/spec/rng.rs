//! Randomness that is the same on every machine: one named algorithm, and integers only.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::value::{Int, Span};

pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// The generator for case number `index`. No two pairs share a stream.
    pub fn new(seed: u64, index: u64) -> Self {
        let run: u64 = Xoshiro256PlusPlus::seed_from_u64(seed).random();
        Self(Xoshiro256PlusPlus::seed_from_u64(run ^ index))
    }

    /// One of `0..count`, or zero if that is empty.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count.max(1) as u64) as usize
    }

    /// One of `low..=high`, or `low` if that is empty.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below((high + 1).saturating_sub(low))
    }

    pub fn within(&mut self, span: Span) -> Int {
        match u64::try_from(span.high - span.low) {
            Ok(width) => span.low + Int::from(self.0.random_range(0..=width)),
            Err(_) => self.0.random_range(span.low..=span.high.max(span.low)),
        }
    }

    /// One of `0..=most`, about uniform in its number of binary digits.
    pub fn magnitude(&mut self, most: Int) -> Int {
        let digits = self.between(0, (Int::BITS - most.max(0).leading_zeros()) as usize);
        self.within(Span::new((1 << digits) >> 1, ((1 << digits) - 1).min(most)))
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn flip(&mut self) -> bool {
        self.0.random()
    }

    /// One of `choices`, which is not empty.
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One of `choices`, each as likely as its weight.
    pub fn weighted<T: Copy>(&mut self, choices: &[(usize, T)]) -> T {
        let mut ticket = self.below(choices.iter().map(|(weight, _)| weight).sum());
        let wins = |(weight, _): &&(usize, T)| {
            ticket
                .checked_sub(*weight)
                .inspect(|rest| ticket = *rest)
                .is_none()
        };
        choices
            .iter()
            .find(wins)
            .expect("some weight is not zero")
            .1
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
