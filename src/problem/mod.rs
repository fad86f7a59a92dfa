//! A problem: its input description, limits, comparison rule and the jury's programs.

mod builtin;
pub mod cases;
pub mod drawing;
mod invocation;
mod load;
mod method;

use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::ByteSize;

use crate::base::{Error, Result, files};
use crate::compare::{Protocol, Rule};
use crate::spec::Format;
pub use builtin::{Builtin, Rules, Work};
use cases::Case;
pub use invocation::Invocation;
pub use method::Method;

pub const FILE_NAME: &str = "problem.toml";

#[derive(Debug, Clone)]
pub struct Problem {
    /// A built-in's name, or that of the problem file's folder.
    pub name: String,
    pub title: String,
    pub origin: Origin,
    pub time_limit: Duration,
    pub memory_limit: ByteSize,
    /// Nothing if a generator stands in for the description, or if there is no problem at all.
    pub format: Option<Format>,
    /// Whether `--where` has narrowed the description, so that some valid inputs do not fit it.
    pub is_restricted: bool,
    /// An input with this answer is invalid.
    pub never_answer: Option<String>,
    pub reference: Option<Invocation>,
    pub model: Option<Invocation>,
    pub generator: Option<Invocation>,
    pub validator: Option<Invocation>,
    pub checker: Option<Invocation>,
    pub checker_protocol: Protocol,
    /// How its programs are built, and which files they read and write.
    pub setup: crate::exec::Setup,
    pub rule: Rule,
    pub method: Option<Method>,
    pub groups: Vec<Group>,
    /// A Markdown file.
    pub statement: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    Builtin(&'static dyn Builtin),
    File(PathBuf),
    /// Flags alone say what there is to know.
    Flags,
}

/// A subtask.
#[derive(Debug, Clone)]
pub struct Group {
    /// Letters, digits and underscores.
    pub name: String,
    pub points: u32,
    /// The problem's description with its tighter constraints added.
    pub format: Format,
}

impl Default for Problem {
    fn default() -> Self {
        Self {
            name: "problem".into(),
            title: "Problem".into(),
            origin: Origin::Flags,
            time_limit: Duration::from_secs(2),
            memory_limit: ByteSize::mib(256),
            format: None,
            is_restricted: false,
            never_answer: None,
            reference: None,
            model: None,
            generator: None,
            validator: None,
            checker: None,
            checker_protocol: Protocol::default(),
            setup: Default::default(),
            rule: Rule::default(),
            method: None,
            groups: Vec::new(),
            statement: None,
        }
    }
}

impl Problem {
    /// The description, for a command that cannot do without one.
    pub fn described(&self) -> Result<&Format> {
        self.format.as_ref().ok_or_else(|| {
            Error::Input(
                "this needs a problem file with an `input` description; `disprove init` writes one"
                    .into(),
            )
        })
    }

    /// Where cases are read and saved: `given` by `--cases`, or else the problem's own folder.
    pub fn case_folder(&self, given: Option<&Path>) -> PathBuf {
        match (given, &self.origin) {
            (Some(given), _) => given.to_owned(),
            (None, Origin::Builtin(builtin)) => Path::new("cases").join(builtin.name()),
            (None, Origin::File(path)) if files::parent(path) != Path::new(".") => {
                files::parent(path).join("cases")
            }
            (None, _) => "cases".into(),
        }
    }

    /// The cases of [`Self::case_folder`], which need not exist. Without `given`, a built-in's samples come first.
    pub fn cases(&self, given: Option<&Path>) -> Result<Vec<Case>> {
        let folder = self.case_folder(given);
        let stored = if folder.exists() {
            cases::discover(&folder)?
        } else {
            Vec::new()
        };
        let mut all = self
            .builtin()
            .filter(|_| given.is_none())
            .map_or_else(Vec::new, Builtin::samples);
        all.retain(|sample| stored.iter().all(|case| case.name != sample.name));
        all.extend(stored);
        Ok(all)
    }
}
