//! Guided search, with real instrumented builds.

use crate::support::{Desk, have};

const PROBLEM: &str = r#"input = "a: int(1, 1e9)"
reference = "right.c"
"#;
const RIGHT: &str = r#"#include <stdio.h>
int main(void) { puts("0"); }"#;

/// The key cannot be guessed from the constants, and the answers give no hint. Only a comparison leads to it.
const WRONG: [(&str, &str, &str); 3] = [
    (
        "gcc",
        "wrong.c",
        r#"#include <stdio.h>
int main(void) {
    long long a, key = 1;
    scanf("%lld", &a);
    for (int i = 0; i < 17; i++) key = key * 3 + i;
    printf("%d\n", a == key);
}"#,
    ),
    (
        "python3",
        "wrong.py",
        "from __future__ import annotations
a = int(input())
key = 1
for i in range(17):
    key = key * 3 + i % 99
print(1 if 0 < a == key else 0)",
    ),
    (
        "java",
        "Main.java",
        "public class Main {
    public static void main(String[] args) throws Exception {
        String[] words = new String(System.in.readAllBytes()).trim().split(\" \");
        Integer a = Integer.valueOf(words[0]);
        int key = 1;
        for (int i = 0; i < 17; i++) { key = key * 3 + i; }
        java.io.PrintWriter out = new java.io.PrintWriter(System.out);
        out.println(a != null && a == key ? 1 : 0);
        out.close();
    }
}",
    ),
];

#[test]
fn a_comparison_leads_to_a_bug_in_each_instrumented_language() {
    for (tool, name, source) in WRONG {
        if !have("gcc") || !have(tool) {
            continue;
        }
        let desk = Desk::new();
        desk.write("problem.toml", PROBLEM)
            .write("right.c", RIGHT)
            .write(name, source);
        let line = format!("stress {name} --seed 1 --time 2m --no-shrink --json");
        let report = desk.run(&line).exits(1).json();
        let failure = &report["failures"][0];
        assert_eq!(failure["input"], "161425195\n");
        assert!(
            failure["strategy"] == "branches" || failure["strategy"] == "boundaries",
            "{failure}"
        );
    }
}
