//! What each protocol makes of a checker's exit code and words.

use super::*;

fn kind(ruling: &Ruling) -> &'static str {
    match ruling {
        Ruling::Accepted => "accepted",
        Ruling::Rejected(_) => "rejected",
        Ruling::Scored { passes: true, .. } => "scored",
        Ruling::Scored { .. } => "partial",
        Ruling::Broken(_) => "broken",
    }
}

#[test]
fn reads_every_ending_of_testlib() {
    for (code, stderr, meaning) in [
        (0, "ok 3 numbers", "accepted"),
        (0, "", "accepted"),
        (1, "", "rejected"),
        (1, "wrong answer found 'Sanitizer: '", "rejected"),
        (2, "wrong output format Extra information", "rejected"),
        (3, "FAIL bad answer file", "broken"),
        (3, "", "broken"),
        (4, "", "broken"),
        (5, "wrong answer in an ejudge build", "rejected"),
        (6, "FAIL in an ejudge build", "broken"),
        (8, "unexpected eof Unexpected end of file", "rejected"),
        (0xAC, "ok in a Contester build", "accepted"),
        (7, "points 1.0 best", "accepted"),
        (7, "points 0.5", "partial"),
        (7, "points 40", "scored"),
        (7, "read 2\npoints 3.0 fine", "scored"),
        (7, "points nan", "broken"),
        (
            0,
            "read 1 token\npartially correct (0) wrong sum\n",
            "rejected",
        ),
        (0, "n=3 partially correct (0) wrong sum\n", "rejected"),
        (0, "FAIL count is 0\nok 1 number\n", "accepted"),
        (0, "ok not partially correct (0)", "accepted"),
        (5, "n=3\nwrong answer in an ejudge build", "rejected"),
        (
            1,
            "ok so far\nTraceback (most recent call last):\nKeyError: 1\n",
            "broken",
        ),
        (0, "partially correct (0) poor", "rejected"),
        (3, "partially correct (3) fair", "rejected"),
        (42, "", "broken"),
        (101, "thread 'main' panicked", "broken"),
        (127, "sh: 1: cmp2: not found", "broken"),
        (
            1,
            "Traceback (most recent call last):\nKeyError: 1\n",
            "broken",
        ),
        (1, "Exception in thread \"main\" java.lang.Error", "broken"),
        (
            1,
            "TypeError: x\n    at main\n\nNode.js v20.1.0\n",
            "broken",
        ),
        (2, "panic: oops\n\ngoroutine 1 [running]:\n", "broken"),
        (2, "check.sh: 3: Syntax error: \"fi\" unexpected", "broken"),
    ] {
        let ruling = testlib(code, b"", stderr.as_bytes(), None);
        assert_eq!(kind(&ruling), meaning, "{code} {stderr}");
    }
}

#[test]
fn reads_a_cms_score() {
    for (code, stdout, meaning) in [
        (0, "1.0\n", "accepted"),
        (0, "0\n", "rejected"),
        (0, "0.99\n", "partial"),
        (0, "", "broken"),
        (0, "nan", "broken"),
        (0, "-1", "broken"),
        (0, "100", "broken"),
        (1, "0.0", "broken"),
    ] {
        assert_eq!(
            kind(&cms(code, stdout.as_bytes(), b"")),
            meaning,
            "{stdout}"
        );
    }
}

#[test]
fn every_protocol_gives_partial_points() {
    let earned = |ruling| match ruling {
        Ruling::Scored { passes, score, .. } => (passes, score.out_of(10.0)),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        earned(testlib(7, b"", b"points 3.0 fine", None)),
        (true, 3.0)
    );
    assert_eq!(
        earned(testlib(7, b"", b"points 25", Some(FullScore(100.0)))),
        (false, 2.5)
    );
    assert_eq!(earned(cms(0, b"0.5", b"")), (false, 5.0));
    for (file, points) in [("score.txt", 0.25), ("score_multiplier.txt", 2.5)] {
        let feedback = tempfile::tempdir().unwrap();
        fs::write(feedback.path().join(file), "0.25\n").unwrap();
        assert_eq!(earned(kattis(42, feedback.path(), b"")), (true, points));
    }
}

#[test]
fn a_message_is_one_short_harmless_line() {
    assert_eq!(one_line(b"bad\r\n\n\x1b[2J\n"), r"bad; \x1b[2J");
    assert_eq!(one_line(&[b'x'; 5000]), "x".repeat(MESSAGE) + "…");
}
