//! Values and sequences that break programs: equal, sorted, extreme, periodic.

use std::collections::HashSet;

use crate::spec::rng::Rng;
use crate::spec::value::{Int, Span};

/// Where in a range values fall.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spread {
    /// At most this far from the simplest value, so that ties are common.
    Small(Int),
    Uniform,
    /// Every number of digits alike.
    Magnitudes,
    /// The two bounds and the simplest value.
    Ends,
    /// At most this far below the upper bound.
    High(Int),
    /// At most this far above the lower bound.
    Low(Int),
    /// Beside powers of two and ten, where types overflow and digits carry.
    Round,
    /// Multiples of this. It is one half for a real, since rounding goes wrong at whole numbers and halves.
    Steps(Int),
    /// Only a few different values: a seed that picks them, and how many there are.
    Few(u64, usize),
}

impl Spread {
    pub fn any(rng: &mut Rng) -> Self {
        let (near, few) = (
            rng.pick(&[0, 0, 1, 3, 100]),
            Self::Few(rng.below(1 << 30) as u64, rng.between(1, 4)),
        );
        let small = Self::Small(rng.pick(&[1, 2, 3, 5, 10, 100]));
        rng.weighted(&[
            (6, Self::Uniform),
            (3, small),
            (3, Self::Magnitudes),
            (2, Self::Ends),
            (3, Self::High(near)),
            (1, Self::Low(near)),
            (1, Self::Round),
            (2, few),
        ])
    }

    /// A value of `span`, which is not empty.
    pub fn draw(self, span: Span, rng: &mut Rng) -> Int {
        let simplest = span.nearest(0);
        match self {
            Self::Small(_) | Self::Uniform | Self::High(_) | Self::Low(_) => {
                rng.within(self.window(span, 1))
            }
            Self::Magnitudes if span.low < simplest && (span.high == simplest || rng.flip()) => {
                simplest - rng.magnitude(simplest - span.low)
            }
            Self::Magnitudes => simplest + rng.magnitude(span.high - simplest),
            Self::Ends => rng.pick(&[span.low, span.high, span.low, span.high, simplest]),
            Self::Round => {
                let near = Self::Magnitudes.draw(span, rng);
                let base: Int = rng.pick(&[2, 2, 10]);
                span.nearest(
                    near.signum() * base.pow(near.abs().max(1).ilog(base))
                        + rng.within(Span::new(-1, 1)),
                )
            }
            Self::Steps(step) => span.nearest(rng.within(span) / step * step),
            Self::Few(salt, count) => Rng::new(salt, rng.below(count) as u64).within(span),
        }
    }

    /// The part of `span` that it draws from, widened to hold `least` values.
    fn window(self, span: Span, least: Int) -> Span {
        let around = |centre: Int, reach: Int| {
            Span::new(centre - reach.max(least - 1), centre + reach.max(least - 1)).within(span)
        };
        match self {
            Self::Small(reach) => around(span.nearest(0), reach),
            Self::High(reach) => around(span.high, reach),
            Self::Low(reach) => around(span.low, reach),
            _ => span,
        }
    }

    /// `len` different values; `span` holds that many.
    pub fn distinct(self, len: usize, span: Span, rng: &mut Rng) -> Vec<Int> {
        let window = self.window(span, len as Int);
        if window.count() <= 4 * len as Int {
            let mut all: Vec<_> = (window.low..=window.high).collect();
            rng.shuffle(&mut all);
            all.truncate(len);
            return all;
        }
        let mut seen = HashSet::with_capacity(len);
        let fresh = |_| {
            let mut value = self.draw(span, rng);
            while !seen.insert(value) {
                value = rng.within(window);
            }
            value
        };
        (0..len).map(fresh).collect()
    }

    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::High(_) => Some("high"),
            Self::Low(_) => Some("low"),
            Self::Ends => Some("extreme"),
            Self::Few(_, 1) => Some("equal"),
            Self::Few(..) => Some("ties"),
            Self::Round => Some("powers"),
            Self::Steps(_) => Some("halves"),
            Self::Small(_) | Self::Uniform | Self::Magnitudes => None,
        }
    }
}

/// How a sequence is arranged.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Random,
    Ascending,
    Descending,
    AlmostSorted,
    Peak,
    Zigzag,
    Periodic,
    Palindrome,
    Runs,
    OneOdd,
}

impl Order {
    /// The last four copy items, so they cannot serve a sequence of distinct ones.
    pub fn any(distinct: bool, rng: &mut Rng) -> Self {
        let all = [
            (12, Self::Random),
            (2, Self::Ascending),
            (2, Self::Descending),
            (1, Self::AlmostSorted),
            (1, Self::Peak),
            (1, Self::Zigzag),
            (1, Self::Periodic),
            (1, Self::Palindrome),
            (1, Self::Runs),
            (1, Self::OneOdd),
        ];
        rng.weighted(&all[..if distinct { 6 } else { 10 }])
    }

    pub fn arrange(self, items: &mut Vec<Int>, rng: &mut Rng) {
        let len = items.len();
        if len < 2 {
            return;
        }
        if matches!(
            self,
            Self::Ascending | Self::Descending | Self::AlmostSorted | Self::Peak | Self::Zigzag
        ) {
            items.sort_unstable();
        }
        let step = 1 + rng.magnitude(len as Int / 2) as usize;
        let odd = [0, len - 1, rng.below(len)][rng.below(3)];
        let source = |at: usize| match self {
            Self::Random | Self::Ascending => at,
            Self::Descending => len - 1 - at,
            Self::AlmostSorted if at == odd => (odd + step) % len,
            Self::AlmostSorted if at == (odd + step) % len => odd,
            Self::AlmostSorted => at,
            Self::Peak if 2 * at < len => 2 * at,
            Self::Peak => 2 * (len - at) - 1,
            Self::Zigzag if at.is_multiple_of(2) => at / 2,
            Self::Zigzag => len - 1 - at / 2,
            Self::Periodic => at % step,
            Self::Palindrome => at.min(len - 1 - at),
            Self::Runs => at / step,
            Self::OneOdd => usize::from(at == odd),
        };
        *items = (0..len).map(|at| items[source(at)]).collect();
    }

    pub fn name(self) -> Option<&'static str> {
        Some(match self {
            Self::Random => return None,
            Self::Ascending => "ascending",
            Self::Descending => "descending",
            Self::AlmostSorted => "almost-sorted",
            Self::Peak => "peak",
            Self::Zigzag => "alternating",
            Self::Periodic => "periodic",
            Self::Palindrome => "palindrome",
            Self::Runs => "runs",
            Self::OneOdd => "one-odd",
        })
    }
}
