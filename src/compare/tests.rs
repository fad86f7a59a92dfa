//! The comparison against a plain model of it, in memory and from files.

use std::io::Write;
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::text::{CHUNK, is_space};
use super::*;

fn on_disk(bytes: &[u8]) -> Blob {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    Blob::File {
        file: Arc::new(file.into()),
        len: bytes.len() as u64,
    }
}

fn summary(mode: Mode, expected: impl AsRef<[u8]>, actual: impl AsRef<[u8]>) -> Option<String> {
    let rule = Rule {
        mode,
        ..Rule::default()
    };
    let difference = rule.compare(&on_disk(expected.as_ref()), &on_disk(actual.as_ref()));
    difference.unwrap().map(|found| found.summary)
}

/// What is left of a text when all that the mode ignores is taken out.
fn essence(mode: Mode, text: &[u8]) -> Vec<Vec<&[u8]>> {
    fn tokens(text: &[u8]) -> Vec<&[u8]> {
        text.split(|&byte| is_space(byte))
            .filter(|token| !token.is_empty())
            .collect()
    }
    let mut lines = match mode {
        Mode::Exact => vec![vec![text]],
        Mode::Tokens => vec![tokens(text)],
        Mode::Lines => text.split(|&byte| byte == b'\n').map(tokens).collect(),
    };
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

#[test]
fn agrees_with_splitting_both_texts() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let pieces: [&[u8]; 9] = [
        b"1",
        b"2",
        b" ",
        b"\n",
        b"\n",
        b"\r\n",
        b"\t",
        b"\x80",
        "답".as_bytes(),
    ];
    for round in 0..20_000 {
        let mut piece = || pieces[random.random_range(0..pieces.len())];
        let mut parts: Vec<_> = (0..round % 9).map(|_| piece()).collect();
        // Some texts have their difference where one chunk ends and the next begins.
        let filler = match round % 100 {
            0 => b"7\n".repeat(CHUNK as usize / 2 - 2),
            1 => b"7".repeat(CHUNK as usize - 3),
            _ => Vec::new(),
        };
        let expected = [&filler[..], &parts.concat()].concat();
        parts.insert(round / 9 % (parts.len() + 1), piece());
        if random.random() {
            parts.remove(random.random_range(0..parts.len()));
        }
        let actual = [&filler[..], &parts.concat()].concat();
        for mode in [Mode::Lines, Mode::Tokens, Mode::Exact] {
            let rule = Rule {
                mode,
                ..Rule::default()
            };
            for (one, other) in [(&expected, &actual), (&actual, &expected)] {
                let found = rule
                    .compare(&one.clone().into(), &other.clone().into())
                    .unwrap();
                assert_eq!(
                    found.is_none(),
                    essence(mode, one) == essence(mode, other),
                    "{mode:?} in round {round}"
                );
            }
        }
    }
}

#[test]
fn says_where_and_what() {
    for (expected, actual, said) in [
        ("4\n", "5\n", "line 1: expected 4, got 5"),
        ("1\n2 3\n", "1\n2 4\n", "line 2, token 2: expected 3, got 4"),
        ("4\n", "\n", "line 1: expected 4, got no output"),
        (
            "4\n5\n",
            "4\n",
            "line 2: expected 5, got the end of the output",
        ),
        (
            "4\n",
            "4 5\n",
            "line 1, token 2: expected the end of the output, got 5",
        ),
        (
            "1 2\n3\n",
            "1\n3\n",
            "line 1, token 2: expected 2, got the end of the line",
        ),
        (
            "4\n",
            "\n4\n",
            "only the line breaks differ; line 1: expected 4, got an empty line",
        ),
    ] {
        assert_eq!(summary(Mode::Lines, expected, actual).unwrap(), said);
    }
    assert_eq!(
        summary(Mode::Exact, "1\n4\n", "1\n4\r\n").unwrap(),
        "line 2: expected a line feed, got a carriage return"
    );
}

#[test]
fn finds_the_wrong_byte_of_a_token_of_many_chunks() {
    let long = "9".repeat(3 * CHUNK as usize);
    assert_eq!(
        summary(Mode::Lines, format!("{long}\n"), format!(" {long}")),
        None
    );
    assert_eq!(
        summary(Mode::Lines, format!("{long}12"), format!("{long}13")).unwrap(),
        format!("line 1, byte {}: expected …2, got …3", long.len() + 2)
    );
}

#[test]
fn decodes_a_large_utf16_answer_but_no_output() {
    let text = "답 😀 12\r\n".repeat(CHUNK as usize);
    let saved = format!("\u{feff}{text}");
    let saved: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(summary(Mode::Lines, &saved, &text), None);
    assert!(summary(Mode::Lines, &text, &saved).is_some());
}

#[test]
fn a_tolerance_may_be_only_absolute_only_relative_or_spare_integers() {
    for (absolute, relative, exact_integers, expected, actual, passes) in [
        (0.01, 0.0, false, "1000.0", "1001.0", false),
        (0.0, 0.01, false, "1000.0", "1001.0", true),
        (0.01, 0.0, false, "0", "0.001", true),
        (0.0, 0.01, false, "0", "0.001", false),
        (1e-6, 1e-6, false, "5000000 0.5", "5000001 0.5000001", true),
        (1e-6, 1e-6, true, "5000000 0.5", "5000001 0.5000001", false),
        (1e-6, 1e-6, true, "-5000000 0.5", "-5000000 0.5000001", true),
    ] {
        let rule = Rule {
            tolerance: Some(super::Tolerance { absolute, relative }),
            exact_integers,
            ..Rule::default()
        };
        let found = rule.accepts(expected.as_bytes(), actual.as_bytes());
        assert_eq!(found, passes, "{rule:?} {actual}");
    }
}

#[test]
fn only_a_difference_in_rounding_suggests_a_tolerance() {
    for (expected, actual, suggests) in [
        ("99.0000000000", "99", true),
        ("0.333333", "0.33333333", true),
        ("1000000", "1000001", false),
        ("1.5", "900", false),
        ("1.5", "", false),
    ] {
        let summary = summary(Mode::Lines, expected, actual).unwrap();
        assert_eq!(summary.contains("--tolerance"), suggests, "{summary}");
    }
}

#[test]
fn a_tolerance_of_one_or_more_is_taken_for_a_typo() {
    let warning = |error| {
        let rule = Rule {
            tolerance: Some(super::Tolerance::either(error)),
            ..Rule::default()
        };
        rule.warning().unwrap_or_default()
    };
    assert!(warning(1e9).ends_with("1e-9?") && warning(1.0).ends_with("1e-6?"));
    assert_eq!(warning(0.5), "");
}
