//! An audit for the terminal.

use super::sections::{self, Point, Tone};
use crate::base::text::{counted, escape_line};
use crate::commands::audit::{Audit, Catch, Fate, Mutation, Spread};
use crate::report::results::columns::{BAD, BOLD, DIM, DOUBTFUL, GOOD, aligned, styled};
use crate::report::results::words;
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
    let mut parts = vec![[vec![styled(BOLD, heading)], points(sections::data(survey))].concat()];
    if let Some(point) = sections::spread(&survey.spread) {
        parts.push([points([point]), histogram(&survey.spread)].concat());
    }
    if let Some(catch) = &audit.catch {
        parts.extend([catchers(catch), points(sections::catch(audit, catch))]);
    }
    if let Some(mutation) = &audit.mutation {
        parts.extend([points(sections::mutation(audit, mutation)), gaps(mutation)]);
    }
    parts.extend(
        audit
            .witnesses
            .iter()
            .zip(1..)
            .map(|(found, number)| witness(found, number)),
    );
    parts.push(Vec::from_iter(sections::keeping(&audit.witnesses, folder)));
    let parts: Vec<_> = parts
        .iter()
        .filter(|part| !part.is_empty())
        .map(|part| part.join("\n") + "\n")
        .collect();
    parts.join("\n")
}

fn points(points: impl IntoIterator<Item = Point>) -> Vec<String> {
    let mut lines = Vec::new();
    for Point {
        tone,
        sentence,
        items,
    } in points
    {
        let style = match tone {
            Tone::Good => GOOD,
            Tone::Doubtful => DOUBTFUL,
            Tone::Bad => BAD,
        };
        lines.push(styled(style, sentence));
        lines.extend(items.iter().take(LISTED).map(|item| format!("  {item}")));
        if items.len() > LISTED {
            lines.push(format!("  and {} more", items.len() - LISTED));
        }
    }
    lines
}

fn histogram(spread: &Spread) -> Vec<String> {
    let tallest = spread
        .bars
        .iter()
        .map(|(_, count)| *count)
        .max()
        .unwrap_or(1);
    let row = |(label, count): &(String, usize)| {
        vec![
            format!("  {label}"),
            count.to_string(),
            "#".repeat((count * BAR).div_ceil(tallest.max(BAR))),
        ]
    };
    aligned(&spread.bars.iter().map(row).collect::<Vec<_>>(), |column| {
        column < 2
    })
}

fn catchers(catch: &Catch) -> Vec<String> {
    let rows = catch
        .table
        .rows
        .iter()
        .zip(&catch.suspects)
        .filter_map(|(row, suspect)| {
            let count = suspect.catchers()?.len();
            let case = |(case, cell): (usize, &crate::commands::suite::Cell)| {
                format!(
                    "{} {}",
                    escape_line(&catch.table.cases[case].name),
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
        if let Fate::Gap(witness, verdict) = mutant.fate {
            let place = styled(
                BOLD,
                format!("{}:{}", escape_line(&mutation.solution), mutant.line),
            );
            lines.push(format!(
                "{place}: this passes every case, but gets {verdict} on new input {}",
                witness + 1
            ));
            for (style, sign, line) in [(GOOD, '-', &mutant.before), (BAD, '+', &mutant.after)] {
                lines.push(styled(style, format!("  {sign} {}", escape_line(line))));
            }
        }
    }
    lines
}

/// The input is not indented, so that it can be pasted.
fn witness(witness: &Counterexample, number: usize) -> Vec<String> {
    let saved = witness.saved.as_ref().map_or_else(String::new, |path| {
        format!(", saved as {}", escape_line(path.display().to_string()))
    });
    let mut lines = vec![styled(BOLD, format!("New input {number}{saved}:"))];
    lines.extend(
        words::whole(witness.case.input(), INPUT_LINES).unwrap_or_else(|| {
            let mut start = words::head(&witness.case.input().head(1 << 12).unwrap_or_default(), 4);
            start.push(styled(
                DIM,
                format!(
                    "({} in all)",
                    bytesize::ByteSize(witness.case.input().len())
                ),
            ));
            start
        }),
    );
    if let Some(answer) = witness.case.answer() {
        lines.push(styled(DIM, "Answer:"));
        lines.extend(words::head(&answer.head(1 << 12).unwrap_or_default(), 4));
    }
    lines
}
