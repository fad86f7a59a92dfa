//! What a confined `--command` or executable may read: the programs that its words name.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::imports;
use super::language::Languages;
use super::unit;
use crate::base::{Result, files};
use crate::exec::os::Access;

/// Names of inputs and answers. A command that names one still may not read it.
const DATA: [&str; 6] = ["in", "out", "ans", "a", "txt", "expected"];
const MAX_ENTRIES: usize = 5000;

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

/// `here` is the folder that relative names start from.
pub fn access(words: &[String], here: &Path, languages: &Languages) -> Result<Access> {
    let mut access = Access::default();
    // Names hide in `sh -c './a | ./b'`, `-cp a.jar:lib` and `--file=a.awk`.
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
            if let (Some(language), Ok(text)) = (languages.of(&path), unit::read(&path)) {
                let code = language
                    .syntax
                    .without_comments(&String::from_utf8_lossy(&text));
                let local = imports::local(&path, &code, language.syntax, false)?;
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
