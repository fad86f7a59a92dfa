//! A built program, and its runs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use bytesize::{ByteSize, KIB, MIB};

use super::language::{Allowance, Template, Values};
use crate::base::{Events, Result, interrupt};
use crate::exec::interaction::{Connection, Party, Wiring};
use crate::exec::os::{Job, Launch, PIPE_PATHS, Pipes, shared_folder_of, stack_ceiling};
use crate::exec::runner::Runner;
use crate::exec::warm::Servers;
use crate::exec::{Call, Crash, Ending, Executor, Limits, MAX_STACK, Resource, Run, Start};

/// After this many warm starts in a row have failed, the rest of the runs are cold.
const MAX_WARM_FAILURES: u32 = 3;
/// How many times more time and memory a sanitized build is allowed.
const SANITIZER_COST: f64 = 3.0;

/// All that the build found out about how to run a program.
#[derive(Default)]
pub struct Recipe {
    pub launch: Launch,
    /// Its remaining words, which may depend on the limits.
    pub rest: Template,
    pub values: Values,
    pub warm: Option<WarmStart>,
    pub time: Allowance,
    pub memory: Allowance,
    pub is_sanitized: bool,
    /// Whether `--sanitize` would apply to it.
    pub can_sanitize: bool,
    pub is_adapted: bool,
    pub hint: Option<String>,
    /// The folder of the copied sources, which crashes quote and users do not know.
    pub copies: Option<String>,
}

/// What turns a program's launch into that of its warm server.
#[derive(Default)]
pub struct WarmStart {
    /// Inserted before the command's last `from_end` words.
    pub words: Vec<OsString>,
    pub from_end: usize,
    pub env: Vec<(String, OsString)>,
    /// The folders of the server's own files.
    pub read: Vec<PathBuf>,
    /// Its runtime starts threads for every case, and holding each at the fork gate would be slow.
    pub is_ungated: bool,
}

impl Recipe {
    pub fn plain(launch: Launch) -> Self {
        Self {
            launch,
            ..Self::default()
        }
    }

    fn launch(&self, limits: Limits) -> Launch {
        // The runtimes refuse to start with less, and are then stopped by what they really use.
        let memory = (limits.memory.0 / MIB).max(16);
        // A little less than the real stack, so that a runtime sees an overflow coming.
        let stack = limits.memory.min(stack_ceiling().unwrap_or(MAX_STACK));
        let stack = stack.clamp(ByteSize::mib(2), MAX_STACK).0 / KIB - 512;
        let values = (self.values.clone())
            .with("memory_mib", memory.to_string())
            .with("quarter_mib", (memory / 4).min(256).to_string())
            .with("stack_kib", stack.to_string());
        let mut launch = self.launch.clone();
        launch
            .words
            .extend(self.rest.0.iter().map(|word| values.fill(word)));
        launch
    }

    fn cold_launch(&self, job: Job<'_>) -> Launch {
        let mut launch = self.launch(job.limits);
        if let Some(access) = &mut launch.access {
            access.write.extend(shared_folders(job.args));
        }
        launch
    }

    fn warm_launch(&self, warm: &WarmStart, limits: Limits) -> Launch {
        let mut launch = self.launch(limits);
        let at = launch.words.len() - warm.from_end;
        launch.words.splice(at..at, warm.words.iter().cloned());
        launch.env.extend(warm.env.iter().cloned());
        launch.is_ungated |= warm.is_ungated;
        // A server's streams are always files. If that changes an output, the cold run settles it.
        launch.needs_output_pipe = false;
        if let Some(access) = &mut launch.access {
            access.read.extend(warm.read.iter().cloned());
        }
        launch
    }

    /// Takes the folder of the copied sources out of the paths in standard error.
    fn tidied(&self, mut run: Run) -> Run {
        if let Some(copies) = self.copies.as_ref().filter(|_| !run.stderr.is_empty()) {
            run.stderr = without(&run.stderr, copies.as_bytes());
        }
        run
    }
}

/// Ready to run, from any number of threads at once.
pub struct Program {
    name: String,
    recipe: Recipe,
    runner: Arc<Runner>,
    servers: Servers,
    warm_failures: AtomicU32,
    events: Events,
}

impl Program {
    pub fn new(name: String, recipe: Recipe, runner: Arc<Runner>, events: Events) -> Self {
        Self {
            name,
            recipe,
            servers: runner.servers(),
            runner,
            warm_failures: AtomicU32::new(0),
            events,
        }
    }

    /// Nothing, if this case has to run cold after all.
    fn run_warm(&self, job: Job<'_>) -> Result<Option<Run>> {
        let Some(warm) = self.recipe.warm.as_ref().filter(|_| self.is_warm()) else {
            return Ok(None);
        };
        // A server's confinement was fixed when it started, before this folder existed.
        if self.recipe.launch.access.is_some() && shared_folders(job.args).next().is_some() {
            return Ok(None);
        }
        self.runner.tell_gaps(&self.recipe.launch);
        match self
            .servers
            .run(|| self.recipe.warm_launch(warm, job.limits), job)
        {
            // A server's own memory, and a JVM's garbage, are counted with the case's.
            Ok(Some(run)) if run.ending == Ending::Exceeded(Resource::Memory) => Ok(None),
            Ok(run) => {
                let reset = |count| (1..MAX_WARM_FAILURES).contains(&count).then_some(0);
                let _ = self.warm_failures.fetch_update(Relaxed, Relaxed, reset);
                Ok(run)
            }
            Err(cause) => {
                interrupt::check()?;
                if self.warm_failures.fetch_add(1, Relaxed) + 1 == MAX_WARM_FAILURES {
                    let name = &self.name;
                    self.events.notice(format!(
                        "{name} cannot start warm, so it runs cold: {cause}"
                    ));
                }
                Ok(None)
            }
        }
    }
}

impl Executor for Program {
    fn run(&self, call: Call<'_>) -> Result<Run> {
        let job = Job {
            args: call.args,
            ..Job::new(call.input, call.limits)
        };
        let warm = match call.start {
            Start::Warm => self.run_warm(job)?,
            Start::Cold => None,
        };
        let run = match warm {
            Some(run) => run,
            None => self.runner.run(&self.recipe.cold_launch(job), job)?,
        };
        Ok(self.recipe.tidied(run))
    }

    fn run_in(&self, folder: &Path, call: Call<'_>) -> Result<Run> {
        let job = Job {
            args: call.args,
            ..Job::new(call.input, call.limits)
        };
        let mut launch = self.recipe.cold_launch(job);
        launch.folder = Some(folder.to_owned());
        if let Some(access) = &mut launch.access {
            access.write.push(folder.to_owned());
        }
        Ok(self.recipe.tidied(self.runner.run(&launch, job)?))
    }

    fn run_connected(&self, call: Call<'_>, connection: Connection<'_>) -> Result<Run> {
        let [to_read, to_write] = PIPE_PATHS.map(OsString::from);
        let mut args = match connection.wiring {
            Wiring::Standard => Vec::new(),
            Wiring::Paths => vec![to_read, to_write],
            Wiring::ReversedPaths => vec![to_write, to_read],
        };
        let by_path = !args.is_empty();
        args.extend_from_slice(call.args);
        let job = Job {
            args: &args,
            pipes: Pipes {
                input: Some(connection.input),
                output: Some(connection.output),
                by_path,
                may_close_output: connection.party == Party::Interactor,
            },
            ..Job::new(call.input, call.limits)
        };
        let mut launch = self.recipe.cold_launch(job);
        // Only the interactor has an input, and only a CMS manager looks for it in a file.
        launch.input_file = (by_path && launch.folder.is_none()).then(|| "input.txt".into());
        let run = self.runner.run_until(&launch, job, connection.stop)?;
        Ok(self.recipe.tidied(run))
    }

    fn is_warm(&self) -> bool {
        self.recipe.warm.is_some() && self.warm_failures.load(Relaxed) < MAX_WARM_FAILURES
    }

    fn has_runtime(&self) -> bool {
        // A native program's first word is its own path, which is filled in with the rest.
        !self.recipe.launch.words.is_empty()
    }

    fn stay_cold(&self, title: &str) {
        self.events.notice(format!(
            "{title} behaves differently when started warm, so it runs cold from here on"
        ));
        self.warm_failures.store(MAX_WARM_FAILURES, Relaxed);
        self.servers.clear();
    }

    fn is_adapted(&self) -> bool {
        self.recipe.is_adapted
    }

    fn with_allowance(&self, time: Duration, memory: ByteSize) -> (Duration, ByteSize) {
        let recipe = &self.recipe;
        let cost = if recipe.is_sanitized {
            SANITIZER_COST
        } else {
            1.0
        };
        let mib = recipe.memory.on(memory.0 as f64 / MIB as f64) * cost;
        (
            Duration::from_secs_f64(recipe.time.on(time.as_secs_f64()) * cost),
            ByteSize((mib * MIB as f64) as u64),
        )
    }

    fn crash(&self, run: &Run) -> Crash {
        let (recipe, mut crash) = (&self.recipe, Crash::of(run));
        if run.ending.is_signal("SIGSEGV") && recipe.can_sanitize && !recipe.is_sanitized {
            crash.cause += "; --sanitize finds the line";
        }
        crash
    }

    fn hint(&self) -> Option<&str> {
        self.recipe.hint.as_deref()
    }
}

fn shared_folders(args: &[OsString]) -> impl Iterator<Item = PathBuf> {
    args.iter()
        .filter_map(|arg| Some(shared_folder_of(arg.as_ref())?.into()))
}

fn without(text: &[u8], unwanted: &[u8]) -> Vec<u8> {
    let (mut kept, mut from) = (Vec::with_capacity(text.len()), 0);
    for at in memchr::memmem::find_iter(text, unwanted) {
        kept.extend(&text[from..at]);
        from = at + unwanted.len();
    }
    kept.extend(&text[from..]);
    kept
}
