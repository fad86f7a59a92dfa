//! What `check` found, problem by problem.

use super::failure::{evidence, input};
use crate::base::text::{counted, escape_line};
use crate::commands::suite::{Checked, Finding, Outcome};
use crate::report::terminal::{BAD, BOLD, DOUBTFUL, GOOD, aligned, styled};

/// How many disputed answers of a problem are shown with their diff, and how many unchecked cases are named.
const DETAILED: usize = 3;
const UNCHECKED: usize = 10;

/// Styled, escaped and ending in a newline. `columns` is the screen's width.
pub fn checked(all: &[Checked], columns: usize) -> String {
    let mut text = String::new();
    for problem in all {
        let lines = troubles(&problem.findings);
        if !lines.is_empty() {
            text += &(lines.join("\n") + "\n\n");
        }
        if let Some(table) = problem
            .solutions
            .as_ref()
            .filter(|table| !table.rows.is_empty())
        {
            let title = styled(
                BOLD,
                format!("Solutions of {}", escape_line(&problem.problem)),
            );
            text += &format!("{title}\n{}\n", super::table(table, columns));
        }
        let faults = problem.faults.iter().map(|it| (styled(BAD, "FAULT"), it));
        let warnings = problem
            .warnings
            .iter()
            .map(|it| (styled(DOUBTFUL, "warning:"), it));
        text.extend(
            faults
                .chain(warnings)
                .map(|(label, line)| format!("{label} {}\n", escape_line(line))),
        );
    }
    let line =
        |problem: &Checked| vec![escape_line(&problem.folder), score(problem.findings.iter())];
    let mut scores: Vec<_> = all.iter().map(line).collect();
    if all.len() > 1 {
        let findings = all.iter().flat_map(|problem| &problem.findings);
        scores.push(vec![
            styled(BOLD, counted(all.len(), "problem")),
            score(findings),
        ]);
    }
    let tables = all.iter().filter_map(|problem| problem.solutions.as_ref());
    let failed = tables
        .flat_map(|table| &table.rows)
        .filter(|row| row.standing().is_failure())
        .count();
    let mut lines = aligned(&scores, |_| false);
    if failed > 0 {
        lines.push(styled(
            BAD,
            format!("{} failed", counted(failed, "solution")),
        ));
    }
    let faults: usize = all.iter().map(|problem| problem.faults.len()).sum();
    if faults > 0 {
        lines.push(styled(BAD, counted(faults, "fault")));
    }
    text + &lines.join("\n") + "\n"
}

/// The lines for the cases that did not pass.
fn troubles(findings: &[Finding]) -> Vec<String> {
    let mut lines = Vec::new();
    let (mut disputed, mut unchecked) = (0, 0);
    for Finding {
        case,
        outcome,
        detail,
        ..
    } in findings
    {
        let (code, file) = (outcome.code(), escape_line(case.label()));
        match outcome {
            Outcome::Passed => {}
            Outcome::Invalid => lines.push(format!("{} {detail}", styled(BAD, code))),
            Outcome::Unchecked => {
                unchecked += 1;
                if unchecked <= UNCHECKED {
                    lines.push(format!("{} {file}: {detail}", styled(DOUBTFUL, code)));
                }
            }
            Outcome::Disputed(found) => {
                disputed += 1;
                lines.push(format!("{} {file}: {detail}", styled(BAD, code)));
                if disputed <= DETAILED {
                    lines.extend(input(case));
                    lines.extend(evidence(found, case.answer.as_ref()));
                }
            }
        }
    }
    lines
}

/// Such as `28 of 30 cases passed, 1 INVALID, 1 UNCHECKED`.
fn score<'a>(findings: impl Iterator<Item = &'a Finding> + Clone) -> String {
    let count = |code: &str| {
        findings
            .clone()
            .filter(|finding| finding.outcome.code() == code)
            .count()
    };
    let (passed, total) = (count("AC"), findings.clone().count());
    let mut text = format!("{passed} of {} passed", counted(total, "case"));
    for code in ["INVALID", "WA", "UNCHECKED"]
        .into_iter()
        .filter(|code| count(code) > 0)
    {
        text += &format!(", {} {code}", count(code));
    }
    let is_partial = |finding: &&Finding| {
        matches!(finding.outcome, Outcome::Passed) && !finding.detail.is_empty()
    };
    let partial = findings.clone().filter(is_partial).count();
    if partial > 0 {
        text +=
            &format!(" ({partial} too large for the reference, so confirmed by the model alone)");
    }
    match findings.clone().any(|finding| finding.outcome.is_failure()) {
        true => styled(BAD, text),
        false => styled(if passed == total { GOOD } else { DOUBTFUL }, text),
    }
}
