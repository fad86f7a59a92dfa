//! Making a unit from the user's files: reading, decoding and naming the sources, adding graders and
//! an adapter, and choosing the entry.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::imports::{self, MAX_BYTES, normal, read, relative};
use super::language::{Language, Languages};
use super::syntax::{Syntax, pattern};
use super::unit::Unit;
use super::{Signature, adapter, folder, java};
use crate::base::{Context, Error, Result, files, text};

/// What a unit is made from.
pub struct Parts<'a> {
    /// A file or a folder.
    pub path: &'a Path,
    /// That file, or the files of that folder.
    pub files: &'a [PathBuf],
    /// The text to take in place of that file's.
    pub edited: Option<&'a str>,
    pub entry: Option<&'a str>,
    pub graders: &'a [&'a PathBuf],
    /// Whether a program with its own `main` does without the graders' sources, as a reference may.
    pub may_stand_alone: bool,
    pub method: Option<&'a Signature>,
    pub language: &'a Language,
    pub languages: &'a Languages,
    pub is_trusted: bool,
}

/// A source in the program's language.
struct SourceFile {
    shown: PathBuf,
    /// An absolute path: where its copy goes, among the program's real files.
    place: PathBuf,
    content: Vec<u8>,
    code: String,
    /// In Java, the class to start.
    main: String,
    is_grader: bool,
    /// Whether `content` and `place` are those of the file on disk.
    is_unchanged: bool,
}

/// A unit's files while they are gathered, by absolute path.
struct Gathering<'a> {
    parts: &'a Parts<'a>,
    root: PathBuf,
    sources: Vec<SourceFile>,
    others: BTreeMap<PathBuf, Vec<u8>>,
    bytes: usize,
}

impl Unit {
    pub(super) fn read(parts: &Parts<'_>) -> Result<Self> {
        let (path, syntax) = (parts.path, parts.language.syntax);
        let home = if path.is_dir() {
            path
        } else {
            files::parent(path)
        };
        let mut all = Gathering {
            parts,
            root: dunce::canonicalize(home).or_input(|| path.display())?,
            sources: Vec::new(),
            others: BTreeMap::new(),
            bytes: 0,
        };
        for file in parts.files {
            all.add(file, path, false)?;
        }
        let adapter = all.adapt();
        all.add_graders()?;

        let imported: BTreeSet<_> = all
            .sources
            .iter()
            .flat_map(|it| all.imports_of(it))
            .collect();
        let own = all.entry(&imported, false)?;
        let entry = all.entry(&imported, true)?;
        let mut unit = Self {
            entry: entry.map_or_else(|| all.root.join("run"), |it| it.place.clone()),
            main: entry.map(|it| it.main.clone()).unwrap_or_default(),
            shown: own.map_or(path, |it| &it.shown).into(),
            code: own.map(|it| it.code.clone()).unwrap_or_default(),
            is_adapted: adapter.is_some(),
            ..Self::default()
        };
        if all.sources.iter().all(|it| it.is_unchanged) && entry.is_some() && adapter.is_none() {
            unit.original = Some(unit.entry.clone());
        }
        let is_compiled = |source: &&SourceFile| {
            // A named entry leaves out the folder's other programs, whose `main` would clash with it.
            let is_rival =
                parts.entry.is_some() && syntax != Syntax::Java && syntax.has_main(&source.code);
            let is_other_package =
                syntax == Syntax::Go && source.place.parent() != unit.entry.parent();
            let is_linked = syntax.links_sources() && !imported.contains(&source.place);
            source.place == unit.entry
                || (is_linked && !is_rival && !is_other_package)
                || (syntax == Syntax::Python && own.is_some_and(|own| own.place == source.place))
        };
        unit.sources = all
            .sources
            .iter()
            .filter(is_compiled)
            .map(|it| it.place.clone())
            .collect();

        let origins: Vec<_> = all
            .sources
            .iter()
            .map(|it| (it.place.clone(), it.shown.clone()))
            .collect();
        let mut files = all.others;
        files.extend(all.sources.into_iter().map(|it| (it.place, it.content)));
        let holds_all = |top: &&Path| files.keys().all(|path| path.starts_with(top));
        let top = all.root.ancestors().find(holds_all).unwrap_or(&all.root);
        let below = |path: &Path| Path::new("src").join(relative(path, top));
        unit.entry = below(&unit.entry);
        unit.origins = origins
            .into_iter()
            .map(|(place, shown)| (below(&place), shown))
            .collect();
        unit.sources.iter_mut().for_each(|path| *path = below(path));
        unit.files = files
            .into_iter()
            .map(|(path, content)| (below(&path), content))
            .collect();
        if let Some(adapter) = adapter {
            adapter.attach(&mut unit);
        }
        Ok(unit)
    }
}

impl Gathering<'_> {
    /// Adds `file`, which the user named as `named` or found below it, with the files that it pulls in.
    fn add(&mut self, file: &Path, named: &Path, is_grader: bool) -> Result<()> {
        let (language, syntax) = (self.parts.language, self.parts.language.syntax);
        let is_alone = file == named && !is_grader;
        let home = if file == named {
            files::parent(file)
        } else {
            named
        };
        let home = dunce::canonicalize(home).or_input(|| file.display())?;
        let real = match file.strip_prefix(named) {
            Ok(below) if file != named => home.join(below),
            _ => home.join(file.file_name().unwrap_or_default()),
        };
        // A link in a stranger's folder could lead to the answers, or to any file of the user's.
        let leads_out =
            file != named && !dunce::canonicalize(&real).is_ok_and(|it| it.starts_with(&home));
        let saved = match (self.parts.edited.filter(|_| is_alone), read(file)) {
            (Some(text), _) => text.into(),
            // A folder may hold anything, such as a large executable or test of its author's.
            (_, Err(_)) if file != named && !language.takes(file) => return Ok(()),
            (_, saved) => saved.or_input(|| file.display())?,
        };
        if leads_out && !self.parts.is_trusted && !self.is_code(&real, &saved) {
            return Ok(());
        }
        self.bytes += saved.len();
        if self.bytes > MAX_BYTES {
            let named = named.display();
            return Err(Error::Input(format!(
                "{named}: larger than the limit of 64 MiB for a program"
            )));
        }
        // A grader's files are copied to the solution's folder, as a judge does.
        let moved = |path: &Path| normal(&self.root.join(relative(path, &home)));
        let is_source = is_alone
            || language.takes(file)
            || (syntax == Syntax::Cpp && file.extension().is_some_and(|it| it == "c"));
        let is_go_test = file.to_string_lossy().ends_with("_test.go") && !is_alone;
        if !is_source || is_go_test {
            // A shell takes the carriage returns of a script saved on Windows for parts of its words.
            let is_script = language.is_scripted && saved.starts_with(b"#!");
            let content = match is_script && saved.contains(&b'\r') {
                true => text::decode(&saved).replace("\r\n", "\n").into_bytes(),
                false => saved,
            };
            self.others.insert(moved(&real), content);
            return Ok(());
        }

        let text = text::decode(&saved);
        let code = syntax.without_comments(&text);
        let pulled = imports::local(&real, &code, syntax, self.parts.is_trusted, &[])?;
        let pulled: Vec<_> = pulled
            .into_iter()
            .map(|(path, content)| (moved(&path), content))
            .collect();
        let (mut place, mut main) = (moved(&real), String::new());
        if syntax == Syntax::Java {
            let classes = java::Classes::of(&text);
            let is_whole = is_alone && self.parts.graders.is_empty();
            if let Some(class) = classes.public.as_deref().or(is_whole.then_some("Main")) {
                place.set_file_name(format!("{class}.java"));
            }
            main = classes.main;
        } else if is_alone {
            place.set_file_name(file_name(file, language));
        }
        let content = match wants_utf8(syntax, &saved) {
            true => text.into_bytes(),
            false => text::without_bom(&saved).into_owned(),
        };
        self.others.extend(pulled);
        self.sources.push(SourceFile {
            shown: file.into(),
            is_unchanged: content == saved && place == real,
            place,
            content,
            code,
            main,
            is_grader,
        });
        Ok(())
    }

    fn is_code(&self, link: &Path, content: &[u8]) -> bool {
        let target = dunce::canonicalize(link).unwrap_or_default();
        imports::is_source(link, content, Syntax::Cpp) || self.parts.languages.of(&target).is_some()
    }

    /// Readies a lone source for its adapter, if it needs one.
    fn adapt(&mut self) -> Option<adapter::Adapter> {
        let [source] = &mut self.sources[..] else {
            return None;
        };
        let syntax = self.parts.language.syntax;
        let (text, adapter) =
            adapter::adapt(&text::decode(&source.content), syntax, self.parts.method?)?;
        source.code = syntax.without_comments(&text);
        source.content = text.into_bytes();
        Some(adapter)
    }

    fn add_graders(&mut self) -> Result<()> {
        let Parts {
            language,
            languages,
            ..
        } = self.parts;
        let is_whole = |it: &SourceFile| language.syntax.has_main(&it.code);
        let stands_alone = self.parts.may_stand_alone && self.sources.iter().any(is_whole);
        let own = self.sources.len();
        for &named in self.parts.graders {
            fs::metadata(named).or_input(|| named.display())?;
            let files = if named.is_dir() {
                folder::files(named)?
            } else {
                vec![named.clone()]
            };
            for file in files {
                if languages.of(&file).is_none() || (language.takes(&file) && !stands_alone) {
                    self.add(&file, named, true)?;
                }
            }
        }
        if own == 1 && language.syntax != Syntax::Java {
            self.name_for_graders();
        }
        // A grader replaces the program's own file of the same name, which is usually a copy of it.
        let graders: Vec<_> = self.sources[own..]
            .iter()
            .map(|it| it.place.clone())
            .collect();
        self.sources
            .retain(|it| it.is_grader || !graders.contains(&it.place));
        Ok(())
    }

    /// Gives a lone solution the name that a grader imports it by, and one that no grader has.
    fn name_for_graders(&mut self) {
        let (solution, graders) = self.sources.split_first().expect("one source of its own");
        let is_grader = |path: &PathBuf| graders.iter().any(|it| it.place == *path);
        let is_library = self.imports_of(solution).iter().any(is_grader);
        let wanted: Vec<_> = (graders.iter().flat_map(|it| self.imports_of(it)))
            .filter(|path| path.parent() == Some(&self.root) && self.parts.language.takes(path))
            .filter(|path| !is_grader(path) && !path.ends_with("numpy.py"))
            .filter(|path| *path == solution.place || !self.others.contains_key(path))
            .collect();
        let place = match wanted.first() {
            Some(first) if !is_library && !wanted.contains(&solution.place) => first.clone(),
            _ if is_grader(&solution.place) => {
                let extension = solution.place.extension().unwrap_or_default();
                self.root.join("submission").with_extension(extension)
            }
            _ => return,
        };
        (self.sources[0].place, self.sources[0].is_unchanged) = (place, false);
    }

    fn imports_of(&self, source: &SourceFile) -> Vec<PathBuf> {
        let syntax = self.parts.language.syntax;
        let named = imports::candidates(&source.place, &[&self.root], &source.code, syntax);
        let paths = named
            .into_iter()
            .map(|(folder, name)| normal(&folder.join(name)));
        paths.filter(|path| *path != source.place).collect()
    }

    /// The source to start. Nothing for a folder that its own scripts build.
    fn entry(
        &self,
        imported: &BTreeSet<PathBuf>,
        counts_graders: bool,
    ) -> Result<Option<&SourceFile>> {
        let syntax = self.parts.language.syntax;
        let is_named = |source: &SourceFile, name: &str| {
            source.place.ends_with(name)
                || source.place.with_extension("").ends_with(name)
                || source.main == name
        };
        let rank = |source: &&SourceFile| {
            let is_script = matches!(syntax, Syntax::Python | Syntax::JavaScript | Syntax::Other);
            let usual = ["__main__", "main", "Main", "index"];
            (
                self.parts.entry.is_some_and(|name| !is_named(source, name)),
                imported.contains(&source.place),
                !is_script && !syntax.has_main(&source.code),
                source.is_grader,
                usual
                    .iter()
                    .position(|name| is_named(source, name))
                    .unwrap_or(usual.len()),
                !syntax.has_main(&source.code),
                source.place.components().count(),
            )
        };
        let sources = self
            .sources
            .iter()
            .filter(|it| counts_graders || !it.is_grader);
        let entry = sources.min_by_key(rank);
        let path = self.parts.path.display();
        match (entry, self.parts.entry) {
            _ if self.parts.language.is_scripted || !counts_graders => Ok(entry),
            (Some(entry), Some(name)) if !is_named(entry, name) => Err(Error::Input(format!(
                "{path}: the entry point {name:?} is not in it"
            ))),
            (Some(entry), _) => Ok(Some(entry)),
            (None, _) => Err(Error::Input(format!(
                "{path}: it holds no source in its language"
            ))),
        }
    }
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
    let required = language.file_name.as_deref().map(Path::new);
    if let Some(name) = required.and_then(Path::file_name) {
        return name.to_string_lossy().into_owned();
    }
    let mut name = path.file_name().unwrap_or_default().to_string_lossy();
    // On Windows, GCC loses the letters of an argument that the system's code page lacks.
    if cfg!(windows) && language.syntax.is_c() {
        name = name.replace(|letter: char| !letter.is_ascii(), "_").into();
    }
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let known = || {
        language
            .extensions
            .iter()
            .map(|it| it.trim_start_matches('.'))
    };
    let extension = (known().find(|it| *it == extension))
        .or_else(|| known().find(|it| it.eq_ignore_ascii_case(extension)))
        .or(known().next())
        .unwrap_or(extension);
    // A compiler would take these for an option, and for a file of options.
    let prefix = if stem.starts_with(['-', '@']) {
        "_"
    } else {
        ""
    };
    // It would import itself in place of the standard module of its name.
    let is_shadow = language.syntax == Syntax::Python && imports::is_python_module(stem);
    format!(
        "{prefix}{stem}{}.{extension}",
        if is_shadow { "_" } else { "" }
    )
}
