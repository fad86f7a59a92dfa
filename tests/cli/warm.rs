//! Warm starts give the verdicts of cold ones, and no state passes between cases.
#![cfg(target_os = "linux")]

use std::fs;

use crate::support::{Desk, Ran, have};

/// A desk where the task is to repeat the seed. The generator and the reference start warm too.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.write(
        "gen.c",
        "#include <stdio.h>\nint main(int n, char **words) { puts(words[1]); }\n",
    );
    desk.write(
        "echo.c",
        "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }\n",
    );
    desk
}

fn stress(desk: &Desk, rest: &str) -> Ran {
    desk.run(&format!(
        "stress --gen gen.c --reference echo.c -n 12 --seed 1 -j 1 --time-limit 10s {rest}"
    ))
}

/// Asserts that each source passes, and that nothing fell back to cold starts.
#[track_caller]
fn pass_warm(tool: &str, flags: &str, sources: &[(&str, &str)]) {
    if !have("gcc") || !have(tool) {
        return;
    }
    let desk = desk();
    for (name, source) in sources {
        desk.write(name, source);
    }
    let names: Vec<_> = sources.iter().map(|(name, _)| *name).collect();
    let ran = stress(&desk, &format!("{} {flags}", names.join(" "))).exits(0);
    assert!(
        !ran.stderr.contains("cold") && !ran.stderr.contains("determin"),
        "{}",
        ran.stderr
    );
}

#[test]
fn c_keeps_no_state() {
    let source = r#"#include <pthread.h>
        #include <stdio.h>
        #include <stdlib.h>
        static int runs; static char seed[99];
        int read, write, close, syscall;
        __attribute__((constructor(101))) static void first(void) { runs++; scanf("%98s", seed); }
        static void last(void) { puts(runs == 1 ? seed : "again"); }
        static void *leave(void *none) { exit(0); }
        int main(void) {
            if (!fopen("mark", "wx") || getenv("DISPROVE_SERVE")) return 1;
            atexit(last);
            pthread_t thread; pthread_create(&thread, 0, leave, 0); pthread_join(thread, 0);
        }"#;
    let forker = r#"#include <stdio.h>
        #include <unistd.h>
        int main(void) {
            char seed[99]; fscanf(fopen("/dev/stdin", "r"), "%98s", seed);
            if (!fork()) { sleep(5); puts("late"); return 0; }
            puts(seed);
        }"#;
    pass_warm("gcc", "", &[("a.c", source), ("forker.c", forker)]);
}

#[test]
fn cpp_streams_are_fresh_and_flushed() {
    let source = "#include <iostream>\n#include <string>\n\
        struct Job { std::string seed;\n\
        Job() { std::ios::sync_with_stdio(false); std::cin.tie(0); std::cin >> seed; }\n\
        ~Job() { std::cout << seed << '\\n'; } } job;\nint main() {}\n";
    pass_warm("g++", "", &[("a.cpp", source)]);
}

const PYTHON: [(&str, &str); 7] = [
    (
        "state.py",
        "import math, sys\nassert __name__ == '__main__' and not hasattr(math, 'seen')\nmath.seen = open('mark', 'x')\n\
         print(open(0).read(), end='')\nsys.exit()\nprint('late')\n",
    ),
    (
        "threads.py",
        "import atexit, threading, time\nseed = []\natexit.register(lambda: print(*seed))\n\
         threading.Thread(target=lambda: (time.sleep(0.002), seed.append(open('/dev/stdin').read().strip()))).start()\n",
    ),
    (
        "unflushed.py",
        "class Held:\n    out = open(1, 'w')\nHeld.out.write(input())\n",
    ),
    (
        "finaliser.py",
        "import sys\nlines = [input()]\nclass Out:\n    def __del__(self): sys.stdout.write(lines[0])\nout = Out()\n",
    ),
    (
        "writer.py",
        "import io, sys\nsys.stdout = io.TextIOWrapper(open(1, 'wb', closefd=False))\nprint(input())\n",
    ),
    (
        "builtin.py",
        "import builtins\nbuiltins.out = open(1, 'w')\nout.write(input())\n",
    ),
    (
        "parked.py",
        "import graphlib\nassert not hasattr(graphlib, 'out')\ngraphlib.out = open(1, 'w')\ngraphlib.out.write(input())\n",
    ),
];

#[test]
fn python_keeps_no_state_and_exits_as_usual() {
    pass_warm("python3", "", &PYTHON);
}

#[test]
fn python_recurses_as_deep_warm_as_cold() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let desk = desk();
    let source = "import sys\ndef dive(n):\n try: return dive(n + 1)\n except RecursionError: return n\n\
        print(dive(0))\nsys.setrecursionlimit(2000)\nprint(dive(0), sys.getrecursionlimit())\n";
    desk.write("a.py", source);
    let ran = desk
        .run("stress a.py --gen gen.c --reference a.py -n 5")
        .exits(0);
    assert!(!ran.stderr.contains("cold"), "{}", ran.stderr);
}

#[test]
fn pypy_keeps_no_state() {
    pass_warm("pypy3", "--prefer pypy", &PYTHON[..3]);
}

#[test]
fn java_keeps_no_state_and_survives_exit() {
    let source = r#"import java.io.*;
        public class Main {
            static int runs;
            static BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
            public static void main(String[] words) throws Exception {
                String seed = in.readLine();
                in.close();
                if (runs++ > 0 || !new File("mark").createNewFile()) return;
                new Thread(() -> {
                    PrintWriter out = new PrintWriter(System.out);
                    out.println(seed);
                    if (seed.hashCode() % 2 == 0) { out.close(); return; }
                    out.flush();
                    try { System.exit(0); } finally { System.out.println("late"); }
                }).start();
            }
        }"#;
    pass_warm("javac", "", &[("Main.java", source)]);
}

#[test]
fn rust_keeps_no_state() {
    let source = "static mut RUNS: u8 = 0;\nfn main() { unsafe { RUNS += 1; assert!(RUNS == 1); }\n\
        std::thread::spawn(|| print!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap())).join().unwrap(); }";
    pass_warm("rustc", "", &[("a.rs", source)]);
}

#[test]
fn go_keeps_no_state() {
    let source = "package main\nimport (\"io\"; \"os\")\nvar runs int\n\
        func main() { runs++; done := make(chan bool)\n\
        go func() { seed, _ := io.ReadAll(os.Stdin); os.Stdout.Write(seed); done <- true }(); <-done; os.Exit(runs - len(os.Args)) }\n";
    pass_warm("go", "", &[("a.go", source)]);
}

#[test]
fn javascript_keeps_no_state() {
    let state = "const fs = require('fs');\nif (fs.seen || [].seen) throw Error();\nfs.seen = Array.prototype.seen = 1;\n\
        fs.writeFileSync('mark', '', { flag: 'wx' });\nconst seed = fs.readFileSync('/dev/stdin', 'utf8');\n\
        process.on('exit', () => console.log(seed));\nsetTimeout(() => { process.exit(); console.log('late'); });\n";
    let lines =
        "require('readline').createInterface({ input: process.stdin }).on('line', console.log);\n";
    let module = "import { readFile } from 'fs/promises';\nconsole.log(await readFile('/dev/stdin', 'utf8'));\n";
    pass_warm(
        "node",
        "",
        &[
            ("state.js", state),
            ("lines.js", lines),
            ("module.mjs", module),
        ],
    );
}

#[test]
fn kotlin_keeps_no_state() {
    let source = "var runs = 0\nfun main(words: Array<String>) { println(readLine()); kotlin.system.exitProcess(runs++) }";
    pass_warm("kotlinc", "", &[("a.kt", source)]);
}

#[test]
fn warm_generators_get_their_seeds_and_fresh_random_numbers() {
    let generators = [
        (
            "node",
            "gen.js",
            "console.log(process.argv[2] && Math.random());\n",
        ),
        (
            "go",
            "gen.go",
            "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(os.Args[1]) }\n",
        ),
    ];
    for (_, name, source) in generators.into_iter().filter(|(tool, ..)| have(tool)) {
        let desk = desk();
        desk.write(name, source).write(
            "log.sh",
            format!("#!/bin/sh\ntee -a {:?}\necho >> {0:?}\n", desk.path("log")),
        );
        desk.run(&format!(
            "stress --command cat --gen {name} --reference log.sh -n 9 -j 1"
        ))
        .exits(0);
        let log = desk.read("log");
        assert!(
            log.split_whitespace()
                .collect::<std::collections::HashSet<_>>()
                .len()
                >= 9,
            "{log}"
        );
    }
}

/// Only a cold run leads its own process group.
const DIFFERS_WHEN_WARM: &str = "#include <stdio.h>\n#include <unistd.h>\n\
    int main(void) { char seed[99]; scanf(\"%98s\", seed); puts(getpgrp() == getpid() ? seed : \"warm\"); }\n";

#[test]
fn a_program_that_differs_when_warm_is_judged_cold() {
    if !have("gcc") {
        return;
    }
    let desk = desk();
    desk.write("a.c", DIFFERS_WHEN_WARM);
    stress(&desk, "a.c").exits(0).says("runs cold");
    assert!(
        !stress(&desk, "a.c --cold")
            .exits(0)
            .stderr
            .contains("runs cold")
    );
}

#[test]
fn a_solver_that_differs_when_warm_answers_cold() {
    if !have("gcc") {
        return;
    }
    let desk = desk();
    desk.write("model.c", DIFFERS_WHEN_WARM)
        .write("problem.toml", "model = 'model.c'\ngenerator = 'gen.c'\n");
    desk.run("stress echo.c -n 40")
        .exits(0)
        .says("model.c behaves differently");
    desk.run("gen --out data --count 4").exits(0);
    desk.run("test echo.c --cases data").exits(0);
}

#[test]
fn a_program_that_disagrees_with_itself_is_called_non_deterministic() {
    if have("gcc") {
        let desk = desk();
        desk.write("a.c", "#include <stdio.h>\n#include <unistd.h>\nint main(void) { printf(\"x%d\", getpid()); }\n");
        stress(&desk, "a.c --no-shrink")
            .exits(1)
            .says("non-deterministic");
    }
}

#[test]
fn warm_failures_keep_their_verdicts() {
    if !have("gcc") {
        return;
    }
    let desk = desk();
    let failures = [
        ("WA", "puts(\"no\")"),
        ("RE", "abort()"),
        ("TLE", "while (clock() < 30 * CLOCKS_PER_SEC) {}"),
        (
            "MLE",
            "volatile char *p = malloc(1 << 28); for (int i = 0; i < 1 << 28; i += 4096) p[i] = 1",
        ),
        ("OLE", "for (int i = 0; i < 1 << 24; i++) puts(seed)"),
    ];
    for (verdict, deed) in failures {
        let source = format!(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n\
             int main(void) {{ char seed[99]; scanf(\"%98s\", seed); if (atoll(seed) % 8 == 5) {{ {deed}; }} puts(seed); }}\n"
        );
        desk.write("a.c", source);
        let limits = "--time-limit 300ms --memory-limit 32MiB --output-limit 1MiB";
        let line = format!(
            "stress a.c --gen gen.c --reference echo.c -n 200 --seed 1 -j 1 --no-shrink --json --cases {verdict} {limits}"
        );
        assert_eq!(
            desk.run(&line).exits(1).json()["failures"][0]["verdict"],
            verdict
        );
    }
}

#[test]
fn the_common_header_is_precompiled_once_and_then_used() {
    if !have("g++") {
        return;
    }
    let desk = desk();
    // A small header of the same name, since the real one takes many seconds to precompile.
    desk.write(
        "include/bits/stdc++.h",
        "#define PRECOMPILED\n#include <stdio.h>\n",
    );
    let run = |number: u32| {
        let source = format!(
            "// {number}\n#include <bits/stdc++.h>\n#include <bits/stdc++.h>\n\
             int main() {{ char seed[99]; scanf(\"%98s\", seed); puts(seed); }}\n"
        );
        desk.write("a.cpp", source);
        let mut command = desk.command();
        command.args("stress a.cpp --gen gen.c --reference echo.c -n 3".split(' '));
        command.env("CPLUS_INCLUDE_PATH", desk.path("include"));
        Ran::of(command.env("DISPROVE_CACHE", desk.path("cache"))).exits(0);
    };
    run(1);
    let builds = fs::read_dir(desk.path("cache/builds")).unwrap().flatten();
    let headers = builds.map(|build| build.path().join("src/bits/stdc++.h"));
    let header = headers
        .into_iter()
        .find(|header| header.with_extension("h.gch").exists())
        .unwrap();
    // Only a build that takes the precompiled form gets past this.
    // The file keeps its size and time, or the cache would take it for damaged.
    let before = fs::metadata(&header).unwrap();
    let poison = "#ifndef PRECOMPILED\n#error\n#endif\n";
    fs::write(&header, format!("{poison:0$}", before.len() as usize)).unwrap();
    let file = fs::File::options().write(true).open(header).unwrap();
    file.set_modified(before.modified().unwrap()).unwrap();
    run(2);
}
