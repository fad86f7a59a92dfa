//! Promises that show only in a generator's output, and that simpler choices could break.

use std::collections::{BTreeSet, HashSet};

use super::sequence::Sequence;
use super::shrinker::Shrinker;
use crate::base::Result;
use crate::base::text::tokens;
use crate::exec::choices::{Draw, Kind, Tape};

/// A random word or number of this many characters hardly ever comes twice in a small input.
const LONG: usize = 5;

/// Whether `run` has several long words, and none of them twice.
pub fn has_distinct_long_words(run: &Sequence) -> Result<bool> {
    let (bytes, mut seen) = (run.output.bytes()?, HashSet::new());
    let is_distinct = (tokens(&bytes).filter(|word| word.len() >= LONG)).all(|it| seen.insert(it));
    Ok(is_distinct && seen.len() > 1)
}

/// The symbols that each of `runs` has exactly once, such as a maze's start and goal.
pub fn lone_symbols<'a>(runs: impl IntoIterator<Item = &'a Sequence>) -> Result<BTreeSet<u8>> {
    let mut lone: BTreeSet<_> = (b'!'..=b'~').filter(|it| !it.is_ascii_digit()).collect();
    for run in runs {
        let bytes = run.output.bytes()?;
        lone.retain(|&symbol| memchr::memchr_iter(symbol, &bytes).take(2).count() == 1);
    }
    Ok(lone)
}

/// Whether a number is so tiny that it is printed with an exponent or as `0.000`. Random numbers
/// hardly ever are, so the statement may well forbid it.
fn has_tiny_real(run: &Sequence) -> Result<bool> {
    let is_exponent = |it: &[u8]| matches!(it, [b'0'..=b'9', b'e' | b'E', b'-']);
    let is_zero = |word: &[u8]| {
        word.contains(&b'.') && word.contains(&b'0') && word.iter().all(|it| b"-0.".contains(it))
    };
    let bytes = run.output.bytes()?;
    Ok(bytes.windows(3).any(is_exponent) || tokens(&bytes).any(is_zero))
}

impl Shrinker<'_> {
    /// The checks of a candidate's output that need no further run.
    pub fn keeps_symbols(&self, run: &Sequence) -> Result<bool> {
        Ok(self.has_validator
            || ((!has_tiny_real(run)? || has_tiny_real(&self.best)?)
                && (run.lowered().is_empty()
                    || self.lone_symbols.is_subset(&lone_symbols([run])?))))
    }

    /// Whether `run` repeats no word that the generator keeps distinct by luck, as it does with
    /// `int(random() * 1e9)`. Those are the words that come out long and different when the values
    /// are drawn afresh and the sizes stay.
    pub fn keeps_words_distinct(&self, run: &Sequence) -> Result<bool> {
        let is_kept = |draw: &Draw| {
            draw.site.kind() == Kind::Constant
                || run.positions(draw.site).len() == 1
                || self.counts.contains(&draw.site)
                || self.distinct.contains(&draw.site)
        };
        if !self.has_distinct_words || self.is_large() || run.draws.iter().all(is_kept) {
            return Ok(true);
        }
        let kept: Vec<_> = run.draws.iter().copied().filter(is_kept).collect();
        let redrawn = |seed| {
            let fresh = self.replay(&Tape {
                seed,
                ..self.tape(&kept)
            })?;
            Ok(fresh.filter(|it| it.size.words == run.size.words))
        };
        let fresh: Result<Option<Vec<_>>> = [1, 2].into_iter().map(redrawn).collect();
        let Some(fresh) = fresh? else {
            return Ok(true);
        };
        let (own, one, other) = (
            run.output.bytes()?,
            fresh[0].output.bytes()?,
            fresh[1].output.bytes()?,
        );
        let mut seen = HashSet::new();
        Ok(tokens(&own)
            .zip(tokens(&one).zip(tokens(&other)))
            .filter(|(_, (one, other))| one != other && one.len().min(other.len()) >= LONG)
            .all(|(word, _)| seen.insert(word)))
    }
}
