//! Warm runs: a loaded program, the *server*, runs one case for each request.
//!
//! A server is started like any program, under the same confinement, and finds a socket on
//! descriptor 198. We send it its gate pass (8 bytes) and it sends a reply to say that it is ready.
//! A request is one write: each argument with a zero byte after it, behind one leading zero byte.
//! A reply is four native 64-bit numbers: wait status, CPU microseconds, peak KiB, and whether the
//! server is spoilt. The standard streams are the slot's files, which we refill between cases.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use bytesize::ByteSize;

use super::os::Family;
use super::slot::Slot;
use super::watch::{TICK, Watch};
use super::{Ending, Job, Launch, Limits, Run, Usage};
use crate::base::{Blob, interrupt};

/// Whether this system can run warm servers.
pub const WARM_STARTS: bool = cfg!(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
));

const MAX_REQUEST: usize = 4096;
const MAX_START_UP: Duration = Duration::from_secs(20);

/// Each is a loaded program, perhaps a JVM, so a crowd of solutions cannot all have their own.
const MAX_IDLE: usize = 128;
/// A server that has waited this long gives way to one that is wanted.
const FORGOTTEN: Duration = Duration::from_secs(1);

/// The idle servers of all programs, with those that have waited longest first.
#[derive(Default)]
pub(super) struct Pool {
    idle: Mutex<Vec<Idle>>,
    owners: AtomicU64,
}

struct Idle {
    owner: u64,
    since: Instant,
    server: Box<Server>,
}

/// One program's servers. There are as many as threads have needed at once.
pub struct Servers {
    owner: u64,
    pool: Arc<Pool>,
}

impl Servers {
    pub(super) fn new(pool: &Arc<Pool>) -> Self {
        Self {
            owner: pool.owners.fetch_add(1, Ordering::Relaxed),
            pool: Arc::clone(pool),
        }
    }

    /// Nothing, if there is no room for another server. An error says nothing about the program
    /// either: only that this case has to run cold.
    pub fn run(&self, launch: impl FnOnce() -> Launch, job: Job<'_>) -> io::Result<Option<Run>> {
        let mut idle = self.idle();
        let is_fit = |it: &Idle| it.owner == self.owner && it.server.suits(job.limits);
        let mut server = if let Some(at) = idle.iter().rposition(is_fit) {
            let server = idle.remove(at).server;
            drop(idle);
            server
        } else {
            let is_full = idle.len() >= MAX_IDLE;
            if is_full && idle[0].since.elapsed() < FORGOTTEN {
                return Ok(None);
            }
            let evicted = is_full.then(|| idle.remove(0));
            drop((idle, evicted));
            Box::new(Server::start(launch(), job.limits)?)
        };
        let (run, is_spoilt) = server.run(job)?;
        if !is_spoilt {
            let (owner, since) = (self.owner, Instant::now());
            self.idle().push(Idle {
                owner,
                since,
                server,
            });
        }
        Ok(Some(run))
    }

    /// Ends the idle servers.
    pub fn clear(&self) {
        let own: Vec<_> = self
            .idle()
            .extract_if(.., |it| it.owner == self.owner)
            .collect();
        // Waiting for them to end must not hold up other threads.
        drop(own);
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.pool.idle.lock().expect("no panic holds this lock")
    }
}

impl Drop for Servers {
    fn drop(&mut self) {
        self.clear();
    }
}

struct Server {
    slot: Slot,
    line: UnixStream,
    launch: Launch,
    limits: Limits,
    family: Family,
}

struct Reply {
    ending: Ending,
    usage: Usage,
    is_spoilt: bool,
}

impl Server {
    fn start(launch: Launch, limits: Limits) -> io::Result<Self> {
        let (mut line, theirs) = UnixStream::pair()?;
        line.set_read_timeout(Some(TICK))?;
        let mut slot = Slot::open(launch.guard(), Some(theirs.as_fd()))?;
        drop(theirs);
        line.write_all(&slot.pass.to_ne_bytes())?;
        let input = &Blob::from("");
        slot.start(
            &launch,
            Job {
                input,
                args: &[],
                limits,
            },
        )?;
        let started = Instant::now();
        while receive(&line)?.is_none() {
            if started.elapsed() > MAX_START_UP {
                return Err(io::ErrorKind::TimedOut.into());
            }
        }
        slot.streams.collect(limits.output)?;
        Ok(Self {
            family: Family::of(slot.keeper()),
            slot,
            line,
            launch,
            limits,
        })
    }

    /// These two limits were fixed when it started.
    fn suits(&self, limits: Limits) -> bool {
        (self.limits.memory, self.limits.output) == (limits.memory, limits.output)
    }

    fn run(&mut self, job: Job<'_>) -> io::Result<(Run, bool)> {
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
        self.line.write_all(&request)?;
        let mut reply = self.wait(job.limits, started)?;
        reply.usage.wall = started.elapsed();
        if reply.is_spoilt {
            self.slot.close();
        }
        let run = self.slot.finish(reply.ending, reply.usage, job.limits)?;
        Ok((run, reply.is_spoilt))
    }

    fn wait(&mut self, limits: Limits, started: Instant) -> io::Result<Reply> {
        let [_, output, errors] = self.slot.streams.files();
        let mut watch = Watch {
            launch: &self.launch,
            limits,
            started,
            outputs: [output, errors],
            scratch: self.slot.scratch.path(),
            seen: Usage::default(),
        };
        // What earlier cases cost. Taking it at the first look spares quick cases the work.
        let mut earlier = None;
        loop {
            if let Some(reply) = receive(&self.line)? {
                return Ok(reply);
            }
            let since = |total: Duration| total.saturating_sub(*earlier.get_or_insert(total));
            if let Some(resource) = watch.look(&mut self.family, since) {
                return Ok(Reply {
                    ending: Ending::Exceeded(resource),
                    usage: watch.seen,
                    is_spoilt: true,
                });
            }
        }
    }
}

/// The next reply, if it comes within a tick.
fn receive(mut line: &UnixStream) -> io::Result<Option<Reply>> {
    use io::ErrorKind::{Interrupted, WouldBlock};
    interrupt::check().map_err(io::Error::other)?;
    let mut numbers = [[0; 8]; 4];
    match line.read(numbers.as_flattened_mut()) {
        Ok(32) => {}
        Err(cause) if matches!(cause.kind(), WouldBlock | Interrupted) => return Ok(None),
        Ok(_) | Err(_) => return Err(io::Error::other("its loaded copy ended")),
    }
    let [status, cpu, memory, is_spoilt] = numbers.map(u64::from_ne_bytes);
    Ok(Some(Reply {
        ending: Ending::from_wait_status(status as i32),
        usage: Usage {
            cpu: Duration::from_micros(cpu),
            wall: Duration::ZERO,
            memory: ByteSize(memory.saturating_mul(1024)),
        },
        is_spoilt: is_spoilt != 0,
    }))
}
