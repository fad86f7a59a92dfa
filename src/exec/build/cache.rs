//! The folder of finished builds. Each appears whole, under a name made from all that went into it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::unit::Unit;
use crate::base::{Context, Events, Result};
use crate::exec::os;

/// Beyond this many builds, those that have gone unused the longest are removed.
const MAX_BUILDS: usize = 300;
/// What was used this recently may belong to a command that is still running.
const GRACE: Duration = Duration::from_secs(24 * 60 * 60);

/// The file that lists a `Stamp` for each file of a build, and for each header that it read.
const SEAL: &str = ".built";

pub struct Cache {
    root: PathBuf,
    /// Stands in for a cache that cannot be written.
    _temporary: Option<TempDir>,
}

/// Everything that a cached thing depends on.
#[derive(Clone, Default)]
pub struct Key(Sha256);

/// A file as it was when a build was made.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    /// Absolute, or else relative to the build's folder.
    path: String,
    len_and_time: Option<(u64, SystemTime)>,
}

impl Stamp {
    fn of(path: String, build: &Path) -> Self {
        let found = fs::metadata(build.join(&path)).ok();
        let len_and_time =
            found.and_then(|it| Some((it.len(), it.modified().ok()?.max(UNIX_EPOCH))));
        Self { path, len_and_time }
    }
}

impl Key {
    pub fn of(unit: &Unit) -> Self {
        let key = Self::default().with(format!("{:?} {:?}", unit.entry, unit.sources));
        unit.files.iter().fold(key, |key, (path, content)| {
            key.with(path.as_os_str().as_encoded_bytes()).with(content)
        })
    }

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
        let wanted = crate::base::files::cache_root();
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
    fn place(&self, key: &Key) -> PathBuf {
        self.root.join("builds").join(key.name())
    }

    /// The build for `key`, unless one of its files is damaged or a header that it read has changed.
    pub fn find(&self, key: &Key) -> Option<PathBuf> {
        let place = self.place(key);
        let stamps: Vec<Stamp> = serde_json::from_slice(&fs::read(place.join(SEAL)).ok()?).ok()?;
        // Marks it as used. On Windows, which opens no folder this way, a build ages from when it was made.
        let _ = File::open(&place).and_then(|folder| folder.set_modified(SystemTime::now()));
        let is_current = |stamp: &Stamp| Stamp::of(stamp.path.clone(), &place) == *stamp;
        stamps.iter().all(is_current).then_some(place)
    }

    /// A new folder to build in, with copies of the unit's files.
    pub fn stage(&self, unit: &Unit) -> Result<TempDir> {
        let failed = || format!("cannot write in {}", self.root.display());
        let stage =
            TempDir::with_prefix_in("unfinished-", self.root.join("builds")).or_judge(failed)?;
        unit.write(stage.path()).or_judge(failed)?;
        Ok(stage)
    }

    /// A folder with the files of a unit that needs no compiler.
    pub fn store(&self, unit: &Unit) -> Result<PathBuf> {
        let key = Key::of(unit);
        match self.find(&key) {
            Some(folder) => Ok(folder),
            None => self.keep(&key, self.stage(unit)?, &[], SystemTime::now()),
        }
    }

    /// Keeps a build that began at `started` and read `headers`. If another command has finished the
    /// same build meanwhile, that one stays.
    pub fn keep(
        &self,
        key: &Key,
        stage: TempDir,
        headers: &[PathBuf],
        started: SystemTime,
    ) -> Result<PathBuf> {
        let place = self.place(key);
        let failed = || format!("cannot write {}", place.display());
        let stamp = |path: &Path| Stamp::of(path.to_string_lossy().into(), stage.path());
        let own = WalkDir::new(stage.path())
            .into_iter()
            .flatten()
            .filter(|it| it.file_type().is_file());
        let mut stamps: Vec<_> = own
            .filter_map(|it| Some(stamp(it.path().strip_prefix(stage.path()).ok()?)))
            .collect();
        let during = started..SystemTime::now();
        for header in headers
            .iter()
            .filter(|header| !header.starts_with(self.root.join("builds")))
        {
            let mut stamp = stamp(header);
            // The compiler may have read it before it was saved, so this stamp must never match.
            stamp
                .len_and_time
                .take_if(|(_, time)| during.contains(time));
            stamps.push(stamp);
        }
        let seal = serde_json::to_vec(&stamps).or_judge(failed)?;
        // A confined compiler could have left a link of this name.
        let _ = fs::remove_file(stage.path().join(SEAL));
        fs::write(stage.path().join(SEAL), seal).or_judge(failed)?;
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
    dunce::canonicalize(root)
}
