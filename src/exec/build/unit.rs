//! A program's files as the compiler will see them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::language::Language;
use crate::base::files;

#[derive(Default)]
pub struct Unit {
    /// Below `src`, laid out as they are on disk below the deepest folder that holds them all.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// The file to start. The compiler runs in its folder.
    pub entry: PathBuf,
    /// The files that the compiler is given. They pull in the others.
    pub sources: Vec<PathBuf>,
    /// Added to the compiler's command.
    pub flags: Vec<String>,
    /// The class to start, in Java.
    pub main: String,
    /// The user's own main file, as they would name it, and its text without comments.
    pub shown: PathBuf,
    pub code: String,
    /// For the copy of each source, the user's file as they would name it.
    pub origins: BTreeMap<PathBuf, PathBuf>,
    pub is_adapted: bool,
    /// Where the entry is, if it can be run there as it is.
    pub original: Option<PathBuf>,
}

impl Unit {
    /// One of our own sources.
    pub fn own(name: &str, text: &str) -> Self {
        let mut unit = Self {
            entry: Path::new("src").join(name),
            ..Self::default()
        };
        unit.files.insert(unit.entry.clone(), text.into());
        unit.sources.push(unit.entry.clone());
        unit
    }

    /// Puts a file beside the entry, and gives its path.
    pub fn add_file(&mut self, name: &str, text: &str) -> PathBuf {
        let path = self.entry.with_file_name(name);
        self.files.insert(path.clone(), text.into());
        path
    }

    /// Puts a file beside the entry, and has the compiler build it too.
    pub fn add_source(&mut self, name: &str, text: &str) {
        let path = self.add_file(name, text);
        self.sources.push(path);
    }

    /// The text of all its files that are in `language`, without comments.
    pub(super) fn all_code(&self, language: &Language) -> String {
        let own = self.files.iter().filter(|(path, _)| language.takes(path));
        own.map(|(_, content)| {
            language
                .syntax
                .without_comments(&String::from_utf8_lossy(content))
                + "\n"
        })
        .collect()
    }

    pub(super) fn write(&self, folder: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|(path, content)| {
            let path = folder.join(path);
            fs::create_dir_all(files::parent(&path))?;
            fs::write(path, content)
        })
    }
}
