//! Running a compiler on copies of the sources, under limits and confined like a solution.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use bytesize::ByteSize;
use walkdir::WalkDir;

use super::cache::{Cache, Key};
use super::imports::relative;
use super::language::{Language, Template, Values};
use super::syntax::pattern;
use super::tool::{self, Tool};
use super::unit::Unit;
use super::{command, native};
use crate::base::text::{escape_block, escape_line};
use crate::base::{Context, Error, Result, files};
use crate::exec::os::{self, Access, Job, Launch};
use crate::exec::runner::Runner;
use crate::exec::{Crash, CrashKind, Ending, Limits, Resource, Run};

/// What a build's executable is called.
pub const PROGRAM: &str = if cfg!(windows) {
    "program.exe"
} else {
    "program"
};

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(90),
    memory: ByteSize::gib(2),
    output: ByteSize::mib(512),
};
const MAX_MESSAGE: usize = 8 << 10;

/// The variables in which users tell GCC about their libraries.
const SEARCHED: [&str; 4] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
];

/// Why there is no build.
#[derive(Debug)]
pub enum Failure {
    /// The compiler refused the source, saying this.
    Refused(String),
    /// The compiler passed a limit, so no other flags would help.
    Exceeded(String),
    /// The machine or the user's flags are at fault, as this escaped line says.
    Unavailable(String),
}

/// A language's compiler, with the flags of one build.
#[derive(Clone)]
pub struct Compiler {
    pub language: Language,
    /// The compiler first, if there is one, and then the runtime.
    pub tools: Vec<Tool>,
    pub standard: String,
    /// Added to the language's command.
    pub flags: Vec<OsString>,
    /// Folders of headers.
    pub include: Vec<PathBuf>,
    pub is_confined: bool,
    pub cache: Arc<Cache>,
    pub runner: Arc<Runner>,
}

impl Compiler {
    pub fn with(&self, flags: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        let mut changed = self.clone();
        changed.flags.extend(flags.into_iter().map(Into::into));
        changed
    }

    /// A confined build is not shared with an unconfined one, which may have read anything.
    pub fn key(&self, unit: &Unit) -> Key {
        let tools: Vec<_> = self.tools.iter().map(|tool| &tool.identity).collect();
        let command = (
            &self.language,
            tools,
            &self.standard,
            &self.flags,
            &self.include,
        );
        let setting = (SEARCHED.map(env::var_os), self.is_confined);
        Key::of(unit).with(format!("{command:?} {setting:?}"))
    }

    /// The folder of the finished build.
    pub fn build(&self, unit: &Unit) -> Result<Result<PathBuf, Failure>> {
        let key = self.key(unit);
        match self.cache.find(&key) {
            Some(folder) => Ok(Ok(folder)),
            None => self.build_as(&key, unit),
        }
    }

    pub fn build_as(&self, key: &Key, unit: &Unit) -> Result<Result<PathBuf, Failure>> {
        let (stage, started) = (self.cache.stage(unit)?, SystemTime::now());
        let failed = || format!("cannot write in {}", stage.path().display());
        if self.language.is_scripted {
            // Confinement refuses `chmod`, so a script gets one that does nothing, and we do its work.
            let chmod = stage.path().join("bin/chmod");
            files::replace(&chmod, b"#!/bin/sh\n")?;
            make_all_executable(stage.path()).or_judge(failed)?;
        }
        let mut headers = Vec::new();
        if !self.language.compile.0.is_empty() {
            match self.compile(unit, stage.path())? {
                Ok(read) => headers = read,
                Err(failure) => return Ok(Err(failure)),
            }
        }
        // A confined linker may not set the mode itself.
        match self.language.is_scripted {
            true => make_all_executable(stage.path()).or_judge(failed)?,
            false => make_all_executable(&stage.path().join(PROGRAM)).or_judge(failed)?,
        }
        if self.language.is_scripted && !stage.path().join(&unit.entry).is_file() {
            return Ok(Err(Failure::Refused(
                "error: its `build` script made no `run`".into(),
            )));
        }
        self.cache.keep(key, stage, &headers, started).map(Ok)
    }

    /// Gives the headers that the compiler read.
    fn compile(&self, unit: &Unit, stage: &Path) -> Result<Result<Vec<PathBuf>, Failure>> {
        let run = |compiler: &Self| {
            let launch = compiler.launch(unit, stage);
            self.runner.run(&launch, Job::new(&"".into(), LIMITS))
        };
        let is_c = self.language.syntax.is_c();
        let lists_headers = ["-MD", "-MF", "{folder}/headers"]
            .into_iter()
            .filter(|_| is_c);
        let compiled = run(&self.with(lists_headers))?;
        if compiled.ending != Ending::Exited(0) {
            return failure(compiled, stage).map(Err);
        }
        if let Some(name) = native::shadowed_symbol(compiled.stdout.reader()) {
            let message = format!("with -static, its `{name}` would replace the C library's");
            return Ok(Err(Failure::Refused(message)));
        }
        let mut rules = fs::read(stage.join("headers")).unwrap_or_default();
        if is_c && unit.sources.len() > 1 {
            // Each source has overwritten the list of the one before, so ask for them all.
            let mut lister = self.with(["-M", "-w"]);
            lister.language.compile = self.language.compile.flags_only();
            lister.language.compile.0.push("{source}".into());
            rules.extend(&*run(&lister)?.stdout.head(16 << 20)?);
        }
        Ok(Ok(native::prerequisites(&String::from_utf8_lossy(&rules))))
    }

    fn launch(&self, unit: &Unit, stage: &Path) -> Launch {
        let (language, home) = (&self.language, files::parent(&unit.entry));
        let values = Values::default()
            .with("source", unit.entry.file_name().unwrap_or_default())
            .with("program", stage.join(PROGRAM))
            .with("folder", stage)
            .with("shared", self.cache.shared())
            .with("main", &unit.main)
            .with("standard", &self.standard);
        let mut words = Vec::new();
        for word in &language.compile.0 {
            if word == "{source}" {
                words.extend(
                    unit.sources
                        .iter()
                        .map(|source| as_argument(relative(source, home))),
                );
            } else {
                words.push(values.fill(word));
            }
        }
        if let Some(tool) = language.compile.tool().and(self.tools.first()) {
            words[0] = tool.path.clone().into();
        }
        let fill = |flag: &OsString| {
            flag.to_str()
                .map_or_else(|| flag.clone(), |it| values.fill(it))
        };
        words.extend(self.flags.iter().map(fill));
        words.extend(
            self.include
                .iter()
                .flat_map(|folder| ["-I".into(), folder.into()]),
        );

        let mut env = vec![
            ("CCACHE_DISABLE".into(), "1".into()),
            ("LC_ALL".into(), "C.UTF-8".into()),
        ];
        // Windows keeps the cache and temporary files below the user's name, whose letters GCC may
        // not be able to read. Relative paths leave that name out.
        if cfg!(windows) && language.syntax.is_c() {
            let is_cached =
                |word: &&mut OsString| Path::new(word).starts_with(files::parent(stage));
            for word in words.iter_mut().filter(is_cached) {
                *word = relative(Path::new(word), &stage.join(home)).into();
            }
            env.extend(["TMP", "TEMP", "TMPDIR"].map(|name| (name.into(), ".".into())));
        }
        env.extend(
            language
                .env
                .iter()
                .map(|(name, value)| (name.clone(), values.fill(value))),
        );
        env.extend(self.tools.iter().flat_map(|tool| tool.env.iter().cloned()));
        let mut read = language.read.clone();
        read.extend(self.tools.iter().flat_map(|tool| tool.read.iter().cloned()));
        // Flags such as `-I/opt/library` name what the compiler should read.
        read.extend(words[1..].iter().filter_map(|word| {
            let word = word.to_string_lossy();
            let prefixes = ["-I", "-L", "-isystem", "-Clink-arg="];
            let path = prefixes.iter().find_map(|flag| word.strip_prefix(flag));
            Some(PathBuf::from(path.unwrap_or(&word))).filter(|path| path.is_absolute())
        }));
        for (name, folders) in SEARCHED
            .iter()
            .filter_map(|name| Some((name, env::var_os(name)?)))
        {
            read.extend(env::split_paths(&folders).filter(|path| path.is_absolute()));
            env.push(((*name).into(), folders));
        }
        let mut write = vec![stage.into()];
        if language
            .env
            .values()
            .chain(&language.compile.0)
            .any(|it| it.contains("{shared}"))
        {
            write.push(self.cache.shared());
        }
        if self.is_confined {
            let (name, path) = tool::search_path(&self.tools);
            let own = language.is_scripted.then(|| stage.join("bin"));
            let folders = own.into_iter().chain(env::split_paths(&path));
            env.push((name, env::join_paths(folders).unwrap_or_default()));
        }
        let list = Vec::new();
        Launch {
            is_ungated: command::is_shell(Path::new(&words[0])),
            words,
            env,
            folder: Some(stage.join(home)),
            access: self.is_confined.then_some(Access { read, list, write }),
            joins_errors: true,
            ..Launch::default()
        }
    }

    /// The same C or C++ compiler, unconfined and with only `flags`, to build one of our own C sources.
    pub fn for_own_c(&self, flags: &[&str]) -> Self {
        let command = [
            &self.language.compile.0[0],
            "-O2",
            "-w",
            "-x",
            "c",
            "-std=gnu11",
            "{source}",
            "-o",
            "{program}",
        ];
        Self {
            language: Language {
                compile: Template(
                    command
                        .iter()
                        .chain(flags)
                        .map(|word| (*word).into())
                        .collect(),
                ),
                ..Language::default()
            },
            flags: Vec::new(),
            include: Vec::new(),
            is_confined: false,
            ..self.clone()
        }
    }
}

/// Keeps a file's name from being taken for an option, or for a file of options.
fn as_argument(path: PathBuf) -> OsString {
    match path.to_string_lossy().starts_with(['-', '@']) {
        true => Path::new(".").join(path).into(),
        false => path.into(),
    }
}

/// Marks every regular file at or below `path`, which need not exist. Links are not followed.
fn make_all_executable(path: &Path) -> std::io::Result<()> {
    let entries = WalkDir::new(path)
        .follow_root_links(false)
        .into_iter()
        .flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .try_for_each(|entry| os::make_executable(entry.path()))
}

/// Decides whose fault a compiler's failure is.
fn failure(mut run: Run, stage: &Path) -> Result<Failure> {
    let said = String::from_utf8_lossy(&run.stdout.head(MAX_MESSAGE)?).into_owned();
    let said = said.split(native::SYMBOL_TABLE).next().unwrap_or_default();
    let said = said.replace(&stage.join("src").join("").display().to_string(), "");
    let excess = match run.ending {
        Ending::Exited(_) | Ending::Signalled(_) => None,
        // It had processor time to spare, so a busy machine is likelier than a fault in the source.
        Ending::Exceeded(Resource::Wall) => {
            let seconds = LIMITS.wall.as_secs();
            return Ok(Failure::Unavailable(format!(
                "its compiler was still not done after {seconds} s: is this machine busy?"
            )));
        }
        Ending::Exceeded(Resource::Cpu) => Some(format!("{} s", LIMITS.cpu.as_secs())),
        Ending::Exceeded(Resource::Memory) => Some(format!("{} of memory", LIMITS.memory)),
        Ending::Exceeded(Resource::Output) => Some(format!("{} of output", LIMITS.output)),
        Ending::Exceeded(Resource::Processes) => Some("its share of processes".into()),
    };
    if let Some(limit) = excess {
        return Ok(Failure::Exceeded(format!(
            "the compiler needed more than {limit}\n{said}"
        )));
    }
    let broken =
        pattern(r"(?i)no space left on device|disk quota exceeded|fatal error: cannot execute");
    if broken.is_match(&said) {
        let said = escape_block(said.trim_end());
        return Err(Error::Judge(format!("the compiler could not work: {said}")));
    }
    if let Some(library) = missing_library(&said) {
        return Ok(Failure::Unavailable(escape_line(library)));
    }
    // A shell's codes for a command that it could not find or start.
    if matches!(run.ending, Ending::Exited(126 | 127)) {
        let last = said.lines().last().unwrap_or_default();
        return Ok(Failure::Unavailable(escape_line(format!(
            "its compiler could not start: {last}"
        ))));
    }
    run.stderr = said.clone().into_bytes();
    let crash = Crash::of(&run);
    Ok(match crash.kind {
        CrashKind::Unavailable => Failure::Unavailable(crash.cause),
        _ if said.is_empty() => Failure::Refused(crash.cause),
        _ => Failure::Refused(said),
    })
}

/// Says so if the compiler lacks a library that judges provide. Any other missing file is a compile error.
fn missing_library(said: &str) -> Option<String> {
    let header = pattern(
        r"fatal error: '?((?:atcoder|boost|Eigen|ext)/[\w/.]+|bits/(?:std|ext)c\+\+\.h|gmp(?:xx)?\.h|testlib\.h)'?:? (?:No such file|file not found)",
    );
    if let Some(found) = header.captures(said) {
        let name = &found[1];
        return Some(format!(
            "this machine lacks the header {name}: name its library's folder with --include"
        ));
    }
    let krate = pattern(
        r"(?:unresolved import|find crate for|crate or module|module or unlinked crate) `(proconio|ac_library|itertools|superslice|num|rand)`",
    );
    let name = krate.captures(said)?.get(1)?.as_str();
    Some(format!(
        "this machine's rustc lacks the crate {name}: build it with cargo, and name the executable"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::Usage;

    fn after(said: &str) -> Result<Failure> {
        let run = Run {
            ending: Ending::Exited(1),
            usage: Usage::default(),
            stdout: said.into(),
            stderr: Vec::new(),
        };
        failure(run, Path::new("stage"))
    }

    #[test]
    fn a_full_disk_is_no_compile_error() {
        for said in [
            "a.s: Fatal error: can't write 9 bytes to section .text of /tmp/cc.o: 'No space left on device'",
            "go: write /tmp/go-build/b001/_pkg_.a: no space left on device",
            "error: couldn't create a temp dir: Disk quota exceeded (os error 122)",
        ] {
            assert!(matches!(after(said), Err(Error::Judge(_))), "{said}");
        }
    }

    #[test]
    fn only_a_judges_library_can_be_lacking() {
        for (said, is_lacking) in [
            (
                "a.cpp:1:10: fatal error: atcoder/all: No such file or directory",
                true,
            ),
            (
                "a.cpp:1:10: fatal error: 'boost/any.hpp' file not found",
                true,
            ),
            ("error[E0432]: unresolved import `proconio`", true),
            (
                "a.cpp:1:10: fatal error: iostram: No such file or directory",
                false,
            ),
        ] {
            assert_eq!(
                matches!(after(said), Ok(Failure::Unavailable(_))),
                is_lacking,
                "{said}"
            );
        }
    }
}
