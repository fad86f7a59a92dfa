//! Instrumented builds: a second build of a program, which reports what each run did.
//!
//! C and C++ get the compiler's coverage calls. Python and Java are rewritten. Such a build only
//! steers the search, and no verdict ever comes from it.

mod rewrite;
mod trace;

use std::cell::RefCell;
use std::sync::Arc;

use super::compile::PROGRAM;
use super::{Builder, Syntax, Unit};
use crate::base::{Blob, Result};
use crate::exec::{Built, Call, Executor, Limits, Role, Source, Start};
pub use trace::Trace;

/// Counting slows a run down. A run stops itself at a fixed count, so this limit is only a backstop.
const SLOWDOWN: u32 = 4;

pub struct Tracer(Arc<dyn Executor>);

impl Tracer {
    /// Nothing if the run crashed or passed a limit.
    pub fn trace(&self, input: &Blob, limits: Limits) -> Result<Option<Trace>> {
        let run = self.0.run(Call {
            input,
            args: &[],
            limits: Limits::new(SLOWDOWN * limits.cpu, limits.memory),
            start: Start::Warm,
        })?;
        Ok(Trace::find(&run.stdout.bytes()?))
    }
}

impl Builder {
    /// The text of a program's own source files without their comments. Empty for an executable.
    pub fn code(&self, source: &Source, role: Role) -> Result<String> {
        let code = RefCell::default();
        self.build_rewritten(source, role, None, &|_, unit| {
            code.replace(unit.code.clone());
            false
        })?;
        Ok(code.into_inner())
    }

    /// Nothing for a language that cannot be instrumented, or if the instrumented build fails.
    pub fn tracer(&self, source: &Source, role: Role) -> Result<Option<Tracer>> {
        // The trace is on standard output, which is not kept when the answer goes to a file.
        if self.options.setup.output_file.is_some() {
            return Ok(None);
        }
        let flags = self.coverage_flags(source)?;
        let instrument = |syntax: Syntax, unit: &mut Unit| match syntax {
            Syntax::Python => rewrite_entry(unit, rewrite::python),
            Syntax::Java => rewrite_entry(unit, rewrite::java),
            _ => {
                unit.flags.extend(flags.iter().cloned());
                !flags.is_empty()
            }
        };
        Ok(
            match self.build_rewritten(source, role, None, &instrument)? {
                Some(Built::Ready(program)) => Some(Tracer(program)),
                _ => None,
            },
        )
    }

    /// None, unless `source` is C or C++ and its compiler can build the runtime.
    fn coverage_flags(&self, source: &Source) -> Result<Vec<String>> {
        let language = match source {
            Source::File(path) => self.languages()?.of(path).filter(|it| it.syntax.is_c()),
            Source::Command(_) => None,
        };
        let Some(Ok(compiler)) = language.map(|it| self.compiler(it)).transpose()? else {
            return Ok(Vec::new());
        };
        let runtime = Unit::own("trace.c", include_str!("trace.c"));
        let Ok(folder) = compiler.for_own_c(&["-c", "-fPIE"]).build(&runtime)? else {
            return Ok(Vec::new());
        };
        // Clang's `-ftrapv` traps in place and calls nothing. Left alone, Clang links a runtime of its own.
        let is_clang = cfg!(target_os = "macos")
            || compiler
                .tools
                .iter()
                .any(|it| it.identity.contains("clang"));
        let own = if is_clang {
            "-fno-sanitize-link-runtime"
        } else {
            "-ftrapv"
        };
        let object = folder.join(PROGRAM).display().to_string();
        let flags = [
            "-O1",
            "-fsanitize-coverage=trace-pc,trace-cmp",
            own,
            "-Xlinker",
            &object,
        ];
        Ok(flags.map(String::from).into())
    }
}

fn rewrite_entry(unit: &mut Unit, rewrite: fn(&str) -> Option<String>) -> bool {
    let entry = unit.files.get_mut(&unit.entry);
    let rewritten = entry.and_then(|text| Some((rewrite(str::from_utf8(text).ok()?)?, text)));
    rewritten.map(|(new, text)| *text = new.into()).is_some()
}
