//! Judging a class: submissions of several files, scores, and the table for a spreadsheet.

use serde_json::json;

use crate::support::{Desk, have};

const ECHO: &str = "#include <stdio.h>\nint f(int);\nint main(void) { int n; scanf(\"%d\", &n); fputs(\"debug\\n\", stderr); printf(\"%d\\n\", f(n)); }";

fn desk() -> Option<Desk> {
    let desk = (have("gcc") && have("python3")).then(Desk::new)?;
    let groups = "[[group]]\nname = 'small'\npoints = 30\nwhere = 'n <= 5'\n[[group]]\nname = 'full'\npoints = 70";
    desk.write("problem.toml", format!("input = 'n: int(1, 9)'\n{groups}"));
    for (name, text) in [("sample-1", "1\n"), ("secret/9", "9\n")] {
        desk.write(&format!("cases/{name}.in"), text)
            .write(&format!("cases/{name}.out"), text);
    }
    desk.write("class/=1+1/main.c", ECHO)
        .write("class/=1+1/f.c", "int f(int n) { return n; }")
        .write(
            "class/007/main.py",
            "import half\nprint(half.f(int(input())))",
        )
        .write("class/007/half.py", "def f(n): return min(n, 5)")
        .write("class/empty/notes.txt", "");
    Some(desk)
}

#[test]
fn each_folder_is_one_submission_with_its_score() {
    let Some(desk) = desk() else { return };
    let line = "test . --per-folder -p .. --json --csv ../a.csv --junit ../a.xml --html ../a.html";
    let mut command = desk.command();
    let ran = crate::support::Ran::of(
        command
            .current_dir(desk.path("class"))
            .args(line.split(' ')),
    );
    let report = ran.exits(1).json();
    let solutions = report["solutions"].as_array().unwrap().iter();
    let results: Vec<_> = solutions
        .map(|it| json!([it["solution"], it["verdict"], it["score"]]))
        .collect();
    let expected = json!([
        ["./007", "WA", 30.0],
        ["./=1+1", "AC", 100.0],
        ["./empty", "CE", 0.0]
    ]);
    assert_eq!(json!(results), expected);
    assert_eq!(report["solutions"][0]["groups"][1]["verdict"], "WA");
    let csv = desk.read("a.csv");
    assert!(
        csv.contains(",score,small,full,sample-1,secret/9\n'./007,WA,1,2,"),
        "{csv}"
    );
    assert!(csv.contains(",30,30,0,AC,WA\n'./=1+1,AC,2,2,"), "{csv}");
    assert!(
        desk.read("a.xml")
            .contains(r#"<property name="score" value="30 of 100"/>"#)
    );
    assert!(desk.read("a.html").contains("30 of 100"));
}

#[test]
fn a_helper_is_not_judged_and_some_cases_can_run_alone() {
    let Some(desk) = desk() else { return };
    let ran = desk
        .run("test class/007 --only 'sample*' --json")
        .exits(0)
        .says("half.py");
    let report = ran.json();
    assert_eq!(report["results"].as_array().unwrap().len(), 1);
    assert_eq!(report["solutions"][0]["score"], json!(null));
    desk.run("test class/007 --only secret")
        .exits(1)
        .says("0 of 1 passed");
    desk.run("test class/007 --only nothing")
        .exits(2)
        .says("matches no case");
    let line = "test class/=1+1 --per-folder";
    assert!(!desk.run(line).exits(0).stdout.contains("debug"));
    desk.run(&format!("{line} --stderr")).exits(0).says("debug");
}

#[test]
fn a_solution_that_this_machine_cannot_run_stops_no_other() {
    let Some(desk) = desk() else { return };
    let table = "[lost]\nextensions = ['lost']\nrun = 'no-such-interpreter {source}'";
    desk.write("languages.toml", table)
        .write("mixed/a.lost", "")
        .write("mixed/b.py", "print(input())");
    let report = desk
        .run("test mixed --languages languages.toml --json")
        .exits(3)
        .json();
    let verdict = |index: usize| report["solutions"][index]["verdict"].clone();
    assert_eq!([verdict(0), verdict(1)], ["NOT_JUDGED", "AC"]);
    let line = "stress mixed/a.lost mixed/b.py --languages languages.toml --reference mixed/b.py -n 3 --cases found";
    desk.run(line)
        .exits(3)
        .says("a.lost: not judged")
        .says("b.py: no failure found");
    assert!(!desk.path("found").exists());
}
