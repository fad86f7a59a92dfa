//! What native builds add to a language's command, and what they read back from the compiler and linker.

use std::ffi::OsString;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use super::syntax::Syntax;

pub const SANITIZERS: [&str; 7] = [
    "-g",
    "-fdebug-prefix-map={folder}/src=.",
    "-O1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
];

/// A leak is no fault in a contest, and quarantined memory would count as use. The frame format is
/// changed because in the default one a file's name cannot be told from a function's.
pub const SANITIZER_OPTIONS: &str = "detect_leaks=0:print_legend=0:handle_abort=1:quarantine_size_mb=16\
    :stack_trace_format='    #%n %F at %L'";

/// The heading of what the linker prints for `--cref`.
pub const SYMBOL_TABLE: &str = "Cross Reference Table";

/// The flags of each way to link, from the quickest to start to the judge's own, which has none.
pub fn linkings(syntax: Syntax, server: Option<&Path>) -> Vec<Vec<OsString>> {
    let mut all = Vec::new();
    if let (Some(server), Syntax::Rust) = (server, syntax) {
        let mut object = OsString::from("-Clink-arg=");
        object.push(server);
        all.push(vec![
            "-Clink-arg=-Wl,--wrap=main,--wrap=pthread_getattr_np".into(),
            object,
        ]);
    } else if let Some(server) = server {
        let served = vec!["-Wl,--wrap=main".into(), "-Xlinker".into(), server.into()];
        all.push([served.clone(), vec!["-static".into(), "-Wl,--cref".into()]].concat());
        all.push(served);
    }
    all.push(Vec::new());
    all
}

/// Whether another way to link might succeed.
pub fn is_link_failure(message: &str) -> bool {
    let signs = [
        "cannot find -l",
        "-static",
        "--wrap",
        "--cref",
        "__real_",
        "__wrap_",
        "relocation",
        "multiple definition",
        "unable to find library",
    ];
    signs.iter().any(|sign| message.contains(sign))
}

/// A name that the program defines and a static library uses, if the linker's output shows one.
///
/// With a global array named `read`, a static C++ library would call the array. A dynamic one, as
/// judges link, finds the C library's function.
pub fn shadowed_symbol(output: impl BufRead) -> Option<String> {
    let lines = output.split(b'\n').map_while(Result::ok);
    let mut own = None;
    // A symbol's first line names the file that defines it. Each further line names one that uses it.
    for line in lines.skip_while(|line| line != SYMBOL_TABLE.as_bytes()) {
        let is_archive_member = line.ends_with(b")");
        match line.first() {
            Some(b' ') if is_archive_member && own.is_some() => return own,
            Some(b' ') => {}
            _ if is_archive_member => own = None,
            _ => {
                let line = String::from_utf8_lossy(&line);
                let name = line.split_once("  ").map_or("", |(name, _)| name);
                // C++ names with a scope or parameters, and reserved ones, are shared on purpose.
                let is_plain = name.starts_with(char::is_alphabetic)
                    && name.chars().all(|it| it.is_alphanumeric() || it == '_');
                own = (is_plain && name != "main").then(|| name.to_owned());
            }
        }
    }
    None
}

/// The absolute paths in the Makefile rules that a compiler writes for `-M`. The rest are our copies.
pub fn prerequisites(rules: &str) -> Vec<PathBuf> {
    let rules = rules
        .replace("\\ ", "\0")
        .replace("\\#", "#")
        .replace("$$", "$");
    let names = rules
        .split_ascii_whitespace()
        .filter(|name| !name.ends_with(':'));
    let mut paths: Vec<_> = names
        .map(|name| PathBuf::from(name.replace('\0', " ")))
        .collect();
    paths.retain(|path| path.is_absolute());
    paths.sort();
    paths.dedup();
    paths
}
