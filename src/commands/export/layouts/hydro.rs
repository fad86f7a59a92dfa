//! A problem as Hydro imports it.

use serde_json::json;

use super::numbered;
use crate::base::Result;
use crate::commands::export::contents::Contents;
use crate::commands::export::source::Script;
use crate::commands::export::validator::{self, Convention};
use crate::commands::export::{Package, checker, interactor};
use crate::compare::Protocol;

/// What a judge with the default settings allows one problem, counting a case once for each subtask.
const MAX_CASES: usize = 100;
const MAX_SECONDS: f64 = 60.0;

pub fn lay_out(contents: &Contents<'_>, package: &mut Package) -> Result<()> {
    let problem = contents.problem;
    numbered::add_tests(contents, "testdata/", package);
    package.add_yaml("problem.yaml", &json!({ "title": contents.title }));
    package.add_text("problem.md", &statement(contents)?);
    contents.statement.note_gaps(package);

    // Hydro reads a testlib checker's words and not its exit code, and only testlib's own are sure to be right.
    let is_testlib = problem.checker_protocol == Protocol::Testlib
        && checker::own(problem)?.is_none_or(|own| own.uses_testlib());
    let (protocol, checker_type) = if is_testlib {
        (Protocol::Testlib, "testlib")
    } else {
        (Protocol::Kattis, "kattis")
    };
    let interactor = interactor::alone(problem, package)?;
    let checker = match interactor {
        Some(_) => None,
        None => checker::unless_default(problem, protocol, package)?,
    };
    let has_gaps = contents
        .tests
        .iter()
        .flat_map(|test| &test.answer_lines)
        .any(|tokens| *tokens > 1);
    if checker.is_none() && interactor.is_none() && has_gaps {
        package.note("Hydro's comparison demands single spaces within a line");
    }
    let validator = validator::input_validators(problem, Convention::Testlib, package)?.pop();
    let mut add = |stem: &str, script: Script| {
        // Hydro takes the language from the extension, and calls C++ `cc`.
        let name = format!("{stem}.{}", script.extension.replace("cpp", "cc"));
        package.add_text(format!("testdata/{name}"), &script.text);
        name
    };
    let (interactor, checker, validator) = (
        interactor.map(|script| add("interactor", script)),
        checker.map(|script| add("checker", script)),
        validator.map(|script| add("validator", script)),
    );

    let subtasks = contents.subtasks();
    let total: u32 = subtasks.iter().map(|subtask| subtask.points).sum();
    if total < 100 && subtasks.iter().any(|subtask| subtask.points == 0) {
        package.note(format!(
            "Hydro shares the {} points up to 100 among the groups that have none",
            100 - total
        ));
    }
    let runs: usize = subtasks.iter().map(|subtask| subtask.tests.len()).sum();
    let seconds = problem.time_limit.as_secs_f64() * runs as f64;
    if runs > MAX_CASES || seconds > MAX_SECONDS {
        package.note(format!(
            "Hydro judges at most {MAX_CASES} cases and {MAX_SECONDS} s of time limits, and this problem has {runs} and {seconds:.0} s; raise `testcases_max` and `total_time_limit` there, or export fewer cases"
        ));
    }
    let case = |index: &usize| {
        let [input, output] = numbered::names(*index);
        json!({ "input": input, "output": output })
    };
    let subtasks = subtasks.iter().zip(1..).map(|(subtask, id)| {
        json!({ "id": id, "score": subtask.points, "type": "min", "cases": subtask.tests.iter().map(case).collect::<Vec<_>>() })
    });
    let config = json!({
        "type": if interactor.is_some() { "interactive" } else { "default" },
        "interactor": interactor,
        "time": format!("{}ms", problem.time_limit.as_millis()),
        "memory": format!("{}m", contents.memory_mib()),
        "checker_type": if checker.is_some() { checker_type } else { "default" },
        "checker": checker,
        "validator": validator,
        "subtasks": subtasks.collect::<Vec<_>>(),
    });
    package.add_yaml("testdata/config.yaml", &config);
    Ok(())
}

/// Hydro shows code blocks marked `input1` and `output1` as a sample.
fn statement(contents: &Contents<'_>) -> Result<String> {
    let mut text = contents.statement.markdown();
    for (test, number) in contents.tests.iter().filter(|test| test.is_sample).zip(1..) {
        for (part, content) in [("input", &test.input), ("output", &test.answer)] {
            let content = String::from_utf8_lossy(&content.bytes()?).into_owned();
            let longest = content
                .split(|character| character != '`')
                .map(str::len)
                .max()
                .unwrap_or(0);
            let fence = "`".repeat(longest.max(2) + 1);
            text += &format!(
                "\n{fence}{part}{number}\n{}\n{fence}\n",
                content.trim_end_matches('\n')
            );
        }
    }
    Ok(text)
}
