//! The notes under a counterexample: where it came from, how far it shrank, and how far to trust it.

use super::StressReport;
use crate::base::text::{counted, escape_line, join_command, tokens};
use crate::base::{Blob, Result};
use crate::commands::stress::{Finding, Findings};
use crate::judge::Verdict;
use crate::report::phrases::UNTRUSTED;
use crate::search::{Counterexample, Origin, Structure};
use crate::spec::Format;
use crate::spec::edit::Size;

impl StressReport<'_> {
    /// The notes under a counterexample, each with a short label. They are escaped.
    pub(super) fn notes(
        &self,
        result: &Finding,
        found: &Counterexample,
    ) -> Result<Vec<(&'static str, String)>> {
        let (oracle, shrinking) = (&self.judge.oracle, &found.shrinking);
        let mut notes = Vec::new();
        let mut note = |label, text: String| notes.push((label, text));
        if let Some(hint) = result.solution.hint() {
            note("hint", escape_line(hint));
        }
        if found.judgement.is_erratic {
            note(
                "erratic",
                "the program is non-deterministic: other runs on this input ended differently"
                    .into(),
            );
        }
        if let Some(origin) = self.origin(found) {
            note("found", origin);
        }
        let is_named = matches!(found.origin, Origin::Guided { .. })
            || found.judgement.verdict == Verdict::TimeLimit;
        if let Some(shape) = found.origin.shape().filter(|_| is_named) {
            note("shape", escape_line(shape));
        }
        if let Some(command) = self.generator_command(found) {
            note("made by", escape_line(command));
        }
        let (label, size) = self.size(found)?;
        note(label, size);
        if shrinking.is_cut_short {
            note(
                "",
                "Shrinking stopped early; `disprove shrink` on the saved case may go further."
                    .into(),
            );
        }
        if let Some(other) = &shrinking.other_failure {
            note(
                "also",
                format!("a smaller input fails in another way, with {other}"),
            );
        }
        if let Structure::Inferred(inferred) = &shrinking.structure {
            let lines = inferred.text.lines().map(str::trim);
            let described: Vec<_> = lines.filter(|line| !line.starts_with('#')).collect();
            let described = described.join("; ").replace("{;", "{").replace("; }", " }");
            note("inferred", escape_line(described));
        }
        if !found.is_trusted() {
            note("caution", UNTRUSTED.into());
        }
        for assumption in &found.assumptions {
            note("", format!("- {assumption}"));
        }
        let answer = match (&oracle.jury.reference, found.case.answer()) {
            (Some(reference), _) if found.is_confirmed && oracle.has_dialogue() => {
                format!("the jury accepts {reference} on this input")
            }
            (Some(reference), _) if found.is_confirmed => format!("confirmed by {reference}"),
            (_, Some(_)) => "not confirmed by a reference".into(),
            (Some(peer), None) if found.judgement.verdict == Verdict::Disagrees => {
                format!("unknown: \"expected\" is what {peer} prints, and either may be wrong")
            }
            (_, None) if self.has_reference() => {
                "unknown: the input is too large for the reference".into()
            }
            (_, None) => "unknown: there is no reference".into(),
        };
        note("answer", answer);
        for (label, saved) in [("saved", &found.saved), ("original", &found.original_saved)] {
            if let Some(path) = saved {
                note(label, escape_line(path.display().to_string()));
            }
        }
        if found.saved.is_some() {
            note("replay", escape_line((self.replay)(result)));
        }
        Ok(notes)
    }

    /// Where and when the counterexample was found.
    fn origin(&self, found: &Counterexample) -> Option<String> {
        let Findings {
            seed,
            statistics,
            results,
        } = self.findings;
        if let Some(stored) = found.original.stored() {
            return Some(format!("on the saved case {}", escape_line(&stored.name)));
        }
        let place = match &found.origin {
            Origin::Generated { index, family, .. } => {
                format!("at case {} of seed {seed} ({family})", index + 1)
            }
            other => format!("by the strategy \"{}\" with seed {seed}", other.strategy()?),
        };
        // With several solutions the search goes on after this failure, so its time would mislead.
        let time = statistics.iter().filter(|_| results.len() == 1);
        let time: String = time
            .map(|it| format!(", in {:.2} s", it.time.as_secs_f64()))
            .collect();
        Some(place + &time)
    }

    /// The command that prints the input as it was found. Not escaped.
    pub(super) fn generator_command(&self, found: &Counterexample) -> Option<String> {
        let command = found.generator_command(self.judge)?;
        Some(join_command(
            &[vec![command.source.to_string()], command.args].concat(),
        ))
    }

    /// The note on how far the input shrank, with its label.
    fn size(&self, found: &Counterexample) -> Result<(&'static str, String)> {
        let shrinking = &found.shrinking;
        let format = match &shrinking.structure {
            Structure::Inferred(inferred) => Some(&inferred.format),
            _ => self.judge.problem().format.as_ref(),
        };
        let before = measure(format, found.original.input())?;
        let (after, runs) = (
            measure(format, found.case.input())?,
            counted(shrinking.runs, "run"),
        );
        let sentence = match &shrinking.structure {
            Structure::NotShrunk => format!("{before}, not shrunk"),
            Structure::Unknown(0) => format!(
                "{before}, not shrunk: no structure could be inferred from it. A problem file or --gen would help"
            ),
            Structure::Unknown(seeds) => format!(
                "{after}, from {before}: no structure could be inferred, so this is the smallest failure among {}",
                counted(*seeds, "seed")
            ),
            structure if found.is_shrunk()? => {
                let how = match structure {
                    Structure::Choices(_) => ", through the generator's random choices",
                    _ => "",
                };
                return Ok((
                    "shrunk",
                    format!("from {before} to {after}, in {runs}{how}"),
                ));
            }
            _ if shrinking.runs == 0 => format!("{before}; there was nothing smaller to try"),
            _ => format!("{before}; nothing smaller failed in {runs}"),
        };
        Ok(("size", sentence))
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
