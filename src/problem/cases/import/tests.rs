//! The ways in which people write examples down.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

/// An input is a count and that many lines.
fn is_counted(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.is_empty());
    lines.next().and_then(|count| count.trim().parse().ok()) == Some(lines.count())
}

fn pairs(text: &str, is_valid: Option<IsValid>) -> Vec<String> {
    let found = read(&text.into(), "post", is_valid).unwrap();
    let pair = |example: Example| {
        let input = match example.input {
            Input::Text(text) => text,
            Input::Arguments(arguments) => arguments.iter().map(Literal::flat).collect(),
        };
        let answer = example.answer.unwrap_or_else(|| "?".to_owned());
        format!("{} = {}", input.trim_end(), answer.trim_end()).replace('\n', "/")
    };
    found.examples.into_iter().map(pair).collect()
}

#[test]
fn every_way_to_mark_two_examples() {
    for text in [
        "풀이입니다\n2\n1 2\n3 4\n답:10\n1\n5 6\n정답 : -1\n4. 코드\nint main() {\nint answer = 0;\n}",
        "Try this one:\n2\n1 2\n3 4\nanswer: 10\n\nAnd this.\n1\n5 6\nAns : -1\nThanks a lot!",
        "2\n1 2\n3 4\nOutput\n10\n\n1\n5 6\nOutput\n-1\n",
        "2\n1 2\n3 4\nOutput\n10\n1\n5 6\nOutput\n-1\n",
        "2\n\n1 2\n\n3 4\n\n답: 10\n\n \n\n1\n\n5 6\n\n답: -1\n",
        "2\r\n1\u{a0}2 \r\n3 4\r\n답 10\r\n-----\r\n1\r\n5 6\r\n정답은 \u{2212}1입니다.\r\n",
        "#1\n2\n1 2\n3 4\n=> 10\n#2\n1\n5 6\n-> -1",
        "1)\n2\n1 2\n3 4\n답: 10 (오답: 9)\n2)\n1\n5 6\n출력: 7, 정답: -1",
        "2\n1 2\n3 4\n정답: 10\n출력: 9\n1\n5 6\n내 출력: 3\n정답: -1",
        "ex)\n2\n1 2\n3 4\nanswer = 10\n1\n5 6 (답: -1)\nx = 1\nans = 0",
        "2\n1 2\n3 4\n출력 10\n1\n5 6\nOutput -1",
        "Input 1\n2\n1 2\n3 4\nOutput 1\n10\nInput #2\n1\n5 6\nAnswer #2\n-1",
        "```json\n// saved\n{\"tests\":[{\"input\":\"2\\n1 2\\n3 4\",\"output\":\"10\"},{\"input\":\"1\\n5 6\",\"output\":\"-1\"}]}\n```",
        "답: 10\n2\n1 2\n3 4\n\n답: -1\n1\n5 6\n",
        "입력\n첫째 줄에 N이 주어진다.\n출력\n합을 출력한다.\n예제 입력 1 복사\n2\n1 2\n3 4\n예제 출력 1 복사\n10\n\
         예제 입력 2 \n1\n5 6\n예제 출력 2 \n-1\n출처\n문제를 만든 사람",
        "Input\nThe first line is n.\nOutput\nPrint the sum.\nExamples\ninputCopy\n2\n1 2\n3 4\noutputCopy\n10\n\
         Input\nCopy\n1\n5 6\nOutput\nCopy\n-1\nNote\n1 + 2 = 3",
        "### Sample Input 1\n\n```\n2\n1 2\n3 4\n```\n\n### Sample Output 1\n\n```text\n10\n```\n\nThe sum is ten.\n\n\
         **Input:**\n```\n1\n5 6\n```\n**Output:** `-1`",
        "[입력]\n    2\n    1 2\n    3 4\n[출력]\n    9\n[정답]\n    10\n\n<입력>\n1\n5 6\n<출력>\n-1",
        "```\n2\n1 2\n3 4\n```\n이 경우\n**답: 10**\n```\n1\n5 6\n답: -1\n```",
        r#"{"name":"A","tests":[{"input":"2\r\n1 2 \r\n3 4","output":"10\n"},{"id":7,"input":"1\n5 6\n","output":"-1"}]}"#,
    ] {
        for is_valid in [None, Some(&is_counted as IsValid)] {
            assert_eq!(
                pairs(text, is_valid),
                ["2/1 2/3 4 = 10", "1/5 6 = -1"],
                "{text}"
            );
        }
    }
}

#[test]
fn answers_of_several_lines() {
    for text in [
        "1\n7\n답: YES\n3\n\n1\n8\n답: YES\n4\n",
        "1\n7\n답:\nYES\n3\n\n1\n8\n답:\nYES\n4\n",
        "Input\n1\n7\nOutput\nNO\n0\nExpected\nYES\n3\nInput\n1\n8\nOutput\nYES\n4",
    ] {
        assert_eq!(pairs(text, None), ["1/7 = YES/3", "1/8 = YES/4"], "{text}");
    }
}

#[test]
fn the_problem_settles_where_an_input_begins() {
    let text = "2022\n1\n7\nOutput\nYES\n3\n1\n8\nOutput\nNO\n1\n9\n";
    assert_eq!(
        pairs(text, Some(&is_counted)),
        ["1/7 = YES/3", "1/8 = NO", "1/9 = ?"]
    );
    let without = read(&text.into(), "post", None).unwrap();
    assert_eq!(without.doubts[0].place, "line 4");
}

#[test]
fn a_sample_keeps_sentences_gaps_and_indentation() {
    let text = "예제 입력 1\nThe end of it\n\n---\nin\n예제 출력 1\n  *\n ***\n\n2\n힌트\n1";
    assert_eq!(pairs(text, None), ["The end of it//---/in =   */ ***//2"]);
}

#[test]
fn an_output_keeps_the_lines_that_count_its_tests() {
    for output in [
        "Case #1:\n5\n\nCase #2:\n6",
        "#1\n5\n#2\n6",
        "Trip 1 is the best.\n\nTrip 2 is the worst.",
    ] {
        let text = format!("Sample Input 1\n2\n7\nSample Output 1\n{output}\n\nThat is all of it.");
        assert_eq!(
            pairs(&text, None),
            [format!("2/7 = {}", output.replace('\n', "/"))]
        );
    }
}

#[test]
fn an_input_may_go_on_in_words() {
    let text = "Input\n2\nthe cat\nis it here?\nOutput\n5\nThe words are five.";
    assert_eq!(pairs(text, None), ["2/the cat/is it here? = 5"]);
}

#[test]
fn a_wrong_output_is_never_the_answer() {
    assert_eq!(pairs("1\n7\n오답: 3", None), ["1/7 = ?"]);
}

#[test]
fn says_what_has_no_partner() {
    let found = read(&"답: 1\n설명\n1 2\n답: 3\n\n4 5\n".into(), "post", None).unwrap();
    let places: Vec<_> = found.left_out.iter().map(|remark| &remark.place).collect();
    assert_eq!(places, ["line 1", "line 6"]);
    assert_eq!((found.examples.len(), found.other_lines), (1, 3));
}

#[test]
fn topcoder_literals() {
    let text = "Class:\n\nPaths\nReturns:\nint\n1) First read this.\n0)\n\n{\"a, b\",\n “…” }\n-5\n{}\nReturns: {1.5, 2 }\nSo.\n\
                1)\n{1, 2\nReturns: 3\n";
    assert_eq!(pairs(text, None), ["2/a, b/.../-5/0 = 2/1.5/2"]);
    let found = read(&text.into(), "post", None).unwrap();
    assert_eq!(found.class.as_deref(), Some("Paths"));
    assert_eq!(
        found.left_out,
        [Remark::at_line(15, "expected `,` or `}` on line 17")]
    );
}

#[test]
fn refuses_json_that_it_cannot_use() {
    for (text, cause) in [
        ("{\"tests\": [\n{\"input\": 1}]}", "line 2"),
        (r#"{"name": "A"}"#, "missing field `tests`"),
        (r#"[{"tests": []}, {"tests": []}]"#, "holds 2 problems"),
        (r#"{"interactive": true, "tests": []}"#, "interactive"),
    ] {
        let error = read(&text.into(), "a.json", None).unwrap_err().to_string();
        assert!(
            error.starts_with("a.json: ") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn no_mixture_of_pieces_panics() {
    let pieces: Vec<_> = "\n|\n|\n|\n| |1|1|0)|답|답:|오답: |Output|예제 입력 1|예제 출력|```|Returns:|{|}|\"|,|글|---|→"
        .split('|')
        .collect();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for round in 0..3000 {
        let text: String = (0..round % 40)
            .map(|_| pieces[random.random_range(0..pieces.len())])
            .collect();
        for is_valid in [None, Some(&is_counted as IsValid)] {
            let Ok(found) = read(&text.as_str().into(), "post", is_valid) else {
                continue;
            };
            assert!(
                found.other_lines <= text.matches([':', '\n', '답', '→']).count() + 1,
                "{text}"
            );
        }
    }
}
