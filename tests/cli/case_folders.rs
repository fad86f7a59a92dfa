//! Finding cases, and what `test` makes of the files that it finds.

use crate::support::{Desk, Ran};

fn field(ran: &Ran, name: &str) -> Vec<String> {
    let results = ran.json()["results"].as_array().unwrap().clone();
    results
        .iter()
        .map(|result| result[name].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn every_judges_naming_is_found_without_flags() {
    let pairs = [
        ("oj/test/sample-1.in", "oj/test/sample-1.out"),
        (
            "kattis/data/secret/big/01.in",
            "kattis/data/secret/big/01.ans",
        ),
        ("polygon/tests/01", "polygon/tests/01.a"),
        ("cms/input/input0.txt", "cms/output/output0.txt"),
        (
            "hackerrank/input/input00.txt",
            "hackerrank/output/output00.txt",
        ),
        ("atcoder/abc/a/in/hand_01", "atcoder/abc/a/out/hand_01"),
        (
            "atcoder/abc/a/in/00_sample.txt",
            "atcoder/abc/a/out/00_sample.txt",
        ),
        ("atcoder/abc/b/in/01", "atcoder/abc/b/out/01"),
        ("atcoder/abc/b/in/s01.in", "atcoder/abc/b/out/s01.in"),
        (
            "atcoder/abc/b/in/random.max",
            "atcoder/abc/b/out/random.max",
        ),
        ("usaco/1.in", "usaco/1.out"),
        ("usaco/I.2", "usaco/O.2"),
        ("dmoj/p.1.in", "dmoj/p.1.out"),
        ("dmoj/p-1-2.in", "dmoj/p-1-2.out"),
        ("hydro/a1-2.in", "hydro/a1-2.ans"),
        ("hydro/input1.txt", "hydro/output1.txt"),
        ("[1600] 원숭이/예제 1.in", "[1600] 원숭이/예제 1.out"),
    ];
    let desk = Desk::new();
    for (input, answer) in pairs {
        desk.write(&format!("all/{input}"), input)
            .write(&format!("all/{answer}"), input);
    }
    desk.write("all/README.txt", "no case")
        .write("all/.git/1.in", "hidden");
    let ran = desk.run("test --command cat --cases all --json").exits(0);
    assert_eq!(field(&ran, "verdict"), vec!["AC"; pairs.len()]);
}

#[test]
fn cases_run_in_natural_order() {
    let desk = Desk::new();
    let names: Vec<_> = (1..=12).map(|number| number.to_string()).collect();
    for name in &names {
        desk.write(&format!("cases/{name}.in"), name)
            .write(&format!("cases/{name}.out"), name);
    }
    assert_eq!(
        field(&desk.run("test --command cat --json -j 4").exits(0), "case"),
        names
    );
}

#[test]
fn an_input_without_an_answer_never_passes() {
    let desk = Desk::new();
    desk.write("cases/2.in", "seen\n");
    desk.run("test --command cat")
        .exits(2)
        .says("0 of 1 passed, 1 UNCHECKED")
        .says("output\n  seen\n");
    desk.run("test --command false").exits(1).says("RE");
    desk.write("cases/1.in", "1").write("cases/1.out", "1");
    desk.run("test --command cat")
        .exits(0)
        .says("1 of 2 passed, 1 UNCHECKED");
    assert_eq!(
        field(&desk.run("test --command cat --json"), "verdict"),
        ["AC", "UNCHECKED"]
    );
}

#[test]
fn no_cases_is_no_pass() {
    let desk = Desk::new();
    desk.write("empty/notes.md", "");
    for line in [
        "test --command cat",
        "test --command cat --cases empty",
        "test --command cat -p monkey --cases empty",
        "check empty",
        "check empty -p robot",
    ] {
        desk.run(line).exits(2).says("no cases");
    }
    desk.run("test --command cat --cases missing")
        .exits(2)
        .says("missing: No such file");
    desk.run("check").exits(2);
    desk.run("test --cases empty")
        .exits(2)
        .says("which solution");
}

#[test]
fn a_solution_gets_the_clean_input() {
    let desk = Desk::new();
    let clean = "1\n2 1\n0 0\n";
    let utf16: Vec<u8> = "\u{feff}1\r\n2 1\r\n0 0\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    desk.write("any/1.in", "\u{feff}1\r\n2\u{a0}1\r\n0 0\r\n")
        .write("any/2.in", utf16);
    desk.write("monkey/1.in", "\u{feff}\n1 \r\n\r\n2\u{a0}1\n 0  0\n\n");
    for answer in ["any/1.out", "any/2.out", "monkey/1.out"] {
        desk.write(answer, clean.replace(' ', "_").replace('\n', "/"));
    }
    let test = r#"test --command "tr ' \n\r' _/R""#;
    desk.run(&format!("{test} --cases any"))
        .exits(0)
        .says("2 of 2 passed");
    desk.run(&format!("{test} --cases monkey -p monkey"))
        .exits(0);
}

#[test]
fn a_bad_input_is_named_with_its_line_field_value_and_range() {
    let desk = Desk::new();
    desk.write("cases/1.out", "0\n");
    for (input, said) in [
        ("1\n0 1\n", ["1.in:2:1: ", "w is 0", "1..=200"]),
        (
            "1\n1 1000000000\n0\n",
            ["1.in:2:3: ", "h is 1000000000", "1..=200"],
        ),
        ("1\n2 2\n0 0\n", ["1.in:", "board", "end"]),
        ("1\n1 1\n0\n7\n", ["1.in:4:1: ", "7", "after the end"]),
    ] {
        desk.write("cases/1.in", input);
        said.into_iter().fold(
            desk.run("test --command cat -p monkey --cases cases")
                .exits(2),
            Ran::says,
        );
        said.into_iter()
            .fold(desk.run("check cases -p monkey").exits(1), Ran::says);
    }
}

#[test]
fn a_file_past_the_limit_is_refused_at_once() {
    let desk = Desk::new();
    desk.write("cases/1.out", "");
    std::fs::File::create(desk.path("cases/1.in"))
        .unwrap()
        .set_len((1 << 30) + 1)
        .unwrap();
    desk.run("test --command cat")
        .exits(2)
        .says("1.in: larger than the limit of 1 GiB");
}

#[test]
fn a_built_in_brings_its_samples() {
    let ran = Desk::new()
        .run("test --command 'echo 4' -p boj1600 --json")
        .exits(1);
    assert_eq!(field(&ran, "case"), ["sample-1", "sample-2"]);
    assert_eq!(field(&ran, "verdict"), ["AC", "WA"]);
}
