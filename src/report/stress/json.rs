//! The JSON of `stress` and `shrink`.

use std::path::Path;

use serde_json::{Value, json};

use super::StressReport;
use crate::base::{Blob, Result};
use crate::commands::stress::Finding;
use crate::judge::Verdict;
use crate::search::{Origin, Outcome, Structure};

/// How much of a solution's output the JSON holds.
const ACTUAL: usize = 1 << 20;

impl StressReport<'_> {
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
}
