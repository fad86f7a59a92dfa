//! A package's files, and writing them whole or not at all.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::yaml;
use crate::base::{Blob, Context, Error, Result, files, interrupt};
use crate::exec::os;

const STAGING: &str = ".disprove-";

#[derive(Debug, Default)]
pub struct Package {
    files: BTreeMap<String, Entry>,
    /// What the format cannot hold, and what was changed to fit it. Not escaped.
    pub notes: Vec<String>,
    /// Whether an archive holds one folder of its own name, and the files inside that.
    pub(super) is_wrapped: bool,
}

#[derive(Debug)]
enum Entry {
    Plain(Blob),
    Executable(Blob),
    /// The same as the file at this path. A folder has a link, and an archive has a copy: many
    /// readers of archives would take a link's target for its content.
    Same(String),
}

/// A place where nothing of the user's is.
#[derive(Debug)]
pub struct Destination {
    path: PathBuf,
    pub is_archive: bool,
    /// The folder's name, or the archive's without its extension.
    pub name: String,
}

impl Destination {
    pub fn new(path: &Path) -> Result<Self> {
        let is_archive = path.extension().is_some_and(|found| {
            ["zip", "kpp"]
                .iter()
                .any(|known| found.eq_ignore_ascii_case(known))
        });
        let is_empty_folder = |found: fs::Metadata| {
            found.is_dir() && fs::read_dir(path).is_ok_and(|mut inside| inside.next().is_none())
        };
        let is_free = path
            .symlink_metadata()
            .map_or(true, |found| !is_archive && is_empty_folder(found));
        let name = if is_archive {
            path.file_stem()
        } else {
            path.file_name()
        };
        match name {
            Some(name) if is_free => Ok(Self {
                path: path.components().collect(),
                is_archive,
                name: name.to_string_lossy().into_owned(),
            }),
            _ => Err(Error::Input(format!(
                "{} already exists, and export overwrites nothing; remove it or choose another --out",
                path.display()
            ))),
        }
    }
}

impl Package {
    pub(super) fn add(&mut self, path: impl Into<String>, content: &Blob) {
        self.insert(path.into(), Entry::Plain(content.clone()));
    }

    pub(super) fn add_text(&mut self, path: impl Into<String>, text: &str) {
        self.add(path, &text.into());
    }

    pub(super) fn add_yaml(&mut self, path: impl Into<String>, value: &Value) {
        let text = yaml::document(value);
        if !text.is_empty() {
            self.add_text(path, &text);
        }
    }

    pub(super) fn add_executable(&mut self, path: &str, content: Blob) {
        self.insert(path.into(), Entry::Executable(content));
    }

    /// Adds a file of the user's, or a folder with all that it holds.
    pub(super) fn add_copy(&mut self, path: &str, from: &Path) -> Result<()> {
        for entry in WalkDir::new(from).follow_links(true) {
            let file = entry.or_input(|| from.display())?.into_path();
            let below = file.strip_prefix(from).unwrap_or(&file).iter();
            let path = below.fold(path.to_owned(), |path, part| {
                format!("{path}/{}", part.display())
            });
            if file.is_file() && !self.files.contains_key(&path) {
                let content = Blob::open(&file)?;
                match *content.head(2)? == *b"#!" {
                    true => self.add_executable(&path, content),
                    false => self.add(path, &content),
                }
            }
        }
        Ok(())
    }

    /// Adds the file at `original` under another name too.
    pub(super) fn add_again(&mut self, path: String, original: String) {
        self.insert(path, Entry::Same(original));
    }

    fn insert(&mut self, path: String, entry: Entry) {
        let earlier = self.files.insert(path, entry);
        assert!(earlier.is_none(), "a layout gives each file its own path");
    }

    pub(super) fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// Writes under a hidden name, and renames that once it is whole.
    pub fn write(&self, to: &Destination) -> Result<()> {
        let failed = || format!("cannot write {}", to.path.display());
        let folder = files::parent(&to.path);
        fs::create_dir_all(folder).or_input(failed)?;
        let mut staging = tempfile::Builder::new();
        staging.prefix(STAGING);
        if to.is_archive {
            let staged = staging
                .make_in(folder, |path| File::create_new(path))
                .or_input(failed)?;
            let root = if self.is_wrapped {
                format!("{}/", to.name)
            } else {
                String::new()
            };
            let mut archive = ZipWriter::new(BufWriter::new(staged.as_file()));
            for (path, entry) in &self.files {
                interrupt::check()?;
                self.archive(&mut archive, &format!("{root}{path}"), entry)
                    .or_input(failed)?;
            }
            archive
                .finish()
                .or_input(failed)?
                .flush()
                .or_input(failed)?;
            staged
                .persist_noclobber(&to.path)
                .map_err(|refused| refused.error)
                .or_input(failed)?;
        } else {
            let mut staged = staging.tempdir_in(folder).or_input(failed)?;
            // Links go last, since on Windows each is a copy of its file.
            let mut entries: Vec<_> = self.files.iter().collect();
            entries.sort_by_key(|(_, entry)| matches!(entry, Entry::Same(_)));
            for (path, entry) in entries {
                interrupt::check()?;
                place(staged.path(), path, entry).or_input(failed)?;
            }
            // Renaming a folder replaces nothing but an empty one.
            fs::rename(staged.path(), &to.path).or_input(failed)?;
            staged.disable_cleanup(true);
        }
        Ok(())
    }

    fn archive(
        &self,
        archive: &mut ZipWriter<BufWriter<&File>>,
        path: &str,
        entry: &Entry,
    ) -> io::Result<()> {
        let (content, mode) = match entry {
            Entry::Plain(content) => (content, 0o644),
            Entry::Executable(content) => (content, 0o755),
            Entry::Same(original) => return self.archive(archive, path, &self.files[original]),
        };
        // A fixed date, so that the same package is the same bytes.
        let options = SimpleFileOptions::default()
            .last_modified_time(DateTime::default())
            .unix_permissions(mode);
        archive.start_file(path, options)?;
        io::copy(&mut content.reader(), archive).map(drop)
    }
}

fn place(root: &Path, path: &str, entry: &Entry) -> io::Result<()> {
    let whole = root.join(path);
    fs::create_dir_all(files::parent(&whole))?;
    let (content, mut file) = match entry {
        Entry::Plain(content) => (content, File::create_new(whole)?),
        Entry::Executable(content) => (content, os::create_executable(&whole)?),
        Entry::Same(original) => {
            return os::symlink("../".repeat(path.matches('/').count()) + original, whole);
        }
    };
    io::copy(&mut content.reader(), &mut file).map(drop)
}
