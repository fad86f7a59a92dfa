//! `audit`: faults in the data, wrong solutions that survive, and gaps that mutants show.

use serde_json::{Value, json};

use crate::support::{Desk, have};

/// The price of `n` items, which has a discount from 7 on.
const PRICE: &str = "#include <stdio.h>\n#include \"../rate.h\"\nint main(void) {\n    int n;\n    scanf(\"%d\", &n);\n    \
                     printf(\"%d\\n\", n >= 7 ? n : n * RATE);\n}\n";

fn shop(cases: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write(
        "problem.toml",
        "input = 'n: int(1, 9)'\nreference = 'src/price.c'",
    );
    desk.write("src/price.c", PRICE)
        .write("rate.h", "#define RATE 3\n");
    for (input, answer) in cases {
        desk.write(&format!("cases/n{input}.in"), format!("{input}\n"))
            .write(&format!("cases/n{input}.out"), format!("{answer}\n"));
    }
    desk
}

fn those<'a>(report: &'a Value, status: &str) -> Vec<&'a str> {
    let mutants = report["mutation"]["mutants"].as_array().unwrap().iter();
    mutants
        .filter(|mutant| mutant["status"] == status)
        .map(|mutant| mutant["after"].as_str().unwrap())
        .collect()
}

#[test]
fn names_every_fault_of_the_data() {
    let desk = Desk::new();
    for (name, input, answer) in [
        ("one", "0\n1 1\n0\n", "0\n"),
        ("again", "0 \r\n1  1\r\n0", "0\n"),
        ("<b>wrong", "0\n2 1\n0 0\n", "2\n"),
        ("wide", "31\n1 1\n0\n", "0\n"),
    ] {
        desk.write(&format!("data/{name}.in"), input)
            .write(&format!("data/{name}.out"), answer);
    }
    desk.write("data/open.in", "1\n1 1\n0\n");
    let report = desk
        .run("audit -p monkey --cases data --json --html page.html")
        .exits(1)
        .json();
    assert_eq!(report["invalid"][0]["case"], "wide");
    assert_eq!(report["wrong_answers"][0]["case"], "<b>wrong");
    assert_eq!(report["unchecked"][0]["case"], "open");
    assert_eq!(report["duplicates"], json!([["again", "one"]]));
    assert_eq!(
        report["bounds"]["never_reached"],
        json!([
            "k at its upper bound, 30",
            "w at its upper bound, 200",
            "h at its upper bound, 200"
        ])
    );
    assert_eq!(
        report["answers"]["histogram"],
        json!([{"answer": "0", "cases": 2}, {"answer": "2", "cases": 1}])
    );
    let page = desk.read("page.html");
    assert!(page.contains("&lt;b&gt;wrong") && !page.contains("<b>wrong"));
    desk.run("audit -p monkey --cases data")
        .exits(1)
        .says("k is 31")
        .says("again = one")
        .says("Always printing 0 passes 2");
}

#[test]
fn weak_but_sound_data_passes_and_no_data_is_an_error() {
    let desk = Desk::new();
    desk.run("audit -p robot").exits(0).says("never reached");
    desk.run("audit").exits(2).says("no cases");
    desk.write("data/1.in", "x\n")
        .write("data/1.out", "YES\n")
        .write("a.txt", "");
    desk.run("audit --cases data")
        .exits(0)
        .says("no `input` description")
        .says("1 answer not confirmed");
    desk.run("audit --cases data --mutate a.txt")
        .exits(2)
        .says("C, C++, Java or Python");
}

#[test]
fn says_who_is_caught_and_breaks_the_survivor() {
    if !have("gcc") {
        return;
    }
    // The wrong answer of n5 must not count as catching anyone.
    let desk = shop(&[("1", "3"), ("2", "6"), ("5", "0"), ("9", "9")]);
    desk.write(
        "all/wrong_answer/flat.c",
        "#include <stdio.h>\nint main(void) { puts(\"3\"); }",
    );
    desk.write(
        "all/wrong_answer/dear.c",
        PRICE.replace("n >= 7", "0").replace("../", "../../"),
    );
    desk.write(
        "all/wrong_answer/late.c",
        PRICE.replace(">=", ">").replace("../", "../../"),
    );
    desk.write("all/accepted/right.c", "not even built");
    let report = desk.run("audit --wrong all --json").exits(1).json();
    let wrong = &report["wrong"];
    assert_eq!(
        (&wrong["caught"], &wrong["subset"]),
        (&json!(2), &json!(["n9"]))
    );
    assert_eq!(wrong["survivors"], json!(["all/wrong_answer/late.c"]));
    assert_eq!(
        wrong["solutions"][1]["caught_by"],
        json!([{"case": "n2", "verdict": "WA"}, {"case": "n9", "verdict": "WA"}])
    );
    assert_eq!(
        report["new_inputs"],
        json!([{"input": "7\n", "expected": "7\n", "saved": null}])
    );

    desk.write("cases/n5.out", "15\n");
    desk.run("audit --wrong all --save")
        .exits(1)
        .says("late.c survives, but fails on new input 1")
        .says("Saved 1 new input");
    desk.run("audit --wrong all")
        .exits(0)
        .says("3 of 3 wrong solutions caught");
}

#[test]
fn a_gap_has_a_real_counterexample_and_saving_it_closes_the_gap() {
    if !have("gcc") {
        return;
    }
    let desk = shop(&[("1", "3"), ("6", "18"), ("9", "9")]);
    let report = desk
        .run("audit --mutate src/price.c --save --json --html page.html")
        .exits(1)
        .json();
    let changed = |condition| format!("printf(\"%d\\n\", {condition} ? n : n * RATE);");
    assert_eq!(those(&report, "gap"), [changed("n > 7"), changed("n >= 8")]);
    assert_eq!(report["new_inputs"].as_array().unwrap().len(), 1);
    assert_eq!(
        desk.read(report["new_inputs"][0]["saved"].as_str().unwrap()),
        "7\n"
    );
    assert!(desk.read("page.html").contains("n &gt; 7"));
    desk.run("audit --mutate src/price.c")
        .exits(0)
        .says("0 gaps");
}

#[test]
fn a_new_input_that_rests_on_a_guess_is_saved_as_untrusted() {
    if !have("gcc") {
        return;
    }
    let desk = shop(&[("1", "3")]);
    let problem = desk.read("problem.toml") + "\nguessed = true";
    desk.write("problem.toml", problem)
        .write("src/late.c", PRICE.replace(">=", ">"));
    desk.run("audit --wrong src/late.c")
        .exits(1)
        .says("this input is not trusted");
    let report = desk.run("audit --wrong src/late.c --save --json").json();
    let new = &report["new_inputs"][0];
    let mark = new["saved"].as_str().unwrap().replace(".in", ".untrusted");
    assert!(
        desk.read(&mark)
            .contains(new["assumed"][0].as_str().unwrap())
    );
}

#[test]
fn an_equivalent_mutant_is_no_gap_and_an_endless_one_is_killed() {
    if !have("python3") {
        return;
    }
    let desk = shop(&[("1", "1"), ("9", "9")]);
    desk.write("problem.toml", "title = 'Echo'")
        .write("step.py", "ONE = 1\n");
    desk.write("a.py", "from step import ONE\nn, i = int(input()), ONE - ONE\nwhile i < n:\n    i += ONE\nprint(i if i <= n else n)\n");
    let report = desk.run("audit --mutate a.py --json").exits(0).json();
    assert!(those(&report, "killed").contains(&"i = ONE"), "{report}");
    assert!(
        those(&report, "not distinguished").contains(&"print(i if i < n else n)"),
        "{report}"
    );
    // With a description the survivors are stressed, and still are no gaps.
    desk.write("problem.toml", "input = 'n: int(1, 9)'");
    desk.run("audit --mutate a.py --time 3s")
        .exits(0)
        .says("0 gaps");
}

#[test]
fn a_solution_that_is_not_right_is_not_mutated() {
    if !have("gcc") {
        return;
    }
    let desk = shop(&[("1", "3"), ("9", "9")]);
    desk.write("src/dear.c", PRICE.replace("n >= 7", "n < 0"))
        .write("src/late.c", PRICE.replace(">= 7", ">= 8"));
    desk.run("audit --mutate src/dear.c")
        .exits(1)
        .says("not a right solution: it gets WA on n9");
    desk.run("audit --mutate src/late.c")
        .exits(1)
        .says("it passes the cases, but gets WA on new input");
    desk.run("audit --mutate src/price.c --time 1ms")
        .exits(0)
        .says("The time ran out");
}
