//! The `data` folder of a Kattis package: its cases, and the settings of their groups.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Layout;
use crate::commands::export::groups::{self, Subtask};

impl Layout<'_> {
    pub(super) fn data(&mut self) {
        let contents = self.contents;
        let (samples, secret): (Vec<_>, Vec<_>) =
            (0..contents.tests.len()).partition(|index| contents.tests[*index].is_sample);
        let mut folders = vec![("sample".to_owned(), &samples)];
        if !self.has_groups() {
            // There must be secret data, even if it only repeats the samples.
            folders.push((
                "secret".into(),
                if secret.is_empty() { &samples } else { &secret },
            ));
        } else {
            for (index, group) in contents.groups.iter().enumerate() {
                // Groups run in the order of their names.
                let folder = format!("secret/{:02}-{}", index + 1, group.name);
                self.configure(&folder, self.group(group));
                folders.push((folder, &group.tests));
            }
        }
        let mut placed = HashMap::new();
        for (folder, tests) in folders {
            for index in tests {
                let test = &contents.tests[*index];
                let stem = format!("data/{folder}/{}-{}", contents.number(*index), test.name);
                let stem = stem.trim_end_matches('-');
                let first = placed.entry(index).or_insert_with(|| stem.to_owned());
                for (extension, content) in [("in", &test.input), ("ans", &test.answer)] {
                    if first == stem {
                        self.package.add(format!("{stem}.{extension}"), content);
                    } else {
                        self.package.add_again(
                            format!("{stem}.{extension}"),
                            format!("{first}.{extension}"),
                        );
                    }
                }
            }
        }
        self.top_groups();
    }

    fn configure(&mut self, folder: &str, settings: Value) {
        let name = if self.is_legacy() {
            "testdata.yaml"
        } else {
            "test_group.yaml"
        };
        self.package.add_yaml(
            format!("data/{folder}/{name}").replace("//", "/"),
            &settings,
        );
    }

    /// The settings of one of the problem's groups, whose points are all or nothing.
    fn group(&self, group: &Subtask) -> Value {
        let (scored, name, points) = (self.contents.is_scored, &group.name, group.points);
        let by_name = || json!({ "validator": ["--group", name] });
        if !self.is_legacy() {
            return json!({
                "max_score": scored.then_some(points),
                "score_aggregation": scored.then_some("pass-fail"),
                "input_validator_args": group.validator_args.as_ref().map_or_else(by_name, |args| json!(args)),
                "output_validator_args": self.flags,
            });
        }
        json!({
            "on_reject": "break",
            "accept_score": scored.then_some(points),
            "range": scored.then(|| format!("0 {points}")),
            "grader_flags": scored.then_some("min"),
            "input_validator_flags": group.validator_args.as_ref().map_or(format!("--group {name}"), |args| args.join(" ")),
        })
    }

    fn top_groups(&mut self) {
        let total = self
            .contents
            .groups
            .iter()
            .map(|group| group.points)
            .sum::<u32>();
        let total = self.contents.is_scored.then_some(total);
        let problem = self.contents.problem;
        let range = total.map(|total| format!("0 {total}"));
        let scored = |text: &'static str| total.map(|_| text);
        for (folder, points, range, grader_flags) in [
            ("", None, range.clone(), "ignore_sample"),
            (
                "sample",
                None,
                scored("0 0").map(String::from),
                "first_error",
            ),
            ("secret", total, range, "first_error accept_if_any_accepted"),
        ] {
            let args = groups::validator_args(problem, folder).filter(|args| !args.is_empty());
            if self.is_legacy() {
                let settings = json!({
                    "on_reject": scored("continue"),
                    "accept_score": total.filter(|_| folder == "sample").map(|_| 0),
                    "range": range,
                    "grader_flags": scored(grader_flags),
                    "input_validator_flags": args.map(|args| args.join(" ")),
                });
                self.configure(folder, settings);
            } else if !folder.is_empty() {
                let settings = json!({ "max_score": points, "input_validator_args": args, "output_validator_args": self.flags });
                self.configure(folder, settings);
            }
        }
    }
}
