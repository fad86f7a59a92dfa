//! What C and C++ builds add to the language's command: static linking, the fork server and the sanitizers.

use super::compile::{Compiler, PROGRAM, Refusal};
use super::precompiled::flags_only;
use super::unit::Unit;
use crate::base::Result;
use crate::exec::os::WARM_STARTS;
use crate::exec::warm;

/// Tells a program to serve cases instead of running once. `warm/fork.c` has the same name.
pub const SERVE: &str = "DISPROVE_SERVE";

pub const SANITIZERS: [&str; 7] = [
    "-g",
    "-fdebug-prefix-map={folder}/src=.",
    "-O1",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
];

/// A leak is no fault in a contest, and freed memory that is held back would count as use.
/// In the usual form of a frame, a file's name cannot be told from a function's.
pub const SANITIZER_OPTIONS: &str = "detect_leaks=0:print_legend=0:handle_abort=1:quarantine_size_mb=16\
    :stack_trace_format='    #%n %F at %L'";

/// A way to link, with whether its programs can serve warm.
pub struct Linking {
    pub compiler: Compiler,
    pub can_serve: bool,
}

/// From the quickest to start to the one that works everywhere.
///
/// The server is linked even when nothing runs warm, so that `test` replays a saved failure on the
/// very executable that `stress` found it with.
pub fn linkings(compiler: &Compiler) -> Result<Vec<Linking>> {
    let mut all = Vec::new();
    if WARM_STARTS && compiler.language.warm {
        let mut builder = compiler.with([
            "-w",
            "-x",
            "c",
            "-std=gnu11",
            "-c",
            "fork.c",
            "-o",
            "../program",
        ]);
        builder.language.compile = flags_only(&compiler.language.compile);
        builder.language.compile.0.truncate(1);
        builder.language.standards.clear();
        (builder.standard, builder.is_confined) = (String::new(), false);
        let builder = builder.with(["-O2", "-fPIE"]);
        if let Ok(folder) = builder.build(&Unit::own("fork.c", warm::C_SERVER))? {
            let served = compiler.with([
                "-Wl,--wrap=main".into(),
                "-Xlinker".into(),
                folder.join(PROGRAM),
            ]);
            all.push(Linking {
                compiler: served.with(["-static"]),
                can_serve: true,
            });
            all.push(Linking {
                compiler: served,
                can_serve: true,
            });
        }
    }
    all.push(Linking {
        compiler: compiler.clone(),
        can_serve: false,
    });
    Ok(all)
}

/// Whether another way to link might succeed.
pub fn is_linkers_fault(refusal: &Refusal) -> bool {
    let signs = [
        "cannot find -l",
        "-static",
        "--wrap",
        "__real_main",
        "__wrap_main",
        "relocation",
        "multiple definition",
        "unable to find library",
    ];
    !refusal.is_final && signs.iter().any(|sign| refusal.message.contains(sign))
}
