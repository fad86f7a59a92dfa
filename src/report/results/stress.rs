//! What `stress` and `shrink` found: one screen for each failure, or what was tried in vain.

use std::path::Path;

use bytesize::ByteSize;
use serde_json::{Value, json};

use super::columns::{BAD, BOLD, DIM, GOOD, styled};
use super::failure::{compile_error, evidence_beside};
use super::words;
use crate::base::text::{counted, escape_line, tokens};
use crate::base::{Blob, Result};
use crate::commands::suite::Evidence;
use crate::judge::{Solution, Verdict};
use crate::problem::Problem;
use crate::report::html::{self, Counterexample};
use crate::report::picture;
use crate::search::stress::{Failure, Origin, Search, Structure};
use crate::spec::Format;
use crate::spec::edit::Size;

const INPUT_LINES: usize = 20;
const PICTURE_LINES: usize = 12;
/// How much of a solution's output the JSON holds.
const ACTUAL: usize = 1 << 20;

/// One problem's run.
pub struct Findings<'a> {
    pub problem: &'a Problem,
    pub seed: u64,
    /// Nothing for `shrink`.
    pub search: Option<&'a Search>,
    pub outcomes: Vec<Outcome<'a>>,
}

pub struct Outcome<'a> {
    pub solution: &'a Solution,
    pub failure: Option<Failure>,
    /// The command that judges it on the saved case again.
    pub replay: String,
}

impl Outcome<'_> {
    pub fn has_failed(&self) -> bool {
        self.failure.is_some() || self.solution.refusal().is_some()
    }
}

impl Findings<'_> {
    pub fn text(&self, columns: usize) -> Result<String> {
        let mut blocks = Vec::new();
        for outcome in &self.outcomes {
            let name = styled(BOLD, escape_line(&outcome.solution.name));
            let lines = match (&outcome.failure, outcome.solution.refusal(), self.search) {
                (Some(failure), ..) => self.failure(outcome, failure, columns)?,
                (None, Some(message), _) => compile_error(&outcome.solution.name, message),
                (None, None, Some(_)) => {
                    vec![format!("{name}: {}", styled(GOOD, "no failure found"))]
                }
                (None, None, None) => vec![format!(
                    "{name}: {}, so there is nothing to shrink",
                    styled(GOOD, "passes this input")
                )],
            };
            blocks.push(lines.join("\n") + "\n");
        }
        if self.has_survivor() {
            let tried: String = self.tried().into_iter().map(|line| line + "\n").collect();
            match &mut blocks[..] {
                [only] => only.push_str(&tried),
                _ => blocks.extend(Some(tried).filter(|tried| !tried.is_empty())),
            }
        }
        Ok(blocks.join("\n"))
    }

    fn failure(
        &self,
        outcome: &Outcome<'_>,
        failure: &Failure,
        columns: usize,
    ) -> Result<Vec<String>> {
        let (specimen, judgement) = (&failure.specimen, &failure.specimen.judgement);
        let mut lines = vec![
            format!(
                "{}: {}: {}",
                styled(BOLD, escape_line(&outcome.solution.name)),
                styled(BAD, judgement.verdict.words()),
                judgement.detail
            ),
            String::new(),
        ];
        let shown = words::whole(&specimen.input, INPUT_LINES);
        lines.push(styled(
            DIM,
            if shown.is_some() {
                "input".into()
            } else {
                format!(
                    "input: {}, in the saved file",
                    ByteSize::b(specimen.input.len())
                )
            },
        ));
        lines.extend(shown.into_iter().flatten());
        lines.push(String::new());
        lines.extend(evidence_beside(
            &Evidence::of(judgement.clone())?,
            specimen
                .answer
                .as_ref()
                .map(|answer| answer.head(ACTUAL))
                .transpose()?
                .as_deref(),
        ));
        if let Some(picture) = picture::draw(self.problem, &specimen.input.bytes()?) {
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
            self.notes(outcome, failure)?
                .into_iter()
                .map(|(label, note)| format!("{}  {note}", styled(DIM, format!("{label:8}")))),
        );
        lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
        Ok(lines)
    }

    /// Escaped sentences, each under a one-word label.
    fn notes(
        &self,
        outcome: &Outcome<'_>,
        failure: &Failure,
    ) -> Result<Vec<(&'static str, String)>> {
        let path = |path: &Path| escape_line(path.display().to_string());
        let mut notes = Vec::new();
        notes.extend(
            outcome
                .solution
                .hint()
                .map(|hint| ("hint", escape_line(hint))),
        );
        if failure.is_erratic {
            notes.push((
                "erratic",
                "the program is non-deterministic: other runs on this input ended differently"
                    .into(),
            ));
        }
        match (&failure.origin, self.search) {
            (Origin::Generated { index, family }, Some(search)) => {
                let mut found = format!("at case {} of seed {} ({family})", index + 1, self.seed);
                // A search that several solutions share goes on after this one's failure.
                if self.outcomes.len() == 1 {
                    found += &format!(", in {:.2} s", search.time.as_secs_f64());
                }
                notes.push(("found", found));
            }
            (Origin::Saved { name, .. }, _) => {
                notes.push(("found", format!("on the saved case {}", escape_line(name))))
            }
            _ => {}
        }
        let format = match &failure.structure {
            Structure::Inferred(inferred) => Some(&inferred.format),
            _ => self.problem.format.as_ref(),
        };
        let (before, after, runs) = (
            measure(format, &failure.original.input)?,
            measure(format, &failure.specimen.input)?,
            counted(failure.shrink_runs, "run"),
        );
        notes.push(match &failure.structure {
            Structure::NotShrunk => ("size", format!("{before}, not shrunk")),
            Structure::Unknown(0) => ("size", format!("{before}, not shrunk: no structure could be inferred from it. A problem file or --gen would help")),
            Structure::Unknown(seeds) => ("size", format!("{after}, from {before}: no structure could be inferred, so this is the smallest failure among {}", counted(*seeds, "seed"))),
            _ if failure.is_shrunk()? => ("shrunk", format!("from {before} to {after}, in {runs}")),
            _ if failure.shrink_runs == 0 => ("size", format!("{before}; there was nothing smaller to try")),
            _ => ("size", format!("{before}; nothing smaller failed in {runs}")),
        });
        if failure.is_cut_short {
            notes.push((
                "",
                "Shrinking stopped early; `disprove shrink` on the saved case may go further."
                    .into(),
            ));
        }
        if let Structure::Inferred(inferred) = &failure.structure {
            let described: Vec<_> = inferred
                .text
                .lines()
                .map(str::trim)
                .filter(|line| !line.starts_with('#'))
                .collect();
            notes.push((
                "inferred",
                escape_line(described.join("; ").replace("{;", "{").replace("; }", " }")),
            ));
            notes.push((
                "",
                "That structure is a guess: check this input against the statement.".into(),
            ));
        }
        notes.push((
            "answer",
            match (&failure.vouched_by, &failure.specimen.answer) {
                (Some(reference), _) => format!("confirmed by {reference}"),
                (None, Some(_)) => "not confirmed by a reference".into(),
                (None, None) => "unknown: the input is too large for the reference".into(),
            },
        ));
        notes.extend(failure.saved.as_deref().map(|saved| ("saved", path(saved))));
        notes.extend(
            failure
                .original_saved
                .as_deref()
                .map(|saved| ("original", path(saved))),
        );
        notes.extend(
            failure
                .saved
                .as_ref()
                .map(|_| ("replay", escape_line(&outcome.replay))),
        );
        Ok(notes)
    }

    /// What a search went through.
    fn tried(&self) -> Vec<String> {
        let Some(Search {
            replayed,
            tried,
            time,
            tally,
            ..
        }) = self.search
        else {
            return Vec::new();
        };
        let mut lines = vec![format!(
            "Tried {} and {} in {:.1} s, with seed {}.",
            counted(*tried, "generated case"),
            counted(*replayed, "saved one"),
            time.as_secs_f64(),
            self.seed
        )];
        if *tried > 0 {
            let families = if tally.families.len() > 1 {
                format!(", of {} kinds", tally.families.len())
            } else {
                String::new()
            };
            lines.push(format!(
                "The inputs were up to {}{families}.",
                ByteSize::b(tally.largest_bytes)
            ));
        }
        if tally.unchecked > 0 {
            lines.push(format!(
                "{} were too large for the reference, and could only show a crash or a timeout.",
                tally.unchecked
            ));
        }
        if tally.skipped > 0 {
            lines.push(format!(
                "{} passed over, to leave a slow solution time for small ones; -n runs every case.",
                counted(tally.skipped, "large case")
            ));
        }
        if self.has_survivor() {
            lines.push("That is evidence, not proof; a longer --time tries more.".into());
        }
        lines
    }

    fn has_survivor(&self) -> bool {
        self.outcomes.iter().any(|outcome| !outcome.has_failed())
    }

    /// The entries of the JSON's `failures`.
    pub fn failures_json(&self) -> Result<Vec<Value>> {
        let text = |blob: &Blob, limit: usize| {
            Ok(String::from_utf8_lossy(&blob.head(limit)?).into_owned())
        };
        let mut entries = Vec::new();
        for Outcome {
            solution, failure, ..
        } in &self.outcomes
        {
            if let Some(message) = solution.refusal() {
                entries.push(json!({ "solution": solution.name, "verdict": Verdict::CompileError, "detail": message, "input": null, "expected": null, "actual": null, "saved": null, "original_bytes": 0, "shrink_runs": 0 }));
            }
            let Some(failure) = failure else { continue };
            let (specimen, judgement) = (&failure.specimen, &failure.specimen.judgement);
            entries.push(json!({
                "solution": solution.name,
                "verdict": judgement.verdict,
                "detail": judgement.detail,
                "input": text(&specimen.input, usize::MAX)?,
                "expected": specimen.answer.as_ref().map(|answer| text(answer, usize::MAX)).transpose()?,
                "actual": text(&judgement.stdout, ACTUAL)?,
                "stderr": String::from_utf8_lossy(&judgement.stderr),
                "saved": failure.saved.as_deref().map(Path::to_string_lossy),
                "original_bytes": failure.original.input.len(),
                "shrink_runs": failure.shrink_runs,
                "index": if let Origin::Generated { index, .. } = failure.origin { Some(index) } else { None },
                "confirmed": failure.vouched_by.is_some(),
                "nondeterministic": failure.is_erratic,
                "inferred": if let Structure::Inferred(inferred) = &failure.structure { Some(&inferred.text) } else { None },
                "original_saved": failure.original_saved.as_deref().map(Path::to_string_lossy),
                "hint": solution.hint(),
            }));
        }
        Ok(entries)
    }

    pub fn html(&self) -> Result<String> {
        let mut outcomes = Vec::new();
        for outcome in &self.outcomes {
            let found = outcome.failure.as_ref().map(|failure| {
                let notes = self
                    .notes(outcome, failure)?
                    .into_iter()
                    .map(|(label, note)| {
                        if label.is_empty() {
                            note
                        } else {
                            format!("{label}: {note}")
                        }
                    });
                Ok(Counterexample {
                    input: &failure.specimen.input,
                    answer: failure.specimen.answer.as_ref(),
                    judgement: &failure.specimen.judgement,
                    notes: notes.collect(),
                })
            });
            outcomes.push((outcome.solution, found.transpose()?));
        }
        html::stress_page(self.problem, &self.tried(), &outcomes)
    }
}

/// Such as `900 cells (1808 bytes)`.
fn measure(format: Option<&Format>, input: &Blob) -> Result<String> {
    let (bytes, content) = (counted(input.len(), "byte"), input.bytes()?);
    Ok(
        match format.and_then(|format| Some(format.size(&format.read(&content).ok()?))) {
            Some(Size {
                cells: cells @ 1.., ..
            }) => format!("{} ({bytes})", counted(cells, "cell")),
            Some(_) => format!("{} ({bytes})", counted(tokens(&content).count(), "value")),
            None => bytes,
        },
    )
}
