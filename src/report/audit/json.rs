//! An audit as JSON.

use serde_json::{Value, json};

use crate::base::{Blob, Result};
use crate::commands::audit::{Audit, Catch, Fate, Mutant, Mutation, Suspect};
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
        "answers": { "distinct": survey.spread.distinct, "histogram": counts("answer", &survey.spread.bars) },
        "wrong": audit.catch.as_ref().map(catch),
        "mutation": audit.mutation.as_ref().map(mutation),
        "new_inputs": audit.witnesses.iter().map(witness).collect::<Result<Vec<_>>>()?,
    }))
}

fn catch(catch: &Catch) -> Value {
    let (rows, name) = (
        || catch.table.rows.iter().zip(&catch.suspects),
        |case: usize| &catch.table.cases[case].name,
    );
    let solutions = rows().map(|(row, suspect)| {
        let (status, witness) = match suspect {
            Suspect::Caught(_) => ("caught", None),
            Suspect::Survived(witness) => ("survived", *witness),
            Suspect::Refused => ("does not compile", None),
        };
        let failures = row.failures().filter(|_| suspect.catchers().is_some());
        let failures: Vec<_> = failures.map(|(case, cell)| json!({ "case": name(case), "verdict": cell.verdict })).collect();
        json!({ "solution": row.solution, "status": status, "caught_by": failures, "new_input": witness })
    });
    let survivors = rows().filter(|(_, suspect)| matches!(suspect, Suspect::Survived(_)));
    json!({
        "caught": catch.caught(),
        "survivors": survivors.map(|(row, _)| &row.solution).collect::<Vec<_>>(),
        "subset": catch.subset.iter().copied().map(name).collect::<Vec<_>>(),
        "solutions": solutions.collect::<Vec<_>>(),
    })
}

fn mutation(mutation: &Mutation) -> Value {
    let mutant = |mutant: &Mutant| {
        let (verdict, case, witness) = match &mutant.fate {
            Fate::Killed(case, verdict) => (Some(verdict), Some(case), None),
            Fate::Gap(witness, verdict) => (Some(verdict), None, Some(witness)),
            Fate::NotDistinguished | Fate::DoesNotCompile | Fate::NotTried => (None, None, None),
        };
        json!({
            "line": mutant.line, "kind": mutant.kind, "before": mutant.before, "after": mutant.after,
            "status": mutant.fate.words(), "verdict": verdict, "case": case, "new_input": witness,
        })
    };
    json!({
        "solution": mutation.solution,
        "flaw": mutation.flaw,
        "gaps": mutation.gaps().count(),
        "mutants": mutation.mutants.iter().map(mutant).collect::<Vec<_>>(),
    })
}

fn witness(witness: &Counterexample) -> Result<Value> {
    let text = |blob: &Blob| {
        blob.bytes()
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    Ok(json!({
        "input": text(witness.case.input())?,
        "expected": witness.case.answer().map(text).transpose()?,
        "saved": witness.saved.as_ref().map(|path| path.display().to_string()),
    }))
}
