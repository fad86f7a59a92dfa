//! Writing files so that they appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::{Context, Result};

/// The result of [`create`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Creation {
    Created,
    AlreadyExists,
}

/// Writes `path`, replacing any file there. This is for reports, where the user chose the path.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let failed = || format!("cannot write {}", path.display());
    // Renaming over a device or a link, such as /dev/stdout, would replace it and not write to it.
    if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, content).or_input(failed);
    }
    staged(path, content)
        .or_input(failed)?
        .persist(path)
        .map_err(|refused| refused.error)
        .or_input(failed)?;
    Ok(())
}

/// Writes `path` unless something already has that name.
pub fn create(path: &Path, content: impl io::Read) -> Result<Creation> {
    let failed = || format!("cannot write {}", path.display());
    match staged(path, content)
        .or_input(failed)?
        .persist_noclobber(path)
    {
        Ok(_) => Ok(Creation::Created),
        Err(refused) if refused.error.kind() == ErrorKind::AlreadyExists => {
            Ok(Creation::AlreadyExists)
        }
        Err(refused) => Err(refused.error).or_input(failed),
    }
}

/// A hidden file beside `path` with the whole content, ready to be renamed.
fn staged(path: &Path, mut content: impl io::Read) -> io::Result<NamedTempFile> {
    let folder = parent(path);
    fs::create_dir_all(folder)?;
    // Created as an ordinary file, since a temporary one would be readable by its owner alone.
    let mut file = tempfile::Builder::new()
        .prefix(".disprove-")
        .make_in(folder, |path| File::create_new(path))?;
    io::copy(&mut content, &mut file)?;
    Ok(file)
}

/// The folder that holds `path`: `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// The SHA-256 of `bytes`, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The folder that builds and generated tests are kept in. It may not exist yet.
pub fn cache_root() -> std::path::PathBuf {
    let named = std::env::var_os("DISPROVE_CACHE").filter(|name| !name.is_empty());
    let usual = || Some(dirs::cache_dir()?.join("disprove"));
    named.map(Into::into).or_else(usual).unwrap_or_default()
}
