//! Source files as people save them, and the cache of their builds.

use std::process::Command;
use std::thread;

use crate::running::results_by;
use crate::support::{Desk, Ran, have};

/// A desk whose one case asks for the sum of 1 and 2.
pub fn adding_desk() -> Desk {
    let desk = Desk::new();
    desk.write("cases/1.in", "1 2\n")
        .write("cases/1.out", "3\n");
    desk
}

/// Adds two numbers in C, after doing `first`.
pub fn adder(first: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\n{first}\nint a = 0, b = 0; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }}\n"
    )
}

/// `답` in CP949, in a comment, with CRLF line ends.
fn korean(comment: &str, source: &str) -> Vec<u8> {
    [
        comment.as_bytes(),
        b" \xb4\xe4\r\n",
        source.replace('\n', "\r\n").as_bytes(),
    ]
    .concat()
}

#[test]
fn files_of_one_name_are_different_programs() {
    if have("gcc") {
        let desk = adding_desk();
        desk.write("mine/main.c", adder("puts(\"4\"); return 0;"))
            .write("ref/main.c", adder(""));
        let results = results_by(
            "solution",
            &desk.run("test mine/main.c ref/main.c --cases cases --json"),
        );
        assert_eq!(results["mine/main.c"]["verdict"], "WA");
        assert_eq!(results["ref/main.c"]["verdict"], "AC");
    }
}

#[test]
fn a_changed_header_is_rebuilt() {
    if have("gcc") {
        let desk = adding_desk();
        desk.write("src/a.c", "#include <stdio.h>\n#include \"../lib/outer.h\"\nint main(void) { printf(\"%d\", SUM); }\n");
        desk.write("lib/outer.h", "#include \"inner.h\"\n");
        for (sum, code) in [(3, 0), (4, 1), (3, 0)] {
            desk.write("lib/inner.h", format!("#define SUM {sum}\n"));
            desk.run("test src/a.c --cases cases").exits(code);
        }
    }
}

#[test]
fn commands_may_fill_one_cache_at_once() {
    if have("gcc") {
        let desk = adding_desk();
        desk.write("a.c", adder(""));
        let run = || {
            let mut command = desk.command();
            command.args(["test", "a.c", "--cases", "cases"]);
            Ran::of(command.env("DISPROVE_CACHE", desk.path("cache"))).exits(0)
        };
        thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(run))));
    }
}

#[test]
fn odd_names_and_encodings_run() {
    if have("gcc") && have("python3") {
        let desk = adding_desk();
        let python = "print(sum(map(int, input().split())))\n";
        let utf16: Vec<u8> = format!("\u{feff}{}", adder(""))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        desk.write("all/[1600] 원숭이 풀이.c", korean("//", &adder("")))
            .write("all/-o $(x) {source}.c", utf16)
            .write("all/@a.py", korean("#", python))
            .write(
                "all/declared.py",
                korean(
                    "# coding: cp949",
                    &format!("assert len('a') == 1\n{python}"),
                ),
            )
            .write("all/MARKED.PY", format!("\u{feff}{python}"));
        assert_eq!(
            results_by(
                "solution",
                &desk.run("test all --cases cases --json").exits(0)
            )
            .len(),
            5
        );
    }
}

#[test]
fn java_runs_whatever_its_package_class_and_file_are_called() {
    if have("javac") {
        let desk = adding_desk();
        let source = "package boj.gold;\nclass Helper {}\npublic class BOJ_1600 {\n\
            public static void main(String[] words) { java.util.Scanner in = new java.util.Scanner(System.in);\n\
            System.out.println(in.nextInt() + in.nextInt()); } }\n";
        desk.write("[1600] 원숭이 풀이.java", korean("//", source));
        desk.run("test '[1600] 원숭이 풀이.java' --cases cases")
            .exits(0);
    }
}

#[test]
fn a_file_left_open_fails_with_a_hint_and_can_be_supplied() {
    let sources = [
        ("gcc", "a.c", 3, adder("freopen(\"input.txt\", \"r\", stdin);")),
        ("python3", "a.py", 2, "import sys\nsys.stdin = open('input.txt')\nprint(sum(map(int, input().split())))\n".into()),
        ("node", "a.js", 1, "const [a, b] = require('fs').readFileSync('input.txt', 'utf8').split(' ');\nconsole.log(+a + +b);\n".into()),
    ];
    for (_, name, line, source) in sources.into_iter().filter(|(tool, ..)| have(tool)) {
        let desk = adding_desk();
        desk.write(name, source).write("input.txt", "1 2\n");
        desk.run(&format!("test {name} --cases cases"))
            .exits(1)
            .says(&format!("{name}:{line} opens input.txt"))
            .says("--input-file input.txt");
        desk.run(&format!("test {name} --cases cases --input-file input.txt"))
            .exits(0);
        desk.run(&format!("test {name} --cases cases --input-file ../x"))
            .exits(2);
    }
}

#[test]
fn local_code_is_left_out_as_on_a_judge() {
    if have("gcc") {
        let desk = adding_desk();
        desk.write(
            "a.c",
            adder("#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin);\n#endif"),
        );
        desk.run("test a.c --cases cases").exits(0);
    }
}

#[test]
fn modules_beside_a_script_are_found() {
    if have("python3") {
        let desk = adding_desk();
        desk.write("a.py", "from lib.sums import total\nprint(total())\n")
            .write(
                "lib/sums.py",
                "from words import *\ntotal = lambda: sum(numbers)\n",
            );
        for (extra, code) in [(0, 0), (1, 1)] {
            desk.write(
                "words.py",
                format!("numbers = [{extra}, *map(int, input().split())]\n"),
            );
            desk.run("test a.py --command 'python3 a.py' --cases cases")
                .exits(code);
        }
    }
}

#[test]
fn a_compile_error_is_a_verdict_that_names_the_line() {
    if have("gcc") && have("python3") {
        let desk = adding_desk();
        desk.write("a.c", adder("oops")).write("a.py", "\nprint(\n");
        desk.run("test a.c --cases cases")
            .exits(1)
            .says("CE")
            .says("a.c:3");
        desk.run("test a.py --cases cases")
            .exits(1)
            .says("CE")
            .says("a.py:2:");
    }
}

#[test]
fn executables_and_scripts_run_as_they_are() {
    if have("gcc") {
        let desk = adding_desk();
        desk.write("a.c", adder(""))
            .write("script", "#!/usr/bin/env sh\nread a b\necho $((a + b))\n");
        Ran::of(
            Command::new("gcc")
                .arg(desk.path("a.c"))
                .arg("-o")
                .arg(desk.path("a.out")),
        )
        .exits(0);
        desk.run("test a.out script --command ./a.out --command 'sh -c ./a.out' --cases cases")
            .exits(0);
    }
}

#[test]
fn what_cannot_be_built_is_not_a_verdict() {
    let desk = adding_desk();
    desk.write("a.cpp", "int main() {}")
        .write("notes.md", "no program");
    let mut command = desk.command();
    command.args(["test", "a.cpp", "--cases", "cases"]);
    Ran::of(command.env("PATH", desk.path("cases")))
        .exits(3)
        .says("`g++` is not installed");
    desk.run("test absent.cpp --cases cases")
        .exits(2)
        .says("absent.cpp");
    desk.run("test notes.md --cases cases")
        .exits(2)
        .says("notes.md");
}

const PROBLEM: &str = r#"
method = "long[] Rows.measure(String[] rows, int[] weights, long extra)"
input = """
n: int(1, 9), m: int(1, 9)
rows: grid(n, m, ".X")
weights: list(n, int(-9, 9))
extra: int(0, 1e12)
"""
"#;

const CLASSES: [(&str, &str, &str); 3] = [
    (
        "g++",
        "Rows.cpp",
        "#include <cstdio>\n#include <string>\n#include <vector>\nusing namespace std;\n#define int long long\nint link, dup;\n\
         class Rows { public: vector<long long> measure(vector<string> rows, vector<int>& w, long long extra) {\n\
         puts(\"debug\"); return {w[0] * (int)rows[0].size(), w[1] + extra}; }\n\
         // BEGIN CUT HERE\nvoid run_test();\n// END CUT HERE\n};\n// BEGIN CUT HERE\nint main() { broken }\n// END CUT HERE\n\
         int banner = puts(\"demo\");\nsigned main() { puts(\"demo\"); }",
    ),
    (
        "javac",
        "Rows.java",
        "public class Rows { public long[] measure(String[] rows, int[] w, long extra) {\n\
         System.out.println(\"debug\"); return new long[] {w[0] * rows[0].length(), w[1] + extra}; }\n\
         // BEGIN CUT HERE\nbroken\n// END CUT HERE\npublic static void main(String[] words) { System.out.println(1); } }",
    ),
    (
        "python3",
        "Rows.py",
        "int = None\nclass Rows:\n    def measure(self, rows, w, extra):\n        print('debug')\n        \
         return (w[0] * len(rows[0]), w[1] + extra)\nprint('demo')\nif __name__ == '__main__': exit(1)\n",
    ),
];

#[test]
fn topcoder_classes_run_through_an_adapter() {
    for (_, name, source) in CLASSES.into_iter().filter(|(tool, ..)| have(tool)) {
        let desk = Desk::new();
        desk.write("problem.toml", PROBLEM).write(name, source);
        desk.write("cases/1.in", "2 3\n..X\nX..\n-2 5\n1000000000000\n");
        desk.write("cases/1.out", "2\n-6\n1000000000005\n");
        desk.run(&format!("test {name}")).exits(0);
    }
}

#[test]
fn a_reference_does_not_see_or_spoil_the_users_files() {
    if have("gcc") {
        let desk = adding_desk();
        let local = r#"if (fopen("input.txt", "r")) freopen("input.txt", "r", stdin), freopen("output.txt", "w", stdout);"#;
        desk.write("a.c", adder(local))
            .write(
                "problem.toml",
                "reference = 'a.c'\ninput = 'a: int(0, 9), b: int(0, 9)'\n",
            )
            .write("input.txt", "5 5\n")
            .write("output.txt", "notes");
        desk.run("stress a.c -n 20").exits(0);
        assert_eq!(desk.read("output.txt"), "notes");
    }
}

#[test]
fn a_folder_of_submissions_is_judged_file_by_file() {
    if have("python3") {
        let desk = adding_desk();
        let source = "import heapq\nprint(sum(heapq.nsmallest(2, map(int, input().split()))))\n";
        desk.write("class/one.py", source)
            .write("class/heapq.py", source)
            .write("class/Brute Force/two.py", source)
            .write("class/three.rb", "puts 3");
        desk.run("test class --cases cases")
            .exits(0)
            .says("left out 1 file in no known language: class/three.rb");
    }
}

#[test]
fn a_crash_in_the_working_thread_is_a_crash() {
    if have("python3") {
        let desk = adding_desk();
        let threaded = |first: &str| {
            format!("import threading\n{first}\nthreading.Thread(target=lambda: 1 // 0).start()\n")
        };
        desk.write("a.py", threaded(""))
            .write("answers.py", threaded("print(3)"));
        desk.run("test a.py --cases cases")
            .exits(1)
            .says("RE")
            .says("ZeroDivisionError");
        desk.run("test answers.py --cases cases").exits(0);
    }
}

#[test]
fn an_overflowing_global_array_crashes_and_does_not_hang() {
    if have("gcc") {
        let desk = adding_desk();
        let overflow = "static volatile int few[1000]; volatile int n = 200000; for (int i = 0; i < n; i++) few[i] = 1, sscanf(\"1\", \"%*d\"), fflush(stdout);";
        desk.write("a.c", adder(overflow));
        desk.run("test a.c --cases cases")
            .exits(1)
            .says("segmentation fault");
    }
}

#[test]
fn a_validator_with_a_slip_blames_no_input() {
    if have("python3") {
        let desk = adding_desk();
        desk.write("slip.py", "print(undefined)")
            .write("strict.py", "assert False");
        desk.run("validate cases/1.in --validator slip.py")
            .exits(3)
            .says("NameError");
        desk.run("validate cases/1.in --validator strict.py")
            .exits(1);
    }
}

#[test]
fn a_global_named_like_a_library_function_works_as_on_a_judge() {
    if have("g++") {
        let desk = adding_desk();
        let source = "#include <iostream>\nint read[9], write[9];\n\
            int main() { std::ios::sync_with_stdio(0); std::cin >> *read >> *write; std::cout << *read + *write; }\n";
        desk.write("a.cpp", source);
        desk.run("test a.cpp --cases cases").exits(0);
    }
}

#[test]
fn a_program_may_write_the_output_file_or_print() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let desk = adding_desk();
    let files = "puts(\"debug\"); fflush(stdout); freopen(\"add.in\", \"r\", stdin); freopen(\"add.out\", \"w\", stdout);";
    let problem =
        "input = 'a: int(1, 9), b: int(1, 9)'\nreference = 'files.c'\ninput_file = 'add.in'\n";
    desk.write("files.c", adder(files))
        .write("prints.c", adder(""))
        .write(
            "wrong.py",
            "print(sum(map(int, input().split())))\nprint(0, file=open('add.out', 'w'))\n",
        )
        .write("problem.toml", problem);
    desk.run("test files.c")
        .exits(1)
        .says("--output-file add.out");
    for start in ["", "--cold"] {
        let ran = desk
            .run(&format!(
                "stress files.c prints.c -n 9 --output-file add.out {start}"
            ))
            .exits(0);
        assert!(!ran.stderr.contains("cold"), "{}", ran.stderr);
    }
    desk.write(
        "problem.toml",
        format!("{problem}output_file = 'add.out'\n"),
    );
    desk.run("stress wrong.py -n 9 --no-shrink --cases none")
        .exits(1);
    desk.run("test --command 'python3 wrong.py'")
        .exits(1)
        .says("WA");
    // A link is not followed, since it could lead to the answers.
    let answer = desk.path("cases/1.out");
    desk.write(
        "link.py",
        format!("import os\nos.symlink({answer:?}, 'add.out')\n"),
    );
    desk.run("test link.py").exits(1);
    desk.run("test files.c --output-file ../x").exits(2);
}

#[test]
#[cfg(unix)]
fn standard_output_may_be_opened_again_and_again() {
    if have("python3") {
        let desk = adding_desk();
        let source = "print(1, flush=True)\nfor n in open('/dev/stdin').read().split():\n  \
            print(n, file=open('/dev/stderr', 'w'))\n  print(n, file=open('/dev/stdout', 'w'))\nprint(3)\n";
        desk.write("a.py", source)
            .write(
                "script",
                "#!/bin/sh\necho 1\necho 1 > /dev/stdout\necho 2 > /dev/fd/1\necho 3\n",
            )
            .write("cases/1.out", "1\n1\n2\n3\n");
        desk.run("test a.py script --command 'sh script' --cases cases")
            .exits(0);
        desk.write(
            "flood",
            "#!/bin/sh\nhead -c 9000000 /dev/zero > /dev/stdout\n",
        );
        desk.run("test flood --cases cases --output-limit 1MiB")
            .exits(1)
            .says("OLE");
    }
}

#[test]
fn the_kernel_may_copy_standard_input_to_standard_output() {
    if have("go") && have("python3") {
        let desk = Desk::new();
        desk.write("cases/1.in", "1 2\n")
            .write("cases/1.out", "1 2\n");
        let go =
            "package main\nimport (\"io\"; \"os\")\nfunc main() { io.Copy(os.Stdout, os.Stdin) }\n";
        desk.write("a.go", go)
            .write("a.py", "import os\nos.sendfile(1, 0, 0, 100)\n");
        desk.run("test a.go a.py --cases cases").exits(0);
    }
}

#[test]
fn node_prints_everything_into_a_pipe_before_it_exits() {
    if have("node") {
        let desk = Desk::new();
        desk.write("cases/1.in", "1\n")
            .write("cases/1.out", "7\n".repeat(1 << 20));
        desk.write(
            "a.js",
            "// /dev/stdout\nconsole.log('7\\n'.repeat(1 << 20));\nprocess.exit(0);\n",
        );
        desk.run("test a.js --cases cases").exits(0);
    }
}

#[test]
fn python_may_use_a_pool_of_processes() {
    if have("python3") {
        let desk = adding_desk();
        let source = "import multiprocessing\nif __name__ == '__main__':\n  total = multiprocessing.Value('i')\n  \
            with multiprocessing.Pool(2) as pool: total.value = sum(pool.map(int, input().split()))\n  print(total.value)\n";
        desk.write("a.py", source);
        desk.run("test a.py --cases cases --time-limit 20s")
            .exits(0);
    }
}
