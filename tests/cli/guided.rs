//! Guided search, with real instrumented builds.

use crate::support::{Desk, have};

const PROBLEM: &str = r#"input = "a: int(1, 1e9), b: int(1, 1e9)"
reference = "right.c"
"#;
const RIGHT: &str = r#"#include <stdio.h>
int main(void) { puts("0"); }"#;

/// Neither value can be guessed from the constants, and the answers give no hint. Only comparisons lead there.
const WRONG: [(&str, &str, &str); 3] = [
    (
        "gcc",
        "wrong.c",
        r#"#include <stdio.h>
int main(void) {
    long long a, b, key = 1;
    scanf("%lld %lld", &a, &b);
    for (int i = 0; i < 17; i++) key = key * 3 + i;
    printf("%d\n", a == key && b == key + a / 2);
}"#,
    ),
    (
        "python3",
        "wrong.py",
        "from __future__ import annotations
a, b = map(int, input().split())
key = 1
for i in range(17):
    key = key * 3 + i % 99
print(1 if 0 < a == key and b == key + a // 2 else 0)",
    ),
    (
        "java",
        "Main.java",
        "public class Main {
    public static void main(String[] args) throws Exception {
        String[] words = new String(System.in.readAllBytes()).trim().split(\" \");
        Integer a = Integer.valueOf(words[0]), b = Integer.valueOf(words[1]);
        int key = 1;
        for (int i = 0; i < 17; i++) { key = key * 3 + i; }
        java.io.PrintWriter out = new java.io.PrintWriter(System.out);
        out.println(a != null && a == key && b == key + a / 2 ? 1 : 0);
        out.close();
    }
}",
    ),
];

#[test]
fn comparisons_lead_to_a_bug_in_each_instrumented_language_at_any_number_of_workers() {
    for (tool, name, source) in WRONG {
        if !have("gcc") || !have(tool) {
            continue;
        }
        let desk = Desk::new();
        desk.write("problem.toml", PROBLEM)
            .write("right.c", RIGHT)
            .write(name, source);
        // A count makes the search repeatable, but gives plain generation a longer start.
        let budget = if tool == "gcc" {
            "-n 6000"
        } else {
            "--time 2m"
        };
        let search = |jobs: u32| {
            let line = format!(
                "stress {name} --seed 1 {budget} --no-shrink --json -j {jobs} --cases {jobs}"
            );
            let report = desk.run(&line).exits(1).json();
            let failure = &report["failures"][0];
            [&report["tried"], &failure["input"], &failure["strategy"]].map(Clone::clone)
        };
        let found = search(2);
        assert!(
            found[2] == "branches" || found[2] == "boundaries",
            "{name}: {found:?}"
        );
        if tool == "gcc" {
            assert_eq!(search(1), found);
        }
    }
}
