//! An audit as JSON.

use serde_json::{Value, json};

use crate::base::{Blob, Result};
use crate::commands::audit::{Audit, Detection, Mutant, MutantStatus, Mutation, WrongSolutions};
use crate::commands::suite::Finding;
use crate::search::Counterexample;

pub fn json(audit: &Audit) -> Result<Value> {
    let survey = &audit.survey;
    let findings = |all: Vec<&Finding>| -> Value {
        all.iter()
            .map(|finding| json!({ "case": finding.case.name, "detail": finding.detail }))
            .collect()
    };
    let counts = |key: &str, all: &[(String, usize)]| -> Value {
        all.iter()
            .map(|(label, count)| json!({ key: label, "cases": count }))
            .collect()
    };
    Ok(json!({
        "passed": !audit.has_failure(),
        "cases": survey.findings.len(),
        "invalid": findings(survey.invalid()),
        "wrong_answers": findings(survey.disputed()),
        "unchecked": findings(survey.unchecked()),
        "duplicates": survey.duplicates,
        "bounds": survey.coverage.as_ref().map(|coverage| json!({ "count": coverage.bounds, "never_reached": coverage.unreached })),
        "groups": counts("name", &survey.groups),
        "answers": { "distinct": survey.histogram.distinct, "histogram": counts("answer", &survey.histogram.bars) },
        "wrong": audit.wrong.as_ref().map(wrong),
        "mutation": audit.mutation.as_ref().map(mutation),
        "new_inputs": audit.new_inputs.iter().map(new_input).collect::<Result<Vec<_>>>()?,
    }))
}

fn wrong(wrong: &WrongSolutions) -> Value {
    let (rows, name) = (
        || wrong.table.rows.iter().zip(&wrong.detections),
        |case: usize| &wrong.table.cases[case].name,
    );
    let solutions = rows().map(|(row, detection)| {
        let (status, new_input) = match detection {
            Detection::Caught(_) => ("caught", None),
            Detection::Survived(new_input) => ("survived", *new_input),
            Detection::DoesNotCompile => ("does not compile", None),
        };
        let failures = row.failures().filter(|_| detection.catchers().is_some());
        let failures: Vec<_> = failures.map(|(case, cell)| json!({ "case": name(case), "verdict": cell.verdict })).collect();
        json!({ "solution": row.solution, "status": status, "caught_by": failures, "new_input": new_input })
    });
    let survivors = rows().filter(|(_, detection)| matches!(detection, Detection::Survived(_)));
    json!({
        "caught": wrong.caught(),
        "survivors": survivors.map(|(row, _)| &row.solution).collect::<Vec<_>>(),
        "subset": wrong.subset.iter().copied().map(name).collect::<Vec<_>>(),
        "solutions": solutions.collect::<Vec<_>>(),
    })
}

fn mutation(mutation: &Mutation) -> Value {
    let mutant = |mutant: &Mutant| {
        let (verdict, case, new_input) = match &mutant.status {
            MutantStatus::Killed(case, verdict) => (Some(verdict), Some(case), None),
            MutantStatus::Gap(new_input, verdict) => (Some(verdict), None, Some(new_input)),
            MutantStatus::NotDistinguished
            | MutantStatus::DoesNotCompile
            | MutantStatus::NotTried => (None, None, None),
        };
        json!({
            "line": mutant.line, "kind": mutant.kind, "before": mutant.before, "after": mutant.after,
            "status": mutant.status.words(), "verdict": verdict, "case": case, "new_input": new_input,
        })
    };
    json!({
        "solution": mutation.solution,
        "flaw": mutation.failure,
        "gaps": mutation.gaps().count(),
        "mutants": mutation.mutants.iter().map(mutant).collect::<Vec<_>>(),
    })
}

fn new_input(new_input: &Counterexample) -> Result<Value> {
    let text = |blob: &Blob| {
        blob.bytes()
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    let mut entry = json!({
        "input": text(new_input.case.input())?,
        "expected": new_input.case.answer().map(text).transpose()?,
        "saved": new_input.saved.as_ref().map(|path| path.display().to_string()),
    });
    if !new_input.is_trusted() {
        entry["assumed"] = new_input
            .assumptions
            .iter()
            .map(ToString::to_string)
            .collect();
    }
    Ok(entry)
}
