//! From a source as the user named it to a program that is ready to run.

mod adapter;
mod attempts;
mod cache;
mod command;
mod compile;
mod diagnostics;
mod folder;
mod gather;
mod hint;
mod imports;
mod instrument;
mod java;
mod language;
mod native;
mod precompiled;
mod program;
mod recipe;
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
use compile::{Compiler, Failure};
use gather::Parts;
pub use imports::{included_header, local_files};
pub use instrument::{Trace, Tracer};
use language::{Language, Languages, Template};
use precompiled::Precompiler;
use program::{Program, Recipe};
pub use syntax::Syntax;
use tool::Tool;
pub use unit::Unit;

use super::runner::Runner;
use super::{Built, Options, ProgramSetup, Role, Source};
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
}

fn here() -> Result<PathBuf> {
    env::current_dir().or_input(|| "the current folder")
}
