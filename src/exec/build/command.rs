//! Programs that need no build: executables, scripts and `--command`.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::language::Languages;
use super::{Builder, Purpose, here, imports};
use crate::base::{Context, Error, Result, files};
use crate::exec::os::{self, Access, Launch};

/// Names of inputs and answers. A command that names one still may not read it.
const DATA: [&str; 6] = ["in", "out", "ans", "a", "txt", "expected"];
const MAX_ENTRIES: usize = 5000;

impl Builder {
    pub(super) fn executable(&self, path: &Path, purpose: Purpose) -> Result<Launch> {
        let name = path.display();
        let found = fs::metadata(path).or_input(|| &name)?;
        let path = std::path::absolute(path).or_input(|| &name)?;
        let shell = ["sh", "bash"]
            .into_iter()
            .find(|it| path.extension() == Some(it.as_ref()));
        let interpreter = || interpreter(&path).or(shell.map(|it| vec![it.into()]));
        let interpreter = found.is_file().then(interpreter).flatten();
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
        let text = imports::read(&path).unwrap_or_default();
        let mut launch = self.launch(purpose, tool.as_slice(), access, &[&text])?;
        launch.words.extend(tool.map(|tool| tool.path.into()));
        launch
            .words
            .extend(interpreter.into_iter().flatten().skip(1).map(Into::into));
        launch.words.push(path.into());
        Ok(launch)
    }

    pub(super) fn command(&self, words: &[String], purpose: Purpose) -> Result<Launch> {
        let name = words
            .first()
            .ok_or(Error::Input("the command is empty".into()))?;
        let (tool, here) = (self.tool(name)?, here()?);
        let access = access(words, &here, self.languages()?, &self.options.setup.include)?;
        let contents: Vec<_> = access
            .read
            .iter()
            .filter_map(|file| imports::read(file).ok())
            .collect();
        let texts: Vec<_> = contents
            .iter()
            .map(Vec::as_slice)
            .chain(words.iter().map(String::as_bytes))
            .collect();
        let mut launch = self.launch(purpose, std::slice::from_ref(&tool), access, &texts)?;
        launch.words.push(tool.path.into());
        // Named files are in the scratch folder, so it must run there, and its own files need full paths.
        let named = [launch.input_file.clone(), launch.output_file.clone()];
        let is_away = named.iter().any(Option::is_some);
        launch.words.extend(words[1..].iter().map(|word| {
            let is_own =
                !named.iter().flatten().any(|name| name == word) && Path::new(word).exists();
            if is_away && is_own {
                here.join(word).into()
            } else {
                word.into()
            }
        }));
        launch.folder = (!is_away).then_some(here);
        Ok(launch)
    }
}

/// The words of the `#!` line of `path`, without `env`.
pub fn interpreter(path: &Path) -> Option<Vec<String>> {
    let start = start(path);
    let line = start
        .strip_prefix(b"#!")?
        .split(|&byte| byte == b'\n')
        .next()?;
    let mut words: Vec<_> = str::from_utf8(line)
        .ok()?
        .split_whitespace()
        .map(String::from)
        .collect();
    if words.first()?.ends_with("/env") {
        words.drain(..1 + usize::from(words.get(1)? == "-S"));
    }
    (!words.is_empty()).then_some(words)
}

pub fn is_shell(program: &Path) -> bool {
    let shebang = interpreter(program);
    let program = shebang
        .as_ref()
        .map_or(program, |words| Path::new(&words[0]));
    program
        .file_name()
        .is_some_and(|name| name.as_encoded_bytes().ends_with(b"sh"))
}

/// What a confined command may read: the programs that its words name, starting from `here`.
fn access(
    words: &[String],
    here: &Path,
    languages: &Languages,
    include: &[PathBuf],
) -> Result<Access> {
    let mut access = Access::default();
    // Names also appear inside words: `sh -c './a | ./b'`, `-cp a.jar:lib` and `--file=a.awk`.
    let pieces = words
        .iter()
        .flat_map(|word| word.split([' ', ':', '=', ';', '\'', '"']));
    let names = words
        .iter()
        .map(String::as_str)
        .chain(pieces)
        .filter(|name| !name.is_empty());
    let mut paths: Vec<PathBuf> = names.map(|name| here.join(name)).collect();
    if Path::new(&words[0]).ends_with("java") {
        paths.push(here.into());
    }
    paths.sort();
    paths.dedup();
    // As in `python3 solution`.
    let is_script = |path: &Path| {
        path.extension().is_none() && words.get(1).is_some_and(|word| here.join(word) == path)
    };
    for path in paths {
        if path.is_dir() {
            access.read.extend(classes(&path));
        } else if path.is_file() && (is_program(&path) || is_script(&path)) {
            if let (Some(language), Ok(text)) = (languages.of(&path), imports::read(&path)) {
                let code = language
                    .syntax
                    .without_comments(&String::from_utf8_lossy(&text));
                let local = imports::local(&path, &code, language.syntax, false, include)?;
                if !local.is_empty() {
                    // Python looks for modules in a folder's listing.
                    access.list.push(files::parent(&path).into());
                }
                access.read.extend(local.into_keys());
            }
            access.read.push(path);
        }
    }
    Ok(access)
}

fn is_program(path: &Path) -> bool {
    let start = start(path);
    let is_data =
        |extension: &std::ffi::OsStr| DATA.iter().any(|data| extension.eq_ignore_ascii_case(data));
    start.starts_with(b"\x7fELF")
        || start.starts_with(b"#!")
        || path.extension().is_some_and(|it| !is_data(it))
}

fn classes(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder)
        .max_depth(4)
        .into_iter()
        .flatten()
        .take(MAX_ENTRIES);
    entries
        .map(walkdir::DirEntry::into_path)
        .filter(|path| path.extension().is_some_and(|it| it == "class"))
}

fn start(path: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    start
}
