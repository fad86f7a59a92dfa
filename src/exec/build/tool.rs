//! Finding a compiler or an interpreter: the real program behind a version manager's stand-in,
//! and the folders that it needs to read.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;

use super::cache::{Cache, Key};
use crate::base::{Blob, Error, Result, files};
use crate::exec::os::{Job, Launch};
use crate::exec::runner::Runner;
use crate::exec::{Ending, Limits};

/// Each question makes a tool print its real path, then paths that it reads and `NAME=value` settings.
const PYTHON: [&str; 4] = [
    "-I",
    "-Xutf8",
    "-c",
    "import os, site, sys
print(sys.executable)
for top in {sys.prefix, sys.base_prefix}:
    for name in 'lib', 'lib64', 'lib-python', 'lib_pypy', 'site-packages', 'pyvenv.cfg':
        print(os.path.join(top, name))
print(site.getusersitepackages())
print('PYTHONUSERBASE=' + site.getuserbase())",
];
const NODE: [&str; 2] = ["-p", "process.execPath"];

/// What version managers look at when they choose a version.
const CHOOSING_VARIABLES: [&str; 6] = [
    "PATH",
    "PYENV_VERSION",
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "VIRTUAL_ENV",
    "GOROOT",
];
const CHOOSING_FILES: [&str; 9] = [
    ".python-version",
    ".pyenv/version",
    "rust-toolchain",
    "rust-toolchain.toml",
    ".rustup/settings.toml",
    ".tool-versions",
    ".node-version",
    ".java-version",
    "mise.toml",
];
/// They may look at more, so an answer is not trusted for long.
const ANSWER_LIFE: Duration = Duration::from_secs(60 * 60);

/// The parts of an installation that is laid out like `/usr`.
const BESIDE_BIN: [&str; 9] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "release",
    "build.txt",
    "pyvenv.cfg",
];

#[derive(Debug, Clone)]
pub struct Tool {
    pub path: PathBuf,
    pub read: Vec<PathBuf>,
    pub env: Vec<(String, OsString)>,
    /// Changes when the tool is upgraded.
    pub identity: String,
}

impl Tool {
    pub fn find(name: &str, cache: &Cache, runner: &Runner) -> Result<Self> {
        // On Windows, `python3` is usually a stub that only offers to install Python.
        if cfg!(windows) && name == "python3" {
            return Self::named("python", cache, runner)
                .or_else(|_| Self::named("py", cache, runner))
                .or_else(|_| Self::named(name, cache, runner));
        }
        Self::named(name, cache, runner)
    }

    fn named(name: &str, cache: &Cache, runner: &Runner) -> Result<Self> {
        let found = which::which(name).map_err(|_| {
            Error::Judge(format!("`{name}` is not installed, or is not on the PATH"))
        })?;
        let answer = ask(&found, cache, runner)?;
        let mut lines = answer.lines();
        let real = lines
            .next()
            .map(PathBuf::from)
            .filter(|path| path.is_file());
        // Links are not followed, since some programs act by the name that they are called.
        let mut tool = Self::at(real.unwrap_or(found));
        for line in lines {
            match line
                .split_once('=')
                .filter(|_| !Path::new(line).is_absolute())
            {
                Some((name, value)) => tool.env.push((name.into(), value.into())),
                None => tool.read.push(line.into()),
            }
        }
        Ok(tool)
    }

    fn at(path: PathBuf) -> Self {
        let real = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
        let (mut read, mut env) = (vec![real.clone()], Vec::new());
        let prefix = files::parent(files::parent(&real));
        let is_personal = |folder: &Path| {
            dirs::home_dir().is_some_and(|home| folder == home || folder == home.join(".local"))
                || env::current_dir().is_ok_and(|here| here.starts_with(folder))
        };
        if files::parent(&real).ends_with("bin") && !is_personal(prefix) {
            read.extend(BESIDE_BIN.map(|name| prefix.join(name)));
            // A cross-compiler's or conda's system root, such as `x86_64-conda-linux-gnu`.
            let entries = fs::read_dir(prefix).into_iter().flatten().flatten();
            let roots = entries.filter(|it| it.file_name().to_string_lossy().contains("-linux-"));
            read.extend(roots.map(|entry| entry.path()));
            // Conda's wrapper scripts find their installation by this variable.
            if prefix.join("conda-meta").is_dir() {
                env.push(("CONDA_PREFIX".into(), prefix.into()));
            }
        }
        Self {
            identity: identity(&real),
            path,
            read,
            env,
        }
    }
}

/// The search path of a confined program that uses `tools`.
pub fn search_path<'a>(tools: impl IntoIterator<Item = &'a Tool>) -> (String, OsString) {
    let own = tools
        .into_iter()
        .map(|tool| files::parent(&tool.path).to_owned());
    // Windows has no fixed folders for programs, and finds their DLLs on the PATH too.
    let system = match cfg!(windows) {
        true => env::var_os("PATH").unwrap_or_default(),
        false => "/usr/local/bin:/usr/bin:/bin".into(),
    };
    (
        "PATH".into(),
        env::join_paths(own.chain(env::split_paths(&system))).unwrap_or_default(),
    )
}

fn identity(path: &Path) -> String {
    let facts = fs::metadata(path).map(|it| (it.len(), it.modified().ok()));
    format!("{path:?} {:?}", facts.ok())
}

/// What the tool says about itself, which is nothing if we know no way to ask.
fn ask(found: &Path, cache: &Cache, runner: &Runner) -> Result<String> {
    let name = found
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let name = name
        .trim_end_matches(EXE_SUFFIX)
        .trim_end_matches(|it: char| it.is_ascii_digit() || it == '.');
    let is_script = || {
        let start = Blob::open(found).and_then(|file| Ok(file.head(2)?.into_owned()));
        start.is_ok_and(|start| start == b"#!")
    };
    let question: &[&str] = match name {
        "python" | "py" | "pypy" => &PYTHON,
        "node" => &NODE,
        "rustc" => &["--print", "sysroot"],
        "go" => &["env", "GOROOT"],
        "java" if is_script() => &["-XshowSettings:properties", "-version"],
        "javac" if is_script() => &["-J-XshowSettings:properties", "-version"],
        _ => return Ok(String::new()),
    };
    let note = cache.note(&choice(found));
    let age = fs::metadata(&note)
        .and_then(|it| it.modified())
        .ok()
        .and_then(|at| at.elapsed().ok());
    let known = fs::read_to_string(&note).ok().filter(|answer| {
        age.is_some_and(|age| age < ANSWER_LIFE)
            && answer
                .lines()
                .next()
                .is_some_and(|real| Path::new(real).is_file())
    });
    if let Some(answer) = known {
        return Ok(answer);
    }
    let launch = Launch {
        words: [found.into()]
            .into_iter()
            .chain(question.iter().map(OsString::from))
            .collect(),
        folder: env::current_dir().ok(),
        joins_errors: name.starts_with("java"),
        ..Launch::default()
    };
    let limits = Limits::new(Duration::from_secs(30), ByteSize::gib(1));
    let run = runner.run(&launch, Job::new(&"".into(), limits))?;
    if run.ending != Ending::Exited(0) {
        let said = String::from_utf8_lossy(&run.stderr);
        let said =
            crate::base::text::escape_line(said.trim().lines().next().unwrap_or("it failed"));
        return Err(Error::Judge(format!(
            "{} does not work: {said}",
            found.display()
        )));
    }
    let printed = String::from_utf8_lossy(&run.stdout.head(1 << 16)?).into_owned();
    let home = printed
        .lines()
        .find_map(|line| line.trim().strip_prefix("java.home = "));
    let home = home.unwrap_or(printed.trim());
    let answer = match name {
        "rustc" | "java" | "javac" => format!("{home}/bin/{name}{EXE_SUFFIX}"),
        "go" => format!("{home}/bin/go{EXE_SUFFIX}\n{home}"),
        _ => printed,
    };
    // Without the note we only ask again.
    let _ = files::replace(&note, answer.as_bytes());
    Ok(answer)
}

fn choice(found: &Path) -> Key {
    let mut key = Key::default().with(identity(found));
    for name in CHOOSING_VARIABLES {
        key = key.with(env::var_os(name).unwrap_or_default().as_encoded_bytes());
    }
    let (here, home) = (env::current_dir().unwrap_or_default(), dirs::home_dir());
    for folder in here.ancestors().chain(home.as_deref()) {
        for file in CHOOSING_FILES
            .map(|name| folder.join(name))
            .iter()
            .filter(|it| it.is_file())
        {
            key = key.with(identity(file));
        }
    }
    key
}
