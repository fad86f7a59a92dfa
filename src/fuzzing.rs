//! What the fuzzers in `tests/fuzz` run. Each panics if a promise of the product is broken.
//!
//! A line that holds only `%` separates the parts of a fuzzer's data.

use std::path::Path;

use crate::base::text::decode;
use crate::problem::Problem;
use crate::spec::generate::Scale;
use crate::spec::guess::{Bounds, infer};
use crate::spec::model::Kind;
use crate::spec::rng::Rng;
use crate::spec::{Format, Instance};

/// Descriptions may rightly ask for fifty million values, which would leave no time for anything else.
const LARGEST_SIZE: i128 = 300;

/// Any bytes are a problem file, or get an error that names a line of theirs.
pub fn problem_file(data: &[u8]) {
    if let Err(error) = Problem::parse(&decode(data), Path::new("absent/problem.toml")) {
        assert!(
            error.to_string().contains("absent/problem.toml:"),
            "{error}"
        );
    }
}

/// A description, then inputs: whatever is read can be written, and reads back the same.
pub fn reading(data: &[u8]) {
    let parts = parts(data);
    let Some(format) = small_format(parts[0]) else {
        return;
    };
    for input in &parts[1..] {
        if let Ok(instance) = format.read(input) {
            assert_round_trip(&format, &instance);
            let _ = format.check_layout(input, &instance);
        }
    }
}

/// A description: whatever is generated from it is valid, and can be edited without a panic.
pub fn generation(data: &[u8]) {
    let Some(format) = small_format(data) else {
        return;
    };
    let mut rng = Rng::new(data.len() as u64, 0);
    for scale in [Scale::Least, Scale::UpTo(3), Scale::UpTo(6)] {
        let Ok(drawn) = format.draw(scale, &mut rng) else {
            return;
        };
        assert_round_trip(&format, &drawn.instance);
        for axis in format.axes(&drawn.instance).into_iter().take(4) {
            let shorter = format.resized(&drawn.instance, &[(axis.place, axis.len / 2)]);
            shorter.map(|instance| format.render(&instance));
        }
    }
}

/// Samples: each reads under what is inferred from them, and has their invariants.
pub fn inference(data: &[u8]) {
    // Repeated, a few samples are enough evidence to reach the rules that need many.
    let (samples, bounds) = match data.len() % 3 {
        0 => (parts(data), Bounds::Guessed),
        1 => (parts(data), Bounds::Seen),
        _ => (parts(data).repeat(8), Bounds::Seen),
    };
    let Some(inferred) = infer(&samples, bounds) else {
        return;
    };
    assert!(Format::parse(&inferred.text).is_ok(), "{}", inferred.text);
    for sample in samples.iter().take(crate::spec::guess::MAX_SAMPLES) {
        let read = inferred.format.read(sample);
        assert!(
            read.is_ok_and(|instance| inferred.admits(&instance)),
            "{}",
            inferred.text
        );
    }
}

fn parts(data: &[u8]) -> Vec<&[u8]> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for end in memchr::memmem::find_iter(data, b"\n%\n") {
        parts.push(&data[start..=end]);
        start = end + 3;
    }
    parts.push(&data[start..]);
    parts
}

fn small_format(text: &[u8]) -> Option<Format> {
    let format = Format::parse(&decode(text)).ok()?;
    let sizes = format.fields.iter().flat_map(|field| match &field.kind {
        Kind::Row(row) => vec![row.length.bounds().1],
        Kind::Grid(grid) => vec![&grid.rows, &grid.cols],
        Kind::Graph(graph) => vec![&graph.vertices, &graph.edges],
        Kind::Repeat(repeat) => vec![repeat.rounds.bounds().1],
        _ => Vec::new(),
    });
    let is_small = sizes
        .into_iter()
        .all(|size| size.span(&format.fields).high <= LARGEST_SIZE);
    is_small.then_some(format)
}

fn assert_round_trip(format: &Format, instance: &Instance) {
    let written = format.render(instance);
    assert_eq!(
        format.read(&written).as_ref(),
        Ok(instance),
        "{}",
        decode(&written)
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seeds_and_what_fuzzing_found_keep_every_promise() {
        let targets = [
            ("problem_file", problem_file as fn(&[u8])),
            ("reading", reading),
            ("generation", generation),
            ("inference", inference),
        ];
        for (name, target) in targets {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
                .join("tests/fuzz/seeds")
                .join(name);
            let files: Vec<_> = folder
                .read_dir()
                .unwrap()
                .map(|entry| entry.unwrap().path())
                .collect();
            assert!(!files.is_empty(), "{name} has no seeds");
            for file in files {
                println!("{}", file.display());
                target(&std::fs::read(file).unwrap());
            }
        }
    }
}
