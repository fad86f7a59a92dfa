//! Judge data: how strong it is, that it is repeatable, and that it harms no other file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use crate::stress::wrong;
use crate::support::{Desk, have};

const SUM: &str = "#include <stdio.h>\nint main() { int n; long x, sum = 0; scanf(\"%d\", &n); while (n--) scanf(\"%ld\", &x), sum += TERM; printf(\"%ld\\n\", sum); }";

fn files(desk: &Desk, folder: &str) -> BTreeMap<String, String> {
    let names = fs::read_dir(desk.path(folder))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .map(|name| (name.clone(), desk.read(&format!("{folder}/{name}"))))
        .collect()
}

fn manifest(desk: &Desk, folder: &str) -> Vec<Value> {
    let manifest: Value =
        serde_json::from_str(&desk.read(&format!("{folder}/manifest.json"))).unwrap();
    manifest["cases"].as_array().unwrap().clone()
}

fn sums() -> Desk {
    let desk = Desk::new();
    desk.write("sum.c", SUM.replace("TERM", "x"))
        .write("cases/sample-1.in", "2\n3 4\n")
        .write("cases/sample-1.out", "7\n");
    let groups = "[[group]]\nname = \"small\"\npoints = 30\nwhere = \"n <= 5\"\n[[group]]\nname = \"full\"\npoints = 70\n";
    desk.write("problem.toml", format!("reference = \"sum.c\"\nmodel = \"sum.c\"\ninput = \"\"\"\nn: int(1, 200)\na: list(n, int(-1000, 1000))\n\"\"\"\n{groups}"));
    desk
}

#[test]
fn default_data_catches_wrong_solutions_that_it_has_not_seen() {
    if !have("g++") {
        return;
    }
    let problems: [(_, &[_]); 3] = [
        (
            "monkey",
            &[
                "visited-ignores-jumps",
                "never-walks-up",
                "width-height-swapped",
                "single-cell",
                "infinity-1000",
                "at-most-29-jumps",
            ],
        ),
        (
            "robot",
            &[
                "passes-through-walls",
                "stops-at-visited",
                "start-is-goal",
                "half-turn-costs-one",
                "infinity-1000",
            ],
        ),
        (
            "mazemaker",
            &[
                "depth-first",
                "moves-transposed",
                "start-revisited",
                "distance-in-a-byte",
            ],
        ),
    ];
    for (problem, names) in problems {
        let desk = Desk::new();
        desk.run(&format!("gen -p {problem} --out data --seed 1"))
            .exits(0);
        let cases = manifest(&desk, "data");
        assert_eq!(
            cases
                .iter()
                .map(|case| case["hash"].as_str().unwrap())
                .collect::<BTreeSet<_>>()
                .len(),
            40
        );
        assert!(cases.iter().all(|case| case["cross_checked"] == true));
        let inputs = cases
            .iter()
            .map(|case| format!("data/{}.in", case["name"].as_str().unwrap()));
        desk.run_args(
            ["validate", "--strict", "-p", problem]
                .map(String::from)
                .into_iter()
                .chain(inputs),
        )
        .exits(0);
        for name in names {
            desk.run_args(["test", &wrong(problem, name), "--cases", "data"])
                .exits(1)
                .says("wrong answer");
        }
    }
}

#[test]
fn a_seed_gives_the_same_bytes_on_any_machine_and_with_any_number_of_workers() {
    let desk = Desk::new();
    desk.run("gen -p mazemaker --count 12 --seed 5 --out one -j 1")
        .exits(0);
    desk.run("gen -p mazemaker --count 12 --seed 5 --out four -j 4")
        .exits(0);
    assert_eq!(files(&desk, "one"), files(&desk, "four"));
    assert_eq!(
        manifest(&desk, "one")[11]["hash"],
        "efcc4dbc143397a72351ae0de4ae84382219b838fb7924ac0f084672d81690a8"
    );
}

#[test]
fn groups_get_their_share_and_the_largest_answer_is_found() {
    if !have("gcc") {
        return;
    }
    let desk = sums();
    desk.run("gen --out data --count 15").exits(0);
    let cases = manifest(&desk, "data");
    assert_eq!(
        (cases.len(), &cases[0]["name"]),
        (15, &"01-sample-1".into())
    );
    assert!(
        cases
            .iter()
            .filter(|case| case["groups"][0] == "small")
            .count()
            >= 8
    );
    assert!(
        files(&desk, "data")
            .values()
            .any(|content| content == "200000\n")
    );
}

#[test]
fn kill_adds_a_case_and_names_what_it_cannot_break() {
    if !have("gcc") {
        return;
    }
    let desk = sums();
    desk.write("rare.c", SUM.replace("TERM", "x + (x == 7 && n == 2)"));
    let report = desk
        .run("gen --out data --count 3 --kill rare.c --time 5m --json")
        .exits(0)
        .json();
    assert!(
        report["kills"][0]["case"]
            .as_str()
            .unwrap()
            .starts_with("04-kill"),
        "{report}"
    );
    desk.run("test rare.c --cases data").exits(1);
    desk.run("gen --out data --count 3 --kill sum.c --time 200ms")
        .exits(1)
        .says("sum.c: could not be broken");
}

#[test]
fn an_earlier_set_is_replaced_and_the_users_files_are_not() {
    if !have("gcc") {
        return;
    }
    let desk = sums();
    desk.write("data/mine.in", "1\n1\n")
        .run("gen --out data --count 8")
        .exits(0);
    desk.run("gen --out data --count 4 --seed 2").exits(0);
    assert_eq!(files(&desk, "data").len(), 2 * 4 + 2);
    assert_eq!(desk.read("data/mine.in"), "1\n1\n");
    let before = files(desk.write("data/01-sample-1.out", "edited\n"), "data");
    desk.run("gen --out data --count 8")
        .exits(2)
        .says("01-sample-1.out");
    assert_eq!(files(&desk, "data"), before);
    desk.write("other/manifest.json", "{\"mine\": true}")
        .run("gen --out other")
        .exits(2)
        .says("left alone");
}

#[test]
fn samples_keep_their_answers_and_hand_written_cases_are_kept() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let checker = "import sys\nsys.exit(sum(map(int, open(sys.argv[2]).read().split())) != int(open(sys.argv[1]).read()))";
    let desk = Desk::new();
    desk.write(
        "problem.toml",
        "reference = 'ref.c'\nchecker = 'check.py'\ninput = 'n: int(1, 99)'",
    )
    .write(
        "ref.c",
        "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"0 %d\\n\", n); }",
    )
    .write("check.py", checker)
    .write("cases/sample-1.in", "4\n")
    .write("cases/sample-1.out", "1 3\n")
    .write("cases/hand-1.in", "77\n");
    desk.run("gen --out cases/data -n 3").exits(0);
    let again = desk.run("gen --out data -n 3 --json").exits(0).json();
    assert_eq!(again["cases"].as_array().unwrap().len(), 3);
    assert_eq!(desk.read("data/01-sample-1.out"), "1 3\n");
    assert_eq!(desk.read("data/02-hand-1.out"), "0 77\n");
}

#[test]
fn a_wrong_solution_is_attacked_in_every_group() {
    if !have("gcc") {
        return;
    }
    let program = |answer| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", {answer}); }}"
        )
    };
    let groups = "[[group]]\nname = 'small'\npoints = 30\nwhere = 'n <= 50'\n[[group]]\nname = 'full'\npoints = 70";
    let desk = Desk::new();
    desk.write(
        "problem.toml",
        format!("reference = 'ref.c'\ninput = 'n: int(1, 1000)'\n{groups}"),
    )
    .write("ref.c", program("n"))
    .write("wrong.c", program("n == 37 || n > 50 ? 0 : n"));
    desk.run("gen --out data -n 2 --kill wrong.c").exits(0);
    let report = desk.run("test wrong.c --cases data --json").exits(1).json();
    assert_eq!(report["solutions"][0]["score"], 0.0);
}
