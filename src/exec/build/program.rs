//! A built program, and its runs.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bytesize::{ByteSize, KIB, MIB};

use super::language::{Allowance, Template, Values};
use super::native;
use crate::base::{Events, Result, interrupt};
use crate::exec::interaction::{Connection, Wiring};
use crate::exec::os::{Job, Launch, PIPE_PATHS, Pipes, shared_folder_of, stack_ceiling};
use crate::exec::runner::Runner;
use crate::exec::warm::Servers;
use crate::exec::{Call, Crash, Ending, Executor, Limits, MAX_STACK, Resource, Run, Start};

/// After this many warm runs in a row have come to nothing, the rest are cold.
const MAX_MISHAPS: u32 = 3;
/// How many times more time and memory a sanitized build is allowed.
const SANITIZER_COST: f64 = 3.0;

/// All that the build found out about how to run a program.
#[derive(Default)]
pub(super) struct Recipe {
    pub launch: Launch,
    /// Its remaining words, which may depend on the limits.
    pub rest: Template,
    pub values: Values,
    pub warmth: Option<Warmth>,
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

pub(super) enum Warmth {
    /// The executable holds its own server.
    Linked,
    /// The server in `folder` is started by putting `words` before the command's last words.
    Wrapped {
        folder: PathBuf,
        words: &'static [&'static str],
        from_end: usize,
    },
}

impl Recipe {
    pub fn plain(launch: Launch) -> Self {
        Self {
            launch,
            ..Self::default()
        }
    }

    fn cold(&self, job: Job<'_>) -> Launch {
        let mut launch = self.launch(job.limits, None);
        if let Some(access) = &mut launch.access {
            let shared = job
                .args
                .iter()
                .filter_map(|arg| shared_folder_of(arg.as_ref()));
            access.write.extend(shared.map(PathBuf::from));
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

    fn launch(&self, limits: Limits, warmth: Option<&Warmth>) -> Launch {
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
        match warmth {
            None => {}
            Some(Warmth::Linked) => launch.env.push((native::SERVE.into(), "1".into())),
            Some(Warmth::Wrapped {
                folder,
                words,
                from_end,
            }) => {
                let (at, values) = (launch.words.len() - from_end, values.with("server", folder));
                launch
                    .words
                    .splice(at..at, words.iter().map(|word| values.fill(word)));
                if let Some(access) = &mut launch.access {
                    access.read.push(folder.clone());
                }
            }
        }
        launch
    }
}

/// Ready to run, from any number of threads at once.
pub struct Program(Box<Parts>);

struct Parts {
    name: String,
    recipe: Recipe,
    runner: Arc<Runner>,
    servers: Servers,
    mishaps: AtomicU32,
    events: Events,
}

impl Program {
    pub(super) fn new(name: String, recipe: Recipe, runner: Arc<Runner>, events: Events) -> Self {
        Self(Box::new(Parts {
            name,
            recipe,
            servers: runner.servers(),
            runner,
            mishaps: AtomicU32::new(0),
            events,
        }))
    }

    /// Nothing, if this case has to run cold after all.
    fn run_warm(&self, job: Job<'_>) -> Result<Option<Run>> {
        let Parts {
            name,
            recipe,
            runner,
            servers,
            mishaps,
            events,
        } = &*self.0;
        runner.tell_gaps(&recipe.launch);
        match servers.run(|| recipe.launch(job.limits, recipe.warmth.as_ref()), job) {
            // A server's own memory, and a JVM's garbage, are counted with the case's.
            Ok(Some(run)) if run.ending == Ending::Exceeded(Resource::Memory) => Ok(None),
            Ok(run) => {
                let forgiven = |count| (1..MAX_MISHAPS).contains(&count).then_some(0);
                let _ = mishaps.fetch_update(Ordering::Relaxed, Ordering::Relaxed, forgiven);
                Ok(run)
            }
            Err(cause) => {
                interrupt::check()?;
                if mishaps.fetch_add(1, Ordering::Relaxed) + 1 == MAX_MISHAPS {
                    events.notice(format!(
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
        let Call {
            input,
            args,
            limits,
            start,
        } = call;
        let job = Job {
            args,
            ..Job::new(input, limits)
        };
        let warm = match start {
            Start::Warm if self.is_warm() => self.run_warm(job)?,
            Start::Warm | Start::Cold => None,
        };
        let run = match warm {
            Some(run) => run,
            None => self.0.runner.run(&self.0.recipe.cold(job), job)?,
        };
        Ok(self.0.recipe.tidied(run))
    }

    fn run_connected(&self, call: Call<'_>, connection: Connection<'_>) -> Result<Run> {
        let by_path = connection.wiring == Wiring::Paths;
        let paths = PIPE_PATHS.into_iter().filter(|_| by_path).map(Into::into);
        let args: Vec<_> = paths.chain(call.args.iter().cloned()).collect();
        let job = Job {
            args: &args,
            pipes: Pipes {
                input: Some(connection.input),
                output: Some(connection.output),
                by_path,
            },
            ..Job::new(call.input, call.limits)
        };
        let mut launch = self.0.recipe.cold(job);
        // The input is the interactor's secret.
        launch.input_file = None;
        let run = self.0.runner.run_until(&launch, job, connection.stop)?;
        Ok(self.0.recipe.tidied(run))
    }

    fn is_warm(&self) -> bool {
        self.0.recipe.warmth.is_some() && self.0.mishaps.load(Ordering::Relaxed) < MAX_MISHAPS
    }

    fn stay_cold(&self, title: &str) {
        self.0.events.notice(format!(
            "{title} behaves differently when started warm, so it runs cold from here on"
        ));
        self.0.mishaps.store(MAX_MISHAPS, Ordering::Relaxed);
        self.0.servers.clear();
    }

    fn is_adapted(&self) -> bool {
        self.0.recipe.is_adapted
    }

    fn with_allowance(&self, time: Duration, memory: ByteSize) -> (Duration, ByteSize) {
        let recipe = &self.0.recipe;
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
        let (recipe, mut crash) = (&self.0.recipe, Crash::of(run));
        if run.ending.is_signal("SIGSEGV") && recipe.can_sanitize && !recipe.is_sanitized {
            crash.cause += "; --sanitize finds the line";
        }
        crash
    }

    fn hint(&self) -> Option<&str> {
        self.0.recipe.hint.as_deref()
    }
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
