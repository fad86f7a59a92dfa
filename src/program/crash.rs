//! Saying why a run crashed, from its signal and from what its runtime printed last.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::syntax::pattern;
use crate::base::text::escape_line;
use crate::process::Ending;

const MAX_CAUSE: usize = 240;

/// Each pattern with what to say. The first that matches wins, at its last match.
static CAUSES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let causes = [
        (
            r"(?m)^(?:\S*/)?(.+?:\d+):\d+: runtime error: (.*)",
            "undefined behaviour at $1: $2",
        ),
        (
            r"(?m)^(?s:/usr.*?)Assertion '(.*)' failed(?s:.*?)\n +#\d+ in [^\n]* at ([^/\s(][^\n/]*?:\d+)",
            "failed library check at $2: $1",
        ),
        (
            r"(?m)^[^:\n]*: (.+?:\d+): .*Assertion [`'](.*)' failed",
            "failed assertion at $1: $2",
        ),
        (
            r"terminate called after throwing an instance of '(.*)'\n +what\(\): +(.*)",
            "uncaught exception $1: $2",
        ),
        (
            r"terminate called after throwing an instance of '(.*)'",
            "uncaught exception $1",
        ),
        (
            r"ERROR: AddressSanitizer: ([\w-]+)(?s:.*?)\n +#\d+ in [^\n]* at ([^/\s(][^\n/]*?:\d+)",
            "$1 at $2",
        ),
        (r"SUMMARY: AddressSanitizer: (.*)", "$1"),
        (
            r"java\.lang\.StackOverflowError|has overflowed its stack|fatal error: stack overflow|Maximum call stack size",
            "stack overflow",
        ),
        (
            r#"Exception in thread ".*?" (.*)(?:\n\tat (?:java|jdk)\..*)*\n\tat .*\((.*:\d+)\)"#,
            "uncaught exception at $2: $1",
        ),
        (r#"Exception in thread ".*?" (.*)"#, "uncaught exception $1"),
        (
            r#"(?m)^  File "(?:.*/)?(.*)", line (\d+).*\n(?:(?:    |  \[).*\n)*([A-Za-z_].*)"#,
            "uncaught exception at $1:$2: $3",
        ),
        (r"panicked at (.*:\d+):\d+:\n(.*)", "panic at $1: $2"),
        (r"(?m)^(?:panic|fatal error): (.*)", "panic: $1"),
        (r"(?m)^(\w*Error\b.*)\n +at ", "uncaught exception $1"),
    ];
    causes.map(|(when, say)| (pattern(when), say)).into()
});

/// One escaped line.
pub fn cause(ending: Ending, stderr: &[u8]) -> String {
    let how = match ending {
        Ending::Exited(code) => format!("exit code {code}"),
        Ending::Signalled(signal) => signal_words(signal),
        Ending::Exceeded(_) => "stopped at a limit".into(),
    };
    // A runtime that explains itself exits or aborts. After any other signal the text is the program's.
    if !matches!(ending, Ending::Exited(_) | Ending::Signalled(libc::SIGABRT)) {
        return how;
    }
    let stderr = String::from_utf8_lossy(stderr);
    let told = CAUSES.iter().find_map(|(when, say)| {
        let mut cause = String::new();
        when.captures_iter(&stderr).last()?.expand(say, &mut cause);
        Some(escape_line(
            cause.trim_end().chars().take(MAX_CAUSE).collect::<String>(),
        ))
    });
    told.unwrap_or(how)
}

fn signal_words(signal: i32) -> String {
    let words = match signal {
        libc::SIGSEGV => "segmentation fault: a bad memory access or a stack overflow",
        libc::SIGBUS => "bus error: a bad memory access",
        libc::SIGFPE => "division by zero, or an overflow in a division",
        libc::SIGABRT => "aborted",
        libc::SIGILL | libc::SIGTRAP => {
            "illegal instruction: often a missing return or a division by zero"
        }
        libc::SIGSYS => "forbidden system call",
        _ => "ended by a signal",
    };
    match signal_hook::low_level::signal_name(signal) {
        Some(name) => format!("{words} ({name})"),
        None => format!("{words} ({signal})"),
    }
}

/// Whether a runtime said that it was refused memory.
pub fn is_out_of_memory(stderr: &[u8]) -> bool {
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
            assert_eq!(cause(Ending::Exited(1), stderr.as_bytes()), expected);
        }
    }
}
