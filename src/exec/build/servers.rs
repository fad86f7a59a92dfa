//! The warm servers of interpreted languages. `fork.c` is linked into C and C++ programs instead.

use super::compile::Compiler;
use super::language::Template;
use super::program::Warmth;
use super::syntax::{Syntax, pattern};
use super::unit::Unit;
use crate::base::Result;
use crate::exec::warm;

/// What a living JVM could not undo between cases, or would do differently.
const JVM_WIDE: &str = r"\b(?:addShutdownHook|setSecurityManager|ProcessBuilder|Unsafe|ForkJoinPool|parallelStream|CompletableFuture|getSystemClassLoader|loadLibrary)\b|\.(?:parallel|exec)\s*\(";

/// How to start `unit` warm, or why that cannot be done. Nothing, if its language has no server.
pub fn prepare(compiler: &Compiler, unit: &Unit) -> Result<Option<Result<Warmth, String>>> {
    let mut builder = compiler.clone();
    builder.is_confined = false;
    let (server, before, words): (_, _, &[&str]) = match compiler.language.syntax {
        Syntax::Python => {
            builder.language.compile = Template::default();
            let server = Unit::own("fork.py", warm::PYTHON_SERVER);
            (server, "{source}", &["{server}/src/fork.py"])
        }
        Syntax::Java => {
            if let Some(found) = pattern(JVM_WIDE).find(&unit.code) {
                let name = found.as_str().trim_matches(|it: char| !it.is_alphabetic());
                return Ok(Some(Err(format!(
                    "it uses {name}, which affects the whole JVM"
                ))));
            }
            // A warm `exit` unwinds, and only what goes through `System.out` can be silenced meanwhile.
            if pattern(r"FileDescriptor\s*\.\s*out|/dev/stdout").is_match(&unit.code)
                && pattern(r"\b(?:exit|halt)\s*\(").is_match(&unit.code)
            {
                return Ok(Some(Err(
                    "it opens standard output itself and calls exit".into()
                )));
            }
            let server = Unit::own("DisproveServer.java", warm::JVM_SERVER);
            let words = &[
                "--add-opens=java.base/java.io=ALL-UNNAMED",
                "-cp",
                "{server}",
                "DisproveServer",
                "{folder}",
            ];
            (server, "{main}", words)
        }
        _ => return Ok(None),
    };
    let Some(at) = compiler
        .language
        .run
        .0
        .iter()
        .rev()
        .position(|word| word == before)
    else {
        return Ok(Some(Err(format!(
            "its language's `run` has no word {before}"
        ))));
    };
    Ok(Some(match builder.build(&server)? {
        Ok(folder) => Ok(Warmth::Wrapped {
            folder,
            words,
            from_end: at + 1,
        }),
        Err(_) => Err("this compiler cannot build the warm server".into()),
    }))
}
