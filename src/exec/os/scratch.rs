//! The temporary folders that a confined program may write in.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use tempfile::TempDir;
use walkdir::WalkDir;

use super::sys;
use crate::base::{Blob, Context, Result, files};

/// Random, so that a package cannot name a shared folder in the arguments that it gives its programs.
static SHARED_PREFIX: LazyLock<String> =
    LazyLock::new(|| format!("disprove-{:016x}-", RandomState::new().hash_one(0)));

/// A folder for the files of one call of a checker or an interactor. A confined program may read
/// and write the shared folder that any of its arguments lies in.
pub fn shared_folder() -> Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    sys::keep_private(builder.prefix(&*SHARED_PREFIX));
    builder
        .tempdir()
        .or_judge(|| "cannot create a temporary folder")
}

pub fn shared_folder_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| {
        let name = folder.file_name().unwrap_or_default();
        name.as_encoded_bytes()
            .starts_with(SHARED_PREFIX.as_bytes())
    })
}

/// A program's working folder, which is empty at the start of each run.
pub struct Scratch {
    path: PathBuf,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        sys::keep_private(builder.prefix("disprove-"));
        let path = std::path::absolute(builder.tempdir()?.keep())?;
        Ok(Self { path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn put(&self, name: &str, content: &Blob) -> io::Result<()> {
        let path = self.path.join(name);
        fs::create_dir_all(files::parent(&path))?;
        let mut file = File::create_new(path)?;
        io::copy(&mut content.reader(), &mut file).map(drop)
    }

    /// The regular file of this name, if the program wrote something in one.
    pub fn written(&self, name: &str) -> io::Result<Option<File>> {
        // A program seldom checks its writes, so a full disk would look like a wrong answer.
        tempfile::tempfile_in(&self.path)?.write_all(&[0])?;
        let is_written = |file: &File| file.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        Ok(sys::open_untrusted(&self.path.join(name))
            .ok()
            .filter(is_written))
    }

    /// Removes what a run left. A supervisor that has exited has removed the folder itself.
    pub fn clear(&self) -> io::Result<()> {
        match fs::read_dir(&self.path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(()),
            entries => entries?.try_for_each(|entry| remove(&entry?.path())),
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = remove(&self.path);
    }
}

/// Removes a file or a tree, even one with folders that were made unreadable.
pub fn remove(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    fs::remove_dir_all(path).or_else(|_| {
        let mut folders = vec![path.to_owned()];
        while let Some(folder) = folders.pop() {
            sys::make_executable(&folder)?;
            for entry in fs::read_dir(&folder)? {
                let entry = entry?;
                if entry.file_type()?.is_dir() {
                    folders.push(entry.path());
                }
            }
        }
        fs::remove_dir_all(path)
    })
}

/// Whether the files below `folder`, other than `exempt`, take more than `limit` bytes.
pub fn holds_more_than(folder: &Path, exempt: Option<&str>, limit: u64) -> bool {
    /// Even an empty file costs the disk something.
    const BLOCK: u64 = 4096;
    let mut total = 0;
    WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .flatten()
        .filter(|entry| exempt.is_none_or(|name| entry.path() != folder.join(name)))
        .any(|entry| {
            total += entry.metadata().map_or(0, |found| found.len()).max(BLOCK);
            total > limit
        })
}
