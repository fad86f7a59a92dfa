//! Writing a set of cases with its manifest, in place of an earlier set and beside the user's own files.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Entry, Set};
use crate::base::files::{self, sha256};
use crate::base::text::{decode, escape_line};
use crate::base::{Blob, Context, Error, Result, interrupt};
use crate::problem::Problem;

const MANIFEST: &str = "manifest.json";
const SCHEMA: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub schema: u32,
    pub problem: String,
    pub seed: u64,
    pub groups: Vec<GroupRecord>,
    pub cases: Vec<Record>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GroupRecord {
    pub name: String,
    pub points: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub name: String,
    pub family: String,
    pub seed: u64,
    /// Its place among the candidates of that seed. Nothing for a sample.
    pub index: Option<u64>,
    /// The SHA-256 of the input.
    pub hash: String,
    pub answer_hash: String,
    pub cross_checked: bool,
    pub groups: Vec<String>,
}

/// The files of an earlier set that are still as it wrote them.
pub struct Earlier(Vec<String>);

impl Earlier {
    /// Refuses a folder that we could not write to without loss, before any work is spent.
    pub fn in_folder(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        if folder.exists() && !folder.is_dir() {
            return Err(Error::Input(format!("{}: not a folder", folder.display())));
        }
        if path.symlink_metadata().is_err() {
            return Ok(Self(Vec::new()));
        }
        let foreign = || {
            format!(
                "{}: not a manifest that this version wrote, so it is left alone; choose another --out",
                path.display()
            )
        };
        let manifest: Manifest =
            serde_json::from_str(&decode(&Blob::open(&path)?.bytes()?)).or_input(foreign)?;
        if manifest.schema != SCHEMA {
            return Err(Error::Input(foreign()));
        }
        let mut ours = Vec::new();
        for record in manifest
            .cases
            .into_iter()
            .filter(|record| !record.name.contains('/'))
        {
            for (extension, hash) in [("in", record.hash), ("out", record.answer_hash)] {
                let name = format!("{}.{extension}", record.name);
                ours.extend(has_hash(&folder.join(&name), &hash).then_some(name));
            }
        }
        Ok(Self(ours))
    }
}

/// The earlier sets in any number of folders, each read once.
#[derive(Default)]
pub struct EarlierSets(HashMap<PathBuf, Option<Earlier>>);

impl EarlierSets {
    /// Whether `gen` wrote the file at `path`, and nobody has changed it since.
    pub fn wrote(&mut self, path: &Path) -> bool {
        let folder = files::parent(path);
        let earlier = self.0.entry(folder.into());
        let earlier = earlier.or_insert_with(|| Earlier::in_folder(folder).ok());
        let mut names = earlier.iter().flat_map(|earlier| &earlier.0);
        names.any(|name| path.ends_with(name))
    }
}

fn has_hash(path: &Path, hash: &str) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file())
        && fs::read(path).is_ok_and(|content| sha256(&content) == hash)
}

impl Set {
    /// Everything is written out of sight first. Only renames follow, and Ctrl-C does not stop those.
    pub fn store(&self, manifest: &Manifest, folder: &Path) -> Result<()> {
        let Earlier(earlier) = Earlier::in_folder(folder)?;
        let mut files = HashMap::new();
        for (entry, record) in self.entries.iter().zip(&manifest.cases) {
            files.insert(
                format!("{}.in", record.name),
                (entry.case.input(), &record.hash),
            );
            files.insert(
                format!("{}.out", record.name),
                (&entry.answer, &record.answer_hash),
            );
        }
        let is_in_the_way = |name: &String| {
            folder.join(name).symlink_metadata().is_ok()
                && !earlier.contains(name)
                && !has_hash(&folder.join(name), files[name].1)
        };
        if let Some(name) = files.keys().filter(|name| is_in_the_way(name)).min() {
            return Err(Error::Input(format!(
                "{}: not written by `gen`, or changed since, so nothing was written; move it or choose another --out",
                escape_line(folder.join(name).display().to_string())
            )));
        }
        let failed = || format!("cannot write to {}", folder.display());
        fs::create_dir_all(folder).or_input(failed)?;
        let stage = tempfile::Builder::new()
            .prefix(".disprove-")
            .tempdir_in(folder)
            .or_input(failed)?;
        // The staged names have no extension, so that nothing takes them for cases.
        let mut moves = Vec::new();
        let text = Blob::from(
            (serde_json::to_string_pretty(manifest).or_judge(failed)? + "\n").into_bytes(),
        );
        for (name, content) in files
            .iter()
            .map(|(name, (content, _))| (name.as_str(), *content))
            .chain([(MANIFEST, &text)])
        {
            interrupt::check()?;
            let staged = stage.path().join(format!("staged{}x", moves.len()));
            File::create(&staged)
                .and_then(|mut file| io::copy(&mut content.reader(), &mut file))
                .or_input(failed)?;
            moves.push((staged, folder.join(name)));
        }
        for (staged, path) in moves {
            fs::rename(staged, path).or_input(failed)?;
        }
        // A case of which the user changed one half is theirs now, and keeps its other half.
        let is_whole = |name: &String| {
            ["in", "out"]
                .iter()
                .map(|extension| Path::new(name).with_extension(extension))
                .all(|half| {
                    earlier.iter().any(|ours| half == Path::new(ours))
                        || !folder.join(half).exists()
                })
        };
        let stale: Vec<_> = earlier
            .iter()
            .filter(|name| !files.contains_key(*name) && is_whole(name))
            .collect();
        stale
            .into_iter()
            .try_for_each(|name| fs::remove_file(folder.join(name)))
            .or_input(failed)
    }

    fn records(&self) -> Result<Vec<Record>> {
        let digits = self.entries.len().to_string().len().max(2);
        let record = |(number, entry): (usize, &Entry)| {
            Ok(Record {
                name: format!("{number:0digits$}-{}", entry.label),
                family: entry.family.clone(),
                seed: self.seed,
                index: entry.index,
                hash: entry.hash.clone(),
                answer_hash: sha256(&entry.answer.bytes()?),
                cross_checked: entry.is_cross_checked,
                groups: entry.groups.clone(),
            })
        };
        (1..).zip(&self.entries).map(record).collect()
    }

    pub fn manifest(&self, problem: &Problem) -> Result<Manifest> {
        let groups = problem
            .groups
            .iter()
            .map(|group| GroupRecord {
                name: group.name.clone(),
                points: group.points,
            })
            .collect();
        Ok(Manifest {
            schema: SCHEMA,
            problem: problem.name.clone(),
            seed: self.seed,
            groups,
            cases: self.records()?,
        })
    }
}
