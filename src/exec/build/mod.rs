//! From a source as the user named it to a program that is ready to run.

mod adapter;
mod attempts;
mod cache;
mod command;
mod compile;
mod hint;
mod imports;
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
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

pub use adapter::{Parameter, Scalar, Signature, Type};
use cache::Cache;
use compile::{Compiler, PROGRAM, Refusal};
use language::{Language, Languages, Template, Values};
use precompiled::Precompiler;
use program::{Program, Recipe, Warmth};
use syntax::Syntax;
use tool::Tool;
use unit::Unit;

use super::os::{self, Access, Launch, WARM_STARTS};
use super::runner::Runner;
use super::{Built, Options, Role, Source};
use crate::base::{Context, Error, Events, Result};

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

impl Builder {
    pub fn new(options: Options, events: Events) -> Result<Self> {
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
        let recipe = match source {
            Source::Command(words) => self.command(words, role)?,
            Source::File(path) => match self.languages()?.of(path) {
                None => self.executable(path, role)?,
                Some(language) => {
                    let unit = Unit::read(path, language, method, !self.confines(role))?;
                    let names = [&language.compile, &language.run]
                        .into_iter()
                        .filter_map(Template::tool);
                    let tools = match names.map(|name| self.tool(name)).collect() {
                        Err(Error::Judge(cause)) => return Ok(Built::Unavailable(cause)),
                        tools => tools?,
                    };
                    match self.source(path, language, role, &unit, tools)? {
                        Ok(recipe) => recipe,
                        Err(refusal) => return Ok(Built::Refused(refusal.message)),
                    }
                }
            },
        };
        let (runner, events) = (Arc::clone(&self.runner), self.events.clone());
        Ok(Built::Ready(Arc::new(Program::new(
            source.to_string(),
            recipe,
            runner,
            events,
        ))))
    }

    fn confines(&self, role: Role) -> bool {
        role == Role::Solution && !self.options.unconfined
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

    /// Where a program runs and what it may touch. Its words are still to come.
    fn setting(&self, role: Role, tool: Option<&Tool>, mut access: Access) -> Result<Launch> {
        let mut launch = Launch::default();
        match role {
            Role::Solution | Role::Solver => {
                launch.input_file.clone_from(&self.options.setup.input_file);
                launch
                    .output_file
                    .clone_from(&self.options.setup.output_file);
            }
            Role::Helper => launch.folder = Some(here()?),
        }
        if self.confines(role) {
            launch.env.push(tool::search_path(tool));
            if let Some(tool) = tool {
                launch.env.extend(tool.env.iter().cloned());
                launch.is_shell = command::is_shell(&tool.path);
                access.read.extend(tool.read.iter().cloned());
            }
            launch.access = Some(access);
        }
        Ok(launch)
    }

    fn executable(&self, path: &Path, role: Role) -> Result<Recipe> {
        let name = path.display();
        let found = fs::metadata(path).or_input(|| &name)?;
        let path = std::path::absolute(path).or_input(|| &name)?;
        let interpreter = found
            .is_file()
            .then(|| command::interpreter(&path))
            .flatten();
        if !found.is_file() || (interpreter.is_none() && !os::is_executable(&path, &found)) {
            return Err(Error::Input(format!(
                "{name}: neither an executable nor a source file in a known language"
            )));
        }
        let tool = interpreter
            .as_ref()
            .map(|words| self.tool(&words[0]))
            .transpose()?;
        let access = Access {
            read: vec![path.clone()],
            ..Access::default()
        };
        let mut launch = self.setting(role, tool.as_ref(), access)?;
        launch.words.extend(tool.map(|tool| tool.path.into()));
        launch
            .words
            .extend(interpreter.into_iter().flatten().skip(1).map(Into::into));
        launch.words.push(path.into());
        Ok(Recipe::plain(launch))
    }

    fn command(&self, words: &[String], role: Role) -> Result<Recipe> {
        let name = words
            .first()
            .ok_or(Error::Input("the command is empty".into()))?;
        let (tool, here) = (self.tool(name)?, here()?);
        let access = match self.confines(role) {
            true => command::access(words, &here, self.languages()?)?,
            false => Access::default(),
        };
        let mut launch = self.setting(role, Some(&tool), access)?;
        launch.words.push(tool.path.into());
        // The input file is in the scratch folder, from where relative names would lead nowhere.
        let is_away = launch.input_file.is_some() || launch.output_file.is_some();
        launch.words.extend(words[1..].iter().map(|word| {
            let is_path =
                is_away && launch.input_file.as_ref() != Some(word) && Path::new(word).exists();
            if is_path {
                here.join(word).into()
            } else {
                word.into()
            }
        }));
        launch.folder = (!is_away).then_some(here);
        Ok(Recipe::plain(launch))
    }

    fn source(
        &self,
        path: &Path,
        language: &Language,
        role: Role,
        unit: &Unit,
        tools: Vec<Tool>,
    ) -> Result<Result<Recipe, Refusal>> {
        let compiler = Compiler {
            language: language.clone(),
            tools,
            standard: language.standards.first().cloned().unwrap_or_default(),
            flags: Vec::new(),
            is_confined: self.confines(role),
            cache: self.cache()?,
            runner: Arc::clone(&self.runner),
        };
        let can_sanitize = role == Role::Solution && language.syntax.is_c();
        let is_sanitized = self.options.sanitize && can_sanitize;
        let (folder, can_serve) =
            match attempts::compile(&compiler, &self.precompiler, unit, is_sanitized)? {
                Ok(build) => build,
                Err(refusal) => return Ok(Err(refusal)),
            };

        let runtime = language.run.tool().and(compiler.tools.last());
        let read = language
            .read
            .iter()
            .cloned()
            .chain([folder.clone()])
            .collect();
        let mut launch = self.setting(
            role,
            runtime,
            Access {
                read,
                ..Access::default()
            },
        )?;
        launch
            .words
            .extend(runtime.map(|tool| tool.path.clone().into()));
        // Unconfined scripts may look for anything beside them, so they run where they are.
        let original = unit.original.clone().filter(|_| !self.confines(role));
        let values = Values::default()
            .with(
                "source",
                original.unwrap_or_else(|| folder.join(&unit.entry)),
            )
            .with("program", folder.join(PROGRAM))
            .with("folder", &folder)
            .with("shared", compiler.cache.shared())
            .with("main", &unit.main);
        launch.env.extend(
            language
                .env
                .iter()
                .map(|(name, value)| (name.clone(), values.fill(value))),
        );
        if is_sanitized {
            launch
                .env
                .push(("ASAN_OPTIONS".into(), native::SANITIZER_OPTIONS.into()));
        }

        let openings = hint::openings(&unit.code);
        let supplied = self.options.setup.input_file.as_deref();
        let hint = hint::advice(path, &openings, supplied);
        if role != Role::Solution {
            if supplied.is_some_and(|name| openings.iter().any(|it| it.is_of(name))) {
                (launch.folder, launch.input_file) = (None, supplied.map(Into::into));
            } else if let Some(hint) = hint
                .as_ref()
                .filter(|_| openings.iter().any(|it| it.is_redirection))
            {
                // It would give the same answer to every input, and solutions would get the blame.
                self.events.notice(hint);
            }
        }

        let wants_warm = WARM_STARTS && language.warm && !self.options.cold && !is_sanitized;
        let warmth = match language.syntax {
            _ if !wants_warm => None,
            Syntax::C | Syntax::Cpp => Some(
                can_serve
                    .then_some(Warmth::Linked)
                    .ok_or("the fork server did not link".into()),
            ),
            _ => servers::prepare(&compiler, unit)?,
        };
        if let Some(Err(cause)) = &warmth {
            self.events
                .notice(format!("{} runs cold: {cause}", path.display()));
        }
        Ok(Ok(Recipe {
            rest: Template(language.run.0[launch.words.len()..].to_vec()),
            launch,
            values,
            warmth: warmth.and_then(Result::ok),
            time: language.time,
            memory: language.memory,
            is_sanitized,
            can_sanitize,
            is_adapted: unit.is_adapted,
            hint: hint.or_else(|| {
                language
                    .syntax
                    .is_c()
                    .then(|| hint::void_main(path, &unit.code))?
            }),
            copies: Some(format!(
                "{}/",
                crate::base::files::parent(&folder.join(&unit.entry)).display()
            )),
        }))
    }
}

fn here() -> Result<PathBuf> {
    env::current_dir().or_input(|| "the current folder")
}
