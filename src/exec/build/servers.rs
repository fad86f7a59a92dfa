//! Building the warm server that suits a program's language.

use std::ffi::OsString;
use std::path::PathBuf;

use super::attempts::Build;
use super::compile::{Compiler, PROGRAM};
use super::language::{Language, Template};
use super::program::WarmStart;
use super::syntax::{Syntax, pattern};
use super::unit::Unit;
use super::{Builder, imports};
use crate::base::Result;
use crate::exec::warm;

/// What a living JVM could not undo between cases, or would do differently.
const JVM_WIDE: &str = r"\b(?:addShutdownHook|setSecurityManager|ProcessBuilder|Unsafe|ForkJoinPool|parallelStream|CompletableFuture|getSystemClassLoader|loadLibrary)\b|\.(?:parallel|exec)\s*\(";
/// What needs the threads of Node, which a fork leaves behind.
const NODE_THREADS: &str = r"\b(?:worker_threads|child_process|WebAssembly)\b";
/// Importing these opens a window or takes over the terminal.
const NOT_PRELOADED: [&str; 6] = [
    "curses",
    "pdb",
    "readline",
    "rlcompleter",
    "tkinter",
    "turtle",
];

impl Builder {
    /// The object file of the fork server, for the languages that link it in.
    pub(super) fn linked_server(&self, compiler: &Compiler) -> Result<Option<PathBuf>> {
        match compiler.language.syntax {
            // The program's own compiler knows the right target.
            Syntax::C | Syntax::Cpp if compiler.language.compile.tool().is_some() => {
                build_c(compiler, warm::LINKED_SERVER, &["-c", "-fPIE"])
            }
            Syntax::Rust => self.build_c(warm::LINKED_SERVER, &["-c", "-fPIE", "-DRUST"]),
            _ => Ok(None),
        }
    }

    /// How to start `unit` warm, or why that cannot be done. Nothing, if its language has no server.
    pub(super) fn warm_start(
        &self,
        language: &Language,
        unit: &Unit,
        build: &Build,
    ) -> Result<Result<Option<WarmStart>, String>> {
        let mut start = WarmStart::default();
        let setting = |name: &str, value: &str| (name.to_owned(), OsString::from(value));
        let code = || unit.all_code(language);
        let no_compiler = |name| Ok(Err(format!("its warm server needs `{name}` to build it")));
        // The word of the language's `run` that the server's words go before.
        let before = match language.syntax {
            Syntax::Other => return Ok(Ok(None)),
            Syntax::C | Syntax::Cpp | Syntax::Rust => {
                start.env.push(setting("DISPROVE_SERVE", "1"));
                return Ok(build
                    .has_server
                    .then_some(Some(start))
                    .ok_or("the fork server did not link".into()));
            }
            Syntax::Go => {
                let flags = [
                    "-fPIE",
                    "-static-pie",
                    "-nostdlib",
                    "-ffreestanding",
                    "-fno-stack-protector",
                ];
                let Some(loader) = self.build_c(warm::LOADER, &flags)? else {
                    return no_compiler("cc");
                };
                start.words.push(loader.clone().into());
                start.read.push(loader);
                start.env.push(setting("GOMAXPROCS", "1"));
                start.is_ungated = true;
                "{program}"
            }
            Syntax::Python => {
                let folder = self
                    .cache()?
                    .store(&Unit::own("fork.py", warm::PYTHON_SERVER))?;
                let mut modules = imports::standard_modules(&code());
                modules.retain(|name| !NOT_PRELOADED.iter().any(|it| name.starts_with(it)));
                start.words = vec![folder.join("src/fork.py").into(), modules.join(",").into()];
                start.read.push(folder);
                "{source}"
            }
            Syntax::JavaScript => {
                if let Some(found) = pattern(NODE_THREADS).find(&code()) {
                    return Ok(Err(format!("it uses {}", found.as_str())));
                }
                let Some(addon) = self.build_c(warm::NODE_ADDON, &["-shared", "-fPIC"])? else {
                    return no_compiler("cc");
                };
                let mut server = Unit::own("fork.cjs", warm::NODE_SERVER);
                server.add_file("empty.js", "");
                let folder = self.cache()?.store(&server)?;
                // Large pages for Node's own code spare each child a hundred page faults.
                let words = [
                    "--single-threaded",
                    "--v8-pool-size=1",
                    "--use-largepages=silent",
                    "--require",
                ];
                start.words = words.map(Into::into).into();
                start.words.push(folder.join("src/fork.cjs").into());
                start
                    .env
                    .push(("DISPROVE_SERVE".into(), addon.clone().into()));
                start.read = vec![folder, addon];
                "{source}"
            }
            Syntax::Java | Syntax::Kotlin => {
                if let Some(cause) = unfit_for_a_shared_jvm(&code()) {
                    return Ok(Err(cause));
                }
                let java = match language.syntax {
                    Syntax::Java => language,
                    _ => self.languages()?.named("java")?,
                };
                let server = Unit::own("DisproveServer.java", warm::JVM_SERVER);
                let built = self.compiler(java)?.map(|javac| javac.build(&server));
                let Ok(folder) = built.unwrap_or_else(|failure| Ok(Err(failure)))? else {
                    return no_compiler("javac");
                };
                let opens = "--add-opens=java.base/java.io=ALL-UNNAMED";
                start.words = vec![
                    opens.into(),
                    "-cp".into(),
                    folder.clone().into(),
                    "DisproveServer".into(),
                ];
                start.read.push(folder);
                // The server takes the rest of the command as it is: `-cp FOLDER MAIN` or `-jar FILE`.
                match &language.run.0[..] {
                    [.., flag, _] if flag == "-jar" => start.from_end = 2,
                    [.., flag, _, _] if flag == "-cp" || flag == "-classpath" => start.from_end = 3,
                    [.., main] if main == "{main}" => {
                        start
                            .words
                            .extend(["-cp".into(), build.folder.clone().into()]);
                        start.from_end = 1;
                    }
                    _ => {
                        return Ok(Err(
                            "its language's `run` ends in neither {main} nor a jar".into()
                        ));
                    }
                }
                return Ok(Ok(Some(start)));
            }
        };
        let Some(at) = language.run.0.iter().rev().position(|word| word == before) else {
            return Ok(Err(format!("its language's `run` has no word {before}")));
        };
        start.from_end = at + 1;
        Ok(Ok(Some(start)))
    }

    /// Builds one of our C sources with the system's compiler, if there is one that can.
    fn build_c(&self, source: &str, flags: &[&str]) -> Result<Option<PathBuf>> {
        let c = Language {
            compile: Template(vec!["cc".into()]),
            ..Language::default()
        };
        match self.compiler(&c)? {
            Ok(compiler) => build_c(&compiler, source, flags),
            Err(_) => Ok(None),
        }
    }
}

fn build_c(compiler: &Compiler, source: &str, flags: &[&str]) -> Result<Option<PathBuf>> {
    let mut unit = Unit::own("server.c", source);
    unit.add_file("serve.h", warm::FORK_LOOP);
    let built = compiler.for_own_c(flags).build(&unit)?;
    Ok(built.ok().map(|folder| folder.join(PROGRAM)))
}

fn unfit_for_a_shared_jvm(code: &str) -> Option<String> {
    if let Some(found) = pattern(JVM_WIDE).find(code) {
        let name = found.as_str().trim_matches(|it: char| !it.is_alphabetic());
        return Some(format!("it uses {name}, which affects the whole JVM"));
    }
    // A warm `exit` unwinds the stack, and only what goes through `System.out` can be silenced meanwhile.
    let opens_output = pattern(r"FileDescriptor\s*\.\s*out|/dev/stdout").is_match(code);
    (opens_output && pattern(r"\b(?:exit|exitProcess|halt)\s*\(").is_match(code))
        .then(|| "it opens standard output itself and calls exit".into())
}
