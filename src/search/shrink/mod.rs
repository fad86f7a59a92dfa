//! Making a failing input as small as it goes, while it stays valid and fails in the same way.
//!
//! Every candidate is smaller than the last in one order ([`Size`](crate::spec::edit::Size)), and
//! the first in a fixed order that fails wins, so the result is the same for any number of workers.

mod below;
mod cuts;
mod lookalikes;
mod shrinker;
mod values;

use std::time::{Duration, Instant};

use crate::base::{Blob, Error, Result, interrupt};
use crate::exec::Limits;
use crate::judge::{Judgement, Solution, Verdict};
use crate::search::trials::Trials;
use crate::spec::guess::Inferred;
use crate::spec::{Format, Instance};
use shrinker::{Budget, Shrinker};

const RUNS: usize = 1900;
/// An input of more bytes than this many gets a run for each, up to twice as many.
const MAX_RUNS: usize = 2 * RUNS;
const BYTES: u64 = 60 << 20;
/// What the runs may take together. It is processor time, so a busy machine does not change the result.
const TIME: Duration = Duration::from_secs(20);
/// The clock's limit is this many times that, for programs that wait or that we cannot time.
const CLOCK: u32 = 4;
/// The search below the size reached stops sooner, since it usually finds nothing.
const SEARCH_TIME: Duration = Duration::from_secs(7);
/// Runs that the search leaves for tidying up what it finds.
const RESERVE: usize = 60;

/// Nobody needs to be told that an input of this many bytes might be smaller still.
const READABLE: u64 = 200;

/// An input on which a solution fails.
#[derive(Debug, Clone)]
pub struct Specimen {
    pub input: Blob,
    pub answer: Option<Blob>,
    pub judgement: Judgement,
}

/// The inputs that shrinking may choose among.
#[derive(Clone, Copy)]
pub enum Space<'a> {
    Described(&'a Format),
    Inferred(&'a Inferred),
}

#[derive(Debug, Clone)]
pub struct Shrunk {
    /// Confirmed by a cold run.
    pub specimen: Specimen,
    pub runs: usize,
    /// Whether the budget ended while edits on a large input were still to be tried.
    pub is_cut_short: bool,
    pub is_erratic: bool,
}

impl Shrunk {
    pub fn none(original: &Specimen) -> Self {
        Self {
            specimen: original.clone(),
            runs: 0,
            is_cut_short: false,
            is_erratic: false,
        }
    }
}

impl<'a> Space<'a> {
    pub fn format(self) -> &'a Format {
        match self {
            Self::Described(format) => format,
            Self::Inferred(inferred) => &inferred.format,
        }
    }

    fn is_described(self) -> bool {
        matches!(self, Self::Described(_))
    }

    fn admits(self, instance: &Instance) -> bool {
        match self {
            Self::Described(_) => true,
            Self::Inferred(inferred) => inferred.admits(instance),
        }
    }
}

/// Shrinks `original`, which a cold run has confirmed. Gives it back if nothing smaller holds up.
/// After Ctrl-C it gives the smallest so far.
pub fn shrink(
    trials: &Trials<'_>,
    solution: &Solution,
    space: Space<'_>,
    original: &Specimen,
) -> Result<Shrunk> {
    let mut result = Shrunk::none(original);
    let Ok(instance) = space.format().read(&original.input.bytes()?) else {
        return Ok(result);
    };
    let limit = solution.limits.cpu;
    // Every step down costs a slow solution its whole limit. A tenth of it shows an endless loop as
    // well; if that result does not hold, a wider limit keeps clear of the edge, where verdicts flicker.
    // Any other failure gets a second try in case warm runs misled the first.
    let rounds = match original.judgement.verdict {
        Verdict::TimeLimit => [
            (
                (limit / 10).max(Duration::from_millis(50)).min(limit),
                TIME / 4,
            ),
            (limit + limit / 4, (3 * limit).min(TIME)),
        ],
        Verdict::MemoryLimit | Verdict::OutputLimit => [(limit, TIME / 2); 2],
        _ => [(limit, TIME); 2],
    };
    for (cpu, time) in rounds {
        let (mut hurried, was_warm) = (solution.clone(), solution.is_warm());
        hurried.limits = Limits {
            output: solution.limits.output,
            ..Limits::new(cpu, solution.limits.memory)
        };
        let budget = Budget {
            runs: (original.input.len() as usize).clamp(RUNS, MAX_RUNS),
            bytes: BYTES,
            time,
            deadline: trials
                .deadline
                .into_iter()
                .fold(Instant::now() + CLOCK * time, Instant::min),
        };
        let mut shrinker = Shrinker::new(
            trials,
            &hurried,
            space,
            original.clone(),
            instance.clone(),
            budget,
        );
        let before = shrinker.size;
        match shrinker.run() {
            Ok(()) | Err(Error::Interrupted) => {}
            Err(error) => return Err(error),
        }
        result.runs += shrinker.runs;
        result.is_cut_short = !shrinker.is_settled && shrinker.best.input.len() > READABLE;
        if shrinker.size == before {
            break;
        }
        let Specimen {
            input,
            answer,
            judgement,
        } = shrinker.best;
        let confirmed = interrupt::despite(|| {
            trials
                .judge
                .confirm(solution, &input, answer.as_ref(), &judgement)
        })?;
        result.is_erratic |= confirmed.is_erratic;
        if confirmed.judgement.verdict == original.judgement.verdict {
            result.specimen = Specimen {
                input,
                answer,
                judgement: confirmed.judgement,
            };
            break;
        }
        if original.judgement.verdict != Verdict::TimeLimit && was_warm == solution.is_warm() {
            break;
        }
    }
    Ok(result)
}

impl Shrinker<'_> {
    fn run(&mut self) -> Result<()> {
        let mut whole = self.budget;
        // However large the input, the search gets its part.
        self.budget.runs = whole.runs - RUNS / 3;
        self.descend(true)?;
        if self.best.input.len() < RUNS as u64 / 4 {
            whole.runs = whole.runs.min(RUNS.max(self.runs + RUNS / 2));
        }
        let until = whole.time.min(self.time_spent() + SEARCH_TIME);
        self.budget.runs = whole.runs;
        if self.is_out_of_time() {
            return Ok(());
        }
        let (mut pool, mut made_below) = (self.pool(), self.size);
        loop {
            (self.budget.runs, self.budget.time) = (whole.runs - RESERVE, until);
            if !self.search(&mut pool)? {
                return Ok(());
            }
            self.budget = whole;
            self.descend(false)?;
            // A pool that was spread over far larger shapes has too few of those that are left.
            if 5 * (self.size.cells + self.size.elements)
                < 4 * (made_below.cells + made_below.elements)
            {
                (pool, made_below) = (self.pool(), self.size);
            }
        }
    }

    /// Local edits, until none helps.
    fn descend(&mut self, combines: bool) -> Result<()> {
        for round in 0.. {
            let before = self.size;
            self.delete_bands()?;
            if round == 0 {
                self.concentrate()?;
            }
            self.simplify_values()?;
            if self.size == before && combines {
                self.combine(round)?;
            }
            self.is_settled = self.size == before && !self.is_spent();
            if self.size == before || self.is_spent() {
                break;
            }
        }
        Ok(())
    }
}
