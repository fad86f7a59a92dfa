//! Compiling a unit, and working out how to start the program and what it may touch.

use std::env;

use super::compile::{Failure, PROGRAM};
use super::language::{Language, Template, Values};
use super::program::Recipe;
use super::tool::{self, Tool};
use super::unit::Unit;
use super::{Builder, Purpose, attempts, command, here, hint, imports, native};
use crate::base::{Context, Result, files};
use crate::exec::os::{Access, Launch, WARM_STARTS};
use crate::exec::{Dialect, Role};

/// Opening a file anew would empty it.
const REOPENS_OUTPUT: [&str; 3] = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"];
/// These have the kernel copy a file, which it refuses to do into one that is open for appending.
const COPIES_IN_KERNEL: [&str; 5] = [
    "io.Copy",
    ".ReadFrom(",
    ".WriteTo(",
    "sendfile",
    "copy_file_range",
];

impl Builder {
    /// Where a program runs and what it may touch. Its words are still to come.
    ///
    /// `texts` are the contents of its files, which show what else it needs.
    pub(super) fn launch(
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
            needs_output_pipe: mentions(&REOPENS_OUTPUT) || mentions(&COPIES_IN_KERNEL),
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
        if launch.needs_output_pipe && mentions(&["process.exit"]) {
            let shim = Unit::own("blocking.cjs", include_str!("blocking.cjs"));
            let folder = self.cache()?.store(&shim)?.join("src");
            // Node reads this variable's quotes and backslashes as JSON does.
            let path = serde_json::Value::from(folder.join("blocking.cjs").to_string_lossy());
            launch
                .env
                .push(("NODE_OPTIONS".into(), format!("--require {path}").into()));
            access.read.push(folder);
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
        } else {
            // Containers often set this, and a generator then makes a system call for each number.
            launch.env.push(("PYTHONUNBUFFERED".into(), "".into()));
            if !modules.is_empty() {
                modules.extend(env::var_os("PYTHONPATH").iter().flat_map(env::split_paths));
            }
        }
        if !modules.is_empty() {
            let path = env::join_paths(modules).or_input(|| "--include")?;
            launch.env.push(("PYTHONPATH".into(), path));
        }
        Ok(launch)
    }

    pub(super) fn compile(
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
        // Told that nothing else links to it, GCC skips the unused parts of testlib.h, and takes half
        // the time. Solutions are built as their judge builds them.
        let is_packaged_helper = purpose.role == Role::Helper && purpose.is_confined;
        if is_packaged_helper && syntax.is_c() && unit.sources.len() == 1 && unit.flags.is_empty() {
            compiler = compiler.with(["-fwhole-program"]);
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
