//! Judges' packages as problems: judging, checking, searching and converting them.

use std::fs;

use serde_json::Value;

use crate::support::{Desk, Ran, have, repo};

/// The path of a fixture, quoted. Its generated tests stay in the cache between runs.
fn fixture(name: &str) -> String {
    format!("'{}'", repo(&format!("tests/fixtures/packages/{name}")))
}

fn copy_of(name: &str) -> Desk {
    Desk::with_fixture(&format!("packages/{name}"), name)
}

pub fn has_tools() -> bool {
    have("python3") && have("gcc") && have("g++")
}

/// Each solution's file name, verdict and score.
pub fn standings(ran: &Ran) -> Vec<String> {
    let line = |row: &Value| {
        let name = row["solution"]
            .as_str()
            .unwrap()
            .rsplit(['/', '\\'])
            .next()
            .unwrap();
        let score = row["score"]
            .as_f64()
            .map_or(String::new(), |score| format!(" {score}"));
        format!("{name} {}{score}", row["verdict"].as_str().unwrap())
    };
    let mut lines: Vec<_> = ran.json()["solutions"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect();
    lines.sort();
    lines
}

#[test]
fn each_format_gives_its_solutions_their_verdicts_and_scores() {
    if !has_tools() {
        return;
    }
    for (name, expected) in [
        (
            "halves",
            &[
                "half.c AC 100",
                "quits.c RE 0",
                "short.c AC 65",
                "whole.c WA 35",
            ][..],
        ),
        ("guess", &["count.c WA", "halve.c AC"]),
        (
            "multiple",
            &["main AC 100", "not_two.py WA 0", "small.py WA 70"],
        ),
        (
            "polygon",
            &["lucky.py AC 100", "short.py WA 60", "square.py AC 100"],
        ),
        ("cms", &["near.c WA 60", "solution.c AC 100"]),
        ("library", &["correct.cpp AC", "wa.py WA"]),
    ] {
        let ran = Desk::new()
            .run(&format!("check {} --json", fixture(name)))
            .exits(0);
        assert_eq!(standings(&ran), expected, "{name}");
    }
}

#[test]
fn a_solution_is_judged_by_the_package_around_it() {
    if !has_tools() {
        return;
    }
    let desk = Desk::with_fixture("packages/halves", "");
    desk.write(".timelimit", "2\n");
    let ran = desk
        .run("test submissions/accepted --cases data --json")
        .exits(0);
    assert_eq!(standings(&ran), ["half.c AC 100"]);
    assert_eq!(standings(&desk.run("test --json").exits(0)).len(), 4);
}

#[test]
fn check_names_an_invalid_input_a_misfiled_solution_and_a_missed_margin() {
    if !has_tools() {
        return;
    }
    let desk = copy_of("halves");
    desk.write("halves/data/secret/g1/3.in", "11\n")
        .write("halves/data/secret/g1/3.ans", "5.5\n");
    desk.write("halves/data/secret/g2/lost.ans", "1\n")
        .write("halves/data/invalid_input/fine.in", "5\n");
    desk.write(
        "halves/submissions/wrong_answer/half.c",
        desk.read("halves/submissions/accepted/half.c"),
    );
    desk.write("halves/.timelimit", "0.5\n");
    desk.write(
        "halves/problem.yaml",
        desk.read("halves/problem.yaml") + "  time_multiplier: 1000\n",
    );
    let slow = "#include <stdio.h>\n#include <time.h>\nint main(void) {\n    double n;\n    while (clock() < CLOCKS_PER_SEC / 500) {}\n    return scanf(\"%lf\", &n) != 1 || printf(\"%f\\n\", n / 2) < 0;\n}\n";
    desk.write("halves/submissions/accepted/slow.c", slow);
    desk.run("check halves")
        .exits(1)
        .says("g1/3.in: the validator")
        .says("fine.in: it is filed as invalid")
        .says("lost.ans: it has no .in file")
        .says("1 solution failed")
        .says("should be at least 1000 times that");
}

#[test]
fn generated_tests_stay_outside_the_package_and_must_have_their_hashes() {
    if !has_tools() {
        return;
    }
    let desk = copy_of("library");
    let count = || walkdir::WalkDir::new(desk.path("")).into_iter().count();
    let before = count();
    desk.run("test -p library library/sol/wa.py")
        .exits(0)
        .says("top_00");
    assert_eq!(count(), before);
    desk.write(
        "library/info.toml",
        desk.read("library/info.toml").replace("1_000", "900"),
    );
    desk.run("test -p library")
        .exits(3)
        .says("top_01 came out unlike the one in hash.json");
}

#[test]
fn stress_finds_that_an_accepted_solution_is_wrong() {
    if !has_tools() {
        return;
    }
    let ran = Desk::new().run(&format!(
        "stress -p {} --seed 1 -n 300 --no-shrink --json",
        fixture("polygon")
    ));
    let failure = &ran.exits(1).json()["failures"][0];
    assert!(failure["solution"].as_str().unwrap().ends_with("lucky.py"));
    let input: u32 = failure["input"].as_str().unwrap().trim().parse().unwrap();
    assert!((100..500).contains(&input));
}

#[test]
fn a_converted_package_judges_as_the_original_does() {
    if !has_tools() {
        return;
    }
    let desk = Desk::new();
    let export = format!(
        "export -p {} --to polygon --out converted.zip",
        fixture("multiple")
    );
    desk.run(&export)
        .exits(0)
        .says("the group `hard` is scored in another way")
        .says("Polygon takes one file")
        .says("there is no main solution");
    desk.run("check converted.zip")
        .exits(1)
        .says("no solution has the tag `main`");
    desk.run(&format!(
        "export -p {} --to cms --out again",
        fixture("cms")
    ))
    .exits(0);
    assert_eq!(
        standings(&desk.run("check again --json").exits(0)),
        ["other-near.c WA 60", "solution.c AC 100"]
    );
    desk.run("check again").says("as expected of `official`");
    let ran = desk.run("test -p converted.zip --json").exits(0);
    assert_eq!(standings(&ran), ["not_two.py WA 0", "small.py WA 40"]);
    desk.run(&format!(
        "export -p {} --to kattis-2025 --out guess",
        fixture("guess")
    ))
    .exits(0);
    assert_eq!(
        standings(&desk.run("check guess --json").exits(0)),
        ["count.c WA", "halve.c AC"]
    );
    desk.run(&format!(
        "export -p {} --to cms --out task",
        fixture("guess")
    ))
    .exits(2)
    .says("the interactor cannot be exported");
}

#[test]
fn a_polygon_export_keeps_testlib_as_a_file() {
    let desk = Desk::new();
    desk.write("problem.toml", "checker = \"check.cpp\"\n")
        .write("testlib.h", "void registerTestlibCmd();\n");
    desk.write("check.cpp", "#include \"testlib.h\"\nint main() {}\n")
        .write("cases/1.in", "1\n")
        .write("cases/1.out", "1\n");
    desk.run("export --to polygon --out out").exits(0);
    assert_eq!(desk.read("out/files/check.cpp"), desk.read("check.cpp"));
    assert_eq!(desk.read("out/files/testlib.h"), desk.read("testlib.h"));
    desk.run("export --to dmoj --out dmoj").exits(0);
    assert!(desk.read("dmoj/checker.cpp").contains("partially correct"));
    desk.run("export --to hydro --out hydro --time-limit 61s")
        .exits(0)
        .says("total_time_limit");
}

#[test]
fn listed_cases_and_filed_solutions_reach_the_export() {
    if !has_tools() {
        return;
    }
    let desk = Desk::new();
    let problem = r#"
        input = "n: int(1, 1000)"
        reference = "solutions/accepted/same.c"
        submissions = "solutions"
        group = [{ name = "small", points = 40, where = "n <= 9" }, { name = "all", points = 60 }]
        case = [
            { generator = "top.py 777", group = "all" },
            { input = "7", name = "lucky", group = "small" },
            { file = "hand/edge.in" },
        ]"#;
    desk.write("problem.toml", problem)
        .write("top.py", "import sys\nprint(sys.argv[1])\n")
        .write("hand/edge.in", "500\r\n");
    desk.write("solutions/accepted/same.c", "#include <stdio.h>\nint main(void) { int n; return scanf(\"%d\", &n) != 1 || printf(\"%d\\n\", n) < 0; }\n");
    desk.write("solutions/wrong_answer/seven.py", "print(7)\n");
    let written = desk.run("gen --out data -n 3 --json").exits(0).json();
    let listed: Vec<_> = written["cases"].as_array().unwrap()[..3]
        .iter()
        .map(|case| {
            let input = desk.read(&format!("data/{}.in", case["name"].as_str().unwrap()));
            (input, case["groups"].as_array().unwrap().len())
        })
        .collect();
    assert_eq!(
        listed,
        [("777\n".into(), 1), ("7\n".into(), 2), ("500\n".into(), 1)]
    );
    desk.run("export --cases data --to kattis --pass-fail --out out")
        .exits(0);
    assert!(fs::exists(desk.path("out/submissions/wrong_answer/seven.py")).unwrap());
    desk.write("problem.toml", problem.replace("\"7\"", "\"70\""));
    desk.run("gen --out data -n 3")
        .exits(2)
        .says("`lucky` is not in its group `small`");
}
