//! Folders of cases on disk: finding them and adding to them.

mod clean;
mod discover;
pub mod import;
mod naming;
mod save;

use std::path::{Path, PathBuf};

use crate::base::{Blob, Result};
use crate::compare::{FullScore, Rule};
pub use clean::clean;
pub use discover::discover;
pub use save::{is_marked_untrusted, remove_mark, save, save_assuming, save_sample};

#[derive(Debug, Clone)]
pub struct Case {
    /// The path below the folder that was searched, without its extension: `sample-1`, `secret/07`.
    pub name: String,
    pub input: Content,
    pub answer: Option<Content>,
    pub flags: CaseFlags,
}

/// What a package sets for one case, or for the group that holds it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct CaseFlags {
    /// In place of the problem's comparison rule.
    pub rule: Option<Rule>,
    /// The last arguments of the checker or the interactor.
    pub checker: Vec<String>,
    /// The last arguments of each of the problem's validators.
    pub validators: Vec<Vec<String>>,
    /// What a testlib checker awards for a wholly right output.
    pub full_score: Option<FullScore>,
}

impl CaseFlags {
    pub fn of_validator(&self, index: usize) -> &[String] {
        self.validators.get(index).map_or(&[], Vec::as_slice)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Content {
    File(PathBuf),
    Embedded(&'static [u8]),
}

impl Content {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Embedded(_) => None,
        }
    }

    pub fn open(&self) -> Result<Blob> {
        match self {
            Self::File(path) => Blob::open(path),
            Self::Embedded(bytes) => Ok(bytes.to_vec().into()),
        }
    }
}

impl Case {
    pub fn is_marked_untrusted(&self) -> bool {
        matches!(&self.input, Content::File(path) if is_marked_untrusted(path))
    }

    /// What an error calls its input: the file's path, or the name of an embedded case.
    pub fn label(&self) -> String {
        match &self.input {
            Content::File(path) => path.display().to_string(),
            Content::Embedded(_) => self.name.clone(),
        }
    }
}
