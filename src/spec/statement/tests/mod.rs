//! Statements written for these tests, in the style of each judge.

mod korean;
mod pages;
mod promises;
mod wordings;

use super::{Refusal, Statement};

/// The description without comments, on one line.
fn bare(statement: &Statement) -> String {
    let lines = statement.description.iter().flat_map(|text| text.lines());
    let code = lines.map(|line| line.split("  # ").next().unwrap().trim());
    code.collect::<Vec<_>>().join(" / ")
}

fn markdown(legend: &str, input: &str, sample: &str) -> Statement {
    let page = format!(
        "{legend}\n\n## Input\n\n{input}\n\n## Output\n\nPrint the answer.\n\n## Example\n\nInput:\n\n```\n{sample}\n```\n\nOutput:\n\n```\n1\n```\n"
    );
    Statement::read(&page).unwrap()
}

fn with_output(output: &str, answer: &str) -> Statement {
    let page = format!(
        "# Input\n\n{LIST}.\n\n# Output\n\n{output}\n\n```input1\n1\n1\n```\n\n```output1\n{answer}\n```"
    );
    Statement::read(&page).unwrap()
}

fn atcoder(constraints: &[&str], format: &str, sample: &str) -> Statement {
    let items: String = constraints
        .iter()
        .map(|it| format!("<li>{}</li>", it.replace('<', "&lt;")))
        .collect();
    let page = format!(
        "<h3>Constraints</h3><ul>{items}</ul><h3>Input</h3><p>Input is given from Standard Input in the following format:</p><pre>{format}</pre><h3>Output</h3><p>Print it.</p><h3>Sample Input 1</h3><pre>{sample}</pre><h3>Sample Output 1</h3><pre>1</pre>"
    );
    Statement::read(&page).unwrap()
}

#[track_caller]
fn assert_complete(statement: &Statement, expected: &str) {
    assert_eq!(
        (bare(statement).as_str(), &statement.unread[..]),
        (expected, &[][..])
    );
}

#[test]
fn format_blocks() {
    for (constraints, format, sample, expected) in [
        (
            &[
                r"$1 \le K \le N \le 2 \times 10^5$",
                r"$|A_i| \le 10^9$",
                r"$A_i \ne A_j$ if $i \ne j$.",
            ][..],
            "N K\nA_1 A_2 \\ldots A_N",
            "3 2\n5 -1 7",
            "N: int(1, 2e5), K: int(1, N) / A: list(N, int(-1e9, 1e9), distinct)",
        ),
        (
            &[
                r"$2 \le N \le 9$",
                r"$1 \le u_i < v_i \le N$",
                r"$1 \le w_i \le 5$",
                "The given graph is a tree.",
            ],
            "N\nu_1 v_1 w_1\n\\vdots\nu_{N-1} v_{N-1} w_{N-1}",
            "3\n1 2 4\n1 3 5",
            "N: int(2, 9) / edges: tree(N, ordered, weight = int(1, 5))",
        ),
        (
            &[
                r"$1 \le H, W \le 50$",
                "$C_{i,j}$ is \".\", \"#\" or \"S\".",
                "There is exactly one \"S\".",
            ],
            "H W\nC_{1,1}C_{1,2}\\dots C_{1,W}\n:\nC_{H,1}C_{H,2}\\dots C_{H,W}",
            "2 3\n.#S\n...",
            r##"H: int(1, 50), W: int(1, 50) / C: grid(H, W, ".#S", exactly_one = "S")"##,
        ),
        (
            &[
                r"$1 \le N \le 100$",
                r"$0 \le X_1 < X_2 < \dots < X_N \le 10^9$",
                r"$1 \le L_i \le 3$",
                r"$1 \le B_{i,j} \le N$",
            ],
            "N\nX_1 \\dots X_N\nL_1 B_{1,1} \\dots B_{1,L_1}\n\\vdots\nL_N B_{N,1} \\dots B_{N,L_N}",
            "2\n0 4\n1 2\n3 1 1 2",
            "N: int(1, 100) / X: list(N, int(0, 1e9), distinct, sorted) / repeat N { / L: int(1, 3), B: list(L, int(1, N)) / }",
        ),
        (
            &[r"$2 \le N \le 16$", r"$1 \le D_{i,j} \le 9$"],
            "N\nD_{1,2} \\dots D_{1,N}\n\\vdots\nD_{N-1,N}",
            "3\n1 2\n3",
            "N: int(2, 16) / repeat N - 1 as i { / D: list(N - i, int(1, 9)) / }",
        ),
        (
            &[
                r"$1 \le T \le 10^5$",
                r"$1 \le N$",
                "$S$ is a string of length $N$ consisting of lowercase English letters.",
                "The sum of $N$ over all test cases is at most $10^6$.",
            ],
            "T\n\\mathrm{case}_1\n\\vdots\n\\mathrm{case}_T</pre><p>Each case is in the following format:</p><pre>N\nS",
            "2\n2\nab\n1\nz",
            r#"T: int(1, 1e5) / repeat T { / N: int(1, 1e6) / S: string(N, "a-z") / } / require sum(N) <= 1e6"#,
        ),
        (
            &[
                r"$1 \le Q \le 99$",
                r"$1 \le l \le r \le 50$",
                r"$0 \le x < 2^{30}$",
                "There is at least one query of the second type.",
            ],
            "Q\n\\text{query}_1\n\\vdots\n\\text{query}_Q</pre><pre>1 x</pre><pre>2 l r",
            "2\n1 0\n2 3 4",
            r#"Q: int(1, 99) / let kind_2 = 0 / repeat Q { / either { / "1", x: int(0, 2^30 - 1) / "2", l: int(1, 50), r: int(l, 50) / kind_2 += 1 / } / } / require kind_2 > 0"#,
        ),
        (
            &[
                "$N$ は $1$ 以上 $100$ 以下の偶数",
                "$P$ は $(1, 2, \\ldots, N)$ の順列",
                "入力はすべて整数",
            ],
            "N\nP_1 \\cdots P_N",
            "2\n2 1",
            "N: int(1, 100) / require N % 2 == 0 / P: permutation(N)",
        ),
    ] {
        assert_complete(&atcoder(constraints, format, sample), expected);
    }
}

#[test]
fn prose() {
    for (input, sample, expected) in [
        (
            r"The first line contains one integer $t$ ($1 \le t \le 10^4$) — the number of test cases. The first line of each test case contains two integers $n$ and $k$ ($1 \le k \le n \le 2 \cdot 10^5$). The second line contains $n$ distinct integers $a_1, a_2, \ldots, a_n$ ($1 \le a_i \le 10^9$) — the weights of the crates. It is guaranteed that the sum of $n$ over all test cases does not exceed $2 \cdot 10^5$.",
            "2\n2 1\n4 5\n1 1\n9",
            "t: int(1, 1e4) / repeat t { / n: int(1, 2e5), k: int(1, n) / a: list(n, int(1, 1e9), distinct) / } / require sum(n) <= 2e5",
        ),
        (
            r"The first line contains integers $n$ and $m$ ($2 \le n \le 500$, $n - 1 \le m \le 1000$). Each of the next $m$ lines contains two integers $u$ and $v$ ($1 \le u, v \le n$). The graph is connected and has no loops, but it may contain multiple edges.",
            "2 2\n1 2\n2 1",
            "n: int(2, 500), m: int(n - 1, 1000) / edges: graph(n, m, connected, no_loops)",
        ),
        (
            r#"The first line has two integers $n$ and $q$ ($1 \le n, q \le 9$). Then there are $q$ lines. Each line is either "1 $k$ $x$" or "2 $a$ $b$" ($1 \le k \le n$, $1 \le x \le 99$, $1 \le a \le b \le n$)."#,
            "5 2\n1 1 20\n2 2 4",
            r#"n: int(1, 9), q: int(1, 9) / repeat q { / either { / "1", k: int(1, n), x: int(1, 99) / "2", a: int(1, n), b: int(a, n) / } / }"#,
        ),
        (
            r"The only line has a string of length $n$ ($1 \le n \le 10^6$) that consists of characters a–z.",
            "kiwi",
            r#"s: string(int(1, 1e6), "a-z")"#,
        ),
        (
            r"The only line contains an integer $x$ ($1 \le x < 10^{100}$).",
            "12",
            r#"x: string(int(1, 100), "0-9") / require x != "0" / require len(x) == 1 or x[0] != "0""#,
        ),
        (
            "첫째 줄에 상자의 개수 N(1 ≤ N ≤ 100,000)이 주어진다. 둘째 줄부터 N개의 줄에 상자의 무게가 주어진다. 무게는 1,000보다 작거나 같은 자연수이다.",
            "2\n5\n70",
            r#"N: int(1, 1e5) / x: list(N, int(1, 1000), sep = "newline")"#,
        ),
        (
            "입력은 여러 개의 테스트 케이스로 이루어져 있다. 각 테스트 케이스는 한 줄로 이루어져 있으며, 두 정수 A와 B가 주어진다. (0 < A, B < 10) 입력의 마지막 줄에는 0 0이 주어진다.",
            "1 2\n3 4\n0 0",
            r#"repeat int(1, 100) until "0 0" { / A: int(1, 9), B: int(1, 9) / }"#,
        ),
    ] {
        assert_complete(&markdown("Crates.", input, sample), expected);
    }
}

const LIST: &str = r"The first line contains an integer $n$ ($1 \le n \le 50$). The second line contains $n$ integers $a_1, \dots, a_n$ ($1 \le a_i \le 50$)";

#[test]
fn a_promise_that_is_not_understood_is_unread() {
    for promise in [
        "It is guaranteed that an answer exists.",
        "No three of them are in arithmetic progression.",
        "The array is a mountain.",
        "At least one of the numbers is a perfect square.",
        "For each $j$ there is an $i$ such that $a_i = j$.",
        "Adjacent numbers have different parity.",
        "The values may repeat, but never twice in a row.",
        r"$a_1 \oplus a_2 = 3$.",
        r"If $n$ is odd, then $a_1 \le 3$.",
        // The sample breaks this one.
        "All the numbers are even.",
    ] {
        let statement = markdown("Crates.", &format!("{LIST}. {promise}"), "3\n1 2 1");
        assert_eq!(
            statement.unread.len(),
            1,
            "{promise}: {:?}",
            statement.unread
        );
        assert_eq!(
            bare(&statement),
            "n: int(1, 50) / a: list(n, int(1, 50))",
            "{promise}"
        );
    }
    for ending in [
        ", no two of which are adjacent.",
        " — the heights, such that the first is the lowest.",
        " whose product is a square.",
    ] {
        let statement = markdown("Crates.", &format!("{LIST}{ending}"), "3\n1 4 9");
        assert!(
            statement.unread[0].ends_with(ending),
            "{:?}",
            statement.unread
        );
    }
}

#[test]
fn the_legend_is_searched_for_promises() {
    let with = |legend: &str| markdown(legend, &format!("{LIST}."), "3\n1 3 2");
    let promise = "It is guaranteed that the crates can be stacked.";
    assert_eq!(
        with(&format!("There are crates. {promise}")).unread,
        [promise]
    );
    assert_eq!(with("No two crates have equal weights.").unread.len(), 1);
    for promise in [
        "Such a crate will always exist.",
        "No two wooden crates have a common point.",
        "There will always be a crate that fits.",
    ] {
        assert_eq!(with(promise).unread, [promise]);
    }
    let promise = "항상 조건에 맞는 상자를 고를 수 있다.";
    let input = "첫째 줄에 상자의 개수 N(1 ≤ N ≤ 50)이 주어진다.";
    assert_eq!(markdown(promise, input, "3").unread, [promise]);
    assert_complete(
        &with("You are given a permutation $a$ of length $n$."),
        "n: int(1, 50) / a: permutation(n)",
    );
    assert!(with("Find two crates with distinct weights.").is_complete());
}

#[test]
fn a_graph_gets_the_promises_of_the_legend() {
    let input = r"The first line has two integers $n$ and $m$ ($1 \le n, m \le 9$). Each of the next $m$ lines has two integers $a$ and $b$ ($1 \le a, b \le n$).";
    let with = |legend: &str| markdown(legend, input, "3 3\n1 2\n2 3\n1 3");
    assert_complete(
        &with("You are given flights with no directed cycles."),
        "n: int(1, 9), m: int(1, 9) / edges: graph(n, m, directed, acyclic)",
    );
    assert_complete(
        &with("Answer the queries."),
        "n: int(1, 9), m: int(1, 9) / repeat m { / a: int(1, n), b: int(1, n) / }",
    );
    assert!(!with("You are given a graph without cycles.").is_complete());
}

#[test]
fn a_permission_does_not_hide_the_promise_before_it() {
    let input = "첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 둘째 줄에 N개의 정수가 주어진다. 이 수는 -5 이상 5 이하이다. 이 수는 모두 다르고, 음수만 있을 수도 있다.";
    assert_complete(
        &markdown("", input, "2\n1 2"),
        "N: int(1, 9) / a: list(N, int(-5, 5), distinct)",
    );
}

#[test]
fn a_missing_bound_is_marked_as_a_guess() {
    let statement = markdown("", "The only line contains a positive integer $n$.", "42");
    assert!(statement.description.unwrap().contains("int(1, 100)"));
    assert!(statement.unread[0].ends_with("[the upper bound of n is a guess]"));
}

#[test]
fn an_unknown_layout_leaves_every_sentence_unread() {
    let statement = markdown("", "Som vanligt. Talen är små.", "3\n1 2 3");
    assert!(statement.description.is_some());
    assert_eq!(statement.unread[1..], ["Som vanligt.", "Talen är små."]);
}
