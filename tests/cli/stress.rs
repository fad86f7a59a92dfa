//! The main job: finding, shrinking, showing and saving a counterexample.

use std::fs;

use serde_json::Value;

use crate::support::{Desk, have, repo};

/// The smallest failing grid areas, found by exhaustive search.
const SMALLEST: [(&str, &str, u64); 11] = [
    ("monkey", "visited-ignores-jumps", 10),
    ("monkey", "never-walks-up", 10),
    ("monkey", "width-height-swapped", 6),
    ("monkey", "single-cell", 1),
    ("robot", "passes-through-walls", 6),
    ("robot", "stops-at-visited", 6),
    ("robot", "start-is-goal", 1),
    ("robot", "half-turn-costs-one", 1),
    ("mazemaker", "depth-first", 5),
    ("mazemaker", "moves-transposed", 2),
    ("mazemaker", "start-revisited", 2),
];

pub fn wrong(problem: &str, name: &str) -> String {
    repo(&format!("tests/wrong/{problem}/{name}.cpp"))
}

pub fn area(problem: &str, failure: &Value) -> u64 {
    let numbers = failure["input"]
        .as_str()
        .unwrap()
        .split_whitespace()
        .skip(usize::from(problem == "monkey"));
    numbers
        .take(2)
        .map(|side| side.parse::<u64>().unwrap())
        .product()
}

fn saved_inputs(desk: &Desk, folder: &str) -> usize {
    fs::read_dir(desk.path(folder))
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().extension().unwrap() == "in")
        .count()
}

#[test]
fn wrong_solutions_end_at_their_smallest_area() {
    if !have("g++") {
        return;
    }
    for (problem, name, smallest) in SMALLEST {
        let desk = Desk::new();
        let report = desk
            .run_args([
                "stress",
                &wrong(problem, name),
                "-p",
                problem,
                "--seed",
                "7",
                "-n",
                "5000",
                "--json",
            ])
            .exits(1)
            .json();
        let failure = &report["failures"][0];
        assert_eq!(area(problem, failure), smallest, "{name}: {failure}");
        let saved = failure["saved"].as_str().unwrap();
        assert_eq!(desk.read(saved), failure["input"]);
        assert_eq!(
            desk.read(&saved.replace(".in", ".out")),
            failure["expected"]
        );
        desk.run(&format!("validate -p {problem} --strict {saved}"))
            .exits(0);
    }
}

#[test]
fn mistakes_that_need_a_large_input_are_caught() {
    if !have("g++") {
        return;
    }
    for (problem, names) in [
        ("monkey", &["infinity-1000", "at-most-29-jumps"][..]),
        ("robot", &["infinity-1000"]),
        ("mazemaker", &["distance-in-a-byte"]),
    ] {
        let files = names.iter().map(|name| wrong(problem, name));
        let flags = [
            "-p",
            problem,
            "--seed",
            "7",
            "-n",
            "3000",
            "--no-shrink",
            "--json",
        ]
        .map(String::from);
        let report = Desk::new()
            .run_args(["stress".into()].into_iter().chain(files).chain(flags))
            .exits(1)
            .json();
        let verdicts: Vec<_> = report["failures"]
            .as_array()
            .unwrap()
            .iter()
            .map(|failure| failure["verdict"].as_str().unwrap())
            .collect();
        assert_eq!(verdicts, vec!["WA"; names.len()]);
    }
}

#[test]
fn a_given_30_by_30_failure_shrinks_in_under_2000_runs_and_is_left_as_it_is() {
    if !have("g++") {
        return;
    }
    let desk = Desk::new();
    let solution = wrong("monkey", "visited-ignores-jumps");
    let big = desk
        .run_args([
            "stress",
            &solution,
            "-p",
            "monkey",
            "--where",
            "w == 30 and h == 30",
            "--seed",
            "1",
            "-n",
            "5000",
            "--no-shrink",
            "--json",
            "--cases",
            "big",
        ])
        .exits(1)
        .json();
    let input = big["failures"][0]["input"]
        .as_str()
        .unwrap()
        .replace('\n', "\r\n");
    assert_eq!(area("monkey", &big["failures"][0]), 900);
    desk.write("big.in", &input);
    let report = desk
        .run_args([
            "shrink", &solution, "-p", "monkey", "--input", "big.in", "--json",
        ])
        .exits(1)
        .json();
    assert_eq!(area("monkey", &report["failures"][0]), 10);
    assert!(report["failures"][0]["shrink_runs"].as_u64().unwrap() < 2000);
    assert_eq!(desk.read("big.in"), input);
    desk.write("fine.in", "0\n1 1\n0\n")
        .run_args(["shrink", &solution, "-p", "monkey", "--input", "fine.in"])
        .exits(0)
        .says("nothing to shrink");
    desk.write("bad.in", "31\n1 1\n0\n")
        .run_args(["shrink", &solution, "-p", "monkey", "--input", "bad.in"])
        .exits(2)
        .says("bad.in:1:1: k is 31, expected 0..=30");
}

#[test]
fn a_seed_gives_the_same_result_with_any_number_of_workers() {
    if !have("g++") {
        return;
    }
    let run = |jobs| {
        let mut report = Desk::new()
            .run_args([
                "stress",
                &wrong("robot", "stops-at-visited"),
                "-p",
                "robot",
                "--seed",
                "3",
                "-n",
                "5000",
                "--json",
                "-j",
                jobs,
            ])
            .exits(1)
            .json();
        report["seconds"].take();
        report
    };
    assert_eq!(run("1"), run("5"));
}

#[test]
fn the_report_fits_a_screen_and_its_replay_command_works() {
    if !have("g++") {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "my answer.cpp",
        fs::read(wrong("monkey", "width-height-swapped")).unwrap(),
    );
    let ran = desk
        .run("stress 'my answer.cpp' -p boj1600 --seed 1 -n 5000 --html page.html")
        .exits(1)
        .says("wrong answer")
        .says("expected")
        .says("actual")
        .says("confirmed by the naive solver");
    assert!(ran.stdout.lines().count() <= 30, "{}", ran.stdout);
    let page = desk.read("page.html");
    assert!(page.contains("<svg") && !page.contains("not proof"));
    let replay = ran
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix("replay"))
        .unwrap();
    desk.run(replay.trim().strip_prefix("disprove ").unwrap())
        .exits(1)
        .says("found-");
    let again = desk
        .run("stress 'my answer.cpp' -p monkey --seed 1 -n 5000 --json")
        .exits(1)
        .json();
    assert_eq!(
        (again["tried"].as_u64(), saved_inputs(&desk, "cases/monkey")),
        (Some(0), 1)
    );
}

#[test]
fn a_clean_run_says_what_it_tried_and_claims_no_more() {
    let desk = Desk::new();
    let ran = desk
        .run("stress -n 40 --seed 1")
        .exits(0)
        .says("40 generated cases")
        .says("not proof");
    assert_eq!(ran.stdout.matches("no failure found").count(), 3);
    assert!(!desk.path("cases").exists());
}

#[test]
fn shards_make_up_the_whole_run() {
    if !have("gcc") {
        return;
    }
    // The reference is not confined, so it can keep a log of the inputs that it was given.
    // Started cold, it is given each only once.
    let desk = Desk::new();
    let echo =
        "#include <stdio.h>\nint main() { long n; scanf(\"%ld\", &n); printf(\"%ld\\n\", n); LOG }";
    desk.write("a.c", echo.replace("LOG", "")).write(
        "problem.toml",
        "reference = \"log.c\"\ninput = \"n: int(1, 1e18)\"",
    );
    desk.write(
        "log.c",
        echo.replace(
            "LOG",
            &format!(
                "fprintf(fopen({:?}, \"a\"), \"%ld\\n\", n);",
                desk.path("log")
            ),
        ),
    );
    let inputs_of = |shards: &[&str]| {
        desk.write("log", "");
        let tried = shards.iter().map(|shard| {
            desk.run(&format!("stress a.c -n 100 --cold --json --shard {shard}"))
                .exits(0)
                .json()["tried"]
                .as_u64()
                .unwrap()
        });
        assert_eq!(tried.sum::<u64>(), 100);
        let mut inputs: Vec<_> = desk.read("log").lines().map(String::from).collect();
        // Each run also tries the reference once, on the first input.
        inputs.sort();
        inputs.dedup();
        inputs
    };
    assert_eq!(inputs_of(&["1/3", "2/3", "3/3"]), inputs_of(&["1/1"]));
}

#[test]
fn a_slow_reference_lowers_the_size_and_large_inputs_still_show_crashes() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    let program = |body: &str| {
        format!(
            "#include <stdio.h>\n#include <unistd.h>\nint main() {{ int n; scanf(\"%d\", &n); {body} printf(\"%d\\n\", n); }}"
        )
    };
    desk.write("slow.c", program("if (n > 50) sleep(20);"))
        .write("right.c", program(""))
        .write("crash.c", program("if (n > 900) return 1;"));
    desk.write(
        "problem.toml",
        "reference = \"slow.c\"\ninput = \"\"\"\nn: int(1, 1000)\na: list(n, int(1, 9))\n\"\"\"",
    );
    let ran = desk
        .run("stress right.c crash.c -n 60 --seed 1")
        .exits(1)
        .says("too large for the reference")
        .says("run-time error");
    assert!(ran.stdout.contains("to 902 values"), "{}", ran.stdout);
}

#[test]
fn a_broken_jury_is_named_and_never_blamed_on_the_solution() {
    if !have("python3") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", "print(input())")
        .write("gen.py", "import sys\nprint(sys.argv[1])")
        .write("crash.py", "raise ValueError('oops')")
        .write("fixed.py", "print(5)");
    desk.run("stress a.py --gen crash.py --reference a.py -n 5")
        .exits(3)
        .says("the generator crash.py")
        .says("oops");
    desk.run("stress a.py --gen gen.py --reference crash.py -n 5")
        .exits(3)
        .says("the reference crash.py");
    desk.run("stress a.py --gen fixed.py --reference a.py -n 5")
        .exits(0)
        .says("ignores its seed");
    desk.run("stress a.py --gen gen.py -n 5")
        .exits(0)
        .says("answers to generated cases went unchecked");
    desk.write("second.py", "import sys\nprint(sys.argv[2])").run("stress fixed.py --gen 'second.py x {seed}' --reference a.py --seed 0 --no-shrink --json").exits(1).says("\"input\":\"1\\n\"");
    desk.write(
        "problem.toml",
        "reference = \"fixed.py\"\nmodel = \"a.py\"\ninput = \"n: int(1, 9)\"",
    );
    desk.run("gen --out data")
        .exits(3)
        .says("disagrees with the model");
}

#[test]
fn a_solution_that_does_not_compile_fails() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    let report = desk
        .write("a.c", "int main( {")
        .run("stress a.c -p monkey --json")
        .exits(1)
        .json();
    assert_eq!(report["failures"][0]["verdict"], "CE");
}

#[test]
fn an_impossible_condition_is_refused_by_name() {
    Desk::new()
        .run("stress -p monkey --where 'w > 200' -n 5")
        .exits(2)
        .says("`w > 200`");
    Desk::new()
        .run("stress -p monkey --where 'width < 5'")
        .exits(2)
        .says("no earlier field is called `width`");
}

#[test]
fn solve_and_validate_explain_bad_inputs_and_forgive_whitespace() {
    let desk = Desk::new();
    desk.write("messy.in", "\u{feff}1\r\n\r\n3 2 \r\n0\u{a0}1 1\r\n1 1 0")
        .write("huge.in", "0\n1 1000000000\n")
        .write("cut-off.in", "1 3\n0 1 0\n1 1 1\n1 3 1\n");
    for flags in ["", "--brute"] {
        assert_eq!(
            desk.run(&format!("solve -p monkey messy.in {flags}"))
                .exits(0)
                .stdout,
            "1\n"
        );
    }
    desk.run("validate -p monkey messy.in").exits(0);
    desk.run("validate -p monkey --strict messy.in")
        .exits(1)
        .says("messy.in:1:1: found a byte-order mark");
    desk.run("solve -p monkey huge.in")
        .exits(2)
        .says("huge.in:2:3: h is 1000000000, expected 1..=200");
    desk.run("solve -p robot cut-off.in")
        .exits(2)
        .says("never happens");
    assert_eq!(
        desk.run("validate -p robot cut-off.in --json")
            .exits(1)
            .json()["results"][0]["valid"],
        false
    );
    desk.run("solve -p monky messy.in")
        .exits(2)
        .says("did you mean `monkey`?");
}

#[test]
fn the_report_gives_the_command_that_remakes_a_generated_input() {
    if !have("gcc") {
        return;
    }
    let program =
        |body: &str| format!("#include <stdio.h>\nint main(int count, char **args) {{ {body}; }}");
    let echo = program(r#"printf("%s %s\n", args[1], args[2])"#);
    let desk = Desk::new();
    desk.write("sums/gen.c", &echo)
        .write("sums/testlib.c", format!("{echo} // registerGen"))
        .write("sums/one.c", program(r#"puts("1")"#))
        .write("sums/two.c", program(r#"puts("2")"#));
    for (generator, printed) in [("gen", "1 9"), ("testlib", "9 1")] {
        let line = format!(
            "stress sums/one.c --reference sums/two.c --gen 'sums/{generator}.c 9' --seed 0 --no-shrink --cases sums/{generator}/cases --html a.html --json"
        );
        let failure = &desk.run(&line).exits(1).json()["failures"][0];
        assert_eq!(failure["input"], format!("{printed}\n"));
        assert_eq!(
            failure["generator_command"],
            format!("sums/{generator}.c {printed}")
        );
        assert!(
            desk.read("a.html")
                .contains(&format!("<title>{generator}: "))
        );
    }
}

#[test]
fn a_run_that_outlasts_the_time_is_stopped_without_a_verdict() {
    if !have("gcc") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.c", "#include <unistd.h>\nint main(void) { sleep(60); }")
        .write("problem.toml", "input = 'n: int(1, 9)'\ntime_limit = '50s'");
    desk.run("stress a.c --time 200ms")
        .exits(3)
        .says("no run finished in time");
}
