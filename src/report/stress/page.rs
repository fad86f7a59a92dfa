//! The page of a search for failing inputs.

use maud::{Markup, html};

use super::StressReport;
use crate::base::Result;
use crate::base::text::escape_line;
use crate::commands::stress::Finding;
use crate::commands::suite::Evidence;
use crate::judge::Verdict;
use crate::report::html::blocks::{self, Inputs};
use crate::report::{excerpt, html, phrases};
use crate::search::{Counterexample, Outcome};

impl StressReport<'_> {
    pub fn html(&self) -> Result<String> {
        let (problem, results) = (self.judge.problem(), &self.findings.results);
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
                Outcome::Failed(found) => self.section(result, found, &mut inputs)?,
            };
            sections.push(html! { section.case id={ "failure-" (index) } { (content) } });
        }
        let body = html! {
            @for sentence in self.summary() { p { (sentence) } }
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
                                    @for (share, text) in shares.into_iter().zip(phrases::against(judgement.usage, solution.limits)) {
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
        Ok(html::page(&format!("{}: stress test", problem.title), body))
    }

    fn section(
        &self,
        result: &Finding,
        found: &Counterexample,
        inputs: &mut Inputs,
    ) -> Result<Markup> {
        let (solution, judgement) = (&result.solution, &found.judgement);
        let answer = found
            .case
            .expected()
            .map(|answer| answer.head(excerpt::START))
            .transpose()?;
        Ok(html! {
            h3 { (blocks::verdict(judgement.verdict)) " " (escape_line(&solution.name)) }
            p { (judgement.detail) }
            (blocks::evidence(&Evidence::of(judgement)?, answer.as_deref()))
            @if let Some(hint) = solution.hint() { p.doubtful { "Hint: " (escape_line(hint)) } }
            (inputs.show(found.case.input()))
            @for (label, note) in self.notes(result, found)? { p.faint { @if !label.is_empty() { (label) ": " } (note) } }
        })
    }
}
