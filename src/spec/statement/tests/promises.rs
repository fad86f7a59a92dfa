//! Promises that become an option or a requirement.

use super::*;

/// The description of a page after its first line, which must have nothing unread.
#[track_caller]
fn rest(input: &str, sample: &str) -> String {
    let statement = markdown("Crates.", input, sample);
    assert_eq!(statement.unread, [""; 0], "{input}");
    bare(&statement).split_once(" / ").unwrap().1.to_owned()
}

#[test]
fn of_a_list() {
    for (promise, sample, expected) in [
        (
            "At least one of them is odd.",
            "2\n1 2",
            "any(v % 2 == 1 for v in a)",
        ),
        (
            r"$a_i \le 3$ for some $i$.",
            "2\n1 9",
            "any(v <= 3 for v in a)",
        ),
        (
            "$a_i$ is not a multiple of $7$.",
            "2\n1 9",
            "all(v % 7 != 0 for v in a)",
        ),
        (
            r"There is an $i$ such that $a_i \ge 5$.",
            "2\n1 9",
            "any(5 <= v for v in a)",
        ),
        (
            "$a_i = 1, 5, 9$.",
            "2\n1 9",
            "all(v in (1, 5, 9) for v in a)",
        ),
        (
            "No two adjacent elements are equal.",
            "2\n1 9",
            "all(a[j] != a[j + 1] for j in 0..n - 2)",
        ),
        (
            "Each integer from $1$ to $2$ occurs at least once.",
            "2\n1 2",
            "all(count(a, v) >= 1 for v in 1..2)",
        ),
        (
            r"$a_i = 1$ or $5 \le a_i \le 9$.",
            "2\n1 9",
            "all(v == 1 or 5 <= v and v <= 9 for v in a)",
        ),
    ] {
        let expected = format!("a: list(n, int(1, 50)) / require {expected}");
        assert_eq!(rest(&format!("{LIST}. {promise}"), sample), expected);
    }
}

#[test]
fn of_a_grid_and_of_a_text() {
    let size = r"The first line contains an integer $n$ ($1 \le n \le 26$).";
    for (input, sample, expected) in [
        (
            r"Each of the next $n$ lines contains $n$ integers $a_{i,j}$ ($0 \le a_{i,j} \le 9$, $a_{i,j} = a_{j,i}$, $a_{i,i} = 0$).",
            "2\n0 3\n3 0",
            "a: grid(n, n, int(0, 9)) / require all(a[r][c] == a[c][r] for r in 0..n - 1 for c in 0..r) / require all(a[r][r] == 0 for r in 0..n - 1)",
        ),
        (
            "The second line has a string $s$ of length $n$ that consists of the first $n$ lowercase English letters.",
            "2\nba",
            r#"s: string(n, "a-z") / require all(index(c) < n for c in s)"#,
        ),
        (
            "The second line has a string $s$ of length $n$ that consists of digits and dots. Its first character is `.`.",
            "2\n.5",
            r#"s: string(n, ".0-9") / require s[0] == ".""#,
        ),
        (
            r"Each of the next $n$ lines has integers $k$ and $b_1, \dots, b_k$ ($0 \le k \le 5$, $1 \le b_i \le 1, 000$).",
            "2\n0\n2 4 4",
            "repeat n { / k: int(0, 5), b: list(k, int(1, 1000)) / }",
        ),
    ] {
        assert_eq!(rest(&format!("{size} {input}"), sample), expected);
    }
}

#[test]
fn of_a_graph() {
    let input = r"The first line has two integers $n$ and $m$ ($1 \le n, m \le 9$). Each of the next $m$ lines has two integers $a$ and $b$ ($1 \le a, b \le n$).";
    for (promise, options) in [
        (
            "From any depot one can drive to any other depot using the roads.",
            "connected",
        ),
        (
            "Roads are one-way. There is a route from city $1$ to city $n$.",
            "directed, reaches_last",
        ),
        (
            "The graph is simple. The degree of each vertex is at most $3$.",
            "simple, max_degree = 3",
        ),
        ("The graph is bipartite.", "bipartite"),
    ] {
        let expected = format!("edges: graph(n, m, {options})");
        assert_eq!(
            rest(&format!("{input} {promise}"), "3 2\n1 2\n2 3"),
            expected
        );
    }
}

#[test]
fn a_letter_below_a_name_need_not_be_an_index() {
    let constraints = [
        r"$1 \le H, W \le 9$",
        r"$1 \le P_h \le H$",
        r"$1 \le P_w \le W$",
    ];
    assert_complete(
        &atcoder(&constraints, "H W\nP_h P_w", "2 2\n1 1"),
        "H: int(1, 9), W: int(1, 9) / P_h: int(1, H), P_w: int(1, W)",
    );
    let constraints = [r"$1 \le N, S_X, X_i \le 9$", r"$S_X \ne X_i$"];
    assert_complete(
        &atcoder(&constraints, "N S_X\nX_1 \\dots X_N", "1 2\n1"),
        "N: int(1, 9), S_X: int(1, 9) / X: list(N, int(1, 9)) / require all(S_X != v for v in X)",
    );
}

#[test]
fn a_likely_reading_is_used_but_stays_unread() {
    let input = r"The first line has an integer $n$ ($1 \le n \le 9$). Each of the next $n$ lines has $n$ characters: `.` denotes the floor, and `C` denotes a crate. There is at least one crate.";
    let statement = markdown("", input, "2\nC.\nCC");
    assert!(bare(&statement).ends_with(r#"grid(n, n, ".C", at_least_one = "C")"#));
    assert_eq!(statement.unread, ["There is at least one crate."]);
}

#[test]
fn a_total_number_of_things_bounds_their_count() {
    let input = r"The first line has the number of test cases $t$ ($1 \le t \le 9$). The first line of each test case has $n$ ($1 \le n \le 9$) — the number of crates. The second line has $n$ integers $a_i$ ($1 \le a_i \le 9$) — the weights of the crates. The total number of crates in all test cases does not exceed $20$.";
    assert!(rest(input, "1\n2\n3 4").ends_with("} / require sum(n) <= 20"));
}

#[test]
fn the_last_word_before_the_end_of_the_file_is_no_sentinel() {
    let input = "Each line contains a word of lowercase letters. The input ends with EOF.";
    let statement = markdown("", input, "kiwi\nfig\nplum");
    assert!(bare(&statement).contains("until end"));
    assert!(statement.unread[0].ends_with("[the length of s is a guess]"));
}
