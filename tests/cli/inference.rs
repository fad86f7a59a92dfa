//! `init`, and `stress` with nothing but a generator.

use crate::support::{Desk, Ran, repo};

/// `stress` with one of the contestants' generators and no problem.
fn stress(desk: &Desk, generator: &str, wrong: &str, reference: &str) -> Ran {
    let generator = format!(
        "'{}' {generator} {{seed}}",
        repo("tests/fixtures/infer/generators.py")
    );
    desk.run_args([
        "stress",
        &repo(wrong),
        "--gen",
        &generator,
        "--reference",
        &repo(reference),
        "--seed",
        "1",
        "-n",
        "5000",
        "--json",
    ])
    .exits(1)
}

/// The numbers on a line of the shrunk input, which must be valid for `problem`.
fn shrunk_line(desk: &Desk, ran: &Ran, problem: &str, line: usize) -> Vec<usize> {
    let input = ran.json()["failures"][0]["input"]
        .as_str()
        .unwrap()
        .to_owned();
    desk.write("shrunk.in", &input)
        .run_args(["validate", "--strict", "-p", problem, "shrunk.in"])
        .exits(0);
    input
        .lines()
        .nth(line)
        .unwrap()
        .split(' ')
        .map(|number| number.parse().unwrap())
        .collect()
}

#[test]
fn a_generator_of_large_monkey_boards_ends_at_a_small_valid_one() {
    let desk = Desk::new();
    let ran = stress(
        &desk,
        "monkey",
        "tests/wrong/monkey/visited-ignores-jumps.cpp",
        "src/builtin/monkey/accepted.cpp",
    );
    let sides = shrunk_line(&desk, &ran, "monkey", 1);
    assert!(sides[0] * sides[1] <= 20, "{sides:?}");
}

#[test]
fn a_generated_graph_stays_connected_and_simple_as_it_shrinks() {
    let desk = Desk::new();
    let ran = stress(
        &desk,
        "shortest_path",
        "cases/shortest-path/wrong.py",
        "cases/shortest-path/reference.py",
    );
    assert_eq!(
        shrunk_line(&desk, &ran, &repo("cases/shortest-path"), 0),
        [3, 3]
    );
}

#[test]
fn the_template_is_a_working_problem_file_and_is_never_overwritten() {
    let desk = Desk::new();
    desk.run("init").exits(0).says("Wrote problem.toml");
    desk.write("a.in", "1\n2\n-5 5\n")
        .run("validate a.in")
        .exits(0);
    desk.write("problem.toml", "mine")
        .run("init --from a.in")
        .exits(2)
        .says("already exists");
    assert_eq!(desk.read("problem.toml"), "mine");
}

/// The description inferred from these samples, without its comments, having checked that they are valid under it.
fn described(samples: &[&[u8]]) -> String {
    let desk = Desk::new();
    let names: Vec<_> = (0..samples.len())
        .map(|index| format!("{index}.in"))
        .collect();
    for (name, sample) in names.iter().zip(samples) {
        desk.write(name, sample);
    }
    let input = desk
        .run(&format!("init --json --from {}", names.join(" ")))
        .exits(0)
        .json()["input"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(input.contains("# check: saw"), "{input}");
    desk.run(&format!("validate {}", names.join(" "))).exits(0);
    let lines = input.lines().filter(|line| !line.trim().starts_with('#'));
    lines
        .map(|line| line.split("  # check").next().unwrap().trim())
        .collect::<Vec<_>>()
        .join("; ")
}

#[test]
fn one_or_two_samples_are_enough_for_the_structure() {
    let samples: [(&[&[u8]], &str); 10] = [
        (
            &[b"4\n7 -20 3 15\n"],
            "n: int(1, 100); a: list(n, int(-100, 100))",
        ),
        (
            &[b"3 2\n0 1 0\n0 0 1\n"],
            "cols: int(1, 100), rows: int(1, 100); board: grid(rows, cols, \"01\", sep = \" \")",
        ),
        (
            &[b"3 4\n.#A.\n.#..\nB..#\n"],
            "rows: int(1, 100), cols: int(1, 100); board: grid(rows, cols, \".#AB\", exactly_one = \"AB\")",
        ),
        (
            &[b"1 5\n0.a.1\n"],
            "rows: int(1, 100), cols: int(1, 100); board: grid(rows, cols, \".01a\")",
        ),
        (
            &[b"5\n1 2\n1 3\n3 4\n5 3\n"],
            "n: int(1, 100); edges: tree(n)",
        ),
        (
            &[b"4 5\n1 2 8\n2 3 1\n1 3 20\n3 4 2\n4 1 30\n"],
            "n: int(1, 100), m: int(1, 100); edges: graph(n, m, connected, simple, weight = int(1, 100))",
        ),
        (
            &[b"2\n3\nabc\n5\nhello\n"],
            "t: int(1, 100); repeat t {; n: int(1, 100); s: string(n, \"a-z\"); }",
        ),
        (
            &[b"2\n4\n10 20 30 5\n1\n7\n"],
            "t: int(1, 100); repeat t {; n: int(1, 100); a: list(n, int(1, 100)); }",
        ),
        (
            &[b"2\n9\n0 0\n8 1\n40\n3 3\n0 39\n"],
            "t: int(1, 100); repeat t {; x: int(1, 100); y: int(0, x - 1), z: int(0, x - 1); u: int(0, x - 1), v: int(0, x - 1); }",
        ),
        (
            &[b"2 2\n\\\"\n\"\\\n", b"1 3\n\"\"\"\n"],
            "rows: int(1, 100), cols: int(1, 100); board: grid(rows, cols, '\"\\')",
        ),
    ];
    for (samples, expected) in samples {
        assert_eq!(described(samples), expected);
    }
}

#[test]
fn samples_saved_on_windows_or_copied_from_a_page_give_the_same() {
    let clean = described(&[b"4\n7 -20 3 15\n"]);
    let utf16: Vec<_> = "\u{feff}4\r\n7 -20 3 15"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for sample in [
        "\u{feff}4 \r\n\r\n7\u{a0}-20\t3 15 \r\n\r\n".as_bytes(),
        &utf16,
    ] {
        assert_eq!(described(&[sample]), clean);
    }
}

#[test]
fn a_folder_of_cases_gives_the_promises_too() {
    let ran = Desk::new()
        .run_args(["init", "--out", "-", "--from", &repo("cases/monkey")])
        .exits(0);
    ran.says("board: grid(rows, cols, \"01\", sep = \" \")")
        .says("\nrequire board[rows - 1][cols - 1] == \"0\"");
}

#[test]
fn a_sample_that_cannot_be_used_is_named_and_nothing_is_written() {
    let desk = Desk::new();
    desk.write("list.in", "3\n1 2 3\n")
        .write("other.in", "7\n")
        .write("empty.in", " \n")
        .write("huge.in", "1\n".repeat(3 << 20));
    for (sample, cause) in [
        ("other.in", "no description fits"),
        ("empty.in", "the sample is empty"),
        ("huge.in", "takes the samples past the limit"),
        ("absent.in", ""),
    ] {
        desk.run(&format!("init --from list.in {sample}"))
            .exits(2)
            .says(&format!("{sample}: {cause}"));
    }
    assert!(!desk.path("problem.toml").exists());
}

#[test]
fn a_promise_that_no_description_can_state_survives_shrinking() {
    let desk = Desk::new();
    let generator = format!(
        "'{}' walled_maze {{seed}}",
        repo("tests/fixtures/infer/generators.py")
    );
    // Wrong whenever the maze has a free cell, and the border never has one.
    let ran = desk
        .run_args([
            "stress",
            "--command",
            "sh -c 'tr -cd . | wc -c'",
            "--gen",
            &generator,
            "--reference",
            "echo 0",
            "--seed",
            "1",
            "--json",
        ])
        .exits(1);
    assert_eq!(ran.json()["failures"][0]["input"], "3 3\n###\n#.#\n###\n");
}
