//! An audit for the terminal.

use bytesize::ByteSize;

use super::sections::{self, Remark};
use crate::base::text::{counted, escape_line};
use crate::commands::audit::{Audit, Histogram, MutantStatus, Mutation, WrongSolutions};
use crate::commands::suite::Cell;
use crate::report::excerpt;
use crate::report::terminal::{BAD, BOLD, DIM, GOOD, aligned, paragraphs, styled};
use crate::search::Counterexample;

/// How many items of a list are shown. JSON and the page have them all.
const LISTED: usize = 20;
const NAMED_CASES: usize = 3;
const BAR: usize = 40;
const INPUT_LINES: usize = 24;

pub fn text(audit: &Audit, folder: &str) -> String {
    let survey = &audit.survey;
    let heading = format!(
        "{} in {}",
        counted(survey.findings.len(), "case"),
        escape_line(folder)
    );
    let mut parts = vec![[vec![styled(BOLD, heading)], remarks(sections::data(survey))].concat()];
    if let Some(remark) = sections::answers(&survey.histogram) {
        parts.push([remarks([remark]), histogram(&survey.histogram)].concat());
    }
    if let Some(wrong) = &audit.wrong {
        parts.extend([catchers(wrong), remarks(sections::wrong(audit, wrong))]);
    }
    if let Some(mutation) = &audit.mutation {
        parts.extend([remarks(sections::mutation(audit, mutation)), gaps(mutation)]);
    }
    parts.extend(
        audit
            .new_inputs
            .iter()
            .zip(1..)
            .map(|(found, number)| new_input(found, number)),
    );
    parts.push(Vec::from_iter(sections::saving(&audit.new_inputs, folder)));
    paragraphs(&parts)
}

fn remarks(remarks: impl IntoIterator<Item = Remark>) -> Vec<String> {
    let mut lines = Vec::new();
    for remark in remarks {
        lines.push(styled(remark.tone.style(), remark.sentence));
        let items = remark.items;
        lines.extend(items.iter().take(LISTED).map(|item| format!("  {item}")));
        if items.len() > LISTED {
            lines.push(format!("  and {} more", items.len() - LISTED));
        }
    }
    lines
}

fn histogram(histogram: &Histogram) -> Vec<String> {
    let tallest = histogram.tallest();
    let row = |(label, count): &(String, usize)| {
        vec![
            format!("  {label}"),
            count.to_string(),
            "#".repeat((count * BAR).div_ceil(tallest.max(BAR))),
        ]
    };
    aligned(
        &histogram.bars.iter().map(row).collect::<Vec<_>>(),
        |column| column < 2,
    )
}

fn catchers(wrong: &WrongSolutions) -> Vec<String> {
    let rows = wrong
        .table
        .rows
        .iter()
        .zip(&wrong.detections)
        .filter_map(|(row, detection)| {
            let count = detection.catchers()?.len();
            let case = |(case, cell): (usize, &Cell)| {
                format!(
                    "{} {}",
                    escape_line(&wrong.table.cases[case].name),
                    styled(DIM, cell.verdict)
                )
            };
            let mut named: Vec<_> = row.failures().take(NAMED_CASES).map(case).collect();
            named.extend((count > NAMED_CASES).then(|| "…".into()));
            Some(vec![
                escape_line(&row.solution),
                count.to_string(),
                named.join(", "),
            ])
        });
    let heading = ["Wrong solution", "Cases", "Caught by"]
        .map(|title| styled(BOLD, title))
        .to_vec();
    let rows: Vec<_> = [heading].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        Vec::new()
    } else {
        aligned(&rows, |column| column == 1)
    }
}

fn gaps(mutation: &Mutation) -> Vec<String> {
    let mut lines = Vec::new();
    for mutant in &mutation.mutants {
        if let MutantStatus::Gap(new_input, verdict) = mutant.status {
            let place = styled(
                BOLD,
                format!("{}:{}", escape_line(&mutation.solution), mutant.line),
            );
            lines.push(format!(
                "{place}: this passes every case, but gets {verdict} on new input {}",
                new_input + 1
            ));
            for (style, sign, line) in [(GOOD, '-', &mutant.before), (BAD, '+', &mutant.after)] {
                lines.push(styled(style, format!("  {sign} {}", escape_line(line))));
            }
        }
    }
    lines
}

/// A new input with its answer. The input is not indented, so that it can be pasted.
fn new_input(new_input: &Counterexample, number: usize) -> Vec<String> {
    let saved = new_input.saved.as_ref().map_or_else(String::new, |path| {
        format!(", saved as {}", escape_line(path.display().to_string()))
    });
    let mut lines = vec![styled(BOLD, format!("New input {number}{saved}:"))];
    let input = new_input.case.input();
    match excerpt::whole(input, INPUT_LINES) {
        Some(whole) => lines.extend(whole),
        None => {
            lines.extend(excerpt::head_of(input, 4));
            lines.push(styled(DIM, format!("({} in all)", ByteSize(input.len()))));
        }
    }
    if let Some(answer) = new_input.case.answer() {
        lines.push(styled(DIM, "Answer:"));
        lines.extend(excerpt::head_of(answer, 4));
    }
    lines.extend(remarks(sections::caution(new_input)));
    lines
}
