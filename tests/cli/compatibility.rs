//! What worked with release 0.1 still does: its flags, exit codes and JSON fields, and its files.
//!
//! That release printed `flags.txt` and `json.txt`, and wrote or read every file in `stored/`.
//! Those fixtures are never brought up to date: a change that needs it breaks somebody's script.

use std::fs;

use serde_json::Value;

use crate::support::{Desk, have, repo};

fn recorded(file: &str) -> String {
    fs::read_to_string(repo(&format!("tests/fixtures/release-0.1/{file}"))).unwrap()
}

fn stored() -> Desk {
    Desk::with_fixture("release-0.1/stored", "")
}

/// Whether `value` has the field at `path`, such as `results/*/case`, with the type `kind`.
fn has(value: &Value, path: &[&str], kind: &str) -> bool {
    match (path, value) {
        (["*", rest @ ..], Value::Array(items)) => items.iter().any(|item| has(item, rest, kind)),
        ([key, rest @ ..], _) => value.get(key).is_some_and(|inner| has(inner, rest, kind)),
        ([], _) => match kind {
            "bool" => value.is_boolean(),
            "number" => value.is_number(),
            "string" => value.is_string(),
            "array" => value.is_array(),
            _ => kind == "any",
        },
    }
}

#[test]
fn every_command_keeps_its_flags() {
    let desk = Desk::new();
    for line in recorded("flags.txt").lines() {
        let mut words = line.split(' ');
        let command = words.next().unwrap();
        let help = desk.run(&format!("{command} --help")).exits(0).stdout;
        let listed: Vec<_> = help.split([' ', ',', '\n']).collect();
        for flag in words {
            assert!(listed.contains(&flag), "`{command}` has lost {flag}");
        }
    }
}

#[test]
fn every_command_keeps_its_exit_code_and_json_fields() {
    if !have("python3") || !have("awk") {
        return;
    }
    for entry in recorded("json.txt").split("\n\n") {
        let [command, code, fields] = entry.lines().collect::<Vec<_>>()[..] else {
            panic!("not a command, a code and fields: {entry}");
        };
        let printed = stored().run(command).exits(code.parse().unwrap()).json();
        for field in fields.split(' ') {
            let (path, kind) = field.split_once(':').unwrap();
            let path: Vec<_> = path.split('/').skip(1).collect();
            assert!(
                has(&printed, &path, kind),
                "`{command}` has lost {field}: {printed}"
            );
        }
    }
}

#[test]
fn stored_files_open_whole_and_stay_unchanged() {
    if !have("python3") {
        return;
    }
    let desk = stored();
    for (cases, count) in [("cases", 2), ("data", 4)] {
        let checked = desk.run(&format!("check --cases {cases} --json")).exits(0);
        assert_eq!(checked.json()["results"].as_array().unwrap().len(), count);
    }
    desk.run("validate -p inferred.toml data/01-smallest-descending.in")
        .exits(0);
    desk.run("validate -p template.toml post.txt").exits(1);
    let original = stored();
    for entry in walkdir::WalkDir::new(original.path("")) {
        let path = entry.unwrap().into_path();
        let copy = desk.path(path.strip_prefix(original.path("")).unwrap());
        assert_eq!(
            fs::read(&copy).ok(),
            fs::read(&path).ok(),
            "{}",
            copy.display()
        );
    }
}
