//! Mistakes in a problem file, and its limits.

use crate::support::{Desk, Ran};

fn validate(problem: impl AsRef<[u8]>, input: &str) -> Ran {
    Desk::new()
        .write("problem.toml", problem)
        .write("a.in", input)
        .run("validate a.in")
}

/// A problem file whose description starts on line 3.
fn describing(input: &str) -> String {
    format!("title = \"x\"\ninput = \"\"\"\n{input}\n\"\"\"\n")
}

/// Asserts that the error names `line`, has its carets under `marked`, and says `help`.
#[track_caller]
fn assert_explains(problem: &str, line: usize, marked: &str, help: &str) {
    let ran = validate(problem, "1\n")
        .exits(2)
        .says(&format!("problem.toml:{line}:"))
        .says(help);
    let lines: Vec<_> = ran.stderr.lines().collect();
    let carets = lines
        .iter()
        .position(|line| line.trim_start_matches([' ', '|']).starts_with('^'))
        .expect("a caret");
    let above = lines[carets - 1]
        .chars()
        .zip(lines[carets].chars())
        .filter(|(_, mark)| *mark == '^');
    assert_eq!(
        above.map(|(character, _)| character).collect::<String>(),
        marked,
        "{}",
        ran.stderr
    );
}

#[test]
fn a_mistake_in_the_description_gets_its_line_a_caret_and_a_suggestion() {
    let mistakes = [
        ("m: itn(1, 5)", "itn", "did you mean `int`?"),
        ("a: array(n, int(1, 2))", "array", "did you mean `list`?"),
        ("x: double(0, 1)", "double", "did you mean `real`?"),
        ("a: list(nn, int(1, 2))", "nn", "did you mean `n`?"),
        ("a: list(n, 1, 100)", "1", "`list(n, int(1, 100))`"),
        (
            "a: list(n, int(1, 9), unique)",
            "unique",
            "did you mean `distinct`?",
        ),
        (
            "a: list(n, string(1, 'a'))",
            "string",
            "put one in a `repeat`",
        ),
        (
            "a: list(n, int(1, 9), sep = 'x')",
            "'x'",
            "use \" \" or \"newline\"",
        ),
        ("m: int(1..5)", "..", "`int(1, 100)`"),
        ("m: int(1, 1,000)", "000", "`1_000`"),
        ("m: int(5, 1)", "5, 1)", "the lower bound comes first"),
        ("m: int(1, 1e30)", "1e30", "a `string` of digits"),
        ("m: int(1, 2.5)", "2.5", "use `real(low, high)`"),
        ("m: int(1, 2) k: int(1, 2)", "k", "commas separate"),
        ("n: int(1, 2)", "n", "choose another"),
        (
            "g: graph(n, n, conected)",
            "conected",
            "did you mean `connected`?",
        ),
        ("g: grid(n, n, '0,1')", "'0,1'", "leave it out"),
        (
            "g: grid(n, n, '.#', exactly_one = 'S')",
            "'S'",
            "one symbol of \".#\"",
        ),
        (
            "k: int(1, 2), e: tree(n)",
            "e: tree(n)",
            "a line of its own",
        ),
        ("repeat n {", "repeat", "add a `}`"),
        (
            "repaet n { x: int(1, 2) }",
            "repaet",
            "did you mean `repeat`?",
        ),
        ("require n = 3", "=", "equality is `==`"),
        ("require 1 ≤ n", "≤", "write `<=`"),
        ("require n > 1 && n < 3", "&", "write `and`"),
        ("require sum(n) < 9", "n", "after the `}`"),
        ("require mni(n, 2) < 9", "mni", "did you mean `min`?"),
    ];
    for (line, marked, help) in mistakes {
        assert_explains(
            &describing(&format!("n: int(1, 5)\n{line}")),
            4,
            marked,
            help,
        );
    }
}

#[test]
fn a_mistake_in_a_key_gets_the_same() {
    let mistakes = [
        (
            "timelimit = 2",
            2,
            "timelimit",
            "did you mean `time_limit`?",
        ),
        ("time_limit = 2s", 2, "2s", "a problem file is TOML"),
        ("time_limit = 'fast'", 2, "'fast'", "such as 2s or 500ms"),
        ("compare = 'token'", 2, "'token'", "did you mean `tokens`?"),
        (
            "method = 'int A.f(int m)'",
            2,
            "'int A.f(int m)'",
            "is called `m`",
        ),
        (
            "[[group]]\nname = 'a'\npoint = 3",
            4,
            "point",
            "did you mean `points`?",
        ),
        (
            "[[group]]\nname = 'a'\nmodel = 'a.c'",
            4,
            "model",
            "above the first `[[group]]`",
        ),
        (
            "[[group]]\nname = 'a'\npoints = 3\nwhere = 'size <= 2'",
            5,
            "size",
            "the choices are n",
        ),
    ];
    for (lines, line, marked, help) in mistakes {
        assert_explains(
            &format!("input = 'n: int(1, 5)'\n{lines}\n"),
            line,
            marked,
            help,
        );
    }
}

#[test]
fn the_caret_stays_in_place_after_escapes_and_crlf() {
    let help = "did you mean `string`?";
    assert_explains(
        r#"input = "n: int(1, 2) # \u00e9\t\"\ns: strng(n, \"a\")""#,
        1,
        "strng",
        help,
    );
    assert_explains(
        &describing("n: int(1, \\\n   2)\ns: strng(n, 'a')"),
        5,
        "strng",
        help,
    );
    assert_explains(
        &describing("n: int(1, 2)\ns: strng(n, 'a')").replace('\n', "\r\n"),
        4,
        "strng",
        help,
    );
    validate("input = \"\"\"\nn: int(1, 2)\n", "")
        .exits(2)
        .says("problem.toml:2:13: ");
}

#[test]
fn a_newline_separator_may_be_written_as_an_escape() {
    let list = "a: list(2, int(1, 3), sep = \"\\n\")";
    for problem in [describing(list), format!("input = '{list}'")] {
        Desk::new()
            .write("problem.toml", problem)
            .write("a.in", "1\n2\n")
            .run("validate --strict a.in")
            .exits(0);
    }
}

#[test]
fn each_limit_admits_its_last_value_and_refuses_the_next() {
    type Problem = fn(usize) -> String;
    let limits: [(Problem, usize, &str); 7] = [
        (
            |count| {
                describing(
                    &(0..count)
                        .map(|field| format!("x{field}: int(0, 1)\n"))
                        .collect::<String>(),
                )
            },
            256,
            "limit of 256 fields",
        ),
        (
            |depth| {
                describing(&format!(
                    "{}x: int(0, 1){}",
                    "repeat 1 {\n".repeat(depth),
                    "\n}".repeat(depth)
                ))
            },
            8,
            "limit of 8",
        ),
        (
            |depth| {
                describing(&format!(
                    "x: int(0, {}1{})",
                    "(".repeat(depth - 1),
                    ")".repeat(depth - 1)
                ))
            },
            32,
            "limit of 32",
        ),
        (
            |terms| describing(&format!("x: int(0, 1{})", " + 1".repeat(terms))),
            246,
            "limit of 500 words",
        ),
        (
            |len| describing(&format!("a: list({len}, int(0, 1))")),
            50_000_000,
            "0..=50000000",
        ),
        (
            |count| {
                describing("x: int(0, 1)")
                    + &(0..count)
                        .map(|group| format!("[[group]]\nname = 'g{group}'\npoints = 1\n"))
                        .collect::<String>()
            },
            50,
            "limit of 50 groups",
        ),
        (
            |bytes| format!("input = 'x: int(0, 1)'\n{}", "#".repeat(bytes - 23)),
            1 << 20,
            "limit of 1.0 MiB",
        ),
    ];
    for (problem, most, complaint) in limits {
        validate(problem(most), "").exits(1);
        validate(problem(most + 1), "").exits(2).says(complaint);
    }
}

#[test]
fn a_huge_header_is_refused_at_once() {
    let problem = describing("n: int(1, 1e18), m: int(1, 1e18)\ng: grid(n, m, '01')");
    validate(&problem, "1000000000 1\n0\n")
        .exits(1)
        .says("a.in:1:12: the size of g is 1000000000");
    validate(&problem, "1000000 1000000\n0\n")
        .exits(1)
        .says("limit of 50000000 values");
}

#[test]
fn an_error_never_floods_or_drives_the_terminal() {
    let ran = validate(
        describing(&format!(
            "{}: {}(1)",
            "a".repeat(100_000),
            "b".repeat(100_000)
        )),
        "",
    )
    .exits(2);
    assert!(ran.stderr.len() < 2000, "{} bytes", ran.stderr.len());
    let ran = validate(describing("x: '\\u001b[2J'"), "").exits(2);
    assert!(!ran.stderr.contains('\u{1b}'));
}

#[test]
fn a_requirement_that_cannot_be_met_is_named() {
    let problem = format!(
        "reference = 'cat'\n{}",
        describing("n: int(1, 9)\nrequire n * n == 2")
    );
    Desk::new()
        .write("problem.toml", problem)
        .run("stress --command cat -n 5")
        .exits(2)
        .says("`n * n == 2`");
}

#[test]
fn a_file_copied_from_a_page_or_saved_with_other_line_ends_is_read() {
    let problem = describing("n: int(1, 2)");
    for saved in [
        problem.replace(' ', "\u{a0}"),
        problem.replace('\n', "\r"),
        format!("\u{feff}{problem}"),
    ] {
        validate(saved, "2\n").exits(0);
    }
}

#[test]
fn every_example_in_the_manual_is_a_valid_problem_file() {
    let page = include_str!("../../docs/problem-file.md");
    let examples: Vec<_> = page
        .split("```toml\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert!(examples.len() > 3);
    for example in examples {
        validate(example, "").exits(1).says("is missing");
    }
}
