//! An audit as one web page.

use maud::{Markup, html};

use super::sections::{self, Point, Tone};
use crate::base::text::{counted, escape_line};
use crate::commands::audit::{Audit, Fate, Mutant, Mutation, Spread};
use crate::commands::suite::Outcome;
use crate::problem::Problem;
use crate::report::html::blocks::{self, Inputs};
use crate::report::html::{self, table};
use crate::report::results::words;

pub fn page(problem: &Problem, audit: &Audit, folder: &str) -> String {
    let (survey, mut inputs) = (&audit.survey, Inputs::of(problem));
    let body = html! {
        p.faint { (counted(survey.findings.len(), "case")) " in " (escape_line(folder)) }
        (points(sections::data(survey)))
        @for finding in survey.disputed() {
            @if let (Outcome::Disputed(evidence), Ok(input)) = (&finding.outcome, finding.case.input.open()) {
                section.case { h3 { (escape_line(&finding.case.name)) } (blocks::evidence(evidence, None)) (inputs.show(&input)) }
            }
        }
        @if let Some(point) = sections::spread(&survey.spread) {
            h2 { "Answers" }
            (points([point]))
            (histogram(&survey.spread))
        }
        @if let Some(catch) = &audit.catch {
            h2 { "Wrong solutions" }
            (points(sections::catch(audit, catch)))
            (table::matrix(&catch.table, &Vec::from_iter(0..catch.table.cases.len())))
        }
        @if let Some(mutation) = &audit.mutation {
            h2 { "Mutants" }
            (points(sections::mutation(audit, mutation)))
            (mutants(mutation))
        }
        @if let Some(keeping) = sections::keeping(&audit.witnesses, folder) {
            h2 { "New inputs" }
            p { (keeping) }
        }
        @for (witness, number) in audit.witnesses.iter().zip(1..) {
            section.case id={ "new-" (number) } {
                h3 { "New input " (number) }
                (inputs.show(witness.case.input()))
                @if let Some(answer) = witness.case.answer() {
                    (blocks::excerpt("Answer", &words::head(&answer.head(1 << 12).unwrap_or_default(), 20)))
                }
            }
        }
        @if let Some(catch) = &audit.catch {
            (table::failures(problem, &catch.table, &Vec::from_iter(0..catch.table.cases.len())))
        }
    };
    html::page(&format!("{}: audit", problem.title), body)
}

fn points(points: impl IntoIterator<Item = Point>) -> Markup {
    html! {
        @for point in points {
            p.good[point.tone == Tone::Good].doubtful[point.tone == Tone::Doubtful].bad[point.tone == Tone::Bad] { (point.sentence) }
            @if !point.items.is_empty() { ul style="margin:0" { @for item in &point.items { li { (item) } } } }
        }
    }
}

fn histogram(spread: &Spread) -> Markup {
    let tallest = spread
        .bars
        .iter()
        .map(|(_, count)| *count)
        .max()
        .unwrap_or(1);
    html! {
        table.list {
            thead { tr { th { "Answer" } th { "Cases" } } }
            tbody {
                @for (label, count) in &spread.bars {
                    tr { th scope="row" { (label) } td { (blocks::meter(*count as f64 / tallest as f64)) (count) } }
                }
            }
        }
    }
}

/// The gaps are in sight, and the rest a click away.
fn mutants(mutation: &Mutation) -> Markup {
    let others = [
        Fate::NotDistinguished.words(),
        "killed",
        Fate::DoesNotCompile.words(),
        Fate::NotTried.words(),
    ];
    html! {
        (changes(&mutation.gaps().collect::<Vec<_>>()))
        @for status in others {
            @let those: Vec<_> = mutation.mutants.iter().filter(|mutant| mutant.fate.words() == status).collect();
            @if !those.is_empty() { details { summary { (status) ": " (those.len()) } (changes(&those)) } }
        }
    }
}

fn changes(mutants: &[&Mutant]) -> Markup {
    html! {
        @for mutant in mutants {
            div.run style="margin-top:8px" {
                p {
                    "Line " (mutant.line) ", " (mutant.kind)
                    @match &mutant.fate {
                        Fate::Killed(case, verdict) => { ": " (blocks::verdict(*verdict)) " on " (escape_line(case)) }
                        Fate::Gap(witness, verdict) => {
                            ": passes every case, but gets " (blocks::verdict(*verdict)) " on "
                            a href={ "#new-" (witness + 1) } { "new input " (witness + 1) }
                        }
                        _ => {}
                    }
                }
                table.diff {
                    tr.expected { th { "-" } td { (escape_line(&mutant.before)) } }
                    tr.actual { th { "+" } td { (escape_line(&mutant.after)) } }
                }
            }
        }
    }
}
