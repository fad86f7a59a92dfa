//! Putting every compiler's errors in the `file:line:column: ` form that editors follow.

use std::path::{Path, PathBuf};

use regex_lite::Captures;

use super::imports::{normal, relative};
use super::syntax::pattern;
use super::unit::Unit;
use crate::base::files;

/// How javac, rustc, Python and Node place an error, each with the text that replaces it.
/// Where one has no `column`, that is the length of its `gap`, which leads up to a caret.
const FORMS: [(&str, &str); 5] = [
    (
        r"(?m)^(?<file>.+\.java):(?<line>\d+): (?<text>.*\n.*\n(?<gap>[ \t]*)\^)",
        "$text",
    ),
    (
        r"(?m)^(?<text>(?:error|warning).*)\n *--> (?<file>.+):(?<line>\d+):(?<column>\d+)$",
        "$text",
    ),
    (
        r#"(?m)^  File "(?<file>.+)", line (?<line>\d+)(?<quote>(?:\n    .*)??(?:\n    (?<gap>[ \t]*)\^+)?)\n(?<text>\w*Error: .*)"#,
        "error: $text$quote",
    ),
    (
        r"(?m)^Sorry: (?<text>.*) \((?<file>.+), line (?<line>\d+)\)$",
        "error: $text",
    ),
    (
        r"(?m)^(?<file>.+\.[cm]?js):(?<line>\d+)(?<quote>\n.*\n(?<gap>[ \t]*)\^*)\n+(?<text>SyntaxError: .*)(?s:.*)",
        "error: $text$quote\n",
    ),
];

/// A source, as the user knows it.
struct Original<'a> {
    path: PathBuf,
    text: &'a [u8],
}

impl<'a> Original<'a> {
    /// The file whose copy the compiler called `name`, from the entry's folder or from the top one.
    fn of(name: &str, unit: &'a Unit) -> Option<Self> {
        let home = files::parent(&unit.entry);
        let places = [home, Path::new("src")].map(|folder| normal(&folder.join(name)));
        let (copy, text) = places
            .iter()
            .find_map(|place| unit.files.get_key_value(place))?;
        // A header is copied under its own name, to the same place beside the source.
        let header =
            || Some(unit.shown.parent()?.join(relative(copy, home))).filter(|it| it.is_file());
        let path = unit.origins.get(copy).cloned().or_else(header)?;
        Some(Self { path, text })
    }
}

/// What a compiler said about `unit`, with each place in that form and in the user's own file.
pub fn located(message: &str, unit: &Unit) -> String {
    let original = |name: &str| Original::of(name, unit);
    let mut message = message.to_owned();
    for (form, template) in FORMS {
        let rewritten = pattern(form).replace_all(&message, |found: &Captures<'_>| {
            let column = column(found, original(&found["file"]));
            let mut text = format!("{}:{}:{column}: ", &found["file"], &found["line"]);
            found.expand(template, &mut text);
            text
        });
        message = rewritten.into_owned();
    }
    let name = pattern(
        r"(?m)^((?:In file included| +) from )?((?:[A-Za-z]:)?[^\s:][^:\n]*)(:\d+[:,]|: (?:In|At) )",
    );
    let renamed = name.replace_all(&message, |found: &Captures<'_>| match original(&found[2]) {
        Some(original) => {
            let lead = found.get(1).map_or("", |lead| lead.as_str());
            format!("{lead}{}{}", original.path.display(), &found[3])
        }
        None => found[0].to_owned(),
    });
    renamed.into_owned()
}

fn column(found: &Captures<'_>, original: Option<Original<'_>>) -> usize {
    if let Some(column) = found.name("column") {
        return column.as_str().parse().unwrap_or(1);
    }
    let gap = found.name("gap").map_or(0, |gap| gap.len());
    // Python quotes the line without its indentation.
    let line = original
        .filter(|_| found[0].starts_with("  File"))
        .and_then(|original| {
            let number = found["line"].parse::<usize>().ok()?.checked_sub(1)?;
            original.text.split(|&byte| byte == b'\n').nth(number)
        });
    1 + gap + line.map_or(0, |line| line.len() - line.trim_ascii_start().len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_compilers_first_line_names_the_users_file_line_and_column() {
        let mut unit = Unit::own("a.cpp", "");
        for name in ["a.cpp", "a.java", "a.rs", "a.py", "a.js"] {
            let copy = unit.add_file(name, "if 1:\n  x = (1 +\n");
            unit.origins.insert(copy, format!("my/{name}").into());
        }
        for (said, first_line) in [
            ("a.cpp:2:10: error: no y\n", "my/a.cpp:2:10: error: no y"),
            (
                "In file included from a.cpp:1:\n",
                "In file included from my/a.cpp:1:",
            ),
            (
                "/usr/include/vector:9:1: error: no\n",
                "/usr/include/vector:9:1: error: no",
            ),
            (
                "a.java:2: error: cannot find symbol\n return y;\n        ^\n1 error\n",
                "my/a.java:2:9: error: cannot find symbol",
            ),
            (
                "error[E0425]: no `y`\n --> a.rs:2:10\n  |\n",
                "my/a.rs:2:10: error[E0425]: no `y`",
            ),
            (
                "  File \"a.py\", line 2\n    x = (1 +\n        ^\nSyntaxError: never closed\n",
                "my/a.py:2:7: error: SyntaxError: never closed",
            ),
            (
                "Sorry: IndentationError: unexpected indent (a.py, line 2)",
                "my/a.py:2:1: error: IndentationError: unexpected indent",
            ),
            (
                "a.js:1\nlet x = ;\n        ^\n\nSyntaxError: Unexpected token\n    at wrapSafe (node:1:2)\n",
                "my/a.js:1:9: error: SyntaxError: Unexpected token",
            ),
        ] {
            assert_eq!(located(said, &unit).lines().next(), Some(first_line));
        }
    }
}
