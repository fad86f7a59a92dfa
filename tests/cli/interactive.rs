//! Interactive and multi-pass problems, in each judge's protocol.

use serde_json::Value;

use crate::support::{Desk, have};

/// Guesses a number from 1 to 100 by bisection. `HIGH` is the upper end that it starts from.
const GUESS: &str = r#"#include <stdio.h>
int main(void) {
    for (int low = 1, high = HIGH; low <= high;) {
        int guess = (low + high) / 2; char reply;
        printf("%d\n", guess); FLUSH;
        if (scanf(" %c", &reply) != 1) return 1;
        if (reply == '=') break;
        if (reply == '<') high = guess - 1; else low = guess + 1;
    }
}"#;

/// Allows seven guesses. `OPEN` sets the streams, and `END` gives the ruling in a protocol.
const INTERACTOR: &str = r#"#include <stdio.h>
int main(int count, char **args) {
    FILE *input, *from = stdin, *to = stdout; int secret, guess, ok = 0;
    OPEN; fscanf(input, "%d", &secret);
    for (int turn = 0; turn < 7 && !ok && fscanf(from, "%d", &guess) == 1; turn++)
        fputs((ok = guess == secret) ? "=\n" : secret < guess ? "<\n" : ">\n", to), fflush(to);
    END;
}"#;

/// Is rejected, and then dies as Java does when it reads end-of-file.
const STUNNED: &str = r#"#include <stdio.h>
int main(void) {
    puts("nonsense"); fflush(stdout); getchar();
    return fputs("Exception in thread \"main\" java.util.NoSuchElementException\n", stderr) >= 0;
}"#;

pub fn desk(protocol: &str) -> Option<Desk> {
    let desk = have("gcc").then(Desk::new)?;
    let by_name = r#"input = fopen(args[1], "r")"#;
    let (open, end) = match protocol {
        "testlib" => (by_name, "return !ok"),
        "kattis" => (by_name, "return 43 - ok"),
        _ => (
            r#"input = stdin; from = fopen(args[1], "r"); to = fopen(args[2], "w")"#,
            r#"printf("%d\n", ok)"#,
        ),
    };
    let guess = |high, flush| GUESS.replace("HIGH", high).replace("FLUSH", flush);
    let problem = format!(
        "interactor = 'talk.c'\nchecker_protocol = '{protocol}'\nreference = 'right.c'\ninput = 'n: int(1, 100)'"
    );
    desk.write(
        "talk.c",
        INTERACTOR.replace("OPEN", open).replace("END", end),
    )
    .write("right.c", guess("100", "fflush(stdout)"))
    .write("short.c", guess("90", "fflush(stdout)"))
    .write("unflushed.c", guess("100", ""))
    .write("crash.c", "int main(void) { return 3; }")
    .write(
        "chatty.c",
        "#include <stdio.h>\nint main(void) { for (;;) puts(\"0\"); }",
    )
    .write("stunned.c", STUNNED)
    .write("problem.toml", problem)
    .write("cases/1.in", "95\n");
    Some(desk)
}

fn verdicts(report: &Value) -> Vec<&str> {
    let solutions = report["solutions"].as_array().unwrap().iter();
    solutions
        .map(|it| it["verdict"].as_str().unwrap())
        .collect()
}

#[test]
fn the_right_side_is_blamed_in_each_protocol() {
    for protocol in ["testlib", "kattis", "cms"] {
        let Some(desk) = desk(protocol) else { return };
        let line = "test right.c short.c crash.c chatty.c stunned.c --json --time-limit 300ms";
        let report = desk.run(line).exits(1).json();
        assert_eq!(
            verdicts(&report),
            ["AC", "WA", "RE", "WA", "WA"],
            "{protocol}"
        );
        let transcript = report["results"][1]["transcript"].as_str().unwrap();
        assert!(transcript.starts_with("> 45\n< >\n"), "{transcript}");
    }
}

#[test]
fn a_deadlock_ends_with_a_hint_and_a_broken_interactor_is_no_verdict() {
    let Some(desk) = desk("kattis") else { return };
    let ran = desk.run("test unflushed.c --time-limit 100ms");
    ran.exits(1).says("TLE").says("flush");
    let ran = desk.run("test right.c --interactor crash.c");
    ran.exits(3).says("the interactor crash.c exited with 3");
}

#[test]
fn an_interactive_failure_is_found_and_shrunk_with_its_transcript() {
    let Some(desk) = desk("testlib") else { return };
    desk.run("check").exits(0);
    let ran = desk.run("stress short.c --seed 1 -n 300 --cases found");
    ran.exits(1)
        .says("\n91\n")
        .says("> 45")
        .says("the jury accepts the reference");
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactor_that_closes_its_output_ends_the_input() {
    let desk = Desk::new();
    desk.write(
        "talk.sh",
        "cat \"$1\"; exec >&-; read lines; [ \"$lines\" = 2 ]",
    )
    .write("cases/1.in", "a\nb\n");
    let line = "test --command 'wc -l' --command 'wc -c' --interactor talk.sh --json";
    assert_eq!(verdicts(&desk.run(line).exits(1).json()), ["AC", "WA"]);
}

#[test]
fn a_checker_may_ask_for_a_second_pass() {
    if !have("python3") {
        return;
    }
    let checker = "import sys\nkind, *rest = open(sys.argv[1]).read().split()\nsaid = input()\n\
        if kind == 'send': open(sys.argv[3] + 'nextpass.in', 'w').write('receive ' + said)\n\
        sys.exit(42 if kind == 'send' or said == '7' else 43)";
    let problem = "checker = 'check.py'\nchecker_protocol = 'kattis'\n";
    let desk = Desk::new();
    desk.write("check.py", checker)
        .write("right.py", "print(-int(input().split()[1]))")
        .write("wrong.py", "print(int(input().split()[1]) + 1)")
        .write("cases/1.in", "send 7\n")
        .write("cases/1.out", "")
        .write("problem.toml", problem);
    desk.run("test wrong.py").exits(3).says("nextpass.in");
    desk.write("problem.toml", format!("{problem}passes = 2"));
    let report = desk.run("test right.py wrong.py --json").exits(1).json();
    assert_eq!(verdicts(&report), ["AC", "WA"]);
}
