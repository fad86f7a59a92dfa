//! One failure in detail: its input, where the output goes wrong, and standard error.

use crate::base::text::escape_line;
use crate::commands::suite::{Build, Evidence, Row};
use crate::judge::Verdict;
use crate::problem::cases::{Case, Content};
use crate::report::diff;
use crate::report::excerpt;
use crate::report::terminal::{BAD, BOLD, DIM, style_of, styled};

const INPUT_LINES: usize = 14;
const OUTPUT_LINES: usize = 6;
const TRANSCRIPT_LINES: usize = 16;
const STDERR_LINES: usize = 8;
const COMPILER_LINES: usize = 16;

/// The run of `row` on its case number `index`, under a heading.
pub fn failure(row: &Row, index: usize, case: &Case) -> Vec<String> {
    let name = styled(BOLD, escape_line(&row.solution));
    let (Build::Ready { .. }, Some(cell)) = (&row.build, &row.cells[index]) else {
        return match &row.build {
            Build::Refused(message) => compile_error(&row.solution, message),
            Build::Ready { .. } | Build::Unavailable => Vec::new(),
        };
    };
    let (style, detail) = match cell.verdict.is_failure() {
        true => (BAD, format!(": {}", cell.detail)),
        false => (style_of(cell.verdict), String::new()),
    };
    let verdict = styled(style, cell.verdict.words());
    let mut lines = vec![format!(
        "{name} on {}: {verdict}{detail}",
        escape_line(&case.name)
    )];
    if cell.verdict != Verdict::Accepted {
        lines.extend(input(case));
    }
    lines.extend(
        cell.evidence
            .iter()
            .flat_map(|found| evidence(found, case.answer.as_ref())),
    );
    lines
}

pub fn compile_error(solution: &str, message: &str) -> Vec<String> {
    let heading = format!(
        "{}: {}",
        styled(BOLD, escape_line(solution)),
        styled(BAD, "compile error")
    );
    let message = indented(excerpt::head(message.as_bytes(), COMPILER_LINES));
    [vec![heading], message].concat()
}

/// The input as it can be pasted, or only where it is if it would fill the screen.
pub fn input(case: &Case) -> Vec<String> {
    let place = styled(DIM, format!("input ({})", escape_line(case.label())));
    let shown = case
        .input
        .open()
        .ok()
        .and_then(|input| excerpt::whole(&input, INPUT_LINES));
    [vec![place], shown.unwrap_or_default()].concat()
}

/// The diff, or the output beside `answer`, and the end of standard error.
pub fn evidence(evidence: &Evidence, answer: Option<&Content>) -> Vec<String> {
    evidence_beside(evidence, answer.and_then(excerpt::start_of).as_deref())
}

/// As [`evidence`], given the start of the answer.
pub fn evidence_beside(evidence: &Evidence, answer: Option<&[u8]>) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(difference) = &evidence.difference {
        lines.extend(diff::text(difference).lines().map(str::to_owned));
    }
    let mut section = |title: &str, body: Vec<String>| {
        let none = if body.is_empty() { ": none" } else { "" };
        lines.push(styled(DIM, format!("{title}{none}")));
        lines.extend(indented(body));
    };
    if let Some(transcript) = &evidence.transcript {
        section(
            "transcript (> from the solution, < to it)",
            excerpt::transcript(transcript, TRANSCRIPT_LINES),
        );
    } else if let Some(output) = &evidence.output {
        if let Some(answer) = answer {
            section("the jury's answer", excerpt::head(answer, OUTPUT_LINES));
        }
        section("output", excerpt::head(output, OUTPUT_LINES));
    }
    if !evidence.stderr.trim_ascii().is_empty() {
        section(
            "standard error",
            excerpt::tail(&evidence.stderr, STDERR_LINES),
        );
    }
    lines
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("  {line}")).collect()
}
