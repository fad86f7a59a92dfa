//! Compiling a source under each standard and each way to link, until one works.

use std::path::PathBuf;

use super::compile::{Compiler, Refusal};
use super::native::{self, Linking};
use super::precompiled::Precompiler;
use super::syntax::Syntax;
use super::unit::Unit;
use crate::base::Result;

/// Gives the build, and whether it holds a fork server.
pub fn compile(
    compiler: &Compiler,
    precompiler: &Precompiler,
    unit: &Unit,
    is_sanitized: bool,
) -> Result<Result<(PathBuf, bool), Refusal>> {
    let language = &compiler.language;
    let mut base = compiler.clone();
    if is_sanitized {
        base = base.with(native::SANITIZERS);
    }
    let mut linkings = match language.syntax.is_c() && !is_sanitized {
        true => native::linkings(&base)?,
        false => vec![Linking {
            compiler: base.clone(),
            can_serve: false,
        }],
    };
    let keys: Vec<_> = linkings
        .iter()
        .map(|linking| linking.compiler.key(unit))
        .collect();
    for (key, linking) in keys.iter().zip(&linkings) {
        if let Some(folder) = compiler.cache.find(key) {
            return Ok(Ok((folder, linking.can_serve)));
        }
    }

    // These change how files are found and not what they say, so they are no part of the key.
    let mut search = Vec::new();
    if language.syntax.is_c() && unit.files.len() > 1 {
        search.extend(["-idirafter".into(), ".".into()]);
    }
    if language.syntax == Syntax::Cpp
        && let Some(folder) = precompiler.folder(&base, unit)
    {
        search.extend(["-I".into(), folder]);
    }
    let mut refusals = Vec::new();
    for standard in [&compiler.standard]
        .into_iter()
        .chain(language.standards.iter().skip(1))
    {
        let mut last = None;
        for (key, linking) in keys.iter().zip(&mut linkings) {
            linking.compiler.standard.clone_from(standard);
            match linking.compiler.with(&search).build_as(key, unit)? {
                Ok(folder) => return Ok(Ok((folder, linking.can_serve))),
                Err(refusal) => last = Some(refusal),
            }
            if !last.as_ref().is_some_and(native::is_linkers_fault) {
                break;
            }
        }
        refusals.extend(last);
        if refusals.iter().any(|refusal| refusal.is_final) {
            break;
        }
    }
    // The standard that it was written in is the one that finds the least wrong with it.
    let errors =
        |refusal: &Refusal| match refusal.message.contains("unrecognized command-line option") {
            true => usize::MAX,
            false => refusal.message.matches("error").count(),
        };
    Ok(Err(refusals
        .into_iter()
        .min_by_key(errors)
        .expect("one attempt at least")))
}
