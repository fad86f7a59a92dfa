//! Warm starts: a loaded copy of a program, its *server*, runs one case for each request.
//!
//! This file keeps the idle servers. The other files are the servers' sources, one for each runtime.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::os::{Job, Launch, Server};
use super::run::Run;

pub const FORK_LOOP: &str = include_str!("serve.h");
pub const LINKED_SERVER: &str = include_str!("linked.c");
pub const LOADER: &str = include_str!("loader.c");
pub const NODE_ADDON: &str = include_str!("addon.c");
pub const NODE_SERVER: &str = include_str!("fork.cjs");
pub const PYTHON_SERVER: &str = include_str!("fork.py");
pub const JVM_SERVER: &str = include_str!("DisproveServer.java");

/// A server may be a whole JVM, so hundreds of solutions cannot each keep their own.
const MAX_IDLE: usize = 128;
/// When the pool is full, a server that has been idle this long is ended to make room.
const STALE_AFTER: Duration = Duration::from_secs(1);

/// The idle servers of all programs, with those that have waited longest first.
#[derive(Default)]
pub struct Pool {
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
    pub fn new(pool: &Arc<Pool>) -> Self {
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
            if is_full && idle[0].since.elapsed() < STALE_AFTER {
                return Ok(None);
            }
            let evicted = is_full.then(|| idle.remove(0));
            drop((idle, evicted));
            Box::new(Server::start(launch(), job.limits)?)
        };
        let (run, is_spent) = server.run(job)?;
        if !is_spent {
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
