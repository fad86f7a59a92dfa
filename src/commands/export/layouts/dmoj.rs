//! A problem's folder on a DMOJ judge.

use serde_json::{Value, json};

use super::numbered;
use crate::base::{Error, Result};
use crate::commands::export::contents::Contents;
use crate::commands::export::source::{Language, Script};
use crate::commands::export::{Package, checker, interactor};
use crate::compare::{Mode, Protocol, Rule};

pub fn lay_out(contents: &Contents<'_>, package: &mut Package) -> Result<()> {
    numbered::add_tests(contents, "", package);
    let mut subtasks = contents.subtasks();
    // Failing a batch without points skips all that follows it.
    subtasks.sort_by_key(|subtask| subtask.points == 0);
    let case = |index: &usize| {
        let [input, answer] = numbered::names(*index);
        json!({ "in": input, "out": answer })
    };
    let batches: Vec<_> = subtasks
        .iter()
        .map(|subtask| json!({ "points": subtask.points, "batched": subtask.tests.iter().map(case).collect::<Vec<_>>() }))
        .collect();
    let (interactive, checker) = match interactor::alone(contents.problem, package)? {
        Some(script) => (bridged("interactor", &script, package)?, Value::Null),
        None => (Value::Null, comparison(contents, package)?),
    };
    // The judge's default of 24 MiB would fail a right answer that is longer.
    let longest = contents
        .tests
        .iter()
        .map(|test| test.answer.len())
        .max()
        .unwrap_or(0);
    let output_limit = (longest > 12 << 20).then_some(2 * longest);
    package.add_yaml(
        "init.yml",
        &json!({ "interactive": interactive, "checker": checker, "output_limit_length": output_limit, "test_cases": batches }),
    );
    package.add_text("problem.md", &contents.statement.markdown());
    contents.statement.note_gaps(package);
    package.note(format!(
        "DMOJ keeps the limits and the statement on its site: enter {:?}, {} KiB and problem.md there",
        contents.problem.time_limit,
        contents.problem.memory_limit.as_u64().div_ceil(1024)
    ));
    if contents.problem.format.is_some() || !contents.problem.validators.is_empty() {
        package.note("DMOJ has no place for an input validator");
    }
    Ok(())
}

fn comparison(contents: &Contents<'_>, package: &mut Package) -> Result<Value> {
    let problem = contents.problem;
    let script = match (
        checker::adapted(problem, Protocol::Testlib, package)?,
        stock(problem.rule),
    ) {
        // DMOJ goes by the exit code alone, which is 0 after testlib's `_pc(0)`, and takes no fractional points.
        (Some(own), _)
            if problem.checker_protocol == Protocol::Testlib && own.language != Language::Other =>
        {
            checker::with_adapter(own, Protocol::Testlib, Protocol::Testlib, package)?
        }
        (Some(own), _) => own,
        (None, Some(stock)) => {
            let has_blank_lines = contents
                .tests
                .iter()
                .any(|test| test.answer_lines.contains(&0));
            if has_blank_lines && problem.rule.mode == Mode::Lines {
                package.note("DMOJ ignores blank lines, which some answers have");
            }
            return Ok(stock);
        }
        (None, None) => checker::of_rule(problem.rule, Protocol::Testlib),
    };
    if problem.checker.is_some() && problem.checker_protocol == Protocol::Kattis {
        package.note(
            "DMOJ lets a checker write no files, so this one must do without its feedback folder",
        );
    }
    Ok(json!({ "name": "bridged", "args": bridged("checker", &script, package)? }))
}

/// Adds a testlib program, and gives the settings by which DMOJ builds and calls it.
fn bridged(role: &str, script: &Script, package: &mut Package) -> Result<Value> {
    let language = match script.language {
        Language::C => "C11",
        Language::Cpp => "CPP17",
        Language::Python => "PY3",
        Language::Other if script.extension == "java" => "JAVA",
        Language::Other => {
            return Err(Error::Input(format!(
                "the {role} {} cannot be exported: DMOJ's must be in C, C++, Python or Java",
                script.name()
            )));
        }
    };
    let name = format!("{role}.{}", script.extension);
    package.add_text(&name, &script.text);
    Ok(json!({ "files": name, "lang": language, "type": "testlib" }))
}

/// DMOJ's own checker for `rule`, if it has one.
fn stock(rule: Rule) -> Option<Value> {
    match (rule.mode, rule.ignore_case, rule.tolerance) {
        (Mode::Lines, false, None) => Some("standard".into()),
        (Mode::Exact, false, None) => Some("identical".into()),
        // Its `floats` reads `INF` and `nan` as numbers, and so gives other verdicts.
        _ => None,
    }
}
