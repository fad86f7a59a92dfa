//! Adding a case to a folder without ever losing or mispairing a file.

use std::fmt::Display;
use std::fs;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::base::files::{self, Creation};
use crate::base::{Blob, Context, Error, Result};
use crate::compare::identical;

/// The extension of the file that marks a case as untrusted. Any other case is trusted.
const MARK: &str = "untrusted";

/// Saves a case as `PREFIX-HASH.in` and `.out`, named from its input, and gives the input's path.
/// Saving it again changes nothing, and no file is ever overwritten.
pub fn save(folder: &Path, prefix: &str, input: &Blob, answer: Option<&Blob>) -> Result<PathBuf> {
    save_assuming(folder, prefix, input, answer, &[""; 0])
}

/// As [`save`], for a case that is valid only if all of `assumptions` are true. If there are any,
/// `PREFIX-HASH.untrusted` lists them, unless the case was saved as trusted before.
pub fn save_assuming(
    folder: &Path,
    prefix: &str,
    input: &Blob,
    answer: Option<&Blob>,
    assumptions: &[impl Display],
) -> Result<PathBuf> {
    let hash = fingerprint(input)?;
    for digits in 8..=hash.len() {
        let path = folder.join(format!("{prefix}-{}.in", &hash[..digits]));
        // The mark goes first, so that an interruption never leaves the case without it.
        if !assumptions.is_empty() && !is_taken(&path) {
            let list: String = assumptions.iter().map(|it| format!("- {it}\n")).collect();
            let text =
                format!("This case is valid only if:\n{list}If it is valid, delete this file.\n");
            files::create(&path.with_extension(MARK), text.as_bytes())?;
        }
        if save_as(&path, input, answer)? {
            if assumptions.is_empty() {
                remove_mark(&path);
            }
            return Ok(path);
        }
    }
    Err(Error::Input(format!(
        "{}: other files have every name that this case could take",
        folder.display()
    )))
}

pub fn is_marked_untrusted(input: &Path) -> bool {
    input.with_extension(MARK).is_file()
}

pub fn remove_mark(input: &Path) {
    // Most cases have none.
    let _ = fs::remove_file(input.with_extension(MARK));
}

/// Saves a sample as `sample-NUMBER.in` and `.out` or, if another case has that name, as [`save`] does.
pub fn save_sample(
    folder: &Path,
    number: usize,
    input: &Blob,
    answer: Option<&Blob>,
) -> Result<()> {
    if !save_as(&folder.join(format!("sample-{number}.in")), input, answer)? {
        save(folder, "sample", input, answer)?;
    }
    Ok(())
}

/// Writes the case to `path`. Returns false if a different file is already there.
fn save_as(path: &Path, input: &Blob, answer: Option<&Blob>) -> Result<bool> {
    let answer_path = path.with_extension("out");
    if is_taken(path) {
        if !holds(path, input)? {
            return Ok(false);
        }
        // An answer that is already there stays, even a different one: the user may have corrected it.
        if let Some(answer) = answer.filter(|_| !is_taken(&answer_path)) {
            files::create(&answer_path, answer.reader())?;
        }
        return Ok(true);
    }
    // The answer goes first. Alone it is not a case, so an interruption leaves no half of one.
    let paired = !is_taken(&path.with_extension("ans"))
        && match answer {
            Some(answer) => place(&answer_path, answer)?,
            None => !is_taken(&answer_path),
        };
    Ok(paired && place(path, input)?)
}

/// Whether `path` has this content afterwards, be it from us or from a run beside ours.
fn place(path: &Path, content: &Blob) -> Result<bool> {
    Ok(files::create(path, content.reader())? == Creation::Created || holds(path, content)?)
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn holds(path: &Path, content: &Blob) -> Result<bool> {
    let may = path
        .metadata()
        .is_ok_and(|found| found.is_file() && found.len() == content.len());
    Ok(may && identical(&Blob::open(path)?, content)?)
}

fn fingerprint(blob: &Blob) -> Result<String> {
    let (mut hasher, mut reader) = (Sha256::new(), blob.reader());
    loop {
        let chunk = reader
            .fill_buf()
            .or_judge(|| "cannot read the case to be saved")?;
        if chunk.is_empty() {
            return Ok(hex::encode(hasher.finalize()));
        }
        hasher.update(chunk);
        let len = chunk.len();
        reader.consume(len);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn save_in(folder: &Path) -> PathBuf {
        save(folder, "found", &"1 2\n".into(), Some(&"3\n".into())).unwrap()
    }

    #[test]
    fn saving_twice_saves_once() {
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(save_in(folder.path()), save_in(folder.path()));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
    }

    #[test]
    fn a_case_is_marked_until_it_is_once_saved_as_trusted() {
        let folder = tempfile::tempdir().unwrap();
        let is_marked = |assumptions: &[String]| {
            is_marked_untrusted(
                &save_assuming(folder.path(), "found", &"1\n".into(), None, assumptions).unwrap(),
            )
        };
        let guess = ["a guess is right".to_owned()];
        assert_eq!(
            [&guess[..], &guess, &[], &guess].map(is_marked),
            [true, true, false, false]
        );
    }

    #[test]
    fn finishes_a_save_that_was_interrupted() {
        let folder = tempfile::tempdir().unwrap();
        let path = save_in(folder.path());
        fs::remove_file(&path).unwrap();
        assert_eq!(save_in(folder.path()), path);
        assert_eq!(fs::read_to_string(path).unwrap(), "1 2\n");
    }

    #[test]
    fn steps_around_other_files_of_the_same_name() {
        let name = save_in(tempfile::tempdir().unwrap().path());
        for extension in ["in", "out", "ans"] {
            let folder = tempfile::tempdir().unwrap();
            let theirs = folder
                .path()
                .join(name.file_name().unwrap())
                .with_extension(extension);
            fs::write(&theirs, "mine").unwrap();
            let path = save_in(folder.path());
            assert_ne!(path.file_stem(), theirs.file_stem());
            assert_eq!(fs::read_to_string(theirs).unwrap(), "mine");
            assert_eq!(
                fs::read_to_string(path.with_extension("out")).unwrap(),
                "3\n"
            );
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
        }
    }
}
