//! The table of languages: the built-in one, with the user's laid over it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::syntax::{Syntax, pattern};
use crate::base::text::{self, Position, escape_line};
use crate::base::{Blob, Context, Error, Result};
use crate::exec::{CompileFlags, Dialect, Options};

const BUILT_IN: &str = include_str!("languages.toml");
const MAX_FILE: u64 = 1 << 20;

const PLACEHOLDERS: [&str; 9] = [
    "source",
    "program",
    "folder",
    "shared",
    "main",
    "standard",
    "memory_mib",
    "quarter_mib",
    "stack_kib",
];

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    pub extensions: Vec<String>,
    /// Used only when `--prefer` names it.
    pub by_choice: bool,
    pub syntax: Syntax,
    /// What the source must be called.
    pub file_name: Option<String>,
    pub compile: Template,
    /// Tried in turn as `{standard}`, since a contestant would have chosen one that works.
    pub standards: Vec<String>,
    pub run: Template,
    pub env: BTreeMap<String, String>,
    /// More that a confined compiler or program may read.
    pub read: Vec<PathBuf>,
    pub warm: bool,
    /// In seconds.
    pub time: Allowance,
    /// In MiB.
    pub memory: Allowance,
    /// It stands for a folder's own `build` and `run` scripts.
    #[serde(skip)]
    pub is_scripted: bool,
    /// Tools that those scripts may call, if they are installed.
    #[serde(skip)]
    pub optional_tools: Vec<String>,
}

impl Language {
    /// Whether `path` has one of its extensions.
    pub fn takes(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        // `.C` is C++, not C.
        self.lists(&extension) || (extension != "C" && self.lists(&extension.to_lowercase()))
    }

    fn lists(&self, extension: &str) -> bool {
        (self.extensions.iter()).any(|known| known.trim_start_matches('.') == extension)
    }

    /// C's flags go last, as libraries must follow the sources. Other compilers want theirs first.
    fn add_flags(&mut self, flags: &[String]) {
        let words = &mut self.compile.0;
        let source = words.iter().position(|word| word == "{source}");
        let at = source
            .filter(|_| !self.syntax.is_c())
            .unwrap_or(words.len());
        words.splice(at..at, flags.iter().cloned());
    }

    /// Adds what Windows and macOS need for a build that behaves like a judge's.
    fn suit_system(&mut self) {
        // The most that macOS allows on Apple's processors. Its `setrlimit` gives only 64 MiB.
        const STACK: &str = "-Wl,-stack_size,0x20000000";
        if cfg!(windows) && self.syntax.is_c() {
            // Some MinGW builds have no such library, and the others link it without being asked.
            self.compile.0.retain(|word| word != "-pthread");
            // The PATH may lead to another compiler's DLLs, and the system's `printf` lacks `%Lf`.
            self.add_flags(&["-static".into(), "-D__USE_MINGW_ANSI_STDIO=1".into()]);
        } else if cfg!(target_os = "macos") && self.syntax.is_c() {
            self.add_flags(&[STACK.into()]);
        } else if cfg!(target_os = "macos") && self.syntax == Syntax::Rust {
            self.add_flags(&[format!("-Clink-arg={STACK}")]);
        }
    }

    fn follow_kattis(&mut self) {
        let is_mark =
            |word: &str| pattern(r"(?i)^(?:-D)?(?:ONLINE_JUDGE|BOJ)(?:=1)?$").is_match(word);
        self.env.retain(|name, _| !is_mark(name));
        for command in [&mut self.compile, &mut self.run] {
            for word in std::mem::take(&mut command.0) {
                match &*word {
                    "-Xss{stack_kib}k" => command.0.push("-Xss64m".into()),
                    _ if !is_mark(&word) => command.0.push(word),
                    _ if word.starts_with('-') => {}
                    // It is the value of the flag before it, such as `--cfg`.
                    _ => drop(command.0.pop()),
                }
            }
        }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Allowance {
    pub times: Amount,
    pub plus: Amount,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            times: Amount(1.0),
            plus: Amount(0.0),
        }
    }
}

impl Allowance {
    pub fn on(self, limit: f64) -> f64 {
        limit * self.times.0 + self.plus.0
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Amount(f64);

impl TryFrom<f64> for Amount {
    type Error = String;

    fn try_from(amount: f64) -> Result<Self, String> {
        (0.0..=10_000.0)
            .contains(&amount)
            .then_some(Self(amount))
            .ok_or_else(|| format!("found {amount}, expected 0..=10000"))
    }
}

/// A command with `{placeholders}`. It is split into words first, so no value can become two.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(try_from = "String")]
pub struct Template(pub Vec<String>);

impl TryFrom<String> for Template {
    type Error = String;

    fn try_from(command: String) -> Result<Self, String> {
        let placeholder = pattern(r"\{([a-z_]+)\}");
        let mut names = placeholder.captures_iter(&command);
        if let Some(unknown) = names.find(|found| !PLACEHOLDERS.contains(&&found[1])) {
            let known = PLACEHOLDERS.join(", ");
            return Err(format!(
                "unknown placeholder {}: expected one of {known}",
                &unknown[0]
            ));
        }
        text::split_command(&command)
            .map(Self)
            .ok_or("a quote is not closed".into())
    }
}

impl Template {
    /// A compile command without its source, its output and its libraries.
    pub fn flags_only(&self) -> Self {
        let is_flag = |word: &&String| {
            !["{source}", "{program}", "{folder}"]
                .iter()
                .any(|name| word.contains(name))
                && !["-o", "-l", "-Wl,"]
                    .iter()
                    .any(|start| word.starts_with(start))
        };
        Self(self.0.iter().filter(is_flag).cloned().collect())
    }

    /// The installed program that it starts, if it is not one that was just built.
    pub fn tool(&self) -> Option<&str> {
        self.0
            .first()
            .map(String::as_str)
            .filter(|word| !word.contains('{'))
    }
}

/// What placeholders stand for.
#[derive(Debug, Clone, Default)]
pub struct Values(Vec<(&'static str, OsString)>);

impl Values {
    pub fn with(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.0.insert(0, (name, value.as_ref().to_owned()));
        self
    }

    pub fn fill(&self, mut word: &str) -> OsString {
        let mut filled = OsString::new();
        while let Some((before, after)) = word.split_once('{') {
            filled.push(before);
            let (value, rest) = (self.0.iter())
                .find_map(|(name, value)| {
                    Some((&**value, after.strip_prefix(name)?.strip_prefix('}')?))
                })
                .unwrap_or((OsStr::new("{"), after));
            filled.push(value);
            word = rest;
        }
        filled.push(word);
        filled
    }
}

/// By name, in order of precedence.
pub struct Languages(Vec<(String, Language)>);

impl Languages {
    pub fn load(options: &Options) -> Result<Self> {
        let mut languages = Self::read(options)?;
        if options.setup.dialect == Dialect::Kattis {
            languages
                .0
                .iter_mut()
                .for_each(|(_, language)| language.follow_kattis());
        }
        for CompileFlags {
            language: wanted,
            words,
        } in &options.setup.compile_flags
        {
            wanted
                .as_deref()
                .map(|name| languages.named(name))
                .transpose()?;
            for (name, language) in &mut languages.0 {
                let is_meant = wanted
                    .as_ref()
                    .map_or(language.syntax.is_c(), |it| it == name);
                if is_meant && !language.compile.0.is_empty() {
                    language.add_flags(words);
                }
            }
        }
        Ok(languages)
    }

    fn read(options: &Options) -> Result<Self> {
        let usual = dirs::config_dir().map(|folder| folder.join("disprove/languages.toml"));
        let Some(path) = options
            .languages
            .clone()
            .or(usual.filter(|path| path.exists()))
        else {
            return Self::with("", "", &options.prefer);
        };
        let (name, file) = (path.display().to_string(), Blob::open(&path)?);
        if file.len() > MAX_FILE {
            return Err(Error::Input(format!(
                "{name}: larger than the limit of 1 MiB"
            )));
        }
        // A table copied from a web page has no-break spaces.
        let changes = text::decode(&file.bytes()?).replace('\u{a0}', " ");
        Self::with(&changes, &name, &options.prefer)
    }

    fn with(changes: &str, file: &str, prefer: &[String]) -> Result<Self> {
        let at = |offset: usize| format!("{file}:{}", Position::of(changes.as_bytes(), offset));
        let flaw = |flaw: toml::de::Error| {
            let offset = flaw.span().map_or(0, |span| span.start.min(changes.len()));
            Error::Input(format!("{}: {}", at(offset), escape_line(flaw.message())))
        };
        // Reading the changes alone first is what gives errors their lines.
        let named: BTreeMap<toml::Spanned<String>, Language> =
            toml::from_str(changes).map_err(flaw)?;
        let mut tables: BTreeMap<String, toml::Table> =
            toml::from_str(BUILT_IN).expect("a valid table");
        for (name, keys) in
            toml::from_str::<BTreeMap<String, toml::Table>>(changes).map_err(flaw)?
        {
            tables.entry(name).or_default().extend(keys);
        }
        if let Some(unknown) = prefer.iter().find(|name| !tables.contains_key(*name)) {
            let known = tables.into_keys().collect::<Vec<_>>().join(", ");
            return Err(Error::Input(format!(
                "--prefer {unknown}: expected one of {known}"
            )));
        }
        let mut ranked = Vec::new();
        for (name, keys) in tables {
            let mut language: Language = keys.try_into().or_input(|| file)?;
            if !language.compile.0.is_empty() {
                language.suit_system();
            }
            let place = named
                .get_key_value(name.as_str())
                .map(|(key, _)| key.span().start);
            if language.extensions.is_empty() || language.run.0.is_empty() {
                let (place, name) = (at(place.unwrap_or(0)), escape_line(name));
                return Err(Error::Input(format!(
                    "{place}: `{name}` needs `extensions` and `run`"
                )));
            }
            let rank = (!prefer.contains(&name), language.by_choice, place.is_none());
            ranked.push((rank, (name, language)));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(Self(
            ranked.into_iter().map(|(_, language)| language).collect(),
        ))
    }

    pub fn of(&self, path: &Path) -> Option<&Language> {
        let all = || self.0.iter().map(|(_, language)| language);
        let extension = path.extension()?.to_str()?;
        (all().find(|it| it.lists(extension))).or_else(|| all().find(|it| it.takes(path)))
    }

    pub fn named(&self, name: &str) -> Result<&Language> {
        let found = self.0.iter().find(|(known, _)| known == name);
        found.map(|(_, language)| language).ok_or_else(|| {
            let known: Vec<_> = self.0.iter().map(|(name, _)| name.as_str()).collect();
            let (name, known) = (escape_line(name), known.join(", "));
            Error::Input(format!(
                "there is no language `{name}`: expected one of {known}"
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tool(changes: &str, prefer: &[String], file: &str) -> String {
        let languages = Languages::with(changes, "l.toml", prefer).unwrap();
        languages.of(Path::new(file)).unwrap().compile.0[0].clone()
    }

    #[test]
    fn chooses_by_extension_and_preference() {
        assert_eq!(tool("", &[], "a.py"), "python3");
        assert_eq!(tool("", &["pypy".into()], "a.py"), "pypy3");
        assert_eq!(tool("", &[], "a.C"), "g++");
        assert_eq!(tool("", &[], "A.CPP"), "g++");
        assert_eq!(
            tool("[cpp]\ncompile = 'clang++ {source}'", &[], "a.cc"),
            "clang++"
        );
        assert_eq!(tool("[pypy]\nby_choice = false", &[], "a.py"), "pypy3");
    }

    #[test]
    fn kattis_defines_no_judge_and_gives_java_its_stack() {
        let mut languages = Languages::with("", "", &[]).unwrap();
        languages
            .0
            .iter_mut()
            .for_each(|(_, language)| language.follow_kattis());
        let table = format!("{:?}", languages.0).to_lowercase();
        assert!(
            !["online_judge", "boj", "--cfg", "-tags"]
                .iter()
                .any(|word| table.contains(word))
        );
        assert!(
            languages
                .named("java")
                .unwrap()
                .run
                .0
                .contains(&"-Xss64m".into())
        );
        assert!(
            languages
                .named("c")
                .unwrap()
                .compile
                .0
                .contains(&"-fsigned-char".into())
        );
    }

    #[test]
    fn errors_name_the_line() {
        let error = |changes| {
            Languages::with(changes, "l.toml", &[])
                .err()
                .unwrap()
                .to_string()
        };
        assert!(error("[c]\n\nflags = 1").starts_with("l.toml:3:1: unknown field `flags`"));
        assert!(error("[c]\nrun = '{exe}'").starts_with("l.toml:2:7: unknown placeholder {exe}"));
        assert!(error("[c]\ntime = { times = nan }").starts_with("l.toml:2:18: found NaN"));
        assert_eq!(
            error("\n[d]\nrun = 'x'"),
            "l.toml:2:2: `d` needs `extensions` and `run`"
        );
    }

    #[test]
    fn a_value_is_not_filled_in_again() {
        let values = Values::default()
            .with("source", "{main} x")
            .with("main", "M");
        assert_eq!(values.fill("{{source}}{main}"), "{{main} x}M");
    }
}
