//! The table of solutions × groups, for a problem that has points.

use crate::base::text::escape_line;
use crate::commands::suite::Table;
use crate::judge::Verdict;
use crate::problem::scoring::Grade;
use crate::report::terminal::{BAD, BOLD, DIM, DOUBTFUL, GOOD, aligned, styled, width};

/// A score with at most six decimals.
pub fn number(score: f64) -> String {
    ((score * 1e6).round() / 1e6).to_string()
}

/// Such as `30 of 100`.
pub fn out_of(grade: &Grade) -> String {
    let score = grade.score.map_or_else(|| "?".into(), number);
    match grade.points {
        Some(points) => format!("{score} of {}", number(points)),
        None => score,
    }
}

/// A group's score and why it is not full, such as `0 WA` or `0 needs small`. Escaped.
pub fn explained(grade: &Grade) -> String {
    let score = grade.score.map_or_else(|| "-".into(), number);
    match (
        grade.verdict.filter(|it| it.is_failure()),
        &grade.blocked_by,
    ) {
        (Some(verdict), _) => format!("{score} {verdict}"),
        (None, Some(required)) => format!("{score} needs {}", escape_line(required)),
        (None, None) => score,
    }
}

/// A row for each solution, or if that is wider than the screen, a row for each group.
pub fn table(table: &Table, columns: usize) -> Vec<String> {
    if !table.has_points || table.rows.is_empty() {
        return Vec::new();
    }
    let line = |name: String, grade: &Grade, cell: &dyn Fn(&Grade) -> String| {
        let grades = grade.columns().into_iter().chain([grade]);
        [name]
            .into_iter()
            .chain(grades.map(cell))
            .collect::<Vec<_>>()
    };
    let first = &table.rows[0].grade;
    let name = |grade: &Grade| match std::ptr::eq(grade, first) {
        true => styled(BOLD, "total"),
        false => styled(BOLD, escape_line(&grade.name)),
    };
    let points = |grade: &Grade| styled(DIM, grade.points.map(number).unwrap_or_default());
    let score = |grade: &Grade| {
        let style = match grade.verdict {
            Some(Verdict::Accepted) if grade.points.is_none_or(|_| grade.score == grade.points) => {
                GOOD
            }
            _ if grade.score == Some(0.0) => BAD,
            _ => DOUBTFUL,
        };
        styled(style, explained(grade))
    };
    let mut rows = vec![
        line(String::new(), first, &name),
        line(styled(DIM, "points"), first, &points),
    ];
    rows.extend(
        table
            .rows
            .iter()
            .map(|row| line(escape_line(&row.solution), &row.grade, &score)),
    );
    let transposed = (0..rows[0].len()).map(|x| rows.iter().map(|row| row[x].clone()).collect());
    let layouts = [
        aligned(&rows, |_| false),
        aligned(&transposed.collect::<Vec<_>>(), |_| false),
    ];
    let widest = |lines: &Vec<String>| lines.iter().map(|it| width(it)).max().max(Some(columns));
    layouts.into_iter().min_by_key(widest).unwrap_or_default()
}
