//! Folders of cases on disk: finding them and adding to them.

use std::path::{Path, PathBuf};

use crate::base::{Blob, Result};

#[derive(Debug, Clone)]
pub struct Case {
    /// The path below the folder that was searched, without its extension: `sample-1`, `secret/07`.
    pub name: String,
    pub input: Content,
    pub answer: Option<Content>,
}

#[derive(Debug, Clone)]
pub enum Content {
    File(PathBuf),
    Embedded(&'static [u8]),
}

impl Content {
    pub fn open(&self) -> Result<Blob> {
        match self {
            Self::File(path) => Blob::open(path),
            Self::Embedded(bytes) => Ok(bytes.to_vec().into()),
        }
    }
}

impl Case {
    /// What an error calls its input: the file's path, or the name of an embedded case.
    pub fn label(&self) -> String {
        match &self.input {
            Content::File(path) => path.display().to_string(),
            Content::Embedded(_) => self.name.clone(),
        }
    }
}

/// Every case in or below `folder`, in natural order. A missing folder is an error; an empty one is not.
pub fn discover(_folder: &Path) -> Result<Vec<Case>> {
    todo!()
}

/// Saves a case as `PREFIX-HASH.in` and `.out`, named from its input, and gives the input's path.
/// Saving it again changes nothing, and no file is ever overwritten.
pub fn save(
    _folder: &Path,
    _prefix: &str,
    _input: &Blob,
    _answer: Option<&Blob>,
) -> Result<PathBuf> {
    todo!()
}
