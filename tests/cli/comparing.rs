//! What counts as the right output, in `diff` and in `test`.

use std::fs::File;

use crate::support::{Desk, Ran};

/// The verdict of `diff`, and that of `test` on a solution that prints `actual`, which must be the same.
#[track_caller]
fn judged(expected: impl AsRef<[u8]>, actual: &str, flags: &str, verdict: &str) -> Ran {
    let desk = Desk::new();
    desk.write("cases/1.out", expected).write("cases/1.in", "");
    let printed = std::process::Command::new("printf")
        .arg(actual)
        .output()
        .unwrap();
    desk.write("actual", printed.stdout);
    let code = i32::from(verdict != "AC");
    let diff = desk
        .run(&format!("diff cases/1.out actual --json {flags}"))
        .exits(code)
        .json();
    assert_eq!(diff["verdict"], verdict);
    let test = desk.run(&format!("test --command \"printf '{actual}'\" {flags}"));
    test.exits(code)
        .says(verdict)
        .says(diff["detail"].as_str().unwrap())
}

#[test]
fn whitespace_and_marks_make_no_difference() {
    judged("4\r\n", "4", "", "AC");
    judged("\u{feff}4\n", "4", "", "AC");
    judged(b"\xff\xfe4\0\r\0\n\0", "4\\n", "", "AC");
    judged("", "\\n", "", "AC");
    judged("1 2\n3\n", " 1\\t 2 \\r\\n3\\n\\n\\n", "", "AC");
}

#[test]
fn line_breaks_count_except_in_token_mode() {
    judged("1 2\n", "1\\n2\\n", "", "WA").says("only the line breaks differ");
    judged("1 2\n", "1\\n2\\n", "--compare tokens", "AC");
}

#[test]
fn case_counts_unless_it_is_ignored() {
    judged("YES\n", "Yes", "", "WA");
    judged("YES\n", "Yes", "--ignore-case", "AC");
}

#[test]
fn exact_mode_shows_what_cannot_be_seen() {
    judged("4\n", "4 \\n", "--compare exact", "WA").says("expected a line feed, got a space");
    judged("4\n", "4\\n", "--compare exact", "AC");
}

#[test]
fn strange_bytes_are_wrong_and_shown_escaped() {
    judged("a\n", "a\\000b", "", "WA").says(r"got a\0b");
    judged("a\n", "a\\377", "", "WA").says(r"got a\xff");
    let ran = judged("a\n", "\\033[2Ja", "", "WA").says(r"got \x1b[2Ja");
    assert!(!ran.stdout.contains('\x1b'));
}

#[test]
fn a_tolerance_takes_near_numbers_and_nothing_else() {
    for (expected, actual, verdict) in [
        ("1.5", "nan", "WA"),
        ("inf", "0", "WA"),
        ("0", "inf", "WA"),
        ("inf", "inf", "AC"),
        ("0.100000", "0.100001", "AC"),
        ("0.100000", "0.100002", "WA"),
        ("1000000000", "1000000900", "AC"),
    ] {
        judged(expected, actual, "--tolerance 1e-6", verdict);
    }
    judged("45", "45.0", "", "WA");
}

#[test]
fn a_huge_difference_gets_a_short_report() {
    let desk = Desk::new();
    let lines = |last: u8| {
        (0..200)
            .map(|line| format!("{line} {last}\n"))
            .collect::<String>()
    };
    desk.write("a", lines(1)).write("b", lines(2));
    let ran = desk
        .run("diff a b")
        .exits(1)
        .says("line 1, token 2: expected 1, got 2");
    assert!(
        ran.says("left out: 197 more lines expected")
            .stdout
            .lines()
            .count()
            < 12
    );

    let half = "7 ".repeat(2_500_000);
    desk.write("a", format!("{half}8 {half}"))
        .write("b", format!("{half}9 {half}"));
    let ran = desk
        .run("diff a b")
        .exits(1)
        .says("token 2500001: expected 8, got 9");
    assert!(ran.says("part of a long line").stdout.len() < 600);
}

#[test]
fn debug_text_on_standard_error_is_no_fault() {
    let desk = Desk::new();
    desk.write("cases/1.in", "").write("cases/1.out", "4\n");
    desk.run("test --command \"sh -c 'echo debug >&2; echo 4'\"")
        .exits(0)
        .says("1 of 1 passed");
}

#[test]
fn diff_reads_standard_input_and_names_a_missing_file() {
    let desk = Desk::new();
    desk.write("a", "4\n").write("b", b"\xff\xfe4\0");
    Ran::of(
        desk.command()
            .args(["diff", "a", "-"])
            .stdin(File::open(desk.path("b")).unwrap()),
    )
    .exits(0);
    desk.run("diff - -").exits(2);
    desk.run("diff a missing.txt").exits(2).says("missing.txt");
    desk.run("diff a a --tolerance nan").exits(2);
}

#[test]
fn colour_is_for_those_who_want_it() {
    let desk = Desk::new();
    desk.write("a", "4\n").write("b", "5\n");
    let is_coloured = |variables: &[(&str, &str)]| {
        let mut command = desk.command();
        command
            .args(["diff", "a", "b"])
            .env_remove("NO_COLOR")
            .envs(variables.iter().copied());
        Ran::of(&mut command).exits(1).stdout.contains('\x1b')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}
