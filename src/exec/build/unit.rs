//! A source as it will be compiled: read, decoded, named, adapted, and with its local files.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::language::Language;
use super::syntax::{Syntax, pattern};
use super::{Signature, adapter, imports, java};
use crate::base::{Context, Result, files, text};

const MAX_SOURCE: u64 = 16 << 20;

pub struct Unit {
    /// Laid out as they are on disk, below the deepest folder that holds them all.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    pub entry: PathBuf,
    /// The class to start, in Java.
    pub main: String,
    /// The entry's text without comments.
    pub code: String,
    pub is_adapted: bool,
    /// Where the entry is, if it can be run there as it is.
    pub original: Option<PathBuf>,
}

impl Unit {
    pub fn read(
        path: &Path,
        language: &Language,
        method: Option<&Signature>,
        is_trusted: bool,
    ) -> Result<Self> {
        let syntax = language.syntax;
        let saved = read(path).or_input(|| path.display())?;
        let folder = fs::canonicalize(files::parent(path)).or_input(|| path.display())?;
        let original = folder.join(path.file_name().unwrap_or_default());

        let text = text::decode(&saved);
        let adapted = method.and_then(|method| adapter::adapt(&text, syntax, method));
        let (is_adapted, text) = (adapted.is_some(), adapted.unwrap_or(text));
        let code = syntax.without_comments(&text);
        let mut all = imports::local(&original, &code, syntax, is_trusted)?;

        let classes = (syntax == Syntax::Java).then(|| java::Classes::of(&text));
        let name = match &classes {
            Some(classes) => classes.file_name(),
            None => file_name(path, language),
        };
        let main = classes.map(|classes| classes.main).unwrap_or_default();
        let content = if is_adapted || wants_utf8(syntax, &saved) {
            text.into_bytes()
        } else {
            text::without_bom(&saved).into_owned()
        };
        let entry = folder.join(name);
        let is_unchanged = content == saved && entry == original;
        all.insert(entry.clone(), content);

        let holds_all = |top: &&Path| all.keys().all(|path| path.starts_with(top));
        let top = folder.ancestors().find(holds_all).unwrap_or(Path::new("/"));
        let below = |path: &Path| Path::new("src").join(path.strip_prefix(top).unwrap_or(path));
        Ok(Self {
            entry: below(&entry),
            files: all
                .into_iter()
                .map(|(path, content)| (below(&path), content))
                .collect(),
            main,
            code,
            is_adapted,
            original: is_unchanged.then_some(original),
        })
    }

    /// One of our own sources.
    pub fn own(name: &str, text: &str) -> Self {
        let entry = Path::new("src").join(name);
        Self {
            files: BTreeMap::from([(entry.clone(), text.into())]),
            entry,
            main: String::new(),
            code: String::new(),
            is_adapted: false,
            original: None,
        }
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|(path, content)| {
            let path = folder.join(path);
            fs::create_dir_all(files::parent(&path))?;
            fs::write(path, content)
        })
    }
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut content = Vec::new();
    File::open(path)?
        .take(MAX_SOURCE + 1)
        .read_to_end(&mut content)?;
    if content.len() as u64 > MAX_SOURCE {
        return Err(io::Error::other(
            "larger than the limit of 16 MiB for a source file",
        ));
    }
    Ok(content)
}

/// C takes any bytes, and its string literals must keep theirs. Python may declare an encoding.
fn wants_utf8(syntax: Syntax, saved: &[u8]) -> bool {
    match syntax {
        Syntax::C | Syntax::Cpp | Syntax::Other => false,
        Syntax::Python => {
            !pattern(r"^(?:.*\n)?[ \t]*#.*coding[:=]").is_match(&String::from_utf8_lossy(saved))
        }
        _ => true,
    }
}

/// The user's own name where possible, since compilers and crashes quote it.
fn file_name(path: &Path, language: &Language) -> String {
    if let Some(name) = language
        .file_name
        .as_deref()
        .and_then(|name| Path::new(name).file_name())
    {
        return name.to_string_lossy().into_owned();
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let is_listed = language.extensions.iter().any(|known| known == extension);
    let extension = if is_listed {
        extension.to_owned()
    } else {
        extension.to_lowercase()
    };
    // A compiler would take these for an option, and for a file of options.
    let guard = if stem.starts_with(['-', '@']) {
        "_"
    } else {
        ""
    };
    // It would import itself in place of the module that it is named for.
    let is_shadow = language.syntax == Syntax::Python && imports::is_python_module(stem);
    format!(
        "{guard}{stem}{}.{extension}",
        if is_shadow { "_" } else { "" }
    )
}
