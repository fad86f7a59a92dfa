//! The worked examples under `cases/`, each of whose wrong solutions is caught and shrunk.

use std::fs;

use crate::support::{Desk, repo};

/// The input that `stress` ends at, having checked that it is valid and that the description is short.
fn counterexample(name: &str, wrong: &str) -> String {
    let (desk, folder) = (Desk::new(), repo(&format!("cases/{name}")));
    let file = fs::read_to_string(format!("{folder}/problem.toml")).unwrap();
    assert!(file.split("\"\"\"").nth(1).unwrap().trim().lines().count() <= 10);
    let wrong = format!("{folder}/{wrong}");
    // An empty folder of cases, so that the failure must be found and not replayed.
    let ran = desk
        .run_args([
            "stress", &wrong, "-p", &folder, "--cases", "found", "--seed", "1", "-n", "20000",
            "--json",
        ])
        .exits(1);
    let failure = &ran.json()["failures"][0];
    assert_eq!(failure["verdict"], "WA");
    desk.run_args([
        "validate",
        "--strict",
        "-p",
        &folder,
        failure["saved"].as_str().unwrap(),
    ])
    .exits(0);
    failure["input"].as_str().unwrap().to_owned()
}

fn header(input: &str) -> Vec<usize> {
    input
        .lines()
        .next()
        .unwrap()
        .split(' ')
        .map(|number| number.parse().unwrap())
        .collect()
}

#[track_caller]
fn assert_area(input: &str, most: usize) {
    assert!(header(input).iter().product::<usize>() <= most, "{input}");
}

#[test]
fn wall_breaker() {
    assert_area(&counterexample("wall-breaker", "wrong.c"), 12);
}

#[test]
fn knight() {
    let input = counterexample("knight", "wrong.c");
    assert_eq!(header(&input), [2], "{input}");
    assert!(
        input.lines().skip(1).step_by(3).all(|side| side == "4"),
        "{input}"
    );
}

#[test]
fn tomato() {
    assert_area(&counterexample("tomato", "wrong.c"), 6);
}

#[test]
fn keys_and_doors() {
    assert_area(&counterexample("keys-and-doors", "wrong.py"), 6);
}

#[test]
fn labyrinth() {
    assert_area(&counterexample("labyrinth", "wrong.c"), 4);
}

#[test]
fn max_subarray() {
    let input = counterexample("max-subarray", "wrong.c");
    assert!(input.starts_with("1\n3\n"), "{input}");
}

#[test]
fn tree_diameter() {
    let input = counterexample("tree-diameter", "wrong.py");
    assert!(header(&input)[0] <= 6, "{input}");
}

#[test]
fn shortest_path() {
    let input = counterexample("shortest-path", "wrong.py");
    assert_eq!(header(&input), [3, 3], "{input}");
}

#[test]
fn the_checker_takes_any_shortest_path_and_nothing_else() {
    let desk = Desk::new();
    desk.write("square/1.in", "2 2\nA.\n.B\n")
        .write("square/1.out", "YES\n2\nRD\n");
    for (output, code) in [
        ("YES 2 DR", 0),
        ("YES 2 DD", 1),
        ("YES 2 RL", 1),
        ("YES 4 RLRD", 1),
        ("NO", 1),
        ("", 1),
    ] {
        let command = format!("echo {output}");
        desk.run_args([
            "test",
            "-p",
            &repo("cases/labyrinth"),
            "--cases",
            "square",
            "--command",
            &command,
        ])
        .exits(code);
    }
}
