//! Cold runs, from any number of threads, on a pool of slots.

use std::sync::{Arc, Mutex, MutexGuard, Once};
use std::time::Duration;

use super::slot::Slot;
use super::warm::{Pool, Servers};
use super::wire::Report;
use super::{Job, Launch, Run, os};
use crate::base::{Context, Events, Result, interrupt};

/// How often a waiting thread looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(25);

pub struct Runner {
    idle: Mutex<Vec<Slot>>,
    warm: Arc<Pool>,
    events: Events,
    gaps_told: Once,
}

impl Runner {
    pub fn new(events: Events) -> Self {
        Self {
            idle: Mutex::default(),
            warm: Arc::default(),
            events,
            gaps_told: Once::new(),
        }
    }

    pub fn run(&self, launch: &Launch, job: Job<'_>) -> Result<Run> {
        interrupt::check()?;
        self.tell_gaps(launch);
        let failed = || format!("cannot run {}", launch.words[0].display());
        let mut slot = match self.take_idle(launch) {
            Some(slot) => slot,
            None => Slot::open(launch.guard(), None).or_judge(failed)?,
        };
        slot.supply(launch, job).or_judge(failed)?;
        slot.start(launch, job).or_judge(failed)?;
        let (ending, usage) = loop {
            let report = slot.report(PATIENCE);
            interrupt::check()?;
            match report.or_judge(|| format!("{}: its supervisor was killed", failed()))? {
                Some(Report::Ended(ending, usage)) => break (ending, usage),
                Some(Report::Failed(cause)) => return Err(cause).or_judge(failed),
                None => {}
            }
        };
        let run = slot.finish(ending, usage, job.limits).or_judge(failed)?;
        self.idle().push(slot);
        Ok(run)
    }

    /// For the warm runs of one more program.
    pub fn servers(&self) -> Servers {
        Servers::new(&self.warm)
    }

    /// Says once what this system cannot protect from a confined program.
    pub fn tell_gaps(&self, launch: &Launch) {
        if launch.access.is_none() {
            return;
        }
        self.gaps_told.call_once(|| {
            let gaps = os::gaps();
            if !gaps.is_empty() {
                let gaps = gaps.join(", or ");
                self.events
                    .notice(format!("this system cannot stop a solution from {gaps}"));
            }
        });
    }

    /// Prefers a slot that already knows the launch, and so has its rules ready.
    fn take_idle(&self, launch: &Launch) -> Option<Slot> {
        let mut idle = self.idle();
        let at = idle
            .iter()
            .rposition(|slot| slot.has_started(launch))
            .or_else(|| idle.iter().position(|slot| slot.guard == launch.guard()))?;
        Some(idle.remove(at))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Slot>> {
        self.idle.lock().expect("no panic holds this lock")
    }
}
