//! Limits, measurements, crashes and what is left afterwards.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::{Desk, Ran, have, repo};

/// A desk with `misbehave.c`, and for each deed a case of that name whose answer is `ok`.
fn desk(deeds: &[&str]) -> Option<Desk> {
    let desk = have("gcc").then(Desk::new)?;
    let source = std::fs::read(repo("tests/fixtures/running/misbehave.c")).unwrap();
    desk.write("misbehave.c", source);
    for deed in deeds {
        desk.write(&format!("cases/{deed}.in"), format!("{deed}\n"));
        desk.write(&format!("cases/{deed}.out"), "ok\n");
    }
    Some(desk)
}

/// The results of `test --json`, by the value of `key`.
pub fn results_by(key: &str, ran: &Ran) -> BTreeMap<String, Value> {
    let results = ran.json()["results"].as_array().unwrap().clone();
    let named = |result: Value| (result[key].as_str().unwrap().to_owned(), result);
    results.into_iter().map(named).collect()
}

/// Asserts that every deed gets `verdict`.
#[track_caller]
fn judged(deeds: &[&str], flags: &str, verdict: &str) -> BTreeMap<String, Value> {
    let Some(desk) = desk(deeds) else {
        return BTreeMap::new();
    };
    let results = results_by(
        "case",
        &desk.run(&format!("test misbehave.c --cases cases --json {flags}")),
    );
    assert_eq!(results.len(), deeds.len());
    for result in results.values() {
        assert_eq!(result["verdict"], verdict, "{result}");
    }
    results
}

#[test]
fn programs_that_never_finish_are_stopped() {
    let deeds = [
        "spin",
        "sleep",
        "close-and-sleep",
        "ignore-signals",
        "spin-in-child",
    ];
    for result in judged(&deeds, "--time-limit 100ms -j 5", "TLE").values() {
        // Left alone, each would go on for a minute.
        assert!(result["cpu_ms"].as_u64().unwrap() < 2000, "{result}");
        assert!(result["wall_ms"].as_u64().unwrap() < 30_000, "{result}");
    }
    judged(&["stop"], "--time-limit 100ms", "TLE");
}

#[test]
fn sharing_a_core_does_not_cost_the_time_limit() {
    let Some(desk) = desk(&[]) else { return };
    for number in 0..12 {
        desk.write(&format!("cases/{number}.in"), "work\n");
        desk.write(&format!("cases/{number}.out"), "ok\n");
    }
    desk.run("test misbehave.c --cases cases --time-limit 300ms -j 12")
        .exits(0);
}

#[test]
fn endless_output_is_cut_off() {
    judged(&["flood", "flood-errors"], "", "OLE");
    judged(
        &["flood-regardless", "flood-files"],
        "--output-limit 1MiB",
        "OLE",
    );
}

#[test]
#[cfg(target_os = "linux")]
fn touching_too_much_memory_is_stopped_early() {
    let deeds = ["malloc", "global", "after-main", "shared-among-children"];
    for result in judged(&deeds, "--memory-limit 64MiB --time-limit 10s", "MLE").values() {
        assert!(
            result["memory_kib"].as_u64().unwrap() < 1000 << 10,
            "{result}"
        );
    }
}

#[test]
fn only_a_programs_own_resident_memory_counts() {
    // Less than we hold ourselves, and far less than the program declares.
    for result in judged(&["touch-little", "nothing"], "", "AC").values() {
        assert!(result["memory_kib"].as_u64().unwrap() < 4 << 10, "{result}");
    }
}

#[test]
fn the_stack_follows_the_memory_limit() {
    judged(&["recurse"], "", "AC");
}

#[test]
fn a_crash_is_told_with_its_cause() {
    let Some(desk) = desk(&["assert", "divide", "null", "exit-1"]) else {
        return;
    };
    let results = results_by(
        "case",
        &desk.run("test misbehave.c --cases cases --json").exits(1),
    );
    let mut causes = vec![
        ("assert", "failed assertion at misbehave.c:"),
        ("null", "segmentation fault"),
        ("exit-1", "exit code 1"),
    ];
    // Elsewhere the processor lets it pass.
    causes.extend(cfg!(target_arch = "x86_64").then_some(("divide", "division by zero")));
    for (deed, cause) in causes {
        assert_eq!(results[deed]["verdict"], "RE");
        assert!(
            results[deed]["detail"].as_str().unwrap().starts_with(cause),
            "{}",
            results[deed]
        );
    }
    let Some(desk) = self::desk(&["exit-1"]) else {
        return;
    };
    desk.run("test misbehave.c --cases cases")
        .says("last words");
}

#[test]
fn exceptions_are_crashes_unless_memory_ran_out() {
    let Some(desk) = desk(&["throw", "new", "absurd"]).filter(|_| have("g++")) else {
        return;
    };
    desk.write(
        "a.cpp",
        "#include <cstdio>\n#include <cstring>\nstruct Oops {};\nchar* volatile p;\n\
         int main() { int c = getchar(); if (c == 't') throw Oops();\n\
         p = new char[c == 'n' ? 1L << 30 : 1L << 60]; memset(p, 1, 1L << 30); }\n",
    );
    let results = results_by(
        "case",
        &desk.run("test a.cpp --cases cases --memory-limit 64MiB --json"),
    );
    assert_eq!(results["throw"]["detail"], "uncaught exception Oops");
    assert_eq!(results["new"]["verdict"], "MLE");
    assert_eq!(results["absurd"]["verdict"], "MLE");
}

#[test]
fn a_large_input_may_be_ignored_echoed_or_reopened() {
    let Some(desk) = desk(&["reopen"]) else {
        return;
    };
    let bulk = "123456789\n".repeat(1 << 20);
    desk.write("cases/ignore.in", format!("nothing\n{bulk}"))
        .write("cases/ignore.out", "ok\n");
    desk.write("cases/echo.in", format!("echo {bulk}"))
        .write("cases/echo.out", format!("{bulk}ok\n"));
    desk.run("test misbehave.c --cases cases -j 1")
        .exits(0)
        .says("3 of 3");
}

#[test]
#[cfg(target_os = "linux")]
fn a_runaway_is_stopped_but_a_busy_program_is_not() {
    for result in judged(&["many-children", "many-threads"], "--time-limit 10s", "RE").values() {
        assert!(
            result["detail"]
                .as_str()
                .unwrap()
                .contains("too many processes")
        );
    }
    judged(&["children-in-turn"], "--time-limit 10s", "AC");
}

#[test]
fn a_jury_that_crashes_is_named_and_not_blamed_on_the_solution() {
    let Some(desk) = desk(&["nothing"]) else {
        return;
    };
    desk.run("test misbehave.c --cases cases --checker 'misbehave.c assert'")
        .exits(3)
        .says("checker misbehave.c");
    desk.run("stress misbehave.c -n 3 --gen 'misbehave.c null {seed}' --reference misbehave.c --cases none")
        .exits(3)
        .says("generator misbehave.c");
    desk.write("gen.sh", "#!/bin/sh\necho nothing $1\n");
    desk.run("stress misbehave.c -n 3 --gen gen.sh --reference 'misbehave.c assert' --cases none")
        .exits(3)
        .says("reference misbehave.c");
}

#[cfg(target_os = "linux")]
mod leftovers {
    use std::process::Stdio;
    use std::time::{Duration, Instant};
    use std::{fs, thread};

    use rustix::process::{Pid, Signal, kill_process};

    use super::{Desk, Ran, desk};

    /// A command whose scratch folders are all below the desk's `tmp`.
    fn command(desk: &Desk, line: &str) -> std::process::Command {
        fs::create_dir_all(desk.path("tmp")).unwrap();
        let mut command = desk.command();
        command
            .args(line.split(' '))
            .env("TMPDIR", desk.path("tmp"));
        command
    }

    /// How many processes work in those folders.
    fn survivors(desk: &Desk) -> usize {
        let folders = fs::read_dir("/proc").unwrap().flatten();
        let folders = folders.filter_map(|entry| fs::read_link(entry.path().join("cwd")).ok());
        folders
            .filter(|folder| folder.starts_with(desk.path("tmp")))
            .count()
    }

    fn is_clean(desk: &Desk) -> bool {
        survivors(desk) == 0 && fs::read_dir(desk.path("tmp")).unwrap().count() == 0
    }

    #[track_caller]
    fn eventually(holds: impl Fn() -> bool) {
        let started = Instant::now();
        while !holds() {
            assert!(started.elapsed() < Duration::from_secs(30));
            thread::sleep(Duration::from_millis(10));
        }
    }

    #[test]
    fn children_end_with_their_run() {
        let Some(desk) = desk(&["leave-child", "leave-session"]) else {
            return;
        };
        for flag in ["--json", "--no-confine"] {
            Ran::of(&mut command(
                &desk,
                &format!("test misbehave.c --cases cases {flag}"),
            ))
            .exits(0);
            assert!(is_clean(&desk));
        }
    }

    #[test]
    fn nothing_outlives_an_interrupted_or_killed_command() {
        let Some(desk) = desk(&["linger"]) else {
            return;
        };
        desk.write("gen.sh", "#!/bin/sh\necho linger $1\n");
        let cold = "test misbehave.c --cases cases --time-limit 50s";
        let warm = "stress misbehave.c --cases none --gen gen.sh --reference /bin/cat --time-limit 50s -j 1";
        for (line, processes) in [(cold, 2), (warm, 3)] {
            for signal in [Signal::INT, Signal::KILL] {
                let mut running = command(&desk, line).stderr(Stdio::null()).spawn().unwrap();
                eventually(|| survivors(&desk) >= processes);
                kill_process(Pid::from_child(&running), signal).unwrap();
                let code = running.wait().unwrap().code();
                assert_eq!(code, (signal == Signal::INT).then_some(130));
                eventually(|| is_clean(&desk));
                assert!(!desk.path("none").exists());
            }
        }
    }
}
