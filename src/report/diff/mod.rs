//! A difference between two outputs, for the terminal.

mod layout;

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::compare::Difference;
pub use layout::{Layout, Side};

/// Labelled expected and actual output with the differing tokens marked. Styled, escaped and ending in a newline.
pub fn text(difference: &Difference) -> String {
    let layout = Layout::of(difference);
    let dim = Style::new().dimmed();
    let digits = layout.rows.iter().filter_map(|row| row.number).max();
    let digits = digits.map(|number| number.to_string().len());
    let gutter = |number: Option<u64>| match digits {
        None => String::new(),
        Some(digits) => format!(
            "{:>digits$} | ",
            number.map(|n| n.to_string()).unwrap_or_default()
        ),
    };
    let mut text = String::new();
    for row in &layout.rows {
        let colour = match row.side {
            Side::Both => Style::new(),
            Side::Expected => AnsiColor::Green.on_default(),
            Side::Actual => AnsiColor::Red.on_default(),
        };
        let strong = colour.bold();
        let [before, marked, after] = &row.parts;
        let _ = writeln!(
            text,
            "{colour}{:8}{colour:#}  {dim}{}{dim:#}{before}{strong}{marked}{strong:#}{after}",
            row.side.label(),
            gutter(row.number),
        );
        if row.pointed_at {
            let indent = " ".repeat(before.width());
            let carets = "^".repeat(marked.width().max(1));
            let _ = writeln!(
                text,
                "{:8}  {dim}{}{dim:#}{indent}{strong}{carets}{strong:#}",
                "",
                gutter(None)
            );
        }
    }
    if let Some(note) = &layout.left_out {
        let _ = writeln!(text, "{dim}{note}{dim:#}");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compare::{Mode, Rule};

    #[track_caller]
    fn shows(rule: Rule, expected: &str, actual: &str, lines: &[&str]) {
        let difference = rule
            .compare(&expected.into(), &actual.into())
            .unwrap()
            .unwrap();
        let shown = anstream::adapter::strip_str(&text(&difference)).to_string();
        assert_eq!(shown.lines().collect::<Vec<_>>(), lines, "\n{shown}");
    }

    #[test]
    fn one_line_takes_two_or_three() {
        let rule = Rule::default();
        shows(rule, "4\n", "5", &["expected  4", "actual    5"]);
        shows(rule, "4\n", "", &["expected  4", "actual    (no output)"]);
        shows(
            rule,
            "답 10 2\r\n",
            "답 11 2\n\n",
            &["expected  답 10 2", "actual    답 11 2", "             ^^"],
        );
    }

    #[test]
    fn a_missing_line_does_not_make_the_rest_wrong() {
        let lines = [
            "          1 | a",
            "expected  2 | b",
            "expected  3 | c",
            "actual    2 | c",
            "          4 | d",
        ];
        shows(Rule::default(), "a\nb\nc\nd\n", "a\nc\nd\n", &lines);
    }

    #[test]
    fn lines_within_the_tolerance_are_not_marked() {
        let rule = Rule {
            tolerance: Some(crate::compare::Tolerance::either(0.01)),
            ..Rule::default()
        };
        let lines = [
            "expected  1 | 1.0",
            "actual    1 | 2.0",
            "          2 | 3.0",
        ];
        shows(rule, "1.0\n3.0\n", "2.0\n3.001\n", &lines);
    }

    #[test]
    fn exact_mode_shows_line_endings() {
        let rule = Rule {
            mode: Mode::Exact,
            ..Rule::default()
        };
        shows(
            rule,
            "4\n",
            "4 \r\n",
            &[r"expected  4\n", r"actual    4 \r\n", "           ^"],
        );
        shows(
            rule,
            "4\n",
            "4",
            &[r"expected  4\n", "actual    4", "           ^"],
        );
    }
}
