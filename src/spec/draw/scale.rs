//! How large a generated input is, and the order of sizes in a run.

use crate::spec::rng::Rng;
use crate::spec::value::Int;

/// The most values in a generated input, whatever the bounds allow.
const ROOM: Int = 5_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// Every size and value at its lower bound.
    Least,
    /// Sizes up to this.
    UpTo(u32),
    /// Sizes up to this many hundredths of the way to their bounds, on a logarithmic scale.
    Part(u32),
    /// Every size at its upper bound.
    Full,
    /// Every size and value at its upper bound.
    Most,
}

impl Scale {
    /// A run starts small, where failures are cheap and readable, and climbs to the bounds. After
    /// that it stays mostly small, since one large case costs as much as hundreds of those.
    pub fn at(index: u64, rng: &mut Rng) -> Self {
        let large = match index {
            0 => return Self::Least,
            1..32 => return Self::UpTo(2 + index as u32 / 6),
            32..44 => return Self::Part((index as u32 - 31) * 8),
            44..47 => return Self::Full,
            47 => return Self::Most,
            48..1024 => 30,
            _ => 50,
        };
        let (middle, high) = (
            Self::Part(rng.between(1, 50) as u32),
            Self::Part(rng.between(51, 100) as u32),
        );
        let small =
            Self::UpTo(rng.weighted(&[(1, 2), (3, 3), (4, 4), (5, 5), (4, 6), (3, 8), (2, 10)]));
        rng.weighted(&[
            (1000, small),
            (3 * large, middle),
            (large / 2, high),
            (large / 2, Self::Full),
            (large / 10, Self::Most),
        ])
    }

    /// The largest value for a size whose own bound is `high`.
    pub fn cap(self, high: Int) -> Int {
        match self {
            Self::Least => 0,
            Self::UpTo(cap) => cap.into(),
            Self::Part(part) => interpolate(8, high, part),
            Self::Full | Self::Most => high,
        }
    }

    /// About how many values the whole input should stay under.
    pub fn room(self) -> Int {
        match self {
            Self::Least => 64,
            Self::UpTo(cap) => (64 + 8 * Int::from(cap).pow(3)).min(ROOM),
            Self::Part(part) => interpolate(4096, ROOM, part),
            Self::Full | Self::Most => ROOM,
        }
    }

    /// A smaller scale, for when this one takes too long.
    pub fn lowered(self) -> Self {
        match self {
            Self::Full | Self::Most => Self::Part(75),
            Self::Part(part) => Self::Part(part * 3 / 4),
            Self::UpTo(cap) => Self::UpTo(cap.div_ceil(2)),
            Self::Least => self,
        }
    }

    pub fn is_small(self) -> bool {
        matches!(self, Self::Least | Self::UpTo(_))
    }
}

/// `part` hundredths of the way from `low` to `high` in logarithms, which are taken as straight
/// between powers of two: floating point would differ between machines.
fn interpolate(low: Int, high: Int, part: u32) -> Int {
    const ONE: Int = 1 << 10;
    if high <= low || part >= 100 {
        return high;
    }
    let log = |value: Int| Int::from(value.ilog2()) * ONE + ((value * ONE) >> value.ilog2()) - ONE;
    let at = log(low) + (log(high) - log(low)) * Int::from(part) / 100;
    ((ONE + at % ONE) << (at / ONE)) / ONE
}
