//! Ways of laying out an input and of promising that the commonest statements do not use.

use super::*;

#[test]
fn korean() {
    for (input, sample, expected) in [
        (
            "첫째 줄에 화분의 개수 N과 용량 K가 주어진다. N은 1 이상 90 이하의 정수이고, K는 1 이상 50 이하의 정수이다. 둘째 줄에는 물의 양이 주어진다. 물의 양은 70 이하의 자연수이다.",
            "3 10\n4 5 6",
            "N: int(1, 90), K: int(1, 50) / a: list(N, int(1, 70))",
        ),
        (
            "첫째 줄에 N과 M(1 ≤ N, M ≤ 9)이 주어진다. 둘째 줄부터 N+1번째 줄까지 Ai(1 ≤ Ai ≤ 5)가 주어진다. N+2번째 줄부터 N+M+1번째 줄까지 Bi(1 ≤ Bi ≤ 7)가 주어진다.",
            "1 2\n5\n6\n7",
            r#"N: int(1, 9), M: int(1, 9) / A: list(N, int(1, 5), sep = "newline") / B: list(M, int(1, 7), sep = "newline")"#,
        ),
        (
            "첫째 줄에 정점의 수 N(2 ≤ N ≤ 99)이 주어진다. 둘째 줄부터 N-1개의 줄에 트리에서 연결된 두 정점과 거리가 주어진다. 거리는 600 이하의 자연수이다.",
            "3\n1 2 500\n1 3 20",
            "N: int(2, 99) / edges: tree(N, weight = int(1, 600))",
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 80)개의 정수가 주어진다. 정수는 -5 이상 5 이하이다.",
            "3 -1 2",
            "a: list(int(1, 80), int(-5, 5))",
        ),
        (
            "첫째 줄에 S, 둘째 줄에 T가 주어진다. (1 ≤ S의 길이 < T의 길이 ≤ 30) 모든 문자열은 알파벳 소문자로만 이루어져 있다.",
            "ab\nabc",
            r#"S: string(int(1, 29), "a-z") / T: string(int(len(S) + 1, 30), "a-z")"#,
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 9)이 주어진다. 둘째 줄에 밧줄의 길이가 짧은 것부터 차례로 주어진다. 밧줄의 길이는 500cm 이하의 자연수이다.",
            "3\n1 40 90",
            "N: int(1, 9) / a: list(N, int(1, 500), sorted)",
        ),
        (
            "첫째 줄에 V와 E가 주어진다. (1 ≤ V ≤ 20, 1 ≤ E ≤ 90) 정점에는 1부터 V까지 번호가 매겨져 있다고 가정한다. V와 E 사이에는 공백이 하나 있다.",
            "3 2",
            "V: int(1, 20), E: int(1, 90)",
        ),
    ] {
        assert_complete(&markdown("상자.", input, sample), expected);
    }
}

#[test]
fn english() {
    for (input, sample, expected) in [
        (
            "Line 1: An integer N (1 <= N <= 50)\n\nLines 2..N+1: An integer H (0 <= H <= 9)",
            "2\n3\n4",
            r#"N: int(1, 50) / H: list(N, int(0, 9), sep = "newline")"#,
        ),
        (
            r"The first line has an integer $n$ ($1 \le n \le 9$) — the number of crates and $k$ ($0 \le k \le 5$) — the number of lids.",
            "2 3",
            "n: int(1, 9), k: int(0, 5)",
        ),
        (
            r"The first line contains an integer n, 1 ≤ n ≤ 50. Then there are n lines, each containing a name (1 to 20 uppercase letters) and an integer score between 0 and 100.",
            "2\nBOB 5\nAL 77",
            r#"n: int(1, 50) / repeat n { / x: string(int(1, 20), "A-Z"), x2: int(0, 100) / }"#,
        ),
        (
            r"The only line contains a string $s$ ($1 \le |s| \le 9$). Each character has an ASCII code between 33 and 126.",
            "a+B",
            "s: string(int(1, 9), ascii)",
        ),
        (
            r"The only line contains integers $n$ and $k$ ($1 \le k \le n \le 99$, $n \bmod k = 1$).",
            "7 3",
            "n: int(1, 99), k: int(1, n) / require n % k == 1",
        ),
    ] {
        assert_complete(&markdown("Crates.", input, sample), expected);
    }
}

#[test]
fn a_promise_after_an_explanation_or_a_permission_is_kept() {
    let edges = r"The first line has integers $n$ and $m$ ($1 \le n, m \le 9$). Each of the next $m$ lines has integers $u$ and $v$ ($1 \le u, v \le n$).";
    for promise in [
        "The graph is connected (that is, it is in one piece), and it has no loops.",
        "The graph has no loops and may contain multiple edges, and it is connected.",
    ] {
        assert_complete(
            &markdown("", &format!("{edges} {promise}"), "2 1\n1 2"),
            "n: int(1, 9), m: int(1, 9) / edges: graph(n, m, connected, no_loops)",
        );
    }
}

#[test]
fn the_data_may_be_presented_in_the_sentence_that_sets_the_task() {
    let input = "첫째 줄부터 셋째 줄까지 한 줄에 하나의 자연수가 주어진다. 자연수는 50 이하이다.";
    assert_complete(
        &markdown(
            "서로 다른 자연수가 주어질 때, 가장 큰 것을 구하시오.",
            input,
            "3\n1\n2",
        ),
        r#"x: list(3, int(1, 50), distinct, sep = "newline")"#,
    );
}

#[test]
fn a_pair_may_be_ruled_out() {
    assert_complete(
        &atcoder(
            &[r"$0 \le A, B \le 9$", r"$(A, B) \ne (0, 0)$"],
            "A B",
            "3 0",
        ),
        "A: int(0, 9), B: int(0, 9) / require (A, B) != (0, 0)",
    );
}

#[test]
fn a_falling_list_may_be_named_by_its_chain() {
    let input = r"The first line has an integer $n$ ($1 \le n \le 9$). The second line has $n$ integers $a_1 \ge a_2 \ge \dots \ge a_n$ ($1 \le a_i \le 5$).";
    assert_complete(
        &markdown("", input, "2\n3 1"),
        "n: int(1, 9) / a: list(n, int(1, 5)) / require all(a[j + 1] <= a[j] for j in 0..n - 2)",
    );
}

#[test]
fn blanks_may_repeat_in_a_list_of_distinct_values() {
    let constraints = [
        r"$1 \le N \le 9$",
        r"$-1 \le A_i \le N$",
        r"$A_i \ne A_j$ if $A_i \ne -1$ and $i \ne j$.",
    ];
    assert_complete(
        &atcoder(&constraints, "N\nA_1 \\dots A_N", "3\n-1 2 -1"),
        "N: int(1, 9) / A: list(N, int(-1, N)) / require all(v == -1 or count(A, v) == 1 for v in A)",
    );
}

#[test]
fn what_is_only_likely_is_written_but_stays_unread() {
    for (input, sample, expected) in [
        (
            "The only line contains the time.",
            "09:30",
            r#"x_hour: int(0, 23, width = 2) + ":" + x_minute: int(0, 59, width = 2)"#,
        ),
        (
            "The first line contains a string of at most 30 lowercase letters. The second line contains another string.",
            "ab\nba",
            r#"s: string(int(1, 30), "a-z") / s2: string(int(1, 30), "a-z")"#,
        ),
        (
            r"The first line has an integer $n$ ($1 \le n \le 9$). Each of the next $n$ lines has $n$ characters: `.` is a free cell, and `#` is a wall. It is guaranteed that the cell $(1, n)$ is free.",
            "2\n#.\n.#",
            r##"n: int(1, 9) / s: grid(n, n, ".#") / require s[0][n - 1] == ".""##,
        ),
        // Letters of no stated case are not taken to have both.
        (
            r"The only line has a string $s$ ($1 \le |s| \le 9$) of Latin letters.",
            "abcdefgh",
            r#"s: string(int(1, 9), "a-z")"#,
        ),
    ] {
        let statement = markdown("Crates.", input, sample);
        assert_eq!(bare(&statement), expected);
        assert!(!statement.is_complete(), "{input}");
    }
}

#[test]
fn a_task_to_construct_has_several_answers_unless_a_rule_picks_one() {
    let has_several = |task: &str, answer: &str| {
        let page = format!(
            "{task}\nInput\nAn integer n (1 ≤ n ≤ 9).\nOutput\nPrint it.\nSample Input 1\n2\nSample Output 1\n{answer}\n"
        );
        Statement::read(&page).unwrap().several_answers.is_some()
    };
    assert!(has_several("Construct a tour of the crates.", "2 1"));
    assert!(!has_several("Construct a tour of the least length.", "7"));
    assert!(!has_several(
        "Construct the lexicographically smallest tour.",
        "1 2"
    ));
}

#[test]
fn an_example_or_a_list_of_steps_has_several_answers_though_the_page_does_not_say_so() {
    let has_several = |output, answer| with_output(output, answer).several_answers.is_some();
    for (output, answer) in [
        ("Print the weights, or -1 if it is impossible.", "3 4"),
        ("Print $n$ weights that satisfy the rules.", "3 4"),
        (
            "Print the least number of swaps, and then each swap.",
            "1\n1 2",
        ),
        (
            "Print $k$. The next $k$ lines have integers $u$, $v$ ($1 ≤ u, v ≤ n$).",
            "1\n1 2",
        ),
        (
            "Print YES if the floor exists, and then draw it.",
            "YES\n#.#\n...",
        ),
        (
            "Construct a stack of crates. Print Yes, and then the crates.",
            "Yes\n2\n1",
        ),
        ("箱の並べ方を構成してください。", "2 1"),
    ] {
        assert!(has_several(output, answer), "{output}");
    }
    for (output, answer) in [
        ("Print the weight, or -1 if it is impossible.", "3"),
        (
            "Print the minimum and maximum weight, or -1 if it is impossible.",
            "3 4",
        ),
        (
            "Print the weights that satisfy the rules in increasing order.",
            "3 4",
        ),
        ("Print the number of swaps for each crate.", "1 2"),
        (
            "Print the lexicographically smallest weights that satisfy the rules.",
            "3 4",
        ),
        (
            "Print Light if it is possible, and Too heavy otherwise.",
            "Too heavy",
        ),
    ] {
        assert!(!has_several(output, answer), "{output}");
    }
}

#[test]
fn the_judges_label_for_a_checker_means_several_answers_unless_there_is_a_tolerance() {
    let has_several = |label: &str, output: &str| {
        let page = format!(
            "상자 성공{label}\n문제\n상자를 고른다.\n입력\n첫째 줄에 N (1 ≤ N ≤ 9)이 주어진다.\n출력\n{output}\n예제 입력 1\n2\n예제 출력 1\n1\n"
        );
        Statement::read(&page).unwrap().several_answers.is_some()
    };
    assert!(has_several("스페셜 저지", "상자를 출력한다."));
    assert!(!has_several("", "상자를 출력한다."));
    assert!(!has_several("스페셜 저지", "오차는 10^-6까지 허용한다."));
}

#[test]
fn a_problem_that_says_it_has_no_input_is_refused() {
    let page = "문제\n상자를 그린다.\n입력\n이 문제는 입력이 없다.\n출력\n상자를 출력한다.\n";
    assert_eq!(Statement::read(page).err(), Some(Refusal::NoInput));
}
