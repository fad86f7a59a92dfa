//! Saying why a run crashed, from its signal and from what its runtime printed last.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::os::signal_name;
use super::pattern;
use super::run::{Ending, Run};
use crate::base::text::escape_line;

const MAX_CAUSE: usize = 240;

/// Each pattern with the cause and the signature that it gives. The first that matches wins, at its last match.
static CAUSES: LazyLock<Vec<(Regex, &str, &str)>> = LazyLock::new(|| {
    let causes = [
        (
            r"(?m)^(?:\S*/)?(.+?:\d+):\d+: runtime error: (.*)",
            "undefined behaviour at $1: $2",
            "undefined behaviour at $1",
        ),
        (
            r"(?m)^(?s:/usr.*?)Assertion '(.*)' failed(?s:.*?)\n +#\d+ in [^\n]* at ([^/\s(][^\n/]*?:\d+)",
            "failed library check at $2: $1",
            "library check at $2",
        ),
        (
            r"(?m)^[^:\n]*: (.+?:\d+): .*Assertion [`'](.*)' failed",
            "failed assertion at $1: $2",
            "assertion at $1",
        ),
        (
            r"terminate called after throwing an instance of '(.*)'\n +what\(\): +(.*)",
            "uncaught exception $1: $2",
            "$1",
        ),
        (
            r"terminate called after throwing an instance of '(.*)'",
            "uncaught exception $1",
            "$1",
        ),
        (
            r"ERROR: AddressSanitizer: ([\w-]+)(?s:.*?)\n +#\d+ in [^\n]* at ([^/\s(][^\n/]*?:\d+)",
            "$1 at $2",
            "$1 at $2",
        ),
        (r"SUMMARY: AddressSanitizer: (.*)", "$1", "sanitizer"),
        (
            r"java\.lang\.StackOverflowError|has overflowed its stack|fatal error: stack overflow|Maximum call stack size",
            "stack overflow",
            "stack overflow",
        ),
        (
            r#"Exception in thread ".*?" ([^:\n]*)(.*)(?:\n\tat (?:java|jdk)\..*)*\n\tat .*\((.*:\d+)\)"#,
            "uncaught exception at $3: $1$2",
            "$1 at $3",
        ),
        (
            r#"Exception in thread ".*?" ([^:\n]*)(.*)"#,
            "uncaught exception $1$2",
            "$1",
        ),
        (
            r#"(?m)^  File "(?:.*/)?(.*)", line (\d+).*\n(?:(?:    |  \[).*\n)*([A-Za-z_][\w.]*)(.*)"#,
            "uncaught exception at $1:$2: $3$4",
            "$3 at $1:$2",
        ),
        (
            r"panicked at (.*:\d+):\d+:\n(.*)",
            "panic at $1: $2",
            "panic at $1",
        ),
        (r"(?m)^(?:panic|fatal error): (.*)", "panic: $1", "panic"),
        (
            r"(?m)^(\w*Error\b)(.*)\n +at ",
            "uncaught exception $1$2",
            "$1",
        ),
    ];
    causes
        .map(|(when, cause, signature)| (pattern(when), cause, signature))
        .into()
});

/// Why a run ended badly.
#[derive(Debug, Clone)]
pub struct Crash {
    /// One escaped line.
    pub cause: String,
    /// The signal, the exit code, or the exception and its place. It leaves out the message, whose
    /// values change with the input, so one bug has one signature.
    #[allow(dead_code)]
    pub signature: String,
    pub kind: CrashKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CrashKind {
    /// The program's own fault.
    Bug,
    /// Its runtime refused it more memory.
    OutOfMemory,
    /// This machine lacks something that a judge may have, such as a module.
    Unavailable,
}

impl Crash {
    pub fn of(run: &Run) -> Self {
        let stderr = String::from_utf8_lossy(&run.stderr);
        let (cause, signature) = explained(run.ending, &stderr);
        let kind = if is_out_of_memory(&run.stderr) {
            CrashKind::OutOfMemory
        } else if stderr.contains("\nModuleNotFoundError: ") {
            CrashKind::Unavailable
        } else {
            CrashKind::Bug
        };
        Self {
            cause,
            signature,
            kind,
        }
    }
}

impl Ending {
    /// Whether the program chose to end: by exiting, or by aborting as a failed `assert` does.
    pub fn is_deliberate(self) -> bool {
        matches!(self, Self::Exited(_)) || self.is_signal("SIGABRT")
    }

    pub(super) fn is_signal(self, name: &str) -> bool {
        matches!(self, Self::Signalled(signal) if signal_name(signal) == Some(name))
    }
}

/// The cause and the signature.
fn explained(ending: Ending, stderr: &str) -> (String, String) {
    let how = match ending {
        Ending::Exited(code) => format!("exit code {code}"),
        Ending::Signalled(signal) => signal_words(signal),
        Ending::Exceeded(_) => "stopped at a limit".into(),
    };
    // A runtime that explains itself exits or aborts. After any other signal the text is the program's.
    let is_deliberate = ending.is_deliberate();
    let patterns = CAUSES.iter().filter(|_| is_deliberate);
    let mut told = patterns.filter_map(|(when, cause, signature)| {
        let found = when.captures_iter(stderr).last()?;
        let filled = |template| {
            let mut text = String::new();
            found.expand(template, &mut text);
            escape_line(text.trim_end().chars().take(MAX_CAUSE).collect::<String>())
        };
        Some((filled(cause), filled(signature)))
    });
    told.next().unwrap_or((how.clone(), how))
}

fn signal_words(signal: i32) -> String {
    let words = match signal_name(signal).unwrap_or_default() {
        "SIGSEGV" => "segmentation fault: a bad memory access or a stack overflow",
        "SIGBUS" => "bus error: a bad memory access",
        "SIGFPE" => "division by zero, or an overflow in a division",
        "SIGABRT" => "aborted",
        "SIGILL" | "SIGTRAP" => "illegal instruction: often a missing return or a division by zero",
        "SIGSYS" => "forbidden system call",
        _ => "ended by a signal",
    };
    match signal_name(signal) {
        Some(name) => format!("{words} ({name})"),
        None => format!("{words} ({signal})"),
    }
}

/// Whether a runtime said that it was refused memory.
fn is_out_of_memory(stderr: &[u8]) -> bool {
    static REFUSALS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            "(?m)instance of 'std::bad_alloc'|java.lang.OutOfMemoryError|^MemoryError|heap out of memory\
             |^memory allocation of \\d+ bytes failed|^fatal error: runtime: (?:out of|cannot allocate) memory\
             |AddressSanitizer: (?:out of memory|requested allocation size)",
        )
    });
    REFUSALS.is_match(&String::from_utf8_lossy(stderr))
}

/// Whether a thread died of an uncaught exception, after which Java and Python still exit with 0.
pub fn lost_a_thread(stderr: &[u8]) -> bool {
    stderr
        .split(|byte| *byte == b'\n')
        .any(|line| line.starts_with(b"Exception in thread "))
}

/// Whether an exception is of a kind that the program's text causes, whatever its input.
pub fn is_slip(stderr: &[u8]) -> bool {
    static SLIPS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(?:(?:Name|UnboundLocal|Import|ModuleNotFound|Attribute|Reference|Syntax)Error\b|Error: C(?:ould not find or load main class|annot find module))",
        )
    });
    SLIPS.is_match(&String::from_utf8_lossy(stderr))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_runtimes_print() {
        let cases = [
            (
                "program: a.c:3: main: Assertion `n > 0' failed.\n",
                "failed assertion at a.c:3: n > 0",
            ),
            (
                "Traceback (most recent call last):\n  File \"a.py\", line 9, in <module>\n    f()\n  File \"a.py\", line 2, in f\n    1/0\n    ~^~\nZeroDivisionError: division by zero\n",
                "uncaught exception at a.py:2: ZeroDivisionError: division by zero",
            ),
            (
                "Exception in thread \"main\" java.util.NoSuchElementException\n\tat java.base/java.util.Scanner.next(Scanner.java:1)\n\tat Main.main(Main.java:5)\n",
                "uncaught exception at Main.java:5: java.util.NoSuchElementException",
            ),
            ("panic: \x1b[2J\n", r"panic: \x1b[2J"),
            ("debug text\n", "exit code 1"),
        ];
        for (stderr, expected) in cases {
            assert_eq!(explained(Ending::Exited(1), stderr).0, expected);
        }
    }
}
