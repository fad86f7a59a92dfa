//! One of the jury's programs, with its arguments.

use std::fmt;
use std::path::{self, Path, PathBuf};

use crate::exec::Source;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invocation {
    pub source: Source,
    pub args: Vec<String>,
}

impl Invocation {
    /// A source file, an executable or a folder that is one program, without arguments.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self {
            source: Source::File(path.into()),
            args: Vec::new(),
        }
    }

    /// Reads `gen.py`, `gen.py 10 {seed}` or `python3 gen.py`, whose files are relative to `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, String> {
        let beside = |name: &str| {
            if folder == Path::new(".") {
                name.into()
            } else {
                folder.join(name)
            }
        };
        let is_folder = !text.is_empty() && beside(text).is_dir() && which::which(text).is_err();
        if beside(text).is_file() || is_folder {
            return Ok(Self::file(beside(text)));
        }
        let words = crate::base::text::split_command(text).ok_or("a quote is never closed")?;
        let (first, args) = words.split_first().ok_or("expected a program")?;
        // Programs run in a scratch folder, where a relative name would not be found.
        let anchored = |word: &String| match path::absolute(beside(word)) {
            Ok(file) if file.is_file() => file.to_string_lossy().into_owned(),
            _ => word.clone(),
        };
        let args = args.iter().map(anchored).collect();
        if beside(first).is_file() || (beside(first).is_dir() && which::which(first).is_err()) {
            Ok(Self {
                source: Source::File(beside(first)),
                args,
            })
        } else if which::which(first).is_ok() {
            Ok(Self {
                source: Source::Command(vec![first.clone()]),
                args,
            })
        } else {
            // A missing file is only an error for a command that has to run it.
            Ok(Self {
                source: Source::File(beside(if first.contains('.') { first } else { text })),
                args,
            })
        }
    }

    /// As something to judge. A solution takes no arguments, so a command keeps them as its words.
    pub fn as_solution(&self) -> Source {
        match &self.source {
            Source::Command(words) => Source::Command([words.as_slice(), &self.args].concat()),
            Source::File(_) => self.source.clone(),
        }
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.fmt(f)?;
        self.args.iter().try_for_each(|arg| write!(f, " {arg}"))
    }
}
