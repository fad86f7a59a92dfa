//! The page of a search for failing inputs.

use maud::{Markup, html};

use super::blocks::{self, Inputs};
use crate::base::text::escape_line;
use crate::base::{Blob, Result};
use crate::commands::suite::Evidence;
use crate::judge::{Judgement, Solution, Verdict};
use crate::problem::Problem;
use crate::report::results::words;

/// An input on which a solution fails.
pub struct Counterexample<'a> {
    pub input: &'a Blob,
    pub answer: Option<&'a Blob>,
    pub judgement: &'a Judgement,
    /// Plain sentences, such as how far it shrank, where it is saved and what replays it.
    pub notes: Vec<String>,
}

/// `tried` says in plain sentences what the search did. Each solution comes with its counterexample, if it has one.
pub fn stress_page(
    problem: &Problem,
    tried: &[String],
    outcomes: &[(&Solution, Option<Counterexample>)],
) -> Result<String> {
    let mut inputs = Inputs::of(problem);
    let mut sections = Vec::new();
    for (index, (solution, found)) in outcomes.iter().enumerate() {
        if let Some(found) = found {
            sections.push(html! { section.case id={ "failure-" (index) } { (section(solution, found, &mut inputs)?) } });
        }
    }
    let body = html! {
        @for sentence in tried { p { (escape_line(sentence)) } }
        div.scroll {
            table.list {
                thead { tr { th { "Solution" } th { "Result" } th { "Time" } th { "Memory" } } }
                tbody {
                    @for (index, (solution, found)) in outcomes.iter().enumerate() {
                        tr {
                            th scope="row" { (escape_line(&solution.name)) }
                            @if let Some(Counterexample { judgement, .. }) = found {
                                td { (blocks::verdict(judgement.verdict)) " " a href={ "#failure-" (index) } { (judgement.verdict.words()) } }
                                @let shares = blocks::shares(judgement.usage, solution.limits);
                                @for (share, text) in shares.into_iter().zip(words::against(judgement.usage, solution.limits)) {
                                    td { @if judgement.verdict != Verdict::CompileError { (blocks::meter(share)) (text) } }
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

fn section(solution: &Solution, found: &Counterexample, inputs: &mut Inputs) -> Result<Markup> {
    let judgement = found.judgement;
    if judgement.verdict == Verdict::CompileError {
        return Ok(blocks::refusal(&solution.name, &judgement.stderr));
    }
    let answer = found
        .answer
        .map(|answer| answer.head(1 << 12))
        .transpose()?;
    Ok(html! {
        h3 { (blocks::verdict(judgement.verdict)) " " (escape_line(&solution.name)) }
        p { (judgement.detail) }
        (blocks::evidence(&Evidence::of(judgement.clone())?, answer.as_deref()))
        @if let Some(hint) = solution.hint() { p.doubtful { "Hint: " (escape_line(hint)) } }
        (inputs.show(found.input))
        @for note in &found.notes { p.faint { (escape_line(note)) } }
    })
}
