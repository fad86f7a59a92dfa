//! A package's folder while it is being loaded: what the loaders of all formats share.

use std::fmt::Display;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use crate::base::text::{decode, escape_line};
use crate::base::{Blob, Context, Error, Result, files, units};
use crate::exec::Source;
use crate::problem::cases::{Case, CaseFlags, Content};
use crate::problem::package::{Generation, Maker, Package, Recipe, Submission, cache_folder};
use crate::problem::{Expectation, Invocation, Origin, Problem};

const MAX_SETTINGS: ByteSize = ByteSize::mib(1);
/// The most cases that a package may declare.
pub const MAX_CASES: usize = 100_000;

pub struct Folder {
    root: PathBuf,
    named: PathBuf,
    /// Where the programs are read from: `root`, unless a loader has rewritten them.
    pub programs: PathBuf,
    pub package: Package,
}

/// Where one of a case's files comes from.
pub enum Supply {
    Stored(PathBuf),
    Made(Maker),
}

impl Supply {
    /// An answer from the reference.
    pub const SOLVED: Self = Self::Made(Maker::Solver(None));

    /// An input from the generator at `path`. It is what that prints, or else the `file` that it writes.
    pub fn generated(path: impl Into<PathBuf>, args: Vec<String>, file: Option<String>) -> Self {
        Self::Made(Maker::Generator(Generation {
            command: Invocation {
                args,
                ..Invocation::file(path)
            },
            retries: Vec::new(),
            file,
        }))
    }
}

/// A file of settings, in whichever encoding an editor saved it.
pub fn read_text(path: &Path) -> Result<String> {
    let content = Blob::open(path)?;
    if content.len() > MAX_SETTINGS.as_u64() {
        return Err(Error::Input(format!(
            "{}: larger than a problem file's limit of {MAX_SETTINGS}",
            path.display()
        )));
    }
    Ok(decode(&content.bytes()?))
}

/// What `folder` holds, in the order of the names, without hidden files. Nothing if it is missing.
pub fn children(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).or_input(|| folder.display())? {
        let name = entry.or_input(|| folder.display())?.file_name();
        let is_litter = name == "__pycache__" || name == "__MACOSX";
        if !name.as_encoded_bytes().starts_with(b".") && !is_litter {
            found.push(folder.join(name));
        }
    }
    found.sort();
    Ok(found)
}

pub fn name_of(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default();
    name.to_string_lossy().into_owned()
}

pub fn stem_of(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension();
    extension.is_some_and(|found| extensions.iter().any(|it| found == *it))
}

/// Whether `path` may be a program. The rest is what lies beside one: headers, notes and binaries.
pub fn is_program(path: &Path) -> bool {
    const OTHERS: [&str; 20] = [
        "h", "hh", "hpp", "in", "out", "ans", "md", "txt", "yaml", "json", "desc", "class", "pyc",
        "o", "exe", "pdf", "disabled", "template", "bak", "orig",
    ];
    path.is_dir() || path.extension().is_some() && !has_extension(path, &OTHERS)
}

impl Folder {
    pub fn new(root: &Path, named: &Path) -> Self {
        // Names read better without a leading `./`.
        let plain = |path: &Path| path.strip_prefix(".").unwrap_or(path).to_owned();
        Self {
            root: root.to_owned(),
            named: plain(named),
            programs: root.to_owned(),
            package: Package {
                names_main_solution: true,
                ..Package::default()
            },
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.root.join(relative)
    }

    /// The path that the settings in `file` name, which must not lead out of the package.
    pub fn inside(&self, file: &str, named: &str) -> Result<PathBuf> {
        let named = named.replace('\\', "/");
        let mut parts = Path::new(&named).components();
        if parts.all(|part| matches!(part, path::Component::Normal(_) | path::Component::CurDir)) {
            return Ok(self.path(named));
        }
        Err(self.mistake(file, format!("`{named}` is outside the package")))
    }

    /// A path in the package as the user knows it.
    pub fn shown(&self, path: &Path) -> String {
        let relative = path.strip_prefix(&self.programs);
        let relative = relative.or(path.strip_prefix(&self.root)).unwrap_or(path);
        self.named.join(relative).display().to_string()
    }

    pub fn mistake(&self, file: impl AsRef<Path>, cause: impl Display) -> Error {
        Error::Input(escape_line(format!(
            "{}: {cause}",
            self.shown(file.as_ref())
        )))
    }

    pub fn unsupported(&self, file: impl AsRef<Path>, setting: impl Display) -> Error {
        self.mistake(file, format!("{setting} is not supported"))
    }

    /// Records that something which its judge's tool verifies goes unverified.
    pub fn leave_unverified(&mut self, file: impl AsRef<Path>, what: impl Display) {
        let note = self.mistake(file, what).to_string();
        self.package.unverified.push(note);
    }

    pub fn add_fault(&mut self, file: impl AsRef<Path>, what: impl Display) {
        let fault = self.mistake(file, what).to_string();
        self.package.faults.push(fault);
    }

    /// The settings in the YAML file at `path`. One that is missing or empty has the defaults.
    pub fn yaml<T: DeserializeOwned + Default>(&self, path: &Path) -> Result<T> {
        if !path.exists() {
            return Ok(T::default());
        }
        let text = read_text(path)?.replace('\u{a0}', " ");
        // As in YAML 1.2, a name such as `y` or `no` is text.
        let options = serde_saphyr::options! { strict_booleans: true };
        let parsed =
            serde_saphyr::from_str_with_options::<Option<T>>(&text, options).map_err(|error| {
                let message = error.without_snippet().to_string();
                self.mistake(
                    path,
                    message.replace("unknown field", "unsupported setting"),
                )
            });
        Ok(parsed?.unwrap_or_default())
    }

    pub fn seconds(&self, file: &str, key: &str, seconds: impl Display) -> Result<Duration> {
        units::duration(&seconds.to_string())
            .map_err(|it| self.mistake(file, format!("`{key}`: {it}")))
    }

    /// A bare number is MiB.
    pub fn size(&self, file: &str, key: &str, size: impl Display) -> Result<ByteSize> {
        units::size(&size.to_string()).map_err(|it| self.mistake(file, format!("`{key}`: {it}")))
    }

    pub fn submission(&self, path: &Path, expectation: Expectation) -> Submission {
        Submission {
            name: self.shown(path),
            source: Source::File(path.to_owned()),
            expectation: Some(expectation),
            obstacle: None,
        }
    }

    /// Adds a case. A file that is to be made gets its place in the cache when loading finishes.
    pub fn add_case(
        &mut self,
        name: String,
        input: Supply,
        answer: Option<Supply>,
        flags: CaseFlags,
    ) {
        let case = self.package.cases.len();
        let mut content = |supply| {
            let maker = match supply {
                Supply::Stored(path) => return Content::File(path),
                Supply::Made(maker) => maker,
            };
            self.package.recipes.push(Recipe {
                case,
                maker,
                sha256: None,
            });
            Content::File(PathBuf::new())
        };
        let (input, answer) = (content(input), answer.map(content));
        self.package.cases.push(Case {
            name,
            input,
            answer,
            flags,
        });
    }

    pub fn case_names(&self) -> Vec<String> {
        let cases = self.package.cases.iter();
        cases.map(|case| case.name.clone()).collect()
    }

    /// A hash that stays the same until a file in the package or in `others` changes. The files
    /// `except` may change freely.
    pub fn fingerprint(&self, purpose: &str, others: &[PathBuf], except: &[&Path]) -> String {
        let mut listing = format!("{purpose} {:?}\n", self.root.canonicalize().ok());
        for folder in [&self.root].into_iter().chain(others) {
            let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
            let is_visible = |entry: &walkdir::DirEntry| {
                entry.depth() == 0 || !name_of(entry.path()).starts_with('.')
            };
            for entry in walk.into_iter().filter_entry(is_visible).flatten() {
                let path = entry.path();
                // Saved counterexamples land in `cases` when the package is the working folder.
                let is_saved = path.starts_with(self.path("cases"));
                if let Ok(found) = entry.metadata()
                    && found.is_file()
                    && !is_saved
                    && !except.contains(&path)
                {
                    let (name, changed) = (path.strip_prefix(folder).ok(), found.modified().ok());
                    listing += &format!("{name:?} {} {changed:?}\n", found.len());
                }
            }
        }
        files::sha256(listing.as_bytes())
    }

    /// Completes what the format's loader has made of the package.
    pub fn finish(mut self, mut problem: Problem) -> Result<Problem> {
        let Some(last) = self.package.cases.last() else {
            return Err(self.mistake("", "the package has no test cases"));
        };
        // The last case is in the group with the fewest restrictions, as a rule.
        problem.flags = last.flags.clone();
        if let Some(name) = self.package.scoring.missing_requirement() {
            return Err(self.mistake(
                "",
                format!("the group `{name}` is required, but does not exist"),
            ));
        }
        if !self.package.recipes.is_empty() {
            self.place_made_files(&problem)?;
        }
        let named_input = |case: &Case| (case.name.clone(), case.input.clone());
        self.package.inputs = self.package.cases.iter().map(named_input).collect();
        let whole = self.named.canonicalize().or(self.root.canonicalize());
        let whole = whole.or_input(|| self.named.display())?;
        problem.name = if whole.is_dir() {
            name_of(&whole)
        } else {
            stem_of(&whole)
        };
        if problem.title.is_empty() {
            problem.title = problem.name.clone();
        }
        self.package.fingerprint = self.fingerprint("whole", &[], &[]);
        let is_here = self.named.as_os_str().is_empty();
        problem.origin = Origin::Package(if is_here { ".".into() } else { self.named });
        problem.setup.package = Some(self.programs);
        self.package.root = self.root;
        problem.package = Some(Arc::new(self.package));
        Ok(problem)
    }

    fn place_made_files(&mut self, problem: &Problem) -> Result<()> {
        // Editing a solution that makes no answers must not have the tests made again.
        let own_solvers = self.package.recipes.iter().filter_map(Recipe::own_solver);
        let solvers: Vec<_> = own_solvers.chain(&problem.reference).collect();
        let sources = problem.submissions.iter().map(|it| &it.source);
        let unrelated: Vec<_> = sources
            .filter(|source| solvers.iter().all(|it| it.source != **source))
            .filter_map(|source| match source {
                Source::File(path) => Some(path.as_path()),
                Source::Command(_) => None,
            })
            .collect();
        let fingerprint = self.fingerprint("tests", &problem.setup.include, &unrelated);
        let cache = cache_folder(fingerprint.as_bytes())?;
        for recipe in &self.package.recipes {
            let case = &mut self.package.cases[recipe.case];
            let place = |extension| {
                let name = case.name.replace(|it: char| !it.is_alphanumeric(), "_");
                Content::File(cache.join(format!("{}-{name}.{extension}", recipe.case + 1)))
            };
            match recipe.maker {
                Maker::Generator(_) => case.input = place("in"),
                Maker::Solver(_) => case.answer = Some(place("ans")),
            }
        }
        Ok(())
    }
}

/// A problem with a package's defaults: no title of its own, and room for any output.
pub fn blank_problem() -> Problem {
    Problem {
        title: String::new(),
        output_limit: Some(ByteSize::b(Blob::MAX_FILE)),
        ..Problem::default()
    }
}

/// Writes a file in the cache, unless it is there.
pub fn write_once(path: &Path, content: &[u8]) -> Result<()> {
    if !path.exists() {
        files::create(path, content)?;
    }
    Ok(())
}
