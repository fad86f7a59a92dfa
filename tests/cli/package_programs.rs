//! The less usual programs of a package: generators, graders, managers and interactors.

use crate::packages::{has_tools, standings};
use crate::support::Desk;

/// A C program that reads a number `n`, runs `first`, and prints `answer`.
fn solution(first: &str, answer: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <time.h>\nint main(void) {{ int n; \
         if (scanf(\"%d\", &n) != 1) return 1; {first}; printf(\"%d\\n\", {answer}); }}"
    )
}

#[test]
fn tests_that_exist_only_in_generators_yaml_are_made_in_the_cache() {
    if !has_tools() {
        return;
    }
    let generators = r#"
solution: /submissions/accepted/same.c
random_salt: abc
data:
  sample:
    data:
      - '': { in: '1' }
  secret:
    include: [sample]
    data:
      - ~: print.c {seed}
      - counted: { generate: 'print.c {count}', count: 9..=10 }
      - written: write.c
      - copied: { copy: hand/five }
      - retried: { generate: 'print.c {seed:3} even', retries: 2 }
  invalid_input:
    data:
      negative: { in: '-1' }
"#;
    let print = "#include <stdio.h>\n#include <stdlib.h>\n\
        int main(int argc, char **argv) { puts(argv[1]); return argc > 2 && atoi(argv[1]) % 2; }";
    let write = "#include <stdio.h>\nint main(void) { fputs(\"7\\n\", fopen(\"testcase.in\", \"w\")); \
        fputs(\"70\\n\", fopen(\"testcase.ans\", \"w\")); }";
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nlimits: {time_limit: 5}",
    )
    .write("p/generators/generators.yaml", generators)
    .write("p/generators/print.c", print)
    .write("p/generators/write.c", write)
    .write("p/generators/hand/five.in", "5\n")
    .write(
        "p/input_validators/sign.c",
        solution("return n < 0 ? 43 : 42", "0"),
    )
    .write("p/submissions/accepted/same.c", solution("", "n"));
    let report = desk.run("check p --json").exits(1).json();
    let show = |run: &serde_json::Value| {
        let file = run["file"].as_str().filter(|_| run["solution"].is_null());
        let input = std::fs::read_to_string(file?).unwrap();
        Some(format!("{} {}", run["case"].as_str()?, input.trim()))
    };
    let runs = report["results"].as_array().unwrap();
    // The names and seeds are those that `bt generate` gives.
    let expected = [
        "sample/1 1",
        "secret/1 1",
        "secret/2 60814714",
        "secret/3-counted-09 9",
        "secret/4-counted-10 10",
        "secret/5-written 7",
        "secret/6-copied 5",
        "secret/7-retried 1419645426",
        "invalid_input/negative -1",
    ];
    assert_eq!(runs.iter().filter_map(show).collect::<Vec<_>>(), expected);
    // The answer that a generator writes stands, and is not replaced by the solution's.
    let failed = runs.iter().filter(|run| run["verdict"] != "AC");
    assert!(failed.map(|run| &run["case"]).eq(["secret/5-written"]));
    assert!(!desk.path("p/data").exists());

    desk.write(
        "p/generators/generators.yaml",
        generators.replace("retries", "tries"),
    );
    desk.run("check p")
        .exits(2)
        .says("data/secret/retried: `tries` is not supported");
}

#[test]
fn a_polygon_generator_may_write_several_tests() {
    if !has_tools() {
        return;
    }
    let desk = Desk::with_fixture("packages/polygon", "p");
    let two_more = r#"<test cmd="many" from-file="a"/><test cmd="many" from-file="b"/></tests>"#;
    let program = r#"<executable><source path="files/many.py"/></executable></executables>"#;
    let settings = desk.read("p/problem.xml").replacen("</tests>", two_more, 1);
    desk.write("p/problem.xml", settings.replace("</executables>", program))
        .write(
            "p/files/many.py",
            "open('a', 'w').write('3\\n'); open('b', 'w').write('4\\n')",
        )
        .write("minus.c", solution("", "-n"));
    let ran = desk.run("test minus.c -p p --json").exits(1);
    ran.says("['-3']").says("['-4']");
}

#[test]
fn a_kattis_grader_gives_the_scores() {
    if !has_tools() {
        return;
    }
    let desk = Desk::with_fixture("packages/graded", "p");
    let ran = desk.run("check p --json").exits(0);
    assert_eq!(
        standings(&ran),
        ["not_three.c AC 10", "not_two.c WA 0", "same.c AC 30"]
    );
    desk.write("p/graders/streak.c", solution("", "0"));
    desk.run("check p").exits(3).says("the grader");
}

#[test]
fn a_slow_solution_must_exceed_the_time_limit_by_its_margin() {
    if !has_tools() {
        return;
    }
    let desk = Desk::new();
    let spin = |ms| {
        solution(
            &format!("while (clock() < CLOCKS_PER_SEC / 1000 * {ms});"),
            "n",
        )
    };
    let limits = "{time_limit: 0.1, time_multipliers: {time_limit_to_tle: 3}}";
    desk.write(
        "problem.yaml",
        format!("problem_format_version: 2025-09\nlimits: {limits}"),
    )
    .write("data/secret/1.in", "1\n")
    .write("data/secret/1.ans", "1\n")
    .write("data/secret/2.in", "2\n")
    .write("data/secret/2.ans", "2\n")
    .write("submissions/time_limit_exceeded/near.c", spin(120))
    .write("submissions/time_limit_exceeded/far.c", spin(9000));
    let ran = desk.run("check --json").exits(1);
    assert_eq!(standings(&ran), ["far.c TLE", "near.c TLE"]);
    // Two inputs are validated, and each solution stops at its first timeout.
    assert_eq!(ran.json()["results"].as_array().unwrap().len(), 4);
    let faults = ran.json()["faults"].to_string();
    assert!(
        faults.contains("near.c takes") && !faults.contains("far.c"),
        "{faults}"
    );
}

#[test]
fn a_cms_manager_reads_input_txt_and_takes_its_pipes_in_either_order() {
    if !has_tools() {
        return;
    }
    let opening = r#"FILE *from = fopen(argv[READ], "r"), *to = fopen(argv[WRITE], "w"); int n, m"#;
    let manager = r#"fscanf(fopen("input.txt", "r"), "%d", &n); fprintf(to, "%d\n", n); fflush(to);
        puts(fscanf(from, "%d", &m) != 1 ? "0" : m == 2 * n ? "1" : "0.5")"#;
    let stub = r#"int twice(int); fscanf(from, "%d", &n); fprintf(to, "%d\n", twice(n))"#;
    for (read, write) in [("1", "2"), ("2", "1")] {
        let opening = opening.replace("READ", read).replace("WRITE", write);
        let program = |body| {
            format!("#include <stdio.h>\nint main(int argc, char **argv) {{ {opening}; {body}; }}")
        };
        let desk = Desk::new();
        desk.write("task.yaml", "n_input: 1\ntime_limit: 1")
            .write("input/input0.txt", "4\n")
            .write("check/manager.c", program(manager))
            .write("sol/stub.c", program(stub))
            .write("sol/solution.c", "int twice(int n) { return 2 * n; }")
            .write("sol/thrice.c", "int twice(int n) { return 3 * n; }");
        let ran = desk.run("check --json").exits(0);
        assert_eq!(standings(&ran), ["solution.c AC 100", "thrice.c WA 50"]);
    }
}

#[test]
fn a_testlib_interactor_judges_alike_in_each_format_that_takes_it() {
    let Some(desk) = crate::interactive::desk("testlib") else {
        return;
    };
    for format in ["polygon", "kattis", "kattis-2025"] {
        desk.run(&format!("export --to {format} --out {format}.zip"))
            .exits(0);
        let ran = desk.run(&format!(
            "test right.c short.c crash.c -p {format}.zip --json"
        ));
        let expected = ["crash.c RE", "right.c AC", "short.c WA"];
        assert_eq!(standings(&ran.exits(1)), expected, "{format}");
    }
}

#[test]
fn a_package_that_cannot_be_read_stops_no_other() {
    if !has_tools() {
        return;
    }
    let desk = Desk::with_fixture("packages/graded", "contest/b");
    desk.write("contest/a/problem.yaml", "type: submit-answer");
    let ran = desk.run("check contest --json").exits(2);
    assert_eq!(
        standings(&ran.says("`type: submit-answer` is not supported")).len(),
        3
    );
}

#[test]
fn a_failure_on_a_test_of_the_package_is_replayed_there() {
    if !has_tools() {
        return;
    }
    let desk = Desk::with_fixture("packages/graded", "p");
    desk.write("a.c", solution("", "n == 3 ? 0 : n"));
    let ran = desk.run("stress a.c -p p --no-shrink -n 1").exits(1);
    let (_, replay) = ran.stdout.split_once("disprove ").unwrap();
    desk.run(replay.lines().next().unwrap())
        .exits(1)
        .says("secret/2");
}

#[test]
fn a_warm_solution_is_held_to_the_time_of_its_cold_runs() {
    if !has_tools() {
        return;
    }
    let desk = Desk::new();
    // In a warm run, the server's frame lies below the script's.
    let slow_if_cold = "import sys\nwhile not sys._getframe().f_back: pass\n";
    desk.write("problem.yaml", "")
        .write(".timelimit", "0.2")
        .write(
            "submissions/accepted/a.py",
            format!("{slow_if_cold}print(input())"),
        );
    for case in 1..=9 {
        desk.write(&format!("data/secret/{case}.in"), "1\n")
            .write(&format!("data/secret/{case}.ans"), "1\n");
    }
    let ran = desk.run("check --prefer python --json").exits(1);
    assert_eq!(standings(&ran), ["a.py TLE"]);
}
