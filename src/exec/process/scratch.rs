//! The one folder that a confined program may write in.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::Dir;
use walkdir::WalkDir;

use crate::base::{Blob, files};

pub struct Scratch {
    path: PathBuf,
    listing: Dir,
}

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("disprove-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()?;
        Ok(Self {
            listing: Dir::new(File::open(folder.path())?)?,
            path: std::path::absolute(folder.keep())?,
        })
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

    /// Removes what a run left. The usual case, nothing, costs three system calls.
    pub fn clear(&mut self) -> io::Result<()> {
        self.listing.rewind();
        let is_used = self.listing.any(|entry| {
            !entry.is_ok_and(|entry| matches!(entry.file_name().to_bytes(), b"." | b".."))
        });
        if is_used {
            for entry in fs::read_dir(&self.path)? {
                remove(&entry?.path())?;
            }
        }
        Ok(())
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
            fs::set_permissions(&folder, Permissions::from_mode(0o700))?;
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
