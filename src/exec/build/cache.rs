//! The folder of finished builds. Each appears whole, under a name made from all that went into it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, io};

use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::base::{Context, Events, Result};
use crate::exec::os;

/// Beyond this many builds, those that have gone unused the longest are removed.
const MAX_BUILDS: usize = 300;
/// What was used this recently may belong to a command that is still running.
const GRACE: Duration = Duration::from_secs(24 * 60 * 60);

/// The file that marks a build as whole.
const SEAL: &str = ".built";

pub struct Cache {
    root: PathBuf,
    /// Stands in for a cache that cannot be written.
    _temporary: Option<TempDir>,
}

/// Everything that a cached thing depends on.
#[derive(Clone, Default)]
pub struct Key(Sha256);

impl Key {
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        self.0.update((part.as_ref().len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    fn name(&self) -> String {
        let whole = self.clone().with(env!("CARGO_PKG_VERSION"));
        hex::encode(&whole.0.finalize()[..16])
    }
}

impl Cache {
    pub fn open(events: &Events) -> Result<Self> {
        let named = env::var_os("DISPROVE_CACHE").filter(|name| !name.is_empty());
        let wanted = named
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("disprove")));
        let wanted = wanted.unwrap_or_default();
        match prepare(&wanted) {
            Ok(root) => Ok(Self {
                root,
                _temporary: None,
            }),
            Err(cause) => {
                events.notice(format!(
                    "builds will not be kept: {}: {cause}",
                    wanted.display()
                ));
                let failed = || "cannot create a temporary folder";
                let temporary = TempDir::with_prefix("disprove-").or_judge(failed)?;
                Ok(Self {
                    root: prepare(temporary.path()).or_judge(failed)?,
                    _temporary: Some(temporary),
                })
            }
        }
    }

    /// Where the build for `key` is, or will be.
    pub fn place(&self, key: &Key) -> PathBuf {
        self.root.join("builds").join(key.name())
    }

    pub fn find(&self, key: &Key) -> Option<PathBuf> {
        let place = self.place(key);
        let folder = File::open(&place).ok()?;
        let _ = folder.set_modified(SystemTime::now());
        // A cleaner of old files may have left the folder and taken what was in it.
        place.join(SEAL).exists().then_some(place)
    }

    /// An empty folder to build in.
    pub fn stage(&self) -> Result<TempDir> {
        TempDir::with_prefix_in("unfinished-", self.root.join("builds"))
            .or_judge(|| format!("cannot write in {}", self.root.display()))
    }

    /// If another command has finished the same build meanwhile, that one stays.
    pub fn keep(&self, key: &Key, stage: TempDir) -> Result<PathBuf> {
        let place = self.place(key);
        let failed = || format!("cannot write {}", place.display());
        File::create(stage.path().join(SEAL)).or_judge(failed)?;
        if place.exists() && self.find(key).is_none() {
            let _ = fs::remove_dir_all(&place);
        }
        if let Err(cause) = fs::rename(stage.path(), &place) {
            return self.find(key).ok_or(cause).or_judge(failed);
        }
        let _ = self.prune();
        Ok(place)
    }

    /// A small file for `key`, which need not exist.
    pub fn note(&self, key: &Key) -> PathBuf {
        self.root.join("notes").join(key.name())
    }

    /// Where compilers that have a cache of their own keep it.
    pub fn shared(&self) -> PathBuf {
        self.root.join("shared")
    }

    fn prune(&self) -> io::Result<()> {
        for part in ["builds", "notes"] {
            let mut entries = Vec::new();
            for entry in fs::read_dir(self.root.join(part))?.flatten() {
                let age = entry.metadata()?.modified()?.elapsed().unwrap_or_default();
                entries.push((
                    age,
                    entry.file_name().to_string_lossy().into_owned(),
                    entry.path(),
                ));
            }
            entries.sort();
            for (rank, (age, name, path)) in entries.into_iter().enumerate() {
                // The user chooses the folder, and may keep other things in it.
                let is_ours = name.len() == 32 && hex::decode(&name).is_ok();
                if age > GRACE
                    && ((is_ours && rank >= MAX_BUILDS) || name.starts_with("unfinished-"))
                {
                    fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path))?;
                }
            }
        }
        Ok(())
    }
}

fn prepare(root: &Path) -> io::Result<PathBuf> {
    let root = std::path::absolute(root)?;
    for part in ["builds", "notes", "shared"] {
        os::create_private_folder(&root.join(part))?;
    }
    fs::canonicalize(root)
}
