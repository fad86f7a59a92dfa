//! The protocols by which a checker program takes its files and gives its ruling.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

use serde::Deserialize;

use super::text::{Text, from_utf16};
use crate::base::text::escape_line;
use crate::base::{Blob, Context, Result};
use crate::exec::{Ending, Resource, Run};

/// How much of a checker's message is kept, in bytes.
const MESSAGE: usize = 400;
const PARTIAL: &str = "partially correct (";
const FEEDBACK: &str = "feedback";

/// How a checker takes its files and gives its ruling.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Protocol {
    /// Called with IN OUT ANS; exits with 0 to accept, 1 or 2 to reject
    #[default]
    Testlib,
    /// Called with IN ANS FEEDBACK_DIR and the output on standard input; exits with 42 or 43
    Kattis,
    /// Called with IN ANS OUT; prints a score from 0 to 1
    Cms,
}

/// What a checker awards for one case.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Score {
    Points(f64),
    /// A part of the case's points, from 0 to 1.
    Share(f64),
}

impl Score {
    /// The points earned on a case that is worth `points`.
    pub fn out_of(self, points: f64) -> f64 {
        match self {
            Self::Points(earned) => earned,
            Self::Share(share) => share * points,
        }
    }
}

/// The `points` that a testlib checker gives a wholly right output, where a package says.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FullScore(pub f64);

#[derive(Debug, Clone, PartialEq)]
pub enum Ruling {
    Accepted,
    /// With the checker's message.
    Rejected(String),
    /// The message gives the score too.
    Scored {
        /// Whether the output counts as accepted.
        passes: bool,
        score: Score,
        message: String,
    },
    /// The checker itself failed, in this way.
    Broken(String),
}

impl Protocol {
    /// Lays the files out in the folder `scratch`, and gives the checker's arguments and standard input.
    pub fn prepare(
        self,
        scratch: &Path,
        input: &Blob,
        expected: &Blob,
        actual: &Blob,
    ) -> Result<(Vec<OsString>, Blob)> {
        let failed = || "cannot lay out the checker's files";
        let scratch = path::absolute(scratch).or_judge(failed)?;
        let write = |name: &str, blob: &Blob, skipped: u64| {
            let path = scratch.join(name);
            let mut reader = blob.reader();
            io::copy(&mut reader.by_ref().take(skipped), &mut io::sink())
                .and_then(|_| io::copy(&mut reader, &mut File::create(&path)?))
                .or_judge(failed)
                .map(|_| path.into_os_string())
        };
        // Checkers know nothing of the encodings and marks that editors give the jury's files.
        let write_plain = |name: &str, blob: &Blob| {
            let blob = from_utf16(blob)?;
            write(name, &blob, blob.len() - Text::after_mark(&blob)?.len())
        };
        let input = write_plain("input", input)?;
        let answer = write_plain("answer", expected)?;
        Ok(match self {
            Self::Testlib => (vec![input, write("output", actual, 0)?, answer], "".into()),
            Self::Cms => (vec![input, answer, write("output", actual, 0)?], "".into()),
            Self::Kattis => {
                // Validators append a file name to this path, so it ends in a separator.
                let feedback = scratch.join(FEEDBACK).join("");
                fs::create_dir_all(&feedback).or_judge(failed)?;
                (vec![input, answer, feedback.into()], actual.clone())
            }
        })
    }

    /// Where a Kattis checker or interactor leaves the input of the next pass.
    pub fn next_pass(scratch: &Path) -> PathBuf {
        scratch.join(FEEDBACK).join("nextpass.in")
    }

    /// What the checker's run means. Every message is one escaped line.
    pub fn ruling(self, scratch: &Path, run: &Run, full: Option<FullScore>) -> Ruling {
        let code = match run.ending {
            Ending::Exited(code) => code,
            Ending::Signalled(signal) => {
                let name = crate::exec::os::signal_name(signal).unwrap_or("a signal");
                return broken(&format!("was killed by {name}"), &run.stderr);
            }
            Ending::Exceeded(resource) => {
                let limit = match resource {
                    Resource::Cpu | Resource::Wall => "time",
                    Resource::Memory => "memory",
                    Resource::Output => "output",
                    Resource::Processes => "process",
                };
                return broken(&format!("exceeded its {limit} limit"), &run.stderr);
            }
        };
        let stdout = run.stdout.head(2 * MESSAGE).unwrap_or_default();
        match self {
            Self::Testlib => testlib(code, &stdout, &run.stderr, full),
            Self::Kattis => kattis(code, &scratch.join(FEEDBACK), &run.stderr),
            Self::Cms => cms(code, &stdout, &run.stderr),
        }
    }
}

/// testlib's exit codes depend on how it was built, and partial scores reuse them, so its words come first.
fn testlib(code: i32, stdout: &[u8], all_stderr: &[u8], full: Option<FullScore>) -> Ruling {
    let stderr = testlib_report(code, all_stderr);
    let says = |prefix: &str| stderr.starts_with(prefix.as_bytes());
    let rejects = ["wrong answer ", "wrong output format ", "unexpected eof "];
    match code {
        _ if says("FAIL ") => broken("found a fault on the jury's side", stderr),
        _ if says(PARTIAL) => rejected(&[stderr]),
        0 => Ruling::Accepted,
        0xAC if says("ok ") => Ruling::Accepted,
        1 | 2 | 4 | 5 | 8 | 0xAA | 0xAB if rejects.into_iter().any(says) => rejected(&[stderr]),
        1 | 2 => match uncaught_error(all_stderr) {
            Some(error) => broken("crashed", error.as_bytes()),
            None => rejected(&[all_stderr, stdout]),
        },
        7 if says("points ") => points(stderr, full),
        42 | 43 => broken(
            &format!(
                "exited with {code}, as a Kattis checker does, but was called in the testlib protocol"
            ),
            stderr,
        ),
        _ => broken(&format!("exited with {code}"), stderr),
    }
}

/// Standard error from where testlib states its ruling, which may follow a checker's debug output.
fn testlib_report(code: i32, stderr: &[u8]) -> &[u8] {
    const OPENINGS: [&str; 7] = [
        "ok ",
        "wrong answer ",
        "wrong output format ",
        "unexpected eof ",
        "FAIL ",
        "points ",
        PARTIAL,
    ];
    let opens = |at: usize, opening: &str| stderr[at..].starts_with(opening.as_bytes());
    let starts_line = |at: &usize| *at == 0 || stderr[at - 1] == b'\n';
    let mut line_starts = (0..stderr.len()).rev().filter(starts_line);
    let last = line_starts.find(|at| OPENINGS.iter().any(|opening| opens(*at, opening)));
    // Debug output need not end its line.
    let unended = || {
        memchr::memmem::find(
            stderr,
            if code == 7 { "points " } else { PARTIAL }.as_bytes(),
        )
    };
    &stderr[last.or_else(unended).unwrap_or(0)..]
}

/// The ruling of a testlib report that starts with `points`.
fn points(report: &[u8], full: Option<FullScore>) -> Ruling {
    let points = match first_number(&report["points ".len()..], report) {
        Ok(points) if points >= 0.0 => points,
        Ok(points) => return broken(&format!("gave the negative score {points}"), report),
        Err(ruling) => return ruling,
    };
    match full {
        Some(FullScore(full)) if points <= full && full > 0.0 => share(points / full, report),
        // Without a stated scale, a number up to 1 is the usual share.
        None if points <= 1.0 => share(points, report),
        _ => Ruling::Scored {
            passes: true,
            score: Score::Points(points),
            message: with_message(&format!("{points} points"), report),
        },
    }
}

/// The line that names an error which ended the program. Runtimes then exit with 1 or 2, as a rejection does.
fn uncaught_error(stderr: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(stderr);
    let starting = |prefix: &str| text.lines().find(|line| line.starts_with(prefix));
    let holding = |part: &str| text.lines().find(|line| line.contains(part));
    let python = starting("Traceback (most recent call last):").or_else(|| starting("  File \""));
    let shell = [
        ": Syntax error",
        ": syntax error",
        ": can't open file ",
        ": cannot open ",
        ": error: unrecognized arguments",
        ": error: the following arguments are required",
    ];
    python
        .and_then(|_| text.trim_end().lines().next_back())
        .or_else(|| starting("Exception in thread \""))
        .or_else(|| starting("Error: Could not find or load main class"))
        .or_else(|| starting("Node.js v").map(|last| holding("Error").unwrap_or(last)))
        .or_else(|| starting("goroutine ").and_then(|_| text.lines().next()))
        .or_else(|| holding("Sanitizer: "))
        .or_else(|| shell.into_iter().find_map(holding))
        .map(str::to_owned)
}

fn kattis(code: i32, feedback: &Path, stderr: &[u8]) -> Ruling {
    let read = |name: &str| {
        let mut message = Vec::new();
        // A checker need not leave any message.
        let _ = File::open(feedback.join(name))
            .and_then(|file| file.take(2 * MESSAGE as u64).read_to_end(&mut message));
        message
    };
    match code {
        42 => {
            let said = read("judgemessage.txt");
            let number = |name: &str| {
                feedback
                    .join(name)
                    .exists()
                    .then(|| first_number(&read(name), &said))
            };
            let (score, words) = match (number("score.txt"), number("score_multiplier.txt")) {
                (None, None) => return Ruling::Accepted,
                (Some(Err(ruling)), _) | (_, Some(Err(ruling))) => return ruling,
                (Some(Ok(points)), None) => (Score::Points(points), format!("{points} points")),
                (None, Some(Ok(share @ 0.0..=1.0))) => {
                    (Score::Share(share), format!("scored {share} of 1"))
                }
                (None, Some(_)) => {
                    return broken("gave a multiplier that is not from 0 to 1", &said);
                }
                (Some(_), Some(_)) => return broken("gave both a score and a multiplier", &said),
            };
            Ruling::Scored {
                passes: true,
                score,
                message: with_message(&words, &said),
            }
        }
        43 => rejected(&[&read("judgemessage.txt"), &read("teammessage.txt"), stderr]),
        _ => broken(
            &format!("exited with {code}, where the Kattis protocol wants 42 or 43"),
            stderr,
        ),
    }
}

fn cms(code: i32, stdout: &[u8], stderr: &[u8]) -> Ruling {
    if code != 0 {
        return broken(
            &format!("exited with {code}, where the CMS protocol wants 0"),
            stderr,
        );
    }
    let message = match stderr.trim_ascii() {
        b"translate:wrong" => b"output is not correct".as_slice(),
        b"translate:partial" => b"output is partially correct",
        other => other,
    };
    match first_number(stdout, message) {
        Ok(score @ 0.0..=1.0) => share(score, message),
        Ok(score) => broken(
            &format!("gave the score {score}, not a number from 0 to 1"),
            message,
        ),
        Err(ruling) => ruling,
    }
}

/// The score that `text` starts with, or else the ruling on a checker that gave none.
fn first_number(text: &[u8], message: &[u8]) -> Result<f64, Ruling> {
    let text = String::from_utf8_lossy(text);
    let word = text.split_whitespace().next().unwrap_or_default();
    match word.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ if word.is_empty() => Err(broken("gave no score", message)),
        _ => {
            let word = one_line(word.as_bytes());
            Err(broken(
                &format!("gave the score {word}, not a number"),
                message,
            ))
        }
    }
}

/// Only the whole of a case's points passes.
fn share(share: f64, message: &[u8]) -> Ruling {
    match share {
        1.0 => Ruling::Accepted,
        0.0 => rejected(&[message]),
        _ => Ruling::Scored {
            passes: false,
            score: Score::Share(share),
            message: with_message(&format!("scored {share} of 1"), message),
        },
    }
}

/// With the first of `messages` that says anything.
fn rejected(messages: &[&[u8]]) -> Ruling {
    let message = messages.iter().find(|text| !text.trim_ascii().is_empty());
    Ruling::Rejected(message.map_or_else(
        || "rejected by the checker".to_owned(),
        |text| one_line(text),
    ))
}

fn broken(how: &str, message: &[u8]) -> Ruling {
    Ruling::Broken(with_message(how, message))
}

fn with_message(what: &str, message: &[u8]) -> String {
    match one_line(message) {
        message if message.is_empty() => what.to_owned(),
        message => format!("{what}: {message}"),
    }
}

fn one_line(message: &[u8]) -> String {
    let message = message.trim_ascii();
    let kept = &message[..message.len().min(MESSAGE)];
    let lines = kept.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let lines: Vec<_> = lines
        .filter(|line| !line.is_empty())
        .map(escape_line)
        .collect();
    lines.join("; ")
        + if kept.len() < message.len() {
            "…"
        } else {
            ""
        }
}

#[cfg(test)]
mod tests;
