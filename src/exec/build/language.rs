//! The table of languages: the built-in one, with the user's laid over it.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::syntax::{Syntax, pattern};
use crate::base::text::{self, escape_line};
use crate::base::{Blob, Context, Error, Result};
use crate::exec::Options;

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
        shlex::split(&command)
            .map(Self)
            .ok_or("a quote is not closed".into())
    }
}

impl Template {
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

/// In order of precedence.
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn load(options: &Options) -> Result<Self> {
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
        let at = |offset: usize| {
            let breaks = memchr::memchr_iter(b'\n', &changes.as_bytes()[..offset]);
            format!("{file}:{}", breaks.count() + 1)
        };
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
            let language: Language = keys.try_into().or_input(|| file)?;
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
            ranked.push((rank, language));
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(Self(
            ranked.into_iter().map(|(_, language)| language).collect(),
        ))
    }

    pub fn of(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let taking = |extension: &str| {
            let takes = |known: &String| known.trim_start_matches('.') == extension;
            self.0
                .iter()
                .find(|language| language.extensions.iter().any(takes))
        };
        taking(extension).or_else(|| taking(&extension.to_lowercase()))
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
    fn errors_name_the_line() {
        let error = |changes| {
            Languages::with(changes, "l.toml", &[])
                .err()
                .unwrap()
                .to_string()
        };
        assert!(error("[c]\n\nflags = 1").starts_with("l.toml:3: unknown field `flags`"));
        assert!(error("[c]\nrun = '{exe}'").starts_with("l.toml:2: unknown placeholder {exe}"));
        assert!(error("[c]\ntime = { times = nan }").starts_with("l.toml:2: found NaN"));
        assert_eq!(
            error("\n[d]\nrun = 'x'"),
            "l.toml:2: `d` needs `extensions` and `run`"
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
