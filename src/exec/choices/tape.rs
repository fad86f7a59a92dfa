//! What a recording generator is given, and what it gives back.
//!
//! Both are files of 64-bit integers in the machine's byte order. The generator reads the tape's
//! path from its standard input, and writes the record to that path with `.record` appended.
//!
//! - The tape is `seed, max_draws`, then for each site `site, floor, length, values…`.
//! - The record is `site, low, high, value` for each draw.

use std::collections::BTreeMap;

/// A place in a generator where it draws, together with the calls that lead there.
/// Its two lowest bits are its [`Kind`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(i64);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A whole number from a range that the generator named.
    Integer,
    /// A fraction or an engine's raw output, which the generator goes on to scale.
    Bits,
    /// An item's place in a shuffle. Only the order among ranks matters.
    Rank,
    /// A number in the generator's source or among its arguments.
    Constant,
}

impl Site {
    pub fn new(name: i64, kind: Kind) -> Self {
        Self(name << 2 | kind as i64)
    }

    pub fn kind(self) -> Kind {
        [Kind::Integer, Kind::Bits, Kind::Rank, Kind::Constant][(self.0 & 3) as usize]
    }
}

/// One choice that a generator made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Draw {
    pub site: Site,
    pub low: i64,
    pub high: i64,
    pub value: i64,
}

/// The choices that a generator is to make.
///
/// Each site has its own queue, so a loop that runs fewer times does not shift the values of the
/// draws after it. A value is clamped to its draw's range. Once a queue is empty, draws are random.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Tape {
    /// Replaces the generator's own seed, unless it is 0.
    pub seed: u32,
    /// The generator is stopped after this many draws, since a loop that redraws may never end.
    /// With 0 it is never stopped and nothing is recorded, which is much quicker.
    pub max_draws: usize,
    pub queues: BTreeMap<Site, Vec<i64>>,
    /// The sites that may go below their ranges, and how far.
    pub floors: BTreeMap<Site, i64>,
}

impl Tape {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut words = vec![self.seed.into(), self.max_draws as i64];
        for (site, values) in &self.queues {
            let floor = self.floors.get(site).copied().unwrap_or(i64::MAX);
            words.extend([site.0, floor, values.len() as i64]);
            words.extend(values);
        }
        let bytes: Vec<_> = words.into_iter().map(i64::to_ne_bytes).collect();
        bytes.into_flattened()
    }
}

pub(super) fn read_record(bytes: &[u8]) -> Vec<Draw> {
    let (words, _) = bytes.as_chunks::<8>();
    let (draws, _) = words.as_chunks::<4>();
    let draw = |[site, low, high, value]: &[[u8; 8]; 4]| Draw {
        site: Site(i64::from_ne_bytes(*site)),
        low: i64::from_ne_bytes(*low),
        high: i64::from_ne_bytes(*high),
        value: i64::from_ne_bytes(*value),
    };
    draws.iter().map(draw).collect()
}
