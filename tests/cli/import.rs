//! Turning pasted examples and other tools' files into cases.

use std::fs::{self, File};

use crate::support::{Desk, Ran};

/// The folder's files in the order of their names: each input, then its answer.
fn stored(desk: &Desk, folder: &str) -> Vec<String> {
    let mut paths: Vec<_> = fs::read_dir(desk.path(folder))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

const POST: &str = "반례를 모았습니다.\n\
    1\n2 1\n0\u{a0} 0 \n답:1\n\
    0\n1 3\n0\n1\n0\n정답 : 2\n\
    1\n2 1\n0 0\nanswer: 1\n\
    31\n1 1\n0\n답: 0\n\
    코드는 아래와 같습니다.\nint main() { return 0; }\n";

#[test]
fn a_post_is_validated_corrected_and_accounted_for() {
    let desk = Desk::new();
    desk.write("post.txt", POST);
    desk.run("import post.txt -p monkey --dry-run")
        .exits(0)
        .says("Would save 2 cases");
    assert!(!desk.path("cases").exists());
    desk.run("import post.txt -p monkey")
        .exits(0)
        .says("line 6: the naive solver disputes the stated answer")
        .says("line 1: expected -1, got 2")
        .says("left out line 12: a duplicate of line 2")
        .says("left out line 16: invalid: on its line 1, k is 31")
        .says("left out 3 lines of other text")
        .says("Saved 2 cases in cases/monkey");
    assert_eq!(
        stored(&desk, "cases/monkey"),
        ["1\n2 1\n0 0\n", "1\n", "0\n1 3\n0\n1\n0\n", "-1\n"]
    );
    desk.run("check").exits(0).says("2 of 2 cases passed");
}

#[test]
fn what_the_folder_holds_is_neither_repeated_nor_changed() {
    let desk = Desk::new();
    desk.write("post.txt", POST)
        .write("mine/a.in", "1\r\n2 1\r\n0 0")
        .write("mine/a.out", "5\n");
    let first = desk
        .run("import post.txt -p monkey --cases mine --json")
        .exits(0);
    assert_eq!(
        first
            .says("disagrees with the one kept for mine/a.in")
            .json()["saved"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    desk.run("import post.txt -p monkey --cases mine")
        .exits(0)
        .says("Saved 0 cases");
    assert_eq!(
        stored(&desk, "mine"),
        ["1\r\n2 1\r\n0 0", "5\n", "0\n1 3\n0\n1\n0\n", "-1\n"]
    );
}

#[test]
fn a_statement_comes_from_standard_input_in_any_encoding() {
    let text = "예제 입력 1 복사\r\n1 2\r\n예제 출력 1 복사\r\n3\r\n출처\r\n";
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        text.into(),
        utf16,
        encoding_rs::EUC_KR.encode(text).0.into_owned(),
    ] {
        let desk = Desk::new();
        let file = File::open(desk.write("pasted", bytes).path("pasted")).unwrap();
        Ran::of(desk.command().arg("import").stdin(file)).exits(0);
        assert_eq!(stored(&desk, "cases"), ["1 2\n", "3\n"]);
    }
}

#[test]
fn topcoder_examples_take_the_layout_of_the_class_they_name() {
    let desk = Desk::new();
    let examples = "Examples\n0)\n{\"..X\",\n \"X..\"}\n0\n1\n{0, 1, 0}\n{-1, 0, 1}\nReturns: 2\nBy the stairs.\n1)\n{\"..\"}\n0\nReturns: 1\n";
    desk.write(
        "statement.txt",
        format!("Class: MazeMaker\nReturns: int\n{examples}"),
    );
    desk.run("import statement.txt")
        .exits(0)
        .says("the method takes 5 arguments, and this has 2");
    assert_eq!(
        stored(&desk, "cases/mazemaker"),
        ["2 3\n..X\nX..\n0 1\n3\n0 1 0\n-1 0 1\n", "2\n"]
    );
}

#[test]
fn a_cph_file_with_a_missing_answer() {
    let desk = Desk::new();
    let tests = r#"[{"id":1,"input":"0\n2 1\n0 0","output":""},{"id":2,"input":"","output":""}]"#;
    desk.write(
        ".cph/.a.cpp_0f.prob",
        format!(r#"{{"name":"Local: a","interactive":false,"tests":{tests}}}"#),
    );
    desk.run("import .cph/.a.cpp_0f.prob --cases plain")
        .exits(0)
        .says("UNCHECKED")
        .says("left out test 2: it is empty");
    assert_eq!(stored(&desk, "plain"), ["0\n2 1\n0 0\n"]);
    desk.run("import .cph/.a.cpp_0f.prob -p monkey")
        .exits(0)
        .says("no answer is stated");
    assert_eq!(stored(&desk, "cases/monkey"), ["0\n2 1\n0 0\n", "1\n"]);
}

#[test]
fn nothing_usable_is_an_error_and_saves_nothing() {
    let desk = Desk::new();
    desk.write("prose.txt", "Nothing to see here.\n")
        .write("post.txt", POST)
        .write("photo.png", b"\x89PNG\0\0");
    desk.write("walled.txt", "1 3\n0 1 0\n1 1 1\n1 3 1\n답: 4\n");
    desk.run("import prose.txt")
        .exits(2)
        .says("no examples found");
    desk.run("import post.txt -p robot")
        .exits(2)
        .says("no example is a valid input of robot");
    desk.run("import walled.txt -p robot")
        .exits(2)
        .says("promises never happens");
    desk.run("import photo.png").exits(2).says("not text");
    assert!(!desk.path("cases").exists());
}
