//! Whole pages: their forms, their rules for answers, and those that are no statement.

use super::*;

const SAVED_AND_COPIED: [(&str, &str); 9] = [
    (
        "codeforces.html",
        include_str!("../../../../tests/fixtures/statements/codeforces.html"),
    ),
    (
        "codeforces.txt",
        include_str!("../../../../tests/fixtures/statements/codeforces.txt"),
    ),
    (
        "doubled.txt",
        include_str!("../../../../tests/fixtures/statements/doubled.txt"),
    ),
    (
        "atcoder.html",
        include_str!("../../../../tests/fixtures/statements/atcoder.html"),
    ),
    (
        "atcoder.txt",
        include_str!("../../../../tests/fixtures/statements/atcoder.txt"),
    ),
    (
        "cses.html",
        include_str!("../../../../tests/fixtures/statements/cses.html"),
    ),
    (
        "cses.txt",
        include_str!("../../../../tests/fixtures/statements/cses.txt"),
    ),
    (
        "baekjoon.html",
        include_str!("../../../../tests/fixtures/statements/baekjoon.html"),
    ),
    (
        "baekjoon.txt",
        include_str!("../../../../tests/fixtures/statements/baekjoon.txt"),
    ),
];

#[test]
fn one_problem_reads_the_same_from_every_site_and_browser() {
    for (name, page) in SAVED_AND_COPIED {
        let statement = Statement::read(&page.replace('\n', "\r\n")).unwrap();
        let expected = "n: int(1, 2e5), k: int(1, n) / a: list(n, int(-1e9, 1e9))";
        assert_eq!(
            (
                bare(&statement).to_lowercase().as_str(),
                &statement.unread[..]
            ),
            (expected, &[][..]),
            "{name}"
        );
        let sample = &statement.samples[0];
        assert_eq!(
            (sample.input.as_str(), sample.answer.as_deref()),
            ("4 2\n5 -1 7 3\n", Some("10\n")),
            "{name}"
        );
        assert_eq!(
            statement.time_limit.unwrap().replace(".00", ""),
            "2s",
            "{name}"
        );
        assert_eq!(statement.memory_limit.unwrap(), "512MiB", "{name}");
    }
}

#[test]
fn stray_spaces_in_a_copy_do_not_change_its_samples() {
    let copies = SAVED_AND_COPIED.iter().filter(|it| it.0.ends_with(".txt"));
    for (name, page) in copies {
        for spaced in [format!("{page} \n"), page.replace('\n', " \n")] {
            let samples = Statement::read(&spaced).unwrap().samples;
            assert_eq!(
                (samples[0].input.as_str(), samples[0].answer.as_deref()),
                ("4 2\n5 -1 7 3\n", Some("10\n")),
                "{name}"
            );
        }
    }
}

#[test]
fn a_flattened_power_of_two_is_unclear() {
    let page = "Input\nThe only line contains an integer x (1≤x≤230).\nOutput\nPrint it.\nExample\nInput\n5\nOutput\n5\n";
    let statement = Statement::read(page).unwrap();
    assert_eq!(bare(&statement), "x: int(1, 2^30)");
    assert!(
        statement.unread[0].ends_with("[2^30 may be 230]"),
        "{:?}",
        statement.unread
    );
}

#[test]
fn rules_for_answers() {
    let plain = with_output("Print the sum.", "1");
    assert_eq!(
        (plain.tolerance, plain.ignores_case, plain.several_answers),
        (None, false, None)
    );
    let real = with_output(
        "Its absolute or relative error must not exceed $10^{-6}$. So `1.0000001` is also accepted.",
        "1.0",
    );
    assert_eq!(
        (real.tolerance.as_deref(), real.several_answers),
        (Some("1e-6"), None)
    );
    assert!(
        with_output("Print it with enough precision.", "1.0")
            .several_answers
            .is_some()
    );
    let rounded = with_output("Print it accurate to at least four decimal places.", "1.0");
    assert_eq!(rounded.tolerance.as_deref(), Some("1e-4"));
    let cased = with_output("You may print each letter in any case.", "YES");
    assert!(cased.ignores_case && cased.several_answers.is_none());
    for several in [
        "If there are several solutions, print any of them.",
        "You can print the crates in any order.",
        "Print the crates in the arbitrary order.",
        "If the crates can be sorted lexicographically, output any such order (output the first crate first).",
        "답이 여러 가지라면 아무거나 출력한다.",
        "If some weight fits, print such a weight.",
        "そのような重さを 1 個出力せよ。",
        "The heavier crate would also be accepted.",
        "条件を満たしていれば正解となる。",
    ] {
        assert_eq!(
            with_output(several, "1").several_answers.as_deref(),
            Some(several)
        );
    }
    for built in ["Print a good order of the crates.", "Output a permutation."] {
        assert_eq!(
            with_output(built, "2 1").several_answers.as_deref(),
            Some(built)
        );
    }
    let respelled = with_output("Words like yEs and YES will also be accepted.", "YES");
    assert_eq!(respelled.several_answers, None);
    assert!(
        with_output("If there are several answers, print the smallest one.", "1")
            .several_answers
            .is_none()
    );
    let interactive = with_output("This is an interactive problem.", "? 1");
    assert!(
        interactive.is_interactive && interactive.samples.is_empty() && !interactive.is_complete()
    );
}

#[test]
fn other_pages_are_refused() {
    for page in ["", "<p>404</p>", "int main() {}", "# Notes\n\nBuy milk."] {
        assert_eq!(Statement::read(page).unwrap_err(), Refusal::NoInputSection);
    }
    assert_eq!(
        Statement::read("Output\nPrint 7.").unwrap_err(),
        Refusal::NoInput
    );
    let endless = format!("Input\n{}", "It is so. ".repeat(2000));
    assert_eq!(Statement::read(&endless).unwrap_err(), Refusal::TooLong);
}

#[test]
fn a_long_run_of_one_symbol_is_not_searched_for_doubled_formulas() {
    let refusal = Statement::read(&"<".repeat(20_000)).unwrap_err();
    assert_eq!(refusal, Refusal::NoInputSection);
}

#[test]
fn damaged_pages_do_not_panic() {
    for (_, page) in &SAVED_AND_COPIED[..4] {
        let cuts = page
            .char_indices()
            .map(|(at, _)| at)
            .step_by(page.len() / 6);
        for cut in cuts {
            let _ = Statement::read(&format!(
                "{}{}",
                &page[..cut],
                page[cut..].chars().skip(9).collect::<String>()
            ));
        }
    }
    for opening in ["(", "{", "|", "\\frac{", "<b>", "a_{", "1≤", "$"] {
        assert!(
            !markdown(
                "",
                &format!("The first line has ${} n$.", opening.repeat(300)),
                "1"
            )
            .is_complete()
        );
    }
}

#[test]
fn copying_loses_no_index_and_no_power() {
    for (input, sample, expected) in [
        (
            "N M\nA1 B1\n⋮\nAN−1 BN−1\nC1 … CM\nConstraints\n2≤N≤2×105,1≤M≤103\n1≤Ai<Bi≤N\n1≤Ci≤NM\nCi≤Ci+1",
            "2 2\n1 2\n3 4",
            "N: int(2, 2e5), M: int(1, 1000) / edges: tree(N, ordered) / C: list(M, int(1, N * M), sorted)",
        ),
        (
            "H W\nA1,1 … A1,W\n⋮\nAH,1 … AH,W\nConstraints\n1≤H,W≤50\n0≤Ai,j≤231−1",
            "1 2\n5 6",
            "H: int(1, 50), W: int(1, 50) / A: grid(H, W, int(0, 2^31 - 1))",
        ),
        (
            "The first line has an integer n (1≤n≤105). The next has n integers a1,a2,…,an (1≤ai≤109), as an array.",
            "1\n7",
            "n: int(1, 1e5) / a: list(n, int(1, 1e9))",
        ),
    ] {
        let page = format!(
            "signed in as x_y\nInput\n{input}\nOutput\nPrint it.\nSample Input 1\n{sample}\nSample Output 1\n1\n"
        );
        assert_complete(&Statement::read(&page).unwrap(), expected);
    }
}

#[test]
fn entities_left_in_a_sample_are_decoded() {
    let input =
        "The only line has a string $s$ ($1 \\le |s| \\le 9$) that consists of `<` and `>`.";
    assert_eq!(markdown("", input, "&lt;&gt;").samples[0].input, "<>\n");
    let marked = r#"<span class="tex-font-style-tt">&lt;</span>&gt;"#;
    assert_eq!(markdown("", input, marked).samples[0].input, "<>\n");
}

/// Chromium copies the hidden MathML of a KaTeX formula too, a token to a line.
#[test]
fn katex_copied_with_its_mathml() {
    let page = [
        "Constraints\n2\n≤\n𝑁\n≤\n10\n5\n2≤N≤10 \n5\n \n",
        "1\n≤\n𝐴\n𝑖\n≤\n𝑁\n+\n1\n2\n1≤A \ni\n\u{200b}\n ≤ \n2\nN+1\n\u{200b}\n \n",
        "𝑁\n≠\n105\nN\u{e020}\n=105\n",
        "Input\nInput is given in the following format:\n\n𝑁\nN\n",
        "𝐴\n1\nA \n1\n\u{200b}\n  \n…\n… \n𝐴\n𝑁\nA \nN\n\u{200b}\n \n",
        "Output\nPrint \n𝑁\nN lines.\n\nSample Input 1\n2\n1 1\n",
        "Sample Output 1\n1\n1\n2\n2 crates are left (see below)\n\n",
        "Sample Input 2\n3\n2 2 2\nSample Output 2\nNo\nNo crate is left.\n",
    ];
    let statement = Statement::read(&page.concat()).unwrap();
    assert_complete(
        &statement,
        "N: int(2, 1e5) / require N != 105 / A: list(N, int(1, (N + 1) / 2))",
    );
    let answers = statement.samples.iter().flat_map(|it| it.answer.as_deref());
    assert_eq!(answers.collect::<Vec<_>>(), ["1\n1\n", "No\n"]);
}

#[test]
fn a_copied_answer_goes_on_after_a_blank_line() {
    let page = "Input\nAn integer n (1 ≤ n ≤ 9).\nOutput\nPrint them.\nSample Input 1\n2\nSample Output 1\n1 2\n\n3\n\nAll rights reserved\n";
    let statement = Statement::read(page).unwrap();
    assert_eq!(statement.samples[0].answer.as_deref(), Some("1 2\n\n3\n"));
}
