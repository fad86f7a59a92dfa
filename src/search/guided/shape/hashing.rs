//! Inputs that defeat hashing: strings with equal polynomial hashes, and keys that share a bucket.

use std::collections::{HashMap, HashSet};

use crate::search::guided::arithmetic::{inverse, multiply};
use crate::spec::Int;
use crate::spec::rng::Rng;

/// Two different sequences of letters, counted from 0, that have one length and one hash.
pub type Collision = [Vec<Int>; 2];

/// The bucket counts that libstdc++'s tables pass through as they grow.
pub const GNU_GROWTH: [Int; 12] = [
    257, 541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933, 351_061, 712_697,
];
/// The same for libc++.
pub const LLVM_GROWTH: [Int; 12] = [
    197, 397, 797, 1597, 3203, 6421, 12_853, 25_717, 51_437, 102_877, 205_759, 411_527,
];
/// The bucket counts that libstdc++ chooses from when a program reserves room.
const GNU_RESERVED: [Int; 64] = [
    19_183, 20_753, 22_447, 24_281, 26_267, 28_411, 30_727, 33_223, 35_933, 38_873, 42_043, 45_481,
    49_201, 53_201, 57_557, 62_233, 67_307, 72_817, 78_779, 85_229, 92_203, 99_733, 107_897,
    116_731, 126_271, 136_607, 147_793, 159_871, 172_933, 187_091, 202_409, 218_971, 236_897,
    256_279, 277_261, 299_951, 324_503, 351_061, 379_787, 410_857, 444_487, 480_881, 520_241,
    562_841, 608_903, 658_753, 712_697, 771_049, 834_181, 902_483, 976_369, 1_056_323, 1_142_821,
    1_236_397, 1_337_629, 1_447_153, 1_565_659, 1_693_859, 1_832_561, 1_982_627, 2_144_977,
    2_320_627, 2_510_653, 2_716_249,
];

/// The buckets of a libstdc++ table that has reserved room for `keys`.
pub fn reserved_buckets(keys: Int) -> Option<Int> {
    let buckets = GNU_RESERVED.into_iter().find(|buckets| *buckets >= keys)?;
    (buckets < 2 * keys).then_some(buckets)
}

/// The step up to `limit` whose multiples a hash `key * factor >> shift` on `bits` bits spreads least.
/// It is the last denominator in the continued fraction of `factor / 2^bits` that is within the limit.
pub fn clustering_step(factor: Int, bits: u32, limit: Int) -> Int {
    let (mut rest, mut steps) = ((1 << bits, factor % (1 << bits)), (0, 1));
    while rest.1 != 0 && steps.0 + rest.0 / rest.1 * steps.1 <= limit {
        steps = (steps.1, steps.0 + rest.0 / rest.1 * steps.1);
        rest = (rest.1, rest.0 % rest.1);
    }
    steps.1
}

/// `len` positive keys up to `high`. The first ones fill the slots that Python probes when it looks
/// for the key 1, and the rest are 1. A set also probes the nine slots after each of a dict's.
pub fn python_flood(len: usize, high: Int, is_set: bool) -> Vec<Int> {
    let slots: Int = 1 << (high - 1).clamp(2, 1 << 22).ilog2();
    let probes = std::iter::successors(Some(1), |slot| Some((5 * slot + 1) % slots));
    let width = if is_set { 10 } else { 1 };
    let mut seen = HashSet::new();
    let blockers = (probes.take(slots as usize))
        .flat_map(|slot| slot..slot + width)
        .filter(|slot| seen.insert(*slot))
        .map(|slot| if slot <= 1 { slot + slots } else { slot });
    blockers
        .take(len / 2)
        .chain(std::iter::repeat(1))
        .take(len)
        .collect()
}

/// A Thue–Morse word and its complement. With 1,024 letters they collide modulo 2^64 for every odd
/// base, and with 128 modulo 2^32.
pub fn thue_morse(len: usize) -> Collision {
    [0, 1].map(|flip| {
        (0..len)
            .map(|at| Int::from((at.count_ones() + flip) % 2))
            .collect()
    })
}

/// The first letter is multiplied by the highest power of the base.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Polynomial {
    pub base: Int,
    /// At most 2^64.
    pub modulus: Int,
}

impl Polynomial {
    /// The one hash that is equal exactly when both are, by the Chinese remainder theorem.
    pub fn and(self, other: Self) -> Option<Self> {
        let modulus = (self.modulus.checked_mul(other.modulus)).filter(|it| *it <= 1 << 64)?;
        let undo = inverse(self.modulus, other.modulus)?;
        let times = multiply(other.base - self.base, undo, other.modulus);
        let base = (self.base + self.modulus * times) % modulus;
        Some(Self { base, modulus })
    }

    /// A collision over the first `letters` letters, which are at least two.
    pub fn collision(self, letters: Int) -> Option<Collision> {
        self.cancel(letters, |len| self.powers(len).into_iter().rev().collect())
    }

    /// A word that is no palindrome, but has the same hash as its reverse.
    pub fn false_palindrome(self, letters: Int) -> Option<Vec<Int>> {
        let [first, second] = self.cancel(letters, |half| {
            let powers = self.powers(2 * half);
            let pairs = powers.iter().rev().zip(&powers).take(half);
            pairs
                .map(|(high, low)| (high - low).rem_euclid(self.modulus))
                .collect()
        })?;
        Some(first.into_iter().chain(second.into_iter().rev()).collect())
    }

    fn powers(self, count: usize) -> Vec<Int> {
        let next = |power: &Int| Some(multiply(*power, self.base, self.modulus));
        std::iter::successors(Some(1), next).take(count).collect()
    }

    /// Two words whose letters have the same sum, when each place has the weight that `weights` gives for that length.
    fn cancel(self, letters: Int, weights: impl Fn(usize) -> Vec<Int>) -> Option<Collision> {
        if self.modulus <= 1 << 32 {
            self.birthday(
                letters,
                &weights((self.modulus * 100).ilog(letters) as usize + 1),
            )
        } else {
            (6..=13).find_map(|depth| Self::tree_attack(weights(1 << depth)))
        }
    }

    /// Draws short words until two collide.
    fn birthday(self, letters: Int, weights: &[Int]) -> Option<Collision> {
        let word = |number: u64| {
            let mut rng = Rng::new(0, number);
            Vec::from_iter(weights.iter().map(|_| rng.below(letters as usize) as Int))
        };
        let mut seen = HashMap::new();
        (0..400_000).find_map(|number| {
            let sum: Int = word(number)
                .iter()
                .zip(weights)
                .map(|(letter, weight)| letter * weight)
                .sum();
            let earlier = seen.insert((sum % self.modulus) as u32, number)?;
            Some([word(earlier), word(number)]).filter(|[first, second]| first != second)
        })
    }

    /// Sorts the weights and subtracts neighbours, over and over, until some cancel exactly.
    fn tree_attack(weights: Vec<Int>) -> Option<Collision> {
        let len = weights.len();
        // Each sum comes with its places, and for each whether it is subtracted.
        let mut sums: Vec<_> = (0..)
            .zip(weights)
            .map(|(at, weight)| (weight, vec![(at, false)]))
            .collect();
        loop {
            sums.sort_by_key(|(sum, _)| *sum);
            if let (0, places) = sums.first()? {
                let mut words = [vec![0; len], vec![0; len]];
                for (at, is_subtracted) in places {
                    words[usize::from(*is_subtracted)][*at] = 1;
                }
                return Some(words);
            }
            let subtract = |pair: &[(Int, Vec<(usize, bool)>)]| {
                let turned = pair[0]
                    .1
                    .iter()
                    .map(|(at, is_subtracted)| (*at, !is_subtracted));
                (
                    pair[1].0 - pair[0].0,
                    turned.chain(pair[1].1.iter().copied()).collect(),
                )
            };
            sums = sums.chunks_exact(2).map(subtract).collect();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn collides(hash: Polynomial, [first, second]: &Collision) -> bool {
        let step =
            |sum, letter: &Int| (multiply(sum, hash.base, hash.modulus) + letter) % hash.modulus;
        let of = |word: &[Int]| word.iter().fold(0, step);
        first != second && first.len() == second.len() && of(first) == of(second)
    }

    #[test]
    fn single_double_and_wrapping_hashes_get_collisions() {
        let hash = |base, modulus| Polynomial { base, modulus };
        for single in [hash(257, 1_000_003), hash(911, (1 << 61) - 1)] {
            assert!(collides(single, &single.collision(26).unwrap()));
            let word = single.false_palindrome(26).unwrap();
            assert!(collides(
                single,
                &[word.iter().rev().copied().collect(), word]
            ));
        }
        let (first, second) = (hash(131, 1_000_000_007), hash(137, 998_244_353));
        let words = first.and(second).unwrap().collision(2).unwrap();
        assert!(collides(first, &words) && collides(second, &words));
        assert!(collides(hash(1_000_003, 1 << 64), &thue_morse(1024)));
    }

    #[test]
    fn the_clustering_step_barely_moves_a_multiplicative_hash() {
        let step = clustering_step(2_654_435_761, 32, 10_000);
        let moved = (step as u32).wrapping_mul(2_654_435_761) as i32;
        assert!(step <= 10_000 && moved.abs() < 1 << 19, "{step} {moved}");
    }

    #[test]
    fn the_python_flood_blocks_the_probes_for_one() {
        assert_eq!(python_flood(8, 200, false), [129, 6, 31, 28, 1, 1, 1, 1]);
    }
}
