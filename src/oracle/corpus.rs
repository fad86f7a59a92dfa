//! New inputs for a package, which has tests and validators but no description.
//!
//! They are drawn from a description inferred from its tests, made by changing a test, or printed by
//! its generators with other arguments. None is known to be valid until its validators say so.

use std::ops::Range;
use std::time::Duration;

use super::{Oracle, Reply, cleaned};
use crate::base::{Blob, Result};
use crate::exec::Start;
use crate::problem::package::PackageFormat;
use crate::spec::generate::Scale;
use crate::spec::guess::{Bounds, infer};
use crate::spec::rng::Rng;
use crate::spec::{Format, Int};

/// Only the smallest tests are learnt from, up to this many and this many bytes in all.
const MAX_TESTS: usize = 100;
const MAX_BYTES: u64 = 256 << 10;
/// A generator that takes longer has been given arguments that do not suit it.
const GENERATOR_TIME: Duration = Duration::from_secs(2);

pub struct Corpus {
    /// From the smallest to the largest.
    tests: Vec<Vec<u8>>,
    /// Within the values that the tests have, and with round bounds beyond them.
    inferred: Vec<Format>,
}

impl Oracle {
    /// Whether [`Self::variation`] can be used: only a validator can tell which variations are valid.
    pub fn can_vary(&self) -> bool {
        let is_whole = self
            .problem
            .package
            .as_ref()
            .is_some_and(|it| !it.lacks_validator);
        is_whole && !self.jury.validators.is_empty()
    }

    /// A new input that may be invalid, and the name of the way that it was made.
    pub fn variation(&self, scale: Scale, rng: &mut Rng) -> Result<Option<(Blob, &'static str)>> {
        let corpus = self.corpus()?;
        // A package's generators are written for large tests, and each has to be built.
        if !self.jury.listed_generators.is_empty() && !scale.is_small() && rng.flip() {
            return Ok(self.regenerated(rng)?.map(|input| (input, "generator")));
        }
        let made = match rng.flip() {
            true => corpus.drawn(scale, rng).map(|input| (input, "inferred")),
            false => None,
        };
        let made = made.or_else(|| Some((corpus.mutated(rng)?, "changed-test")));
        Ok(made.map(|(input, family)| (input.into(), family)))
    }

    /// The inputs of the package's smallest tests, if it can tell which inputs like them are valid.
    pub fn small_tests(&self) -> Result<&[Vec<u8>]> {
        if !self.can_vary() {
            return Ok(&[]);
        }
        Ok(self.corpus()?.tests.as_slice())
    }

    fn corpus(&self) -> Result<&Corpus> {
        let corpus = self.corpus.get_or_init(|| self.gather());
        corpus.as_ref().map_err(Clone::clone)
    }

    fn gather(&self) -> Result<Corpus> {
        let mut inputs = Vec::new();
        for case in self.problem.package.iter().flat_map(|it| &it.cases) {
            let file = case.input.path().and_then(|path| path.metadata().ok());
            inputs.extend(file.map(|file| (file.len(), case)));
        }
        inputs.sort_by_key(|(len, _)| *len);
        let (mut tests, mut bytes) = (Vec::new(), 0);
        for (len, case) in inputs.into_iter().take(MAX_TESTS) {
            bytes += len;
            if bytes <= MAX_BYTES || tests.is_empty() {
                tests.push(cleaned(&case.input.open()?)?.bytes()?.into_owned());
            }
        }
        let samples: Vec<_> = tests.iter().map(Vec::as_slice).collect();
        let inferred = [Bounds::Seen, Bounds::Guessed].map(|bounds| infer(&samples, bounds));
        Ok(Corpus {
            inferred: inferred.into_iter().flatten().map(|it| it.format).collect(),
            tests,
        })
    }

    /// What one of the package's generator commands prints with another seed or smaller numbers.
    fn regenerated(&self, rng: &mut Rng) -> Result<Option<Blob>> {
        let commands: Vec<_> = self.problem.listed_commands().collect();
        let command = rng.pick(&commands);
        let (mut args, cap) = (command.args.clone(), rng.pick(&[5, 20, 1000, usize::MAX]));
        for arg in args.iter_mut().filter(|arg| arg.parse().ok() > Some(cap)) {
            *arg = rng.between(1, cap).to_string();
        }
        // testlib hashes all its arguments into its seed, and Library Checker takes only a seed.
        if self.problem.package_format() == Some(PackageFormat::LibraryChecker) {
            args.clear();
        }
        // A BAPCtools generator has its seed among its numbers, and may refuse one more.
        if !self
            .problem
            .package_format()
            .is_some_and(PackageFormat::is_kattis)
        {
            args.push(rng.below(1 << 30).to_string());
        }
        let args: Vec<_> = args.into_iter().map(Into::into).collect();
        let generator = self.jury.listed_generator(command);
        Ok(
            match generator.reply(&"".into(), &args, GENERATOR_TIME, Start::Cold)? {
                Reply::Given(input, ..) => Some(input),
                _ => None,
            },
        )
    }
}

impl Corpus {
    fn drawn(&self, scale: Scale, rng: &mut Rng) -> Option<Vec<u8>> {
        let format = self.inferred.get(rng.below(self.inferred.len().max(1)))?;
        Some(format.render(&format.draw(scale, rng).ok()?.instance))
    }

    /// One of the tests, likelier a small one, with up to three changes.
    fn mutated(&self, rng: &mut Rng) -> Option<Vec<u8>> {
        let among = rng.between(1, self.tests.len().max(1));
        let mut input = self.tests.get(rng.below(among))?.clone();
        for _ in 0..rng.between(1, 3) {
            let tokens = token_spans(&input);
            let mut any = || tokens.get(rng.below(tokens.len().max(1))).cloned();
            let (place, other) = (any()?, any()?);
            let changed = changed(&input[place.clone()], &input[other], rng);
            input.splice(place, changed);
        }
        Some(input)
    }
}

fn token_spans(text: &[u8]) -> Vec<Range<usize>> {
    let runs = text.chunk_by(|a, b| a.is_ascii_whitespace() == b.is_ascii_whitespace());
    let (mut spans, mut start) = (Vec::new(), 0);
    for run in runs {
        spans.extend((!run[0].is_ascii_whitespace()).then_some(start..start + run.len()));
        start += run.len();
    }
    spans
}

/// `token` with a small change, which may take after the token `other`.
fn changed(token: &[u8], other: &[u8], rng: &mut Rng) -> Vec<u8> {
    let number = |text| {
        str::from_utf8(text)
            .ok()?
            .parse::<i64>()
            .ok()
            .map(Int::from)
    };
    let is_padded = token.len() > 1 && token[0] == b'0';
    let Some(value) = number(token).filter(|_| !is_padded) else {
        let (mut word, source) = (token.to_vec(), rng.pick(&[token, other]));
        word[rng.below(token.len())] = rng.pick(source);
        return word;
    };
    let (step, nearby) = (rng.between(1, 3) as Int, rng.magnitude(value.abs().max(10)));
    let choices = [
        value + step,
        value - step,
        -value,
        value * 2,
        value * 10,
        value / 2,
        nearby,
        step - 1,
        number(other).unwrap_or(0),
    ];
    rng.pick(&choices).to_string().into_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mutation_keeps_the_layout_and_changes_numbers_and_words() {
        let original = "2 -7\n#..#\n";
        let corpus = Corpus {
            tests: vec![original.into()],
            inferred: Vec::new(),
        };
        let mut changed = [false; 3];
        for index in 0..50 {
            let input =
                String::from_utf8(corpus.mutated(&mut Rng::new(1, index)).unwrap()).unwrap();
            assert_eq!(input.replace(|it: char| !it.is_whitespace(), ""), " \n\n");
            for (place, pair) in input
                .split_whitespace()
                .zip(original.split_whitespace())
                .enumerate()
            {
                changed[place] |= pair.0 != pair.1;
            }
        }
        assert_eq!(changed, [true; 3]);
    }
}
