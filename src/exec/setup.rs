//! What a problem, a package or the command line says about building and running programs.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Component, Path, PathBuf};
use std::str::FromStr;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Setup {
    /// A program that solves the problem also finds its input under this name.
    pub input_file: Option<String>,
    /// Such a program may write its answer under this name instead of printing it.
    pub output_file: Option<String>,
    /// Files, or folders of them, that are built with every solution in their language.
    /// Those in no language, such as headers, go with every solution.
    pub graders: Vec<PathBuf>,
    /// Folders of headers and Python modules.
    pub include: Vec<PathBuf>,
    pub compile_flags: Vec<CompileFlags>,
    pub dialect: Dialect,
    /// The jury's programs below this folder are a stranger's, so they are confined. They may read it.
    pub package: Option<PathBuf>,
    /// What holds for one program only, by the path of its file or folder.
    pub programs: BTreeMap<PathBuf, ProgramSetup>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ProgramSetup {
    /// In a program of several files: the file, or the Java class, to start.
    pub entry: Option<String>,
    /// A name in the table of languages, to use whatever the extensions suggest.
    pub language: Option<String>,
    /// Added to the graders of the whole problem.
    pub graders: Vec<PathBuf>,
}

/// Which judges' build lines to follow.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    /// The table of languages as it is.
    #[default]
    Usual,
    /// Kattis and DOMjudge define no `ONLINE_JUDGE`, and give Java a stack of 64 MiB.
    Kattis,
}

/// Flags to add to a compiler's command: `-DLOCAL -std=c++20`, or `rust=-C overflow-checks`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CompileFlags {
    /// Without one, they are for C and C++.
    pub language: Option<String>,
    pub words: Vec<String>,
}

impl FromStr for CompileFlags {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (language, flags) = match text.split_once('=') {
            Some((name, flags)) if name.starts_with(char::is_alphabetic) => {
                (Some(name.trim().to_owned()), flags)
            }
            _ => (None, text),
        };
        let words = crate::base::text::split_command(flags).ok_or("a quote is never closed")?;
        if !words.first().is_some_and(|word| word.starts_with('-')) {
            return Err("expected flags such as `-DLOCAL`, or `rust=-C overflow-checks`".into());
        }
        let folders =
            words
                .iter()
                .enumerate()
                .filter_map(|(at, word)| match word.strip_prefix("-I")? {
                    "" => words.get(at + 1).map(String::as_str),
                    folder => Some(folder),
                });
        if let Some(folder) = folders
            .map(Path::new)
            .find(|it| it.is_relative() && *it != ".")
        {
            return Err(format!(
                "compilers run in a folder of their own, where `-I{}` finds nothing; name it with `include`",
                folder.display()
            ));
        }
        Ok(Self { language, words })
    }
}

impl fmt::Display for CompileFlags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(language) = &self.language {
            write!(f, "{language}=")?;
        }
        let words = shlex::try_join(self.words.iter().map(String::as_str));
        f.write_str(&words.unwrap_or_default())
    }
}

impl Setup {
    /// Checks a value for `input_file`, which must stay inside a program's working folder.
    pub fn input_name(name: &str) -> Result<String, String> {
        match depth(name) {
            Some(1..) => Ok(name.into()),
            _ => Err("expected a relative name without `..`, such as input.txt".into()),
        }
    }

    /// Checks a value for `output_file`. It has no folder, which a program could replace with a link.
    pub fn output_name(name: &str) -> Result<String, String> {
        match depth(name) {
            Some(1) => Ok(name.into()),
            _ => Err("expected a file name without a folder, such as output.txt".into()),
        }
    }
}

/// How many parts a relative file name has. Nothing if it is not one, or could lead upwards.
fn depth(name: &str) -> Option<usize> {
    let parts = Path::new(name).components();
    let mut parts = parts.filter(|part| *part != Component::CurDir);
    let depth = parts.try_fold(0, |depth, part| {
        matches!(part, Component::Normal(part) if part.len() <= 255).then_some(depth + 1)
    });
    depth.filter(|_| !name.ends_with(['/', '.']) && !name.contains(['\\', '\0']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_stay_inside_the_working_folder() {
        for name in ["", ".", "../a", "/a", "a/", "a/../b", "a\\b"] {
            assert!(Setup::input_name(name).is_err(), "{name}");
            assert!(Setup::output_name(name).is_err(), "{name}");
        }
        assert!(Setup::input_name("data/a.in").is_ok() && Setup::output_name("data/a").is_err());
        assert!(Setup::output_name("./a.out").is_ok());
    }

    #[test]
    fn flags_may_name_their_language() {
        for (text, language, count) in [
            ("-DN=5 '-DS=a b'", None, 2),
            ("rust=-C x=y", Some("rust"), 2),
        ] {
            let flags: CompileFlags = text.parse().unwrap();
            assert_eq!(
                (flags.language.as_deref(), flags.words.len()),
                (language, count)
            );
            assert_eq!(flags.to_string().parse(), Ok(flags));
        }
        for text in ["a.cpp", "-O2 -Ilib", "-I ../lib"] {
            assert!(text.parse::<CompileFlags>().is_err(), "{text}");
        }
    }
}
