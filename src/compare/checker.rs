//! The protocols by which a checker program takes its files and gives its ruling.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{self, Path};

use serde::Deserialize;

use super::text::{Text, from_utf16};
use crate::base::text::escape_line;
use crate::base::{Blob, Context, Result};
use crate::exec::{Ending, Resource, Run};

/// How much of a checker's message is kept, in bytes.
const MESSAGE: usize = 400;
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

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ruling {
    Accepted,
    /// With the checker's message.
    Rejected(String),
    /// The checker itself failed, in this way.
    Broken(String),
}

impl Protocol {
    /// Lays the files out in the empty folder `scratch`, and gives the checker's arguments and standard input.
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
                fs::create_dir(&feedback).or_judge(failed)?;
                (vec![input, answer, feedback.into()], actual.clone())
            }
        })
    }

    /// What the checker's run means. Every message is one escaped line.
    pub fn ruling(self, scratch: &Path, run: &Run) -> Ruling {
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
            Self::Testlib => testlib(code, &stdout, &run.stderr),
            Self::Kattis => kattis(code, &scratch.join(FEEDBACK), &run.stderr),
            Self::Cms => cms(code, &stdout, &run.stderr),
        }
    }
}

/// testlib's exit codes depend on how it was built, and partial scores reuse them, so its words come first.
fn testlib(code: i32, stdout: &[u8], stderr: &[u8]) -> Ruling {
    let says = |prefix: &str| stderr.starts_with(prefix.as_bytes());
    let rejects = ["wrong answer ", "wrong output format ", "unexpected eof "];
    match code {
        _ if says("FAIL ") => broken("found a fault on the jury's side", stderr),
        _ if says("partially correct (") => rejected(&[stderr]),
        0 => Ruling::Accepted,
        0xAC if says("ok ") => Ruling::Accepted,
        1 | 2 | 4 | 5 | 8 | 0xAA | 0xAB if rejects.into_iter().any(says) => rejected(&[stderr]),
        1 | 2 => match uncaught_error(stderr) {
            Some(error) => broken("crashed", error.as_bytes()),
            None => rejected(&[stderr, stdout]),
        },
        7 if says("points ") => scored(&stderr["points ".len()..], stderr),
        42 | 43 => broken(
            &format!(
                "exited with {code}, as a Kattis checker does, but was called in the testlib protocol"
            ),
            stderr,
        ),
        _ => broken(&format!("exited with {code}"), stderr),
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
        42 => Ruling::Accepted,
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
    scored(stdout, message)
}

/// Only the full score of 1 passes. On any other scale the full score is unknown.
fn scored(starting_with_score: &[u8], message: &[u8]) -> Ruling {
    let text = String::from_utf8_lossy(starting_with_score);
    let word = text.split_whitespace().next().unwrap_or_default();
    match word.parse::<f64>() {
        Ok(1.0) => Ruling::Accepted,
        Ok(0.0) => rejected(&[message]),
        Ok(score @ 0.0..1.0) => {
            Ruling::Rejected(with_message(&format!("scored {score} of 1"), message))
        }
        _ if word.is_empty() => broken("gave no score", message),
        _ => broken(
            &format!(
                "gave the score {}, not a number from 0 to 1",
                one_line(word.as_bytes())
            ),
            message,
        ),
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
mod tests {
    use super::*;

    fn kind(ruling: &Ruling) -> &'static str {
        match ruling {
            Ruling::Accepted => "accepted",
            Ruling::Rejected(_) => "rejected",
            Ruling::Broken(_) => "broken",
        }
    }

    #[test]
    fn reads_every_ending_of_testlib() {
        for (code, stderr, meaning) in [
            (0, "ok 3 numbers", "accepted"),
            (0, "", "accepted"),
            (1, "", "rejected"),
            (1, "wrong answer found 'Sanitizer: '", "rejected"),
            (2, "wrong output format Extra information", "rejected"),
            (3, "FAIL bad answer file", "broken"),
            (3, "", "broken"),
            (4, "", "broken"),
            (5, "wrong answer in an ejudge build", "rejected"),
            (6, "FAIL in an ejudge build", "broken"),
            (8, "unexpected eof Unexpected end of file", "rejected"),
            (0xAC, "ok in a Contester build", "accepted"),
            (7, "points 1.0 best", "accepted"),
            (7, "points 0.5", "rejected"),
            (7, "points 40", "broken"),
            (0, "partially correct (0) poor", "rejected"),
            (3, "partially correct (3) fair", "rejected"),
            (42, "", "broken"),
            (101, "thread 'main' panicked", "broken"),
            (127, "sh: 1: cmp2: not found", "broken"),
            (
                1,
                "Traceback (most recent call last):\nKeyError: 1\n",
                "broken",
            ),
            (1, "Exception in thread \"main\" java.lang.Error", "broken"),
            (
                1,
                "TypeError: x\n    at main\n\nNode.js v20.1.0\n",
                "broken",
            ),
            (2, "panic: oops\n\ngoroutine 1 [running]:\n", "broken"),
            (2, "check.sh: 3: Syntax error: \"fi\" unexpected", "broken"),
        ] {
            let ruling = testlib(code, b"", stderr.as_bytes());
            assert_eq!(kind(&ruling), meaning, "{code} {stderr}");
        }
    }

    #[test]
    fn reads_a_cms_score() {
        for (code, stdout, meaning) in [
            (0, "1.0\n", "accepted"),
            (0, "0\n", "rejected"),
            (0, "0.99\n", "rejected"),
            (0, "", "broken"),
            (0, "nan", "broken"),
            (0, "-1", "broken"),
            (0, "100", "broken"),
            (1, "0.0", "broken"),
        ] {
            assert_eq!(
                kind(&cms(code, stdout.as_bytes(), b"")),
                meaning,
                "{stdout}"
            );
        }
    }

    #[test]
    fn a_message_is_one_short_harmless_line() {
        assert_eq!(one_line(b"bad\r\n\n\x1b[2J\n"), r"bad; \x1b[2J");
        assert_eq!(one_line(&[b'x'; 5000]), "x".repeat(MESSAGE) + "…");
    }
}
