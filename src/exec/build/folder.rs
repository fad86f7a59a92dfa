//! A program that is a folder: its files, and the language or the scripts that build it.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::command;
use super::imports::MAX_FILES;
use super::language::{Language, Languages, Template};
use super::syntax::Syntax;
use crate::base::{Context, Error, Result};

/// Every file below `folder` that is not hidden or a tool's litter, sorted.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_cargos = name == "target" && entry.path().join("CACHEDIR.TAG").exists();
        !(name.starts_with('.') || name == "__pycache__" || name == "__MACOSX" || is_cargos)
    };
    let mut files = Vec::new();
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let path = entry.or_input(|| folder.display())?.into_path();
        if fs::metadata(&path).is_ok_and(|found| found.is_file()) {
            files.push(path);
        }
        if files.len() > MAX_FILES {
            let folder = folder.display();
            return Err(Error::Input(format!(
                "{folder}: a program may have at most {MAX_FILES} files"
            )));
        }
    }
    Ok(files)
}

/// The folder's own scripts, else the `chosen` language, else its entry's, else that of most of its files.
pub fn language(
    folder: &Path,
    files: &[PathBuf],
    entry: Option<&str>,
    chosen: Option<&Language>,
    languages: &Languages,
) -> Option<Language> {
    let used: Vec<_> = files.iter().filter_map(|file| languages.of(file)).collect();
    let count = |language: &&Language| {
        used.iter()
            .filter(|it| it.syntax == language.syntax)
            .count()
    };
    let commonest = used.iter().copied().rev().max_by_key(count);
    // A C++ compiler builds C files too, but not the other way round.
    let cpp = used.iter().copied().find(|it| it.syntax == Syntax::Cpp);
    let commonest = cpp
        .filter(|_| commonest.is_some_and(|it| it.syntax.is_c()))
        .or(commonest);
    let of_entry = entry.and_then(|entry| languages.of(Path::new(entry)));
    scripted(folder, &used).or_else(|| chosen.or(of_entry).or(commonest).cloned())
}

/// Kattis's convention: `build` runs once in the folder, and `run`, which it may create, is the program.
fn scripted(folder: &Path, used: &[&Language]) -> Option<Language> {
    let [build, run] = ["build", "run"].map(|name| command::interpreter(&folder.join(name)));
    if build.is_none() && run.is_none() {
        return None;
    }
    let ending_in =
        |words: Vec<String>, script: &str| Template([words, vec![script.into()]].concat());
    let commands = used
        .iter()
        .flat_map(|language| [&language.compile, &language.run]);
    let mut optional_tools: Vec<_> = commands
        .filter_map(Template::tool)
        .map(String::from)
        .collect();
    optional_tools.push("sh".into());
    optional_tools.sort();
    optional_tools.dedup();
    Some(Language {
        is_scripted: true,
        compile: build
            .map(|words| ending_in(words, "./build"))
            .unwrap_or_default(),
        run: ending_in(run.unwrap_or_default(), "{source}"),
        optional_tools,
        ..Language::default()
    })
}
