//! The results of `test` and `check` as JUnit XML, which CI services display.

use std::time::Duration;

use anstream::adapter::strip_str;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::phrases;
use super::results::failure::evidence;
use super::results::scores;
use crate::base::text::{escape_block, escape_line};
use crate::base::{Context, Result};
use crate::commands::suite::{Build, Checked, Evidence, Outcome, Row, Standing, Table};
use crate::judge::Verdict;
use crate::problem::cases::Case;

/// A suite for each solution, and a test for each case.
pub fn table(table: &Table) -> Result<String> {
    serialized(
        "disprove test",
        table.rows.iter().map(|row| solution(table, row)),
    )
}

/// A suite for each problem's stored cases, and one for each of its solutions.
pub fn checked(all: &[Checked]) -> Result<String> {
    let mut suites = Vec::new();
    for problem in all {
        let tests = problem.findings.iter().map(|finding| {
            let (code, detail) = (finding.outcome.code(), &finding.detail);
            let status = match &finding.outcome {
                Outcome::Passed => TestCaseStatus::success(),
                Outcome::Unchecked => skipped(detail),
                Outcome::Invalid => failed(code, detail, detail),
                Outcome::Disputed(found) => {
                    failed(code, detail, &shown(&finding.case, Some(found)))
                }
            };
            test(&finding.case.name, status, finding.time)
        });
        let fault = |fault: &String| {
            let fault = &escape_line(fault);
            test(fault, failed("FAULT", fault, fault), Duration::ZERO)
        };
        suites.push(suite(
            &problem.problem,
            tests.chain(problem.faults.iter().map(fault)),
        ));
        if let Some(table) = &problem.solutions {
            suites.extend(table.rows.iter().map(|row| solution(table, row)));
        }
    }
    serialized("disprove check", suites)
}

/// One solution's suite. A failure that its folder expects, as in `wrong_answer/`, counts as a pass. If
/// that failure never comes, an extra test fails.
fn solution(table: &Table, row: &Row) -> TestSuite {
    let mut compiler = match &row.build {
        Build::Refused(message) => Some(escape_block(message)),
        Build::Ready { .. } | Build::Unavailable => None,
    };
    let tests = row.judged().map(|(index, cell)| {
        let case = &table.cases[index];
        let message = format!("{}: {}", cell.verdict, cell.detail);
        let status = match cell.verdict {
            Verdict::Unchecked | Verdict::NotJudged => skipped(&message),
            verdict if cell.is_unexpected => {
                let description = compiler
                    .take()
                    .unwrap_or_else(|| shown(case, cell.evidence.as_deref()));
                failed(verdict.code(), &message, &description)
            }
            _ => TestCaseStatus::success(),
        };
        let mut test = test(&case.name, status, cell.usage.wall);
        if cell.verdict.is_failure() && !cell.is_unexpected {
            test.set_system_out(format!("as expected, {message}"));
        }
        test
    });
    let survived =
        phrases::against_folder(table, row).filter(|_| row.standing() == Standing::Unmet);
    let survived = survived.map(|why| {
        test(
            "fails as filed",
            failed("expectation", &why, &why),
            Duration::ZERO,
        )
    });
    let mut suite = suite(&row.solution, tests.chain(survived));
    if table.has_points {
        suite.add_property(("score", scores::out_of(&row.grade).as_str()));
        for group in row.grade.columns() {
            let name = format!("score of {}", escape_line(&group.name));
            suite.add_property((name, scores::out_of(group)));
        }
    }
    suite
}

fn shown(case: &Case, found: Option<&Evidence>) -> String {
    let mut lines = vec![format!("input: {}", escape_line(case.label()))];
    lines.extend(
        found
            .iter()
            .flat_map(|found| evidence(found, case.answer.as_ref())),
    );
    strip_str(&lines.join("\n")).to_string()
}

fn failed(kind: &str, message: &str, description: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
    status
        .set_type(kind)
        .set_message(message)
        .set_description(description);
    status
}

fn skipped(message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(message);
    status
}

fn test(name: &str, status: TestCaseStatus, time: Duration) -> TestCase {
    let mut test = TestCase::new(escape_line(name), status);
    test.set_time(time);
    test
}

fn suite(name: &str, tests: impl Iterator<Item = TestCase>) -> TestSuite {
    let name = escape_line(name);
    let mut suite = TestSuite::new(&name);
    let mut total = Duration::ZERO;
    for mut test in tests {
        total += test.time.unwrap_or_default();
        test.set_classname(&name);
        suite.add_test_case(test);
    }
    suite.set_time(total);
    suite
}

fn serialized(name: &str, suites: impl IntoIterator<Item = TestSuite>) -> Result<String> {
    let mut report = Report::new(name);
    report.add_test_suites(suites);
    report
        .to_string()
        .or_judge(|| "cannot write the JUnit report")
}
