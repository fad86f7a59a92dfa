//! Modular arithmetic and primes, for moduli up to 2^64.

use crate::spec::Int;

/// The product modulo `modulus`, which is from 1 to 2^64.
pub fn multiply(left: Int, right: Int, modulus: Int) -> Int {
    let [left, right] = [left, right].map(|factor| factor.rem_euclid(modulus) as u128);
    (left * right % modulus as u128) as Int
}

/// The number whose product with `value` is 1 modulo `modulus`, if there is one.
pub fn inverse(value: Int, modulus: Int) -> Option<Int> {
    let (mut previous, mut current) = ((modulus, 0), (value.rem_euclid(modulus), 1));
    while current.0 != 0 {
        let times = previous.0 / current.0;
        let next = (
            previous.0 - times * current.0,
            previous.1 - times * current.1,
        );
        (previous, current) = (current, next);
    }
    (previous.0 == 1).then(|| previous.1.rem_euclid(modulus))
}

/// The Miller–Rabin test, with bases that make it exact below 2^64.
pub fn is_prime(number: Int) -> bool {
    const BASES: [Int; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if !(2..1 << 64).contains(&number) || BASES.iter().any(|base| number % base == 0) {
        return BASES.contains(&number);
    }
    let twos = (number - 1).trailing_zeros();
    let odd = (number - 1) >> twos;
    let square = |value: Int| multiply(value, value, number);
    BASES
        .iter()
        .take_while(|base| **base * **base <= number)
        .all(|base| {
            let first = (0..=odd.ilog2()).rev().fold(1, |power, bit| {
                multiply(
                    square(power),
                    if odd >> bit & 1 == 1 { *base } else { 1 },
                    number,
                )
            });
            let mut squares = std::iter::successors(Some(first), |value| Some(square(*value)));
            first == 1
                || squares
                    .by_ref()
                    .take(twos as usize)
                    .any(|value| value == number - 1)
        })
}

/// The largest prime that is at most `limit`, or 2.
pub fn prime_up_to(limit: Int) -> Int {
    (3..=limit.min(1 << 64))
        .rev()
        .find(|number| is_prime(*number))
        .unwrap_or(2)
}

/// The largest number whose `degree`th power is at most `value`.
pub fn root(value: Int, degree: u32) -> Int {
    (0..=value.max(1).ilog2() / degree)
        .rev()
        .fold(0, |root: Int, bit| {
            let higher = root | 1 << bit;
            let fits = higher
                .checked_pow(degree)
                .is_some_and(|power| power <= value);
            if fits { higher } else { root }
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn primes_agree_with_trial_division_and_pseudoprimes_do_not_pass() {
        for number in 0..3000 {
            let by_division = number > 1 && (2..number).all(|divisor| number % divisor != 0);
            assert_eq!(is_prime(number), by_division, "{number}");
        }
        assert!(is_prime((1 << 61) - 1) && !is_prime(3_215_031_751));
        assert_eq!(prime_up_to(1 << 64), (1 << 64) - 59);
    }

    #[test]
    fn inverses_and_roots_are_exact() {
        assert_eq!(inverse(2, 1_000_000_007), Some(500_000_004));
        assert_eq!((inverse(-1, 7), inverse(4, 6)), (Some(6), None));
        assert_eq!([root(999, 3), root(1000, 3), root(0, 2)], [9, 10, 0]);
    }
}
