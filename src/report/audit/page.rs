//! An audit as one web page.

use maud::{Markup, html};

use super::sections::{self, Remark};
use crate::base::text::{counted, escape_line};
use crate::commands::audit::{Audit, Histogram, Mutant, MutantStatus, Mutation};
use crate::commands::suite::Outcome;
use crate::problem::Problem;
use crate::report::excerpt;
use crate::report::html::blocks::{self, Inputs};
use crate::report::html::{self, table};

pub fn page(problem: &Problem, audit: &Audit, folder: &str) -> String {
    let (survey, mut inputs) = (&audit.survey, Inputs::of(problem));
    let body = html! {
        p.faint { (counted(survey.findings.len(), "case")) " in " (escape_line(folder)) }
        (remarks(sections::data(survey)))
        @for finding in survey.disputed() {
            @if let (Outcome::Disputed(evidence), Ok(input)) = (&finding.outcome, finding.case.input.open()) {
                section.case { h3 { (escape_line(&finding.case.name)) } (blocks::evidence(evidence, None)) (inputs.show(&input)) }
            }
        }
        @if let Some(remark) = sections::answers(&survey.histogram) {
            h2 { "Answers" }
            (remarks([remark]))
            (histogram(&survey.histogram))
        }
        @if let Some(wrong) = &audit.wrong {
            h2 { "Wrong solutions" }
            (remarks(sections::wrong(audit, wrong)))
            (table::matrix(&wrong.table, &Vec::from_iter(0..wrong.table.cases.len())))
        }
        @if let Some(mutation) = &audit.mutation {
            h2 { "Mutants" }
            (remarks(sections::mutation(audit, mutation)))
            (mutants(mutation))
        }
        @if let Some(saving) = sections::saving(&audit.new_inputs, folder) {
            h2 { "New inputs" }
            p { (saving) }
        }
        @for (new_input, number) in audit.new_inputs.iter().zip(1..) {
            section.case id={ "new-" (number) } {
                h3 { "New input " (number) }
                (remarks(sections::caution(new_input)))
                (inputs.show(new_input.case.input()))
                @if let Some(answer) = new_input.case.answer() {
                    (blocks::titled("Answer", &excerpt::head_of(answer, 20)))
                }
            }
        }
        @if let Some(wrong) = &audit.wrong {
            (table::failures(problem, &wrong.table, &Vec::from_iter(0..wrong.table.cases.len())))
        }
    };
    html::page(&format!("{}: audit", problem.title), body)
}

fn remarks(remarks: impl IntoIterator<Item = Remark>) -> Markup {
    html! {
        @for remark in remarks {
            p class=(remark.tone.class()) { (remark.sentence) }
            @if !remark.items.is_empty() { ul style="margin:0" { @for item in &remark.items { li { (item) } } } }
        }
    }
}

fn histogram(histogram: &Histogram) -> Markup {
    let tallest = histogram.tallest();
    html! {
        table.list {
            thead { tr { th { "Answer" } th { "Cases" } } }
            tbody {
                @for (label, count) in &histogram.bars {
                    tr { th scope="row" { (label) } td { (blocks::meter(*count as f64 / tallest as f64)) (count) } }
                }
            }
        }
    }
}

/// The gaps, and then the other mutants in a collapsed section for each status.
fn mutants(mutation: &Mutation) -> Markup {
    let others = [
        MutantStatus::NotDistinguished.words(),
        "killed",
        MutantStatus::DoesNotCompile.words(),
        MutantStatus::NotTried.words(),
    ];
    html! {
        (changes(&mutation.gaps().collect::<Vec<_>>()))
        @for status in others {
            @let those: Vec<_> = mutation.mutants.iter().filter(|mutant| mutant.status.words() == status).collect();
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
                    @match &mutant.status {
                        MutantStatus::Killed(case, verdict) => { ": " (blocks::verdict(*verdict)) " on " (escape_line(case)) }
                        MutantStatus::Gap(new_input, verdict) => {
                            ": passes every case, but gets " (blocks::verdict(*verdict)) " on "
                            a href={ "#new-" (new_input + 1) } { "new input " (new_input + 1) }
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
