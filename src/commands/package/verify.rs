//! Verifying a package as its judge's own tool would.

use std::time::Instant;

use super::{judge_own, time_limit};
use crate::base::text::{counted, escape_line};
use crate::base::{Blob, Result, Shard, workers};
use crate::commands::suite::{Checked, Evidence, Finding, Outcome, SuiteOptions, Table};
use crate::judge::Judge;
use crate::oracle::{Layout, Oracle};
use crate::problem::package::{Package, PackageFormat, SelfTest};
use crate::problem::scoring::Grade;

/// `shown` is what the report calls the package.
pub fn verify(
    judge: &mut Judge,
    package: &Package,
    shown: String,
    shard: Shard,
) -> Result<Checked> {
    let (name, oracle) = (judge.problem().name.clone(), &judge.oracle);
    // A Kattis validator must see the very bytes. Polygon's packages for Windows have CRLF.
    let layout = Layout::strict_if(package.format.is_kattis());
    let as_test = |case| SelfTest {
        case,
        output: None,
        must_pass: true,
    };
    let all = package
        .cases
        .iter()
        .cloned()
        .map(as_test)
        .chain(package.self_tests.iter().cloned());
    let tests: Vec<_> = all
        .zip(0..)
        .filter(|(_, turn)| shard.takes(*turn))
        .map(|it| it.0)
        .collect();
    let label = format!("Checking {} of {name}", counted(tests.len(), "case"));
    oracle.events.stage(&label, Some(tests.len() as u64));
    build_ahead(judge)?;
    let findings = workers::map(&tests, |test| {
        let started = Instant::now();
        let (outcome, detail) = examine(oracle, test, layout)
            .map_err(|error| error.about(escape_line(test.case.label())))?;
        oracle.events.advance(1);
        Ok(Finding {
            case: test.case.clone(),
            outcome,
            detail,
            time: started.elapsed(),
        })
    })?;
    let table = judge_own(
        judge,
        SuiteOptions {
            shard,
            ..SuiteOptions::new(&[], &package.cases)
        },
    )?;
    let (mut faults, mut warnings) = (package.faults.clone(), package.unverified.clone());
    let missed = time_limit::missed_margins(judge, &table)?;
    match package.format {
        PackageFormat::Kattis2025 => faults.extend(missed),
        _ => warnings.extend(missed),
    }
    if !package.scoring.minimises {
        review_scores(&table, &mut faults, &mut warnings);
    }
    Ok(Checked {
        folder: shown,
        problem: name,
        findings,
        solutions: Some(table),
        faults,
        warnings,
    })
}

/// Builds the jury's programs, and the accepted solutions meanwhile, so that no worker waits for a
/// slow validator to compile. The solutions are found in the cache when their turn comes.
fn build_ahead(judge: &Judge) -> Result<()> {
    let jury = &judge.oracle.jury;
    let programs = (jury.validators.iter().chain(&jury.checker)).chain(&jury.interactor);
    let programs: Vec<_> = programs.collect();
    let own = judge.problem().submissions.iter();
    let accepted: Vec<_> = own.filter(|it| it.is_accepted()).collect();
    let all: Vec<_> = (0..programs.len() + accepted.len()).collect();
    workers::map(&all, |&index| match programs.get(index) {
        Some(program) => program.executor().map(drop),
        None => {
            // What is wrong with a solution is reported with its verdict.
            let _ = judge.build(&accepted[index - programs.len()].source);
            Ok(())
        }
    })?;
    Ok(())
}

fn examine(oracle: &Oracle, test: &SelfTest, layout: Layout) -> Result<(Outcome, String)> {
    let (case, passed) = (&test.case, (Outcome::Passed, String::new()));
    let answer = case.answer.as_ref().map(|it| it.open()).transpose()?;
    let output = match &test.output {
        Some(output) => Some(Blob::open(output)?),
        None => {
            let invalid = oracle.stored(case, layout)?.err();
            let is_partial = oracle.jury.validators.is_empty()
                || oracle
                    .problem
                    .package
                    .as_ref()
                    .is_some_and(|it| it.lacks_validator);
            match (invalid, test.must_pass) {
                (Some(invalid), true) => {
                    return Ok((Outcome::Invalid, invalid.in_file(case.label())));
                }
                (Some(_), false) => return Ok(passed),
                (None, false) if is_partial => {
                    return Ok((Outcome::Unchecked, "not every validator can be run".into()));
                }
                (None, false) => {
                    let file = escape_line(case.label());
                    return Ok((
                        Outcome::Invalid,
                        format!("{file}: it is filed as invalid, but every validator accepts it"),
                    ));
                }
                // A secret answer may hold hints for the checker, but a sample's is shown as an output.
                (None, true) => answer.clone().filter(|_| has_sample_output(oracle, test)),
            }
        }
    };
    let Some(output) = output else {
        return Ok(passed);
    };
    let answer = answer.unwrap_or_else(|| "".into());
    let comparison = oracle.compare_files(&case.input.open()?, &answer, &output, &case.flags)?;
    let detail = match (comparison.is_accepted, test.must_pass) {
        (true, false) => "the output is filed as wrong, but it is accepted".to_owned(),
        (false, true) => format!(
            "an output that is filed as right is rejected: {}",
            comparison.detail
        ),
        _ => return Ok(passed),
    };
    let evidence = Evidence::of_output(comparison.difference, &output)?;
    Ok((Outcome::Disputed(Box::new(evidence)), detail))
}

/// Whether the answer of `test` is also what the statement shows as its output.
fn has_sample_output(oracle: &Oracle, test: &SelfTest) -> bool {
    let has_own_output = test
        .case
        .input
        .path()
        .is_some_and(|it| it.with_extension("out").exists());
    let package = oracle.problem.package.as_ref();
    package.is_some_and(|it| it.has_answers_as_outputs)
        && test.case.name.starts_with("sample/")
        && !oracle.has_dialogue()
        && !has_own_output
}

/// A score above a group's points is a fault. An accepted solution below the full score is suspect.
fn review_scores(table: &Table, faults: &mut Vec<String>, warnings: &mut Vec<String>) {
    for row in &table.rows {
        let name = escape_line(&row.solution);
        let scores = |grade: &Grade| grade.score.zip(grade.points);
        for grade in row.grade.all() {
            if let Some((score, points)) =
                scores(grade).filter(|(score, points)| *score > points + 1e-6)
            {
                let group = if grade.name.is_empty() {
                    "the problem".into()
                } else {
                    escape_line(&grade.name)
                };
                faults.push(format!(
                    "{name} scores {score} on {group}, which is worth {points}"
                ));
            }
        }
        if let Some((score, points)) = scores(&row.grade).filter(|(score, points)| score < points)
            && row.expectation.as_ref().is_some_and(|it| it.is_accepted())
        {
            warnings.push(format!(
                "{name} is filed as accepted, but scores {score} of {points}"
            ));
        }
    }
}
