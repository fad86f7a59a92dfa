//! The smallest failing run so far, and the one way in which a candidate may replace it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::{Arc, Mutex, PoisonError};

use super::floors::Floor;
use super::invariants::has_distinct_long_words;
use super::sequence::{Lowered, Sequence};
use crate::base::{Blob, Result};
use crate::exec::choices::{Draw, Kind, Recording, Site, Tape};

/// Candidates that one shrink may replay.
const MAX_REPLAYS: usize = 2500;
/// A run with more draws than this is too slow to repeat often.
const LARGE: usize = 5000;
/// The draws of a batch's candidates are all held at once.
const BATCH_DRAWS: usize = 1 << 20;
/// A range of this many values hardly ever gives one twice, and generators rely on that.
const WIDE: u64 = 99_999;

/// Runs the generator. It gives nothing if the generator fails, as it may on edited choices.
pub type Replay<'a> = dyn Fn(&Tape) -> Result<Option<Recording>> + Sync + 'a;
/// Gives a candidate's input, if it is worth judging, and whether all its draws are in range.
pub type Propose<'a> = dyn Fn(usize) -> Result<Option<(Blob, bool)>> + Sync + 'a;

/// Runs the solution on candidate inputs.
pub trait Tester: Sync {
    /// The lowest number below `count` whose input fails as the original did.
    fn first_failure(&self, count: usize, propose: &Propose<'_>) -> Result<Option<usize>>;

    /// The failure that was just found becomes the best, and may be reported.
    fn accept(&self, lowered: Vec<Lowered>);

    fn is_spent(&self) -> bool;
}

pub struct Shrinker<'a> {
    generator: &'a Replay<'a>,
    tester: &'a dyn Tester,
    /// The tape's seed, which the original run had too.
    seed: u32,
    pub has_validator: bool,
    pub best: Arc<Sequence>,
    /// Once it has been made, what stands in for a large run in probes.
    pub miniature: Option<Option<Arc<Sequence>>>,
    pub floors: BTreeMap<Site, Floor>,
    /// The sites that were found to govern loops or the ranges of other draws.
    pub counts: BTreeSet<Site>,
    /// The counts that are drawn once and make the output longer.
    pub lengths: BTreeSet<Site>,
    /// How often each site was probed and found to govern nothing.
    pub idle_probes: HashMap<Site, usize>,
    /// The sites whose values must stay distinct.
    pub distinct: BTreeSet<Site>,
    /// Whether the output's long random words must stay distinct too.
    pub has_distinct_words: bool,
    /// The symbols that must occur exactly once, even where counts are below their ranges.
    pub lone_symbols: BTreeSet<u8>,
    /// Hashes of the tapes and of the outputs that led nowhere.
    seen: HashSet<u64>,
    pub replays: usize,
}

/// What became of one candidate on a worker.
#[derive(Default)]
struct Trial {
    hashes: Vec<u64>,
    run: Option<Sequence>,
}

impl<'a> Shrinker<'a> {
    pub fn new(
        generator: &'a Replay<'a>,
        tester: &'a dyn Tester,
        original: Sequence,
        seed: u32,
        has_validator: bool,
    ) -> Result<Self> {
        let is_wide = |site: &Site| {
            let draw = original.draws[original.positions(*site)[0]];
            site.kind() == Kind::Integer && draw.high.abs_diff(draw.low) >= WIDE
        };
        let distinct = (original.sites.keys().copied())
            .filter(|site| !has_validator && is_wide(site) && is_distinct(&original, *site))
            .collect();
        Ok(Self {
            has_distinct_words: !has_validator && has_distinct_long_words(&original)?,
            lone_symbols: BTreeSet::new(),
            generator,
            tester,
            seed,
            has_validator,
            best: Arc::new(original),
            miniature: None,
            floors: BTreeMap::new(),
            counts: BTreeSet::new(),
            lengths: BTreeSet::new(),
            idle_probes: HashMap::new(),
            distinct,
            seen: HashSet::new(),
            replays: 0,
        })
    }

    pub fn is_spent(&self) -> bool {
        self.replays >= MAX_REPLAYS || self.tester.is_spent()
    }

    pub fn is_large(&self) -> bool {
        self.best.draws.len() > LARGE
    }

    pub fn least(&self, draw: Draw) -> i64 {
        (self.floors.get(&draw.site)).map_or(draw.low, |floor| floor.least.min(draw.low))
    }

    /// The allowed value that is nearest to 0.
    pub fn simplest(&self, draw: Draw) -> i64 {
        self.least(draw).max(0).min(draw.high)
    }

    pub fn tape(&self, draws: &[Draw]) -> Tape {
        let mut queues = BTreeMap::<_, Vec<_>>::new();
        let mut used = BTreeMap::<_, (HashSet<i64>, i64)>::new();
        for &draw in draws {
            let mut value = draw.value;
            if self.distinct.contains(&draw.site) {
                let (taken, spare) = (used.entry(draw.site))
                    .or_insert_with(|| (HashSet::new(), self.simplest(draw)));
                while !taken.insert(value) {
                    (value, *spare) = (*spare, spare.wrapping_add(1));
                }
            }
            queues.entry(draw.site).or_default().push(value);
        }
        Tape {
            seed: self.seed,
            max_draws: 2 * self.best.draws.len() + 1000,
            queues,
            floors: (self.floors.iter())
                .map(|(site, floor)| (*site, floor.least))
                .collect(),
        }
    }

    pub fn replay(&self, tape: &Tape) -> Result<Option<Sequence>> {
        (self.generator)(tape)?.map(Sequence::new).transpose()
    }

    /// Tries `edit` with the numbers below `count`, and takes the first result that is smaller and
    /// still fails. Gives its number.
    pub fn attempt(
        &mut self,
        count: usize,
        edit: impl Fn(&Self, usize) -> Tape + Sync,
    ) -> Result<Option<usize>> {
        let mut done = 0;
        while done < count && !self.is_spent() {
            let batch = (BATCH_DRAWS / (self.best.draws.len() + 1)).clamp(1, 32);
            let tapes: Vec<_> = (done..count.min(done + batch))
                .map(|it| edit(self, it))
                .collect();
            let (tried, winner) = self.batch(&tapes)?;
            done += tried;
            if let Some(run) = winner {
                let lowered = run.lowered();
                let is_unchecked = lowered.is_empty() || run.draws.len() > 10 * LARGE;
                if (is_unchecked || self.counts_hold(&run)?) && self.keeps_words_distinct(&run)? {
                    self.best = Arc::new(run);
                    self.tester.accept(lowered);
                    return Ok(Some(done - 1));
                }
            }
        }
        Ok(None)
    }

    /// Gives how many tapes one worker would have tried, and the run of the last if that fails.
    fn batch(&mut self, tapes: &[Tape]) -> Result<(usize, Option<Sequence>)> {
        let trials = Mutex::new(BTreeMap::new());
        let winner = self.tester.first_failure(tapes.len(), &|number| {
            let trial = self.try_tape(&tapes[number])?;
            let output = trial
                .run
                .as_ref()
                .map(|run| (run.output.clone(), run.lowered().is_empty()));
            let mut trials = trials.lock().unwrap_or_else(PoisonError::into_inner);
            trials.insert(number, trial);
            Ok(output)
        })?;
        let tried = winner.map_or(tapes.len(), |number| number + 1);
        let mut trials = trials.into_inner().unwrap_or_else(PoisonError::into_inner);
        let run = winner.and_then(|number| {
            let trial = trials.get_mut(&number)?;
            // Other choices may give the same failing output more simply.
            trial.hashes.truncate(1);
            trial.run.take()
        });
        for (_, trial) in trials.range(..tried) {
            self.replays += usize::from(!trial.hashes.is_empty());
            self.seen.extend(&trial.hashes);
        }
        Ok((tried, run))
    }

    /// Replays `tape` unless that has been done, and keeps the run if it is worth judging.
    fn try_tape(&self, tape: &Tape) -> Result<Trial> {
        let (mut trial, name) = (Trial::default(), hash((tape.seed, &tape.queues)));
        if self.seen.contains(&name) {
            return Ok(trial);
        }
        trial.hashes.push(name);
        let is_allowed = |run: &Sequence| {
            run.size < self.best.size
                && self.keeps_floors(run)
                && self.distinct.iter().all(|&site| is_distinct(run, site))
        };
        if let Some(run) = self.replay(tape)?.filter(is_allowed)
            && self.keeps_symbols(&run)?
        {
            let name = hash(run.output.bytes()?);
            trial.hashes.push(name);
            trial.run = Some(run).filter(|_| !self.seen.contains(&name));
        }
        Ok(trial)
    }
}

fn is_distinct(run: &Sequence, site: Site) -> bool {
    let mut values = HashSet::new();
    (run.positions(site).iter()).all(|&at| values.insert(run.draws[at].value))
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
