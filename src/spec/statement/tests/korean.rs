//! Korean statements, which often leave values unnamed and set symbols like variables.

use super::*;

#[test]
fn layouts_and_promises() {
    for (input, sample, expected) in [
        (
            "첫째 줄에 문자열이 주어진다. 문자열은 L과 R로만 이루어져 있으며, 최대 30글자이다.",
            "LRL",
            r#"s: string(int(1, 30), "LR")"#,
        ),
        (
            "첫째 줄에 대문자 K와 Q로만 이루어진 단어가 주어진다. 단어의 길이는 9 이하이다.",
            "KQK",
            r#"s: string(int(1, 9), "KQ")"#,
        ),
        (
            "첫째 줄에 알파벳 소문자와 공백으로만 이루어진 문장이 주어진다. 문장의 길이는 80을 넘지 않는다.",
            "red crate",
            r#"s: line(int(1, 80), "a-z")"#,
        ),
        (
            "첫째 줄에 N(1 ≤ N ≤ 50)이 주어진다. 둘째 줄에는 수열이 주어진다. 수열의 원소는 99 이하의 자연수이고, 적어도 하나는 짝수이다.",
            "3\n1 2 3",
            "N: int(1, 50) / a: list(N, int(1, 99)) / require any(v % 2 == 0 for v in a)",
        ),
        (
            "총 다섯줄에 걸쳐 자연수가 주어진다. 이 수는 9 이하이다.",
            "1\n2\n3\n4\n5",
            r#"x: list(5, int(1, 9), sep = "newline")"#,
        ),
        (
            "첫째 줄에 세 개의 정수(1 또는 2)가 주어진다.",
            "1 2 2",
            "x: int(1, 2), x2: int(1, 2), x3: int(1, 2)",
        ),
        (
            "첫째 줄에 P와 Q가 주어진다. (1 ≤ P, Q ≤ 9) P와 Q는 서로소이다.",
            "2 3",
            "P: int(1, 9), Q: int(1, 9) / require gcd(P, Q) == 1",
        ),
        (
            "첫째 줄에 세 자리 자연수 N이 주어진다.",
            "123",
            "N: int(100, 999)",
        ),
        (
            "첫째 줄에 n이 주어진다. n은 500보다 작거나 같은 자연수 또는 0이다.",
            "7",
            "n: int(0, 500)",
        ),
        (
            "첫째 줄에 A, B, C가 주어진다. A, B는 모두 정수이며, C는 자연수이다. (-9 ≤ A, B ≤ 9, C ≤ 5)",
            "1 2 3",
            "A: int(-9, 9), B: int(-9, 9), C: int(1, 5)",
        ),
        (
            "입력은 여러 개의 테스트 케이스로 이루어져 있다. 테스트 케이스의 개수는 5,000개를 넘지 않는다. 각 테스트 케이스는 한 줄로 이루어져 있고, 정수 n(1 ≤ n ≤ 9)이 주어진다. 입력의 마지막엔 -1이 주어진다.",
            "4\n5\n-1",
            r#"repeat int(1, 5000) until "-1" { / n: int(1, 9) / }"#,
        ),
    ] {
        assert_complete(&markdown("상자.", input, sample), expected);
    }
}
