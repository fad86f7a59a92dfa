//! Tests a second against other runners: `cargo bench --bench runners [-- GROUP...]`.
//!
//! The groups are cpp, python, java, warm, jobs, save, test and scale. The two sides of a row take turns,
//! and each is credited with its median. It needs `bash` and `g++`; rows for other compilers and
//! for `oj` are left out where those are not installed.
//!
//! With `BASELINE=PATH`, each row is measured against that other build of `disprove` instead.
//! `DISPROVE=PATH` names the build to measure, if it is not this one.

mod desk;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs, thread};

use desk::Desk;

const ROUNDS: usize = 5;
/// The ratio to a baseline that counts as no slower. The rest is noise.
const AS_FAST: f64 = 0.95;
const SMALL: &str = "-p monkey --where 'w <= 8 and h <= 8'";
const THREE: &str = "solution.cpp --gen generator.cpp --reference reference.cpp";

/// Runs its rows, and says whether each met its target.
type Group = fn(&Desk) -> bool;

fn main() -> ExitCode {
    let groups: [(&str, Group); 8] = [
        ("cpp", cpp),
        ("python", python),
        ("java", java),
        ("warm", warm),
        ("jobs", jobs),
        ("save", save),
        ("test", test),
        ("scale", scale),
    ];
    let chosen: Vec<_> = env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    let build = |name| env::var_os(name).map(PathBuf::from);
    let own = build("DISPROVE").unwrap_or(env!("CARGO_BIN_EXE_disprove").into());
    let desk = Desk::new(own, build("BASELINE"));
    for desk in desk.all() {
        // Fills the cache, as any earlier command would have.
        desk.output(&format!("$disprove stress {THREE} -n 1"));
    }
    println!(
        "{:<58}{:>10}{:>10}{:>8}{:>8}",
        "", "ours, ms", "other, ms", "ratio", "target"
    );
    let mut is_met = true;
    for (name, group) in groups {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            is_met &= group(&desk);
        }
    }
    if is_met {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

/// Milliseconds for one test at a desk.
type Measure<'a> = &'a dyn Fn(&Desk) -> f64;

/// Prints how many times faster `ours` is than `other`, and says whether that reaches `target`.
fn row(desk: &Desk, title: &str, target: f64, ours: Measure, other: Measure) -> bool {
    row_of(ROUNDS, desk, title, target, ours, other)
}

fn row_of(
    rounds: usize,
    desk: &Desk,
    title: &str,
    target: f64,
    ours: Measure,
    other: Measure,
) -> bool {
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[rounds / 2]
    };
    let (other, others_desk, target) = match &desk.baseline {
        Some(baseline) => (ours, &**baseline, AS_FAST),
        None => (other, desk, target),
    };
    let round = |_| (ours(desk), other(others_desk));
    let (ours, other): (Vec<_>, Vec<_>) = (0..rounds).map(round).unzip();
    let (ours, other) = (median(ours), median(other));
    let ratio = other / ours;
    let mark = if ratio >= target { "" } else { "  missed" };
    println!("{title:<58}{ours:>10.4}{other:>10.4}{ratio:>8.2}{target:>8.2}{mark}");
    ratio >= target
}

fn lacks(program: &str) -> bool {
    let is_absent = which::which(program).is_err();
    if is_absent {
        println!("{program} is not installed");
    }
    is_absent
}

fn cpp(desk: &Desk) -> bool {
    let built_in = |desk: &Desk| desk.stress(&format!("solution.cpp {SMALL} -j 1"));
    let three = |desk: &Desk| desk.stress(&format!("{THREE} -j 1"));
    let shell = |desk: &Desk| desk.shell_loop(200, "./solution");
    let floor = |desk: &Desk| desk.time(4000, "./generator 1 > in; FORKS=4000 ./floor < in > out");
    let oj = |desk: &Desk| {
        let hack = "--hack-actual ./solution --hack-expected ./solution";
        // It never stops while the two agree, so it is given two seconds and its tries are counted.
        let script = format!(
            "timeout 2 oj generate-input {hack} './generator 1' 2>&1 | grep -c 'generate input'"
        );
        2e3 / desk.output(&script).trim().parse::<f64>().expect("a count")
    };
    row(
        desk,
        "C++, built-in problem / shell loop",
        15.0,
        &built_in,
        &shell,
    ) & row(
        desk,
        "C++, built-in problem / bare fork",
        1.0 / 1.5,
        &built_in,
        &floor,
    ) & row(desk, "three C++ programs / shell loop", 6.0, &three, &shell)
        & (lacks("oj")
            || row(
                desk,
                "three C++ programs / oj generate-input --hack",
                1.0,
                &three,
                &oj,
            ))
}

fn python(desk: &Desk) -> bool {
    if lacks("python3") {
        return true;
    }
    // A version manager's stand-in would make the loop slower than it need be.
    let real = desk.output("python3 -c 'import sys; print(sys.executable)'");
    let ours = |desk: &Desk| desk.stress(&format!("solution.py {SMALL} -j 1"));
    let shell = |desk: &Desk| desk.shell_loop(40, &format!("'{}' solution.py", real.trim()));
    row(desk, "Python / shell loop", 10.0, &ours, &shell)
}

fn java(desk: &Desk) -> bool {
    if lacks("javac") {
        return true;
    }
    desk.output("javac Main.java");
    let ours = |desk: &Desk| desk.stress(&format!("Main.java {SMALL} -j 1"));
    let shell = |desk: &Desk| desk.shell_loop(20, "java Main");
    row(desk, "Java / shell loop", 20.0, &ours, &shell)
}

/// Each language's warm start against `--cold`.
fn warm(desk: &Desk) -> bool {
    let python = fs::read_to_string(desk.path("solution.py")).expect("the Python solution");
    for (name, first) in [
        (
            "writer.py",
            "import io, sys\nsys.stdout = io.TextIOWrapper(open(1, 'wb', closefd=False))",
        ),
        (
            "finaliser.py",
            "class Timer:\n    def __del__(self): pass\ntimer = Timer()",
        ),
        ("imports.py", "import graphlib, hashlib, logging"),
    ] {
        for desk in desk.all() {
            fs::write(desk.path(name), format!("{first}\n{python}")).expect("room for a source");
        }
    }
    let rows = [
        ("Rust", "rustc", "solution.rs", 2.5),
        ("Go", "go", "solution.go", 2.0),
        ("JavaScript", "node", "solution.js", 10.0),
        ("Python with its own writer", "python3", "writer.py", 8.0),
        ("Python with a finaliser", "python3", "finaliser.py", 8.0),
        ("Python with uncommon imports", "python3", "imports.py", 8.0),
        ("PyPy", "pypy3", "solution.py --prefer pypy", 8.0),
        ("Kotlin", "kotlinc", "solution.kt", 20.0),
    ];
    let mut is_met = true;
    for (title, _, solution, target) in rows.into_iter().filter(|(_, tool, ..)| !lacks(tool)) {
        // Long enough for a server's start and the cold runs that check it to be a small part.
        let with = |start| {
            move |desk: &Desk| desk.stress_for("6s", &format!("{solution} {SMALL} -j 1 {start}"))
        };
        is_met &= row_of(
            3,
            desk,
            &format!("{title} / --cold"),
            target,
            &with(""),
            &with("--cold"),
        );
    }
    is_met
}

fn jobs(desk: &Desk) -> bool {
    /// The target is so close to the ceiling of 2 that a little noise would decide the row.
    const MANY: usize = 15;
    let scaling = |name, solution: &str| {
        let with =
            |jobs: u32| move |desk: &Desk| desk.stress(&format!("{solution} {SMALL} -j {jobs}"));
        let (one, two) = (with(1), with(2));
        // Two commands share nothing, so this is all that the machine's second core gives.
        let apart = |desk: &Desk| {
            thread::scope(|scope| {
                let other = scope.spawn(|| one(desk));
                1.0 / (1.0 / one(desk) + 1.0 / other.join().expect("a second search"))
            })
        };
        row_of(MANY, desk, &format!("{name}, -j 2 / -j 1"), 1.8, &two, &one)
            & row(
                desk,
                &format!("{name}, -j 2 / two commands at -j 1"),
                0.9,
                &two,
                &apart,
            )
    };
    scaling("in process", "") & scaling("C++", "solution.cpp")
}

fn save(desk: &Desk) -> bool {
    let ours = |desk: &Desk| {
        // A new comment each time, so that the build is never in the cache.
        desk.output("rm -rf found; (sed 's/nj \\* h + nr/nr/' solution.cpp; echo // $RANDOM $RANDOM) > wrong.cpp");
        desk.time(1, "$disprove stress wrong.cpp -p monkey --seed 1 --cases found; test $? = 1 && ls found/*.in")
    };
    let compile = |desk: &Desk| desk.time(1, "g++ -O2 wrong.cpp -o wrong");
    row(
        desk,
        "saved source to shrunk counterexample / one g++ -O2",
        1.0,
        &ours,
        &compile,
    )
}

fn write_cases(desk: &Desk, count: u32) {
    let case =
        format!("./generator $i > c{count}/$i.in; ./solution < c{count}/$i.in > c{count}/$i.out");
    for desk in desk.all() {
        desk.output(&format!(
            "mkdir -p c{count}; for ((i = 0; i < {count}; i++)); do {case}; done"
        ));
    }
}

fn test_cases(desk: &Desk, count: u32, jobs: u32) -> f64 {
    desk.time(
        count,
        &format!("$disprove test solution.cpp --cases c{count} -j {jobs}"),
    )
}

fn test(desk: &Desk) -> bool {
    if lacks("oj") {
        return true;
    }
    write_cases(desk, 500);
    let against_oj = |jobs| {
        let oj = |desk: &Desk| desk.time(500, &format!("oj test -c ./solution -d c500 -j {jobs}"));
        let ours = |desk: &Desk| test_cases(desk, 500, jobs);
        row(
            desk,
            &format!("test, 500 cases, -j {jobs} / oj test"),
            5.0,
            &ours,
            &oj,
        )
    };
    against_oj(1) & against_oj(2)
}

/// The cost of a case, or of a megabyte, must not rise with their number. A fifth is left for noise.
fn scale(desk: &Desk) -> bool {
    write_cases(desk, 500);
    write_cases(desk, 5000);
    for (desk, megabytes) in desk.all().flat_map(|desk| [(desk, 10), (desk, 100)]) {
        let text = "123456789\n".repeat(megabytes * 100_000);
        desk.output(&format!("mkdir -p m{megabytes}"));
        for extension in ["in", "out"] {
            fs::write(desk.path(&format!("m{megabytes}/1.{extension}")), &text)
                .expect("room for a case");
        }
    }
    let echo =
        |size: u32| format!("$disprove test --command cat --cases m{size} --output-limit 200MiB");
    let cases = |count| move |desk: &Desk| test_cases(desk, count, 2);
    let megabytes = |size| move |desk: &Desk| desk.time(size, &echo(size));
    let is_met = row(
        desk,
        "test, a case of 5,000 / of 500",
        0.8,
        &cases(5000),
        &cases(500),
    ) & row(
        desk,
        "test, a megabyte of 100 / of 10",
        0.8,
        &megabytes(100),
        &megabytes(10),
    );
    if !lacks("/usr/bin/time") {
        let cases = |count: u32| format!("$disprove test solution.cpp --cases c{count} -j 2");
        for (work, script) in [
            ("500 cases", cases(500)),
            ("5,000 cases", cases(5000)),
            ("10 MB", echo(10)),
            ("100 MB", echo(100)),
        ] {
            let peak = desk.output(&format!(
                "/usr/bin/time -f %M -o peak {script} > out; cat peak"
            ));
            println!("peak memory, {work}: {} KiB", peak.trim());
        }
    }
    is_met
}
