//! Starting a program in a Job Object, and holding it to its limits from the thread that waits for it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation as status;

use super::ProcessTree;
use crate::exec::os::launch::{Confinement, Job, Launch};
use crate::exec::os::monitor::{Monitor, TICK};
use crate::exec::run::{Ending, Limits, Resource, Usage};

/// Dropping it kills the whole process tree of its program, and waits for that.
pub struct Supervisor {
    running: Option<Running>,
    streams: [File; 3],
    scratch: PathBuf,
}

struct Running {
    tree: ProcessTree,
    launch: Launch,
    limits: Limits,
    seen: Usage,
}

impl Supervisor {
    /// `streams` are the standard input, output and error of every program that it will start.
    pub fn open(_: Confinement, streams: [&File; 3], scratch: &Path) -> io::Result<Self> {
        let [input, output, errors] = streams.map(File::try_clone);
        Ok(Self {
            running: None,
            streams: [input?, output?, errors?],
            scratch: scratch.into(),
        })
    }

    /// Starts a program, whose input is already in place.
    pub fn start(&mut self, launch: &Launch, _is_repeat: bool, job: Job<'_>) -> io::Result<()> {
        if job.pipes.by_path {
            return Err(io::Error::other(
                "Windows has no FIFOs, which this interactor needs",
            ));
        }
        let stream = |number: usize| self.streams[number].try_clone().map(Stdio::from);
        let mut command = Command::new(&launch.words[0]);
        command
            .args(&launch.words[1..])
            .args(job.args)
            // Windows programs need much of the environment, and nothing is confined anyway.
            .envs(launch.env.iter().cloned())
            .current_dir(launch.folder.as_ref().unwrap_or(&self.scratch))
            .stdin(match job.pipes.input {
                Some(pipe) => pipe.try_clone()?.into(),
                None => stream(0)?,
            })
            .stdout(match job.pipes.output {
                Some(pipe) => pipe.try_clone()?.into(),
                None => stream(1)?,
            })
            .stderr(stream(if launch.joins_errors { 1 } else { 2 })?);
        // One more than is allowed, so that the monitor can see too many.
        let tree = ProcessTree::spawn(&mut command, launch.max_tasks() as u32 + 1)?;
        self.running = Some(Running {
            tree,
            launch: launch.clone(),
            limits: job.limits,
            seen: Usage::default(),
        });
        Ok(())
    }

    /// Another process's open pipes cannot be seen here.
    pub fn has_closed(&self, _pipe: &io::PipeWriter) -> bool {
        false
    }

    /// Returns once all that it started is dead.
    pub fn close(&mut self) {
        self.running = None;
    }

    /// How the program ended, if it does within `patience`. None of its processes is left by then.
    pub fn wait(&mut self, patience: Duration) -> io::Result<Option<(Ending, Usage)>> {
        let run = self.running.as_mut().ok_or(io::ErrorKind::NotFound)?;
        let [_, output, errors] = &self.streams;
        let mut monitor = Monitor {
            launch: &run.launch,
            limits: run.limits,
            started: run.tree.started,
            outputs: [output, errors],
            scratch: &self.scratch,
            seen: run.seen,
        };
        let deadline = Instant::now() + patience;
        let ending = loop {
            if let Some(code) = run.tree.wait(TICK.min(patience))? {
                break ending_of(code);
            }
            if let Some(resource) = monitor.check(&mut run.tree, |cpu| cpu) {
                break Ending::Exceeded(resource);
            }
            if Instant::now() >= deadline {
                run.seen = monitor.seen;
                return Ok(None);
            }
        };
        let usage = Usage {
            wall: run.tree.started.elapsed(),
            cpu: run.tree.cpu(),
            memory: run.tree.peak_memory().max(monitor.seen.memory),
        };
        self.running = None;
        if ending != Ending::Exceeded(Resource::Output) {
            use_line_feeds(output)?;
            use_line_feeds(errors)?;
        }
        Ok(Some((ending, usage)))
    }
}

/// An unhandled exception ends a process with its own code. Each becomes the signal that the same bug gives on Linux.
fn ending_of(code: i32) -> Ending {
    Ending::Signalled(match code {
        status::STATUS_ACCESS_VIOLATION | status::STATUS_STACK_OVERFLOW => libc::SIGSEGV,
        status::STATUS_INTEGER_DIVIDE_BY_ZERO | status::STATUS_INTEGER_OVERFLOW => libc::SIGFPE,
        status::STATUS_ILLEGAL_INSTRUCTION | status::STATUS_PRIVILEGED_INSTRUCTION => libc::SIGILL,
        // The first is also how `abort` ends a program.
        status::STATUS_STACK_BUFFER_OVERRUN | status::STATUS_HEAP_CORRUPTION => libc::SIGABRT,
        _ => return Ending::Exited(code),
    })
}

/// Turns each CRLF into a line feed, in place.
///
/// Text mode writes CRLF for every `\n`. Undoing that makes outputs, and the cases saved from them,
/// the same as on any other system.
pub fn use_line_feeds(mut file: &File) -> io::Result<()> {
    const CHUNK: u64 = 1 << 16;
    let (mut read, mut written) = (0, 0);
    let (mut chunk, mut kept) = (Vec::new(), Vec::new());
    let length = file.metadata()?.len();
    while read < length {
        // One byte more, to see what follows a carriage return at the chunk's end.
        chunk.clear();
        file.seek(SeekFrom::Start(read))?;
        file.take(CHUNK + 1).read_to_end(&mut chunk)?;
        let bytes = chunk.iter().enumerate().take(CHUNK as usize);
        kept.clear();
        kept.extend(
            bytes
                .filter(|(at, _)| !chunk[*at..].starts_with(b"\r\n"))
                .map(|(_, byte)| byte),
        );
        file.seek(SeekFrom::Start(written))?;
        file.write_all(&kept)?;
        (read, written) = (read + CHUNK, written + kept.len() as u64);
    }
    file.set_len(written)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undoes_text_mode_across_chunks() {
        // Seven bytes, so that the pairs fall on both sides of a chunk's end.
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&b"1\r2\r\r\n3".repeat(70_000)).unwrap();
        use_line_feeds(&file).unwrap();
        let mut text = String::new();
        file.rewind().unwrap();
        file.read_to_string(&mut text).unwrap();
        assert!(text == "1\r2\r\n3".repeat(70_000));
    }
}
