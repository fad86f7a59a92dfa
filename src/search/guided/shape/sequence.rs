//! Patterns for a sequence of numbers or letters that hold at any length.

use std::sync::Arc;

use super::hashing::python_flood;
use super::quicksort::Quicksort;
use crate::search::guided::arithmetic::prime_up_to;
use crate::search::guided::constants::Constants;
use crate::search::guided::numbers::{any_divisor, fibonacci, highly_composite};
use crate::spec::Int;
use crate::spec::generate::{Order, Spread};
use crate::spec::model::Span;
use crate::spec::rng::Rng;

#[derive(Debug, Clone, PartialEq)]
pub struct Sequence {
    pub values: Values,
    /// `Order::Random` leaves them as they are made.
    pub order: Order,
    /// How many items are then replaced by others that ignore the pattern.
    pub outliers: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    Spread(Spread),
    Equal(Anchor),
    /// Multiples of `step` from the anchor on, downwards from `Anchor::High`. They start again after
    /// `period` items, or at the end of the range.
    Steps {
        from: Anchor,
        step: Int,
        period: usize,
    },
    /// Each is a multiple of the one before, by this ratio or by one up to it.
    Powers {
        ratio: Int,
        is_mixed: bool,
    },
    Fibonacci,
    /// Runs of equal length, one of each.
    Blocks(Vec<Anchor>),
    Cycle(Vec<Anchor>),
    /// So many in a hundred are among a few dangerous numbers, which the seed picks.
    Dangerous {
        seed: u64,
        kinds: usize,
        percent: usize,
    },
    /// Those that the programs test for.
    Tested,
    Multiples(Int),
    Primes,
    /// Of a highly composite number.
    Divisors,
    /// Item `i` is the number of twos in `i + 1`, as in `abacaba`.
    Ruler,
    FibonacciWord,
    Killer(Quicksort),
    PythonFlood {
        is_set: bool,
    },
    /// These words of letters from 0 take turns, one for each list or string.
    Words(Arc<Vec<Vec<Int>>>),
    /// The first and last places of blocks of this length.
    Borders(Int),
}

/// A value that is stated in terms of the range, since ranges grow with the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Low,
    High,
    /// So many above the value nearest zero.
    Simplest(Int),
    /// So many sixteenths of the way up.
    Part(Int),
    Dangerous(u64),
}

impl Anchor {
    fn any(rng: &mut Rng) -> Self {
        let (small, part) = (rng.between(1, 3) as Int, rng.pick(&[8, 8, 4, 12, 1, 15]));
        let seed = rng.below(1 << 30) as u64;
        rng.weighted(&[
            (3, Self::Low),
            (4, Self::High),
            (1, Self::Simplest(0)),
            (2, Self::Simplest(small)),
            (2, Self::Part(part)),
            (3, Self::Dangerous(seed)),
        ])
    }

    fn within(self, span: Span, constants: &Constants) -> Int {
        match self {
            Self::Low => span.low,
            Self::High => span.high,
            Self::Simplest(more) => span.nearest(span.nearest(0) + more),
            Self::Part(part) => span.low + (span.high - span.low) * part / 16,
            Self::Dangerous(seed) => constants.dangerous(span, &mut Rng::new(seed, 0)),
        }
    }
}

impl From<Values> for Sequence {
    fn from(values: Values) -> Self {
        Self {
            values,
            order: Order::Random,
            outliers: 0,
        }
    }
}

impl Sequence {
    pub fn any(constants: &Constants, rng: &mut Rng) -> Self {
        let is_arranged = rng.percent(40);
        Self {
            values: Values::any(constants, rng),
            order: if is_arranged {
                Order::any(false, rng)
            } else {
                Order::Random
            },
            outliers: rng.pick(&[0, 0, 0, 0, 0, 1, 1, 3]),
        }
    }

    /// Takes one of its traits from `other`.
    pub fn cross(&mut self, other: Self, rng: &mut Rng) {
        match rng.below(5) {
            0 => self.order = other.order,
            1 => self.outliers = other.outliers,
            2 => self.values = other.values,
            _ => *self = other,
        }
    }

    /// About `len` items, mostly of `span`. `turn` counts the sequences that were made before.
    pub fn make(
        &self,
        len: usize,
        span: Span,
        turn: usize,
        constants: &Constants,
        rng: &mut Rng,
    ) -> Vec<Int> {
        let mut items = self.values.make(len, span, turn, constants, rng);
        self.order.arrange(&mut items, rng);
        for _ in 0..self.outliers.min(items.len() / 3) {
            let (any, last) = (rng.below(items.len()), items.len() - 1);
            let at = rng.pick(&[any, any, 0, last, last]);
            items[at] = match rng.below(4) {
                0 => Anchor::any(rng).within(span, constants),
                1 => items[any] + rng.pick(&[-1, 1]),
                _ => rng.within(span),
            };
        }
        items
    }

    /// Nothing, if it is just random.
    pub fn name(&self) -> Option<String> {
        let outliers = (self.outliers > 0).then(|| "with a few exceptions".into());
        let parts = [
            self.values.name(),
            self.order.name().map(Into::into),
            outliers,
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        (parts.len() > usize::from(self.outliers > 0)).then(|| parts.join(", "))
    }
}

impl Values {
    pub fn dangerous(rng: &mut Rng) -> Self {
        Self::Dangerous {
            seed: rng.below(1 << 30) as u64,
            kinds: rng.pick(&[1, 2, 3, 6, 40]),
            percent: rng.pick(&[100, 100, 60, 25]),
        }
    }

    /// The patterns with a strong structure, which few random sequences come near.
    pub fn structured() -> Vec<Self> {
        let powers = [2, 2, 2, 3].map(|ratio| Self::Powers {
            ratio,
            is_mixed: false,
        });
        let steps = [1, 2].map(|step| Self::Steps {
            from: Anchor::Simplest(1),
            step,
            period: usize::MAX,
        });
        let equal = [Anchor::Low, Anchor::High].map(Self::Equal);
        let others = [
            Self::Fibonacci,
            Self::Fibonacci,
            Self::Primes,
            Self::Divisors,
            Self::Ruler,
            Self::FibonacciWord,
        ];
        [&powers[..], &steps, &equal, &others].concat()
    }

    fn any(constants: &Constants, rng: &mut Rng) -> Self {
        let anchors = |rng: &mut Rng| {
            (0..rng.pick(&[2, 2, 3, 4]))
                .map(|_| Anchor::any(rng))
                .collect()
        };
        let constant = constants.any_up_to(1 << 40, rng).unwrap_or(4);
        let small = rng.between(2, 10) as Int;
        let step = rng.weighted(&[(8, 1), (3, 2), (3, small), (1, 30), (2, constant)]);
        match rng.below(34) {
            0..4 => Self::Spread(Spread::Uniform),
            4..7 => Self::Spread(Spread::any(rng)),
            7..12 => Self::Equal(Anchor::any(rng)),
            12..20 => Self::Steps {
                from: rng.pick(&[
                    Anchor::Low,
                    Anchor::High,
                    Anchor::High,
                    Anchor::Simplest(0),
                    Anchor::Simplest(1),
                ]),
                step,
                period: rng.weighted(&[
                    (12, usize::MAX),
                    (1, small as usize),
                    (1, constant as usize),
                ]),
            },
            20 | 21 => Self::Powers {
                ratio: rng.pick(&[2, 2, 2, 3, small]),
                is_mixed: rng.percent(30),
            },
            22..25 => Self::Blocks(anchors(rng)),
            25 | 26 => Self::Cycle(anchors(rng)),
            27 => Self::dangerous(rng),
            28 => Self::Multiples(step.max(2)),
            29 => Self::Borders(constant),
            30 if rng.flip() => Self::Primes,
            30 => Self::Divisors,
            31 | 32 => Self::Spread(Spread::Low(rng.pick(&[1, 1, 2, 3]))),
            _ => [Self::Fibonacci, Self::Ruler, Self::FibonacciWord][rng.below(3)].clone(),
        }
    }

    fn make(
        &self,
        len: usize,
        span: Span,
        turn: usize,
        constants: &Constants,
        rng: &mut Rng,
    ) -> Vec<Int> {
        let each = |item: &mut dyn FnMut(usize) -> Int| (0..len).map(item).collect();
        let cycled = |items: Vec<Int>| items.into_iter().cycle().take(len).collect();
        let fixed = |anchors: &[Anchor]| {
            Vec::from_iter(anchors.iter().map(|it| it.within(span, constants)))
        };
        let (simplest, top) = (span.nearest(0), span.high.max(1));
        match self {
            Self::Spread(spread) => each(&mut |_| spread.draw(span, rng)),
            Self::Equal(anchor) => vec![anchor.within(span, constants); len],
            Self::Steps { from, step, period } => {
                let below = from.within(span, constants).div_euclid(*step) * step;
                let (start, step, room) = match from {
                    Anchor::High => (below, -step, below - span.low),
                    _ if below < span.low => (below + step, *step, span.high - below - step),
                    _ => (below, *step, span.high - below),
                };
                let period = (room.max(0) / step.abs() + 1).min(*period as Int);
                each(&mut |at| start + step * (at as Int % period))
            }
            Self::Powers { ratio, is_mixed } => {
                let first = span.nearest(rng.pick(&[1, 1, 1, 3, 5])).max(1);
                let next = |last: &Int| {
                    let ratio = if *is_mixed {
                        rng.within(Span::new(2, *ratio))
                    } else {
                        *ratio
                    };
                    Some(last * ratio).filter(|next| *next <= top)
                };
                cycled(std::iter::successors(Some(first), next).collect())
            }
            Self::Fibonacci => {
                let terms = std::iter::once(1).chain(fibonacci()).skip(rng.below(2));
                cycled(terms.take_while(|term| *term <= top).collect())
            }
            Self::Blocks(anchors) => {
                let values = fixed(anchors);
                each(&mut |at| values[at * values.len() / len])
            }
            Self::Cycle(anchors) => cycled(fixed(anchors)),
            Self::Dangerous {
                seed,
                kinds,
                percent,
            } => {
                let draw = |kind| constants.dangerous(span, &mut Rng::new(*seed, kind as u64));
                let (few, rest) = (
                    Vec::from_iter((0..len.min(*kinds)).map(draw)),
                    Spread::any(rng),
                );
                each(&mut |_| match rng.percent(*percent) {
                    true => rng.pick(&few),
                    false => rest.draw(span, rng),
                })
            }
            Self::Tested => each(&mut |_| constants.tested(span, rng)),
            Self::Multiples(step) => each(&mut |_| rng.within(span) / step * step),
            Self::Primes => {
                let next = |last: &Int| (*last > span.low.max(2)).then(|| prime_up_to(last - 1));
                cycled(
                    std::iter::successors(Some(prime_up_to(top)), next)
                        .take(len.min(300))
                        .collect(),
                )
            }
            Self::Divisors => {
                let number = highly_composite(top);
                each(&mut |_| any_divisor(number, rng))
            }
            Self::Ruler => each(&mut |at| simplest + Int::from((at + 1).trailing_zeros())),
            Self::FibonacciWord => {
                let golden = |at: usize| (at as Int + (5 * (at as Int).pow(2)).isqrt()) / 2;
                each(&mut |at| simplest + 2 - (golden(at + 2) - golden(at + 1)))
            }
            Self::Killer(sort) => {
                let values = span.count().min(len as Int);
                let value = |rank: usize| span.low + rank as Int * values / len as Int;
                sort.killer(len).into_iter().map(value).collect()
            }
            Self::PythonFlood { is_set } => python_flood(len, span.high, *is_set),
            Self::Words(words) => words[turn % words.len()]
                .iter()
                .map(|it| span.low + it)
                .collect(),
            Self::Borders(block) => {
                let blocks = Span::new(0, (top / block).min(1 << 20));
                each(&mut |_| block * rng.within(blocks) + rng.pick(&[0, 0, 1, span.low - 1]))
            }
        }
    }

    fn name(&self) -> Option<String> {
        Some(match self {
            Self::Spread(spread) => spread.name()?.into(),
            Self::Equal(Anchor::Low) => "all least".into(),
            Self::Equal(Anchor::High) => "all greatest".into(),
            Self::Equal(_) => "all equal".into(),
            Self::Steps {
                from: Anchor::High,
                step: 1,
                ..
            } => "counting down".into(),
            Self::Steps { step: 1, .. } => "counting up".into(),
            Self::Steps { step, .. } | Self::Multiples(step) => format!("multiples of {step}"),
            Self::Powers { .. } => "each a multiple of the last".into(),
            Self::Fibonacci => "Fibonacci numbers".into(),
            Self::Blocks(anchors) => format!("{} runs of equal values", anchors.len()),
            Self::Cycle(anchors) => format!("{} values in turn", anchors.len()),
            Self::Dangerous { .. } | Self::Tested => "constants and boundary values".into(),
            Self::Primes => "large primes".into(),
            Self::Divisors => "divisors of one number".into(),
            Self::Ruler => "the pattern abacaba".into(),
            Self::FibonacciWord => "a Fibonacci word".into(),
            Self::Killer(sort) => sort.name().into(),
            Self::PythonFlood { .. } => "keys that collide in Python's dict or set".into(),
            Self::Words(_) => "words with equal polynomial hashes".into(),
            Self::Borders(block) => format!("beside multiples of {block}"),
        })
    }
}
