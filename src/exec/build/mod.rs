//! From a source as the user named it to a program that is ready to run.

mod adapter;
mod attempts;
mod cache;
mod command;
mod compile;
mod diagnostics;
mod folder;
mod hint;
mod imports;
mod instrument;
mod java;
mod language;
mod native;
mod precompiled;
mod program;
mod servers;
mod syntax;
mod tool;
mod unit;

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

pub use adapter::{Parameter, Scalar, Signature, Type};
use cache::Cache;
use compile::{Compiler, Failure, PROGRAM};
pub use imports::{included_header, local_files};
pub use instrument::{Trace, Tracer};
use language::{Language, Languages, Template, Values};
use precompiled::Precompiler;
use program::{Program, Recipe};
pub use syntax::Syntax;
use tool::Tool;
use unit::Parts;
pub use unit::Unit;

use super::os::{Access, Launch, WARM_STARTS};
use super::runner::Runner;
use super::{Built, Dialect, Options, ProgramSetup, Role, Source};
use crate::base::{Context, Error, Events, Result, files};

/// Changes a program's sources before they are compiled, and says whether it could.
pub type Rewrite<'a> = &'a dyn Fn(Syntax, &mut Unit) -> bool;

/// The languages, the build cache and the options that all programs of one command share.
pub struct Builder {
    options: Options,
    events: Events,
    /// Read at once only if the user named a file or a language: many commands build nothing.
    languages: OnceLock<Result<Languages>>,
    runner: Arc<Runner>,
    cache: OnceLock<Result<Arc<Cache>>>,
    tools: Mutex<HashMap<String, Tool>>,
    precompiler: Precompiler,
}

/// What a program is for, and so how far it is trusted.
#[derive(Clone, Copy)]
struct Purpose {
    role: Role,
    is_confined: bool,
}

impl Builder {
    pub fn new(mut options: Options, events: Events) -> Result<Self> {
        // Programs are built and run in other folders, from where relative paths lead nowhere.
        let setup = &mut options.setup;
        for path in setup.include.iter_mut().chain(&mut setup.package) {
            *path = dunce::canonicalize(&*path).or_input(|| path.display())?;
        }
        let languages = OnceLock::new();
        if options.languages.is_some() || !options.prefer.is_empty() {
            let _ = languages.set(Ok(Languages::load(&options)?));
        }
        Ok(Self {
            languages,
            runner: Arc::new(Runner::new(events.clone())),
            cache: OnceLock::new(),
            tools: Mutex::default(),
            precompiler: Precompiler::new(!options.cold, events.clone()),
            options,
            events,
        })
    }

    /// Whether `path` has the extension of a known language.
    pub fn is_source(&self, path: &Path) -> bool {
        // With a broken table everything counts, so that the build reports what is wrong with it.
        self.languages()
            .map_or(true, |languages| languages.of(path).is_some())
    }

    /// Builds `source`, or takes it from the cache. With `method`, a class without `main` gets an adapter.
    pub fn build(&self, source: &Source, role: Role, method: Option<&Signature>) -> Result<Built> {
        if let Some(built) = self.build_rewritten(source, role, method, &|_, _| true)? {
            return Ok(built);
        }
        let purpose = self.purpose(source, role);
        let launch = match source {
            Source::Command(words) => self.command(words, purpose)?,
            Source::File(path) => self.executable(path, purpose)?,
        };
        Ok(self.ready(source, Recipe::plain(launch)))
    }

    /// Builds a changed copy of `source`. Nothing, if it has no source code or `rewrite` declines.
    pub fn build_rewritten(
        &self,
        source: &Source,
        role: Role,
        method: Option<&Signature>,
        rewrite: Rewrite<'_>,
    ) -> Result<Option<Built>> {
        self.build_source(source, role, method, None, rewrite)
    }

    /// Builds the solution at `path` as if the file held `text`.
    pub fn build_edited(
        &self,
        path: &Path,
        text: &str,
        method: Option<&Signature>,
    ) -> Result<Built> {
        let source = Source::File(path.into());
        let built = self.build_source(&source, Role::Solution, method, Some(text), &|_, _| true)?;
        built
            .ok_or_else(|| Error::Input(format!("{source}: not a source file in a known language")))
    }

    fn build_source(
        &self,
        source: &Source,
        role: Role,
        method: Option<&Signature>,
        edited: Option<&str>,
        rewrite: Rewrite<'_>,
    ) -> Result<Option<Built>> {
        let Source::File(path) = source else {
            return Ok(None);
        };
        let (setup, languages) = (&self.options.setup, self.languages()?);
        let own = setup.programs.get(path).cloned().unwrap_or_default();
        let ProgramSetup {
            entry,
            language,
            graders,
        } = &own;
        let chosen = language
            .as_deref()
            .map(|name| languages.named(name))
            .transpose()?;
        let (files, language) = if path.is_dir() {
            let files = folder::files(path)?;
            match folder::language(path, &files, entry.as_deref(), chosen, languages) {
                Some(language) => (files, language),
                None => {
                    let message = format!(
                        "error: {} holds no source in a known language",
                        path.display()
                    );
                    return Ok(Some(Built::Refused(message)));
                }
            }
        } else if let Some(language) = chosen.or(languages.of(path)) {
            (vec![path.clone()], language.clone())
        } else {
            return Ok(None);
        };
        let purpose = self.purpose(source, role);
        let shared = setup.graders.iter().filter(|_| role != Role::Helper);
        let mut unit = Unit::read(&Parts {
            path,
            files: &files,
            edited,
            entry: entry.as_deref(),
            graders: &shared.chain(graders).collect::<Vec<_>>(),
            may_stand_alone: role == Role::Solver,
            method,
            language: &language,
            languages,
            is_trusted: !purpose.is_confined,
        })?;
        let before = unit.files.clone();
        if !rewrite(language.syntax, &mut unit) {
            return Ok(None);
        }
        if edited.is_some() || unit.files != before {
            unit.original = None;
        }
        Ok(Some(match self.compile(&language, purpose, &unit)? {
            Ok(recipe) => self.ready(source, recipe),
            Err(Failure::Refused(message) | Failure::Exceeded(message)) => {
                Built::Refused(diagnostics::located(&message, &unit))
            }
            Err(Failure::Unavailable(cause)) => Built::Unavailable(cause),
        }))
    }

    fn ready(&self, source: &Source, recipe: Recipe) -> Built {
        let (runner, events) = (Arc::clone(&self.runner), self.events.clone());
        Built::Ready(Arc::new(Program::new(
            source.to_string(),
            recipe,
            runner,
            events,
        )))
    }

    fn purpose(&self, source: &Source, role: Role) -> Purpose {
        let is_packaged = match (source, &self.options.setup.package) {
            // The folder is resolved and the file is not, so a link in a package counts as part of it.
            (Source::File(path), Some(package)) => {
                path.ancestors()
                    .any(|above| dunce::canonicalize(above).is_ok_and(|it| it.starts_with(package)))
                    || dunce::canonicalize(files::parent(path))
                        .is_ok_and(|it| it.starts_with(package))
            }
            _ => false,
        };
        Purpose {
            role,
            is_confined: (role == Role::Solution || is_packaged) && !self.options.unconfined,
        }
    }

    fn languages(&self) -> Result<&Languages> {
        let loaded = self
            .languages
            .get_or_init(|| Languages::load(&self.options));
        loaded.as_ref().map_err(Error::clone)
    }

    fn cache(&self) -> Result<Arc<Cache>> {
        self.cache
            .get_or_init(|| Cache::open(&self.events).map(Arc::new))
            .clone()
    }

    fn tool(&self, name: &str) -> Result<Tool> {
        let mut tools = self.tools.lock().expect("no panic holds this lock");
        if !tools.contains_key(name) {
            tools.insert(
                name.into(),
                Tool::find(name, &*self.cache()?, &self.runner)?,
            );
        }
        Ok(tools[name].clone())
    }

    /// An unconfined compiler for `language`, if this machine has its tools.
    fn compiler(&self, language: &Language) -> Result<Result<Compiler, Failure>> {
        let names = [&language.compile, &language.run]
            .into_iter()
            .filter_map(Template::tool);
        let mut tools: Vec<_> = match names.map(|name| self.tool(name)).collect() {
            Err(Error::Judge(cause)) => return Ok(Err(Failure::Unavailable(cause))),
            tools => tools?,
        };
        tools.extend(
            language
                .optional_tools
                .iter()
                .filter_map(|name| self.tool(name).ok()),
        );
        Ok(Ok(Compiler {
            language: language.clone(),
            tools,
            standard: language.standards.first().cloned().unwrap_or_default(),
            flags: Vec::new(),
            include: Vec::new(),
            is_confined: false,
            cache: self.cache()?,
            runner: Arc::clone(&self.runner),
        }))
    }

    /// Where a program runs and what it may touch. Its words are still to come.
    ///
    /// `texts` are the contents of its files, which show what else it needs.
    fn launch(
        &self,
        purpose: Purpose,
        tools: &[Tool],
        mut access: Access,
        texts: &[&[u8]],
    ) -> Result<Launch> {
        let setup = &self.options.setup;
        let mentions = |names: &[&str]| {
            let has = |name: &&str| {
                texts
                    .iter()
                    .any(|text| memchr::memmem::find(text, name.as_bytes()).is_some())
            };
            names.iter().any(has)
        };
        let mut launch = Launch {
            reopens_output: mentions(&["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]),
            ..Launch::default()
        };
        match purpose.role {
            Role::Solution | Role::Solver => {
                launch.input_file.clone_from(&setup.input_file);
                launch.output_file.clone_from(&setup.output_file);
            }
            Role::Helper if purpose.is_confined => {}
            Role::Helper => launch.folder = Some(here()?),
        }
        let mut modules = setup.include.clone();
        if purpose.is_confined {
            if mentions(&["multiprocessing", "ProcessPoolExecutor"]) {
                let shim = Unit::own("sitecustomize.py", include_str!("sitecustomize.py"));
                let folder = self.cache()?.store(&shim)?.join("src");
                access.read.push(folder.clone());
                modules.insert(0, folder);
            }
            launch.env.push(tool::search_path(tools));
            for tool in tools {
                launch.env.extend(tool.env.iter().cloned());
                launch.is_ungated |= command::is_shell(&tool.path);
                access.read.extend(tool.read.iter().cloned());
            }
            access.list.extend(setup.include.iter().cloned());
            access.read.extend(
                setup
                    .package
                    .clone()
                    .filter(|_| purpose.role != Role::Solution),
            );
            launch.access = Some(access);
        } else if !modules.is_empty() {
            modules.extend(env::var_os("PYTHONPATH").iter().flat_map(env::split_paths));
        }
        if !modules.is_empty() {
            let path = env::join_paths(modules).or_input(|| "--include")?;
            launch.env.push(("PYTHONPATH".into(), path));
        }
        Ok(launch)
    }

    fn compile(
        &self,
        language: &Language,
        purpose: Purpose,
        unit: &Unit,
    ) -> Result<Result<Recipe, Failure>> {
        let (setup, syntax) = (&self.options.setup, language.syntax);
        let mut compiler = match self.compiler(language)? {
            Ok(compiler) => compiler.with(&unit.flags),
            Err(failure) => return Ok(Err(failure)),
        };
        compiler.is_confined = purpose.is_confined;
        if syntax.is_c() {
            compiler.include.clone_from(&setup.include);
        }
        let can_sanitize = purpose.role == Role::Solution && syntax.is_c();
        let is_sanitized = self.options.sanitize && can_sanitize;
        // The fork server is linked even when nothing runs warm, so that `test` replays a failure
        // on the very executable that `stress` found it with.
        let can_be_warm = WARM_STARTS && language.warm && !is_sanitized;
        let server = if can_be_warm {
            self.linked_server(&compiler)?
        } else {
            None
        };
        if is_sanitized {
            compiler = compiler.with(native::SANITIZERS);
        }
        let build = match attempts::compile(&compiler, &self.precompiler, unit, server.as_deref())?
        {
            Ok(build) => build,
            Err(failure) => return Ok(Err(failure)),
        };

        let mut access = Access::default();
        access
            .read
            .extend(language.read.iter().cloned().chain([build.folder.clone()]));
        let libraries = imports::library_modules(unit, syntax, &setup.include)?;
        let texts: Vec<_> = unit
            .files
            .values()
            .chain(libraries.values())
            .map(Vec::as_slice)
            .collect();
        access.read.extend(libraries.keys().cloned());
        let runtimes = &compiler.tools[usize::from(language.compile.tool().is_some())..];
        let mut launch = self.launch(purpose, runtimes, access, &texts)?;
        launch
            .words
            .extend(language.run.tool().map(|_| runtimes[0].path.clone().into()));
        // An unconfined script may look for anything beside it, so it runs where it is.
        let original = unit.original.clone().filter(|_| !purpose.is_confined);
        let entry = build.folder.join(&unit.entry);
        let values = Values::default()
            .with("source", original.as_ref().unwrap_or(&entry))
            .with("program", build.folder.join(PROGRAM))
            .with("folder", &build.folder)
            .with("shared", compiler.cache.shared())
            .with("main", &unit.main);
        for (name, value) in &language.env {
            launch.env.push((name.clone(), values.fill(value)));
        }
        if is_sanitized {
            launch
                .env
                .push(("ASAN_OPTIONS".into(), native::SANITIZER_OPTIONS.into()));
        }

        let openings = hint::openings(&unit.code, setup.dialect != Dialect::Kattis);
        let hint = hint::advice(&unit.shown, &openings, setup);
        let opens = |name: &&String| openings.iter().any(|it| it.is_of(name));
        if let (Role::Helper, Some(name)) = (purpose.role, setup.input_file.as_ref().filter(opens))
        {
            (launch.folder, launch.input_file) = (None, Some(name.clone()));
        }
        if purpose.role != Role::Solution && openings.iter().any(|it| it.is_redirection) {
            // It would give the same answer to every input, and solutions would get the blame.
            hint.iter().for_each(|hint| self.events.notice(hint));
        }

        let mut warm = None;
        if can_be_warm && !self.options.cold {
            match self.warm_start(language, unit, &build)? {
                Ok(start) => warm = start,
                Err(cause) => self
                    .events
                    .notice(format!("{} runs cold: {cause}", unit.shown.display())),
            }
        }
        Ok(Ok(Recipe {
            rest: Template(language.run.0[launch.words.len()..].to_vec()),
            launch,
            values,
            warm,
            time: language.time,
            memory: language.memory,
            is_sanitized,
            can_sanitize,
            is_adapted: unit.is_adapted,
            hint: hint.or_else(|| {
                syntax
                    .is_c()
                    .then(|| hint::void_main(&unit.shown, &unit.code))?
            }),
            copies: Some(format!(
                "{}{}",
                files::parent(&entry).display(),
                std::path::MAIN_SEPARATOR
            )),
        }))
    }
}

fn here() -> Result<PathBuf> {
    env::current_dir().or_input(|| "the current folder")
}
