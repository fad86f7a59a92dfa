//! Telling from a file's path whether it is an input, and what its answer would be called.

use std::ops::Range;

/// The words that mark an input in a file's name, each with those that take its place in the
/// answer's. `ans` comes first: beside it, a `.out` is what somebody's program printed.
const WORDS: [(&str, &[&str]); 3] = [
    ("in", &["ans", "out", "sol", "ok", "a", "expected"]),
    ("input", &["answer", "output", "expected", "ans", "out"]),
    ("i", &["o"]),
];
const INPUT_FOLDERS: [&str; 3] = ["in", "input", "inputs"];
const ANSWER_FOLDERS: [&str; 7] = [
    "ans", "answer", "answers", "expected", "out", "output", "outputs",
];

/// How sure a name makes us that its file is an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// It is one, with or without an answer.
    Certain,
    /// A bare number, which a compiled solution may be called too.
    Number,
    /// It is one only if its answer exists.
    NeedsAnswer,
}

pub struct Reading {
    pub evidence: Evidence,
    /// Where its answer may be, likeliest first.
    pub answers: Vec<Vec<u8>>,
}

/// Reads a relative path. It is bytes, since archives made on Windows give names that are not UTF-8.
pub fn read(path: &[u8]) -> Option<Reading> {
    let (folder, name) = path.split_at(after_last(b'/', path));
    let lower = name.to_ascii_lowercase();
    let extension = match after_last(b'.', &lower) {
        0 => &[][..],
        start => &lower[start..],
    };
    let is_data = matches!(extension, b"in" | b"txt" | b"dat" | b"input")
        || is_number(extension)
        || follows_input_extension(&lower, extension);
    if lower.starts_with(b"readme") {
        return None;
    }

    let mut evidence = None;
    let mut names = Vec::new();
    if let Some((word, replacements)) = input_word(&lower).filter(|_| is_data) {
        names.extend(
            replacements
                .iter()
                .map(|with| replaced(name, word.clone(), with)),
        );
        let rest = lower[word.end..]
            .strip_suffix(b".txt")
            .unwrap_or(&lower[word.end..]);
        let only_numbered = word.start == 0 && !rest.iter().any(u8::is_ascii_alphabetic);
        let is_extension = lower[..word.start].ends_with(b".");
        evidence = Some(if only_numbered || is_extension {
            Evidence::Certain
        } else {
            Evidence::NeedsAnswer
        });
    } else if is_number(name) {
        names.extend([".a", ".ans", ".out"].map(|suffix| [name, suffix.as_bytes()].concat()));
        evidence = Some(Evidence::Number);
    }
    let mut answers: Vec<_> = names.iter().map(|name| [folder, name].concat()).collect();

    let parent = folder
        .strip_suffix(b"/")
        .map_or(0..0, |inner| after_last(b'/', inner)..inner.len());
    if INPUT_FOLDERS
        .iter()
        .any(|known| folder[parent.clone()].eq_ignore_ascii_case(known.as_bytes()))
    {
        evidence = Some(if is_data {
            Evidence::Certain
        } else {
            Evidence::NeedsAnswer
        });
        names.push(name.to_vec());
        for sibling in ANSWER_FOLDERS.map(|with| replaced(folder, parent.clone(), with)) {
            answers.extend(names.iter().map(|name| [&sibling[..], name].concat()));
        }
    }
    evidence.map(|evidence| Reading { evidence, answers })
}

/// Whether `name` ends as `t.in.1a` does, with a label that starts with a digit after `.in.`.
fn follows_input_extension(name: &[u8], label: &[u8]) -> bool {
    let before = &name[..name.len() - label.len()];
    label.first().is_some_and(u8::is_ascii_digit)
        && label != b"7z"
        && (before.ends_with(b".in.") || before.ends_with(b".input."))
}

/// The last whole word of `name` that marks an input.
fn input_word(name: &[u8]) -> Option<(Range<usize>, &'static [&'static str])> {
    let mut end = name.len();
    for run in name
        .chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic())
        .rev()
    {
        let place = end - run.len()..end;
        if let Some((_, replacements)) = WORDS.iter().find(|(word, _)| word.as_bytes() == run) {
            return Some((place, replacements));
        }
        end = place.start;
    }
    None
}

/// `text` with the word at `place` replaced by another in the same capitals.
fn replaced(text: &[u8], place: Range<usize>, with: &str) -> Vec<u8> {
    let mut word = with.as_bytes().to_vec();
    if text[place.clone()].iter().all(u8::is_ascii_uppercase) {
        word.make_ascii_uppercase();
    } else if text[place.start].is_ascii_uppercase() {
        word[0].make_ascii_uppercase();
    }
    [&text[..place.start], &word, &text[place.end..]].concat()
}

fn after_last(separator: u8, text: &[u8]) -> usize {
    memchr::memrchr(separator, text).map_or(0, |index| index + 1)
}

/// True of no text at all, too.
fn is_number(text: &[u8]) -> bool {
    text.iter().all(u8::is_ascii_digit)
}
