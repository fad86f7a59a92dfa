//! Loading a problem, with a file for each kind of source.

mod diagnostic;
mod file;

use std::path::Path;

use bytesize::ByteSize;

use super::{FILE_NAME, Problem};
use crate::base::text::decode;
use crate::base::{Blob, Error, Result};

const MAX_FILE: ByteSize = ByteSize::mib(1);

impl Problem {
    /// The problem of a problem file, or of the folder that holds one.
    pub fn load(path: &Path) -> Result<Self> {
        let inside = path.join(FILE_NAME);
        let path = if path.is_dir() { &inside } else { path };
        let content = Blob::open(path)?;
        if content.len() > MAX_FILE.as_u64() {
            return Err(Error::Input(format!(
                "{}: larger than a problem file's limit of {MAX_FILE}",
                path.display()
            )));
        }
        Self::parse(&decode(&content.bytes()?), path)
    }
}
