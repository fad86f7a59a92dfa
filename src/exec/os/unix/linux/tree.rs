//! Finding and measuring a supervisor's descendants in `/proc`.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::DirEntryExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;

use crate::exec::os::monitor::Sample;

pub struct ProcessTree {
    supervisor: i32,
    /// Processes known not to be ours, so that each is read only once. The inode number tells a
    /// process from a later one with the same id.
    strangers: HashSet<(i32, u64)>,
    /// As of the last search.
    members: Vec<(i32, Stat)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Stat {
    parent: i32,
    /// With those of the children that it has reaped.
    ticks: u64,
    threads: u64,
    pages: u64,
}

impl ProcessTree {
    pub fn of(supervisor: u32) -> Self {
        Self {
            supervisor: supervisor as i32,
            strangers: HashSet::new(),
            members: Vec::new(),
        }
    }

    /// Looks at every process afresh: one that was missed here would never be killed.
    pub fn members(&mut self) -> Vec<Pid> {
        self.strangers.clear();
        self.search();
        self.members
            .iter()
            .filter_map(|(pid, _)| Pid::from_raw(*pid))
            .collect()
    }

    pub fn sample(&mut self) -> Sample {
        self.search();
        let sum = |part: fn(&Stat) -> u64| self.members.iter().map(|(_, it)| part(it)).sum::<u64>();
        Sample {
            cpu: Duration::from_millis(sum(|it| it.ticks) * 1000 / clock_ticks_per_second()),
            resident: ByteSize(sum(|it| it.pages) * page_size() as u64),
            processes: self.members.len() as u64,
            tasks: sum(|it| it.threads),
        }
    }

    /// The memory of the last sample with shared pages counted once, which is slow to find.
    pub fn proportional_memory(&self) -> ByteSize {
        let kib = self.members.iter().filter_map(|(pid, stat)| {
            // Until it calls `exec`, a child of `vfork` shows all of its parent's memory as its own.
            let is_parent =
                |(other, it): &(i32, Stat)| *other == stat.parent && it.pages == stat.pages;
            if self.members.iter().any(is_parent) {
                return None;
            }
            let rollup =
                fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).unwrap_or_default();
            rollup.lines().find_map(|line| {
                line.strip_prefix("Pss:")?
                    .split_whitespace()
                    .next()?
                    .parse::<u64>()
                    .ok()
            })
        });
        ByteSize::kib(kib.sum())
    }

    /// The longest that any thread of the last sample has waited for a core.
    pub fn queued(&self) -> Duration {
        let threads = self.members.iter().flat_map(|(pid, _)| {
            fs::read_dir(format!("/proc/{pid}/task"))
                .into_iter()
                .flatten()
                .flatten()
        });
        let waits = threads.filter_map(|thread| {
            let figures = fs::read_to_string(thread.path().join("schedstat")).ok()?;
            figures.split(' ').nth(1)?.parse().ok()
        });
        Duration::from_nanos(waits.max().unwrap_or(0))
    }

    fn search(&mut self) {
        let mut strangers = HashSet::with_capacity(self.strangers.len());
        let mut outside = HashSet::from([0]);
        let mut unknown = HashMap::new();
        for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
            let Some(pid) = entry
                .file_name()
                .to_str()
                .and_then(|name| name.parse().ok())
            else {
                continue;
            };
            if self.strangers.contains(&(pid, entry.ino())) {
                strangers.insert((pid, entry.ino()));
                outside.insert(pid);
            } else if pid != self.supervisor {
                unknown.extend(Stat::of(pid).map(|stat| (pid, (entry.ino(), stat))));
            }
        }
        self.members.clear();
        let mut inside = HashSet::from([self.supervisor]);
        // One whose parent has just ended belongs to neither side, and waits for the next search.
        let mut undecided = usize::MAX;
        while unknown.len() < undecided {
            undecided = unknown.len();
            unknown.retain(|&pid, &mut (inode, stat)| {
                if inside.contains(&stat.parent) {
                    inside.insert(pid);
                    self.members.push((pid, stat));
                } else if outside.contains(&stat.parent) {
                    outside.insert(pid);
                    strangers.insert((pid, inode));
                } else {
                    return true;
                }
                false
            });
        }
        self.strangers = strangers;
    }
}

impl Stat {
    fn of(pid: i32) -> Option<Self> {
        let folder = PathBuf::from(format!("/proc/{pid}"));
        let mut stat = Self::read(&folder)?;
        // Once its first thread has ended, a process's memory shows only in the others.
        if stat.pages == 0 && stat.threads > 1 {
            let threads = fs::read_dir(folder.join("task")).ok()?.flatten();
            let pages = threads.filter_map(|thread| Some(Self::read(&thread.path())?.pages));
            stat.pages = pages.max().unwrap_or(0);
        }
        Some(stat)
    }

    fn read(folder: &Path) -> Option<Self> {
        let mut line = [0; 1024];
        let length = File::open(folder.join("stat")).ok()?.read(&mut line).ok()?;
        Self::parse(&line[..length])
    }

    fn parse(line: &[u8]) -> Option<Self> {
        // The name before it is the program's to choose, and may hold anything.
        let name_end = memchr::memrchr(b')', line)?;
        let fields: Vec<_> = str::from_utf8(&line[name_end..]).ok()?.split(' ').collect();
        let field = |number: usize| fields.get(number - 2)?.parse::<u64>().ok();
        Some(Self {
            parent: field(4)? as i32,
            ticks: (14..=17).map(field).sum::<Option<u64>>()?,
            threads: field(20)?,
            pages: field(24)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Stat;

    #[test]
    fn a_process_name_cannot_forge_its_figures() {
        let line = b"7 (a) R 1 \xff) S 5 7 7 0 -1 0 9 0 0 0 10 20 3 4 20 0 2 0 99 4096 321 0";
        let expected = Stat {
            parent: 5,
            ticks: 37,
            threads: 2,
            pages: 321,
        };
        assert_eq!(Stat::parse(line), Some(expected));
    }
}
