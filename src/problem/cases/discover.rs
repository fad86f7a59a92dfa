//! Finding the cases in a folder, however a judge named them.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::naming::{self, Evidence};
use super::{Case, CaseFlags, Content};
use crate::base::{Context, Error, Result, interrupt, text};

/// Every case in or below `folder`, in natural order. A missing folder is an error; an empty one is not.
pub fn discover(folder: &Path) -> Result<Vec<Case>> {
    if !fs::metadata(folder).or_input(|| folder.display())?.is_dir() {
        return Err(Error::Input(format!("{}: not a folder", folder.display())));
    }
    let files = files_below(folder)?;
    let path = |file: &[u8]| files[file].clone();
    // `a.out` beside `a.in` is often what the compiler wrote.
    let is_answer = |file: &Vec<u8>| {
        files.contains_key(file) && !(path(file).ends_with("a.out") && is_executable(&path(file)))
    };
    let mut found = Vec::new();
    for file in files.keys() {
        let Some(reading) = naming::read(file) else {
            continue;
        };
        let answer = reading.answers.into_iter().find(is_answer);
        let is_case = match reading.evidence {
            Evidence::Certain => true,
            Evidence::Number => answer.is_some() || !is_executable(&path(file)),
            Evidence::NeedsAnswer => answer.is_some(),
        };
        if is_case {
            found.push((
                text::decode(file),
                path(file),
                answer.map(|answer| path(&answer)),
            ));
        }
    }
    // In `in/01` and `out/01`, the answer is named like an input too.
    let answers: HashSet<_> = found
        .iter()
        .filter_map(|(.., answer)| answer.clone())
        .collect();
    found.retain(|(_, input, _)| !answers.contains(input));
    found.sort_by(|a, b| natord::compare(stem(&a.0), stem(&b.0)).then_with(|| a.1.cmp(&b.1)));

    let mut uses: HashMap<&str, usize> = HashMap::new();
    for (name, ..) in &found {
        *uses.entry(stem(name)).or_default() += 1;
    }
    let cases = found.iter().map(|(name, input, answer)| Case {
        name: if uses[stem(name)] == 1 {
            stem(name)
        } else {
            name
        }
        .to_owned(),
        input: Content::File(input.clone()),
        answer: answer.clone().map(Content::File),
        flags: CaseFlags::default(),
    });
    Ok(cases.collect())
}

/// The paths, from `folder`, of all files that are not hidden.
fn files_below(folder: &Path) -> Result<HashMap<Vec<u8>, PathBuf>> {
    let is_hidden = |path: &Path| {
        path.file_name()
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    };
    let walk = WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .into_iter();
    // These hold a Kattis package's tests of its validators, on which no solution is judged.
    let is_for_validators = |entry: &walkdir::DirEntry| {
        let names = [
            "invalid_input",
            "invalid_inputs",
            "invalid_answer",
            "invalid_answers",
            "invalid_output",
            "invalid_outputs",
            "valid_output",
        ];
        entry.file_type().is_dir() && names.iter().any(|name| entry.file_name() == *name)
    };
    let mut files = HashMap::new();
    for entry in walk.filter_entry(|entry| !is_hidden(entry.path()) && !is_for_validators(entry)) {
        interrupt::check()?;
        let path = match entry {
            Ok(entry) if entry.file_type().is_file() => entry.into_path(),
            Ok(_) => continue,
            Err(error) => match error.path() {
                _ if error.loop_ancestor().is_some() => continue,
                Some(path) if error.depth() > 0 && is_hidden(path) => continue,
                // If a broken link is named as a case, opening it will say so.
                Some(path) if path.is_symlink() && !path.exists() => path.to_owned(),
                _ => return Err(error).or_input(|| folder.display()),
            },
        };
        let below = path.strip_prefix(folder).unwrap_or(&path);
        let parts: Vec<_> = below.iter().map(|part| part.as_encoded_bytes()).collect();
        files.insert(parts.join(&b'/'), path);
    }
    Ok(files)
}

/// Whether the file starts as a Linux or macOS program does.
fn is_executable(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path)
        .and_then(|mut file| file.read_exact(&mut magic))
        .is_ok()
        && matches!(&magic, b"\x7fELF" | b"\xcf\xfa\xed\xfe")
}

/// Without an extension, unless that is the case's number, as in `I.1`.
fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, extension)) if extension.bytes().all(|byte| byte.is_ascii_alphabetic()) => stem,
        _ => name,
    }
}
