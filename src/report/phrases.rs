//! The phrases that the terminal, the page and JUnit share.

use std::path::Path;
use std::time::Duration;

use anstyle::Style;
use bytesize::ByteSize;

use super::terminal::{BAD, DOUBTFUL, GOOD};
use crate::base::text::{counted, escape_line};
use crate::commands::suite::{Build, Row, Standing, Table};
use crate::exec::{Limits, Usage};
use crate::judge::Verdict;

/// Comes before the list of a counterexample's assumptions.
pub const UNTRUSTED: &str =
    "this input is not trusted: check it against the statement. It is valid only if";

/// Whether a phrase is good news, which decides its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Good,
    Doubtful,
    Bad,
}

impl Tone {
    pub fn of(standing: Standing) -> Self {
        match standing {
            Standing::Met => Self::Good,
            Standing::Unchecked | Standing::NotJudged => Self::Doubtful,
            Standing::FailedOn(_) | Standing::Unmet => Self::Bad,
        }
    }

    pub fn style(self) -> Style {
        match self {
            Self::Good => GOOD,
            Self::Doubtful => DOUBTFUL,
            Self::Bad => BAD,
        }
    }

    /// Its class in `style.css`.
    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Doubtful => "doubtful",
            Self::Bad => "bad",
        }
    }
}

pub fn milliseconds(time: Duration) -> String {
    let decimals = usize::from(time < Duration::from_millis(10));
    format!("{:.decimals$} ms", time.as_secs_f64() * 1000.0)
}

pub fn mebibytes(size: ByteSize) -> String {
    format!("{:.1} MiB", size.as_mib())
}

/// Time and memory against their limits, such as `12 ms of 2s`.
pub fn against(usage: Usage, limits: Limits) -> [String; 2] {
    [
        format!("{} of {:?}", milliseconds(usage.cpu), limits.cpu),
        format!("{} of {}", mebibytes(usage.memory), limits.memory),
    ]
}

/// Such as `15 of 18 passed, 2 WA, 1 UNCHECKED`.
pub fn score(row: &Row) -> String {
    if let Some(obstacle) = row.obstacle() {
        return format!("not judged: {}", escape_line(obstacle));
    }
    if let Build::Refused(_) = row.build {
        return "CE, it does not compile".into();
    }
    let (passed, others): (Vec<_>, Vec<_>) = row
        .tally()
        .into_iter()
        .partition(|(verdict, _)| *verdict == Verdict::Accepted);
    let passed = passed.first().map_or(0, |(_, count)| *count);
    let others: String = others
        .iter()
        .map(|(verdict, count)| format!(", {count} {verdict}"))
        .collect();
    format!("{passed} of {} passed{others}", row.judged().count())
}

/// Whether a solution did as its folder or tag expects, such as `wrong_answer/`. `None` if it is not
/// filed under one.
pub fn against_folder(table: &Table, row: &Row) -> Option<String> {
    let filed_as = &row.expectation.as_ref()?.filed_as;
    let folder = match filed_as.as_str() {
        "" => return None,
        name if Path::new(&row.solution).iter().any(|it| it == name) => format!("{name}/"),
        tag => format!("`{tag}`"),
    };
    let folder = escape_line(&folder);
    Some(match row.standing() {
        Standing::NotJudged => return None,
        Standing::Met => format!("as expected of {folder}"),
        Standing::Unchecked => format!("filed under {folder}, but no case has an answer"),
        Standing::Unmet => format!(
            "filed under {folder}, but {}",
            escape_line(row.unmet.as_ref()?)
        ),
        Standing::FailedOn(case) => {
            let verdict = row.cells[case]
                .as_ref()
                .map_or("", |cell| cell.verdict.code());
            format!(
                "filed under {folder}, but gets {verdict} on {}",
                escape_line(&table.cases[case].name)
            )
        }
    })
}

/// Such as `3 of 4 solutions passed`.
pub fn summary(table: &Table) -> String {
    let met = table
        .rows
        .iter()
        .filter(|row| row.standing() == Standing::Met)
        .count();
    let is_filed = table.rows.iter().any(|row| row.expectation.is_some());
    let did = if is_filed {
        "did as expected"
    } else {
        "passed"
    };
    format!("{met} of {} {did}", counted(table.rows.len(), "solution"))
}
