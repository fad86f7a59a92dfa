//! One of the jury's programs as a single source file, which is all that some judges take.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::text::decode;
use crate::base::{Blob, Context, Result, files};
use crate::exec::Source;
use crate::problem::Invocation;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Python,
    Other,
}

#[derive(Debug, Clone)]
pub struct Script {
    /// Safe as a file name of any judge.
    pub stem: String,
    pub extension: String,
    pub language: Language,
    pub text: String,
}

impl Script {
    pub fn cpp(stem: &str, text: String) -> Self {
        Self {
            stem: stem.into(),
            extension: "cpp".into(),
            language: Language::Cpp,
            text,
        }
    }

    /// The program's source with its local headers in it, or else why it cannot be shipped.
    pub fn read(invocation: &Invocation) -> Result<Result<Self, String>> {
        let path = match (&invocation.source, invocation.args.as_slice()) {
            (Source::File(path), []) => path.clone(),
            // As in `python3 check.py`.
            (Source::Command(_), [script]) if Path::new(script).is_file() => script.into(),
            _ => {
                return Ok(Err(format!(
                    "a package cannot hold the command `{invocation}`, only a source file without arguments"
                )));
            }
        };
        let blob = Blob::open(&path)?;
        let (bytes, shown) = (blob.bytes()?, path.display());
        let is_binary = bytes.contains(&0) && encoding_rs::Encoding::for_bom(&bytes).is_none();
        let Some(extension) = path
            .extension()
            .and_then(|found| found.to_str())
            .filter(|_| !is_binary)
        else {
            return Ok(Err(format!("{shown} is not a source file")));
        };
        let (language, extension) = match extension {
            "c" => (Language::C, "c"),
            "cpp" | "cc" | "cxx" | "c++" | "C" => (Language::Cpp, "cpp"),
            "py" | "py3" => (Language::Python, "py"),
            other => (Language::Other, other),
        };
        let text = match language {
            Language::C | Language::Cpp => with_headers(&path, &mut HashSet::new())?,
            Language::Python | Language::Other => plain(&bytes),
        };
        if language == Language::Python
            && let Some(module) = local_import(&path, &text)
        {
            return Ok(Err(format!(
                "{shown} imports {}, and a package takes each program as one file",
                module.display()
            )));
        }
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let stem: String = stem
            .chars()
            .filter(|character| character.is_ascii_alphanumeric() || *character == '_')
            .take(60)
            .collect();
        Ok(Ok(Self {
            stem: if stem.is_empty() {
                "program".into()
            } else {
                stem
            },
            extension: extension.into(),
            language,
            text,
        }))
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.stem, self.extension)
    }

    /// Its text as a Python string, with its lines still on lines of their own.
    pub fn python_literal(&self) -> String {
        format!(
            "\"\"\"{}\"\"\"",
            self.text.replace('\\', r"\\").replace('"', "\\\"")
        )
    }

    /// Whether it rests on testlib, and so words its rulings as testlib does.
    pub fn uses_testlib(&self) -> bool {
        self.text.contains("registerTestlibCmd")
    }
}

fn plain(bytes: &[u8]) -> String {
    decode(bytes)
        .lines()
        .flat_map(|line| [line, "\n"])
        .collect()
}

/// Each `#include "file"` that names a file beside the source is replaced by that file, once.
fn with_headers(path: &Path, seen: &mut HashSet<PathBuf>) -> Result<String> {
    if !seen.insert(fs::canonicalize(path).or_input(|| path.display())?) {
        return Ok(String::new());
    }
    let mut whole = String::new();
    for line in plain(&Blob::open(path)?.bytes()?).split_inclusive('\n') {
        let directive = line.trim().strip_prefix('#').map(str::trim_start);
        let header = directive
            .and_then(|rest| {
                rest.strip_prefix("include")?
                    .trim_start()
                    .strip_prefix('"')?
                    .split_once('"')
            })
            .map(|(name, _)| files::parent(path).join(name));
        match header {
            Some(header) if header.is_file() => whole += &with_headers(&header, seen)?,
            _ if directive == Some("pragma once") => {}
            _ => whole += line,
        }
    }
    Ok(whole)
}

fn local_import(path: &Path, text: &str) -> Option<PathBuf> {
    let modules = text.lines().map(str::trim).flat_map(|line| {
        let listed = line
            .strip_prefix("import ")
            .into_iter()
            .flat_map(|rest| rest.split(','));
        listed.chain(line.strip_prefix("from "))
    });
    modules
        .filter_map(|module| module.trim().split([' ', '.']).next())
        .map(|module| files::parent(path).join(format!("{module}.py")))
        .find(|module| module.is_file() && module.file_name() != path.file_name())
}
