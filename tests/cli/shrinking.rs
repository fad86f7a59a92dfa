//! What failures shrink to where cutting alone would stall.

use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::stress::{area, wrong};
use crate::support::{Desk, have};

/// A desk whose reference is `main` with `RIGHT` defined, and whose `a.c` is `main` without.
fn desk(input: &str, main: &str) -> Option<Desk> {
    let desk = have("gcc").then(Desk::new)?;
    let source = format!(
        "#include <stdio.h>\n#include <string.h>\n#include <unistd.h>\nint main(void) {{ {main} }}\n"
    );
    desk.write("a.c", format!("#define RIGHT 0\n{source}"))
        .write("right.c", format!("#define RIGHT 1\n{source}"))
        .write(
            "problem.toml",
            format!("reference = 'right.c'\ninput = '''\n{input}\n'''\n"),
        );
    Some(desk)
}

fn shrunk(desk: &Desk, line: &str) -> String {
    let report = desk.run(&format!("{line} --json")).exits(1).json();
    report["failures"][0]["input"].as_str().unwrap().into()
}

#[test]
fn a_pattern_and_its_text_go_down_together() {
    let main = r#"char s[99], p[9]; scanf("%s %s", s, p);
        int matched = 0;
        for (char *c = s; *c && p[matched]; c++) matched = *c == p[matched] ? matched + 1 : *c == *p;
        printf("%d\n", RIGHT ? !!strstr(s, p) : !p[matched]);"#;
    if let Some(desk) = desk(
        "s: string(int(1, 98), \"a-z\")\np: string(int(1, 8), \"a-z\")",
        main,
    ) {
        assert_eq!(shrunk(&desk, "stress a.c --seed 1 -n 2000"), "aaab\naab\n");
    }
}

#[test]
fn reals_become_round() {
    let main = r#"double x; scanf("%lf", &x); printf("%d\n", RIGHT || x < 2.345);"#;
    if let Some(desk) = desk("x: real(-1000, 1000, digits = 3)", main) {
        desk.write("big.in", "871.204\n");
        assert_eq!(shrunk(&desk, "shrink a.c --input big.in"), "3.000\n");
    }
}

#[test]
fn an_overflow_keeps_few_large_terms() {
    let main = r#"long n, x, sum = 0; scanf("%ld", &n);
        while (n--) scanf("%ld", &x), sum += x;
        printf("%ld\n", RIGHT ? sum : (int)sum);"#;
    if let Some(desk) = desk("n: int(1, 3000)\na: list(n, int(1, 1e9))", main) {
        desk.write("big.in", format!("3000\n{}\n", ["1000000"; 3000].join(" ")));
        assert!(shrunk(&desk, "shrink a.c --input big.in").starts_with("3\n"));
    }
}

#[test]
fn ctrl_c_keeps_the_failure() {
    let main =
        r#"int n; scanf("%d", &n); if (!RIGHT) usleep(100000); printf("%d\n", RIGHT || n < 500);"#;
    let Some(desk) = desk("n: int(1, 1e9)\nm: int(1, 9)\na: list(m, int(1, 9))", main) else {
        return;
    };
    desk.write("big.in", "987654321\n1\n1\n");
    keeps_a_failure(&desk, "shrink a.c --input big.in", "Shrinking");
}

#[test]
fn ctrl_c_during_the_search_keeps_the_failures_so_far() {
    let main = r#"int n; scanf("%d", &n); printf("%d\n", RIGHT || n < 5);"#;
    if let Some(desk) = desk("n: int(1, 9)", main) {
        // The saved case fells one solution before the search for the other's bug begins.
        desk.write("cases/1.in", "9\n").write("cases/1.out", "1\n");
        let line = "stress a.c right.c --time 1m --html page.html";
        keeps_a_failure(&desk, line, "Searching");
        let page = desk.read("page.html");
        assert!(page.contains("not shrunk") && page.contains("stopped early"));
    }
}

/// Sends Ctrl-C once `stage` has begun, and asserts that a failure is reported and on disk.
#[track_caller]
fn keeps_a_failure(desk: &Desk, line: &str, stage: &str) {
    let mut command = desk.command();
    command.args(line.split(' ')).arg("--json");
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(said.any(|line| line.unwrap().starts_with(stage)));
    // `timeout` sends its signal twice: to the process, and to its group.
    for signal in [Signal::TERM, Signal::INT] {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    let mut printed = String::new();
    child
        .stdout
        .take()
        .unwrap()
        .read_to_string(&mut printed)
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let failure = &serde_json::from_str::<Value>(&printed).unwrap()["failures"][0];
    assert_eq!(
        desk.read(failure["saved"].as_str().unwrap()),
        failure["input"]
    );
}

#[test]
fn a_folder_of_solutions_shares_one_search() {
    let main = r#"int n; scanf("%d", &n); printf("%d\n", RIGHT || n < 5);"#;
    if let Some(desk) = desk("n: int(1, 9)", main) {
        desk.write("class/one.c", desk.read("right.c"))
            .write("class/two.c", desk.read("a.c"));
        let ran = desk
            .run("stress class -n 100 --seed 1")
            .exits(1)
            .says("class/one.c: no failure found")
            .says("disprove test class/two.c");
        assert!(!ran.stdout.contains("), in "), "{}", ran.stdout);
    }
}

#[test]
fn a_square_grid_gives_way_to_a_thinner_one() {
    if have("g++") {
        let desk = Desk::new();
        desk.write("six.in", "3 2\n..\n..\n..\n0 0\n3\n1 0 0\n0 1 -1\n");
        let line = [
            "shrink",
            &wrong("mazemaker", "depth-first"),
            "-p",
            "mazemaker",
            "--input",
            "six.in",
            "--json",
        ];
        assert_eq!(
            area(
                "mazemaker",
                &desk.run_args(line).exits(1).json()["failures"][0]
            ),
            5
        );
    }
}

#[test]
fn a_rarely_needed_move_ends_on_a_small_board() {
    if have("g++") {
        let desk = Desk::new();
        let line = [
            "stress",
            &wrong("monkey", "jump-missing"),
            "-p",
            "monkey",
            "--seed",
            "11",
            "-n",
            "5000",
            "--json",
        ];
        assert!(
            area(
                "monkey",
                &desk.run_args(line).exits(1).json()["failures"][0]
            ) <= 24
        );
    }
}
