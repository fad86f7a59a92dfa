//! Two runs joined by pipes: a solution and an interactor.
//!
//! We hold every end of both pipes. A side therefore reads end-of-file only after the other has
//! been reaped, so that the order of their endings is the true one, and neither gets SIGPIPE.
//! The exception is an interactor that closes its output to mark the end of the input, and goes on.

use std::fmt;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::{Call, Ending, Executor, Run};
use crate::base::text::escape_line;
use crate::base::{Context, Result};

/// How long a solution may go on after the interactor has rejected it.
const GRACE: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Party {
    Solution,
    Interactor,
}

/// How a program finds its pipes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wiring {
    /// They are its standard input and output.
    Standard,
    /// Its first two arguments name the pipe to read and the pipe to write, as CMS's FIFOs do.
    /// Its standard streams are those of any other run, and any input is also in `input.txt`.
    Paths,
    /// The same with the pipe to write first, as programs for old versions of CMS have it.
    ReversedPaths,
}

#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub program: &'a dyn Executor,
    pub call: Call<'a>,
    pub wiring: Wiring,
}

/// One side's ends of the pipes.
#[derive(Debug, Clone, Copy)]
pub struct Connection<'a> {
    pub party: Party,
    pub input: &'a PipeReader,
    pub output: &'a PipeWriter,
    pub wiring: Wiring,
    /// Once this is set and has passed, the run ends as if at its wall-clock limit.
    pub stop: &'a OnceLock<Instant>,
}

#[derive(Debug, Clone)]
pub struct Interaction {
    pub solution: Run,
    pub interactor: Run,
    /// Which ended first.
    pub first: Party,
    pub transcript: Option<Transcript>,
}

/// The beginning of what the two sides sent.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Transcript {
    /// In order. The parties alternate.
    pub messages: Vec<(Party, Vec<u8>)>,
    /// Whether more was sent than is kept.
    pub is_cut: bool,
    /// How many more bytes may be kept.
    room: usize,
}

/// Runs both sides to their ends, cold. A deadlock ends at the solution's wall-clock limit.
///
/// If the interactor ends first and `is_rejection` holds for its ending, the solution is stopped.
/// With a `transcript_limit`, the traffic passes through this process, which keeps that many bytes.
pub fn interact(
    solution: Side<'_>,
    mut interactor: Side<'_>,
    is_rejection: fn(Ending) -> bool,
    transcript_limit: Option<usize>,
) -> Result<Interaction> {
    // An interactor that only waits must outlast the solution, or it would be blamed for a deadlock.
    // The solution's limit may stretch on a busy machine, hence the wide margin.
    interactor.call.limits.wall += solution.call.limits.wall * super::os::MAX_STRETCH;
    let transcript = transcript_limit.map(|room| {
        Mutex::new(Transcript {
            room,
            ..Transcript::default()
        })
    });
    let (first, stop, never) = (OnceLock::new(), OnceLock::new(), OnceLock::new());
    let run = |party: Party, side: Side<'_>, input: PipeReader, output: PipeWriter| {
        let connection = Connection {
            party,
            input: &input,
            output: &output,
            wiring: side.wiring,
            stop: if party == Party::Solution {
                &stop
            } else {
                &never
            },
        };
        let run = side.program.run_connected(side.call, connection);
        first.get_or_init(|| party);
        if party == Party::Interactor && run.as_ref().map_or(true, |run| is_rejection(run.ending)) {
            stop.get_or_init(|| Instant::now() + GRACE);
        }
        drop(output);
        // Discards what the other side still sends, so that it never blocks on a full pipe.
        let _ = io::copy(&mut &input, &mut io::sink());
        run
    };
    let (solution, interactor) = thread::scope(|scope| {
        let pipe_from = |party: Party| -> io::Result<(PipeReader, PipeWriter)> {
            let (reader, writer) = io::pipe()?;
            let Some(transcript) = &transcript else {
                return Ok((reader, writer));
            };
            let (relayed, relay) = io::pipe()?;
            scope.spawn(move || record(party, reader, relay, transcript));
            Ok((relayed, writer))
        };
        let failed = || "cannot create a pipe";
        let (from_solution, to_interactor) = pipe_from(Party::Solution).or_judge(failed)?;
        let (from_interactor, to_solution) = pipe_from(Party::Interactor).or_judge(failed)?;
        let other = scope.spawn(|| run(Party::Interactor, interactor, from_solution, to_solution));
        let solution = run(Party::Solution, solution, from_interactor, to_interactor);
        Ok((solution?, other.join().expect("a run does not panic")?))
    })?;
    Ok(Interaction {
        solution,
        interactor,
        first: first.into_inner().expect("both sides have ended"),
        transcript: transcript.map(|kept| kept.into_inner().expect("no panic holds this lock")),
    })
}

/// Copies one direction of the traffic until its end, noting each piece before passing it on.
fn record(party: Party, mut from: PipeReader, mut to: PipeWriter, transcript: &Mutex<Transcript>) {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let piece = match from.read(&mut buffer) {
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(len) => &buffer[..len],
        };
        (transcript.lock().expect("no panic holds this lock")).push(party, piece);
        if to.write_all(piece).is_err() {
            return;
        }
    }
}

impl Transcript {
    fn push(&mut self, party: Party, piece: &[u8]) {
        let kept = &piece[..piece.len().min(self.room)];
        self.room -= kept.len();
        self.is_cut |= kept.len() < piece.len();
        match self.messages.last_mut() {
            _ if kept.is_empty() => {}
            Some((last, message)) if *last == party => message.extend(kept),
            _ => self.messages.push((party, kept.to_vec())),
        }
    }
}

/// Escaped lines, marked as in Kattis's `.interaction` files: `>` from the solution and `<` to it.
impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (party, message) in &self.messages {
            let mark = if *party == Party::Solution { '>' } else { '<' };
            for line in message.split_inclusive(|&byte| byte == b'\n') {
                writeln!(f, "{mark} {}", escape_line(line.trim_ascii_end()))?;
            }
        }
        if self.is_cut {
            writeln!(f, "…")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};

    use bytesize::ByteSize;

    use super::*;
    use crate::exec::{Limits, Resource, Start, Usage};

    /// Stands in for a program. It gives its exit code, or nothing if it was stopped.
    struct Script(fn(Connection<'_>) -> Option<i32>);

    impl Executor for Script {
        fn run(&self, _: Call<'_>) -> Result<Run> {
            unreachable!("an interaction only makes connected runs")
        }

        fn run_connected(&self, _: Call<'_>, connection: Connection<'_>) -> Result<Run> {
            Ok(Run {
                ending: self.0(connection).map_or(Ending::Exceeded(Resource::Wall), Ending::Exited),
                usage: Usage::default(),
                stdout: "".into(),
                stderr: Vec::new(),
            })
        }
    }

    fn between(solution: Script, interactor: Script, limit: Option<usize>) -> Interaction {
        let call = Call {
            input: &"".into(),
            args: &[],
            limits: Limits::new(Duration::from_secs(1), ByteSize::mib(1)),
            start: Start::Cold,
        };
        let side = |program| Side {
            program,
            call,
            wiring: Wiring::Standard,
        };
        let is_rejection = |ending| ending != Ending::Exited(0);
        interact(side(&solution), side(&interactor), is_rejection, limit).unwrap()
    }

    fn read_to_the_end(mut pipes: Connection<'_>) -> Option<i32> {
        pipes.input.read_to_end(&mut Vec::new()).ok().map(|_| 1)
    }

    #[test]
    fn the_side_that_reads_end_of_file_ends_second() {
        for limit in [None, Some(9)] {
            let ended = between(Script(|_| Some(2)), Script(read_to_the_end), limit);
            assert_eq!(ended.first, Party::Solution);
            let ended = between(Script(read_to_the_end), Script(|_| Some(2)), limit);
            assert_eq!(ended.first, Party::Interactor);
        }
    }

    #[test]
    fn writing_to_a_side_that_has_ended_neither_fails_nor_blocks() {
        let flood =
            |mut pipes: Connection<'_>| pipes.output.write_all(&vec![0; 1 << 20]).ok().map(|()| 0);
        for limit in [None, Some(9)] {
            let ended = between(Script(|_| Some(0)), Script(flood), limit);
            assert_eq!(ended.interactor.ending, Ending::Exited(0));
        }
    }

    #[test]
    fn only_a_rejected_solution_is_stopped() {
        let solution =
            |pipes: Connection<'_>| read_to_the_end(pipes).filter(|_| pipes.stop.get().is_none());
        let ending = |interactor| {
            between(Script(solution), Script(interactor), None)
                .solution
                .ending
        };
        assert_eq!(ending(|_| Some(0)), Ending::Exited(1));
        assert_eq!(ending(|_| Some(43)), Ending::Exceeded(Resource::Wall));
    }

    #[test]
    fn a_transcript_keeps_the_beginning_in_order() {
        let echo = |mut pipes: Connection<'_>| {
            for line in BufReader::new(pipes.input).lines().take(2) {
                pipes
                    .output
                    .write_all(format!("{}\x1b\n", line.ok()?).as_bytes())
                    .ok()?;
            }
            Some(0)
        };
        let ask = |mut pipes: Connection<'_>| {
            for question in ["1\n", "22\n"] {
                pipes.output.write_all(question.as_bytes()).ok()?;
                BufReader::new(pipes.input).lines().next()?.ok()?;
            }
            Some(0)
        };
        let transcript = between(Script(echo), Script(ask), Some(9))
            .transcript
            .unwrap();
        assert_eq!(transcript.to_string(), "< 1\n> 1\\x1b\n< 22\n> 2\n…\n");
    }
}
