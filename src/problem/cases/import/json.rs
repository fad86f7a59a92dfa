//! Competitive Companion's JSON and cph's `.prob` files, which list their tests alike.

use serde::Deserialize;

use super::{Details, Example, Found, Input, Remark, joined, plain};

#[derive(Deserialize)]
#[serde(expecting = "an object with a list of `tests`")]
struct Task {
    tests: Vec<Test>,
    #[serde(flatten)]
    others: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `input` and `output`")]
struct Test {
    input: String,
    #[serde(default)]
    output: Option<String>,
}

/// The JSON that `text` is, with the lines of a Markdown fence or a comment left empty.
pub fn within(text: &str) -> Option<String> {
    let is_aside = |line: &str| {
        ["```", "//"]
            .iter()
            .any(|mark| line.trim_start().starts_with(mark))
    };
    let lines = text
        .lines()
        .map(|line| if is_aside(line) { "" } else { line });
    Some(lines.flat_map(|line| [line, "\n"]).collect::<String>()).filter(|json| is_json(json))
}

/// Whether it opens as an object with a key does, alone or in a list. A TopCoder array has no key.
fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    let object = text.strip_prefix('[').unwrap_or(text).trim_start();
    object
        .strip_prefix('{')
        .and_then(|rest| rest.trim_start().strip_prefix('"')?.split_once('"'))
        .is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

pub fn read(text: &str) -> Result<Found, String> {
    let tasks = if text.trim_start().starts_with('[') {
        serde_json::from_str(text)
    } else {
        serde_json::Deserializer::from_str(text)
            .into_iter()
            .collect()
    };
    let tasks: Vec<Task> =
        tasks.map_err(|cause| format!("not a Competitive Companion or cph file: {cause}"))?;
    let [task] = <[Task; 1]>::try_from(tasks).map_err(|tasks| {
        let count = tasks.len();
        format!("holds {count} problems, whose cases would be mixed; import one at a time")
    })?;

    let mut found = Found::default();
    found.details = Details::read(&task.others, &mut found.doubts);
    for (number, test) in (1..).zip(task.tests) {
        let place = format!("test {number}");
        let tidy = |text: &str| joined(plain(text).lines());
        let input = tidy(&test.input);
        // cph stores an answer that was never filled in as an empty one.
        let answer = test.output.as_deref().map(tidy);
        let answer = answer.filter(|answer| !answer.is_empty());
        if input.is_empty() && answer.is_none() {
            let text = "it is empty".to_owned();
            found.left_out.push(Remark { place, text });
        } else {
            found.examples.push(Example {
                place,
                input: Input::Text(input),
                answer,
            });
        }
    }
    Ok(found)
}
