//! Saying why a run crashed, from its signal and from what its runtime printed last.

use std::sync::LazyLock;

use bytesize::ByteSize;
use regex_lite::Regex;

use super::os::{address_space_cap, signal_name};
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
        // The same on macOS, with MinGW, and with Microsoft's C library.
        (
            r"Assertion failed: \((.*)\), function .*, file (.*), line (\d+)",
            "failed assertion at $2:$3: $1",
            "assertion at $2:$3",
        ),
        (
            r"File: (.*), Line (\d+)\n\nExpression: (.*)",
            "failed assertion at $1:$2: $3",
            "assertion at $1:$2",
        ),
        (
            r"(?m)^Assertion failed: ([^(].*), file (.*), line (\d+)",
            "failed assertion at $2:$3: $1",
            "assertion at $2:$3",
        ),
        (
            r"terminating (?:with|due to) uncaught exception of type (\S*[^\s:])(.*)",
            "uncaught exception $1$2",
            "$1",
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
            r"terminating (?:with|due to) uncaught exception of type (\S+?)(: .*|\n)",
            "uncaught exception $1$2",
            "$1",
        ),
        (
            r"(?m)^(?:(?:free|malloc|realloc|munmap_chunk)\(\): |double free|corrupted |malloc_consolidate|Fatal glibc error: malloc).*",
            "heap corruption: $0",
            "heap corruption",
        ),
        (
            r"\*\*\* (stack smashing|buffer overflow) detected",
            "$1 detected",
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
            r#"Exception in thread ".*?" ([^:\n]*)(.*)(?:\n\tat (?:java|jdk|kotlin)\..*)*\n\tat .*\((.*:\d+)\)"#,
            "uncaught exception at $3: $1$2",
            "$1 at $3",
        ),
        (
            r#"Exception in thread ".*?" ([^:\n]*)(.*)"#,
            "uncaught exception $1$2",
            "$1",
        ),
        // The line at which the depth runs out changes with the input.
        (
            r"(?m)^RecursionError: .*",
            "uncaught exception $0",
            "stack overflow",
        ),
        (
            r#"(?m)^  File "(?:.*[/\\])?(.*)", line (\d+).*\n(?:(?:    |  \[).*\n)*([A-Za-z_][\w.]*)(.*)"#,
            "uncaught exception at $1:$2: $3$4",
            "$3 at $1:$2",
        ),
        (
            r"panicked at (.*:\d+):\d+:\n(.*)",
            "panic at $1: $2",
            "panic at $1",
        ),
        (
            r"(?m)^panic: (.*)(?s:.*?)^main\..*\n\t(?:.*/)?(.*\.go:\d+)",
            "panic at $2: $1",
            "panic at $2",
        ),
        (r"(?m)^(?:panic|fatal error): (.*)", "panic: $1", "panic"),
        (
            r"(?m)^(\w*Error\b)(.*)(?:\n +at .*(?:node:.*|<anonymous>\)))*\n +at (?:.*[(/])?(.*:\d+):\d+",
            "uncaught exception at $3: $1$2",
            "$1 at $3",
        ),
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

/// What runtimes say when they are refused memory.
static OUT_OF_MEMORY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?m)instance of 'std::bad_alloc'|of type std::bad_alloc|java.lang.OutOfMemoryError|^MemoryError|heap out of memory\
         |^memory allocation of \\d+ bytes failed|^fatal error: runtime: (?:out of|cannot allocate) memory\
         |AddressSanitizer: (?:out of memory|requested allocation size)",
    )
});

/// What they say when address space runs out, for a heap, a thread's stack or a library.
static CANNOT_RESERVE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i)(?:could not|cannot|failed to) (?:reserve|allocate|map segment|spawn thread)|insufficient memory\
         |out of memory|memory exhausted|Fatal process OOM|initialization of VM|can't start new thread\
         |pthread_create|uv_thread_create|Resource temporarily unavailable|ReserveShadowMemoryRange",
    )
});

/// What they say of a module or a library that is not installed. Each alternative captures its name.
static LACKING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)^ModuleNotFoundError: No module named '(.+?)'|^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) '([^./].*?)'|(?:error while loading shared libraries|^ImportError): (\S+): cannot open shared",
    )
});

/// Why a run ended badly.
#[derive(Debug, Clone)]
pub struct Crash {
    /// One escaped line.
    pub cause: String,
    /// The signal, the exit code, or the exception and its place. It leaves out the message, whose
    /// values change with the input, so one bug has one signature.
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
        let mut said = String::from_utf8_lossy(&run.stderr).into_owned();
        // A JVM that cannot start says why on standard output.
        let printed = run.stdout.head(256).unwrap_or_default();
        if printed.starts_with(b"Error occurred during init")
            || printed.starts_with(b"#\n# There is insuff")
        {
            said += &String::from_utf8_lossy(&printed);
        }
        Self::explain(run.ending, &said, address_space_cap())
    }

    /// `cap` is the inherited limit on address space, with its `ulimit` flag.
    fn explain(ending: Ending, said: &str, cap: Option<(&str, ByteSize)>) -> Self {
        let (mut cause, signature) = explained(ending, said);
        let is_out_of_memory = OUT_OF_MEMORY.is_match(said);
        let lacking = match (
            cap,
            LACKING.captures(said).filter(|_| ending.is_deliberate()),
        ) {
            (Some((flag, cap)), _) if is_out_of_memory || CANNOT_RESERVE.is_match(said) => {
                Some(format!(
                    "`ulimit {flag}` caps address space at {cap}, which is too little for it: lift the cap"
                ))
            }
            (_, Some(found)) => (found.iter().skip(1).flatten().next())
                .map(|name| format!("this machine lacks the module or library {}", name.as_str())),
            _ => None,
        };
        let kind = match lacking {
            Some(lacking) => {
                cause = escape_line(lacking);
                CrashKind::Unavailable
            }
            None if is_out_of_memory => CrashKind::OutOfMemory,
            None => CrashKind::Bug,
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
    fn a_signature_keeps_the_place_and_drops_the_values() {
        let cases = [
            (
                "panic: runtime error: index out of range [VALUE]\n\ngoroutine 1 [running]:\nmain.f(...)\n\t/b/src/main.go:PLACE\nmain.main()\n\t/b/src/main.go:9 +0x1d\n",
                "panic at main.go:3",
            ),
            (
                "RangeError: VALUE\n    at BigInt (<anonymous>)\n    at f (a.js:PLACE:7)\n    at node:internal/main:1:2\n",
                "RangeError at a.js:3",
            ),
            (
                "  File \"a.py\", line PLACE, in f\n    d[k]\nKeyError: VALUE\n",
                "KeyError at a.py:3",
            ),
            (
                "  File \"a.py\", line VALUE, in f\n    g()\nRecursionError: maximum recursion depth exceeded\n",
                "stack overflow",
            ),
            (
                "thread 'main' (VALUE) panicked at a.rs:PLACE:5:\nthe len is VALUE\n",
                "panic at a.rs:3",
            ),
            (
                "Exception in thread \"main\" a.Oops: VALUE\n\tat kotlin.text.X.y(X.kt:1)\n\tat MainKt.main(Main.kt:PLACE)\n",
                "a.Oops at Main.kt:3",
            ),
            (
                "terminate called after throwing an instance of 'std::out_of_range'\n  what():  VALUE\n",
                "std::out_of_range",
            ),
            ("free(): invalid next size VALUE\n", "heap corruption"),
        ];
        for (stderr, signature) in cases {
            let stderr = stderr.replace("VALUE", "77").replace("PLACE", "3");
            assert_eq!(explained(Ending::Exited(1), &stderr).1, signature);
        }
    }

    #[test]
    fn what_the_machine_lacks_is_no_bug() {
        use CrashKind::{Bug, OutOfMemory, Unavailable};
        let cap = Some(("-v", ByteSize::gib(1)));
        let cases = [
            (
                "ModuleNotFoundError: No module named 'numpy'",
                None,
                Unavailable,
                "numpy",
            ),
            (
                "Error: Cannot find module 'lodash'\n",
                None,
                Unavailable,
                "lodash",
            ),
            (
                "a: error while loading shared libraries: libgmp.so: cannot open shared object",
                None,
                Unavailable,
                "libgmp.so",
            ),
            ("Error: Cannot find module './mine'\n", None, Bug, ""),
            (
                "Could not reserve enough space for object heap",
                cap,
                Unavailable,
                "ulimit -v",
            ),
            ("MemoryError", cap, Unavailable, "ulimit -v"),
            ("MemoryError", None, OutOfMemory, ""),
            ("KeyError: 1", cap, Bug, ""),
        ];
        for (said, cap, kind, named) in cases {
            let crash = Crash::explain(Ending::Exited(1), said, cap);
            assert!(
                crash.kind == kind && crash.cause.contains(named),
                "{crash:?}"
            );
        }
    }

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
            (
                "Assertion failed: (n > 0), function main, file a.c, line 3.\n",
                "failed assertion at a.c:3: n > 0",
            ),
            (
                "Assertion failed!\n\nProgram: C:\\a.exe\nFile: a.c, Line 3\n\nExpression: n > 0\n",
                "failed assertion at a.c:3: n > 0",
            ),
            (
                "libc++abi: terminating due to uncaught exception of type std::out_of_range: vector\n",
                "uncaught exception std::out_of_range: vector",
            ),
            ("panic: \x1b[2J\n", r"panic: \x1b[2J"),
            ("debug text\n", "exit code 1"),
        ];
        for (stderr, expected) in cases {
            assert_eq!(explained(Ending::Exited(1), stderr).0, expected);
        }
    }
}
