//! A place to run programs one after another: a supervisor, the standard streams and a scratch folder.

use std::io;
use std::time::Duration;

use super::launch::{Confinement, Job, Launch, Pipes};
use super::scratch::Scratch;
use super::streams::Streams;
use super::sys::Supervisor;
use crate::exec::run::{Ending, Limits, Resource, Run, Usage};

/// Dropping it kills whatever it is running.
pub struct Slot {
    // Declared first, so that the program is dead before its folder is removed.
    pub(super) supervisor: Supervisor,
    pub(super) streams: Streams,
    pub(super) scratch: Scratch,
    confinement: Confinement,
    last: Option<Launch>,
}

impl Slot {
    pub fn open(launch: &Launch) -> io::Result<Self> {
        let (streams, scratch) = (Streams::new()?, Scratch::new()?);
        let confinement = launch.confinement();
        Ok(Self {
            supervisor: Supervisor::open(confinement, streams.files(), scratch.path())?,
            streams,
            scratch,
            confinement,
            last: None,
        })
    }

    pub fn can_start(&self, launch: &Launch) -> bool {
        self.confinement == launch.confinement()
    }

    /// Whether `launch` was the last one, which makes it quicker to start again.
    pub fn has_started(&self, launch: &Launch) -> bool {
        self.last.as_ref() == Some(launch)
    }

    pub fn start(&mut self, launch: &Launch, job: Job<'_>) -> io::Result<()> {
        self.supply(launch, job)?;
        let is_repeat = self.has_started(launch);
        if !is_repeat {
            self.last = Some(launch.clone());
        }
        let relays = launch.needs_output_pipe && job.pipes.output.is_none();
        let relay = relays
            .then(|| self.streams.relay(job.limits.output))
            .transpose()?;
        let pipes = Pipes {
            output: relay.as_ref().or(job.pipes.output),
            ..job.pipes
        };
        self.supervisor
            .start(launch, is_repeat, Job { pipes, ..job })
    }

    /// The run, if it ends within `patience`. The slot is then ready for the next.
    pub fn wait(&mut self, patience: Duration, limits: Limits) -> io::Result<Option<Run>> {
        let ended = self.supervisor.wait(patience)?;
        ended
            .map(|(ending, usage)| self.finish(ending, usage, limits, false))
            .transpose()
    }

    /// Whether the program has closed `pipe` and goes on running.
    pub fn has_closed(&self, pipe: &io::PipeWriter) -> bool {
        self.supervisor.has_closed(pipe)
    }

    pub(super) fn supply(&mut self, launch: &Launch, job: Job<'_>) -> io::Result<()> {
        if let Some(name) = &launch.input_file {
            self.scratch.put(name, job.input)?;
        }
        self.streams.supply(job.input)
    }

    /// Collects what an ended run printed, and empties the streams and the scratch folder.
    /// With `closes`, the supervisor is ended too, and with it a warm server.
    pub(super) fn finish(
        &mut self,
        ending: Ending,
        usage: Usage,
        limits: Limits,
        closes: bool,
    ) -> io::Result<Run> {
        let name = self.last.as_ref().and_then(|it| it.output_file.as_ref());
        let written = name.map(|name| self.scratch.written(name)).transpose()?;
        if closes {
            self.supervisor.close();
        }
        let printed = self.streams.collect(written.flatten(), limits.output)?;
        self.scratch.clear()?;
        let exceeded = match ending {
            _ if printed.is_too_much => Some(Resource::Output),
            Ending::Exceeded(resource) => Some(resource),
            _ => limits.exceeded_by(usage),
        };
        Ok(Run {
            ending: exceeded.map_or(ending, Ending::Exceeded),
            usage,
            stdout: printed.stdout,
            stderr: printed.stderr,
        })
    }
}
