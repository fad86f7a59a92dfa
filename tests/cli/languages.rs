//! Each language's toolchain, the table that describes them, and the sanitizers.

use crate::running::results_by;
use crate::sources::{adder, adding_desk};
use crate::support::{Desk, have};

/// `source` recurses as deep as its input says and prints that depth. It crashes on 0, and on 1
/// takes all the memory that it can.
#[track_caller]
fn judges(tool: &str, name: &str, source: &str, flags: &str, crash: &str) {
    if !have(tool) {
        return;
    }
    let desk = Desk::new();
    desk.write(name, source);
    for (case, number) in [("deep", "200000\n"), ("crash", "0\n"), ("hog", "1\n")] {
        desk.write(&format!("cases/{case}.in"), number)
            .write(&format!("cases/{case}.out"), number);
    }
    let line =
        format!("test {name} --cases cases --memory-limit 200MiB --time-limit 20s --json {flags}");
    let results = results_by("case", &desk.run(&line));
    for (case, verdict) in [("deep", "AC"), ("crash", "RE"), ("hog", "MLE")] {
        assert_eq!(results[case]["verdict"], verdict, "{}", results[case]);
    }
    let detail = results["crash"]["detail"].as_str().unwrap();
    assert!(detail.contains(crash), "{detail}");
}

#[test]
fn java() {
    let source = "public class Main { static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }
        public static void main(String[] words) { int n = new java.util.Scanner(System.in).nextInt();
        if (n == 1) n = new long[1 << 28].length;
        System.out.println(f(n) + 0 / n); } }";
    judges(
        "javac",
        "Main.java",
        source,
        "",
        "Main.java:4: java.lang.ArithmeticException",
    );
}

#[test]
fn kotlin() {
    let source = "fun f(n: Int): Int = if (n == 0) 0 else f(n - 1) + 1
        fun main(words: Array<String>) { var n = readLine()!!.toInt()
        if (n == 1) n = LongArray(1 shl 28).size
        println(f(n) + 1 / n) }";
    judges("kotlinc", "a.kt", source, "", "ArithmeticException");
}

const PYTHON: &str = "import sys
sys.setrecursionlimit(300000)
f = lambda n: n and f(n - 1) + 1
n = int(input())
hog = [b'x' * (1 << 20) + bytes(i) for i in range(1000 * (n == 1))]
print(f(n) + 0 // n)
";

#[test]
fn python() {
    judges("python3", "a.py", PYTHON, "", "a.py:6: ZeroDivisionError");
}

#[test]
fn pypy_by_choice() {
    let source = format!(
        "{}assert sys.implementation.name == 'pypy'",
        PYTHON.replace("f(n) +", "n +")
    );
    judges(
        "pypy3",
        "a.py",
        &source,
        "--prefer pypy",
        "a.py:6: ZeroDivisionError",
    );
    adding_desk()
        .run("test a.py --prefer pipy")
        .exits(2)
        .says("pypy");
}

#[test]
fn javascript() {
    let source = "const f = n => n && f(n - 1) + 1, n = +require('fs').readFileSync('/dev/stdin', 'utf8'), hog = [];
        while (n == 1 && hog.length < 1000) hog.push(Buffer.alloc(1 << 20, 1));
        console.log(String(n ? f(n) : n.a.b));";
    judges("node", "a.js", source, "", "TypeError");
}

#[test]
fn rust() {
    let source = "use std::hint::black_box;
        fn f(n: u32) -> u32 { if n == 0 { 0 } else { black_box(f(n - 1)) + 1 } }
        fn main() { let n: u32 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
        if n == 1 { black_box(vec![1u8; 1 << 30]); }
        println!(\"{}\", f(n) + 0 / n); }";
    judges(
        "rustc",
        "1600-a.rs",
        source,
        "",
        "1600-a.rs:5: attempt to divide by zero",
    );
}

#[test]
fn go() {
    let source = "package main\nimport (\"bytes\"; \"fmt\")
        func f(n int) int { if n == 0 { return 0 }; return f(n-1) + 1 }
        func main() { var n int; fmt.Scan(&n)
        if n == 1 { n = len(bytes.Repeat([]byte{1}, 1<<30)) }
        fmt.Println(f(n) + 0/n) }\n";
    judges("go", "_a_test.go", source, "", "divide by zero");
}

#[test]
fn cpp_of_any_standard() {
    if have("g++") {
        let desk = adding_desk();
        desk.write(
            "new.cpp",
            format!("template <class T> concept Any = true;\n{}", adder("")),
        );
        desk.write(
            "old.cpp",
            adder("").replace("main(void)", "main(void) throw(int)"),
        );
        desk.run("test new.cpp old.cpp --cases cases").exits(0);
    }
}

#[test]
fn sanitizers_name_the_line() {
    if !have("gcc") {
        return;
    }
    let desk = adding_desk();
    desk.write(
        "right.c",
        adder("void *malloc(unsigned long); void *volatile leak = malloc(9); leak = 0;"),
    )
    .write(
        "heap.c",
        adder("void *malloc(unsigned long); volatile char *volatile p = malloc(9); p[9] = 1;"),
    )
    .write(
        "overflow.c",
        adder("volatile int most = 2147483647; most += 1;"),
    );
    let ran = desk.run("test right.c heap.c overflow.c --cases cases --sanitize --json");
    let results = results_by("solution", &ran);
    assert_eq!(results["right.c"]["verdict"], "AC");
    assert_eq!(
        results["heap.c"]["detail"],
        "heap-buffer-overflow at heap.c:3"
    );
    let detail = results["overflow.c"]["detail"].as_str().unwrap();
    assert!(
        detail.contains("overflow.c:3: signed integer overflow"),
        "{detail}"
    );
}

#[test]
fn built_in_problems_give_slow_languages_more_unless_a_limit_is_given() {
    if have("python3") {
        let desk = Desk::new();
        desk.write("cases/1.in", "0\n1 1\n0\n")
            .write("cases/1.out", "0\n");
        desk.write("a.py", "hog = b'x' * (270 << 20)\nprint(0)\n");
        desk.run("test a.py -p monkey --cases cases").exits(0);
        desk.run("test a.py -p monkey --cases cases --memory-limit 256MiB")
            .exits(1)
            .says("MLE");
    }
}

#[test]
fn users_extend_and_override_the_table() {
    if !have("awk") || !have("gcc") {
        return;
    }
    let desk = adding_desk();
    desk.write("a.awk", "{ print $1 + $2 }")
        .write("a.c", adder("MINE;"));
    let table = "[awk]\nextensions = ['awk']\nrun = 'awk -f {source}'\n\
        [c]\ncompile = 'gcc -DMINE=0 {source} -o {program}'\n";
    desk.write("mine.toml", table)
        .write("broken.toml", "[c]\ncompiler = 'cc'\n");
    desk.run("test a.awk a.c --cases cases --languages mine.toml")
        .exits(0);
    desk.run("test a.c --cases cases --languages broken.toml")
        .exits(2)
        .says("broken.toml:2");
    desk.run("test a.c --cases cases").exits(1).says("CE");
    if cfg!(target_os = "linux") {
        desk.write(".config/disprove/languages.toml", table);
        desk.run("test a.awk a.c --cases cases").exits(0);
    }
}

#[test]
fn a_compile_error_names_the_users_own_file_line_and_column() {
    let desk = Desk::new();
    desk.write("my dir/lib.h", "\nint x = y;\n");
    for (tool, name, source, place) in [
        ("gcc", "a.c", "#include \"lib.h\"\n", "lib.h:2:9: error: "),
        ("python3", "a.py", "if 1:\n  x = = 1\n", "a.py:2:7: error: "),
        ("node", "a.js", "\nlet x = ;\n", "a.js:2:9: error: "),
        (
            "javac",
            "a.java",
            "public class Main {\n int x = y; }\n",
            "a.java:2:10: error: ",
        ),
    ] {
        if have(tool) {
            let path = format!("my dir/{name}");
            desk.write(&path, source);
            let ran = desk.run_args(["test", &path, "-p", "monkey"]).exits(1);
            assert!(
                ran.stdout
                    .replace('\\', "/")
                    .contains(&format!(" my dir/{place}")),
                "{}",
                ran.stdout
            );
        }
    }
}

#[test]
fn a_missing_module_is_no_verdict() {
    if have("python3") {
        let desk = adding_desk();
        desk.write("a.py", "import not_installed\n");
        desk.run("test a.py --cases cases")
            .exits(3)
            .says("lacks the module or library not_installed");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_address_space_is_lifted_or_named() {
    if !have("gcc") {
        return;
    }
    let desk = adding_desk();
    let reserve = "void *malloc(unsigned long), *volatile p = malloc(1500 << 20); if (!p) return perror(\"heap\"), 1;";
    desk.write("a.c", adder(reserve));
    let under = |flag: &str| {
        let usual = desk.command();
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            &format!("ulimit {flag} 1400000; exec \"$0\" test a.c --cases cases -j 1"),
        ]);
        shell.envs(
            usual
                .get_envs()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        crate::support::Ran::of(shell.arg(usual.get_program()).current_dir(desk.path("")))
    };
    under("-Sv").exits(0);
    under("-v").exits(3).says("ulimit -v");
}
