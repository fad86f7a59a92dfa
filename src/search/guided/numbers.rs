//! Numbers that break programs: those that come from their own constants, and those that always do.

use super::arithmetic::{inverse, prime_up_to, root};
use super::constants::Constants;
use crate::spec::Int;
use crate::spec::model::Span;
use crate::spec::rng::Rng;

/// A number that misses the range is drawn again this many times.
const TRIES: usize = 6;
const SMALL_PRIMES: [Int; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];
/// Composites that pass Fermat's test, or the Miller–Rabin test with the usual few bases.
const PSEUDOPRIMES: [Int; 14] = [
    341,
    561,
    1729,
    2047,
    1_373_653,
    9_080_191,
    25_326_001,
    3_215_031_751,
    4_759_123_141,
    1_122_004_669_633,
    2_152_302_898_747,
    3_474_749_660_383,
    341_550_071_728_321,
    3_825_123_056_546_413_051,
];

impl Constants {
    /// A value of `span`, which is not empty.
    pub fn dangerous(&self, span: Span, rng: &mut Rng) -> Int {
        for _ in 0..TRIES {
            let is_negative = span.low < 0 && (span.high <= 0 || rng.percent(30));
            let limit = if is_negative { -span.low } else { span.high }.max(1);
            let size = match rng.below(10) {
                1..6 if !self.numbers.is_empty() => self.derived(limit, rng),
                // Arithmetic on small numbers seldom goes wrong, but tests for special ones do.
                6..9 if limit <= 10_000 => self.derived(limit, rng),
                0 => limit - rng.pick(&[0, 0, 0, 1]),
                _ => notorious(limit, rng) + rng.pick(&[0, 0, 0, -1, -1, 1]),
            };
            let value = if is_negative { -size } else { size };
            if span.contains(value) {
                return value;
            }
        }
        rng.pick(&[span.low, span.high, span.nearest(0)])
    }

    /// Mostly a value of `span` that the programs test for, or that is one step from one.
    pub fn tested(&self, span: Span, rng: &mut Rng) -> Int {
        let near = (self.compared.iter()).filter(|it| span.nearest(**it).abs_diff(**it) <= 1);
        let near: Vec<_> = near.map(|it| span.nearest(*it)).collect();
        match near.is_empty() || rng.percent(25) {
            true => self.dangerous(span, rng),
            false => rng.pick(&near),
        }
    }

    /// One of the constants up to `limit`. A large one is likelier, since chance finds the small ones.
    pub fn any_up_to(&self, limit: Int, rng: &mut Rng) -> Option<Int> {
        let weighted: Vec<_> = (self.numbers.iter())
            .filter(|number| **number <= limit)
            .map(|number| (number.ilog2().min(8) as usize, *number))
            .collect();
        (!weighted.is_empty()).then(|| rng.weighted(&weighted))
    }

    /// A count up to about `limit` that is beside a threshold, fills whole blocks, or is a square.
    pub fn size(&self, limit: Int, rng: &mut Rng) -> Int {
        let unit = match self.any_up_to(limit, rng).filter(|_| rng.percent(75)) {
            Some(constant) => constant,
            None if rng.percent(60) => 1 << rng.between(2, limit.max(4).ilog2() as usize),
            None => (2 + rng.magnitude(limit.max(0).isqrt())).pow(2),
        };
        let times = rng.pick(&[1, 1, 1, 1, 2, 2, 3, 4]).min(limit / unit).max(1);
        let beyond = 2 + rng.magnitude(unit / 2);
        unit * times + rng.weighted(&[(5, 0), (3, 1), (1, -1), (3, beyond)])
    }

    /// A constant, or a neighbour, multiple, part or inverse of one.
    fn derived(&self, limit: Int, rng: &mut Rng) -> Int {
        let reach = if rng.percent(75) { limit + 1 } else { Int::MAX };
        let Some(constant) = self.any_up_to(reach, rng) else {
            return notorious(limit, rng);
        };
        let (small, room) = (rng.between(2, 9) as Int, (limit / constant).max(1));
        let beside = rng.pick(&[0, 0, 0, -1, 1]);
        match rng.below(14) {
            0..5 if constant <= limit => constant,
            5..7 => constant + rng.pick(&[-1, 1]),
            7..9 => constant * rng.within(Span::new(1, room)) + beside,
            9 => constant * (1 + rng.magnitude(room - 1)) + beside,
            10 => inverse(rng.pick(&[small, -small]), constant).unwrap_or(constant - small),
            11 => constant.isqrt() + beside,
            // A prime past a threshold gets through trial division up to it.
            12 if constant <= limit.isqrt() => {
                let square = prime_up_to(constant * rng.pick(&[1, 2, 2, 3])).pow(2);
                square * (1 + rng.magnitude((limit / square).min(30)))
            }
            _ => constant / rng.pick(&[2, 2, small]) + beside,
        }
    }
}

/// A number up to about `limit`, which is positive, at which arithmetic often goes wrong.
fn notorious(limit: Int, rng: &mut Rng) -> Int {
    let limit = match rng.below(4) {
        0 => limit,
        1 => 1 + rng.magnitude(limit - 1),
        _ => rng.within(Span::new(limit / 4, limit)).max(1),
    };
    let power = |base: Int| base.pow(limit.ilog(base));
    let (side, degree) = (limit.isqrt(), rng.pick(&[3, 3, 4, 5]));
    match rng.below(22) {
        0 | 1 => power(2),
        2 => power(10),
        3 => power(rng.between(3, 20) as Int),
        // Where 32-bit integers and the two floating-point types stop being exact, and their roots.
        4 => rng.pick(&[
            1 << 24,
            1 << 31,
            1 << 32,
            1 << 53,
            46_341,
            1 << 16,
            3_037_000_500,
        ]),
        5 | 6 => side * side,
        7 => side * (side + 1) / rng.pick(&[1, 2, 2, 2]),
        // A solution may multiply before it takes a root. An odd square is one above a multiple of 8.
        8 | 20 | 21 => (side | 1).pow(2) / rng.pick(&[2, 2, 3, 4, 8]),
        9 => root(limit, degree).pow(degree),
        10 | 11 => prime_up_to(limit),
        12 => {
            let rest = 1 + rng.magnitude(11);
            prime_up_to((limit / rest).isqrt()).pow(2) * rest
        }
        13 => prime_up_to(side) * prime_up_to(prime_up_to(side) - 1),
        14 => prime_up_to(root(limit, degree)).pow(degree),
        15 | 16 => highly_composite(limit),
        17 if rng.flip() => largest_product(2.., limit),
        17 => largest_product(SMALL_PRIMES.into_iter(), limit),
        18 => fibonacci()
            .take_while(|term| *term <= limit)
            .last()
            .unwrap_or(1),
        _ => rng.pick(&PSEUDOPRIMES),
    }
}

/// 1, 2, 3, 5 and so on, as far as 128 bits reach.
pub fn fibonacci() -> impl Iterator<Item = Int> {
    let next = |(low, high): &(Int, Int)| Some((*high, low.checked_add(*high)?));
    std::iter::successors(Some((1, 2)), next).map(|(low, _)| low)
}

/// The product of as many of `factors`, from the first on, as keep it within `limit`.
fn largest_product(factors: impl Iterator<Item = Int>, limit: Int) -> Int {
    let products = factors.scan(1, |product: &mut Int, factor| {
        *product *= factor;
        (*product <= limit).then_some(*product)
    });
    products.last().unwrap_or(1)
}

/// A number up to `limit` with very many divisors: each next factor adds the most for its size.
pub fn highly_composite(limit: Int) -> Int {
    const FACTORS: [Int; 27] = [
        2, 3, 2, 5, 2, 3, 7, 2, 11, 13, 2, 3, 5, 17, 19, 2, 23, 7, 29, 3, 31, 2, 37, 41, 43, 47, 53,
    ];
    let grow = |product: Int, factor: &Int| Some(product * factor).filter(|next| *next <= limit);
    (FACTORS.iter()).fold(1, |product, factor| {
        grow(product, factor).unwrap_or(product)
    })
}

/// A divisor of `number`, made of its small prime factors.
pub fn any_divisor(mut number: Int, rng: &mut Rng) -> Int {
    let mut divisor = 1;
    for prime in SMALL_PRIMES {
        while number != 0 && number % prime == 0 {
            number /= prime;
            divisor *= if rng.flip() { prime } else { 1 };
        }
    }
    divisor
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dangerous_numbers_keep_to_their_range_and_include_the_constants() {
        let mut constants = Constants::default();
        constants.read("none = -777777; wide = 1 << 64");
        let rng = &mut Rng::new(1, 1);
        for span in [
            Span::WIDEST,
            Span::new(0, 0),
            Span::new(-9, -3),
            Span::new(5, 6),
        ] {
            assert!((0..300).all(|_| span.contains(constants.dangerous(span, rng))));
        }
        let span = Span::new(-1_000_000, 1_000_000);
        let drawn: Vec<_> = (0..4000).map(|_| constants.dangerous(span, rng)).collect();
        for wanted in [-777_777, 777_776, 524_288, 720_720, 999_983] {
            assert!(drawn.contains(&wanted), "{wanted}");
        }
    }
}
