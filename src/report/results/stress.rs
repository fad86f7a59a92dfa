//! What `stress` and `shrink` found: one screen for each failure, or what was tried in vain.

use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;
use serde_json::{Value, json};

use super::columns::{BAD, BOLD, DIM, DOUBTFUL, GOOD, styled};
use super::failure::{compile_error, evidence_beside};
use super::words;
use crate::base::text::{counted, escape_line, quoted, tokens};
use crate::base::{Blob, Result};
use crate::commands::stress::{Finding, Findings};
use crate::commands::suite::Evidence;
use crate::judge::{Judge, Verdict};
use crate::oracle::Authority;
use crate::report::{html, picture};
use crate::search::driver::Proposal;
use crate::search::{Counterexample, Origin, Outcome, Statistics, Structure};
use crate::spec::Format;
use crate::spec::edit::Size;

const INPUT_LINES: usize = 20;
const PICTURE_LINES: usize = 12;
/// How much of a solution's output the JSON holds.
const ACTUAL: usize = 1 << 20;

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
        let shown = words::whole(case.input(), INPUT_LINES);
        lines.push(styled(
            DIM,
            if shown.is_some() {
                "input".into()
            } else {
                format!(
                    "input: {}, in the saved file",
                    ByteSize::b(case.input().len())
                )
            },
        ));
        lines.extend(shown.into_iter().flatten());
        lines.push(String::new());
        lines.extend(evidence_beside(
            &Evidence::of(judgement)?,
            case.expected()
                .map(|answer| answer.head(ACTUAL))
                .transpose()?
                .as_deref(),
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

    /// Escaped sentences, each under a one-word label.
    fn notes(
        &self,
        result: &Finding,
        found: &Counterexample,
    ) -> Result<Vec<(&'static str, String)>> {
        let path = |path: &Path| escape_line(path.display().to_string());
        let (oracle, shrinking) = (&self.judge.oracle, &found.shrinking);
        let mut notes = Vec::new();
        let mut note = |label, text: Option<String>| notes.extend(text.map(|text| (label, text)));
        let when = |condition: bool, text: &str| condition.then(|| text.to_owned());
        note("hint", result.solution.hint().map(escape_line));
        note(
            "erratic",
            when(
                found.judgement.is_erratic,
                "the program is non-deterministic: other runs on this input ended differently",
            ),
        );
        note("found", self.origin(found));
        let is_named = matches!(found.origin, Origin::Guided { .. })
            || found.judgement.verdict == Verdict::TimeLimit;
        note(
            "shape",
            found.origin.shape().filter(|_| is_named).map(escape_line),
        );
        note("made by", self.generator_command(found).map(escape_line));
        let (label, size) = self.size(found)?;
        note(label, Some(size));
        note(
            "",
            when(
                shrinking.is_cut_short,
                "Shrinking stopped early; `disprove shrink` on the saved case may go further.",
            ),
        );
        note(
            "also",
            (shrinking.other_failure.as_ref())
                .map(|other| format!("a smaller input fails in another way, with {other}")),
        );
        if let Structure::Inferred(inferred) = &shrinking.structure {
            let lines = inferred.text.lines().map(str::trim);
            let described: Vec<_> = lines.filter(|line| !line.starts_with('#')).collect();
            let described = described.join("; ").replace("{;", "{").replace("; }", " }");
            note("inferred", Some(escape_line(described)));
        }
        if !found.is_trusted() {
            note("caution", Some("this input is not trusted: check it against the statement. It is valid only if".into()));
        }
        for assumption in &found.assumptions {
            note("", Some(format!("- {assumption}")));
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
        note("answer", Some(answer));
        note("saved", found.saved.as_deref().map(path));
        note("original", found.original_saved.as_deref().map(path));
        note(
            "replay",
            (found.saved.as_ref()).map(|_| escape_line((self.replay)(result))),
        );
        Ok(notes)
    }

    fn has_reference(&self) -> bool {
        let oracle = &self.judge.oracle;
        oracle.has_dialogue()
            || oracle.jury.quickest().is_ok() && oracle.authority != Authority::Peer
    }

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
        // A search that several solutions share goes on after this one's failure.
        let time = statistics.iter().filter(|_| results.len() == 1);
        let time: String = time
            .map(|it| format!(", in {:.2} s", it.time.as_secs_f64()))
            .collect();
        Some(place + &time)
    }

    /// For each solution that passed, the input that took it longest, unless even that was quick.
    fn slowest(&self, statistics: &Statistics) -> Vec<String> {
        let extremes = statistics.extremes();
        let line = |(result, slowest): (&Finding, &Option<(Duration, Proposal)>)| {
            let (time, Proposal { case, origin }) =
                slowest.as_ref().filter(|_| result.verdict().is_none())?;
            let percent = Some(100.0 * time.div_duration_f64(result.solution.limits.cpu))
                .filter(|it| *it >= 1.0)?;
            let shape = origin
                .shape()
                .map(|shape| format!(" ({})", escape_line(shape)));
            Some(format!(
                "The slowest input for {} took {:.2} s, {percent:.0}% of the limit: {}{}.",
                result.solution.title(),
                time.as_secs_f64(),
                ByteSize::b(case.input().len()),
                shape.unwrap_or_default()
            ))
        };
        self.findings
            .results
            .iter()
            .zip(&extremes.slowest)
            .filter_map(line)
            .collect()
    }

    /// The command that prints the input as it was found. Not escaped.
    fn generator_command(&self, found: &Counterexample) -> Option<String> {
        let command = found.generator_command(self.judge)?;
        Some(quoted(
            &[vec![command.source.to_string()], command.args].concat(),
        ))
    }

    /// How far it shrank, under its label.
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
        Ok(match &shrinking.structure {
            Structure::NotShrunk => ("size", format!("{before}, not shrunk")),
            Structure::Unknown(0) => (
                "size",
                format!(
                    "{before}, not shrunk: no structure could be inferred from it. A problem file or --gen would help"
                ),
            ),
            Structure::Unknown(seeds) => (
                "size",
                format!(
                    "{after}, from {before}: no structure could be inferred, so this is the smallest failure among {}",
                    counted(*seeds, "seed")
                ),
            ),
            Structure::Choices(_) if found.is_shrunk()? => (
                "shrunk",
                format!(
                    "from {before} to {after}, in {runs}, through the generator's random choices"
                ),
            ),
            _ if found.is_shrunk()? => ("shrunk", format!("from {before} to {after}, in {runs}")),
            _ if shrinking.runs == 0 => (
                "size",
                format!("{before}; there was nothing smaller to try"),
            ),
            _ => (
                "size",
                format!("{before}; nothing smaller failed in {runs}"),
            ),
        })
    }

    /// What a search went through.
    fn tried(&self) -> Vec<String> {
        let Some(statistics) = &self.findings.statistics else {
            return Vec::new();
        };
        let distinct = statistics.distinct().filter(|it| *it < statistics.tried);
        let mut lines = vec![format!(
            "Tried {}{} and {} in {:.1} s, with seed {}.",
            counted(statistics.tried, "generated case"),
            distinct.map_or_else(String::new, |count| format!(" ({count} distinct)")),
            counted(statistics.replayed, "saved one"),
            statistics.time.as_secs_f64(),
            self.findings.seed
        )];
        let mut say = |condition: bool, line: String| lines.extend(condition.then_some(line));
        let kinds = match statistics.families.len() {
            0 | 1 => String::new(),
            count => format!(", of {count} kinds"),
        };
        let largest = ByteSize::b(statistics.largest_bytes);
        say(
            statistics.tried > 0,
            format!("The inputs were up to {largest}{kinds}."),
        );
        self.slowest(statistics)
            .into_iter()
            .for_each(|line| say(true, line));
        let unchecked = statistics.unchecked;
        if self.has_reference() {
            say(
                unchecked > 0,
                format!(
                    "{unchecked} were too large for the reference, and could only show a crash or a timeout."
                ),
            );
        } else {
            let shown = match self.judge.oracle.authority {
                Authority::Peer => "disagreements, crashes",
                _ => "crashes",
            };
            say(
                true,
                format!(
                    "With no reference, the answers to generated cases went unchecked: only {shown} and exceeded limits could show. Pass --reference to check them."
                ),
            );
        }
        let problem = self.judge.problem();
        say(
            problem.has_several_answers && problem.checker.is_none(),
            "Several answers are right, so wrong ones went unnoticed. Pass --checker to check them.".into(),
        );
        let skipped = counted(statistics.skipped, "large case");
        say(
            statistics.skipped > 0,
            format!(
                "{skipped} passed over, to leave a slow solution time for small ones; -n runs every case."
            ),
        );
        let unknown = counted(statistics.unknown, "large case");
        say(
            statistics.unknown > 0,
            format!(
                "{unknown} passed over: without an answer, they may break `never_answer`. A fast `model` would answer them."
            ),
        );
        say(statistics.was_cut_off, "A run was still going well after the time was up, and was stopped without a verdict. It may be a timeout.".into());
        say(
            self.has_survivor(),
            "That is evidence, not proof; a longer --time tries more.".into(),
        );
        lines
    }

    fn has_survivor(&self) -> bool {
        (self.findings.results.iter()).any(|result| matches!(result.outcome, Outcome::Passed))
    }

    /// The entries of the JSON's `solutions`.
    pub fn solutions_json(&self) -> Vec<Value> {
        let passed = if self.has_reference() {
            Verdict::Accepted
        } else {
            Verdict::Unchecked
        };
        let entry = |result: &Finding| {
            json!({
                "solution": result.solution.name,
                "verdict": result.verdict().unwrap_or(passed),
                "detail": result.outcome.judgement().map(|judgement| &judgement.detail),
            })
        };
        self.findings.results.iter().map(entry).collect()
    }

    /// The entries of the JSON's `failures`.
    pub fn failures_json(&self) -> Result<Vec<Value>> {
        let text = |blob: &Blob, limit: usize| {
            Ok(String::from_utf8_lossy(&blob.head(limit)?).into_owned())
        };
        let whole = |blob: Option<&Blob>| blob.map(|it| text(it, usize::MAX)).transpose();
        let mut entries = Vec::new();
        for Finding {
            solution, outcome, ..
        } in &self.findings.results
        {
            if let Outcome::NotRun(judgement) = outcome
                && judgement.verdict.is_failure()
            {
                let message = String::from_utf8_lossy(&judgement.stderr);
                entries.push(json!({ "solution": solution.name, "verdict": judgement.verdict, "detail": message, "input": null, "expected": null, "actual": null, "saved": null, "original_bytes": 0, "shrink_runs": 0, "trusted": true }));
            }
            let Some(found) = outcome.counterexample() else {
                continue;
            };
            let (case, judgement) = (&found.case, &found.judgement);
            let peer = self
                .judge
                .oracle
                .jury
                .reference
                .as_ref()
                .filter(|_| judgement.verdict == Verdict::Disagrees);
            entries.push(json!({
                "solution": solution.name,
                "verdict": judgement.verdict,
                "detail": judgement.detail,
                "input": whole(Some(case.input()))?,
                "expected": whole(case.answer())?,
                "actual": text(&judgement.stdout, ACTUAL)?,
                "stderr": String::from_utf8_lossy(&judgement.stderr),
                "saved": found.saved.as_deref().map(Path::to_string_lossy),
                "original_bytes": found.original.input().len(),
                "shrink_runs": found.shrinking.runs,
                "index": if let Origin::Generated { index, .. } = found.origin { Some(index) } else { None },
                "strategy": found.origin.strategy(),
                "shape": found.origin.shape(),
                "confirmed": found.is_confirmed,
                "trusted": found.is_trusted(),
                "assumed": Vec::from_iter(found.assumptions.iter().map(ToString::to_string)),
                "nondeterministic": judgement.is_erratic,
                "inferred": if let Structure::Inferred(inferred) = &found.shrinking.structure { Some(&inferred.text) } else { None },
                "original_saved": found.original_saved.as_deref().map(Path::to_string_lossy),
                "hint": solution.hint(),
                "transcript": judgement.transcript.as_ref().map(ToString::to_string),
                "signature": judgement.signature,
                "other_failure": found.shrinking.other_failure,
                "generator_command": self.generator_command(found),
                "disagrees_with": peer.map(ToString::to_string),
                "other_output": whole(peer.and(case.peer_answer()))?,
            }));
        }
        Ok(entries)
    }

    pub fn html(&self) -> Result<String> {
        let notes = |result: &Finding, found: &Counterexample| {
            let sentence = |(label, note)| match label {
                "" => note,
                label => format!("{label}: {note}"),
            };
            Ok(self
                .notes(result, found)?
                .into_iter()
                .map(sentence)
                .collect())
        };
        html::stress_page(
            self.judge.problem(),
            &self.tried(),
            &self.findings.results,
            notes,
        )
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
