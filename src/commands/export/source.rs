//! One of the jury's programs as a single source file, which is all that some judges take.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::base::text::decode;
use crate::base::{Blob, Context, Result, files};
use crate::exec::{Source, Syntax, included_header, local_files};
use crate::problem::{Invocation, Problem};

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
    /// With its local headers in it.
    pub text: String,
    /// The part of the text that came from `testlib.h`.
    pub testlib: Option<String>,
}

impl Script {
    pub fn cpp(stem: &str, text: String) -> Self {
        Self {
            stem: stem.into(),
            extension: "cpp".into(),
            language: Language::Cpp,
            text,
            testlib: None,
        }
    }

    /// The program's source with its local headers in it, or else why it cannot be shipped.
    pub fn read(invocation: &Invocation, problem: &Problem) -> Result<Result<Self, String>> {
        let path = match (&invocation.source, invocation.args.as_slice()) {
            (Source::File(folder), []) if folder.is_dir() => match only_source(folder)? {
                Some(path) => path,
                None => return Ok(Err(format!("{} is not one source file", folder.display()))),
            },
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
        let mut headers = Headers {
            folders: &problem.setup.include,
            seen: HashSet::new(),
            testlib: None,
        };
        let text = match language {
            Language::C | Language::Cpp => headers.inlined(&path)?,
            Language::Python | Language::Other => plain(&bytes),
        };
        if language == Language::Python
            && let Some(module) = local_files(&path, Syntax::Python)?.first()
        {
            return Ok(Err(format!(
                "{shown} imports {}, and a package takes each program as one file",
                module.file_name().unwrap_or_default().display()
            )));
        }
        Ok(Ok(Self {
            stem: safe_stem(&path),
            extension: extension.into(),
            language,
            text,
            testlib: headers.testlib,
        }))
    }

    pub fn name(&self) -> String {
        format!("{}.{}", self.stem, self.extension)
    }

    /// Its text with `testlib.h` included by name again, for judges that swap in their own.
    pub fn without_testlib(&self) -> String {
        match &self.testlib {
            Some(header) => self.text.replacen(header, "#include \"testlib.h\"\n", 1),
            None => self.text.clone(),
        }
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

/// The file's name without its extension, and safe on any judge.
pub fn safe_stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let safe = stem
        .chars()
        .filter(|it| it.is_ascii_alphanumeric() || *it == '_');
    let safe: String = safe.take(60).collect();
    if safe.is_empty() {
        "program".into()
    } else {
        safe
    }
}

/// The one file in `folder` that is not a header.
fn only_source(folder: &Path) -> Result<Option<PathBuf>> {
    let mut sources = Vec::new();
    for entry in fs::read_dir(folder).or_input(|| folder.display())? {
        let path = entry.or_input(|| folder.display())?.path();
        let is_header = path.extension().is_some_and(|it| it == "h" || it == "hpp");
        sources.extend((!is_header).then_some(path));
    }
    Ok(sources
        .pop()
        .filter(|only| sources.is_empty() && only.is_file()))
}

struct Headers<'a> {
    /// Where to look for a header that is not beside the file that includes it.
    folders: &'a [PathBuf],
    seen: HashSet<PathBuf>,
    testlib: Option<String>,
}

impl Headers<'_> {
    /// The text at `path`, with each local header in place of its first `#include`.
    fn inlined(&mut self, path: &Path) -> Result<String> {
        if !self
            .seen
            .insert(dunce::canonicalize(path).or_input(|| path.display())?)
        {
            return Ok(String::new());
        }
        let mut whole = String::new();
        for line in plain(&Blob::open(path)?.bytes()?).split_inclusive('\n') {
            let folders = [files::parent(path)]
                .into_iter()
                .chain(self.folders.iter().map(PathBuf::as_path));
            let header = included_header(line).and_then(|name| {
                folders
                    .map(|folder| folder.join(name))
                    .find(|it| it.is_file())
            });
            match header {
                Some(header) => whole += &self.inlined(&header)?,
                None if line.split_whitespace().eq(["#pragma", "once"]) => {}
                None => whole += line,
            }
        }
        if path.ends_with("testlib.h") && !whole.is_empty() {
            self.testlib = Some(whole.clone());
        }
        Ok(whole)
    }
}
