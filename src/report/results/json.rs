//! The JSON of `test` and `check`.

use serde_json::{Value, json};

use crate::commands::suite::{Build, Checked, Standing, Table};
use crate::compare::Score;
use crate::judge::Verdict;
use crate::problem::scoring::Grade;

pub fn table(table: &Table) -> Value {
    let mut object = json!({});
    object["results"] = results(table).collect();
    object["solutions"] = solutions(table).collect();
    object
}

pub fn checked(all: &[Checked]) -> Value {
    let (mut runs, mut standings) = (Vec::new(), Vec::new());
    for Checked {
        problem,
        findings,
        solutions: table,
        ..
    } in all
    {
        let named = |mut entry: Value| {
            entry["problem"] = problem.as_str().into();
            entry
        };
        runs.extend(findings.iter().map(|finding| {
            named(json!({
                "solution": null,
                "case": finding.case.name,
                "verdict": finding.outcome.code(),
                "detail": finding.detail,
                "file": finding.case.label(),
            }))
        }));
        runs.extend(table.iter().flat_map(results).map(named));
        standings.extend(table.iter().flat_map(solutions).map(named));
    }
    let mut object = json!({});
    object["results"] = runs.into();
    object["solutions"] = standings.into();
    object["faults"] = all.iter().flat_map(|it| it.faults.clone()).collect();
    object["warnings"] = all.iter().flat_map(|it| it.warnings.clone()).collect();
    object
}

fn results(table: &Table) -> impl Iterator<Item = Value> {
    table.rows.iter().flat_map(move |row| {
        row.judged().map(move |(case, cell)| {
            let mut result = json!({
                "solution": row.solution,
                "case": table.cases[case].name,
                "verdict": cell.verdict,
                "detail": cell.detail,
                "cpu_ms": cell.usage.cpu.as_millis() as u64,
                "wall_ms": cell.usage.wall.as_millis() as u64,
                "memory_kib": cell.usage.memory.as_u64() / 1024,
            });
            let is_said =
                |stderr: &&Vec<u8>| cell.verdict != Verdict::Unchecked && !stderr.is_empty();
            if let Some(stderr) = cell
                .evidence
                .as_ref()
                .map(|found| &found.stderr)
                .filter(is_said)
            {
                result["stderr"] = String::from_utf8_lossy(stderr).into();
            }
            match cell.score {
                Some(Score::Points(points)) => result["score"] = points.into(),
                Some(Score::Share(share)) => result["share"] = share.into(),
                None => {}
            }
            if let Some(transcript) = cell.evidence.as_ref().and_then(|it| it.transcript.as_ref()) {
                result["transcript"] = transcript.to_string().into();
            }
            result
        })
    })
}

fn solutions(table: &Table) -> impl Iterator<Item = Value> {
    table.rows.iter().map(|row| {
        let mut solution = json!({
            "solution": row.solution,
            "expected": row.expectation.as_ref().map(|filed| &filed.filed_as),
            "verdict": row.verdict(),
            "passed": row.standing() == Standing::Met,
            "not_judged": row.obstacle(),
        });
        if table.has_points {
            let group = |it: &Grade| json!({ "name": it.name, "verdict": it.verdict, "score": it.score, "points": it.points, "blocked_by": it.blocked_by });
            solution["score"] = row.grade.score.into();
            solution["points"] = row.grade.points.into();
            solution["groups"] = row.grade.columns().into_iter().map(group).collect();
        }
        match &row.build {
            Build::Refused(message) => solution["compiler"] = message.as_str().into(),
            Build::Unavailable => {}
            Build::Ready { limits, hint } => {
                solution["time_limit_ms"] = (limits.cpu.as_millis() as u64).into();
                solution["memory_limit_kib"] = (limits.memory.as_u64() / 1024).into();
                solution["hint"] = hint.as_deref().into();
            }
        }
        solution
    })
}
