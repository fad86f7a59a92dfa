//! Cold runs, from any number of threads, on a pool of slots.

use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock};
use std::time::{Duration, Instant};

use super::os::{self, Job, Launch, Slot};
use super::run::{Ending, Resource, Run, Usage};
use super::warm::{Pool, Servers};
use crate::base::{Context, Events, Result, interrupt};

/// How often a waiting thread looks for Ctrl-C.
const PATIENCE: Duration = Duration::from_millis(25);

/// After how many such waits a closed output is taken as meant. Some programs close it just before they end.
const CLOSED_ON_PURPOSE: u32 = 4;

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
        self.run_until(launch, job, &OnceLock::new())
    }

    /// Once `stop` is set and has passed, the run ends as if at its wall-clock limit.
    pub fn run_until(
        &self,
        launch: &Launch,
        job: Job<'_>,
        stop: &OnceLock<Instant>,
    ) -> Result<Run> {
        interrupt::check()?;
        self.tell_gaps(launch);
        let failed = || format!("cannot run {}", launch.words[0].display());
        let mut slot = match self.take_idle(launch) {
            Some(slot) => slot,
            None => Slot::open(launch).or_judge(failed)?,
        };
        slot.start(launch, job).or_judge(failed)?;
        let (mut watched, mut closed_for) =
            (job.pipes.output.filter(|_| job.pipes.may_close_output), 0);
        let run = loop {
            let run = slot.wait(PATIENCE, job.limits);
            interrupt::check()?;
            if let Some(run) = run.or_judge(failed)? {
                break run;
            }
            closed_for += u32::from(watched.is_some_and(|pipe| slot.has_closed(pipe)));
            if let Some(pipe) = watched.take_if(|_| closed_for >= CLOSED_ON_PURPOSE) {
                os::release(pipe).or_judge(failed)?;
            }
            if stop.get().is_some_and(|&stop| Instant::now() >= stop) {
                // Dropping the slot kills the program.
                return Ok(Run {
                    ending: Ending::Exceeded(Resource::Wall),
                    usage: Usage::default(),
                    stdout: "".into(),
                    stderr: Vec::new(),
                });
            }
        };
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
            let gaps = os::confinement_gaps();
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
            .or_else(|| idle.iter().position(|slot| slot.can_start(launch)))?;
        Some(idle.remove(at))
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Slot>> {
        self.idle.lock().expect("no panic holds this lock")
    }
}
