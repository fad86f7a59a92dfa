//! The page of a search for failing inputs.

use maud::{Markup, html};

use super::blocks::{self, Inputs};
use crate::base::Result;
use crate::base::text::escape_line;
use crate::commands::stress::Finding;
use crate::commands::suite::Evidence;
use crate::judge::{Solution, Verdict};
use crate::problem::Problem;
use crate::report::results::words;
use crate::search::{Counterexample, Outcome};

/// `tried` says in plain sentences what the search did, and `notes` does so for a counterexample.
pub fn stress_page(
    problem: &Problem,
    tried: &[String],
    results: &[Finding],
    notes: impl Fn(&Finding, &Counterexample) -> Result<Vec<String>>,
) -> Result<String> {
    let mut inputs = Inputs::of(problem);
    let mut sections = Vec::new();
    for (index, result) in results.iter().enumerate() {
        let content = match &result.outcome {
            Outcome::Passed => continue,
            Outcome::NotRun(judgement) if judgement.verdict == Verdict::CompileError => {
                blocks::refusal(&result.solution.name, &judgement.stderr)
            }
            Outcome::NotRun(judgement) => {
                html! { h3 { (result.solution.title()) } p { (judgement.detail) } }
            }
            Outcome::Failed(found) => {
                section(&result.solution, found, &notes(result, found)?, &mut inputs)?
            }
        };
        sections.push(html! { section.case id={ "failure-" (index) } { (content) } });
    }
    let body = html! {
        @for sentence in tried { p { (escape_line(sentence)) } }
        div.scroll {
            table.list {
                thead { tr { th { "Solution" } th { "Result" } th { "Time" } th { "Memory" } } }
                tbody {
                    @for (index, Finding { solution, outcome, .. }) in results.iter().enumerate() {
                        tr {
                            th scope="row" { (escape_line(&solution.name)) }
                            @if let Some(judgement) = outcome.judgement() {
                                td { (blocks::verdict(judgement.verdict)) " " a href={ "#failure-" (index) } { (judgement.verdict.words()) } }
                                @let shares = blocks::shares(judgement.usage, solution.limits);
                                @for (share, text) in shares.into_iter().zip(words::against(judgement.usage, solution.limits)) {
                                    td { @if outcome.counterexample().is_some() { (blocks::meter(share)) (text) } }
                                }
                            } @else {
                                td.good colspan="3" { "no failure found, which is no proof that it is right" }
                            }
                        }
                    }
                }
            }
        }
        @if !sections.is_empty() { h2 { "Failures" } }
        @for section in sections { (section) }
    };
    Ok(super::page(
        &format!("{}: stress test", problem.title),
        body,
    ))
}

fn section(
    solution: &Solution,
    found: &Counterexample,
    notes: &[String],
    inputs: &mut Inputs,
) -> Result<Markup> {
    let judgement = &found.judgement;
    let answer = found
        .case
        .expected()
        .map(|answer| answer.head(1 << 12))
        .transpose()?;
    Ok(html! {
        h3 { (blocks::verdict(judgement.verdict)) " " (escape_line(&solution.name)) }
        p { (judgement.detail) }
        (blocks::evidence(&Evidence::of(judgement)?, answer.as_deref()))
        @if let Some(hint) = solution.hint() { p.doubtful { "Hint: " (escape_line(hint)) } }
        (inputs.show(found.case.input()))
        @for note in notes { p.faint { (escape_line(note)) } }
    })
}
