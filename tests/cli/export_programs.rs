//! The validators and checkers that `export` writes, compiled and held to our own verdicts.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::{Desk, Ran, have};

/// Between them, every type, flag and operator of the language, each with one valid input.
const DESCRIPTIONS: [(&str, &str); 3] = [
    (
        r#"n: int(0, 4), none: list(n - n, int(1, 1 / (n - n))), "to", m: int(n / 2, n ^ 2 % 7 + 1)
           a: list(n, int(-3, 3), sorted), w: word("a?\", "예", "a")
           b: list(m, int(0, 4), distinct, sep = "newline")
           s: string(n, "ab"), free: string(int(0, 3), "a-c", distinct, sorted)
           x: real(-1.5, 2, digits = 2), big: int(-9223372036854775808, 18446744073709551615)
           require n == 0 or (max(a) - min(a) <= 4 and abs(sum(a)) != 2 and a[m - 1] >= -2)
           require not (count(s, "b") > len(free)) and (0 - m) / 2 != -2 and big * big * big != 8"#,
        "3 to 2\n-1 0 2 a\n1\n3\naba ac\n-0.5 1\n",
    ),
    (
        r#"t: int(1, 2)
           repeat t {
             r: int(0, 3), c: int(0, 3)
             g: grid(r, c, "ab", at_least_one = "a")
             at: cell(g, on = "a", base = 1)
             h: grid(at.col, at.row, int(0, 2))
             require g[0][0] == "a" or h[0][0] == 1
           }
           require sum(r * c) <= 6
           q: int(0, 3)
           repeat q {
             either {
               "1", l: int(1, 3), k: int(l, 3)
               require l + k != 4
               "2"
               "3", z: list(2, real(0, 1, digits = 1))
             }
           }
           last: grid(2, 2, "01", sep = " ")"#,
        "2\n2 2\nab\nba\n2 2\n1 0\n0 2\n1 1\na\n1 1\n0\n3\n1 1 2\n2\n3 0.5 1\n0 1\n1 0\n",
    ),
    (
        "n: int(1, 4), m: int(0, 4)
         p: permutation(n)
         up: parents(n, base = 0)
         t: tree(n, weight = int(0, 3))
         g: graph(n, m, connected, simple)
         dag: graph(n, m, directed, acyclic, base = 0)
         forest: graph(n, 2, acyclic)
         arcs: graph(n, 2, directed, simple)",
        "3 2\n2 3 1\n0 1\n1 2 0\n3 2 3\n1 2\n1 3\n0 1\n1 2\n1 2\n2 3\n1 2\n2 1\n",
    ),
];

const ODD: [&str; 30] = [
    "",
    " ",
    "  ",
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    "\0",
    "\u{feff}",
    "-",
    "+1",
    "01",
    "-0",
    "-0.0",
    "1.",
    ".5",
    "0.50",
    "0.500",
    "2.01",
    "-1.50",
    "1e0",
    "예",
    "a?\\",
    "b",
    "ca",
    "abc",
    "18446744073709551615",
    "18446744073709551616",
    "-9223372036854775809",
    "340282366920938463463374607431768211457",
];

fn compiled(desk: &Desk, source: &str) -> PathBuf {
    let (source, binary) = (desk.path(source), desk.path(source).with_extension("exe"));
    let compiler = if source.extension().unwrap() == "c" {
        "gcc"
    } else {
        "g++"
    };
    Ran::of(
        Command::new(compiler)
            .args(["-Wall", "-Werror", "-o"])
            .args([&binary, &source]),
    )
    .exits(0);
    binary
}

fn code(program: &Path, args: &[&str], input: PathBuf) -> Option<i32> {
    Ran::of(
        Command::new(program)
            .args(args)
            .stdin(File::open(input).unwrap()),
    )
    .code
}

/// The input with one token or line changed, dropped, doubled or moved.
fn near(input: &str, rng: &mut Xoshiro256PlusPlus) -> String {
    let split = |by: fn(&u8, &u8) -> bool| {
        input
            .as_bytes()
            .chunk_by(by)
            .map(|piece| str::from_utf8(piece).unwrap())
            .collect::<Vec<_>>()
    };
    let by_lines = rng.random_ratio(1, 8);
    let mut pieces = if by_lines {
        split(|a, _| *a != b'\n')
    } else {
        split(|a, b| *a > b' ' && *b > b' ')
    };
    let (at, other) = (
        rng.random_range(0..pieces.len()),
        rng.random_range(0..pieces.len()),
    );
    match rng.random_range(0..10) {
        0 => drop(pieces.remove(at)),
        1 => pieces.insert(at, pieces[other]),
        2 => pieces.swap(at, other),
        3..6 => pieces[at] = ODD[rng.random_range(0..ODD.len())],
        _ => {
            pieces[at & !1] =
                ["-3", "-1", "0", "1", "1", "2", "2", "3", "4", "5"][rng.random_range(0..10)]
        }
    }
    pieces.concat()
}

#[test]
fn the_validator_agrees_with_validate_strict() {
    if !have("g++") {
        return;
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(6);
    for (description, seed) in DESCRIPTIONS {
        let desk = Desk::new();
        desk.write("problem.toml", format!("input = '''\n{description}\n'''"))
            .write("cases/1.in", seed)
            .write("cases/1.out", "1\n");
        desk.run("export --to kattis --out p").exits(0);
        let validator = compiled(&desk, "p/input_validators/validator/validator.cpp");
        let (mut valid, mut tried) = (vec![seed.to_owned()], BTreeSet::new());
        // Each round starts from the valid inputs found so far, and so wanders further.
        for _ in 0..5 {
            let drawn = (0..200).map(|_| near(&valid[rng.random_range(0..valid.len())], &mut rng));
            let inputs: Vec<_> = drawn.filter(|input| tried.insert(input.clone())).collect();
            let names: Vec<_> = (0..inputs.len())
                .map(|index| format!("near/{index}"))
                .collect();
            names
                .iter()
                .zip(&inputs)
                .for_each(|(name, input)| _ = desk.write(name, input));
            let ours = desk
                .run(&format!("validate --strict --json {}", names.join(" ")))
                .json();
            for (index, input) in inputs.into_iter().enumerate() {
                let result = &ours["results"][index];
                let expected = if result["valid"] == true { 42 } else { 43 };
                assert_eq!(
                    code(&validator, &[], desk.path(&names[index])),
                    Some(expected),
                    "{input:?}: {result}"
                );
                valid.extend((expected == 42).then_some(input));
            }
        }
        assert!(
            valid.len() > 30 && tried.len() > valid.len() + 300,
            "{} valid of {}",
            valid.len(),
            tried.len()
        );
    }
}

#[test]
fn a_group_adds_its_constraints_and_the_users_validator_comes_along() {
    if !have("g++") || !have("python3") {
        return;
    }
    let desk = Desk::new();
    let groups = "[[group]]\nname = 'light'\npoints = 1\nwhere = 'sum(x) <= 3'\n[[group]]\nname = 'wide'\npoints = 1\nwhere = 'sum(x * x) >= 4'";
    desk.write(
        "problem.toml",
        format!("validator = 'odd.py'\ninput = '''repeat 2 {{\nx: int(0, 9)\n}}'''\n{groups}"),
    );
    desk.write("odd.py", "assert int(input()) % 2\n")
        .write("cases/1.in", "1\n2\n")
        .write("cases/1.out", "3\n")
        .write("even", "2\n2\n");
    desk.run("export --to kattis --out p").exits(0);
    let validator = compiled(&desk, "p/input_validators/validator/validator.cpp");
    for (args, expected) in [
        (&[][..], 42),
        (&["--group", "light"], 43),
        (&["--group", "wide"], 42),
    ] {
        assert_eq!(
            code(&validator, args, desk.path("even")),
            Some(expected),
            "{args:?}"
        );
    }
    let own = desk.path("p/input_validators/own_validator/own_validator.py");
    for (input, expected) in [("cases/1.in", 42), ("even", 43)] {
        assert_eq!(
            code(
                Path::new("python3"),
                &[own.to_str().unwrap()],
                desk.path(input)
            ),
            Some(expected)
        );
    }
}

/// Each accepts an output that is one more than the answer, and breaks on a negative one.
const CHECKERS: [(&str, &str, &str); 6] = [
    (
        "testlib",
        "c",
        "int given = number(fopen(argv[2], \"r\")); if (given < 0) return 3; puts(\"noise\"); if (given != number(fopen(argv[3], \"r\")) + 1) exit(1);",
    ),
    (
        "kattis",
        "c",
        "int given = number(stdin); return given < 0 ? 0 : given == number(fopen(argv[2], \"r\")) + 1 ? 42 : 43;",
    ),
    (
        "cms",
        "c",
        "int given = number(fopen(argv[3], \"r\")); puts(given < 0 ? \"?\" : given == number(fopen(argv[2], \"r\")) + 1 ? \"1\" : \"0.5\");",
    ),
    (
        "testlib",
        "py",
        "given = int(open(argv[2]).read())\nassert given >= 0\nprint(\"\"\"no\\nise\"\"\")\nexit(given != int(open(argv[3]).read()) + 1)",
    ),
    (
        "kattis",
        "py",
        "given = int(input())\nassert given >= 0\nopen(argv[3] + 'judgemessage.txt', 'w').close()\nexit(42 if given == int(open(argv[2]).read()) + 1 else 43)",
    ),
    (
        "cms",
        "py",
        "given = int(open(argv[3]).read())\nassert given >= 0\nprint(int(given == int(open(argv[2]).read()) + 1))",
    ),
];

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn an_adapted_checker_rules_as_the_original_does() {
    if !have("gcc") || !have("python3") {
        return;
    }
    for (from, extension, body) in CHECKERS {
        let desk = Desk::new();
        desk.write("number.h", "#pragma once\n#include <stdio.h>\n#include <stdlib.h>\nint number(FILE *file) { int n; return fscanf(file, \"%d\", &n) ? n : 0; }\n");
        desk.write(
            "check.c",
            format!("#include \"number.h\"\nint main(int argc, char **argv) {{ {body} }}\n"),
        );
        desk.write("check.py", format!("from sys import argv, exit\n{body}\n"));
        desk.write("cases/1.in", "1\n").write("cases/1.out", "5\n");
        fs::create_dir(desk.path("feedback")).unwrap();
        for (to, format, file, args) in [
            (
                "testlib",
                "dmoj",
                "checker.*",
                "cases/1.in output cases/1.out",
            ),
            (
                "kattis",
                "kattis",
                "output_validators/checker/check.*",
                "cases/1.in cases/1.out feedback/",
            ),
            (
                "cms",
                "cms",
                "check/checker",
                "cases/1.in cases/1.out output",
            ),
        ] {
            if from == to {
                continue;
            }
            desk.run(&format!("export --cases cases --checker check.{extension} --checker-protocol {from} --to {format} --out {format}")).exits(0);
            let file = format!("{format}/{}", file.replace('*', extension));
            let mut words = match (to, extension) {
                ("cms", _) => vec![desk.path(file)],
                (_, "c") => vec![compiled(&desk, &file)],
                _ => vec!["python3".into(), file.into()],
            };
            words.extend(args.split(' ').map(PathBuf::from));
            let expected = match to {
                "testlib" => [(0, ""), (1, ""), (3, "")],
                "kattis" => [(42, ""), (43, ""), (3, "")],
                _ => [(0, "1.0\n"), (0, "0.0\n"), (3, "")],
            };
            for (output, (code, stdout)) in ["6\n", "5\n", "-1\n"].into_iter().zip(expected) {
                let stdin = File::open(desk.write("output", output).path("output")).unwrap();
                let ran = Ran::of(
                    Command::new(&words[0])
                        .args(&words[1..])
                        .current_dir(desk.path(""))
                        .stdin(stdin),
                );
                assert_eq!(
                    (ran.code, ran.stdout.as_str()),
                    (Some(code), stdout),
                    "{from} {extension} to {to} on {output}: {ran:?}"
                );
            }
        }
    }
}

#[test]
fn the_rules_checker_agrees_with_diff() {
    if !have("g++") {
        return;
    }
    let outputs = [
        "Yes 0.100000\n7\n",
        "yes 0.100000\n7\n",
        "Yes  0.100000 \r\n7\n\n",
        "\u{feff}Yes 0.100000\n7",
        "Yes\n0.100000 7\n",
        "\nYes 0.100000\n7\n",
        "Yes 0.100001\n7.000007\n",
        "Yes 0.1000011\n7\n",
        "Yes 1e-1\n+7.\n",
        "Yes nan\n7\n",
        "Yes 0.100000\n0x7\n",
        "Yes 0.100000\n7\0\n",
        "Yes 0.100000\n",
        "Yes 0.100000\n7\n7\n",
        "",
    ];
    for rule in [
        "--tolerance 1e-6",
        "--compare tokens --ignore-case",
        "--compare exact",
    ] {
        let desk = Desk::new();
        desk.write("cases/1.in", "1\n")
            .write("cases/1.out", outputs[0]);
        desk.run(&format!("export --cases cases {rule} --to polygon --out p"))
            .exits(0);
        let checker = compiled(&desk, "p/check.cpp");
        for output in outputs {
            desk.write("output", output);
            let theirs = Ran::of(
                Command::new(&checker)
                    .args(["cases/1.in", "output", "cases/1.out"])
                    .current_dir(desk.path("")),
            );
            assert_eq!(
                theirs.code,
                desk.run(&format!("diff cases/1.out output {rule}")).code,
                "{rule}: {output:?}"
            );
        }
    }
}
