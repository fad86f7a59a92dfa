//! Our end of a warm server: a loaded program that runs one case for each request.
//!
//! A server is started like any program, under the same confinement, and finds a socket on
//! descriptor 198. We send it the fork gate's token (8 bytes), and it replies when it is ready.
//! A request is one write: a zero byte, then each argument followed by a zero byte.
//! A reply is four native 64-bit numbers: wait status, CPU microseconds, peak KiB, and whether the
//! server is unfit for another case. The standard streams are the slot's files, refilled between cases.

use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::{ProcessTree, spawn};
use crate::base::interrupt;
use crate::exec::os::launch::{Job, Launch};
use crate::exec::os::monitor::{Monitor, TICK};
use crate::exec::os::slot::Slot;
use crate::exec::run::{Ending, Limits, Run, Usage};

/// Whether this system can run warm servers.
pub const WARM_STARTS: bool = cfg!(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
));

const MAX_REQUEST: usize = 4096;
const MAX_START_UP: Duration = Duration::from_secs(20);

pub struct Server {
    slot: Slot,
    socket: UnixStream,
    launch: Launch,
    limits: Limits,
    tree: ProcessTree,
}

struct Reply {
    ending: Ending,
    usage: Usage,
    is_spent: bool,
}

impl Server {
    pub fn start(launch: Launch, limits: Limits) -> io::Result<Self> {
        let (mut socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(TICK))?;
        let mut slot = Slot::open(&launch)?;
        slot.supervisor.server_socket = Some(theirs);
        socket.write_all(&slot.supervisor.token.to_ne_bytes())?;
        slot.start(&launch, Job::new(&"".into(), limits))?;
        let started = Instant::now();
        while receive(&socket)?.is_none() {
            if started.elapsed() > MAX_START_UP {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
        // Discards what it printed while starting, and the empty input file.
        slot.finish(Ending::Exited(0), Usage::default(), limits, false)?;
        Ok(Self {
            tree: ProcessTree::of(slot.supervisor.id()),
            slot,
            socket,
            launch,
            limits,
        })
    }

    /// The memory and output limits were fixed when it started, so they must be the same.
    pub fn suits(&self, limits: Limits) -> bool {
        (self.limits.memory, self.limits.output) == (limits.memory, limits.output)
    }

    /// Gives the run, and whether this server is unfit for another.
    pub fn run(&mut self, job: Job<'_>) -> io::Result<(Run, bool)> {
        let mut request = vec![0];
        for arg in job.args {
            request.extend(arg.as_bytes());
            request.push(0);
        }
        if request.len() > MAX_REQUEST {
            return Err(io::ErrorKind::ArgumentListTooLong.into());
        }
        self.slot.supply(&self.launch, job)?;
        let started = Instant::now();
        self.socket.write_all(&request)?;
        let mut reply = self.wait(job.limits, started)?;
        reply.usage.wall = started.elapsed();
        let run = self
            .slot
            .finish(reply.ending, reply.usage, job.limits, reply.is_spent)?;
        Ok((run, reply.is_spent))
    }

    fn wait(&mut self, limits: Limits, started: Instant) -> io::Result<Reply> {
        let [_, output, errors] = self.slot.streams.files();
        let mut monitor = Monitor {
            launch: &self.launch,
            limits,
            started,
            outputs: [output, errors],
            scratch: self.slot.scratch.path(),
            seen: Usage::default(),
        };
        // The CPU time of earlier cases. It is read at the first check, which quick cases never reach.
        let mut earlier = None;
        loop {
            if let Some(reply) = receive(&self.socket)? {
                return Ok(reply);
            }
            let since = |total: Duration| total.saturating_sub(*earlier.get_or_insert(total));
            if let Some(resource) = monitor.check(&mut self.tree, since) {
                return Ok(Reply {
                    ending: Ending::Exceeded(resource),
                    usage: monitor.seen,
                    is_spent: true,
                });
            }
        }
    }
}

/// The next reply, if it comes within a tick.
fn receive(mut socket: &UnixStream) -> io::Result<Option<Reply>> {
    use io::ErrorKind::{Interrupted, WouldBlock};
    interrupt::check().map_err(io::Error::other)?;
    let mut numbers = [[0; 8]; 4];
    match socket.read(numbers.as_flattened_mut()) {
        Ok(32) => {}
        Err(cause) if matches!(cause.kind(), WouldBlock | Interrupted) => return Ok(None),
        Ok(_) | Err(_) => return Err(io::Error::other("its loaded copy ended")),
    }
    let [status, cpu, memory, is_spent] = numbers.map(u64::from_ne_bytes);
    Ok(Some(Reply {
        ending: spawn::ending(status as i32),
        usage: Usage {
            cpu: Duration::from_micros(cpu),
            wall: Duration::ZERO,
            memory: ByteSize(memory.saturating_mul(1024)),
        },
        is_spent: is_spent != 0,
    }))
}
