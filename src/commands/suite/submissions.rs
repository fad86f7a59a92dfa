//! Finding the solutions in folders, and what the folder that holds one says it must do.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::text::{counted, decode, escape_line};
use crate::base::{Context, Error, Result};
use crate::exec::{Built, Source, Syntax, local_files};
use crate::judge::{Judge, Solution};
use crate::problem::Expectation;
use crate::problem::package::Submission;

/// What a folder of solutions holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// Each source file below it is a solution.
    File,
    /// Each folder in it is one solution, as is each source file beside those.
    Folder,
}

/// Each of `named` once, with every folder replaced by the solutions in it, in natural order.
pub fn submissions(named: &[Source], unit: Unit, judge: &Judge) -> Result<Vec<Submission>> {
    let submission = |source: Source, expectation| Submission {
        name: source.to_string(),
        source,
        expectation,
        obstacle: None,
    };
    let mut all = Vec::new();
    for source in named {
        match source {
            Source::File(folder) if folder.is_dir() => {
                let packaged = packaged_in(folder, judge);
                if !packaged.is_empty() {
                    all.extend(packaged);
                    continue;
                }
                for path in solutions_in(folder, unit, judge)? {
                    let filed = filed_above(&path, path.iter().count() - folder.iter().count());
                    all.push(submission(Source::File(path), filed));
                }
            }
            Source::File(path) => all.push(submission(source.clone(), filed_above(path, 1))),
            Source::Command(_) => all.push(submission(source.clone(), None)),
        }
    }
    let mut seen = HashSet::new();
    all.retain(|submission| match &submission.source {
        Source::File(path) => seen.insert(path.clone()),
        Source::Command(_) => true,
    });
    Ok(all)
}

/// The package's own solutions in `folder`, if that is inside the package. Each may be a folder itself.
fn packaged_in(folder: &Path, judge: &Judge) -> Vec<Submission> {
    let problem = judge.problem();
    let is_in = |path: &Path, outer: &Path| {
        let both = dunce::canonicalize(path)
            .ok()
            .zip(dunce::canonicalize(outer).ok());
        both.is_some_and(|(path, outer)| path.starts_with(outer))
    };
    let is_inside = (problem.package.as_ref()).is_some_and(|it| is_in(folder, &it.root));
    let mut own = problem.submissions.clone();
    own.retain(|it| is_inside && is_in(Path::new(&it.name), folder));
    own
}

/// As [`submissions`], for a caller that has no use for expectations.
pub fn sources(named: &[Source], judge: &Judge) -> Result<Vec<Source>> {
    let all = submissions(named, Unit::File, judge)?;
    Ok(all.into_iter().map(|it| it.source).collect())
}

/// Whether a solution must fail somewhere, which only a run over all cases can tell.
pub fn must_fail(submission: &Submission) -> bool {
    (submission.expectation.as_ref()).is_some_and(|filed| !filed.is_accepted())
}

/// Builds one of several solutions. What is wrong with its files is its own failure, and stops no other.
pub fn build(judge: &Judge, submission: &Submission, is_alone: bool) -> Result<Solution> {
    let is_submitted = match &submission.source {
        Source::File(path) => path.is_dir() || path.exists() && judge.builder().is_source(path),
        Source::Command(_) => false,
    };
    let built = match (&submission.obstacle, is_submitted && !is_alone) {
        (Some(obstacle), _) => Built::Unavailable(escape_line(obstacle)),
        (None, spares_others) => match judge.build(&submission.source) {
            Err(Error::Input(cause)) if spares_others => Built::Refused(format!("error: {cause}")),
            solution => solution?.built,
        },
    };
    Ok(judge.solution(submission.name.clone(), built))
}

/// What the name of `folder` says of the solutions in it.
fn filed_as(folder: &Path) -> Option<Expectation> {
    let filed = Expectation::of_folder(folder.file_name()?.to_str()?)?;
    // People also file right solutions by their algorithm.
    let is_topic = filed.filed_as == "brute_force" && !folder.with_file_name("accepted").is_dir();
    (!is_topic).then_some(filed)
}

/// That of the innermost folder which has one, among the `depth` folders above `path`.
fn filed_above(path: &Path, depth: usize) -> Option<Expectation> {
    path.ancestors().skip(1).take(depth).find_map(filed_as)
}

fn solutions_in(folder: &Path, unit: Unit, judge: &Judge) -> Result<Vec<PathBuf>> {
    /// What lies beside solutions without being one.
    const COMPANIONS: [&str; 13] = [
        "h", "hpp", "in", "out", "ans", "md", "yaml", "toml", "json", "class", "pyc", "o", "csv",
    ];
    let is_source = |path: &Path| judge.builder().is_source(path);
    let is_companion = |path: &Path| {
        path.extension()
            .is_some_and(|it| COMPANIONS.iter().any(|known| it == *known))
    };
    let (mut files, mut folders, mut unknown) = (Vec::new(), Vec::new(), Vec::new());
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true);
    let mut walk = walk.into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        !(name.starts_with('.') || name == "__MACOSX" || name == "__pycache__")
    });
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry)
                if unit == Unit::Folder
                    && entry.file_type().is_dir()
                    && filed_as(entry.path()).is_none() =>
            {
                folders.push(entry.into_path());
                walk.skip_current_dir();
            }
            Ok(entry) if !entry.file_type().is_file() => {}
            Ok(entry) if is_source(entry.path()) => files.push(entry.into_path()),
            Ok(entry) if !is_companion(entry.path()) => unknown.push(entry.into_path()),
            Err(error)
                if error
                    .path()
                    .is_none_or(|path| is_source(path) || !path.is_symlink()) =>
            {
                return Err(error).or_input(|| folder.display());
            }
            _ => {}
        }
    }
    if files.is_empty() && folders.is_empty() {
        return Err(Error::Input(format!(
            "{}: no source file of a known language in this folder",
            folder.display()
        )));
    }
    let is_flat = folders.is_empty() && files.iter().all(|file| file.parent() == Some(folder));
    if unit == Unit::Folder && is_flat && filed_as(folder).is_none() {
        return Ok(vec![folder.into()]);
    }
    let helpers = helpers(&files, judge);
    files.retain(|file| !helpers.contains(file));
    left_out(judge, unknown, "in no known language");
    left_out(
        judge,
        helpers,
        "that other files use (--per-folder builds a folder as one program)",
    );
    files.append(&mut folders);
    files.sort_by(|a, b| {
        natord::compare(&a.to_string_lossy(), &b.to_string_lossy()).then_with(|| a.cmp(b))
    });
    Ok(files)
}

/// Those of `files` that are no programs, but parts of others.
fn helpers(files: &[PathBuf], judge: &Judge) -> Vec<PathBuf> {
    let problem = judge.problem();
    let text = |path: &Path| {
        fs::read(path)
            .map(|bytes| decode(&bytes).to_string())
            .unwrap_or_default()
    };
    let has_word = |path: &Path, word: &str| {
        let text = text(path);
        let mut words = text.split(|it: char| !it.is_alphanumeric() && it != '_');
        words.any(|it| it == word)
    };
    let is_python = |path: &Path| path.extension().is_some_and(|it| it == "py");
    let pulled_in = |path: &PathBuf| {
        let syntax = if is_python(path) {
            Syntax::Python
        } else {
            Syntax::Cpp
        };
        local_files(path, syntax).unwrap_or_default()
    };
    let real = |path: &PathBuf| dunce::canonicalize(path).ok();
    let used: Vec<_> = files.iter().flat_map(pulled_in).collect();
    let used: HashSet<_> = used.iter().filter_map(real).collect();
    let graders: HashSet<_> = problem.setup.graders.iter().filter_map(real).collect();
    // A compiled program does not name its other files, so they are known by lying beside its main one.
    let is_linked = |file: &PathBuf| {
        let is_main = |other: &&PathBuf| {
            other
                .file_stem()
                .is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
                && (other.parent(), other.extension()) == (file.parent(), file.extension())
        };
        let has_entry_points = problem.method.is_none() && graders.is_empty();
        let is_compiled = |it: &std::ffi::OsStr| {
            ["c", "cc", "cpp", "java", "kt", "go", "rs"]
                .iter()
                .any(|known| it == *known)
        };
        has_entry_points
            && file.extension().is_some_and(is_compiled)
            && files.iter().filter(is_main).any(|main| main != file)
    };
    let is_helper = |file: &&PathBuf| {
        let entry_point = if is_python(file) { "__main__" } else { "main" };
        let real = real(file).unwrap_or_default();
        graders.contains(&real)
            || (used.contains(&real) || is_linked(file)) && !has_word(file, entry_point)
    };
    files.iter().filter(is_helper).cloned().collect()
}

fn left_out(judge: &Judge, mut files: Vec<PathBuf>, why: &str) {
    const NAMED: usize = 5;
    if files.is_empty() {
        return;
    }
    files.sort();
    let mut names: Vec<_> = files
        .iter()
        .take(NAMED)
        .map(|it| it.display().to_string())
        .collect();
    names.extend((files.len() > NAMED).then(|| "…".into()));
    let (count, names) = (counted(files.len(), "file"), escape_line(names.join(", ")));
    judge
        .events()
        .notice(format!("left out {count} {why}: {names}"));
}
