//! Compiling a program under each standard and each way to link, until one works.

use std::path::{Path, PathBuf};

use super::compile::{Compiler, Failure};
use super::native;
use super::precompiled::Precompiler;
use super::syntax::{Syntax, pattern};
use super::unit::Unit;
use crate::base::Result;
use crate::base::text::escape_line;

pub struct Build {
    pub folder: PathBuf,
    /// Whether the fork server is linked into it.
    pub has_server: bool,
}

/// `server` is the object file of the fork server, to link in if that works.
pub fn compile(
    compiler: &Compiler,
    precompiler: &Precompiler,
    unit: &Unit,
    server: Option<&Path>,
) -> Result<Result<Build, Failure>> {
    let language = &compiler.language;
    let linkings = native::linkings(language.syntax, server);
    let keys: Vec<_> = linkings
        .iter()
        .map(|flags| compiler.with(flags).key(unit))
        .collect();
    let build = |folder, at: usize| Build {
        folder,
        has_server: !linkings[at].is_empty(),
    };
    for (at, key) in keys.iter().enumerate() {
        if let Some(folder) = compiler.cache.find(key) {
            return Ok(Ok(build(folder, at)));
        }
    }

    // These change how files are found and not what they say, so they are no part of the key.
    let mut compiler = compiler.clone();
    if language.syntax == Syntax::Cpp
        && let Some(folder) = precompiler.folder(&compiler, unit)
    {
        compiler.flags.extend(["-I".into(), folder.into()]);
    }
    if language.syntax == Syntax::Cpp {
        // Searched last, so it serves only a compiler that has no such header.
        let header = Unit::own("bits/stdc++.h", include_str!("stdc++.h"));
        let folder = compiler.cache.store(&header)?.join("src");
        compiler.flags.extend(["-idirafter".into(), folder.into()]);
    }
    if language.syntax.is_c() && unit.files.len() > 1 {
        compiler.flags.extend(["-idirafter".into(), ".".into()]);
    }
    let first = compiler.standard.clone();
    let mut messages = Vec::new();
    for standard in [&first]
        .into_iter()
        .chain(language.standards.iter().skip(1))
    {
        compiler.standard.clone_from(standard);
        for (at, flags) in linkings.iter().enumerate() {
            match compiler.with(flags).build_as(&keys[at], unit)? {
                Ok(folder) => return Ok(Ok(build(folder, at))),
                Err(Failure::Refused(message))
                    if !flags.is_empty() && native::is_link_failure(&message) => {}
                Err(Failure::Refused(message)) => {
                    messages.push(message);
                    break;
                }
                Err(failure) => return Ok(Err(failure)),
            }
        }
    }
    Ok(Err(likeliest(messages)))
}

/// The standard that a source was written in is the one that finds the least wrong with it.
/// A compiler that refuses its command line, as it does a standard too new for it, has not read the source.
fn likeliest(messages: Vec<String>) -> Failure {
    let bad_flag = pattern(
        r"(?mi)^(?:[\w+.-]+: )?(?:error: )?(?:unrecognized (?:command.line )?option|unknown (?:argument|codegen option)|invalid (?:value .* in '-std|flag|argument)|argument for `--edition`|edition \d+ is unstable|flag provided but not defined).*",
    );
    let rank = |message: &String| (bad_flag.is_match(message), message.matches("error").count());
    let message = messages
        .into_iter()
        .min_by_key(rank)
        .expect("one attempt at least");
    match bad_flag.find(&message) {
        Some(line) => Failure::Unavailable(escape_line(format!(
            "the compiler refuses its flags: {}",
            line.as_str()
        ))),
        None => Failure::Refused(message),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ERRORS: &str = "a.cpp:1:1: error: unknown type name 'x'\n1 error generated.\n";

    #[test]
    fn a_standard_that_the_compiler_lacks_hides_no_error() {
        for refusal in [
            "error: invalid value 'gnu++23' in '-std=gnu++23'\nnote: use 'c++98'",
            "g++: error: unrecognized command-line option ‘-std=gnu++23’",
        ] {
            let chosen = likeliest(vec![ERRORS.repeat(2), ERRORS.into(), refusal.into()]);
            assert!(matches!(chosen, Failure::Refused(message) if message == ERRORS));
            assert!(matches!(
                likeliest(vec![refusal.into()]),
                Failure::Unavailable(_)
            ));
        }
    }
}
