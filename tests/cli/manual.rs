//! The manual stays true: its commands run, its links lead somewhere, and the layers are as it says.

use std::fs;
use std::path::Path;

use rayon::prelude::*;
use regex_lite::Regex;
use walkdir::WalkDir;

use crate::stress::wrong;
use crate::support::{Desk, Ran, have, repo};

fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(repo("docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().to_str().unwrap()));
    docs.chain(["README.md".into()])
        .map(|name| (name.clone(), fs::read_to_string(repo(&name)).unwrap()))
        .collect()
}

/// A folder with every file that the documented commands name. They are all about the monkey.
fn desk() -> Desk {
    let desk = Desk::new();
    let read = |path: &str| fs::read_to_string(repo(path)).unwrap();
    let (right, faulty) = (
        read("src/builtin/monkey/accepted.cpp"),
        fs::read(wrong("monkey", "single-cell")).unwrap(),
    );
    for name in [
        "a.cpp",
        "wrong.cpp",
        "wrong/a.cpp",
        "submissions/wrong_answer/a.cpp",
    ] {
        desk.write(name, &faulty);
    }
    desk.write("brute.py", read("benches/runners/solution.py"))
        .write("brute.cpp", &right)
        .write("accepted.cpp", &right);
    desk.write(
        "gen.py",
        "import sys\nside = 1 + int(sys.argv[1]) % 3\nprint(0)\nprint(side, 1)\nprint(*[0] * side)",
    );
    let (input, answer) = (
        read("cases/monkey/sample-1.in"),
        read("cases/monkey/sample-1.out"),
    );
    for name in [
        "cases/monkey/sample-1",
        "contest/monkey/1",
        "tests/1",
        "data/mine",
        "sample",
        "sample-1",
        "big",
    ] {
        desk.write(&format!("{name}.in"), &input)
            .write(&format!("{name}.out"), &answer);
    }
    desk.write("sample-2.in", read("cases/monkey/sample-2.in"))
        .write("cases/robot/sample-1.in", read("cases/robot/sample-1.in"))
        .write("cases/robot/sample-1.out", read("cases/robot/sample-1.out"));
    let layout = "The first line has an integer $k$ ($0 ≤ k ≤ 30$). The next line has two integers $w$ and $h$ ($1 ≤ w, h ≤ 200$). \
        Each of the next $h$ lines has $w$ integers $a_{i,j}$ ($0 ≤ a_{i,j} ≤ 1$).";
    desk.write(
        "page.html",
        format!("<h2>Input</h2><p>{layout}</p><h2>Sample Input</h2><pre>{input}</pre>"),
    );
    desk.write("post.txt", format!("{input}answer: {answer}"))
        .write("expected.txt", "0.5")
        .write("actual.txt", "0.5000001");
    for name in ["b.py", "grader.cpp", "grader.py", "task.h"] {
        desk.write(name, "\n");
    }
    desk
}

/// Runs one documented line, which must come to a verdict: it may find a failure, but no error.
fn error_of(line: &str) -> Option<String> {
    let command = line
        .split(" #")
        .next()
        .unwrap()
        .split(" > ")
        .next()
        .unwrap()
        .replace("wrong/*.cpp", "wrong/a.cpp")
        .replace("tests/wrong/", &repo("tests/wrong/"));
    let (command, piped) = command.split_once(" < ").unwrap_or((&command, "post.txt"));
    let mut words = shlex::split(command).unwrap().split_off(1);
    let has = |words: &[String], word: &str| words.iter().any(|given| given == word);
    let desk = desk();
    let names_none = !has(&words, "-p") && !has(&words, "--gen") && words[0] != "init";
    if has(&words, "problem.toml")
        || (names_none && ["stress", "validate"].contains(&words[0].as_str()))
        || (names_none && has(&words, "--solutions"))
    {
        fs::remove_dir_all(desk.path("cases/robot")).unwrap();
        desk.write(
            "problem.toml",
            format!(
                "reference = \"brute.cpp\"\n{}",
                fs::read_to_string(repo("src/builtin/monkey/problem.toml")).unwrap()
            ),
        );
    }
    // The commands that take long by design are given less to do, and those that never end only have their flags read.
    match words[0].as_str() {
        command if command == "listen" || has(&words, "--watch") => words.push("--help".into()),
        "stress" if !has(&words, "-n") => words.extend(["-n", "100"].map(String::from)),
        "gen" => words.extend(["--count", "4"].map(String::from)),
        "audit" if has(&words, "--mutate") => words.extend(["--time", "1s"].map(String::from)),
        _ => {}
    }
    if words[0] == "stress" && !has(&words, "--no-shrink") {
        words.push("--no-shrink".into());
    }
    let stdin = fs::File::open(desk.path(piped)).unwrap();
    let ran = Ran::of(desk.command().args(&words).stdin(stdin));
    (!matches!(ran.code, Some(0 | 1))).then(|| format!("{line}\n{}{}", ran.stdout, ran.stderr))
}

#[test]
fn documented_commands_run() {
    if !have("g++") || !have("python3") {
        return;
    }
    let help = Desk::new().run("--help").exits(0).stdout;
    let listed = help
        .split("Commands:")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    let mut texts: Vec<_> = pages().into_iter().map(|(_, text)| text).collect();
    for command in Regex::new(r"(?m)^  (\w+)")
        .unwrap()
        .captures_iter(listed)
        .filter(|found| &found[1] != "help")
    {
        let own = Desk::new()
            .run(&format!("{} --help", &command[1]))
            .exits(0)
            .says("Example")
            .stdout;
        texts.push(own.split("Example").last().unwrap().replace("\n  ", "\n"));
    }
    let lines = texts
        .iter()
        .flat_map(|text| text.lines())
        .map(|line| line.replace("cargo run --release --", "disprove"));
    let mut lines: Vec<_> = lines
        .filter(|line| line.starts_with("disprove "))
        .map(|line| line.split("  ").next().unwrap().to_owned())
        .collect();
    lines.sort();
    lines.dedup();
    assert!(lines.len() > 30, "{lines:#?}");
    let errors: Vec<_> = lines.par_iter().filter_map(|line| error_of(line)).collect();
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}

#[test]
fn the_transcript_is_what_the_program_prints() {
    if !have("g++") {
        return;
    }
    let readme = fs::read_to_string(repo("README.md")).unwrap();
    let block = readme.split("```console\n$ disprove ").nth(1).unwrap();
    let (command, shown) = block.split("```").next().unwrap().split_once('\n').unwrap();
    let desk = Desk::new();
    let source = fs::read(wrong("monkey", "visited-ignores-jumps")).unwrap();
    // A count in place of the default time keeps the clock out of the search.
    let ran = desk
        .write("a.cpp", source)
        .run(&format!("{command} -n 100"))
        .exits(1);
    let time = Regex::new(r"in [0-9.]+ s").unwrap();
    assert_eq!(time.replace(&ran.stdout, ""), time.replace(shown, ""));
}

#[test]
fn links_lead_to_files_and_headings() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    for (name, text) in pages() {
        for found in link.captures_iter(&text) {
            let page = repo(&name);
            let target = if found[1].is_empty() {
                Path::new(&page).to_owned()
            } else {
                Path::new(&page).with_file_name(&found[1])
            };
            assert!(target.exists(), "{name}: {}", &found[0]);
            let Some(anchor) = found.get(2) else { continue };
            let slug = |line: &str| {
                line.trim_start_matches('#')
                    .trim()
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
            };
            assert!(
                fs::read_to_string(target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor.as_str()),
                "{name}: {}",
                &found[0]
            );
        }
    }
}

#[test]
fn modules_use_only_the_layers_below_them() {
    let page = fs::read_to_string(repo("docs/architecture.md")).unwrap();
    let table = page
        .split("## Layers")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let rows: Vec<_> = table
        .lines()
        .filter_map(|line| line.strip_prefix("| `")?.split('|').next())
        .collect();
    let layer = |module: &str| {
        rows.iter()
            .position(|row| row.split(['`', ',', ' ']).any(|name| name == module))
            .unwrap_or_else(|| panic!("{module} is in no layer"))
    };
    let (used, source) = (Regex::new(r"crate::(\w+)").unwrap(), repo("src"));
    for entry in WalkDir::new(&source)
        .min_depth(2)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "rs")
        })
    {
        let own = entry
            .path()
            .strip_prefix(&source)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap();
        for found in used
            .captures_iter(&fs::read_to_string(entry.path()).unwrap())
            .filter(|found| &found[1] != own)
        {
            assert!(
                layer(&found[1]) > layer(own),
                "{} uses {}",
                entry.path().display(),
                &found[1]
            );
        }
    }
}
