//! The supervisor process: it starts programs, enforces their limits and kills what they leave behind.
//!
//! It ends when its socket closes, which also happens when we are killed.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::low_level::pipe;

use super::kernel::{self, ForkGate, ProcessTree};
use super::spawn::{self, Command, Reaped, SERVER_SOCKET};
use super::wire::{self, Report, Request, Setup};
use crate::exec::os::launch::Launch;
use crate::exec::os::monitor::{Monitor, TICK};
use crate::exec::os::scratch;
use crate::exec::run::{Ending, Limits, Resource, Usage};

/// The name that tells a copy of this program to be a supervisor.
pub const NAME: &str = "disprove-supervisor";

/// An unconfined program may start one that runs as another user, which we cannot kill.
const MAX_DYING: Duration = Duration::from_secs(20);

pub fn serve() -> ExitCode {
    match Supervision::new().and_then(|mut supervisor| supervisor.work()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

struct Supervision {
    control: UnixStream,
    /// Readable after a child has ended.
    child_ended: UnixStream,
    /// Readable after a signal has asked us to end.
    terminated: UnixStream,
    streams: Vec<File>,
    scratch: PathBuf,
    token: u64,
    gate: Option<ForkGate>,
}

/// The processes of the current run.
struct Children {
    main: Pid,
    status: Option<i32>,
    /// Of the processes that have been reaped.
    usage: Usage,
}

impl Supervision {
    fn new() -> io::Result<Self> {
        spawn::close_inherited_files();
        // Out of reach of the terminal, and of a signal to our parent's whole group.
        rustix::process::setsid()?;
        kernel::adopt_orphans()?;
        let control = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        let setup: Setup = wire::receive(&control)?;
        let streams = wire::receive_files(&control)?;
        Ok(Self {
            control,
            child_ended: on_signals(&[SIGCHLD])?,
            terminated: on_signals(&[SIGTERM, SIGINT, SIGHUP])?,
            streams: streams.into_iter().map(File::from).collect(),
            scratch: setup.scratch.into(),
            token: setup.token,
            gate: kernel::impose(setup.confinement, setup.token)?,
        })
    }

    fn work(&mut self) -> io::Result<()> {
        let mut tree = ProcessTree::of(std::process::id());
        let mut launch = Launch::default();
        let mut command = Err(io::Error::other("no program was named"));
        loop {
            let mut ready =
                [&self.control, &self.terminated].map(|it| PollFd::new(it, PollFlags::IN));
            rustix::io::retry_on_intr(|| poll(&mut ready, None))?;
            if !ready[1].revents().is_empty() {
                return Ok(());
            }
            let request: Request = wire::receive(&self.control)?;
            if let Some(changed) = request.launch {
                command = Command::new(&changed, &self.scratch);
                launch = changed;
            }
            let is_server = request.numbers.contains(&SERVER_SOCKET);
            let files = match request.numbers.is_empty() {
                true => Vec::new(),
                false => wire::receive_files(&self.control)?,
            };
            let passed: Vec<_> = request.numbers.into_iter().zip(files).collect();
            let started = Instant::now();
            let child = command
                .as_ref()
                .map_err(ToString::to_string)
                .and_then(|command| {
                    command
                        .start(
                            &request.args,
                            request.limits,
                            &self.streams,
                            &passed,
                            self.token,
                        )
                        .map_err(|cause| cause.to_string())
                });
            drop(passed);
            let report = match child {
                Ok(main) => {
                    let monitored = (!is_server).then_some((request.limits, started));
                    self.supervise(main, &launch, monitored, &mut tree)?
                }
                Err(cause) => Report::Failed(cause),
            };
            wire::send(&self.control, &report)?;
        }
    }

    /// Waits for a program to end, and then kills all of its processes, even after an error.
    fn supervise(
        &self,
        main: Pid,
        launch: &Launch,
        monitored: Option<(Limits, Instant)>,
        tree: &mut ProcessTree,
    ) -> io::Result<Report> {
        let mut children = Children {
            main,
            status: None,
            usage: Usage::default(),
        };
        // A warm server's cases are monitored by whoever sends them.
        let mut monitor = monitored.map(|(limits, started)| Monitor {
            launch,
            limits,
            started,
            outputs: [&self.streams[1], &self.streams[2]],
            scratch: &self.scratch,
            seen: Usage::default(),
        });
        let max_tasks = launch.max_tasks();
        let waited = self.wait(&mut children, monitor.as_mut(), tree, max_tasks);
        let wall = monitored.map_or(Duration::ZERO, |(_, started)| started.elapsed());
        let left = children.kill_all(tree);
        let exceeded = waited?.or((left > max_tasks).then_some(Resource::Processes));
        let seen = monitor.map(|monitor| monitor.seen).unwrap_or_default();
        let usage = Usage {
            cpu: children.usage.cpu.max(seen.cpu),
            memory: children.usage.memory.max(seen.memory),
            wall,
        };
        let ending = spawn::ending(children.status.unwrap_or(libc::SIGKILL));
        Ok(Report::Ended(
            exceeded.map_or(ending, Ending::Exceeded),
            usage,
        ))
    }

    /// Returns when the program ends or passes a limit. Fails if we are told to end.
    fn wait(
        &self,
        children: &mut Children,
        mut monitor: Option<&mut Monitor<'_>>,
        tree: &mut ProcessTree,
        max_tasks: u64,
    ) -> io::Result<Option<Resource>> {
        let mut next_check = Instant::now() + TICK;
        // An upper bound on the live tasks, so they are only counted when it reaches the limit.
        let mut tasks = 1;
        loop {
            let sockets = [&self.control, &self.terminated, &self.child_ended];
            let mut ready: Vec<_> = sockets.map(|it| PollFd::new(it, PollFlags::IN)).into();
            ready.extend(
                self.gate
                    .iter()
                    .map(|gate| PollFd::new(gate, PollFlags::IN)),
            );
            let patience = next_check.saturating_duration_since(Instant::now());
            let timeout = monitor.as_ref().and(Timespec::try_from(patience).ok());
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
                children.reap();
                if children.status.is_some() {
                    return Ok(None);
                }
            }
            if let Some(gate) = self.gate.as_ref().filter(|_| is_ready(3)) {
                if tasks >= max_tasks {
                    tasks = tree.sample().tasks;
                }
                if tasks >= max_tasks {
                    return Ok(Some(Resource::Processes));
                }
                tasks += 1;
                gate.admit_one();
            }
            if let Some(monitor) = monitor.as_mut().filter(|_| Instant::now() >= next_check) {
                if let Some(resource) = monitor.check(tree, |living| living + children.usage.cpu) {
                    return Ok(Some(resource));
                }
                next_check = Instant::now() + TICK;
            }
        }
    }
}

impl Drop for Supervision {
    fn drop(&mut self) {
        // Our parent does this too, unless it was killed.
        let _ = scratch::remove(&self.scratch);
    }
}

impl Children {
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
    fn kill_all(&mut self, tree: &mut ProcessTree) -> u64 {
        let mut most = 0;
        if self.reap() || !kernel::ADOPTS_ORPHANS {
            // One signal halts a whole group at once, however fast it forks.
            let _ = kill_process_group(self.main, Signal::STOP);
            most = tree.members().len() as u64;
            let _ = kill_process_group(self.main, Signal::KILL);
        }
        let started = Instant::now();
        while self.reap() && started.elapsed() < MAX_DYING {
            if self.status.is_none() {
                let _ = kill_process(self.main, Signal::KILL);
            }
            for member in tree.members() {
                // Safe for other processes: a group lies within one session, and this session is ours.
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
