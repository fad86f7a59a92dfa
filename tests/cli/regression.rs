//! Many solutions at once, `check`, shards, and the reports that CI keeps.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;
use std::{iter, thread};

use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::support::{Desk, Ran, have, repo};

/// Doubles a number, except that it does `instead` for 3.
fn doubler(instead: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); if (n == 3) {{ {instead}; }} printf(\"%d\\n\", 2 * n); }}\n"
    )
}

const WRONG: &str = "n++";
const CRASH: &str = "fputs(\"gave up\\n\", stderr); return 7";

fn desk() -> Desk {
    let desk = Desk::new();
    for number in 1..=5 {
        desk.write(&format!("cases/{number}.in"), format!("{number}\n"));
        desk.write(&format!("cases/{number}.out"), format!("{}\n", 2 * number));
    }
    desk
}

fn filed() -> Desk {
    let desk = desk();
    desk.write("subs/accepted/a.c", doubler(""))
        .write("subs/wrong_answer/a.c", doubler(WRONG));
    desk.write("subs/run_time_error/a.c", doubler(CRASH))
        .write("subs/notes.md", "no solution");
    desk
}

/// Each result as `solution case verdict`.
fn results(ran: &Ran) -> Vec<String> {
    let line = |result: &Value| {
        ["solution", "case", "verdict"]
            .map(|key| result[key].as_str().unwrap_or("-"))
            .join(" ")
    };
    ran.json()["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

/// How many tests, failures and skips a JUnit file has.
fn junit_counts(xml: &str) -> [usize; 3] {
    let document = roxmltree::Document::parse(xml).unwrap();
    ["testcase", "failure", "skipped"].map(|tag| {
        document
            .descendants()
            .filter(|node| node.has_tag_name(tag))
            .count()
    })
}

#[test]
fn the_projects_own_cases_hold() {
    let ran = Desk::new()
        .run_args(["check", &repo("cases"), "--strict", "--json"])
        .exits(0);
    let results = ran.json()["results"].as_array().unwrap().clone();
    assert!(results.iter().all(|result| result["verdict"] == "AC"));
    for problem in ["monkey", "robot", "mazemaker"] {
        assert!(
            results
                .iter()
                .filter(|result| result["problem"] == problem)
                .count()
                > 10
        );
    }
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
}

#[test]
fn check_tells_each_kind_of_bad_case() {
    let desk = Desk::new();
    desk.write("cases/monkey/right.in", "0\n2 1\n0 0\n")
        .write("cases/monkey/right.out", "1\n");
    desk.write("cases/monkey/untidy.in", "0\r\n2 1\r\n0 0 ")
        .write("cases/monkey/untidy.out", "1");
    desk.write("cases/monkey/unanswered.in", "0\n2 1\n0 0\n")
        .write("cases/stray.in", "");
    desk.run("check")
        .exits(0)
        .says("2 of 3 cases passed, 1 UNCHECKED")
        .says("cases/stray.in");
    desk.run("check --strict").exits(1).says("untidy.in:1");

    desk.write("cases/monkey/right.out", "2\n");
    desk.write("cases/boj1726/walled.in", "1 3\n0 1 0\n1 1 1\n1 3 1\n")
        .write("cases/boj1726/walled.out", "4\n");
    desk.run("check --junit report.xml")
        .exits(1)
        .says(
            "right.in: the fast solver disagrees with the stored answer: line 1: expected 2, got 1",
        )
        .says("INVALID cases/boj1726/walled.in: its answer would be -1");
    assert_eq!(junit_counts(&desk.read("report.xml")), [4, 2, 1]);
    desk.run("check cases -p robot").exits(1);
}

#[test]
fn check_holds_a_problem_folder_to_its_model_and_its_reference() {
    if !have("gcc") {
        return;
    }
    let desk = desk();
    desk.run("check").exits(2).says("which problem");
    let file = "reference = \"brute.c\"\nmodel = \"fast.c\"\ninput = \"n: int(1, 9)\"\n";
    desk.write("problem.toml", file)
        .write("brute.c", doubler(""))
        .write("fast.c", doubler(""));
    for line in ["check", "check .", "check cases", "check -p ."] {
        desk.run(line).exits(0).says("5 of 5 cases passed");
    }
    desk.write("brute.c", doubler(WRONG))
        .run("check")
        .exits(1)
        .says("3.in: the reference brute.c disagrees");
    desk.write("brute.c", doubler(CRASH))
        .run("check")
        .exits(3)
        .says("3.in: the reference brute.c failed");
}

#[test]
fn solutions_are_held_to_the_folder_they_are_filed_under() {
    if !have("gcc") {
        return;
    }
    let desk = filed();
    for line in ["test subs", "check --solutions subs"] {
        desk.run(&format!("{line} --junit report.xml"))
            .exits(0)
            .says("3 of 3 solutions did as expected");
        assert_eq!(junit_counts(&desk.read("report.xml"))[1], 0);
    }
    desk.run("test subs/wrong_answer/a.c").exits(0);

    desk.write("subs/accepted/b.c", doubler(WRONG))
        .write("subs/wrong_answer/b.c", doubler(""));
    desk.write("subs/wrong_answer/c.c", doubler(CRASH));
    for line in ["test subs", "check --solutions subs"] {
        desk.run(&format!("{line} --junit report.xml"))
            .exits(1)
            .says("filed under accepted/, but gets WA on 3")
            .says("filed under wrong_answer/, but no case gives WA")
            .says("filed under wrong_answer/, but gets RE on 3")
            .says("gave up");
        assert_eq!(junit_counts(&desk.read("report.xml"))[1], 3);
    }
}

#[test]
fn one_refused_source_stops_no_other() {
    if !have("gcc") {
        return;
    }
    let desk = desk();
    desk.write("mine/main.c", "int main(void) { return undeclared; }")
        .write("ref/main.c", doubler(""));
    let ran = desk.run("test mine/main.c ref/main.c --json").exits(1);
    assert_eq!(results(&ran)[4..6], ["mine/main.c 5 CE", "ref/main.c 1 AC"]);
    for field in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(ran.json()["results"][5][field].is_u64());
    }
    desk.run("test mine/main.c")
        .exits(1)
        .says("compile error")
        .says("undeclared");
}

#[test]
fn the_shards_together_are_the_whole_run() {
    if !have("gcc") {
        return;
    }
    let desk = filed();
    desk.write(
        "problem.toml",
        "reference = \"subs/accepted/a.c\"\ninput = \"n: int(1, 9)\"\n",
    );
    let cases = repo("cases/robot");
    for line in [
        "test subs",
        "check --solutions subs",
        &format!("check '{cases}'"),
    ] {
        let mut whole = results(&desk.run(&format!("{line} --json")).exits(0));
        whole.sort();
        for count in [2, 7] {
            let part = |number| {
                results(
                    &desk
                        .run(&format!("{line} --json --shard {number}/{count}"))
                        .exits(0),
                )
            };
            let parts: Vec<_> = (1..=count).map(part).collect();
            assert!(parts.iter().all(|part| part.len() < whole.len()));
            let mut together = parts.concat();
            together.sort();
            assert_eq!(together, whole, "{line}");
        }
    }
    desk.run("test subs --shard 3/2").exits(2);
}

#[test]
fn columns_line_up_around_hangul() {
    let desk = Desk::new();
    for name in ["예제 하나", "two"] {
        desk.write(&format!("cases/{name}.in"), "1")
            .write(&format!("cases/{name}.out"), "1");
    }
    for solutions in ["--command cat", "--command 'sed s/가/나/' --command cat"] {
        let ran = desk.run(&format!("test {solutions}")).exits(0);
        let columns: Vec<_> = ran
            .stdout
            .lines()
            .filter_map(|line| Some(line[..line.rfind("AC ")?].width()))
            .collect();
        assert!(
            columns.len() == 2 && columns[0] == columns[1],
            "{}",
            ran.stdout
        );
    }
}

#[test]
fn a_table_too_wide_for_the_screen_gets_a_letter_a_case() {
    let commands: String = (1..=8)
        .map(|skipped| format!(" --command \"awk '$1 != {skipped} {{ print 2 * $1 }}'\""))
        .collect();
    let ran = desk()
        .run(&format!("test{commands}"))
        .exits(1)
        .says("3 of 8 solutions passed");
    ran.says("awk $1 != 2 { print 2 * $1 }  .W...\n")
        .says("1: 1  2: 2  3: 3")
        .says("first fails 4");
}

#[test]
fn strangers_text_stays_text_in_every_report() {
    let desk = Desk::new();
    desk.write("cases/<i>\"&\x1b[2J.in", "0\n2 1\n0 0\n")
        .write("cases/<i>\"&\x1b[2J.out", "1\n");
    let solution =
        r#"sh -c 'printf "<script>]]>\033[2J\000\377"; printf "</pre><script>\001" >&2'"#;
    let ran = desk.run_args([
        "test",
        "-p",
        "monkey",
        "--cases",
        "cases",
        "--command",
        solution,
        "--html",
        "a.html",
        "--junit",
        "a.xml",
    ]);
    let (page, xml) = (desk.read("a.html"), desk.read("a.xml"));
    for report in [&ran.exits(1).stdout, &page, &xml] {
        assert!(!report.contains(['\x1b', '\0', '\x01']), "{report}");
    }
    assert_eq!(junit_counts(&xml), [1, 1, 0]);
    assert!(!page.contains("<script") && !page.contains("<i>") && !page.contains(" src="));
    for part in [
        "<mark>&lt;script&gt;]]&gt;\\x1b[2J\\0\\xff</mark>",
        "<svg",
        "href=\"#run-0-0\"",
        "id=\"run-0-0\"",
        " of 256.0 MiB",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_exit_code_nor_the_reports() {
    let desk = desk();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::of(
        desk.command()
            .args(["test", "--command", "cat", "--junit", "a.xml"])
            .stdout(writer),
    );
    assert!(!ran.exits(1).stderr.contains("error"));
    assert_eq!(junit_counts(&desk.read("a.xml")), [5, 5, 0]);
}

#[test]
fn a_report_replaces_only_a_report() {
    let desk = desk();
    desk.write("a.c", doubler(""))
        .run("test --html a.c --command cat")
        .exits(2)
        .says("not a report");
    assert_eq!(desk.read("a.c"), doubler(""));
    for _ in 0..2 {
        desk.run("test --command cat --junit report").exits(1);
    }
    desk.run("test --command cat --watch --html cases/a.html")
        .exits(2)
        .says("watched folder");
}

#[test]
fn watching_tries_the_last_failure_first() {
    if !have("gcc") {
        return;
    }
    let desk = desk();
    desk.write("a.c", doubler(WRONG));
    let mut command = desk.command();
    command.args(["test", "a.c", "--watch", "--json"]);
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
    let lines = iter::from_fn(|| receiver.recv_timeout(Duration::from_secs(60)).ok());
    let mut rounds = lines.map(|line| {
        let round: Value = serde_json::from_str(&line).unwrap();
        let verdict = |result: &Value| result["verdict"].as_str().unwrap().to_owned();
        round["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(verdict)
            .collect::<Vec<_>>()
            .join(" ")
    });
    let save = |instead| {
        std::fs::rename(
            desk.write("new", doubler(instead)).path("new"),
            desk.path("a.c"),
        )
        .unwrap()
    };
    let first = rounds.next();
    save(CRASH);
    let second = rounds.find(|round| round.contains("RE"));
    save("");
    let third = rounds.find(|round| !round.contains("RE"));
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::INT,
    )
    .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        [first, second, third].map(Option::unwrap),
        ["AC AC WA AC AC", "RE", "AC AC AC AC AC"]
    );
}
