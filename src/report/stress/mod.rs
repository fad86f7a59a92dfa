//! The report of `stress` and `shrink` for the terminal: one screen for each failure, or else what was
//! tried. `notes` and `summary` write the sentences, which `page` shares.

mod json;
mod notes;
mod page;
mod summary;

use bytesize::ByteSize;

use super::results::failure::{compile_error, evidence_beside};
use super::terminal::{BAD, BOLD, DIM, DOUBTFUL, GOOD, paragraphs, styled};
use super::{excerpt, picture};
use crate::base::Result;
use crate::commands::stress::{Finding, Findings};
use crate::commands::suite::Evidence;
use crate::judge::{Judge, Verdict};
use crate::oracle::Authority;
use crate::search::{Counterexample, Outcome};

const INPUT_LINES: usize = 20;
const PICTURE_LINES: usize = 12;

pub struct StressReport<'a> {
    pub judge: &'a Judge,
    pub findings: &'a Findings,
    /// Gives the command that judges a solution on the saved cases again.
    pub replay: &'a dyn Fn(&Finding) -> String,
}

impl StressReport<'_> {
    pub fn text(&self, columns: usize) -> Result<String> {
        let mut blocks = Vec::new();
        for result in &self.findings.results {
            let name = styled(BOLD, result.solution.title());
            let lines = match &result.outcome {
                Outcome::Failed(found) => self.failure(result, found, columns)?,
                Outcome::NotRun(judgement) if judgement.verdict == Verdict::CompileError => {
                    compile_error(
                        &result.solution.name,
                        &String::from_utf8_lossy(&judgement.stderr),
                    )
                }
                Outcome::NotRun(judgement) => {
                    let verdict = styled(DOUBTFUL, judgement.verdict.words());
                    vec![format!("{name}: {verdict}: {}", judgement.detail)]
                }
                Outcome::Passed if self.findings.statistics.is_some() => {
                    vec![format!("{name}: {}", styled(GOOD, "no failure found"))]
                }
                Outcome::Passed => vec![format!(
                    "{name}: {}, so there is nothing to shrink",
                    styled(GOOD, "passes this input")
                )],
            };
            blocks.push(lines);
        }
        if self.has_survivor() {
            match &mut blocks[..] {
                [only] => only.extend(self.summary()),
                _ => blocks.push(self.summary()),
            }
        }
        Ok(paragraphs(&blocks))
    }

    fn failure(
        &self,
        result: &Finding,
        found: &Counterexample,
        columns: usize,
    ) -> Result<Vec<String>> {
        let (case, judgement) = (&found.case, &found.judgement);
        let verdict = match (judgement.verdict, &self.judge.oracle.jury.reference) {
            (Verdict::Disagrees, Some(peer)) => format!("disagrees with {peer}"),
            (verdict, _) => verdict.words().into(),
        };
        let (name, verdict) = (styled(BOLD, result.solution.title()), styled(BAD, verdict));
        let mut lines = vec![
            format!("{name}: {verdict}: {}", judgement.detail),
            String::new(),
        ];
        let input = excerpt::whole(case.input(), INPUT_LINES);
        let heading = match input {
            Some(_) => "input".into(),
            None => format!(
                "input: {}, in the saved file",
                ByteSize::b(case.input().len())
            ),
        };
        lines.push(styled(DIM, heading));
        lines.extend(input.into_iter().flatten());
        lines.push(String::new());
        let answer = case
            .expected()
            .map(|answer| answer.head(excerpt::START))
            .transpose()?;
        lines.extend(evidence_beside(
            &Evidence::of(judgement)?,
            answer.as_deref(),
        ));
        if let Some(picture) = picture::draw(self.judge.problem(), &case.input().bytes()?) {
            lines.push(String::new());
            lines.extend(
                picture
                    .text(columns, PICTURE_LINES)
                    .lines()
                    .map(str::to_owned),
            );
        }
        lines.push(String::new());
        lines.extend(
            self.notes(result, found)?
                .into_iter()
                .map(|(label, note)| format!("{}  {note}", styled(DIM, format!("{label:8}")))),
        );
        lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
        Ok(lines)
    }

    /// Whether anything could check the answers to generated cases.
    fn has_reference(&self) -> bool {
        let oracle = &self.judge.oracle;
        oracle.has_dialogue()
            || oracle.jury.quickest().is_ok() && oracle.authority != Authority::Peer
    }

    fn has_survivor(&self) -> bool {
        (self.findings.results.iter()).any(|result| matches!(result.outcome, Outcome::Passed))
    }
}
