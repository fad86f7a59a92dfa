//! Folders of cases on disk: finding them and adding to them.

mod clean;
mod discover;
pub mod import;
mod naming;
mod save;

use std::path::PathBuf;

use crate::base::{Blob, Result};
pub use clean::clean;
pub use discover::discover;
pub use save::save;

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
