//! `export`: what each format holds, and what is refused. `.ci/exports` runs the judges' own tools.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;

use crate::support::{Desk, Ran, repo};

const FORMATS: [&str; 8] = [
    "kattis",
    "kattis-2025",
    "domjudge",
    "dmoj",
    "hydro",
    "cms",
    "polygon",
    "zip",
];
const SUM: &str = "input = 'a: int(0, 9), b: int(0, 9)'\n";

fn summit(desk: &Desk, format: &str) -> Ran {
    desk.run_args([
        "export",
        "-p",
        &repo("tests/fixtures/summit"),
        "--to",
        format,
        "--out",
        "p",
    ])
    .exits(0)
}

fn sum(more: &str) -> Desk {
    let desk = Desk::new();
    desk.write("problem.toml", format!("{SUM}{more}"));
    desk.write("cases/sample-1.in", "1 2\n")
        .write("cases/sample-1.out", "3\n");
    desk.write("cases/big.in", "9 9\n")
        .write("cases/big.out", "18\n");
    desk
}

#[track_caller]
fn holds(desk: &Desk, file: &str, parts: &[&str]) {
    let text = desk.read(file);
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {file}:\n{text}");
    }
}

fn unzipped(desk: &Desk, name: &str) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(File::open(desk.path(name)).unwrap()).unwrap();
    let entry = |index| {
        let (mut file, mut content) = (archive.by_index(index).unwrap(), Vec::new());
        file.read_to_end(&mut content).unwrap();
        (
            String::from_utf8_lossy(file.name_raw()).into_owned(),
            content,
        )
    };
    let count = zip::ZipArchive::new(File::open(desk.path(name)).unwrap())
        .unwrap()
        .len();
    (0..count).map(entry).collect()
}

#[test]
fn an_archive_is_the_folder_and_the_same_bytes_each_time() {
    let desk = Desk::new();
    for format in FORMATS {
        let export = |out: &str| {
            desk.run(&format!(
                "export -p robot --json --to {format} --out {format}/{out}"
            ))
            .exits(0)
            .json()
        };
        let files = export("robot")["files"].as_array().unwrap().clone();
        export("one/robot.zip");
        export("two/robot.zip");
        let bytes = |name: &str| fs::read(desk.path(format).join(name)).unwrap();
        assert!(bytes("one/robot.zip") == bytes("two/robot.zip"), "{format}");
        let root = if ["kattis", "kattis-2025", "hydro", "cms"].contains(&format) {
            "robot/"
        } else {
            ""
        };
        let names = files.iter().map(|file| file.as_str().unwrap());
        let folder = names
            .map(|name| (format!("{root}{name}"), bytes(&format!("robot/{name}"))))
            .collect();
        assert!(
            unzipped(&desk, &format!("{format}/one/robot.zip")) == folder,
            "{format}"
        );
    }
    assert!(
        fs::read(desk.path("cms/robot/statement/statement.pdf"))
            .unwrap()
            .starts_with(b"%PDF-")
    );
    holds(
        &desk,
        "domjudge/robot/domjudge-problem.ini",
        &["timelimit = 2\n"],
    );
    holds(
        &desk,
        "kattis/robot/problem_statement/problem.en.tex",
        &["\\problemname{Robot}", "\\section*{Input}"],
    );
}

#[test]
fn kattis_groups_share_cases_and_carry_points() {
    let desk = Desk::new();
    summit(&desk, "kattis")
        .says("no time limit")
        .says("adapter from the testlib protocol");
    holds(
        &desk,
        "p/problem.yaml",
        &["type: scoring", "memory: 64", "validation: custom"],
    );
    holds(
        &desk,
        "p/data/secret/01-small/testdata.yaml",
        &["accept_score: 30", "--group small"],
    );
    assert!(!desk.path("p/data/secret/01-small/03-five.in").exists());
    assert!(desk.path("p/data/secret/02-full/02-alone.in").is_symlink());
    assert_eq!(
        desk.read("p/data/secret/02-full/02-alone.in"),
        "1\n-1000000000\n"
    );

    let desk = Desk::new();
    summit(&desk, "kattis-2025").says("--pass-fail");
    holds(
        &desk,
        "p/problem.yaml",
        &["2025-09", "time_limit: 1.5", "time_resolution: 1.5"],
    );
    holds(
        &desk,
        "p/data/secret/02-full/test_group.yaml",
        &["max_score: 70"],
    );
    assert!(desk.path("p/output_validator/check.c").exists());
}

#[test]
fn other_judges_get_the_groups_and_limits_or_a_note() {
    let batch = "points: 30\n    batched:\n      - in: \"1.in\"\n        out: \"1.out\"\n      - in: \"2.in\"\n        out: \"2.out\"\n  - points: 70";
    for (format, note, file, parts) in [
        (
            "dmoj",
            "1.5s, 65536 KiB",
            "init.yml",
            &[batch, "files: checker.c"][..],
        ),
        (
            "hydro",
            "adapter",
            "testdata/config.yaml",
            &["1500ms", "64m", "score: 30", "checker_type: kattis"],
        ),
        (
            "cms",
            "no place for an input validator",
            "task.yaml",
            &["n_input: 5", "time_limit: 1.5", "infile: \"\"", "\"0, 2\""],
        ),
        (
            "domjudge",
            "groups and their points are left out",
            "data/secret/03-five.ans",
            &["4\n"],
        ),
        (
            "zip",
            "`small` is left out; it is worth 30 and has the cases 1 2",
            "3.out",
            &["4\n"],
        ),
    ] {
        let desk = Desk::new();
        summit(&desk, format).says(note);
        holds(&desk, &format!("p/{file}"), parts);
    }
}

#[test]
fn polygon_has_each_case_once_where_groups_nest() {
    let desk = Desk::new();
    summit(&desk, "polygon");
    let text = desk.read("p/problem.xml");
    let xml = roxmltree::Document::parse(&text).unwrap();
    let all = |tag: &'static str| xml.descendants().filter(move |node| node.has_tag_name(tag));
    let tests: Vec<_> = all("test")
        .map(|test| ["group", "points", "sample"].map(|key| test.attribute(key).unwrap_or("")))
        .collect();
    assert_eq!(
        tests,
        [
            ["small", "30", "true"],
            ["small", "0", ""],
            ["full", "70", ""]
        ]
    );
    assert_eq!(
        all("dependency").next().unwrap().attribute("group"),
        Some("small")
    );
    assert_eq!(all("time-limit").next().unwrap().text(), Some("1500"));
    assert_eq!(
        all("source")
            .filter(|source| desk
                .path("p")
                .join(source.attribute("path").unwrap())
                .is_file())
            .count(),
        3
    );
}

#[test]
fn the_rule_becomes_the_judges_own_flags_where_it_has_them() {
    let desk = sum("tolerance = 1e-4\ntitle = 'No'");
    for (format, file, parts) in [
        (
            "kattis",
            "problem.yaml",
            [
                "name: \"No\"",
                "validator_flags: case_sensitive float_tolerance 1e-4",
            ],
        ),
        (
            "kattis-2025",
            "data/sample/test_group.yaml",
            ["- float_tolerance", "- \"1e-4\""],
        ),
        ("dmoj", "checker.cpp", ["AS_TESTLIB", "ABSOLUTE = 1e-4L"]),
        (
            "hydro",
            "testdata/config.yaml",
            ["checker_type: testlib", "checker: checker.cc"],
        ),
    ] {
        desk.run(&format!("export --to {format} --out {format}"))
            .exits(0);
        holds(&desk, &format!("{format}/{file}"), &parts);
    }
}

#[test]
fn cases_are_tidied_and_repeats_are_dropped() {
    let desk = sum("");
    desk.write("cases/big.in", "\u{feff}9\u{a0} 9 \r\n\r\n")
        .write("cases/big.out", "\u{feff}18 \r\n\r\n");
    desk.write("cases/copy.in", "9 9")
        .write("cases/copy.out", "18");
    desk.run("export --to zip --out data")
        .exits(0)
        .says("2 cases")
        .says("copy is left out: it repeats big");
    assert_eq!(
        [desk.read("data/2.in"), desk.read("data/2.out")],
        ["9 9\n", "18\n"]
    );
}

#[test]
fn unfit_data_is_refused_and_nothing_is_left() {
    for (more, input, answer, error) in [
        ("", "1 10\n", Some("11\n"), "bad.in:1:3: b is 10"),
        ("", "1 1\n", None, "bad.in: it has no answer"),
        (
            "",
            "9 9\n",
            Some("81\n"),
            "the same input with different answers",
        ),
        (
            "never_answer = 0",
            "0 0\n",
            Some("0\n"),
            "promises never happens",
        ),
        (
            "[[group]]\nname = 'g'\npoints = 1\nwhere = 'a == 5'",
            "1 1\n",
            Some("2\n"),
            "no case is in the group `g`",
        ),
        (
            "checker = 'cmp -s'",
            "1 1\n",
            Some("2\n"),
            "the checker cannot be exported",
        ),
    ] {
        let desk = sum(more);
        desk.write("cases/bad.in", input);
        answer.map(|answer| desk.write("cases/bad.out", answer));
        desk.run("export --to kattis --out new/sum")
            .exits(2)
            .says(error);
        assert!(!desk.path("new").exists());
    }
    Desk::new()
        .run("export --to zip --cases nowhere --out a")
        .exits(2)
        .says("no cases");
}

#[test]
fn nothing_is_overwritten() {
    let desk = sum("");
    desk.write("mine.zip", "mine");
    for taken in ["cases", "mine.zip", ".", "problem.toml"] {
        desk.run(&format!("export --to zip --out {taken}"))
            .exits(2)
            .says("already exists");
    }
    assert_eq!(desk.read("mine.zip"), "mine");
    fs::create_dir(desk.path("empty")).unwrap();
    desk.run("export --to zip --out empty/").exits(0);
    assert_eq!(desk.read("empty/1.in"), "1 2\n");
}
