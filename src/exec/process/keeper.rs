//! The helper process that starts programs, holds them to their limits and leaves none behind.
//!
//! It ends when its socket closes, which also happens when we are killed.

use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::low_level::pipe;

use super::os::{self, Family, Gate};
use super::spawn::{self, Plan, Reaped};
use super::watch::{TICK, Watch};
use super::wire::{self, Order, Report, Setup};
use super::{Ending, Launch, Limits, Resource, Usage, scratch};

/// The name that tells a copy of this program to be a keeper.
pub const NAME: &str = "disprove-keeper";

/// An unconfined program may start one that runs as another user, which we cannot kill.
const MAX_DYING: Duration = Duration::from_secs(20);

pub fn serve() -> ExitCode {
    match Keeper::new().and_then(|mut keeper| keeper.work()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

struct Keeper {
    control: UnixStream,
    /// Readable after a child has ended.
    child_ended: UnixStream,
    /// Readable after a signal has asked us to end.
    terminated: UnixStream,
    streams: Vec<OwnedFd>,
    /// A warm server's socket, until the server has it.
    line: Option<OwnedFd>,
    scratch: PathBuf,
    pass: u64,
    gate: Option<Gate>,
}

/// What has happened in the present run.
struct Tally {
    main: Pid,
    status: Option<i32>,
    /// Of the processes that have been reaped.
    usage: Usage,
}

impl Keeper {
    fn new() -> io::Result<Self> {
        spawn::close_inherited_files();
        // Out of reach of the terminal, and of a signal to our parent's whole group.
        rustix::process::setsid()?;
        os::adopt_orphans()?;
        let control = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let setup: Setup = wire::receive(&control)?;
        let mut streams = wire::receive_files(&control)?;
        Ok(Self {
            control,
            child_ended: on_signals(&[SIGCHLD])?,
            terminated: on_signals(&[SIGTERM, SIGINT, SIGHUP])?,
            line: streams.split_off(3).pop(),
            streams,
            scratch: setup.scratch.into(),
            pass: setup.pass,
            gate: os::impose(setup.guard, setup.pass)?,
        })
    }

    fn work(&mut self) -> io::Result<()> {
        let mut family = Family::of(std::process::id());
        let mut launch = Launch::default();
        let mut plan = Err(io::Error::other("no program was named"));
        loop {
            let mut ready =
                [&self.control, &self.terminated].map(|it| PollFd::new(it, PollFlags::IN));
            rustix::io::retry_on_intr(|| poll(&mut ready, None))?;
            if !ready[1].revents().is_empty() {
                return Ok(());
            }
            let order: Order = wire::receive(&self.control)?;
            if let Some(changed) = order.launch {
                plan = Plan::new(&changed, &self.scratch);
                launch = changed;
            }
            let started = Instant::now();
            let line = self.line.take();
            let is_server = line.is_some();
            let child = plan.as_ref().map_err(ToString::to_string).and_then(|plan| {
                plan.start(&order.args, order.limits, &self.streams, line, self.pass)
                    .map_err(|cause| cause.to_string())
            });
            let report = match child {
                Ok(main) => {
                    let watched = (!is_server).then_some((order.limits, started));
                    self.attend(main, &launch, watched, &mut family)?
                }
                Err(cause) => Report::Failed(cause),
            };
            wire::send(&self.control, &report)?;
        }
    }

    /// Sees a program to its end. Whatever happens, nothing of it is left afterwards.
    fn attend(
        &self,
        main: Pid,
        launch: &Launch,
        watched: Option<(Limits, Instant)>,
        family: &mut Family,
    ) -> io::Result<Report> {
        let mut tally = Tally {
            main,
            status: None,
            usage: Usage::default(),
        };
        // A warm server's cases are watched by whoever sends them.
        let mut watch = watched.map(|(limits, started)| Watch {
            launch,
            limits,
            started,
            outputs: [self.streams[1].as_fd(), self.streams[2].as_fd()],
            scratch: &self.scratch,
            seen: Usage::default(),
        });
        let max_tasks = launch.guard().max_tasks();
        let waited = self.wait(&mut tally, watch.as_mut(), family, max_tasks);
        let wall = watched.map_or(Duration::ZERO, |(_, started)| started.elapsed());
        let left = tally.end_all(family);
        let exceeded = waited?.or((left > max_tasks).then_some(Resource::Processes));
        let seen = watch.map(|watch| watch.seen).unwrap_or_default();
        let usage = Usage {
            cpu: tally.usage.cpu.max(seen.cpu),
            memory: tally.usage.memory.max(seen.memory),
            wall,
        };
        let ending = Ending::from_wait_status(tally.status.unwrap_or(libc::SIGKILL));
        Ok(Report::Ended(
            exceeded.map_or(ending, Ending::Exceeded),
            usage,
        ))
    }

    /// Returns when the program ends or passes a limit. Fails if we are told to end.
    fn wait(
        &self,
        tally: &mut Tally,
        mut watch: Option<&mut Watch<'_>>,
        family: &mut Family,
        max_tasks: u64,
    ) -> io::Result<Option<Resource>> {
        let mut next_look = Instant::now() + TICK;
        // Never less than the true number, so counting is only needed when it reaches the limit.
        let mut tasks = 1;
        loop {
            let sockets = [&self.control, &self.terminated, &self.child_ended];
            let mut ready: Vec<_> = sockets.map(|it| PollFd::new(it, PollFlags::IN)).into();
            ready.extend(
                self.gate
                    .iter()
                    .map(|gate| PollFd::new(gate, PollFlags::IN)),
            );
            let patience = next_look.saturating_duration_since(Instant::now());
            let timeout = watch.as_ref().and(Timespec::try_from(patience).ok());
            match poll(&mut ready, timeout.as_ref()) {
                Err(rustix::io::Errno::INTR) => continue,
                result => result?,
            };
            let is_ready = |at: usize| !ready[at].revents().is_empty();
            if is_ready(0) || is_ready(1) {
                return Err(io::ErrorKind::Interrupted.into());
            }
            if is_ready(2) {
                let _signals = (&self.child_ended).read(&mut [0; 256])?;
                tally.reap();
                if tally.status.is_some() {
                    return Ok(None);
                }
            }
            if let Some(gate) = self.gate.as_ref().filter(|_| is_ready(3)) {
                if tasks >= max_tasks {
                    tasks = family.sample().tasks;
                }
                if tasks >= max_tasks {
                    return Ok(Some(Resource::Processes));
                }
                tasks += 1;
                gate.admit_one();
            }
            if let Some(watch) = watch.as_mut().filter(|_| Instant::now() >= next_look) {
                if let Some(resource) = watch.look(family, |living| living + tally.usage.cpu) {
                    return Ok(Some(resource));
                }
                next_look = Instant::now() + TICK;
            }
        }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // Our parent does this too, unless it was killed.
        let _ = scratch::remove(&self.scratch);
    }
}

impl Tally {
    /// Collects the children that have ended, and says whether any are still alive.
    fn reap(&mut self) -> bool {
        loop {
            match spawn::reap() {
                Reaped::NoChildren => return false,
                Reaped::AllAlive => return true,
                Reaped::One { pid, status, usage } => {
                    self.usage.cpu += usage.cpu;
                    self.usage.memory = self.usage.memory.max(usage.memory);
                    if pid == self.main {
                        self.status.get_or_insert(status);
                    }
                }
            }
        }
    }

    /// Kills what is left of the run, and says how many processes that was.
    fn end_all(&mut self, family: &mut Family) -> u64 {
        let mut most = 0;
        if self.reap() || !os::ADOPTS_ORPHANS {
            // One signal halts a whole group at once, however fast it forks.
            let _ = kill_process_group(self.main, Signal::STOP);
            most = family.members().len() as u64;
            let _ = kill_process_group(self.main, Signal::KILL);
        }
        let started = Instant::now();
        while self.reap() && started.elapsed() < MAX_DYING {
            if self.status.is_none() {
                let _ = kill_process(self.main, Signal::KILL);
            }
            for member in family.members() {
                // Groups stay within sessions, and no outsider shares a session with our descendants.
                let _ = kill_process_group(member, Signal::KILL);
                let _ = kill_process(member, Signal::KILL);
            }
            std::thread::sleep(Duration::from_micros(200));
        }
        most
    }
}

/// A socket that becomes readable when one of `signals` arrives.
fn on_signals(signals: &[i32]) -> io::Result<UnixStream> {
    let (read, write) = UnixStream::pair()?;
    for &signal in signals {
        pipe::register(signal, write.try_clone()?)?;
    }
    Ok(read)
}
