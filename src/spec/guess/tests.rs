//! Inference on generators as contestants write them, on our own, and on awkward samples.

use std::collections::BTreeMap;
use std::process::Command;

use regex_lite::Regex;

use super::{Bounds, Inferred, MAX_BYTES, infer};
use crate::spec::Format;
use crate::spec::generate::Scale;
use crate::spec::model::{Domain, Kind, Length, Repeat};
use crate::spec::rng::Rng;

const EXPECTED: &str = include_str!("../../../tests/fixtures/infer/expected.txt");
const PROBLEMS: [&str; 11] = [
    "monkey",
    "robot",
    "mazemaker",
    "wall-breaker",
    "knight",
    "tomato",
    "keys-and-doors",
    "labyrinth",
    "max-subarray",
    "tree-diameter",
    "shortest-path",
];

/// How near a guess came to the expected description.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Wrong,
    /// The right fields and sizes, but a promise is missing.
    Loose,
    /// Every promise, and one more that held by chance.
    Strict,
    Exact,
}

/// `count` outputs of each of the contestants' generators.
fn outputs(first_seed: usize, count: usize) -> BTreeMap<String, Vec<String>> {
    let script = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/fixtures/infer/generators.py"
    );
    let output = Command::new("python3")
        .args([script, &first_seed.to_string(), &count.to_string()])
        .output();
    serde_json::from_slice(&output.expect("python3 is installed").stdout).unwrap()
}

fn seen(samples: &[impl AsRef<[u8]>]) -> Option<Inferred> {
    infer(
        &samples.iter().map(AsRef::as_ref).collect::<Vec<_>>(),
        Bounds::Seen,
    )
}

fn problem(name: &str) -> Format {
    let file = |folder| {
        format!(
            "{}/{folder}/{name}/problem.toml",
            env!("CARGO_MANIFEST_DIR")
        )
    };
    let text = std::fs::read_to_string(file("cases"))
        .or_else(|_| std::fs::read_to_string(file("src/builtin")));
    let keys: toml::Table = text.unwrap().parse().unwrap();
    Format::parse(keys["input"].as_str().unwrap()).unwrap()
}

fn own_outputs(format: &Format, seed: u64, count: u64) -> Vec<Vec<u8>> {
    let draw = |index| {
        let scale = Scale::UpTo(4 + index as u32 % 20);
        format.render(
            &format
                .draw(scale, &mut Rng::new(seed, index))
                .unwrap()
                .instance,
        )
    };
    (0..count).map(draw).collect()
}

/// The kind of each field with its sizes, and the integers that bound it if it is an index.
fn structure(format: &Format) -> Vec<String> {
    let field = |kind: &Kind| match kind {
        Kind::Scalar(Domain::Int { .. }) => "integer".into(),
        Kind::Row(row) => match &row.length {
            Length::Exact(len) => format!("row {len:?} {:?}", row.sep),
            Length::Free(..) => "string".into(),
        },
        Kind::Grid(grid) => format!("grid {:?} {:?} {:?}", grid.rows, grid.cols, grid.sep),
        Kind::Cell(cell) => format!("{cell:?}"),
        Kind::Graph(graph) => format!(
            "graph {:?} {:?} {} {}",
            graph.vertices,
            graph.edges,
            graph.base,
            !graph.weights.is_empty()
        ),
        Kind::Repeat(Repeat {
            until: Some(until), ..
        }) => format!("{until:?}"),
        Kind::Repeat(_) | Kind::Counter(_) | Kind::Either | Kind::Literal(_) => format!("{kind:?}"),
        Kind::Scalar(_) => "value".into(),
    };
    format.fields.iter().map(|each| field(&each.kind)).collect()
}

/// The words of a description, without the constants and offsets in its bounds, which vary with the samples.
fn words(text: &str) -> Vec<String> {
    let constants = Regex::new(r#"([(]|, | \+ )-?[0-9][0-9.e]*|\b(min|max)\b"#).unwrap();
    let bare = constants.replace_all(text, " ");
    let mut words: Vec<_> = bare
        .split(|character: char| " \n(),".contains(character))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect();
    words.sort_unstable();
    words
}

fn grade(name: &str, found: Option<&Inferred>) -> Grade {
    let (_, rest) = EXPECTED.split_once(&format!("== {name}\n")).unwrap();
    let expected = rest.split("\n== ").next().unwrap();
    let (Some(found), Ok(format)) = (found, Format::parse(expected)) else {
        return if found.is_none() && expected.trim() == "nothing" {
            Grade::Exact
        } else {
            Grade::Wrong
        };
    };
    let (wanted, mut spare) = (words(expected), words(&found.text));
    let mut take = |word: &String| {
        spare
            .binary_search(word)
            .map(|index| spare.remove(index))
            .is_ok()
    };
    match () {
        () if structure(&format) != structure(&found.format) => Grade::Wrong,
        () if !wanted.iter().all(&mut take) => Grade::Loose,
        () if !spare.is_empty() => Grade::Strict,
        () => Grade::Exact,
    }
}

#[test]
fn recognises_contestants_generators() {
    for (name, samples) in outputs(0, 100) {
        let found = seen(&samples);
        assert!(
            grade(&name, found.as_ref()) >= Grade::Strict,
            "{name}:\n{}",
            found.map_or_else(String::new, |found| found.text)
        );
        let Some(found) = found else { continue };
        assert!(
            samples
                .iter()
                .all(|sample| found.admits(&found.format.read(sample.as_bytes()).unwrap())),
            "{name}"
        );
        if let Some(name) = PROBLEMS
            .iter()
            .find(|problem| problem.replace('-', "_") == name)
        {
            assert_eq!(
                structure(&found.format),
                structure(&problem(name)),
                "{name}"
            );
        }
    }
}

/// Whether the inputs of a guess are the problem's, once they are as large as it demands.
fn is_sound(found: &Inferred, truth: &Format) -> bool {
    let is_too_small =
        |message: &str| message.contains(" is 1, expected 2..") || message.contains("count(");
    own_outputs(&found.format, 9, 60).iter().all(|input| {
        truth
            .read(input)
            .err()
            .is_none_or(|flaw| is_too_small(&flaw.message))
    })
}

#[test]
fn recovers_the_eleven_problems_from_our_own_generator() {
    for name in PROBLEMS {
        let truth = problem(name);
        let found = seen(&own_outputs(&truth, 1, 100)).unwrap();
        assert_eq!(
            structure(&found.format),
            structure(&truth),
            "{name}:\n{}",
            found.text
        );
        assert!(is_sound(&found, &truth), "{name}:\n{}", found.text);
    }
}

#[test]
#[rustfmt::skip]
fn allows_smaller_inputs_but_not_those_that_break_a_promise() {
    let outputs = outputs(1000, 100);
    let cases = [
        ("monkey", "0\n1 1\n0\n", "0\n2 1\n0 1\n"),
        ("monkey", "5\n2 1\n0 0\n", "6\n2 1\n0 0\n"),
        ("robot", "1 3\n0 0 0\n1 1 1\n1 3 4\n", "1 3\n0 1 0\n1 1 1\n1 3 4\n"),
        ("keys_and_doors", "1 2\n01\n", "1 2\n0.\n"),
        ("fixed_square_grid", "0\n2 2\n0 0\n0 0\n", "0\n2 1\n0 0\n"),
        ("fixed_length_of_indices", "2 2\n1 2\n", "2 3\n1 2\n"),
        ("two_tests_of_pairs", "2\n50 50\n50 50\n", "1\n50 50\n"),
        ("even_length_of_signs", "2\n1 -1\n", "2\n1 0\n"),
        ("descending", "2\n2 1\n", "2\n1 2\n"),
        ("distinct_points", "2\n0 0\n0 1\n", "2\n0 0\n0 0\n"),
        ("brackets", "()\n", ")(\n"),
        ("long_number", "10\n", "01\n"),
        ("ranges", "2 1\n1 1\n1 2\n", "2 1\n1 1\n2 1\n"),
        ("parent_then_child", "3\n1 2\n1 3\n", "3\n1 3\n2 3\n"),
        ("connected_multigraph", "2 2\n1 2\n2 1\n1 2\n", "2 2\n1 2\n1 1\n1 2\n"),
        ("dag", "2 1\n2 1\n", "3 3\n1 2\n2 3\n3 1\n"),
        ("adjacency_matrix", "2\n0 1\n1 0\n", "2\n0 1\n0 0\n"),
        ("walled_maze", "3 3\n###\n#.#\n###\n", "3 3\n#.#\n#.#\n###\n"),
        ("column_first", "2 1\n#.\n2 1\n", "2 1\n#.\n1 1\n"),
    ];
    for (name, allowed, forbidden) in cases {
        let found = seen(&outputs[name]).unwrap();
        let allows = |input: &str| {
            found
                .format
                .read(input.as_bytes())
                .is_ok_and(|instance| found.admits(&instance))
        };
        assert!(
            allows(allowed) && !allows(forbidden),
            "{name}:\n{}",
            found.text
        );
    }
}

#[test]
fn gives_nothing_rather_than_nonsense() {
    let wide: String = (0..100_000)
        .map(|line| "1 ".repeat(1 + line * line % 7) + "\n")
        .collect();
    let huge = "1\n".repeat(MAX_BYTES.as_u64() as usize);
    let samples: [&[&[u8]]; 7] = [
        &[],
        &[b""],
        &[b"\xff\x00\x01 \x80\n"],
        &[b"1e-05 0.5\n", b"0.25 0.5\n"],
        &[b"3\n1 2 3\n", b""],
        &[wide.as_bytes()],
        &[huge.as_bytes()],
    ];
    for (index, samples) in samples.into_iter().enumerate() {
        assert_eq!(seen(samples).map(|found| found.text), None, "{index}");
    }
}

#[test]
fn learns_from_the_samples_that_fit_within_the_limit() {
    let list = |len: usize| format!("{len}\n{}\n", "7 ".repeat(len));
    let found = seen(&[list(3), list(MAX_BYTES.as_u64() as usize), list(5)]).unwrap();
    assert_eq!(found.text, "n: int(1, 5)\na: list(n, int(7, 7))\n");
}

#[test]
fn many_long_samples_do_not_exhaust_the_search() {
    let format = Format::parse("n: int(2000, 2500), q: int(2000, 2500)\na: list(n, int(1, 9))\nrepeat q { k: int(1, 9), l: int(1, n), r: int(1, n) }").unwrap();
    assert_eq!(
        structure(&seen(&own_outputs(&format, 1, 100)).unwrap().format),
        structure(&format)
    );
}

/// Prints the figures of docs/inference.md.
#[test]
#[ignore = "a measurement"]
fn measure() {
    const BATCHES: usize = 20;
    for count in [30, 100] {
        let mut tally: BTreeMap<_, [usize; 4]> = BTreeMap::new();
        for batch in 0..BATCHES {
            for (name, samples) in outputs(10_000 + batch * count, count) {
                let grade = grade(&name, seen(&samples).as_ref());
                let group = if PROBLEMS.contains(&name.replace('_', "-").as_str()) {
                    "the eleven"
                } else {
                    "the others"
                };
                tally.entry(group.to_owned()).or_default()[grade as usize] += 1;
                if grade < Grade::Strict {
                    tally.entry(format!("  {name}")).or_default()[grade as usize] += 1;
                }
            }
            for name in PROBLEMS {
                let truth = problem(name);
                let grade = match seen(&own_outputs(&truth, 100 + batch as u64, count as u64)) {
                    Some(found) if structure(&found.format) != structure(&truth) => Grade::Wrong,
                    Some(found) if is_sound(&found, &truth) => Grade::Exact,
                    Some(_) => Grade::Loose,
                    None => Grade::Wrong,
                };
                tally.entry("the eleven, our generator".into()).or_default()[grade as usize] += 1;
                if grade < Grade::Strict {
                    tally.entry(format!("  {name}, our generator")).or_default()[grade as usize] +=
                        1;
                }
            }
        }
        println!("{count} samples: wrong, loose, strict, exact");
        tally
            .iter()
            .for_each(|(name, grades)| println!("{name:40} {grades:?}"));
    }
}

#[test]
fn lines_that_nothing_counts_run_to_the_end_of_the_input() {
    let pairs = |count: usize| {
        (0..count)
            .map(|line| format!("{} {}\n", 900 + line * 37 % 50, 500 + line))
            .collect::<String>()
    };
    let first_line = |samples: &[String]| {
        seen(samples)
            .unwrap()
            .text
            .lines()
            .next()
            .unwrap()
            .to_owned()
    };
    assert_eq!(first_line(&[pairs(30)]), "repeat int(1, 30) until end {");
    assert_eq!(
        first_line(&[pairs(3000)]),
        "repeat int(1, 3000) until end {"
    );
    assert_eq!(
        first_line(&[pairs(2), pairs(5), pairs(3)]),
        "repeat int(1, 5) until end {"
    );
    let tests = [
        "2\n70 80\n3\n50 60 70\n",
        "1\n90\n",
        "4\n50 50 60 60\n1\n70\n1\n80\n",
    ];
    assert_eq!(
        first_line(&tests.map(String::from)),
        "repeat int(1, 3) until end {"
    );
    // A number of lines that never varies may be one that the statement fixes.
    assert_eq!(first_line(&[pairs(30), pairs(30)]), "repeat 30 {");
    assert_eq!(first_line(&[pairs(9)]), "repeat 9 {");
}
