//! Writing a problem from the browser to disk, without changing any file that is there.

use std::fmt::Write;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::base::files::{self, Creation};
use crate::base::text::decode;
use crate::base::{Context, Error, Events, Result};
use crate::problem::cases::import::{Details, Found, Input};
use crate::problem::{FILE_NAME, Origin, Problem};

const MAX_NAME_CHARACTERS: usize = 48;
const MAX_NAMESAKES: usize = 1000;
/// Where an interactive problem's samples go. They are dialogues, and would fail right solutions as cases.
const DIALOGUES: &str = "dialogues.txt";

pub struct Saved {
    pub folder: PathBuf,
    pub details: Details,
    pub samples: usize,
    /// False if the problem had been received before, and its folder was left as it is.
    pub is_new: bool,
}

/// Saves the problem in a new folder directly below `out`.
pub fn save(found: &Found, out: &Path) -> Result<Saved> {
    let name = folder_name(found.details.title.as_deref().unwrap_or_default());
    for number in 1..=MAX_NAMESAKES {
        let folder = match number {
            1 => out.join(&name),
            _ => out.join(format!("{name}-{number}")),
        };
        // Only a folder that this call created is written to, so no link leads out of `out`.
        let is_new = match fs::create_dir(&folder) {
            Ok(()) => true,
            Err(error) if error.kind() == ErrorKind::AlreadyExists => false,
            Err(error) => return Err(error).or_input(|| folder.display()),
        };
        if is_new {
            fill(&folder, found)?;
        } else if !holds(&folder, &found.details) {
            continue;
        }
        return Ok(Saved {
            folder,
            details: found.details.clone(),
            samples: found.examples.len(),
            is_new,
        });
    }
    Err(Error::Input(format!(
        "{}: {MAX_NAMESAKES} folders already have the name {name}",
        out.display()
    )))
}

fn fill(folder: &Path, found: &Found) -> Result<()> {
    let write = |name: &str, text: &str| files::create(&folder.join(name), text.as_bytes());
    let mut dialogues = String::new();
    for (number, example) in (1..).zip(&found.examples) {
        let Input::Text(input) = &example.input else {
            continue;
        };
        if found.details.is_interactive {
            let replies = example.answer.as_deref().unwrap_or_default();
            let _ = writeln!(
                dialogues,
                "Sample {number}, the judge:\n{input}\nSample {number}, the solution:\n{replies}"
            );
            continue;
        }
        write(&format!("cases/sample-{number}.in"), input)?;
        if let Some(answer) = &example.answer {
            write(&format!("cases/sample-{number}.out"), answer)?;
        }
    }
    if !dialogues.is_empty() {
        write(DIALOGUES, &dialogues)?;
    }
    // Last, so that a folder which was left half written is not taken for the problem's.
    write(FILE_NAME, &found.details.problem_file()).map(drop)
}

/// Whether the folder is this problem's. Titles repeat between contests, so only an address can tell.
fn holds(folder: &Path, details: &Details) -> bool {
    let file = folder.join(FILE_NAME);
    let bytes = file.is_file().then(|| fs::read(file).ok()).flatten();
    let text = decode(&bytes.unwrap_or_default());
    let is_there = |line: &str| text.lines().any(|written| written.trim_end() == line);
    details.url.is_some() && details.heading().lines().all(is_there)
}

/// The title's letters and digits with hyphens between its words: one path component on every system.
fn folder_name(title: &str) -> String {
    let title = title.to_lowercase();
    let words = title.split(|character: char| !character.is_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MAX_NAME_CHARACTERS).collect();
    let name = name.trim_end_matches('-');
    // Windows keeps these names for devices.
    let is_device = matches!(
        name.trim_end_matches(char::is_numeric),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt"
    );
    match name {
        "" => "problem".into(),
        _ if is_device => format!("{name}-problem"),
        _ => name.into(),
    }
}

/// Keeps the limits and file names of a file whose samples were imported into `cases`: in a new
/// problem file, whose path is returned, if commands would find one there, and otherwise in a notice.
pub fn keep_details(
    details: &Details,
    problem: &Problem,
    cases: &Path,
    events: &Events,
) -> Result<Option<PathBuf>> {
    let known = (problem.origin != Origin::Flags).then_some(problem);
    let keys = details.keys(known).join(", ");
    if keys.is_empty() {
        return Ok(None);
    }
    let file = cases.with_file_name(FILE_NAME);
    if known.is_none()
        && cases.ends_with("cases")
        && files::create(&file, details.problem_file().as_bytes())? == Creation::Created
    {
        return Ok(Some(file));
    }
    events.notice(format!(
        "the imported file also states {keys}; add that to your problem file"
    ));
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_title_gives_one_plain_name() {
        for (title, name) in [
            ("A. Watermelon", "a-watermelon"),
            ("말이 되고픈 원숭이", "말이-되고픈-원숭이"),
            ("../../.ssh/x", "ssh-x"),
            (r"C:\Windows\..", "c-windows"),
            ("--help\0\n", "help"),
            ("..", "problem"),
            ("COM1", "com1-problem"),
        ] {
            assert_eq!(folder_name(title), name);
        }
        assert!(folder_name(&"𠀀".repeat(1000)).len() < 250);
    }
}
