//! A validator of answer files. No description covers them, so it demands what all of them share.

use std::collections::BTreeSet;

use super::literal;
use crate::base::Result;
use crate::base::text::tokens;
use crate::commands::export::contents::Test;
use crate::commands::export::source::Script;

/// More distinct words than this are taken as free text.
const MAX_WORDS: usize = 16;
/// How many of an input's first tokens are tried as a count.
const HEADER: usize = 4;

pub fn answer_validator(tests: &[Test]) -> Result<Script> {
    let (mut words, mut alphabet, mut headers) =
        (BTreeSet::new(), BTreeSet::<u8>::new(), Vec::new());
    let (mut has_numbers, mut is_tidy) = (false, true);
    for test in tests {
        let answer = test.answer.bytes()?;
        for token in tokens(&answer) {
            has_numbers |= is_number(token);
            alphabet.extend(token);
            if !is_number(token) && words.len() <= MAX_WORDS {
                words.insert(token.to_vec());
            }
        }
        let tidy_len = tokens(&answer).map(|token| token.len() + 1).sum::<usize>();
        is_tidy &= tidy_len == answer.len() && answer.last().is_none_or(|last| *last == b'\n');
        let head = test.input.head(256)?;
        let header = tokens(&head)
            .take(HEADER)
            .map(|token| str::from_utf8(token).ok()?.parse::<i64>().ok());
        headers.push(header.map_while(|number| number).collect::<Vec<_>>());
    }
    let count =
        |of: &dyn Fn(&Test) -> i64| formula(&tests.iter().map(of).collect::<Vec<_>>(), &headers);
    let widths: BTreeSet<_> = tests.iter().flat_map(|test| &test.answer_lines).collect();
    let (words, alphabet) = if words.len() > MAX_WORDS {
        (Vec::new(), alphabet.into_iter().collect())
    } else {
        (words.iter().map(literal).collect(), Vec::<u8>::new())
    };
    let facts = format!(
        "// ---- What the answers share. A count of -1 is free. ----\n\n\
         Shape shape(const std::vector<long long> &header) {{\n    Shape all;\n    \
         all.tidy = {is_tidy};\n    all.numbers = {has_numbers};\n    all.words = {{{}}};\n    all.alphabet = {};\n    \
         all.lines = {};\n    all.tokens = {};\n    all.tokens_per_line = {};\n    return all;\n}}\n",
        words.join(", "),
        literal(alphabet),
        count(&|test| test.answer_lines.len() as i64),
        count(&|test| test.answer_lines.iter().copied().map(i64::from).sum()),
        widths
            .first()
            .filter(|_| widths.len() == 1)
            .map_or(-1, |width| i64::from(**width)),
    );
    Ok(Script::cpp(
        "answers",
        format!("{}\n{facts}", include_str!("answers.cpp")),
    ))
}

/// As `answers.cpp` has it: a plain integer, with decimals or without.
fn is_number(token: &[u8]) -> bool {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let mut parts = unsigned.splitn(2, |byte| *byte == b'.');
    !matches!(unsigned, [b'0', b'0'..=b'9', ..])
        && parts.all(|part| !part.is_empty() && part.iter().all(u8::is_ascii_digit))
}

/// C++ for a count that is a constant, or about one of the input's first numbers, in every case.
fn formula(counts: &[i64], headers: &[Vec<i64>]) -> String {
    if counts.iter().all(|count| *count == counts[0]) {
        return counts[0].to_string();
    }
    let guesses = (0..HEADER).flat_map(|index| {
        [(1, 0), (1, 1), (1, -1), (2, 0)].map(|(times, plus)| (index, times, plus))
    });
    guesses
        .into_iter()
        .find(|(index, times, plus)| {
            counts.iter().zip(headers).all(|(count, header)| {
                header
                    .get(*index)
                    .and_then(|number| number.checked_mul(*times))
                    == Some(count - plus)
            })
        })
        .map_or("-1".into(), |(index, times, plus)| {
            format!("header[{index}] * {times} + {plus}")
        })
}
