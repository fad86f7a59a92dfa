//! Running a compiler on copies of the sources, under limits and confined like a solution.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;

use super::cache::{Cache, Key};
use super::command;
use super::language::{Language, Values};
use super::tool::{self, Tool};
use super::unit::Unit;
use crate::base::{Context, Error, Result, files};
use crate::exec::os::{self, Access, Job, Launch};
use crate::exec::runner::Runner;
use crate::exec::{Crash, Ending, Limits, Resource};

/// What a build's executable is called.
pub const PROGRAM: &str = "program";

const LIMITS: Limits = Limits {
    cpu: Duration::from_secs(60),
    wall: Duration::from_secs(90),
    memory: ByteSize::gib(2),
    output: ByteSize::mib(512),
};
const MAX_MESSAGE: usize = 8 << 10;

/// Where users tell GCC about their libraries.
const SEARCHED: [&str; 4] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
];

/// Why there is no build.
#[derive(Debug)]
pub struct Refusal {
    pub message: String,
    /// It passed a limit, so no other flags would help.
    pub is_final: bool,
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
        let setting = (
            &self.language,
            tools,
            &self.standard,
            &self.flags,
            SEARCHED.map(env::var_os),
        );
        let key = Key::default().with(format!("{setting:?} {} {:?}", self.is_confined, unit.entry));
        (unit.files.iter()).fold(key, |key, (path, content)| {
            key.with(path.as_os_str().as_encoded_bytes()).with(content)
        })
    }

    /// The folder of the finished build.
    pub fn build(&self, unit: &Unit) -> Result<Result<PathBuf, Refusal>> {
        let key = self.key(unit);
        match self.cache.find(&key) {
            Some(folder) => Ok(Ok(folder)),
            None => self.build_as(&key, unit),
        }
    }

    pub fn build_as(&self, key: &Key, unit: &Unit) -> Result<Result<PathBuf, Refusal>> {
        let stage = self.cache.stage()?;
        let failed = || format!("cannot write in {}", stage.path().display());
        unit.write(stage.path()).or_judge(failed)?;
        if !self.language.compile.0.is_empty()
            && let Some(refusal) = self.compile(unit, stage.path())?
        {
            return Ok(Err(refusal));
        }
        // A confined linker may not do this itself.
        let program = stage.path().join(PROGRAM);
        if fs::symlink_metadata(&program).is_ok_and(|found| found.is_file()) {
            os::make_executable(&program).or_judge(failed)?;
        }
        self.cache.keep(key, stage).map(Ok)
    }

    fn compile(&self, unit: &Unit, stage: &Path) -> Result<Option<Refusal>> {
        let run = self
            .runner
            .run(&self.launch(unit, stage), Job::new(&"".into(), LIMITS))?;
        let said = run.stdout.head(MAX_MESSAGE)?;
        let said = String::from_utf8_lossy(&said).replace(&format!("{}/src/", stage.display()), "");
        let excess = match run.ending {
            Ending::Exited(0) => return Ok(None),
            Ending::Exited(_) | Ending::Signalled(_) => None,
            Ending::Exceeded(Resource::Cpu | Resource::Wall) => {
                Some(format!("{} s", LIMITS.cpu.as_secs()))
            }
            Ending::Exceeded(Resource::Memory) => Some(format!("{} of memory", LIMITS.memory)),
            Ending::Exceeded(Resource::Output) => Some(format!("{} of output", LIMITS.output)),
            Ending::Exceeded(Resource::Processes) => Some("its share of processes".into()),
        };
        let is_machines_fault = said.lines().any(|line| {
            line.ends_with(": No space left on device")
                || line.contains("fatal error: cannot execute")
        });
        if is_machines_fault {
            let said = crate::base::text::escape_block(said.trim_end());
            return Err(Error::Judge(format!("the compiler could not work: {said}")));
        }
        Ok(Some(Refusal {
            is_final: excess.is_some(),
            message: match excess {
                Some(limit) => format!("the compiler needed more than {limit}\n{said}"),
                None if said.is_empty() => Crash::of(&run).cause,
                None => said,
            },
        }))
    }

    fn launch(&self, unit: &Unit, stage: &Path) -> Launch {
        let values = Values::default()
            .with("source", unit.entry.file_name().unwrap_or_default())
            .with("program", stage.join(PROGRAM))
            .with("folder", stage)
            .with("shared", self.cache.shared())
            .with("main", &unit.main)
            .with("standard", &self.standard);
        let mut words: Vec<_> = self
            .language
            .compile
            .0
            .iter()
            .map(|word| values.fill(word))
            .collect();
        if let Some(tool) = self.language.compile.tool().and(self.tools.first()) {
            words[0] = tool.path.clone().into();
        }
        let fill = |flag: &OsString| {
            flag.to_str()
                .map_or_else(|| flag.clone(), |it| values.fill(it))
        };
        words.extend(self.flags.iter().map(fill));

        let mut env = vec![
            ("CCACHE_DISABLE".into(), "1".into()),
            ("LC_ALL".into(), "C.UTF-8".into()),
        ];
        env.extend(
            self.language
                .env
                .iter()
                .map(|(name, value)| (name.clone(), values.fill(value))),
        );
        let mut read = self.language.read.clone();
        read.extend(self.tools.iter().flat_map(|tool| tool.read.iter().cloned()));
        // Flags such as `-I/opt/library` name what the compiler should read.
        read.extend(words[1..].iter().filter_map(|word| {
            let word = word.to_string_lossy();
            let path = ["-I", "-L", "-isystem"]
                .iter()
                .find_map(|flag| word.strip_prefix(flag));
            Some(PathBuf::from(path.unwrap_or(&word))).filter(|path| path.is_absolute())
        }));
        for (name, folders) in SEARCHED
            .iter()
            .filter_map(|name| Some((name, env::var_os(name)?)))
        {
            read.extend(env::split_paths(&folders).filter(|path| path.is_absolute()));
            env.push(((*name).into(), folders));
        }
        let shares = self
            .language
            .env
            .values()
            .chain(&self.language.compile.0)
            .any(|it| it.contains("{shared}"));
        let write = [stage.into()]
            .into_iter()
            .chain(shares.then(|| self.cache.shared()))
            .collect();
        env.extend(self.is_confined.then(|| tool::search_path(&self.tools)));
        Launch {
            is_shell: command::is_shell(Path::new(&words[0])),
            words,
            env,
            folder: Some(stage.join(files::parent(&unit.entry))),
            input_file: None,
            output_file: None,
            access: self.is_confined.then_some(Access {
                read,
                list: Vec::new(),
                write,
            }),
            joins_errors: true,
        }
    }
}
