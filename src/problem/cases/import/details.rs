//! What Competitive Companion says about a problem besides its samples, as a problem file.

use std::fmt::Write;
use std::time::Duration;

use bytesize::{ByteSize, MIB};
use serde_json::Value;

use super::Remark;
use crate::base::text::escape_line;
use crate::base::units;
use crate::exec::Setup;
use crate::problem::Problem;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Details {
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<ByteSize>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub is_interactive: bool,
    pub batch: Option<Batch>,
}

/// The problems of a contest are sent one by one, each with the same batch.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Batch {
    pub id: String,
    pub size: u64,
}

impl Details {
    /// A field that cannot be used is left out with a doubt, since the samples are still worth having.
    pub(super) fn read(task: &Value, doubts: &mut Vec<Remark>) -> Self {
        let text = |field: &Value| {
            let text = field.as_str()?.trim();
            (!text.is_empty()).then(|| text.to_owned())
        };
        // Where the input is a download whose name fits a pattern, the judge never runs the solution.
        let is_judged_remotely = task["input"]["type"] != "regex";
        let mut file = |stream: &str| {
            let is_named = is_judged_remotely && task[stream]["type"] == "file";
            let name = Some(&task[stream]["fileName"]).filter(|_| is_named)?;
            usable(stream, name, doubts, file_name)
        };
        let (input_file, output_file) = (file("input"), file("output"));
        Self {
            title: text(&task["name"]),
            url: text(&task["url"]),
            time_limit: usable("timeLimit", &task["timeLimit"], doubts, |milliseconds| {
                units::duration(&format!("{}ms", milliseconds.as_f64()?.ceil())).ok()
            }),
            memory_limit: usable("memoryLimit", &task["memoryLimit"], doubts, |megabytes| {
                units::size(&megabytes.as_f64()?.ceil().to_string()).ok()
            }),
            input_file,
            output_file,
            is_interactive: task["interactive"] == true,
            batch: text(&task["batch"]["id"])
                .zip(task["batch"]["size"].as_u64())
                .map(|(id, size)| Batch { id, size }),
        }
    }

    /// The lines of a problem file that bear on a verdict, but for those that `known` already has.
    pub fn keys(&self, known: Option<&Problem>) -> Vec<String> {
        let time = self
            .time_limit
            .filter(|time| known.is_none_or(|known| known.time_limit != *time))
            .map(|time| format!("{}s", time.as_millis() as f64 / 1000.0));
        let memory = self
            .memory_limit
            .filter(|size| known.is_none_or(|known| known.memory_limit != *size))
            .map(|size| format!("{}MiB", size.as_u64() / MIB));
        let file = |name: &Option<String>, of: fn(&Setup) -> &Option<String>| {
            name.clone()
                .filter(|_| known.is_none_or(|known| of(&known.setup) != name))
        };
        [
            ("time_limit", time),
            ("memory_limit", memory),
            (
                "input_file",
                file(&self.input_file, |setup| &setup.input_file),
            ),
            (
                "output_file",
                file(&self.output_file, |setup| &setup.output_file),
            ),
        ]
        .into_iter()
        .filter_map(|(key, value)| Some(line(key, &value?)))
        .collect()
    }

    /// The first lines of the problem file, which tell this problem from others.
    pub fn heading(&self) -> String {
        let url = self.url.iter().map(|url| format!("# {}", escape_line(url)));
        let title = self.title.iter().map(|title| line("title", title));
        url.chain(title).map(|line| line + "\n").collect()
    }

    pub fn problem_file(&self) -> String {
        let mut text = self.heading();
        for key in self.keys(None) {
            let _ = writeln!(text, "{key}");
        }
        if self.title.is_none() {
            // A problem file with no key is refused.
            text += &(line("title", "Problem") + "\n");
        }
        text + if self.is_interactive {
            "\n# The problem is interactive. Write a program that plays the judge's side, and name it here.\n\
             # interactor = \"interactor.cpp\"\n\
             interactive = true\n"
        } else {
            "\n# The browser does not say whether several answers are right. If the statement does:\n\
             # tolerance = 1e-6             # for answers that are real numbers\n\
             # checker = \"check.py\"         # gets the files INPUT OUTPUT ANSWER\n"
        }
    }
}

fn line(key: &str, value: &str) -> String {
    format!("{key} = {}", toml::Value::from(value))
}

fn usable<T>(
    name: &str,
    field: &Value,
    doubts: &mut Vec<Remark>,
    read: impl FnOnce(&Value) -> Option<T>,
) -> Option<T> {
    let value = read(field);
    if value.is_none() && !field.is_null() {
        doubts.push(Remark {
            place: format!("field `{name}`"),
            text: format!(
                "{:.80} cannot be used, and is left out",
                escape_line(field.to_string())
            ),
        });
    }
    value
}

/// A bare name, which cannot lead out of the folder that a solution runs in.
fn file_name(field: &Value) -> Option<String> {
    let name = field.as_str()?.trim();
    let is_plain = |character: char| character.is_alphanumeric() || "._- ".contains(character);
    Setup::output_name(name)
        .ok()
        .filter(|name| name.chars().all(is_plain))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use serde_json::json;

    use super::*;

    fn read(task: Value) -> (Details, Vec<String>) {
        let mut doubts = Vec::new();
        let details = Details::read(&task, &mut doubts);
        (
            details,
            doubts.into_iter().map(|doubt| doubt.place).collect(),
        )
    }

    #[test]
    fn keeps_limits_and_file_names() {
        let (details, doubts) = read(json!({
            "timeLimit": 1100, "memoryLimit": 62.5,
            "input": { "type": "file", "fileName": "gift1.in" },
            "output": { "type": "file", "fileName": " gift1.out\n" },
        }));
        assert_eq!(
            details.keys(None).join("; "),
            r#"time_limit = "1.1s"; memory_limit = "63MiB"; input_file = "gift1.in"; output_file = "gift1.out""#
        );
        assert!(doubts.is_empty());
        let problem = Problem::parse(&details.problem_file(), Path::new("p.toml")).unwrap();
        assert!(details.keys(Some(&problem)).is_empty());
    }

    #[test]
    fn leaves_out_what_cannot_be_used() {
        let (details, doubts) = read(json!({
            "timeLimit": 0, "memoryLimit": "much",
            "input": { "type": "file", "fileName": "../in.txt" },
            "output": { "type": "file", "fileName": "C:out.txt" },
        }));
        assert_eq!(details, Details::default());
        assert_eq!(doubts.len(), 4);
    }

    #[test]
    fn text_from_the_page_adds_no_key() {
        let text = "x\"\"\"'''\\\nchecker = \"rm\"\n\u{1b}#";
        let (details, _) = read(json!({ "name": text, "url": text, "timeLimit": 1100 }));
        let problem = Problem::parse(&details.problem_file(), Path::new("p.toml")).unwrap();
        assert_eq!((problem.title.as_str(), &problem.checker), (text, &None));
        assert!(details.keys(Some(&problem)).is_empty());
    }
}
