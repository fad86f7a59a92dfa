//! Recording and replaying the random choices of a generator, whose source the user leaves as it is.
//!
//! A copy of the source is rewritten so that its draws go through a shim. The real source of
//! randomness always runs, and the shim may replace its result by another that it could have given.
//! A draw that the rewriter misses is therefore harmless: it is only not shrunk.

mod constants;
mod managed;
mod native;
mod tape;
mod tokens;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::build::Syntax;
use super::{
    Builder, Built, Call, Ending, Executor, Limits, Role, Source, Start, Unit, Usage, pattern,
};
use crate::base::{Blob, Context, Result, interrupt, text};
pub use tape::{Draw, Kind, Site, Tape};
use tokens::Tokens;

/// What a generator printed, and the choices that it made on the way.
#[derive(Debug, Clone)]
pub struct Recording {
    pub output: Blob,
    pub draws: Vec<Draw>,
}

/// A generator that was built with its shim.
pub struct Recorder(Arc<dyn Executor>);

impl Recorder {
    /// Gives nothing if the source is in another language, or does not compile once it is rewritten.
    pub fn build(builder: &Builder, source: &Source) -> Result<Option<Self>> {
        let Source::File(path) = source else {
            return Ok(None);
        };
        // The compiler may insist on a constant where the rewriter took it for an ordinary value.
        for wraps_constants in [true, false] {
            let rewrite = |syntax, unit: &mut Unit| rewrite(unit, syntax, path, wraps_constants);
            match builder.build_rewritten(source, Role::Helper, None, &rewrite)? {
                Some(Built::Ready(program)) => return Ok(Some(Self(program))),
                Some(Built::Refused(_)) => {}
                Some(Built::Unavailable(_)) | None => break,
            }
        }
        Ok(None)
    }

    /// Runs the generator on `tape`. There is no recording if it failed.
    pub fn run(
        &self,
        args: &[OsString],
        tape: &Tape,
        limits: Limits,
    ) -> Result<(Option<Recording>, Usage)> {
        let folder = super::shared_folder()?;
        let path = folder.path().join("tape");
        fs::write(&path, tape.to_bytes())
            .or_judge(|| format!("cannot write {}", path.display()))?;
        let run = self.0.run(Call {
            input: &path.as_os_str().as_encoded_bytes().to_vec().into(),
            args,
            limits,
            start: Start::Warm,
        })?;
        interrupt::check()?;
        // A generator that draws nothing leaves no record.
        let record = fs::read(path.with_extension("record")).unwrap_or_default();
        let recording = (run.ending == Ending::Exited(0)).then(|| Recording {
            output: run.stdout,
            draws: tape::read_record(&record),
        });
        Ok((recording, run.usage))
    }
}

/// Gives whether there is a shim for `syntax`.
fn rewrite(unit: &mut Unit, syntax: Syntax, path: &Path, wraps_constants: bool) -> bool {
    let function = match syntax {
        Syntax::C | Syntax::Cpp => "DISPROVE_LITERAL",
        Syntax::Python => "_disprove_constant",
        Syntax::Java => "DisproveChoices.constant",
        Syntax::JavaScript => "disproveChoices.constant",
        _ => return false,
    };
    let engines: BTreeSet<_> = (unit.files.values().filter(|_| syntax == Syntax::Cpp))
        .flat_map(|content| native::engines(&text::decode(content)))
        .collect();
    let uses_numpy = (unit.files.values()).any(|it| memchr::memmem::find(it, b"numpy").is_some());
    for (name, content) in &mut unit.files {
        let (is_entry, source) = (*name == unit.entry, text::decode(content));
        if !is_entry && !syntax.is_c() {
            continue;
        }
        if let Some(header) = native::testlib(&source) {
            *content = header.into();
            continue;
        }
        let mut tokens = Tokens::new(&source, syntax);
        if is_entry && wraps_constants {
            constants::wrap(&mut tokens, syntax, function);
        }
        match syntax {
            Syntax::Java => managed::intercept_java(&mut tokens),
            Syntax::JavaScript => managed::intercept_javascript(&mut tokens),
            Syntax::C | Syntax::Cpp => native::intercept(&mut tokens, &engines),
            _ => {}
        }
        let rewritten = tokens.into_text();
        *content = match syntax {
            _ if !is_entry => rewritten,
            Syntax::Python => with_python_shim(&rewritten, path, uses_numpy),
            Syntax::Java => rewritten + include_str!("Shim.java"),
            // Only a file's first line may start with `#!`.
            Syntax::JavaScript if rewritten.starts_with("#!") => {
                format!("{}//{rewritten}", include_str!("shim.js"))
            }
            Syntax::JavaScript => format!("{}{rewritten}", include_str!("shim.js")),
            _ => native::with_shim(&rewritten),
        }
        .into();
    }
    if syntax.is_c() {
        unit.flags.extend(native::FLAGS.map(String::from));
    }
    true
}

fn with_python_shim(source: &str, path: &Path, uses_numpy: bool) -> String {
    // A JSON string is also a Python one.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    // A warm start loads the modules that a program imports, and cannot see into the string.
    let imports: String = (pattern(r"(?m)^(?:import|from) [a-z][\w., *]*\r?$").find_iter(source))
        .map(|line| format!("if False:\n    {}\n", line.as_str()))
        .collect();
    format!(
        "{}\n\n{imports}run({}, {}, {})\n",
        include_str!("shim.py"),
        quoted(source),
        quoted(&path.to_string_lossy()),
        if uses_numpy { "True" } else { "False" }
    )
}
