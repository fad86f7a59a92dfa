//! Checker programs, in each protocol.

use crate::support::Desk;

/// Any two numbers whose sum is the input are right. `cat` prints the input, which one case accepts.
fn desk(files: &str, accept: &str, reject: &str) -> Desk {
    let desk = Desk::new();
    desk.write("my cases/the first.in", "6 0\n")
        .write("my cases/the first.out", "3 3\n");
    desk.write("my cases/the second.in", "6 1\n")
        .write("my cases/the second.out", "2 4\n");
    let checker = format!(
        "{files}\nread n rest <\"$input\"; read a b <\"$output\"; read c d <\"$answer\"\n\
         [ $# = 3 ] && [ $((c + d)) = $n ] && [ $c != $n ] || exit 9\n\
         if [ $((a + b)) = $n ]; then {accept}; else {reject}; fi\n"
    );
    desk.write("my checker.sh", checker);
    desk
}

const TEST: &str = "test --command cat --cases 'my cases' --checker \"sh 'my checker.sh'\"";

#[test]
fn each_protocol_gets_its_own_order_of_arguments() {
    for (protocol, files, accept, reject) in [
        (
            "testlib",
            "input=$1 output=$2 answer=$3",
            "exit 0",
            "echo bad sum >&2; exit 1",
        ),
        (
            "kattis",
            "input=$1 answer=$2 output=/dev/stdin",
            "exit 42",
            "echo bad sum >\"$3\"judgemessage.txt; exit 43",
        ),
        (
            "cms",
            "input=$1 answer=$2 output=$3",
            "echo 1.0",
            "echo 0.0; echo bad sum >&2",
        ),
    ] {
        let ran = desk(files, accept, reject)
            .run(&format!("{TEST} --checker-protocol {protocol} --json"));
        let results = &ran.exits(1).json()["results"];
        assert_eq!(results[0]["verdict"], "AC", "{protocol}");
        assert_eq!(results[1]["verdict"], "WA", "{protocol}");
        assert_eq!(results[1]["detail"], "bad sum", "{protocol}");
    }
}

#[test]
fn a_rejection_shows_the_output_beside_the_answer() {
    let desk = desk("input=$1 output=$2 answer=$3", "exit 0", "exit 1");
    desk.run(TEST)
        .exits(1)
        .says("the jury's answer\n  2 4\noutput\n  6 1\n");
    desk.write("mine", "1 5\n");
    desk.run("diff 'my cases/the first.out' mine --input 'my cases/the first.in' --checker \"sh 'my checker.sh'\"").exits(0);
}

#[test]
fn a_broken_checker_is_never_a_wrong_answer() {
    for ending in [
        "kill -SEGV $$",
        "echo FAIL no answer >&2; exit 3",
        "exit 42",
        "fi fi",
    ] {
        let ran = desk("input=$1 output=$2 answer=$3", "exit 0", ending).run(TEST);
        let ran = ran.exits(3).says("my checker.sh");
        assert!(!ran.stdout.contains("WA"), "{ending}");
    }
}

#[test]
fn a_checker_that_hangs_is_named() {
    let desk = desk("input=$1 output=$2 answer=$3", "exit 0", "exec sleep 60");
    desk.run(TEST)
        .exits(3)
        .says("my checker.sh exceeded its time limit")
        .says("the second.in");
}
