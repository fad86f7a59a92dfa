//! One run of a generator, indexed by site, and the order in which runs count as smaller.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::{Blob, Result};
use crate::exec::choices::{Draw, Recording, Site};

/// Compared field by field. The last two only break ties, which lets later edits get further.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub words: usize,
    pub bytes: usize,
    pub draws: usize,
    pub magnitude: u128,
}

/// A count that fell below the range that the generator gave it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lowered {
    pub value: i64,
    pub low: i64,
}

#[derive(Debug, Clone)]
pub struct Sequence {
    pub output: Blob,
    pub draws: Vec<Draw>,
    /// The positions in `draws` of each site's draws.
    pub sites: BTreeMap<Site, Vec<usize>>,
    pub size: Size,
    pub lines: usize,
    /// Bytes that are neither digits nor white space.
    symbols: usize,
}

impl Sequence {
    pub fn new(Recording { output, draws }: Recording) -> Result<Self> {
        let mut sites = BTreeMap::<_, Vec<_>>::new();
        for (position, draw) in draws.iter().enumerate() {
            sites.entry(draw.site).or_default().push(position);
        }
        let (mut words, mut lines, mut symbols, mut is_in_word) = (0, 0, 0, false);
        for &byte in output.bytes()?.iter() {
            words += usize::from(byte > b' ' && !is_in_word);
            is_in_word = byte > b' ';
            lines += usize::from(byte == b'\n');
            symbols += usize::from(is_in_word && !byte.is_ascii_digit());
        }
        let magnitude = |draw: &Draw| u128::from(draw.value.unsigned_abs());
        let size = Size {
            words,
            bytes: output.len() as usize,
            draws: draws.len(),
            magnitude: draws.iter().map(magnitude).sum(),
        };
        Ok(Self {
            output,
            draws,
            sites,
            size,
            lines,
            symbols,
        })
    }

    /// If there are none, the generator as it stands could have printed this.
    pub fn lowered(&self) -> Vec<Lowered> {
        let below = self.draws.iter().filter(|draw| draw.value < draw.low);
        below
            .map(|&Draw { value, low, .. }| Lowered { value, low })
            .collect()
    }

    /// Whether it holds fewer things than `other`, and not merely numbers with fewer digits.
    pub fn has_fewer_items(&self, other: &Self) -> bool {
        let (own, others) = (self.size, other.size);
        own.words < others.words
            || (own.bytes < others.bytes
                && (own.draws < others.draws || self.symbols < other.symbols))
    }

    pub fn positions(&self, site: Site) -> &[usize] {
        self.sites.get(&site).map_or(&[], Vec::as_slice)
    }

    pub fn positions_in(&self, site: Site, span: &Range<usize>) -> &[usize] {
        let all = self.positions(site);
        let index = |position: usize| all.partition_point(|&it| it < position);
        &all[index(span.start)..index(span.end)]
    }

    /// The draws that the one at `position` may govern: those before its site draws again.
    pub fn scope(&self, position: usize) -> Range<usize> {
        let rest = position + 1..self.draws.len();
        let next = self.positions_in(self.draws[position].site, &rest).first();
        rest.start..next.copied().unwrap_or(rest.end)
    }

    /// The sites, in the order of their first draws.
    pub fn sites_in_order(&self) -> Vec<Site> {
        let mut sites: Vec<_> = self.sites.keys().copied().collect();
        sites.sort_by_key(|site| self.sites[site][0]);
        sites
    }

    /// The words of the output, as numbers where they are numbers.
    pub fn numbers(&self) -> Result<Vec<Option<i64>>> {
        let bytes = self.output.bytes()?;
        let text = String::from_utf8_lossy(&bytes);
        Ok(text
            .split_ascii_whitespace()
            .map(|word| word.parse().ok())
            .collect())
    }

    /// The numbers on the first two lines, as far as those are short enough to state sizes.
    pub fn header(&self) -> Result<Vec<i64>> {
        let head = self.output.head(256)?;
        let text = String::from_utf8_lossy(&head);
        let lines = text.lines().take(2).map(str::split_ascii_whitespace);
        let short = lines.filter(|words| words.clone().count() <= 6);
        Ok(short
            .flatten()
            .filter_map(|word| word.parse().ok())
            .collect())
    }
}
