//! The exported validator against our own reader, on every construct of the description language.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use super::input::reading;
use crate::spec::Format;
use crate::spec::generate::Scale;
use crate::spec::rng::Rng;
use crate::spec::tests::{random, rules};

/// `input` with one byte dropped, doubled, or replaced by another of its own.
fn mutated(input: &[u8], rng: &mut Rng) -> Vec<u8> {
    let (mut bytes, at) = (input.to_vec(), rng.below(input.len()));
    let visible: Vec<_> = input.iter().copied().filter(u8::is_ascii_graphic).collect();
    match rng.below(5) {
        0 => _ = bytes.remove(at),
        1 => bytes.insert(at, input[at]),
        _ => bytes[at + usize::from(input[at] == b' ')] = rng.pick(&visible),
    }
    bytes
}

/// Each description, with valid inputs and inputs close to them.
fn descriptions() -> Vec<(String, Format, Vec<Vec<u8>>)> {
    let rng = &mut Rng::new(5, 0);
    let lines = |text: &str| text.replace(';', "\n");
    let examples = rules::EXAMPLES.map(|(text, valid, invalid, _)| {
        (
            lines(text),
            vec![lines(valid).into(), lines(invalid).into()],
        )
    });
    let rules = random::RULES.map(|rule| (random::description(rule, rng), Vec::new()));
    let with_inputs = |(text, mut inputs): (String, Vec<Vec<u8>>)| {
        let format = Format::parse(&text).unwrap();
        for _ in 0..3 {
            let input = format.render(&format.draw(Scale::UpTo(3), rng).unwrap().instance);
            inputs.extend((0..4).map(|_| mutated(&input, rng)));
            inputs.push(input);
        }
        (text, format, inputs)
    };
    examples.into_iter().chain(rules).map(with_inputs).collect()
}

#[test]
fn the_validator_agrees_with_the_strict_reader_on_every_construct() {
    // One program holds them all, since compiling is the slow part. `--group` picks the description.
    let descriptions = descriptions();
    let mut source = format!(
        "const int VALID = 0, INVALID = 3;\n{}",
        include_str!("runtime.hpp")
    );
    let mut calls = String::new();
    for (index, (_, format, _)) in descriptions.iter().enumerate() {
        source += &format!("namespace d{index} {{\n{}}}\n", reading(format, &[]));
        calls += &format!("if (group == \"{index}\") d{index}::read_input();\n");
    }
    let folder = tempfile::tempdir().unwrap();
    let [code, program, file] =
        ["all.cpp", "all.exe", "input"].map(|name| folder.path().join(name));
    fs::write(&code, format!("{source}void read_input() {{\n{calls}}}\n")).unwrap();
    let compiled = Command::new("g++")
        .args(["-Wall", "-Werror", "-o"])
        .args([&program, &code])
        .status();
    assert!(compiled.expect("g++ is installed").success());
    for (index, (text, format, inputs)) in descriptions.iter().enumerate() {
        for input in inputs {
            fs::write(&file, input).unwrap();
            let ours = format
                .read(input)
                .and_then(|instance| format.check_layout(input, &instance));
            let mut validator = Command::new(&program);
            validator
                .args(["--group", &index.to_string()])
                .stdin(File::open(&file).unwrap())
                .stderr(Stdio::null());
            let expected = if ours.is_ok() { 0 } else { 3 };
            assert_eq!(
                validator.status().unwrap().code(),
                Some(expected),
                "{text}\n{}\n{ours:?}",
                String::from_utf8_lossy(input)
            );
        }
    }
}
