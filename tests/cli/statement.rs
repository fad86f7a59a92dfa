//! From a statement to a problem file, and on to a counterexample.

use serde_json::json;

use crate::support::{Desk, have, repo};

const RIGHT: &str = "n, k = map(int, input().split())\na = list(map(int, input().split()))\nprint(max(sum(a[i:i + k]) for i in range(n - k + 1)))";
const SEARCH: &str = "stress wrong.py --reference right.py --seed 1 -n 200 --json";

fn page() -> String {
    std::fs::read_to_string(repo("tests/fixtures/statements/cses.html")).unwrap()
}

/// The page, and a solution that takes the answer to be at least 0.
fn desk(page: &str) -> Desk {
    let desk = Desk::new();
    let wrong = RIGHT.replace("print(max(", "print(max(0, max(") + ")";
    desk.write("page.html", page)
        .write("right.py", RIGHT)
        .write("wrong.py", wrong);
    desk
}

#[test]
fn init_writes_the_file_and_the_samples_and_overwrites_nothing() {
    let desk = desk(&page());
    desk.write("cases/sample-1.in", "1 1\n1\n");
    let report = desk
        .run("init --statement page.html --json")
        .exits(0)
        .json();
    assert_eq!(
        (&report["complete"], &report["unread"]),
        (&json!(true), &json!([]))
    );
    let file = desk.read("problem.toml");
    assert!(file.contains("memory_limit = \"512MiB\"") && file.contains("# 1 ≤ k ≤ n ≤ 2 × 10^5"));
    assert_eq!(desk.read("cases/sample-1.in"), "1 1\n1\n");
    assert_eq!(desk.path("cases").read_dir().unwrap().count(), 3);

    desk.write("problem.toml", "title = \"Mine\"\ninput = \"x: int(1, 2)\"");
    desk.run("init --statement page.html")
        .exits(2)
        .says("already exists");
    assert!(desk.read("problem.toml").ends_with("2)\""));
    desk.run("init --statement right.py -o -")
        .exits(2)
        .says("right.py: this is not a statement");
}

#[test]
fn stress_finds_a_trusted_counterexample_beside_another_problem() {
    if !have("python3") {
        return;
    }
    let desk = desk(&page());
    desk.write("problem.toml", "title = \"Mine\"");
    let report = desk
        .run(&format!("{SEARCH} --statement page.html"))
        .exits(1)
        .json();
    assert_eq!(report["failures"][0]["input"], "1 1\n-1\n");
    assert_eq!(report["failures"][0]["trusted"], true);
    assert_eq!(desk.read("problem.toml"), "title = \"Mine\"");
    assert_eq!(desk.read("page-problem/cases/sample-1.out"), "10\n");
}

#[test]
fn an_unread_sentence_keeps_later_counterexamples_untrusted() {
    if !have("python3") {
        return;
    }
    let promise = "It is guaranteed that some crate is worth taking.";
    let desk = desk(&page().replace("the weights.", &format!("the weights. {promise}")));
    let report = desk
        .run("init --statement page.html --json")
        .exits(0)
        .json();
    assert_eq!(
        (&report["complete"], &report["unread"]),
        (&json!(false), &json!([promise]))
    );
    let report = desk.run(SEARCH).exits(1).says(promise).json();
    assert_eq!(report["failures"][0]["trusted"], false);
}

#[test]
fn a_saved_page_completes_a_folder_from_the_browser() {
    if !have("python3") {
        return;
    }
    let desk = desk(&page());
    let limits = "title = \"Crates\"\ntime_limit = \"9s\"\n";
    desk.write("problem.toml", limits)
        .write("cases/sample-1.in", "4 2\n5 -1 7 3\n")
        .write("cases/sample-1.out", "10\n");
    desk.run(SEARCH).exits(1);
    let file = desk.read("problem.toml");
    assert!(
        file.starts_with(limits) && file.contains("k: int(1, n)"),
        "{file}"
    );
}

#[test]
fn what_cannot_be_judged_by_comparing_is_not_called_wrong() {
    if !have("python3") {
        return;
    }
    let with = |output: &str| desk(&page().replace("Print one integer.", output));
    with("If there are several answers, print any.")
        .run("stress wrong.py --statement page.html --reference right.py --seed 1 -n 20")
        .exits(0)
        .says("there is no `checker`");
    with("This is an interactive problem.")
        .run("stress wrong.py --statement page.html")
        .exits(2)
        .says("name an `interactor`");
}

#[test]
fn an_input_that_the_reference_refuses_is_passed_over_only_while_something_is_unread() {
    if !have("python3") {
        return;
    }
    let search = "stress right.py --statement page.html --reference strict.py --seed 1 -n 12";
    let with = |page: &str, rule: &str| {
        let desk = desk(page);
        desk.write("strict.py", format!("{RIGHT}\nassert {rule}"));
        desk
    };
    let promise = "It is guaranteed that some crate is worth taking.";
    let unread = page().replace("the weights.", &format!("the weights. {promise}"));
    with(&unread, "max(a) > 0")
        .run(search)
        .exits(0)
        .says("passed over: the reference failed on them");
    with(&unread, "a == [5, -1, 7, 3]")
        .run(search)
        .exits(3)
        .says("failed on every generated input");
    with(&page(), "max(a) > 0").run(search).exits(3);
}

#[test]
fn a_failed_sample_is_not_shrunk_into_an_input_that_may_be_invalid() {
    if !have("python3") {
        return;
    }
    let desk = desk(&page().replace("the weights.", "the weights. They can be stacked."));
    desk.write("wrong.py", "print(-7)");
    let search = format!("{SEARCH} --statement page.html");
    let failure = &desk.run(&search).exits(1).json()["failures"][0];
    assert_eq!(failure["input"], "4 2\n5 -1 7 3\n");
    assert_eq!(failure["trusted"], true);
}

#[test]
fn a_reference_that_differs_from_a_sample_suggests_a_checker() {
    if !have("python3") {
        return;
    }
    let desk = desk(&page());
    desk.write("right.py", "print(1)")
        .write("wrong.py", "print(1)");
    desk.run("stress wrong.py --reference right.py --statement page.html -n 5")
        .exits(0)
        .says("sample-1.in: its stored answer is not the jury's")
        .says("or several answers are right and a `checker` is needed");
}
