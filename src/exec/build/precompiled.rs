//! A precompiled `<bits/stdc++.h>`, built beside other work the first time that it is missed.

use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use super::compile::Compiler;
use super::syntax::pattern;
use super::unit::Unit;
use crate::base::Events;

/// GCC looks for `NAME.gch` where it looks for `NAME`, and falls back on this if it cannot use it.
const STAND_IN: &str = "// Stands in for the real header.\n#include_next <bits/stdc++.h>\n";

pub struct Precompiler {
    /// Whether to build it the first time that it is missed. Otherwise that happens the second time.
    is_eager: bool,
    events: Events,
    builds: Mutex<Vec<JoinHandle<()>>>,
}

impl Precompiler {
    pub fn new(is_eager: bool, events: Events) -> Self {
        Self {
            is_eager,
            events,
            builds: Mutex::default(),
        }
    }

    /// The folder to search first, if `unit` begins with the header and it is ready. Never waits.
    pub fn folder(&self, compiler: &Compiler, unit: &Unit) -> Option<PathBuf> {
        // MinGW's compiler can crash on a large precompiled header, which would pass for a compile error.
        if cfg!(windows)
            || !pattern(r#"^\s*#\s*include\s*[<"]bits/stdc\+\+\.h[>"]"#).is_match(&unit.code)
        {
            return None;
        }
        let header = Unit::own("bits/stdc++.h", STAND_IN);
        let mut builder = compiler.with(["-x", "c++-header", "stdc++.h", "-o", "stdc++.h.gch"]);
        builder.language.compile = compiler.language.compile.flags_only();
        builder.include.clear();
        // GCC accepts the usual header under these and under instrumentation, so they need no second one.
        (builder.flags).retain(|flag| {
            let is_harmless = ["-Og", "-fno-omit-frame-pointer", "-fwhole-program"]
                .iter()
                .any(|it| flag == it);
            !is_harmless && !unit.flags.iter().any(|own| flag == own.as_str())
        });
        // It reads nothing of the user's, so solutions and the jury share one.
        builder.is_confined = false;
        let key = builder.key(&header);
        if let Some(folder) = builder.cache.find(&key) {
            return Some(folder.join("src"));
        }
        // No note means never missed, an empty one missed before, and any other that the build failed.
        let note = builder.cache.note(&key);
        let noted = fs::read_to_string(&note);
        let lock = File::options().append(true).create(true).open(&note).ok()?;
        let is_wanted = noted.map_or(self.is_eager, |failure| failure.is_empty());
        if is_wanted && lock.try_lock().is_ok() {
            let build = thread::spawn(move || {
                if let Ok(Err(failure)) = builder.build(&header) {
                    // So that a compiler that cannot do it is not asked again.
                    let _ = fs::write(note, format!("{failure:?}"));
                }
                drop(lock);
            });
            self.builds
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(build);
        }
        None
    }
}

/// Stopping a build half-way would mean that a user whose commands are all short never gets one.
impl Drop for Precompiler {
    fn drop(&mut self) {
        for build in self
            .builds
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .drain(..)
        {
            if !build.is_finished() && crate::base::interrupt::check().is_ok() {
                self.events
                    .notice("precompiling <bits/stdc++.h>, once, to make later builds quick");
            }
            let _ = build.join();
        }
    }
}
