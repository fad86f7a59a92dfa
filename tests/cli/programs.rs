//! Programs of several files: folders, graders and libraries.

use crate::running::results_by;
use crate::sources::{adder, adding_desk};
use crate::support::{Ran, have};

/// Writes `files` below `folder`, and uses that folder as the reference for the sum of 1 and 2.
#[track_caller]
fn adds(tool: &str, files: &[(&str, &str)]) {
    if have(tool) {
        let desk = adding_desk();
        for (name, text) in files {
            desk.write(&format!("adder/{name}"), text);
        }
        desk.write("problem.toml", "reference = 'adder'\n");
        desk.run("solve cases/1.in").exits(0).says("3\n");
    }
}

#[test]
fn a_c_folder_is_linked_but_for_what_it_includes() {
    let main = "#include \"lib/sum.h\"\n#include \"show.c\"\nint main(void) { show(sum()); }\n";
    let show = "#include <stdio.h>\nvoid show(int n) { printf(\"%d\\n\", n); }\n";
    let sum = "int sum(void) { return 3; }";
    adds(
        "gcc",
        &[
            ("z.c", main),
            ("show.c", show),
            ("lib/sum.h", "int sum(void);"),
            ("lib/sum.c", sum),
        ],
    );
}

#[test]
fn a_python_folder_starts_at_its_main_or_at_what_nothing_imports() {
    let main = "import a\nprint(a.total)\n";
    adds("python3", &[("a.py", "total = 3"), ("z.py", main)]);
    adds(
        "python3",
        &[
            ("a.py", "total = 3"),
            ("__main__.py", main),
            ("Test.py", "1 / 0"),
        ],
    );
}

#[test]
fn a_java_folder_starts_at_the_class_with_main() {
    let main = "public class Z { public static void main(String[] words) { System.out.println(lib.A.SUM); } }";
    let library = "package lib; public class A { public static int SUM = 3; }";
    adds("javac", &[("Z.java", main), ("A.java", library)]);
}

#[test]
fn rust_and_go_folders_are_built_whole() {
    let main = "mod a; fn main() { println!(\"{}\", a::SUM); }";
    adds(
        "rustc",
        &[
            ("src/a.rs", "pub const SUM: u8 = 3;"),
            ("src/main.rs", main),
        ],
    );
    let main = "package main\nimport \"os\"\nfunc main() { os.Stdout.WriteString(sum) }\n";
    adds(
        "go",
        &[
            ("a.go", "package main\nconst sum = \"3\\n\"\n"),
            ("z.go", main),
            ("z_test.go", "?"),
        ],
    );
}

#[test]
#[cfg(unix)]
fn a_folders_own_scripts_build_and_run_it() {
    let build = "#!/bin/sh\nset -e\necho 3 > sum\nprintf '#!/bin/sh\\ncat \"$(dirname \"$0\")/sum\"' > run\nchmod +x run\n";
    adds("sh", &[("build", build)]);
    adds(
        "sh",
        &[("run", "#!/bin/sh\r\n\r\necho 3\r\n"), ("broken.c", "?")],
    );
}

#[test]
fn graders_are_chosen_by_language() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let desk = adding_desk();
    let grader =
        "#include <stdio.h>\n#include \"task.h\"\nint main(void) { printf(\"%d\", add(1, 2)); }\n";
    desk.write("jury/main.c", grader)
        .write("jury/task.h", "int add(int, int);\n")
        .write(
            "jury/grader.py",
            "import sys\nfrom task import add\nprint(add(*map(int, input().split())))\n",
        )
        .write(
            "main.c",
            "#include \"task.h\"\nint add(int a, int b) { return a + b; }\n",
        )
        .write("right.py", "def add(a, b): return a + b\n")
        .write("wrong.py", "def add(a, b): return a - b\n")
        .write("brute.py", "print(sum(map(int, input().split())))\n");
    let ran = desk.run(
        "test main.c right.py wrong.py --grader jury/main.c jury/grader.py --cases cases --json",
    );
    let results = results_by("solution", &ran);
    for (name, verdict) in [("main.c", "AC"), ("right.py", "AC"), ("wrong.py", "WA")] {
        assert_eq!(results[name]["verdict"], verdict, "{}", results[name]);
    }
    // A reference may be a function like the solutions, or a whole program.
    for reference in ["right.py", "brute.py"] {
        desk.write(
            "problem.toml",
            format!("grader = 'jury'\nreference = '{reference}'\n"),
        );
        desk.run("solve cases/1.in").exits(0).says("3\n");
    }
    desk.run("test right.py --grader absent.py")
        .exits(2)
        .says("absent.py");
}

#[test]
fn a_library_is_found_and_a_change_to_it_is_seen() {
    if !have("gcc") || !have("python3") {
        return;
    }
    let desk = adding_desk();
    desk.write("a.c", "#include <mine/sum.h>\nint printf(const char *, ...);\nint main(void) { printf(\"%d\", SUM); }\n")
        .write("a.py", "from mine.sum import total\nprint(total)\n");
    for (sum, verdict) in [("3", "AC"), ("44", "WA")] {
        desk.write("my lib/mine/sum.h", format!("#define SUM {sum}\n"))
            .write("my lib/mine/sum.py", format!("total = {sum}\n"));
        let ran = desk.run("test a.c a.py --include 'my lib' --cases cases --json");
        let results = results_by("solution", &ran);
        assert!(
            results.values().all(|result| result["verdict"] == verdict),
            "{results:?}"
        );
        let mut command = desk.command();
        command
            .args(["test", "a.c", "--cases", "cases"])
            .env("C_INCLUDE_PATH", desk.path("my lib"));
        Ran::of(&mut command).exits(i32::from(verdict != "AC"));
    }
    desk.run("test a.c --include absent --cases cases")
        .exits(2)
        .says("absent");
}

#[test]
fn flags_reach_the_compiler_and_a_wrong_one_is_no_verdict() {
    if have("gcc") {
        let desk = adding_desk();
        desk.write("a.c", adder("ONE; TWO;"))
            .write("problem.toml", "compile_flags = 'c=-DONE=1'\n");
        desk.run(r#"test a.c --compile-flags "'-DTWO=2'""#).exits(0);
        desk.run("test a.c --compile-flags -fno-such-flag")
            .exits(3)
            .says("-fno-such-flag");
        desk.run("test a.c --compile-flags cobol=-x")
            .exits(2)
            .says("cobol");
    }
}

#[test]
fn a_damaged_build_is_made_again() {
    if !have("gcc") {
        return;
    }
    let desk = adding_desk();
    desk.write("a.c", adder(""));
    let run = || {
        let mut command = desk.command();
        command.args(["test", "a.c", "--cases", "cases"]);
        Ran::of(command.env("DISPROVE_CACHE", desk.path("cache"))).exits(0);
    };
    run();
    let builds = std::fs::read_dir(desk.path("cache/builds"))
        .unwrap()
        .flatten();
    let build = builds
        .map(|it| it.path())
        .find(|it| it.join("src/a.c").exists())
        .unwrap();
    let program = build.join(format!("program{}", std::env::consts::EXE_SUFFIX));
    std::fs::write(&program, "\x7fELF").unwrap();
    run();
    std::fs::remove_file(&program).unwrap();
    run();
}

#[test]
#[cfg(target_os = "linux")]
fn a_packages_programs_are_confined_and_may_name_their_entry() {
    if !have("gcc") {
        return;
    }
    let desk = adding_desk();
    let stray = desk.path("stray");
    let checker = format!(
        "#include <stdio.h>\nint main(int n, char **words) {{ fopen({stray:?}, \"w\"); char name[999];\n\
         sprintf(name, \"%s/judgemessage.txt\", words[3]); int sum = 0; scanf(\"%d\", &sum);\n\
         return fopen(name, \"w\") && fopen(words[2], \"r\") && sum == 3 ? 42 : 43; }}\n"
    );
    desk.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: Sum\nlimits:\n  time_limit: 5\n",
    )
    .write("p/data/secret/1.in", "1 2\n")
    .write("p/data/secret/1.ans", "3\n")
    .write("p/output_validator/check.c", checker)
    .write(
        "p/submissions/submissions.yaml",
        "accepted/two:\n  entrypoint: z.c\n",
    )
    .write(
        "p/submissions/accepted/two/main.c",
        "int main(void) { return 1; }\n",
    )
    .write(
        "p/submissions/accepted/two/z.c",
        adder("#ifdef ONLINE_JUDGE\n#error\n#endif"),
    );
    let ran = desk.run("test -p p").exits(0);
    assert!(ran.stderr.contains("this system cannot stop") || !stray.exists());
    desk.run("test -p p --no-confine").exits(0);
    assert!(stray.exists());
}
