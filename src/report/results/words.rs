//! The phrases and excerpts that every report of results shares.

use std::time::Duration;

use bytesize::ByteSize;

use crate::base::Blob;
use crate::base::text::{counted, decode, escape_line, without_bom};
use crate::commands::suite::{Build, Row, Standing, Table};
use crate::exec::interaction::Transcript;
use crate::exec::{Limits, Usage};
use crate::judge::Verdict;
use crate::problem::cases::Content;

/// The most characters of an excerpt's line.
const LINE: usize = 160;

pub fn milliseconds(time: Duration) -> String {
    let decimals = usize::from(time < Duration::from_millis(10));
    format!("{:.decimals$} ms", time.as_secs_f64() * 1000.0)
}

pub fn mebibytes(size: ByteSize) -> String {
    format!("{:.1} MiB", size.as_mib())
}

/// Time and memory, each in words against its limit.
pub fn against(usage: Usage, limits: Limits) -> [String; 2] {
    [
        format!("{} of {:?}", milliseconds(usage.cpu), limits.cpu),
        format!("{} of {}", mebibytes(usage.memory), limits.memory),
    ]
}

/// Such as `15 of 18 passed, 2 WA, 1 UNCHECKED`.
pub fn score(row: &Row) -> String {
    if let Some(obstacle) = row.obstacle() {
        return format!("not judged: {obstacle}");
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

/// How a solution measures up to the folder that it is filed under, if it is.
pub fn against_folder(table: &Table, row: &Row) -> Option<String> {
    let folder = escape_line(&row.expectation.as_ref()?.filed_as);
    Some(match row.standing() {
        Standing::NotJudged => return None,
        Standing::Met => format!("as expected of {folder}/"),
        Standing::Unchecked => format!("filed under {folder}/, but no case has an answer"),
        Standing::Unmet => format!(
            "filed under {folder}/, but {}",
            escape_line(row.unmet.as_ref()?)
        ),
        Standing::FailedOn(case) => {
            let verdict = row.cells[case]
                .as_ref()
                .map_or("", |cell| cell.verdict.code());
            format!(
                "filed under {folder}/, but gets {verdict} on {}",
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

/// The lines of a transcript, without the middle of a long one.
pub fn transcript(transcript: &Transcript, lines: usize) -> Vec<String> {
    let mut shown = escaped_lines(transcript.to_string().as_bytes());
    if shown.len() > lines {
        shown.splice(lines / 2..shown.len() - lines / 2, ["…".to_owned()]);
    }
    shown
}

/// The first `lines` lines of a stranger's text, escaped.
pub fn head(text: &[u8], lines: usize) -> Vec<String> {
    let mut shown = escaped_lines(text);
    if shown.len() > lines {
        shown.truncate(lines);
        shown.push("…".into());
    }
    shown
}

/// As [`head`], but the last lines.
pub fn tail(text: &[u8], lines: usize) -> Vec<String> {
    let mut shown = escaped_lines(text);
    if shown.len() > lines {
        shown.splice(..shown.len() - lines, ["…".to_owned()]);
    }
    shown
}

/// All of an input's lines, if it has at most `lines` and none would be cut.
pub fn whole(input: &Blob, lines: usize) -> Option<Vec<String>> {
    let bytes = (input.len() <= (lines * LINE) as u64).then(|| input.bytes().ok())??;
    let text = decode(&bytes);
    let fits =
        text.trim_end().lines().count() <= lines && text.lines().all(|line| line.len() <= LINE);
    fits.then(|| escaped_lines(text.as_bytes()))
}

fn escaped_lines(text: &[u8]) -> Vec<String> {
    let escaped = |line: &[u8]| {
        let pieces: Vec<_> = line
            .trim_ascii_end()
            .split(|byte| *byte == b'\t')
            .map(escape_line)
            .collect();
        let mut line = pieces.join("\t");
        if let Some((cut, _)) = line.char_indices().nth(LINE) {
            line.replace_range(cut.., "…");
        }
        line
    };
    match text.trim_ascii_end() {
        [] => Vec::new(),
        text => text.split(|byte| *byte == b'\n').map(escaped).collect(),
    }
}

/// Enough of a stored file for [`head`], unless it can no longer be read.
pub fn start_of(content: &Content) -> Option<Vec<u8>> {
    let blob = content.open().ok()?;
    let start = blob.head(1 << 12).ok()?;
    Some(without_bom(&start).into_owned())
}
