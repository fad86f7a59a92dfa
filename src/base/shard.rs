//! Splitting a run between machines, as `--shard 2/4` does.

use std::fmt;
use std::str::FromStr;

/// Part `number` of `count`, counted from one. Items are dealt in turn, so each part gets both small and
/// large cases.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    /// Whether the item at `index` of the whole run belongs to this part.
    pub fn takes(self, index: u64) -> bool {
        index % self.count == self.number - 1
    }

    /// How many of the first `count` items belong to this part.
    pub fn share(self, count: u64) -> u64 {
        count.saturating_sub(self.number - 1).div_ceil(self.count)
    }

    /// The index in the whole run of this part's item number `nth`.
    pub fn index(self, nth: u64) -> u64 {
        nth.saturating_mul(self.count)
            .saturating_add(self.number - 1)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text
            .split_once('/')
            .and_then(|(number, count)| Some((number.parse().ok()?, count.parse().ok()?)));
        match parts {
            Some((number, count)) if 1 <= number && number <= count => Ok(Self { number, count }),
            _ => Err("expected I/N with I from 1 to N, such as 2/4".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
