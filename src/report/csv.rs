//! The results of `test` as a table for a spreadsheet: a row for each solution.

use super::results::scores::number;
use crate::base::{Context, Result};
use crate::commands::suite::{Row, Table};
use crate::judge::Verdict;

pub fn table(table: &Table) -> Result<Vec<u8>> {
    let groups = table.groups();
    let mut header = [
        "solution",
        "verdict",
        "passed",
        "cases",
        "cpu_ms",
        "memory_kib",
    ]
    .map(String::from)
    .to_vec();
    header.extend(table.has_points.then(|| "score".into()));
    header.extend(groups.iter().map(|group| as_text(&group.name)));
    header.extend(table.cases.iter().map(|case| as_text(&case.name)));
    let failed = || "cannot write the CSV report";
    let mut writer = csv::Writer::from_writer(Vec::new());
    for record in [header]
        .into_iter()
        .chain(table.rows.iter().map(|row| record(table, row)))
    {
        writer.write_record(record).or_judge(failed)?;
    }
    let bytes = writer.into_inner().or_judge(failed)?;
    // Without a byte-order mark, Excel would read text beyond ASCII in the system's legacy encoding.
    let mark = if bytes.is_ascii() { "" } else { "\u{feff}" };
    Ok([mark.as_bytes(), &bytes].concat())
}

fn record(table: &Table, row: &Row) -> Vec<String> {
    let code = |verdict: Option<Verdict>| verdict.map_or("", Verdict::code).to_owned();
    let passed = row
        .judged()
        .filter(|(_, it)| it.verdict == Verdict::Accepted);
    let mut record = vec![
        as_text(&row.solution),
        code(row.verdict()),
        passed.count().to_string(),
        row.judged().count().to_string(),
        row.peak().cpu.as_millis().to_string(),
        (row.peak().memory.as_u64() / 1024).to_string(),
    ];
    if table.has_points {
        let grades = [&row.grade].into_iter().chain(row.grade.columns());
        record.extend(grades.map(|grade| grade.score.map(number).unwrap_or_default()));
    }
    record.extend(
        row.cells
            .iter()
            .map(|cell| code(cell.as_ref().map(|it| it.verdict))),
    );
    record
}

/// A name as a cell that stays text. A spreadsheet takes `=1+1` for a formula, `007` for a number and
/// `3-4` for a date, unless an apostrophe comes first. Some also split cells at a semicolon, so one
/// follows each of those.
fn as_text(name: &str) -> String {
    let name = crate::base::text::escape_line(name).replace(';', ";'");
    match name.starts_with(char::is_alphabetic) {
        true => name,
        false => format!("'{name}"),
    }
}
